//! A bound on what a writable folder holds.
//!
//! Growth is counted as it happens, and shrinking is not. When the count would pass the bound, the folder is measured
//! afresh. So the count is never too low, whatever is renamed, linked or removed, by the script or by the host.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind, SeekFrom};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use cap_fs_ext::MetadataExt;
use cap_std::fs::Dir;

use crate::host::{File, Metadata};
use crate::lock;

/// What a name counts as, so that empty files and folders cannot be made without end.
pub const ENTRY_SIZE: u64 = 256;

pub struct Quota {
    limit: u64,
    folder: Arc<Dir>,
    used: Mutex<u64>,
    /// The lengths of the open files, by inode. One that has been removed still fills the disk.
    open: Mutex<HashMap<u64, Weak<AtomicU64>>>,
}

impl Quota {
    pub fn new(folder: Arc<Dir>, limit: u64) -> Self {
        // The first growth measures it.
        Self { limit, folder, used: Mutex::new(u64::MAX), open: Mutex::default() }
    }

    fn measure(&self) -> io::Result<u64> {
        let (mut total, mut seen, mut folders) = (0u64, HashSet::new(), vec![PathBuf::from(".")]);
        while let Some(path) = folders.pop().filter(|_| total <= self.limit) {
            for entry in self.folder.read_dir(&path)? {
                let entry = entry?;
                let found = entry.metadata()?;
                let is_counted = found.is_file() && seen.insert(found.ino());
                total =
                    total.saturating_add(ENTRY_SIZE).saturating_add(if is_counted { found.len() } else { 0 });
                folders.extend(found.is_dir().then(|| path.join(entry.file_name())));
            }
        }
        let open = lock(&self.open);
        let unnamed = open.iter().filter(|it| !seen.contains(it.0)).filter_map(|it| it.1.upgrade());
        Ok(unnamed.fold(total, |total, len| total.saturating_add(len.load(Ordering::Relaxed))))
    }

    pub fn take(&self, bytes: u64) -> io::Result<()> {
        let mut used = lock(&self.used);
        if bytes > 0 && used.saturating_add(bytes) > self.limit {
            *used = self.measure().unwrap_or(*used);
            if used.saturating_add(bytes) > self.limit {
                return Err(ErrorKind::QuotaExceeded.into());
            }
        }
        *used = used.saturating_add(bytes);
        Ok(())
    }

    pub fn meter(self: &Arc<Self>, file: Box<dyn File>, appends: bool) -> io::Result<Box<dyn File>> {
        let (found, mut open) = (file.metadata()?, lock(&self.open));
        open.retain(|_, len| len.strong_count() > 0);
        let len = open.get(&found.inode).and_then(Weak::upgrade).unwrap_or_default();
        len.store(found.len, Ordering::Relaxed);
        open.insert(found.inode, Arc::downgrade(&len));
        Ok(Box::new(Metered { file, quota: self.clone(), len, appends }))
    }
}

struct Metered {
    file: Box<dyn File>,
    quota: Arc<Quota>,
    len: Arc<AtomicU64>,
    appends: bool,
}

impl Metered {
    /// Pays for the file to become as long as `wanted` says, given its present length.
    fn afford(&self, wanted: impl FnOnce(u64) -> u64) -> io::Result<()> {
        let len = self.file.metadata()?.len;
        let wanted = wanted(len);
        self.quota.take(wanted.saturating_sub(len)).map(|()| self.len.store(wanted, Ordering::Relaxed))
    }
}

impl File for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let position = if self.appends { None } else { Some(self.file.seek(SeekFrom::Current(0))?) };
        self.afford(|len| position.unwrap_or(len).saturating_add(data.len() as u64).max(len))?;
        self.file.write(data)
    }

    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }

    fn set_len(&mut self, len: u64) -> io::Result<()> {
        self.afford(|_| len).and_then(|()| self.file.set_len(len))
    }

    fn sync(&mut self) -> io::Result<()> {
        self.file.sync()
    }

    fn metadata(&self) -> io::Result<Metadata> {
        self.file.metadata()
    }

    /// SQLite locks by it. A sandboxed script cannot write by it.
    fn system_number(&self) -> Option<i32> {
        self.file.system_number()
    }
}
