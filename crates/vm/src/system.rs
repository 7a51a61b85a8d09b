//! The host that grants everything, as `python` does.

use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::files;
use crate::host::{Access, File, Host, Identity, Metadata, Stream};
use crate::streams::Redirection;

/// Gives scripts this process's files, environment, clocks and standard streams.
pub struct System {
    started: Instant,
    input: Input,
    /// What stands in for each standard stream, if anything does.
    pub(crate) redirections: [Option<Redirection>; 3],
}

impl Default for System {
    fn default() -> Self {
        Self { started: Instant::now(), input: Input::default(), redirections: <_>::default() }
    }
}

impl System {
    /// A reader of standard input that takes turns with the scripts, which then read a line at a time.
    pub(crate) fn share_input(&mut self) -> Input {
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

    fn terminal_size(&self) -> Option<(u16, u16)> {
        files::terminal_size(io::stdin())
    }

    fn metadata(&self) -> io::Result<Metadata> {
        files::stream_metadata(io::stdin())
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

    fn terminal_size(&self) -> Option<(u16, u16)> {
        if self.0 == Stream::Error {
            files::terminal_size(io::stderr())
        } else {
            files::terminal_size(io::stdout())
        }
    }

    fn metadata(&self) -> io::Result<Metadata> {
        if self.0 == Stream::Error {
            files::stream_metadata(io::stderr())
        } else {
            files::stream_metadata(io::stdout())
        }
    }
}

impl Host for System {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        Some(match &self.redirections[stream as usize] {
            Some(redirection) => Box::new(redirection.clone()),
            None if stream == Stream::Input => Box::new(self.input.clone()),
            None => Box::new(Standard(stream)),
        })
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        files::open(path, access)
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

    fn metadata(&self, path: &Path, follows_link: bool) -> io::Result<Metadata> {
        if follows_link { fs::metadata(path) } else { fs::symlink_metadata(path) }.map(files::describe)
    }

    fn create_folder(&self, path: &Path, permissions: u32) -> io::Result<()> {
        files::create_folder(path, permissions)
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn hard_link(&self, target: &Path, link: &Path) -> io::Result<()> {
        fs::hard_link(target, link)
    }

    #[cfg(unix)]
    fn symbolic_link(&self, target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    #[cfg(unix)]
    fn set_permissions(&self, path: &Path, permissions: u32) -> io::Result<()> {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(permissions))
    }

    fn set_times(&self, path: &Path, accessed: SystemTime, modified: SystemTime) -> io::Result<()> {
        filetime::set_file_times(path, accessed.into(), modified.into())
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn set_current_folder(&self, path: &Path) -> io::Result<()> {
        std::env::set_current_dir(path)
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        std::env::vars_os().collect()
    }

    fn identity(&self) -> Identity {
        Identity {
            process: std::process::id(),
            #[cfg(unix)]
            parent: std::os::unix::process::parent_id(),
            #[cfg(unix)]
            user: rustix::process::geteuid().as_raw(),
            #[cfg(unix)]
            group: rustix::process::getegid().as_raw(),
            #[cfg(not(unix))]
            parent: 0,
            #[cfg(not(unix))]
            user: 0,
            #[cfg(not(unix))]
            group: 0,
        }
    }

    fn processor_count(&self) -> Option<usize> {
        std::thread::available_parallelism().ok().map(usize::from)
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

    fn keeps_real_time(&self) -> bool {
        true
    }

    #[cfg(all(feature = "system", target_os = "linux"))]
    fn poller(&self) -> io::Result<Box<dyn crate::host::Poller>> {
        vm_system::poller::SystemPoller::boxed()
    }

    fn fill_with_entropy(&self, buffer: &mut [u8]) -> io::Result<()> {
        getrandom::fill(buffer).map_err(|cause| io::Error::other(cause.to_string()))
    }
}
