//! The one door to the outside world. Whatever a host does not implement is refused.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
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

    /// The number that `fileno()` reports.
    fn descriptor(&self) -> Option<i32> {
        None
    }
}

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

    /// Gives `path` these contents in one step, so that no reader sees part of them. Makes its folder if need be.
    fn replace_file(&self, _path: &Path, _contents: &[u8]) -> io::Result<()> {
        refused()
    }

    /// The names in a folder.
    fn list_folder(&self, _path: &Path) -> io::Result<Vec<std::ffi::OsString>> {
        refused()
    }

    /// What lies at `path`, if anything that may be seen does.
    fn entry_kind(&self, _path: &Path) -> Option<EntryKind> {
        None
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        refused()
    }

    fn environment_variable(&self, _name: &str) -> Option<std::ffi::OsString> {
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

    fn fill_with_entropy(&self, _buffer: &mut [u8]) -> io::Result<()> {
        refused()
    }
}

/// A host that grants nothing.
pub struct Isolated;

impl Host for Isolated {}
