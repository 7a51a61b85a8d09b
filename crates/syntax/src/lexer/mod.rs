//! Source text to tokens: logos, plus the context that Python needs for indentation and strings.

mod keywords;
mod stream;
mod strings;
mod token;

use std::borrow::Cow;

use logos::Logos;
use unicode_normalization::UnicodeNormalization;

pub use stream::{Piece, Stream};
pub use token::{Prefix, Token};

use crate::source::{MAX_LEN, line_number};
use crate::{Error, ErrorKind, Result, Span, Symbols, reject};

const MAX_BRACKETS: usize = 200;
const MAX_INDENTS: usize = 100;

pub struct Lexed {
    pub tokens: Vec<(Token, Span)>,
    /// What stopped the lexer after those tokens.
    pub error: Option<Error>,
    /// The innermost bracket that was still open at the end of the text.
    pub(crate) unclosed: Option<Span>,
    pub(crate) warnings: Vec<Error>,
}

/// A line's indentation, with a tab as up to eight columns and as one. Both must order lines alike.
#[derive(Clone, Copy, Default)]
struct Indentation {
    wide: u32,
    narrow: u32,
}

struct Lexer<'a> {
    source: &'a str,
    logos: logos::Lexer<'a, Token>,
    symbols: &'a mut Symbols,
    tokens: Vec<(Token, Span)>,
    indents: Vec<Indentation>,
    brackets: Vec<Span>,
    /// The replacement fields that the lexer is inside.
    fields: Vec<strings::OpenField>,
    reached_end: bool,
    /// If more lines may come: where the text of an unfinished string starts, and how far it has been read.
    unfinished: Option<(usize, usize)>,
    warnings: Vec<Error>,
}

pub fn lex(source: &str, symbols: &mut Symbols) -> Lexed {
    let mut lexer = Lexer {
        source,
        logos: Token::lexer(source),
        symbols,
        tokens: Vec::with_capacity(source.len() / 6),
        indents: Vec::new(),
        brackets: Vec::new(),
        fields: Vec::new(),
        reached_end: false,
        unfinished: None,
        warnings: Vec::new(),
    };
    let is_placed = |error: &Error| error.end_offset.is_none() && error.span.start == error.span.end;
    let error = lexer.run().err().map(|error| Error { omits_line_end: is_placed(&error), ..error });
    let unclosed = lexer.brackets.last().copied().filter(|_| lexer.reached_end);
    let mut tokens = lexer.tokens;
    keywords::resolve(source, &mut tokens);
    Lexed { tokens, error, unclosed, warnings: lexer.warnings }
}

/// What messages call the innermost f- or t-string that is still open after these tokens.
pub(crate) fn enclosing_noun(tokens: &[(Token, Span)]) -> Option<&'static str> {
    let mut closed = 0;
    tokens.iter().rev().find_map(|&(token, _)| {
        closed += i32::from(token == Token::FStringEnd) - i32::from(matches!(token, Token::FStringStart(_)));
        if let (Token::FStringStart(prefix), -1) = (token, closed) { Some(prefix.noun()) } else { None }
    })
}

/// The text of a replacement field, less its comments.
pub fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains('#') {
        return text.into();
    }
    let enclosed = format!("({text}\n)");
    let (mut kept, mut end) = (String::new(), 0);
    for (_, span) in lex(&enclosed, &mut Symbols::default()).tokens {
        let gap = Span { start: end, end: span.start }.of(&enclosed);
        for line in gap.split_inclusive('\n') {
            kept.extend(line.split_once('#').map_or([line, ""], |(code, _)| [code, "\n"]));
        }
        kept += span.of(&enclosed);
        end = span.end;
    }
    kept.strip_prefix('(').and_then(|kept| kept.strip_suffix("\n)")).unwrap_or(text).to_owned().into()
}

impl Lexer<'_> {
    fn position(&self) -> usize {
        self.logos.span().end
    }

    fn here(&self) -> Span {
        Span::new(self.position(), self.position())
    }

    fn advance_to(&mut self, position: usize) {
        self.logos.bump(position - self.position());
    }

    fn run(&mut self) -> Result<()> {
        if self.source.len() > MAX_LEN {
            reject!(Span::default(), "source is longer than {MAX_LEN} bytes");
        } else if let Some(at) = self.source.find('\0') {
            reject!(Span::new(at, at), "source code cannot contain null bytes");
        }
        self.start_line()?;
        while let Some(token) = self.logos.next() {
            let span = Span::new(self.logos.span().start, self.position());
            match token {
                Ok(token) => self.accept(token, span)?,
                Err(()) if self.is_directly_in_field() && matches!(span.of(self.source), "$" | "?" | "`") => {
                    let expected = match self.tokens.last() {
                        Some((Token::OpenBrace, _)) => "a valid expression after '{'",
                        _ => "'=', or '!', or ':', or '}'",
                    };
                    reject!(span, "{}: expecting {expected}", self.field_noun());
                }
                Err(()) => {
                    return Err(invalid_character(span.of(self.source).chars().next().unwrap_or('?'), span));
                }
            }
        }
        self.reached_end = true;
        if let Some(&bracket) = self.brackets.last() {
            let message = format!("'{}' was never closed", bracket.of(self.source));
            return Err(Error::open_ended(bracket.start as usize, 0, message));
        }
        let end = self.source.strip_suffix('\n').unwrap_or(self.source).len();
        self.end_line(Span::new(end, end));
        self.tokens.extend(self.indents.drain(..).map(|_| (Token::Dedent, Span::new(end, end))));
        Ok(())
    }

    fn accept(&mut self, token: Token, span: Span) -> Result<()> {
        let token = match token {
            Token::Word => self.name(span)?,
            Token::Number => self.number(span)?,
            Token::Quote => return self.string(span),
            Token::Newline if self.brackets.is_empty() => {
                self.end_line(span);
                return self.start_line();
            }
            Token::Newline => return Ok(()),
            Token::Backslash => return self.continue_line(),
            Token::Colon | Token::Walrus if self.is_directly_in_field() => return self.start_spec(span),
            Token::CloseBrace if self.is_directly_in_field() => return self.close_field(span),
            _ if token.nesting() > 0 => self.open_bracket(span).map(|()| token)?,
            _ if token.nesting() < 0 => self.close_bracket(span).map(|()| token)?,
            _ => token,
        };
        self.tokens.push((token, span));
        Ok(())
    }

    fn end_line(&mut self, span: Span) {
        if self.tokens.last().is_some_and(|(token, _)| !token.precedes_line()) {
            self.tokens.push((Token::Newline, span));
        }
    }

    fn continue_line(&mut self) -> Result<()> {
        match self.logos.remainder() {
            "" | "\n" => return Err(Error::open_ended(self.position(), -1, "unexpected EOF while parsing")),
            rest if rest.starts_with('\n') => self.logos.bump(1),
            _ => {
                let message = "unexpected character after line continuation character";
                return Err(Error::open_ended(self.position(), 0, message));
            }
        }
        Ok(())
    }

    /// Reads a line's indentation, and emits what a change in it means.
    fn start_line(&mut self) -> Result<()> {
        let mut line = Indentation::default();
        let mut rest = self.logos.remainder().as_bytes();
        loop {
            match rest {
                [b' ', ..] => {
                    line = Indentation { wide: line.wide.saturating_add(1), narrow: line.narrow + 1 }
                }
                [b'\t', ..] => {
                    line = Indentation { wide: (line.wide | 7).saturating_add(1), narrow: line.narrow + 1 }
                }
                [b'\x0C', ..] => line = Indentation::default(),
                [b'\\', b'\n', _, ..] if line.wide == 0 => rest = &rest[1..],
                [] | [b'\n' | b'#', ..] | [b'\\', b'\n', b'\n', ..] => return Ok(()),
                _ => break,
            }
            rest = &rest[1..];
        }
        self.advance_to(self.source.len() - rest.len());
        let span = Span::new(self.position() - line.narrow as usize, self.position());
        let fail = |kind, message| Err(Error::open_ended(span.start as usize, 0, message).of_kind(kind));
        let current = |indents: &[Indentation]| indents.last().copied().unwrap_or_default();
        let order = line.wide.cmp(&current(&self.indents).wide);
        while line.wide < current(&self.indents).wide {
            self.indents.pop();
            self.tokens.push((Token::Dedent, self.here()));
        }
        let outer = current(&self.indents);
        if order.is_lt() && line.wide != outer.wide {
            let line_end = self.position() + rest.iter().take_while(|&&byte| byte != b'\n').count();
            let message = "unindent does not match any outer indentation level";
            return Err(Error::open_ended(line_end, -1, message).of_kind(ErrorKind::Indentation));
        } else if line.wide.cmp(&outer.wide) != line.narrow.cmp(&outer.narrow) {
            return fail(ErrorKind::Tab, "inconsistent use of tabs and spaces in indentation");
        } else if order.is_gt() {
            if self.indents.len() + 1 == MAX_INDENTS {
                return fail(ErrorKind::Indentation, "too many levels of indentation");
            }
            self.indents.push(line);
            self.tokens.push((Token::Indent, span));
        }
        Ok(())
    }

    fn open_bracket(&mut self, span: Span) -> Result<()> {
        if self.brackets.len() == MAX_BRACKETS {
            reject!(span, "too many nested parentheses");
        }
        self.brackets.push(span);
        Ok(())
    }

    fn close_bracket(&mut self, span: Span) -> Result<()> {
        let (closer, span) = (span.of(self.source), span.at_start());
        if self.is_directly_in_field() {
            reject!(span, "{}: unmatched '{closer}'", self.field_noun());
        }
        let Some(opened) = self.brackets.pop() else { reject!(span, "unmatched '{closer}'") };
        let opener = opened.of(self.source);
        if !matches!((opener, closer), ("(", ")") | ("[", "]") | ("{", "}")) {
            let [first, last] = [opened, span].map(|span| line_number(self.source, span.start as usize));
            let place = if first == last { String::new() } else { format!(" on line {first}") };
            reject!(
                span,
                "closing parenthesis '{closer}' does not match opening parenthesis '{opener}'{place}"
            );
        }
        Ok(())
    }

    fn name(&mut self, span: Span) -> Result<Token> {
        let text = span.of(self.source);
        if text.is_ascii() {
            return Ok(Token::Name(self.symbols.intern(text)));
        }
        let is_allowed = |at, c| {
            if at == 0 {
                c == '_' || unicode_ident::is_xid_start(c)
            } else {
                unicode_ident::is_xid_continue(c)
            }
        };
        if let Some((at, character)) = text.char_indices().find(|&(at, character)| !is_allowed(at, character))
        {
            let start = span.start as usize + at;
            return Err(invalid_character(character, Span::new(start, start + character.len_utf8())));
        }
        Ok(Token::Name(self.symbols.intern(&text.nfkc().collect::<String>())))
    }

    /// Refuses a number that runs into a word, unless the word is a keyword that may follow one.
    fn number(&mut self, span: Span) -> Result<Token> {
        let (text, rest) = (span.of(self.source), self.logos.remainder());
        let Some(next) = rest.bytes().next().filter(|&next| next.is_ascii_alphanumeric() || next == b'_')
        else {
            return Ok(Token::Number);
        };
        let radix_letter =
            if text == "0" { Some(next) } else { text.strip_prefix('0').and_then(|it| it.bytes().next()) };
        let kind = match radix_letter.map(|letter| letter.to_ascii_lowercase()) {
            Some(b'x') => "hexadecimal",
            Some(b'o') => "octal",
            Some(b'b') => "binary",
            _ if text.ends_with(['j', 'J']) => "imaginary",
            _ => "decimal",
        };
        let source_len = self.source.len();
        let before = |rest: &str| Span::new(source_len - rest.len() - 1, source_len - rest.len() - 1);
        let keywords = ["and", "else", "for", "if", "in", "is", "not", "or"];
        if keywords.iter().any(|keyword| rest.starts_with(keyword)) && !(text == "0" && kind == "octal") {
            self.warnings.push(Error::new(before(rest), format!("invalid {kind} literal")));
            return Ok(Token::Number);
        }
        // What could have been the start of a longer number counts as part of this one.
        let rest = &rest[usize::from(text == "0" && kind != "decimal")..];
        let starts = ["_", "e+", "e-", "E+", "E-"];
        let after_prefix = starts.iter().find_map(|start| rest.strip_prefix(start)).unwrap_or(rest);
        match after_prefix
            .chars()
            .next()
            .filter(|next| next.is_ascii_digit() && matches!(kind, "octal" | "binary"))
        {
            Some(digit) => reject!(before(&after_prefix[1..]), "invalid digit '{digit}' in {kind} literal"),
            None => reject!(before(after_prefix), "invalid {kind} literal"),
        }
    }
}

fn invalid_character(character: char, span: Span) -> Error {
    let code = u32::from(character);
    let message = if !crate::literal::is_printable(character) {
        format!("invalid non-printable character U+{code:04X}")
    } else if character.is_ascii() {
        return Error::new(span, "invalid syntax");
    } else {
        format!("invalid character '{character}' (U+{code:04X})")
    };
    Error::new(span.at_start(), message)
}
