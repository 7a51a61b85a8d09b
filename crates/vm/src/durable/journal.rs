//! The entries of a durable run: written as it goes, or read back as it is replayed.
//!
//! Each is a tuple of its kind, a name, a question, an answer, and the time. The script's clock shows the time of the
//! latest entry, so how often the library happens to read it makes no difference to the record.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, UNIX_EPOCH};

use super::data::{Data, show_items};
use super::plain::Plain;
use super::record::{Record, Settings};
use crate::account::Account;
use crate::host::Host;
use crate::{Error, Halt, MemoryFolder, Result, lock};

/// How often the clock shows one time before it is really read, so that a loop that watches it ends.
const FREE_READINGS: u32 = 1000;
/// How much of a call a message shows.
const MAX_SHOWN: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A call of a host function.
    Call = 0,
    /// A call of the `Host`.
    System = 1,
    /// What the host did to the run.
    Event = 2,
}

pub struct Entry {
    kind: u64,
    pub name: String,
    pub question: Data,
    pub answer: Data,
}

struct Shown<'a>(&'a str, &'a Data);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}(", self.0)?;
        show_items(
            out,
            if let Data::Group(_, items) = self.1 { items } else { std::slice::from_ref(self.1) },
            false,
        )?;
        out.write_str(")")
    }
}

fn describe(is_event: bool, name: &str, question: &Data) -> String {
    if is_event {
        "a wait for the host".to_owned()
    } else {
        format!("{:.MAX_SHOWN$}", Shown(name, question).to_string())
    }
}

struct State {
    entries: Vec<u8>,
    /// Where the next entry to be replayed starts, until the replay has ended.
    cursor: Option<usize>,
    /// What was recorded and what happened instead, once the replay has strayed.
    fault: Option<(String, String)>,
    /// Since 1970.
    now: Duration,
    free_readings: u32,
    /// Whether a `Run` has taken charge. Until then nothing else would move the clock.
    is_driven: bool,
    is_aside: bool,
}

pub struct Shared {
    pub settings: Settings,
    pub unanswered: Vec<u64>,
    pub host: Mutex<Box<dyn Host>>,
    folders: Vec<(PathBuf, MemoryFolder)>,
    account: Arc<Account>,
    state: Mutex<State>,
}

#[derive(Clone)]
pub struct Journal(pub Arc<Shared>);

fn real_time(host: &dyn Host) -> Option<Duration> {
    host.wall_clock().ok().map(|now| now.duration_since(UNIX_EPOCH).unwrap_or_default())
}

impl Journal {
    /// `folders` are the writable ones in memory. Given a record, they get its contents.
    pub fn new(
        host: Box<dyn Host>,
        hash_seed: u64,
        folders: Vec<(PathBuf, MemoryFolder)>,
        account: Arc<Account>,
        saved: Option<&[u8]>,
    ) -> Result<Self> {
        let (has_entropy, has_files) =
            (host.fill_with_entropy(&mut []).is_ok(), host.current_folder().is_ok());
        let own = Settings {
            hash_seed,
            started: real_time(&*host),
            has_entropy,
            has_files,
            environment: host.environment(),
        };
        let fresh = || Record {
            settings: own.clone(),
            unanswered: Vec::new(),
            folders: Vec::new(),
            entries: Vec::new(),
        };
        let Record { settings, unanswered, folders: contents, entries } =
            saved.map_or_else(|| Ok(fresh()), Record::read)?;
        let grants = |it: &Settings| [it.started.is_some(), it.has_entropy, it.has_files];
        let has_same_mounts = contents.iter().map(|it| &it.0).eq(folders.iter().map(|it| &it.0));
        if grants(&own) != grants(&settings) || saved.is_some() && !has_same_mounts {
            return Err(Error::Misconfigured(
                "a run must be restored with the grants and the mounts that it had",
            ));
        }
        for ((_, folder), (_, listing)) in folders.iter().zip(contents) {
            folder.replace_all(listing).map_err(|_| Error::BadRecord("its files are malformed"))?;
        }
        account.add(entries.capacity());
        let (cursor, now) = (saved.map(|_| 0), settings.started.unwrap_or_default());
        let state =
            State { entries, cursor, fault: None, now, free_readings: 0, is_driven: false, is_aside: false };
        Ok(Self(Arc::new(Shared {
            settings,
            unanswered,
            host: Mutex::new(host),
            folders,
            account,
            state: Mutex::new(state),
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    pub fn save(&self, unanswered: Vec<u64>) -> Vec<u8> {
        let folders = self.0.folders.iter().map(|(path, folder)| (path.clone(), folder.listing())).collect();
        Record {
            settings: self.0.settings.clone(),
            unanswered,
            folders,
            entries: self.state().entries.clone(),
        }
        .write()
    }

    pub fn is_replaying(&self) -> bool {
        self.state().cursor.is_some()
    }

    pub fn set_driven(&self) {
        self.state().is_driven = true;
    }

    pub fn check(&self) -> Result<()> {
        self.state().fault.clone().map_or(Ok(()), |(recorded, found)| Err(Error::Strayed { recorded, found }))
    }

    pub fn stray(&self, recorded: &str, found: &str) -> Error {
        let (recorded, found) =
            self.state().fault.get_or_insert_with(|| (recorded.to_owned(), found.to_owned())).clone();
        Error::Strayed { recorded, found }
    }

    /// Runs work that a replay would not do alike, such as converting a host's value, and records none of it.
    pub fn aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_aside = std::mem::replace(&mut self.state().is_aside, true);
        let result = work();
        self.state().is_aside = was_aside;
        result
    }

    fn next_entry(&self) -> Option<Entry> {
        let state = &mut *self.state();
        let mut rest = &state.entries[state.cursor?..];
        let Data::Group(_, parts) = Data::read(&mut rest)? else { return None };
        let [kind, name, question, answer, time] = <[Data; 5]>::try_from(parts).ok()?;
        let entry =
            Entry { kind: Plain::from_data(&kind)?, name: Plain::from_data(&name)?, question, answer };
        (state.now, state.free_readings) = (Plain::from_data(&time)?, FREE_READINGS);
        state.cursor = Some(state.entries.len() - rest.len());
        Some(entry)
    }

    /// The next thing that the host did, or `None` at the end of the replay.
    pub fn next_event(&self) -> Result<Option<Entry>> {
        self.check()?;
        let state = self.state();
        let has_more = state.cursor.is_some_and(|cursor| cursor < state.entries.len());
        drop(state);
        match has_more.then(|| self.next_entry()) {
            None => {
                self.state().cursor = None;
                Ok(None)
            }
            Some(None) => Err(Error::BadRecord("an entry is malformed")),
            Some(Some(entry)) if entry.kind == Kind::Event as u64 => Ok(Some(entry)),
            Some(Some(entry)) => {
                Err(self.stray(&describe(false, &entry.name, &entry.question), "a wait for the host"))
            }
        }
    }

    /// The recorded answer to a question, or `None` if it is to be asked now.
    pub fn recall(&self, kind: Kind, name: &str, question: &Data) -> Result<Option<Data>, Halt> {
        let state = self.state();
        let (has_strayed, is_live) = (state.fault.is_some(), state.cursor.is_none() || state.is_aside);
        drop(state);
        if has_strayed || is_live {
            return if has_strayed { Err(Halt::Interrupted) } else { Ok(None) };
        }
        let recorded = match self.next_entry() {
            Some(it) if (it.kind, &*it.name, &it.question) == (kind as u64, name, question) => {
                return Ok(Some(it.answer));
            }
            Some(it) => describe(it.kind == Kind::Event as u64, &it.name, &it.question),
            None => "nothing more".to_owned(),
        };
        self.stray(&recorded, &describe(false, name, question));
        Err(Halt::Interrupted)
    }

    /// Adds an entry, which moves the clock on, at least to `earliest`.
    pub fn append(
        &self,
        kind: Kind,
        name: &str,
        question: Data,
        answer: Data,
        earliest: Duration,
    ) -> Result<(), Halt> {
        let real = self.real_time();
        let (state, mut bytes) = (&mut *self.state(), Vec::new());
        if state.is_aside {
            return Ok(());
        }
        (state.now, state.free_readings) =
            (real.unwrap_or_default().max(state.now).max(earliest), FREE_READINGS);
        Data::tuple([(kind as u64).to_data(), Data::text(name), question, answer, state.now.to_data()])
            .write(&mut bytes);
        let (len, room) = (state.entries.len() + bytes.len(), state.entries.capacity());
        if len > room {
            self.0.account.check(len + len / 8 - room)?;
            state.entries.reserve_exact(bytes.len() + len / 8);
            self.0.account.add(state.entries.capacity() - room);
        }
        state.entries.extend(bytes);
        Ok(())
    }

    /// Asks the outside world, unless that has been done before.
    pub fn ask<T: Plain>(
        &self,
        name: &str,
        question: Data,
        act: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        if let Some(recorded) = self.recall(Kind::System, name, &question).map_err(io::Error::other)? {
            return Plain::from_data(&recorded).unwrap_or_else(|| Err(io::ErrorKind::InvalidData.into()));
        }
        let outcome = act();
        self.append(Kind::System, name, question, outcome.to_data(), Duration::ZERO)
            .map_err(io::Error::other)?;
        outcome
    }

    pub fn real_time(&self) -> Option<Duration> {
        self.0.settings.started.and_then(|_| real_time(&**lock(&self.0.host)))
    }

    /// The time since 1970 at the latest entry.
    pub fn now(&self) -> Duration {
        self.state().now
    }

    /// Like `now`, for the script.
    pub fn read_clock(&self) -> io::Result<Duration> {
        crate::grants::permit(self.0.settings.started.is_some())?;
        let mut state = self.state();
        let is_free = state.is_aside || state.is_driven && state.free_readings > 0;
        state.free_readings = state.free_readings.saturating_sub((!state.is_aside).into());
        drop(state);
        if is_free { Ok(()) } else { self.ask("clock", Data::tuple([]), || Ok(())) }.map(|()| self.now())
    }
}
