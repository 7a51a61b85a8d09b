//! Expressions that leave one value on the stack.

use vm_bytecode::{AwaitContext, Constant, Op, Resumption};
use vm_syntax::ast::{ExprId, ExprKind, Name};
use vm_syntax::{Result, Span, reject};

use super::Generator;
use super::name::Access;
use crate::fold::fold;

impl Generator<'_> {
    pub(super) fn expressions(&mut self, expressions: impl IntoIterator<Item = ExprId>) -> Result<()> {
        expressions.into_iter().try_for_each(|expression| self.expression(expression))
    }

    /// The value of the expression, or `None` if there is none.
    pub(super) fn optional(&mut self, expression: Option<ExprId>) -> Result<()> {
        match expression {
            Some(expression) => self.expression(expression)?,
            None => self.load_const(Constant::None),
        }
        Ok(())
    }

    pub(super) fn expression(&mut self, id: ExprId) -> Result<()> {
        let (tree, span) = (self.tree, self.tree[id].span);
        self.guard.check(span)?;
        if let Some(constant) = fold(tree, self.guard, id) {
            self.at(span).load_const(constant);
            return Ok(());
        }
        match &tree[id].kind {
            ExprKind::Literal(_) => unreachable!("a literal always folds"),
            &ExprKind::Name(name) if &self.symbols[name] == "__debug__" => {
                self.load_const(Constant::Bool(self.options.optimize == 0))
            }
            &ExprKind::Name(name) => self.at(span).access(name, Access::Load),
            &ExprKind::Attribute { object, name } => {
                self.expression(object)?;
                let (span, name) = (self.attribute_span(span, name), self.name_index(name.symbol));
                self.at(span).emit(Op::LoadAttr { name });
            }
            &ExprKind::Subscript { object, key } => {
                self.doubt_subscript(object, key);
                self.expression(object)?;
                let is_slice = self.subscript(key)?;
                self.at(span).emit(if is_slice { Op::BinarySlice } else { Op::BinarySubscr });
            }
            ExprKind::Slice(_) => {
                self.subscript(id)?;
                self.at(span).emit(Op::BuildSlice);
            }
            ExprKind::Starred(_) => reject!(span, "can't use starred expression here"),
            ExprKind::Call { callee, arguments } => self.call(*callee, arguments, span)?,
            &ExprKind::Unary { op, operand } => self.apply(Op::UnaryOp { op }, operand, span)?,
            &ExprKind::Not(operand) => self.apply(Op::UnaryNot, operand, span)?,
            ExprKind::Binary { .. } => self.operator_chain(id)?,
            ExprKind::Compare { first, rest } => self.comparison(*first, rest, span)?,
            ExprKind::And(operands) => self.short_circuit(operands, false, span)?,
            ExprKind::Or(operands) => self.short_circuit(operands, true, span)?,
            &ExprKind::Conditional { test, then, otherwise } => {
                let [second, end] = self.labels();
                self.jump_if(test, false, second)?;
                self.expression(then)?;
                self.emit(Op::Jump { to: end });
                self.bind(second);
                self.expression(otherwise)?;
                self.at(span).bind(end);
            }
            &ExprKind::Named { target, value } => {
                self.expression(value)?;
                self.copy(1);
                self.store(target);
            }
            ExprKind::Lambda { params, body } => self.lambda(id, params, *body)?,
            ExprKind::Tuple(items) => self.tuple(items, span)?,
            ExprKind::List(items) => self.list(items, span)?,
            ExprKind::Set(items) => self.set(items, span)?,
            ExprKind::Dict(entries) => self.dict(entries, span)?,
            ExprKind::Comprehension(comprehension) => self.comprehension(id, comprehension)?,
            &ExprKind::Await(awaitable) => {
                self.expression(awaitable)?;
                self.at(span).await_top(AwaitContext::Await);
            }
            &ExprKind::Yield(value) => {
                self.at(span).optional(value)?;
                self.at(span).yield_top();
            }
            ExprKind::YieldFrom(_) if self.scopes[self.unit.scope].is_async => {
                reject!(span, "'yield from' inside async function")
            }
            &ExprKind::YieldFrom(source) => {
                self.apply(Op::GetYieldFromIter, source, span)?;
                self.delegate_to_top();
            }
            ExprKind::FString(parts) => self.formatted_string(parts, span)?,
            ExprKind::TString(parts) => self.template_string(parts, span)?,
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, op: Op, operand: ExprId, span: Span) -> Result<()> {
        self.expression(operand)?;
        self.at(span).emit(op);
        Ok(())
    }

    pub(super) fn await_top(&mut self, context: AwaitContext) {
        self.emit(Op::GetAwaitable { context });
        self.delegate_to_top();
    }

    pub(super) fn yield_top(&mut self) {
        self.emit_all([Op::YieldValue, Op::Resume { after: Resumption::Yield }]);
    }

    fn delegate_to_top(&mut self) {
        self.emit_all([Op::YieldFrom, Op::Resume { after: Resumption::Delegation }]);
    }

    /// In a chain over several lines, an error is reported on the attribute's own line.
    pub(super) fn attribute_span(&self, whole: Span, name: Name) -> Span {
        if self.line_of(whole.start) == self.line_of(name.span.start) { whole } else { name.span.to(whole) }
    }

    /// Pushes a key, or the three parts of a slice. Tells whether it was a slice.
    pub(super) fn subscript(&mut self, key: ExprId) -> Result<bool> {
        match self.tree[key].kind {
            ExprKind::Slice(parts) => {
                parts.into_iter().try_for_each(|part| self.optional(part)).map(|()| true)
            }
            _ => self.expression(key).map(|()| false),
        }
    }

    /// `a + b + c + ...` leans left to any depth, so it is walked without recursion.
    fn operator_chain(&mut self, last: ExprId) -> Result<()> {
        let (mut steps, mut first) = (Vec::new(), last);
        while let ExprKind::Binary { left, op, right } = self.tree[first].kind
            && (first == last || fold(self.tree, self.guard, first).is_none())
        {
            steps.push((op, right, self.tree[first].span));
            first = left;
        }
        self.expression(first)?;
        steps.into_iter().rev().try_for_each(|(op, right, span)| self.apply(Op::BinaryOp { op }, right, span))
    }
}
