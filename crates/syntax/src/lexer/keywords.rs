//! Settles, by looking along the logical line, what one token of lookahead cannot.

use super::Token;
use crate::Span;

pub(super) fn resolve(source: &str, tokens: &mut [(Token, Span)]) {
    // For each open block, whether it is the body of a `match`.
    let mut blocks = Vec::new();
    let mut line_is_match = false;
    for index in 0..tokens.len() {
        let starts_line = index == 0 || tokens[index - 1].0.precedes_line();
        let ((token, span), rest) = (tokens[index], &tokens[index + 1..]);
        match token {
            Token::Indent => blocks.push(line_is_match),
            Token::Dedent => _ = blocks.pop(),
            Token::Name(_) => {
                tokens[index].0 = match span.of(source) {
                    "match" if starts_line && opens_block(rest) => Token::Match,
                    "case" if starts_line && blocks.last() == Some(&true) => Token::Case,
                    // Two names in a row can be nothing else.
                    "type"
                        if matches!(
                            rest,
                            [(Token::Name(_), _), (Token::Equals | Token::OpenBracket, _), ..]
                        ) =>
                    {
                        Token::Type
                    }
                    _ => token,
                };
            }
            Token::With if groups_items(rest) => tokens[index + 1].0 = Token::OpenItems,
            _ => {}
        }
        if starts_line {
            line_is_match = tokens[index].0 == Token::Match;
        }
    }
}

/// Whether the rest of the line is something, then a colon.
fn opens_block(rest: &[(Token, Span)]) -> bool {
    let line = rest.split(|(token, _)| *token == Token::Newline).next();
    matches!(line, Some([_, .., (Token::Colon, _)]))
}

/// Whether what follows `with` is its items in parentheses, and not an expression that starts with one.
fn groups_items(rest: &[(Token, Span)]) -> bool {
    if !matches!(rest, [(Token::OpenParen, _), ..]) {
        return false;
    }
    let mut depth = 1;
    for window in rest.windows(3) {
        let [previous, token, next] = [0, 1, 2].map(|index| window[index].0);
        depth += token.nesting();
        match (depth, token) {
            (0, _) => return next == Token::Colon && previous != Token::OpenParen,
            (1, Token::For | Token::Walrus | Token::Yield) | (_, Token::With) => return false,
            (1, Token::Star) if matches!(previous, Token::OpenParen | Token::Comma) => return false,
            _ => {}
        }
    }
    false
}
