//! Packs the binary's relocations, where the C library can read them. The tables of built-in types hold tens of
//! thousands of pointers, each of which would take 24 bytes otherwise.

use std::env;
use std::process::Command;

/// The first glibc that knows packed relocations.
const GLIBC: (u32, u32) = (2, 36);

/// That of the machine that is building.
fn glibc_version() -> Option<(u32, u32)> {
    let printed =
        String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = printed.trim().strip_prefix("glibc ")?.split('.').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_for_here =
        env::var("TARGET").is_ok_and(|it| it.ends_with("-linux-gnu") && Ok(it) == env::var("HOST"));
    if is_for_here && glibc_version().is_some_and(|version| version >= GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}
