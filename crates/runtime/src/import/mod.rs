//! Finding, loading and running modules.
//!
//! A name is looked for among the host's modules, then the native ones, then on `sys.path`, then in the
//! embedded library. Once a script has touched `sys.meta_path` or `sys.path_hooks`, `importlib` does the
//! looking instead.

mod cache;
mod progress;
mod spec;
pub(crate) mod statement;
pub mod supplied;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vm_bytecode::{Defect, Encode, Reader, container};

pub(crate) use self::progress::InProgress;
pub use self::spec::MODULE as IMPORT_MODULE;
use crate::host::{Access, EntryKind};
use crate::sched;
use crate::types::callables::code::{Code, Origin};
use crate::types::callables::function::Function;
use crate::types::support::module::native_module_names;
use crate::{Buf, Dict, Error, Module, NativeModule, Ref, Result, Str, Value, Vm, engine, error, names};

/// The endings of source files, in order of preference.
const EXTENSIONS: [&str; 2] = ["py", "src"];

/// The embedded modules that no file on the path can hide, since CPython has them built in.
const ESSENTIAL: [&str; 7] = ["abc", "codecs", "errno", "importlib", "os", "posixpath", "stat"];

/// More than the native stack that decoding takes for each level of nesting, in any build.
const STACK_PER_NESTING: usize = 8 << 10;

/// A module written in Python, compiled when the program was built.
pub struct FrozenModule {
    pub name: &'static str,
    pub is_package: bool,
    /// Gives its encoded code.
    pub unpack: fn() -> Vec<u8>,
}

enum Found {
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
    Namespace(Vec<PathBuf>),
}

impl Found {
    /// Where its submodules are, if it is a package.
    fn folders(&self) -> Option<Vec<&Path>> {
        match self {
            Self::Native(_) => None,
            Self::Frozen(frozen) => frozen.is_package.then(Vec::new),
            Self::Supplied { is_package, .. } => is_package.then(Vec::new),
            Self::File { path, is_package } => is_package.then(|| Vec::from_iter(path.parent())),
            Self::Namespace(folders) => Some(folders.iter().map(PathBuf::as_path).collect()),
        }
    }
}

fn path_text(vm: &Vm, path: &Path) -> Result<Ref<Str>> {
    crate::codecs::decode(vm, path.as_os_str().as_encoded_bytes(), None, Some("surrogateescape"))
}

impl Vm {
    /// `importlib.import_module(name)`.
    pub fn import(&self, name: &str) -> Result<Value> {
        let key = self.intern(name)?;
        self.importing.await_others(self, name)?;
        match self.modules()?.get_name(self, &key) {
            Some(module) if module.is_none() => {
                Err(not_found(self, &key, format_args!("import of {name} halted; None in sys.modules")))
            }
            Some(module) => Ok(module),
            None => import_afresh(self, name, &key),
        }
    }

    /// An attribute of `sys`, such as `stdout`.
    pub fn sys_attribute(&self, name: &Ref<Str>) -> Result<Option<Value>> {
        Ok(self.sys()?.get_name(self, name))
    }
}

fn not_found(vm: &Vm, name: &Ref<Str>, message: std::fmt::Arguments) -> Error {
    let error = error!(vm, MODULE_NOT_FOUND_ERROR, "{message}");
    error.exception().inspect(|exception| _ = exception.set_detail(vm, &names::name, name.to_value()));
    error
}

fn import_afresh(vm: &Vm, name: &str, key: &Ref<Str>) -> Result<Value> {
    vm.check_stack(" while importing")?;
    let (package, leaf) = name.rsplit_once('.').unwrap_or(("", name));
    let parent = (!package.is_empty()).then(|| vm.import(package)).transpose()?;
    if name == "sys" {
        vm.sys()?;
    }
    let modules = vm.modules()?;
    let imported_meanwhile = || vm.importing.await_others(vm, name).map(|()| modules.get_name(vm, key));
    if let Some(module) = imported_meanwhile()? {
        return Ok(module);
    }
    let folders = folders_for(vm, name, parent.as_ref())?;
    let hooks = hooked_importer(vm, name)?;
    // Those can run script code, and so other threads.
    if let Some(module) = imported_meanwhile()? {
        return Ok(module);
    }
    vm.importing.run(vm, name, || {
        let loaded = match hooks {
            Some(hooks) => {
                let folders = if parent.is_some() { &folders } else { &Value::NONE };
                vm.call_method(&hooks, "_find_and_load", [key.as_value(), folders]).map(drop)
            }
            None => locate(vm, name, &folders).and_then(|found| load_module(vm, key, found, &modules)),
        };
        loaded.inspect_err(|_| _ = modules.remove(vm, key.as_value()))?;
        // A module may have put something else in its place.
        let module = vm.get_item(modules.as_value(), key.as_value())?;
        parent.map_or(Ok(()), |parent| vm.set_attr(&parent, &vm.intern(leaf)?, &module))?;
        Ok(module)
    })
}

/// Where to look for a module of the package `parent`, or for a top-level one.
fn folders_for(vm: &Vm, name: &str, parent: Option<&Value>) -> Result<Value> {
    let Some((parent, (package, _))) = parent.zip(name.rsplit_once('.')) else {
        return search_path(vm);
    };
    let key = vm.intern(name)?;
    vm.try_get_attr(parent, &names::__path__)?.ok_or_else(|| {
        not_found(vm, &key, format_args!("No module named '{name}'; '{package}' is not a package"))
    })
}

fn locate(vm: &Vm, name: &str, folders: &Value) -> Result<Found> {
    let key = vm.intern(name)?;
    find_module(vm, name, folders)?
        .ok_or_else(|| not_found(vm, &key, format_args!("No module named '{name}'")))
}

/// The module that runs a script's own finders, if it may have any.
fn hooked_importer(vm: &Vm, name: &str) -> Result<Option<Value>> {
    const IMPORTER: &str = "importlib.machinery";
    if ["importlib", IMPORTER, IMPORT_MODULE.name].contains(&name) {
        return Ok(None);
    }
    let (finders, hooks) = (vm.intern("meta_path")?, vm.intern("path_hooks")?);
    vm.sys_attribute(&finders)?.or(vm.sys_attribute(&hooks)?).map(|_| vm.import(IMPORTER)).transpose()
}

fn search_path(vm: &Vm) -> Result<Value> {
    Ok(vm.sys_attribute(&vm.intern("path")?)?.unwrap_or_else(|| crate::Tuple::empty().into()))
}

/// Finds what `-m name` runs: the module, or a package's `__main__`. Fills in `namespace` for it.
pub fn prepare_main(vm: &Vm, name: &str, namespace: &Dict) -> Result<Ref<Code>> {
    let package = name.rsplit_once('.').map_or("", |(package, _)| package);
    let parent = (!package.is_empty()).then(|| vm.import(package)).transpose()?;
    let found = locate(vm, name, &folders_for(vm, name, parent.as_ref())?)?;
    namespace.set_str(vm, "__package__", package)?;
    namespace.set_str(vm, "__spec__", spec::describe(vm, &vm.intern(name)?, &found))?;
    match (found.folders().is_some(), prepare(vm, &found, namespace)?) {
        (false, Some(code)) => Ok(code),
        (true, _) if !name.ends_with(".__main__") => prepare_main(vm, &format!("{name}.__main__"), namespace),
        _ => Err(error!(vm, IMPORT_ERROR, "No code object available for {name}")),
    }
}

/// The names of the modules in `package`, or of the top-level ones if that is empty.
pub fn module_names(vm: &Vm, package: &str) -> Result<Vec<String>> {
    let embedded = native_module_names(vm).chain(vm.config.frozen_modules.iter().map(|module| module.name));
    let split = embedded.map(|name| name.rsplit_once('.').unwrap_or(("", name)));
    let mut names: Vec<String> =
        split.filter(|(parent, _)| *parent == package).map(|(_, leaf)| leaf.to_owned()).collect();
    for folder in vm.collect(&search_path(vm)?)? {
        let folder = Path::new(".").join(crate::io::to_path(vm, &folder)?).join(package.replace('.', "/"));
        for entry in vm.host().list_folder(&folder).unwrap_or_default().iter().map(Path::new) {
            let is_source =
                entry.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending == *known));
            if is_source || vm.host().entry_kind(&folder.join(entry)) == Some(EntryKind::Folder) {
                names.extend(entry.file_stem().and_then(|stem| stem.to_str()).map(str::to_owned));
            }
        }
    }
    Ok(names)
}

fn find_module(vm: &Vm, name: &str, folders: &Value) -> Result<Option<Found>> {
    let leaf = name.rsplit_once('.').map_or(name, |(_, leaf)| leaf);
    if let Some(supplied) = supplied::find(vm, name)? {
        return Ok(Some(supplied));
    } else if let Some(native) = vm.config.native_modules.iter().find(|module| module.name == name) {
        return Ok(Some(Found::Native(native)));
    }
    let mut portions = Vec::new();
    let is_file_name = !leaf.is_empty() && !leaf.contains(['/', '\\', '\0']) && !ESSENTIAL.contains(&name);
    for folder in
        vm.collect(folders)?.iter().filter(|folder| is_file_name && folder.downcast::<Str>().is_some())
    {
        let mut base = crate::io::to_path(vm, folder)?.join(leaf);
        if base.is_relative() {
            base = vm.host().current_folder().unwrap_or_default().join(base);
        }
        let source_at = |stem: &Path| {
            EXTENSIONS
                .iter()
                .map(|it| stem.with_extension(it))
                .find(|path| vm.host().entry_kind(path) == Some(EntryKind::File))
        };
        let is_folder = vm.host().entry_kind(&base) == Some(EntryKind::Folder);
        if let Some(path) = is_folder.then(|| source_at(&base.join("__init__"))).flatten() {
            return Ok(Some(Found::File { path, is_package: true }));
        } else if let Some(path) = source_at(&base) {
            return Ok(Some(Found::File { path, is_package: false }));
        }
        portions.extend(is_folder.then_some(base));
    }
    let frozen = vm.config.frozen_modules.iter().find(|module| module.name == name);
    Ok(frozen.map(Found::Frozen).or_else(|| (!portions.is_empty()).then_some(Found::Namespace(portions))))
}

/// A module's code, if it has any. Sets `__file__` in `namespace`.
fn prepare(vm: &Vm, found: &Found, namespace: &Dict) -> Result<Option<Ref<Code>>> {
    match found {
        Found::Native(_) => Ok(None),
        Found::Namespace(_) => namespace.set_str(vm, "__file__", Value::NONE).map(|()| None),
        Found::Supplied { contents, .. } => {
            contents.downcast::<Dict>().map_or(Ok(()), |members| namespace.merge(vm, members))?;
            Ok(contents.downcast().cloned())
        }
        // Tracebacks and warnings look past the import system.
        Found::Frozen(frozen) => {
            thaw(vm, frozen, ["importlib", "importlib.machinery"].contains(&frozen.name)).map(Some)
        }
        Found::File { path, .. } => {
            let filename = path_text(vm, path)?;
            let bytes =
                read_file(vm, path).map_err(|cause| vm.os_error(&cause, Some(filename.as_value())))?;
            namespace.set_str(vm, "__file__", &filename)?;
            cache::compile_module(vm, path, &bytes, filename).map(Some)
        }
    }
}

fn load_module(vm: &Vm, name: &Ref<Str>, found: Found, modules: &Dict) -> Result<()> {
    let module = match found {
        Found::Native(native) => native.instantiate(vm)?,
        _ => Module::new(vm, name)?,
    };
    let (namespace, spec) = (module.dict(vm)?, spec::describe(vm, name, &found)?);
    let code = prepare(vm, &found, &namespace)?;
    namespace.set_str(vm, "__package__", vm.attr(&spec, "parent"))?;
    if found.folders().is_some() {
        namespace.set_str(vm, "__path__", vm.attr(&spec, "submodule_search_locations"))?;
    }
    namespace.set_str(vm, "__spec__", spec)?;
    modules.set(vm, name.as_value(), module.into())?;
    code.map_or(Ok(()), |code| run_module(vm, &code, &namespace).map(drop))
}

pub(crate) fn thaw(vm: &Vm, frozen: &FrozenModule, is_hidden: bool) -> Result<Ref<Code>> {
    let bytecode = Arc::read(&mut Reader { rest: &(frozen.unpack)(), depth: usize::MAX })
        .ok_or_else(|| error!(vm, IMPORT_ERROR, "the embedded module '{}' is damaged", frozen.name))?;
    let filename = crate::format_str!(vm, "<frozen {}>", frozen.name)?;
    Code::load(vm, &bytecode, &Origin { filename, source: None, is_hidden })
}

/// Decodes and verifies code that came from outside.
pub fn read_code(vm: &Vm, encoded: &[u8]) -> Result<Result<Arc<vm_bytecode::Code>, Defect>> {
    let _scratch = vm.reserve(encoded.len().saturating_mul(size_of::<vm_bytecode::Constant>()))?;
    vm.charge(encoded.len())?;
    Ok(sched::with_stack_budget(vm, |budget| container::read_code(encoded, budget / STACK_PER_NESTING))
        .map(Arc::new))
}

/// Runs a module's code in its namespace.
pub fn run_module(vm: &Vm, code: &Ref<Code>, namespace: &Ref<Dict>) -> Result<Value> {
    namespace.get_or_insert(vm, names::__builtins__.as_value(), vm.builtins()?.as_value())?;
    engine::run_in_namespace(vm, &Function::new(vm, code, namespace)?, namespace.as_value())
}

/// The whole of a file, read through the host into counted memory.
pub fn read_file(vm: &Vm, path: &Path) -> std::io::Result<Buf<u8>> {
    let access = Access { read: true, ..Access::default() };
    read_whole(vm, crate::io::with_spare_descriptor(vm, || vm.host().open(path, access))?)
}

pub fn read_whole(vm: &Vm, mut file: Box<dyn crate::host::File>) -> std::io::Result<Buf<u8>> {
    if file.metadata().is_ok_and(|it| it.len > vm_compiler::source::MAX_LEN as u64) {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let (mut contents, mut block) = (Buf::new(), vec![0; 16 << 10]);
    while contents.len() <= vm_compiler::source::MAX_LEN {
        match file.read(&mut block)? {
            0 => return Ok(contents),
            len => contents.extend_from_slice(vm, &block[..len]).map_err(|_| ErrorKind::OutOfMemory)?,
        }
    }
    Err(ErrorKind::FileTooLarge.into())
}
