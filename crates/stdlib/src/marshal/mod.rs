//! `marshal`. Data is in CPython's format, so each reads the other's; code objects have a tag of their own.

mod read;
mod write;

use vm_runtime::{Bytes, BytesLike, Dict, NativeModule, Ref, Result, Value, Vm, methods};

pub static MODULE: NativeModule = NativeModule {
    name: "marshal",
    doc: "Turns simple values and code objects into bytes and back.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

const MAX_DEPTH: usize = 2000;
/// A long integer is stored in digits of this many bits.
const DIGIT_BITS: usize = 15;

mod tag {
    pub const END: u8 = b'0';
    pub const NONE: u8 = b'N';
    pub const FALSE: u8 = b'F';
    pub const TRUE: u8 = b'T';
    pub const STOP_ITERATION: u8 = b'S';
    pub const ELLIPSIS: u8 = b'.';
    pub const INT: u8 = b'i';
    pub const INT64: u8 = b'I';
    pub const LONG: u8 = b'l';
    pub const TEXT_FLOAT: u8 = b'f';
    pub const FLOAT: u8 = b'g';
    pub const TEXT_COMPLEX: u8 = b'x';
    pub const COMPLEX: u8 = b'y';
    pub const BYTES: u8 = b's';
    pub const STR: u8 = b'u';
    pub const INTERNED: u8 = b't';
    pub const ASCII: u8 = b'a';
    pub const ASCII_INTERNED: u8 = b'A';
    pub const SHORT_ASCII: u8 = b'z';
    pub const SHORT_ASCII_INTERNED: u8 = b'Z';
    pub const TUPLE: u8 = b'(';
    pub const SHORT_TUPLE: u8 = b')';
    pub const LIST: u8 = b'[';
    pub const DICT: u8 = b'{';
    pub const SET: u8 = b'<';
    pub const FROZENSET: u8 = b'>';
    pub const SLICE: u8 = b':';
    pub const REFERENCE: u8 = b'r';
    pub const CPYTHON_CODE: u8 = b'c';
    pub const CODE: u8 = b'v';
    /// Added to a tag when later references may name the object.
    pub const REMEMBERED: u8 = 0x80;
}

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    namespace.set_str(vm, "version", 5)
}

struct Marshal;

#[methods(FUNCTIONS for "marshal")]
impl Marshal {
    /// The bytes that stand for a value.
    #[signature("(value, version=5, /, *, allow_code=True)")]
    fn dumps(vm: &Vm, value: &Value, version: i64, allow_code: bool) -> Result<Ref<Bytes>> {
        write::write(vm, value, version, allow_code)
    }

    /// Writes a value to a binary file.
    #[signature("(value, file, version=5, /, *, allow_code=True)")]
    fn dump(vm: &Vm, value: &Value, file: &Value, version: i64, allow_code: bool) -> Result<Value> {
        vm.call_method(file, "write", [write::write(vm, value, version, allow_code)?.as_value()])
    }

    /// The first value in some bytes.
    #[signature("(bytes, /, *, allow_code=True)")]
    fn loads(vm: &Vm, data: &Value, allow_code: bool) -> Result<Value> {
        read::read(vm, read::Input::Memory(BytesLike::new(vm, data)?.to_bytes(vm)?), allow_code)
    }

    /// Reads the next value from a binary file.
    #[signature("(file, /, *, allow_code=True)")]
    fn load(vm: &Vm, file: &Value, allow_code: bool) -> Result<Value> {
        read::read(vm, read::Input::File(vm.attr(file, "read")?), allow_code)
    }
}
