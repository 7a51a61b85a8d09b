//! Files where there are no descriptors to poll, so that a read or a write simply blocks.

use std::fs;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::host::{Access, EntryKind, File, Metadata, Stream};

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

    fn sync(&mut self) -> io::Result<()> {
        self.0.sync_all()
    }

    fn metadata(&self) -> io::Result<Metadata> {
        self.0.metadata().map(describe)
    }
}

struct Standard(Stream);

impl File for Standard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let sink: &mut dyn Write =
            if self.0 == Stream::Error { &mut io::stderr() } else { &mut io::stdout() };
        sink.write_all(data).and_then(|()| sink.flush()).map(|()| data.len())
    }

    fn is_terminal(&self) -> bool {
        match self.0 {
            Stream::Input => io::stdin().is_terminal(),
            Stream::Output => io::stdout().is_terminal(),
            Stream::Error => io::stderr().is_terminal(),
        }
    }
}

pub fn standard(stream: Stream) -> Box<dyn File> {
    Box::new(Standard(stream))
}

pub fn owned(file: fs::File, share: Option<Arc<()>>) -> Box<dyn File> {
    Box::new(OpenFile(file, share))
}

pub fn open(path: &Path, access: Access) -> io::Result<Box<dyn File>> {
    let mut options = fs::OpenOptions::new();
    options.read(access.read).write(access.write).append(access.append).truncate(access.truncate);
    Ok(owned(options.create(access.create).create_new(access.exclusive).open(path)?, None))
}

pub fn create_folder(path: &Path, _permissions: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn set_times(path: &Path, accessed: SystemTime, modified: SystemTime) -> io::Result<()> {
    let times = fs::FileTimes::new().set_accessed(accessed).set_modified(modified);
    fs::OpenOptions::new().write(true).open(path)?.set_times(times)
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
