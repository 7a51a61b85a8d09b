//! The built-in types, a module for each.

pub mod callables;
pub mod containers;
pub mod iterators;
pub mod numbers;
pub mod support;
pub mod text;
