//! Bytes as hexadecimal text.

use crate::types::text::strings::put;
use crate::{Buf, Bytes, BytesLike, Ref, Result, Str, Value, Vm, raise};

/// A separator, and the size of the groups that it parts: from the right, or the left if negative.
#[derive(Clone, Copy)]
pub(crate) struct Grouping(Option<(u8, i64)>);

impl Grouping {
    pub fn new(vm: &Vm, separator: Option<&Value>, size: i64) -> Result<Self> {
        if i32::try_from(size).is_err() {
            raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int");
        }
        let Some(separator) = separator else { return Ok(Self(None)) };
        if vm.len(separator)? != 1 {
            raise!(vm, VALUE_ERROR, "sep must be length 1.");
        }
        let text = separator.downcast::<Str>().map(|text| text.as_bytes());
        match text.or_else(|| separator.downcast::<Bytes>().map(|bytes| &***bytes)) {
            Some(&[ascii @ ..0x80]) => Ok(Self((size != 0).then_some((ascii, size)))),
            Some(_) => raise!(vm, VALUE_ERROR, "sep must be ASCII."),
            None => raise!(vm, TYPE_ERROR, "sep must be str or bytes."),
        }
    }
}

pub(crate) fn encode(vm: &Vm, data: &[u8], grouping: Grouping) -> Result<Ref<Str>> {
    let (separator, size) = grouping.0.unwrap_or((0, i64::MAX));
    let (from_right, size) = (size > 0, size.unsigned_abs() as usize);
    let separators = data.len().saturating_sub(1) / size;
    let (first, rest) =
        data.split_at(if from_right { data.len() - separators * size } else { size.min(data.len()) });
    Str::build(vm, data.len() * 2 + separators, |mut target| {
        for group in std::iter::once(first).chain(rest.chunks(size)) {
            let pairs = target.split_off_mut(..2 * group.len()).unwrap_or_default().as_chunks_mut().0;
            for (pair, byte) in pairs.iter_mut().zip(group) {
                *pair = [byte >> 4, byte & 15].map(|digit| digit + if digit < 10 { b'0' } else { b'a' - 10 });
            }
            // After the last group there is no room left, and nothing is written.
            put(&mut target, &[separator]);
        }
    })
}

pub(super) fn decode(vm: &Vm, source: &Value) -> Result<Buf<u8>> {
    if let Some(text) = source.downcast::<Str>() {
        return match text.as_bytes().iter().take_while(|_| !text.is_ascii()).position(|byte| !byte.is_ascii())
        {
            Some(position) => not_a_digit(vm, position),
            None => decode_digits(vm, text.as_bytes()),
        };
    }
    match BytesLike::of(vm, source)? {
        Some(digits) => decode_digits(vm, &digits.borrow()),
        None => {
            raise!(vm, TYPE_ERROR, "fromhex() argument must be str or bytes-like, not {}", source.type_name())
        }
    }
}

fn decode_digits(vm: &Vm, digits: &[u8]) -> Result<Buf<u8>> {
    vm.charge_bytes(digits.len())?;
    let (mut bytes, mut high) = (Buf::with_capacity(vm, digits.len() / 2)?, None);
    let value = |digit: u8| char::from(digit).to_digit(16);
    let pairs =
        digits.as_chunks().0.iter().map_while(|&[high, low]| Some((value(high)? << 4 | value(low)?) as u8));
    bytes.extend(vm, pairs)?;
    for (position, &digit) in digits.iter().enumerate().skip(2 * bytes.len()) {
        match (value(digit), high.take()) {
            (Some(low), Some(high)) => bytes.push(vm, (high << 4 | low) as u8)?,
            (Some(first), None) => high = Some(first),
            (None, None) if matches!(digit, 9..=13 | 32) => {}
            (None, _) => return not_a_digit(vm, position),
        }
    }
    if high.is_some() {
        raise!(vm, VALUE_ERROR, "fromhex() arg must contain an even number of hexadecimal digits");
    }
    Ok(bytes)
}

fn not_a_digit<T>(vm: &Vm, position: usize) -> Result<T> {
    raise!(vm, VALUE_ERROR, "non-hexadecimal number found in fromhex() arg at position {position}")
}
