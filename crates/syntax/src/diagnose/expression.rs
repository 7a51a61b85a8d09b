//! Mistakes inside an expression.

use super::{Stumble, starts_operand};
use crate::lexer::Token;
use crate::target::MEANT_COMPARISON;
use crate::{CompareOp, Error, Span};

/// Whether it separates expressions without being part of either.
fn separates(token: Token) -> bool {
    use Token::{Assert, Augmented, Colon, Comma, Elif, Equals, For, Return, While};
    matches!(token, Comma | Colon | Equals | Augmented(_) | While | Elif | Return | Assert | For)
}

fn is_operator(token: Token) -> bool {
    use Token::{At, DoubleSlash, Minus, Percent, Plus, Slash, Star, Tilde};
    matches!(token, Plus | Minus | Star | Slash | DoubleSlash | Percent | At | Tilde)
}

impl Stumble<'_> {
    /// Whether the innermost open bracket starts the arguments of a call.
    fn is_in_call(&self) -> bool {
        self.opener.is_some_and(|opener| {
            let callee = self.token_at(opener.wrapping_sub(1));
            self.token_at(opener) == Token::OpenParen
                && (matches!(callee, Token::Name(_)) || callee.nesting() < 0)
        })
    }

    pub(super) fn in_expression(&self) -> Option<Error> {
        use Token::{CloseBrace, CloseBracket, CloseParen, Colon, Comma, DoubleStar, Equals, For, Not, Star};
        let mut item = self.since(separates);
        let is_condition = matches!(self.keyword(), Some(Token::If | Token::Elif | Token::While));
        item += usize::from(self.token_at(item) == Token::If);
        let (start, (previous, previous_span)) = (self.span_at(item), self.behind(1));
        let (siblings, bracket) = (self.sibling_tokens(), self.opener.map(|opener| self.token_at(opener)));
        let in_braces = bracket == Some(Token::OpenBrace);
        let (span, message) = match (previous, self.token) {
            (Token::Compare(CompareOp::Lt), Token::Compare(CompareOp::Gt))
                if previous_span.end == self.span.start =>
            {
                (previous_span.to(self.span), "invalid syntax.  Maybe you meant '!=' instead of '<>'?")
            }
            (Token::Else, _) => (self.span, "expected expression after 'else', but statement is given"),
            (_, Token::Pass | Token::Break | Token::Continue)
                if self.token_at(self.index + 1) == Token::If =>
            {
                (self.span, "expected expression before 'if', but statement is given")
            }
            _ if self.expects("else") && !self.expects("pass") && self.token != Colon => {
                (start.to(previous_span), "expected 'else' after 'if' expression")
            }
            (_, Equals) if is_condition || bracket.is_some() => return self.stray_equals(item),
            (Equals, Comma | CloseParen) if self.is_in_call() => {
                (self.behind(2).1.to(previous_span), "expected argument value expression")
            }
            (Colon, Comma | CloseBrace) if in_braces => {
                (previous_span, "expression expected after dictionary key and ':'")
            }
            (Colon, Star) if in_braces => (
                self.through_expression(self.span, self.index + 1),
                "cannot use a starred expression in a dictionary value",
            ),
            _ if in_braces && self.expects(":") && !self.expects(",") && siblings.contains(&Colon) => {
                let last = self.source.floor_char_boundary(previous_span.end.saturating_sub(1) as usize);
                return Some(Error::open_ended(last, 0, "':' expected after dictionary key"));
            }
            (Star, CloseParen | CloseBracket | Comma | Colon)
                if siblings.last() == Some(&self.token_at(item)) =>
            {
                (self.span, "Invalid star expression")
            }
            (Token::OpenParen, DoubleStar) => (self.span, "cannot use double starred expression here"),
            (_, Not) if is_operator(previous) => {
                (self.expression_at(self.index)?.span, "'not' after an operator must be parenthesized")
            }
            (_, For) if self.is_in_call() && self.token_at(item) == Star => {
                (start.to(previous_span), "iterable unpacking cannot be used in comprehension")
            }
            (_, For) if self.is_in_call() && self.token_at(item.wrapping_sub(1)) == Equals => {
                (self.span_at(item.wrapping_sub(2)).to(self.span_at(item - 1)), MEANT_COMPARISON)
            }
            (_, For)
                if matches!(bracket, Some(Token::OpenBracket | Token::OpenBrace))
                    && siblings.contains(&Comma) =>
            {
                (
                    self.span_at(self.siblings[0]).to(previous_span),
                    "did you forget parentheses around the comprehension target?",
                )
            }
            (Token::String(_) | Token::FStringEnd, _) if let Some(words) = self.words_between_strings() => {
                (words, "invalid syntax. Is this intended to be part of the string?")
            }
            (For, _) => return None,
            (Token::Name(_), Token::String(_)) if item + 1 == self.index => return None,
            _ if bracket.is_some()
                && siblings.iter().rfind(|it| matches!(it, For | Token::In)) == Some(&For) =>
            {
                (self.span, "'in' expected after for-loop variables")
            }
            (_, next) if bracket.is_some() && starts_operand(next) && self.follows_operand() => {
                let second = self.index - usize::from(previous == Not);
                (self.through_expression(start, second), "invalid syntax. Perhaps you forgot a comma?")
            }
            _ => return None,
        };
        Some(Error::new(span, message))
    }

    /// What lies between a string and the next, as when a quote inside one was not escaped.
    fn words_between_strings(&self) -> Option<Span> {
        let is_word = |(token, _): &&(Token, Span)| matches!(token, Token::Name(_) | Token::Number);
        let end = self.index + self.tokens[self.index..].iter().take_while(is_word).count();
        (end > self.index && matches!(self.token_at(end), Token::String(_) | Token::FStringStart(_)))
            .then(|| self.span.to(self.span_at(end - 1)))
    }

    fn follows_operand(&self) -> bool {
        self.expects("+") && self.expects(",") || self.behind(1).0 == Token::Not
    }

    /// An `=` where nothing can be assigned. `item` is where its left side starts.
    fn stray_equals(&self, item: usize) -> Option<Error> {
        let mut left =
            self.siblings.iter().filter(|&&index| index >= item).map(|&index| self.token_at(index));
        if left.any(|token| matches!(token, Token::And | Token::Or | Token::Not | Token::Compare(_))) {
            return None;
        }
        let whole = self.span_at(item).to(self.expression_at(self.index + 1)?.span);
        let (span, message) = match self.token_at(item) {
            Token::Star if self.is_in_call() => (whole, "cannot assign to iterable argument unpacking"),
            Token::DoubleStar if self.is_in_call() => (whole, "cannot assign to keyword argument unpacking"),
            _ => match self.expression_at(item)? {
                left if left.is_name => (whole, MEANT_COMPARISON),
                left => (
                    left.span,
                    &*format!(
                        "cannot assign to {} here. Maybe you meant '==' instead of '='?",
                        left.description
                    ),
                ),
            },
        };
        Some(Error::new(span, message))
    }
}
