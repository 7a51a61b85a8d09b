//! The system's files as the `Host` trait wants them, and what differs between platforms about that.

use std::fs;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

pub use platform::{create_folder, describe, stream_metadata, terminal_size};

use crate::host::{Access, EntryKind, File, Metadata};

/// The second field counts it among the open files of a sandbox.
struct OpenFile(fs::File, #[expect(dead_code)] Option<Arc<()>>);

impl File for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.0.write(data)
    }

    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn set_len(&mut self, len: u64) -> io::Result<()> {
        self.0.set_len(len)
    }

    fn is_terminal(&self) -> bool {
        self.0.is_terminal()
    }

    fn terminal_size(&self) -> Option<(u16, u16)> {
        terminal_size(&self.0)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.0.sync_all()
    }

    fn metadata(&self) -> io::Result<Metadata> {
        self.0.metadata().map(describe)
    }

    #[cfg(unix)]
    fn system_number(&self) -> Option<i32> {
        Some(std::os::fd::AsRawFd::as_raw_fd(&self.0))
    }
}

pub fn open(path: &Path, access: Access) -> io::Result<Box<dyn File>> {
    Ok(Box::new(OpenFile(platform::open(path, access)?, None)))
}

pub fn counted(file: fs::File, share: Arc<()>) -> Box<dyn File> {
    Box::new(OpenFile(file, Some(share)))
}

#[cfg(unix)]
mod platform {
    use std::os::fd::AsFd;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::time::{Duration, UNIX_EPOCH};

    use rustix::fs::{Mode, OFlags};

    use super::*;

    pub fn open(path: &Path, access: Access) -> io::Result<fs::File> {
        let mut flags = OFlags::CLOEXEC;
        flags.set(if access.read { OFlags::RDWR } else { OFlags::WRONLY }, access.write);
        flags.set(OFlags::APPEND, access.append);
        flags.set(OFlags::CREATE, access.create);
        flags.set(OFlags::TRUNC, access.truncate);
        flags.set(OFlags::EXCL, access.exclusive);
        flags.set(OFlags::NOFOLLOW, access.refuses_link);
        let mode = Mode::from_bits_truncate(access.permissions.unwrap_or(0o666) as _);
        Ok(rustix::fs::open(path, flags, mode)?.into())
    }

    pub fn create_folder(path: &Path, permissions: u32) -> io::Result<()> {
        fs::DirBuilder::new().mode(permissions).create(path)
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

    pub fn stream_metadata(stream: impl AsFd) -> io::Result<Metadata> {
        fs::File::from(stream.as_fd().try_clone_to_owned()?).metadata().map(describe)
    }

    pub fn terminal_size(stream: impl AsFd) -> Option<(u16, u16)> {
        rustix::termios::tcgetwinsize(stream).ok().map(|size| (size.ws_col, size.ws_row))
    }
}

#[cfg(not(unix))]
mod platform {
    use super::*;

    pub fn open(path: &Path, access: Access) -> io::Result<fs::File> {
        let mut options = fs::OpenOptions::new();
        options.read(access.read).write(access.write).append(access.append).truncate(access.truncate);
        options.create(access.create).create_new(access.exclusive).open(path)
    }

    pub fn create_folder(path: &Path, _permissions: u32) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub fn describe(found: fs::Metadata) -> Metadata {
        Metadata {
            kind: match found.is_symlink() {
                true => EntryKind::Link,
                false if found.is_dir() => EntryKind::Folder,
                false => EntryKind::File,
            },
            permissions: if found.permissions().readonly() { 0o555 } else { 0o777 },
            len: found.len(),
            accessed: found.accessed().ok(),
            modified: found.modified().ok(),
            ..Metadata::default()
        }
    }

    pub fn stream_metadata<T>(_stream: T) -> io::Result<Metadata> {
        Ok(Metadata { kind: EntryKind::Pipe, ..Metadata::default() })
    }

    pub fn terminal_size<T>(_stream: T) -> Option<(u16, u16)> {
        None
    }
}
