//! The process's entry with glibc. Rust's own reads `/proc/self/maps` to find a stack that scripts do not run on,
//! which is a fifteenth of a start. This does the rest of what that does.

#![allow(unsafe_code)]

use std::fs::File;
use std::os::fd::AsRawFd;

// SAFETY: under `no_main`, nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // Writing to a closed pipe then fails, and does not kill the process.
    _ = signal_hook::flag::register(signal_hook::consts::SIGPIPE, <_>::default());
    // Or the first file that a script opened could take the place of a closed standard stream.
    while let Ok(nothing) = File::options().read(true).write(true).open("/dev/null")
        && nothing.as_raw_fd() <= 2
    {
        std::mem::forget(nothing);
    }
    std::process::exit(crate::start().into())
}
