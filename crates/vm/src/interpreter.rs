//! An interpreter, as a host sees it.

use std::ffi::OsStr;
use std::path::Path;

use vm_runtime::compile::{Request, Source};
use vm_runtime::exceptions::SYSTEM_EXIT;
use vm_runtime::{
    Config, Dict, Exception, List, Mode, Module, Native, OwnedVm, Ref, Str, Value, Vm, codecs, names,
};

use crate::host::{Host, Isolated};
use crate::{Error, Interrupt, Limits};

/// One Python world: its modules, its objects and its limits. Scripts run in its `__main__` module.
pub struct Interpreter {
    pub(crate) vm: OwnedVm,
    is_coloured: bool,
    /// How many pieces of interactive input there have been.
    pub(crate) inputs: usize,
}

pub(crate) fn text(vm: &Vm, native: impl AsRef<OsStr>) -> vm_runtime::Result<Ref<Str>> {
    codecs::decode(vm, native.as_ref().as_encoded_bytes(), None, Some("surrogateescape"))
}

pub(crate) fn main_namespace(vm: &Vm) -> vm_runtime::Result<Ref<Dict>> {
    let modules = vm.modules()?;
    if let Some(main) = modules.get_name(vm, &names::__main__).and_then(|main| main.into_ref::<Module>().ok())
    {
        return main.dict(vm);
    }
    let main = Module::new(vm, &names::__main__)?;
    modules.set_str(vm, "__main__", &main)?;
    main.dict(vm)?.set_str(vm, "__builtins__", vm.import("builtins"))?;
    main.dict(vm)
}

pub(crate) fn run_text(vm: &Vm, source: &str, mode: Mode) -> vm_runtime::Result<Value> {
    vm.run_module(
        &vm.compile(Source::Text(source), Request::new(Str::new(vm, "<string>")?, mode))?,
        &main_namespace(vm)?,
    )
}

pub(crate) fn add_to_path(vm: &Vm, position: i64, folder: &Path) -> vm_runtime::Result<()> {
    let folders = vm.sys_attribute(&vm.intern("path")?)?.and_then(|folders| folders.into_ref::<List>().ok());
    folders.map_or(Ok(()), |folders| folders.insert_at(vm, position, text(vm, folder)?.into()))
}

impl Interpreter {
    /// An interpreter with no access to the outside world.
    pub fn new() -> Result<Self, Error> {
        Self::with_host(Isolated, Limits::default())
    }

    pub fn with_host(host: impl Host + 'static, limits: Limits) -> Result<Self, Error> {
        let (native_modules, frozen_modules) = (vm_stdlib::NATIVE_MODULES, vm_stdlib::FROZEN_MODULES);
        match OwnedVm::new(Config { host: Box::new(host), limits, native_modules, frozen_modules }) {
            Ok(vm) => Ok(Self { vm, is_coloured: false, inputs: 0 }),
            Err(_) => {
                Err(Error::Exception { class: "MemoryError".to_owned(), report: "MemoryError\n".to_owned() })
            }
        }
    }

    /// Runs statements.
    pub fn exec(&mut self, source: &str) -> Result<(), Error> {
        self.enter(|vm| run_text(vm, source, Mode::Module).map(drop))
    }

    /// Evaluates an expression, and gives the `str()` of its value.
    pub fn eval_to_string(&mut self, source: &str) -> Result<String, Error> {
        self.enter(|vm| Ok(vm.str(&run_text(vm, source, Mode::Expression)?)?.to_string()))
    }

    /// Adds a folder to the end of `sys.path`.
    pub fn add_import_folder(&mut self, folder: &Path) -> Result<(), Error> {
        self.enter(|vm| add_to_path(vm, i64::MAX, folder))
    }

    /// Whether imports read and write `__pycache__`, as far as the host lets them. They do by default.
    pub fn set_caches_imports(&mut self, caches: bool) {
        self.vm.caches_imports.set(caches);
    }

    /// Whether the reports of exceptions have terminal colours. They do not by default.
    pub fn set_coloured(&mut self, is_coloured: bool) {
        self.is_coloured = is_coloured;
    }

    /// Replaces the limits, which also lets an interpreter that has reached one run again.
    pub fn set_limits(&mut self, limits: &Limits) {
        self.vm.set_limits(limits);
    }

    pub fn interrupt(&self) -> Interrupt {
        self.vm.interrupt()
    }

    /// A table of the live objects by type, with the interned strings and the collections so far.
    pub fn statistics(&self) -> String {
        self.vm.statistics()
    }

    /// Makes the collector run at every chance, which shows up mistakes in built-in types. It is very slow.
    pub fn collect_constantly(&mut self) {
        self.vm.collector.constant.set(true);
    }

    /// Shuts down, and returns how many allocations were left over. More than none is a bug in `vm`.
    pub fn count_leaks(self) -> usize {
        self.vm.count_leaks()
    }

    /// Runs `work`, then flushes what the script printed, whether it failed or not.
    pub(crate) fn enter<T>(&self, work: impl FnOnce(&Vm) -> vm_runtime::Result<T>) -> Result<T, Error> {
        let vm = &*self.vm;
        vm.enter(|| {
            let result = work(vm).map_err(|error| self.explain(error));
            let flushed = vm.flush_standard_streams().map_err(|error| self.explain(error));
            result.and_then(|value| flushed.map(|()| value))
        })
    }

    fn explain(&self, error: vm_runtime::Error) -> Error {
        let vm = &*self.vm;
        if let Some(limit) = vm.halted() {
            return Error::Limit(limit);
        }
        let exception = error.into_exception(vm);
        if !exception.as_value().is_a(&SYSTEM_EXIT) {
            let report = match pass_to_hook(vm, &exception) {
                Ok(true) => String::new(),
                Ok(false) => vm.format_exception(&exception, self.is_coloured),
                Err(failure) if failure.matches(&SYSTEM_EXIT) => return self.explain(failure),
                Err(failure) => {
                    let [failure, original] = [&failure.into_exception(vm), &exception]
                        .map(|it| vm.format_exception(it, self.is_coloured));
                    format!("Error in sys.excepthook:\n{failure}\nOriginal exception was:\n{original}")
                }
            };
            return Error::Exception { class: exception.as_value().type_name().to_string(), report };
        }
        let code = vm.attr(exception.as_value(), "code").unwrap_or_default();
        match code.as_integer() {
            Some(_) => Error::Exit { status: code.as_i64().unwrap_or(-1) as i32, message: None },
            None if code.is_none() => Error::Exit { status: 0, message: None },
            None => Error::Exit { status: 1, message: vm.str(&code).ok().map(|message| message.to_string()) },
        }
    }
}

/// Keeps an uncaught exception as `sys.last_exc`, and gives it to the script's own `sys.excepthook` if there is one.
fn pass_to_hook(vm: &Vm, exception: &Ref<Exception>) -> vm_runtime::Result<bool> {
    let Ok(sys) = vm.sys() else { return Ok(false) };
    _ = sys.set_str(vm, "last_exc", exception);
    let hook = vm.intern("excepthook").ok().and_then(|name| sys.get_name(vm, &name));
    let Some(hook) = hook.filter(|hook| hook.downcast::<Native>().is_none()) else { return Ok(false) };
    vm.call(
        &hook,
        [exception.as_value().class().as_value(), exception.as_value(), &exception.traceback.or_none()],
    )
    .map(|_| true)
}
