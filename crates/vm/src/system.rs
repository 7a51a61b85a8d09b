//! The host that grants all files, as `python` does.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::files;
use crate::grants::Grants;
use crate::host::{Access, EntryKind, File, Host, Identity, Metadata, Opening, Request, Stream};
use crate::streams::{Input, Redirection};

/// Gives scripts this process's files, environment, clocks and standard streams, but no processes and no network.
#[derive(Clone)]
pub struct System {
    started: Instant,
    /// Standard input, if a prompt reads it too.
    input: Option<Input>,
    /// What stands in for each standard stream, if anything does.
    pub(crate) redirections: [Option<Redirection>; 3],
    pub(crate) grants: Grants,
    /// Variables that scripts see beside the process's own.
    pub(crate) environment: Vec<(OsString, OsString)>,
}

impl Default for System {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            input: None,
            redirections: <_>::default(),
            grants: <_>::default(),
            environment: Vec::new(),
        }
    }
}

impl System {
    /// A reader of standard input that takes turns with the scripts, which then read a line at a time.
    pub(crate) fn share_input(&mut self) -> Input {
        self.input.get_or_insert_default().clone()
    }

    /// What scripts get in place of one of the process's own streams.
    fn stand_in(&self, stream: Stream) -> Option<Box<dyn File>> {
        match (&self.redirections[stream as usize], &self.input) {
            (Some(redirection), _) => Some(Box::new(redirection.clone())),
            (None, Some(input)) if stream == Stream::Input => Some(Box::new(input.clone())),
            _ => None,
        }
    }
}

fn replace_file(path: &Path, contents: &[u8], permissions: u32) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft =
        path.with_added_extension(format!("{:x}.tmp", getrandom::u64().unwrap_or(std::process::id().into())));
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, permissions);
    let written = options.write(true).create_new(true).open(&draft)?.write_all(contents);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

impl Host for System {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        self.stand_in(stream).or_else(|| Some(files::standard(stream)))
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        files::open(path, access)
    }

    fn slow_opening(&self, path: &Path, access: Access) -> Option<Opening> {
        let is_pipe = !access.exclusive && self.metadata(path, true).ok()?.kind == EntryKind::Pipe;
        let path = is_pipe.then(|| path.to_owned())?;
        Some(Box::new(move || files::open(&path, access)))
    }

    fn replace_file(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        replace_file(path, contents, 0o666)
    }

    fn replace_private_file(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        replace_file(path, contents, 0o600)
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
        files::set_times(path, accessed, modified)
    }

    fn process_claim(&self) -> Option<crate::host::ProcessClaim> {
        self.grants.process_claim
    }

    fn permit(&self, request: Request) -> io::Result<()> {
        self.grants.permit(request)
    }

    fn program(&self, name: &Path) -> io::Result<PathBuf> {
        self.grants.program(name)
    }

    fn learn_addresses(&self, name: &str, addresses: &[IpAddr]) {
        self.grants.learn_addresses(name, addresses);
    }

    #[cfg(unix)]
    fn adopt(&self, descriptor: std::os::fd::OwnedFd) -> io::Result<Box<dyn File>> {
        Ok(files::owned(descriptor, None))
    }

    #[cfg(unix)]
    fn descriptor(&self, number: i32) -> io::Result<Box<dyn File>> {
        crate::grants::permit(self.grants.process_claim.is_some())?;
        let stream = [Stream::Input, Stream::Output, Stream::Error].get(number as usize).copied();
        stream.and_then(|stream| self.stand_in(stream)).map_or_else(|| files::numbered(number), Ok)
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn set_current_folder(&self, path: &Path) -> io::Result<()> {
        std::env::set_current_dir(path)
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        std::env::vars_os().chain(self.environment.iter().cloned()).collect()
    }

    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn identity(&self) -> Identity {
        Identity {
            process: self.process_id(),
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
        // Processes compare their readings. Other scripts need not learn how long the machine has been up.
        #[cfg(unix)]
        if self.grants.process_claim.is_some() {
            let now = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
            return Ok(Duration::new(now.tv_sec as u64, now.tv_nsec as u32));
        }
        Ok(self.started.elapsed())
    }

    fn processor_clock(&self) -> io::Result<Duration> {
        #[cfg(unix)]
        return rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime)
            .try_into()
            .map_err(io::Error::other);
        #[cfg(not(unix))]
        return cpu_time::ProcessTime::try_now().map(|now| now.as_duration());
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

    fn for_another_interpreter(&self) -> io::Result<Box<dyn Host>> {
        Ok(Box::new(self.clone()))
    }

    fn fill_with_entropy(&self, buffer: &mut [u8]) -> io::Result<()> {
        getrandom::fill(buffer).map_err(|cause| io::Error::other(cause.to_string()))
    }
}
