//! Source, and code that is compiled once for any number of interpreters.

use std::sync::Arc;

use vm_runtime::compile::{self, Request};
use vm_runtime::types::callables::code::{Code, Origin};
use vm_runtime::{Mode, Ref, Str, Vm};

use crate::{Interpreter, Outcome, Result};

/// What can be run: text, or a [`Script`].
pub trait Source {
    #[doc(hidden)]
    fn load(self, vm: &Vm, name: &str, mode: Mode) -> Outcome<Ref<Code>>;
}

impl<T: AsRef<str>> Source for T {
    fn load(self, vm: &Vm, name: &str, mode: Mode) -> Outcome<Ref<Code>> {
        // As `eval` does.
        let text = if mode == Mode::Expression {
            self.as_ref().trim_start_matches([' ', '\t'])
        } else {
            self.as_ref()
        };
        compile::to_code(
            vm,
            compile::Source::Text(text),
            Request { mode, ..Request::file(Str::new(vm, name)?) },
        )
    }
}

/// Compiled code that belongs to no interpreter. Clones share it, on any thread.
///
/// ```
/// let script = vm::Script::expression("square.py", "n * n")?;
/// let workers = [2, 3].map(|n| {
///     let script = script.clone();
///     std::thread::spawn(move || {
///         let python = vm::Interpreter::new()?;
///         python.set("n", n)?;
///         python.eval::<i32>(&script)
///     })
/// });
/// assert_eq!(workers.map(|worker| worker.join().unwrap().unwrap()), [4, 9]);
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone)]
pub struct Script {
    code: Arc<vm_bytecode::Code>,
    name: Arc<str>,
    source: Arc<str>,
}

impl Script {
    /// Compiles statements, under the default limits. `name` is the file that tracebacks show.
    ///
    /// ```
    /// let error = vm::Script::new("rules.py", "x = 1\nif x").err().unwrap();
    /// assert_eq!(error.exception().unwrap().frames[0].line, 2);
    /// ```
    pub fn new(name: &str, source: &str) -> Result<Self> {
        Self::compile(name, source, Mode::Module)
    }

    /// Compiles an expression, whose value `eval` gives.
    pub fn expression(name: &str, source: &str) -> Result<Self> {
        Self::compile(name, source, Mode::Expression)
    }

    fn compile(name: &str, source: &str, mode: Mode) -> Result<Self> {
        Interpreter::new()?.enter(|vm| {
            let code = source.load(vm, name, mode)?;
            Ok(Self { code: code.bytecode.clone(), name: name.into(), source: source_of(&code).into() })
        })
    }
}

impl Source for &Script {
    fn load(self, vm: &Vm, _: &str, _: Mode) -> Outcome<Ref<Code>> {
        let (filename, source) = (Str::new(vm, &*self.name)?, Some(Str::new(vm, &*self.source)?));
        Code::load(vm, &self.code, &Origin { filename, source, is_hidden: false })
    }
}

pub(crate) fn source_of(code: &Code) -> &str {
    code.origin.source.as_ref().and_then(|source| source.text().as_str()).unwrap_or_default()
}
