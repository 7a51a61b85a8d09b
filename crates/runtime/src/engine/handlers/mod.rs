//! The fast paths, a file for each family of instructions.

pub mod arithmetic;
pub mod attribute;
pub mod call;
pub mod call_builtin;
pub mod call_function;
pub mod collection;
pub mod compare;
pub mod iteration;
pub mod listed;
pub mod operands;
pub mod slicing;
pub mod subscript;
pub mod variable;
