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

impl Exception {
    pub fn add_note(this: &Ref<Self>, vm: &Vm, note: &Ref<Str>) -> Result<()> {
        let notes = match vm.try_get_attr(this.as_value(), &crate::names::__notes__)? {
            Some(notes) => notes,
            None => {
                let notes = crate::List::new(vm, Buf::new())?.into();
                vm.set_attr(this.as_value(), &crate::names::__notes__, &notes)?;
                notes
            }
        };
        match notes.downcast::<crate::List>() {
            Some(notes) => notes.push(vm, note.to_value()),
            None => Err(error!(vm, TYPE_ERROR, "Cannot add note: __notes__ is not a list")),
        }
    }
}
