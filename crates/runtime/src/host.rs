//! The one door to the outside world. Whatever a host does not implement is refused.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub use crate::sched::{Interest, Poller};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Error,
}

/// How to open a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub create: bool,
    pub truncate: bool,
    /// Fail if the file exists.
    pub exclusive: bool,
    /// Fail if the last part of the path is a symbolic link.
    pub refuses_link: bool,
    /// The permission bits of a new file, if not the usual ones.
    pub permissions: Option<u32>,
}

/// The types of file, numbered as in the top bits of a Unix mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EntryKind {
    Pipe = 1,
    CharacterDevice = 2,
    Folder = 4,
    BlockDevice = 6,
    #[default]
    File = 8,
    Link = 10,
    Socket = 12,
}

impl EntryKind {
    pub fn of_unix_mode(mode: u32) -> Self {
        let others =
            [Self::Pipe, Self::CharacterDevice, Self::Folder, Self::BlockDevice, Self::Link, Self::Socket];
        others.into_iter().find(|&kind| kind as u32 == mode >> 12).unwrap_or_default()
    }
}

/// What `os.stat` reports. A host leaves at its default whatever it does not know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Metadata {
    pub kind: EntryKind,
    /// The low twelve bits of a Unix mode.
    pub permissions: u32,
    pub len: u64,
    /// With `inode`, tells whether two paths lead to one file.
    pub device: u64,
    pub inode: u64,
    pub links: u64,
    pub user: u32,
    pub group: u32,
    pub accessed: Option<SystemTime>,
    pub modified: Option<SystemTime>,
    /// When the metadata itself last changed.
    pub changed: Option<SystemTime>,
}

/// The numbers that the system knows this process by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity {
    pub process: u32,
    pub parent: u32,
    pub user: u32,
    pub group: u32,
}

/// The promise that scripts may act as the process itself, as under `python`: with the system's numbers for
/// descriptors, and on its environment, its signals and other processes.
#[derive(Clone, Copy, Debug)]
pub struct ProcessClaim(());

impl ProcessClaim {
    /// # Safety
    /// Scripts can then close any descriptor, change the environment and fork. The program must have no descriptors or
    /// threads of its own that this could harm.
    #[allow(unsafe_code)]
    pub unsafe fn new() -> Self {
        Self(())
    }
}

/// What a module asks before it makes system calls of its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Request<'a> {
    /// To make a pipe.
    Pipe,
    /// To choose the value of this variable in a child's environment.
    Variable(&'a OsStr),
    /// To make a TCP socket, or a connected pair of sockets.
    Socket,
    /// To find the addresses of a host.
    LookUp(&'a str),
    Connect(SocketAddr),
    Listen(SocketAddr),
}

/// An open file or a standard stream. It does no buffering of its own.
pub trait File: Send {
    fn read(&mut self, _buffer: &mut [u8]) -> io::Result<usize> {
        Err(ErrorKind::Unsupported.into())
    }

    fn write(&mut self, _data: &[u8]) -> io::Result<usize> {
        Err(ErrorKind::Unsupported.into())
    }

    fn seek(&mut self, _to: io::SeekFrom) -> io::Result<u64> {
        Err(ErrorKind::NotSeekable.into())
    }

    fn set_len(&mut self, _len: u64) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn is_terminal(&self) -> bool {
        false
    }

    /// The columns and the lines of a terminal.
    fn terminal_size(&self) -> Option<(u16, u16)> {
        None
    }

    /// Returns once what was written is in lasting storage.
    fn sync(&mut self) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn metadata(&self) -> io::Result<Metadata> {
        Ok(Metadata { kind: EntryKind::Pipe, ..Metadata::default() })
    }

    /// The system's descriptor, which stays open for as long as this file does.
    fn system_number(&self) -> Option<i32> {
        None
    }

    /// Like `read`, but gives `None` where that would wait. The interpreter then waits for `system_number`
    /// itself, so that its limits hold and other threads run.
    fn read_now(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        self.read(buffer).map(Some)
    }

    /// Like `write`, but gives `None` where that would wait.
    fn write_now(&mut self, data: &[u8]) -> io::Result<Option<usize>> {
        self.write(data).map(Some)
    }

    /// Closes the system's descriptor now. Used only with a host that has a [`ProcessClaim`].
    fn close(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Has the system's descriptor outlive this file. Used only with a host that has a [`ProcessClaim`].
    fn leave_open(&mut self) {}
}

pub type Opening = Box<dyn FnOnce() -> io::Result<Box<dyn File>> + Send>;

fn refused<T>() -> io::Result<T> {
    Err(ErrorKind::PermissionDenied.into())
}

pub trait Host: Send {
    /// `None` makes input empty, and discards output.
    fn stream(&self, _stream: Stream) -> Option<Box<dyn File>> {
        None
    }

    fn open(&self, _path: &Path, _access: Access) -> io::Result<Box<dyn File>> {
        refused()
    }

    /// If `open` would wait, as for the other end of a named pipe, a job that does its work on another thread.
    fn slow_opening(&self, _path: &Path, _access: Access) -> Option<Opening> {
        None
    }

    /// Gives `path` these contents in one step, so that no reader sees part of them. Makes its folder if need be.
    fn replace_file(&self, _path: &Path, _contents: &[u8]) -> io::Result<()> {
        refused()
    }

    /// Like `replace_file`, for contents that only this user may read.
    fn replace_private_file(&self, _path: &Path, _contents: &[u8]) -> io::Result<()> {
        refused()
    }

    /// The names in a folder.
    fn list_folder(&self, _path: &Path) -> io::Result<Vec<OsString>> {
        refused()
    }

    fn metadata(&self, _path: &Path, _follows_link: bool) -> io::Result<Metadata> {
        refused()
    }

    fn create_folder(&self, _path: &Path, _permissions: u32) -> io::Result<()> {
        refused()
    }

    /// Fails unless the folder is empty.
    fn remove_folder(&self, _path: &Path) -> io::Result<()> {
        refused()
    }

    fn remove_file(&self, _path: &Path) -> io::Result<()> {
        refused()
    }

    /// Replaces any file at `to`.
    fn rename(&self, _from: &Path, _to: &Path) -> io::Result<()> {
        refused()
    }

    fn hard_link(&self, _target: &Path, _link: &Path) -> io::Result<()> {
        refused()
    }

    fn symbolic_link(&self, _target: &Path, _link: &Path) -> io::Result<()> {
        refused()
    }

    fn read_link(&self, _path: &Path) -> io::Result<PathBuf> {
        refused()
    }

    fn set_permissions(&self, _path: &Path, _permissions: u32) -> io::Result<()> {
        refused()
    }

    fn set_times(&self, _path: &Path, _accessed: SystemTime, _modified: SystemTime) -> io::Result<()> {
        refused()
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        refused()
    }

    fn set_current_folder(&self, _path: &Path) -> io::Result<()> {
        refused()
    }

    /// The variables that `os.environ` starts with. A script's changes stay in its interpreter, unless it
    /// acts as the process.
    fn environment(&self) -> Vec<(OsString, OsString)> {
        Vec::new()
    }

    fn identity(&self) -> Identity {
        Identity::default()
    }

    /// The `process` of `identity`, which a host may be able to give sooner. `logging` asks for every record.
    fn process_id(&self) -> u32 {
        self.identity().process
    }

    fn processor_count(&self) -> Option<usize> {
        None
    }

    fn wall_clock(&self) -> io::Result<SystemTime> {
        refused()
    }

    /// The time since some fixed moment.
    fn monotonic_clock(&self) -> io::Result<Duration> {
        refused()
    }

    /// The processor time used so far.
    fn processor_clock(&self) -> io::Result<Duration> {
        refused()
    }

    fn sleep(&self, _duration: Duration) -> io::Result<()> {
        refused()
    }

    /// Whether the clocks and `sleep` are the system's. Then the interpreter may wait by its own means, which an
    /// `async` call needs if it is not to block. Otherwise every timed wait goes through `sleep`.
    fn keeps_real_time(&self) -> bool {
        false
    }

    /// What waits for the descriptors that [`File::system_number`] gives.
    fn poller(&self) -> io::Result<Box<dyn Poller>> {
        Err(ErrorKind::Unsupported.into())
    }

    /// A host with the same grants, for an interpreter that a script makes with `concurrent.interpreters`.
    fn for_another_interpreter(&self) -> io::Result<Box<dyn Host>> {
        refused()
    }

    fn fill_with_entropy(&self, _buffer: &mut [u8]) -> io::Result<()> {
        refused()
    }

    /// The answer must never change.
    fn process_claim(&self) -> Option<ProcessClaim> {
        None
    }

    fn permit(&self, _request: Request) -> io::Result<()> {
        refused()
    }

    /// The file to run, if a script may start the program that it calls `name`.
    fn program(&self, _name: &Path) -> io::Result<PathBuf> {
        refused()
    }

    /// Hears the outcome of a permitted [`Request::LookUp`].
    fn learn_addresses(&self, _name: &str, _addresses: &[IpAddr]) {}

    /// Takes charge of a pipe or a socket that a script was permitted to make.
    #[cfg(unix)]
    fn adopt(&self, _descriptor: std::os::fd::OwnedFd) -> io::Result<Box<dyn File>> {
        refused()
    }

    /// The file that the system knows by `number`, for a host that has a [`ProcessClaim`].
    fn descriptor(&self, _number: i32) -> io::Result<Box<dyn File>> {
        refused()
    }
}

impl dyn Host + '_ {
    /// Whether scripts act as the process itself.
    pub fn is_process(&self) -> bool {
        self.process_claim().is_some()
    }

    /// Writes what was made from the file at `source`, for no more readers than that has.
    pub fn replace_derived_file(&self, path: &Path, contents: &[u8], source: &Path) -> io::Result<()> {
        // The new file's group may not be the source's, so only what everyone may read is shared.
        if self.metadata(source, true)?.permissions & 0o044 == 0o044 {
            self.replace_file(path, contents)
        } else {
            self.replace_private_file(path, contents)
        }
    }

    /// What `path` leads to, if anything that may be seen.
    pub fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        self.metadata(path, true).ok().map(|found| found.kind)
    }
}
