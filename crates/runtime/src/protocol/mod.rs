//! Python's operations on arbitrary values, as methods of `Vm`. Any of them may run script code.

pub mod attribute;
pub(crate) mod call;
pub(crate) mod compare;
pub(crate) mod container;
mod display;
pub(crate) mod instance_check;
pub(crate) mod iterate;
pub(crate) mod number;
pub(crate) mod operator;

pub use display::ReprGuard;
pub use iterate::Iter;
pub use number::ClampedIndex;
