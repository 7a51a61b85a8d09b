//! Standard streams that lead to the host's memory, readers and writers, or that it shares with scripts.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::host::{File, Metadata, Stream};
use crate::{Halt, files, lock};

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
        lock(&self.0)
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

/// Standard input without the standard library's buffer, whose contents cannot be asked about.
struct Unbuffered {
    may_wait: bool,
}

impl Read for Unbuffered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = files::standard(Stream::Input);
        if self.may_wait { input.read(buffer) } else { input.read_now(buffer)?.ok_or(NOT_YET.into()) }
    }
}

const NOT_YET: io::ErrorKind = io::ErrorKind::WouldBlock;

/// This process's standard input, of which scripts take a line at a time.
#[derive(Clone, Default)]
pub struct Input(Arc<Mutex<Option<BufReader<Unbuffered>>>>);

impl Input {
    fn with<R>(&self, may_wait: bool, access: impl FnOnce(&mut BufReader<Unbuffered>) -> R) -> R {
        let mut reader = lock(&self.0);
        let reader =
            reader.get_or_insert_with(|| BufReader::with_capacity(64 << 10, Unbuffered { may_wait }));
        reader.get_mut().may_wait = may_wait;
        access(reader)
    }

    /// The next line with its ending, or nothing at the end.
    pub fn read_line(&self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.with(true, |reader| reader.read_until(b'\n', &mut line)).map(|_| line)
    }

    /// Looks at what has arrived but has not been read, without waiting for more.
    pub fn peek<R>(&self, inspect: impl FnOnce(&[u8]) -> R) -> R {
        self.with(false, |reader| inspect(reader.buffer()))
    }

    fn read_within_line(&self, buffer: &mut [u8], may_wait: bool) -> io::Result<usize> {
        self.with(may_wait, |reader| {
            let ahead = reader.fill_buf()?;
            let len = ahead.iter().position(|&byte| byte == b'\n').map_or(ahead.len(), |end| end + 1);
            let len = (&ahead[..len]).read(buffer)?;
            reader.consume(len);
            Ok(len)
        })
    }
}

impl File for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_within_line(buffer, true)
    }

    fn read_now(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        match self.read_within_line(buffer, false) {
            Err(cause) if cause.kind() == NOT_YET => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn is_terminal(&self) -> bool {
        files::standard(Stream::Input).is_terminal()
    }

    fn terminal_size(&self) -> Option<(u16, u16)> {
        files::standard(Stream::Input).terminal_size()
    }

    fn metadata(&self) -> io::Result<Metadata> {
        files::standard(Stream::Input).metadata()
    }

    fn system_number(&self) -> Option<i32> {
        files::standard(Stream::Input).system_number()
    }
}
