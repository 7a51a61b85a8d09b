//! The `%` operator of `str`, `bytes` and `bytearray`.

use super::spec::{Align, Spec, take, take_number};
use super::{float, values};
use crate::exceptions::TYPE_ERROR;
use crate::types::numbers::int::{to_int, with_index};
use crate::types::text::bytearray::ByteArray;
use crate::types::text::strings::search::find;
use crate::{
    Bytes, BytesLike, Error, Result, Special, Str, StrBuilder, Text, Tuple, Value, Vm, error, raise,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Str,
    Bytes,
}

struct Interpolation<'a> {
    vm: &'a Vm,
    target: Target,
    template: &'a [u8],
    rest: &'a [u8],
    /// The right operand, if `%(key)s` can look into it.
    mapping: Option<&'a Value>,
    unused: &'a [Value],
    /// What the current directive's key found.
    found: Option<Value>,
    out: StrBuilder<'a>,
}

/// For `Target::Bytes`, the builder holds arbitrary bytes and must not be made a `str`.
pub(super) fn interpolate<'a>(
    vm: &'a Vm,
    template: &'a [u8],
    operand: &'a Value,
    target: Target,
) -> Result<StrBuilder<'a>> {
    let tuple = operand.downcast::<Tuple>();
    let is_string = operand.downcast::<Str>().is_some()
        || target == Target::Bytes && with_byte_string(operand, |_, _| ()).is_some();
    let mapping =
        (tuple.is_none() && !is_string && operand.class().has_special(Special::GetItem)).then_some(operand);
    let unused = tuple.map_or(std::slice::from_ref(operand), |tuple| tuple);
    let mut state = Interpolation {
        vm,
        target,
        template,
        rest: template,
        mapping,
        unused,
        found: None,
        out: StrBuilder::new(vm),
    };
    vm.charge_bytes(template.len())?;
    while let Some(percent) = find(state.rest, b"%") {
        state.out.push(Text::from_bytes(&state.rest[..percent]))?;
        state.rest = &state.rest[percent + 1..];
        vm.charge(1)?;
        state.directive()?;
    }
    if !state.unused.is_empty() && mapping.is_none() {
        let kind = if target == Target::Str { "string" } else { "bytes" };
        raise!(vm, TYPE_ERROR, "not all arguments converted during {kind} formatting");
    }
    state.out.push(Text::from_bytes(state.rest))?;
    Ok(state.out)
}

/// Lends the contents of a `bytes` or a `bytearray`, and the name of that type.
fn with_byte_string<R>(value: &Value, borrower: impl FnOnce(&[u8], &str) -> R) -> Option<R> {
    match value.downcast::<Bytes>() {
        Some(bytes) => Some(borrower(bytes, "bytes")),
        None => value.downcast::<ByteArray>().map(|array| borrower(&array.read(), "bytearray")),
    }
}

/// Replaces a `TypeError` with one that explains more.
fn explained<T>(result: Result<T>, explanation: impl FnOnce() -> Error) -> Result<T> {
    result.map_err(|error| if error.matches(&TYPE_ERROR) { explanation() } else { error })
}

impl Interpolation<'_> {
    fn next_argument(&mut self) -> Result<Value> {
        let next = self.found.take().or_else(|| self.unused.split_off_first().cloned());
        next.ok_or_else(|| error!(self.vm, TYPE_ERROR, "not enough arguments for format string"))
    }

    /// `%[(key)][flags][width][.precision][length]type`, after its `%`.
    fn directive(&mut self) -> Result<()> {
        let vm = self.vm;
        if take(&mut self.rest, b"%").is_some() {
            return self.out.push("%");
        } else if take(&mut self.rest, b"(").is_some() {
            self.look_up_key()?;
        }
        // Most have no flags.
        if self.target == Target::Str && take(&mut self.rest, b"s").is_some() {
            let text = vm.str(&self.next_argument()?)?;
            return self.out.push(&text);
        }
        let (mut spec, mut pads_with_zeros) = (Spec::PLAIN, false);
        while let Some(flag) = take(&mut self.rest, b"-+ #0") {
            match flag {
                b'-' => spec.align = Align::Left,
                b'#' => spec.alternate = true,
                b'0' => pads_with_zeros = true,
                sign => spec.sign = spec.sign.max(Some(sign)),
            }
        }
        let width = self.size(i64::MAX, "ssize_t", "width")?;
        spec.width = width.unsigned_abs() as usize;
        if width < 0 {
            spec.align = Align::Left;
        }
        if take(&mut self.rest, b".").is_some() {
            let name = if self.target == Target::Str { "precision" } else { "prec" };
            spec.precision = Some(self.size(i32::MAX.into(), "int", name)?.max(0) as usize);
        }
        take(&mut self.rest, b"hlL");
        let Some(&kind) = self.rest.first() else { raise!(vm, VALUE_ERROR, "incomplete format") };
        let value = self.next_argument()?;
        spec.kind = Some(kind.into());
        if pads_with_zeros && spec.align == Align::Right && !b"absrc".contains(&kind) {
            (spec.fill, spec.align) = ('0'.into(), Align::AfterSign);
        }
        self.convert(kind, &value, &spec)?;
        self.rest = &self.rest[1..];
        Ok(())
    }

    fn look_up_key(&mut self) -> Result<()> {
        let vm = self.vm;
        let Some(mapping) = self.mapping else { raise!(vm, TYPE_ERROR, "format requires a mapping") };
        let mut depth = 1;
        let closes = |&byte: &u8| {
            depth += i64::from(byte == b'(') - i64::from(byte == b')');
            depth == 0
        };
        let Some(len) = self.rest.iter().position(closes) else {
            raise!(vm, VALUE_ERROR, "incomplete format key")
        };
        let key = match self.target {
            Target::Str => Str::new(vm, Text::from_bytes(&self.rest[..len]))?.into(),
            Target::Bytes => Bytes::new(vm, &self.rest[..len])?.into(),
        };
        (self.rest, self.unused) = (&self.rest[len + 1..], &[]);
        self.found = Some(vm.get_item(mapping, &key)?);
        Ok(())
    }

    /// A width or a precision, written out or taken from the arguments.
    fn size(&mut self, most: i64, c_type: &str, name: &str) -> Result<i64> {
        if take(&mut self.rest, b"*").is_none() {
            let size =
                i64::try_from(take_number(&mut self.rest).unwrap_or(0)).ok().filter(|&size| size <= most);
            return size.ok_or_else(|| error!(self.vm, VALUE_ERROR, "{name} too big"));
        }
        let given = self.next_argument()?;
        if given.as_integer().is_none() {
            raise!(self.vm, TYPE_ERROR, "* wants int");
        }
        let size = given.as_i64().filter(|size| (!most..=most).contains(size));
        size.ok_or_else(|| error!(self.vm, OVERFLOW_ERROR, "Python int too large to convert to C {c_type}"))
    }

    fn convert(&mut self, kind: u8, value: &Value, spec: &Spec) -> Result<()> {
        let (vm, out) = (self.vm, &mut self.out);
        match (kind, self.target) {
            (b's', Target::Str) => spec.write_text(vm, out, &*vm.str(value)?),
            (b'r', Target::Str) => spec.write_text(vm, out, &*vm.repr(value)?),
            (b'r' | b'a', _) => spec.write_text(vm, out, &*vm.ascii(value)?),
            (b's' | b'b', Target::Bytes) => {
                let source = bytes_of(vm, value)?;
                let len = source.len().min(spec.precision.unwrap_or(usize::MAX));
                spec.write_padded(vm, out, &source.borrow()[..len], len)
            }
            (b'c', Target::Str) => values::write_character(vm, out, character_of(vm, value)?, spec),
            (b'c', Target::Bytes) => spec.write_padded(vm, out, &[byte_of(vm, value)?], 1),
            (b'd' | b'i' | b'u' | b'o' | b'x' | b'X', _) => {
                if spec.precision.is_some_and(|precision| precision > i32::MAX as usize - 3) {
                    raise!(vm, OVERFLOW_ERROR, "precision too large");
                }
                with_index(vm, &integer_of(vm, value, kind)?, |integer| {
                    values::write_digits(vm, out, integer, spec)
                })
            }
            (b'e' | b'E' | b'f' | b'F' | b'g' | b'G', Target::Str) => {
                float::write(vm, out, vm.to_f64(value)?, spec, false)
            }
            (b'e' | b'E' | b'f' | b'F' | b'g' | b'G', Target::Bytes) => {
                let refusal = || error!(vm, TYPE_ERROR, "float argument required, not {}", value.type_name());
                float::write(vm, out, explained(vm.to_f64(value), refusal)?, spec, false)
            }
            _ => Err(self.unsupported(kind)),
        }
    }

    #[cold]
    fn unsupported(&self, byte: u8) -> Error {
        let before = Text::from_bytes(&self.template[..self.template.len() - self.rest.len()]);
        let (code, index) = match self.target {
            Target::Str => {
                (Text::from_bytes(self.rest).code_points().next().unwrap_or(0), before.count_code_points())
            }
            Target::Bytes => (byte.into(), before.len()),
        };
        let is_shown = if self.target == Target::Str { (31..127).contains(&code) } else { byte.is_ascii() };
        let shown = if is_shown { char::from(byte) } else { '?' };
        error!(self.vm, VALUE_ERROR, "unsupported format character '{shown}' ({code:#x}) at index {index}")
    }
}

fn integer_of(vm: &Vm, value: &Value, kind: u8) -> Result<Value> {
    if value.as_integer().is_some() {
        return Ok(value.clone());
    }
    let (class, is_decimal) = (value.class(), b"diu".contains(&kind));
    let wanted = if is_decimal { "a real number" } else { "an integer" };
    let refusal =
        || error!(vm, TYPE_ERROR, "%{} format: {wanted} is required, not {class}", char::from(kind));
    explained(
        if is_decimal && class.has_special(Special::Int) { to_int(vm, value) } else { vm.index(value) },
        refusal,
    )
}

fn bytes_of(vm: &Vm, value: &Value) -> Result<BytesLike> {
    let converted =
        if with_byte_string(value, |_, _| ()).is_some() { None } else { Bytes::from_method(vm, value)? };
    BytesLike::gathered(vm, converted.as_ref().map_or(value, |bytes| bytes.as_value()))?.ok_or_else(|| {
        let class = value.type_name();
        error!(
            vm,
            TYPE_ERROR,
            "%b requires a bytes-like object, or an object that implements __bytes__, not '{class}'"
        )
    })
}

fn character_of(vm: &Vm, value: &Value) -> Result<i64> {
    let refusal =
        |given: String| error!(vm, TYPE_ERROR, "%c requires an int or a unicode character, not {given}");
    match value.downcast::<Str>() {
        Some(text) => text
            .only_code_point()
            .map(i64::from)
            .ok_or_else(|| refusal(format!("a string of length {}", text.char_count()))),
        None => explained(vm.clamped_index(value), || refusal(value.class().full_name(vm, true))),
    }
}

fn byte_of(vm: &Vm, value: &Value) -> Result<u8> {
    let refusal = |given: String| {
        error!(vm, TYPE_ERROR, "%c requires an integer in range(256) or a single byte, not {given}")
    };
    let only_byte = |contents: &[u8], class: &str| match *contents {
        [byte] => Ok(byte),
        _ => Err(format!("a {class} object of length {}", contents.len())),
    };
    if let Some(byte) = with_byte_string(value, only_byte) {
        return byte.map_err(refusal);
    }
    let code = explained(vm.clamped_index(value), || refusal(value.class().full_name(vm, true)))?;
    u8::try_from(code).map_err(|_| error!(vm, OVERFLOW_ERROR, "%c arg not in range(256)"))
}
