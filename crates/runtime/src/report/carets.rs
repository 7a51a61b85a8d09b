//! Which parts of the lines that failed get which marks.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_width::UnicodeWidthChar;
use vm_syntax::ast::{ExprId, ExprKind, StmtKind};
use vm_syntax::{Mode, parse};

/// Longer excerpts are not parsed, so they get plain carets.
const MAX_PARSED_LEN: usize = 64 << 10;

#[derive(Clone, Copy)]
pub enum Mark {
    Before,
    Range,
    Focus,
    After,
}

/// Whole lines without their common indentation. All ranges are of bytes in `text`.
pub struct Excerpt {
    text: String,
    rows: Vec<Range<usize>>,
    failed: Range<usize>,
    /// The operator or the brackets that did the failing.
    anchor: Option<Range<usize>>,
    pub has_carets: bool,
}

/// How many columns of a terminal are set aside for the text.
pub fn width(text: &str) -> usize {
    text.chars().map(|character| character.width().unwrap_or(1).clamp(1, 2)).sum()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

impl Excerpt {
    /// `start` is a column of the first line and `end` one of the last. `None` if they do not fit.
    pub fn new(lines: Vec<&str>, start: usize, end: usize) -> Option<Self> {
        let margin = lines.iter().filter(|line| !line.is_empty()).map(|line| indentation(line)).min()?;
        let (mut text, mut rows) = (String::new(), Vec::new());
        for line in lines {
            let start = text.len();
            text.extend([line.get(margin..).unwrap_or_default(), "\n"]);
            rows.push(start..text.len() - 1);
        }
        let last = rows.last()?;
        let failed = start.saturating_sub(margin)..last.end.min(last.start + end.saturating_sub(margin));
        let segment = text.get(failed.clone()).filter(|segment| !segment.is_empty())?;
        let is_short = text.len() <= MAX_PARSED_LEN;
        let anchor = is_short.then(|| anchor(segment)).flatten();
        let anchor = anchor.map(|anchor| failed.start + anchor.start..failed.start + anchor.end);
        let says_something = anchor.is_some() || segment.trim().len() < text.trim().len();
        let has_carets = says_something && !(is_short && is_only_call(&text, &failed));
        Some(Self { text, rows, failed, anchor, has_carets })
    }

    /// The first and last rows, and those around each end of the anchor.
    pub fn telling_rows(&self) -> BTreeSet<usize> {
        let last = self.rows.len() - 1;
        let ends = self.anchor.iter().flat_map(|anchor| [anchor.start, anchor.end]);
        let rows = ends.map(|offset| self.rows.partition_point(|row| row.end < offset));
        rows.flat_map(|row| row.saturating_sub(1)..=last.min(row + 1)).chain([0, last]).collect()
    }

    /// A row, cut wherever its mark changes.
    pub fn pieces(&self, row: usize) -> impl Iterator<Item = (Mark, &str)> {
        let Range { start: mut at, end } = self.rows[row];
        let (code, failed) = (at + indentation(&self.text[at..end]), &self.failed);
        let focus = self.anchor.as_ref().unwrap_or(failed);
        let cuts = [
            (Mark::Before, if self.has_carets { code.max(failed.start) } else { end }),
            (Mark::Range, focus.start),
            (Mark::Focus, focus.end),
            (Mark::Range, failed.end),
            (Mark::After, end),
        ];
        cuts.into_iter().filter_map(move |(mark, cut)| {
            let piece = at..cut.clamp(at, end);
            at = piece.end;
            Some((mark, self.text.get(piece).filter(|text| !text.is_empty())?))
        })
    }
}

/// The operator of a binary operation, or the brackets of a call or a subscript.
fn anchor(segment: &str) -> Option<Range<usize>> {
    // The parenthesis lets the expression run over lines. It shifts every offset by one.
    let tree = parse(&format!("({segment}\n)"), Mode::Expression).ok()?;
    let StmtKind::Expr(root) = tree[*tree.body.first()?].kind else { return None };
    let token_after = |operand: ExprId| {
        let mut rest = segment.get(tree[operand].span.end as usize - 1..)?;
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\x0C', '\n', '\\', ')']);
            match rest.strip_prefix('#') {
                Some(comment) => rest = comment.split_once('\n')?.1,
                None => return Some(segment.len() - rest.len()),
            }
        }
    };
    match tree[root].kind {
        ExprKind::Binary { left, right, .. } => {
            let start = token_after(left)?;
            // As in CPython, a parenthesis that touches the operator is marked along with it.
            let is_wide = start + 2 < tree[right].span.start as usize
                && !b" \t\n\\#".contains(segment.as_bytes().get(start + 1)?);
            Some(start..start + 1 + usize::from(is_wide))
        }
        ExprKind::Call { callee: operand, .. } | ExprKind::Subscript { object: operand, .. } => {
            Some(token_after(operand)?..segment.len())
        }
        _ => None,
    }
}

/// Whether the lines are `return name(...)` or `name = anything(...)`, and that call is what failed.
fn is_only_call(text: &str, failed: &Range<usize>) -> bool {
    let Ok(tree) = parse(text, Mode::Module) else { return false };
    let (name, value) = match tree.body.first().map(|&statement| &tree[statement].kind) {
        Some(&StmtKind::Return(Some(value))) => (None, value),
        Some(StmtKind::Assign { targets, value }) if targets.len() == 1 => (Some(targets[0]), *value),
        _ => return false,
    };
    let ExprKind::Call { callee, .. } = tree[value].kind else { return false };
    matches!(tree[name.unwrap_or(callee)].kind, ExprKind::Name(_))
        && tree[value].span == vm_syntax::Span::new(failed.start, failed.end)
}
