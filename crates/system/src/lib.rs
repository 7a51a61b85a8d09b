//! The library modules that make system calls of their own, on Linux. Each asks `Host::permit` before it
//! reaches anything that the host did not hand to it.

#![cfg(target_os = "linux")]

pub mod call;
pub mod descriptor;
pub mod poller;
mod select;
pub mod signal;

use vm_runtime::NativeModule;

/// The modules that any interpreter may import.
pub static MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &select::MODULE,
];

/// The modules that act on the whole process. They exist only for a host that permits `Request::Process`.
pub static PROCESS_MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &signal::MODULE,
];
