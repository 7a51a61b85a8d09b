//! Mistakes in the shape of a statement or a block.

use super::{Stumble, last_statement, starts_operand};
use crate::lexer::Token;
use crate::source::line_number;
use crate::{Error, ErrorKind, Span};

impl Stumble<'_> {
    pub(super) fn indentation(&self) -> Option<Error> {
        let mut error = if self.expects("Indent") {
            let header = last_statement(self.tokens[..self.index].split_last()?.1);
            let mut keywords = header.iter().skip_while(|(token, _)| *token == Token::Async);
            let &(keyword, span) = keywords.next()?;
            let construct = match keyword {
                Token::Def => "function definition".to_owned(),
                Token::Class => "class definition".to_owned(),
                Token::Except if keywords.next()?.0 == Token::Star => "'except*' statement".to_owned(),
                _ => format!("'{}' statement", span.of(self.source)),
            };
            let line = line_number(self.source, span.start as usize);
            let message = format!("expected an indented block after {construct} on line {line}");
            Error::new(self.span, message).of_kind(ErrorKind::Indentation)
        } else if self.token == Token::Indent {
            let last_blank = Span { start: self.span.end.saturating_sub(1), end: self.span.end };
            Error::new(last_blank, "unexpected indent").of_kind(ErrorKind::Indentation)
        } else if self.expects("finally") && !self.expects("pass") && !self.expects("Dedent") {
            Error::new(self.span, "expected 'except' or 'finally' block")
        } else {
            return None;
        };
        error.end_offset = self.token.precedes_line().then_some(-1);
        Some(error)
    }

    pub(super) fn in_statement(&self) -> Option<Error> {
        use Token::{
            As, Colon, Comma, Def, Elif, Else, Except, Finally, From, Import, Name, Newline, Star, Try,
        };
        let (previous, previous_span) = self.behind(1);
        let first = self.siblings.first().map_or(self.span, |&first| self.span_at(first));
        let (span, message) = match (&self.sibling_tokens()[..], self.token) {
            ([Name(_)] | [.., Colon, Name(_)], next)
                if starts_operand(next) && matches!(previous_span.of(self.source), "print" | "exec") =>
            {
                let mut last = self.expression_at(self.index)?;
                // The line's other expressions are only measured, as each parse has a cost.
                if self.token_at(last.end) == Comma {
                    let rest = self.tokens[last.end..].iter().take_while(|(token, _)| *token != Newline);
                    last.span = rest.last()?.1;
                }
                let function = previous_span.of(self.source);
                let advice = format!("Did you mean {function}(...)?");
                (
                    previous_span.to(last.span),
                    &*format!("Missing parentheses in call to '{function}'. {advice}"),
                )
            }
            ([Import, .., _], From) => (
                self.through_expression(first, self.index + 1),
                "Did you mean to use 'from ... import ...' instead?",
            ),
            (_, Newline) if previous == Import => {
                (self.span.at_start(), "Expected one or more names after 'import'")
            }
            ([From, .., Comma], Newline) => {
                (self.span, "trailing comma not allowed without surrounding parentheses")
            }
            ([.., As] | [.., As, Name(_)], _) if let Some(error) = self.after_as() => return Some(error),
            ([.., Def, _] | [.., Def, _, Token::OpenBracket], _) => (self.span, "expected '('"),
            (
                [.., Def, _, Token::OpenParen]
                | [.., Def, _, Token::OpenBracket, Token::OpenParen]
                | [Else | Try | Finally],
                _,
            ) => (self.span, "expected ':'"),
            ([.., Token::Arrow], _) => (previous_span, "expected ':'"),
            ([Except, Star], Colon | Newline) => (self.span, "expected one or more exception types"),
            (_, Newline) if self.expects(":") && !self.expects("Newline") && !self.expects("else") => {
                (self.span, "expected ':'")
            }
            ([Name(_)], _) if first.of(self.source) == "match" && self.opener.is_none() => {
                let end = self.expression_at(self.index)?.end;
                (Some(self.span_at(end)).filter(|_| self.token_at(end) == Newline)?, "expected ':'")
            }
            ([], Elif) if self.follows_else() => (self.span, "'elif' block follows an 'else' block"),
            _ => return self.in_parameters(),
        };
        Some(Error::new(span, message))
    }

    /// Something other than a name where `as` needs one.
    fn after_as(&self) -> Option<Error> {
        let target = self.expression_at(self.since(|token| token == Token::As)).filter(|it| !it.is_name)?;
        let what = target.description;
        let message = match self.keyword()? {
            Token::Import | Token::From => format!("cannot use {what} as import target"),
            Token::Case => format!("cannot use {what} as pattern target"),
            Token::Except => format!("cannot use except statement with {what}"),
            _ => return None,
        };
        Some(Error::new(target.span, message))
    }

    fn in_parameters(&self) -> Option<Error> {
        let clause = self.since(|token| matches!(token, Token::Lambda | Token::Colon));
        let kind = match self.token_at(clause.wrapping_sub(1)) {
            Token::Lambda => "Lambda expression",
            _ if self.keyword() == Some(Token::Def)
                && self.token_at(self.opener?.wrapping_sub(2)) == Token::Def =>
            {
                "Function"
            }
            _ => return None,
        };
        let (previous, previous_span) = self.behind(1);
        let (span, message) = match (previous, self.token) {
            (Token::Equals, Token::Comma | Token::CloseParen) => {
                (previous_span, "expected default value expression")
            }
            (Token::Slash, Token::Star) => (self.span, "expected comma between / and *"),
            (Token::Comma | Token::OpenParen | Token::Lambda, Token::OpenParen) => {
                (self.expression_at(self.index)?.span, &*format!("{kind} parameters cannot be parenthesized"))
            }
            _ => return None,
        };
        Some(Error::new(span, message))
    }

    /// Whether the block that has just ended began with `else`.
    fn follows_else(&self) -> bool {
        let mut depth = 0;
        let header = self.tokens[..self.index].windows(2).rev().find(|pair| {
            depth += i32::from(pair[1].0 == Token::Dedent) - i32::from(pair[1].0 == Token::Indent);
            depth == 0 && pair[0].0.precedes_line() && !pair[1].0.precedes_line()
        });
        header.is_some_and(|pair| pair[1].0 == Token::Else)
    }
}
