//! The host's own functions, classes, exceptions and modules.

mod call;
mod callable;
mod class;
mod closure;
mod construction;
mod copies;
pub mod derived;
mod exception;
mod function;
mod hints;
mod holding;
mod instance;
mod module;
mod parameter;
mod property;
#[allow(unsafe_code)]
mod scope;
mod signature;
mod stub;

pub(crate) use call::{Call, Reply, Started, guarded};
pub(crate) use callable::Callable;
pub use class::{Class, HostClass};
pub(crate) use class::{Describe, KnownClass};
pub(crate) use closure::{Answer, Pending};
pub use closure::{HostFunction, HostMethod, ScopedFunction};
pub(crate) use exception::{KnownException, exception_named, pass_source, raise_for, source_of};
pub use function::Function;
pub(crate) use hints::Hints;
pub(crate) use holding::Holders;
pub use module::Module;
pub use scope::{Lendable, Scope};
