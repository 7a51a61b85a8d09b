//! The library modules.

mod array;
mod bisect;
mod itertools;

use vm_runtime::NativeModule;

/// The modules written in Rust, by name.
pub static NATIVE_MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &array::MODULE,
    &bisect::MODULE,
    &itertools::MODULE,
    &vm_runtime::io::MODULE,
];
