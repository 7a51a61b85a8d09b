//! `enumerate`.

use crate::{Field, Kind, Payload, Trace, Value, builtin_type};

builtin_type! {
    /// Pairs each item of an iterable with a running count.
    ENUMERATE: Enumerate = "enumerate", flags(SUBCLASSABLE);
}

#[derive(Trace)]
pub struct Enumerate {
    pub iterator: Value,
    /// The `int` that goes with the next item.
    pub count: Field,
}

impl Payload for Enumerate {
    const NAME: &'static str = "enumerate";
    const KIND: Kind = Kind::ENUMERATE;
}
