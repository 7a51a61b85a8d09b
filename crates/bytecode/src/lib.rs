//! Stack bytecode: the form of code that people read and that is stored.

mod code;
mod opcode;
mod operand;
mod serialize;

pub use code::{Code, CodeFlags, Constant, Handler, Position, Variable, VariableKind};
pub use opcode::{Flow, Op};
pub use operand::{
    AwaitContext, ConstIndex, ContextMethod, Conversion, Count, FunctionAttribute, Intrinsic, Label,
    NameIndex, VariableIndex,
};
pub use serialize::Encode;
pub use vm_syntax::{BinaryOp, CompareOp, UnaryOp};
