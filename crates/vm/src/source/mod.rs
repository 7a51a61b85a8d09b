//! Questions about source text that need no interpreter: for prompts, editors and `vm dis`.

mod tree;

use std::fmt::Write;
use std::ops::Range;

pub(crate) use tree::tree;
use vm_syntax::lexer::{Lexed, Token, lex};
use vm_syntax::source::Lines;
use vm_syntax::{Mode, Symbols};

pub(crate) const KEYWORDS: &str = "False None True and as assert async await break case class continue def del elif else except \
    finally for from global if import in is lambda match nonlocal not or pass raise return try type while with yield";

fn lexed(source: &str) -> Lexed {
    lex(source, &mut Symbols::default())
}

pub(crate) fn is_dotted_name(text: &str) -> bool {
    text.split('.').all(|part| {
        part.starts_with(|it: char| !it.is_numeric())
            && part.chars().all(|it| it.is_alphanumeric() || it == '_')
    })
}

/// How far a prompt's input has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It can be run, if only to be refused.
    Complete,
    /// It ends in a compound statement, which more lines may extend.
    InBlock,
    /// A bracket is open, or the last line ends in a backslash.
    InExpression,
    /// A triple-quoted string is open.
    InString,
}

pub fn progress(source: &str) -> Progress {
    let Lexed { tokens, error, .. } = lexed(source);
    if let Some(message) = error.map(|error| error.message) {
        return match () {
            () if message.starts_with("unterminated triple-quoted") => Progress::InString,
            () if message.ends_with("was never closed") || message.starts_with("unexpected EOF") => {
                Progress::InExpression
            }
            () => Progress::Complete,
        };
    }
    let last_line = tokens.rsplit(|(token, _)| *token == Token::Newline).nth(1).unwrap_or_default();
    let first = last_line.iter().map(|&(token, _)| token).find(|token| !token.precedes_line());
    let is_indented =
        tokens.last().is_some_and(|(token, _)| *token == Token::Dedent) && tokens[0].0 != Token::Indent;
    use Token::{Async, At, Class, Def, Elif, Else, Except, Finally, For, If, Match, Try, While, With};
    let is_compound = matches!(
        first,
        Some(
            Async | At | Class | Def | Elif | Else | Except | Finally | For | If | Match | Try | While | With
        )
    );
    let has_header = first == Some(At) || last_line.iter().any(|(token, _)| *token == Token::Colon);
    if is_indented || is_compound && has_header { Progress::InBlock } else { Progress::Complete }
}

/// Each top-level statement, with blank lines before it in place of the earlier ones. Text that does
/// not parse is left whole, so that none of it runs.
pub(crate) fn statements(source: &str) -> impl Iterator<Item = String> {
    let line_end = |offset: usize| source[offset..].find('\n').map_or(source.len(), |len| offset + len + 1);
    let parsed = vm_syntax::parse(source, Mode::Module);
    let mut ends: Vec<usize> = parsed
        .iter()
        .flat_map(|tree| tree.body.iter().map(|&id| line_end(tree[id].span.end as usize)))
        .collect();
    ends.pop();
    ends.push(source.len());
    ends.dedup();
    ends.into_iter().scan(0, move |start, end| {
        let (earlier, statement) = source[..end].split_at(std::mem::replace(start, end));
        Some("\n".repeat(earlier.lines().count()) + statement)
    })
}

/// What a piece of source is, for colouring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Keyword,
    /// The name after `def` or `class`.
    Definition,
    Number,
    String,
    Comment,
}

/// The parts of `source` that have a colour, in order. It may be unfinished.
pub fn highlights(source: &str) -> Vec<(Range<usize>, Highlight)> {
    let Lexed { tokens, error, .. } = lexed(source);
    let open_string = error
        .filter(|error| error.message.starts_with("unterminated"))
        .map(|error| error.span.start as usize);
    let comments = |found: &mut Vec<_>, gap: Range<usize>| {
        for line in source[gap.clone()]
            .split_inclusive('\n')
            .scan(gap.start, |at, line| Some(std::mem::replace(at, *at + line.len())..*at))
        {
            found.extend(
                source[line.clone()].find('#').map(|hash| (line.start + hash..line.end, Highlight::Comment)),
            );
        }
    };
    let (mut found, mut end, mut previous) = (Vec::new(), 0, Token::Newline);
    for (token, span) in tokens.into_iter().filter(|(token, _)| !token.precedes_line()) {
        comments(&mut found, end..span.start as usize);
        let highlight = match token {
            Token::Name(_) => matches!(previous, Token::Def | Token::Class).then_some(Highlight::Definition),
            Token::Number => Some(Highlight::Number),
            Token::String(_) | Token::FStringStart(_) | Token::FStringMiddle(_) | Token::FStringEnd => {
                Some(Highlight::String)
            }
            _ => span.of(source).starts_with(char::is_alphabetic).then_some(Highlight::Keyword),
        };
        found.extend(highlight.map(|highlight| (span.start as usize..span.end as usize, highlight)));
        (end, previous) = (span.end as usize, token);
    }
    match open_string {
        Some(start) => found.push((start.max(end)..source.len(), Highlight::String)),
        None => comments(&mut found, end..source.len()),
    }
    found
}

/// The name that `Debug` starts with: an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    struct FirstWord(String);
    impl Write for FirstWord {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            Err(std::fmt::Error)
        }
    }
    let mut word = FirstWord(String::new());
    _ = write!(word, "{value:?}");
    word.0
}

/// One token to a line, with its position, its kind and its text.
pub(crate) fn tokens(source: &str) -> String {
    let lines = Lines::new(source);
    lexed(source).tokens.iter().fold(String::new(), |mut text, (token, span)| {
        let (line, column) = lines.locate(span.start);
        _ = writeln!(text, "{line:>4}:{column:<4} {:<14} {:?}", variant(token), span.of(source));
        text
    })
}
