//! What the host can do in an interpreter, from outside or from within a host function.

use crate::convert::{Arguments, Export, Gathered};
use crate::object::Bridge;
use crate::{Error, FromScript, Function, HostFunction, IntoScript, Module, Object, Outcome, Result, Source};
use vm_runtime::import::{self, supplied};
use vm_runtime::sched::{housekeeping, limits, pause};
use vm_runtime::{Dict, Mode, Named, Ref, Value, Vm, error, flush_standard_streams, names};

/// Runs code and exchanges values. An [`Interpreter`](crate::Interpreter) has all these methods, and a
/// host function gets a `&Context` by taking one first.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// python.define("twice", |python: &vm::Context, function: vm::Object, start: i64| {
///     python.call::<i64>(&function, (python.call::<i64>(&function, (start,))?,))
/// })?;
/// assert_eq!(python.eval::<i64>("twice(lambda n: n * 10, 4)")?, 400);
/// # Ok::<(), vm::Error>(())
/// ```
#[repr(transparent)]
pub struct Context(Vm);

/// Something to call: the name of a global or a built-in, or an [`Object`].
pub trait Callee {
    #[doc(hidden)]
    fn find(self, vm: &Vm) -> Outcome<Value>;
}

impl Callee for &str {
    fn find(self, vm: &Vm) -> Outcome<Value> {
        let name = vm.intern(self)?;
        match main_namespace(vm)?.get_name(vm, &name) {
            Some(value) => Ok(value),
            None => vm
                .builtins()?
                .get_name(vm, &name)
                .ok_or_else(|| error!(vm, NAME_ERROR, "name '{name}' is not defined")),
        }
    }
}

impl Callee for &Object {
    #[inline]
    fn find(self, vm: &Vm) -> Outcome<Value> {
        self.into_script(vm)
    }
}

impl Callee for Object {
    fn find(self, vm: &Vm) -> Outcome<Value> {
        self.into_script(vm)
    }
}

pub(crate) fn main_namespace(vm: &Vm) -> Outcome<Ref<Dict>> {
    let modules = vm.modules()?;
    let main = modules.get_name(vm, &names::__main__);
    if let Some(main) = main.and_then(|main| main.into_ref::<vm_runtime::Module>().ok()) {
        return main.dict(vm);
    }
    let main = vm_runtime::Module::new(vm, &names::__main__)?;
    modules.set_str(vm, "__main__", &main)?;
    main.dict(vm)?.set_str(vm, "__builtins__", vm.import("builtins"))?;
    main.dict(vm)
}

pub(crate) fn run_source(vm: &Vm, source: impl Source, mode: Mode) -> Outcome<Value> {
    import::run_module(vm, &source.load(vm, "<string>", mode)?, &main_namespace(vm)?)
}

#[inline]
fn call<T: FromScript>(vm: &Vm, callee: &Value, arguments: impl Arguments) -> Outcome<T> {
    let mut gathered = Gathered::default();
    arguments.gather(vm, &mut gathered)?;
    Export::value(vm, &vm.call_with(callee, Named::new(&gathered.values, &gathered.names).args())?)
}

impl Context {
    #[inline]
    #[allow(unsafe_code)]
    pub(crate) fn of(vm: &Vm) -> &Self {
        // SAFETY: it wraps a `Vm` transparently.
        unsafe { &*std::ptr::from_ref(vm).cast() }
    }

    pub(crate) fn vm(&self) -> &Vm {
        &self.0
    }

    /// Runs statements, or a [`Script`](crate::Script), in the module `__main__`.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.exec("total = sum(range(5))")?;
    /// assert_eq!(python.get::<u32>("total")?, 10);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn exec(&self, source: impl Source) -> Result<()> {
        self.enter(|vm| run_source(vm, source, Mode::Module).map(drop))
    }

    /// Evaluates an expression.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// assert_eq!(python.eval::<(String, f64)>("'half', 1 / 2")?, ("half".into(), 0.5));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn eval<T: FromScript>(&self, source: impl Source) -> Result<T> {
        self.enter(|vm| Export::value(vm, &run_source(vm, source, Mode::Expression)?))
    }

    /// The value of a global.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.exec("nickname = None")?;
    /// assert_eq!(python.get::<Option<String>>("nickname")?, None);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn get<T: FromScript>(&self, name: &str) -> Result<T> {
        self.enter(|vm| Export::value(vm, &Callee::find(name, vm)?))
    }

    /// Sets a global.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.set("prices", vec![3, 4])?;
    /// assert_eq!(python.eval::<i32>("sum(prices)")?, 7);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn set(&self, name: &str, value: impl IntoScript) -> Result<()> {
        self.enter(|vm| main_namespace(vm)?.set_str(vm, name, value.into_script(vm)?))
    }

    /// Sets a global to a host function. See [`Function`] for what the closure can be.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.define("area(width, height)", |width: f64, height: f64| width * height)?;
    /// assert_eq!(python.eval::<f64>("area(2, height=3.5)")?, 7.0);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn define<Shape>(&self, signature: &str, closure: impl HostFunction<Shape>) -> Result<()> {
        let function = Function::new(signature, closure);
        let name = function.name().to_owned();
        self.set(&name, function)
    }

    /// Sets a global to a function with no closure, whose calls the host answers itself. See [`Run`](crate::Run).
    pub fn declare(&self, signature: &str) -> Result<()> {
        let function = Function::declared(signature);
        let name = function.name().to_owned();
        self.set(&name, function)
    }

    /// Calls a function or a class with a tuple of arguments, which may end with [`keyword`](crate::keyword)s.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.exec("def greet(name, mark='.'): return f'Hello, {name}{mark}'")?;
    /// let greeting: String = python.call("greet", ("Ada", vm::keyword("mark", "!")))?;
    /// assert_eq!(greeting, "Hello, Ada!");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn call<T: FromScript>(&self, callee: impl Callee, arguments: impl Arguments) -> Result<T> {
        self.enter(|vm| call(vm, &callee.find(vm)?, arguments))
    }

    /// Calls a method.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// let words: Vec<String> = python.call_method(&python.object("a b")?, "split", ())?;
    /// assert_eq!(words, ["a", "b"]);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn call_method<T: FromScript>(
        &self,
        object: &Object,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<T> {
        self.enter(|vm| call(vm, &vm.attr(&object.find(vm)?, name)?, arguments))
    }

    /// Reads an attribute.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// assert_eq!(python.attribute::<f64>(&python.eval("3 + 4j")?, "imag")?, 4.0);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn attribute<T: FromScript>(&self, object: &Object, name: &str) -> Result<T> {
        self.enter(|vm| Export::value(vm, &vm.attr(&object.find(vm)?, name)?))
    }

    /// Sets an attribute.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.set_attribute(&python.import("builtins")?, "DEBUG", true)?;
    /// assert!(python.eval::<bool>("DEBUG")?);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn set_attribute(&self, object: &Object, name: &str, value: impl IntoScript) -> Result<()> {
        self.enter(|vm| vm.set_attr(&object.find(vm)?, &vm.intern(name)?, &value.into_script(vm)?))
    }

    /// Makes a script object of a Rust value.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// assert_eq!(python.call::<String>("repr", (&python.object((1, "a"))?,))?, "(1, 'a')");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn object(&self, value: impl IntoScript) -> Result<Object> {
        self.enter(|vm| Export::value(vm, &value.into_script(vm)?))
    }

    /// Makes a Rust value of a script object.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// let number: vm::Object = python.eval("300")?;
    /// assert_eq!(python.extract::<u16>(&number)?, 300);
    /// assert!(python.extract::<u8>(&number).is_err());
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn extract<T: FromScript>(&self, object: &Object) -> Result<T> {
        self.enter(|vm| Export::value(vm, &object.find(vm)?))
    }

    /// Imports a module, without giving it a name among the globals.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// assert_eq!(python.attribute::<String>(&python.import("sys")?, "byteorder")?, "little");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn import(&self, name: &str) -> Result<Object> {
        self.enter(|vm| Export::value(vm, &vm.import(name)?))
    }

    /// Lets scripts import a module of the host's functions, classes and values. See [`Module`].
    pub fn add_module(&self, module: Module) -> Result<()> {
        self.enter(|vm| module.supply(vm))
    }

    /// Lets scripts import a module from memory. It is compiled now, and runs when it is first imported.
    /// A dotted name puts it in a package.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.add_source("shop.tax", "RATE = 0.25")?;
    /// python.exec("from shop.tax import RATE")?;
    /// assert_eq!(python.get::<f64>("RATE")?, 0.25);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn add_source(&self, name: &str, source: impl Source) -> Result<()> {
        self.enter(|vm| supplied::add(vm, name, source.load(vm, &format!("<{name}>"), Mode::Module)?.into()))
    }

    /// The fuel that the current or the last call from the host has used.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.exec("for _ in range(5000): pass")?;
    /// assert!((5000..5100).contains(&python.fuel_used()));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn fuel_used(&self) -> u64 {
        limits::fuel_used(&self.0)
    }

    /// The bytes that count against the memory limit.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.exec("block = bytes(1_000_000)")?;
    /// assert!(python.memory_used() > 1_000_000);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn memory_used(&self) -> usize {
        let outside = Bridge::existing(&self.0).and_then(|bridge| Some(bridge.account.get()?.held()));
        self.0.memory_used() + outside.unwrap_or(0)
    }

    /// Runs `work` as a call of its own, or as part of the one that is in progress.
    #[inline]
    pub(crate) fn enter<T>(&self, work: impl FnOnce(&Vm) -> Outcome<T>) -> Result<T> {
        self.check_usable()?;
        if !limits::is_entered(&self.0) {
            self.begin_call();
        }
        self.continue_call(work)
    }

    #[inline]
    pub(crate) fn check_usable(&self) -> Result<()> {
        match (limits::is_wrecked(&self.0), pause::is_busy(&self.0)) {
            (true, _) => Err(Error::Wrecked),
            (_, true) => Err(Error::Busy),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn begin_call(&self) {
        limits::begin_call(&self.0);
        Bridge::existing(&self.0).inspect(|bridge| bridge.release_dropped());
    }

    /// Runs `work` on what is left of the limits.
    #[inline]
    pub(crate) fn continue_call<T>(&self, work: impl FnOnce(&Vm) -> Outcome<T>) -> Result<T> {
        let vm = &self.0;
        match vm.enter(|| {
            vm.check_running()
                .and_then(|()| work(vm))
                .and_then(|value| housekeeping::end_call(vm).map(|()| value))
        }) {
            Ok(value) => Ok(value),
            Err(error) => Err(self.explain(error)),
        }
    }

    /// Drops the futures that a halted script was waiting for.
    pub(crate) fn abandon_requests(&self) {
        let vm = &self.0;
        if let Some(bridge) =
            Bridge::existing(vm).filter(|_| vm.halted().is_some() && !limits::is_entered(vm))
        {
            vm.enter(|| bridge.exchange.abandon(vm));
        }
    }

    #[cold]
    fn explain(&self, error: vm_runtime::Error) -> Error {
        let vm = &self.0;
        let explained = vm.enter(|| {
            let explained = Error::from_script(vm, error);
            // What died in a halted script must be dealt with now, or the next call would run its `__del__`.
            _ = housekeeping::end_call(vm).or_else(|_| limits::tidy_up(vm, || flush_standard_streams(vm)));
            Error::halt(vm).unwrap_or(explained)
        });
        self.abandon_requests();
        // With the script unwound, a host function's panic can go on its way.
        match Bridge::existing(vm).filter(|_| !limits::is_entered(vm)).and_then(|it| it.panic.take()) {
            Some(payload) => std::panic::resume_unwind(payload),
            None => explained,
        }
    }
}
