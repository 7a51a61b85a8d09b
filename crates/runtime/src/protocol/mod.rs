//! Python's operations on arbitrary values, as methods of `Vm`. Any of them may run script code.

mod attribute;
mod call;
pub(crate) mod compare;
mod container;
mod display;
mod instance_check;
mod iterate;
mod number;
pub(crate) mod operator;

pub use display::ReprGuard;
pub use iterate::Iter;
pub use number::ClampedIndex;
