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
    let by_ticks = |_| Duration::from_nanos(clock.ticks.get().saturating_mul(NANOSECONDS_PER_TICK));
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
    let (before, started) = (now(vm), Instant::now());
    let mut pretended = None;
    match timer {
        _ if outside.expected.get() > 0 => {}
        Some(left) => pretended = sleep_as_the_host_does(vm, left),
        // Between slices, the host may do what the threads are waiting for.
        None if !is_async && pause::can_pause(vm) => return scheduler::pause_root(vm),
        None if !could_be_ended(vm) => {
            raise!(vm, RUNTIME_ERROR, "this wait would never end, because every thread is waiting")
        }
        None => {}
    }
    if pretended.is_none() {
        let timeout = timer.into_iter().chain(limits::time_left(vm)).min();
        let nap = outside.nap(vm, timeout, limits::shared_interrupt(vm));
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
