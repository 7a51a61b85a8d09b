//! Runs two instructions as one, where the first only finds or computes an operand of the second.
//!
//! The operand then stays in a machine register and is never counted. Only the first instruction's opcode changes,
//! so the second can still be jumped to, and runs by itself whenever its fast path does not apply.
//!
//! Lowering marks each instruction whose operand is made just before it and is used nowhere else. From then on,
//! whenever either of the two changes its opcode, the first is given that of their pair if `pairs` has one. So a pair
//! never has to check that its second instruction is still what it was.

use std::hint::cold_path;

use super::cursor::Cursor;
use super::expand::{Gives, Handler};
use super::handlers::operands::Operands;
use super::instruction::{Instruction, Role, flag, uses};
use super::isa::{Opcode, description, pair_of};
use super::objects::lend;
use crate::value::Raw;
use crate::{Value, Vm};

/// Which of the second instruction's operands the first one gives. The last entry of a list counts as `C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    B = 1,
    C = 2,
}

// The second instruction's `link` holds its `Side`, and these.
/// The first instruction has a cache, and so starts two words before.
const FOLLOWS_CACHE: u8 = 4;
/// The bits from here up count how often the pair's fast path has failed.
const MISS: u8 = 8;
const MISSES_ALLOWED: u8 = 8;

fn side_of(second: &Instruction) -> Option<Side> {
    [Side::B, Side::C].into_iter().find(|&side| second.link & side as u8 != 0)
}

/// The `link` for the instruction at the start of `words`, which follows `first`.
pub(super) fn link(first: &Instruction, words: &[Instruction]) -> u8 {
    let (roles, second) = (first.roles(), &words[0]);
    let is_plain_result = roles.a == Role::Written
        && roles.list == Role::Unused
        && roles.x != Role::Jump
        && !first.has(flag::DISCARDS | flag::METHOD);
    if !is_plain_result {
        return 0;
    }
    let mut reads = uses(words).filter(|it| it.role != Role::Written && it.register == first.a);
    if !reads.next().is_some_and(|it| it.is_consumed) || reads.next().is_some() {
        return 0;
    }
    let side = match second.roles() {
        taken if taken.b == Role::Read && second.b == first.a => Side::B,
        taken if taken.c == Role::Read && second.c == first.a => Side::C,
        taken if taken.list == Role::Read && uses(words).last().is_some_and(|it| it.register == first.a) => {
            Side::C
        }
        _ => return 0,
    };
    side as u8 | if roles.width() == 2 { FOLLOWS_CACHE } else { 0 }
}

/// The side on which the first instruction, as `own`, can hand its result to the second.
fn handing(own: Opcode, first: &Instruction, second: &Instruction) -> Option<Side> {
    match description(own as u16).gives {
        Gives::Nothing => None,
        // What is lent from an object must not be the only reference to that.
        Gives::Lent if first.has(flag::CONSUMES_B) => None,
        Gives::Lent | Gives::Computed => side_of(second),
    }
}

/// The opcode for a first instruction that is to be `own`.
pub(super) fn paired(own: Opcode, first: &Instruction, second: &Instruction) -> Opcode {
    let side = handing(own, first, second).filter(|_| !cfg!(feature = "count-pairs"));
    side.and_then(|side| pair_of(own, side, second.own())).unwrap_or(own)
}

impl Cursor {
    fn set_opcode(self, own: Opcode) {
        let described = description(own as u16);
        // Only what gives a result is sure to be followed by another instruction.
        let opcode = match described.gives {
            Gives::Nothing => own,
            _ => paired(own, self.instruction(), self.skip(described.roles.width()).instruction()),
        };
        self.edit(|word| word.opcode = opcode as u16);
    }

    /// The instruction before, which `link` has marked this one as following.
    fn first_of_pair(self) -> Self {
        Self {
            pc: self.pc.wrapping_sub(if self.instruction().link & FOLLOWS_CACHE == 0 { 1 } else { 2 }),
            ..self
        }
    }

    /// Changes the opcode, and keeps any pair that the instruction is part of in step.
    #[inline(never)]
    pub(super) fn retag(self, own: Opcode) {
        // The instruction's own script code may have asked for events.
        if self.instruction().is_diverted() {
            return;
        }
        self.set_opcode(own);
        if side_of(self.instruction()).is_some() {
            let first = self.first_of_pair();
            first.set_opcode(first.instruction().own());
        }
    }
}

/// `None`, with nothing done, if the first instruction's fast path does not apply.
#[inline(always)]
pub(super) fn attempt<First: Handler, const SIDE: u8, Second: Handler>(
    vm: &Vm,
    at: Cursor,
) -> Option<Cursor> {
    const {
        assert!(
            !matches!(First::GIVES, Gives::Nothing) && Second::TAKES & SIDE != 0,
            "these cannot be a pair"
        )
    };
    let operand = First::peek(vm, at.into())?;
    let (lent_b, lent_c) = if SIDE == Side::B as u8 { (Some(operand), None) } else { (None, Some(operand)) };
    let second = at.skip(First::ROLES.width());
    match Second::attempt(vm, Operands { at: second, lent_b, lent_c }) {
        Some(next) => Some(next),
        None => {
            cold_path();
            leave_second_alone(vm, second, operand);
            Some(second)
        }
    }
}

#[cold]
#[inline(never)]
pub(super) fn first_alone<First: Handler>(vm: &Vm, at: Cursor) -> Cursor {
    // A cache is soon filled again, so its misses say little about the pair.
    if First::ROLES.cache == Role::Unused {
        note_miss(at.next());
    }
    First::finish(vm, at)
}

/// Ends the first instruction as if it were alone, so that the second runs next.
#[cold]
#[inline(never)]
fn leave_second_alone(vm: &Vm, second: Cursor, operand: Raw) {
    let first = second.first_of_pair();
    // A call leaves its fast path whenever a limit needs a look.
    if vm.heap.ticks.get() > 0 {
        note_miss(second);
    }
    first.store(vm, Value::clone(&lend(operand)));
}

/// Parts a pair for good, once it has failed too often.
fn note_miss(second: Cursor) {
    let (first, link) = (second.first_of_pair(), second.instruction().link);
    second.edit(|word| word.link = if link / MISS < MISSES_ALLOWED { link + MISS } else { 0 });
    first.set_opcode(first.instruction().own());
}

/// Counts the pairs that could be fused, in a build that fuses none.
#[cfg(feature = "count-pairs")]
pub(crate) mod counting {
    use std::cell::{Cell, RefCell};
    use std::collections::HashMap;

    use super::{Cursor, Opcode, Side, Vm, description, handing, side_of};

    #[derive(Default)]
    pub(crate) struct Counts {
        instructions: Cell<u64>,
        pairs: RefCell<HashMap<(Opcode, Side, Opcode), u64, foldhash::fast::FixedState>>,
    }

    pub(in crate::engine) fn note(vm: &Vm, at: Cursor) {
        let (counts, second) = (&vm.caches.pair_counts, at.instruction());
        counts.instructions.update(|count| count + 1);
        if side_of(second).is_some_and(|side| description(second.opcode).takes & side as u8 != 0)
            && let first = at.first_of_pair().instruction()
            && let Some(side) = handing(first.own(), first, second)
        {
            *counts.pairs.borrow_mut().entry((first.own(), side, second.own())).or_default() += 1;
        }
    }

    /// A line for each pair, with its share of all the instructions run.
    pub(crate) fn report(vm: &Vm) -> String {
        let (counts, total) = (&vm.caches.pair_counts, vm.caches.pair_counts.instructions.get() as f64);
        let line = |(&(first, side, second), &count): (&(Opcode, Side, Opcode), &u64)| {
            format!("pair {first:?} {side:?} {second:?} {}\n", count as f64 / total)
        };
        counts.pairs.borrow().iter().map(line).collect()
    }
}
