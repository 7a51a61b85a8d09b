//! The process's side of signals. The one handler only takes a note, and the runtime does the rest.

#![allow(unsafe_code)]

use std::io;
use std::mem::zeroed;
use std::os::fd::RawFd;
use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicU64};

use nix::errno::Errno;
use vm_runtime::sched::signals::bit;

use crate::descriptor::unchecked;

/// The signals that have arrived, and that the interpreter has not seen yet.
pub static CAUGHT: AtomicU64 = AtomicU64::new(0);
/// The `eventfd` of the poller, or -1.
static BELL: AtomicI32 = AtomicI32::new(-1);
/// What `signal.set_wakeup_fd` was given, or -1.
pub static WAKEUP: AtomicI32 = AtomicI32::new(-1);

pub fn ring_on_signal(bell: RawFd) {
    BELL.store(bell, SeqCst);
}

pub fn stop_ringing(bell: RawFd) {
    _ = BELL.compare_exchange(bell, -1, SeqCst, SeqCst);
}

extern "C" fn take_note(number: libc::c_int) {
    let errno = Errno::last_raw();
    CAUGHT.fetch_or(bit(number as u32), SeqCst);
    for (descriptor, message) in [(&BELL, &1u64.to_ne_bytes()[..]), (&WAKEUP, &[number as u8])] {
        if let descriptor @ 0.. = descriptor.load(SeqCst) {
            _ = rustix::io::write(unchecked(descriptor), message);
        }
    }
    Errno::set_raw(errno);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Default,
    Ignore,
    Catch,
}

fn checked(status: libc::c_int) -> io::Result<libc::c_int> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(status) }
}

/// `None` if some other code in the process handles the signal.
pub fn action(number: u32) -> Option<Action> {
    // SAFETY: all zeros is a valid `sigaction`, and the call only fills it in.
    let found = unsafe {
        let mut found: libc::sigaction = zeroed();
        checked(libc::sigaction(number as _, null(), &mut found)).ok()?;
        found.sa_sigaction
    };
    [Action::Default, Action::Ignore, Action::Catch].into_iter().find(|&action| address(action) == found)
}

fn address(action: Action) -> libc::sighandler_t {
    match action {
        Action::Default => libc::SIG_DFL,
        Action::Ignore => libc::SIG_IGN,
        Action::Catch => take_note as *const () as libc::sighandler_t,
    }
}

/// A caught signal cuts system calls short, so that its handler runs promptly.
pub fn set_action(number: u32, action: Action) -> io::Result<()> {
    // SAFETY: all zeros is a valid `sigaction`, and `take_note` does only what a signal handler may.
    unsafe {
        let mut wanted: libc::sigaction = zeroed();
        (wanted.sa_sigaction, wanted.sa_flags) = (address(action), libc::SA_ONSTACK);
        checked(libc::sigaction(number as _, &wanted, null_mut())).map(drop)
    }
}

/// A set of signals, with the runtime's bit for each.
#[derive(Clone, Copy)]
pub struct Set(pub u64);

impl Set {
    pub fn numbers(self) -> impl Iterator<Item = u32> {
        (1..=u64::BITS).filter(move |&number| self.0 & bit(number) != 0)
    }

    fn to_system(self) -> libc::sigset_t {
        // SAFETY: all zeros is the empty set, and the C library checks each number.
        unsafe {
            let mut set = zeroed();
            self.numbers().for_each(|number| _ = libc::sigaddset(&mut set, number as _));
            set
        }
    }

    /// The set that a call fills in.
    fn filled(call: impl FnOnce(*mut libc::sigset_t) -> io::Result<libc::c_int>) -> io::Result<Self> {
        let mut set = Self(0).to_system();
        call(&mut set)?;
        // SAFETY: the set is initialised.
        let members = Self(u64::MAX).numbers().filter(|&it| unsafe { libc::sigismember(&set, it as _) } == 1);
        Ok(Self(members.map(bit).sum()))
    }

    /// Changes which signals are blocked, and gives those that were.
    pub fn mask(self, how: i32) -> io::Result<Self> {
        // SAFETY: both sets are valid.
        Self::filled(|old| match unsafe { libc::pthread_sigmask(how, &self.to_system(), old) } {
            0 => Ok(0),
            code => Err(io::Error::from_raw_os_error(code)),
        })
    }

    pub fn pending() -> io::Result<Self> {
        // SAFETY: the set is valid.
        Self::filled(|set| checked(unsafe { libc::sigpending(set) }))
    }

    /// Takes one of these if it is pending, and gives the fields of its `siginfo_t`.
    pub fn take_pending(self) -> Option<[i64; 7]> {
        // SAFETY: all zeros is valid for both structures, and every field of the union is an integer.
        unsafe {
            let mut found: libc::siginfo_t = zeroed();
            checked(libc::sigtimedwait(&self.to_system(), &mut found, &zeroed())).ok()?;
            let [number, code, errno, process, status] =
                [found.si_signo, found.si_code, found.si_errno, found.si_pid(), found.si_status()]
                    .map(i64::from);
            // `si_band` overlays the process and the user.
            let user = i64::from(found.si_uid());
            Some([number, code, errno, process, user, status, user << 32 | process])
        }
    }

    /// A descriptor that is readable while one of these is pending.
    pub fn descriptor(self) -> io::Result<std::os::fd::OwnedFd> {
        // SAFETY: the set is valid, and nothing else owns the new descriptor.
        unsafe {
            let made = checked(libc::signalfd(-1, &self.to_system(), libc::SFD_CLOEXEC))?;
            Ok(std::os::fd::FromRawFd::from_raw_fd(made))
        }
    }
}

pub fn raise(number: i32) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    checked(unsafe { libc::raise(number) }).map(drop)
}

/// Sets an interval timer if `new` is given, and gives its former delay and interval, all in microseconds.
pub fn timer(which: i32, new: Option<[i64; 2]>) -> io::Result<[i64; 2]> {
    let time = |length: i64| libc::timeval { tv_sec: length / 1_000_000, tv_usec: length % 1_000_000 };
    let setting =
        |[delay, interval]: [i64; 2]| libc::itimerval { it_value: time(delay), it_interval: time(interval) };
    let mut old = setting([0; 2]);
    // SAFETY: the pointers are valid for the call.
    checked(unsafe {
        match new {
            Some(new) => libc::syscall(libc::SYS_setitimer, which, &setting(new), &mut old),
            None => libc::syscall(libc::SYS_getitimer, which, &mut old),
        }
    } as _)?;
    Ok([old.it_value, old.it_interval]
        .map(|time| time.tv_sec.saturating_mul(1_000_000).saturating_add(time.tv_usec)))
}

pub fn send_by_descriptor(process: RawFd, number: i32, flags: u32) -> io::Result<()> {
    // SAFETY: the one pointer may be null.
    checked(unsafe { libc::syscall(libc::SYS_pidfd_send_signal, process, number, null::<u8>(), flags) } as _)
        .map(drop)
}
