//! Uuencoding and quoted-printable.

use vm_runtime::{Buf, Bytes, BytesLike, Ref, Result, Vm, methods};

use super::base64::sextets;
use super::{Ascii, hex_byte, malformed};

const MAX_LINE: usize = 76;

struct Functions;

#[methods(FUNCTIONS for "binascii")]
impl Functions {
    /// At most 45 bytes as a uuencoded line. `backtick` writes zeros as that in place of a space.
    #[signature("(data, /, *, backtick=False)")]
    fn b2a_uu(vm: &Vm, data: BytesLike, backtick: bool) -> Result<Ref<Bytes>> {
        let data = data.borrow();
        if data.len() > 45 {
            return Err(malformed(vm, "At most 45 bytes at once"));
        }
        let values = [data.len() as u8].into_iter().chain(data.chunks(3).flat_map(sextets));
        let letters = values.map(|value| if backtick && value == 0 { b'`' } else { b' ' + value });
        Bytes::new(vm, &Vec::from_iter(letters.chain([b'\n'])))
    }

    /// Decodes a uuencoded line.
    fn a2b_uu(vm: &Vm, data: Ascii) -> Result<Ref<Bytes>> {
        let value = |letter: u8| letter.wrapping_sub(b' ') & 63;
        let (len, letters) =
            data.0.split_first().map_or((0, &[][..]), |(&len, rest)| (value(len).into(), rest));
        let (mut letters, mut decoded, mut bits, mut count) = (letters.iter(), Vec::new(), 0u32, 0);
        while decoded.len() < len {
            let sextet = match letters.next() {
                None | Some(b'\n' | b'\r') => 0,
                Some(&letter @ b' '..=b'`') => value(letter),
                Some(_) => return Err(malformed(vm, "Illegal char")),
            };
            (bits, count) = (bits << 6 | u32::from(sextet), count + 6);
            if count >= 8 {
                count -= 8;
                decoded.push((bits >> count) as u8);
            }
        }
        if letters.any(|letter| !b" `\r\n".contains(letter)) {
            return Err(malformed(vm, "Trailing garbage"));
        }
        Bytes::new(vm, &decoded)
    }

    /// Decodes quoted-printable. In a `header`, an underscore is a space.
    #[signature("(data, header=False)")]
    fn a2b_qp(vm: &Vm, data: Ascii, header: bool) -> Result<Ref<Bytes>> {
        let (mut rest, mut decoded) = (&data.0[..], Buf::new());
        loop {
            let (byte, len) = match *rest {
                [] | [b'='] => return Bytes::new(vm, &decoded),
                [b'=', b'\n' | b'\r', ..] => {
                    (None, memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1))
                }
                [b'=', b'=', ..] => (Some(b'='), 2),
                [b'=', high, low, ..] if let Some(byte) = hex_byte(high, low) => (Some(byte), 3),
                [b'_', ..] if header => (Some(b' '), 1),
                [byte, ..] => (Some(byte), 1),
            };
            decoded.extend(vm, byte)?;
            rest = &rest[len..];
        }
    }

    /// Encodes as quoted-printable. Line endings are kept if `istext`.
    #[signature("(data, quotetabs=False, istext=True, header=False)")]
    fn b2a_qp(vm: &Vm, data: BytesLike, quotetabs: bool, istext: bool, header: bool) -> Result<Ref<Bytes>> {
        vm.charge(data.len())?;
        let (data, mut encoded, mut column) = (data.borrow(), Buf::new(), 0);
        let uses_return = memchr::memchr(b'\n', &data).is_some_and(|end| data[..end].ends_with(b"\r"));
        let ending: &[u8] = if uses_return { b"\r\n" } else { b"\n" };
        for (index, &byte) in data.iter().enumerate() {
            let rest = &data[index + 1..];
            let ends_line = rest.is_empty() || istext && matches!(rest, [b'\n', ..] | [b'\r', b'\n', ..]);
            let is_quoted = match byte {
                b'\r' if istext && rest.starts_with(b"\n") => continue,
                b'\n' if istext => {
                    column = 0;
                    encoded.extend_from_slice(vm, ending)?;
                    continue;
                }
                b'\r' => !istext,
                b' ' | b'\t' => quotetabs || rest.is_empty() || ends_line && !(header && byte == b' '),
                b'.' => column == 0 && matches!(rest, [] | [b'\n' | b'\r' | 0, ..]),
                b'_' => header,
                _ => byte == b'=' || !byte.is_ascii_graphic(),
            };
            let width = if is_quoted { 3 } else { 1 };
            if column + width >= MAX_LINE && (is_quoted || !matches!(rest, [] | [b'\n', ..])) {
                encoded.push(vm, b'=')?;
                encoded.extend_from_slice(vm, ending)?;
                column = 0;
            }
            column += width;
            match is_quoted {
                true => encoded.extend_from_slice(vm, format!("={byte:02X}").as_bytes())?,
                false => encoded.push(vm, if header && byte == b' ' { b'_' } else { byte })?,
            }
        }
        Bytes::new(vm, &encoded)
    }
}
