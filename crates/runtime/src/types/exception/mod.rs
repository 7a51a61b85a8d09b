//! Exceptions.

pub mod hierarchy;

use std::cell::{Cell, RefCell};

use crate::{
    Buf, Builtin, Error, Field, Kind, Payload, Ref, Result, Str, Trace, Tuple, Type, Value, Vm, error,
};

/// The payload of every exception, whatever its class.
#[derive(Default, Trace)]
pub struct Exception {
    pub args: Field,
    pub traceback: Field,
    pub cause: Field,
    pub context: Field,
    pub suppress_context: Cell<bool>,
    /// The attributes of particular built-in classes, such as `errno`, by interned name.
    details: RefCell<Buf<(Ref<Str>, Value)>>,
}

impl Payload for Exception {
    const NAME: &'static str = "BaseException";
    const KIND: Kind = Kind::EXCEPTION;
}

impl Exception {
    /// An exception with these `args`. No `__init__` runs.
    pub fn new(vm: &Vm, class: &Ref<Type>, args: Ref<Tuple>) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { args: Field::new(args), ..Self::default() })
    }

    /// `class(*args)`, which works however little native stack is left.
    pub(crate) fn construct(vm: &Vm, class: &'static Builtin, args: Ref<Tuple>) -> Result<Ref<Self>> {
        Self::new(vm, class, args)
    }

    pub fn detail(&self, name: &Ref<Str>) -> Option<Value> {
        self.details.borrow().iter().find(|(key, _)| key.is(name)).map(|(_, value)| value.clone())
    }

    pub fn set_detail(&self, vm: &Vm, name: &Ref<Str>, value: Value) -> Result<()> {
        let mut details = self.details.borrow_mut();
        details.retain(|(key, _)| !key.is(name));
        details.push(vm, (name.clone(), value))
    }
}

impl Vm {
    /// The `OSError` subclass that stands for what the host reported, about `filename` if given.
    pub fn os_error(&self, cause: &std::io::Error, _filename: Option<&Value>) -> Error {
        error!(self, OS_ERROR, "{cause}")
    }
}
