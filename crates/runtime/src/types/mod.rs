//! The built-in types, a module for each.

pub mod adapters;
pub mod bytes;
mod comparisons;
pub mod dict;
pub mod enumerate;
pub mod exception;
pub mod float;
pub mod generic_alias;
pub mod int;
pub mod iterator;
pub mod list;
pub mod mapping_proxy;
pub mod method;
pub mod module;
pub mod native;
pub mod object;
pub mod range;
pub(crate) mod sequence;
pub mod set;
pub mod singletons;
pub mod slice;
pub mod str;
pub mod tuple;
pub mod ty;
