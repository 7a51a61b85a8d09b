//! Type parameters and `type` aliases.

use vm_bytecode::{Constant, FunctionAttribute, Intrinsic, Op};
use vm_syntax::Result;
use vm_syntax::ast::{ExprId, ExprKind, Name, StmtId, TypeParam, TypeParamKind};

use super::name::Access;
use super::{Generator, count};
use crate::scope::Owner;

impl Generator<'_> {
    /// Runs `define`, which leaves one value. With type parameters it runs in a function that binds
    /// them, and finds their tuple on top.
    pub(super) fn with_type_params(
        &mut self,
        id: StmtId,
        name: &str,
        params: &[TypeParam],
        define: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if params.is_empty() {
            return define(self);
        }
        let scope = self.scopes.owned_by(Owner::TypeParams(id));
        self.function(scope, &format!("<generic parameters of {name}>"), self.tree[id].span, |this| {
            this.prologue()?;
            params.iter().try_for_each(|param| this.type_param(param))?;
            this.emit(Op::BuildTuple { len: count(params.len()) });
            define(this)
        })?;
        self.emit(Op::CallFunction { len: count(0) });
        Ok(())
    }

    /// Calls the intrinsic with the name and evaluators for the bound, the constraints and the default.
    fn type_param(&mut self, param: &TypeParam) -> Result<()> {
        let which = match param.kind {
            TypeParamKind::TypeVar => Intrinsic::TypeVar,
            TypeParamKind::TypeVarTuple => Intrinsic::TypeVarTuple,
            TypeParamKind::ParamSpec => Intrinsic::ParamSpec,
        };
        self.at(param.name.span).emit(Op::LoadIntrinsic { which });
        self.load_const(Constant::str(&self.symbols[param.name.symbol]));
        let constraints = param.bound.filter(|&bound| matches!(self.tree[bound].kind, ExprKind::Tuple(_)));
        for value in [param.bound.filter(|_| constraints.is_none()), constraints, param.default] {
            match value {
                Some(value) => self.lazy(param.name, value)?,
                None => self.load_const(Constant::None),
            }
        }
        self.emit(Op::CallFunction { len: count(4) });
        self.copy(1);
        self.store(param.name);
        Ok(())
    }

    /// Pushes an evaluator whose `format` defaults to the plain value.
    fn lazy(&mut self, name: Name, value: ExprId) -> Result<()> {
        self.load_const(Constant::Tuple([Constant::Int(1)].into()));
        let (scope, name) = (self.scopes.owned_by(Owner::Lazy(value)), self.symbols.shared(name.symbol));
        self.evaluator(scope, &name, self.tree[value].span, |this| this.type_expression(value))?;
        self.set_attributes([FunctionAttribute::Defaults]);
        Ok(())
    }

    /// Pushes `Generic[...]` over the type parameters of the class being defined.
    pub(super) fn generic_base(&mut self) {
        self.emit(Op::LoadIntrinsic { which: Intrinsic::Generic });
        self.access(self.scopes.implicit.type_params, Access::Load);
        self.emit(Op::CallFunction { len: count(1) });
    }

    pub(super) fn type_alias(
        &mut self,
        id: StmtId,
        name: Name,
        params: &[TypeParam],
        value: ExprId,
    ) -> Result<()> {
        let text = self.symbols.shared(name.symbol);
        self.with_type_params(id, &text, params, |this| {
            if params.is_empty() {
                this.load_const(Constant::Tuple([].into()));
            }
            this.emit(Op::LoadIntrinsic { which: Intrinsic::TypeAlias });
            this.load_const(Constant::str(&text));
            this.copy(3);
            this.lazy(name, value)?;
            this.emit(Op::CallFunction { len: count(3) });
            this.rotate(2);
            this.emit(Op::PopTop);
            Ok(())
        })?;
        self.store(name);
        Ok(())
    }
}
