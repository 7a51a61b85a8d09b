//! Integers to and from their digits, and the limit on how many there may be.

use std::cell::Cell;

use dashu_int::ops::{Abs, UnsignedAbs};

use super::big::{self, PIECE};
use super::{IBig, Integer, UBig};
use crate::types::numbers::number::{split_sign, without_underscores};
use crate::{Payload, Ref, Result, Str, StrBuilder, Text, Trace, Value, Vm, builtin_type, raise};

pub const DEFAULT_MAX_STR_DIGITS: usize = 4300;
/// No limit may be lower, so shorter numerals need no check.
const LEAST_LIMIT: usize = 640;
const ADVICE: &str = "use sys.set_int_max_str_digits() to increase the limit";

builtin_type! {
    DIGIT_LIMIT: DigitLimit = "digit_limit";
}

#[derive(Trace)]
struct DigitLimit(Cell<usize>);

impl Payload for DigitLimit {
    const NAME: &'static str = "digit_limit";
}

fn digit_limit(vm: &Vm) -> Result<Ref<DigitLimit>> {
    vm.state(|| vm.alloc(&DIGIT_LIMIT, DigitLimit(Cell::new(DEFAULT_MAX_STR_DIGITS))))
}

/// Zero means no limit.
pub fn max_str_digits(vm: &Vm) -> Result<usize> {
    Ok((*digit_limit(vm)?).0.get())
}

pub fn set_max_str_digits(vm: &Vm, limit: i64) -> Result<()> {
    if limit != 0 && limit < LEAST_LIMIT as i64 {
        raise!(vm, VALUE_ERROR, "maxdigits must be >= {LEAST_LIMIT} or 0");
    }
    (*digit_limit(vm)?).0.set(limit as usize);
    Ok(())
}

/// The limit, if that many digits are beyond it.
fn exceeded_limit(vm: &Vm, digits: usize) -> Result<Option<usize>> {
    let limit = if digits <= LEAST_LIMIT { 0 } else { max_str_digits(vm)? };
    Ok((limit != 0 && digits > limit).then_some(limit))
}

/// What `int(numeral, base)` gives. `None` if the numeral is malformed.
pub(super) fn parse(vm: &Vm, numeral: &[u8], base: u32) -> Result<Option<Value>> {
    let (is_negative, unsigned) = split_sign(numeral);
    let announced = match unsigned {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    };
    let (radix, digits) = match announced.filter(|&radix| base == 0 || base == radix) {
        Some(radix) => (radix, unsigned[2..].strip_prefix(b"_").unwrap_or(&unsigned[2..])),
        None if base != 0 => (base, unsigned),
        // As in source code, only zero may start with a zero.
        None if unsigned.starts_with(b"0") && unsigned.iter().any(|digit| !b"0_".contains(digit)) => {
            return Ok(None);
        }
        None => (10, unsigned),
    };
    without_underscores(vm, digits, u8::is_ascii_alphanumeric, |digits| {
        if !is_numeral(digits, radix) {
            return Ok(None);
        }
        let count = digits.len();
        if !radix.is_power_of_two()
            && let Some(limit) = exceeded_limit(vm, count)?
        {
            raise!(
                vm,
                VALUE_ERROR,
                "Exceeds the limit ({limit} digits) for integer string conversion: value has {count} digits; {ADVICE}"
            );
        }
        signed_value(vm, is_negative, digits, radix).map(Some)
    })
}

fn is_numeral(digits: &[u8], radix: u32) -> bool {
    !digits.is_empty() && digits.iter().all(|&digit| char::from(digit).is_digit(radix))
}

/// The value of bare digits in a radix from 2 to 36, however many they are. A minus sign may come first.
pub fn from_digits(vm: &Vm, digits: &str, radix: u32) -> Result<Value> {
    let (is_negative, digits) = digits.strip_prefix('-').map_or((false, digits), |rest| (true, rest));
    if !(2..=36).contains(&radix) || !is_numeral(digits.as_bytes(), radix) {
        raise!(vm, VALUE_ERROR, "invalid digits for base {radix}");
    }
    signed_value(vm, is_negative, digits.as_bytes(), radix)
}

fn signed_value(vm: &Vm, is_negative: bool, digits: &[u8], radix: u32) -> Result<Value> {
    let small = digits.iter().try_fold(0i64, |high, &digit| {
        high.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    });
    match small {
        Some(small) => vm.int(if is_negative { -small } else { small }),
        None => magnitude(vm, digits, radix).and_then(|big| vm.big_int(if is_negative { -big } else { big })),
    }
}

fn magnitude(vm: &Vm, digits: &[u8], radix: u32) -> Result<IBig> {
    let words = digits.len() / 12;
    if words <= PIECE / 4 {
        let _room = big::afford_product(vm, words, words)?;
        return Ok(UBig::from_str_radix(str::from_utf8(digits).unwrap_or_default(), radix)
            .unwrap_or_default()
            .into());
    }
    let _room = big::afford(vm, words)?;
    let (high, low) = digits.split_at(digits.len() / 2);
    let high = magnitude(vm, high, radix)?;
    let scaled = if radix.is_power_of_two() {
        high << (low.len() * radix.ilog2() as usize)
    } else {
        big::multiply(vm, &high, &big::power(vm, &radix.into(), low.len())?)?
    };
    Ok(scaled + magnitude(vm, low, radix)?)
}

/// Writes the digits at the end of `buffer`, and gives the position of the first.
#[inline(always)]
fn small_digits(buffer: &mut [u8], mut magnitude: u64, radix: u64) -> usize {
    let mut start = buffer.len();
    loop {
        start -= 1;
        buffer[start] = b"0123456789abcdef"[(magnitude % radix) as usize];
        magnitude /= radix;
        if magnitude == 0 {
            return start;
        }
    }
}

impl Integer<'_> {
    pub fn repr(self, vm: &Vm) -> Result<Ref<Str>> {
        let Self::Small(small) = self else { return self.prefixed(vm, "", 10) };
        let mut buffer = [b'-'; 24];
        let start = small_digits(&mut buffer, small.unsigned_abs(), 10) - usize::from(small < 0);
        Str::ascii(vm, &buffer[start..])
    }

    /// The sign, then `prefix`, then the digits.
    pub fn prefixed(self, vm: &Vm, prefix: &str, radix: u8) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        out.push(if self.is_negative() { "-" } else { "" })?;
        out.push(prefix)?;
        self.write_magnitude(vm, &mut out, radix)?;
        out.finish()
    }

    /// Writes the digits, in lower case and without a sign. The radix is 2, 8, 10 or 16.
    pub fn write_magnitude(self, vm: &Vm, out: &mut StrBuilder, radix: u8) -> Result<()> {
        let value = match self {
            Self::Big(big) => big,
            Self::Small(small) => {
                let (buffer, magnitude) = (&mut [0; 65], small.unsigned_abs());
                // Dividing by a constant is much quicker.
                let start = match radix {
                    10 => small_digits(buffer, magnitude, 10),
                    _ => small_digits(buffer, magnitude, radix.into()),
                };
                return out.push(Text::from_bytes(&buffer[start..]));
            }
        };
        let check = |digits| match exceeded_limit(vm, digits)? {
            Some(limit) if radix == 10 => {
                raise!(
                    vm,
                    VALUE_ERROR,
                    "Exceeds the limit ({limit} digits) for integer string conversion; {ADVICE}"
                )
            }
            _ => Ok(()),
        };
        check(least_digits(value, 10))?;
        let (_room, start) = (big::afford(vm, big::words(value))?, out.text().len());
        write_padded(vm, out, value.abs(), radix, 0)?;
        check(out.text().len() - start)
    }
}

fn least_digits(value: &IBig, radix: u8) -> usize {
    (big::bits(value).saturating_sub(1) as f64 / f64::from(radix).log2()) as usize
}

/// Writes at least `width` digits.
fn write_padded(vm: &Vm, out: &mut StrBuilder, value: IBig, radix: u8, width: usize) -> Result<()> {
    let words = big::words(&value);
    if words <= PIECE / 4 {
        let _room = big::afford_product(vm, words, words)?;
        let digits = value.unsigned_abs().in_radix(radix).to_string();
        out.push_repeated('0'.into(), width.saturating_sub(digits.len()))?;
        return out.push(&digits);
    }
    let _room = big::afford(vm, 2 * words)?;
    let low_digits = least_digits(&value, radix) / 2;
    let (high, low) = if radix == 10 {
        big::div_rem(vm, &value, &big::power(vm, &radix.into(), low_digits)?)?
    } else {
        let (low, high) = value.unsigned_abs().split_bits(low_digits * radix.ilog2() as usize);
        (high.into(), low.into())
    };
    write_padded(vm, out, high, radix, width.saturating_sub(low_digits))?;
    write_padded(vm, out, low, radix, low_digits)
}
