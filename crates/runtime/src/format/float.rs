//! The decimal digits of a float, in each notation.

use super::layout::Numeral;
use super::spec::Spec;
use crate::{Ref, Result, Str, StrBuilder, Text, Vm, raise};

/// No float has a nonzero digit beyond this place.
const MAX_DIGITS: usize = 1100;
/// `repr` writes magnitudes in this range without an exponent, as does the library.
const PLAIN_RANGE: std::ops::Range<f64> = 1e-4..1e16;

pub fn repr(vm: &Vm, value: f64) -> Result<Ref<Str>> {
    if PLAIN_RANGE.contains(&value.abs()) {
        return Str::ascii(vm, ryu::Buffer::new().format_finite(value).as_bytes());
    }
    let mut out = StrBuilder::new(vm);
    write(vm, &mut out, value, &Spec::PLAIN, true)?;
    out.finish()
}

/// With `marks_whole`, a whole number without a type in its specification ends in `.0`.
pub(super) fn write(vm: &Vm, out: &mut StrBuilder, value: f64, spec: &Spec, marks_whole: bool) -> Result<()> {
    if spec.precision.is_some_and(|precision| precision > i32::MAX as usize) {
        raise!(vm, VALUE_ERROR, "precision too big");
    }
    let magnitude = if spec.kind == Some('%') { value.abs() * 100.0 } else { value.abs() };
    let is_upper = spec.kind.is_some_and(|kind| kind.is_ascii_uppercase());
    let mut body = StrBuilder::new(vm);
    match spec.kind {
        _ if magnitude.is_nan() => body.push(if is_upper { "NAN" } else { "nan" })?,
        _ if magnitude.is_infinite() => body.push(if is_upper { "INF" } else { "inf" })?,
        Some('f' | 'F' | '%') => write_fixed(&mut body, magnitude, spec)?,
        _ => write_significant(&mut body, magnitude, spec, marks_whole && spec.kind.is_none())?,
    }
    if spec.kind == Some('%') {
        body.push("%")?;
    }
    let text = body.text().as_bytes();
    let shows_zero = || magnitude.is_finite() && !text.iter().any(|digit| matches!(digit, b'1'..=b'9'));
    let is_negative =
        value.is_sign_negative() && !value.is_nan() && !(spec.drops_negative_zero && shows_zero());
    let (whole, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    spec.write_numeral(vm, out, &Numeral { is_negative, prefix: "", whole, rest })
}

fn write_zeros(out: &mut StrBuilder, count: usize) -> Result<()> {
    if count == 0 { Ok(()) } else { out.push_repeated('0'.into(), count) }
}

/// The magnitude times ten to the power of `places`, rounded half to even, if two words can work that out exactly.
fn scaled(magnitude: f64, places: usize) -> Option<u64> {
    let (exponent, fraction) = (magnitude.to_bits() >> 52, magnitude.to_bits() & ((1 << 52) - 1));
    let shift = 1075u64.checked_sub(exponent).filter(|shift| (1..128).contains(shift))?;
    let exact = u128::from(fraction | 1 << 52) * u128::from(10u64.checked_pow(places.try_into().ok()?)?);
    let is_odd = exact >> shift & 1;
    ((exact + (1 << (shift - 1)) - 1 + is_odd) >> shift).try_into().ok()
}

/// Writes a number with a point before its last `places` digits, of which there are at most 19.
fn write_scaled(out: &mut StrBuilder, mut scaled: u64, places: usize) -> Result<()> {
    let mut text = [b'.'; 24];
    let (mut start, mut written) = (text.len(), 0);
    while scaled != 0 || written <= places {
        start -= 1 + usize::from(places > 0 && written == places);
        written += 1;
        text[start] = b'0' + (scaled % 10) as u8;
        scaled /= 10;
    }
    out.push(Text::from_bytes(&text[start..]))
}

fn write_fixed(out: &mut StrBuilder, magnitude: f64, spec: &Spec) -> Result<()> {
    let places = spec.precision.unwrap_or(6);
    match scaled(magnitude, places) {
        Some(scaled) => write_scaled(out, scaled, places)?,
        None => write!(out, "{magnitude:.*}", places.min(MAX_DIGITS))?,
    }
    write_zeros(out, places.saturating_sub(MAX_DIGITS))?;
    out.push(if places == 0 && spec.alternate { "." } else { "" })
}

/// The digits without trailing zeros, rounded to `count` or else as few as identify the float, and
/// the power of ten of the first.
fn significant_digits(magnitude: f64, count: Option<usize>) -> (String, i64) {
    let mut text = match count {
        _ if magnitude == 0.0 => return ("0".to_owned(), 0),
        Some(count) => format!("{magnitude:.*e}", count.min(MAX_DIGITS) - 1),
        None => ryu::Buffer::new().format_finite(magnitude).to_owned(),
    };
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (point, exponent) = (mantissa.find('.').unwrap_or(mantissa.len()), exponent.parse().unwrap_or(0));
    text.truncate(mantissa.len());
    text.retain(|character| character != '.');
    let leading_zeros = text.drain(..text.len() - text.trim_start_matches('0').len()).count();
    text.truncate(text.trim_end_matches('0').len());
    (text, exponent + point as i64 - leading_zeros as i64 - 1)
}

/// The `e` and `g` types, and the default.
fn write_significant(out: &mut StrBuilder, magnitude: f64, spec: &Spec, marks_whole: bool) -> Result<()> {
    let always_scientific = matches!(spec.kind, Some('e' | 'E'));
    let count = spec
        .precision
        .or(spec.kind.map(|_| 6))
        .map(|precision| (precision + usize::from(always_scientific)).max(1));
    let (digits, exponent) = significant_digits(magnitude, count);
    let shown = count.filter(|_| always_scientific || spec.alternate).unwrap_or(digits.len());
    let limit = count.map_or(16, |count| count as i64 - i64::from(marks_whole));
    let is_scientific = always_scientific || !(-4..limit).contains(&exponent);

    let whole_len = if is_scientific { 1 } else { (exponent + 1).max(0) as usize };
    let (whole, fraction) = digits.split_at(whole_len.min(digits.len()));
    out.push(whole)?;
    write_zeros(out, whole_len.max(1) - whole.len())?;
    let fraction_len = shown.saturating_sub(whole_len).max(usize::from(marks_whole && !is_scientific));
    if fraction_len > 0 || spec.alternate {
        out.push(".")?;
    }
    if whole_len == 0 {
        write_zeros(out, (-1 - exponent) as usize)?;
    }
    out.push(fraction)?;
    write_zeros(out, fraction_len - fraction.len())?;
    if is_scientific {
        write!(out, "{}{exponent:+03}", if matches!(spec.kind, Some('E' | 'G')) { 'E' } else { 'e' })?;
    }
    Ok(())
}
