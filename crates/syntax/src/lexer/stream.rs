//! The lexer as `tokenize` shows it: a line at a time, with comments, and tolerant of what only a parser minds.

use std::mem::take;

use logos::Logos;

use super::{Indentation, Lexer, Prefix, Token, strings::OpenField};
use crate::{Error, Result, Span, Symbols};

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Name,
    Number,
    String,
    Operator,
    Comment,
    /// The end of a statement.
    Newline,
    /// The end of any other line.
    Break,
    Indent,
    Dedent,
    /// The parts of an f-string or, with true, of a t-string.
    Start(bool),
    Middle(bool),
    End(bool),
}

#[derive(Default)]
pub struct Stream {
    /// The lines of the present statement, which spans are offsets in.
    source: String,
    at: usize,
    indents: Vec<Indentation>,
    brackets: Vec<Span>,
    fields: Vec<OpenField>,
    unfinished: (usize, usize),
    /// For each f- or t-string that is open: whether it is a t-string.
    strings: Vec<bool>,
    is_in_statement: bool,
    has_code: bool,
    /// What is wrong if no more lines come.
    pub shortfall: Option<Error>,
    pub pieces: Vec<(Piece, Span)>,
}

impl Stream {
    /// Where the next line will start. It is 0 for a new statement.
    pub fn offset(&self) -> usize {
        if self.is_in_statement { self.source.len() } else { 0 }
    }

    pub fn depth(&self) -> usize {
        self.indents.len()
    }

    /// Adds to `pieces`, even if it then fails. The line's ending must be `\n`.
    pub fn feed(&mut self, line: &str) -> Result<()> {
        if !self.is_in_statement {
            self.source.clear();
            (self.at, self.unfinished) = (0, (0, 0));
        }
        let (source, mut symbols) = (take(&mut self.source) + line, Symbols::default());
        let mut lexer = Lexer {
            source: &source,
            logos: Token::lexer(&source),
            symbols: &mut symbols,
            tokens: Vec::new(),
            indents: take(&mut self.indents),
            brackets: take(&mut self.brackets),
            fields: take(&mut self.fields),
            reached_end: false,
            unfinished: Some(self.unfinished),
            warnings: Vec::new(),
        };
        let outcome = self.read(&mut lexer);
        Lexer { indents: self.indents, brackets: self.brackets, fields: self.fields, .. } = lexer;
        self.source = source;
        outcome
    }

    fn read(&mut self, lexer: &mut Lexer) -> Result<()> {
        lexer.advance_to(self.at);
        self.shortfall = None;
        if !std::mem::replace(&mut self.is_in_statement, true) {
            lexer.start_line()?;
            self.show(lexer);
        }
        loop {
            self.at = lexer.position();
            let Some(token) = lexer.logos.next() else { return Ok(()) };
            let span = Span::new(lexer.logos.span().start, lexer.position());
            if let Some(comment) = lexer.source[self.at..span.start as usize].find('#') {
                self.pieces.push((Piece::Comment, Span::new(self.at + comment, span.start as usize)));
            }
            let piece = match token {
                Ok(Token::Newline) => {
                    self.is_in_statement = !lexer.brackets.is_empty();
                    if !self.is_in_statement && take(&mut self.has_code) {
                        Piece::Newline
                    } else {
                        Piece::Break
                    }
                }
                Ok(Token::Backslash) if lexer.logos.remainder() == "\n" => {
                    lexer.logos.bump(1);
                    continue;
                }
                Ok(Token::Word) => Piece::Name,
                Ok(Token::Number) => Piece::Number,
                Ok(Token::Quote) if !is_prefix(span.of(lexer.source)) => {
                    let quote = span.end as usize - 1;
                    self.pieces.push((Piece::Name, Span::new(span.start as usize, quote)));
                    lexer.logos = Token::lexer(lexer.source);
                    lexer.advance_to(quote);
                    continue;
                }
                Ok(token) if token.nesting() < 0 && !lexer.is_directly_in_field() => {
                    lexer.brackets.pop();
                    Piece::Operator
                }
                Ok(Token::Compare(_))
                    if span.of(lexer.source) == "<" && lexer.logos.remainder().starts_with('>') =>
                {
                    lexer.logos.bump(1);
                    Piece::Operator
                }
                Ok(token) if self.accept(lexer, token, span)? => continue,
                Ok(_) => return Ok(()),
                Err(()) => Piece::Operator,
            };
            self.has_code |= !matches!(piece, Piece::Newline | Piece::Break);
            self.pieces.push((piece, Span::new(span.start as usize, lexer.position())));
        }
    }

    /// False if it leads into a string that goes on in the next line, and so must be read again then.
    fn accept(&mut self, lexer: &mut Lexer, token: Token, span: Span) -> Result<bool> {
        let before = (!lexer.fields.is_empty()).then(|| (lexer.brackets.clone(), lexer.fields.clone()));
        match lexer.accept(token, span) {
            Err(error) if lexer.reached_end => {
                (self.shortfall, self.unfinished) = (Some(error), lexer.unfinished.unwrap_or_default());
                before.into_iter().for_each(|before| (lexer.brackets, lexer.fields) = before);
                Ok(false)
            }
            outcome => {
                self.has_code = true;
                self.show(lexer);
                outcome.map(|()| true)
            }
        }
    }

    /// Turns the lexer's own tokens into pieces.
    fn show(&mut self, lexer: &mut Lexer) {
        let mut previous = None;
        for (token, span) in lexer.tokens.drain(..) {
            let is_template = self.strings.last() == Some(&true);
            let piece = match token {
                Token::Indent => Piece::Indent,
                Token::Dedent => Piece::Dedent,
                Token::String(_) => Piece::String,
                Token::FStringStart(Prefix { template, .. }) => {
                    self.strings.push(template);
                    Piece::Start(template)
                }
                Token::FStringEnd => Piece::End(self.strings.pop() == Some(true)),
                Token::FStringMiddle(prefix) => {
                    self.show_text(
                        lexer.source,
                        span,
                        prefix,
                        matches!(previous, Some(Token::FStringMiddle(_))),
                    );
                    previous = Some(token);
                    continue;
                }
                // A brace that is not the first token closes a format, which always shows its last text.
                Token::CloseBrace if previous.is_some_and(|it| !matches!(it, Token::FStringMiddle(_))) => {
                    self.pieces.push((Piece::Middle(is_template), span.at_start()));
                    Piece::Operator
                }
                _ if span.of(lexer.source).starts_with(char::is_alphabetic) => Piece::Name,
                _ => Piece::Operator,
            };
            self.pieces.push((piece, span));
            previous = Some(token);
        }
    }

    /// Text is cut after the first of each two braces that stand for one.
    fn show_text(&mut self, source: &str, span: Span, prefix: Prefix, goes_on: bool) {
        let (bytes, end) = (source.as_bytes(), span.end as usize);
        let earlier = goes_on.then(|| self.pieces.pop()).flatten();
        let (mut start, mut at) =
            (earlier.map_or(span, |earlier| earlier.1).start as usize, span.start as usize);
        while at < end {
            let (kept, dropped) = match &bytes[at..end] {
                [b'\\', b'N', b'{', name @ ..] if !prefix.raw => {
                    (4 + name.iter().take_while(|&&it| it != b'}').count(), 0)
                }
                [b'{' | b'}', ..] => (1, 1),
                rest => {
                    at += if rest.starts_with(b"\\\\") { 2 } else { 1 };
                    continue;
                }
            };
            self.pieces.push((Piece::Middle(prefix.template), Span::new(start, end.min(at + kept))));
            at += kept + dropped;
            start = at;
        }
        self.pieces.extend((start < end).then(|| (Piece::Middle(prefix.template), Span::new(start, end))));
    }
}

/// Whether the letters before a quote belong to the string, rather than being a name.
fn is_prefix(opening: &str) -> bool {
    !matches!(opening.as_bytes(), [first, second, _] if first.eq_ignore_ascii_case(second))
}
