//! The calls that take a path.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd};
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{
    self, Access, AtFlags, CWD, FileType, Gid, Mode, OFlags, Stat, Timespec, Timestamps, Uid, XattrFlags,
};
use rustix::io::Errno;
use vm_runtime::io::with_spare_descriptor;
use vm_runtime::{
    Buf, Bytes, BytesLike, FromValue, IntoValue, Ref, Result, Special, Tuple, Value, Vm, methods, raise,
    sched,
};
use vm_stdlib::os::{Location, status, text};

use crate::call::{Id, Int, OrRaise, c_string, narrow};
use crate::descriptor::Descriptor;
use crate::raw::calls::{self, Subject};

/// The longest value of an extended attribute, and the longest list of their names.
const MAX_ATTRIBUTE_LEN: usize = 1 << 16;

/// A parameter that is a path or a descriptor.
enum Target {
    Path(Location),
    File(Descriptor, Value),
}

use Target::{File, Path};

impl FromValue<'_> for Target {
    const EXPECTED: &'static str = "string, bytes, os.PathLike or integer";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Ok(match value.class().has_special(Special::Index) {
            true => Descriptor::from_value(vm, value)?.map(|file| File(file, value.clone())),
            false => Some(Path(Location::of_argument(vm, value, Self::EXPECTED)?)),
        })
    }
}

impl Target {
    fn check<T>(&self, vm: &Vm, outcome: Result<T, impl Into<io::Error>>) -> Result<T> {
        let (Path(Location { name, .. }) | File(_, name)) = self;
        outcome.map_err(|cause| vm.os_error(&cause.into(), Some(name)))
    }

    /// Refuses the options that mean something only with a path.
    fn with(&self, vm: &Vm, function: &str, folder: &Option<Descriptor>, follows: bool) -> Result<&Self> {
        match self {
            File(..) if folder.is_some() => {
                raise!(vm, VALUE_ERROR, "{function}: can't specify both dir_fd and fd")
            }
            File(..) if !follows => {
                raise!(vm, VALUE_ERROR, "{function}: cannot use fd and follow_symlinks together")
            }
            _ => Ok(self),
        }
    }

    fn or_here(given: Option<Self>, vm: &Vm) -> Result<Self> {
        given.map_or_else(|| Location::new(vm, &".".into_value(vm)?).map(Path), Ok)
    }

    /// Visits the entries of a folder, with their names as `bytes` if its own was given so.
    fn list(&self, vm: &Vm, describe: impl Fn(Value, &fs::DirEntry) -> Result<Value>) -> Result<Buf<Value>> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let open = || match self {
            Path(it) => Ok(fs::Dir::new(fs::open(&it.path, flags, Mode::empty())?)?),
            // Opening it again would need the right to search it, which listing does not.
            File(file, _) => Ok(fs::Dir::new(file.as_fd().try_clone_to_owned()?).map(rewound)?),
        };
        let mut all = Buf::new();
        for entry in self.check(vm, with_spare_descriptor(vm, open))? {
            let entry = self.check(vm, entry)?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            vm.charge(10)?;
            if name != "." && name != ".." {
                let name = if let Path(it) = self { it.alike(vm, name) } else { text(vm, name) };
                all.push(vm, describe(name?, &entry)?)?;
            }
        }
        Ok(all)
    }
}

fn rewound(mut folder: fs::Dir) -> fs::Dir {
    folder.rewind();
    folder
}

fn at(folder: &Option<Descriptor>) -> BorrowedFd<'_> {
    folder.as_ref().map_or(CWD, AsFd::as_fd)
}

fn following(follows: bool) -> AtFlags {
    if follows { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW }
}

fn mode_of(vm: &Vm, bits: i64) -> Result<Mode> {
    narrow::<i32>(vm, bits).map(|bits| Mode::from_bits_truncate(bits as u32))
}

fn stat_result(vm: &Vm, it: Stat) -> Result<Ref<Tuple>> {
    let time = |seconds: i128, nanoseconds: i128| seconds * status::BILLION + nanoseconds;
    let (mode, links, user, group) =
        (it.st_mode.into(), it.st_nlink.into(), it.st_uid.into(), it.st_gid.into());
    let times = [
        time(it.st_atime.into(), it.st_atime_nsec.into()),
        time(it.st_mtime.into(), it.st_mtime_nsec.into()),
        time(it.st_ctime.into(), it.st_ctime_nsec.into()),
    ];
    let numbers = [mode, it.st_ino.into(), it.st_dev.into(), links, user, group, it.st_size.into()];
    status::new(vm, numbers, times, [it.st_blksize.into(), it.st_blocks.into(), it.st_rdev.into()])
}

struct Functions;

#[methods(FUNCTIONS for "posix")]
impl Functions {
    /// What is known about the file at a path, or with a descriptor.
    #[signature("(path, *, dir_fd=None, follow_symlinks=True)")]
    fn stat(vm: &Vm, path: Target, dir_fd: Option<Descriptor>, follows: bool) -> Result<Ref<Tuple>> {
        let found = match path.with(vm, "stat", &dir_fd, follows)? {
            Path(it) => fs::statat(at(&dir_fd), &it.path, following(follows)),
            File(file, _) => fs::fstat(file),
        };
        stat_result(vm, path.check(vm, found)?)
    }

    /// Like `stat`, but describes a symbolic link itself.
    #[signature("(path, *, dir_fd=None)")]
    fn lstat(vm: &Vm, path: Location, dir_fd: Option<Descriptor>) -> Result<Ref<Tuple>> {
        Self::stat(vm, Path(path), dir_fd, false)
    }

    /// What is known about an open file.
    #[signature("(fd)")]
    fn fstat(vm: &Vm, fd: Descriptor) -> Result<Ref<Tuple>> {
        stat_result(vm, fs::fstat(fd).or_raise(vm)?)
    }

    /// Opens a file as the `O_` flags say, and returns its descriptor.
    #[signature("(path, flags, mode=511, *, dir_fd=None)")]
    fn open(vm: &Vm, path: Location, flags: Int, mode: i64, dir_fd: Option<Descriptor>) -> Result<i32> {
        let (flags, mode) = (OFlags::from_bits_retain(flags.0 as u32) | OFlags::CLOEXEC, mode_of(vm, mode)?);
        let is_pipe = |found: Stat| FileType::from_raw_mode(found.st_mode) == FileType::Fifo;
        let waits = !flags.intersects(OFlags::NONBLOCK | OFlags::EXCL | OFlags::PATH | OFlags::DIRECTORY)
            && fs::statat(at(&dir_fd), &path.path, AtFlags::empty()).is_ok_and(is_pipe);
        let opened = if waits {
            let folder = dir_fd.map(|folder| folder.as_fd().try_clone_to_owned()).transpose().or_raise(vm)?;
            let path = path.path.clone();
            let open = move || {
                rustix::io::retry_on_intr(|| {
                    fs::openat(folder.as_ref().map_or(CWD, AsFd::as_fd), &path, flags, mode)
                })
            };
            sched::off_thread(vm, open)?.map_err(Into::into)
        } else {
            with_spare_descriptor(vm, || Ok(fs::openat(at(&dir_fd), &path.path, flags, mode)?))
        };
        path.check(vm, opened).map(IntoRawFd::into_raw_fd)
    }

    /// Whether the file exists, and this user may do all that `mode` asks with it.
    #[signature("(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)")]
    fn access(
        path: Location,
        mode: Int,
        dir_fd: Option<Descriptor>,
        is_effective: bool,
        follows: bool,
    ) -> bool {
        let flags = following(follows) | if is_effective { AtFlags::EACCESS } else { AtFlags::empty() };
        fs::accessat(at(&dir_fd), &path.path, Access::from_bits_retain(mode.0 as _), flags).is_ok()
    }

    /// Changes the current folder.
    #[signature("(path)")]
    fn chdir(vm: &Vm, path: Target) -> Result<()> {
        let changed = match &path {
            Path(it) => rustix::process::chdir(&it.path),
            File(file, _) => rustix::process::fchdir(file),
        };
        path.check(vm, changed)
    }

    /// Makes a folder the root of all paths.
    #[signature("(path)")]
    fn chroot(vm: &Vm, path: Location) -> Result<()> {
        path.check(vm, rustix::process::chroot(&path.path))
    }

    /// The names in a folder, in no particular order.
    #[signature("(path=None)")]
    fn listdir(vm: &Vm, path: Option<Target>) -> Result<Buf<Value>> {
        Target::or_here(path, vm)?.list(vm, |name, _| Ok(name))
    }

    /// For each name in a folder: the name, the bits of its mode that give its type or else zero, and its inode.
    fn _entries(vm: &Vm, folder: Target) -> Result<Buf<Value>> {
        folder.list(vm, |name, entry| {
            let kind =
                if entry.file_type() == FileType::Unknown { 0 } else { entry.file_type().as_raw_mode() };
            (name, kind, entry.ino()).into_value(vm)
        })
    }

    /// Makes a folder.
    #[signature("(path, mode=511, *, dir_fd=None)")]
    fn mkdir(vm: &Vm, path: Location, mode: i64, dir_fd: Option<Descriptor>) -> Result<()> {
        path.check(vm, fs::mkdirat(at(&dir_fd), &path.path, mode_of(vm, mode)?))
    }

    /// Makes a named pipe.
    #[signature("(path, mode=438, *, dir_fd=None)")]
    fn mkfifo(vm: &Vm, path: Location, mode: i64, dir_fd: Option<Descriptor>) -> Result<()> {
        fs::mknodat(at(&dir_fd), &path.path, FileType::Fifo, mode_of(vm, mode)?, 0).or_raise(vm)
    }

    /// Makes a file of the type that `mode` gives, such as a device.
    #[signature("(path, mode=384, device=0, *, dir_fd=None)")]
    fn mknod(vm: &Vm, path: Location, mode: i64, device: i64, dir_fd: Option<Descriptor>) -> Result<()> {
        let kind = if mode as u32 & libc::S_IFMT == 0 { libc::S_IFREG } else { mode as u32 };
        let kind = FileType::from_raw_mode(kind);
        fs::mknodat(at(&dir_fd), &path.path, kind, mode_of(vm, mode)?, device as _).or_raise(vm)
    }

    /// Removes an empty folder.
    #[signature("(path, *, dir_fd=None)")]
    fn rmdir(vm: &Vm, path: Location, dir_fd: Option<Descriptor>) -> Result<()> {
        path.check(vm, fs::unlinkat(at(&dir_fd), &path.path, AtFlags::REMOVEDIR))
    }

    /// Removes a file or a link.
    #[name("unlink")]
    #[name("remove")]
    #[signature("(path, *, dir_fd=None)")]
    fn unlink(vm: &Vm, path: Location, dir_fd: Option<Descriptor>) -> Result<()> {
        path.check(vm, fs::unlinkat(at(&dir_fd), &path.path, AtFlags::empty()))
    }

    /// Moves a file or a folder, replacing any file at `dst`.
    #[name("rename")]
    #[name("replace")]
    #[signature("(src, dst, *, src_dir_fd=None, dst_dir_fd=None)")]
    fn rename(
        vm: &Vm,
        src: Location,
        dst: Location,
        from: Option<Descriptor>,
        to: Option<Descriptor>,
    ) -> Result<()> {
        src.check_with(vm, &dst, fs::renameat(at(&from), &src.path, at(&to), &dst.path))
    }

    /// Makes `dst` another name of the file `src`.
    #[signature("(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)")]
    fn link(
        vm: &Vm,
        src: Location,
        dst: Location,
        from: Option<Descriptor>,
        to: Option<Descriptor>,
        follows: bool,
    ) -> Result<()> {
        let flags = if follows { AtFlags::SYMLINK_FOLLOW } else { AtFlags::empty() };
        src.check_with(vm, &dst, fs::linkat(at(&from), &src.path, at(&to), &dst.path, flags))
    }

    /// Makes `dst` a symbolic link to `src`.
    #[signature("(src, dst, target_is_directory=False, *, dir_fd=None)")]
    fn symlink(
        vm: &Vm,
        src: Location,
        dst: Location,
        _is_folder: bool,
        dir_fd: Option<Descriptor>,
    ) -> Result<()> {
        src.check_with(vm, &dst, fs::symlinkat(&src.path, at(&dir_fd), &dst.path))
    }

    /// What a symbolic link points at.
    #[signature("(path, *, dir_fd=None)")]
    fn readlink(vm: &Vm, path: Location, dir_fd: Option<Descriptor>) -> Result<Value> {
        let target = path.check(vm, fs::readlinkat(at(&dir_fd), &path.path, Vec::new()))?;
        path.alike(vm, OsStr::from_bytes(target.as_bytes()))
    }

    /// Sets the permission bits.
    #[signature("(path, mode, *, dir_fd=None, follow_symlinks=True)")]
    fn chmod(vm: &Vm, path: Target, mode: i64, dir_fd: Option<Descriptor>, follows: bool) -> Result<()> {
        use nix::sys::stat::{self, FchmodatFlags};
        let mode = stat::Mode::from_bits_truncate(mode_of(vm, mode)?.bits());
        let flags = if follows { FchmodatFlags::FollowSymlink } else { FchmodatFlags::NoFollowSymlink };
        let changed = match &path {
            Path(it) => stat::fchmodat(at(&dir_fd), &it.path, mode, flags),
            File(file, _) => stat::fchmod(file, mode),
        };
        if !follows && changed == Err(nix::Error::EOPNOTSUPP) {
            raise!(vm, NOT_IMPLEMENTED_ERROR, "chmod: follow_symlinks unavailable on this platform");
        }
        path.check(vm, changed)
    }

    /// Sets the owner and the group. -1 leaves one as it is.
    #[signature("(path, uid, gid, *, dir_fd=None, follow_symlinks=True)")]
    fn chown(
        vm: &Vm,
        path: Target,
        uid: Id,
        gid: Id,
        dir_fd: Option<Descriptor>,
        follows: bool,
    ) -> Result<()> {
        let [user, group] = [uid.0, gid.0].map(|id| Some(id).filter(|&id| id != u32::MAX));
        let (user, group) = (user.map(Uid::from_raw), group.map(Gid::from_raw));
        let changed = match path.with(vm, "chown", &dir_fd, follows)? {
            Path(it) => fs::chownat(at(&dir_fd), &it.path, user, group, following(follows)),
            File(file, _) => fs::fchown(file, user, group),
        };
        path.check(vm, changed)
    }

    /// Like `chown`, for a symbolic link itself.
    #[signature("(path, uid, gid)")]
    fn lchown(vm: &Vm, path: Location, uid: Id, gid: Id) -> Result<()> {
        Self::chown(vm, Path(path), uid, gid, None, false)
    }

    /// Sets the times of access and of change, each as seconds and nanoseconds, or else to now.
    #[signature("(path, dir_fd=None, follow_symlinks=True, /, *times)")]
    fn _set_times(
        vm: &Vm,
        path: Target,
        dir_fd: Option<Descriptor>,
        follows: bool,
        times: &[Value],
    ) -> Result<()> {
        let [accessed, modified] = [0, 2].map(|at| -> Result<_> {
            Ok(match times.get(at..at + 2) {
                Some([whole, part]) => Timespec { tv_sec: vm.to_i64(whole)?, tv_nsec: vm.to_i64(part)? as _ },
                _ => Timespec { tv_sec: 0, tv_nsec: fs::UTIME_NOW },
            })
        });
        let times = Timestamps { last_access: accessed?, last_modification: modified? };
        let changed = match path.with(vm, "utime", &dir_fd, follows)? {
            Path(it) => fs::utimensat(at(&dir_fd), &it.path, &times, following(follows)),
            File(file, _) => fs::futimens(file, &times),
        };
        path.check(vm, changed)
    }

    /// Makes a file `length` bytes long.
    #[signature("(path, length)")]
    fn truncate(vm: &Vm, path: Target, length: i64) -> Result<()> {
        let changed = match &path {
            Path(it) => nix::unistd::truncate(&it.path, length as _),
            File(file, _) => nix::unistd::ftruncate(file, length as _),
        };
        path.check(vm, changed)
    }

    fn _statvfs(vm: &Vm, path: Target) -> Result<Buf<Value>> {
        let found = match &path {
            Path(it) => fs::statvfs(&it.path),
            File(file, _) => fs::fstatvfs(file),
        };
        let it = path.check(vm, found)?;
        // The system marks the flags as valid, with one that is not among them.
        let flags = it.f_flag.bits() & !0x20;
        let fields = [
            it.f_bsize,
            it.f_frsize,
            it.f_blocks,
            it.f_bfree,
            it.f_bavail,
            it.f_files,
            it.f_ffree,
            it.f_favail,
            flags,
            it.f_namemax,
            it.f_fsid,
        ];
        Buf::try_collect(vm, fields.map(|field| field.into_value(vm)))
    }

    fn _pathconf(vm: &Vm, path: Target, name: Int) -> Result<i64> {
        let found = match &path {
            Path(it) => calls::configuration(Subject::Path(&c_string(vm, &it.name)?), name.0),
            File(file, _) => calls::configuration(Subject::File(file.as_raw_fd()), name.0),
        };
        path.check(vm, found)
    }

    /// The value of an extended attribute.
    #[signature("(path, attribute, *, follow_symlinks=True)")]
    fn getxattr(vm: &Vm, path: Target, attribute: Location, follows: bool) -> Result<Ref<Bytes>> {
        let (name, mut room) = (&attribute.path, vec![0; MAX_ATTRIBUTE_LEN]);
        let len = match path.with(vm, "getxattr", &None, follows)? {
            Path(it) if follows => fs::getxattr(&it.path, name, &mut room[..]),
            Path(it) => fs::lgetxattr(&it.path, name, &mut room[..]),
            File(file, _) => fs::fgetxattr(file, name, &mut room[..]),
        };
        Bytes::new(vm, &room[..path.check(vm, len)?])
    }

    /// Sets an extended attribute.
    #[signature("(path, attribute, value, flags=0, *, follow_symlinks=True)")]
    fn setxattr(
        vm: &Vm,
        path: Target,
        attribute: Location,
        value: BytesLike,
        flags: i64,
        follows: bool,
    ) -> Result<()> {
        let (name, flags) = (&attribute.path, XattrFlags::from_bits_retain(narrow(vm, flags)?));
        let changed = match path.with(vm, "setxattr", &None, follows)? {
            Path(it) if follows => fs::setxattr(&it.path, name, &value.borrow(), flags),
            Path(it) => fs::lsetxattr(&it.path, name, &value.borrow(), flags),
            File(file, _) => fs::fsetxattr(file, name, &value.borrow(), flags),
        };
        path.check(vm, changed)
    }

    /// Removes an extended attribute.
    #[signature("(path, attribute, *, follow_symlinks=True)")]
    fn removexattr(vm: &Vm, path: Target, attribute: Location, follows: bool) -> Result<()> {
        let removed = match path.with(vm, "removexattr", &None, follows)? {
            Path(it) if follows => fs::removexattr(&it.path, &attribute.path),
            Path(it) => fs::lremovexattr(&it.path, &attribute.path),
            File(file, _) => fs::fremovexattr(file, &attribute.path),
        };
        path.check(vm, removed)
    }

    /// The names of a file's extended attributes.
    #[signature("(path=None, *, follow_symlinks=True)")]
    fn listxattr(vm: &Vm, path: Option<Target>, follows: bool) -> Result<Buf<Value>> {
        let (path, mut room) = (Target::or_here(path, vm)?, vec![0_u8; MAX_ATTRIBUTE_LEN]);
        let len: Result<_, Errno> = match path.with(vm, "listxattr", &None, follows)? {
            Path(it) if follows => fs::listxattr(&it.path, &mut room[..]),
            Path(it) => fs::llistxattr(&it.path, &mut room[..]),
            File(file, _) => fs::flistxattr(file, &mut room[..]),
        };
        let names = room[..path.check(vm, len)?].split(|&byte| byte == 0).filter(|name| !name.is_empty());
        Buf::try_collect(vm, names.map(|name| text(vm, OsStr::from_bytes(name))))
    }
}
