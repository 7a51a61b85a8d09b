//! Safe handles on SQLite's C interface.
//!
//! It is used directly because the limits and the sandbox need hooks that no wrapper offers: the allocator and the
//! file system. These invariants make the unsafe code here sound:
//!
//! - SQLite is called only inside a [`call::Call`], which its callbacks find through a thread-local. That is cleared
//!   whenever script code runs, since the script may switch threads or pause.
//! - One of a script's threads at a time has a [`Session`] on a database. It may open another from inside a function
//!   or an aggregate, as SQLite allows, but from no other callback.
//! - Nothing is closed during a session. A statement that is dropped then is put aside until the last one ends.
//! - A statement is stepped only through its one [`Running`], so never from inside itself.
//! - Connections that may share a cache take turns, because SQLite's own lock on it would stop the system thread.

#![allow(unsafe_code)]

mod blob;
mod call;
mod callbacks;
mod database;
mod engine;
mod files;
mod guard;
mod searches;
mod settings;
mod statement;

pub use blob::Blob;
pub use callbacks::{Answer, Hooks, Kind};
pub use database::{Database, Session};
pub use engine::{Engine, is_complete, version};
pub use statement::{Running, Statement};
use vm_runtime::{Bytes, Ref, Str};

/// A value that SQLite holds.
#[derive(Clone, Copy)]
pub enum Stored<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a [u8]),
    Blob(&'a [u8]),
}

/// A value on its way to SQLite. Text has no surrogate.
pub enum Datum {
    Null,
    Integer(i64),
    Real(f64),
    Text(Ref<Str>),
    Blob(Ref<Bytes>),
}

/// # Safety
/// `text` is null, or a C string that outlives `'a`.
unsafe fn c_text<'a>(text: *const std::ffi::c_char) -> Option<&'a [u8]> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { std::ffi::CStr::from_ptr(text) }.to_bytes())
}

/// # Safety
/// `value` must stay as it is for `'a`, and a call must be in progress, since text may have to be converted.
#[inline]
unsafe fn stored<'a>(value: *mut libsqlite3_sys::sqlite3_value) -> Option<Stored<'a>> {
    use libsqlite3_sys as ffi;
    // SAFETY: the caller's promise. The length is asked after the pointer, as SQLite requires.
    unsafe {
        let bytes = |start: *const u8| match ffi::sqlite3_value_bytes(value) {
            0 => Some(&[][..]),
            len => (!start.is_null()).then(|| std::slice::from_raw_parts(start, len as usize)),
        };
        match ffi::sqlite3_value_type(value) {
            ffi::SQLITE_INTEGER => Some(Stored::Integer(ffi::sqlite3_value_int64(value))),
            ffi::SQLITE_FLOAT => Some(Stored::Real(ffi::sqlite3_value_double(value))),
            ffi::SQLITE_TEXT => bytes(ffi::sqlite3_value_text(value)).map(Stored::Text),
            ffi::SQLITE_BLOB => bytes(ffi::sqlite3_value_blob(value).cast()).map(Stored::Blob),
            _ => Some(Stored::Null),
        }
    }
}
