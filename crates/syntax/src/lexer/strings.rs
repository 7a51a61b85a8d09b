//! Finding where strings end, and taking f- and t-strings apart.

use super::{Lexer, Prefix, Token};
use crate::source::line_number;
use crate::{Error, Result, Span, reject};

/// How deep replacement fields may nest within one format specification.
const MAX_SPEC_DEPTH: u8 = 2;
const MAX_NESTED_STRINGS: usize = 149;

#[derive(Clone, Copy)]
struct Quoting {
    prefix: Prefix,
    closer: &'static str,
    start: usize,
    /// How many format specifications enclose the text being read.
    spec_depth: u8,
}

#[derive(Clone)]
pub(super) struct OpenField {
    /// How to go on reading once the field closes.
    around: Quoting,
    /// How many brackets are open, the field's own included.
    depth: usize,
}

impl Lexer<'_> {
    /// What kind of string the innermost field belongs to.
    pub(super) fn field_noun(&self) -> &'static str {
        self.fields.last().map_or("", |field| field.around.prefix.noun())
    }

    pub(super) fn is_directly_in_field(&self) -> bool {
        self.fields.last().is_some_and(|field| field.depth == self.brackets.len())
    }

    /// `span` holds the prefix letters and the first quote.
    pub(super) fn string(&mut self, span: Span) -> Result<()> {
        let (start, quote_at) = (span.start as usize, span.end as usize - 1);
        let letters = self.source[start..quote_at].to_ascii_lowercase();
        if !matches!(&*letters, "" | "r" | "u" | "b" | "f" | "t" | "rb" | "br" | "rf" | "fr" | "rt" | "tr") {
            let mut present = "ubrft".chars().filter(|&letter| letters.contains(letter));
            match (present.next(), present.next()) {
                (Some(first), Some(second)) => {
                    reject!(Span::new(start, quote_at), "'{first}' and '{second}' prefixes are incompatible")
                }
                _ => reject!(span, "invalid syntax"),
            }
        }
        let [raw, bytes, formatted, template] = ['r', 'b', 'f', 't'].map(|letter| letters.contains(letter));
        let prefix = Prefix { raw, bytes, formatted, template };
        let is_opened_by = |quote: &&str| self.source[quote_at..].starts_with(quote);
        let closer = ["\"\"\"", "'''", "\""].into_iter().find(is_opened_by).unwrap_or("'");
        self.advance_to(quote_at + closer.len());
        let quoting = Quoting { prefix, closer, start, spec_depth: 0 };
        if formatted || template {
            if self.fields.len() >= MAX_NESTED_STRINGS {
                reject!(span, "too many nested f-strings or t-strings");
            }
            self.tokens.push((Token::FStringStart(prefix), Span::new(start, self.position())));
            return self.read_text(quoting);
        }
        let end = self.text_end(quoting)? + closer.len();
        self.advance_to(end);
        self.tokens.push((Token::String(prefix), Span::new(start, end)));
        Ok(())
    }

    /// The offset of the closing quote or, in an f-string, of a brace that is not text.
    fn text_end(&mut self, quoting: Quoting) -> Result<usize> {
        let (bytes, has_fields) =
            (self.source.as_bytes(), quoting.prefix.formatted || quoting.prefix.template);
        let (start, mut escaped_quote) = (self.position(), false);
        let mut at = self.unfinished.filter(|unfinished| unfinished.0 == start).map_or(start, |it| it.1);
        loop {
            at += match bytes.get(at..).unwrap_or_default() {
                [b'\\', b'N', b'{', name @ ..] if has_fields && !quoting.prefix.raw => {
                    let len = name.iter().take_while(|byte| !b"}\n\"'".contains(byte)).count();
                    3 + len + usize::from(name.get(len) == Some(&b'}'))
                }
                [b'\\', b'{' | b'}', ..] => 1,
                [b'\\', next, ..] => {
                    escaped_quote |= *next == quoting.closer.as_bytes()[0];
                    2
                }
                [b'{', b'{', ..] | [b'}', b'}', ..] if quoting.spec_depth == 0 => 2,
                [b'{' | b'}', ..] if has_fields => return Ok(at),
                rest @ [b'"' | b'\'', ..] if rest.starts_with(quoting.closer.as_bytes()) => return Ok(at),
                [b'\n', ..] if quoting.closer.len() == 1 => {
                    return Err(self.unterminated(quoting, at, escaped_quote));
                }
                [] if self.unfinished.is_some() => {
                    (self.unfinished, self.reached_end) = (Some((start, at)), true);
                    reject!(Span::new(quoting.start, quoting.start), "EOF in multi-line string");
                }
                [] => {
                    return Err(self.unterminated(
                        quoting,
                        at - usize::from(self.source.ends_with('\n')),
                        escaped_quote,
                    ));
                }
                _ => 1,
            };
        }
    }

    fn unterminated(&self, quoting: Quoting, at: usize, escaped_quote: bool) -> Error {
        let (noun, line) = (quoting.prefix.noun(), line_number(self.source, at));
        let message = match self.fields.last() {
            _ if quoting.spec_depth > 0 && quoting.closer.len() == 1 => {
                format!("{noun}: newlines are not allowed in format specifiers for single quoted {noun}s")
            }
            Some(field) if field.around.closer == quoting.closer => {
                format!("{}: expecting '}}'", field.around.prefix.noun())
            }
            _ if quoting.closer.len() > 1 => {
                format!("unterminated triple-quoted {noun} literal (detected at line {line})")
            }
            _ => {
                let hint = if escaped_quote { "; perhaps you escaped the end quote?" } else { "" };
                format!("unterminated {noun} literal (detected at line {line}){hint}")
            }
        };
        Error::new(Span::new(quoting.start, quoting.start), message)
    }

    /// Reads an f-string's text until it ends or an expression starts.
    fn read_text(&mut self, mut quoting: Quoting) -> Result<()> {
        loop {
            let (start, end) = (self.position(), self.text_end(quoting)?);
            if end > start {
                self.tokens.push((Token::FStringMiddle(quoting.prefix), Span::new(start, end)));
            }
            let (noun, delimiter) = (quoting.prefix.noun(), self.source.as_bytes()[end]);
            let span =
                Span::new(end, end + if matches!(delimiter, b'{' | b'}') { 1 } else { quoting.closer.len() });
            self.advance_to(span.end as usize);
            match (delimiter, quoting.spec_depth) {
                (b'{', depth) if depth > MAX_SPEC_DEPTH => {
                    reject!(span, "{noun}: expressions nested too deeply")
                }
                (b'{', _) => {
                    self.open_bracket(span)?;
                    self.fields.push(OpenField { around: quoting, depth: self.brackets.len() });
                    self.tokens.push((Token::OpenBrace, span));
                    return Ok(());
                }
                (b'}', 0) => reject!(span.at_start(), "{noun}: single '}}' is not allowed"),
                (b'}', _) => quoting = self.leave_field(span).unwrap_or(quoting),
                (_, 0) => {
                    self.tokens.push((Token::FStringEnd, span));
                    return Ok(());
                }
                _ => reject!(span, "{noun}: expecting '}}', or format specs"),
            }
        }
    }

    fn leave_field(&mut self, brace: Span) -> Option<Quoting> {
        self.brackets.pop();
        self.tokens.push((Token::CloseBrace, brace));
        self.fields.pop().map(|field| field.around)
    }

    pub(super) fn close_field(&mut self, brace: Span) -> Result<()> {
        self.leave_field(brace).map_or(Ok(()), |around| self.read_text(around))
    }

    /// `span` starts with the colon. The `=` of a `:=` there belongs to the specification.
    pub(super) fn start_spec(&mut self, span: Span) -> Result<()> {
        let Some(&OpenField { around, .. }) = self.fields.last() else { return Ok(()) };
        let colon = Span { start: span.start, end: span.start + 1 };
        self.tokens.push((Token::SpecColon, colon));
        if span != colon {
            self.tokens.push((Token::FStringMiddle(around.prefix), Span { start: colon.end, end: span.end }));
        }
        self.read_text(Quoting { spec_depth: around.spec_depth + 1, ..around })
    }
}
