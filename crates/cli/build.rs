//! Links the binary so that it starts quickly, where the linker is known to allow that.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if !target.ends_with("-linux-gnu") || is_static {
        return;
    }
    // The tables of built-in types hold 30,000 pointers, and relocating them takes a third of a start.
    // A random address would hide nothing from a script, which can ask for `id(int)`.
    println!("cargo::rustc-link-arg-bins=-no-pie");
}
