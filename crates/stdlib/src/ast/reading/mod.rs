//! From the objects of `ast` to the compiler's own tree.
//!
//! The compiler trusts its tree to be one that could have been parsed, so whatever the grammar rules out is refused
//! here. A tree that is only to be printed is taken as it is, with or without positions.

mod expressions;
mod patterns;
mod statements;

use std::collections::HashMap;
use std::fmt;

use vm_runtime::compile::{self, MEMORY_PER_BYTE, Request};
use vm_runtime::exceptions::SYNTAX_ERROR;
use vm_runtime::{Buf, Dict, Error, List, Mode, Ref, Result, Str, Value, Vm, error, raise};
use vm_syntax::ast::{Name, ParamKind, StmtId, StmtKind, Tree};
use vm_syntax::unparse::{Fragment, Style, Unparser};
use vm_syntax::{ErrorKind, Span};

use self::expressions::Context;
use super::{Place, place_names};

/// How many bytes of source a node is priced as.
const NODE_SIZE: usize = 4;

pub struct Reader<'a> {
    vm: &'a Vm,
    classes: &'a Dict,
    /// `None` if the tree is only to be printed.
    filename: Option<&'a Ref<Str>>,
    place: Place,
    tree: Tree,
    /// What the fields of t-strings say that they were written as.
    texts: String,
    type_comments: HashMap<StmtId, String>,
    /// The tag of each line that has a `type: ignore`.
    ignored_lines: HashMap<i64, String>,
    /// As bytes of source. A node can be in a tree any number of times, so this is not bounded by its objects.
    size: usize,
    /// How many blocks the statement that is being read is in.
    depth: usize,
}

struct Node {
    object: Value,
    /// The nearest of its classes that `ast` defines.
    class: Ref<Str>,
    /// What the grammar expects here.
    base: &'static str,
    start: u32,
    end: (u32, u32),
}

impl Node {
    fn kind(&self) -> &str {
        str::from_utf8(self.class.as_bytes()).unwrap_or_default()
    }
}

impl<'a> Reader<'a> {
    pub fn new(vm: &'a Vm, classes: &'a Dict, filename: Option<&'a Ref<Str>>) -> Result<Self> {
        let mut tree = Tree::default();
        // The module itself starts here.
        tree.places.push((1, 0));
        let (texts, type_comments, ignored_lines) = <_>::default();
        Ok(Self {
            vm,
            classes,
            filename,
            place: place_names(vm)?,
            tree,
            texts,
            type_comments,
            ignored_lines,
            size: 0,
            depth: 0,
        })
    }

    pub fn compile(mut self, object: &Value, request: Request) -> Result<Value> {
        let (vm, node) = (self.vm, self.node(object, "mod")?);
        let wanted = match request.mode {
            Mode::Module => "Module",
            Mode::Expression => "Expression",
            Mode::Interactive => "Interactive",
        };
        if node.kind() != wanted {
            raise!(vm, TYPE_ERROR, "expected {wanted} node, got {}", object.type_name());
        }
        self.tree.body = if request.mode == Mode::Expression {
            let value = self.value(&node, "body")?;
            vec![self.tree.add_statement(StmtKind::Expr(value), self.tree[value].span)]
        } else {
            self.block(&node, "body")?
        };
        let _scratch = vm.reserve(self.size.saturating_mul(MEMORY_PER_BYTE))?;
        compile::tree_to_code(vm, self.tree, &self.texts, request).map(Into::into)
    }

    pub fn unparse(mut self, object: &Value) -> Result<String> {
        let (vm, fragment) = (self.vm, self.fragment(object)?);
        let check_depth = &|span| {
            let too_deep = |_| vm_syntax::Error::new(span, "").of_kind(ErrorKind::Recursion);
            vm.check_stack("").map_err(too_deep)
        };
        let (tree, style) = (&self.tree, Style::Source(&self.type_comments));
        let unparser = Unparser {
            source: &self.texts,
            tree,
            symbols: &tree.symbols,
            check_depth,
            size: self.size,
            style,
        };
        unparser
            .fragment(&fragment)
            .map_err(|_| error!(vm, RECURSION_ERROR, "maximum recursion depth exceeded"))
    }

    fn fragment(&mut self, object: &Value) -> Result<Fragment> {
        if object.downcast::<List>().is_some() {
            let statements = self.vm.collect(object)?;
            return statements
                .iter()
                .map(|it| self.statement(it))
                .collect::<Result<_>>()
                .map(Fragment::Statements);
        }
        let node = self.node(object, "AST")?;
        let is = |base: &str| Ok::<_, Error>(self.class(base)?.is_some_and(|base| object.is_a(&base)));
        Ok(match node.kind() {
            "Module" => {
                self.each(&node, "type_ignores", Self::type_ignore)?;
                Fragment::Module(self.block(&node, "body")?)
            }
            "Interactive" => Fragment::Statements(self.block(&node, "body")?),
            "Expression" => Fragment::Expression(self.value(&node, "body")?),
            "arguments" => Fragment::Parameters(self.parameters(object)?),
            "arg" => Fragment::Parameters(vec![self.parameter(object, ParamKind::Positional)?]),
            "keyword" => Fragment::Argument(self.keyword(object)?),
            "alias" => Fragment::Alias(self.alias(object)?),
            "withitem" => Fragment::WithItem(self.with_item(object)?),
            "comprehension" => Fragment::Clause(self.clause(object)?),
            "match_case" => Fragment::Case(self.case(object)?),
            "ExceptHandler" => Fragment::Handler(self.handler(object, false)?),
            kind @ ("FormattedValue" | "Interpolation") => {
                Fragment::Field { field: self.field(&node)?, is_template: kind == "Interpolation" }
            }
            _ if is("stmt")? => Fragment::Statements(vec![self.statement(object)?]),
            _ if is("expr")? => Fragment::Expression(self.expression(object, Context::Load)?),
            _ if is("pattern")? => Fragment::Pattern(self.pattern(object, true)?),
            _ if is("type_param")? => Fragment::TypeParam(self.type_param(object)?),
            "" => return Err(self.unexpected(&node)),
            _ => Fragment::Statements(Vec::new()),
        })
    }

    fn is_strict(&self) -> bool {
        self.filename.is_some()
    }

    /// Raises `ValueError` for a tree that is to be compiled, unless something holds.
    fn require(&self, holds: bool, message: impl fmt::Display) -> Result<()> {
        if holds || !self.is_strict() { Ok(()) } else { Err(error!(self.vm, VALUE_ERROR, "{message}")) }
    }

    /// The same with `SyntaxError`.
    fn require_syntax(&self, holds: bool, span: Span, message: &str) -> Result<()> {
        let Some(filename) = self.filename.filter(|_| !holds) else { return Ok(()) };
        let (line, column) = self.tree.places[span.start as usize];
        Err(self.vm.error_from(&SYNTAX_ERROR, (message, (filename, line, column + 1, ()))))
    }

    fn unexpected(&self, node: &Node) -> Error {
        match self.vm.repr(&node.object) {
            Ok(shown) => error!(self.vm, TYPE_ERROR, "expected some sort of {}, but got {shown}", node.base),
            Err(error) => error,
        }
    }

    /// Pays for what would be so many bytes of source.
    fn grow(&mut self, bytes: usize) -> Result<()> {
        self.size = self.size.saturating_add(bytes);
        if self.size > vm_syntax::source::MAX_LEN / NODE_SIZE {
            raise!(self.vm, MEMORY_ERROR, "the tree is too large");
        }
        self.vm.charge(bytes)?;
        self.vm.check_copy(self.size * MEMORY_PER_BYTE)
    }

    fn class(&self, name: &str) -> Result<Option<Ref<vm_runtime::Type>>> {
        Ok(self.classes.get_name(self.vm, &self.vm.intern(name)?).and_then(|class| class.into_ref().ok()))
    }

    /// A node that has no position.
    fn node(&mut self, object: &Value, base: &'static str) -> Result<Node> {
        let vm = self.vm;
        vm.check_stack(" while traversing the tree")?;
        self.grow(NODE_SIZE)?;
        let mut class = Str::empty();
        for ancestor in object.class().ancestry() {
            let name = ancestor.name(vm)?;
            if self.classes.get(vm, name.as_value())?.is_some_and(|known| known.is(ancestor.as_value())) {
                class = name;
                break;
            }
        }
        Ok(Node { object: object.clone(), class, base, start: 0, end: (0, 0) })
    }

    /// A node with a position. Its span is made by `finish`, after those of its children.
    fn placed(&mut self, object: &Value, base: &'static str) -> Result<Node> {
        let (vm, node) = (self.vm, self.node(object, base)?);
        if !self.is_strict() {
            return Ok(node);
        }
        let mut numbers = [0; 4];
        for (index, name) in self.place.iter().enumerate() {
            numbers[index] = match vm.try_get_attr(object, name)? {
                None if index < 2 => raise!(vm, TYPE_ERROR, "required field \"{name}\" missing from {base}"),
                Some(number) if index < 2 || !number.is_none() => self.integer(&number)?,
                _ => numbers[index - 2],
            };
        }
        let [line, column, end_line, end_column] = numbers;
        if line > end_line {
            raise!(vm, VALUE_ERROR, "AST node line range ({line}, {end_line}) is not valid");
        } else if line < 0 && line != end_line || column < 0 && column != end_column {
            let (columns, lines) = ((column, end_column), (line, end_line));
            raise!(
                vm,
                VALUE_ERROR,
                "AST node column range {columns:?} for line range {lines:?} is not valid"
            );
        } else if line == end_line && column > end_column {
            raise!(vm, VALUE_ERROR, "line {line}, column {column}-{end_column} is not a valid range");
        }
        let [line, column, end_line, end_column] = numbers.map(|number| number.max(0) as u32);
        Ok(Node { start: self.mark((line, column)), end: (end_line, end_column), ..node })
    }

    fn mark(&mut self, place: (u32, u32)) -> u32 {
        self.tree.places.push(place);
        self.tree.places.len() as u32 - 1
    }

    fn finish(&mut self, node: &Node) -> Span {
        Span { start: node.start, end: self.mark(node.end) }
    }

    fn integer(&self, value: &Value) -> Result<i32> {
        let vm = self.vm;
        if value.as_integer().is_none() {
            raise!(vm, VALUE_ERROR, "invalid integer value: {}", vm.repr(value)?);
        }
        let narrow = value.as_i64().and_then(|number| number.try_into().ok());
        narrow.ok_or_else(|| error!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"))
    }

    /// A field that must be there, but may be None.
    fn present(&self, node: &Node, field: &str) -> Result<Value> {
        let owner = if node.kind().is_empty() { node.base } else { node.kind() };
        let found = self.vm.try_attr(&node.object, field)?;
        found.ok_or_else(|| error!(self.vm, TYPE_ERROR, "required field \"{field}\" missing from {owner}"))
    }

    fn required(&self, node: &Node, field: &str) -> Result<Value> {
        let found = Some(self.present(node, field)?).filter(|value| !value.is_none());
        found.ok_or_else(|| error!(self.vm, VALUE_ERROR, "field '{field}' is required for {}", node.kind()))
    }

    fn optional<T>(
        &mut self,
        node: &Node,
        field: &str,
        read: impl FnOnce(&mut Self, &Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.vm
            .try_attr(&node.object, field)?
            .filter(|it| !it.is_none())
            .map(|it| read(self, &it))
            .transpose()
    }

    /// The items of a field that is a list.
    fn items(&self, node: &Node, field: &str) -> Result<Buf<Value>> {
        let vm = self.vm;
        match vm.try_attr(&node.object, field)? {
            None => Ok(Buf::new()),
            Some(list) if list.downcast::<List>().is_some() => vm.collect(&list),
            Some(other) if self.is_strict() => {
                let (kind, given) = (node.kind(), other.type_name());
                raise!(vm, TYPE_ERROR, "{kind} field \"{field}\" must be a list, not a {given}")
            }
            Some(other) if other.is_iterable() => vm.collect(&other),
            Some(lone) => Buf::collect(vm, Some(lone).filter(|it| !it.is_none())),
        }
    }

    fn each<T>(
        &mut self,
        node: &Node,
        field: &str,
        mut read: impl FnMut(&mut Self, &Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.items(node, field)?.iter().map(|item| read(self, item)).collect()
    }

    fn text(&mut self, value: &Value, role: &str) -> Result<String> {
        let Some(text) = value.downcast::<Str>() else {
            raise!(self.vm, TYPE_ERROR, "AST {role} must be of type str")
        };
        self.grow(text.as_bytes().len())?;
        text.to_utf8(self.vm).map(str::to_owned)
    }

    fn identifier(&mut self, value: &Value, span: Span) -> Result<Name> {
        let text = self.text(value, "identifier")?;
        Ok(Name { symbol: self.tree.symbols.intern(&text), span })
    }

    fn name(&mut self, node: &Node, field: &str) -> Result<Name> {
        let span = self.finish(node);
        self.identifier(&self.required(node, field)?, span)
    }

    fn optional_name(&mut self, node: &Node, field: &str) -> Result<Option<Name>> {
        let span = self.finish(node);
        self.optional(node, field, |this, value| this.identifier(value, span))
    }

    fn check_variable(&self, name: Name) -> Result<Name> {
        let text = &self.tree.symbols[name.symbol];
        let is_constant = matches!(text, "None" | "True" | "False");
        self.require(!is_constant, format_args!("identifier field can't represent '{text}' constant"))
            .map(|()| name)
    }
}
