//! `binascii`.

mod base64;
mod digits;
mod mail;

use vm_runtime::exceptions::{EXCEPTION, VALUE_ERROR};
use vm_runtime::{
    Bytes, BytesLike, Error, Exception, FromValue, NativeModule, Ref, Result, Str, Value, Vm, builtin_type,
    methods, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "binascii",
    doc: "Conversions between bytes and their spellings in ASCII.",
    functions: &[&FUNCTIONS, &base64::FUNCTIONS, &digits::FUNCTIONS, &mail::FUNCTIONS, &crate::zlib::CRC32],
    types: &[&ERROR, &INCOMPLETE],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// The text is not in the encoding.
    ERROR: Exception = "binascii.Error", base(VALUE_ERROR), flags(SUBCLASSABLE, DICT);
    /// More data is needed.
    INCOMPLETE: Exception = "binascii.Incomplete", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
}

fn malformed(vm: &Vm, message: &str) -> Error {
    vm.error_from(&ERROR, (message,))
}

/// An argument to decode: bytes, or a string of ASCII. Reading it once has been paid for.
struct Ascii(Ref<Bytes>);

impl FromValue<'_> for Ascii {
    const EXPECTED: &'static str = "bytes, buffer or ASCII string";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        let data = match (value.downcast::<Str>(), BytesLike::of(vm, value)?) {
            (Some(text), _) if text.is_ascii() => Bytes::new(vm, text.as_bytes())?,
            (Some(_), _) => raise!(vm, VALUE_ERROR, "string argument should contain only ASCII characters"),
            (_, Some(data)) => data.to_bytes(vm)?,
            _ => raise!(vm, TYPE_ERROR, "argument should be {}, not '{}'", Self::EXPECTED, value.type_name()),
        };
        vm.charge(data.len() / 8).map(|()| Some(Self(data)))
    }
}

fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

struct Functions;

#[methods(FUNCTIONS for "binascii")]
impl Functions {
    /// Two hexadecimal digits for each byte, with `sep` between groups of `bytes_per_sep`.
    #[name("hexlify")]
    #[name("b2a_hex")]
    #[signature("(data, sep=..., bytes_per_sep=1)")]
    fn hexlify(vm: &Vm, data: BytesLike, sep: Option<&Value>, bytes_per_sep: i64) -> Result<Value> {
        let data = data.to_bytes(vm)?;
        let digits = match sep {
            Some(sep) => vm.call_method(data.as_value(), "hex", [sep, &vm.int(bytes_per_sep)?])?,
            None => vm.call_method(data.as_value(), "hex", [])?,
        };
        vm.call_method(&digits, "encode", [])
    }

    /// The bytes that pairs of hexadecimal digits stand for.
    #[name("unhexlify")]
    #[name("a2b_hex")]
    fn unhexlify(vm: &Vm, hexstr: Ascii) -> Result<Ref<Bytes>> {
        let (pairs, []) = hexstr.0.as_chunks() else { return Err(malformed(vm, "Odd-length string")) };
        if !hexstr.0.iter().all(u8::is_ascii_hexdigit) {
            return Err(malformed(vm, "Non-hexadecimal digit found"));
        }
        Bytes::build(vm, pairs.len(), |room| {
            room.iter_mut()
                .zip(pairs)
                .for_each(|(byte, &[high, low])| *byte = hex_byte(high, low).unwrap_or(0));
        })
    }

    /// The 16-bit CRC-CCITT of `data`, going on from `crc`.
    fn crc_hqx(vm: &Vm, data: BytesLike, crc: &Value) -> Result<u32> {
        let start = crate::zlib::low_bits(vm, crc)? as u16;
        vm.charge(data.len())?;
        let step = |crc: u16, _| crc << 1 ^ ((crc >> 15) * 0x1021);
        Ok(data
            .borrow()
            .iter()
            .fold(start, |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, step))
            .into())
    }
}
