//! f- and t-strings.

use super::literal::{escaped, spell};
use super::{OR, Unparser};
use crate::Result;
use crate::ast::{ExprKind, Field, Literal, StringPart};

/// How many times longer than the whole source the text of a replacement field may become.
const MAX_GROWTH: usize = 16;

/// A string's inside, before its quotes are chosen. Each piece says whether it is text, and not code.
type Pieces = Vec<(bool, Vec<u8>)>;

fn joined(pieces: &Pieces, quote: Option<char>, wants_code: bool) -> String {
    let spell = |(is_text, piece): &(bool, Vec<u8>)| match is_text {
        true => escaped(piece, quote, ""),
        false if wants_code => String::from_utf8_lossy(piece).into_owned(),
        // It keeps apart the quotes on either side.
        false => " ".to_owned(),
    };
    pieces.iter().map(spell).collect()
}

impl Unparser<'_> {
    pub(super) fn formatted(&self, out: &mut String, parts: &[StringPart], is_template: bool) -> Result<()> {
        let mut pieces = Pieces::new();
        self.pieces(&mut pieces, parts, is_template)?;
        out.push(if is_template { 't' } else { 'f' });
        if self.is_annotation() {
            out.push_str(&spell(&Literal::Str(pieces.into_iter().flat_map(|piece| piece.1).collect())));
            return Ok(());
        }
        let (whole, text) = (joined(&pieces, None, true), joined(&pieces, None, false));
        let fits = |quotes: &&str| !text.contains(quotes) && !text.ends_with(&quotes[..1]);
        match ["'", "\"", "\"\"\"", "'''"].into_iter().filter(fits).min_by_key(|it| whole.contains(it)) {
            Some(quotes) => out.extend([quotes, &whole, quotes]),
            None => out.extend(["'", &joined(&pieces, Some('\''), true), "'"]),
        }
        Ok(())
    }

    pub(super) fn lone_field(&self, out: &mut String, field: &Field, is_template: bool) -> Result<()> {
        let mut pieces = Pieces::new();
        self.field(&mut pieces, field, is_template).map(|()| out.push_str(&joined(&pieces, None, true)))
    }

    fn pieces(&self, pieces: &mut Pieces, parts: &[StringPart], is_template: bool) -> Result<()> {
        for part in parts {
            match part {
                StringPart::Field(field) => self.field(pieces, field, is_template)?,
                StringPart::Text(text) => {
                    let copies =
                        |&byte: &u8| std::iter::repeat_n(byte, 1 + usize::from(b"{}".contains(&byte)));
                    pieces.push((true, text.iter().flat_map(copies).collect()));
                }
            }
        }
        Ok(())
    }

    fn field(&self, pieces: &mut Pieces, field: &Field, is_template: bool) -> Result<()> {
        (self.check_depth)(field.span)?;
        let mut value = String::new();
        match field.text.of(self.source) {
            written if is_template && !written.is_empty() => {
                value += &crate::lexer::without_comments(written)
            }
            _ => self.write(&mut value, "", field.value, OR)?,
        }
        // In an annotation, each level of nesting can double the backslashes of the one within.
        if value.len() > MAX_GROWTH * self.size {
            crate::reject!(field.span, "f-string: expressions nested too deeply");
        }
        let opening = if value.starts_with('{') { "{ " } else { "{" };
        let conversion = field.conversion.into_iter().flat_map(|letter| [b'!', letter]);
        let head = opening.bytes().chain(value.bytes()).chain(conversion).chain(field.spec.map(|_| b':'));
        pieces.push((false, head.collect()));
        if let Some(ExprKind::FString(spec)) = field.spec.map(|spec| &self.tree[spec].kind) {
            self.pieces(pieces, spec, false)?;
        }
        pieces.push((false, b"}".into()));
        Ok(())
    }
}
