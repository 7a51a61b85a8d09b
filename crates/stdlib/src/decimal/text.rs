//! Numbers to and from text.

use vm_runtime::types::text::str::unicode;
use vm_runtime::{Buf, Ref, Result, Str, Text, Vm, raise};

use super::natural::Natural;
use super::number::{Kind, Number, VAST_EXPONENT};
use super::rounding::{Calculation, MAX_PREC};
use crate::number_format::Spec;
use crate::unicodedata::numeric_value;

/// `None` if the text is not a number. If `is_lenient`, it may have underscores, and spaces around it.
#[inline]
pub fn parse(vm: &Vm, text: Text, is_lenient: bool) -> Result<Option<Number>> {
    vm.charge_bytes(text.len() * 4)?;
    if let Some(number) = parse_ascii(vm, text.as_bytes())? {
        return Ok(Some(number));
    }
    let to_ascii = |code: u32| match code {
        _ if unicode::is_space(code) => b' ',
        ..0x80 => code as u8,
        _ if unicode::is_decimal(code) => numeric_value(code).map_or(b'?', |value| b'0' + value as u8),
        _ => b'?',
    };
    let ascii = Buf::try_collect(vm, text.code_points().map(|code| vm.charge(1).map(|()| to_ascii(code))))?;
    if !is_lenient {
        return parse_ascii(vm, &ascii);
    }
    parse_ascii(vm, &Buf::collect(vm, ascii.trim_ascii().iter().copied().filter(|&byte| byte != b'_'))?)
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn parse_ascii(vm: &Vm, text: &[u8]) -> Result<Option<Number>> {
    let (is_negative, text) = split_sign(text);
    let (whole, rest) = split_digits(text);
    let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), split_digits);
    if whole.is_empty() && fraction.is_empty() {
        return parse_special(vm, is_negative, text);
    }
    let power = match rest {
        [] => 0,
        [b'e' | b'E', power @ ..] => {
            let (is_small, power) = split_sign(power);
            let (digits @ [_, ..], []) = split_digits(power) else { return Ok(None) };
            let append =
                |high: i64, digit: &u8| high.saturating_mul(10).saturating_add((digit - b'0').into());
            digits.iter().fold(0, append).min(VAST_EXPONENT) * if is_small { -1 } else { 1 }
        }
        _ => return Ok(None),
    };
    Ok(Some(Number::finite(
        is_negative,
        Natural::from_digits(vm, whole, fraction)?,
        power - fraction.len() as i64,
    )))
}

fn parse_special(vm: &Vm, is_negative: bool, text: &[u8]) -> Result<Option<Number>> {
    let (name, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let is_named = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
    let kind = match split_digits(rest) {
        ([], []) if is_named("inf") || is_named("infinity") => Kind::Infinite,
        (_, []) if is_named("nan") => Kind::Quiet,
        (_, []) if is_named("snan") => Kind::Signaling,
        _ => return Ok(None),
    };
    Ok(Some(Number::special(is_negative, kind, Natural::from_digits(vm, rest, &[])?)))
}

/// Writes the digits with a point before the last `places` of them, or with zeros after them if that is negative.
fn write_placed(vm: &Vm, out: &mut Buf<u8>, digits: &Natural, places: i64) -> Result<()> {
    digits.write(vm, out, places + 1)?;
    if places > 0 {
        return out.insert(vm, out.len() - places as usize, b'.');
    }
    out.resize(vm, out.len().saturating_add(-places as usize), b'0')
}

fn write_exponent(vm: &Vm, out: &mut Buf<u8>, exponent: i64, is_capital: bool) -> Result<()> {
    out.extend_from_slice(
        vm,
        &[if is_capital { b'E' } else { b'e' }, if exponent < 0 { b'-' } else { b'+' }],
    )?;
    Number::from(exponent).coefficient.write(vm, out, 0)
}

fn write_special(vm: &Vm, out: &mut Buf<u8>, a: &Number) -> Result<()> {
    let name = if a.is_infinite() {
        "Infinity"
    } else if a.is_snan() {
        "sNaN"
    } else {
        "NaN"
    };
    out.extend_from_slice(vm, name.as_bytes())?;
    if a.coefficient.is_zero() { Ok(()) } else { a.coefficient.write(vm, out, 0) }
}

/// Whether `str` shows it with no exponent.
fn is_plain(a: &Number) -> bool {
    a.exponent <= 0 && a.adjusted() >= -6
}

/// `is_capital` is asked only if there is an exponent to show.
pub fn show(
    vm: &Vm,
    a: &Number,
    is_engineering: bool,
    is_capital: &dyn Fn() -> Result<bool>,
) -> Result<Ref<Str>> {
    let mut out = Buf::with_capacity(vm, 48)?;
    if a.is_negative {
        out.push(vm, b'-')?;
    }
    if !a.is_finite() {
        write_special(vm, &mut out, a)?;
        return Str::ascii(vm, &out);
    }
    let shown = match is_engineering {
        _ if is_plain(a) => 0,
        false => a.adjusted(),
        true if a.is_zero() => a.exponent + (-a.exponent).rem_euclid(3),
        true => a.adjusted() - a.adjusted().rem_euclid(3),
    };
    write_placed(vm, &mut out, &a.coefficient, shown - a.exponent)?;
    if shown != 0 {
        write_exponent(vm, &mut out, shown, is_capital()?)?;
    }
    Str::ascii(vm, &out)
}

impl Calculation<'_> {
    pub fn to_sci_string(&self, a: &Number) -> Result<Ref<Str>> {
        show(self.vm, a, false, &|| Ok(self.capitals))
    }

    pub fn to_eng_string(&self, a: &Number) -> Result<Ref<Str>> {
        show(self.vm, a, true, &|| Ok(self.capitals))
    }

    /// The number as the style `e`, `f` or `g` rounds it, and the exponent to show, if any.
    fn lay_out(&self, mut a: Number, style: u8, precision: Option<i64>) -> Result<(Number, Option<i64>)> {
        if let Some(precision) = precision {
            let wanted = if style == b'e' { precision + 1 } else { precision.max(1) };
            let exponent = if style == b'f' { -precision } else { a.adjusted() + 1 - wanted };
            if style == b'e' && a.is_zero() {
                let shown = a.exponent + precision;
                return Ok((a, Some(shown)));
            } else if style != b'g' || exponent > a.exponent {
                (a.coefficient, a.exponent) = (a.rescaled(self.vm, exponent, self.rounding)?.0, exponent);
            }
            if style != b'f' && a.coefficient.digits() > wanted {
                (a.coefficient, a.exponent) = (a.coefficient.split(self.vm, 1)?.0, exponent + 1);
            }
        }
        if style == b'f' && a.is_zero() {
            a.exponent = a.exponent.min(0);
        }
        let shown = (style == b'e' || (style == b'g' && !is_plain(&a))).then(|| a.adjusted());
        Ok((a, shown))
    }

    pub fn format(&self, a: &Number, text: Text) -> Result<Ref<Str>> {
        let vm = self.vm;
        let is_usable = |spec: &Spec| {
            let is_grouped_twice = spec.style == Some(b'n') && spec.separator.is_some();
            !is_grouped_twice
                && spec.width != Some(0)
                && spec.width.max(spec.precision) <= Some(MAX_PREC as usize)
        };
        let Some(spec) = Spec::read(vm, text)?.filter(is_usable) else {
            raise!(vm, VALUE_ERROR, "invalid format string");
        };
        let style = spec.style.unwrap_or(if self.capitals { b'G' } else { b'g' });
        let (percent, mut out) = (if style == b'%' { &b"%"[..] } else { b"" }, Buf::with_capacity(vm, 48)?);
        if !a.is_finite() {
            write_special(vm, &mut out, a)?;
            out.extend_from_slice(vm, percent)?;
            return spec.join(vm, a.is_negative, b"", None, &out);
        }
        let (basic, exponent) = match style {
            b'%' => (b'f', a.exponent + 2),
            b'n' => (b'g', a.exponent),
            _ => (style.to_ascii_lowercase(), a.exponent),
        };
        let precision = spec.precision.map(|it| it as i64);
        let (a, shown) = self.lay_out(Number { exponent, ..a.clone() }, basic, precision)?;
        let places = shown.unwrap_or(0) - a.exponent;
        write_placed(vm, &mut out, &a.coefficient, places)?;
        let end = out.len();
        match shown {
            Some(shown) => write_exponent(vm, &mut out, shown, style.is_ascii_uppercase())?,
            None => out.extend_from_slice(vm, percent)?,
        }
        let (digits, suffix) = out.split_at(end);
        let (whole, fraction) = digits.split_at(end - places.max(0) as usize);
        spec.join(vm, a.is_negative, whole.strip_suffix(b".").unwrap_or(whole), Some(fraction), suffix)
    }
}
