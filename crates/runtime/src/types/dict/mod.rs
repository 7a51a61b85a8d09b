//! `dict`.

mod table;

pub use table::Dict;

use crate::builtin_type;

builtin_type! {
    /// A mapping that keeps its keys in insertion order.
    DICT: Dict = "dict", flags(SUBCLASSABLE, UNHASHABLE, MAPPING, MATCHES_SELF);
}
