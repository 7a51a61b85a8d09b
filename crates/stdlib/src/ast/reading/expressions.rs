//! Expressions, with the parameters and arguments that they share with statements.

use vm_runtime::types::containers::set::FROZENSET;
use vm_runtime::types::numbers::complex::{COMPLEX, to_complex};
use vm_runtime::types::numbers::{float::FLOAT, int::INT};
use vm_runtime::{Bytes, Result, Str, Tuple, Value, error, raise};
use vm_syntax::ast::{
    Argument, Clause, Collection, Comparison, Comprehension, ExprId, ExprKind, Field, Literal, Name, Param,
    ParamKind, StringPart,
};
use vm_syntax::{BinaryOp, CompareOp, Span, UnaryOp};

use super::{NODE_SIZE, Node, Reader};
use crate::ast::{BINARY, ORDER, UNARY};

/// Constants are folded, compared and dropped by recursion that nothing else bounds.
const MAX_CONSTANT_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Load,
    Store,
    Del,
}

fn named<T: Copy>(names: &[&str], all: &[T], node: &Node) -> Option<T> {
    names.iter().position(|name| *name == node.kind()).map(|index| all[index])
}

impl Reader<'_> {
    pub(super) fn child(&mut self, node: &Node, field: &str, context: Context) -> Result<ExprId> {
        self.expression(&self.required(node, field)?, context)
    }

    pub(super) fn value(&mut self, node: &Node, field: &str) -> Result<ExprId> {
        self.child(node, field, Context::Load)
    }

    pub(super) fn optional_value(&mut self, node: &Node, field: &str) -> Result<Option<ExprId>> {
        self.optional(node, field, |this, value| this.expression(value, Context::Load))
    }

    pub(super) fn children(&mut self, node: &Node, field: &str, context: Context) -> Result<Vec<ExprId>> {
        self.each(node, field, |this, item| {
            this.require(!item.is_none(), "None disallowed in expression list")?;
            this.expression(item, context)
        })
    }

    pub(super) fn values(&mut self, node: &Node, field: &str) -> Result<Vec<ExprId>> {
        self.children(node, field, Context::Load)
    }

    fn values_with_gaps(&mut self, node: &Node, field: &str) -> Result<Vec<Option<ExprId>>> {
        self.each(node, field, |this, it| {
            (!it.is_none()).then(|| this.expression(it, Context::Load)).transpose()
        })
    }

    pub(super) fn operator(&mut self, node: &Node) -> Result<BinaryOp> {
        let op = self.node(&self.required(node, "op")?, "operator")?;
        named(&BINARY, BinaryOp::ALL, &op).ok_or_else(|| self.unexpected(&op))
    }

    fn comparison(&mut self, object: &Value) -> Result<Comparison> {
        let op = self.node(object, "cmpop")?;
        Ok(match op.kind() {
            kind @ ("Is" | "IsNot") => Comparison::Is { negated: kind != "Is" },
            kind @ ("In" | "NotIn") => Comparison::In { negated: kind != "In" },
            _ => Comparison::Order(named(&ORDER, CompareOp::ALL, &op).ok_or_else(|| self.unexpected(&op))?),
        })
    }

    fn check_context(&mut self, node: &Node, wanted: Context) -> Result<()> {
        if !matches!(node.kind(), "Attribute" | "Subscript" | "Starred" | "Name" | "List" | "Tuple") {
            let message = format_args!("expression which can't be assigned to in {wanted:?} context");
            return self.require(wanted == Context::Load, message);
        } else if !self.is_strict() {
            return Ok(());
        }
        let given = self.node(&self.present(node, "ctx")?, "expr_context")?;
        let found = named(&["Load", "Store", "Del"], &[Context::Load, Context::Store, Context::Del], &given);
        let found = found.ok_or_else(|| self.unexpected(&given))?;
        self.require(
            found == wanted,
            format_args!("expression must have {wanted:?} context but has {found:?} instead"),
        )
    }

    pub(super) fn expression(&mut self, object: &Value, context: Context) -> Result<ExprId> {
        let node = &self.placed(object, "expr")?;
        self.check_context(node, context)?;
        // Long chains of these are common, so they take little native stack.
        let kind = match node.kind() {
            "BinOp" => {
                let (left, op) = (self.value(node, "left")?, self.operator(node)?);
                ExprKind::Binary { left, op, right: self.value(node, "right")? }
            }
            _ => self.other_expression(node, context)?,
        };
        let (span, is_literal) = (self.finish(node), matches!(kind, ExprKind::Literal(_)));
        let id = self.tree.add_expression(kind, span);
        if is_literal {
            let prefix = self.optional(node, "kind", |this, kind| this.text(kind, "string"))?;
            self.tree.expression_mut(id).has_u_prefix = prefix.is_some_and(|prefix| prefix == "u");
        }
        Ok(id)
    }

    #[inline(never)]
    fn other_expression(&mut self, node: &Node, context: Context) -> Result<ExprKind> {
        Ok(match node.kind() {
            "Constant" => self.constant(&self.present(node, "value")?)?,
            "Name" => {
                ExprKind::Name(self.name(node, "id").and_then(|name| self.check_variable(name))?.symbol)
            }
            "Attribute" => {
                let (object, name) = (self.value(node, "value")?, self.name(node, "attr")?);
                let column = node.end.1.saturating_sub(self.tree.symbols[name.symbol].len() as u32);
                let span = Span { start: self.mark((node.end.0, column)), ..name.span };
                ExprKind::Attribute { object, name: Name { span, ..name } }
            }
            "Subscript" => {
                ExprKind::Subscript { object: self.value(node, "value")?, key: self.value(node, "slice")? }
            }
            "Slice" => ExprKind::Slice([
                self.optional_value(node, "lower")?,
                self.optional_value(node, "upper")?,
                self.optional_value(node, "step")?,
            ]),
            "Starred" => {
                let span = self.finish(node);
                self.require_syntax(context != Context::Del, span, "can't use starred expression here")?;
                ExprKind::Starred(self.child(node, "value", context)?)
            }
            "Call" => {
                ExprKind::Call { callee: self.value(node, "func")?, arguments: self.arguments(node, "args")? }
            }
            "UnaryOp" => {
                let (op, operand) =
                    (self.node(&self.required(node, "op")?, "unaryop")?, self.value(node, "operand")?);
                match named(&UNARY, UnaryOp::ALL, &op) {
                    Some(op) => ExprKind::Unary { op, operand },
                    None if op.kind() == "Not" => ExprKind::Not(operand),
                    None => return Err(self.unexpected(&op)),
                }
            }
            "BoolOp" => {
                let (op, values) =
                    (self.node(&self.required(node, "op")?, "boolop")?, self.values(node, "values")?);
                self.require(values.len() > 1, "BoolOp with less than 2 values")?;
                match op.kind() {
                    "And" => ExprKind::And(values),
                    "Or" => ExprKind::Or(values),
                    _ => return Err(self.unexpected(&op)),
                }
            }
            "Compare" => {
                let (first, ops) = (self.value(node, "left")?, self.each(node, "ops", Self::comparison)?);
                let others = self.values(node, "comparators")?;
                self.require(!others.is_empty(), "Compare with no comparators")?;
                self.require(
                    others.len() == ops.len(),
                    "Compare has a different number of comparators and operands",
                )?;
                ExprKind::Compare { first, rest: ops.into_iter().zip(others).collect() }
            }
            "IfExp" => ExprKind::Conditional {
                test: self.value(node, "test")?,
                then: self.value(node, "body")?,
                otherwise: self.value(node, "orelse")?,
            },
            "NamedExpr" => ExprKind::Named {
                target: self.bare_name(node, "target", "NamedExpr target must be a Name")?,
                value: self.value(node, "value")?,
            },
            "Lambda" => ExprKind::Lambda {
                params: self.parameters(&self.present(node, "args")?)?,
                body: self.value(node, "body")?,
            },
            "Tuple" => ExprKind::Tuple(self.children(node, "elts", context)?),
            "List" => ExprKind::List(self.children(node, "elts", context)?),
            "Set" => ExprKind::Set(self.values(node, "elts")?),
            "Dict" => {
                let (keys, values) = (self.values_with_gaps(node, "keys")?, self.values(node, "values")?);
                self.require(
                    keys.len() == values.len(),
                    "Dict doesn't have the same number of keys as values",
                )?;
                ExprKind::Dict(keys.into_iter().zip(values).collect())
            }
            "GeneratorExp" => self.comprehension(node, Collection::Generator, "elt")?,
            "ListComp" => self.comprehension(node, Collection::List, "elt")?,
            "SetComp" => self.comprehension(node, Collection::Set, "elt")?,
            "DictComp" => {
                let key = self.value(node, "key")?;
                self.comprehension(node, Collection::Dict { key }, "value")?
            }
            "Await" => ExprKind::Await(self.value(node, "value")?),
            "Yield" => ExprKind::Yield(self.optional_value(node, "value")?),
            "YieldFrom" => ExprKind::YieldFrom(self.value(node, "value")?),
            "JoinedStr" | "FormattedValue" => ExprKind::FString(self.string_parts(node)?),
            "TemplateStr" => ExprKind::TString(self.string_parts(node)?),
            "Interpolation" => raise!(self.vm, VALUE_ERROR, "Interpolation outside of a TemplateStr"),
            _ => return Err(self.unexpected(node)),
        })
    }

    /// A field that must be a `Name` node.
    pub(super) fn bare_name(&mut self, node: &Node, field: &str, complaint: &str) -> Result<Name> {
        let target = self.placed(&self.required(node, field)?, "expr")?;
        if target.kind() != "Name" {
            raise!(self.vm, TYPE_ERROR, "{complaint}");
        }
        self.name(&target, "id")
    }

    fn constant(&mut self, value: &Value) -> Result<ExprKind> {
        match self.literal(value, 0)? {
            Ok(literal) => Ok(ExprKind::Literal(literal)),
            Err(other) if self.is_strict() => {
                raise!(self.vm, TYPE_ERROR, "got an invalid type in Constant: {}", other.type_name())
            }
            Err(_) => {
                Ok(ExprKind::Name(self.identifier(self.vm.repr(value)?.as_value(), Span::default())?.symbol))
            }
        }
    }

    /// The literal for a value, or else the part of it that can be none.
    pub(super) fn literal(&mut self, value: &Value, depth: usize) -> Result<Result<Literal, Value>> {
        let vm = self.vm;
        if depth > MAX_CONSTANT_DEPTH {
            raise!(vm, RECURSION_ERROR, "maximum recursion depth exceeded during compilation");
        }
        self.grow(NODE_SIZE + value.allocated_size() / NODE_SIZE)?;
        Ok(Ok(if value.is_none() {
            Literal::None
        } else if value.is(&Value::ELLIPSIS) {
            Literal::Ellipsis
        } else if let Some(truth) = value.as_bool() {
            Literal::Bool(truth)
        } else if let Some(number) = value.as_i64().filter(|_| value.is_exactly(&INT)) {
            Literal::Int(number)
        } else if value.is_exactly(&INT) {
            let digits = vm.call_method(value, "__format__", [Str::latin1(b'x').as_value()])?;
            Literal::BigInt { radix: 16, digits: self.text(&digits, "string")?.into() }
        } else if let Some(number) = value.as_float().filter(|_| value.is_exactly(&FLOAT)) {
            Literal::Float(number)
        } else if value.is_exactly(&COMPLEX) {
            match to_complex(vm, value)? {
                number if number.real.to_bits() == 0 => Literal::Imaginary(number.imag),
                number => Literal::Complex(number.real, number.imag),
            }
        } else if let Some(text) = value.downcast_exact::<Str>() {
            Literal::Str(text.as_bytes().into())
        } else if let Some(bytes) = value.downcast_exact::<Bytes>() {
            Literal::Bytes(bytes[..].into())
        } else if value.downcast_exact::<Tuple>().is_some() || value.is_exactly(&FROZENSET) {
            let gather = if value.is_exactly(&FROZENSET) { Literal::FrozenSet } else { Literal::Tuple };
            let items = vm
                .collect(value)?
                .iter()
                .map(|item| self.literal(item, depth + 1))
                .collect::<Result<Result<_, _>>>();
            return Ok(items?.map(gather));
        } else {
            return Ok(Err(value.clone()));
        }))
    }

    fn comprehension(&mut self, node: &Node, collection: Collection, field: &str) -> Result<ExprKind> {
        let clauses = self.each(node, "generators", Self::clause)?;
        self.require(!clauses.is_empty(), "comprehension with no generators")?;
        let element = self.value(node, field)?;
        Ok(ExprKind::Comprehension(Box::new(Comprehension { collection, element, clauses })))
    }

    pub(super) fn clause(&mut self, object: &Value) -> Result<Clause> {
        let node = &self.node(object, "comprehension")?;
        Ok(Clause {
            target: self.child(node, "target", Context::Store)?,
            iterable: self.value(node, "iter")?,
            conditions: self.values(node, "ifs")?,
            is_async: self.integer(&self.present(node, "is_async")?)? != 0,
        })
    }

    fn string_parts(&mut self, node: &Node) -> Result<Vec<StringPart>> {
        match node.kind() {
            "FormattedValue" | "Interpolation" => return Ok(vec![StringPart::Field(self.field(node)?)]),
            "JoinedStr" | "TemplateStr" => {
                let parts = self.each(node, "values", |this, item| {
                    this.require(!item.is_none(), "None disallowed in expression list")?;
                    this.placed(item, "expr").and_then(|part| this.string_parts(&part))
                });
                return Ok(parts?.into_iter().flatten().collect());
            }
            _ => {}
        }
        let value = self.expression(&node.object, Context::Load)?;
        Ok(vec![match &self.tree[value].kind {
            ExprKind::Literal(Literal::Str(text)) => StringPart::Text(text.clone()),
            _ if !self.is_strict() => raise!(
                self.vm,
                VALUE_ERROR,
                "Unexpected node inside JoinedStr, {}",
                self.vm.repr(&node.object)?
            ),
            _ => {
                let (text, span) = (Span::default(), self.tree[value].span);
                StringPart::Field(Field { value, text, conversion: None, spec: None, span })
            }
        }])
    }

    pub(super) fn field(&mut self, node: &Node) -> Result<Field> {
        let (vm, value) = (self.vm, self.value(node, "value")?);
        let written = self.optional(node, "str", |this, text| this.text(text, "string"))?.unwrap_or_default();
        let text = Span::new(self.texts.len(), self.texts.len() + written.len());
        self.texts += &written;
        let conversion = match self.integer(&self.present(node, "conversion")?)? {
            -1 => None,
            code => Some(
                (u8::try_from(code).ok().filter(|letter| b"sra".contains(letter)))
                    .ok_or_else(|| error!(vm, SYSTEM_ERROR, "Unrecognized conversion character {code}"))?,
            ),
        };
        let spec = self.optional(node, "format_spec", |this, spec| {
            let spec = this.placed(spec, "expr")?;
            let (parts, span) = (this.string_parts(&spec)?, this.finish(&spec));
            Ok(this.tree.add_expression(ExprKind::FString(parts), span))
        })?;
        Ok(Field { value, text, conversion, spec, span: self.finish(node) })
    }

    pub(super) fn arguments(&mut self, node: &Node, positional: &str) -> Result<Vec<Argument>> {
        let positional = self.values(node, positional)?.into_iter().map(Argument::Positional);
        Ok(positional.chain(self.each(node, "keywords", Self::keyword)?).collect())
    }

    pub(super) fn keyword(&mut self, object: &Value) -> Result<Argument> {
        let node = &self.placed(object, "keyword")?;
        let (name, value) = (self.optional_name(node, "arg")?, self.value(node, "value")?);
        Ok(name.map_or(Argument::Mapping(value), |name| Argument::Keyword(name, value)))
    }

    pub(super) fn parameter(&mut self, object: &Value, kind: ParamKind) -> Result<Param> {
        let node = &self.placed(object, "arg")?;
        Ok(Param {
            kind,
            name: self.name(node, "arg")?,
            annotation: self.optional_value(node, "annotation")?,
            default: None,
        })
    }

    pub(super) fn parameters(&mut self, object: &Value) -> Result<Vec<Param>> {
        let node = &self.node(object, "arguments")?;
        let of = |kind| move |this: &mut Self, param: &Value| this.parameter(param, kind);
        let mut params = self.each(node, "posonlyargs", of(ParamKind::PositionalOnly))?;
        params.extend(self.each(node, "args", of(ParamKind::Positional))?);
        let defaults = self.values(node, "defaults")?;
        self.require(defaults.len() <= params.len(), "more positional defaults than args on arguments")?;
        params
            .iter_mut()
            .rev()
            .zip(defaults.into_iter().rev())
            .for_each(|(param, it)| param.default = Some(it));
        params.extend(self.optional(node, "vararg", of(ParamKind::Rest))?);
        let mut named = self.each(node, "kwonlyargs", of(ParamKind::KeywordOnly))?;
        let defaults = self.values_with_gaps(node, "kw_defaults")?;
        self.require(
            defaults.len() == named.len(),
            "length of kwonlyargs is not the same as kw_defaults on arguments",
        )?;
        named.iter_mut().zip(defaults).for_each(|(param, default)| param.default = default);
        params.extend(named.into_iter().chain(self.optional(node, "kwarg", of(ParamKind::Keywords))?));
        Ok(params)
    }
}
