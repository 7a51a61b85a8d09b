//! The backslash sequences of `unicode_escape` and `raw_unicode_escape`.

use vm_syntax::character_names;

use super::decode::Step;
use crate::{Buf, Result, StrBuilder, Vm};

pub(super) fn name_of(code: u32) -> Option<String> {
    character_names::name(char::from_u32(code)?)
}

pub(super) fn write(vm: &Vm, bytes: &mut Buf<u8>, code: u32) -> Result<()> {
    let mut escaped = StrBuilder::new(vm);
    escaped.push_escaped(code, None)?;
    bytes.extend_from_slice(vm, escaped.text().as_bytes())
}

/// Reads the sequence that starts with the backslash at the front of `data`.
pub(super) fn read(data: &[u8]) -> Step {
    let Some(&letter) = data.get(1) else { return Step::Incomplete("\\ at end of string") };
    if let Some(index) = b"\\'\"abfnrtv".iter().position(|&known| known == letter) {
        return Step::Code(b"\\'\"\x07\x08\x0C\n\r\t\x0B"[index].into(), 2);
    }
    match letter {
        b'\n' => Step::Nothing(2),
        b'0'..=b'7' => {
            let (code, len) = number(&data[1..], 8, 3);
            Step::Code(code, 1 + len)
        }
        b'x' | b'u' | b'U' => hexadecimal(data, "illegal Unicode character"),
        b'N' => named(data),
        _ => Step::Verbatim(1),
    }
}

pub(super) fn read_raw(data: &[u8]) -> Step {
    match data.get(1) {
        Some(b'u' | b'U') => hexadecimal(data, "\\Uxxxxxxxx out of range"),
        Some(b'\\') => Step::Verbatim(2),
        _ => Step::Verbatim(1),
    }
}

/// The value of the leading digits, at most `most` of them, and their number.
fn number(data: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = data.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
    digits.fold((0, 0), |(value, len), digit| (value * radix + digit, len + 1))
}

fn hexadecimal(data: &[u8], too_large: &'static str) -> Step {
    let (wanted, truncated) = match data[1] {
        b'x' => (2, "truncated \\xXX escape"),
        b'u' => (4, "truncated \\uXXXX escape"),
        _ => (8, "truncated \\UXXXXXXXX escape"),
    };
    match number(&data[2..], 16, wanted) {
        (_, len) if len < wanted && 2 + len == data.len() => Step::Incomplete(truncated),
        (_, len) if len < wanted => Step::Invalid(2 + len, truncated),
        (0x110000.., len) => Step::Invalid(2 + len, too_large),
        (code, len) => Step::Code(code, 2 + len),
    }
}

fn named(data: &[u8]) -> Step {
    const MALFORMED: &str = "malformed \\N character escape";
    if data.get(2).is_some_and(|&brace| brace != b'{') {
        return Step::Invalid(2, MALFORMED);
    }
    match memchr::memchr(b'}', data) {
        None => Step::Incomplete(MALFORMED),
        Some(3) => Step::Invalid(3, MALFORMED),
        Some(end) => match str::from_utf8(&data[3..end]).ok().and_then(character_names::character) {
            Some(character) => Step::Code(character.into(), end + 1),
            None => Step::Invalid(end + 1, "unknown Unicode character name"),
        },
    }
}
