//! Runs a script's signal handlers, in the main thread, where script code may run.
//!
//! Catching signals is not the runtime's business. Whoever does so sets a bit for each, and wakes the poller.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use super::thread::{current_ident, main_ident};
use super::wait::WaitQueue;
use super::{limits, scheduler};
use crate::exceptions::KEYBOARD_INTERRUPT;
use crate::types::support::frame::frame_object;
use crate::{Dict, Field, Result, Value, Vm};

pub const SIGINT: u32 = 2;

#[derive(Default)]
pub(crate) struct Signals {
    source: Cell<Option<&'static AtomicU64>>,
    /// Those that are yet to be handled. Signal `n` has bit `n - 1`.
    caught: Cell<u64>,
    /// A dict by number. One that is absent has its default, which only for `SIGINT` does anything.
    pub handlers: Field,
    /// The threads in `signal.pause`.
    paused: WaitQueue,
}

impl Signals {
    pub(super) fn has_source(&self) -> bool {
        self.source.get().is_some()
    }

    pub(super) fn have_arrived(&self) -> bool {
        self.source.get().is_some_and(|source| source.load(Ordering::SeqCst) != 0)
    }

    pub(super) fn has_handlers(&self) -> bool {
        self.handlers
            .get_as::<Dict>()
            .is_some_and(|all| all.items().any(|(_, handler)| handler.is_callable()))
    }

    pub(super) fn forget_caught(&self) {
        self.source.get().inspect(|source| source.store(0, Ordering::Relaxed));
        self.caught.set(0);
    }
}

/// The bit that stands for a signal, which is numbered from 1 to 64.
pub const fn bit(number: u32) -> u64 {
    1 << (number.wrapping_sub(1) % u64::BITS)
}

/// Makes this the interpreter that handles the signals whose bits are set in `source`.
pub fn listen(vm: &Vm, source: &'static AtomicU64) {
    vm.sched.signals.source.set(Some(source));
}

pub fn is_listening(vm: &Vm) -> bool {
    vm.sched.signals.has_source()
}

pub fn handler(vm: &Vm, number: u32) -> Result<Option<Value>> {
    let handlers = vm.sched.signals.handlers.get_as::<Dict>();
    handlers.map_or(Ok(None), |handlers| handlers.get(vm, &Value::from_len(number as usize)))
}

/// What is not callable ignores the signal, and `None` puts back the default.
pub fn set_handler(vm: &Vm, number: u32, handler: Option<Value>) -> Result<()> {
    let (field, key) = (&vm.sched.signals.handlers, Value::from_len(number as usize));
    let handlers = field.get_as::<Dict>().map_or_else(|| Dict::new(vm), Ok)?;
    match handler {
        Some(handler) => handlers.set(vm, &key, handler)?,
        None => drop(handlers.remove(vm, &key)?),
    }
    field.replace((!handlers.is_empty()).then(|| handlers.into()));
    Ok(())
}

/// Acts as if a signal had arrived.
pub fn simulate(vm: &Vm, number: u32) {
    vm.sched.signals.caught.update(|caught| caught | bit(number));
}

/// Looks for signals where no script code may run. Only Ctrl-C's default needs none.
#[inline]
pub(super) fn notice(vm: &Vm) -> Result<()> {
    let signals = &vm.sched.signals;
    if let Some(source) = signals.source.get().filter(|source| source.load(Ordering::Relaxed) != 0) {
        signals.caught.update(|caught| caught | source.swap(0, Ordering::Relaxed));
    }
    if signals.caught.get() == 0 { Ok(()) } else { react(vm) }
}

#[cold]
fn react(vm: &Vm) -> Result<()> {
    let caught = &vm.sched.signals.caught;
    scheduler::request_attention(vm);
    if current_ident(vm) != main_ident(vm) {
        wake_main_if_caught(vm);
        vm.sched.owes_switch.set(true);
    } else if caught.get() & bit(SIGINT) != 0 && handler(vm, SIGINT)?.is_none() {
        caught.update(|caught| caught & !bit(SIGINT));
        return Err(vm.error_from(&KEYBOARD_INTERRUPT, ()));
    }
    Ok(())
}

pub(super) fn wake_main_if_caught(vm: &Vm) {
    if vm.sched.signals.caught.get() != 0
        && let Some(main) = scheduler::find(vm, main_ident(vm))
    {
        scheduler::make_next(vm, main);
    }
}

pub(super) fn run_caught(vm: &Vm) -> Result<()> {
    let caught = &vm.sched.signals.caught;
    while caught.get() != 0 && current_ident(vm) == main_ident(vm) {
        let number = caught.get().trailing_zeros() + 1;
        caught.update(|caught| caught & !bit(number));
        // If this handler raises, the next safe point runs the rest.
        scheduler::request_attention(vm);
        match handler(vm, number)? {
            Some(handler) if handler.is_callable() => {
                let frame = frame_object(vm, 0)?.map(Value::from).unwrap_or_default();
                vm.sched.signals.paused.wake_all(vm);
                vm.call(&handler, [&Value::from_len(number as usize), &frame])?;
            }
            None if number == SIGINT => return Err(vm.error_from(&KEYBOARD_INTERRUPT, ())),
            _ => {}
        }
    }
    Ok(())
}

/// Waits until a handler has run.
pub fn await_handled(vm: &Vm) -> Result<()> {
    vm.sched.signals.paused.wait(vm, None).map(drop)
}

/// Looks at the limits, and runs the handlers of the signals that have arrived. A system call that a signal has
/// cut short is tried again if this succeeds.
pub fn run_signal_handlers(vm: &Vm) -> Result<()> {
    limits::check_clock(vm).and_then(|()| run_caught(vm))
}
