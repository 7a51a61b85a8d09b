//! Changing the names in a folder. On Unix each takes what `paths::entry` gives, and leaves the rest to the system,
//! because cap-std drops a final slash.

pub use platform::*;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::path::Path;

    use cap_std::fs::Dir;
    use rustix::fs::{self, AtFlags, Mode};

    pub fn create_folder(folder: &Dir, name: &Path, permissions: u32) -> io::Result<()> {
        Ok(fs::mkdirat(folder, name, Mode::from_bits_truncate(permissions as _))?)
    }

    pub fn remove_folder(folder: &Dir, name: &Path) -> io::Result<()> {
        Ok(fs::unlinkat(folder, name, AtFlags::REMOVEDIR)?)
    }

    pub fn remove_file(folder: &Dir, name: &Path) -> io::Result<()> {
        Ok(fs::unlinkat(folder, name, AtFlags::empty())?)
    }

    pub fn rename(source: &Dir, from: &Path, target: &Dir, to: &Path) -> io::Result<()> {
        Ok(fs::renameat(source, from, target, to)?)
    }

    pub fn hard_link(source: &Dir, from: &Path, target: &Dir, to: &Path) -> io::Result<()> {
        Ok(fs::linkat(source, from, target, to, AtFlags::empty())?)
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::path::Path;

    use cap_std::fs::Dir;

    pub fn create_folder(folder: &Dir, name: &Path, _permissions: u32) -> io::Result<()> {
        folder.create_dir(name)
    }

    pub fn remove_folder(folder: &Dir, name: &Path) -> io::Result<()> {
        folder.remove_dir(name)
    }

    pub fn remove_file(folder: &Dir, name: &Path) -> io::Result<()> {
        folder.remove_file(name)
    }

    pub fn rename(source: &Dir, from: &Path, target: &Dir, to: &Path) -> io::Result<()> {
        source.rename(from, target, to)
    }

    pub fn hard_link(source: &Dir, from: &Path, target: &Dir, to: &Path) -> io::Result<()> {
        source.hard_link(from, target, to)
    }
}
