//! The names in a folder in memory. Paths here are relative and have no `.` or `..`; the empty one is the folder itself.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::contents::{Actor, Charge, Ledger, Node, Shared};
use crate::host::{Access, EntryKind};
use crate::lock;

/// What an entry takes beside its path and its contents.
const ENTRY_SIZE: usize = 384;

pub struct Tree {
    /// Paths are ordered by their parts, so all that is inside a folder comes straight after it.
    entries: BTreeMap<PathBuf, (Shared, Charge)>,
    pub ledger: Arc<Mutex<Ledger>>,
    last_inode: u64,
}

impl Default for Tree {
    fn default() -> Self {
        let mut tree = Self { entries: BTreeMap::new(), ledger: Arc::default(), last_inode: 0 };
        _ = tree.insert("".as_ref(), EntryKind::Folder, 0o755, Actor::Host);
        tree
    }
}

impl Tree {
    fn charge_for(&self, path: &Path, actor: Actor) -> io::Result<Charge> {
        Charge::new(&self.ledger, ENTRY_SIZE + path.as_os_str().len(), actor)
    }

    fn insert(&mut self, path: &Path, kind: EntryKind, permissions: u32, actor: Actor) -> io::Result<Shared> {
        self.last_inode += 1;
        let node = Node::shared(&self.ledger, kind, permissions & 0o777, self.last_inode);
        self.entries.insert(path.into(), (node.clone(), self.charge_for(path, actor)?));
        Ok(node)
    }

    pub fn find(&self, path: &Path) -> io::Result<&Shared> {
        let is_under_file = || {
            path.ancestors().find_map(|it| self.entries.get(it)).is_some_and(|it| !lock(&it.0).is_folder())
        };
        let missing = || if is_under_file() { ErrorKind::NotADirectory } else { ErrorKind::NotFound };
        self.entries.get(path).map(|it| &it.0).ok_or_else(|| missing().into())
    }

    pub fn check_folder(&self, path: &Path) -> io::Result<()> {
        if lock(self.find(path)?).is_folder() { Ok(()) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    /// All that is under a path, at any depth.
    pub fn inside<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Shared)> {
        let later = self.entries.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.take_while(move |it| it.0.starts_with(path)).map(|(path, entry)| (path, &entry.0))
    }

    pub fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.check_folder(path)?;
        Ok(self
            .inside(path)
            .filter(|it| it.0.parent() == Some(path))
            .filter_map(|it| Some(it.0.file_name()?.into()))
            .collect())
    }

    pub fn create(
        &mut self,
        path: &Path,
        kind: EntryKind,
        permissions: u32,
        actor: Actor,
    ) -> io::Result<Shared> {
        match path.parent().filter(|_| !self.entries.contains_key(path)) {
            Some(parent) => {
                self.check_folder(parent).and_then(|()| self.insert(path, kind, permissions, actor))
            }
            None => Err(ErrorKind::AlreadyExists.into()),
        }
    }

    /// The node to open, and whether it has been made or emptied.
    pub fn open(&mut self, path: &Path, access: Access, actor: Actor) -> io::Result<(Shared, bool)> {
        if access.exclusive || access.create && !self.entries.contains_key(path) {
            let permissions = access.permissions.unwrap_or(0o666) & !0o022;
            return self.create(path, EntryKind::File, permissions, actor).map(|node| (node, true));
        }
        let node = self.find(path)?;
        if lock(node).is_folder() && (access.write || access.append || access.create) {
            return Err(ErrorKind::IsADirectory.into());
        } else if access.truncate {
            lock(node).resize(0)?;
        }
        Ok((node.clone(), access.truncate))
    }

    fn check_removable(&self, path: &Path, is_folder: bool) -> io::Result<()> {
        Err(match (lock(self.find(path)?).is_folder(), is_folder) {
            (true, false) => ErrorKind::IsADirectory,
            (false, true) => ErrorKind::NotADirectory,
            _ if path.parent().is_none() => ErrorKind::ResourceBusy,
            _ if self.inside(path).next().is_some() => ErrorKind::DirectoryNotEmpty,
            _ => return Ok(()),
        }
        .into())
    }

    pub fn remove(&mut self, path: &Path, is_folder: bool) -> io::Result<()> {
        self.check_removable(path, is_folder).map(|()| drop(self.entries.remove(path)))
    }

    pub fn clear_inside(&mut self, path: &Path) {
        self.entries.retain(|other, _| other == path || !other.starts_with(path));
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let is_folder = lock(self.find(from)?).is_folder();
        if from == to {
            return Ok(());
        }
        self.check_folder(to.parent().ok_or(ErrorKind::ResourceBusy)?)?;
        if to.starts_with(from) {
            return Err(ErrorKind::InvalidInput.into());
        } else if self.entries.contains_key(to) {
            self.check_removable(to, is_folder)?;
        }
        // All is paid for first, so that a refusal leaves nothing half moved.
        let mut moves = Vec::new();
        for old in std::iter::once(from).chain(self.inside(from).map(|it| &**it.0)) {
            let new = PathBuf::from_iter(to.iter().chain(old.iter().skip(from.iter().count())));
            moves.push((old.to_owned(), self.charge_for(&new, Actor::Script)?, new));
        }
        for (old, charge, new) in moves {
            self.entries.remove(&old).and_then(|(node, _)| self.entries.insert(new, (node, charge)));
        }
        Ok(())
    }
}
