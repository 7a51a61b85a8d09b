//! Comparisons, `and`, `or`, and expressions whose only use is to decide a jump.

use vm_bytecode::{Constant, Label, Op};
use vm_syntax::ast::{Comparison, ExprId, ExprKind};
use vm_syntax::{Result, Span};

use super::Generator;
use crate::fold::{fold, fold_all, truth};

pub(super) const fn pop_jump_if(truth: bool, to: Label) -> Op {
    if truth { Op::PopJumpIfTrue { to } } else { Op::PopJumpIfFalse { to } }
}

impl Generator<'_> {
    /// Jumps if the truth of `test` is `when`, asking each operand for its truth at most once.
    pub(super) fn jump_if(&mut self, test: ExprId, when: bool, to: Label) -> Result<()> {
        let (node, span) = (&self.tree[test].kind, self.tree[test].span);
        self.guard.check(span)?;
        if let Some(known) = fold(self.tree, self.guard, test).as_ref().and_then(truth) {
            self.at(span).emit(if known == when { Op::Jump { to } } else { Op::Nop });
            return Ok(());
        }
        let [past] = self.labels();
        match node {
            ExprKind::Not(operand) => self.jump_if(*operand, !when, to)?,
            ExprKind::And(operands) | ExprKind::Or(operands) if let [earlier @ .., last] = &operands[..] => {
                let decisive = matches!(node, ExprKind::Or(_));
                let decided = if decisive == when { to } else { past };
                earlier.iter().try_for_each(|&operand| self.jump_if(operand, decisive, decided))?;
                self.jump_if(*last, when, to)?;
            }
            ExprKind::Compare { first, rest } if rest.len() > 1 => {
                let [failed] = self.labels();
                self.comparison_chain(*first, rest, span, |this| this.emit(pop_jump_if(false, failed)))?;
                self.emit_all([pop_jump_if(when, to), Op::Jump { to: past }]);
                self.bind(failed);
                self.emit_all([Op::PopTop, Op::Jump { to: if when { past } else { to } }]);
            }
            _ => self.apply(pop_jump_if(when, to), test, span)?,
        }
        self.bind(past);
        Ok(())
    }

    /// Leaves the first operand whose truth is `decisive`, or else the last.
    pub(super) fn short_circuit(&mut self, operands: &[ExprId], decisive: bool, span: Span) -> Result<()> {
        let [end] = self.labels();
        for (index, &operand) in operands.iter().enumerate() {
            if index > 0 {
                self.at(span).copy(1);
                self.emit_all([pop_jump_if(decisive, end), Op::PopTop]);
            }
            self.expression(operand)?;
        }
        self.at(span).bind(end);
        Ok(())
    }

    pub(super) fn comparison(
        &mut self,
        first: ExprId,
        rest: &[(Comparison, ExprId)],
        span: Span,
    ) -> Result<()> {
        let [failed, end] = self.labels();
        self.comparison_chain(first, rest, span, |this| {
            this.copy(1);
            this.emit_all([pop_jump_if(false, failed), Op::PopTop]);
        })?;
        if rest.len() > 1 {
            self.emit(Op::Jump { to: end });
            self.bind(failed);
            self.rotate(2);
            self.emit(Op::PopTop);
            self.bind(end);
        }
        Ok(())
    }

    /// `check` consumes each result but the last, which lies on the operand that the next link needs.
    fn comparison_chain(
        &mut self,
        first: ExprId,
        rest: &[(Comparison, ExprId)],
        span: Span,
        check: impl Fn(&mut Self),
    ) -> Result<()> {
        self.expression(first)?;
        let mut left = first;
        for (index, &(comparison, right)) in rest.iter().enumerate() {
            let is_last = index + 1 == rest.len();
            match comparison {
                Comparison::In { .. } if is_last => self.read_only_iterable(right)?,
                _ => self.expression(right)?,
            }
            self.at(span);
            if !is_last {
                self.copy(1);
                self.rotate(3);
            }
            self.emit(match comparison {
                Comparison::Order(op) => Op::CompareOp { op },
                Comparison::Is { negated } => Op::IsOp { negated },
                Comparison::In { negated } => Op::ContainsOp { negated },
            });
            if let Comparison::Is { negated } = comparison {
                self.doubt_identity([left, right], negated, span);
            }
            if !is_last {
                check(self);
            }
            left = right;
        }
        Ok(())
    }

    /// An operand that is only iterated or searched, so that a constant display need not be rebuilt.
    pub(super) fn read_only_iterable(&mut self, id: ExprId) -> Result<()> {
        let constant = match &self.tree[id].kind {
            ExprKind::List(items) => fold_all(self.tree, self.guard, items).map(Constant::Tuple),
            ExprKind::Set(items) => fold_all(self.tree, self.guard, items).map(Constant::FrozenSet),
            _ => None,
        };
        match constant {
            Some(constant) => self.at(self.tree[id].span).load_const(constant),
            None => self.expression(id)?,
        }
        Ok(())
    }
}
