//! Folders that exist only in memory.

mod contents;
mod tree;

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

pub(super) use self::contents::{Actor, OpenFile};
use self::tree::Tree;
use crate::account::Account;
use crate::durable::Listing;
use crate::host::{Access, EntryKind};
use crate::{Bytes, lock};

/// A folder in memory, which you fill and read, and scripts see where you [mount](crate::Builder::mount) it. Clones
/// are the same folder. It counts against the memory limit of each interpreter that has it.
///
/// ```
/// let folder = vm::MemoryFolder::new();
/// folder.write("in/names.txt", "Ada\nAlan\n")?;
/// let python = vm::Interpreter::builder().mount("/work", &folder).build()?;
/// python.exec("with open('/work/count.txt', 'w') as file: print(len(open('in/names.txt').readlines()), file=file)")?;
/// assert_eq!(folder.read("count.txt")?, b"2\n");
/// folder.remove("in")?;
/// assert_eq!(folder.files(), [std::path::Path::new("count.txt")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct MemoryFolder(Arc<Mutex<Tree>>);

fn within(path: &Path) -> io::Result<PathBuf> {
    let parts = path.components().filter(|it| *it != Component::CurDir);
    let refusal =
        || io::Error::new(ErrorKind::InvalidInput, "the path must be relative to the folder, with no `..`");
    parts.map(|it| if matches!(it, Component::Normal(_)) { Ok(it) } else { Err(refusal()) }).collect()
}

impl MemoryFolder {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn tree(&self) -> MutexGuard<'_, Tree> {
        lock(&self.0)
    }

    fn make_folders(tree: &mut Tree, path: &Path) -> io::Result<()> {
        let missing = Vec::from_iter(path.ancestors().take_while(|it| tree.find(it).is_err()));
        missing
            .iter()
            .rev()
            .try_for_each(|it| tree.create(it, EntryKind::Folder, 0o755, Actor::Host).map(drop))
    }

    /// Makes or replaces a file, and makes the folders that lead to it.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> io::Result<()> {
        let (path, contents, mut tree) = (within(path.as_ref())?, contents.into(), self.tree());
        path.parent().map_or(Ok(()), |parent| Self::make_folders(&mut tree, parent))?;
        let (node, _) =
            tree.open(&path, Access { write: true, create: true, ..Access::default() }, Actor::Host)?;
        lock(&node).replace(contents);
        Ok(())
    }

    /// A file's contents.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let node = self.tree().find(&within(path.as_ref())?)?.clone();
        let node = lock(&node);
        if node.is_folder() { Err(ErrorKind::IsADirectory.into()) } else { Ok(node.bytes().to_vec()) }
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let (path, mut tree) = (within(path.as_ref())?, self.tree());
        let is_folder = lock(tree.find(&path)?).is_folder();
        if is_folder {
            tree.clear_inside(&path);
        }
        if path.parent().is_some() { tree.remove(&path, is_folder) } else { Ok(()) }
    }

    /// The paths of all its files, at any depth, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        self.tree().inside("".as_ref()).filter(|it| !lock(it.1).is_folder()).map(|it| it.0.clone()).collect()
    }

    pub(crate) fn count_against(&self, account: &Arc<Account>) {
        lock(&self.tree().ledger).enrol(account);
    }

    pub(crate) fn listing(&self) -> Listing {
        let contents = |node| {
            Some(lock(node))
                .filter(|it: &MutexGuard<contents::Node>| !it.is_folder())
                .map(|it| Bytes(it.bytes().into()))
        };
        let tree = self.tree();
        tree.inside("".as_ref()).map(|(path, node)| (path.clone(), contents(node))).collect()
    }

    pub(crate) fn replace_all(&self, listing: Listing) -> io::Result<()> {
        self.remove("")?;
        listing.into_iter().try_for_each(|(path, contents)| match contents {
            Some(Bytes(contents)) => self.write(path, contents),
            None => Self::make_folders(&mut self.tree(), &within(&path)?),
        })
    }
}

/// A folder in memory, where a script sees it.
#[derive(Clone)]
pub(crate) struct Mount {
    /// Absolute, with no `.` or `..`.
    pub path: PathBuf,
    pub folder: MemoryFolder,
    pub is_writable: bool,
    /// A number that no other mount has, and no real device is likely to.
    pub device: u64,
}
