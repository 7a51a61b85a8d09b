//! Starting a program.
//!
//! The child borrows this process's memory until it has become the program, so that starting one costs the same
//! however large the heap is. That is sound while all of these hold:
//! - This system thread is suspended meanwhile, and the child runs on a stack of its own.
//! - The child only makes system calls on what was prepared for it. It allocates nothing and takes no lock.
//! - No signal handler runs in it: signals stay blocked until each handler has been reset.

use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::zeroed;
use std::os::fd::RawFd;
use std::ptr::{null, null_mut};

use super::calls::{close_range, set_scheduling};
use super::checked;

const STACK_SIZE: usize = 64 << 10;
const LAST_SIGNAL: c_int = 64;

#[derive(Clone, Copy)]
pub enum Source {
    Inherited,
    Nothing,
    File(RawFd),
}

/// Something that the child does before it becomes the program.
pub enum Step {
    /// Puts these in place as the standard streams, all at once.
    Streams([Source; 3]),
    /// Makes the second a descriptor for the first, which the program inherits.
    Copy(RawFd, RawFd),
    Close(RawFd),
    /// Keeps the descriptors in this inclusive range from the program.
    Withhold(u32, u32),
    Open {
        number: RawFd,
        path: CString,
        flags: c_int,
        mode: u32,
    },
    Folder(CString),
    Session,
    ProcessGroup(i32),
    Umask(u32),
    Groups(Vec<u32>),
    Group(u32),
    User(u32),
    DefaultSignals(Vec<c_int>),
    BlockedSignals(Vec<c_int>),
    Scheduling(Option<c_int>, c_int),
}

pub struct Plan {
    pub steps: Vec<Step>,
    /// The first of these that exists is run.
    pub programs: Vec<CString>,
    pub arguments: Vec<CString>,
    pub environment: Vec<CString>,
}

/// `step` is the number of the steps if it was the program that failed.
pub struct Failure {
    pub step: usize,
    pub cause: io::Error,
}

fn copy(from: RawFd, to: RawFd) -> io::Result<c_int> {
    // SAFETY: these take only integers.
    checked(unsafe { if from == to { libc::fcntl(to, libc::F_SETFD, 0) } else { libc::dup2(from, to) } })
}

fn place_streams(sources: [Source; 3]) -> io::Result<c_int> {
    let mut numbers = [-1; 3];
    for (number, source) in numbers.iter_mut().zip(sources) {
        // SAFETY: the path ends with a zero, and the rest are integers.
        unsafe {
            *number = match source {
                Source::Inherited => continue,
                Source::Nothing => {
                    checked(libc::open(c"/dev/null".as_ptr(), libc::O_RDWR | libc::O_CLOEXEC))?
                }
                Source::File(number) => number,
            };
            // Otherwise placing one stream could replace the source of another.
            if *number < 3 {
                *number = checked(libc::fcntl(*number, libc::F_DUPFD_CLOEXEC, 3))?;
            }
        }
    }
    numbers.into_iter().zip(0..).filter(|&(from, _)| from >= 0).try_fold(0, |_, (from, to)| copy(from, to))
}

impl Step {
    fn take(&self) -> io::Result<()> {
        // SAFETY: each pointer is to this step's own data or a local. Users and groups are set by raw calls, because
        // the C library's would signal the parent's threads.
        checked(unsafe {
            match self {
                Self::Streams(sources) => place_streams(*sources)?,
                Self::Copy(from, to) => copy(*from, *to)?,
                Self::Close(number) => libc::close(*number).max(0),
                Self::Withhold(first, last) => (close_range(*first, *last, true), 0).1,
                Self::Open { number, path, flags, mode } => {
                    let opened = checked(libc::open(path.as_ptr(), *flags | libc::O_CLOEXEC, *mode))?;
                    copy(opened, *number)?
                }
                Self::Folder(path) => libc::chdir(path.as_ptr()),
                Self::Session => libc::setsid(),
                Self::ProcessGroup(group) => libc::setpgid(0, *group),
                Self::Umask(mask) => (libc::umask(*mask), 0).1,
                Self::Groups(groups) => {
                    libc::syscall(libc::SYS_setgroups, groups.len(), groups.as_ptr()) as c_int
                }
                Self::Group(group) => libc::syscall(libc::SYS_setregid, *group, *group) as c_int,
                Self::User(user) => libc::syscall(libc::SYS_setreuid, *user, *user) as c_int,
                Self::DefaultSignals(signals) => {
                    signals.iter().for_each(|&signal| _ = libc::signal(signal, libc::SIG_DFL));
                    0
                }
                Self::BlockedSignals(signals) => {
                    let mut set = zeroed();
                    signals.iter().for_each(|&signal| _ = libc::sigaddset(&mut set, signal));
                    libc::sigprocmask(libc::SIG_SETMASK, &set, null_mut())
                }
                Self::Scheduling(policy, priority) => set_scheduling(0, *policy, *priority).map(|()| 0)?,
            }
        })
        .map(drop)
    }
}

struct Launch<'a> {
    plan: &'a Plan,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    /// What the child leaves for the parent: the step and the error number.
    failure: Cell<Option<(usize, i32)>>,
    /// Needed as well, since one program may fail and the next succeed.
    has_failed: Cell<bool>,
    blocked: Cell<Option<libc::sigset_t>>,
}

impl<'a> Launch<'a> {
    fn new(plan: &'a Plan) -> Self {
        let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([null()]).collect();
        let (arguments, environment) = (pointers(&plan.arguments), pointers(&plan.environment));
        Self {
            plan,
            arguments,
            environment,
            failure: Cell::new(None),
            has_failed: Cell::new(false),
            blocked: Cell::new(None),
        }
    }

    /// Returns only if something fails, or if there is no program.
    fn run(&self) {
        let number = |cause: io::Error| cause.raw_os_error().unwrap_or(libc::EINVAL);
        for (index, step) in self.plan.steps.iter().enumerate() {
            if let Err(cause) = step.take() {
                return self.failure.set(Some((index, number(cause))));
            }
        }
        for program in &self.plan.programs {
            // SAFETY: both lists end with a null pointer, and point into the plan.
            unsafe { libc::execve(program.as_ptr(), self.arguments.as_ptr(), self.environment.as_ptr()) };
            // That a program exists and cannot be run says more than that the next one does not exist.
            if self.failure.get().is_none_or(|(_, earlier)| matches!(earlier, libc::ENOENT | libc::ENOTDIR)) {
                self.failure.set(Some((self.plan.steps.len(), number(io::Error::last_os_error()))));
            }
        }
    }

    fn outcome(&self) -> Result<(), Failure> {
        let failure = |(step, number)| Failure { step, cause: io::Error::from_raw_os_error(number) };
        self.failure.get().map(failure).map_or(Ok(()), Err)
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: the parent passed a `Launch`, and is suspended. The child's table of handlers is its own.
    unsafe {
        let launch = &*launch.cast::<Launch>();
        for signal in 1..=LAST_SIGNAL {
            let mut action: libc::sigaction = zeroed();
            if libc::sigaction(signal, null(), &mut action) == 0 && action.sa_sigaction > libc::SIG_IGN {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
        launch.blocked.get().inspect(|blocked| _ = libc::sigprocmask(libc::SIG_SETMASK, blocked, null_mut()));
        launch.run();
        launch.has_failed.set(true);
        libc::_exit(127)
    }
}

impl Plan {
    /// Carries it out in a new process, whose number this gives.
    pub fn spawn(&self) -> Result<i32, Failure> {
        let (launch, mut stack) = (Launch::new(self), Vec::<u128>::with_capacity(STACK_SIZE / 16));
        // SAFETY: see the top of this file. The stack grows down from the end of its allocation.
        let started = unsafe {
            let (mut all, mut blocked) = (zeroed(), zeroed());
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut blocked);
            launch.blocked.set(Some(blocked));
            let (top, flags) = (stack.as_mut_ptr().add(stack.capacity()), libc::CLONE_VM | libc::CLONE_VFORK);
            let shared = (&raw const launch).cast_mut().cast();
            let started = checked(libc::clone(child, top.cast(), flags | libc::SIGCHLD, shared));
            libc::pthread_sigmask(libc::SIG_SETMASK, &blocked, null_mut());
            started
        };
        let pid = started.map_err(|cause| Failure { step: usize::MAX, cause })?;
        if !launch.has_failed.get() {
            return Ok(pid);
        }
        // SAFETY: it takes no pointer but null. The child has ended, so this does not wait.
        while unsafe { libc::waitpid(pid, null_mut(), 0) } < 0 && nix::errno::Errno::last_raw() == libc::EINTR
        {
        }
        launch.outcome().map(|()| pid)
    }

    /// Carries it out in this process, which a script must own.
    pub fn carry_out(&self) -> Result<(), Failure> {
        let launch = Launch::new(self);
        launch.run();
        launch.outcome()
    }
}
