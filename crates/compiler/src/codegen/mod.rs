//! Code generation. This file holds the generator's state; each construct has a file of its own.

mod annotation;
mod call;
mod comprehension;
mod condition;
mod control;
mod definition;
mod display;
mod doubt;
mod exception;
mod expression;
mod generic;
mod name;
mod pattern;
mod statement;
mod target;

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::RandomState;
use vm_bytecode::{
    CodeFlags, Constant, Count, FunctionAttribute, Label, Op, Resumption, VariableIndex, VariableKind,
};
use vm_syntax::ast::{ExprId, StmtKind, Tree};
use vm_syntax::source::Lines;
use vm_syntax::{Error, Mode, Result, SortCompactly, Span, Symbols, reject};

use crate::emitter::Emitter;
use crate::future::Futures;
use crate::scope::{Binding, MODULE, ScopeId, ScopeKind, Scopes};
use crate::{Compiled, Guard, Options};

/// Longer displays and argument lists are built piece by piece, which keeps frames small.
const MAX_GATHERED: usize = 30;
/// Longer closures and lists of targets take a slower way, since a frame has room for only so many values.
const MAX_PENDING: usize = 1000;
/// An instruction, its span and its position, in lists that may be half empty.
const BYTES_PER_INSTRUCTION: usize = 64;
const BYTES_PER_CODE_OBJECT: usize = 512;
/// `finally` blocks are compiled once for each way out, so nesting them multiplies the work.
/// This is how many bytes of them may be compiled for each byte of source.
const MAX_FINALLY_FACTOR: usize = 16;
/// What even the shortest source may spend on them, in bytes.
const FINALLY_ALLOWANCE: usize = 4 << 20;

pub struct Generator<'a> {
    source: &'a str,
    lines: Lines,
    tree: &'a Tree,
    symbols: Symbols,
    scopes: &'a Scopes,
    futures: Futures,
    options: Options<'a>,
    guard: &'a Guard<'a>,
    warnings: Vec<Error>,
    finally_bytes_left: usize,
    unit: Unit<'a>,
}

/// The code object being generated.
struct Unit<'a> {
    out: Emitter,
    /// The unit's own scope, or that of a comprehension inside it.
    scope: ScopeId,
    /// What the qualified names of the functions and classes defined here start with.
    name_prefix: String,
    variables: HashMap<Binding, VariableIndex, RandomState>,
    blocks: Vec<control::Block<'a>>,
}

impl Unit<'_> {
    fn new(scope: ScopeId, name_prefix: String) -> Self {
        Self {
            out: Emitter::default(),
            scope,
            name_prefix,
            variables: HashMap::default(),
            blocks: Vec::new(),
        }
    }
}

const fn count(len: usize) -> Count {
    Count(len as u32)
}

impl<'a> Generator<'a> {
    pub fn new(
        source: &'a str,
        tree: &'a Tree,
        symbols: Symbols,
        scopes: &'a Scopes,
        futures: Futures,
        options: Options<'a>,
        guard: &'a Guard<'a>,
    ) -> Self {
        let (lines, unit) = (tree.lines(source), Unit::new(MODULE, String::new()));
        let finally_bytes_left = FINALLY_ALLOWANCE + (source.len() + tree.places.len()) * MAX_FINALLY_FACTOR;
        Self {
            source,
            lines,
            tree,
            symbols,
            scopes,
            futures,
            options,
            guard,
            warnings: Vec::new(),
            finally_bytes_left,
            unit,
        }
    }

    pub fn module(mut self) -> Result<Compiled> {
        let body = &self.tree.body[..];
        self.begin_code("<module>".into(), "<module>".into(), Span::default());
        self.tidying().prologue()?;
        self.at(Span::default());
        match (self.options.mode, body) {
            // Only a notebook's cell has statements before its expression.
            (Mode::Expression, &[ref before @ .., last])
                if let StmtKind::Expr(value) = self.tree[last].kind =>
            {
                self.prepare_annotations()?;
                self.store_annotate_function("__annotate__")?;
                self.block(before)?;
                self.expression(value)?
            }
            (Mode::Interactive, &[first, .., last])
                if self.tree.places.is_empty()
                    && self.line_of(self.tree[last].span.start) > self.line_of(self.tree[first].span.end) =>
            {
                reject!(self.tree[first].span, "multiple statements found while compiling a single statement")
            }
            (mode, _) => {
                self.prepare_annotations()?;
                self.store_annotate_function("__annotate__")?;
                let body = if mode == Mode::Module { self.store_docstring(body) } else { body };
                self.block(body)?;
                self.tidying().load_const(Constant::None);
            }
        }
        self.emit(Op::ReturnValue);
        self.warnings.sort_compactly_by_key(|warning| warning.span.start);
        self.warnings.dedup_by_key(|warning| warning.span);
        Ok(Compiled { code: self.unit.out.finish(&self.lines), warnings: self.warnings })
    }

    fn line_of(&self, offset: u32) -> u32 {
        self.lines.locate(offset).0
    }

    fn emit(&mut self, op: Op) {
        self.guard.spend(BYTES_PER_INSTRUCTION);
        self.unit.out.emit(op);
    }

    fn emit_all<const N: usize>(&mut self, ops: [Op; N]) {
        ops.into_iter().for_each(|op| self.emit(op));
    }

    /// Attributes the instructions that follow to `span`.
    fn at(&mut self, span: Span) -> &mut Self {
        (self.unit.out.span, self.unit.out.is_tidying) = (span, false);
        self
    }

    /// Attributes the instructions that follow to whatever leads to them.
    fn tidying(&mut self) -> &mut Self {
        self.unit.out.is_tidying = true;
        self
    }

    fn labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| self.unit.out.label())
    }

    fn bind(&mut self, label: Label) {
        self.unit.out.bind(label);
    }

    fn load_const(&mut self, constant: Constant) {
        if self.unit.out.is_reachable() {
            self.guard.spend(crate::fold::text_len(&constant));
            let index = self.unit.out.constant(constant);
            self.emit(Op::LoadConst { index });
        }
    }

    fn copy(&mut self, depth: usize) {
        self.emit(Op::Copy { depth: count(depth) });
    }

    fn rotate(&mut self, len: usize) {
        self.emit(Op::Rotate { len: count(len) });
    }

    fn begin_code(&mut self, name: Arc<str>, qualified_name: Arc<str>, span: Span) {
        let scope = &self.scopes[self.unit.scope];
        let is_function =
            |scope: ScopeId| !matches!(self.scopes[scope].kind, ScopeKind::Module | ScopeKind::Class);
        let mut flags = CodeFlags::default();
        flags.set(CodeFlags::FUNCTION, is_function(self.unit.scope));
        flags.set(
            CodeFlags::NESTED,
            is_function(self.unit.scope) && self.scopes.outwards(scope.parent).any(is_function),
        );
        flags.set(
            CodeFlags::METHOD,
            scope.kind == ScopeKind::Function && self.scopes[scope.parent].kind == ScopeKind::Class,
        );
        flags.set(CodeFlags::GENERATOR, scope.is_generator && !scope.is_async);
        flags.set(CodeFlags::COROUTINE, scope.is_async && !scope.is_generator);
        flags.set(CodeFlags::ASYNC_GENERATOR, scope.is_async && scope.is_generator);
        flags.set(CodeFlags::FUTURE_ANNOTATIONS, self.options.future_annotations);
        let first_line = self.line_of(span.start);
        let code = &mut self.unit.out.code;
        (code.name, code.qualified_name, code.first_line, code.flags) =
            (name, qualified_name, first_line, flags);
        self.at(Span { end: span.start, ..span });
    }

    /// Sets up cells and free variables, once the parameters have been declared.
    fn prologue(&mut self) -> Result<()> {
        let scope = &self.scopes[self.unit.scope];
        for &binding in &scope.free {
            self.declare(binding, VariableKind::Free);
        }
        if !scope.free.is_empty() {
            self.emit(Op::CopyFreeVars);
        }
        self.make_cells();
        if scope.is_generator || scope.is_async {
            self.emit(Op::ReturnGenerator);
        }
        self.emit(Op::Resume { after: Resumption::Call });
        self.guard.check(self.unit.out.span)
    }

    fn make_cells(&mut self) {
        for &name in &self.scopes[self.unit.scope].cells {
            let variable = self.variable((self.unit.scope, name));
            self.emit(Op::MakeCell { variable });
        }
    }

    /// Generates a code object for `scope`, and pushes a function made from it.
    ///
    /// `generate` declares the parameters, calls `prologue`, and leaves the value to return.
    fn function(
        &mut self,
        scope: ScopeId,
        name: &str,
        span: Span,
        generate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.decorated_function(scope, name, &[], span, generate)
    }

    /// The code's first line is that of its first decorator.
    fn decorated_function(
        &mut self,
        scope: ScopeId,
        name: &str,
        decorators: &[ExprId],
        span: Span,
        generate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = decorators.first().map_or(span, |&first| self.tree[first].span);
        let kind = self.scopes[scope].kind;
        let symbol = self.symbols.intern(name);
        let is_global = self.scopes[self.unit.scope].usage(symbol) & crate::scope::usage::GLOBAL != 0;
        self.guard.spend(BYTES_PER_CODE_OBJECT + 3 * (self.unit.name_prefix.len() + name.len()));
        let qualified_name = format!("{}{name}", if is_global { "" } else { &self.unit.name_prefix });
        let name_prefix = match kind {
            ScopeKind::Function => format!("{qualified_name}.<locals>."),
            ScopeKind::Annotation(_) => self.unit.name_prefix.clone(),
            _ => format!("{qualified_name}."),
        };
        let outer = std::mem::replace(&mut self.unit, Unit::new(scope, name_prefix));
        self.begin_code(name.into(), qualified_name.into(), start);
        generate(self)?;
        self.emit(Op::ReturnValue);
        let code = std::mem::replace(&mut self.unit, outer).out.finish(&self.lines);

        self.at(span);
        let free = &self.scopes[scope].free;
        let is_long = free.len() > MAX_PENDING;
        if is_long {
            self.emit(Op::BuildList { len: count(0) });
        }
        for &binding in free {
            let load = Op::LoadFast { variable: self.variable(binding) };
            if is_long {
                self.emit_all([Op::Copy { depth: count(1) }, load, Op::ListAppend])
            } else {
                self.emit(load)
            }
        }
        if !free.is_empty() {
            self.emit(if is_long { Op::ListToTuple } else { Op::BuildTuple { len: count(free.len()) } });
        }
        self.load_const(Constant::Code(Arc::new(code)));
        self.emit(Op::MakeFunction);
        if !free.is_empty() {
            self.emit(Op::SetFunctionAttribute { which: FunctionAttribute::Closure });
        }
        Ok(())
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.warnings.push(Error::new(span, message));
    }
}
