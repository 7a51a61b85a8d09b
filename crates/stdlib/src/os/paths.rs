//! Making, listing, moving and removing what paths name.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use vm_runtime::{Buf, Bytes, IntoValue, Ref, Result, Value, Vm, error, methods, raise};

use super::{FolderDescriptor, Location, text};

fn current_folder(vm: &Vm) -> Result<PathBuf> {
    vm.host().current_folder().map_err(|cause| vm.os_error(&cause, None))
}

/// That long after the start of 1970.
fn moment(vm: &Vm, nanoseconds: i64) -> Result<SystemTime> {
    let distance = Duration::from_nanos(nanoseconds.unsigned_abs());
    if nanoseconds < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) }
        .ok_or_else(|| error!(vm, OVERFLOW_ERROR, "timestamp out of range for platform time_t"))
}

struct Functions;

#[methods(FUNCTIONS for "os")]
impl Functions {
    /// The current folder.
    fn getcwd(vm: &Vm) -> Result<Value> {
        text(vm, current_folder(vm)?)
    }

    /// The current folder, as bytes.
    fn getcwdb(vm: &Vm) -> Result<Ref<Bytes>> {
        Bytes::new(vm, current_folder(vm)?.as_os_str().as_encoded_bytes())
    }

    /// Changes the current folder.
    #[signature("(path)")]
    fn chdir(vm: &Vm, path: Location) -> Result<()> {
        path.check(vm, vm.host().set_current_folder(&path.path))
    }

    /// The names in a folder, in no particular order.
    #[signature("(path=None)")]
    fn listdir(vm: &Vm, path: Option<Location>) -> Result<Buf<Value>> {
        let folder = path.unwrap_or(Location { name: ".".into_value(vm)?, path: ".".into() });
        let names = folder.check(vm, vm.host().list_folder(&folder.path))?;
        vm.charge(names.len() * 10)?;
        Buf::try_collect(vm, names.iter().map(|name| folder.alike(vm, name)))
    }

    /// Makes a folder.
    #[signature("(path, mode=511, *, dir_fd=None)")]
    fn mkdir(vm: &Vm, path: Location, mode: i64, _dir_fd: Option<FolderDescriptor>) -> Result<()> {
        path.check(vm, vm.host().create_folder(&path.path, mode as u32 & 0o7777))
    }

    /// Removes an empty folder.
    #[signature("(path, *, dir_fd=None)")]
    fn rmdir(vm: &Vm, path: Location, _dir_fd: Option<FolderDescriptor>) -> Result<()> {
        path.check(vm, vm.host().remove_folder(&path.path))
    }

    /// Removes a file or a link.
    #[name("remove")]
    #[name("unlink")]
    #[signature("(path, *, dir_fd=None)")]
    fn remove(vm: &Vm, path: Location, _dir_fd: Option<FolderDescriptor>) -> Result<()> {
        path.check(vm, vm.host().remove_file(&path.path))
    }

    /// Moves a file or a folder, replacing any file at `dst`.
    #[name("rename")]
    #[name("replace")]
    #[signature("(src, dst, *, src_dir_fd=None, dst_dir_fd=None)")]
    fn rename(
        vm: &Vm,
        src: Location,
        dst: Location,
        _src_dir_fd: Option<FolderDescriptor>,
        _dst_dir_fd: Option<FolderDescriptor>,
    ) -> Result<()> {
        src.check_with(vm, &dst, vm.host().rename(&src.path, &dst.path))
    }

    /// Makes `dst` another name of the file `src`.
    #[signature("(src, dst)")]
    fn link(vm: &Vm, src: Location, dst: Location) -> Result<()> {
        src.check_with(vm, &dst, vm.host().hard_link(&src.path, &dst.path))
    }

    /// Makes `dst` a symbolic link to `src`.
    #[signature("(src, dst, target_is_directory=False, *, dir_fd=None)")]
    fn symlink(
        vm: &Vm,
        src: Location,
        dst: Location,
        _is_folder: bool,
        _dir_fd: Option<FolderDescriptor>,
    ) -> Result<()> {
        src.check_with(vm, &dst, vm.host().symbolic_link(&src.path, &dst.path))
    }

    /// What a symbolic link points at.
    #[signature("(path, *, dir_fd=None)")]
    fn readlink(vm: &Vm, path: Location, _dir_fd: Option<FolderDescriptor>) -> Result<Value> {
        path.alike(vm, path.check(vm, vm.host().read_link(&path.path))?)
    }

    /// Sets the permission bits.
    #[signature("(path, mode, *, dir_fd=None, follow_symlinks=True)")]
    fn chmod(
        vm: &Vm,
        path: Location,
        mode: i64,
        _dir_fd: Option<FolderDescriptor>,
        follows: bool,
    ) -> Result<()> {
        if !follows && vm.host().read_link(&path.path).is_ok() {
            raise!(vm, NOT_IMPLEMENTED_ERROR, "chmod: follow_symlinks unavailable on this platform");
        }
        path.check(vm, vm.host().set_permissions(&path.path, mode as u32 & 0o7777))
    }

    /// Sets the times of access and of change, in nanoseconds.
    fn _set_times(vm: &Vm, path: Location, accessed: i64, modified: i64) -> Result<()> {
        path.check(vm, vm.host().set_times(&path.path, moment(vm, accessed)?, moment(vm, modified)?))
    }
}
