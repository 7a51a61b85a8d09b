//! Inline caches, and the class versions that keep them current.

pub mod guess;
pub mod plan;
