//! What the number types share: tables of operator methods, and the reading of numerals.

use crate::types::text::str::unicode;
use crate::{Buf, BytesLike, Result, Str, Value, Vm};

/// Declares a table of forward and reflected operator methods, each pair from one function of
/// `(vm, left, right)`. The receiver's type converts into the operand's.
macro_rules! operators {
    ($table:ident for $class:ident: $receiver:ty, $operand:ty, $($forward:ident $reflected:ident $function:ident),* $(,)?) => {
        struct Operators;

        #[$crate::methods($table for $class)]
        impl Operators {$(
            fn $forward(this: $receiver, vm: &Vm, value: $operand) -> Result<Value> {
                $crate::IntoValue::into_value($function(vm, this.into(), value), vm)
            }

            fn $reflected(this: $receiver, vm: &Vm, value: $operand) -> Result<Value> {
                $crate::IntoValue::into_value($function(vm, value, this.into()), vm)
            }
        )*}
    };
}

pub(super) use operators;

/// Lends `read` a `str` or a buffer as bytes, without the whitespace around it and with Unicode's
/// digits and spaces as ASCII. `None` for any other type.
pub(super) fn with_numeral<R>(
    vm: &Vm,
    source: &Value,
    read: impl FnOnce(&[u8]) -> Result<R>,
) -> Result<Option<R>> {
    let read = |numeral: &[u8]| {
        vm.charge_bytes(numeral.len() * 4)?;
        read(trim(numeral)).map(Some)
    };
    match source.downcast::<Str>() {
        Some(text) if text.is_ascii() => read(text.as_bytes()),
        Some(text) => read(&Buf::try_collect(
            vm,
            text.text().code_points().map(|code| vm.charge(1).map(|()| to_ascii(code))),
        )?),
        None => BytesLike::of(vm, source)?.map_or(Ok(None), |buffer| read(&buffer.borrow())),
    }
}

fn to_ascii(code: u32) -> u8 {
    match code {
        ..0x80 => code as u8,
        _ if unicode::is_space(code) => b' ',
        // Unicode assigns decimal digits in whole runs from zero to nine.
        _ if unicode::is_decimal(code) => {
            b'0' + ((0..code).rev().take_while(|&before| unicode::is_decimal(before)).count() % 10) as u8
        }
        _ => b'?',
    }
}

pub(super) fn trim(text: &[u8]) -> &[u8] {
    let is_content = |byte: &u8| !matches!(byte, b' ' | b'\t'..=b'\r');
    let end = text.iter().rposition(is_content).map_or(0, |last| last + 1);
    &text[text.iter().position(is_content).unwrap_or(0)..end]
}

/// Whether there is a minus sign, and what follows the sign.
pub(super) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// Lends `read` the numeral without its underscores. `None` if one does not stand between two digits.
pub(super) fn without_underscores<R>(
    vm: &Vm,
    numeral: &[u8],
    is_digit: fn(&u8) -> bool,
    read: impl FnOnce(&[u8]) -> Result<Option<R>>,
) -> Result<Option<R>> {
    if !numeral.contains(&b'_') {
        return read(numeral);
    }
    let is_digit_at = |index: usize| numeral.get(index).is_some_and(is_digit);
    if !memchr::memchr_iter(b'_', numeral).all(|at| is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1)) {
        return Ok(None);
    }
    read(&Buf::collect(vm, numeral.iter().copied().filter(|&byte| byte != b'_'))?)
}
