//! Mistakes in the replacement fields of f- and t-strings.

use super::{Stumble, starts_operand};
use crate::Error;
use crate::lexer::{Token, enclosing_noun};

impl Stumble<'_> {
    /// What kind of string the innermost open bracket starts a field of, if any.
    fn field_noun(&self) -> Option<&'static str> {
        let before =
            &self.tokens[..self.opener.filter(|&opener| self.token_at(opener) == Token::OpenBrace)?];
        let follows_text = matches!(
            before.last()?.0,
            Token::FStringStart(_) | Token::FStringMiddle(_) | Token::SpecColon | Token::CloseBrace
        );
        enclosing_noun(before).filter(|_| follows_text)
    }

    pub(super) fn in_field(&self) -> Option<Error> {
        let noun = self.field_noun()?;
        let ends_value =
            matches!(self.token, Token::CloseBrace | Token::Bang | Token::SpecColon | Token::Equals);
        let item = self.since(|token| token == Token::Comma);
        let (span, complaint) = match self.sibling_tokens()[..] {
            [] if ends_value => {
                (self.span, &*format!("valid expression required before '{}'", self.span.of(self.source)))
            }
            [.., Token::Bang] if ends_value => (self.span, "missing conversion character"),
            [.., Token::Bang] => (self.span, "invalid conversion character"),
            [.., Token::Bang, _] => (self.span, "expecting ':' or '}'"),
            [.., Token::Equals] => (self.span, "expecting '!', or ':', or '}'"),
            ref tokens if self.token == Token::SpecColon && tokens.contains(&Token::Lambda) => {
                (self.span_at(item).to(self.span), "lambda expressions are not allowed without parentheses")
            }
            [_, ..] if starts_operand(self.token) && self.token != Token::Lambda || self.expects("else") => {
                return None;
            }
            _ => match self.expression_at(item) {
                None if item == self.opener? + 1 => {
                    (self.span_at(item), "expecting a valid expression after '{'")
                }
                found => (
                    self.span_at(found.map_or(self.index, |found| found.end)),
                    "expecting '=', or '!', or ':', or '}'",
                ),
            },
        };
        Some(Error::new(span, format!("{noun}: {complaint}")))
    }
}
