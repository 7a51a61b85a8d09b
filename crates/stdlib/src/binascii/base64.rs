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
#[inline(always)]
pub(super) fn sextets(group: &[u8]) -> [u8; 4] {
    let bits = (0..3).fold(0, |bits, index| bits << 8 | u32::from(*group.get(index).unwrap_or(&0)));
    [18, 12, 6, 0].map(|shift| (bits >> shift & 63) as u8)
}

/// Decodes groups of four digits until anything else comes, and gives how many digits that was.
fn whole_groups(vm: &Vm, text: &[u8], decoded: &mut Buf<u8>) -> Result<usize> {
    let mut taken = 0;
    for block in text.as_chunks::<4>().0.chunks(64) {
        let (mut room, mut count) = ([[0; 3]; 64], 0);
        for (quad, group) in block.iter().zip(&mut room) {
            let [a, b, c, d] = quad.map(|letter| VALUES[usize::from(letter)]);
            if a | b | c | d == NO_DIGIT {
                break;
            }
            (*group, count) = ([a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d], count + 1);
        }
        decoded.extend_from_slice(vm, room[..count].as_flattened())?;
        taken += 4 * count;
        if count < block.len() {
            break;
        }
    }
    Ok(taken)
}

struct Functions;

#[methods(FUNCTIONS for "binascii")]
impl Functions {
    /// `data` as one line of Base64.
    #[signature("(data, /, *, newline=True)")]
    fn b2a_base64(vm: &Vm, data: BytesLike, newline: bool) -> Result<Ref<Bytes>> {
        vm.charge(data.len() / 8)?;
        Bytes::build(vm, data.len().div_ceil(3) * 4 + usize::from(newline), |room| {
            let (data, (quads, ending)) = (data.borrow(), room.as_chunks_mut::<4>());
            let ((groups, rest), spell) = (data.as_chunks::<3>(), |value: u8| ALPHABET[usize::from(value)]);
            quads.iter_mut().zip(groups).for_each(|(quad, group)| *quad = sextets(group).map(spell));
            if let Some(quad) = quads.get_mut(groups.len()) {
                *quad = sextets(rest).map(spell);
                quad[rest.len() + 1..].fill(b'=');
            }
            ending.fill(b'\n');
        })
    }

    /// Decodes Base64. Whatever does not belong in it is passed over, unless in strict mode.
    #[signature("(data, /, *, strict_mode=False)")]
    fn a2b_base64(vm: &Vm, data: Ascii, is_strict: bool) -> Result<Ref<Bytes>> {
        let mut decoded = Buf::with_capacity(vm, data.0.len() / 4 * 3 + 2)?;
        let (mut bits, mut digits, mut pads, mut next) = (0u32, 0usize, 0, 0);
        loop {
            if digits.is_multiple_of(4) && pads == 0 {
                let taken = whole_groups(vm, &data.0[next..], &mut decoded)?;
                (next, digits) = (next + taken, digits + taken);
            }
            let (index, Some(&letter)) = (next, data.0.get(next)) else { break };
            next += 1;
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
