//! Python source to code objects: scope analysis, constant folding and code generation.

mod codegen;
mod emitter;
mod fold;
mod future;
mod guard;
mod scope;
mod tidying;

use vm_bytecode::Code;
use vm_syntax::ast::Tree;
pub use vm_syntax::{Error, ErrorKind, Mode, Result, Span, source};

use guard::Guard;
pub use guard::Pay;
pub use scope::tables::{SymbolTable, symbol_tables};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub mode: Mode,
    /// As if the source began with `from __future__ import annotations`.
    pub future_annotations: bool,
    /// Whether annotations are compiled at all. The embedded library leaves them out.
    pub keep_annotations: bool,
    /// 1 leaves out assertions, and 2 docstrings too.
    pub optimize: u8,
    /// Whether the top level may use `await`, which makes its code a coroutine.
    pub allows_await: bool,
    /// How many bytes of native stack the compiler may use. Deeper source is refused.
    pub stack_budget: usize,
    pub pay: Pay<'a>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            mode: Mode::Module,
            future_annotations: false,
            keep_annotations: true,
            optimize: 0,
            allows_await: false,
            stack_budget: 256 << 10,
            pay: &|_| true,
        }
    }
}

pub struct Compiled {
    pub code: Code,
    /// What deserves a `SyntaxWarning`.
    pub warnings: Vec<Error>,
}

/// Compiles text whose lines end in `\n` alone; see `source::normalize_newlines`.
pub fn compile(source: &str, options: Options) -> Result<Compiled> {
    compile_tree(source, vm_syntax::parse(source, options.mode)?, options)
}

/// The length of the source, or what stands for that in a tree that was built.
fn size_of_input(source: &str, tree: &Tree) -> usize {
    const BYTES_PER_PLACE: usize = 8;
    source.len() + tree.places.len() * BYTES_PER_PLACE
}

/// Compiles what `vm_syntax::parse` made of `source`. For a built tree, `source` has only the text of t-strings' fields.
pub fn compile_tree(source: &str, mut tree: Tree, mut options: Options) -> Result<Compiled> {
    let guard = &Guard::new(options.stack_budget, size_of_input(source, &tree), options.pay);
    let futures = future::Futures::read(&tree)?;
    options.future_annotations |= futures.annotations;
    let (mut symbols, warnings) = (std::mem::take(&mut tree.symbols), std::mem::take(&mut tree.warnings));
    let scopes = scope::analyze(&tree, &mut symbols, options, guard)?;
    let mut compiled =
        codegen::Generator::new(source, &tree, symbols, &scopes, futures, options, guard).module()?;
    guard.check(Span::default())?;
    compiled.warnings.splice(..0, warnings);
    Ok(compiled)
}
