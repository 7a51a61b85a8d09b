//! `float`.

mod arithmetic;
mod hex;
mod methods;

pub(crate) use arithmetic::Real;
pub use arithmetic::{compose, decompose, floor_div, hash, modulo, power};
pub(crate) use methods::parse;
pub use methods::to_float;

use crate::{Payload, Result, Tag, Trace, Value, Vm, builtin_type};

builtin_type! {
    /// A double-precision floating-point number.
    FLOAT: Float = "float", flags(SUBCLASSABLE, MATCHES_SELF), members(arithmetic::OPERATORS, arithmetic::COMPARISONS, methods::METHODS);
}

/// A `float` outside the tagged range, or an instance of a subclass.
#[derive(Clone, Copy, Trace)]
pub struct Float(pub f64);

impl Payload for Float {
    const NAME: &'static str = "float";
    const TAG: Tag<Self> = Tag::FLOAT;
}

impl Vm {
    #[inline(always)]
    pub fn float(&self, value: f64) -> Result<Value> {
        Value::small_float(value).map_or_else(|| boxed_float(self, value), Ok)
    }
}

#[inline(never)]
fn boxed_float(vm: &Vm, value: f64) -> Result<Value> {
    vm.alloc(&FLOAT, Float(value)).map(Into::into)
}
