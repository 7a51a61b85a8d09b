//! Functions, methods, descriptors, and what they are made of.

pub mod cell;
pub mod code;
pub mod descriptor;
pub mod function;
pub mod method;
pub mod native;
pub mod sup;
