//! The scheduler's clock, and what it does when no thread can run.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::outside::GLANCE;
use super::wait::{self, Deadline, Key};
use super::{limits, pause, scheduler, signals};
use crate::{Result, Vm, raise};

/// What a tick counts as where the host has no clock. Then a schedule repeats exactly.
const NANOSECONDS_PER_TICK: u64 = 10;

#[derive(Default)]
pub(super) struct Clock {
    pub timers: RefCell<BTreeSet<(Deadline, Key)>>,
    /// Roughly the ticks that all calls have used.
    pub ticks: Cell<u64>,
    /// The time that was waited and that the host's clock does not show.
    unseen: Cell<Duration>,
}

pub(super) fn now(vm: &Vm) -> Duration {
    let clock = &vm.sched.clock;
    let ticks = if vm.sched.outside.is_repeatable.get() { 0 } else { clock.ticks.get() };
    let by_ticks = |_| Duration::from_nanos(ticks.saturating_mul(NANOSECONDS_PER_TICK));
    vm.host().monotonic_clock().unwrap_or_else(by_ticks).saturating_add(clock.unseen.get())
}

/// Makes ready the threads whose waits have ended, without blocking.
pub(super) fn gather(vm: &Vm) {
    wake_all(vm, vm.sched.outside.take_ended(true));
    ring_timers(vm);
}

fn wake_all(vm: &Vm, keys: Vec<Key>) {
    keys.into_iter().for_each(|key| _ = wait::wake(vm, key));
}

/// Gives the time that is left until the next timer.
fn ring_timers(vm: &Vm) -> Option<Duration> {
    let mut timers = vm.sched.clock.timers.borrow_mut();
    let now = timers.first().map(|_| now(vm))?;
    while let Some(&(Deadline(due), key)) = timers.first() {
        if due > now {
            return Some(due - now);
        }
        timers.pop_first();
        // The wait stays unwoken, which is how it knows that its time is up.
        vm.sched.waits.borrow().get(&key).inspect(|&thread| scheduler::make_ready(vm, thread.clone()));
    }
    None
}

/// Passes the time until a thread may be ready.
pub(super) fn wait(vm: &Vm) -> Result<()> {
    let (sched, outside) = (&vm.sched, &vm.sched.outside);
    limits::check_clock(vm)?;
    signals::wake_main_if_caught(vm);
    wake_all(vm, outside.take_ended(false));
    let timer = ring_timers(vm);
    if !sched.ready.borrow().is_empty() {
        return Ok(());
    }
    let is_async = outside.is_async.get() && pause::can_pause(vm);
    if is_async && outside.is_repeatable.get() {
        return wait_repeatably(vm, timer);
    }
    let (before, started) = (now(vm), Instant::now());
    let mut pretended = None;
    match timer {
        _ if outside.expected.get() > 0 || is_async && outside.expects_answers.get() => {}
        Some(left) => pretended = sleep_as_the_host_does(vm, left),
        // Between slices, the host may do what the threads are waiting for.
        None if !is_async && pause::can_pause(vm) => return scheduler::pause_root(vm),
        None if !could_be_ended(vm) => return stuck(vm),
        None => {}
    }
    if pretended.is_none() {
        let nap = outside.nap(vm, timer);
        if is_async {
            outside.nap.set(Some(nap));
            scheduler::pause_root(vm)?;
        } else {
            wake_all(vm, nap.take());
        }
    }
    if timer.is_some() {
        let passed = pretended.unwrap_or_else(|| started.elapsed());
        let shown = now(vm).saturating_sub(before);
        sched.clock.unseen.update(|unseen| unseen.saturating_add(passed.saturating_sub(shown)));
    }
    Ok(())
}

fn stuck(vm: &Vm) -> Result<()> {
    raise!(vm, RUNTIME_ERROR, "this wait would never end, because every thread is waiting")
}

/// Like the rest of `wait`, but real time has no part in it.
fn wait_repeatably(vm: &Vm, timer: Option<Duration>) -> Result<()> {
    let (sched, has_clock) = (&vm.sched, vm.host().monotonic_clock().is_ok());
    match timer {
        _ if sched.outside.expects_answers.get() => {}
        None => return stuck(vm),
        Some(_) if has_clock => {}
        Some(left) => {
            sched.clock.unseen.update(|unseen| unseen.saturating_add(left));
            return Ok(());
        }
    }
    sched.outside.nap.set(Some(sched.outside.nap(vm, timer.filter(|_| has_clock))));
    scheduler::pause_root(vm)
}

/// Lets a host that keeps a time of its own move it on. Gives the time that counts as passed, or `None` if real time
/// must pass.
fn sleep_as_the_host_does(vm: &Vm, length: Duration) -> Option<Duration> {
    let (host, slice) = (vm.host(), length.min(2 * GLANCE));
    let has_clock = host.monotonic_clock().is_ok();
    if has_clock && host.keeps_real_time() {
        None
    } else if host.sleep(slice).is_ok() {
        Some(slice)
    } else {
        // With no clock to tell the difference, a timeout comes as soon as nothing else can happen.
        (!has_clock).then_some(length)
    }
}

/// Whether something may yet end a wait that no thread can. Waiting uses no fuel, so a host that counts on a fuel
/// limit must not be left to hang.
fn could_be_ended(vm: &Vm) -> bool {
    let signals = &vm.sched.signals;
    let may_be_interrupted = signals.has_source() || limits::shared_interrupt(vm).is_some();
    limits::time_left(vm).is_some()
        || signals.has_handlers()
        || may_be_interrupted && !limits::has_fuel_limit(vm)
}
