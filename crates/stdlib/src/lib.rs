//! The library modules.

use vm_runtime::NativeModule;

/// The modules written in Rust, by name.
pub static NATIVE_MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
];
