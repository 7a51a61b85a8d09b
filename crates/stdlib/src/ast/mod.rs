//! `_syntax`: the syntax tree as objects of the classes that `ast` defines.

mod expressions;
mod statements;

use vm_runtime::compile::{self, Request, Source};
use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{
    Buf, BytesLike, Dict, IntoValue, Mode, NativeModule, Ref, Result, Str, Value, Vm, error, methods, raise,
};
use vm_syntax::ast::{ExprId, Name, StmtKind, Tree};
use vm_syntax::lexer::{Token, lex};
use vm_syntax::source::Lines;
use vm_syntax::{Span, Symbols};

pub static MODULE: NativeModule = NativeModule {
    name: "_syntax",
    doc: "The parser, as `ast` needs it.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// `node!(builder, "Class", span, field...)`, with the fields in the order of the class's `_fields`.
macro_rules! node {
    ($builder:expr, $class:expr, $span:expr $(, $field:expr)* $(,)?) => {
        $builder.node($class, $span.into(), &[$(vm_runtime::IntoValue::into_value($field, $builder.vm)?),*])
    };
}
use node;

struct Builder<'a> {
    vm: &'a Vm,
    classes: &'a Dict,
    tree: &'a Tree,
    source: &'a str,
    lines: Lines,
    /// For the positions that the tree has no need to keep.
    tokens: Vec<(Token, Span)>,
}

impl Builder<'_> {
    fn entry(&self, name: &str) -> Result<Value> {
        let vm = self.vm;
        self.classes
            .get_name(vm, &vm.intern(name)?)
            .ok_or_else(|| error!(vm, SYSTEM_ERROR, "no node class {name}"))
    }

    fn node(&self, class: &str, span: Option<Span>, values: &[Value]) -> Result<Value> {
        let (vm, class) = (self.vm, self.entry(class)?);
        let node = vm.call_method(OBJECT.as_value(), "__new__", [&class])?;
        for (field, value) in vm.iterate(&vm.attr(&class, "_fields")?)?.zip(values) {
            vm.set_attr(&node, &vm.intern_str(&vm.str(&field?)?)?, value)?;
        }
        if let Some(span) = span {
            let (start, end) = (self.lines.locate(span.start), self.lines.locate(span.end));
            let place = [
                ("lineno", start.0),
                ("col_offset", start.1),
                ("end_lineno", end.0),
                ("end_col_offset", end.1),
            ];
            place
                .into_iter()
                .try_for_each(|(name, it)| vm.set_attr(&node, &vm.intern(name)?, &it.into_value(vm)?))?;
        }
        Ok(node)
    }

    /// The one instance of an operator or a context.
    fn shared(&self, class: &str) -> Result<Value> {
        self.vm.attr(&self.entry(class)?, "_shared")
    }

    fn list<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        make: impl FnMut(T) -> Result<Value>,
    ) -> Result<Buf<Value>> {
        Buf::try_collect(self.vm, items.into_iter().map(make))
    }

    fn name(&self, name: impl Into<Option<Name>>) -> Result<Value> {
        name.into().map(|name| self.vm.intern(&self.tree.symbols[name.symbol])).into_value(self.vm)
    }

    /// The position of the first token that starts at `offset` or later.
    fn token_index(&self, offset: u32) -> usize {
        self.tokens.partition_point(|(_, span)| span.start < offset)
    }

    /// The token `count` places before the one at `offset`.
    fn before(&self, offset: u32, count: usize) -> Span {
        let found = self.token_index(offset).checked_sub(count).and_then(|index| self.tokens.get(index));
        found.map_or_else(Span::default, |token| token.1)
    }

    /// An expression with the parentheses around it. It must not be the first thing in a call.
    fn outer(&self, id: ExprId) -> Span {
        let span = self.tree[id].span;
        let depth = (1..).take_while(|&count| self.before(span.start, count).of(self.source) == "(").count();
        match self.tokens.get((self.token_index(span.end) + depth).saturating_sub(1)) {
            Some(&(_, last)) if depth > 0 => self.before(span.start, depth).to(last),
            _ => span,
        }
    }

    fn module(&self, mode: Mode) -> Result<Value> {
        match (mode, self.tree.body.first().map(|&id| &self.tree[id].kind)) {
            (Mode::Expression, Some(&StmtKind::Expr(body))) => {
                node!(self, "Expression", None, self.value(body))
            }
            (Mode::Interactive, _) => node!(self, "Interactive", None, self.block(&self.tree.body)),
            _ => node!(self, "Module", None, self.block(&self.tree.body), Buf::new()),
        }
    }
}

struct Functions;

#[methods(FUNCTIONS for "_syntax")]
impl Functions {
    /// The tree of `source`, made from `classes`.
    fn parse(vm: &Vm, source: &Value, filename: &Ref<Str>, mode: &str, classes: &Dict) -> Result<Value> {
        let mode = match mode {
            "exec" => Mode::Module,
            "eval" => Mode::Expression,
            "single" => Mode::Interactive,
            _ => raise!(vm, VALUE_ERROR, "compile() mode must be 'exec', 'eval' or 'single'"),
        };
        let bytes = BytesLike::of(vm, source)?.map(|data| data.to_bytes(vm)).transpose()?;
        let source = match (source.downcast::<Str>(), &bytes) {
            (Some(text), _) => Source::Text(text.to_utf8(vm)?),
            (_, Some(bytes)) => Source::Bytes(bytes),
            _ => raise!(vm, TYPE_ERROR, "compile() arg 1 must be a string, bytes or AST object"),
        };
        compile::parse(vm, source, &Request::new(filename.clone(), mode), |tree, source| {
            let mut tokens = lex(source, &mut Symbols::default()).tokens;
            tokens.retain(|(token, _)| !token.precedes_line());
            Builder { vm, classes, tree, source, lines: Lines::new(source), tokens }.module(mode)
        })
    }
}
