//! Finding a module.
//!
//! A name is looked for among the host's modules, then the native ones, then on `sys.path`, then in the embedded
//! library. `sys.meta_path` and `sys.path_hooks` are made when they are first read, so until then they need no asking.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{FrozenModule, IMPORT_MODULE, MACHINERY, path_text, supplied};
use crate::host::EntryKind;
use crate::types::support::module::native_module_names;
use crate::{Buf, NativeModule, Result, Str, Value, Vm, io};

/// The endings of the files that can be imported, in order of preference. The last is that of compiled code.
pub(super) const SUFFIXES: [&str; 3] = [".py", ".src", ".pyc"];

/// The embedded modules that no file on the path can hide, since CPython has them built in.
const ESSENTIAL: [&str; 12] = [
    "_lazy_names",
    "abc",
    "codecs",
    "errno",
    "genericpath",
    "importlib",
    "os",
    "posixpath",
    "runpy",
    "site",
    "stat",
    "zipimport",
];

pub(super) enum Found {
    Native(&'static NativeModule),
    Frozen(&'static FrozenModule),
    File {
        path: PathBuf,
        is_package: bool,
    },
    /// From the host: a code object, a dict of members, or `None`.
    Supplied {
        contents: Value,
        is_package: bool,
    },
    /// Folders without an `__init__`.
    Namespace(Buf<Value>),
    /// What a finder object gave.
    Spec(Value),
}

/// `path` is the `__path__` of the module's package, or `None`. `target` is the module, if it is being reloaded.
pub(super) fn find(vm: &Vm, name: &str, path: &Value, target: &Value) -> Result<Option<Found>> {
    let is_needed_by_finders = ["importlib", MACHINERY, IMPORT_MODULE.name, "_lazy_names"].contains(&name);
    let Some(finders) = vm.sys_attribute(&vm.intern("meta_path")?)?.filter(|_| !is_needed_by_finders) else {
        return match built_in(vm, name)? {
            None => Ok(on_path(vm, name, path, target)?.or_else(|| frozen(vm, name).map(Found::Frozen))),
            found => Ok(found),
        };
    };
    for finder in vm.collect(&finders)? {
        let Some(method) = vm.try_attr(&finder, "find_spec")? else { continue };
        let spec = vm.call(&method, [vm.intern(name)?.as_value(), path, target])?;
        if !spec.is_none() {
            return Ok(Some(Found::Spec(spec)));
        }
    }
    Ok(None)
}

/// A module of the host's, or a native one.
pub(super) fn built_in(vm: &Vm, name: &str) -> Result<Option<Found>> {
    let mut natives = [&crate::sys::MODULE, &crate::builtins::MODULE]
        .into_iter()
        .chain(vm.config.native_modules.iter().copied());
    Ok(supplied::find(vm, name)?.or_else(|| natives.find(|module| module.name == name).map(Found::Native)))
}

pub(super) fn frozen(vm: &Vm, name: &str) -> Option<&'static FrozenModule> {
    vm.config.frozen_modules.iter().find(|module| module.name == name)
}

/// Where an embedded module's source would be if it were installed. Programs take the library's folder from this.
pub(crate) fn nominal_file(vm: &Vm, name: &str) -> Option<String> {
    // Many of ours are packages of private parts, where programs expect one file.
    let is_public_part = |other: &str| {
        other.strip_prefix(name).and_then(|it| it.strip_prefix('.')).is_some_and(|it| !it.starts_with('_'))
    };
    let has_parts =
        frozen(vm, name)?.is_package && vm.config.frozen_modules.iter().any(|it| is_public_part(it.name));
    let ending = if has_parts { "/__init__.py" } else { ".py" };
    Some(format!("{}/lib/vm3.14/{}{ending}", crate::sys::BASE_PREFIX, name.replace('.', "/")))
}

fn search_path(vm: &Vm, path: &Value) -> Result<Buf<Value>> {
    let entries = if path.is_none() { vm.sys_attribute(&vm.intern("path")?)? } else { Some(path.clone()) };
    entries.map_or(Ok(Buf::new()), |entries| vm.collect(&entries))
}

/// Gives `None` if the embedded library has the better claim.
pub(super) fn on_path(vm: &Vm, name: &str, path: &Value, target: &Value) -> Result<Option<Found>> {
    let (is_embedded, mut portions) = (frozen(vm, name).is_some(), Buf::new());
    let is_made = |name| vm.sys_attribute(&vm.intern(name)?).map(|it| it.is_some());
    let is_hooked = is_made("path_hooks")? || is_made("path_importer_cache")?;
    let entries = if ESSENTIAL.contains(&name) { Buf::new() } else { search_path(vm, path)? };
    for entry in entries.iter().filter(|entry| entry.downcast::<Str>().is_some()) {
        let folder = io::to_path(vm, entry)?;
        // An installed backport, such as `typing` or `argparse`, must not hide the library's own module.
        if is_embedded && folder.ends_with("site-packages") {
            break;
        }
        match if is_hooked { InFolder::NoFolder } else { in_folder(vm, &folder, name, &SUFFIXES) } {
            InFolder::File { path, is_package } => return Ok(Some(Found::File { path, is_package })),
            InFolder::Portion(folder) => portions.push(vm, path_text(vm, &folder)?.into())?,
            // Reading an archive takes much of the library, which must not wait for that itself.
            InFolder::NoFolder if (is_hooked || !is_embedded) && frozen(vm, MACHINERY).is_some() => {
                let finder = vm.call_method(&vm.import(MACHINERY)?, "_finder_for", [entry])?;
                let Some(method) = vm.try_attr(&finder, "find_spec")? else { continue };
                match vm.call(&method, [vm.intern(name)?.as_value(), target])? {
                    spec if spec.is_none() => {}
                    spec if !vm.attr(&spec, "loader")?.is_none() => return Ok(Some(Found::Spec(spec))),
                    spec => portions.extend_from_slice(
                        vm,
                        &vm.collect(&vm.attr(&spec, "submodule_search_locations")?)?,
                    )?,
                }
            }
            InFolder::NoFolder | InFolder::Nothing => {}
        }
    }
    Ok((!portions.is_empty() && !is_embedded).then_some(Found::Namespace(portions)))
}

pub(super) enum InFolder {
    File {
        path: PathBuf,
        is_package: bool,
    },
    /// A folder that may be part of a namespace package.
    Portion(PathBuf),
    Nothing,
    /// The path leads into a file, which may be an archive.
    NoFolder,
}

pub(super) fn in_folder(vm: &Vm, folder: &Path, name: &str, suffixes: &[&str]) -> InFolder {
    let leaf = name.rsplit_once('.').map_or(name, |(_, leaf)| leaf);
    if leaf.is_empty() || leaf.contains(['/', '\\', '\0']) {
        return InFolder::Nothing;
    }
    let mut base = folder.join(leaf);
    if base.is_relative() {
        base = vm.host().current_folder().unwrap_or_default().join(base).components().collect();
    }
    let is_folder = match vm.host().metadata(&base, true) {
        Err(cause) if cause.kind() == ErrorKind::NotADirectory => return InFolder::NoFolder,
        found => found.is_ok_and(|it| it.kind == EntryKind::Folder),
    };
    let file_at = |stem: &Path| {
        let mut paths = suffixes
            .iter()
            .map(|suffix| PathBuf::from(std::ffi::OsString::from_iter([stem.as_os_str(), suffix.as_ref()])));
        paths.find(|path| vm.host().entry_kind(path) == Some(EntryKind::File))
    };
    if let Some(path) = is_folder.then(|| file_at(&base.join("__init__"))).flatten() {
        InFolder::File { path, is_package: true }
    } else if let Some(path) = file_at(&base) {
        InFolder::File { path, is_package: false }
    } else if is_folder {
        InFolder::Portion(base)
    } else {
        InFolder::Nothing
    }
}

/// The names of the modules in `package`, or of the top-level ones if that is empty.
pub fn module_names(vm: &Vm, package: &str) -> Result<Vec<String>> {
    let embedded = native_module_names(vm).chain(vm.config.frozen_modules.iter().map(|module| module.name));
    let split = embedded.map(|name| name.rsplit_once('.').unwrap_or(("", name)));
    let mut names: Vec<String> =
        split.filter(|(parent, _)| *parent == package).map(|(_, leaf)| leaf.to_owned()).collect();
    for folder in search_path(vm, &Value::NONE)? {
        let folder = Path::new(".").join(io::to_path(vm, &folder)?).join(package.replace('.', "/"));
        for entry in vm.host().list_folder(&folder).unwrap_or_default().iter().filter_map(|it| it.to_str()) {
            let stem = SUFFIXES.iter().find_map(|suffix| entry.strip_suffix(suffix));
            let is_folder = || vm.host().entry_kind(&folder.join(entry)) == Some(EntryKind::Folder);
            names.extend(stem.or_else(|| is_folder().then_some(entry)).map(str::to_owned));
        }
    }
    Ok(names)
}
