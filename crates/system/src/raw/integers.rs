//! The functions of `os` that are a C function of the same name which takes only integers.

use std::os::fd::AsRawFd;

use vm_runtime::io::with_spare_descriptor;
use vm_runtime::{Result, Vm, methods};

use super::checked;
use crate::call::{Id, Int, OrRaise};
use crate::descriptor::Descriptor;

/// A parameter that C takes by value. None is a pointer, which is what makes these calls safe.
trait Integer {
    type C;

    fn get(&self) -> Self::C;
}

macro_rules! integers {
    ($($parameter:ty => $c:ty, |$it:ident| $get:expr;)*) => {$(
        impl Integer for $parameter {
            type C = $c;

            fn get(&self) -> $c {
                let $it = self;
                $get
            }
        }
    )*};
}

integers! {
    Int => i32, |it| it.0;
    Id => u32, |it| it.0;
    i64 => libc::off_t, |it| *it as _;
    Descriptor => i32, |it| it.as_raw_fd();
}

macro_rules! calls {
    ($($(#[$($attribute:tt)*])* $name:ident($($parameter:ident: $kind:ident),*) $(-> $returned:ident)?;)*) => {
        struct Functions;

        #[methods(FUNCTIONS for "posix")]
        impl Functions {$(
            $(#[$($attribute)*])*
            #[allow(unused_parens)]
            fn $name(vm: &Vm $(, $parameter: $kind)*) -> Result<($($returned)?)> {
                // SAFETY: no argument is a pointer, and these exist only for a script that owns the process.
                let call = || checked(unsafe { libc::$name($($parameter.get()),*) } as i64);
                let _returned = with_spare_descriptor(vm, call).or_raise(vm)?;
                Ok(($(_returned as $returned)?))
            }
        )*}
    };
}

calls! {
    /// The real user.
    getuid() -> u32;
    /// The user that this process acts as.
    geteuid() -> u32;
    /// The real group.
    getgid() -> u32;
    /// The group that this process acts as.
    getegid() -> u32;
    /// Sets the user.
    setuid(uid: Id);
    /// Sets the user that this process acts as.
    seteuid(euid: Id);
    /// Sets the real and the effective user.
    setreuid(ruid: Id, euid: Id);
    /// Sets the real, the effective and the saved user.
    setresuid(ruid: Id, euid: Id, suid: Id);
    /// Sets the group.
    setgid(gid: Id);
    /// Sets the group that this process acts as.
    setegid(egid: Id);
    /// Sets the real and the effective group.
    setregid(rgid: Id, egid: Id);
    /// Sets the real, the effective and the saved group.
    setresgid(rgid: Id, egid: Id, sgid: Id);
    /// This process's process group.
    getpgrp() -> i64;
    /// A process's process group.
    #[signature("(pid)")]
    getpgid(pid: Int) -> i64;
    /// Moves a process to a process group.
    setpgid(pid: Int, pgrp: Int);
    /// A process's session.
    getsid(pid: Int) -> i64;
    /// Starts a session, with this process as its leader.
    setsid();
    /// The process group in a terminal's foreground.
    tcgetpgrp(fd: Descriptor) -> i64;
    /// Puts a process group in a terminal's foreground.
    tcsetpgrp(fd: Descriptor, pgid: Int);
    /// Starts a session with this terminal, and makes it the standard streams.
    login_tty(fd: Descriptor);
    /// Gives this user the other end of a pseudo-terminal.
    grantpt(fd: Descriptor);
    /// Lets the other end of a pseudo-terminal be opened.
    unlockpt(fd: Descriptor);
    /// Sets the permission bits that new files lack, and returns the earlier ones.
    umask(mask: Id) -> i64;
    /// Changes the current folder to an open one.
    #[signature("(fd)")]
    fchdir(fd: Descriptor);
    /// Sets an open file's permission bits.
    #[signature("(fd, mode)")]
    fchmod(fd: Descriptor, mode: Id);
    /// Sets an open file's owner and group. -1 leaves one as it is.
    #[signature("(fd, uid, gid)")]
    fchown(fd: Descriptor, uid: Id, gid: Id);
    /// Moves to `position`, counted as `whence` says, and returns the distance from the start.
    lseek(fd: Descriptor, position: i64, whence: Int) -> i64;
    /// The lowest priority of a scheduling policy.
    #[signature("(policy)")]
    sched_get_priority_min(policy: Int) -> i64;
    /// The highest priority of a scheduling policy.
    #[signature("(policy)")]
    sched_get_priority_max(policy: Int) -> i64;
    /// A process's scheduling policy.
    sched_getscheduler(pid: Int) -> i64;
    /// Stops sharing what the `CLONE_` flags name with other processes.
    #[signature("(flags)")]
    unshare(flags: Int);
    #[name("_setns")]
    setns(fd: Descriptor, nstype: Int);
    #[name("_dup3")]
    dup3(fd: Descriptor, fd2: Int, flags: Int) -> i64;
    #[name("_flock")]
    flock(fd: Descriptor, operation: Int);
    #[name("_eventfd")]
    eventfd(initval: Id, flags: Int) -> i64;
    #[name("_timerfd_create")]
    timerfd_create(clock: Int, flags: Int) -> i64;
    #[name("_posix_openpt")]
    posix_openpt(flags: Int) -> i64;
}
