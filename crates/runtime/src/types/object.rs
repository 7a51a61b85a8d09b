//! `object`.

use crate::{Builtin, Flags, Kind, Payload, Static, Trace, Type, Value};

/// The root of all types, and so the one with no base.
pub static OBJECT: Builtin = {
    static TYPE_OBJECT: Static<Type> = Builtin::type_object(&OBJECT);
    Builtin::new::<Plain>(&TYPE_OBJECT, "object", "The base of every class.", &[])
        .based_on(None)
        .flagged(Flags::SUBCLASSABLE)
};

/// The payload of an instance that has nothing but attributes.
#[derive(Trace)]
pub struct Plain;

impl Payload for Plain {
    const NAME: &'static str = "object";
    const KIND: Kind = Kind::PLAIN;
}

impl Value {
    /// `object.__hash__`.
    pub fn identity_hash(&self) -> i64 {
        (self.id() >> 4) as i64
    }
}
