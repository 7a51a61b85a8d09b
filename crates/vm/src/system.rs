//! The host that grants everything, as `python` does.

use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::host::{Access, EntryKind, File, Host, Stream};

/// Gives scripts this process's files, environment, clocks and standard streams.
pub struct System {
    started: Instant,
    input: Input,
}

impl Default for System {
    fn default() -> Self {
        Self { started: Instant::now(), input: Input::default() }
    }
}

impl System {
    /// A reader of standard input that takes turns with the scripts, which then read a line at a time.
    pub fn share_input(&mut self) -> Input {
        self.input.is_shared = true;
        self.input.clone()
    }
}

/// Standard input without the standard library's buffer, whose contents cannot be asked about.
struct Unbuffered;

impl Read for Unbuffered {
    /// Gives up every so often, which lets the interpreter look at its interrupt flag and its deadline.
    #[cfg(unix)]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let stdin = io::stdin();
        match poll(
            &mut [PollFd::new(&stdin, PollFlags::IN)],
            Some(&Timespec { tv_sec: 0, tv_nsec: 50_000_000 }),
        )? {
            0 => Err(io::ErrorKind::Interrupted.into()),
            _ => Ok(rustix::io::read(&stdin, buffer)?),
        }
    }

    #[cfg(not(unix))]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }
}

/// This process's standard input.
#[derive(Clone, Default)]
pub struct Input {
    reader: Arc<Mutex<Option<BufReader<Unbuffered>>>>,
    is_shared: bool,
}

impl Input {
    fn with<R>(&self, access: impl FnOnce(&mut BufReader<Unbuffered>) -> R) -> R {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        access(reader.get_or_insert_with(|| BufReader::with_capacity(64 << 10, Unbuffered)))
    }

    /// The next line with its ending, or nothing at the end.
    pub fn read_line(&self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.with(|reader| reader.read_until(b'\n', &mut line)).map(|_| line)
    }

    /// Looks at what has arrived but has not been read, without waiting for more.
    pub fn peek<R>(&self, inspect: impl FnOnce(&[u8]) -> R) -> R {
        self.with(|reader| inspect(reader.buffer()))
    }
}

impl File for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|reader| {
            let line_end = self
                .is_shared
                .then(|| reader.fill_buf())
                .transpose()?
                .and_then(|it| it.iter().position(|&byte| byte == b'\n'));
            let len = line_end.map_or(buffer.len(), |end| buffer.len().min(end + 1));
            reader.read(&mut buffer[..len])
        })
    }

    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn descriptor(&self) -> Option<i32> {
        Some(0)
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
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let sink: &mut dyn Write =
            if self.0 == Stream::Error { &mut io::stderr() } else { &mut io::stdout() };
        sink.write_all(data).and_then(|()| sink.flush()).map(|()| data.len())
    }

    fn is_terminal(&self) -> bool {
        if self.0 == Stream::Error { io::stderr().is_terminal() } else { io::stdout().is_terminal() }
    }

    fn descriptor(&self) -> Option<i32> {
        Some(self.0 as i32)
    }
}

impl Host for System {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        Some(if stream == Stream::Input { Box::new(self.input.clone()) } else { Box::new(Standard(stream)) })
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

    fn replace_file(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let draft = path
            .with_added_extension(format!("{:x}.tmp", getrandom::u64().unwrap_or(std::process::id().into())));
        fs::write(&draft, contents)
            .and_then(|()| fs::rename(&draft, path))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }

    fn list_folder(&self, path: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect()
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
