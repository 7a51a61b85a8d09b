//! The files of a folder in memory, and what they cost.

use std::io::{self, ErrorKind, SeekFrom};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use crate::account::Account;
use crate::host::{Access, EntryKind, File, Metadata};
use crate::lock;

/// Who makes a change. The host's own is never refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Actor {
    Host,
    Script,
}

/// What a folder holds in all, and the interpreters that it counts against.
#[derive(Default)]
pub struct Ledger {
    pub used: usize,
    accounts: Vec<Weak<Account>>,
}

impl Ledger {
    pub fn enrol(&mut self, account: &Arc<Account>) {
        self.accounts.retain(|it| it.strong_count() > 0);
        if !self.accounts().any(|it| Arc::ptr_eq(&it, account)) {
            account.add(self.used);
            self.accounts.push(Arc::downgrade(account));
        }
    }

    fn accounts(&self) -> impl Iterator<Item = Arc<Account>> {
        self.accounts.iter().filter_map(Weak::upgrade)
    }
}

/// Some of a ledger's bytes, until it is dropped.
pub struct Charge(Arc<Mutex<Ledger>>, usize);

impl Charge {
    pub fn new(ledger: &Arc<Mutex<Ledger>>, bytes: usize, actor: Actor) -> io::Result<Self> {
        let mut charge = Self(ledger.clone(), 0);
        charge.resize(bytes, actor).map(|()| charge)
    }

    fn resize(&mut self, bytes: usize, actor: Actor) -> io::Result<()> {
        let (mut ledger, more, less) =
            (lock(&self.0), bytes.saturating_sub(self.1), self.1.saturating_sub(bytes));
        if actor == Actor::Script && more > 0 {
            ledger.accounts().try_for_each(|account| account.check(more)).map_err(io::Error::other)?;
        }
        for account in ledger.accounts() {
            account.add(more);
            account.remove(less);
        }
        (ledger.used, self.1) = (ledger.used + more - less, bytes);
        Ok(())
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        _ = self.resize(0, Actor::Host);
    }
}

/// A file or a folder, whatever its name. An open file outlives its name, and goes on being counted.
pub struct Node {
    pub metadata: Metadata,
    bytes: Vec<u8>,
    charge: Charge,
}

pub type Shared = Arc<Mutex<Node>>;

impl Node {
    pub fn shared(ledger: &Arc<Mutex<Ledger>>, kind: EntryKind, permissions: u32, inode: u64) -> Shared {
        let metadata = Metadata { kind, permissions, inode, links: 1, ..Metadata::default() };
        Arc::new(Mutex::new(Self { metadata, bytes: Vec::new(), charge: Charge(ledger.clone(), 0) }))
    }

    pub fn is_folder(&self) -> bool {
        self.metadata.kind == EntryKind::Folder
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn replace(&mut self, bytes: Vec<u8>) {
        _ = self.charge.resize(bytes.capacity(), Actor::Host);
        (self.metadata.len, self.bytes) = (bytes.len() as u64, bytes);
    }

    pub fn resize(&mut self, len: u64) -> io::Result<()> {
        let len = usize::try_from(len)
            .ok()
            .filter(|&len| len <= vm_runtime::MAX_MEMORY)
            .ok_or(ErrorKind::FileTooLarge)?;
        if len > self.bytes.capacity() {
            let room = len.max(self.bytes.len() + self.bytes.len() / 8);
            self.charge.resize(room, Actor::Script)?;
            let grown = self.bytes.try_reserve_exact(room - self.bytes.len());
            grown.or_else(|_| {
                self.charge.resize(self.bytes.capacity(), Actor::Host).and(Err(ErrorKind::StorageFull.into()))
            })?;
        } else if len < self.bytes.len() {
            self.bytes.truncate(len);
            self.bytes.shrink_to_fit();
            self.charge.resize(self.bytes.capacity(), Actor::Host)?;
        }
        self.bytes.resize(len, 0);
        self.metadata.len = len as u64;
        Ok(())
    }
}

pub struct OpenFile {
    pub node: Shared,
    pub access: Access,
    pub position: u64,
    pub device: u64,
    /// Whether changes are stamped with the time, which a script without a clock must not learn.
    pub has_clock: bool,
    /// Counts it among the open files of a sandbox.
    pub _share: Option<Arc<()>>,
}

impl OpenFile {
    fn check(&self, is_allowed: bool) -> io::Result<()> {
        match is_allowed {
            _ if lock(&self.node).is_folder() => Err(ErrorKind::IsADirectory.into()),
            true => Ok(()),
            false if cfg!(unix) => Err(io::Error::from_raw_os_error(9)),
            false => Err(ErrorKind::PermissionDenied.into()),
        }
    }

    pub fn stamp(&self) {
        if self.has_clock {
            let Metadata { modified, changed, .. } = &mut lock(&self.node).metadata;
            [*modified, *changed] = [Some(SystemTime::now()); 2];
        }
    }
}

impl File for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check(self.access.read)?;
        let count = io::Read::read(
            &mut lock(&self.node).bytes.get(self.position as usize..).unwrap_or_default(),
            buffer,
        )?;
        self.position += count as u64;
        Ok(count)
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.check(self.access.write || self.access.append)?;
        if data.is_empty() {
            return Ok(0);
        }
        self.stamp();
        let mut node = lock(&self.node);
        let start = if self.access.append { node.metadata.len } else { self.position };
        let end = start.saturating_add(data.len() as u64);
        if end > node.metadata.len {
            node.resize(end)?;
        }
        node.bytes[start as usize..end as usize].copy_from_slice(data);
        self.position = end;
        Ok(data.len())
    }

    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let reached = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => lock(&self.node).metadata.len.checked_add_signed(offset),
        };
        self.position = reached.filter(|&it| i64::try_from(it).is_ok()).ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }

    fn set_len(&mut self, len: u64) -> io::Result<()> {
        self.check(self.access.write || self.access.append)?;
        self.stamp();
        lock(&self.node).resize(len)
    }

    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn metadata(&self) -> io::Result<Metadata> {
        Ok(Metadata { device: self.device, ..lock(&self.node).metadata })
    }
}
