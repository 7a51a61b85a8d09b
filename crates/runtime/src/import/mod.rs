//! Finding, loading and running modules.
//!
//! A name is looked for among the host's modules, then the native ones, then on `sys.path`, then in the
//! embedded library.

mod cache;
pub(crate) mod statement;
mod supplied;

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vm_bytecode::{Defect, Encode, Reader, container};

use crate::host::{Access, EntryKind};
use crate::types::code::{Code, Origin};
use crate::types::function::Function;
use crate::{Buf, Dict, Error, List, Module, NativeModule, Ref, Result, Str, Value, Vm, error, names};

/// The endings of source files, in order of preference.
const EXTENSIONS: [&str; 2] = ["py", "src"];

/// More than the native stack that decoding takes for each level of nesting, in any build.
const STACK_PER_NESTING: usize = 8 << 10;

/// A module written in Python, compiled when the program was built.
pub struct FrozenModule {
    pub name: &'static str,
    pub is_package: bool,
    pub code: &'static [u8],
}

type Folders = Vec<PathBuf>;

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

/// The names of the modules whose code is running.
#[derive(Default)]
pub(crate) struct InProgress(RefCell<Vec<String>>);

impl InProgress {
    pub fn contains(&self, name: &str) -> bool {
        self.0.borrow().iter().any(|running| running == name)
    }
}

fn path_text(vm: &Vm, path: &Path) -> Result<Ref<Str>> {
    crate::codecs::decode(vm, path.as_os_str().as_encoded_bytes(), None, Some("surrogateescape"))
}

impl Vm {
    /// `importlib.import_module(name)`.
    pub fn import(&self, name: &str) -> Result<Value> {
        let key = self.intern(name)?;
        match self.modules()?.get_name(self, &key) {
            Some(module) if module.is_none() => {
                Err(self.not_found(&key, format_args!("import of {name} halted; None in sys.modules")))
            }
            Some(module) => Ok(module),
            None => self.import_afresh(name, &key),
        }
    }

    /// An attribute of `sys`, such as `stdout`.
    pub fn sys_attribute(&self, name: &Ref<Str>) -> Result<Option<Value>> {
        Ok(self.sys()?.get_name(self, name))
    }

    fn not_found(&self, name: &Ref<Str>, message: std::fmt::Arguments) -> Error {
        let error = error!(self, MODULE_NOT_FOUND_ERROR, "{message}");
        error.exception().inspect(|exception| _ = exception.set_detail(self, &names::name, name.to_value()));
        error
    }

    fn import_afresh(&self, name: &str, key: &Ref<Str>) -> Result<Value> {
        self.check_stack(" while importing")?;
        let (package, leaf) = name.rsplit_once('.').unwrap_or(("", name));
        let parent = (!package.is_empty()).then(|| self.import(package)).transpose()?;
        if name == "sys" {
            self.sys()?;
        }
        let modules = self.modules()?;
        if let Some(imported_meanwhile) = modules.get_name(self, key) {
            return Ok(imported_meanwhile);
        }
        let found = self.locate(name, parent.as_ref())?;
        self.importing.0.borrow_mut().push(name.to_owned());
        let loaded = self.load_module(key, package, found, &modules);
        self.importing.0.borrow_mut().pop();
        loaded.inspect_err(|_| _ = modules.remove(self, key.as_value()))?;
        // A module may have put something else in its place.
        let module = self.get_item(modules.as_value(), key.as_value())?;
        parent.map_or(Ok(()), |parent| self.set_attr(&parent, &self.intern(leaf)?, &module))?;
        Ok(module)
    }

    /// Finds a module of the package `parent`, or a top-level one.
    fn locate(&self, name: &str, parent: Option<&Value>) -> Result<Found> {
        let (key, (package, leaf)) = (self.intern(name)?, name.rsplit_once('.').unwrap_or(("", name)));
        let folders = match parent {
            Some(parent) => self.try_get_attr(parent, &names::__path__)?.ok_or_else(|| {
                self.not_found(&key, format_args!("No module named '{name}'; '{package}' is not a package"))
            })?,
            None => self.search_path()?,
        };
        self.find_module(name, leaf, &folders)?
            .ok_or_else(|| self.not_found(&key, format_args!("No module named '{name}'")))
    }

    fn search_path(&self) -> Result<Value> {
        Ok(self.sys_attribute(&self.intern("path")?)?.unwrap_or_else(|| crate::Tuple::empty().into()))
    }

    /// Finds what `-m name` runs: the module, or a package's `__main__`. Fills in `namespace` for it.
    pub fn prepare_main(&self, name: &str, namespace: &Dict) -> Result<Ref<Code>> {
        let package = name.rsplit_once('.').map_or("", |(package, _)| package);
        let parent = (!package.is_empty()).then(|| self.import(package)).transpose()?;
        namespace.set_str(self, "__package__", package)?;
        match self.prepare(self.locate(name, parent.as_ref())?, namespace)? {
            (Some(code), None) => Ok(code),
            (_, Some(_)) if !name.ends_with(".__main__") => {
                self.prepare_main(&format!("{name}.__main__"), namespace)
            }
            _ => Err(error!(self, IMPORT_ERROR, "No code object available for {name}")),
        }
    }

    /// The names of the modules in `package`, or of the top-level ones if that is empty.
    pub fn module_names(&self, package: &str) -> Result<Vec<String>> {
        let embedded =
            self.native_module_names().chain(self.config.frozen_modules.iter().map(|module| module.name));
        let split = embedded.map(|name| name.rsplit_once('.').unwrap_or(("", name)));
        let mut names: Vec<String> =
            split.filter(|(parent, _)| *parent == package).map(|(_, leaf)| leaf.to_owned()).collect();
        for folder in self.collect(&self.search_path()?)? {
            let folder =
                Path::new(".").join(crate::io::to_path(self, &folder)?).join(package.replace('.', "/"));
            for entry in self.host().list_folder(&folder).unwrap_or_default().iter().map(Path::new) {
                let is_source =
                    entry.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending == *known));
                if is_source || self.host().entry_kind(&folder.join(entry)) == Some(EntryKind::Folder) {
                    names.extend(entry.file_stem().and_then(|stem| stem.to_str()).map(str::to_owned));
                }
            }
        }
        Ok(names)
    }

    fn find_module(&self, name: &str, leaf: &str, folders: &Value) -> Result<Option<Found>> {
        if let Some(supplied) = self.find_supplied(name)? {
            return Ok(Some(supplied));
        } else if let Some(native) = self.config.native_modules.iter().find(|module| module.name == name) {
            return Ok(Some(Found::Native(native)));
        }
        let mut portions = Vec::new();
        let is_file_name = !leaf.is_empty() && !leaf.contains(['/', '\\', '\0']);
        for folder in
            self.collect(folders)?.iter().filter(|folder| is_file_name && folder.downcast::<Str>().is_some())
        {
            let mut base = crate::io::to_path(self, folder)?.join(leaf);
            if base.is_relative() {
                base = self.host().current_folder().unwrap_or_default().join(base);
            }
            let source_at = |stem: &Path| {
                EXTENSIONS
                    .iter()
                    .map(|it| stem.with_extension(it))
                    .find(|path| self.host().entry_kind(path) == Some(EntryKind::File))
            };
            let is_folder = self.host().entry_kind(&base) == Some(EntryKind::Folder);
            if let Some(path) = is_folder.then(|| source_at(&base.join("__init__"))).flatten() {
                return Ok(Some(Found::File { path, is_package: true }));
            } else if let Some(path) = source_at(&base) {
                return Ok(Some(Found::File { path, is_package: false }));
            }
            portions.extend(is_folder.then_some(base));
        }
        let frozen = self.config.frozen_modules.iter().find(|module| module.name == name);
        Ok(frozen.map(Found::Frozen).or_else(|| (!portions.is_empty()).then_some(Found::Namespace(portions))))
    }

    /// A module's code, if it has any, and its folders, if it is a package. Sets `__file__` in `namespace`.
    fn prepare(&self, found: Found, namespace: &Dict) -> Result<(Option<Ref<Code>>, Option<Folders>)> {
        Ok(match found {
            Found::Native(_) => (None, None),
            Found::Frozen(frozen) => (Some(self.thaw(frozen, false)?), frozen.is_package.then(Vec::new)),
            Found::Supplied { contents, is_package } => {
                contents.downcast::<Dict>().map_or(Ok(()), |members| namespace.merge(self, members))?;
                (contents.into_ref().ok(), is_package.then(Vec::new))
            }
            Found::Namespace(folders) => (None, Some(folders)),
            Found::File { path, is_package } => {
                let filename = path_text(self, &path)?;
                let bytes = self
                    .read_file(&path)
                    .map_err(|cause| self.os_error(&cause, Some(filename.as_value())))?;
                namespace.set_str(self, "__file__", &filename)?;
                let folders = is_package.then(|| Vec::from_iter(path.parent().map(Path::to_owned)));
                (Some(self.compile_module(&path, &bytes, filename)?), folders)
            }
        })
    }

    fn load_module(&self, name: &Ref<Str>, package: &str, found: Found, modules: &Dict) -> Result<()> {
        if let Found::Native(native) = found {
            return modules.set(self, name.as_value(), native.instantiate(self)?.into());
        }
        let module = Module::new(self, name)?;
        let namespace = module.dict(self)?;
        let (code, folders) = self.prepare(found, &namespace)?;
        namespace.set_str(
            self,
            "__package__",
            if folders.is_some() { name.clone() } else { Str::new(self, package)? },
        )?;
        if let Some(folders) = folders {
            let folders =
                Buf::try_collect(self, folders.iter().map(|folder| path_text(self, folder).map(Into::into)))?;
            namespace.set_str(self, "__path__", List::new(self, folders))?;
        }
        modules.set(self, name.as_value(), module.into())?;
        code.map_or(Ok(()), |code| self.run_module(&code, &namespace).map(drop))
    }

    pub(crate) fn thaw(&self, frozen: &FrozenModule, is_hidden: bool) -> Result<Ref<Code>> {
        let bytecode = Arc::read(&mut Reader { rest: frozen.code, depth: usize::MAX })
            .ok_or_else(|| error!(self, IMPORT_ERROR, "the embedded module '{}' is damaged", frozen.name))?;
        let filename = crate::format_str!(self, "<frozen {}>", frozen.name)?;
        Code::load(self, &bytecode, &Origin { filename, source: None, is_hidden })
    }

    /// Decodes and verifies code that came from outside.
    pub fn read_code(&self, encoded: &[u8]) -> Result<Result<Arc<vm_bytecode::Code>, Defect>> {
        let _scratch = self.reserve(encoded.len().saturating_mul(size_of::<vm_bytecode::Constant>()))?;
        self.charge(encoded.len())?;
        Ok(container::read_code(encoded, self.stack_left() / STACK_PER_NESTING).map(Arc::new))
    }

    /// Runs a module's code in its namespace.
    pub fn run_module(&self, code: &Ref<Code>, namespace: &Ref<Dict>) -> Result<Value> {
        namespace.get_or_insert(self, names::__builtins__.as_value(), self.builtins()?.as_value())?;
        self.run_in_namespace(&Function::new(self, code, namespace)?, namespace.as_value())
    }

    /// The whole of a file, read through the host into counted memory.
    pub fn read_file(&self, path: &Path) -> std::io::Result<Buf<u8>> {
        self.read_whole(self.host().open(path, Access { read: true, ..Access::default() })?)
    }

    pub fn read_whole(&self, mut file: Box<dyn crate::host::File>) -> std::io::Result<Buf<u8>> {
        let (mut contents, mut block) = (Buf::new(), vec![0; 16 << 10]);
        while contents.len() <= vm_compiler::source::MAX_LEN {
            match file.read(&mut block)? {
                0 => return Ok(contents),
                len => contents.extend_from_slice(self, &block[..len]).map_err(|_| ErrorKind::OutOfMemory)?,
            }
        }
        Err(ErrorKind::FileTooLarge.into())
    }
}
