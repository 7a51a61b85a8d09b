//! The library modules that make system calls of their own, on Linux. Each asks `Host::permit` before it
//! reaches anything that the host did not hand to it.

#![cfg(target_os = "linux")]
// For the one thread-local, in `sqlite/raw/call.rs`. Clippy heeds this only at the crate's root.
#![cfg_attr(feature = "sqlite", allow(clippy::disallowed_macros))]

pub mod call;
mod clocks;
pub mod descriptor;
mod mmap;
pub mod poller;
mod posix;
mod process;
#[allow(unsafe_code)]
mod raw;
mod select;
pub mod signal;
pub mod socket;
#[cfg(feature = "sqlite")]
mod sqlite;
#[cfg(feature = "tls")]
mod tls;

use vm_runtime::NativeModule;

/// The modules that any interpreter may import.
pub static MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &process::MODULE,
    &select::MODULE,
    &socket::MODULE,
    #[cfg(feature = "sqlite")]
    &sqlite::MODULE,
    #[cfg(feature = "tls")]
    &tls::MODULE,
];

/// The modules that act on the whole process. They exist only for a host that has a `ProcessClaim`.
pub static PROCESS_MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &clocks::MODULE,
    &mmap::MODULE,
    &posix::MODULE,
    &signal::MODULE,
];
