//! What a format specification means for each built-in type.

use super::float;
use super::layout::Numeral;
use super::spec::{Align, Spec};
use crate::types::numbers::complex::Complex;
use crate::types::numbers::int::Integer;
use crate::{Buf, Ref, Result, Str, StrBuilder, Text, Value, Vm, raise};

/// Formats an `int`, `float`, `complex` or `str`, whatever `__format__` a subclass may have.
pub(super) fn write(vm: &Vm, out: &mut StrBuilder, value: &Value, spec: Text) -> Result<()> {
    let (integer, text) = (value.as_integer(), value.downcast::<Str>());
    let spec = Spec::parse(vm, spec, value, integer.map(|_| 'd').or(text.map(|_| 's')))?;
    match (spec.kind, integer, text, value.downcast::<Complex>()) {
        (Some('s'), _, Some(text), _) => write_str(vm, out, text, &spec),
        (Some('b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X'), Some(integer), ..) => {
            write_int(vm, out, integer, &spec)
        }
        (None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'n'), .., Some(complex)) => {
            write_complex(vm, out, **complex, &spec)
        }
        (None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'n' | '%'), _, None, None) => {
            float::write(vm, out, vm.to_f64(value)?, &spec, true)
        }
        _ => Err(spec.unknown_kind(vm, value)),
    }
}

fn write_str(vm: &Vm, out: &mut StrBuilder, text: &Str, spec: &Spec) -> Result<()> {
    let refused = match spec.sign {
        Some(b' ') => "Space",
        Some(_) => "Sign",
        None if spec.drops_negative_zero => "Negative zero coercion (z)",
        None if spec.alternate => "Alternate form (#)",
        None if spec.align == Align::AfterSign => "'=' alignment",
        None => return spec.write_text(vm, out, text),
    };
    raise!(vm, VALUE_ERROR, "{refused} not allowed in string format specifier")
}

fn write_int(vm: &Vm, out: &mut StrBuilder, value: Integer, spec: &Spec) -> Result<()> {
    if spec.precision.is_some() {
        raise!(vm, VALUE_ERROR, "Precision not allowed in integer format specifier");
    } else if spec.drops_negative_zero {
        raise!(vm, VALUE_ERROR, "Negative zero coercion (z) not allowed in integer format specifier");
    } else if spec.kind != Some('c') {
        return write_digits(vm, out, value, spec);
    }
    match value {
        _ if spec.sign.is_some() => {
            raise!(vm, VALUE_ERROR, "Sign not allowed with integer format specifier 'c'")
        }
        _ if spec.alternate => {
            raise!(vm, VALUE_ERROR, "Alternate form (#) not allowed with integer format specifier 'c'")
        }
        Integer::Big(_) => raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C long"),
        Integer::Small(code) => write_character(vm, out, code, spec),
    }
}

pub(super) fn write_character(vm: &Vm, out: &mut StrBuilder, code: i64, spec: &Spec) -> Result<()> {
    let 0..0x11_0000 = code else { raise!(vm, OVERFLOW_ERROR, "%c arg not in range(0x110000)") };
    spec.write_padded(vm, out, Text::encode(code as u32, &mut [0; 4]).as_bytes(), 1)
}

/// The precision, which only `%` allows, is the least number of digits.
pub(super) fn write_digits(vm: &Vm, out: &mut StrBuilder, value: Integer, spec: &Spec) -> Result<()> {
    let (radix, prefix) = match spec.kind {
        Some('b') => (2, "0b"),
        Some('o') => (8, "0o"),
        Some('x') => (16, "0x"),
        Some('X') => (16, "0X"),
        _ => (10, ""),
    };
    let is_bare =
        radix == 10 && spec.width == 0 && spec.sign.or(spec.separator).is_none() && spec.precision.is_none();
    if is_bare && !value.is_negative() {
        return value.write_magnitude(vm, out, radix);
    }
    let mut digits = StrBuilder::new(vm);
    value.write_magnitude(vm, &mut digits, radix)?;
    let mut whole = digits.text().as_bytes();
    let (zeros, mut changed) = (spec.precision.unwrap_or(0).saturating_sub(whole.len()), Buf::new());
    if zeros > 0 || spec.kind == Some('X') {
        vm.charge_bytes(zeros)?;
        changed
            .extend(vm, std::iter::repeat_n(b'0', zeros).chain(whole.iter().map(u8::to_ascii_uppercase)))?;
        if spec.kind != Some('X') {
            changed.make_ascii_lowercase();
        }
        whole = &changed;
    }
    let prefix = if spec.alternate { prefix } else { "" };
    spec.write_numeral(vm, out, &Numeral { is_negative: value.is_negative(), prefix, whole, rest: b"" })
}

pub(crate) fn complex_repr(vm: &Vm, value: Complex) -> Result<Ref<Str>> {
    let mut out = StrBuilder::new(vm);
    write_complex(vm, &mut out, value, &Spec::PLAIN)?;
    out.finish()
}

fn write_complex(vm: &Vm, out: &mut StrBuilder, value: Complex, spec: &Spec) -> Result<()> {
    if spec.fill == '0'.into() {
        raise!(vm, VALUE_ERROR, "Zero padding is not allowed in complex format specifier");
    } else if spec.align == Align::AfterSign {
        raise!(vm, VALUE_ERROR, "'=' alignment flag is not allowed in complex format specifier");
    }
    let shows_real = spec.kind.is_some() || value.real.to_bits() != 0;
    let (open, close) = if shows_real && spec.kind.is_none() { ("(", "j)") } else { ("", "j") };
    let (mut body, mut part) = (StrBuilder::new(vm), Spec { width: 0, ..*spec });
    body.push(open)?;
    if shows_real {
        float::write(vm, &mut body, value.real, &part, false)?;
        part.sign = Some(b'+');
    }
    float::write(vm, &mut body, value.imag, &part, false)?;
    body.push(close)?;
    spec.write_padded(vm, out, body.text().as_bytes(), body.text().len())
}
