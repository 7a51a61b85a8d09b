//! Expressions, with the parameters and arguments that they share with statements.

use vm_runtime::types::numbers::int::from_digits;
use vm_runtime::{Buf, Bytes, IntoValue, Result, Text, Value, raise};
use vm_syntax::Span;
use vm_syntax::ast::{
    Argument, Clause, Collection, Comparison, ExprId, ExprKind, Field, Literal, Param, ParamKind, StringPart,
};
use vm_syntax::lexer::Token;

use super::{BINARY, Builder, ORDER, UNARY, node};

impl Builder<'_> {
    pub fn value(&self, id: impl Into<Option<ExprId>>) -> Result<Value> {
        id.into().map_or(Ok(Value::NONE), |id| self.expression(id, "Load"))
    }

    pub fn values(&self, ids: &[ExprId], context: &str) -> Result<Buf<Value>> {
        self.list(ids, |&id| self.expression(id, context))
    }

    pub fn literal(&self, literal: &Literal) -> Result<Value> {
        let vm = self.vm;
        match literal {
            Literal::None => Ok(Value::NONE),
            Literal::Ellipsis => Ok(Value::ELLIPSIS),
            Literal::Bool(truth) => truth.into_value(vm),
            Literal::Int(number) => vm.int(*number),
            Literal::BigInt { radix, digits } => from_digits(vm, digits, (*radix).into()),
            Literal::Float(number) => vm.float(*number),
            Literal::Imaginary(number) => vm.complex(0.0, *number),
            Literal::Str(text) => Text::from_bytes(text).into_value(vm),
            Literal::Bytes(bytes) => Bytes::new(vm, bytes).into_value(vm),
            Literal::Complex(..) | Literal::Tuple(_) | Literal::FrozenSet(_) => {
                raise!(vm, SYSTEM_ERROR, "no source spells this constant")
            }
        }
    }

    pub fn expression(&self, id: ExprId, context: &str) -> Result<Value> {
        self.vm.check_stack(" during ast construction")?;
        let (span, role) = (self.tree[id].span, || self.shared(context));
        match &self.tree[id].kind {
            ExprKind::Literal(literal) => {
                let kind = self.tree[id].has_u_prefix.then_some("u");
                node!(self, "Constant", span, self.literal(literal), kind)
            }
            ExprKind::Name(symbol) => {
                node!(self, "Name", span, self.vm.intern(&self.tree.symbols[*symbol]), role())
            }
            ExprKind::Attribute { object, name } => {
                node!(self, "Attribute", span, self.value(*object), self.name(*name), role())
            }
            ExprKind::Subscript { object, key } => {
                node!(self, "Subscript", span, self.value(*object), self.value(*key), role())
            }
            ExprKind::Slice([lower, upper, step]) => {
                node!(self, "Slice", span, self.value(*lower), self.value(*upper), self.value(*step))
            }
            ExprKind::Starred(inner) => {
                node!(self, "Starred", span, self.expression(*inner, context), role())
            }
            ExprKind::Call { callee, arguments } => {
                node!(
                    self,
                    "Call",
                    span,
                    self.value(*callee),
                    self.positional(arguments),
                    self.keywords(arguments)
                )
            }
            ExprKind::Unary { op, operand } => {
                node!(self, "UnaryOp", span, self.shared(UNARY[*op as usize]), self.value(*operand))
            }
            ExprKind::Not(operand) => node!(self, "UnaryOp", span, self.shared("Not"), self.value(*operand)),
            ExprKind::Binary { left, op, right } => {
                node!(
                    self,
                    "BinOp",
                    span,
                    self.value(*left),
                    self.shared(BINARY[*op as usize]),
                    self.value(*right)
                )
            }
            ExprKind::Compare { first, rest } => {
                let operators = self.list(rest, |(comparison, _)| {
                    self.shared(match *comparison {
                        Comparison::Order(op) => ORDER[op as usize],
                        Comparison::Is { negated } => ["Is", "IsNot"][usize::from(negated)],
                        Comparison::In { negated } => ["In", "NotIn"][usize::from(negated)],
                    })
                });
                node!(
                    self,
                    "Compare",
                    span,
                    self.value(*first),
                    operators,
                    self.list(rest, |it| self.value(it.1))
                )
            }
            ExprKind::And(items) => {
                node!(self, "BoolOp", span, self.shared("And"), self.values(items, "Load"))
            }
            ExprKind::Or(items) => node!(self, "BoolOp", span, self.shared("Or"), self.values(items, "Load")),
            ExprKind::Conditional { test, then, otherwise } => {
                node!(self, "IfExp", span, self.value(*test), self.value(*then), self.value(*otherwise))
            }
            ExprKind::Named { target, value } => {
                let target = node!(self, "Name", target.span, self.name(*target), self.shared("Store"));
                node!(self, "NamedExpr", span, target, self.value(*value))
            }
            ExprKind::Lambda { params, body } => {
                node!(self, "Lambda", span, self.parameters(params), self.value(*body))
            }
            ExprKind::Tuple(items) => node!(self, "Tuple", span, self.values(items, context), role()),
            ExprKind::List(items) => node!(self, "List", span, self.values(items, context), role()),
            ExprKind::Set(items) => node!(self, "Set", span, self.values(items, "Load")),
            ExprKind::Dict(entries) => {
                let keys = self.list(entries, |entry| self.value(entry.0));
                node!(self, "Dict", span, keys, self.list(entries, |entry| self.value(entry.1)))
            }
            ExprKind::Comprehension(it) => {
                let (element, clauses) =
                    (self.value(it.element), self.list(&it.clauses, |it| self.clause(it)));
                match it.collection {
                    Collection::Generator => node!(self, "GeneratorExp", span, element, clauses),
                    Collection::List => node!(self, "ListComp", span, element, clauses),
                    Collection::Set => node!(self, "SetComp", span, element, clauses),
                    Collection::Dict { key } => {
                        node!(self, "DictComp", span, self.value(key), element, clauses)
                    }
                }
            }
            ExprKind::Await(inner) => node!(self, "Await", span, self.value(*inner)),
            ExprKind::Yield(inner) => node!(self, "Yield", span, self.value(*inner)),
            ExprKind::YieldFrom(inner) => node!(self, "YieldFrom", span, self.value(*inner)),
            ExprKind::FString(parts) => node!(self, "JoinedStr", span, self.string_parts(parts, span, false)),
            ExprKind::TString(parts) => {
                node!(self, "TemplateStr", span, self.string_parts(parts, span, true))
            }
        }
    }

    fn clause(&self, clause: &Clause) -> Result<Value> {
        let (target, conditions) =
            (self.expression(clause.target, "Store"), self.values(&clause.conditions, "Load"));
        node!(
            self,
            "comprehension",
            None,
            target,
            self.value(clause.iterable),
            conditions,
            u8::from(clause.is_async)
        )
    }

    fn string_parts(&self, parts: &[StringPart], whole: Span, is_template: bool) -> Result<Buf<Value>> {
        let field_at = |index: usize| match parts.get(index) {
            Some(StringPart::Field(field)) => Some(field.span),
            _ => None,
        };
        let is_empty = |part: &StringPart| matches!(part, StringPart::Text(text) if text.is_empty());
        self.list(parts.iter().enumerate().filter(|(_, part)| !is_empty(part)), |(index, part)| match part {
            StringPart::Field(field) => self.field(field, is_template),
            StringPart::Text(text) => {
                let start = field_at(index.wrapping_sub(1)).map_or(whole.start, |before| before.end);
                let end = field_at(index + 1).map_or(whole.end, |after| after.start);
                let between =
                    self.tokens.get(self.token_index(start)..self.token_index(end)).unwrap_or_default();
                let pieces =
                    between.iter().filter(|it| matches!(it.0, Token::String(_) | Token::FStringMiddle(_)));
                // The text of `{x = }` is part of the constant before the field.
                let echo = match parts.get(index + 1) {
                    Some(StringPart::Field(field)) => {
                        let sign = self.token_index(self.outer(field.value).end);
                        match self.tokens.get(sign..) {
                            Some([sign, next, ..]) if sign.1.of(self.source) == "=" => {
                                Some(Span { start: end + 1, end: next.1.start })
                            }
                            _ => None,
                        }
                    }
                    _ => None,
                };
                let span =
                    pieces.map(|it| it.1).chain(echo).reduce(Span::to).unwrap_or(Span { start: end, end });
                node!(self, "Constant", span, Text::from_bytes(text), ())
            }
        })
    }

    fn field(&self, field: &Field, is_template: bool) -> Result<Value> {
        let (value, conversion, spec) =
            (self.value(field.value), field.conversion.map_or(-1, i32::from), self.value(field.spec));
        match is_template {
            true => {
                node!(self, "Interpolation", field.span, value, field.text.of(self.source), conversion, spec)
            }
            false => node!(self, "FormattedValue", field.span, value, conversion, spec),
        }
    }

    pub fn positional(&self, arguments: &[Argument]) -> Result<Buf<Value>> {
        self.list(arguments.iter().filter(|it| matches!(it, Argument::Positional(_))), |it| {
            self.value(it.value())
        })
    }

    pub fn keywords(&self, arguments: &[Argument]) -> Result<Buf<Value>> {
        self.list(arguments.iter().filter(|it| !matches!(it, Argument::Positional(_))), |&argument| {
            let name = if let Argument::Keyword(name, _) = argument { Some(name) } else { None };
            let value = self.outer(argument.value());
            let start = name.map_or_else(|| self.before(value.start, 1), |name| name.span);
            node!(self, "keyword", start.to(value), self.name(name), self.value(argument.value()))
        })
    }

    pub fn parameters(&self, params: &[Param]) -> Result<Value> {
        let of = |kind| params.iter().filter(move |param| param.kind == kind);
        let parameter = |param: &Param| {
            let span = param.name.span.to(param.annotation.map_or(param.name.span, |id| self.outer(id)));
            node!(self, "arg", span, self.name(param.name), self.value(param.annotation), ())
        };
        let defaults =
            params.iter().filter(|param| param.kind < ParamKind::Rest).filter_map(|param| param.default);
        node!(
            self,
            "arguments",
            None,
            self.list(of(ParamKind::PositionalOnly), parameter),
            self.list(of(ParamKind::Positional), parameter),
            of(ParamKind::Rest).next().map(parameter),
            self.list(of(ParamKind::KeywordOnly), parameter),
            self.list(of(ParamKind::KeywordOnly), |param| self.value(param.default)),
            of(ParamKind::Keywords).next().map(parameter),
            self.list(defaults, |id| self.value(id)),
        )
    }
}
