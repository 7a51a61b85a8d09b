//! The file system that SQLite sees.
//!
//! On the command line that is SQLite's own, except that it sleeps through the scheduler. Elsewhere every file is
//! opened by the host, so no name in SQL, in a URI or in a journal can lead outside the grants. Such files take the
//! same locks as SQLite's own. They have no shared memory, which a script could truncate, and so no shared WAL.

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io::{self, ErrorKind, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};
use std::{ptr, slice};

use ffi::{SQLITE_BUSY, SQLITE_CANTOPEN, SQLITE_IOERR, SQLITE_OK, sqlite3_file, sqlite3_vfs};
use libsqlite3_sys as ffi;
use vm_runtime::host::{Access, EntryKind, File, Host};
use vm_runtime::sched;

use super::c_text;
use super::call::Call;

/// The bytes that stand for locks, as SQLite's file format places them: each a start and a length.
const PENDING: (i64, i64) = (1 << 30, 1);
const RESERVED: (i64, i64) = (PENDING.0 + 1, 1);
const SHARED: (i64, i64) = (PENDING.0 + 2, 510);
/// The start of 1970, in milliseconds since the start of the Julian period.
const EPOCH: i64 = 210_866_760_000_000;

/// Each interpreter has its own, because SQLite shares a cache only among the users of one.
pub struct FileSystem {
    methods: *mut sqlite3_vfs,
    name: CString,
    pub is_native: bool,
}

impl FileSystem {
    pub fn new(is_native: bool) -> Option<Self> {
        // SAFETY: SQLite has been started. The copy is registered until it is dropped.
        unsafe {
            let methods = Box::leak(Box::new(*ffi::sqlite3_vfs_find(c"unix".as_ptr()).as_ref()?));
            let name = CString::new(format!("vm-{methods:p}")).ok()?;
            methods.zName = name.as_ptr();
            methods.xSleep = Some(sleep);
            if !is_native {
                methods.szOsFile = size_of::<Hosted>() as c_int;
                methods.xOpen = Some(open);
                methods.xDelete = Some(delete);
                methods.xAccess = Some(access);
                methods.xFullPathname = Some(full_path);
                methods.xCurrentTimeInt64 = Some(now);
            }
            let methods = ptr::from_mut(methods);
            ffi::sqlite3_vfs_register(methods, 0);
            Some(Self { methods, name, is_native })
        }
    }

    pub fn name(&self) -> *const c_char {
        self.name.as_ptr()
    }
}

impl Drop for FileSystem {
    fn drop(&mut self) {
        // SAFETY: each database keeps this alive, so none is left but those that were leaked, which are never used.
        unsafe {
            ffi::sqlite3_vfs_unregister(self.methods);
            drop(Box::from_raw(self.methods));
        }
    }
}

unsafe extern "C" fn sleep(_: *mut sqlite3_vfs, micros: c_int) -> c_int {
    // SAFETY: SQLite is the caller.
    let Some(call) = (unsafe { Call::current() }) else { return 0 };
    let length = Duration::from_micros(micros.max(0) as u64);
    if call.script(false, |vm, _| sched::sleep(vm, length)).is_none() && !call.database.handle.get().is_null()
    {
        // A sleep cannot fail, so this is the only way to end the wait for a lock.
        call.database.has_lost_timeout.set(true);
        // SAFETY: the connection is open, and this only clears fields.
        unsafe { ffi::sqlite3_busy_timeout(call.database.handle.get(), 0) };
    }
    micros
}

/// # Safety
/// Only for a callback of SQLite's, with null or a name that it passed.
unsafe fn ask<T>(name: *const c_char, work: impl FnOnce(&dyn Host, &Path) -> io::Result<T>) -> io::Result<T> {
    // SAFETY: the caller's promise.
    let (call, name) = unsafe { (Call::current(), c_text(name).unwrap_or_default()) };
    let (call, vm) = call.and_then(|call| Some((call, call.vm?))).ok_or(ErrorKind::PermissionDenied)?;
    call.outside(|| work(vm.host(), Path::new(OsStr::from_bytes(name))))
}

unsafe extern "C" fn now(_: *mut sqlite3_vfs, out: *mut i64) -> c_int {
    // SAFETY: SQLite is the caller.
    unsafe {
        let Ok(moment) = ask(ptr::null(), |host, _| host.wall_clock()) else { return ffi::SQLITE_ERROR };
        *out = EPOCH + moment.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
    }
    SQLITE_OK
}

unsafe extern "C" fn full_path(
    _: *mut sqlite3_vfs,
    name: *const c_char,
    room: c_int,
    out: *mut c_char,
) -> c_int {
    // SAFETY: SQLite is the caller, and `out` has that much room.
    unsafe {
        let Ok(path) = ask(name, |host, path| {
            Ok(if path.is_absolute() { path.into() } else { host.current_folder()?.join(path) })
        }) else {
            return SQLITE_CANTOPEN;
        };
        let path = [path.as_os_str().as_bytes(), b"\0"].concat();
        if path.len() > room as usize {
            return SQLITE_CANTOPEN;
        }
        out.copy_from_nonoverlapping(path.as_ptr().cast(), path.len());
    }
    SQLITE_OK
}

unsafe extern "C" fn delete(_: *mut sqlite3_vfs, name: *const c_char, _: c_int) -> c_int {
    // SAFETY: SQLite is the caller.
    match unsafe { ask(name, |host, path| host.remove_file(path)) } {
        Ok(()) => SQLITE_OK,
        Err(cause) if cause.kind() == ErrorKind::NotFound => ffi::SQLITE_IOERR_DELETE_NOENT,
        Err(_) => ffi::SQLITE_IOERR_DELETE,
    }
}

unsafe extern "C" fn access(_: *mut sqlite3_vfs, name: *const c_char, _: c_int, out: *mut c_int) -> c_int {
    // SAFETY: SQLite is the caller.
    unsafe {
        *out = ask(name, |host, path| host.metadata(path, true)).is_ok_and(|found| found.len > 0).into()
    };
    SQLITE_OK
}

#[repr(C)]
struct Hosted {
    base: sqlite3_file,
    file: Box<dyn File>,
    descriptor: c_int,
    level: c_int,
}

unsafe extern "C" fn open(
    _: *mut sqlite3_vfs,
    name: *const c_char,
    place: *mut sqlite3_file,
    flags: c_int,
    out: *mut c_int,
) -> c_int {
    let has = |flag| flags & flag != 0;
    let (write, create) = (has(ffi::SQLITE_OPEN_READWRITE), has(ffi::SQLITE_OPEN_CREATE));
    let reading = Access { read: true, ..Access::default() };
    let wanted = Access { write, create, exclusive: has(ffi::SQLITE_OPEN_EXCLUSIVE), ..reading };
    let read_only =
        flags & !(ffi::SQLITE_OPEN_READWRITE | ffi::SQLITE_OPEN_CREATE) | ffi::SQLITE_OPEN_READONLY;
    // SAFETY: SQLite is the caller, and `place` has the size that was asked for.
    unsafe {
        (*place).pMethods = ptr::null();
        let opened = ask(name, |host, path| match host.open(path, wanted) {
            Err(_) if write && !wanted.exclusive => Ok((host.open(path, reading)?, read_only)),
            opened => Ok((opened?, flags)),
        });
        let opened =
            opened.ok().filter(|it| it.0.metadata().is_ok_and(|found| found.kind == EntryKind::File));
        // A file without a descriptor could not be locked.
        let Some((Some(descriptor), (file, granted))) = opened.map(|it| (it.0.system_number(), it)) else {
            return SQLITE_CANTOPEN;
        };
        let base = sqlite3_file { pMethods: &METHODS };
        place.cast::<Hosted>().write(Hosted { base, file, descriptor, level: ffi::SQLITE_LOCK_NONE });
        if let Some(out) = out.as_mut() {
            *out = granted;
        }
    }
    SQLITE_OK
}

impl Hosted {
    /// The lock belongs to the open file, so it also keeps out other connections in this process.
    fn control(&self, command: c_int, kind: c_int, (start, len): (i64, i64)) -> Option<c_int> {
        let mut range = libc::flock { l_type: kind as _, l_whence: 0, l_start: start, l_len: len, l_pid: 0 };
        // SAFETY: the file keeps its descriptor open, and both commands take such a range.
        (unsafe { libc::fcntl(self.descriptor, command, &raw mut range) } == 0).then_some(range.l_type.into())
    }

    fn set(&self, kind: c_int, range: (i64, i64)) -> bool {
        self.control(libc::F_OFD_SETLK, kind, range).is_some()
    }

    fn lock(&mut self, level: c_int) -> c_int {
        let is_taken = match level {
            _ if level <= self.level => return SQLITE_OK,
            // A writer that is waiting holds the pending byte, which keeps new readers out.
            ffi::SQLITE_LOCK_SHARED => {
                self.set(libc::F_RDLCK, PENDING)
                    && self.set(libc::F_RDLCK, SHARED) & self.set(libc::F_UNLCK, PENDING)
            }
            ffi::SQLITE_LOCK_RESERVED => self.set(libc::F_WRLCK, RESERVED),
            _ if !self.set(libc::F_WRLCK, PENDING) => false,
            _ => {
                self.level = ffi::SQLITE_LOCK_PENDING;
                self.set(libc::F_WRLCK, SHARED)
            }
        };
        self.level = if is_taken { level } else { self.level };
        if is_taken { SQLITE_OK } else { SQLITE_BUSY }
    }

    fn unlock(&mut self, level: c_int) -> c_int {
        let kind = if level == ffi::SQLITE_LOCK_SHARED { libc::F_RDLCK } else { libc::F_UNLCK };
        let is_done =
            level >= self.level || self.set(kind, SHARED) && self.set(libc::F_UNLCK, (PENDING.0, 2));
        self.level = self.level.min(level);
        if is_done { SQLITE_OK } else { ffi::SQLITE_IOERR_UNLOCK }
    }

    fn is_reserved(&self) -> bool {
        self.level > ffi::SQLITE_LOCK_SHARED
            || self.control(libc::F_OFD_GETLK, libc::F_WRLCK, RESERVED) != Some(libc::F_UNLCK)
    }

    fn read(&mut self, mut buffer: &mut [u8], offset: i64) -> io::Result<c_int> {
        self.file.seek(SeekFrom::Start(offset as u64))?;
        while !buffer.is_empty()
            && let count @ 1.. = self.file.read(buffer)?
        {
            buffer = buffer.get_mut(count..).unwrap_or_default();
        }
        buffer.fill(0);
        Ok(if buffer.is_empty() { SQLITE_OK } else { ffi::SQLITE_IOERR_SHORT_READ })
    }

    fn write(&mut self, mut data: &[u8], offset: i64) -> io::Result<c_int> {
        self.file.seek(SeekFrom::Start(offset as u64))?;
        while !data.is_empty()
            && let count @ 1.. = self.file.write(data)?
        {
            data = data.get(count..).unwrap_or_default();
        }
        Ok(if data.is_empty() { SQLITE_OK } else { ffi::SQLITE_FULL })
    }
}

/// Declares the methods of an open file. Each body gives an `io::Result` of a result code.
macro_rules! file_methods {
    ($($field:ident |$this:pat_param $(, $name:ident: $type:ty)*| $body:expr;)*) => {
        static METHODS: ffi::sqlite3_io_methods = ffi::sqlite3_io_methods {
            iVersion: 1,
            $($field: Some({
                #[allow(unused_unsafe)]
                unsafe extern "C" fn method(file: *mut sqlite3_file $(, $name: $type)*) -> c_int {
                    // SAFETY: SQLite is the caller, with a file that `open` made and buffers of the given sizes.
                    let outcome: io::Result<c_int> = unsafe {
                        let $this = &mut *file.cast::<Hosted>();
                        $body
                    };
                    outcome.unwrap_or_else(|cause| if cause.kind() == ErrorKind::StorageFull { ffi::SQLITE_FULL } else { SQLITE_IOERR })
                }
                method
            }),)*
            xShmMap: None, xShmLock: None, xShmBarrier: None, xShmUnmap: None, xFetch: None, xUnfetch: None,
        };
    };
}

file_methods! {
    xClose |this| { ptr::drop_in_place(this); Ok(SQLITE_OK) };
    xRead |this, out: *mut c_void, len: c_int, at: i64| {
        out.write_bytes(0, len as usize);
        this.read(slice::from_raw_parts_mut(out.cast(), len as usize), at)
    };
    xWrite |this, data: *const c_void, len: c_int, at: i64| this.write(slice::from_raw_parts(data.cast(), len as usize), at);
    xTruncate |this, len: i64| this.file.set_len(len as u64).map(|()| SQLITE_OK);
    xSync |this, _flags: c_int| this.file.sync().map(|()| SQLITE_OK);
    xFileSize |this, out: *mut i64| this.file.metadata().map(|found| { *out = found.len as i64; SQLITE_OK });
    xLock |this, level: c_int| Ok(this.lock(level));
    xUnlock |this, level: c_int| Ok(this.unlock(level));
    xCheckReservedLock |this, out: *mut c_int| { *out = this.is_reserved().into(); Ok(SQLITE_OK) };
    xFileControl |_, _operation: c_int, _argument: *mut c_void| Ok(ffi::SQLITE_NOTFOUND);
    xSectorSize |_| Ok(4096);
    xDeviceCharacteristics |_| Ok(0);
}
