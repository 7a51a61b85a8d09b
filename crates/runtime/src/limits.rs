//! Fuel, deadlines, interrupts and the native stack.
//!
//! One counter serves them all. Back edges and calls take a tick from it and long-running
//! built-ins take many; only when it runs out is anything else looked at.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::exceptions::KEYBOARD_INTERRUPT;
use crate::{Error, MAX_MEMORY, Result, Vm, raise};

/// Ticks between two looks at the clock and the interrupt flag.
const TICKS_PER_CHECK: u64 = 10_000;

#[derive(Clone, Debug)]
pub struct Limits {
    pub fuel: Option<u64>,
    pub deadline: Option<Instant>,
    pub memory: usize,
    /// How many bytes of the calling thread's stack the interpreter may use.
    pub native_stack: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: None, deadline: None, memory: MAX_MEMORY, native_stack: 384 << 10 }
    }
}

/// The limit that stopped a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Fuel,
    Deadline,
}

/// Raises `KeyboardInterrupt` in an interpreter, from any thread.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// The flag that `trigger` sets, for a signal handler to set instead.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    /// Withdraws an interrupt that has not been raised yet.
    pub fn cancel(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[derive(Default)]
pub(crate) struct Meter {
    /// The fuel that has not been moved into the tick counter.
    fuel: Cell<Option<u64>>,
    deadline: Cell<Option<Instant>>,
    halted: Cell<Option<Halt>>,
    interrupt: Interrupt,
    native_stack: Cell<usize>,
    /// The lowest stack address that may be used, or zero while the host has control.
    stack_floor: Cell<usize>,
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

impl Vm {
    pub fn set_limits(&self, limits: &Limits) {
        self.meter.fuel.set(limits.fuel);
        self.meter.deadline.set(limits.deadline);
        self.meter.native_stack.set(limits.native_stack);
        self.meter.halted.set(None);
        self.heap.limit.set(limits.memory.min(MAX_MEMORY));
        self.heap.ticks.set(0);
        self.heap.banked_ticks.set(0);
    }

    pub fn halted(&self) -> Option<Halt> {
        self.meter.halted.get()
    }

    pub fn interrupt(&self) -> Interrupt {
        self.meter.interrupt.clone()
    }

    /// Runs `work` for the host, with the native stack's budget counted from here.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = self.meter.stack_floor.get();
        if outer == 0 {
            self.meter.stack_floor.set(stack_address().saturating_sub(self.meter.native_stack.get()));
        }
        let result = work();
        self.meter.stack_floor.set(outer);
        result
    }

    /// The bytes of native stack that may still be used.
    pub fn stack_left(&self) -> usize {
        stack_address().saturating_sub(self.meter.stack_floor.get())
    }

    /// Every native recursion that a script can deepen passes through this.
    ///
    /// `activity` ends the message, as in " in comparison".
    #[inline(always)]
    pub fn check_stack(&self, activity: &str) -> Result<()> {
        if stack_address() < self.meter.stack_floor.get() { self.too_deep(activity) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn too_deep(&self, activity: &str) -> Result<()> {
        raise!(self, RECURSION_ERROR, "maximum recursion depth exceeded{activity}")
    }

    /// Pays for work in a built-in, a tick for about one loop iteration's worth. Runs no script code.
    #[inline(always)]
    pub fn charge(&self, ticks: usize) -> Result<()> {
        let left = self.heap.ticks.get().saturating_sub_unsigned(ticks as u64);
        self.heap.ticks.set(left);
        if left < 0 { self.check_limits_in_builtin() } else { Ok(()) }
    }

    /// Pays for copying or scanning that many bytes.
    #[inline(always)]
    pub fn charge_bytes(&self, bytes: usize) -> Result<()> {
        if bytes < 256 { Ok(()) } else { self.charge(bytes / 64) }
    }

    #[cold]
    #[inline(never)]
    fn check_limits_in_builtin(&self) -> Result<()> {
        self.check_limits()?;
        if self.housekeeping_due() {
            self.heap.request_safe_point();
        }
        Ok(())
    }

    /// Refills the tick counter, unless a limit has been reached.
    pub(crate) fn check_limits(&self) -> Result<()> {
        let balance = self.heap.ticks.get().saturating_add(self.heap.banked_ticks.take());
        self.heap.ticks.set(balance);
        if balance >= 0 {
            return Ok(());
        }
        let meter = &self.meter;
        let fuel = meter.fuel.get().map(|fuel| fuel.checked_sub(balance.unsigned_abs()));
        if fuel == Some(None) {
            meter.halted.set(Some(Halt::Fuel));
        } else if meter.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
            meter.halted.set(Some(Halt::Deadline));
        }
        if meter.halted.get().is_some() {
            return Err(Error::HALT);
        }
        let granted = fuel.flatten().map_or(TICKS_PER_CHECK, |fuel| fuel.min(TICKS_PER_CHECK));
        meter.fuel.set(fuel.flatten().map(|fuel| fuel - granted));
        self.heap.ticks.set(granted as i64);
        if meter.interrupt.0.swap(false, Ordering::Relaxed) {
            return Err(self.error_from(&KEYBOARD_INTERRUPT, ()));
        }
        Ok(())
    }

    /// Looks at the deadline and the interrupt flag now. For built-ins that wait.
    pub fn check_clock(&self) -> Result<()> {
        self.charge(TICKS_PER_CHECK as usize + 1)
    }
}
