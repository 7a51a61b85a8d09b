//! The built-in text encodings and error handlers.

mod decode;
mod encode;
mod escape;
mod registry;
mod single_byte;

pub use registry::MODULE;

use self::registry::Registered;
use self::single_byte::{TABLES, Table};
use crate::{Ref, Result, Str, Vm, raise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    /// Native order after a byte order mark. In decoding, the mark decides.
    Marked,
    Little,
    Big,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Codec {
    #[default]
    Utf8,
    Utf8Sig,
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    Ascii,
    Latin1,
    /// A position in `TABLES`.
    SingleByte(u8),
    UnicodeEscape,
    RawUnicodeEscape,
    /// One that the `codecs` module found.
    Registered(Registered),
}

/// Each codec's name as errors give it, and the names it is found by, in their normal form.
const CODECS: &[(Codec, &str, &str)] = &[
    (Codec::Utf8, "utf-8", "utf_8 utf8 u8 utf utf8_ucs2 utf8_ucs4 cp65001"),
    (
        Codec::Ascii,
        "ascii",
        "ascii us_ascii us 646 ansi_x3.4_1968 ansi_x3_4_1968 ansi_x3.4_1986 cp367 csascii ibm367 iso646_us \
         iso_646.irv_1991 iso_ir_6",
    ),
    (
        Codec::Latin1,
        "latin-1",
        "iso8859_1 latin_1 latin1 iso_8859_1 latin l1 8859 iso8859 cp819 csisolatin1 ibm819 iso_8859_1_1987 \
         iso_ir_100 charmap",
    ),
    (Codec::Utf8Sig, "utf-8", "utf_8_sig"),
    (Codec::Utf16(ByteOrder::Marked), "utf-16", "utf_16 utf16 u16"),
    (Codec::Utf16(ByteOrder::Little), "utf-16-le", "utf_16_le utf_16le unicodelittleunmarked"),
    (Codec::Utf16(ByteOrder::Big), "utf-16-be", "utf_16_be utf_16be unicodebigunmarked"),
    (Codec::Utf32(ByteOrder::Marked), "utf-32", "utf_32 utf32 u32"),
    (Codec::Utf32(ByteOrder::Little), "utf-32-le", "utf_32_le utf_32le"),
    (Codec::Utf32(ByteOrder::Big), "utf-32-be", "utf_32_be utf_32be"),
    (Codec::UnicodeEscape, "unicodeescape", "unicode_escape"),
    (Codec::RawUnicodeEscape, "rawunicodeescape", "raw_unicode_escape"),
];

const BYTE_ORDER_MARK: u32 = 0xFEFF;

impl ByteOrder {
    const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };
}

impl Codec {
    /// Case does not matter, and any run of punctuation counts as an underscore.
    pub fn find(name: &str) -> Option<Self> {
        match name {
            "utf-8" | "utf8" => return Some(Self::Utf8),
            "ascii" => return Some(Self::Ascii),
            "latin-1" | "latin1" => return Some(Self::Latin1),
            _ if name.len() > 100 => return None,
            _ => {}
        }
        let (mut room, mut len) = ([0; 101], 0);
        for word in
            name.split(|it: char| !it.is_ascii_alphanumeric() && it != '.').filter(|it| !it.is_empty())
        {
            room[len..len + word.len()].copy_from_slice(word.as_bytes());
            room[len + word.len()] = b'_';
            len += word.len() + 1;
        }
        room.make_ascii_lowercase();
        let wanted = &room[..len.checked_sub(1)?];
        let is_among = |aliases: &[u8]| {
            let is_gap = |at: usize| aliases.get(at).is_none_or(|&byte| byte == b' ');
            let is_at = |at: usize| {
                is_gap(at.wrapping_sub(1)) && aliases[at..].starts_with(wanted) && is_gap(at + wanted.len())
            };
            // The last character tells names apart better than the first.
            memchr::memchr_iter(wanted[wanted.len() - 1], aliases)
                .filter_map(|end| (end + 1).checked_sub(wanted.len()))
                .any(is_at)
        };
        Self::all().find(|(_, aliases)| is_among(aliases.as_bytes())).map(|entry| entry.0)
    }

    /// Each built-in codec with its names.
    fn all() -> impl Iterator<Item = (Self, &'static str)> {
        let tables = TABLES.iter().zip(0..).map(|(table, index)| (Self::SingleByte(index), table.names));
        CODECS.iter().map(|entry| (entry.0, entry.2)).chain(tables)
    }

    pub fn named(vm: &Vm, name: &str) -> Result<Self> {
        match Self::find(name) {
            _ if name.contains('\0') => raise!(vm, VALUE_ERROR, "embedded null character"),
            Some(codec) => Ok(codec),
            None => Registered::named(vm, name).map(Self::Registered),
        }
    }

    #[inline]
    pub fn named_or_utf8(vm: &Vm, name: Option<&str>) -> Result<Self> {
        name.map_or(Ok(Self::Utf8), |name| Self::named(vm, name))
    }

    fn error_name(self) -> &'static str {
        CODECS.iter().find(|entry| entry.0 == self).map_or("charmap", |entry| entry.1)
    }

    /// The codec for what follows the start of a stream, where no byte order mark belongs.
    pub fn unmarked(self) -> Self {
        match self {
            Self::Utf8Sig => Self::Utf8,
            Self::Utf16(ByteOrder::Marked) => Self::Utf16(ByteOrder::NATIVE),
            Self::Utf32(ByteOrder::Marked) => Self::Utf32(ByteOrder::NATIVE),
            Self::Registered(codec) => Self::Registered(codec.midway()),
            other => other,
        }
    }

    /// Whether ASCII text and its encoding are the same bytes.
    #[inline]
    pub fn extends_ascii(self) -> bool {
        matches!(self, Self::Utf8 | Self::Ascii | Self::Latin1 | Self::SingleByte(_))
    }

    /// The size of a code unit, and whether its high byte comes first.
    fn unit(self) -> (usize, bool) {
        match self.unmarked() {
            Self::Utf16(order) => (2, order == ByteOrder::Big),
            Self::Utf32(order) => (4, order == ByteOrder::Big),
            _ => (1, false),
        }
    }
}

fn table(index: u8) -> &'static Table {
    &TABLES[usize::from(index)]
}

/// `bytes.decode`.
pub fn decode(vm: &Vm, data: &[u8], encoding: Option<&str>, errors: Option<&str>) -> Result<Ref<Str>> {
    if data.is_empty() {
        return Ok(Str::empty());
    }
    Codec::named_or_utf8(vm, encoding)?.decode(vm, data, errors.unwrap_or("strict"))
}

/// What to do with something that cannot be converted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handler {
    Strict,
    Ignore,
    Replace,
    BackslashReplace,
    XmlCharRefReplace,
    NameReplace,
    SurrogateEscape,
    SurrogatePass,
    /// Any other name, which is left to the `codecs` module.
    Registered,
}

impl Handler {
    /// Asked only once there is an error, so that a wrong name goes unnoticed until then.
    fn named(name: &str) -> Self {
        match name {
            "strict" => Self::Strict,
            "ignore" => Self::Ignore,
            "replace" => Self::Replace,
            "backslashreplace" => Self::BackslashReplace,
            "xmlcharrefreplace" => Self::XmlCharRefReplace,
            "namereplace" => Self::NameReplace,
            "surrogateescape" => Self::SurrogateEscape,
            "surrogatepass" => Self::SurrogatePass,
            _ => Self::Registered,
        }
    }
}
