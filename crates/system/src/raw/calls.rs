//! Thin wrappers. Each pointer that they pass is to a local or a borrowed slice, together with its length.

use std::ffi::{CStr, OsStr};
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, RawFd};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use nix::errno::Errno;
use nix::unistd::{Group, User};
use socket2::SockAddr;

use super::checked;

/// Zero in the child.
pub fn fork() -> io::Result<i32> {
    // SAFETY: the child has only this system thread. No other touches this interpreter's objects: the scheduler's
    // workers are disowned by the caller, and other interpreters have their own heaps. The C library keeps its locks
    // usable, and a host that gives scripts the process runs no threads of its own.
    checked(unsafe { libc::fork() })
}

pub fn exit_now(status: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(status) }
}

pub fn kill(pid: i32, signal: i32) -> io::Result<()> {
    // SAFETY: it takes only integers.
    checked(unsafe { libc::kill(pid, signal) }).map(drop)
}

/// `name` is not empty, and has no `=`. Neither has a zero byte.
pub fn set_variable(name: &OsStr, value: Option<&OsStr>) {
    // SAFETY: only a script that owns the process gets here, and its host runs no threads of its own. Rust code reads
    // under the standard library's lock, and the caller's keeps name lookups out. C code in another interpreter that
    // the script has started is the script's to keep out, as it is under `python`.
    unsafe { value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value)) }
}

/// Never waits. The process is zero if none has changed its state.
pub fn reap(pid: i32, options: i32) -> io::Result<(i32, i32, libc::rusage)> {
    // SAFETY: both places are locals, and zeros are a valid `rusage`.
    unsafe {
        let (mut status, mut usage) = (0, zeroed());
        let found = checked(libc::wait4(pid, &mut status, options | libc::WNOHANG, &mut usage))?;
        Ok((found, status, usage))
    }
}

/// The process, its user, the signal, the status and the code. The process is zero if none has changed its state.
pub fn waitid(kind: libc::idtype_t, id: u32, options: i32) -> io::Result<(i32, u32, i32, i32, i32)> {
    // SAFETY: zeros are a valid `siginfo_t`, and these are the fields that `waitid` fills.
    unsafe {
        let mut found: libc::siginfo_t = zeroed();
        checked(libc::waitid(kind, id, &mut found, options))?;
        Ok((found.si_pid(), found.si_uid(), found.si_signo, found.si_status(), found.si_code))
    }
}

pub fn usage(who: i32) -> io::Result<libc::rusage> {
    // SAFETY: the place is a local, and zeros are a valid `rusage`.
    unsafe {
        let mut usage = zeroed();
        checked(libc::getrusage(who, &mut usage)).map(|_| usage)
    }
}

/// Gives the earlier soft and hard limits.
pub fn prlimit(pid: i32, resource: i32, new: Option<[u64; 2]>) -> io::Result<[u64; 2]> {
    let mut old = [0_u64; 2];
    let new = new.as_ref().map_or(null(), |new| new.as_ptr());
    // SAFETY: the kernel's `rlimit64` is two such numbers.
    checked(unsafe { libc::syscall(libc::SYS_prlimit64, pid, resource, new, old.as_mut_ptr()) }).map(|_| old)
}

/// Sets the priority, and the policy if one is given.
pub fn set_scheduling(pid: i32, policy: Option<i32>, priority: i32) -> io::Result<()> {
    // SAFETY: the kernel's `sched_param` is one `int`.
    checked(unsafe {
        match policy {
            Some(policy) => libc::syscall(libc::SYS_sched_setscheduler, pid, policy, &raw const priority),
            None => libc::syscall(libc::SYS_sched_setparam, pid, &raw const priority),
        }
    })
    .map(drop)
}

pub fn scheduling_priority(pid: i32) -> io::Result<i32> {
    let mut priority = 0;
    // SAFETY: the kernel's `sched_param` is one `int`.
    checked(unsafe { libc::syscall(libc::SYS_sched_getparam, pid, &raw mut priority) }).map(|_| priority)
}

pub enum Subject<'a> {
    System,
    Path(&'a CStr),
    File(RawFd),
}

/// -1 stands for no limit.
pub fn configuration(subject: Subject, name: i32) -> io::Result<i64> {
    Errno::clear();
    // SAFETY: the path ends with a zero.
    let value = unsafe {
        match subject {
            Subject::System => libc::sysconf(name),
            Subject::Path(path) => libc::pathconf(path.as_ptr(), name),
            Subject::File(number) => libc::fpathconf(number, name),
        }
    };
    if Errno::last_raw() == 0 { Ok(value as _) } else { checked(value as _) }
}

pub fn configuration_text(name: i32) -> io::Result<Option<String>> {
    let mut room = [0_u8; 1024];
    Errno::clear();
    // SAFETY: it writes no more than the length that it is given.
    match unsafe { libc::confstr(name, room.as_mut_ptr().cast(), room.len()) } {
        0 if Errno::last_raw() != 0 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(CStr::from_bytes_until_nul(&room).ok().map(|text| text.to_string_lossy().into())),
    }
}

/// The C library keeps its place in each list in a static.
static LISTING: Mutex<()> = Mutex::new(());

pub fn all_users() -> Vec<User> {
    let _turn = LISTING.lock();
    // SAFETY: each entry is copied before the next call, and the lock keeps other interpreters out.
    unsafe {
        libc::setpwent();
        let all = std::iter::from_fn(|| libc::getpwent().as_ref().map(User::from)).collect();
        libc::endpwent();
        all
    }
}

pub fn all_groups() -> Vec<Group> {
    let _turn = LISTING.lock();
    // SAFETY: as for users.
    unsafe {
        libc::setgrent();
        let all = std::iter::from_fn(|| libc::getgrent().as_ref().map(Group::from)).collect();
        libc::endgrent();
        all
    }
}

pub enum Argument<'a> {
    Number(i64),
    Memory(&'a mut [u8]),
}

/// `ioctl` or `fcntl`.
pub fn control(is_ioctl: bool, number: RawFd, request: u64, argument: Argument) -> io::Result<i32> {
    let argument = match argument {
        Argument::Number(number) => std::ptr::without_provenance_mut(number as usize),
        Argument::Memory(memory) => memory.as_mut_ptr(),
    };
    // SAFETY: only the script knows what a request does with its argument. It owns the process, and is trusted with
    // its memory, which it could as well write through `/proc`.
    checked(unsafe {
        match is_ioctl {
            true => libc::ioctl(number, request as _, argument),
            false => libc::fcntl(number, request as _, argument),
        }
    })
}

/// Closes those in the range that are open. Makes no allocation.
pub fn close_range(first: u32, last: u32, only_at_exec: bool) {
    let flags = if only_at_exec { libc::CLOSE_RANGE_CLOEXEC } else { 0 };
    // SAFETY: these take only integers. The caller owns the process, or is a child that is about to be replaced.
    unsafe {
        if first <= last && libc::syscall(libc::SYS_close_range, first, last, flags) != 0 {
            for number in first as i32..=last.min(libc::sysconf(libc::_SC_OPEN_MAX) as u32) as i32 {
                _ = if only_at_exec {
                    libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC)
                } else {
                    libc::close(number)
                };
            }
        }
    }
}

/// Gives the length of the option's value.
pub fn socket_option(socket: &impl AsRawFd, level: i32, name: i32, room: &mut [u8]) -> io::Result<usize> {
    let mut len = room.len() as libc::socklen_t;
    // SAFETY: it writes no more than the length that it is given.
    checked(unsafe {
        libc::getsockopt(socket.as_raw_fd(), level, name, room.as_mut_ptr().cast(), &mut len)
    })?;
    Ok(room.len().min(len as usize))
}

/// An `Err` value is a length that goes with no data.
pub fn set_socket_option(
    socket: &impl AsRawFd,
    level: i32,
    name: i32,
    value: Result<&[u8], u32>,
) -> io::Result<()> {
    let (data, len) = value.map_or_else(|len| (null(), len), |data| (data.as_ptr(), data.len() as u32));
    // SAFETY: it reads no more than the length that it is given, and refuses a null pointer that it would read.
    checked(unsafe { libc::setsockopt(socket.as_raw_fd(), level, name, data.cast(), len) }).map(drop)
}

pub struct Message {
    /// The length that was sent, which with `MSG_TRUNC` may be more than was taken.
    pub len: usize,
    pub control_len: usize,
    pub flags: i32,
    pub sender: SockAddr,
}

pub fn receive(
    socket: &impl AsRawFd,
    data: &mut [u8],
    control: &mut [u8],
    flags: i32,
) -> io::Result<Message> {
    let mut part = libc::iovec { iov_base: data.as_mut_ptr().cast(), iov_len: data.len() };
    // SAFETY: zeros are a valid `msghdr`, each of its pointers goes with its length, and the length of the address
    // is the one that the kernel reports.
    let ((len, header), sender) = unsafe {
        SockAddr::try_init(|address, address_len| {
            let mut header: libc::msghdr = zeroed();
            (header.msg_name, header.msg_namelen) = (address.cast(), *address_len);
            (header.msg_iov, header.msg_iovlen) = (&raw mut part, 1);
            header.msg_control = if control.is_empty() { null_mut() } else { control.as_mut_ptr().cast() };
            header.msg_controllen = control.len() as _;
            let len = checked(libc::recvmsg(socket.as_raw_fd(), &mut header, flags))?;
            *address_len = header.msg_namelen;
            Ok((len as usize, header))
        })
    }?;
    Ok(Message { len, control_len: header.msg_controllen as _, flags: header.msg_flags, sender })
}
