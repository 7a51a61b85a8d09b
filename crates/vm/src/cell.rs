//! Running code as a notebook does.

use vm_runtime::compile::{self, Source};
use vm_runtime::types::callables::code::Code;
use vm_runtime::types::support::traceback::Traceback;
use vm_runtime::{Buf, Ref, Str, Value, Vm, exceptions, import, methods, raise, sched};

use crate::context::main_namespace;
use crate::convert::Export;
use crate::{FromScript, Interpreter, Outcome, Result};

/// Runs a cell that awaits. The library's event loop lasts from one to the next, and so do its tasks.
fn finish(vm: &Vm, coroutine: &Value) -> Outcome<Value> {
    if cfg!(feature = "stdlib") {
        let (library, context) = (vm.import("_host")?, &sched::locals(vm).context);
        // Asking for a copy makes the thread's own, which the cell is to share with those that do not await.
        vm.call_method(&vm.import("_contextvars")?, "copy_context", [])?;
        return vm.call_method(&library, "run_cell", [coroutine, &context.or_none()]);
    }
    match vm.call_method(coroutine, "send", [&Value::NONE]) {
        Err(stop) if stop.matches(&exceptions::STOP_ITERATION) => {
            vm.attr(stop.into_exception(vm).as_value(), "value")
        }
        Err(error) => Err(error),
        Ok(_) => raise!(vm, RUNTIME_ERROR, "without the library, a cell can await only the host's functions"),
    }
}

struct Cells;

#[methods(FUNCTIONS for "host")]
impl Cells {
    fn run(vm: &Vm, code: &Ref<Code>) -> Outcome<Value> {
        let result = import::run_module(vm, code, &main_namespace(vm)?)?;
        if !code.bytecode.flags.has(vm_bytecode::CodeFlags::COROUTINE) {
            return Ok(result);
        }
        finish(vm, &result).inspect_err(|error| {
            // The event loop's frames are none of the script's business.
            if let Some(exception) = error.exception()
                && let Some(first) =
                    Traceback::chain(exception.traceback(vm).get_as()).find(|it| it.frame.code.is(code))
            {
                exception.traceback(vm).set(first);
            }
        })
    }
}

fn load(vm: &Vm, source: &str, name: &str) -> Outcome<Ref<Code>> {
    compile::cell_to_code(vm, Source::Text(source), Str::new(vm, name)?)
}

/// Prepares a cell as a run that can pause.
pub(crate) fn start(vm: &Vm, source: &str, name: &str) -> Outcome<()> {
    let code = Buf::collect(vm, [load(vm, source, name)?.into()])?;
    sched::pause::start_run(vm, FUNCTIONS[0].constant().to_value(), code, Buf::new())
}

impl Interpreter {
    pub(crate) fn next_cell_name(&mut self) -> String {
        self.inputs += 1;
        format!("<cell-{}>", self.inputs)
    }

    /// Runs statements as a notebook does. They may use `await`, and if the last is an expression, its value is the
    /// result. Otherwise that is `None`. A task that one cell leaves goes on while a later one awaits.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.run_cell::<()>("import asyncio\nasync def half(n): return n / 2")?;
    /// assert_eq!(python.run_cell::<f64>("halves = await asyncio.gather(half(1), half(4))\nsum(halves)")?, 2.5);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn run_cell<T: FromScript>(&mut self, source: &str) -> Result<T> {
        let name = self.next_cell_name();
        self.enter(|vm| Export::value(vm, &Cells::run(vm, &load(vm, source, &name)?)?))
    }

    /// Like [`run_cell`](Self::run_cell), in the manner of [`exec_async`](Self::exec_async).
    ///
    /// ```
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let mut python = vm::Interpreter::new()?;
    /// python.define("async length(word)", |word: String| async move { word.len() })?;
    /// let lengths: Vec<u8> = python.run_cell_async("import asyncio\nawait asyncio.gather(length('a'), length('bb'))").await?;
    /// assert_eq!(lengths, [1, 2]);
    /// # Ok::<(), vm::Error>(()) }).unwrap();
    /// ```
    pub async fn run_cell_async<T: FromScript>(&mut self, source: &str) -> Result<T> {
        let name = self.next_cell_name();
        self.run_async(|vm| start(vm, source, &name)).await
    }
}
