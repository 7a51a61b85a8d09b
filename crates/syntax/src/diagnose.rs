//! Turns "the parser did not expect this token" into the likely cause.

use lalrpop_util::ParseError;

use crate::lexer::{Lexed, Token};
use crate::source::line_number;
use crate::{Error, ErrorKind, Span};

pub(crate) fn explain(failure: ParseError<u32, Token, Error>, source: &str, lexed: &Lexed) -> Error {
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
    let index = lexed
        .tokens
        .iter()
        .position(|&it| it == (token, span) && found.is_some())
        .unwrap_or(lexed.tokens.len());
    let stumble = Stumble { source, before: &lexed.tokens[..index], token, span, expected };
    let cause = stumble.indentation().or_else(|| stumble.in_field()).or_else(|| stumble.in_statement());
    // A bracket left open makes the lines after it look wrong, and so does a string left open.
    match (&lexed.error, lexed.unclosed) {
        (Some(error), Some(bracket)) if bracket.start < span.start => error.clone(),
        (Some(error), None) if cause.is_none() && error.kind == ErrorKind::Syntax => error.clone(),
        _ => cause.unwrap_or_else(|| Error::new(span, "invalid syntax")),
    }
}

struct Stumble<'a> {
    source: &'a str,
    before: &'a [(Token, Span)],
    token: Token,
    span: Span,
    /// The grammar's names for the tokens that would have fitted.
    expected: Vec<String>,
}

fn starts_operand(token: Token) -> bool {
    use Token::{FStringStart, False, Name, None, Number, OpenBrace, String, True};
    matches!(token, Name(_) | Number | String(_) | FStringStart(_) | True | False | None | OpenBrace)
}

/// The tokens of the last logical line.
fn last_line(tokens: &[(Token, Span)]) -> &[(Token, Span)] {
    tokens.rsplit(|(token, _)| token.precedes_line()).next().unwrap_or_default()
}

impl Stumble<'_> {
    fn expects(&self, name: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == name)
    }

    /// The tokens since the innermost open bracket, or since the line began, that are in no deeper one.
    fn siblings(&self) -> (Option<usize>, Vec<(Token, Span)>) {
        let (mut depth, mut siblings) = (0, Vec::new());
        let line_start = self.before.len() - last_line(self.before).len();
        let mut opener = None;
        for (index, &(token, span)) in self.before.iter().enumerate().skip(line_start).rev() {
            depth -= token.nesting();
            if depth < 0 {
                opener = Some(index);
                break;
            } else if depth == 0 {
                siblings.push((token, span));
            }
        }
        siblings.reverse();
        (opener, siblings)
    }

    fn indentation(&self) -> Option<Error> {
        let message = if self.expects("Indent") {
            let header = last_line(self.before.split_last()?.1);
            let mut keywords = header.iter().skip_while(|(token, _)| *token == Token::Async);
            let &(keyword, span) = keywords.next()?;
            let construct = match keyword {
                Token::Def => "function definition".to_owned(),
                Token::Class => "class definition".to_owned(),
                Token::Except if keywords.next()?.0 == Token::Star => "'except*' statement".to_owned(),
                _ => format!("'{}' statement", span.of(self.source)),
            };
            format!(
                "expected an indented block after {construct} on line {}",
                line_number(self.source, span.start as usize)
            )
        } else if self.token == Token::Indent {
            "unexpected indent".to_owned()
        } else if self.expects("finally") && !self.expects("pass") {
            return Some(Error::new(self.span, "expected 'except' or 'finally' block"));
        } else {
            return None;
        };
        Some(Error::new(self.span, message).of_kind(ErrorKind::Indentation))
    }

    fn in_field(&self) -> Option<Error> {
        let (opener, siblings) = self.siblings();
        let open = self.before[..opener?].iter().map(|(token, _)| match token {
            Token::FStringStart(_) => 1,
            Token::FStringEnd => -1,
            _ => 0,
        });
        let follows_text = matches!(
            self.before[opener?.checked_sub(1)?].0,
            Token::FStringStart(_) | Token::FStringMiddle(_) | Token::SpecColon | Token::CloseBrace
        );
        if !follows_text || open.sum::<i32>() == 0 {
            return None;
        }
        let ends_value =
            matches!(self.token, Token::CloseBrace | Token::Bang | Token::SpecColon | Token::Equals);
        let complaint = match siblings.iter().map(|&(token, _)| token).collect::<Vec<_>>()[..] {
            [] if ends_value => &format!("valid expression required before '{}'", self.span.of(self.source)),
            [] => "expecting a valid expression after '{'",
            [.., Token::Bang] if ends_value => "conversion type must come right after the exclamation mark",
            [.., Token::Bang] => "invalid conversion character",
            [.., Token::Bang, _] => "expecting ':' or '}'",
            [.., Token::Equals] => "expecting '!', or ':', or '}'",
            ref tokens if self.token == Token::SpecColon && tokens.contains(&Token::Lambda) => {
                "lambda expressions are not allowed without parentheses"
            }
            _ if starts_operand(self.token) => return None,
            _ => "expecting '=', or '!', or ':', or '}'",
        };
        Some(Error::new(self.span, format!("f-string: {complaint}")))
    }

    fn in_statement(&self) -> Option<Error> {
        let (opener, siblings) = self.siblings();
        let first =
            last_line(self.before).iter().map(|&(token, _)| token).find(|&token| token != Token::Async);
        let separates = |token| matches!(token, Token::Comma | Token::Colon | Token::Equals | Token::While);
        let item = siblings.rsplit(|&(token, _)| separates(token)).next().unwrap_or_default();
        let since_item = item.first().map_or(self.span, |(_, span)| span.to(self.span));
        let is_condition = matches!(first, Some(Token::If | Token::Elif | Token::While));
        let previous = self.before.last().map(|&(token, _)| token);
        let (span, message) = match (&siblings[..], self.token) {
            ([(Token::Name(_), name)], next)
                if starts_operand(next) && matches!(name.of(self.source), "print" | "exec") =>
            {
                let function = name.of(self.source);
                (
                    name.to(self.span),
                    &*format!("Missing parentheses in call to '{function}'. Did you mean {function}(...)?"),
                )
            }
            ([(Token::Import, _), .., _], Token::From) => {
                (self.span, "Did you mean to use 'from ... import ...' instead?")
            }
            (_, Token::Newline) if previous == Some(Token::Import) => {
                (self.span, "Expected one or more names after 'import'")
            }
            ([(Token::From, _), .., (Token::Comma, _)], Token::Newline) => {
                (self.span, "trailing comma not allowed without surrounding parentheses")
            }
            ([.., (Token::Def, _), _], _) => (self.span, "expected '('"),
            ([(Token::Else | Token::Try | Token::Finally, _)], _) => (self.span, "expected ':'"),
            (_, Token::Newline) if self.expects(":") && !self.expects("Newline") => {
                (self.span, "expected ':'")
            }
            (_, Token::Elif) if siblings.is_empty() && self.follows_else() => {
                (self.span, "'elif' block follows an 'else' block")
            }
            _ if self.expects("else") && !self.expects("pass") && self.token != Token::Colon => {
                (since_item, "expected 'else' after 'if' expression")
            }
            ([.., (Token::Name(_), name)], Token::Equals) if is_condition || opener.is_some() => {
                (name.to(self.span), "invalid syntax. Maybe you meant '==' or ':=' instead of '='?")
            }
            ([.., (Token::Equals, _)], Token::Comma | Token::CloseParen) if first == Some(Token::Def) => {
                (self.span, "expected default value expression")
            }
            ([.., (Token::Equals, _)], Token::Comma | Token::CloseParen) => {
                (self.span, "expected argument value expression")
            }
            ([.., (Token::Colon, _)], Token::Comma | Token::CloseBrace) if first != Some(Token::Def) => {
                (self.span, "expression expected after dictionary key and ':'")
            }
            ([_, _, _, ..], Token::Comma | Token::CloseBrace) if self.expects(":") && opener.is_some() => {
                (since_item, "':' expected after dictionary key")
            }
            ([.., (Token::Comma, _), _], Token::For) if opener.is_some() => {
                (siblings[0].1.to(self.span), "did you forget parentheses around the comprehension target?")
            }
            (_, next)
                if opener.is_some() && starts_operand(next) && self.expects("+") && self.expects(",") =>
            {
                (since_item, "invalid syntax. Perhaps you forgot a comma?")
            }
            _ => return None,
        };
        Some(Error::new(span, message))
    }

    /// Whether the block that has just ended began with `else`.
    fn follows_else(&self) -> bool {
        let mut depth = 0;
        let header = self.before.windows(2).rev().find(|pair| {
            depth += i32::from(pair[1].0 == Token::Dedent) - i32::from(pair[1].0 == Token::Indent);
            depth == 0 && pair[0].0.precedes_line() && !pair[1].0.precedes_line()
        });
        header.is_some_and(|pair| pair[1].0 == Token::Else)
    }
}
