//! Hexadecimal floating-point notation.

use super::{compose, decompose};
use crate::types::numbers::number::{split_sign, trim};
use crate::{Result, Vm, raise};

pub(super) fn show(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match decompose(value) {
        _ if value.is_nan() => "nan".to_owned(),
        _ if value.is_infinite() => format!("{sign}inf"),
        (0, _) => format!("{sign}0x0.0p+0"),
        (mantissa, exponent) => {
            format!("{sign}0x{}.{:013x}p{:+}", mantissa >> 52, mantissa % (1 << 52), exponent + 52)
        }
    }
}

pub(super) fn parse(vm: &Vm, text: &[u8]) -> Result<f64> {
    vm.charge_bytes(text.len() * 8)?;
    let text = trim(text);
    if let Some(word) = super::parse(text).filter(|_| !text.iter().any(u8::is_ascii_digit)) {
        return Ok(word);
    }
    let (is_negative, unsigned) = split_sign(text);
    match magnitude(unsigned) {
        None => raise!(vm, VALUE_ERROR, "invalid hexadecimal floating-point string"),
        Some(f64::INFINITY) => {
            raise!(vm, OVERFLOW_ERROR, "hexadecimal value too large to represent as a float")
        }
        Some(magnitude) => Ok(if is_negative { -magnitude } else { magnitude }),
    }
}

fn magnitude(text: &[u8]) -> Option<f64> {
    let text = text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text);
    let mut parts = text.splitn(2, |byte| byte.eq_ignore_ascii_case(&b'p'));
    let (digits, power) = (parts.next()?, parts.next().map_or(Some(0), exponent)?);
    let mut parts = digits.splitn(2, |&byte| byte == b'.');
    let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
    let (mut mantissa, mut power) = (0u64, power - 4 * fraction.len() as i64);
    for &digit in whole.iter().chain(fraction) {
        let digit = u64::from(char::from(digit).to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits that do not fit matter only for breaking a tie.
            mantissa |= u64::from(digit != 0);
            power += 4;
        }
    }
    (whole.len() + fraction.len() > 0).then(|| compose(mantissa, power))
}

fn exponent(text: &[u8]) -> Option<i64> {
    let (is_negative, digits) = split_sign(text);
    let magnitude = digits.iter().try_fold(0, |high: i64, &digit| {
        Some((high * 10 + i64::from(char::from(digit).to_digit(10)?)).min(1 << 50))
    })?;
    (!digits.is_empty()).then_some(if is_negative { -magnitude } else { magnitude })
}
