//! A Python exception on its way up.

use std::fmt;

use crate::exceptions::{MEMORY_ERROR, STOP_ITERATION, SYSTEM_EXIT};
use crate::{Builtin, Exception, IntoValue, Ref, Str, Tuple, Value, Vm};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception object, or a small integer that stands for one not yet made. Dropping it catches it.
pub struct Error(Value);

impl Error {
    pub const OUT_OF_MEMORY: Self = Self(Value::from_i32(0));
    /// A `StopIteration` without a value.
    pub const STOP: Self = Self(Value::from_i32(1));
    /// A limit was reached, which no script can catch. `Vm::halted` tells which.
    pub const HALT: Self = Self(Value::from_i32(2));
    /// Not a failure: a built-in hands its work to a frame. See `engine::request`.
    pub(crate) const REQUEST: Self = Self(Value::from_i32(3));

    pub fn is(&self, signal: &Self) -> bool {
        self.0.is(&signal.0)
    }

    /// Whether `except class:` would catch it.
    #[inline]
    pub fn matches(&self, class: &'static Builtin) -> bool {
        if self.is(&Self::STOP) {
            STOP_ITERATION.is_subtype(class)
        } else if self.is(&Self::OUT_OF_MEMORY) {
            MEMORY_ERROR.is_subtype(class)
        } else {
            self.0.is_a(class)
        }
    }

    /// The exception object, unless it has not been made yet.
    pub fn exception(&self) -> Option<&Ref<Exception>> {
        self.0.downcast()
    }

    pub fn into_exception(self, vm: &Vm) -> Ref<Exception> {
        let class = if self.is(&Self::STOP) {
            &STOP_ITERATION
        } else if self.is(&Self::HALT) {
            &SYSTEM_EXIT
        } else {
            &MEMORY_ERROR
        };
        self.0
            .into_ref()
            .or_else(|_| Exception::new(vm, class, Tuple::empty()))
            .unwrap_or_else(|_| vm.spare_memory_error())
    }
}

impl From<Ref<Exception>> for Error {
    fn from(exception: Ref<Exception>) -> Self {
        Self(exception.into())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Error({})", self.0.type_name())
    }
}

impl Vm {
    #[cold]
    #[inline(never)]
    pub fn error(&self, class: &'static Builtin, message: fmt::Arguments) -> Error {
        match message.as_str() {
            Some(text) => self.error_from(class, (text,)),
            None => self.error_from(class, (Str::formatted(self, message),)),
        }
    }

    /// The error that `class(*args)` makes. `args` is a Rust tuple, or `()`.
    #[cold]
    pub fn error_from(&self, class: &'static Builtin, args: impl IntoValue) -> Error {
        let args = args.into_value(self).map(|args| args.into_ref().unwrap_or_else(|_| Tuple::empty()));
        args.and_then(|args| Exception::construct(self, class, args)).map_or_else(|error| error, Error::from)
    }
}

/// Makes an `Error`: `error!(vm, TYPE_ERROR, "cannot use {name}")`.
#[macro_export]
macro_rules! error {
    ($vm:expr, $class:ident, $($format:tt)+) => {
        $vm.error(&$crate::exceptions::$class, format_args!($($format)+))
    };
}

/// Returns an `Error` from the enclosing function; written like `error!`.
#[macro_export]
macro_rules! raise {
    ($($arguments:tt)+) => {
        return Err($crate::error!($($arguments)+))
    };
}
