//! Sequences, mappings and sets.

pub mod dict;
pub mod list;
pub mod mapping_proxy;
pub mod range;
pub mod sequence;
pub mod set;
pub mod slice;
pub mod struct_sequence;
pub mod tuple;
