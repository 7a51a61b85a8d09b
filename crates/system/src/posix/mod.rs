//! `_posix`: `os` for a script that owns the process. Where `_os` has a function too, this one is the system's call
//! with nothing between, and takes descriptors and `dir_fd`. A name that starts with `_` is finished in Python.

mod accounts;
mod constants;
mod descriptors;
mod paths;
mod process;

use vm_runtime::NativeModule;

pub static MODULE: NativeModule = NativeModule {
    name: "_posix",
    doc: "The system's calls, for a script that acts as the process.",
    functions: &[
        &accounts::FUNCTIONS,
        &constants::FUNCTIONS,
        &crate::raw::integers::FUNCTIONS,
        &descriptors::FUNCTIONS,
        &paths::FUNCTIONS,
        &process::FUNCTIONS,
    ],
    types: &[],
    populate: constants::of_os,
};
