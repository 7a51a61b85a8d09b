//! Files by the system's descriptors.
//!
//! A descriptor may be shared with other processes, so it is never made non-blocking. Each read or write finds out
//! in another way whether it would wait.

use std::cell::Cell;
use std::fs;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, IntoRawFd, RawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timestamps};
use rustix::io::Errno;

use crate::host::{Access, EntryKind, File, Metadata, Stream};

/// How much a pipe or a terminal that says it has room is sure to take.
const SURE_WRITE: [usize; 2] = [4096, 256];

/// A number, and not an `OwnedFd`, because a script that acts as the process may close any descriptor at any time.
struct Descriptor {
    number: RawFd,
    closes_when_dropped: bool,
    /// Set for a regular file, once that is known and while nothing else can be put in its place.
    never_waits: Cell<bool>,
    /// Counts it among the open files of a sandbox.
    _share: Option<Arc<()>>,
}

#[allow(unsafe_code)]
impl Descriptor {
    fn file(&self) -> ManuallyDrop<fs::File> {
        // SAFETY: the number is this one's own, or a standard stream's, or the host has given scripts all of the
        // process's descriptors. The file is never dropped, and so never closes it.
        ManuallyDrop::new(unsafe { fs::File::from_raw_fd(self.number) })
    }

    fn close_now(&mut self) -> io::Result<()> {
        self.closes_when_dropped = false;
        // SAFETY: as above. Only a host that has given away all its descriptors has files closed ahead of their drop.
        if unsafe { libc::close(self.number) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        if self.closes_when_dropped {
            _ = self.close_now();
        }
    }
}

impl Descriptor {
    fn is_ready(&self, event: PollFlags) -> io::Result<bool> {
        Ok(poll(&mut [PollFd::new(&*self.file(), event)], Some(&Timespec::default()))? > 0)
    }

    /// Whether a call would fail rather than wait, given that the file was opened with the `wrong` access.
    fn fails_at_once(&self, wrong: OFlags) -> io::Result<bool> {
        let flags = rustix::fs::fcntl_getfl(&*self.file())?;
        Ok(flags.contains(OFlags::NONBLOCK) || flags & OFlags::ACCMODE == wrong)
    }

    /// More exact than polling, which calls a socket full when a quarter of it is. Not every kind of file has it.
    fn write_without_waiting(&self, data: &[u8]) -> Result<usize, Errno> {
        #[cfg(target_os = "linux")]
        let flags = rustix::io::ReadWriteFlags::NOWAIT;
        #[cfg(target_os = "linux")]
        return rustix::io::pwritev2(&*self.file(), &[io::IoSlice::new(data)], u64::MAX, flags);
        #[cfg(not(target_os = "linux"))]
        return (data, Err(Errno::NOSYS)).1;
    }
}

impl File for Descriptor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file().read(buffer)
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.file().write(data)
    }

    fn read_now(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        let is_quick = self.never_waits.get()
            || buffer.is_empty()
            || self.is_ready(PollFlags::IN)?
            || self.fails_at_once(OFlags::WRONLY)?;
        is_quick.then(|| self.read(buffer)).transpose()
    }

    fn write_now(&mut self, data: &[u8]) -> io::Result<Option<usize>> {
        if self.number == Stream::Output as RawFd {
            // What the host has printed comes first.
            _ = io::stdout().flush();
        }
        if self.never_waits.get() || data.is_empty() {
            return self.write(data).map(Some);
        }
        let is_full = match self.write_without_waiting(data) {
            Err(Errno::AGAIN) => true,
            Err(Errno::OPNOTSUPP | Errno::INVAL | Errno::NOSYS) => false,
            outcome => return Ok(Some(outcome?)),
        };
        let kind = self.metadata()?.kind;
        if matches!(kind, EntryKind::File | EntryKind::BlockDevice) || self.fails_at_once(OFlags::RDONLY)? {
            return self.write(data).map(Some);
        }
        let len = data.len().min(SURE_WRITE[usize::from(kind == EntryKind::CharacterDevice)]);
        (!is_full && self.is_ready(PollFlags::OUT)?).then(|| self.write(&data[..len])).transpose()
    }

    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file().seek(to)
    }

    fn set_len(&mut self, len: u64) -> io::Result<()> {
        self.file().set_len(len)
    }

    fn is_terminal(&self) -> bool {
        !self.never_waits.get() && self.file().is_terminal()
    }

    fn terminal_size(&self) -> Option<(u16, u16)> {
        rustix::termios::tcgetwinsize(&*self.file()).ok().map(|size| (size.ws_col, size.ws_row))
    }

    fn sync(&mut self) -> io::Result<()> {
        self.file().sync_all()
    }

    fn metadata(&self) -> io::Result<Metadata> {
        let found = self.file().metadata()?;
        self.never_waits.set(found.is_file() && self.closes_when_dropped);
        Ok(describe(found))
    }

    fn system_number(&self) -> Option<i32> {
        Some(self.number)
    }

    fn close(&mut self) -> io::Result<()> {
        self.close_now()
    }

    fn leave_open(&mut self) {
        self.closes_when_dropped = false;
    }
}

fn boxed(number: RawFd, closes_when_dropped: bool, share: Option<Arc<()>>) -> Box<dyn File> {
    Box::new(Descriptor { number, closes_when_dropped, never_waits: Cell::new(false), _share: share })
}

pub fn standard(stream: Stream) -> Box<dyn File> {
    boxed(stream as RawFd, false, None)
}

/// Takes charge of any descriptor. Only for a host that has given scripts the whole process.
pub fn numbered(number: RawFd) -> io::Result<Box<dyn File>> {
    if number < 0 { Err(Errno::BADF.into()) } else { Ok(boxed(number, true, None)) }
}

pub fn owned(file: impl IntoRawFd, share: Option<Arc<()>>) -> Box<dyn File> {
    boxed(file.into_raw_fd(), true, share)
}

pub fn open(path: &Path, access: Access) -> io::Result<Box<dyn File>> {
    let mut flags = OFlags::CLOEXEC;
    flags.set(if access.read { OFlags::RDWR } else { OFlags::WRONLY }, access.write);
    flags.set(OFlags::APPEND, access.append);
    flags.set(OFlags::CREATE, access.create);
    flags.set(OFlags::TRUNC, access.truncate);
    flags.set(OFlags::EXCL, access.exclusive);
    flags.set(OFlags::NOFOLLOW, access.refuses_link);
    let mode = Mode::from_bits_truncate(access.permissions.unwrap_or(0o666) as _);
    Ok(owned(rustix::fs::open(path, flags, mode)?, None))
}

pub fn create_folder(path: &Path, permissions: u32) -> io::Result<()> {
    fs::DirBuilder::new().mode(permissions).create(path)
}

/// Does not open the file, which may be unreadable or a pipe.
pub fn set_times(path: &Path, accessed: SystemTime, modified: SystemTime) -> io::Result<()> {
    let [last_access, last_modification] = [accessed, modified].map(|time| {
        let nanos = time
            .duration_since(UNIX_EPOCH)
            .map_or_else(|before| -(before.duration().as_nanos() as i128), |it| it.as_nanos() as i128);
        Timespec {
            tv_sec: nanos.div_euclid(1_000_000_000) as _,
            tv_nsec: nanos.rem_euclid(1_000_000_000) as _,
        }
    });
    Ok(rustix::fs::utimensat(CWD, path, &Timestamps { last_access, last_modification }, AtFlags::empty())?)
}

pub fn describe(found: fs::Metadata) -> Metadata {
    let changed =
        u64::try_from(found.ctime()).map(|seconds| Duration::new(seconds, found.ctime_nsec() as u32));
    Metadata {
        kind: EntryKind::of_unix_mode(found.mode()),
        permissions: found.mode() & 0o7777,
        len: found.len(),
        device: found.dev(),
        inode: found.ino(),
        links: found.nlink(),
        user: found.uid(),
        group: found.gid(),
        accessed: found.accessed().ok(),
        modified: found.modified().ok(),
        changed: changed.ok().and_then(|since| UNIX_EPOCH.checked_add(since)),
    }
}
