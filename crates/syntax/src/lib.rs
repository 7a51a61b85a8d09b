//! Python source text to a syntax tree.
//!
//! Parsing never recurses over the input: the lexer keeps explicit stacks, the parser is
//! table-driven, and the tree lives in an arena.

pub mod ast;
mod build;
pub mod character_names;
mod diagnose;
mod error;
pub mod lexer;
mod literal;
mod operator;
mod sorting;
pub mod source;
mod symbol;
mod target;
pub mod unparse;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar
);

pub use error::{Error, ErrorKind, Result};
pub use operator::{BinaryOp, CompareOp, UnaryOp};
pub use sorting::SortCompactly;
pub use source::Span;
pub use symbol::{Symbol, Symbols};

use lexer::Token;

/// What the text is expected to be, as in `compile()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Module,
    Expression,
    Interactive,
}

/// Parses text whose lines end in `\n` alone; see `source::normalize_newlines`.
///
/// In `Mode::Expression` the tree's body is one expression statement.
pub fn parse(source: &str, mode: Mode) -> Result<ast::Tree> {
    let mut tree = ast::Tree::default();
    let mut lexed = lexer::lex(source, &mut tree.symbols);
    let start = if mode == Mode::Expression { Token::StartExpression } else { Token::StartModule };
    tree.warnings = std::mem::take(&mut lexed.warnings);
    let mut builder = build::Builder { source, tree };
    match builder.parse(start, lexed.tokens.iter().copied(), lexed.error.clone()) {
        Ok(body) => Ok(ast::Tree { body, ..builder.tree }),
        Err(failure) => Err(diagnose::explain(failure, source, &builder.tree.symbols, &lexed)),
    }
}

impl build::Builder<'_> {
    /// Runs the parser over tokens that end with `error`, if the lexer met one.
    fn parse(
        &mut self,
        start: Token,
        tokens: impl Iterator<Item = (Token, Span)>,
        error: Option<Error>,
    ) -> Result<ast::Block, lalrpop_util::ParseError<u32, Token, Error>> {
        let tokens = tokens.map(|(token, span)| Ok((span.start, token, span.end)));
        let mut input = std::iter::once(Ok((0, start, 0))).chain(tokens).chain(error.map(Err));
        // The parser is generic over its input, and too large to be compiled twice.
        grammar::InputParser::new().parse(self, &mut input as &mut dyn Iterator<Item = _>)
    }
}
