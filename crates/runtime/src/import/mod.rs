//! Importing modules.
//!
//! An import finds a module and then loads it. `importlib` offers the same steps to scripts, through `_import`, and a
//! script's own finders and loaders join in at each. None of `importlib` is loaded until a script asks for it.

mod cache;
mod finding;
mod loading;
mod program;
mod progress;
mod spec;
pub(crate) mod statement;
mod steps;
pub mod supplied;

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use vm_bytecode::{Defect, container};

pub(crate) use self::cache::CACHE_TAG;
pub use self::cache::read_compiled_module;
pub use self::finding::module_names;
pub(crate) use self::finding::nominal_file;
pub use self::loading::supply_loader;
pub use self::program::{Main, find_main, find_main_in};
pub(crate) use self::progress::InProgress;
pub(crate) use self::spec::postponed_loader;
pub use self::steps::MODULE as IMPORT_MODULE;
use crate::exceptions::{ATTRIBUTE_ERROR, IMPORT_WARNING};
use crate::host::Access;
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::{Buf, Dict, Error, Options, Ref, Result, Str, Value, Vm, engine, error, names, report, sched};

/// The module that has the standard finders and loaders as objects.
const MACHINERY: &str = "importlib.machinery";

/// More than the native stack that decoding takes for each level of nesting, in any build.
const STACK_PER_NESTING: usize = 8 << 10;

/// A module written in Python, compiled when the program was built.
pub struct FrozenModule {
    pub name: &'static str,
    pub is_package: bool,
    pub packed: &'static [u8],
    /// Gives the encoded code that is in `packed`.
    pub unpack: fn(&[u8]) -> Option<Vec<u8>>,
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
    // That can run script code, and so other threads.
    if let Some(module) = imported_meanwhile()? {
        return Ok(module);
    }
    vm.importing.run(vm, name, || {
        let Some(found) = finding::find(vm, name, &folders, &Value::NONE)? else {
            return Err(not_found(vm, key, format_args!("No module named {}", vm.repr(key.as_value())?)));
        };
        // A finder may have needed this very module.
        if let Some(module) = modules.get_name(vm, key).filter(|_| finding::frozen(vm, name).is_some()) {
            return Ok(module);
        }
        loading::load(vm, key, found).inspect_err(|_| _ = modules.remove(vm, key.as_value()))?;
        // A module may have put something else in its place.
        let module = vm.get_item(modules.as_value(), key.as_value())?;
        if Options::count(vm, 'v') > 0 {
            report::write_error(vm, &format!("import '{name}' # {}\n", vm.repr(&module)?))?;
        }
        match parent.map_or(Ok(()), |parent| vm.set_attr(&parent, &vm.intern(leaf)?, &module)) {
            Err(error) if error.matches(&ATTRIBUTE_ERROR) => {
                let message = format!("Cannot set an attribute on '{package}' for child module '{leaf}'");
                report::warn(vm, &IMPORT_WARNING, &message).map(|()| module)
            }
            outcome => outcome.map(|()| module),
        }
    })
}

/// Where to look for a module of the package `parent`. `None` stands for `sys.path`.
fn folders_for(vm: &Vm, name: &str, parent: Option<&Value>) -> Result<Value> {
    let Some((parent, (package, _))) = parent.zip(name.rsplit_once('.')) else { return Ok(Value::NONE) };
    let key = vm.intern(name)?;
    vm.try_get_attr(parent, &names::__path__)?.ok_or_else(|| {
        not_found(vm, &key, format_args!("No module named '{name}'; '{package}' is not a package"))
    })
}

/// Decodes and verifies code that came from outside.
pub fn read_code(vm: &Vm, encoded: &[u8]) -> Result<Result<Arc<vm_bytecode::Code>, Defect>> {
    vm.charge(encoded.len())?;
    decode(vm, encoded, |depth| container::read_code(encoded, depth))
}

/// `read_code`, for what a stand-in holds, which has been paid for.
pub(crate) fn decode_deferred(
    vm: &Vm,
    stand_in: &vm_bytecode::Code,
) -> Result<Result<Arc<vm_bytecode::Code>, Defect>> {
    decode(vm, stand_in.deferred_code().unwrap_or_default(), |depth| stand_in.read_deferred(depth))
}

/// Runs `read` with the memory that `encoded` can take, and tells it how deeply it may nest.
fn decode(
    vm: &Vm,
    encoded: &[u8],
    read: impl FnOnce(usize) -> Result<vm_bytecode::Code, Defect> + Send,
) -> Result<Result<Arc<vm_bytecode::Code>, Defect>> {
    let _scratch = vm.reserve(encoded.len().saturating_mul(size_of::<vm_bytecode::Constant>()))?;
    Ok(sched::with_stack_budget(vm, |budget| read(budget / STACK_PER_NESTING)).map(Arc::new))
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
    let expected = file.metadata().map_or(0, |it| it.len);
    if expected > vm_compiler::source::MAX_LEN as u64 {
        return Err(ErrorKind::FileTooLarge.into());
    }
    // With a byte to spare, the read that finds the end needs no more room.
    let (mut contents, mut filled, mut room) = (Buf::new(), 0, expected as usize + 1);
    while filled <= vm_compiler::source::MAX_LEN {
        if filled == contents.len() {
            contents.resize(vm, filled + room, 0).map_err(|_| ErrorKind::OutOfMemory)?;
            room = 16 << 10;
        }
        match file.read(&mut contents[filled..])? {
            0 => {
                contents.truncate(filled);
                return Ok(contents);
            }
            len => filled += len,
        }
    }
    Err(ErrorKind::FileTooLarge.into())
}
