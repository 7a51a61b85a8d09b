//! The calls about this process as a whole: what it is, what it may use, and its children.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::TryLockError;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{self, Pid, Uid};
use rustix::thread::CpuSet;
use vm_runtime::{Buf, Bytes, IntoValue, Ref, Result, Value, Vm, methods, raise, sched};
use vm_stdlib::os::{Location, text};

use crate::call::{ENVIRONMENT, Id, Int, OrRaise, narrow};
use crate::process::{Order, await_change, wait};
use crate::raw::calls::{self, Subject};

fn usage_fields(vm: &Vm, it: libc::rusage) -> Result<Buf<Value>> {
    let times = [it.ru_utime, it.ru_stime]
        .map(|time| (time.tv_sec as f64 + time.tv_usec as f64 / 1e6).into_value(vm));
    let counts = [
        it.ru_maxrss,
        it.ru_ixrss,
        it.ru_idrss,
        it.ru_isrss,
        it.ru_minflt,
        it.ru_majflt,
        it.ru_nswap,
        it.ru_inblock,
        it.ru_oublock,
        it.ru_msgsnd,
        it.ru_msgrcv,
        it.ru_nsignals,
        it.ru_nvcsw,
        it.ru_nivcsw,
    ];
    Buf::try_collect(vm, times.into_iter().chain(counts.map(|count| i128::from(count).into_value(vm))))
}

/// Zero stands for this process.
fn process_or_own(pid: Int) -> Result<Option<Pid>, Errno> {
    if pid.0 < 0 { Err(Errno::SRCH) } else { Ok(Pid::from_raw(pid.0)) }
}

/// Runs `change` while no name is being looked up.
fn without_lookups<T>(vm: &Vm, change: impl FnOnce() -> T) -> Result<T> {
    loop {
        match ENVIRONMENT.try_write() {
            Err(TryLockError::WouldBlock) => {}
            _held => return Ok(change()),
        }
        sched::sleep(vm, Duration::from_millis(1))?;
    }
}

fn set_variable(vm: &Vm, name: &Location, value: Option<&OsStr>) -> Result<()> {
    let name = name.path.as_os_str();
    if name.as_bytes().contains(&b'=') && value.is_some() {
        raise!(vm, VALUE_ERROR, "illegal environment variable name");
    } else if name.is_empty() || name.as_bytes().contains(&b'=') {
        return Err(Errno::INVAL).or_raise(vm);
    }
    without_lookups(vm, || calls::set_variable(name, value))
}

struct Functions;

#[methods(FUNCTIONS for "posix")]
impl Functions {
    /// Sets a variable for the programs that this process runs, but not in `environ`.
    fn putenv(vm: &Vm, name: Location, value: Location) -> Result<()> {
        set_variable(vm, &name, Some(value.path.as_os_str()))
    }

    /// Removes a variable for the programs that this process runs, but not from `environ`.
    fn unsetenv(vm: &Vm, name: Location) -> Result<()> {
        set_variable(vm, &name, None)
    }

    fn _fork(vm: &Vm) -> Result<i32> {
        // The child would have no main interpreter, and so nothing to end it.
        if sched::family::id(vm) != 0 {
            vm_runtime::raise!(vm, RUNTIME_ERROR, "fork not supported for isolated subinterpreters");
        }
        // A lookup holds locks of the C library's, which nothing would release in the child.
        let pid = without_lookups(vm, calls::fork)?.or_raise(vm)?;
        if pid == 0 {
            sched::after_fork(vm);
        }
        Ok(pid)
    }

    /// Like `_process.spawn`, but in this process. With no programs it only takes the steps.
    fn _become(
        vm: &Vm,
        name: &Value,
        programs: &Value,
        arguments: &Value,
        environment: &Value,
        steps: &Value,
    ) -> Result<()> {
        let order = Order::new(vm, [name, programs, arguments, environment, steps])?;
        order.plan.carry_out().map_err(|failure| order.error(vm, failure))
    }

    /// Ends the process at once, with nothing flushed or cleaned up.
    #[signature("(status)")]
    fn _exit(status: Int) {
        calls::exit_now(status.0)
    }

    /// Ends the process at once, with `SIGABRT`.
    fn abort() {
        std::process::abort()
    }

    fn _wait4(vm: &Vm, pid: Int, options: Int) -> Result<(i32, i32, Buf<Value>)> {
        let (pid, status, usage) = wait(vm, pid.0, options.0, None)?;
        Ok((pid, status, usage_fields(vm, usage)?))
    }

    fn _waitid(vm: &Vm, kind: Id, id: Id, options: Int) -> Result<Value> {
        loop {
            match calls::waitid(kind.0, id.0, options.0 | libc::WNOHANG).or_raise(vm)? {
                (0, ..) if options.0 & libc::WNOHANG != 0 => return Ok(Value::NONE),
                (0, ..) => await_change(vm, kind.0, id.0, options.0, None)?,
                found => return found.into_value(vm),
            };
        }
    }

    fn _usage(vm: &Vm, who: Int) -> Result<Buf<Value>> {
        usage_fields(vm, calls::usage(who.0).or_raise(vm)?)
    }

    /// Gives the soft and the hard limit on a resource, and then sets them if two are given.
    fn _limits(vm: &Vm, pid: Int, resource: Int, soft: Option<i64>, hard: Option<i64>) -> Result<(i64, i64)> {
        let new = soft.zip(hard).map(|(soft, hard)| [soft as u64, hard as u64]);
        calls::prlimit(pid.0, resource.0, new).map(|[soft, hard]| (soft as i64, hard as i64)).or_raise(vm)
    }

    fn _uname(vm: &Vm) -> Result<Buf<Value>> {
        let it = rustix::system::uname();
        let fields = [it.sysname(), it.nodename(), it.release(), it.version(), it.machine()];
        Buf::try_collect(vm, fields.map(|field| text(vm, OsStr::from_bytes(field.to_bytes()))))
    }

    fn _sysconf(vm: &Vm, name: Int) -> Result<i64> {
        calls::configuration(Subject::System, name.0).or_raise(vm)
    }

    fn _confstr(vm: &Vm, name: Int) -> Result<Option<String>> {
        calls::configuration_text(name.0).or_raise(vm)
    }

    /// How many processes were ready to run, on average, over the last 1, 5 and 15 minutes.
    fn getloadavg() -> (f64, f64, f64) {
        rustix::system::sysinfo().loads.map(|load| load as f64 / 65536.0).into()
    }

    /// That many random bytes, or fewer.
    #[signature("(size, flags=0)")]
    fn getrandom(vm: &Vm, size: i64, flags: i64) -> Result<Ref<Bytes>> {
        let (mut data, flags) =
            (Buf::new(), rustix::rand::GetRandomFlags::from_bits_retain(narrow(vm, flags)?));
        data.resize(vm, usize::try_from(size).map_err(|_| Errno::INVAL).or_raise(vm)?, 0)?;
        vm.charge(data.len() / 8)?;
        let len = rustix::rand::getrandom(&mut data[..], flags).or_raise(vm)?;
        Bytes::new(vm, &data[..len])
    }

    /// Adds to this process's niceness, and returns the new value.
    fn nice(vm: &Vm, increment: Int) -> Result<i32> {
        process::nice(increment.0.clamp(-40, 40)).or_raise(vm)
    }

    /// The niceness of a process, a process group or a user.
    #[signature("(which, who)")]
    fn getpriority(vm: &Vm, which: Int, who: Int) -> Result<i32> {
        let found = process_or_own(who).and_then(|pid| match which.0 as _ {
            libc::PRIO_PROCESS => process::getpriority_process(pid),
            libc::PRIO_PGRP => process::getpriority_pgrp(pid),
            libc::PRIO_USER => process::getpriority_user(Uid::from_raw(who.0 as u32)),
            _ => Err(Errno::INVAL),
        });
        found.or_raise(vm)
    }

    /// Sets the niceness of a process, a process group or a user.
    #[signature("(which, who, priority)")]
    fn setpriority(vm: &Vm, which: Int, who: Int, priority: Int) -> Result<()> {
        let changed = process_or_own(who).and_then(|pid| match which.0 as _ {
            libc::PRIO_PROCESS => process::setpriority_process(pid, priority.0),
            libc::PRIO_PGRP => process::setpriority_pgrp(pid, priority.0),
            libc::PRIO_USER => process::setpriority_user(Uid::from_raw(who.0 as u32), priority.0),
            _ => Err(Errno::INVAL),
        });
        changed.or_raise(vm)
    }

    /// Lets other threads and processes run.
    fn sched_yield(vm: &Vm) -> Result<()> {
        rustix::thread::sched_yield();
        sched::yield_now(vm)
    }

    fn _processors(vm: &Vm, pid: Int) -> Result<Buf<Value>> {
        let allowed = process_or_own(pid).and_then(rustix::thread::sched_getaffinity).or_raise(vm)?;
        Buf::collect(vm, (0..CpuSet::MAX_CPU).filter(|&it| allowed.is_set(it)).map(Value::from_len))
    }

    /// Keeps a process to the processors with these numbers.
    fn sched_setaffinity(vm: &Vm, pid: Int, mask: &Value) -> Result<()> {
        let mut allowed = CpuSet::new();
        for number in vm.collect(mask)?.iter() {
            match usize::try_from(vm.to_i64(number)?) {
                Ok(number @ ..CpuSet::MAX_CPU) => allowed.set(number),
                Ok(_) => raise!(vm, OVERFLOW_ERROR, "CPU number too large"),
                Err(_) => raise!(vm, VALUE_ERROR, "negative CPU number"),
            }
        }
        process_or_own(pid).and_then(|pid| rustix::thread::sched_setaffinity(pid, &allowed)).or_raise(vm)
    }

    fn _scheduling_priority(vm: &Vm, pid: Int) -> Result<i32> {
        calls::scheduling_priority(pid.0).or_raise(vm)
    }

    fn _set_scheduling(vm: &Vm, pid: Int, priority: Int, policy: Option<Int>) -> Result<()> {
        calls::set_scheduling(pid.0, policy.map(|policy| policy.0), priority.0).or_raise(vm)
    }
}
