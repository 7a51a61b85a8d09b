//! Packs the binary's relocations where the C library can load them. The tables of built-in types hold
//! 30,000 pointers, and unpacked each costs 24 bytes that every start has to read.

use std::env;
use std::process::Command;

const FIRST_GLIBC_WITH_PACKING: [u32; 2] = [2, 36];

fn glibc_version() -> Option<Vec<u32>> {
    let printed = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    let version = str::from_utf8(&printed).ok()?.trim().strip_prefix("glibc ")?;
    version.split('.').map(|part| part.parse().ok()).collect()
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_for_this_machine = env::var("HOST") == env::var("TARGET");
    if is_for_this_machine && glibc_version().is_some_and(|it| it[..] >= FIRST_GLIBC_WITH_PACKING[..]) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}
