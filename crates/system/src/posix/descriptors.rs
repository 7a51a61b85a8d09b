//! The calls that make, change and move data between descriptors.

use std::ffi::OsStr;
use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{self, Timespec};
use rustix::io::{Errno, FdFlags, ReadWriteFlags};
use rustix::pipe::{PipeFlags, SpliceFlags};
use rustix::time::{Itimerspec, TimerfdTimerFlags};
use vm_runtime::io::with_spare_descriptor;
use vm_runtime::sched::{self, Interest};
use vm_runtime::{Buf, Bytes, BytesLike, Ref, Result, Special, Value, Vm, methods, raise};
use vm_stdlib::os::{Location, text};

use crate::call::{Int, OrRaise, narrow, without_waiting};
use crate::descriptor::Descriptor;
use crate::raw::calls::{self, Argument};

/// How much one call copies, so that other threads and the limits get their turn.
const MAX_COPY: usize = 16 << 20;
/// The room that `ioctl` and `fcntl` always have, as scripts written for CPython may count on.
const CONTROL_ROOM: usize = 1024;
const BILLION: i64 = 1_000_000_000;

fn natural<T: TryFrom<i64>>(vm: &Vm, number: i64) -> Result<T> {
    T::try_from(number).map_err(|_| Errno::INVAL).or_raise(vm)
}

fn made(vm: &Vm, make: impl Fn() -> Result<OwnedFd, Errno>) -> Result<i32> {
    with_spare_descriptor(vm, || Ok(make()?.into_raw_fd())).or_raise(vm)
}

/// Makes a call that copies from one descriptor to another, once neither would keep it waiting.
fn copy(
    vm: &Vm,
    from: &Descriptor,
    to: &Descriptor,
    mut call: impl FnMut() -> Result<usize, Errno>,
) -> Result<usize> {
    loop {
        let attempt = without_waiting(from, || without_waiting(to, || Ok(call()?)));
        if let Some(Some(count)) = attempt.or_raise(vm)? {
            return vm.charge_bytes(count).map(|()| count);
        }
        let has_data = poll(&mut [PollFd::new(from, PollFlags::IN)], Some(&Timespec::default())) == Ok(1);
        let (file, interest) = if has_data { (to, Interest::Write) } else { (from, Interest::Read) };
        if fs::fcntl_getfl(file).or_raise(vm)?.contains(fs::OFlags::NONBLOCK) {
            return Err(Errno::AGAIN).or_raise(vm);
        }
        sched::wait_ready(vm, file.as_raw_fd(), interest, None)?;
    }
}

fn place(vm: &Vm, offset: Option<i64>) -> Result<Option<u64>> {
    offset.map(|offset| natural(vm, offset)).transpose()
}

fn timer_setting(it: Itimerspec) -> (i128, i128) {
    let nanoseconds =
        |time: Timespec| i128::from(time.tv_sec) * i128::from(BILLION) + i128::from(time.tv_nsec);
    (nanoseconds(it.it_value), nanoseconds(it.it_interval))
}

struct Functions;

#[methods(FUNCTIONS for "posix")]
impl Functions {
    /// A new descriptor for the same open file.
    fn dup(vm: &Vm, fd: Descriptor) -> Result<i32> {
        made(vm, || rustix::io::fcntl_dupfd_cloexec(&fd, 0))
    }

    /// Closes those descriptors from `fd_low` and below `fd_high` that are open.
    fn closerange(fd_low: Int, fd_high: Int) {
        if fd_high.0 > 0 {
            calls::close_range(fd_low.0.max(0) as u32, fd_high.0 as u32 - 1, false);
        }
    }

    /// Like `pipe`, with `O_NONBLOCK` or `O_CLOEXEC` as `flags` says.
    fn pipe2(vm: &Vm, flags: Int) -> Result<(i32, i32)> {
        let make = || Ok(rustix::pipe::pipe_with(PipeFlags::from_bits_retain(flags.0 as _))?);
        let (reader, writer) = with_spare_descriptor(vm, make).or_raise(vm)?;
        Ok((reader.into_raw_fd(), writer.into_raw_fd()))
    }

    /// Whether programs that this process runs get the descriptor.
    fn get_inheritable(vm: &Vm, fd: Descriptor) -> Result<bool> {
        Ok(!rustix::io::fcntl_getfd(fd).or_raise(vm)?.contains(FdFlags::CLOEXEC))
    }

    /// Sets whether programs that this process runs get the descriptor.
    fn set_inheritable(vm: &Vm, fd: Descriptor, inheritable: bool) -> Result<()> {
        rustix::io::fcntl_setfd(fd, if inheritable { FdFlags::empty() } else { FdFlags::CLOEXEC })
            .or_raise(vm)
    }

    /// Reads at `offset`, and leaves the position as it is.
    #[signature("(fd, length, offset, flags=0, /)")]
    fn pread(vm: &Vm, fd: Descriptor, length: i64, offset: i64, flags: i64) -> Result<Ref<Bytes>> {
        let (mut data, flags) = (Buf::new(), ReadWriteFlags::from_bits_retain(narrow(vm, flags)?));
        data.resize(vm, natural(vm, length)?, 0)?;
        vm.charge_bytes(data.len())?;
        let count = rustix::io::preadv2(fd, &mut [IoSliceMut::new(&mut data)], natural(vm, offset)?, flags);
        Bytes::new(vm, &data[..count.or_raise(vm)?])
    }

    /// Writes at `offset`, and leaves the position as it is.
    #[signature("(fd, data, offset, flags=0, /)")]
    fn pwrite(vm: &Vm, fd: Descriptor, data: BytesLike, offset: i64, flags: i64) -> Result<usize> {
        let (offset, flags) = (natural(vm, offset)?, ReadWriteFlags::from_bits_retain(narrow(vm, flags)?));
        vm.charge_bytes(data.len())?;
        let count = rustix::io::pwritev2(fd, &[IoSlice::new(&data.borrow())], offset, flags);
        count.or_raise(vm)
    }

    /// Copies up to `count` bytes from `offset`, or from the position if that is None. Returns how many went.
    #[signature("(out_fd, in_fd, offset, count)")]
    fn sendfile(vm: &Vm, to: Descriptor, from: Descriptor, offset: &Value, count: i64) -> Result<usize> {
        let mut offset = place(vm, (!offset.is_none()).then(|| vm.to_i64(offset)).transpose()?)?;
        let count = MAX_COPY.min(natural(vm, count)?);
        copy(vm, &from, &to, || fs::sendfile(&to, &from, offset.as_mut(), count))
    }

    /// Copies up to `count` bytes between files. Returns how many went.
    #[signature("(src, dst, count, offset_src=None, offset_dst=None)")]
    fn copy_file_range(
        vm: &Vm,
        src: Descriptor,
        dst: Descriptor,
        count: i64,
        from: Option<i64>,
        to: Option<i64>,
    ) -> Result<usize> {
        let Ok(count) = usize::try_from(count) else {
            raise!(vm, VALUE_ERROR, "negative value for count parameter")
        };
        let (mut from, mut to) = (place(vm, from)?, place(vm, to)?);
        copy(vm, &src, &dst, || {
            fs::copy_file_range(&src, from.as_mut(), &dst, to.as_mut(), count.min(MAX_COPY))
        })
    }

    /// Moves up to `count` bytes to or from a pipe. Returns how many went.
    #[signature("(src, dst, count, offset_src=None, offset_dst=None, flags=0)")]
    fn splice(
        vm: &Vm,
        src: Descriptor,
        dst: Descriptor,
        count: i64,
        from: Option<i64>,
        to: Option<i64>,
        flags: i64,
    ) -> Result<usize> {
        let Ok(count) = usize::try_from(count) else {
            raise!(vm, VALUE_ERROR, "negative value for count parameter")
        };
        let (mut from, mut to) = (place(vm, from)?, place(vm, to)?);
        let flags = SpliceFlags::from_bits_retain(narrow(vm, flags)?);
        let mut call = || rustix::pipe::splice(&src, from.as_mut(), &dst, to.as_mut(), count, flags);
        if flags.contains(SpliceFlags::NONBLOCK) { call().or_raise(vm) } else { copy(vm, &src, &dst, call) }
    }

    /// Makes sure that there is room on the disk for a part of a file.
    fn posix_fallocate(vm: &Vm, fd: Descriptor, offset: i64, length: i64) -> Result<()> {
        nix::fcntl::posix_fallocate(fd, offset as _, length as _).or_raise(vm)
    }

    /// Tells the system how a part of a file will be used.
    fn posix_fadvise(vm: &Vm, fd: Descriptor, offset: i64, length: i64, advice: Int) -> Result<()> {
        use fs::Advice::{DontNeed, NoReuse, Normal, Random, Sequential, WillNeed};
        let known = [Normal, Random, Sequential, WillNeed, DontNeed, NoReuse];
        let advice = known.into_iter().find(|&it| it as i32 == advice.0).ok_or(Errno::INVAL).or_raise(vm)?;
        fs::fadvise(fd, natural(vm, offset)?, std::num::NonZero::new(natural(vm, length)?), advice)
            .or_raise(vm)
    }

    /// Waits until all that was written to any file is in lasting storage.
    fn sync(vm: &Vm) -> Result<()> {
        sched::off_thread(vm, fs::sync)
    }

    /// A descriptor for a new file that lives in memory and has no path.
    #[signature("(name, flags=1)")]
    fn memfd_create(vm: &Vm, name: Location, flags: i64) -> Result<i32> {
        let flags = fs::MemfdFlags::from_bits_retain(narrow(vm, flags)?);
        made(vm, || fs::memfd_create(&name.path, flags))
    }

    /// A descriptor that becomes readable when a process ends.
    #[signature("(pid, flags=0)")]
    fn pidfd_open(vm: &Vm, pid: Int, flags: i64) -> Result<i32> {
        let pid = rustix::process::Pid::from_raw(pid.0.max(0)).ok_or(Errno::INVAL);
        let flags = rustix::process::PidfdFlags::from_bits_retain(narrow(vm, flags)?);
        made(vm, || rustix::process::pidfd_open(pid?, flags))
    }

    /// Sets a timer, and returns the nanoseconds that were left and its earlier interval.
    #[signature("(fd, /, *, flags=0, initial=0, interval=0)")]
    fn timerfd_settime_ns(
        vm: &Vm,
        fd: Descriptor,
        flags: i64,
        initial: i64,
        interval: i64,
    ) -> Result<(i128, i128)> {
        let [it_value, it_interval] = [initial, interval].map(|time| Timespec {
            tv_sec: time.div_euclid(BILLION),
            tv_nsec: time.rem_euclid(BILLION) as _,
        });
        let flags = TimerfdTimerFlags::from_bits_retain(narrow(vm, flags)?);
        rustix::time::timerfd_settime(fd, flags, &Itimerspec { it_interval, it_value })
            .map(timer_setting)
            .or_raise(vm)
    }

    /// The nanoseconds that are left on a timer, and its interval.
    fn timerfd_gettime_ns(vm: &Vm, fd: Descriptor) -> Result<(i128, i128)> {
        rustix::time::timerfd_gettime(fd).map(timer_setting).or_raise(vm)
    }

    /// The path of a terminal.
    fn ttyname(vm: &Vm, fd: Descriptor) -> Result<Value> {
        text(vm, OsStr::from_bytes(rustix::termios::ttyname(fd, Vec::new()).or_raise(vm)?.as_bytes()))
    }

    /// The path of the other end of a pseudo-terminal.
    fn ptsname(vm: &Vm, fd: Descriptor) -> Result<Value> {
        text(vm, OsStr::from_bytes(rustix::pty::ptsname(fd, Vec::new()).or_raise(vm)?.as_bytes()))
    }

    /// `ioctl` or `fcntl`, with a number or a buffer. Gives the result and what the buffer has become.
    fn _control(
        vm: &Vm,
        is_ioctl: bool,
        fd: Descriptor,
        request: i64,
        argument: &Value,
    ) -> Result<(i32, Ref<Bytes>)> {
        let number = argument.class().has_special(Special::Index).then(|| vm.to_i64(argument)).transpose()?;
        let mut memory = match number {
            Some(_) => Buf::new(),
            None => Buf::from_slice(vm, &BytesLike::new(vm, argument)?.borrow())?,
        };
        let len = memory.len();
        memory.resize(vm, len + CONTROL_ROOM, 0)?;
        loop {
            let argument = number.map_or(Argument::Memory(&mut memory), Argument::Number);
            match calls::control(is_ioctl, fd.as_raw_fd(), request as u64, argument) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => sched::run_signal_handlers(vm)?,
                Ok(_) if memory[len..].iter().any(|&byte| byte != 0) => {
                    raise!(vm, SYSTEM_ERROR, "buffer overflow")
                }
                outcome => return Ok((outcome.or_raise(vm)?, Bytes::new(vm, &memory[..len])?)),
            }
        }
    }
}
