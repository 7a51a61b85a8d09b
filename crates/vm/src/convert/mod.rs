//! Between Rust values and script objects.

mod arguments;
mod common;
mod deserialize;
mod iterator;
mod library;
mod serialize;
pub(crate) mod structure;

use std::cell::Cell;
use std::fmt;

use vm_runtime::{Builtin, Value, Vm, exceptions};

pub(crate) use arguments::Gathered;
pub use arguments::{Argument, Arguments, Keyword, keyword};
pub use iterator::Items;
pub use library::{As, Date};

use crate::Outcome;
use crate::extend::{Describe, Hints};

/// A Rust value that a script can be given.
///
/// | Rust | Python |
/// |---|---|
/// | `()`, `None` | `None` |
/// | `bool`, integers, `f32`, `f64` | `bool`, `int`, `float` |
/// | [`BigInt`](crate::BigInt) | `int` |
/// | `&str`, `String`, `char` | `str` |
/// | [`Bytes`] | `bytes` |
/// | tuples | `tuple` |
/// | `Vec`, `VecDeque`, arrays, slices | `list` |
/// | `HashMap`, `BTreeMap` | `dict` |
/// | `HashSet`, `BTreeSet` | `set` |
/// | [`Date`], `Duration`, `SystemTime` | `date`, `timedelta`, a `datetime` with a zone; all to the microsecond |
/// | [`Items`] | an iterator |
/// | `Result` | the value, or the error raised as an exception |
/// | [`Object`](crate::Object), [`Function`](crate::Function), a [`HostClass`](trait@crate::HostClass), [`Serde`], [`As`] | see those |
///
/// ```
/// let python = vm::Interpreter::new()?;
/// python.set("stock", std::collections::BTreeMap::from([("tea", Some(3)), ("milk", None)]))?;
/// assert_eq!(python.eval::<String>("repr(stock)")?, "{'milk': None, 'tea': 3}");
/// # Ok::<(), vm::Error>(())
/// ```
pub trait IntoScript {
    #[doc(hidden)]
    fn into_script(self, vm: &Vm) -> Outcome<Value>;

    /// The annotation of a function that returns one.
    #[doc(hidden)]
    fn given_as(hints: &mut Hints) -> String {
        hints.any()
    }

    #[doc(hidden)]
    fn host_class() -> Option<(std::any::TypeId, Describe)> {
        None
    }
}

/// A Rust value that can be taken from a script: the owned types that [`IntoScript`] lists.
///
/// Nothing is coerced, except that an `int` will do for a float, and any iterable but a `str` or a mapping
/// for a sequence or a set, and any mapping for a map. `()` takes anything. A wrong type is a `TypeError`, and a number that does not
/// fit an `OverflowError`.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// assert_eq!(python.eval::<Vec<f64>>("range(2)")?, [0.0, 1.0]);
/// assert!(python.eval::<i64>("'1'").is_err());
/// # Ok::<(), vm::Error>(())
/// ```
pub trait FromScript: Sized {
    #[doc(hidden)]
    fn from_script(export: &Export, value: &Value) -> Outcome<Self>;

    /// The annotation of a parameter that takes one.
    #[doc(hidden)]
    fn taken_as(hints: &mut Hints) -> String {
        hints.any()
    }

    /// Whether an argument that is left out stands for `None`.
    #[doc(hidden)]
    const IS_OPTIONAL: bool = false;
}

/// Python's `bytes`. A `Vec<u8>` would be a list of numbers.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// python.set("magic", vm::Bytes(b"PK".to_vec()))?;
/// assert_eq!(python.eval::<vm::Bytes>("magic.lower()")?.0, b"pk");
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(pub Vec<u8>);

/// Converts any serde type. Structs and maps become dicts, and enums are laid out as in `serde_json`.
/// A struct can also be read from any mapping, a dataclass or an object's attributes, and an enum from a member of one.
/// Dates, times, decimals and UUIDs are read as their usual text.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize, PartialEq, Debug)]
/// struct Point { x: i32, y: i32 }
///
/// let python = vm::Interpreter::new()?;
/// python.set("point", vm::Serde(Point { x: 1, y: 2 }))?;
/// let vm::Serde::<Point>(moved) = python.eval("point | {'x': 5}")?;
/// assert_eq!(moved, Point { x: 5, y: 2 });
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

/// One conversion out of a script. A small graph of shared objects can stand for a huge tree, so the
/// copy counts against the memory limit while it is being made.
pub struct Export<'a> {
    pub(crate) vm: &'a Vm,
    copied: Cell<usize>,
    /// The host function and the position, from one, of the argument that is being converted.
    pub(crate) subject: Cell<Option<(&'a str, usize)>>,
}

/// What an item of a collection is reckoned to take in Rust, at the least.
const ITEM_SIZE: usize = 32;

impl<'a> Export<'a> {
    #[inline]
    pub(crate) fn new(vm: &'a Vm) -> Self {
        Self { vm, copied: Cell::new(0), subject: Cell::new(None) }
    }

    #[inline]
    pub(crate) fn value<T: FromScript>(vm: &'a Vm, value: &Value) -> Outcome<T> {
        T::from_script(&Self::new(vm), value)
    }

    pub(crate) fn copied(&self) -> usize {
        self.copied.get()
    }

    pub(crate) fn count(&self, bytes: usize) -> Outcome<()> {
        self.copied.update(|copied| copied.saturating_add(bytes));
        self.vm.check_copy(self.copied.get())?;
        self.vm.charge(1 + bytes / 64)
    }

    #[cold]
    fn error(&self, class: &'static Builtin, message: fmt::Arguments) -> vm_runtime::Error {
        match self.subject.get() {
            Some((name, position)) => {
                self.vm.error(class, format_args!("{name}() argument {position}: {message}"))
            }
            None => self.vm.error(class, message),
        }
    }

    #[cold]
    pub(crate) fn mismatch(&self, expected: &str, given: &Value) -> vm_runtime::Error {
        self.error(&exceptions::TYPE_ERROR, format_args!("expected {expected}, got {}", given.type_name()))
    }
}

/// Why serde gave up.
#[derive(Debug)]
enum Failure {
    Raised(vm_runtime::Error),
    Message(String),
}

impl Failure {
    fn raised(self, export: &Export) -> vm_runtime::Error {
        match self {
            Self::Raised(error) => error,
            Self::Message(message) => export.error(&exceptions::TYPE_ERROR, format_args!("{message}")),
        }
    }
}

impl From<vm_runtime::Error> for Failure {
    fn from(error: vm_runtime::Error) -> Self {
        Self::Raised(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Raised(error) => write!(out, "{error:?}"),
            Self::Message(message) => out.write_str(message),
        }
    }
}

impl std::error::Error for Failure {}
