//! Types, instances and native functions: the machinery that built-in types are declared with.

mod args;
mod builtin;
mod convert;
mod native;
mod ty;

pub use args::{Keywords, Parameters};
pub use builtin::{Builtin, Flags};
pub use convert::{FromValue, IntoValue, Next};
pub use native::{Member, Native, NativeFn, Owner, Role, Shortcut};

pub use ty::Type;
