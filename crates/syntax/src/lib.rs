//! Python source text to a syntax tree.
//!
//! Nothing here recurses over the input: the lexer keeps explicit stacks, the parser is
//! table-driven, and the tree lives in an arena.

pub mod ast;
mod build;
mod diagnose;
mod error;
pub mod lexer;
mod literal;
mod operator;
pub mod source;
mod symbol;
mod target;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar
);

pub use error::{Error, ErrorKind, Result};
pub use operator::{BinaryOp, CompareOp, UnaryOp};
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
    let lexed = lexer::lex(source, &mut tree.symbols);
    let start = if mode == Mode::Expression { Token::StartExpression } else { Token::StartModule };
    let tokens = lexed.tokens.iter().map(|&(token, span)| Ok((span.start, token, span.end)));
    let input = std::iter::once(Ok((0, start, 0))).chain(tokens).chain(lexed.error.clone().map(Err));
    let mut builder = build::Builder { source, tree };
    match grammar::InputParser::new().parse(&mut builder, input) {
        Ok(body) => Ok(ast::Tree { body, ..builder.tree }),
        Err(failure) => Err(diagnose::explain(failure, source, &lexed)),
    }
}
