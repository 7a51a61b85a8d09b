//! Modules that the host makes.

use vm_runtime::Vm;
use vm_runtime::import::supplied;

use super::closure::Answer;
use crate::{Class, Function, HostClass, HostFunction, IntoScript, Outcome};

/// A module of the host's functions, classes and values. A dotted name puts it in a package.
///
/// ```
/// let geometry = vm::Module::new("geometry").value("TURN", 360).function("hypot(a, b)", f64::hypot);
/// let python = vm::Interpreter::new()?;
/// python.add_module(geometry)?;
/// python.exec("from geometry import TURN, hypot")?;
/// assert_eq!(python.eval::<f64>("hypot(3, 4) + TURN")?, 365.0);
/// # Ok::<(), vm::Error>(())
/// ```
pub struct Module {
    name: String,
    members: Vec<(String, Answer)>,
}

impl Module {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), members: Vec::new() }
    }

    pub fn value(mut self, name: &str, value: impl IntoScript + Send + 'static) -> Self {
        self.members.push((name.to_owned(), Box::new(|vm| value.into_script(vm))));
        self
    }

    /// See [`Function`] for what the closure can be.
    pub fn function<Shape>(self, signature: &str, closure: impl HostFunction<Shape>) -> Self {
        let function = Function::new(signature, closure);
        let name = function.name().to_owned();
        self.value(&name, function)
    }

    pub fn class<T: HostClass>(self) -> Self {
        self.value(T::NAME, Class::<T>::new())
    }

    pub(crate) fn supply(self, vm: &Vm) -> Outcome<()> {
        let members = vm_runtime::Dict::new(vm)?;
        for (name, make) in self.members {
            members.set_str(vm, &name, make(vm)?)?;
        }
        supplied::add(vm, &self.name, members.into())
    }
}
