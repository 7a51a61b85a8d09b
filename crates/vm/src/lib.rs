//! A small, fast Python 3.14 interpreter.
//!
//! ```
//! let mut interpreter = vm::Interpreter::new()?;
//! interpreter.exec("total = sum(range(5))")?;
//! assert_eq!(interpreter.eval_to_string("total * 2")?, "20");
//! # Ok::<(), vm::Error>(())
//! ```
//!
//! An interpreter sees nothing of the outside world unless its [`Host`](host::Host) grants it.

mod error;
mod files;
mod interactive;
mod interpreter;
mod program;
pub mod source;
mod system;

pub use error::Error;
pub use interpreter::Interpreter;
pub use program::{Program, View};
pub use system::{Input, System};
pub use vm_runtime::{Halt, Interrupt, Limits, host};
