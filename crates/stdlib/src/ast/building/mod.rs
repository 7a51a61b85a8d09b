//! From the parser's tree to objects of the classes that `ast` defines.

mod expressions;
mod statements;

use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{Buf, Dict, IntoValue, Mode, Ref, Result, Str, Tuple, Value, Vm, error};
use vm_syntax::ast::{ExprId, Name, StmtKind, Tree};
use vm_syntax::lexer::{Token, lex};
use vm_syntax::source::Lines;
use vm_syntax::{Span, Symbols};

use super::{BINARY, ORDER, Place, UNARY, place_names};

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
    /// `object.__new__`.
    create: Value,
    fields: Ref<Str>,
    place: Place,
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
        let (node, fields) = (vm.call(&self.create, [&class])?, vm.get_attr(&class, &self.fields)?);
        let names =
            fields.downcast::<Tuple>().into_iter().flat_map(|it| it.iter()).filter_map(Value::downcast);
        names.zip(values).try_for_each(|(name, value)| vm.set_attr(&node, name, value))?;
        if let Some(span) = span {
            let (start, end) = (self.lines.locate(span.start), self.lines.locate(span.end));
            for (name, number) in self.place.iter().zip([start.0, start.1, end.0, end.1]) {
                vm.set_attr(&node, name, &number.into_value(vm)?)?;
            }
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

pub fn build(vm: &Vm, classes: &Dict, tree: &Tree, source: &str, mode: Mode) -> Result<Value> {
    let mut tokens = lex(source, &mut Symbols::default()).tokens;
    tokens.retain(|(token, _)| !token.precedes_line());
    let (create, fields) = (vm.attr(OBJECT.as_value(), "__new__")?, vm.intern("_fields")?);
    let (lines, place) = (Lines::new(source), place_names(vm)?);
    Builder { vm, classes, tree, source, lines, tokens, create, fields, place }.module(mode)
}
