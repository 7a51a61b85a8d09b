//! `bytes`.

use crate::{Bytes, builtin_type};

builtin_type! {
    /// An immutable sequence of bytes.
    BYTES: Bytes = "bytes", flags(SUBCLASSABLE, CONCATENATES, MATCHES_SELF);
}
