//! A `SyntaxError`, which points at its own place.

use vm_syntax::lexer::{Token, lex};
use vm_syntax::source::Lines;
use vm_syntax::{Mode, Symbols, parse};

use super::page::{Colour, Page};
use super::shown;
use crate::suggest::similar_keywords;
use crate::{Exception, Ref, Str, Tuple, Vm};

/// Each guess at a mistyped keyword parses the source again, so both are limited.
const MAX_SUSPECTS: usize = 10;
const MAX_GUESSED_LEN: usize = 256 << 10;

/// A keyword that would mend a line, and the offsets of the name that it would replace.
fn mistyped_keyword(source: &str, line: i64) -> Option<(&'static str, i64, i64)> {
    let lines = Lines::new(source);
    let line_of = |offset: u32| i64::from(lines.locate(offset).0);
    let tokens = lex(source, &mut Symbols::default()).tokens;
    let names =
        tokens.iter().filter(|(token, span)| matches!(token, Token::Name(_)) && line_of(span.start) == line);
    names.take(MAX_SUSPECTS).find_map(|&(_, span)| {
        let (before, after) = (&source[..span.start as usize], &source[span.end as usize..]);
        let keyword = similar_keywords(span.of(source)).find(|keyword| {
            let mended = [before, keyword, after].concat();
            let fault = parse(&mended, Mode::Module).err();
            fault.is_none_or(|fault| i64::from(Lines::new(&mended).locate(fault.span.start).0) > line)
        })?;
        let offset = 1 + before.rsplit('\n').next()?.chars().count() as i64;
        Some((keyword, offset, offset + span.of(source).chars().count() as i64))
    })
}

/// A message that names the keyword which was probably meant, and the offsets to go with it.
pub fn keyword_hint(vm: &Vm, error: &Exception) -> Option<(String, i64, i64)> {
    let message = error.detail_named("msg")?.into_ref::<Str>().ok()?;
    matches!(message.as_bytes(), b"invalid syntax" | b"invalid syntax. Perhaps you forgot a comma?")
        .then_some(())?;
    let metadata = error.detail_named("_metadata")?;
    let source = metadata.downcast::<Tuple>()?.get(2)?.downcast::<Str>()?.text().as_str()?;
    (source.len() <= MAX_GUESSED_LEN && vm.charge(source.len()).is_ok()).then_some(())?;
    let (keyword, start, end) = mistyped_keyword(source, error.detail_named("lineno")?.as_i64()?)?;
    Some((format!("invalid syntax. Did you mean '{keyword}'?"), start, end))
}

impl Page<'_> {
    pub fn syntax_error(&mut self, class: &str, error: &Ref<Exception>) {
        let vm = self.vm;
        let detail = |name| error.detail_named(name).filter(|value| !value.is_none());
        let text = |name| detail(name).map(|value| shown(vm, vm.str(&value), "exception str()"));
        let [line, end_line, mut offset, mut end_offset] =
            ["lineno", "end_lineno", "offset", "end_offset"].map(|name| detail(name)?.as_i64());
        let mut message =
            text("msg").filter(|it| !it.is_empty()).unwrap_or("<no detail available>".to_owned());
        let mut is_one_line = end_line == line;

        if let Some((better, start, end)) = keyword_hint(vm, error) {
            message = better;
            (offset, end_offset, is_one_line) = (Some(start), Some(end), true);
        }

        let mut suffix = String::new();
        match (text("filename"), text("lineno")) {
            (filename, Some(line)) => self.line(&self.place(filename.as_deref().unwrap_or("<string>"), line)),
            (Some(filename), None) => suffix = format!(" ({filename})"),
            (None, None) => {}
        }
        if let Some(code) = detail("text").and_then(|code| code.into_ref::<Str>().ok()) {
            self.underline(
                &super::copy_of(self.vm, &code),
                offset,
                if is_one_line { end_offset } else { Some(i64::MAX) },
            );
        }
        self.line(&format!("{class}: {}{suffix}", self.paint(Colour::DETAIL, message)));
    }

    /// The offsets count characters, from one.
    pub fn underline(&mut self, line: &str, offset: Option<i64>, end_offset: Option<i64>) {
        let line = line.trim_end_matches('\n');
        let code = line.trim_start_matches([' ', '\n', '\x0C']);
        let (margin, len) = ((line.len() - code.len()) as i64, code.chars().count() as i64);
        let index = |offset: i64| usize::try_from(offset.saturating_sub(1 + margin).min(len)).ok();
        let Some(start) = offset.and_then(index) else { return self.line(&format!("    {code}")) };
        let width = end_offset.and_then(index).unwrap_or(0).saturating_sub(start).max(1);
        let mut characters = code.chars();
        let [before, marked, after] =
            [start, width, usize::MAX].map(|count| characters.by_ref().take(count).collect::<String>());
        let padding: String = before.chars().map(|it| if it.is_whitespace() { it } else { ' ' }).collect();
        self.line(&format!("    {before}{}{after}", self.paint(Colour::FOCUS, marked)));
        self.line(&format!("    {padding}{}", self.paint(Colour::FOCUS, "^".repeat(width))));
    }
}
