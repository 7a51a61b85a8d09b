//! The library modules.

mod abc;
mod array;
mod ast;
mod asyncio;
mod atexit;
mod binascii;
mod bisect;
mod cmath;
mod collections;
mod compression;
mod contextvars;
mod csv;
mod datetime;
mod decimal;
mod dis;
mod functools;
mod gc;
mod hashlib;
mod heapq;
mod interpreters;
mod itertools;
mod json;
mod marshal;
mod math;
mod multibyte;
mod number_format;
mod operator;
pub mod os;
mod pickle;
mod pprint;
mod profiler;
mod random;
mod re;
mod structs;
mod template;
pub mod thread;
pub mod time;
mod tokenize;
mod tracemalloc;
mod unicodedata;
mod weakref;
mod xml;
mod zlib;

use vm_runtime::{FrozenModule, NativeModule};

/// `packed` is the length of the result, and then a raw deflate stream that starts from the library's dictionary.
fn inflate(packed: &[u8]) -> Option<Vec<u8>> {
    let (len, packed) = packed.split_first_chunk()?;
    let (mut stream, mut encoded) =
        (zlib_rs::Inflate::new(false, 15), vec![0; u32::from_le_bytes(*len) as usize]);
    stream.set_dictionary(include_bytes!(concat!(env!("OUT_DIR"), "/dictionary"))).ok()?;
    let outcome = stream.decompress(packed, &mut encoded, zlib_rs::InflateFlush::Finish);
    (outcome == Ok(zlib_rs::Status::StreamEnd)).then_some(encoded)
}

/// The modules written in Python, which the build script compiles.
pub static FROZEN_MODULES: &[FrozenModule] = include!(concat!(env!("OUT_DIR"), "/frozen.rs"));

/// The modules written in Rust, by name.
pub static NATIVE_MODULES: &[&NativeModule] = &[
    // Sorted, one to a line.
    &abc::MODULE,
    &array::MODULE,
    &ast::MODULE,
    &asyncio::MODULE,
    &atexit::MODULE,
    &binascii::MODULE,
    &bisect::MODULE,
    &cmath::MODULE,
    &collections::MODULE,
    &compression::MODULE,
    #[cfg(feature = "zstd")]
    &compression::zstd::MODULE,
    &contextvars::MODULE,
    &csv::MODULE,
    &datetime::MODULE,
    &decimal::MODULE,
    &dis::MODULE,
    &functools::MODULE,
    &gc::MODULE,
    &hashlib::MODULE,
    &heapq::MODULE,
    &interpreters::MODULE,
    &itertools::MODULE,
    &json::MODULE,
    &marshal::MODULE,
    &math::MODULE,
    &multibyte::MODULE,
    &number_format::MODULE,
    &operator::MODULE,
    &operator::NATIVE_MODULE,
    &os::MODULE,
    &pickle::MODULE,
    &pprint::MODULE,
    &profiler::MODULE,
    &random::MODULE,
    &re::MODULE,
    &structs::MODULE,
    &template::MODULE,
    &thread::MODULE,
    &thread::queue::MODULE,
    &time::MODULE,
    &tokenize::MODULE,
    &tracemalloc::MODULE,
    &unicodedata::MODULE,
    &vm_runtime::codecs::MODULE,
    &vm_runtime::IMPORT_MODULE,
    &vm_runtime::io::MODULE,
    &vm_runtime::report::MODULE,
    &weakref::MODULE,
    &xml::MODULE,
    &zlib::MODULE,
];
