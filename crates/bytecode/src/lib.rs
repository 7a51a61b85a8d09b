//! Stack bytecode: the form of code that people read and that is stored.

mod operator;

pub use operator::{BinaryOp, CompareOp, UnaryOp};
