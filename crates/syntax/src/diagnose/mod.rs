//! Turns "the parser did not expect this token" into the likely cause.

mod expression;
mod field;
mod statement;

use lalrpop_util::ParseError;

use crate::ast::{Expr, ExprKind, StmtKind, Tree};
use crate::build::Builder;
use crate::lexer::{Lexed, Token};
use crate::{Error, ErrorKind, Span, Symbols};

/// How often a run of tokens is shortened in search of a whole expression.
const MAX_RETRIES: usize = 4;

type Tokens<'a> = &'a [(Token, Span)];

pub(crate) fn explain(
    failure: ParseError<u32, Token, Error>,
    source: &str,
    symbols: &Symbols,
    lexed: &Lexed,
) -> Error {
    let (found, expected) = match failure {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token, expected } => (Some(token), expected),
        ParseError::ExtraToken { token } => (Some(token), Vec::new()),
        ParseError::UnrecognizedEof { expected, .. } => (None, expected),
        ParseError::InvalidToken { .. } => (None, Vec::new()),
    };
    let end = source.strip_suffix('\n').unwrap_or(source).len();
    let (token, span) = found
        .map_or((Token::Dedent, Span::new(end, end)), |(start, token, end)| (token, Span { start, end }));
    let tokens = &lexed.tokens[..];
    let index = tokens.iter().position(|&it| it == (token, span) && found.is_some()).unwrap_or(tokens.len());
    let (opener, siblings) = surroundings(&tokens[..index]);
    let stumble = Stumble { source, symbols, tokens, index, token, span, expected, opener, siblings };
    let cause = stumble
        .indentation()
        .or_else(|| stumble.in_field())
        .or_else(|| stumble.in_statement())
        .or_else(|| stumble.in_expression());
    // A bracket left open makes the lines after it look wrong, and so does a string left open.
    match (&lexed.error, lexed.unclosed) {
        (Some(error), Some(bracket)) if bracket.start < span.start => error.clone(),
        (Some(error), None) if cause.is_none() && error.kind == ErrorKind::Syntax => error.clone(),
        _ => cause.unwrap_or_else(|| Error::new(span, "invalid syntax")),
    }
}

/// Where the parser stopped. Every `usize` here is an index into `tokens`.
struct Stumble<'a> {
    source: &'a str,
    symbols: &'a Symbols,
    tokens: Tokens<'a>,
    index: usize,
    token: Token,
    span: Span,
    /// The grammar's names for the tokens that would have fitted.
    expected: Vec<String>,
    /// The innermost bracket that is open.
    opener: Option<usize>,
    /// The tokens since that, or since the statement began. A pair of brackets is its opener alone.
    siblings: Vec<usize>,
}

fn surroundings(before: Tokens) -> (Option<usize>, Vec<usize>) {
    let (mut depth, mut siblings, mut opener) = (0, Vec::new(), None);
    for index in (before.len() - last_statement(before).len()..before.len()).rev() {
        depth -= before[index].0.nesting();
        if depth < 0 {
            opener = Some(index);
            break;
        } else if depth == 0 {
            siblings.push(index);
        }
    }
    siblings.reverse();
    (opener, siblings)
}

/// The tokens since the last line break or semicolon.
fn last_statement(tokens: Tokens) -> Tokens {
    tokens.rsplit(|&(token, _)| token.precedes_line() || token == Token::Semicolon).next().unwrap_or_default()
}

fn starts_operand(token: Token) -> bool {
    use Token::{FStringStart, False, Lambda, Name, None, Number, OpenBrace, String, True};
    matches!(token, Name(_) | Number | String(_) | FStringStart(_) | True | False | None | OpenBrace | Lambda)
}

/// An expression that was found among the tokens.
#[derive(Clone, Copy)]
struct Found {
    span: Span,
    description: &'static str,
    is_name: bool,
    /// The token after it.
    end: usize,
}

impl Stumble<'_> {
    fn expects(&self, name: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == name)
    }

    fn token_at(&self, index: usize) -> Token {
        self.tokens.get(index).map_or(Token::Newline, |&(token, _)| token)
    }

    fn span_at(&self, index: usize) -> Span {
        self.tokens.get(index).map_or(self.span, |&(_, span)| span)
    }

    /// The token that is `distance` before the unexpected one.
    fn behind(&self, distance: usize) -> (Token, Span) {
        let index = self.index.wrapping_sub(distance);
        (self.token_at(index), self.span_at(index))
    }

    fn sibling_tokens(&self) -> Vec<Token> {
        self.siblings.iter().map(|&index| self.token_at(index)).collect()
    }

    /// The statement's first token, other than `async`.
    fn keyword(&self) -> Option<Token> {
        last_statement(&self.tokens[..self.index]).iter().map(|it| it.0).find(|&token| token != Token::Async)
    }

    /// Where the run of siblings starts that follows the last one for which `separates` holds.
    fn since(&self, separates: impl Fn(Token) -> bool) -> usize {
        let run = self.siblings.rsplit(|&index| separates(self.token_at(index))).next();
        run.and_then(<[_]>::first).map_or(self.index, |&first| first)
    }

    /// The longest expression that starts at a token, not counting a bare tuple.
    fn expression_at(&self, start: usize) -> Option<Found> {
        let mut depth = 0;
        let len = self.tokens.get(start..)?.iter().position(|&(token, _)| {
            depth += token.nesting();
            depth < 0 || depth == 0 && matches!(token, Token::Comma | Token::Newline)
        });
        let mut run = &self.tokens[start..len.map_or(self.tokens.len(), |len| start + len)];
        let tree = Tree { symbols: self.symbols.clone(), ..Tree::default() };
        let mut builder = Builder { source: self.source, tree };
        for _ in 0..MAX_RETRIES {
            let span = run.first()?.1.to(run.last()?.1);
            let line_end = (Token::Newline, Span { start: span.end, end: span.end });
            match builder.parse(Token::StartExpression, run.iter().copied().chain([line_end]), None) {
                Ok(body) => {
                    let StmtKind::Expr(root) = builder.tree[*body.first()?].kind else { return None };
                    let Expr { kind, parenthesized, .. } = &builder.tree[root];
                    let is_name = matches!(kind, ExprKind::Name(_)) && !parenthesized;
                    return Some(Found {
                        span,
                        description: kind.description(),
                        is_name,
                        end: start + run.len(),
                    });
                }
                Err(ParseError::UnrecognizedToken { token: (at, ..), .. }) => {
                    run = &run[..run.partition_point(|(_, span)| span.start < at).min(run.len() - 1)];
                }
                Err(_) => return None,
            }
        }
        None
    }

    /// From `start` to the end of the expression at `index`, or of that token if it begins none.
    fn through_expression(&self, start: Span, index: usize) -> Span {
        start.to(self.expression_at(index).map_or(self.span_at(index), |found| found.span))
    }
}
