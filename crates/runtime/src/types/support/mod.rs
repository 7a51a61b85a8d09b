//! Classes, modules, exceptions and the other types that the language stands on.

pub(crate) mod annotations;
pub(crate) mod comparisons;
pub mod exception;
pub mod frame;
pub mod generic_alias;
pub mod module;
pub mod object;
pub mod reduce;
pub mod singletons;
pub mod traceback;
pub mod ty;
pub mod union;
