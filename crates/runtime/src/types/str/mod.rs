//! `str`.

use crate::{Str, builtin_type};

builtin_type! {
    /// An immutable sequence of code points.
    STR: Str = "str", flags(SUBCLASSABLE, CONCATENATES, MATCHES_SELF);
}
