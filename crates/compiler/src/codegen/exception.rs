//! `try` and `with`.
//!
//! Entering a protected block costs nothing: the exception table alone says where a failure goes.

use vm_bytecode::{AwaitContext, Constant, ContextMethod, Label, Op};
use vm_syntax::ast::{Handler, Name, StmtId, Try, WithItem};
use vm_syntax::{Result, Span, reject};

use super::control::BlockKind;
use super::name::Access;
use super::{Generator, count};

impl<'a> Generator<'a> {
    /// Generates the code at `entry`, which starts with an exception on top.
    ///
    /// While `handle` runs, that is the exception being handled, and what `PopExcept` needs lies
    /// under it. `handle` must jump away or raise.
    fn handler(&mut self, entry: Label, handle: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let [failed] = self.labels();
        self.bind(entry);
        self.start_handling();
        self.inside(BlockKind::Handling, Some((failed, 1)), handle)?;
        self.tidying().bind(failed);
        self.rotate(2);
        self.emit_all([Op::PopExcept, Op::Propagate]);
        Ok(())
    }

    fn start_handling(&mut self) {
        self.copy(1);
        self.emit(Op::PushExcInfo);
        self.rotate(2);
    }

    pub(super) fn try_statement(&mut self, attempt: &'a Try) -> Result<()> {
        self.emit(Op::Nop);
        if attempt.finally.is_empty() {
            return self.try_except(attempt);
        }
        let [raised, end] = self.labels();
        self.inside(BlockKind::Finally(&attempt.finally), Some((raised, 0)), |this| {
            this.try_except(attempt)
        })?;
        self.finally_copy(&attempt.finally)?;
        self.emit(Op::Jump { to: end });
        self.handler(raised, |this| {
            this.inside(BlockKind::Value, None, |this| this.finally_copy(&attempt.finally))?;
            this.emit(Op::Reraise);
            Ok(())
        })?;
        self.bind(end);
        Ok(())
    }

    /// Generates one of the copies of a `finally` block.
    pub(super) fn finally_copy(&mut self, body: &[StmtId]) -> Result<()> {
        let Some(span) = body.iter().map(|&statement| self.tree[statement].span).reduce(Span::to) else {
            return Ok(());
        };
        let Some(left) = self.finally_bytes_left.checked_sub((span.end - span.start) as usize) else {
            reject!(span, "too many nested 'finally' blocks")
        };
        self.finally_bytes_left = left;
        self.block(body).map(|()| _ = self.tidying())
    }

    fn try_except(&mut self, attempt: &Try) -> Result<()> {
        let Some(first) = attempt.handlers.first() else { return self.block(&attempt.body) };
        let [raised, handled, end] = self.labels();
        self.inside(BlockKind::Protected, Some((raised, 0)), |this| this.block(&attempt.body))?;
        self.block(&attempt.otherwise)?;
        self.tidying().emit(Op::Jump { to: end });
        self.handler(raised, |this| {
            if first.is_star {
                this.star_clauses(&attempt.handlers, handled)?;
            } else {
                attempt.handlers.iter().try_for_each(|clause| this.except_clause(clause, handled))?;
            }
            this.tidying().emit(Op::Reraise);
            Ok(())
        })?;
        self.bind(handled);
        self.emit(Op::PopExcept);
        self.bind(end);
        Ok(())
    }

    fn except_clause(&mut self, clause: &Handler, handled: Label) -> Result<()> {
        let [next] = self.at(clause.span).labels();
        if let Some(class) = clause.class {
            self.copy(1);
            self.apply(Op::CheckExcMatch, class, self.tree[class].span)?;
            self.emit(Op::PopJumpIfFalse { to: next });
        }
        self.clause_body(clause, handled)?;
        self.bind(next);
        Ok(())
    }

    /// Binds or drops the exception on top, runs the clause, and jumps to `done`.
    fn clause_body(&mut self, clause: &Handler, done: Label) -> Result<()> {
        let Some(name) = clause.name else {
            self.emit(Op::PopTop);
            self.block(&clause.body)?;
            self.tidying().emit(Op::Jump { to: done });
            return Ok(());
        };
        let [failed] = self.labels();
        self.store(name);
        self.inside(BlockKind::Binding(name), Some((failed, 0)), |this| this.block(&clause.body))?;
        self.tidying().unbind_exception(name);
        self.emit(Op::Jump { to: done });
        self.bind(failed);
        self.unbind_exception(name);
        self.emit(Op::Propagate);
        Ok(())
    }

    /// The clause may have deleted the name already, so it is bound first.
    pub(super) fn unbind_exception(&mut self, name: Name) {
        self.load_const(Constant::None);
        self.access(name.symbol, Access::Store);
        self.access(name.symbol, Access::Delete);
    }

    /// Jumps to `handled`, or leaves on top what is still to be raised.
    fn star_clauses(&mut self, clauses: &[Handler], handled: Label) -> Result<()> {
        // The stack holds the original exception, a list of what clauses raise, and the unmatched rest.
        self.emit(Op::BuildList { len: count(0) });
        self.copy(2);
        for clause in clauses {
            let [failed, finished, unmatched, next] = self.labels();
            self.optional(clause.class)?;
            self.at(clause.span).emit_all([Op::CheckEgMatch, Op::UnpackSequence { len: count(2) }]);
            self.jump_if_top_is_none(unmatched);
            self.start_handling();
            self.inside(BlockKind::StarClause, Some((failed, 1)), |this| this.clause_body(clause, finished))?;
            self.bind(failed);
            self.append_top_to(4);
            self.bind(finished);
            self.emit_all([Op::PopExcept, Op::Jump { to: next }]);
            self.bind(unmatched);
            self.emit(Op::PopTop);
            self.bind(next);
        }
        let [nothing_left, raise] = self.tidying().labels();
        self.append_top_to(2);
        self.emit(Op::PrepReraiseStar);
        self.jump_if_top_is_none(nothing_left);
        self.emit(Op::Jump { to: raise });
        self.bind(nothing_left);
        self.emit_all([Op::PopTop, Op::Jump { to: handled }]);
        self.bind(raise);
        Ok(())
    }

    fn append_top_to(&mut self, list_depth: usize) {
        self.copy(list_depth);
        self.rotate(2);
        self.emit(Op::ListAppend);
    }

    /// Leaves the value on the stack either way.
    pub(super) fn jump_if_top_is_none(&mut self, to: Label) {
        self.copy(1);
        self.load_const(Constant::None);
        self.emit_all([Op::IsOp { negated: false }, Op::PopJumpIfTrue { to }]);
    }

    pub(super) fn with_statement(
        &mut self,
        is_async: bool,
        items: &[WithItem],
        body: &[StmtId],
    ) -> Result<()> {
        self.require_async(is_async, "with")?;
        let Some((item, inner)) = items.split_first() else { return self.block(body) };
        let span = self.tree[item.manager].span;
        let [raised, suppressed, end] = self.labels();
        let (enter, exit) = if is_async {
            (ContextMethod::AsyncEnter, ContextMethod::AsyncExit)
        } else {
            (ContextMethod::Enter, ContextMethod::Exit)
        };
        self.expression(item.manager)?;
        self.at(span).copy(1);
        self.emit(Op::LoadSpecial { method: exit });
        self.rotate(2);
        self.emit_all([Op::LoadSpecial { method: enter }, Op::CallFunction { len: count(0) }]);
        if is_async {
            self.await_top(AwaitContext::AsyncEnter);
        }
        self.inside(BlockKind::With { is_async, span }, Some((raised, 1)), |this| {
            match item.target {
                Some(target) => this.assign(target)?,
                None => this.emit(Op::PopTop),
            }
            this.with_statement(is_async, inner, body)
        })?;
        self.at(span).exit_normally(is_async);
        self.emit(Op::Jump { to: end });

        self.handler(raised, |this| {
            this.copy(3);
            this.copy(2);
            this.emit(Op::ExitArguments);
            this.load_const(Constant::None);
            this.emit(Op::CallFunctionEx);
            if is_async {
                this.await_top(AwaitContext::AsyncExit);
            }
            this.emit_all([Op::PopJumpIfTrue { to: suppressed }, Op::Propagate]);
            Ok(())
        })?;
        self.bind(suppressed);
        self.emit_all([Op::PopTop, Op::PopExcept, Op::PopTop]);
        self.bind(end);
        Ok(())
    }

    /// Calls the `__exit__` on top with three `None`s.
    pub(super) fn exit_normally(&mut self, is_async: bool) {
        (0..3).for_each(|_| self.load_const(Constant::None));
        self.emit(Op::CallFunction { len: count(3) });
        if is_async {
            self.await_top(AwaitContext::AsyncExit);
        }
        self.emit(Op::PopTop);
    }
}
