//! When script code runs and when it stops: the counter, the limits and pauses.

pub mod housekeeping;
pub mod limits;
#[allow(unsafe_code)]
pub mod pause;

pub(crate) use pause::Pauser;
