//! Walks the tree, making its scopes and recording what each binds and uses.

use vm_syntax::ast::{
    Class, Collection, Comprehension, ExprId, ExprKind, Function, Name, Param, PatternId, PatternKind,
    StmtId, StmtKind, Tree, TypeParam,
};
use vm_syntax::{Result, Span, Symbol, Symbols, reject};

use super::usage::{
    ANNOTATED, ASSIGNED, ASSIGNED_OUTWARDS, BOUND, GLOBAL, IMPORTED, NONLOCAL, PARAMETER, TYPE_PARAMETER,
    USED,
};
use super::{Implicit, MODULE, Owner, Scope, ScopeId, ScopeKind, Scopes};
use crate::{Guard, Options};

/// Looking a name up walks outwards, so this also bounds the time that analysis takes.
const MAX_NESTED_SCOPES: usize = 500;

struct Collector<'a> {
    tree: &'a Tree,
    symbols: &'a mut Symbols,
    options: Options<'a>,
    guard: &'a Guard<'a>,
    scopes: Scopes,
    current: ScopeId,
    in_iterable: bool,
    /// Whether the statement being walked is inside another one of the same scope.
    is_nested: bool,
}

pub(super) fn collect(tree: &Tree, symbols: &mut Symbols, options: Options, guard: &Guard) -> Result<Scopes> {
    let [class, class_dict, annotations_run, type_params] =
        ["__class__", "__classdict__", "__conditional_annotations__", ".type_params"]
            .map(|name| symbols.intern(name));
    let implicit = Implicit { class, class_dict, annotations_run, type_params };
    let scopes = Scopes { scopes: Vec::new(), by_owner: <_>::default(), captured: <_>::default(), implicit };
    let mut collector = Collector {
        tree,
        symbols,
        options,
        guard,
        scopes,
        current: MODULE,
        in_iterable: false,
        is_nested: false,
    };
    collector.within(Owner::Module, ScopeKind::Module, Span::default(), |this| this.block(&tree.body))?;
    Ok(collector.scopes)
}

impl Collector<'_> {
    fn scope(&mut self) -> &mut Scope {
        &mut self.scopes[self.current]
    }

    fn new_scope(&mut self, kind: ScopeKind) -> ScopeId {
        let (id, parent) = (ScopeId(self.scopes.scopes.len() as u32), self.current);
        let outer = self.scopes.scopes.get(parent.0 as usize);
        let is_inlined =
            matches!(kind, ScopeKind::Comprehension(collection) if collection != Collection::Generator);
        let class_in_view = outer.filter(|_| matches!(kind, ScopeKind::Annotation(_))).and_then(|outer| {
            if outer.kind == ScopeKind::Class { Some(parent) } else { outer.class_in_view }
        });
        self.scopes.scopes.push(Scope {
            kind,
            parent,
            unit: outer.filter(|_| is_inlined).map_or(id, |outer| outer.unit),
            private: outer.and_then(|outer| outer.private),
            defines: None,
            class_in_view,
            usages: <_>::default(),
            names: Vec::new(),
            nonlocals: Vec::new(),
            cells: Vec::new(),
            free: Vec::new(),
            is_generator: false,
            is_async: false,
            annotated: Vec::new(),
            self_attributes: Vec::new(),
        });
        if class_in_view.is_some() {
            let class_dict = self.scopes.implicit.class_dict;
            self.scopes[id].note(class_dict, USED);
        }
        id
    }

    /// Walks something inside `owner`'s scope, which is made the first time.
    fn within(
        &mut self,
        owner: Owner,
        kind: ScopeKind,
        span: Span,
        walk: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let known = self.scopes.by_owner.get(&owner).copied();
        let scope = known.unwrap_or_else(|| self.new_scope(kind));
        self.scopes.by_owner.insert(owner, scope);
        if self.scopes.outwards(scope).nth(MAX_NESTED_SCOPES).is_some() {
            reject!(span, "too many nested scopes");
        }
        let outer = (std::mem::replace(&mut self.current, scope), std::mem::take(&mut self.is_nested));
        walk(self)?;
        (self.current, self.is_nested) = outer;
        Ok(())
    }

    /// Records a usage, and returns the mangled name and how it was used before.
    fn note(&mut self, name: Symbol, usage: u16) -> (Symbol, u16) {
        let scope = &mut self.scopes[self.current];
        let name = scope.mangle(name, self.symbols, self.guard);
        let before = scope.usage(name);
        scope.note(name, usage);
        (name, before)
    }

    fn bind(&mut self, name: Name, usage: u16) -> Result<u16> {
        self.check_assignable(name)?;
        let assigned = if usage & (PARAMETER | IMPORTED) == 0 { ASSIGNED } else { 0 };
        Ok(self.note(name.symbol, BOUND | assigned | usage).1)
    }

    fn check_assignable(&self, name: Name) -> Result<()> {
        if &self.symbols[name.symbol] == "__debug__" {
            reject!(name.span, "cannot assign to __debug__");
        }
        Ok(())
    }

    fn block(&mut self, block: &[StmtId]) -> Result<()> {
        block.iter().try_for_each(|&statement| self.statement(statement))
    }

    fn nested_blocks<const N: usize>(&mut self, blocks: [&[StmtId]; N]) -> Result<()> {
        let was_nested = std::mem::replace(&mut self.is_nested, true);
        blocks.into_iter().try_for_each(|block| self.block(block))?;
        self.is_nested = was_nested;
        Ok(())
    }

    fn expressions(&mut self, expressions: impl IntoIterator<Item = ExprId>) -> Result<()> {
        expressions.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn statement(&mut self, id: StmtId) -> Result<()> {
        let (tree, span) = (self.tree, self.tree[id].span);
        self.guard.check(span)?;
        match &tree[id].kind {
            StmtKind::Pass | StmtKind::Break | StmtKind::Continue => Ok(()),
            StmtKind::Expr(value) => self.expression(*value),
            StmtKind::Return(value) => self.expressions(*value),
            StmtKind::Raise { exception, cause } => self.expressions(exception.iter().chain(cause).copied()),
            StmtKind::Assert { test, message } => self.expressions([*test].into_iter().chain(*message)),
            StmtKind::Assign { targets, value } => {
                self.expression(*value)?;
                targets.iter().try_for_each(|&target| self.target(target))
            }
            StmtKind::AugAssign { target, value, .. } => {
                self.target(*target).and_then(|()| self.expression(*value))
            }
            StmtKind::AnnAssign { target, annotation, value } => {
                self.annotated_assignment(id, *target, *annotation, *value)
            }
            StmtKind::Delete(targets) => targets.iter().try_for_each(|&target| match tree[target].kind {
                ExprKind::Name(name) if &self.symbols[name] == "__debug__" => {
                    reject!(tree[target].span, "cannot delete __debug__")
                }
                _ => self.target(target),
            }),
            StmtKind::Global(names) => {
                names.iter().try_for_each(|name| self.declare(name.symbol, span, GLOBAL))
            }
            StmtKind::Nonlocal(names) => {
                names.iter().try_for_each(|name| self.declare(name.symbol, span, NONLOCAL))
            }
            StmtKind::ImportFrom { names, .. } if names.is_empty() && self.current != MODULE => {
                reject!(
                    vm_syntax::Span { start: span.end - 1, ..span },
                    "import * only allowed at module level"
                )
            }
            StmtKind::Import(names) | StmtKind::ImportFrom { names, .. } => {
                names.iter().try_for_each(|alias| {
                    let name = alias.rename.unwrap_or(alias.name);
                    let package = self.symbols.shared(name.symbol);
                    let symbol = self.symbols.intern(package.split('.').next().unwrap_or_default());
                    self.bind(Name { symbol, ..name }, IMPORTED).map(drop)
                })
            }
            StmtKind::If { branches, otherwise } => {
                for (test, body) in branches {
                    self.expression(*test)?;
                    self.nested_blocks([body])?;
                }
                self.nested_blocks([otherwise])
            }
            StmtKind::While { test, body, otherwise } => {
                self.expression(*test).and_then(|()| self.nested_blocks([body, otherwise]))
            }
            StmtKind::For(for_loop) => {
                self.await_at_top_level(for_loop.is_async);
                self.expression(for_loop.iterable)?;
                self.target(for_loop.target)?;
                self.nested_blocks([&for_loop.body, &for_loop.otherwise])
            }
            StmtKind::With { is_async, items, body } => {
                self.await_at_top_level(*is_async);
                for item in items {
                    self.expression(item.manager)?;
                    item.target.map_or(Ok(()), |target| self.target(target))?;
                }
                self.nested_blocks([body])
            }
            StmtKind::Try(attempt) => {
                self.nested_blocks([&attempt.body])?;
                for handler in &attempt.handlers {
                    self.expressions(handler.class)?;
                    handler.name.map(|name| self.bind(name, 0)).transpose()?;
                    self.nested_blocks([&handler.body])?;
                }
                self.nested_blocks([&attempt.otherwise, &attempt.finally])
            }
            StmtKind::Match { subject, cases } => {
                self.expression(*subject)?;
                cases.iter().try_for_each(|case| {
                    self.pattern(case.pattern)?;
                    self.expressions(case.guard)?;
                    self.nested_blocks([&case.body])
                })
            }
            StmtKind::Function(function) => self.function(id, function),
            StmtKind::Class(class) => self.class(id, class),
            StmtKind::TypeAlias { name, type_params, value } => {
                self.bind(*name, 0)?;
                self.generic(id, type_params, |this| this.lazy(*value, Some(*name), "a type alias"))
            }
        }
    }

    fn declare(&mut self, name: Symbol, span: Span, declaration: u16) -> Result<()> {
        let (mangled, before) = self.note(name, declaration);
        let (text, word) = (&self.symbols[name], if declaration == GLOBAL { "global" } else { "nonlocal" });
        let has = |usage| before & usage != 0;
        match () {
            () if declaration == NONLOCAL && self.current == MODULE => {
                reject!(span, "nonlocal declaration not allowed at module level")
            }
            () if has(PARAMETER) => reject!(span, "name '{text}' is parameter and {word}"),
            () if has((GLOBAL | NONLOCAL) ^ declaration) => {
                reject!(span, "name '{text}' is nonlocal and global")
            }
            () if has(USED) => reject!(span, "name '{text}' is used prior to {word} declaration"),
            () if has(ANNOTATED) => reject!(span, "annotated name '{text}' can't be {word}"),
            () if has(BOUND) => reject!(span, "name '{text}' is assigned to before {word} declaration"),
            () if declaration == NONLOCAL => self.scope().nonlocals.push((mangled, span)),
            // The top level must reach the same variable, even when `exec` gives it locals of its own.
            () => self.scopes[MODULE].note(mangled, GLOBAL),
        }
        Ok(())
    }

    fn annotated_assignment(
        &mut self,
        id: StmtId,
        target: ExprId,
        annotation: ExprId,
        value: Option<ExprId>,
    ) -> Result<()> {
        self.expressions(value)?;
        let (node, owner) = (&self.tree[target], self.current);
        let mut is_recorded = false;
        match node.kind {
            ExprKind::Name(symbol) if !node.parenthesized => {
                let before = self.bind(Name { symbol, span: node.span }, ANNOTATED)?;
                if before & (GLOBAL | NONLOCAL) != 0 && owner != MODULE {
                    let word = if before & GLOBAL != 0 { "global" } else { "nonlocal" };
                    reject!(self.tree[id].span, "annotated name '{}' can't be {word}", &self.symbols[symbol]);
                }
                is_recorded = self.scope().kind != ScopeKind::Function && self.options.keep_annotations;
            }
            ExprKind::Name(_) if value.is_none() => {}
            _ => self.target(target)?,
        }
        if !is_recorded || self.options.future_annotations {
            self.scope().annotated.extend(is_recorded.then_some((id, false)));
            return self.unevaluated(annotation);
        }
        let may_be_skipped = self.is_nested || owner == MODULE;
        self.scope().annotated.push((id, may_be_skipped));
        self.within(Owner::Annotations(owner), ScopeKind::Annotation("an annotation"), node.span, |this| {
            if may_be_skipped {
                this.note(this.scopes.implicit.annotations_run, USED);
            }
            this.expression(annotation)
        })
    }

    /// Checks an annotation that is never evaluated, then forgets what it uses.
    fn unevaluated(&mut self, annotation: ExprId) -> Result<()> {
        let first = self.scopes.scopes.len();
        self.lazy(annotation, None, "an annotation")?;
        self.scopes.scopes[first..].iter_mut().for_each(|scope| scope.names.clear());
        Ok(())
    }

    fn lazy(&mut self, value: ExprId, defined: Option<Name>, description: &'static str) -> Result<()> {
        self.within(Owner::Lazy(value), ScopeKind::Annotation(description), self.tree[value].span, |this| {
            this.scope().defines = defined.map(|name| name.symbol);
            this.expression(value)
        })
    }

    /// Walks a definition inside the scope of its type parameters, if it has any.
    fn generic(
        &mut self,
        id: StmtId,
        params: &[TypeParam],
        walk: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if params.is_empty() {
            return walk(self);
        }
        self.within(
            Owner::TypeParams(id),
            ScopeKind::Annotation("the definition of a generic"),
            self.tree[id].span,
            |this| {
                if let StmtKind::Class(class) = &this.tree[id].kind {
                    this.note(this.scopes.implicit.type_params, BOUND);
                    if params.iter().any(|param| this.symbols[param.name.symbol].starts_with("__")) {
                        this.scope().private = Some(class.name.symbol);
                    }
                }
                for (index, param) in params.iter().enumerate() {
                    let name = param.name;
                    if this.bind(name, TYPE_PARAMETER)? & TYPE_PARAMETER != 0 {
                        reject!(name.span, "duplicate type parameter '{}'", &this.symbols[name.symbol]);
                    } else if param.default.is_none() && index > 0 && params[index - 1].default.is_some() {
                        reject!(
                            name.span,
                            "non-default type parameter '{}' follows default type parameter",
                            &this.symbols[name.symbol]
                        );
                    }
                    if let Some(bound) = param.bound {
                        let is_several = matches!(this.tree[bound].kind, ExprKind::Tuple(_));
                        this.lazy(
                            bound,
                            Some(name),
                            if is_several { "a TypeVar constraint" } else { "a TypeVar bound" },
                        )?;
                    }
                    let role = ["a TypeVar default", "a TypeVarTuple default", "a ParamSpec default"]
                        [param.kind as usize];
                    param.default.map_or(Ok(()), |default| this.lazy(default, Some(name), role))?;
                }
                walk(this)
            },
        )
    }

    fn function(&mut self, id: StmtId, function: &Function) -> Result<()> {
        self.bind(function.name, 0)?;
        self.expressions(
            function
                .decorators
                .iter()
                .copied()
                .chain(function.params.iter().filter_map(|param| param.default)),
        )?;
        self.generic(id, &function.type_params, |this| {
            for annotation in
                function.params.iter().filter_map(|param| param.annotation).chain(function.returns)
            {
                let is_evaluated = this.options.keep_annotations && !this.options.future_annotations;
                this.within(
                    Owner::Signature(id),
                    ScopeKind::Annotation("an annotation"),
                    function.name.span,
                    |this| {
                        if is_evaluated { this.expression(annotation) } else { this.unevaluated(annotation) }
                    },
                )?;
            }
            this.within(Owner::Body(id), ScopeKind::Function, function.name.span, |this| {
                this.scope().is_async = function.is_async;
                this.parameters(&function.params)?;
                this.block(&function.body)
            })
        })
    }

    fn parameters(&mut self, params: &[Param]) -> Result<()> {
        for name in params.iter().map(|param| param.name) {
            if self.bind(name, PARAMETER)? & PARAMETER != 0 {
                reject!(
                    name.span,
                    "duplicate argument '{}' in function definition",
                    &self.symbols[name.symbol]
                );
            }
        }
        Ok(())
    }

    fn class(&mut self, id: StmtId, class: &Class) -> Result<()> {
        self.bind(class.name, 0)?;
        self.expressions(class.decorators.iter().copied())?;
        self.generic(id, &class.type_params, |this| {
            this.expressions(class.arguments.iter().map(|argument| argument.value()))?;
            this.within(Owner::Body(id), ScopeKind::Class, class.name.span, |this| {
                this.scope().private = Some(class.name.symbol);
                if !class.type_params.is_empty() {
                    this.note(this.scopes.implicit.type_params, USED);
                }
                this.block(&class.body)
            })
        })
    }

    fn target(&mut self, id: ExprId) -> Result<()> {
        let node = &self.tree[id];
        self.guard.check(node.span)?;
        match &node.kind {
            &ExprKind::Name(symbol) => {
                if self.bind(Name { symbol, span: node.span }, 0)? & ASSIGNED_OUTWARDS != 0 {
                    reject!(
                        node.span,
                        "comprehension inner loop cannot rebind assignment expression target '{}'",
                        &self.symbols[symbol]
                    );
                }
                Ok(())
            }
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                items.iter().try_for_each(|&item| self.target(item))
            }
            ExprKind::Starred(inner) => self.target(*inner),
            &ExprKind::Attribute { object, name } => {
                self.check_assignable(name)?;
                let class = self
                    .scopes
                    .outwards(self.current)
                    .skip(1)
                    .find(|&it| self.scopes[it].kind == ScopeKind::Class);
                if let (Some(class), ExprKind::Name(receiver)) = (class, &self.tree[object].kind)
                    && &self.symbols[*receiver] == "self"
                {
                    self.scopes[class].self_attributes.push(name.symbol);
                }
                self.expression(object)
            }
            _ => self.expression(id),
        }
    }

    fn pattern(&mut self, id: PatternId) -> Result<()> {
        self.guard.check(self.tree[id].span)?;
        let (mut inner, mut captured) = (Vec::new(), None);
        match &self.tree[id].kind {
            PatternKind::Value(value) => self.expression(*value)?,
            PatternKind::As(pattern, name) => (inner, captured) = (Vec::from_iter(*pattern), *name),
            PatternKind::Star(name) => captured = *name,
            PatternKind::Or(patterns) | PatternKind::Sequence(patterns) => inner.extend(patterns),
            PatternKind::Mapping { entries, rest } => {
                self.expressions(entries.iter().map(|entry| entry.0))?;
                (inner, captured) = (entries.iter().map(|entry| entry.1).collect(), *rest);
            }
            PatternKind::Class { class, positional, keywords } => {
                self.expression(*class)?;
                inner.extend(positional.iter().chain(keywords.iter().map(|keyword| &keyword.1)));
            }
        }
        inner.into_iter().try_for_each(|pattern| self.pattern(pattern))?;
        captured.map_or(Ok(()), |name| self.bind(name, 0).map(drop))
    }

    /// Recurses only into new scopes, so a long chain of operators costs no native stack.
    fn expression(&mut self, root: ExprId) -> Result<()> {
        self.guard.check(self.tree[root].span)?;
        let (mut pending, mut next) = (Vec::new(), Some(root));
        while let Some(id) = next.take().or_else(|| pending.pop()) {
            let (node, span) = (&self.tree[id].kind, self.tree[id].span);
            match node {
                &ExprKind::Name(name) => {
                    self.note(name, USED);
                    if &self.symbols[name] == "super"
                        && !matches!(self.scope().kind, ScopeKind::Module | ScopeKind::Class)
                    {
                        self.note(self.scopes.implicit.class, USED);
                    }
                }
                ExprKind::Lambda { params, body } => {
                    self.expressions(params.iter().filter_map(|param| param.default))?;
                    self.within(Owner::Expression(id), ScopeKind::Function, span, |this| {
                        this.parameters(params).and_then(|()| this.expression(*body))
                    })?;
                    continue;
                }
                ExprKind::Comprehension(comprehension) => {
                    self.comprehension(id, comprehension)?;
                    continue;
                }
                ExprKind::Named { target, .. } => self.assignment_expression(*target, span)?,
                ExprKind::Yield(_) | ExprKind::YieldFrom(_) => {
                    self.refuse_in_annotation("yield", span)?;
                    match self.scope().kind {
                        ScopeKind::Comprehension(collection) => {
                            reject!(span, "'yield' inside {}", collection.description())
                        }
                        ScopeKind::Function => self.scope().is_generator = true,
                        _ => reject!(
                            span,
                            "'{}' outside function",
                            if matches!(node, ExprKind::Yield(_)) { "yield" } else { "yield from" }
                        ),
                    }
                }
                ExprKind::Await(_) => {
                    self.refuse_in_annotation("await", span)?;
                    self.suspend(span)?;
                }
                _ => {}
            }
            let before = pending.len();
            node.for_each_child(|child| pending.push(child));
            pending[before..].reverse();
        }
        Ok(())
    }

    fn refuse_in_annotation(&mut self, what: &str, span: Span) -> Result<()> {
        match self.scope().kind {
            ScopeKind::Annotation(description) => {
                reject!(span, "{what} expression cannot be used within {description}")
            }
            _ => Ok(()),
        }
    }

    fn await_at_top_level(&mut self, awaits: bool) {
        self.scopes[MODULE].is_async |=
            awaits && self.options.allows_await && self.scopes[self.current].unit == MODULE;
    }

    /// Checks an `await` or an asynchronous comprehension, which makes a generator expression asynchronous.
    fn suspend(&mut self, span: Span) -> Result<()> {
        self.await_at_top_level(true);
        let (unit, current) = (self.scope().unit, self.current);
        match self.scopes[unit].kind {
            ScopeKind::Comprehension(_) => self.scopes[unit].is_async = true,
            _ if self.scopes[unit].is_async => {}
            _ if unit != current => {
                reject!(span, "asynchronous comprehension outside of an asynchronous function")
            }
            ScopeKind::Function => reject!(span, "'await' outside async function"),
            _ => reject!(span, "'await' outside function"),
        }
        Ok(())
    }

    fn iterable(&mut self, iterable: ExprId) -> Result<()> {
        let was_in_iterable = std::mem::replace(&mut self.in_iterable, true);
        self.expression(iterable)?;
        self.in_iterable = was_in_iterable;
        Ok(())
    }

    fn comprehension(&mut self, id: ExprId, comprehension: &Comprehension) -> Result<()> {
        let (collection, span) = (comprehension.collection, self.tree[id].span);
        self.iterable(comprehension.clauses[0].iterable)?;
        self.within(Owner::Expression(id), ScopeKind::Comprehension(collection), span, |this| {
            this.scope().is_generator = collection == Collection::Generator;
            for (index, clause) in comprehension.clauses.iter().enumerate() {
                if clause.is_async {
                    this.suspend(span)?;
                }
                if index > 0 {
                    this.iterable(clause.iterable)?;
                }
                this.target(clause.target)?;
                this.expressions(clause.conditions.iter().copied())?;
            }
            let key = if let Collection::Dict { key } = collection { Some(key) } else { None };
            this.expressions(key.into_iter().chain([comprehension.element]))
        })
    }

    /// `:=` binds in the nearest scope that is not a comprehension.
    fn assignment_expression(&mut self, target: Name, span: Span) -> Result<()> {
        self.refuse_in_annotation("named", span)?;
        if self.in_iterable {
            reject!(span, "assignment expression cannot be used in a comprehension iterable expression");
        }
        let inner = self.current;
        while matches!(self.scope().kind, ScopeKind::Comprehension(_)) {
            if self.note(target.symbol, ASSIGNED_OUTWARDS).1 & BOUND != 0 {
                reject!(
                    target.span,
                    "assignment expression cannot rebind comprehension iteration variable '{}'",
                    &self.symbols[target.symbol]
                );
            }
            self.current = self.scope().parent;
        }
        let place = match self.scopes[self.current].kind {
            ScopeKind::Class if self.current != inner => Some("in a class body".to_owned()),
            ScopeKind::Annotation(description) => Some(format!("within {description}")),
            _ => None,
        };
        if let Some(place) = place {
            reject!(target.span, "assignment expression within a comprehension cannot be used {place}");
        }
        self.bind(target, 0)?;
        self.current = inner;
        Ok(())
    }
}
