//! Pickling an array as its bytes, with a number that says how the machine lays them out.

use vm_runtime::codecs::{ByteOrder, Codec};
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::types::text::memoryview::ItemFormat;
use vm_runtime::{Bytes, IntoValue, Ref, Result, Str, Type, Value, Vm, methods, raise};

use super::items::format_of;
use super::{ARRAY, Array};

/// The typecode for each machine format. From 2 on, odd numbers are big-endian.
const MACHINE_FORMATS: &[u8; 22] = b"BbHHhhIIiiQQqqffdduuww";
const UTF_16: usize = 18;

fn is_native(number: usize) -> bool {
    number < 2 || (number % 2 == 1) == cfg!(target_endian = "big")
}

fn machine_format(format: ItemFormat) -> Option<usize> {
    (0..MACHINE_FORMATS.len()).rfind(|&number| {
        let other = ItemFormat::of(MACHINE_FORMATS[number]);
        is_native(number)
            && other.is_some_and(|other| (other.kind, other.size()) == (format.kind, format.size()))
    })
}

#[methods(METHODS for ARRAY)]
impl Array {
    fn __reduce_ex__(this: &Ref<Self>, vm: &Vm, protocol: i64) -> Result<Value> {
        let (class, attributes) = (this.as_value().class(), vm.try_attr(this.as_value(), "__dict__")?);
        if protocol < 3 {
            return (class, (this.typecode(), this.tolist(vm)?), attributes).into_value(vm);
        }
        let arguments = (class, this.typecode(), machine_format(this.format), this.tobytes(vm)?);
        (FUNCTIONS[0].constant().handle(), arguments, attributes).into_value(vm)
    }
}

struct Functions;

#[methods(FUNCTIONS for "array")]
impl Functions {
    /// Rebuilds a pickled array, which may have come from another kind of machine.
    fn _array_reconstructor(
        vm: &Vm,
        class: &Ref<Type>,
        typecode: &Ref<Str>,
        layout: i64,
        items: &Ref<Bytes>,
    ) -> Result<Ref<Array>> {
        if !class.is_subtype(&ARRAY) {
            raise!(vm, TYPE_ERROR, "{class} is not a subtype of array.array");
        }
        let wanted = format_of(
            vm,
            super::only_character(vm, typecode.as_value(), "_array_reconstructor() argument 2")?,
        )?;
        let number = usize::try_from(layout).unwrap_or(usize::MAX);
        let Some(given) = MACHINE_FORMATS.get(number).copied().and_then(ItemFormat::of) else {
            raise!(vm, VALUE_ERROR, "third argument must be a valid machine format code.");
        };
        // Integers take the type that matches their size on this machine.
        let is_compatible = given.kind == wanted.kind && (given.size() == wanted.size() || number >= 14);
        let format = if is_compatible { wanted } else { given };
        let array = vm.alloc_instance(class, Array { data: ByteArray::new(vm, &[])?, format })?;
        if number / 2 == UTF_16 / 2 {
            let order = if number == UTF_16 { ByteOrder::Little } else { ByteOrder::Big };
            array.fromunicode(vm, &Codec::Utf16(order).decode(vm, items, "surrogatepass")?)?;
            return Ok(array);
        }
        let source = Array { data: ByteArray::new(vm, &[])?, format: given };
        source.push_bytes(vm, items)?;
        if !is_native(number) {
            source.byteswap(vm)?;
        }
        match given.size() == format.size() {
            true => array.push_bytes(vm, &source.data.read())?,
            false => array.push_all(vm, source.items(vm))?,
        }
        Ok(array)
    }
}
