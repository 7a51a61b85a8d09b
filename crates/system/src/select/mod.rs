//! `select`. Each call asks the system without blocking, and leaves the waiting to the scheduler.

mod epoll;
mod poll;

use std::os::fd::AsRawFd;
use std::time::Duration;

use libc::{POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, pollfd};
use vm_runtime::exceptions::OS_ERROR;
use vm_runtime::io::descriptors::bad_descriptor;
use vm_runtime::sched::{self, Deadline, Interest};
use vm_runtime::{Buf, Dict, NativeModule, Result, Special, Value, Vm, methods, raise};
use vm_stdlib::thread::deadline_in;

use crate::call::OrRaise;
use crate::constants;
use crate::descriptor::{Descriptor, script_number};
use crate::poller::{self, entry, events_for};

pub static MODULE: NativeModule = NativeModule {
    name: "select",
    doc: "Waiting for one of several descriptors.",
    functions: &[&FUNCTIONS, &poll::FUNCTIONS],
    types: &[&epoll::EPOLL],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    namespace.set_str(vm, "error", OS_ERROR.to_value())?;
    namespace.set_str(vm, "POLLMSG", 0x400)?;
    namespace.set_str(vm, "EPOLLET", libc::EPOLLET as u32)?;
    constants!(vm, namespace,
        PIPE_BUF POLLIN POLLPRI POLLOUT POLLERR POLLHUP POLLNVAL POLLRDNORM POLLRDBAND POLLWRNORM POLLWRBAND POLLRDHUP
        EPOLLIN EPOLLPRI EPOLLOUT EPOLLERR EPOLLHUP EPOLLRDHUP EPOLLONESHOT EPOLLEXCLUSIVE EPOLLWAKEUP EPOLLRDNORM
        EPOLLRDBAND EPOLLWRNORM EPOLLWRBAND EPOLLMSG EPOLL_CLOEXEC
    )
}

/// The script's number for a file.
fn number_of(vm: &Vm, file: &Value) -> Result<i32> {
    match i32::try_from(script_number(vm, file)?) {
        Ok(number @ 0..) => Ok(number),
        Ok(number) => raise!(vm, VALUE_ERROR, "file descriptor cannot be a negative integer ({number})"),
        Err(_) => raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"),
    }
}

/// `kinds` completes the message for a timeout of the wrong type.
fn to_number(vm: &Vm, timeout: &Value, kinds: &str) -> Result<f64> {
    if timeout.as_float().is_none() && !timeout.class().has_special(Special::Index) {
        raise!(vm, TYPE_ERROR, "timeout must be {kinds} or None");
    }
    vm_stdlib::time::to_seconds(vm, timeout)
}

/// How long a call may wait.
#[derive(Clone, Copy)]
enum Patience {
    None,
    Until(Option<Deadline>),
}

impl Patience {
    /// Fewer than no seconds is for ever.
    fn of(vm: &Vm, seconds: f64) -> Result<Self> {
        Ok(match seconds {
            0.0 => Self::None,
            ..0.0 => Self::Until(None),
            _ => Self::Until(Some(deadline_in(vm, seconds)?)),
        })
    }

    /// False if the time is up.
    fn wait(self, vm: &Vm, watched: &[(i32, Interest)]) -> Result<bool> {
        match self {
            // A script that polls in a loop uses few ticks, and must still give way.
            Self::None => sched::run_signal_handlers(vm).map(|()| false),
            Self::Until(deadline) => sched::select(vm, watched, deadline),
        }
    }
}

/// Waits until `is_wanted` holds for an entry, or the time is up.
fn poll_until(
    vm: &Vm,
    entries: &mut [pollfd],
    patience: Patience,
    is_wanted: fn(&pollfd) -> bool,
) -> Result<()> {
    loop {
        vm.charge(entries.len())?;
        match poller::poll(entries, Some(Duration::ZERO)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::Interrupted => continue,
            outcome => outcome.or_raise(vm)?,
        };
        if entries.iter().any(is_wanted) {
            return Ok(());
        }
        // One that has only unwanted events would end every wait at once.
        let watched = entries.iter().filter(|entry| entry.revents == 0).flat_map(|entry| {
            let interests = [
                (Interest::Read, POLLIN | libc::POLLRDNORM | libc::POLLRDHUP),
                (Interest::Write, POLLOUT | libc::POLLWRNORM | libc::POLLWRBAND),
                (Interest::Urgent, POLLPRI | libc::POLLRDBAND),
            ];
            let wanted = interests.into_iter().filter(|(_, events)| entry.events & events != 0);
            wanted.map(|(interest, _)| (entry.fd, interest)).chain([(entry.fd, Interest::Failure)])
        });
        if !patience.wait(vm, &Buf::collect(vm, watched)?)? {
            return Ok(());
        }
    }
}

/// Whether the system's `select` would report this entry, which asks for one kind of event.
fn is_selected(entry: &pollfd) -> bool {
    let implied = match entry.events {
        POLLIN => POLLHUP | POLLERR,
        POLLOUT => POLLERR,
        _ => 0,
    };
    entry.revents & (entry.events | implied | POLLNVAL) != 0
}

struct Functions;

#[methods(FUNCTIONS for "select")]
impl Functions {
    /// Waits for files to be readable, to be writable or to have urgent data, and lists those of each kind.
    #[signature("(rlist, wlist, xlist, timeout=None, /)")]
    fn select(
        vm: &Vm,
        rlist: &Value,
        wlist: &Value,
        xlist: &Value,
        timeout: Option<&Value>,
    ) -> Result<(Buf<Value>, Buf<Value>, Buf<Value>)> {
        let patience = match timeout.map(|timeout| to_number(vm, timeout, "a float")).transpose()? {
            Some(..0.0) => raise!(vm, VALUE_ERROR, "timeout must be non-negative"),
            seconds => Patience::of(vm, seconds.unwrap_or(-1.0))?,
        };
        let (mut files, mut entries) = (Buf::new(), Buf::new());
        let kinds = [(rlist, Interest::Read), (wlist, Interest::Write), (xlist, Interest::Urgent)];
        for (kind, (list, interest)) in kinds.into_iter().enumerate() {
            for file in vm.iterate(list)? {
                let file = file?;
                let descriptor = Descriptor::numbered(vm, number_of(vm, &file)?.into())?;
                entries.push(vm, entry(descriptor.as_raw_fd(), events_for(interest)))?;
                files.push(vm, (kind, file, descriptor))?;
            }
        }
        poll_until(vm, &mut entries, patience, is_selected)?;
        let mut ready = [Buf::new(), Buf::new(), Buf::new()];
        for ((kind, file, _), entry) in files.iter().zip(&entries[..]).filter(|(_, it)| is_selected(it)) {
            if entry.revents & POLLNVAL != 0 {
                return Err(bad_descriptor(vm));
            }
            ready[*kind].push(vm, file.clone())?;
        }
        Ok(ready.into())
    }
}
