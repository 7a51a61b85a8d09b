//! The system calls that have no safe wrapper, or none that takes what a script may pass. They serve
//! `os`, processes, sockets and `mmap`, which have no unsafe code of their own.

pub mod calls;
pub mod integers;
pub mod mapping;
pub mod spawn;

use std::io;

/// The outcome of a C function that fails by returning -1.
fn checked<T: PartialEq + From<i8>>(returned: T) -> io::Result<T> {
    if returned == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(returned) }
}
