//! `def`, `lambda` and `class`.

use vm_bytecode::{CodeFlags, Constant, FunctionAttribute, Op};
use vm_syntax::ast::{Class, ExprId, Function, Param, ParamKind, StmtId};
use vm_syntax::{Result, SortCompactly};

use super::name::Access;
use super::{Generator, count};
use crate::scope::Owner;

impl Generator<'_> {
    pub(super) fn function_definition(&mut self, id: StmtId, function: &Function) -> Result<()> {
        let (span, decorators) = (self.tree[id].span, &function.decorators);
        let name = self.symbols.shared(function.name.symbol);
        self.expressions(function.decorators.iter().copied())?;
        let defaults = self.at(span).defaults(&function.params)?;
        self.with_type_params(id, &name, &function.type_params, |this| {
            let is_annotated = this.signature_annotations(id, function)?;
            this.decorated_function(
                this.scopes.owned_by(Owner::Body(id)),
                &name,
                decorators,
                span,
                |this| {
                    let doc = this.tree.docstring(&function.body).filter(|_| this.options.optimize < 2);
                    if let Some(doc) = doc {
                        this.unit.out.constant(dedent(doc));
                        this.unit.out.code.flags.set(CodeFlags::HAS_DOCSTRING, true);
                    }
                    this.parameters(&function.params)?;
                    this.block(&function.body[usize::from(this.tree.docstring(&function.body).is_some())..])?;
                    this.tidying().load_const(Constant::None);
                    Ok(())
                },
            )?;
            this.set_attributes(is_annotated.then_some(FunctionAttribute::Annotate));
            this.set_attributes((!function.type_params.is_empty()).then_some(FunctionAttribute::TypeParams));
            Ok(())
        })?;
        self.set_attributes(defaults);
        self.decorate(&function.decorators);
        self.store(function.name);
        Ok(())
    }

    pub(super) fn lambda(&mut self, id: ExprId, params: &[Param], body: ExprId) -> Result<()> {
        let defaults = self.at(self.tree[id].span).defaults(params)?;
        self.function(self.scopes.owned_by(Owner::Expression(id)), "<lambda>", self.tree[id].span, |this| {
            this.parameters(params).and_then(|()| this.expression(body))
        })?;
        self.set_attributes(defaults);
        Ok(())
    }

    fn decorate(&mut self, decorators: &[ExprId]) {
        for &decorator in decorators.iter().rev() {
            self.at(self.tree[decorator].span).emit(Op::CallFunction { len: count(1) });
        }
    }

    /// Gives the function on top the attributes whose values lie under it, nearest first.
    pub(super) fn set_attributes(&mut self, attributes: impl IntoIterator<Item = FunctionAttribute>) {
        attributes.into_iter().for_each(|which| self.emit(Op::SetFunctionAttribute { which }));
    }

    /// Pushes the default values, and returns what was pushed, nearest first.
    fn defaults(&mut self, params: &[Param]) -> Result<Vec<FunctionAttribute>> {
        let mut pushed = Vec::new();
        let defaulted = params.iter().filter_map(|param| Some((param, param.default?)));
        let (keyword, positional): (Vec<_>, Vec<_>) =
            defaulted.partition(|(param, _)| param.kind == ParamKind::KeywordOnly);
        if !positional.is_empty() {
            self.tuple(
                &positional.iter().map(|&(_, default)| default).collect::<Vec<_>>(),
                self.unit.out.span,
            )?;
            pushed.push(FunctionAttribute::Defaults);
        }
        if !keyword.is_empty() {
            self.emit(Op::BuildMap { len: count(0) });
            pushed.insert(0, FunctionAttribute::KeywordDefaults);
        }
        for (param, default) in keyword {
            let name = self.mangled_text(param.name.symbol);
            self.copy(1);
            self.load_const(name);
            self.apply(Op::MapAdd, default, param.name.span)?;
        }
        Ok(pushed)
    }

    fn parameters(&mut self, params: &[Param]) -> Result<()> {
        let (gathering, named): (Vec<_>, Vec<_>) =
            params.iter().partition(|it| matches!(it.kind, ParamKind::Rest | ParamKind::Keywords));
        for param in named.into_iter().chain(gathering) {
            let name = self.mangle(param.name.symbol);
            self.variable((self.unit.scope, name));
            let code = &mut self.unit.out.code;
            code.positional_only_count += u32::from(param.kind == ParamKind::PositionalOnly);
            match param.kind {
                ParamKind::PositionalOnly | ParamKind::Positional => code.positional_count += 1,
                ParamKind::KeywordOnly => code.keyword_only_count += 1,
                ParamKind::Rest => code.flags.set(CodeFlags::REST, true),
                ParamKind::Keywords => code.flags.set(CodeFlags::KEYWORDS, true),
            }
        }
        self.prologue()
    }

    pub(super) fn class_definition(&mut self, id: StmtId, class: &Class) -> Result<()> {
        let name = self.symbols.shared(class.name.symbol);
        let is_generic = !class.type_params.is_empty();
        self.expressions(class.decorators.iter().copied())?;
        self.with_type_params(id, &name, &class.type_params, |this| {
            if is_generic {
                this.access(this.scopes.implicit.type_params, Access::Store);
            }
            let (scope, span) = (this.scopes.owned_by(Owner::Body(id)), this.tree[id].span);
            this.at(span).emit(Op::LoadBuildClass);
            this.decorated_function(scope, &name, &class.decorators, span, |this| this.class_body(class))?;
            this.load_const(Constant::str(&name));
            this.call_class_builder(&class.arguments, is_generic, span)
        })?;
        self.decorate(&class.decorators);
        self.store(class.name);
        Ok(())
    }

    /// Leaves the `__class__` cell if there is one, for `__build_class__` to check.
    fn class_body(&mut self, class: &Class) -> Result<()> {
        let (scope, implicit) = (self.unit.scope, self.scopes.implicit);
        let [class_cell, dict_cell] = [implicit.class, implicit.class_dict]
            .map(|name| Some((scope, name)).filter(|&it| self.scopes.is_captured(it)));
        let start = self.unit.out.span;
        self.prologue()?;
        self.access_namespace("__name__", Access::Load);
        self.access_namespace("__module__", Access::Store);
        self.store_constant("__qualname__", Constant::str(&self.unit.out.code.qualified_name));
        self.store_constant("__firstlineno__", Constant::Int(self.unit.out.code.first_line.into()));
        if !class.type_params.is_empty() {
            self.access(implicit.type_params, Access::Load);
            self.access_namespace("__type_params__", Access::Store);
        }
        if let Some(cell) = dict_cell {
            let variable = self.variable(cell);
            self.emit_all([Op::LoadLocals, Op::StoreDeref { variable }]);
        }
        self.prepare_annotations()?;
        let body = self.store_docstring(&class.body);
        self.block(body)?;
        self.at(start).store_annotate_function("__annotate_func__")?;
        self.tidying();

        let mut attributes: Vec<&str> =
            self.scopes[scope].self_attributes.iter().map(|&name| &self.symbols[name]).collect();
        attributes.sort_compactly_by(Ord::cmp);
        attributes.dedup();
        self.store_constant(
            "__static_attributes__",
            Constant::Tuple(attributes.into_iter().map(Constant::str).collect()),
        );
        for (cell, name) in [(dict_cell, "__classdictcell__"), (class_cell, "__classcell__")] {
            if let Some(variable) = cell.map(|cell| self.variable(cell)) {
                self.emit(Op::LoadFast { variable });
                self.access_namespace(name, Access::Store);
            }
        }
        match class_cell.map(|cell| self.variable(cell)) {
            Some(variable) => self.emit(Op::LoadFast { variable }),
            None => self.load_const(Constant::None),
        }
        Ok(())
    }

    fn store_constant(&mut self, name: &str, value: Constant) {
        self.load_const(value);
        self.access_namespace(name, Access::Store);
    }

    /// Stores a module's or class's docstring, and returns the rest of its body.
    pub(super) fn store_docstring<'b>(&mut self, body: &'b [StmtId]) -> &'b [StmtId] {
        let Some(doc) = self.tree.docstring(body).filter(|_| self.options.optimize < 2) else { return body };
        self.at(self.tree[body[0]].span).store_constant("__doc__", dedent(doc));
        &body[1..]
    }
}

/// A docstring without the indentation that the source gave it.
fn dedent(doc: &[u8]) -> Constant {
    let expand_tabs = |line: &[u8]| {
        line.iter().fold(Vec::new(), |mut wide, &byte| {
            if byte == b'\t' {
                wide.resize((wide.len() | 7) + 1, b' ')
            } else {
                wide.push(byte)
            }
            wide
        })
    };
    let lines: Vec<Vec<u8>> = doc.split(|&byte| byte == b'\n').map(expand_tabs).collect();
    let indent = |line: &[u8]| line.iter().take_while(|&&byte| byte == b' ').count();
    let margin = lines[1..].iter().filter(|line| indent(line) < line.len()).map(|line| indent(line)).min();
    let trimmed = lines.iter().enumerate().map(|(index, line)| {
        &line[indent(line).min(if index == 0 { usize::MAX } else { margin.unwrap_or(0) })..]
    });
    Constant::Str(trimmed.collect::<Vec<_>>().join(&b'\n').into())
}
