//! Modules that the host makes.

use vm_runtime::import::supplied;
use vm_runtime::{Buf, Dict, IntoValue, Vm, names, raise};

use super::Answer;
use super::exception::ExceptionClass;
use crate::{Class, Function, HostClass, HostFunction, IntoScript, Outcome};

/// A module of the host's functions, classes and values. A dotted name puts it in a package. Giving a member's name
/// twice is a `TypeError`.
///
/// ```
/// #[derive(vm::HostClass)]
/// #[vm(new)]
/// struct Circle { radius: f64 }
///
/// let geometry = vm::Module::new("geometry")
///     .doc("Shapes and their sizes.")
///     .value("TURN", 360)
///     .function("hypot(a, b)", f64::hypot)
///     .class::<Circle>()
///     .exception::<std::num::ParseFloatError>("BadLength(ValueError)");
/// let python = vm::Interpreter::new()?;
/// python.add_module(geometry)?;
/// python.exec("from geometry import *")?;
/// assert_eq!(python.eval::<f64>("hypot(3, Circle(4).radius) + TURN")?, 365.0);
/// # Ok::<(), vm::Error>(())
/// ```
pub struct Module {
    name: String,
    members: Vec<(String, Answer)>,
}

impl Module {
    /// An empty module.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), members: Vec::new() }
    }

    /// Sets the documentation.
    pub fn doc(self, text: &str) -> Self {
        self.value("__doc__", text.to_owned())
    }

    /// Adds anything that a script can be given.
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

    /// Adds a class under its own name.
    pub fn class<T: HostClass>(self) -> Self {
        self.value(T::NAME, Class::<T>::new())
    }

    /// Adds an exception class, as [`define_exception`](crate::Context::define_exception) does.
    pub fn exception<E: std::error::Error + 'static>(mut self, description: &str) -> Self {
        let class = ExceptionClass::of::<E>(description);
        self.members.push((class.name.clone(), Box::new(|vm| class.make(vm))));
        self
    }

    pub(crate) fn supply(self, vm: &Vm) -> Outcome<()> {
        let (members, mut public) = (Dict::new(vm)?, Buf::new());
        for (name, make) in self.members {
            let key = vm.intern(&*name)?;
            if members.get_name(vm, &key).is_some() {
                raise!(vm, TYPE_ERROR, "the host module {} describes '{name}' twice", self.name);
            } else if !name.starts_with('_') {
                public.push(vm, key.to_value())?;
            }
            members.set(vm, key.as_value(), make(vm)?)?;
        }
        // Or `help` would take its members for imports.
        members.get_or_insert(vm, names::__all__.as_value(), &public.into_value(vm)?)?;
        supplied::add(vm, &self.name, members.into())
    }
}
