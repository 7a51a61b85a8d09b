//! The fast paths, a file for each family of instructions.

pub mod arithmetic;
pub mod attribute;
pub mod call;
mod call_binding;
pub mod call_builtin;
pub mod call_function;
pub mod collection;
pub mod compare;
pub mod iteration;
pub mod listed;
pub mod membership;
pub mod operands;
pub mod slicing;
pub mod special;
pub mod subscript;
pub mod variable;
