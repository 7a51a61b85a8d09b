//! Making, listing, moving and removing what paths name.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use vm_runtime::io::with_spare_descriptor;
use vm_runtime::{Buf, Bytes, IntoValue, Ref, Result, Value, Vm, error, methods, raise};

use super::{CALL_COST, FolderDescriptor, Location, text};

fn current_folder(vm: &Vm) -> Result<PathBuf> {
    vm.host().current_folder().map_err(|cause| vm.os_error(&cause, None))
}

/// How many symbolic links the system follows.
const MAX_LINKS: usize = 40;

/// That long after the start of 1970.
fn moment(vm: &Vm, seconds: i64, nanoseconds: i64) -> Result<SystemTime> {
    let distance = Duration::from_secs(seconds.unsigned_abs());
    if seconds < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) }
        .and_then(|whole| whole.checked_add(Duration::from_nanos(nanoseconds.unsigned_abs())))
        .ok_or_else(|| error!(vm, OVERFLOW_ERROR, "timestamp out of range for platform time_t"))
}

fn names_in(vm: &Vm, folder: &Location) -> Result<Vec<OsString>> {
    let names = folder.check(vm, with_spare_descriptor(vm, || vm.host().list_folder(&folder.path)))?;
    vm.charge(names.len() * 10).map(|()| names)
}

fn refuse_link(vm: &Vm, function: &str, path: &Location, follows: bool) -> Result<()> {
    if !follows && vm.host().read_link(&path.path).is_ok() {
        raise!(vm, NOT_IMPLEMENTED_ERROR, "{function}: follow_symlinks unavailable on this platform");
    }
    Ok(())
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
        Buf::try_collect(vm, names_in(vm, &folder)?.iter().map(|name| folder.alike(vm, name)))
    }

    /// For each name in a folder: the name, the bits of its mode that give its type, and its inode.
    fn _entries(vm: &Vm, folder: Location) -> Result<Buf<Value>> {
        let describe = |name: &OsString| {
            vm.charge(CALL_COST)?;
            let found = vm.host().metadata(&folder.path.join(name), false).ok();
            let (kind, inode) = found.map_or((0, 0), |found| ((found.kind as u32) << 12, found.inode));
            (folder.alike(vm, name), kind, inode).into_value(vm)
        };
        Buf::try_collect(vm, names_in(vm, &folder)?.iter().map(describe))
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
    #[signature("(src, dst, *, follow_symlinks=True)")]
    fn link(vm: &Vm, src: Location, dst: Location, follows: bool) -> Result<()> {
        let follow =
            |link: &PathBuf| Some(link.parent()?.join(vm.host().read_link(link).ok().filter(|_| follows)?));
        let target = std::iter::successors(Some(src.path.clone()), follow).take(MAX_LINKS).last();
        let exists = vm.host().metadata(&src.path, follows);
        src.check_with(
            vm,
            &dst,
            exists.and_then(|_| vm.host().hard_link(&target.unwrap_or_default(), &dst.path)),
        )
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
        refuse_link(vm, "chmod", &path, follows)?;
        path.check(vm, vm.host().set_permissions(&path.path, mode as u32 & 0o7777))
    }

    /// Sets the times of access and of change, each as seconds and nanoseconds, or else to now.
    #[signature("(path, dir_fd=None, follow_symlinks=True, /, *times)")]
    fn _set_times(
        vm: &Vm,
        path: Location,
        _dir_fd: Option<FolderDescriptor>,
        follows: bool,
        times: &[Value],
    ) -> Result<()> {
        refuse_link(vm, "utime", &path, follows)?;
        let [accessed, modified] = [0, 2].map(|at| match times.get(at..at + 2) {
            Some([seconds, nanoseconds]) => moment(vm, vm.to_i64(seconds)?, vm.to_i64(nanoseconds)?),
            _ => path.check(vm, vm.host().wall_clock()),
        });
        path.check(vm, vm.host().set_times(&path.path, accessed?, modified?))
    }
}
