//! Files by number.

use std::io::{ErrorKind, SeekFrom};

use vm_runtime::host::{Access, EntryKind};
use vm_runtime::io::descriptors::{Handle, access_for};
use vm_runtime::io::open_file;
use vm_runtime::sched::limits;
use vm_runtime::{Buf, Bytes, BytesLike, Ref, Result, Value, Vm, methods, raise};

use super::{CALL_COST, FolderDescriptor, Location};

const O_DIRECTORY: i64 = 0o200000;

fn natural<T: TryFrom<i64>>(vm: &Vm, number: i64) -> Result<T> {
    T::try_from(number).map_err(|_| vm.os_error(&ErrorKind::InvalidInput.into(), None))
}

fn unless_blocked(vm: &Vm, count: Option<usize>) -> Result<usize> {
    count.ok_or_else(|| vm.os_error(&ErrorKind::WouldBlock.into(), None))
}

struct Functions;

#[methods(FUNCTIONS for "os")]
impl Functions {
    /// Opens a file as the `O_` flags say, and returns its descriptor.
    #[signature("(path, flags, mode=511, *, dir_fd=None)")]
    fn open(
        vm: &Vm,
        path: Location,
        flags: i64,
        mode: i64,
        _dir_fd: Option<FolderDescriptor>,
    ) -> Result<usize> {
        if flags & O_DIRECTORY != 0
            && vm.host().entry_kind(&path.path).is_some_and(|kind| kind != EntryKind::Folder)
        {
            return path.check(vm, Err(ErrorKind::NotADirectory));
        }
        let access = Access { permissions: Some(mode as u32 & 0o7777), ..access_for(flags as i32) };
        Handle::new(path.check(vm, open_file(vm, &path.path, access)?)?).keep(vm)
    }

    /// Closes a descriptor.
    #[signature("(fd)")]
    fn close(vm: &Vm, fd: i64) -> Result<()> {
        Handle::numbered(vm, fd)?.close(vm)
    }

    /// A new descriptor for the same open file.
    fn dup(vm: &Vm, fd: i64) -> Result<usize> {
        Handle::numbered(vm, fd)?.duplicate().keep(vm)
    }

    /// Makes `fd2` a descriptor for the open file of `fd`.
    #[signature("(fd, fd2, inheritable=True)")]
    fn dup2(vm: &Vm, fd: i64, fd2: i64, _inheritable: bool) -> Result<i64> {
        Handle::numbered(vm, fd)?.duplicate_as(vm, fd2).map(|()| fd2)
    }

    /// What one attempt to read `length` bytes gives.
    fn read(vm: &Vm, fd: i64, length: i64) -> Result<Ref<Bytes>> {
        let (handle, mut data) = (Handle::numbered(vm, fd)?, Buf::new());
        data.resize(vm, natural(vm, length)?, 0)?;
        vm.charge_bytes(data.len())?;
        let count = unless_blocked(vm, handle.read(vm, &mut data)?)?;
        data.truncate(count);
        Bytes::new(vm, &data)
    }

    /// Makes one attempt to fill `buffer`, and returns how many bytes came.
    fn readinto(vm: &Vm, fd: i64, buffer: &Value) -> Result<usize> {
        let room = BytesLike::writable(vm, buffer, "readinto")?;
        vm.charge(CALL_COST + room.len() / 64)?;
        unless_blocked(vm, Handle::numbered(vm, fd)?.read_into(vm, &room)?)
    }

    /// Makes one attempt to write `data`, and returns how many bytes went.
    fn write(vm: &Vm, fd: i64, data: BytesLike) -> Result<usize> {
        vm.charge(CALL_COST + data.len() / 64)?;
        unless_blocked(vm, Handle::numbered(vm, fd)?.write(vm, &data)?)
    }

    /// Moves to `position` from the start, the present position or the end, for `whence` 0, 1 or 2.
    fn lseek(vm: &Vm, fd: i64, position: i64, whence: i64) -> Result<u64> {
        Handle::numbered(vm, fd)?.with(vm, |file| match whence {
            0 if position >= 0 => file.seek(SeekFrom::Start(position as u64)),
            1 => file.seek(SeekFrom::Current(position)),
            2 => file.seek(SeekFrom::End(position)),
            _ => Err(ErrorKind::InvalidInput.into()),
        })
    }

    /// Makes the file `length` bytes long.
    fn ftruncate(vm: &Vm, fd: i64, length: i64) -> Result<()> {
        let length = natural(vm, length)?;
        Handle::numbered(vm, fd)?.with(vm, |file| file.set_len(length))
    }

    /// Waits until what was written is in lasting storage. Takes a descriptor or a file object.
    #[name("fsync")]
    #[name("fdatasync")]
    #[signature("(fd)")]
    fn fsync(vm: &Vm, fd: &Value) -> Result<()> {
        let number = vm.try_attr(fd, "fileno")?.map_or(Ok(fd.clone()), |method| vm.call(&method, []))?;
        let number = vm.to_i64(&number)?;
        if number < 0 {
            raise!(vm, VALUE_ERROR, "file descriptor cannot be a negative integer ({number})");
        }
        Handle::numbered(vm, number)?.with(vm, |file| file.sync())?;
        limits::check_clock(vm)
    }

    /// Whether the descriptor is open on a terminal.
    fn isatty(vm: &Vm, fd: i64) -> Result<bool> {
        Handle::numbered(vm, fd).map_or(Ok(false), |handle| handle.with(vm, |file| Ok(file.is_terminal())))
    }

    /// The columns and lines of a terminal, or None for any other file.
    fn _terminal_size(vm: &Vm, fd: i64) -> Result<Option<(i32, i32)>> {
        let size = Handle::numbered(vm, fd)?.with(vm, |file| Ok(file.terminal_size()))?;
        Ok(size.map(|(columns, lines)| (columns.into(), lines.into())))
    }
}
