//! `type`.

use crate::{Type, builtin_type};

builtin_type! {
    /// The type of types.
    TYPE: Type = "type", flags(SUBCLASSABLE);
}
