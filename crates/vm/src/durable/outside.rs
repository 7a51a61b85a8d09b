//! The host of a durable run. It passes each question on to the real one, or answers it from the record.

use std::ffi::OsString;
use std::io::{self, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::data::Data;
use super::journal::Journal;
use super::plain::Plain;
use crate::grants::permit;
use crate::host::{Access, File, Host, Metadata, Stream};
use crate::{Bytes, lock};

pub struct Recorded(pub Journal);

fn path_data(path: &Path) -> Data {
    path.to_owned().to_data()
}

impl Recorded {
    /// `question` starts with a path, unless it is empty.
    fn files<T: Plain, const N: usize>(
        &self,
        name: &str,
        question: [Data; N],
        act: impl FnOnce(&dyn Host) -> io::Result<T>,
    ) -> io::Result<T> {
        // A refusal that never changes needs no entry, and the library may probe otherwise in another release.
        let is_out_of_reach = |path: PathBuf| {
            lock(&self.0.0.host)
                .metadata(&path, false)
                .is_err_and(|it| it.kind() == io::ErrorKind::PermissionDenied)
        };
        permit(
            self.0.0.settings.has_files
                && !question.first().and_then(PathBuf::from_data).is_some_and(is_out_of_reach),
        )?;
        self.0.ask(name, Data::tuple(question), || act(&**lock(&self.0.0.host)))
    }
}

impl Host for Recorded {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        let (journal, real) = (self.0.clone(), lock(&self.0.0.host).stream(stream)?);
        Some(match stream {
            Stream::Input => {
                Box::new(Input(RecordedFile::new(journal, "<stdin>".into(), Access::default(), Some(real))))
            }
            _ => Box::new(Output(journal, real)),
        })
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        let Access { read, write, append, create, truncate, exclusive, .. } = access;
        let modes = [read, write, append, create, truncate, exclusive];
        let mode = String::from_iter(
            "rwactx".chars().zip(modes).filter_map(|(letter, is_set)| is_set.then_some(letter)),
        );
        let mut real = None;
        self.files("open", [path_data(path), mode.to_data()], |host| {
            host.open(path, access).map(|it| real = Some(it))
        })?;
        let whole = lock(&self.0.0.host).current_folder().unwrap_or_default().join(path);
        Ok(Box::new(RecordedFile {
            label: path.into(),
            ..RecordedFile::new(self.0.clone(), whole, access, real)
        }))
    }

    fn list_folder(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.files("listdir", [path_data(path)], |host| host.list_folder(path))
    }

    fn metadata(&self, path: &Path, follows_link: bool) -> io::Result<Metadata> {
        self.files(if follows_link { "stat" } else { "lstat" }, [path_data(path)], |host| {
            host.metadata(path, follows_link)
        })
    }

    fn create_folder(&self, path: &Path, permissions: u32) -> io::Result<()> {
        self.files("mkdir", [path_data(path)], |host| host.create_folder(path, permissions))
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        self.files("rmdir", [path_data(path)], |host| host.remove_folder(path))
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        self.files("remove", [path_data(path)], |host| host.remove_file(path))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.files("rename", [from, to].map(path_data), |host| host.rename(from, to))
    }

    fn hard_link(&self, target: &Path, link: &Path) -> io::Result<()> {
        self.files("link", [target, link].map(path_data), |host| host.hard_link(target, link))
    }

    fn symbolic_link(&self, target: &Path, link: &Path) -> io::Result<()> {
        self.files("symlink", [target, link].map(path_data), |host| host.symbolic_link(target, link))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.files("readlink", [path_data(path)], |host| host.read_link(path))
    }

    fn set_permissions(&self, path: &Path, permissions: u32) -> io::Result<()> {
        self.files("chmod", [path_data(path), Data::Int(permissions.into())], |host| {
            host.set_permissions(path, permissions)
        })
    }

    fn set_times(&self, path: &Path, accessed: SystemTime, modified: SystemTime) -> io::Result<()> {
        self.files("utime", [path_data(path), modified.to_data()], |host| {
            host.set_times(path, accessed, modified)
        })
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        self.files("getcwd", [], |host| host.current_folder())
    }

    fn set_current_folder(&self, path: &Path) -> io::Result<()> {
        self.files("chdir", [path_data(path)], |host| host.set_current_folder(path))?;
        // The current folder went with the old interpreter, so this alone is done again.
        if self.0.is_replaying() {
            _ = lock(&self.0.0.host).set_current_folder(path);
        }
        Ok(())
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        self.0.0.settings.environment.clone()
    }

    fn wall_clock(&self) -> io::Result<SystemTime> {
        self.0.read_clock().map(|now| UNIX_EPOCH + now)
    }

    fn monotonic_clock(&self) -> io::Result<Duration> {
        self.0.read_clock().map(|now| now.saturating_sub(self.0.0.settings.started.unwrap_or_default()))
    }

    fn processor_clock(&self) -> io::Result<Duration> {
        self.0.ask("process_time", Data::tuple([]), || lock(&self.0.0.host).processor_clock())
    }

    fn sleep(&self, duration: Duration) -> io::Result<()> {
        lock(&self.0.0.host).sleep(duration)
    }

    fn keeps_real_time(&self) -> bool {
        true
    }

    fn fill_with_entropy(&self, buffer: &mut [u8]) -> io::Result<()> {
        permit(self.0.0.settings.has_entropy)?;
        let Bytes(drawn) = self.0.ask("urandom", (buffer.len() as u64).to_data(), || {
            lock(&self.0.0.host).fill_with_entropy(buffer).map(|()| Bytes(buffer.to_vec()))
        })?;
        io::Read::read_exact(&mut &drawn[..], buffer)
    }
}

/// Standard input, which looks like a pipe whatever it is, so that only reading it makes an entry.
struct Input(RecordedFile);

impl File for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

/// A standard stream, which has had what a replay writes.
struct Output(Journal, Box<dyn File>);

impl File for Output {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        if self.0.is_replaying() { Ok(data.len()) } else { self.1.write(data) }
    }
}

struct RecordedFile {
    journal: Journal,
    /// Its path as the script gave it, which unlike the whole path is the same in any process.
    label: PathBuf,
    path: PathBuf,
    access: Access,
    position: SeekFrom,
    /// A file that was opened in the replay is really opened at its first use after that.
    real: Option<Box<dyn File>>,
}

impl RecordedFile {
    fn new(journal: Journal, path: PathBuf, access: Access, real: Option<Box<dyn File>>) -> Self {
        Self { journal, label: path.clone(), path, access, position: SeekFrom::Start(0), real }
    }

    fn ask<T: Plain>(
        &mut self,
        name: &str,
        detail: Data,
        act: impl FnOnce(&mut dyn File) -> io::Result<T>,
    ) -> io::Result<T> {
        let Self { journal, label, path, access, position, real } = self;
        journal.ask(name, Data::tuple([label.to_data(), detail]), || {
            if let Some(real) = real {
                return act(&mut **real);
            }
            let again = Access { create: false, truncate: false, exclusive: false, ..*access };
            let mut file = lock(&journal.0.host).open(path, again)?;
            file.seek(*position)?;
            act(&mut **real.insert(file))
        })
    }

    fn advance(&mut self, count: usize) -> usize {
        if let SeekFrom::Start(position) = &mut self.position {
            *position = position.saturating_add(count as u64);
        }
        count
    }
}

impl File for RecordedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = |file: &mut dyn File| {
            file.read(buffer).map(|count| Bytes(buffer[..count.min(buffer.len())].to_vec()))
        };
        let Bytes(data) = self.ask("read", Data::None, read)?;
        buffer.get_mut(..data.len()).ok_or(io::ErrorKind::InvalidData)?.copy_from_slice(&data);
        Ok(self.advance(data.len()))
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let digest = Data::Int(xxhash_rust::xxh64::xxh64(data, 0) as i64);
        let count = self.ask("write", digest, |file| file.write(data).map(|count| count as u64))?;
        if self.access.append {
            self.position = SeekFrom::End(0);
        }
        Ok(self.advance(count as usize))
    }

    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let (offset, whence) = match to {
            SeekFrom::Start(offset) => (offset as i64, 0),
            SeekFrom::Current(offset) => (offset, 1),
            SeekFrom::End(offset) => (offset, 2),
        };
        let reached = self.ask("seek", Data::tuple([offset, whence].map(Data::Int)), |file| file.seek(to))?;
        self.position = SeekFrom::Start(reached);
        Ok(reached)
    }

    fn set_len(&mut self, len: u64) -> io::Result<()> {
        self.ask("truncate", len.to_data(), |file| file.set_len(len))
    }

    fn sync(&mut self) -> io::Result<()> {
        self.ask("fsync", Data::None, |file| file.sync())
    }

    fn metadata(&self) -> io::Result<Metadata> {
        self.journal.ask("fstat", self.label.to_data(), || match &self.real {
            Some(real) => real.metadata(),
            None => lock(&self.journal.0.host).metadata(&self.path, true),
        })
    }
}
