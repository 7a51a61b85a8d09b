//! The host that grants everything, as `python` does.

use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::host::{Access, EntryKind, File, Host, Stream};

/// Gives scripts this process's files, environment, clocks and standard streams.
pub struct System {
    started: Instant,
}

impl Default for System {
    fn default() -> Self {
        Self { started: Instant::now() }
    }
}

struct OpenFile(fs::File);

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

    #[cfg(unix)]
    fn descriptor(&self) -> Option<i32> {
        Some(std::os::fd::AsRawFd::as_raw_fd(&self.0))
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

    fn descriptor(&self) -> Option<i32> {
        Some(self.0 as i32)
    }
}

impl Host for System {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        Some(Box::new(Standard(stream)))
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        let Access { read, write, append, create, truncate, exclusive } = access;
        let mut options = fs::OpenOptions::new();
        options
            .read(read)
            .write(write)
            .append(append)
            .create(create)
            .truncate(truncate)
            .create_new(exclusive);
        Ok(Box::new(OpenFile(options.open(path)?)))
    }

    fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        fs::metadata(path).ok().map(|found| if found.is_dir() { EntryKind::Folder } else { EntryKind::File })
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn environment_variable(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }

    fn wall_clock(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::now())
    }

    fn monotonic_clock(&self) -> io::Result<Duration> {
        Ok(self.started.elapsed())
    }

    fn processor_clock(&self) -> io::Result<Duration> {
        cpu_time::ProcessTime::try_now().map(|now| now.as_duration())
    }

    fn sleep(&self, duration: Duration) -> io::Result<()> {
        std::thread::sleep(duration);
        Ok(())
    }

    fn fill_with_entropy(&self, buffer: &mut [u8]) -> io::Result<()> {
        getrandom::fill(buffer).map_err(|cause| io::Error::other(cause.to_string()))
    }
}
