//! `_os`: the part of `os` that asks the host.

mod descriptors;
mod path_text;
mod paths;
pub mod status;

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;

use vm_runtime::io::{fspath, to_path};
use vm_runtime::{
    Buf, Bytes, Dict, FromValue, IntoValue, NativeModule, Ref, Result, Str, Value, Vm, codecs, methods,
    names, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_os",
    doc: "Files, folders and facts about the process, as far as the host grants them.",
    functions: &[
        &FUNCTIONS,
        &descriptors::FUNCTIONS,
        &path_text::FUNCTIONS,
        &paths::FUNCTIONS,
        &status::FUNCTIONS,
    ],
    types: &[&status::STAT_RESULT],
    populate: |vm, namespace: &Dict| {
        vm_runtime::io::descriptors::FLAGS
            .iter()
            .try_for_each(|(name, bit)| namespace.set_str(vm, name, *bit))
    },
};

/// What a call to the host costs, in ticks.
const CALL_COST: usize = 200;

/// A path argument.
pub struct Location {
    /// The `str` or `bytes` that errors show.
    pub name: Value,
    pub path: PathBuf,
}

impl FromValue<'_> for Location {
    const EXPECTED: &'static str = "str, bytes or os.PathLike";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Self::of_argument(vm, value, "string, bytes or os.PathLike").map(Some)
    }
}

impl Location {
    pub fn new(vm: &Vm, value: &Value) -> Result<Self> {
        let name = fspath(vm, value)?;
        let path = to_path(vm, &name)?;
        vm.charge(CALL_COST + path.as_os_str().len() / 64)?;
        Ok(Self { name, path })
    }

    /// `expected` lists all that the parameter takes.
    pub fn of_argument(vm: &Vm, value: &Value, expected: &str) -> Result<Self> {
        let is_name = value.downcast::<Str>().is_some() || value.downcast::<Bytes>().is_some();
        if !is_name && value.class().lookup(vm, &names::__fspath__).is_none_or(|method| method.is_none()) {
            raise!(vm, TYPE_ERROR, "path should be {expected}, not {}", value.type_name());
        }
        Self::new(vm, value)
    }

    pub fn check<T>(&self, vm: &Vm, outcome: Result<T, impl Into<io::Error>>) -> Result<T> {
        vm_runtime::sched::limits::notice_delay(vm);
        outcome.map_err(|cause| vm.os_error(&cause.into(), Some(&self.name)))
    }

    /// Like `check`, for an operation on two paths.
    pub fn check_with(
        &self,
        vm: &Vm,
        second: &Self,
        outcome: Result<(), impl Into<io::Error>>,
    ) -> Result<()> {
        let Err(error) = self.check(vm, outcome) else { return Ok(()) };
        error.exception().map_or(Ok(()), |it| it.store_detail(vm, "filename2", Some(&second.name)))?;
        Err(error)
    }

    /// A name from the host, as `bytes` if this was given so.
    pub fn alike(&self, vm: &Vm, name: impl AsRef<OsStr>) -> Result<Value> {
        match self.name.downcast::<Bytes>() {
            Some(_) => Bytes::new(vm, name.as_ref().as_encoded_bytes()).into_value(vm),
            None => text(vm, name),
        }
    }
}

/// A `dir_fd` argument, which can only be None.
enum FolderDescriptor {}

impl FromValue<'_> for FolderDescriptor {
    const EXPECTED: &'static str = "None";

    fn from_value(vm: &Vm, _: &Value) -> Result<Option<Self>> {
        raise!(vm, NOT_IMPLEMENTED_ERROR, "dir_fd unavailable on this platform")
    }
}

pub fn text(vm: &Vm, name: impl AsRef<OsStr>) -> Result<Value> {
    codecs::decode(vm, name.as_ref().as_encoded_bytes(), None, Some("surrogateescape")).into_value(vm)
}

struct Functions;

#[methods(FUNCTIONS for "os")]
impl Functions {
    /// The str or bytes that a path-like object stands for.
    #[signature("(path)")]
    fn fspath(vm: &Vm, path: &Value) -> Result<Value> {
        fspath(vm, path)
    }

    /// The host's environment variables, as pairs.
    fn _environment(vm: &Vm) -> Result<Buf<Value>> {
        let pairs = vm.host().environment().into_iter();
        Buf::try_collect(vm, pairs.map(|(name, value)| (text(vm, name), text(vm, value)).into_value(vm)))
    }

    /// Whether scripts act as the process itself, in which case `_posix` has the system's own functions.
    fn _is_process(vm: &Vm) -> bool {
        vm.host().is_process()
    }

    /// The number of this process.
    fn getpid(vm: &Vm) -> u32 {
        vm.host().process_id()
    }

    /// The number of the process that started this one.
    fn getppid(vm: &Vm) -> u32 {
        vm.host().identity().parent
    }

    /// The number of the user that this process acts as.
    #[name("getuid")]
    #[name("geteuid")]
    fn user(vm: &Vm) -> u32 {
        vm.host().identity().user
    }

    /// The number of the group that this process acts as.
    #[name("getgid")]
    #[name("getegid")]
    fn group(vm: &Vm) -> u32 {
        vm.host().identity().group
    }

    /// How many processors there are to use, or None if that is unknown.
    #[name("cpu_count")]
    #[name("process_cpu_count")]
    fn cpu_count(vm: &Vm) -> Result<Option<usize>> {
        vm.charge(CALL_COST).map(|()| vm.host().processor_count())
    }

    /// That many random bytes, fit for cryptography.
    fn urandom(vm: &Vm, size: i64) -> Result<Ref<Bytes>> {
        let Ok(size) = usize::try_from(size) else {
            raise!(vm, VALUE_ERROR, "negative argument not allowed")
        };
        let mut outcome = Ok(());
        let random = Bytes::build(vm, size, |room| {
            outcome = room.chunks_mut(1 << 16).try_for_each(|part| {
                vm.charge(CALL_COST + part.len() / 8)?;
                vm.host().fill_with_entropy(part).map_err(|cause| vm.os_error(&cause, None))
            });
        })?;
        outcome.map(|()| random)
    }
}
