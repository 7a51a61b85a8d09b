//! Statements and patterns.

use vm_runtime::{Buf, Result, Value};
use vm_syntax::Span;
use vm_syntax::ast::{
    Alias, ExprKind, Literal, PatternId, PatternKind, StmtId, StmtKind, TypeParam, TypeParamKind,
};

use super::{BINARY, Builder, node};

impl Builder<'_> {
    pub fn block(&self, block: &[StmtId]) -> Result<Buf<Value>> {
        self.list(block, |&id| self.statement(id))
    }

    fn statement(&self, id: StmtId) -> Result<Value> {
        self.vm.check_stack(" during ast construction")?;
        let (span, store) = (self.tree[id].span, |target| self.expression(target, "Store"));
        let either = |is_second: bool, first, second| if is_second { second } else { first };
        match &self.tree[id].kind {
            StmtKind::Pass => node!(self, "Pass", span),
            StmtKind::Break => node!(self, "Break", span),
            StmtKind::Continue => node!(self, "Continue", span),
            StmtKind::Expr(value) => node!(self, "Expr", span, self.value(*value)),
            StmtKind::Return(value) => node!(self, "Return", span, self.value(*value)),
            StmtKind::Delete(targets) => node!(self, "Delete", span, self.values(targets, "Del")),
            StmtKind::Assign { targets, value } => {
                node!(self, "Assign", span, self.values(targets, "Store"), self.value(*value), ())
            }
            StmtKind::AugAssign { target, op, value } => {
                node!(
                    self,
                    "AugAssign",
                    span,
                    store(*target),
                    self.shared(BINARY[*op as usize]),
                    self.value(*value)
                )
            }
            StmtKind::AnnAssign { target, annotation, value } => {
                let written = &self.tree[*target];
                let simple = u8::from(matches!(written.kind, ExprKind::Name(_)) && !written.parenthesized);
                node!(
                    self,
                    "AnnAssign",
                    span,
                    store(*target),
                    self.value(*annotation),
                    self.value(*value),
                    simple
                )
            }
            StmtKind::Raise { exception, cause } => {
                node!(self, "Raise", span, self.value(*exception), self.value(*cause))
            }
            StmtKind::Assert { test, message } => {
                node!(self, "Assert", span, self.value(*test), self.value(*message))
            }
            StmtKind::Global(names) => node!(self, "Global", span, self.list(names, |&it| self.name(it))),
            StmtKind::Nonlocal(names) => node!(self, "Nonlocal", span, self.list(names, |&it| self.name(it))),
            StmtKind::Import(names) => node!(self, "Import", span, self.aliases(names, span)),
            StmtKind::ImportFrom { level, module, names } => {
                node!(self, "ImportFrom", span, self.name(*module), self.aliases(names, span), *level)
            }
            StmtKind::If { branches, otherwise } => {
                let mut rest = self.block(otherwise)?;
                for (test, body) in branches.iter().rev() {
                    let span = self.before(self.outer(*test).start, 1).to(span);
                    rest = Buf::collect(
                        self.vm,
                        [node!(self, "If", span, self.value(*test), self.block(body), rest)?],
                    )?;
                }
                Ok(rest.pop().unwrap_or_default())
            }
            StmtKind::While { test, body, otherwise } => {
                node!(self, "While", span, self.value(*test), self.block(body), self.block(otherwise))
            }
            StmtKind::For(it) => {
                let (class, body) = (either(it.is_async, "For", "AsyncFor"), self.block(&it.body));
                node!(
                    self,
                    class,
                    span,
                    store(it.target),
                    self.value(it.iterable),
                    body,
                    self.block(&it.otherwise),
                    ()
                )
            }
            StmtKind::With { is_async, items, body } => {
                let items = self.list(items, |it| {
                    node!(self, "withitem", None, self.value(it.manager), it.target.map(store))
                });
                node!(self, either(*is_async, "With", "AsyncWith"), span, items, self.block(body), ())
            }
            StmtKind::Try(it) => {
                let class = either(it.handlers.iter().any(|handler| handler.is_star), "Try", "TryStar");
                let handlers = self.list(&it.handlers, |it| {
                    let span = it.span.to(it.body.last().map_or(it.span, |&last| self.tree[last].span));
                    node!(
                        self,
                        "ExceptHandler",
                        span,
                        self.value(it.class),
                        self.name(it.name),
                        self.block(&it.body)
                    )
                });
                node!(
                    self,
                    class,
                    span,
                    self.block(&it.body),
                    handlers,
                    self.block(&it.otherwise),
                    self.block(&it.finally)
                )
            }
            StmtKind::Match { subject, cases } => {
                let cases = self.list(cases, |it| {
                    node!(
                        self,
                        "match_case",
                        None,
                        self.pattern(it.pattern),
                        self.value(it.guard),
                        self.block(&it.body)
                    )
                });
                node!(self, "Match", span, self.value(*subject), cases)
            }
            StmtKind::Function(it) => {
                let span = self.before(it.name.span.start, 1 + usize::from(it.is_async)).to(span);
                let (class, name) =
                    (either(it.is_async, "FunctionDef", "AsyncFunctionDef"), self.name(it.name));
                let (params, body, returns) =
                    (self.parameters(&it.params), self.block(&it.body), self.value(it.returns));
                let (decorators, generics) =
                    (self.values(&it.decorators, "Load"), self.type_params(&it.type_params));
                node!(self, class, span, name, params, body, decorators, returns, (), generics)
            }
            StmtKind::Class(it) => {
                let span = self.before(it.name.span.start, 1).to(span);
                let (bases, keywords) = (self.positional(&it.arguments), self.keywords(&it.arguments));
                let (decorators, generics) =
                    (self.values(&it.decorators, "Load"), self.type_params(&it.type_params));
                node!(
                    self,
                    "ClassDef",
                    span,
                    self.name(it.name),
                    bases,
                    keywords,
                    self.block(&it.body),
                    decorators,
                    generics
                )
            }
            StmtKind::TypeAlias { name, type_params, value } => {
                let name = node!(self, "Name", name.span, self.name(*name), self.shared("Store"));
                node!(self, "TypeAlias", span, name, self.type_params(type_params), self.value(*value))
            }
        }
    }

    fn aliases(&self, names: &[Alias], statement: Span) -> Result<Buf<Value>> {
        if names.is_empty() {
            return Buf::collect(self.vm, [node!(self, "alias", self.before(statement.end, 1), "*", ())?]);
        }
        self.list(names, |it| {
            let span = it.name.span.to(it.rename.unwrap_or(it.name).span);
            node!(self, "alias", span, self.name(it.name), self.name(it.rename))
        })
    }

    fn type_params(&self, params: &[TypeParam]) -> Result<Buf<Value>> {
        self.list(params, |it| {
            let (name, default) = (self.name(it.name), self.value(it.default));
            let span = it.name.span.to(it.default.or(it.bound).map_or(it.name.span, |id| self.outer(id)));
            let starred = self.before(span.start, 1).to(span);
            match it.kind {
                TypeParamKind::TypeVar => node!(self, "TypeVar", span, name, self.value(it.bound), default),
                TypeParamKind::TypeVarTuple => node!(self, "TypeVarTuple", starred, name, default),
                TypeParamKind::ParamSpec => node!(self, "ParamSpec", starred, name, default),
            }
        })
    }

    fn pattern(&self, id: PatternId) -> Result<Value> {
        self.vm.check_stack(" during ast construction")?;
        let (span, patterns) =
            (self.tree[id].span, |ids: &[PatternId]| self.list(ids, |&id| self.pattern(id)));
        match &self.tree[id].kind {
            PatternKind::Value(value) => match &self.tree[*value].kind {
                ExprKind::Literal(it @ (Literal::None | Literal::Bool(_))) => {
                    node!(self, "MatchSingleton", span, self.literal(it))
                }
                _ => node!(self, "MatchValue", span, self.value(*value)),
            },
            PatternKind::As(inner, name) => {
                node!(self, "MatchAs", span, inner.map(|id| self.pattern(id)), self.name(*name))
            }
            PatternKind::Star(name) => node!(self, "MatchStar", span, self.name(*name)),
            PatternKind::Or(items) => node!(self, "MatchOr", span, patterns(items)),
            PatternKind::Sequence(items) => {
                let is_bare = span.of(self.source).ends_with(',')
                    || items.last().is_some_and(|&last| self.tree[last].span.end == span.end);
                let opening =
                    Some(self.before(span.start, 1)).filter(|it| is_bare && it.of(self.source) == "(");
                node!(
                    self,
                    "MatchSequence",
                    opening.map_or(span, |it| it.to(self.before(span.end, 0))),
                    patterns(items)
                )
            }
            PatternKind::Mapping { entries, rest } => {
                let (keys, values) =
                    (self.list(entries, |it| self.value(it.0)), self.list(entries, |it| self.pattern(it.1)));
                node!(self, "MatchMapping", span, keys, values, self.name(*rest))
            }
            PatternKind::Class { class, positional, keywords } => {
                let (names, values) =
                    (self.list(keywords, |it| self.name(it.0)), self.list(keywords, |it| self.pattern(it.1)));
                node!(self, "MatchClass", span, self.value(*class), patterns(positional), names, values)
            }
        }
    }
}
