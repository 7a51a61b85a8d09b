//! Code objects: plain data that any number of interpreters can share.

use std::sync::Arc;

use crate::operand::choices;
use crate::{Label, Op};

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub name: Arc<str>,
    pub qualified_name: Arc<str>,
    pub first_line: u32,
    pub flags: CodeFlags,
    pub positional_only_count: u32,
    /// Includes the positional-only parameters.
    pub positional_count: u32,
    pub keyword_only_count: u32,
    /// Positional parameters, keyword-only ones, `*args`, `**kwargs`, the other locals, free variables.
    pub variables: Vec<Variable>,
    pub names: Vec<Arc<str>>,
    pub constants: Vec<Constant>,
    pub ops: Vec<Op>,
    /// One for each instruction.
    pub positions: Vec<Position>,
    /// In order, and not overlapping.
    pub handlers: Vec<Handler>,
    pub stack_size: u32,
}

/// The bits of `co_flags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CodeFlags(pub u32);

impl CodeFlags {
    /// A function: its locals are not in a namespace.
    pub const FUNCTION: Self = Self(0x3);
    pub const REST: Self = Self(0x4);
    pub const KEYWORDS: Self = Self(0x8);
    pub const NESTED: Self = Self(0x10);
    pub const GENERATOR: Self = Self(0x20);
    pub const COROUTINE: Self = Self(0x80);
    pub const ITERABLE_COROUTINE: Self = Self(0x100);
    pub const ASYNC_GENERATOR: Self = Self(0x200);
    pub const FUTURE_ANNOTATIONS: Self = Self(0x100_0000);
    /// The first constant is the docstring.
    pub const HAS_DOCSTRING: Self = Self(0x400_0000);
    pub const METHOD: Self = Self(0x800_0000);

    #[inline]
    pub const fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub const fn set(&mut self, flag: Self, on: bool) {
        self.0 = if on { self.0 | flag.0 } else { self.0 & !flag.0 };
    }
}

choices! {
    /// A `Cell` is a local that inner functions capture; a `Free` one belongs to an outer function.
    VariableKind { Local, Cell, Free }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub kind: VariableKind,
}

/// Lines count from one, and columns are byte offsets from zero. Line zero is for an instruction that tidies up after
/// several lines, and so belongs to none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub end_line: u32,
    pub column: u32,
    pub end_column: u32,
}

impl Position {
    /// Somewhere on a line.
    pub const fn of_line(line: u32) -> Self {
        Self { line, end_line: line, column: 0, end_column: 0 }
    }
}

/// An exception in `start..end` cuts the stack to `depth`, is pushed, and continues at `target`.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: Label,
    pub end: Label,
    pub target: Label,
    pub depth: u32,
}

/// Floats are held as bits, so that `0.0` and `-0.0` are different constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    BigInt(u8, Arc<str>),
    Float(u64),
    Complex(u64, u64),
    /// UTF-8, which may also encode lone surrogates.
    Str(Arc<[u8]>),
    Bytes(Arc<[u8]>),
    Tuple(Arc<[Constant]>),
    FrozenSet(Arc<[Constant]>),
    Code(Arc<Code>),
}

impl Constant {
    pub fn str(text: &str) -> Self {
        Self::Str(text.as_bytes().into())
    }
}

/// Among constants, each code object is distinct.
impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Code {}

impl std::hash::Hash for Code {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        std::ptr::hash(self, hasher);
    }
}

impl Code {
    /// How many variables a call fills.
    pub fn parameter_count(&self) -> usize {
        let gathering =
            [CodeFlags::REST, CodeFlags::KEYWORDS].into_iter().filter(|&flag| self.flags.has(flag));
        (self.positional_count + self.keyword_only_count) as usize + gathering.count()
    }

    /// How many instructions set the frame up, before a tracer hears of it.
    pub fn prologue_len(&self) -> usize {
        let sets_up = |op: &&Op| matches!(op, Op::CopyFreeVars | Op::MakeCell { .. } | Op::ReturnGenerator);
        self.ops.iter().take_while(sets_up).count()
    }

    #[inline]
    pub fn handler_at(&self, index: usize) -> Option<&Handler> {
        let ends_before = |handler: &Handler| handler.end.get() <= index;
        let candidate = match self.handlers.len() {
            ..=8 => self.handlers.iter().find(|handler| !ends_before(handler))?,
            _ => self.handlers.get(self.handlers.partition_point(ends_before))?,
        };
        (candidate.start.get() <= index).then_some(candidate)
    }
}
