//! The library modules.

mod abc;
mod array;
mod bisect;
mod dis;
mod gc;
mod itertools;
mod marshal;
mod math;
mod random;
mod template;
mod time;

use vm_runtime::{FrozenModule, NativeModule};

/// The modules written in Python, which the build script compiles.
pub static FROZEN_MODULES: &[FrozenModule] = include!(concat!(env!("OUT_DIR"), "/frozen.rs"));

/// The modules written in Rust, by name.
pub static NATIVE_MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &abc::MODULE,
    &array::MODULE,
    &bisect::MODULE,
    &dis::MODULE,
    &gc::MODULE,
    &itertools::MODULE,
    &marshal::MODULE,
    &math::MODULE,
    &random::MODULE,
    &template::MODULE,
    &time::MODULE,
    &vm_runtime::io::MODULE,
];
