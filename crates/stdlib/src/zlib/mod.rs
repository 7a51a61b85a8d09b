//! `zlib`.

mod compress;
mod decompress;

use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{
    BinaryOp, Buf, BytesLike, Dict, Error, Exception, NativeModule, Result, Value, Vm, builtin_type, methods,
};

pub static MODULE: NativeModule = NativeModule {
    name: "zlib",
    doc: "Deflate compression, raw or in the zlib and gzip formats.",
    functions: &[&ADLER32, &CRC32, &compress::FUNCTIONS, &decompress::FUNCTIONS],
    types: &[&ERROR],
    populate,
};

builtin_type! {
    /// The data or the options are not valid.
    ERROR: Exception = "zlib.error", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
}

/// The most that is read or written between two looks at the limits.
pub(crate) const STRIDE: usize = 1 << 16;

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let numbered = [
        "Z_DEFAULT_STRATEGY Z_FILTERED Z_HUFFMAN_ONLY Z_RLE Z_FIXED",
        "Z_NO_FLUSH Z_PARTIAL_FLUSH Z_SYNC_FLUSH Z_FULL_FLUSH Z_FINISH Z_BLOCK Z_TREES",
        "Z_NO_COMPRESSION Z_BEST_SPEED",
    ];
    let others = [
        ("Z_BEST_COMPRESSION", 9),
        ("Z_DEFAULT_COMPRESSION", -1),
        ("DEFLATED", 8),
        ("DEF_MEM_LEVEL", 8),
        ("DEF_BUF_SIZE", 16384),
        ("MAX_WBITS", 15),
    ];
    let mut all = numbered.into_iter().flat_map(|names| names.split(' ').zip(0..)).chain(others);
    all.try_for_each(|(name, value): (_, i32)| namespace.set_str(vm, name, value))?;
    ["ZLIB_VERSION", "ZLIB_RUNTIME_VERSION"]
        .iter()
        .try_for_each(|name| namespace.set_str(vm, name, "1.3.0-zlib-rs"))
}

fn failure(vm: &Vm, message: &str) -> Error {
    vm.error_from(&ERROR, (message,))
}

/// Lends `fill` at most `most` more bytes on the end of `output`, and keeps as many as it says it wrote.
/// Also returns whether that was all of them.
pub(crate) fn fill_more<T>(
    vm: &Vm,
    output: &mut Buf<u8>,
    most: usize,
    fill: impl FnOnce(&mut [u8]) -> (usize, T),
) -> Result<(bool, T)> {
    let start = output.len();
    let room = start.clamp(1024, STRIDE).min(most);
    output.resize(vm, start + room, 0)?;
    let (written, outcome) = fill(&mut output[start..]);
    output.truncate(start + written);
    vm.charge(10 + written / 16).map(|()| (written == room, outcome))
}

/// Any integer, as the value that a checksum goes on from.
pub(crate) fn low_bits(vm: &Vm, value: &Value) -> Result<u32> {
    Ok(vm.to_i64(&vm.binary(BinaryOp::And, &vm.index(value)?, &vm.int(u32::MAX.into())?)?)? as u32)
}

struct Adler;

#[methods(ADLER32 for "zlib")]
impl Adler {
    /// The Adler-32 checksum of `data`, going on from `value`.
    fn adler32(vm: &Vm, data: BytesLike, value: Option<&Value>) -> Result<u32> {
        let start = value.map_or(Ok(1), |value| low_bits(vm, value))?;
        vm.charge_bytes(data.len()).map(|()| zlib_rs::adler32::adler32(start, &data.borrow()))
    }
}

struct Crc;

#[methods(CRC32 for "zlib")]
impl Crc {
    /// The CRC-32 of `data`, going on from `value`.
    fn crc32(vm: &Vm, data: BytesLike, value: Option<&Value>) -> Result<u32> {
        let start = value.map_or(Ok(0), |value| low_bits(vm, value))?;
        vm.charge_bytes(data.len()).map(|()| zlib_rs::crc32::crc32(start, &data.borrow()))
    }
}
