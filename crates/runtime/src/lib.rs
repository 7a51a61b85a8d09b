//! Values and the heap, the built-in types, and the interpreter that runs code over them.

// Lets the macros name this crate in the same way from inside and outside it.
extern crate self as vm_runtime;

mod builtins;
pub mod codecs;
pub mod compile;
mod dispatch;
mod error;
mod execute;
pub mod format;
mod heap;
pub mod host;
mod import;
pub mod inspect;
mod interner;
pub mod io;
mod limits;
mod lower;
pub mod names;
mod object;
mod protocol;
mod report;
mod suggest;
mod sys;
mod text;
pub mod types;
mod value;
mod vm;

pub use error::{Error, Result};
pub use heap::{
    Buf, Generation, HeapAllocator, MAX_MEMORY, OwnedVm, Reservation, Stage, Trace, Tracer, Weak,
    WeakReference,
};
pub use import::{FrozenModule, IMPORT_MODULE};
pub use limits::{Halt, Interrupt, Limits};
pub use names::Special;
pub use object::{
    Builtin, Flags, FromValue, IntoValue, Keywords, Member, Native, NativeFn, Next, Owner, Parameters, Role,
    Type,
};
pub use protocol::{ClampedIndex, Iter, ReprGuard};
pub use text::{StrBuilder, Text, same_bytes};
pub use types::buffer::{Borrowed, BytesLike};
pub use types::dict::Dict;
pub use types::exception::{Exception, hierarchy as exceptions};
pub use types::list::List;
pub use types::module::{Module, NativeModule};
pub use types::traceback::Place;
pub use value::{Args, Bytes, Constant, Field, Kind, Layout, Named, Payload, Ref, Static, Str, Tuple, Value};
pub use vm::{Config, Vm};
pub use vm_bytecode::{BinaryOp, CompareOp, UnaryOp};
pub use vm_compiler::Mode;
pub use vm_macros::{Trace, methods};
