//! More native stack, for script code that recurses through a built-in such as `functools.cache` or `sum`.
//!
//! Each such level enters the loop again. The host lends only a small part of its own stack, which an unoptimised build
//! uses up in a few dozen levels, so the loop is entered on a stack of the interpreter's when that runs low.

use std::cell::Cell;

use corosensei::stack::{DefaultStack, Stack};

use super::fiber;
use super::limits::stack_address;
use super::pause::STACK_MARGIN;
use crate::{Reservation, Vm};

/// How much larger frames are without optimisation.
const BULK: usize = if cfg!(debug_assertions) { 8 } else { 1 };
/// What must be left at each entry to the loop, for the built-ins before the next.
const LOW_WATER: usize = (16 << 10) * BULK;
const SEGMENT: usize = 1 << 20;
const MAX_SEGMENTS: usize = 8 * BULK;

#[derive(Default)]
pub(super) struct Overflow {
    in_use: Cell<usize>,
    /// Kept so that a loop of calls at the edge does not map a stack for each.
    pub spare: Cell<Option<(DefaultStack, Reservation)>>,
}

#[inline(always)]
pub(crate) fn is_low(vm: &Vm) -> bool {
    stack_address() < vm.meter.stack_floor.get() + LOW_WATER
}

fn obtain(vm: &Vm) -> Option<(DefaultStack, Reservation)> {
    let overflow = &vm.sched.overflow;
    if stack_address() >= fiber::bottom(vm) + LOW_WATER || overflow.in_use.get() == MAX_SEGMENTS {
        return None;
    }
    overflow.spare.take().or_else(|| {
        // Endless recursion is to end in a `RecursionError`, and not at the memory limit.
        let payment = (vm.heap.headroom() > 4 * SEGMENT).then(|| vm.reserve(SEGMENT))?.ok()?;
        Some((DefaultStack::new(SEGMENT + STACK_MARGIN).ok()?, payment))
    })
}

/// Runs `work` on a fresh stack if one is needed and can be had, and otherwise where it is.
#[cold]
#[inline(never)]
pub(crate) fn with_room<R>(vm: &Vm, work: impl FnOnce() -> R) -> R {
    let (overflow, Some((mut stack, payment))) = (&vm.sched.overflow, obtain(vm)) else { return work() };
    let floor = stack.base().get() - SEGMENT;
    let outer = (vm.meter.stack_floor.replace(floor), fiber::replace_bottom(vm, floor));
    overflow.in_use.update(|count| count + 1);
    let result = corosensei::on_stack(&mut stack, work);
    overflow.in_use.update(|count| count - 1);
    vm.meter.stack_floor.set(outer.0);
    fiber::replace_bottom(vm, outer.1);
    overflow.spare.set(Some((stack, payment)));
    result
}
