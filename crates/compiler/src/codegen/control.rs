//! Branches and loops, and leaving blocks early with `break`, `continue` and `return`.

use vm_bytecode::{AwaitContext, Label, Op};
use vm_syntax::ast::{ExprId, For, Name, StmtId};
use vm_syntax::{Result, Span, reject};

use super::Generator;
use crate::emitter::Protection;
use crate::scope::ScopeKind;

const MAX_NESTED_BLOCKS: usize = 64;

/// Something around the current statement that an early exit has to tidy up.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    kind: BlockKind<'a>,
    /// Where exceptions go outside it.
    outer: Option<Protection>,
}

#[derive(Clone, Copy)]
pub(super) enum BlockKind<'a> {
    Loop {
        next: Label,
        end: Label,
        has_iterator: bool,
    },
    /// A `try` body, which needs nothing more than the end of its protection.
    Protected,
    /// Code that `finally` must follow.
    Finally(&'a [StmtId]),
    /// An exception is being handled, and what `PopExcept` needs is on the stack.
    Handling,
    /// An `except ... as name` clause.
    Binding(Name),
    StarClause,
    /// The context manager's `__exit__` is on the stack.
    With {
        is_async: bool,
        span: Span,
    },
    /// A `finally` block, over an exception or a result on the stack that an early exit abandons.
    Value,
}

impl<'a> Generator<'a> {
    /// Generates `body` inside a block. Exceptions go to `handler`, if given, with the top `above`
    /// values dropped from the stack as it is now.
    pub(super) fn inside(
        &mut self,
        kind: BlockKind<'a>,
        handler: Option<(Label, u32)>,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.unit.blocks.len() == MAX_NESTED_BLOCKS {
            reject!(self.unit.out.span, "too many statically nested blocks");
        }
        let out = &mut self.unit.out;
        let outer = out.protection;
        out.protection = handler
            .map(|(target, above)| Protection { target, depth: out.depth.saturating_sub(above) })
            .or(outer);
        self.unit.blocks.push(Block { kind, outer });
        body(self)?;
        self.unit.blocks.pop();
        self.unit.out.protection = outer;
        Ok(())
    }

    /// Tidies up after one block. `keep_top` says that a value to be returned lies above its own.
    pub(super) fn tidy(&mut self, kind: BlockKind<'a>, keep_top: bool) -> Result<()> {
        let raise_own = |this: &mut Self| keep_top.then(|| this.rotate(2));
        match kind {
            BlockKind::Protected | BlockKind::Loop { has_iterator: false, .. } => {}
            BlockKind::Value | BlockKind::Loop { .. } => {
                raise_own(self);
                self.emit(Op::PopTop);
            }
            BlockKind::Finally(body) if keep_top => {
                self.inside(BlockKind::Value, None, |this| this.finally_copy(body))?
            }
            BlockKind::Finally(body) => self.finally_copy(body)?,
            BlockKind::Handling => {
                raise_own(self);
                self.emit(Op::PopExcept);
            }
            BlockKind::Binding(name) => self.unbind_exception(name),
            BlockKind::StarClause => reject!(
                self.unit.out.span,
                "'break', 'continue' and 'return' cannot appear in an except* block"
            ),
            BlockKind::With { is_async, span } => {
                raise_own(self.at(span));
                self.exit_normally(is_async);
                self.tidying();
            }
        }
        Ok(())
    }

    /// Tidies up the blocks beyond the first `kept`, emits `exit`, and goes back inside them.
    fn exit_through(&mut self, kept: usize, keep_top: bool, exit: Op) -> Result<()> {
        let (blocks, protection) = (self.unit.blocks.clone(), self.unit.out.protection);
        // The statement's own line must run before those that it leaves through.
        if blocks[kept..].iter().any(|it| matches!(it.kind, BlockKind::Finally(_) | BlockKind::With { .. })) {
            self.emit(Op::Nop);
        }
        for block in blocks[kept..].iter().rev() {
            self.unit.blocks.pop();
            self.unit.out.protection = block.outer;
            self.tidy(block.kind, keep_top)?;
        }
        self.emit(exit);
        (self.unit.blocks, self.unit.out.protection) = (blocks, protection);
        Ok(())
    }

    /// Warns if the statement is in a `finally` block, and not in a loop inside that.
    fn doubt_exit(&mut self, keyword: &str, span: Span) {
        let mut kinds = self.unit.blocks.iter().map(|block| block.kind);
        if let Some(BlockKind::Value) =
            kinds.rfind(|kind| matches!(kind, BlockKind::Value | BlockKind::Loop { .. }))
        {
            self.warn(span, format!("'{keyword}' in a 'finally' block"));
        }
    }

    pub(super) fn leave_loop(&mut self, is_break: bool, span: Span) -> Result<()> {
        self.doubt_exit(if is_break { "break" } else { "continue" }, span);
        for (index, block) in self.unit.blocks.iter().enumerate().rev() {
            if let BlockKind::Loop { next, end, .. } = block.kind {
                return self.exit_through(
                    index + usize::from(!is_break),
                    false,
                    Op::Jump { to: if is_break { end } else { next } },
                );
            } else if let BlockKind::StarClause = block.kind {
                return self.at(span).tidy(BlockKind::StarClause, false);
            }
        }
        reject!(span, "{}", if is_break { "'break' outside loop" } else { "'continue' not properly in loop" })
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let scope = &self.scopes[self.unit.scope];
        if scope.kind != ScopeKind::Function {
            reject!(span, "'return' outside function");
        } else if value.is_some() && scope.is_async && scope.is_generator {
            reject!(span, "'return' with value in async generator");
        }
        self.doubt_exit("return", span);
        self.optional(value)?;
        self.at(span).exit_through(0, true, Op::ReturnValue)
    }

    pub(super) fn if_statement(
        &mut self,
        branches: &[(ExprId, Vec<StmtId>)],
        otherwise: &[StmtId],
    ) -> Result<()> {
        let [end] = self.labels();
        for (index, (test, body)) in branches.iter().enumerate() {
            let [next] = self.labels();
            self.jump_if(*test, false, next)?;
            self.block(body)?;
            if index + 1 < branches.len() || !otherwise.is_empty() {
                self.tidying().emit(Op::Jump { to: end });
            }
            self.bind(next);
        }
        self.block(otherwise)?;
        self.bind(end);
        Ok(())
    }

    /// The test is repeated at the bottom, so that a turn of the loop takes one jump.
    pub(super) fn while_loop(&mut self, test: ExprId, body: &[StmtId], otherwise: &[StmtId]) -> Result<()> {
        let [top, next, exhausted, end] = self.labels();
        self.jump_if(test, false, exhausted)?;
        self.bind(top);
        self.inside(BlockKind::Loop { next, end, has_iterator: false }, None, |this| this.block(body))?;
        self.bind(next);
        self.jump_if(test, true, top)?;
        self.bind(exhausted);
        self.block(otherwise)?;
        self.bind(end);
        Ok(())
    }

    pub(super) fn require_async(&self, is_async: bool, statement: &str) -> Result<()> {
        if is_async && !self.scopes[self.unit.scope].is_async {
            reject!(self.unit.out.span, "'async {statement}' outside async function");
        }
        Ok(())
    }

    pub(super) fn for_loop(&mut self, for_loop: &For) -> Result<()> {
        self.require_async(for_loop.is_async, "for")?;
        let [end] = self.labels();
        self.iterator(for_loop.iterable, for_loop.is_async)?;
        self.iteration(for_loop.is_async, self.tree[for_loop.iterable].span, |this, next| {
            this.assign(for_loop.target)?;
            this.inside(BlockKind::Loop { next, end, has_iterator: true }, None, |this| {
                this.block(&for_loop.body)
            })
        })?;
        self.block(&for_loop.otherwise)?;
        self.bind(end);
        Ok(())
    }

    pub(super) fn iterator(&mut self, iterable: ExprId, is_async: bool) -> Result<()> {
        if is_async {
            self.expression(iterable)?
        } else {
            self.read_only_iterable(iterable)?
        }
        self.at(self.tree[iterable].span).emit(if is_async { Op::GetAiter } else { Op::GetIter });
        Ok(())
    }

    /// Loops over the iterator on top, and pops it. `body` finds an item on top, and is told where
    /// the next turn starts.
    pub(super) fn iteration(
        &mut self,
        is_async: bool,
        span: Span,
        body: impl FnOnce(&mut Self, Label) -> Result<()>,
    ) -> Result<()> {
        let [next, exhausted] = self.labels();
        self.bind(next);
        if is_async {
            self.at(span).inside(BlockKind::Protected, Some((exhausted, 0)), |this| {
                this.copy(1);
                this.emit(Op::GetAnext);
                this.await_top(AwaitContext::AsyncNext);
                Ok(())
            })?;
        } else {
            self.at(span).emit(Op::ForIter { to: exhausted });
        }
        body(self, next)?;
        self.tidying().emit(Op::Jump { to: next });
        self.at(span).bind(exhausted);
        if is_async {
            self.emit(Op::EndAsyncFor);
        }
        Ok(())
    }
}
