//! Annotations, which are compiled into `__annotate__` functions and evaluated only on demand.

use vm_bytecode::{CompareOp, Constant, Intrinsic, Op};
use vm_syntax::ast::{ExprId, ExprKind, Function, StmtId, StmtKind};
use vm_syntax::unparse::{Style, Unparser};
use vm_syntax::{Result, Span};

use super::name::Access;
use super::{Generator, count};
use crate::scope::{Owner, ScopeId};

/// The last of `annotationlib`'s formats that compiled code provides itself.
const VALUE_WITH_FAKE_GLOBALS: i64 = 2;

impl Generator<'_> {
    /// Pushes a function of `format` whose result `evaluate` leaves.
    pub(super) fn evaluator(
        &mut self,
        scope: ScopeId,
        name: &str,
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.function(scope, name, span, |this| {
            // The annotations themselves may use a variable called `format`.
            let variable = this.hidden_parameter(".format");
            let code = &mut this.unit.out.code;
            (code.positional_only_count, code.variables[0].name) = (1, "format".into());
            this.prologue()?;
            let [supported] = this.labels();
            this.emit(Op::LoadFast { variable });
            this.load_const(Constant::Int(VALUE_WITH_FAKE_GLOBALS));
            this.emit_all([
                Op::CompareOp { op: CompareOp::Gt },
                Op::PopJumpIfFalse { to: supported },
                Op::LoadIntrinsic { which: Intrinsic::NotImplementedError },
                Op::RaiseVarargs { len: count(1) },
            ]);
            this.bind(supported);
            evaluate(this)
        })
    }

    /// An annotation or a type parameter's default, where `*x` means the one item of `x`.
    pub(super) fn type_expression(&mut self, value: ExprId) -> Result<()> {
        match self.starred(value) {
            Some(inner) => self.apply(Op::UnpackSequence { len: count(1) }, inner, self.tree[value].span),
            None => self.expression(value),
        }
    }

    pub(super) fn spelling(&self, expression: ExprId) -> Result<String> {
        let (source, tree, symbols) = (self.source, self.tree, &self.symbols);
        let (check_depth, size) = (&|span| self.guard.check(span), crate::size_of_input(source, tree));
        Unparser { source, tree, symbols, check_depth, size, style: Style::Annotation }.text(expression)
    }

    fn annotation_text(&self, annotation: ExprId) -> Result<Constant> {
        self.spelling(annotation).map(|text| Constant::str(&text))
    }

    /// Adds an entry to the dict on top.
    fn add_annotation(&mut self, name: Constant, annotation: ExprId) -> Result<()> {
        self.copy(1);
        self.load_const(name);
        if self.options.future_annotations {
            self.load_const(self.annotation_text(annotation)?)
        } else {
            self.type_expression(annotation)?
        }
        self.emit(Op::MapAdd);
        Ok(())
    }

    /// Pushes a function's `__annotate__`, and tells whether it has one.
    pub(super) fn signature_annotations(&mut self, id: StmtId, function: &Function) -> Result<bool> {
        let params = function.params.iter().filter_map(|param| Some((param.name.symbol, param.annotation?)));
        let annotations: Vec<_> =
            params.chain(function.returns.map(|returns| (self.symbols.intern("return"), returns))).collect();
        if annotations.is_empty() || !self.options.keep_annotations {
            return Ok(false);
        }
        self.evaluator(
            self.scopes.owned_by(Owner::Signature(id)),
            "__annotate__",
            self.tree[id].span,
            |this| {
                this.emit(Op::BuildMap { len: count(0) });
                annotations.into_iter().try_for_each(|(name, annotation)| {
                    let name = this.mangled_text(name);
                    this.add_annotation(name, annotation)
                })
            },
        )?;
        Ok(true)
    }

    /// Starts the body of a module or class.
    pub(super) fn prepare_annotations(&mut self) -> Result<()> {
        let run = (self.unit.scope, self.scopes.implicit.annotations_run);
        if self.scopes.is_captured(run) {
            let variable = self.variable(run);
            self.emit_all([Op::BuildSet { len: count(0) }, Op::StoreDeref { variable }]);
        } else if self.options.future_annotations && !self.scopes[self.unit.scope].annotated.is_empty() {
            self.emit(Op::SetupAnnotations);
        }
        Ok(())
    }

    /// Stores the function that evaluates a module's or class's annotations, if it has any.
    pub(super) fn store_annotate_function(&mut self, name: &str) -> Result<()> {
        let (owner, span) = (self.unit.scope, self.unit.out.span);
        let annotated = &self.scopes[owner].annotated;
        if annotated.is_empty() || self.options.future_annotations {
            return Ok(());
        }
        self.evaluator(self.scopes.owned_by(Owner::Annotations(owner)), "__annotate__", span, |this| {
            this.emit(Op::BuildMap { len: count(0) });
            for &(statement, may_be_skipped) in annotated {
                let StmtKind::AnnAssign { target, annotation, .. } = this.tree[statement].kind else {
                    continue;
                };
                let ExprKind::Name(name) = this.tree[target].kind else { continue };
                let [skipped] = this.labels();
                if may_be_skipped {
                    let variable = this.variable((owner, this.scopes.implicit.annotations_run));
                    this.load_const(this.statement_mark(statement));
                    this.emit_all([
                        Op::LoadDeref { variable },
                        Op::ContainsOp { negated: false },
                        Op::PopJumpIfFalse { to: skipped },
                    ]);
                }
                let name = this.mangled_text(name);
                this.add_annotation(name, annotation)?;
                this.bind(skipped);
            }
            Ok(())
        })?;
        self.access_namespace(name, Access::Store);
        Ok(())
    }

    /// What stands for an annotated assignment in the set of those that have run.
    fn statement_mark(&self, statement: StmtId) -> Constant {
        Constant::Int(self.tree[statement].span.start.into())
    }

    pub(super) fn annotated_assignment(
        &mut self,
        id: StmtId,
        target: ExprId,
        annotation: ExprId,
        value: Option<ExprId>,
    ) -> Result<()> {
        match value {
            Some(value) => self.assignment(&[target], value)?,
            None => (0..self.place_parts(target)?).for_each(|_| self.emit(Op::PopTop)),
        }
        let annotated = &self.scopes[self.unit.scope].annotated;
        let found = annotated.binary_search_by_key(&self.tree[id].span.start, |&(statement, _)| {
            self.tree[statement].span.start
        });
        let (Ok(position), ExprKind::Name(name)) = (found, &self.tree[target].kind) else { return Ok(()) };
        if self.options.future_annotations {
            let name = self.mangled_text(*name);
            self.load_const(self.annotation_text(annotation)?);
            self.access_namespace("__annotations__", Access::Load);
            self.load_const(name);
            self.emit(Op::StoreSubscr);
        } else if annotated[position].1 {
            let variable = self.variable((self.unit.scope, self.scopes.implicit.annotations_run));
            self.emit(Op::LoadDeref { variable });
            self.load_const(self.statement_mark(id));
            self.emit(Op::SetAdd);
        }
        Ok(())
    }
}
