//! Comprehensions, which run in the code around them, and generator expressions, which do not.

use vm_bytecode::{Constant, Op};
use vm_syntax::ast::{Clause, Collection, Comprehension, ExprId};
use vm_syntax::{Result, Span};

use super::{Generator, count};
use crate::scope::Owner;

impl Generator<'_> {
    pub(super) fn comprehension(&mut self, id: ExprId, comprehension: &Comprehension) -> Result<()> {
        let (scope, span) = (self.scopes.owned_by(Owner::Expression(id)), self.tree[id].span);
        let first = &comprehension.clauses[0];
        let empty = match comprehension.collection {
            Collection::List => Op::BuildList { len: count(0) },
            Collection::Set => Op::BuildSet { len: count(0) },
            Collection::Dict { .. } => Op::BuildMap { len: count(0) },
            Collection::Generator => {
                self.function(scope, "<genexpr>", span, |this| {
                    let variable = this.hidden_parameter(".0");
                    this.prologue()?;
                    this.emit(Op::LoadFast { variable });
                    this.clauses(comprehension, &comprehension.clauses, span)?;
                    this.load_const(Constant::None);
                    Ok(())
                })?;
                self.iterator(first.iterable, first.is_async)?;
                self.at(span).emit(Op::CallFunction { len: count(1) });
                return Ok(());
            }
        };
        self.at(span).emit(empty);
        self.iterator(first.iterable, first.is_async)?;
        let outer = std::mem::replace(&mut self.unit.scope, scope);
        // A cell that an exception left behind must not end up inside the new one.
        self.clear_variables(self.scopes[scope].cells.iter());
        self.make_cells();
        self.clauses(comprehension, &comprehension.clauses, span)?;
        self.at(span);
        self.clear_variables(self.scopes[scope].names.iter());
        self.unit.scope = outer;
        Ok(())
    }

    fn clear_variables<'n>(&mut self, names: impl Iterator<Item = &'n vm_syntax::Symbol>) {
        let (scopes, scope) = (self.scopes, self.unit.scope);
        for &name in names.filter(|&&name| scopes[scope].binds(name)) {
            let variable = self.variable((scope, name));
            self.emit(Op::ClearFast { variable });
        }
    }

    /// Loops over the iterator on top, which belongs to the first of `clauses`.
    fn clauses(&mut self, comprehension: &Comprehension, clauses: &[Clause], span: Span) -> Result<()> {
        self.guard.check(span)?;
        let Some((clause, inner)) = clauses.split_first() else { return self.element(comprehension, span) };
        self.iteration(clause.is_async, self.tree[clause.iterable].span, |this, next| {
            this.assign(clause.target)?;
            clause.conditions.iter().try_for_each(|&condition| this.jump_if(condition, false, next))?;
            inner.first().map_or(Ok(()), |inner| this.iterator(inner.iterable, inner.is_async))?;
            this.clauses(comprehension, inner, span)
        })
    }

    fn element(&mut self, comprehension: &Comprehension, span: Span) -> Result<()> {
        let element = comprehension.element;
        if comprehension.collection == Collection::Generator {
            self.expression(element)?;
            self.at(self.tree[element].span).yield_top();
            self.emit(Op::PopTop);
            return Ok(());
        }
        self.copy(comprehension.clauses.len() + 1);
        match comprehension.collection {
            Collection::Dict { key } => {
                self.expression(key).and_then(|()| self.apply(Op::MapAdd, element, span))
            }
            Collection::Set => self.apply(Op::SetAdd, element, self.tree[element].span),
            _ => self.apply(Op::ListAppend, element, self.tree[element].span),
        }
    }
}
