//! Standard streams that lead to the host's memory, readers and writers.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Halt;
use crate::host::File;

/// A stream that the host and the interpreter both hold.
#[derive(Clone)]
pub(crate) struct Redirection(Arc<Mutex<End>>);

pub(crate) enum End {
    Captured { bytes: Vec<u8>, limit: usize },
    Reader(Box<dyn Read + Send>),
    Writer(Box<dyn Write + Send>),
}

impl From<End> for Redirection {
    fn from(end: End) -> Self {
        Self(Arc::new(Mutex::new(end)))
    }
}

impl Redirection {
    fn end(&self) -> MutexGuard<'_, End> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_limit(&self, bytes: usize) {
        if let End::Captured { limit, .. } = &mut *self.end() {
            *limit = bytes;
        }
    }

    pub fn take(&self) -> String {
        match &mut *self.end() {
            End::Captured { bytes, .. } => String::from_utf8_lossy(&std::mem::take(bytes)).into_owned(),
            _ => String::new(),
        }
    }
}

impl File for Redirection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let End::Reader(reader) = &mut *self.end() { reader.read(buffer) } else { Ok(0) }
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        match &mut *self.end() {
            End::Captured { bytes, limit } => {
                let room = limit.saturating_sub(bytes.len());
                bytes.extend_from_slice(&data[..data.len().min(room)]);
                if data.len() > room { Err(io::Error::other(Halt::Output)) } else { Ok(data.len()) }
            }
            End::Writer(writer) => writer.write_all(data).and_then(|()| writer.flush()).map(|()| data.len()),
            End::Reader(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}
