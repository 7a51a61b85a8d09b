//! Iterators and generators.

pub mod adapters;
pub mod enumerate;
pub mod generator;
pub mod iterator;
