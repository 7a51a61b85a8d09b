//! The host that grants only what it is told to.
//!
//! A path is matched against the granted folders by name. What is left of it is then resolved by cap-std, which
//! follows no `..` and no symbolic link out of the folder.

mod entries;
mod memory;
mod paths;
mod quota;

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};

pub use self::memory::MemoryFolder;
pub(crate) use self::memory::Mount;
use vm_syntax::SortCompactly;

use self::memory::{Actor, OpenFile};
pub(crate) use self::paths::Grant;
use self::quota::{ENTRY_SIZE, Quota};
use crate::grants::permit;
use crate::host::{Access, EntryKind, File, Host, Metadata, Request, Stream};
use crate::{System, files, lock};

/// The process has only so many descriptors, and the host needs its share.
const MAX_OPEN_FILES: usize = 128;

#[derive(Clone, Default)]
pub(crate) struct Sandbox {
    /// Serves the streams, and the clocks and entropy if those are granted.
    pub system: System,
    pub has_clock: bool,
    pub has_entropy: bool,
    grants: Vec<Grant>,
    /// The innermost first. They hide whatever else has their paths.
    pub mounts: Vec<Mount>,
    /// The script's own, since changing the process's would affect the host. Unset without a grant.
    current_folder: RefCell<Option<PathBuf>>,
    /// Each open file holds a share of it.
    open_files: Arc<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Read,
    Write,
}

fn describe(found: &cap_std::fs::Metadata) -> Metadata {
    use cap_fs_ext::MetadataExt;
    let kind = match found.is_symlink() {
        true => EntryKind::Link,
        false if found.is_dir() => EntryKind::Folder,
        false if found.is_file() => EntryKind::File,
        false => EntryKind::Pipe,
    };
    #[cfg(unix)]
    let permissions = cap_std::fs::MetadataExt::mode(found) & 0o7777;
    #[cfg(not(unix))]
    let permissions = if found.permissions().readonly() { 0o555 } else { 0o777 };
    let [accessed, modified] = [found.accessed(), found.modified()].map(|it| Some(it.ok()?.into_std()));
    let (len, device, inode, links) = (found.len(), found.dev(), found.ino(), found.nlink());
    Metadata {
        kind,
        permissions,
        len,
        device,
        inode,
        links,
        accessed,
        modified,
        changed: modified,
        user: 0,
        group: 0,
    }
}

impl Sandbox {
    pub fn grant(&mut self, grant: Grant) {
        self.current_folder.replace(std::env::current_dir().ok().or_else(|| Some(grant.path.clone())));
        self.grants.push(grant);
        // The outermost folder that holds a path can follow the most links.
        self.grants.sort_compactly_by_key(|grant| grant.path.components().count());
    }

    /// The first becomes the current folder, so grants must come before it.
    pub fn mount(&mut self, mount: Mount) -> io::Result<()> {
        let path = paths::resolve(&self.grants, &Path::new("/").join(&mount.path))?;
        if self.mounts.is_empty() {
            self.current_folder.replace(Some(path.clone()));
        }
        self.mounts
            .insert(0, Mount { path, device: u64::from(u32::MAX) - self.mounts.len() as u64, ..mount });
        self.mounts.sort_compactly_by_key(|mount| std::cmp::Reverse(mount.path.components().count()));
        Ok(())
    }

    /// Whether a folder with a quota could be written to through another grant.
    pub fn has_overlapping_quota(&self) -> bool {
        let writable = || self.grants.iter().enumerate().filter(|it| it.1.is_writable);
        let overlaps = |(index, inner): (usize, &Grant)| {
            writable().any(|(other, outer)| {
                other != index
                    && inner.path.starts_with(&outer.path)
                    && inner.quota.as_ref().or(outer.quota.as_ref()).is_some()
            })
        };
        writable().any(overlaps)
    }

    fn quota_at(&self, path: &Path) -> Option<&Arc<Quota>> {
        let mut rationed = self.grants.iter().filter(|grant| grant.quota.is_some());
        rationed.find(|grant| self.resolve(path).is_ok_and(|it| it.starts_with(&grant.path)))?.quota.as_ref()
    }

    /// Pays for a name that may be about to be made.
    fn afford_entry(&self, path: &Path) -> io::Result<()> {
        self.quota_at(path)
            .filter(|_| self.metadata(path, false).is_err())
            .map_or(Ok(()), |it| it.take(ENTRY_SIZE))
    }

    /// The folder in memory that holds `path`, if one does, and the path within that.
    fn in_memory(&self, path: &Path, need: Need) -> io::Result<Option<(&Mount, PathBuf)>> {
        if self.mounts.is_empty() {
            return Ok(None);
        }
        let resolved = self.resolve(path)?;
        let found =
            self.mounts.iter().find_map(|it| Some((it, resolved.strip_prefix(&it.path).ok()?.to_owned())));
        if let Some((mount, rest)) = &found {
            permit(mount.is_writable || need == Need::Read)?;
            let tree = mount.folder.tree();
            if !paths::ending(path).is_empty() && tree.find(rest).is_ok() {
                tree.check_folder(rest)?;
            }
        }
        Ok(found)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let absolute = self.current_folder()?.join(path);
        if path.as_os_str().is_empty() {
            Err(ErrorKind::NotFound.into())
        } else {
            paths::resolve(&self.grants, &absolute)
        }
    }

    /// A place among the open files.
    fn share(&self) -> io::Result<Option<Arc<()>>> {
        let is_full = Arc::strong_count(&self.open_files) > MAX_OPEN_FILES;
        if is_full { Err(vm_runtime::io::too_many_files()) } else { Ok(Some(self.open_files.clone())) }
    }

    /// Makes, removes or renames the last name in `path`.
    fn at_entry(&self, path: &Path, mut act: impl FnMut(&Dir, &Path) -> io::Result<()>) -> io::Result<()> {
        #[cfg(unix)]
        let act = |folder: &Dir, rest: &Path| {
            paths::entry(folder, rest).and_then(|(parent, name)| act(&parent, name))
        };
        self.at(path, Need::Write, act)
    }

    /// Does something at `path`, through the first granted folder that it does not lead out of.
    fn at<T>(
        &self,
        path: &Path,
        need: Need,
        mut act: impl FnMut(&Dir, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        let resolved = self.resolve(path)?;
        let mut act = |folder, mut rest: PathBuf| {
            rest.as_mut_os_string().push(paths::ending(path));
            act(folder, &rest)
        };
        for grant in self.grants.iter().filter(|grant| grant.is_writable || need == Need::Read) {
            match grant.remainder(&resolved).map(|rest| act(&grant.folder, rest)) {
                Some(Err(cause)) if cause.kind() == ErrorKind::PermissionDenied => {}
                Some(outcome) => return outcome,
                None => {}
            }
        }
        Err(ErrorKind::PermissionDenied.into())
    }

    /// Both ends must be writable, or a link would open a way to change a file that is only for reading.
    fn between(
        &self,
        from: &Path,
        to: &Path,
        act: fn(&Dir, &Path, &Dir, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let [source, target] = [from, to].map(|path| self.quota_at(path).map(Arc::as_ptr));
        if source != target
            || self.in_memory(from, Need::Write)?.or(self.in_memory(to, Need::Write)?).is_some()
        {
            return Err(ErrorKind::CrossesDevices.into());
        }
        self.at_entry(from, |source, from| self.at_entry(to, |target, to| act(source, from, target, to)))
    }
}

impl Host for Sandbox {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        self.system.stream(stream)
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        let Access { read, write, append, create, truncate, exclusive, refuses_link, permissions } = access;
        let share = self.share()?;
        let need = if write || append || create || truncate || exclusive { Need::Write } else { Need::Read };
        if let Some((mount, rest)) = self.in_memory(path, need)? {
            let (node, is_changed) = mount.folder.tree().open(&rest, access, Actor::Script)?;
            let file = OpenFile {
                node,
                access,
                position: 0,
                device: mount.device,
                has_clock: self.has_clock,
                _share: share,
            };
            is_changed.then(|| file.stamp());
            return Ok(Box::new(file));
        } else if create || exclusive {
            self.afford_entry(path)?;
        }
        let mut options = OpenOptions::new();
        options
            .read(read)
            .write(write)
            .append(append)
            .truncate(truncate)
            .create(create)
            .create_new(exclusive);
        // Opening a named pipe would otherwise wait for its other end.
        options.nonblock(true).follow(if refuses_link { FollowSymlinks::No } else { FollowSymlinks::Yes });
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::mode(&mut options, permissions.unwrap_or(0o666) & 0o777);
        let file = self.at(path, need, |folder, rest| folder.open_with(rest, &options))?.into_std();
        // A device or a pipe leads somewhere else.
        permit(file.metadata().is_ok_and(|found| found.is_file() || found.is_dir()))?;
        match self.quota_at(path) {
            Some(quota) => quota.meter(files::owned(file, share), append),
            None => Ok(files::owned(file, share)),
        }
    }

    fn list_folder(&self, path: &Path) -> io::Result<Vec<OsString>> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Read)? {
            return mount.folder.tree().list(&rest);
        }
        self.at(path, Need::Read, |folder, rest| {
            folder.read_dir(rest)?.map(|entry| Ok(entry?.file_name())).collect()
        })
    }

    fn metadata(&self, path: &Path, follows_link: bool) -> io::Result<Metadata> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Read)? {
            return Ok(Metadata { device: mount.device, ..lock(mount.folder.tree().find(&rest)?).metadata });
        }
        let follows_link = follows_link || !paths::ending(path).is_empty();
        let found = |folder: &Dir, rest: &Path| {
            if follows_link { folder.metadata(rest) } else { folder.symlink_metadata(rest) }
        };
        self.at(path, Need::Read, found).map(|found| describe(&found))
    }

    fn create_folder(&self, path: &Path, permissions: u32) -> io::Result<()> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Write)? {
            return mount
                .folder
                .tree()
                .create(&rest, EntryKind::Folder, permissions & !0o022, Actor::Script)
                .map(drop);
        }
        self.afford_entry(path)?;
        self.at_entry(path, |folder, name| entries::create_folder(folder, name, permissions & 0o777))
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Write)? {
            return mount.folder.tree().remove(&rest, true);
        }
        self.at_entry(path, entries::remove_folder)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Write)? {
            return mount.folder.tree().remove(&rest, false);
        }
        self.at_entry(path, entries::remove_file)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        if let (Some((source, from)), Some((target, to))) =
            (self.in_memory(from, Need::Write)?, self.in_memory(to, Need::Write)?)
            && source.path == target.path
        {
            return source.folder.tree().rename(&from, &to);
        }
        self.between(from, to, entries::rename)
    }

    fn hard_link(&self, target: &Path, link: &Path) -> io::Result<()> {
        if !paths::ending(target).is_empty() {
            // The system would follow a link here, and could find only a folder, which cannot have two names.
            return self.metadata(target, true).and_then(|_| permit(false));
        }
        self.afford_entry(link)?;
        self.between(target, link, entries::hard_link)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        if !paths::ending(path).is_empty() || self.in_memory(path, Need::Read)?.is_some() {
            return self.metadata(path, true).and(Err(ErrorKind::InvalidInput.into()));
        }
        self.at(path, Need::Read, |folder, rest| folder.read_link(rest))
    }

    #[cfg(unix)]
    fn set_permissions(&self, path: &Path, permissions: u32) -> io::Result<()> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Write)? {
            lock(mount.folder.tree().find(&rest)?).metadata.permissions = permissions & 0o777;
            return Ok(());
        }
        let plain = || cap_std::fs::PermissionsExt::from_mode(permissions & 0o777);
        self.at(path, Need::Write, |folder, rest| folder.set_permissions(rest, plain()))
    }

    fn set_times(&self, path: &Path, accessed: SystemTime, modified: SystemTime) -> io::Result<()> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Write)? {
            let node = mount.folder.tree().find(&rest)?.clone();
            let metadata = &mut lock(&node).metadata;
            (metadata.accessed, metadata.modified) = (Some(accessed), Some(modified));
            return Ok(());
        }
        let given = |time| Some(cap_std::time::SystemTime::from_std(time).into());
        // Following the link first spares cap-std from opening the file, which may be a pipe.
        self.at(path, Need::Write, |folder, rest| {
            folder.metadata(rest)?;
            folder.set_symlink_times(folder.canonicalize(rest)?, given(accessed), given(modified))
        })
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        self.current_folder.borrow().clone().ok_or(ErrorKind::PermissionDenied.into())
    }

    fn set_current_folder(&self, path: &Path) -> io::Result<()> {
        if let Some((mount, rest)) = self.in_memory(path, Need::Read)? {
            mount.folder.tree().check_folder(&rest)?;
            self.current_folder.replace(Some(self.resolve(path)?));
            return Ok(());
        }
        self.at(path, Need::Read, |folder, rest| folder.open_dir(rest))?;
        self.current_folder.replace(Some(paths::real_folder(&self.grants, self.resolve(path)?)?));
        Ok(())
    }

    fn process_claim(&self) -> Option<crate::host::ProcessClaim> {
        self.system.process_claim()
    }

    fn permit(&self, request: Request) -> io::Result<()> {
        self.system.permit(request)
    }

    fn program(&self, name: &Path) -> io::Result<PathBuf> {
        self.system.program(name)
    }

    fn learn_addresses(&self, name: &str, addresses: &[IpAddr]) {
        self.system.learn_addresses(name, addresses);
    }

    #[cfg(unix)]
    fn adopt(&self, descriptor: std::os::fd::OwnedFd) -> io::Result<Box<dyn File>> {
        self.share().map(|share| files::owned(descriptor, share))
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        self.system.environment.clone()
    }

    fn wall_clock(&self) -> io::Result<SystemTime> {
        permit(self.has_clock).and_then(|()| self.system.wall_clock())
    }

    fn monotonic_clock(&self) -> io::Result<Duration> {
        permit(self.has_clock).and_then(|()| self.system.monotonic_clock())
    }

    fn processor_clock(&self) -> io::Result<Duration> {
        permit(self.has_clock).and_then(|()| self.system.processor_clock())
    }

    fn sleep(&self, duration: Duration) -> io::Result<()> {
        permit(self.has_clock).and_then(|()| self.system.sleep(duration))
    }

    fn keeps_real_time(&self) -> bool {
        true
    }

    fn poller(&self) -> io::Result<Box<dyn crate::host::Poller>> {
        self.system.poller()
    }

    fn for_another_interpreter(&self) -> io::Result<Box<dyn Host>> {
        Ok(Box::new(self.clone()))
    }

    fn fill_with_entropy(&self, buffer: &mut [u8]) -> io::Result<()> {
        permit(self.has_entropy).and_then(|()| self.system.fill_with_entropy(buffer))
    }
}
