//! `_process`: starting programs, signalling them and waiting for them.
//!
//! A script that does not own the process reaches only the programs that its host names, and only its own children.

mod order;

use std::cell::RefCell;
use std::io::ErrorKind;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use rustix::process::{Pid, PidfdFlags, WaitOptions};
use vm_runtime::host::Request;
use vm_runtime::io::to_path;
use vm_runtime::sched::{self, Interest};
use vm_runtime::{IntoValue, NativeModule, Payload, Ref, Result, Trace, Value, Vm, builtin_type, methods};

pub(crate) use self::order::Order;
use crate::call::{Int, OrRaise, duration, permit, require_process};
use crate::descriptor::{Descriptor, adopt_pair};
use crate::raw::calls;

pub static MODULE: NativeModule = NativeModule {
    name: "_process",
    doc: "Starting programs, signalling them and waiting for them.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// How many children a script in the sandbox may have that it has not waited for.
const MAX_CHILDREN: usize = 64;
/// What starting a program costs, in ticks.
const START_COST: usize = 20_000;

builtin_type! {
    CHILDREN: Children = "_process.children";
}

/// Those of a script that does not own the process. They end when its interpreter does.
#[derive(Default, Trace)]
struct Children(#[untraced] Running);

#[derive(Default)]
struct Running(RefCell<Vec<i32>>);

impl Payload for Children {
    const NAME: &'static str = "_process.children";
}

impl Drop for Running {
    fn drop(&mut self) {
        for pid in self.0.take().into_iter().filter(|&pid| calls::kill(pid, libc::SIGKILL).is_ok()) {
            _ = rustix::io::retry_on_intr(|| {
                rustix::process::waitpid(Pid::from_raw(pid), WaitOptions::empty())
            });
        }
    }
}

fn with_children<T>(vm: &Vm, look: impl FnOnce(&mut Vec<i32>) -> T) -> Result<T> {
    let children: Ref<Children> = vm.state(|| vm.alloc(&CHILDREN, Children::default()))?;
    Ok(look(&mut (*children).0.0.borrow_mut()))
}

fn permit_reaching(vm: &Vm, pid: i32) -> Result<()> {
    if with_children(vm, |all| all.contains(&pid))? { Ok(()) } else { require_process(vm) }
}

/// Waits until a child may have changed its state in one of the ways that `options` names. False at the deadline.
pub(crate) fn await_change(
    vm: &Vm,
    kind: libc::idtype_t,
    id: u32,
    options: i32,
    deadline: Option<Instant>,
) -> Result<bool> {
    const GLANCE: Duration = Duration::from_millis(5);
    let only = Pid::from_raw(id.min(i32::MAX as u32) as i32)
        .filter(|_| kind == libc::P_PID && options & (libc::WSTOPPED | libc::WCONTINUED) == 0);
    if let Some(Ok(child)) = only.map(|pid| rustix::process::pidfd_open(pid, PidfdFlags::empty())) {
        return sched::wait_ready(vm, child.as_raw_fd(), Interest::Read, deadline);
    }
    match deadline {
        Some(deadline) => sched::sleep(vm, GLANCE).map(|()| Instant::now() < deadline),
        // It leaves the child's status in place, so nothing is lost if the script stops waiting.
        None => sched::off_thread(vm, move || calls::waitid(kind, id, options | libc::WNOWAIT)).map(|_| true),
    }
}

/// The process, or zero if none has changed its state in time, with its status and what it used.
pub(crate) fn wait(
    vm: &Vm,
    pid: i32,
    options: i32,
    deadline: Option<Instant>,
) -> Result<(i32, i32, libc::rusage)> {
    permit_reaching(vm, pid)?;
    let (kind, id) = match pid {
        -1 => (libc::P_ALL, 0),
        1.. => (libc::P_PID, pid as u32),
        _ => (libc::P_PGID, pid.unsigned_abs()),
    };
    loop {
        let outcome = calls::reap(pid, options);
        let has_ended = |&(found, status, _): &(i32, i32, _)| {
            found != 0 && (libc::WIFEXITED(status) || libc::WIFSIGNALED(status))
        };
        if outcome.as_ref().map_or_else(|cause| cause.raw_os_error() == Some(libc::ECHILD), has_ended) {
            with_children(vm, |all| all.retain(|&child| child != pid))?;
        }
        let found = outcome.or_raise(vm)?;
        let is_over = found.0 != 0 || options & libc::WNOHANG != 0;
        if is_over || !await_change(vm, kind, id, options | libc::WEXITED, deadline)? {
            return Ok(found);
        }
        // Another thread may have taken the child meanwhile, and its number may be the host's by now.
        permit_reaching(vm, pid).map_err(|_| vm.os_error(&rustix::io::Errno::CHILD.into(), None))?;
    }
}

struct Functions;

#[methods(FUNCTIONS for "posix")]
impl Functions {
    /// Starts the first of `programs` that exists, after the steps, and returns the new process's number.
    fn spawn(
        vm: &Vm,
        name: &Value,
        programs: &Value,
        arguments: &Value,
        environment: &Value,
        steps: &Value,
    ) -> Result<i32> {
        vm.charge(START_COST)?;
        let (path, is_confined) = (to_path(vm, name)?, !vm.host().is_process());
        if is_confined {
            vm.host().program(&path).map_err(|cause| vm.os_error(&cause, Some(name)))?;
        }
        let mut order = Order::new(vm, [name, programs, arguments, environment, steps])?;
        if is_confined {
            order.confine(vm, &path).map_err(|cause| vm.os_error(&cause, Some(name)))?;
            if with_children(vm, |all| all.len())? >= MAX_CHILDREN {
                return Err(rustix::io::Errno::AGAIN).or_raise(vm);
            }
        } else if order.plan.programs.is_empty() {
            return Err(vm.os_error(&ErrorKind::NotFound.into(), Some(name)));
        }
        let pid = order.plan.spawn().map_err(|failure| order.error(vm, failure))?;
        with_children(vm, |all| all.extend(is_confined.then_some(pid))).map(|()| pid)
    }

    /// Whether a child could be given this descriptor, which it cannot if the host serves it by itself.
    fn can_pass(vm: &Vm, fd: i64) -> bool {
        Descriptor::numbered(vm, fd).is_ok()
    }

    /// The two ends of a new pipe: the one to read from, and the one to write to.
    fn pipe(vm: &Vm) -> Result<Value> {
        permit(vm, Request::Pipe)?;
        let (reader, writer) =
            adopt_pair(vm, || Ok(rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?))?;
        (reader.keep(vm)?, writer.keep(vm)?).into_value(vm)
    }

    /// Whether reading and writing a descriptor may wait.
    fn get_blocking(vm: &Vm, fd: Descriptor) -> Result<bool> {
        Ok(!rustix::fs::fcntl_getfl(fd).or_raise(vm)?.contains(rustix::fs::OFlags::NONBLOCK))
    }

    /// Sets whether reading and writing a descriptor may wait.
    fn set_blocking(vm: &Vm, fd: Descriptor, blocking: bool) -> Result<()> {
        fd.permit_change(vm)?;
        rustix::io::ioctl_fionbio(fd, !blocking).or_raise(vm)
    }

    /// Sends a signal to a process.
    fn kill(vm: &Vm, pid: Int, signal: Int) -> Result<()> {
        permit_reaching(vm, pid.0)?;
        calls::kill(pid.0, signal.0).or_raise(vm)?;
        sched::run_signal_handlers(vm)
    }

    /// Sends a signal to a process group.
    fn killpg(vm: &Vm, pgid: Int, signal: Int) -> Result<()> {
        permit_reaching(vm, pgid.0)?;
        // To `kill`, a group of 1 would mean every process.
        let sent = match pgid.0 {
            ..=-1 | 1 => Err(ErrorKind::InvalidInput.into()),
            _ => calls::kill(-pgid.0, signal.0),
        };
        sent.or_raise(vm).and_then(|()| sched::run_signal_handlers(vm))
    }

    /// Waits for a child to change its state, and returns its number and its status.
    fn waitpid(vm: &Vm, pid: Int, options: Int) -> Result<(i32, i32)> {
        wait(vm, pid.0, options.0, None).map(|(pid, status, _)| (pid, status))
    }

    /// Waits that many seconds for a child to end, and leaves its status in place. False if it has not.
    #[signature("(pid, timeout=None, /)")]
    fn await_exit(vm: &Vm, pid: Int, timeout: Option<&Value>) -> Result<bool> {
        let timeout = timeout.map(|timeout| duration(vm, timeout)).transpose()?;
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout.unwrap_or_default()));
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        loop {
            let is_running = permit_reaching(vm, pid.0).is_ok()
                && calls::waitid(libc::P_PID, pid.0 as u32, options).is_ok_and(|found| found.0 == 0);
            if !is_running || !await_change(vm, libc::P_PID, pid.0 as u32, libc::WEXITED, deadline)? {
                return Ok(!is_running);
            }
        }
    }
}
