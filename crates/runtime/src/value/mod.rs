//! Values: one tagged word each, and the safe handles around them.
//!
//! | Low bits | Meaning |
//! |---|---|
//! | `xx1` | a 63-bit integer |
//! | `x10` | a float, rotated so that two exponent bits form the tag |
//! | `000` | a pointer to a counted object |
//! | `100` | a pointer to an immortal static object or, below 64, a singleton |
//!
//! No handle may outlive its interpreter. The embedding API upholds that by giving hosts only
//! entries of a root table.

#![allow(unsafe_code)]

mod arguments;
mod attributes;
mod handle;
mod inline;
mod lookup_cache;
mod object;
mod raw;
mod tuple;

pub use arguments::{Args, Named};
pub(crate) use attributes::Attributes;
pub use handle::{Constant, Field, Ref, Value};
pub(crate) use inline::Literal;
pub use inline::{Bytes, Str};
pub(crate) use lookup_cache::LookupCache;
pub(crate) use object::{Header, Object, Version, flag};
pub use object::{Kind, Layout, Payload, Static};
pub(crate) use raw::Raw;
pub use tuple::Tuple;
