//! Integers, floats and complex numbers.

pub mod complex;
pub mod float;
pub mod int;
pub(crate) mod number;
