//! `_signal`, on which `signal` is built.

pub(crate) mod catching;

use std::os::fd::AsRawFd;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::fs::{OFlags, fcntl_getfl};
use vm_runtime::sched::signals::{self, SIGINT, bit};
use vm_runtime::sched::{self, Interest};
use vm_runtime::{Buf, IntoValue, NativeModule, Result, Value, Vm, methods, raise};

use self::catching::{Action, CAUGHT, Set, WAKEUP};
use crate::call::OrRaise;
use crate::descriptor::Descriptor;

pub static MODULE: NativeModule = NativeModule {
    name: "_signal",
    doc: "The native part of `signal`.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// Has Ctrl-C raise `KeyboardInterrupt` in this interpreter, unless the process began with it ignored. Forgets one
/// that has not been acted on yet.
pub fn catch_interrupt(vm: &Vm) {
    match catching::action(SIGINT).filter(|_| !signals::is_listening(vm)) {
        Some(Action::Default) => _ = catching::set_action(SIGINT, Action::Catch),
        // So that one which a script only simulates is ignored too.
        Some(Action::Ignore) => {
            _ = signals::set_handler(vm, SIGINT, Some(Value::from_i32(Action::Ignore as i32)))
        }
        _ => {}
    }
    CAUGHT.fetch_and(!bit(SIGINT), Ordering::Relaxed);
    signals::listen(vm, &CAUGHT);
}

fn in_range(vm: &Vm, number: i64) -> Result<u32> {
    let Ok(number @ 1..=64) = u32::try_from(number) else {
        raise!(vm, VALUE_ERROR, "signal number out of range")
    };
    Ok(number)
}

fn c_int(vm: &Vm, number: i64) -> Result<i32> {
    i32::try_from(number).or_else(|_| raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"))
}

fn require_main_thread(vm: &Vm, function: &str) -> Result<()> {
    if sched::current_ident(vm) != sched::main_ident(vm) || !signals::is_listening(vm) {
        raise!(vm, VALUE_ERROR, "{function} only works in main thread of the main interpreter");
    }
    Ok(())
}

fn to_set(vm: &Vm, numbers: &Value) -> Result<Set> {
    vm.collect(numbers)?.iter().try_fold(Set(0), |set, number| match vm.clamped_index(number)? {
        number @ 1..=64 => Ok(Set(set.0 | bit(number as u32))),
        number => raise!(vm, VALUE_ERROR, "signal number {number} out of range [1; 64]"),
    })
}

fn listed(vm: &Vm, set: Set) -> Result<Buf<Value>> {
    Buf::try_collect(vm, set.numbers().map(|number| number.into_value(vm)))
}

struct Functions;

#[methods(FUNCTIONS for "_signal")]
impl Functions {
    /// A signal's handler: a callable, 0 for the default, 1 if it is ignored, or None if other code handles it.
    /// `interrupt` stands for the handler that raises KeyboardInterrupt.
    fn get_handler(vm: &Vm, number: i64, interrupt: &Value) -> Result<Option<Value>> {
        let number = in_range(vm, number)?;
        Ok(signals::handler(vm, number)?.or_else(|| match catching::action(number) {
            Some(Action::Catch) => (number == SIGINT).then(|| interrupt.clone()),
            Some(action) => Some(Value::from_i32(action as i32)),
            // The command catches these only so that they do not end it, and its children do not inherit that.
            None => [libc::SIGPIPE, libc::SIGXFSZ].contains(&(number as i32)).then(|| Value::from_i32(1)),
        }))
    }

    /// Sets what `get_handler` gives.
    fn set_handler(vm: &Vm, number: i64, handler: &Value, interrupt: &Value) -> Result<()> {
        require_main_thread(vm, "signal")?;
        let number = in_range(vm, number)?;
        let action = match handler.as_i64() {
            _ if handler.is_callable() => Action::Catch,
            Some(0) => Action::Default,
            Some(1) => Action::Ignore,
            _ => raise!(
                vm,
                TYPE_ERROR,
                "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object"
            ),
        };
        sched::run_signal_handlers(vm)?;
        catching::set_action(number, action).or_raise(vm)?;
        let is_default = if number == SIGINT { handler.is(interrupt) } else { action == Action::Default };
        signals::set_handler(vm, number, (!is_default).then(|| handler.clone()))
    }

    /// Has each signal's number written to a descriptor, or to none for -1. Returns the former one.
    #[signature("(fd, /, *, warn_on_full_buffer=True)")]
    fn set_wakeup_fd(vm: &Vm, fd: i64, _warn_on_full_buffer: bool) -> Result<i32> {
        require_main_thread(vm, "set_wakeup_fd")?;
        if fd != -1 && !fcntl_getfl(Descriptor::numbered(vm, fd)?).or_raise(vm)?.contains(OFlags::NONBLOCK) {
            raise!(vm, VALUE_ERROR, "the fd {fd} must be in non-blocking mode");
        }
        Ok(WAKEUP.swap(fd as i32, Ordering::SeqCst))
    }

    /// Sends a signal to this process.
    fn raise_signal(vm: &Vm, signalnum: i64) -> Result<()> {
        catching::raise(c_int(vm, signalnum)?).or_raise(vm)?;
        sched::run_signal_handlers(vm)
    }

    /// Sends a signal to the process that a descriptor stands for.
    fn pidfd_send_signal(
        vm: &Vm,
        pidfd: i64,
        signalnum: i64,
        siginfo: Option<&Value>,
        flags: Option<i64>,
    ) -> Result<()> {
        if siginfo.is_some_and(|siginfo| !siginfo.is_none()) {
            raise!(vm, TYPE_ERROR, "siginfo must be None");
        }
        let flags = c_int(vm, flags.unwrap_or(0))? as u32;
        catching::send_by_descriptor(c_int(vm, pidfd)?, c_int(vm, signalnum)?, flags).or_raise(vm)?;
        sched::run_signal_handlers(vm)
    }

    /// Waits until a signal has been handled.
    fn pause(vm: &Vm) -> Result<()> {
        signals::await_handled(vm)
    }

    /// The delay and the interval of a timer, in microseconds, from before it is given any new ones.
    fn timer(vm: &Vm, which: i64, delay: Option<i64>, interval: Option<i64>) -> Result<(i64, i64)> {
        let new = delay.zip(interval).map(Into::into);
        catching::timer(c_int(vm, which)?, new).map(Into::into).or_raise(vm)
    }

    /// Changes which signals are blocked, and lists those that were.
    fn mask(vm: &Vm, how: i64, numbers: &Value) -> Result<Buf<Value>> {
        let old = to_set(vm, numbers)?.mask(c_int(vm, how)?).or_raise(vm)?;
        sched::run_signal_handlers(vm).and_then(|()| listed(vm, old))
    }

    /// Lists the blocked signals that have arrived.
    fn pending(vm: &Vm) -> Result<Buf<Value>> {
        listed(vm, Set::pending().or_raise(vm)?)
    }

    /// Takes one of these signals, and lists its details. None if none comes in time.
    fn take(vm: &Vm, numbers: &Value, seconds: Option<f64>) -> Result<Option<Buf<Value>>> {
        let set = to_set(vm, numbers)?;
        let deadline =
            seconds.and_then(|it| Instant::now().checked_add(Duration::try_from_secs_f64(it).ok()?));
        let arrival = set.descriptor().or_raise(vm)?;
        // One that is not blocked would go to its handler instead.
        let newly_blocked = Set(set.0 & !set.mask(libc::SIG_BLOCK).or_raise(vm)?.0);
        let found = loop {
            if let Some(details) = set.take_pending() {
                break Buf::try_collect(vm, details.map(|detail| vm.int(detail))).map(Some);
            }
            match sched::wait_ready(vm, arrival.as_raw_fd(), Interest::Read, deadline) {
                Ok(true) => {}
                outcome => break outcome.map(|_| None),
            }
        };
        newly_blocked.mask(libc::SIG_UNBLOCK).or_raise(vm).and(found)
    }
}
