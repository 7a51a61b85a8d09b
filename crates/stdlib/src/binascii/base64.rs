//! Base64, with Python's tolerance for stray characters and its messages.

use vm_runtime::{Buf, Bytes, BytesLike, Ref, Result, Vm, methods};

use super::{Ascii, malformed};

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const NO_DIGIT: u8 = u8::MAX;

static VALUES: [u8; 256] = {
    let (mut values, mut value) = ([NO_DIGIT; 256], 0);
    while value < ALPHABET.len() {
        values[ALPHABET[value] as usize] = value as u8;
        value += 1;
    }
    values
};

/// Up to three bytes as four numbers of six bits.
pub(super) fn sextets(group: &[u8]) -> [u8; 4] {
    let bits = (0..3).fold(0, |bits, index| bits << 8 | u32::from(*group.get(index).unwrap_or(&0)));
    [18, 12, 6, 0].map(|shift| (bits >> shift & 63) as u8)
}

struct Functions;

#[methods(FUNCTIONS for "binascii")]
impl Functions {
    /// `data` as one line of Base64.
    #[signature("(data, /, *, newline=True)")]
    fn b2a_base64(vm: &Vm, data: BytesLike, newline: bool) -> Result<Ref<Bytes>> {
        vm.charge(data.len() / 8)?;
        Bytes::build(vm, data.len().div_ceil(3) * 4 + usize::from(newline), |room| {
            let (quads, ending) = room.as_chunks_mut::<4>();
            for (quad, group) in quads.iter_mut().zip(data.borrow().chunks(3)) {
                *quad = sextets(group).map(|value| ALPHABET[usize::from(value)]);
                quad[group.len() + 1..].fill(b'=');
            }
            ending.fill(b'\n');
        })
    }

    /// Decodes Base64. Whatever does not belong in it is passed over, unless in strict mode.
    #[signature("(data, /, *, strict_mode=False)")]
    fn a2b_base64(vm: &Vm, data: Ascii, is_strict: bool) -> Result<Ref<Bytes>> {
        let mut decoded = Buf::with_capacity(vm, data.0.len() / 4 * 3 + 2)?;
        let (mut bits, mut digits, mut pads) = (0u32, 0usize, 0);
        for (index, &letter) in data.0.iter().enumerate() {
            let (value, place) = (VALUES[usize::from(letter)], digits % 4);
            let fault = match letter {
                b'=' => {
                    pads += 1;
                    match place {
                        0 if index == 0 => "Leading padding not allowed",
                        1 if is_strict => break,
                        2.. if place + pads <= 4 => continue,
                        _ => "Excess padding not allowed",
                    }
                }
                _ if value == NO_DIGIT => "Only base64 data is allowed",
                _ if pads > 0 && is_strict && place + pads == 4 => "Excess data after padding",
                _ if pads > 0 && is_strict => "Discontinuous padding not allowed",
                _ => {
                    (bits, digits, pads) = (bits << 6 | u32::from(value), digits + 1, 0);
                    if place > 0 {
                        decoded.push(vm, (bits >> (6 - 2 * place)) as u8)?;
                    }
                    continue;
                }
            };
            if is_strict {
                return Err(malformed(vm, fault));
            }
        }
        match digits % 4 {
            1 => {
                let count =
                    format!("number of data characters ({digits}) cannot be 1 more than a multiple of 4");
                Err(malformed(vm, &format!("Invalid base64-encoded string: {count}")))
            }
            place @ 2.. if place + pads < 4 => Err(malformed(vm, "Incorrect padding")),
            _ => Bytes::new(vm, &decoded),
        }
    }
}
