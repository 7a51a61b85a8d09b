//! What lowering does for `engine::watch`.

use vm_bytecode::{Op, Resumption};

use super::Lowering;
use super::analysis::Arrival;
use crate::engine::instruction::Instruction;
use crate::engine::isa::Opcode;
use crate::tracing::{Event, Events};

pub enum Form<'a> {
    Plain,
    /// The same, and each boundary is shown to this as it is passed.
    Observed(&'a mut dyn FnMut(Boundary)),
    /// Nothing is fused, and before each stack instruction the stack is settled and there is a `Watch`. The temporaries
    /// reach to `end`, which the plain form gave.
    Watched {
        end: usize,
    },
}

impl Form<'_> {
    pub(super) fn is_watched(&self) -> bool {
        matches!(self, Self::Watched { .. })
    }
}

/// A word of the plain form at which a frame is between two stack instructions. One word can be several.
pub struct Boundary<'a> {
    pub word: usize,
    /// The stack instruction that comes next.
    pub index: usize,
    /// For a frame that comes straight on: the stack instruction that it has run, with any up to `index` fused into
    /// it, and the register of each entry of the stack. `None` for one that jumps here, whose stack is settled.
    pub fall: Option<(usize, &'a [usize])>,
}

impl Lowering<'_> {
    pub(super) fn note_fall(&mut self) {
        if let Form::Observed(observer) = &mut self.form {
            let fall = Some((self.index, &self.stack[..]));
            observer(Boundary { word: self.out.words.len(), index: self.next, fall });
        }
    }

    pub(super) fn note_target(&mut self, index: usize) {
        if let Form::Observed(observer) = &mut self.form {
            observer(Boundary { word: self.out.words.len(), index, fall: None });
        }
    }

    pub(super) fn emit_watch(&mut self, arrival: Arrival) {
        if self.form.is_watched() && self.index >= self.code.prologue_len() {
            let (c, y) = (arrival.depth as u16, arrival.is_target.into());
            let x = self.possible_events(arrival).0 as i32;
            self.emit(Instruction { c, x, y, ..Instruction::new(Opcode::Watch) });
        }
    }

    /// The events that the `Watch` of this instruction may have to report, or to leave its position for.
    fn possible_events(&self, arrival: Arrival) -> Events {
        let (code, index) = (self.code, self.index);
        let own = match code.ops[index] {
            Op::Resume { after: Resumption::Call } => Event::Start | Event::Line,
            Op::Resume { after: Resumption::Yield } => Event::Resume | Event::Line,
            Op::ReturnValue => Event::Return.into(),
            Op::YieldValue => Event::Yield.into(),
            Op::Jump { .. } | Op::JumpBackward { .. } => Event::Jump.into(),
            op if op.flow().target.is_some() => Events::BRANCHES,
            op if op.is_call() => Event::Call.into(),
            _ => Events::NONE,
        };
        let before = index.checked_sub(1);
        let inherited = match before.map(|before| code.ops[before]) {
            _ if arrival.is_target => Events::BRANCHES | Event::Line | Event::Call,
            Some(Op::Resume { after: Resumption::Call }) => Event::Line.into(),
            Some(op) if op.flow().target.is_some() => Events::BRANCHES,
            Some(op) if op.is_call() => Event::Call.into(),
            _ => Events::NONE,
        };
        let changes_line = before.is_none_or(|it| code.positions[it].line != code.positions[index].line);
        own | inherited | Event::Instruction | if changes_line { Event::Line.into() } else { Events::NONE }
    }
}
