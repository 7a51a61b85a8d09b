//! A small, fast Python 3.14 interpreter for Rust programs, safe for scripts that you do not trust.
//!
//! ```
//! let python = vm::Interpreter::new()?;
//! python.define("double", |n: i64| n * 2)?;
//! python.exec("def score(words): return double(len(set(words)))")?;
//! assert_eq!(python.call::<i64>("score", (["to", "be", "to"],))?, 4);
//! # Ok::<(), vm::Error>(())
//! ```
//!
//! [`Context`] has the methods for running code and exchanging values. [`Builder`] sets limits and grants
//! access to the outside world, of which a script otherwise sees nothing.

mod builder;
mod context;
mod convert;
mod error;
mod extend;
mod files;
mod grants;
mod interactive;
mod interpreter;
mod library;
mod object;
mod pausing;
mod program;
mod sandbox;
mod script;
pub mod source;
mod streams;
mod system;

pub use builder::Builder;
pub use context::{Callee, Context};
pub use convert::{Argument, Arguments, Bytes, FromScript, IntoScript, Keyword, Serde, keyword};
pub use error::{Error, Exception, Result};
pub use extend::{Class, Function, HostClass, HostFunction, HostMethod, Module};
pub use interpreter::Interpreter;
pub use object::Object;
pub use pausing::Progress;
pub use program::{Program, View};
pub use script::{Script, Source};
pub use streams::Input;
pub use system::System;
pub use vm_runtime::{Halt, Interrupt, Limits, Options, Place, host};

/// A result whose error is still a script's exception.
use vm_runtime::Result as Outcome;

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/embedding.md")]
#[doc = include_str!("../../../docs/sandbox.md")]
struct Manual;
