//! Types, instances and native functions: the machinery that built-in types are declared with.

mod args;
mod builtin;
mod class;
mod convert;
mod instance;
mod native;
mod ty;

pub use args::{Keywords, Parameters};
pub use builtin::{Builtin, Flags};
pub(crate) use class::{Class, MAX_SLOTS, renew_all_classes};
pub use convert::{FromValue, IntoValue, Next};
pub(crate) use native::Shortcut;
pub use native::{Member, Native, NativeFn, Owner, Role};

pub use ty::Type;
