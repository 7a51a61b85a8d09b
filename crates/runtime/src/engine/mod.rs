//! The interpreter loop, and the frames that it runs. docs/architecture.md shows how to add to it.
//!
//! The engine is trusted as a whole: its private items count on one another, and what it exports is safe to use in
//! any way. These invariants make it sound:
//!
//! - Bytecode is verified as it is lowered. Lowering names only registers that the frame has, and jumps only to
//!   instructions.
//! - A variable or temporary owns the value in it. A resident constant is borrowed from the code
//!   object, which outlives the frame.
//! - Only a frame's own instructions free what its registers hold, so an operand can be lent for
//!   as long as its instruction lasts. `f_locals` keeps what it overwrites alive for that reason.
//! - An operand that one instruction of a fused pair lends to the other is last used before anything is released.
//! - A cache that borrows from a class or a dict is used only while that one's version is current.
//!
//! Each handler takes a `Cursor` and returns the next. A fast path gives `None`, with nothing done, if it does
//! not apply. The general path is out of line, and picks the opcode to try next time. It goes through
//! `Cursor::slowly`, which also deals with exceptions, so the loop itself has no error path.

#![allow(unsafe_code)]

mod caches;
mod cursor;
mod expand;
mod frame;
mod fusion;
#[deny(unsafe_code)]
pub(crate) mod generic;
mod handlers;
mod instruction;
mod isa;
#[deny(unsafe_code)]
pub(crate) mod lower;
mod objects;
mod pairs;
mod program;
mod run;
mod shared;
pub(crate) mod watch;

pub(crate) use caches::{Caches, class};
pub use frame::drive::Step;
pub(crate) use frame::enter::{call_function, run_in_namespace};
pub use frame::generator::{Generator, State};
pub use frame::object::FrameObject;
pub(crate) use frame::stack::CallStack;
pub(crate) use frame::{FrameRef, current_frame, request, stack};
#[cfg(feature = "count-pairs")]
pub(crate) use fusion::counting;
pub(crate) use handlers::arithmetic::on_numbers;
pub(crate) use program::{CodeField, LazyProgram};
pub(crate) use shared::SharedCode;
