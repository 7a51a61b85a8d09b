//! The passes over register code that lowering ends with.

use super::Lowered;
use crate::engine::fusion;
use crate::engine::instruction::{Role, starts, uses};
use crate::engine::isa::{Opcode, starting_opcode};

impl Lowered {
    /// Shortens each of these jumps that leads to another, and makes one that leads to a return that return.
    pub(super) fn thread_jumps(&mut self, jumps: impl DoubleEndedIterator<Item = usize>) {
        // Going from the last, each forward jump to a jump finds that one already shortened.
        for at in jumps.rev() {
            let target = at.wrapping_add_signed(self.words[at].x as isize);
            match self.words[target].general() {
                Opcode::Jump if target > at => self.words[at].x += self.words[target].x,
                Opcode::Return if self.words[at].general() == Opcode::Jump => {
                    (self.words[at], self.origins[at]) = (self.words[target], self.origins[target]);
                }
                _ => {}
            }
        }
    }

    /// Gives each instruction the opcode that it starts as, and marks those that can end a pair.
    pub(super) fn choose_opcodes(&mut self) {
        let (mut at, mut previous) = (0, None);
        while let Some(word) = self.words.get_mut(at) {
            word.opcode = starting_opcode(word) as u16;
            if word.general() == Opcode::Return {
                word.x = self.variables.end as i32;
            }
            if let Some(first) = previous.replace(at) {
                self.words[at].link = fusion::link(&self.words[first], &self.words[at..]);
                let (word, second) = (&self.words[first], &self.words[at]);
                self.words[first].opcode = fusion::paired(word.own(), word, second) as u16;
            }
            at += self.words[at].width();
        }
    }

    /// Whether it keeps to what the loop takes on trust: it names only registers that the frame has, changes no
    /// constant, and jumps only to instructions.
    pub(in crate::engine) fn is_well_formed(&self) -> bool {
        let starts = Vec::from_iter(starts(&self.words));
        let is_start = |at: usize| starts.binary_search(&at).is_ok();
        let is_sound = |&at: &usize| {
            let word = self.words[at];
            let jumps_well =
                word.roles().x != Role::Jump || is_start(at.wrapping_add_signed(word.x as isize));
            jumps_well
                && uses(&self.words[at..]).all(|it| {
                    let register = it.register.into();
                    let is_owned = self.variables.contains(&register) || self.temporaries.contains(&register);
                    is_owned || register < self.temporaries.start && it.role == Role::Read && !it.is_consumed
                })
        };
        starts.iter().all(is_sound) && self.handler_targets.iter().all(|&at| is_start(at as usize))
    }
}
