//! `_json`: reading and writing JSON.

mod decode;
mod encode;

use vm_runtime::NativeModule;

pub static MODULE: NativeModule = NativeModule {
    name: "_json",
    doc: "The native parts of json.",
    functions: &[&decode::FUNCTIONS, &encode::FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};
