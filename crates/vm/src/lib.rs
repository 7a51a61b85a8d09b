//! A small, fast Python 3.14 interpreter for Rust programs, safe for scripts that you do not trust.
//!
//! ```
//! let python = vm::Interpreter::new()?;
//! python.define("double", |n: i64| n * 2)?;
//! python.exec("def score(words): return double(len(set(words)))")?;
//! assert_eq!(python.call::<i64>("score", (["to", "be", "to"],))?, 4);
//! # Ok::<(), vm::Error>(())
//! ```
//!
//! [`Context`] has the methods for running code and exchanging values. [`Builder`] sets limits and grants
//! access to the outside world, of which a script otherwise sees nothing.

mod account;
mod builder;
mod cell;
mod context;
mod convert;
mod durable;
mod error;
mod extend;
mod files;
mod grants;
mod interactive;
mod interpreter;
mod library;
mod object;
mod pausing;
mod program;
mod run;
mod sandbox;
mod script;
pub mod source;
mod streams;
mod system;
mod waiting;

pub use builder::Builder;
pub use context::{Callee, Context};
pub use convert::{
    Argument, Arguments, As, Bytes, Date, FromScript, IntoScript, Items, Keyword, Serde, keyword,
};
/// Python's `int`, of any size.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// assert_eq!(python.eval::<vm::BigInt>("10 ** 40")?, vm::BigInt::from(10).pow(40));
/// # Ok::<(), vm::Error>(())
/// ```
pub use dashu_int::IBig as BigInt;
pub use error::{Error, Exception, Result};
#[doc(hidden)]
pub use extend::derived;
pub use extend::{
    Class, Function, HostClass, HostFunction, HostMethod, Lendable, Module, Scope, ScopedFunction,
};
pub use interpreter::Interpreter;
pub use object::Object;
pub use pausing::Progress;
pub use program::{Program, View};
pub use run::{Call, Run, Step};
pub use sandbox::MemoryFolder;
pub use script::{Script, Source};
pub use streams::Input;
pub use system::System;
/// Derives [`HostClass`](trait@HostClass) for a struct or an enum. Doc comments become its documentation.
///
/// Every field is an attribute, and a tuple's are `_0`, `_1` and so on, or `value` if there is one. A bare variant is a
/// constant of the class, and any other a function that makes it. `kind` is a variant's name, and its fields are read-only.
///
/// | In `#[vm(...)]` on | Option | Gives |
/// |---|---|---|
/// | The type | `name = "..."` | Another name |
/// | | `new` | A constructor that takes the fields |
/// | | `eq`, `ord`, `hash`, `display`, `clone` | `==`, `<`, `hash`, `str` and `copy.copy`, from the Rust traits |
/// | | `add`, `sub`, `mul`, `div`, `rem`, `and`, `or`, `xor`, `neg` | Operators, likewise. `mul = f64` has another operand, and `rmul = f64` has it on the left. |
/// | A field | `name = "..."`, `skip`, `read_only` | Another name, no attribute, or no assignment |
/// | | `part` | A [part](Class::part), which need not be `Clone` |
/// | | `iter` | Iteration over the field's items, and `len` |
/// | | `holds` | Its objects, [for the collector](Class::holds) |
///
/// ```
/// #[derive(Clone, Copy, PartialEq, vm::HostClass)]
/// #[vm(new, eq, mul = f64)]
/// struct Vector { x: f64, y: f64 }
///
/// impl std::ops::Mul<f64> for Vector {
///     type Output = Self;
///     fn mul(self, by: f64) -> Self { Self { x: self.x * by, y: self.y * by } }
/// }
///
/// #[derive(Clone, vm::HostClass)]
/// enum Order { Wait, Walk { to: Vector } }
///
/// let python = vm::Interpreter::new()?;
/// python.add_module(vm::Module::new("game").class::<Vector>().class::<Order>())?;
/// python.exec("from game import *; order = Order.Walk(to=Vector(1, 2) * 2)")?;
/// assert_eq!(python.eval::<String>("repr(order)")?, "Order.Walk(to=Vector(x=2.0, y=4.0))");
/// assert!(python.eval::<bool>("order != Order.Wait and order.kind == 'Walk'")?);
/// # Ok::<(), vm::Error>(())
/// ```
pub use vm_macros::HostClass;
/// Adds the functions of one `impl` block to a derived [`HostClass`](derive@HostClass), with their parameters' names
/// and their doc comments. One that is called `new` is the constructor.
///
/// A function's `#[vm(...)]` may say `skip`, `new`, `getter`, `setter`, or `signature = "..."` as for a [`Function`].
///
/// ```
/// #[derive(vm::HostClass)]
/// struct Counter { count: u32 }
///
/// #[vm::methods]
/// impl Counter {
///     fn new() -> Self { Self { count: 0 } }
///
///     /// Counts on.
///     #[vm(signature = "add(step=1)")]
///     fn add(&mut self, step: u32) { self.count += step }
///
///     #[vm(getter)]
///     fn is_even(&self) -> bool { self.count % 2 == 0 }
/// }
///
/// let python = vm::Interpreter::new()?;
/// python.set("Counter", vm::Class::<Counter>::new())?;
/// python.exec("counter = Counter(); counter.add(); counter.add(step=3)")?;
/// assert_eq!(python.eval::<(u32, bool)>("counter.count, counter.is_even")?, (4, true));
/// # Ok::<(), vm::Error>(())
/// ```
pub use vm_macros::host_methods as methods;
pub use vm_runtime::{Halt, Interrupt, Limits, Options, Place, host};

/// A result whose error is still a script's exception.
use vm_runtime::Result as Outcome;

/// A panic in the host's code leaves nothing here half changed.
fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/embedding.md")]
#[doc = include_str!("../../../docs/agents.md")]
#[doc = include_str!("../../../docs/sandbox.md")]
struct Manual;
