//! Stack bytecode: the form of code that people read and that is stored.

mod code;
pub mod container;
mod deferring;
mod disassemble;
mod opcode;
mod operand;
mod serialize;
mod verify;

pub use code::{Code, CodeFlags, Constant, Handler, Position, Variable, VariableKind};
pub use disassemble::{Listing, opcode_name};
pub use opcode::{Flow, Op};
pub use operand::{
    AwaitContext, ConstIndex, ContextMethod, Conversion, Count, FunctionAttribute, Intrinsic, Label,
    NameIndex, Operand, Resumption, VariableIndex,
};
pub use serialize::{Encode, Reader};
pub use verify::{Defect, is_text, verify, verify_one};
pub use vm_syntax::{BinaryOp, CompareOp, UnaryOp};
