//! The operand stack, as lowering sees it: each entry names the register that holds its value.
//!
//! Pushing a variable or a constant, copying and rotating emit nothing. A temporary is owned by
//! the entries that name it, and the instruction that pops the last of them consumes it, so a dead
//! temporary never holds a reference. Where paths meet, entry `n` is *settled* in temporary `n`.

use super::Lowering;
use crate::engine::instruction::{CONSUMED, Instruction, Register};
use crate::engine::isa::Opcode;

#[derive(Clone, Copy, Default)]
pub struct Operand {
    pub register: Register,
    pub is_consumed: bool,
}

impl Operand {
    pub fn listed(self) -> u16 {
        self.register | if self.is_consumed { CONSUMED } else { 0 }
    }

    pub fn flag(self, flag: u8) -> u8 {
        if self.is_consumed { flag } else { 0 }
    }
}

impl Lowering<'_> {
    #[inline]
    fn uses(&mut self, register: usize) -> &mut u32 {
        if register >= self.uses.len() {
            std::hint::cold_path();
            self.uses.resize(register + 1, 0);
        }
        &mut self.uses[register]
    }

    pub(super) fn is_on_stack(&mut self, register: usize) -> bool {
        *self.uses(register) > 0
    }

    pub(super) fn push(&mut self, register: usize) {
        *self.uses(register) += 1;
        self.stack.push(register);
    }

    /// A temporary that holds nothing, from `position`'s own upwards.
    fn vacant(&mut self, position: usize) -> usize {
        let mut register = self.first_temporary + position;
        while self.is_on_stack(register) {
            register += 1;
        }
        register
    }

    pub(super) fn push_temporary(&mut self) -> Register {
        let register = self.vacant(self.stack.len());
        self.push(register);
        register as Register
    }

    fn release(&mut self, register: usize) -> Operand {
        self.uses[register] -= 1;
        Operand {
            register: register as Register,
            is_consumed: register >= self.first_temporary && self.uses[register] == 0,
        }
    }

    pub(super) fn pop(&mut self) -> Operand {
        let [operand] = self.pop_array();
        operand
    }

    pub(super) fn pop_array<const N: usize>(&mut self) -> [Operand; N] {
        let mut operands = [Operand::default(); N];
        self.pop_into(&mut operands);
        operands
    }

    pub(super) fn pop_many(&mut self, len: usize) -> smallvec::SmallVec<[Operand; 4]> {
        let mut operands = smallvec::smallvec![Operand::default(); len];
        self.pop_into(&mut operands);
        operands
    }

    /// Deepest first. A temporary that appears twice is consumed by its later appearance.
    fn pop_into(&mut self, operands: &mut [Operand]) {
        let kept = self.stack.len() - operands.len();
        for (position, operand) in (kept..).zip(operands) {
            *operand = self.release(self.stack[position]);
        }
        self.stack.truncate(kept);
        self.settled = self.settled.min(kept);
    }

    pub(super) fn rotate(&mut self, len: usize) {
        let kept = self.stack.len() - len;
        self.stack[kept..].rotate_right(1);
        self.settled = self.settled.min(kept);
    }

    pub(super) fn transfer(&mut self, destination: usize, source: Operand) {
        let opcode = if source.is_consumed { Opcode::Move } else { Opcode::Copy };
        self.emit(Instruction { a: destination as Register, b: source.register, ..Instruction::new(opcode) });
    }

    /// Gives the entries that name `register` a temporary instead, so that it can be overwritten.
    pub(super) fn evict(&mut self, register: usize) {
        if !self.is_on_stack(register) {
            return;
        }
        let refuge = self.vacant(self.stack.len());
        self.transfer(
            refuge,
            Operand { register: register as Register, is_consumed: register >= self.first_temporary },
        );
        *self.uses(refuge) = std::mem::take(self.uses(register));
        self.stack.iter_mut().filter(|entry| **entry == register).for_each(|entry| *entry = refuge);
    }

    /// Puts each of the bottom `len` entries in its own temporary.
    #[inline]
    pub(super) fn settle(&mut self, len: usize) {
        if len > self.settled {
            self.settle_further(len);
        }
    }

    fn settle_further(&mut self, len: usize) {
        for position in self.settled..len.min(self.stack.len()) {
            let home = self.first_temporary + position;
            if self.stack[position] != home {
                self.evict(home);
                let source = self.release(self.stack[position]);
                self.transfer(home, source);
                self.stack[position] = home;
                *self.uses(home) += 1;
            }
            self.settled = position + 1;
        }
    }

    /// Starts a block that is only jumped to, whose stack is settled.
    pub(super) fn reset(&mut self, depth: usize) {
        self.pop_many(self.stack.len() - self.settled.min(depth));
        (self.stack.len()..depth).for_each(|position| self.push(self.first_temporary + position));
        self.settled = depth;
    }
}
