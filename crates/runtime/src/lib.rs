//! Values and the heap, the built-in types, and the interpreter that runs code over them.

// Lets the macros name this crate in the same way from inside and outside it.
extern crate self as vm_runtime;

#[cfg(doctest)]
mod boundary;
mod builtins;
pub mod codecs;
pub mod compile;
mod engine;
mod error;
pub mod format;
mod heap;
pub mod host;
pub mod import;
pub mod inspect;
mod interner;
pub mod io;
pub mod lifecycle;
pub mod names;
mod object;
pub mod protocol;
pub mod report;
pub mod sched;
mod suggest;
mod sys;
mod text;
mod tracing;
pub mod types;
mod value;
mod vm;

pub use engine::generic::raising::handled_exception;
pub use error::{Error, Result};
pub use heap::{
    Buf, Generation, HeapAllocator, MAX_MEMORY, OwnedVm, Reservation, Trace, Tracer, Weak, WeakReference,
    census, holds_no_object,
};
pub use import::{FrozenModule, IMPORT_MODULE};
pub use names::Special;
pub use object::{
    Builtin, Flags, FromValue, IntoValue, Keywords, Member, Native, NativeFn, Next, Owner, Parameters, Role,
    Shortcut, Type,
};
pub use protocol::{ClampedIndex, Iter, ReprGuard};
pub use sched::collection::{Stage, collect_garbage, stress};
pub use sched::limits::{Halt, Interrupt, Limits};
pub use sys::{Options, flush_standard_streams};
pub use text::{StrBuilder, Text, same_bytes};
pub use types::containers::dict::Dict;
pub use types::containers::list::List;
pub use types::support::exception::{Exception, hierarchy as exceptions};
pub use types::support::module::{Module, NativeModule};
pub use types::support::traceback::Place;
pub use types::text::buffer::{Borrowed, BytesLike};
pub use value::{Args, Bytes, Constant, Field, Layout, Named, Payload, Ref, Static, Str, Tuple, Value};
pub(crate) use value::{Kind, Tag};
pub use vm::{Config, Vm};
pub use vm_bytecode::{BinaryOp, CompareOp, UnaryOp};
pub use vm_compiler::Mode;
pub use vm_macros::{Trace, methods};
