//! Values: one tagged word each, and the safe handles around them.
//!
//! | Low bits | Meaning |
//! |---|---|
//! | `xx1` | a 63-bit integer |
//! | `x10` | a float, rotated so that two exponent bits form the tag |
//! | `000` | a pointer to a counted object |
//! | `100` | a pointer to an immortal static object or, below 64, a singleton |
//!
//! No handle may outlive its interpreter or enter another: that is the contract of `OwnedVm::new`.
//!
//! A header is open to changes that would corrupt its object, so only this module's code and `unsafe` code can
//! reach one. Nor does any safe function lend what a field holds, since the borrower could empty the field.

#![allow(unsafe_code)]

mod arguments;
mod attributes;
mod copying;
mod handle;
mod inline;
mod instance;
mod object;
mod raw;
mod tuple;

pub use arguments::{Args, Named};
pub(crate) use attributes::Attributes;
pub(crate) use copying::{copy_to, put};
pub use handle::{Constant, Field, Ref, Value};
pub(crate) use inline::Literal;
pub use inline::{Bytes, Str};
pub(crate) use object::{Header, Kind, Object, Tagged, flag};
pub use object::{Layout, Payload, Static, Tag};
pub(crate) use raw::Raw;
pub use tuple::Tuple;
