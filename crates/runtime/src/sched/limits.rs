//! Fuel, time, interrupts and the native stack.
//!
//! One counter serves them all. Back edges and calls take a tick from it and long-running
//! built-ins take many; only when it runs out is anything else looked at.
//!
//! A limit that is reached halts the interpreter: every frame is unwound without running its handlers,
//! and no script code starts again until the host's next call.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{family, fiber, scheduler, signals, undo};
use crate::engine::stack;
use crate::sched::{housekeeping, pause};
use crate::{Error, Place, Reservation, Result, Vm, raise};

/// The most ticks between two looks at the clock and the interrupt flags.
const TICKS_PER_CHECK: u64 = 2_000;
/// How many bytes can be copied or scanned for a tick.
const BYTES_PER_TICK: usize = 64;
/// How far a built-in may overrun a slice of fuel before it is paused where it stands.
const OVERDRAFT: u64 = 100_000;
/// The ticks that closing files and flushing output may use after a halt.
const GRACE: i64 = 2_000_000;

/// What a script may use. Time and fuel start afresh with each call from the host.
///
/// The default sets no limit on time, fuel or depth, 256 MiB on memory and 16 MiB on captured output.
#[derive(Clone, Debug)]
pub struct Limits {
    pub time: Option<Duration>,
    /// A unit is about one turn of a loop or one call.
    pub fuel: Option<u64>,
    /// The bytes that the interpreter may hold. Without this, an impossible allocation is a `MemoryError`.
    pub memory: Option<usize>,
    /// How deep calls may nest. Without this, the script chooses, and gets a `RecursionError`.
    pub depth: Option<u32>,
    /// The bytes of a captured stream that may be waiting for the host to take them.
    pub output: usize,
    /// The bytes of the calling thread's stack that the interpreter may use.
    pub native_stack: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let (memory, output, native_stack) = (Some(256 << 20), 16 << 20, 384 << 10);
        Self { time: None, fuel: None, memory, depth: None, output, native_stack }
    }
}

/// The limit that stopped a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    Time,
    Fuel,
    Memory,
    Depth,
    Output,
    /// The host asked for it.
    Interrupted,
}

impl fmt::Display for Halt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Time => "the time limit was reached",
            Self::Fuel => "the fuel limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Depth => "the limit on the depth of calls was reached",
            Self::Output => "the limit on captured output was reached",
            Self::Interrupted => "the script was interrupted",
        })
    }
}

/// A host's file or stream stops the script by failing with `io::Error::other(halt)`.
impl std::error::Error for Halt {}

/// Stops an interpreter from any thread.
#[derive(Clone, Default)]
pub struct Interrupt {
    halt: Arc<AtomicBool>,
    keyboard: Arc<AtomicBool>,
}

impl Interrupt {
    /// Stops the script that is running, or else the next one. It cannot catch this.
    pub fn trigger(&self) {
        self.halt.store(true, Ordering::Relaxed);
    }

    /// A flag for a signal handler. Setting it raises `KeyboardInterrupt`, which a script can catch.
    pub fn keyboard_flag(&self) -> Arc<AtomicBool> {
        self.keyboard.clone()
    }

    pub(super) fn is_pending(&self) -> bool {
        self.halt.load(Ordering::Relaxed) || self.keyboard.load(Ordering::Relaxed)
    }

    /// Withdraws an interrupt of either kind that has not taken effect yet.
    pub fn cancel(&self) {
        [&self.halt, &self.keyboard].iter().for_each(|flag| flag.store(false, Ordering::Relaxed));
    }
}

fn take(flag: &AtomicBool) -> bool {
    flag.load(Ordering::Relaxed) && flag.swap(false, Ordering::Relaxed)
}

#[derive(Default)]
pub(crate) struct Meter {
    time: Cell<Option<Duration>>,
    fuel: Cell<Option<u64>>,
    deadline: Cell<Option<Instant>>,
    /// All the ticks that this call has put in the counter.
    granted: Cell<u64>,
    /// The use of fuel at which a run that can pause does.
    pub slice_end: Cell<Option<u64>>,
    grace: Cell<i64>,
    is_tidying: Cell<bool>,
    /// The frames that a halt has unwound, innermost first.
    pub trail: RefCell<Vec<Place>>,
    interrupt: Interrupt,
    pub native_stack: Cell<usize>,
    /// The lowest stack address that may be used, or zero while the host has control.
    pub stack_floor: Cell<usize>,
    is_wrecked: Cell<bool>,
}

/// Marks the interpreter if a panic passes through it.
struct Witness<'a>(&'a Vm);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        self.0.meter.is_wrecked.set(true);
        // The host may catch the panic. Nothing must then run in the frames that it passed through, or look at them.
        self.0.halt(Halt::Interrupted);
        self.0.stack.forget_frames();
    }
}

#[inline(always)]
pub(super) fn stack_address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

impl Vm {
    #[inline]
    pub fn halted(&self) -> Option<Halt> {
        self.heap.halted.get()
    }

    /// Stops the script, unless something else already has.
    #[cold]
    pub fn halt(&self, reason: Halt) -> Error {
        self.heap.halt(reason)
    }

    #[inline(always)]
    pub fn check_running(&self) -> Result<()> {
        if self.halted().is_some() { Err(Error::HALT) } else { Ok(()) }
    }

    /// Runs `work` for the host, with the native stack's budget counted from the outermost such call.
    #[inline]
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = self.meter.stack_floor.get();
        if outer == 0 {
            self.meter.stack_floor.set(stack_address().saturating_sub(self.meter.native_stack.get()).max(1));
        }
        let witness = Witness(self);
        let result = work();
        if outer == 0 && self.sched.has_threads.get() {
            scheduler::settle(self);
        }
        std::mem::forget(witness);
        self.meter.stack_floor.set(outer);
        result
    }

    /// Every native recursion that a script can deepen passes through this.
    ///
    /// `activity` ends the message, as in " in comparison".
    #[inline(always)]
    pub fn check_stack(&self, activity: &str) -> Result<()> {
        if stack_address() < self.meter.stack_floor.get() { past_floor(self, activity) } else { Ok(()) }
    }

    /// Pays for work in a built-in, a tick for about one loop iteration's worth. Runs no script code.
    #[inline(always)]
    pub fn charge(&self, ticks: usize) -> Result<()> {
        let left = self.heap.ticks.get().saturating_sub_unsigned(ticks as u64);
        self.heap.ticks.set(left);
        if left < 0 { check_in_builtin(self) } else { Ok(()) }
    }

    /// Pays a tick in a fast path, unless that needs a look at the limits.
    #[inline(always)]
    pub(crate) fn take_tick(&self) -> bool {
        let left = self.heap.ticks.get().wrapping_sub(1);
        self.heap.ticks.set(left);
        left >= 0 || refund_tick(self)
    }

    /// Pays for copying or scanning that many bytes.
    #[inline(always)]
    pub fn charge_bytes(&self, bytes: usize) -> Result<()> {
        if bytes < 256 { Ok(()) } else { self.charge(bytes / BYTES_PER_TICK) }
    }
}

/// They apply from the next `begin_call`.
pub fn set(vm: &Vm, limits: &Limits) {
    vm.meter.time.set(limits.time);
    vm.meter.fuel.set(limits.fuel);
    vm.meter.native_stack.set(limits.native_stack);
    vm.heap.set_limit(limits.memory);
    stack::set_depth_limit(vm, limits.depth);
}

/// The limits for a call to an interpreter that this one has made. Memory and fuel are counted together.
pub(super) fn for_child(vm: &Vm) -> Limits {
    let (fuel, memory, depth) = (vm.meter.fuel.get(), vm.heap.ceiling(), stack::depth_limit(vm));
    Limits { time: time_left(vm), fuel, memory, depth, ..Limits::default() }
}

/// Starts the clock and the fuel afresh, and ends a halt.
#[inline]
pub fn begin_call(vm: &Vm) {
    let meter = &vm.meter;
    if vm.halted().is_some() {
        end_halt(vm);
    }
    meter.deadline.set(meter.time.get().and_then(|time| Instant::now().checked_add(time)));
    family::begin_call(vm);
    meter.grace.set(GRACE);
    meter.granted.set(0);
    vm.heap.ticks.set(0);
    vm.heap.banked_ticks.set(0);
    vm.heap.open_reserve(false);
    if !meter.interrupt.halt.load(Ordering::Relaxed) && !housekeeping::is_due(vm) {
        grant(vm, 0);
    }
}

#[cold]
fn end_halt(vm: &Vm) {
    vm.meter.grace.set(GRACE);
    tidy_up(vm, || undo::restore_all(vm));
    vm.heap.halted.take();
    vm.meter.trail.take();
    vm.sched.halts.update(|halts| halts + 1);
    // The loop had no chance to say that it has stopped.
    if vm.sched.locals.event_loop.take().is_some_and(|it| !it.is_none()) {
        vm.sched.locals.generator_hooks.iter().for_each(|hook| _ = hook.take());
    }
}

/// The fuel used since `begin_call`.
pub fn fuel_used(vm: &Vm) -> u64 {
    vm.meter.granted.get().saturating_add_signed(balance(vm).saturating_neg())
}

fn balance(vm: &Vm) -> i64 {
    vm.heap.ticks.get().saturating_add(vm.heap.banked_ticks.get())
}

/// Refills the counter, up to the next point at which something is due.
#[inline]
pub(crate) fn grant(vm: &Vm, used: u64) {
    let meter = &vm.meter;
    let ends = [meter.fuel.get(), meter.slice_end.get()].into_iter().flatten();
    let ticks = ends.fold(TICKS_PER_CHECK, |ticks, end| ticks.min(end.saturating_sub(used)));
    meter.granted.set(used.saturating_add(ticks));
    vm.heap.ticks.set(ticks as i64);
    vm.heap.banked_ticks.set(0);
}

/// Where the script was when it halted, outermost frame first.
pub fn halting_place(vm: &Vm) -> Vec<Place> {
    vm.meter.trail.borrow().iter().rev().cloned().collect()
}

pub fn interrupt(vm: &Vm) -> Interrupt {
    vm.meter.interrupt.clone()
}

/// The interrupt, if anything else has a handle on it.
pub(super) fn shared_interrupt(vm: &Vm) -> Option<Interrupt> {
    Some(&vm.meter.interrupt).filter(|it| Arc::strong_count(&it.keyboard) > 1).cloned()
}

/// What is left of the time limit.
pub fn time_left(vm: &Vm) -> Option<Duration> {
    vm.meter.deadline.get().map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

/// Whether there is a limit on time or on fuel.
pub fn is_rationed(vm: &Vm) -> bool {
    vm.meter.time.get().is_some() || has_fuel_limit(vm)
}

pub(super) fn has_fuel_limit(vm: &Vm) -> bool {
    vm.meter.fuel.get().is_some()
}

/// Whether the host's call is in progress, so that another one would be nested in it.
#[inline]
pub fn is_entered(vm: &Vm) -> bool {
    vm.meter.stack_floor.get() != 0
}

/// Whether a panic has passed through the interpreter, after which nothing may run in it.
#[inline]
pub fn is_wrecked(vm: &Vm) -> bool {
    vm.meter.is_wrecked.get()
}

/// Lets built-ins do a little work even after a halt, so that what was written is not lost.
pub fn tidy_up<R>(vm: &Vm, work: impl FnOnce() -> R) -> R {
    let (meter, heap) = (&vm.meter, &vm.heap);
    if vm.halted().is_none() || meter.is_tidying.replace(true) {
        return work();
    }
    let counter = (heap.ticks.replace(meter.grace.get()), heap.banked_ticks.take());
    heap.open_reserve(true);
    let result = work();
    meter.grace.set(balance(vm));
    meter.is_tidying.set(false);
    heap.ticks.set(counter.0);
    heap.banked_ticks.set(counter.1);
    result
}

#[cold]
#[inline(never)]
fn past_floor(vm: &Vm, activity: &str) -> Result<()> {
    if fiber::lower_floor(vm)? { Ok(()) } else { too_deep(vm, activity) }
}

#[cold]
#[inline(never)]
pub(crate) fn too_deep(vm: &Vm, activity: &str) -> Result<()> {
    if stack::is_at_depth_limit(vm) {
        return Err(vm.halt(Halt::Depth));
    }
    raise!(vm, RECURSION_ERROR, "maximum recursion depth exceeded{activity}")
}

/// Out of line, so that paying stays one decrement of memory.
#[cold]
#[inline(never)]
fn refund_tick(vm: &Vm) -> bool {
    vm.heap.ticks.update(|ticks| ticks.wrapping_add(1));
    false
}

#[cold]
#[inline(never)]
fn check_in_builtin(vm: &Vm) -> Result<()> {
    check(vm, false)?;
    if housekeeping::is_due(vm) {
        vm.heap.request_safe_point();
    }
    Ok(())
}

/// Refills the tick counter, unless a limit has been reached. A run whose slice is spent pauses here.
pub(crate) fn check(vm: &Vm, is_safe_point: bool) -> Result<()> {
    let (meter, balance) = (&vm.meter, balance(vm));
    if let Some(reason) = vm.halted().filter(|_| !meter.is_tidying.get() || balance < 0) {
        return Err(vm.halt(reason));
    } else if balance >= 0 {
        vm.heap.ticks.set(balance);
        vm.heap.banked_ticks.set(0);
        return Ok(());
    }
    let used = fuel_used(vm);
    if meter.fuel.get().is_some_and(|fuel| family::total_fuel(vm, used) > fuel) {
        return Err(vm.halt(Halt::Fuel));
    }
    grant(vm, used);
    vm.sched.clock.ticks.update(|ticks| ticks + TICKS_PER_CHECK);
    check_clock(vm)?;
    // At a safe point the host can use the interpreter, so a built-in gets a while to reach one.
    let allowance = if is_safe_point { 0 } else { OVERDRAFT };
    match meter.slice_end.get() {
        Some(end) if used > end.saturating_add(allowance) => pause::suspend(vm, is_safe_point),
        _ => Ok(()),
    }
}

/// Looks at the deadline, the interrupt flags and the signals now. Runs no script code, so it leaves signal handlers
/// and other threads to the next safe point.
pub fn check_clock(vm: &Vm) -> Result<()> {
    let meter = &vm.meter;
    notice_delay(vm);
    vm.check_running()?;
    if take(&meter.interrupt.keyboard) {
        signals::simulate(vm, signals::SIGINT);
    }
    if vm.sched.has_threads.get() {
        scheduler::request_attention(vm);
    }
    signals::notice(vm)
}

/// Halts the script if time ran out, or an interrupt came, while the host's own code ran. Fuel does not measure that.
#[inline]
pub fn notice_delay(vm: &Vm) {
    if vm.meter.deadline.get().is_some() || vm.meter.interrupt.halt.load(Ordering::Relaxed) {
        halt_if_late(vm);
    }
}

#[inline(never)]
fn halt_if_late(vm: &Vm) {
    if vm.halted().is_none() && take(&vm.meter.interrupt.halt) {
        vm.halt(Halt::Interrupted);
    } else if vm.meter.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
        vm.halt(Halt::Time);
    }
}

/// Takes ticks for work by code that cannot fail. The next check of the limits sees them.
#[inline]
pub(crate) fn owe(vm: &Vm, ticks: usize) {
    vm.heap.ticks.update(|left| left.saturating_sub_unsigned(ticks as u64));
}

/// What is left of the limits, for work that cannot reach the interpreter, as the compiler cannot.
pub(crate) struct Allowance {
    room: usize,
    spent: AtomicUsize,
    deadline: Option<Instant>,
    interrupt: Arc<AtomicBool>,
}

impl Allowance {
    pub fn new(vm: &Vm) -> Self {
        let fuel_left =
            vm.meter.fuel.get().map_or(u64::MAX, |fuel| fuel.saturating_sub(fuel_used(vm)).saturating_add(1));
        let room = vm.heap.headroom().min((fuel_left as usize).saturating_mul(BYTES_PER_TICK));
        let (deadline, interrupt) = (vm.meter.deadline.get(), vm.meter.interrupt.halt.clone());
        Self { room, spent: AtomicUsize::new(0), deadline, interrupt }
    }

    /// Notes that the work is about to make that many bytes. False if it should stop instead.
    pub fn spend(&self, bytes: usize) -> bool {
        self.spent.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) <= self.room
            && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
            && !self.interrupt.load(Ordering::Relaxed)
    }

    /// Pays for what was spent, which reaches whatever limit made the work stop.
    pub fn settle(self, vm: &Vm) -> Result<Reservation> {
        let spent = self.spent.into_inner();
        let reservation = vm.reserve(spent)?;
        if spent > 0 {
            vm.charge_bytes(spent)?;
            check_clock(vm)?;
        }
        Ok(reservation)
    }
}
