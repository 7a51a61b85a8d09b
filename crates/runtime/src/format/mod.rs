//! Text from values: format specifications, `str.format` and the `%` operator.

mod float;
mod layout;
mod printf;
mod spec;
mod template;
mod values;

pub use float::repr as float_repr;
pub(crate) use values::complex_repr;

use crate::types::numbers::float::FLOAT;
use crate::types::text::bytearray::{BYTEARRAY, ByteArray};
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{Args, Bytes, BytesLike, Ref, Result, Str, StrBuilder, Text, Value, Vm, methods};
use template::Arguments;

/// The `__format__` method of `int`, `float`, `complex` and `str`.
pub(crate) fn builtin(vm: &Vm, value: &Value, spec: Text) -> Result<Ref<Str>> {
    if spec.is_empty() {
        return vm.str(value);
    }
    let mut out = StrBuilder::new(vm);
    values::write(vm, &mut out, value, spec)?;
    out.finish()
}

/// Appends `format(value, spec)`, for the commonest types without making a `str` of either.
pub fn write_formatted(vm: &Vm, out: &mut StrBuilder, value: &Value, spec: Text) -> Result<()> {
    match value.downcast_exact::<Str>() {
        Some(text) if spec.is_empty() => vm.charge_bytes(text.text().len()).and_then(|()| out.push(text)),
        text if text.is_some() || value.as_small_int().is_some() || value.is_exactly(&FLOAT) => {
            values::write(vm, out, value, spec)
        }
        _ => out.push(&vm.format(value, &Str::new(vm, spec)?)?),
    }
}

struct StrFormatting;

#[methods(STR_FORMATTING for STR)]
impl StrFormatting {
    fn __format__(this: &Ref<Str>, vm: &Vm, spec: Text) -> Result<Ref<Str>> {
        builtin(vm, this.as_value(), spec)
    }

    fn __mod__(this: &Ref<Str>, vm: &Vm, value: &Value) -> Result<Ref<Str>> {
        let out = printf::interpolate(vm, this.as_bytes(), value, printf::Target::Str)?;
        if out.text() == this.text() && this.as_value().is_exactly(&STR) {
            Ok(this.clone())
        } else {
            out.finish()
        }
    }

    fn __rmod__(this: &Ref<Str>, vm: &Vm, value: &Ref<Str>) -> Result<Ref<Str>> {
        Self::__mod__(value, vm, this.as_value())
    }

    /// Fills each field in braces from the arguments.
    #[signature("(self, /, *args, **kwargs)")]
    fn format(this: Text, vm: &Vm, args: Args) -> Result<Ref<Str>> {
        template::fill(vm, this, Arguments::Call(args))
    }

    /// Fills each field in braces by looking its name up in the mapping.
    fn format_map(this: Text, vm: &Vm, mapping: &Value) -> Result<Ref<Str>> {
        template::fill(vm, this, Arguments::Mapping(mapping))
    }
}

struct BytesFormatting;

#[methods(BYTES_FORMATTING for BYTES)]
impl BytesFormatting {
    fn __mod__(this: &Bytes, vm: &Vm, value: &Value) -> Result<Ref<Bytes>> {
        Bytes::new(vm, printf::interpolate(vm, this, value, printf::Target::Bytes)?.text().as_bytes())
    }

    fn __rmod__(this: &Ref<Bytes>, vm: &Vm, value: &Bytes) -> Result<Ref<Bytes>> {
        Self::__mod__(value, vm, this.as_value())
    }
}

struct ByteArrayFormatting;

#[methods(BYTEARRAY_FORMATTING for BYTEARRAY)]
impl ByteArrayFormatting {
    fn __mod__(this: &Ref<ByteArray>, vm: &Vm, value: &Value) -> Result<Ref<ByteArray>> {
        // Converting an argument runs script code, which must not resize the template.
        let pinned = BytesLike::new(vm, this.as_value())?;
        let template = pinned.to_bytes(vm)?;
        ByteArray::new(
            vm,
            printf::interpolate(vm, &template, value, printf::Target::Bytes)?.text().as_bytes(),
        )
    }

    fn __rmod__(this: &Ref<ByteArray>, vm: &Vm, value: &Ref<ByteArray>) -> Result<Ref<ByteArray>> {
        Self::__mod__(value, vm, this.as_value())
    }
}
