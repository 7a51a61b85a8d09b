//! An interpreter, as a host sees it.

use std::ffi::OsStr;
use std::path::Path;

use vm_runtime::compile::{Request, Source};
use vm_runtime::exceptions::SYSTEM_EXIT;
use vm_runtime::{Buf, Config, Dict, List, Mode, Module, OwnedVm, Ref, Str, Value, Vm, codecs, names};

use crate::host::{Host, Isolated};
use crate::{Error, Limits};

/// One Python world: its modules, its objects and its limits. Scripts run in its `__main__` module.
pub struct Interpreter(OwnedVm);

fn text(vm: &Vm, native: &OsStr) -> vm_runtime::Result<Ref<Str>> {
    codecs::decode(vm, native.as_encoded_bytes(), None, Some("surrogateescape"))
}

fn main_namespace(vm: &Vm) -> vm_runtime::Result<Ref<Dict>> {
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

fn run(vm: &Vm, source: Source, request: Request) -> vm_runtime::Result<Value> {
    vm.run_module(&vm.compile(source, request)?, &main_namespace(vm)?)
}

impl Interpreter {
    /// An interpreter with no access to the outside world.
    pub fn new() -> Result<Self, Error> {
        Self::with_host(Isolated, Limits::default())
    }

    pub fn with_host(host: impl Host + 'static, limits: Limits) -> Result<Self, Error> {
        let (native_modules, frozen_modules) = (vm_stdlib::NATIVE_MODULES, vm_stdlib::FROZEN_MODULES);
        let vm = OwnedVm::new(Config { host: Box::new(host), limits, native_modules, frozen_modules });
        vm.map(Self).map_err(|_| Error::Exception {
            class: "MemoryError".to_owned(),
            report: "MemoryError\n".to_owned(),
        })
    }

    /// Runs statements.
    pub fn exec(&mut self, source: &str) -> Result<(), Error> {
        self.enter(|vm| {
            run(vm, Source::Text(source), Request::new(Str::new(vm, "<string>")?, Mode::Module)).map(drop)
        })
    }

    /// Evaluates an expression, and gives the `str()` of its value.
    pub fn eval_to_string(&mut self, source: &str) -> Result<String, Error> {
        self.enter(|vm| {
            let value =
                run(vm, Source::Text(source), Request::new(Str::new(vm, "<string>")?, Mode::Expression))?;
            Ok(vm.str(&value)?.to_string())
        })
    }

    /// Runs a file as `python` would: its folder leads `sys.path`, and `sys.argv` is the path and `args`.
    pub fn run_file(&mut self, path: &Path, args: &[impl AsRef<OsStr>]) -> Result<(), Error> {
        let absolute = self
            .0
            .host()
            .current_folder()
            .unwrap_or_default()
            .join(path)
            .components()
            .collect::<std::path::PathBuf>();
        let source =
            self.0.read_file(path).map_err(|cause| Error::Unreadable { path: absolute.clone(), cause })?;
        self.enter(move |vm| {
            let sys = vm.sys()?;
            let argv = std::iter::once(path.as_os_str()).chain(args.iter().map(AsRef::as_ref));
            sys.set_str(vm, "argv", Buf::try_collect(vm, argv.map(|word| text(vm, word).map(Value::from))))?;
            if let Some(folders) =
                sys.get_name(vm, &vm.intern("path")?).and_then(|it| it.into_ref::<List>().ok())
            {
                folders.insert_at(vm, 0, text(vm, absolute.parent().unwrap_or(path).as_os_str())?.into())?;
            }
            run(vm, Source::Bytes(&source), Request::file(text(vm, absolute.as_os_str())?)).map(drop)
        })
    }

    /// Makes the collector run at every chance, which shows up mistakes in built-in types. It is very slow.
    pub fn collect_constantly(&mut self) {
        self.0.collector.constant.set(true);
    }

    /// Shuts down, and returns how many allocations were left over. More than none is a bug in `vm`.
    pub fn count_leaks(self) -> usize {
        self.0.count_leaks()
    }

    /// Runs `work`, then flushes what the script printed, whether it failed or not.
    fn enter<T>(&self, work: impl FnOnce(&Vm) -> vm_runtime::Result<T>) -> Result<T, Error> {
        let vm = &*self.0;
        vm.enter(|| {
            let result = work(vm).map_err(|error| explain(vm, error));
            let flushed = vm.flush_standard_streams().map_err(|error| explain(vm, error));
            result.and_then(|value| flushed.map(|()| value))
        })
    }
}

fn explain(vm: &Vm, error: vm_runtime::Error) -> Error {
    if let Some(limit) = vm.halted() {
        return Error::Limit(limit);
    }
    let exception = error.into_exception(vm);
    if !exception.as_value().is_a(&SYSTEM_EXIT) {
        return Error::Exception {
            class: exception.as_value().type_name().to_string(),
            report: vm.format_exception(&exception, false),
        };
    }
    let code = vm.attr(exception.as_value(), "code").unwrap_or_default();
    match code.as_integer() {
        Some(_) => Error::Exit { status: code.as_i64().unwrap_or(-1) as i32, message: None },
        None if code.is_none() => Error::Exit { status: 0, message: None },
        None => Error::Exit { status: 1, message: vm.str(&code).ok().map(|message| message.to_string()) },
    }
}
