//! The host's own functions, classes and modules.

mod class;
mod closure;
mod function;
mod module;

pub use class::{Class, HostClass};
pub use closure::{HostFunction, HostMethod};
pub(crate) use function::Exchange;
pub use function::Function;
pub use module::Module;
