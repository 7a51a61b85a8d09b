//! Exceptions.

mod base;
mod details;
pub mod group;
pub mod hierarchy;
mod os;
mod unicode;

use std::cell::{Cell, RefCell};

use self::hierarchy::BASE_EXCEPTION;
use crate::{
    Args, Buf, Builtin, Field, Native, Payload, Ref, Result, Special, Str, Tag, Trace, Tuple, Type, Value, Vm,
};

/// The payload of every exception, whatever its class.
#[derive(Default, Trace)]
pub struct Exception {
    // The fields are released in this order, which is CPython's.
    /// The attributes of particular built-in classes, such as `errno`, by interned name.
    details: RefCell<Buf<(Ref<Str>, Value)>>,
    pub args: Field,
    traceback: Field,
    pub cause: Field,
    pub context: Field,
    pub suppress_context: Cell<bool>,
}

impl Payload for Exception {
    const NAME: &'static str = "BaseException";
    const TAG: Tag<Self> = Tag::EXCEPTION;
}

impl Exception {
    /// An exception with these `args`. No `__init__` runs.
    #[inline]
    pub fn new(vm: &Vm, class: &Ref<Type>, args: Ref<Tuple>) -> Result<Ref<Self>> {
        vm.alloc_instance_with(class, || Self { args: Field::new(args), ..Self::default() })
    }

    /// `class(*args)`, which works however little native stack is left.
    pub fn construct(vm: &Vm, class: &'static Builtin, args: Ref<Tuple>) -> Result<Ref<Self>> {
        let run_own = |special, receiver: &Value| {
            let method = class.special(special).filter(|_| !class.inherits(special, &BASE_EXCEPTION))?;
            let native = method.downcast::<Native>()?;
            Some(Args::new(&args).prepended(vm, receiver, |args| (native.function)(vm, native, args)))
        };
        let exception = match run_own(Special::New, class.as_value()).transpose()?.map(Value::into_ref) {
            Some(Ok(exception)) => exception,
            _ => Self::new(vm, class, args.clone())?,
        };
        run_own(Special::Init, exception.as_value()).transpose()?;
        Ok(exception)
    }

    /// `__traceback__`. Its outermost entry may only be made now.
    #[inline]
    pub fn traceback(&self, vm: &Vm) -> &Field {
        vm.stack.postponed.settle(vm);
        &self.traceback
    }

    /// `args`.
    pub fn arguments(&self) -> Ref<Tuple> {
        self.args.get_as().unwrap_or_else(Tuple::empty)
    }

    /// `__init__` mostly finds the tuple that `__new__` made, and keeps it.
    fn store_arguments(&self, vm: &Vm, args: &[Value]) -> Result<()> {
        let old = self.arguments();
        if old.len() != args.len() || old.iter().zip(args).any(|(old, new)| !old.is(new)) {
            self.args.set(Tuple::from_slice(vm, args)?);
        }
        Ok(())
    }

    /// The attribute of that interned name, if it has been set.
    pub fn detail(&self, name: &Ref<Str>) -> Option<Value> {
        self.details.borrow().iter().find(|(key, _)| key.is(name)).map(|(_, value)| value.clone())
    }

    pub fn set_detail(&self, vm: &Vm, name: &Ref<Str>, value: Value) -> Result<()> {
        let mut details = self.details.borrow_mut();
        details.iter().position(|(key, _)| key.is(name)).and_then(|old| details.remove(old));
        details.push(vm, (name.clone(), value))
    }

    /// Like `detail`, for a name written in Rust.
    pub fn detail_named(&self, name: &str) -> Option<Value> {
        self.details.borrow().iter().find(|(key, _)| key.text() == name).map(|(_, value)| value.clone())
    }

    /// Sets or, given `None`, unsets a detail whose name is written in Rust.
    pub fn store_detail(&self, vm: &Vm, name: &str, value: Option<&Value>) -> Result<()> {
        match value {
            Some(value) => return self.set_detail(vm, &vm.intern(name)?, value.clone()),
            None => self.details.borrow_mut().retain(|(key, _)| key.text() != name),
        }
        Ok(())
    }

    fn store_details<'a>(
        &self,
        vm: &Vm,
        names: &[&str],
        values: impl IntoIterator<Item = Option<&'a Value>>,
    ) -> Result<()> {
        let mut values = values.into_iter();
        names.iter().try_for_each(|name| self.store_detail(vm, name, values.next().flatten()))
    }
}
