//! `struct`: values packed into bytes.

mod layout;

use std::cell::{Cell, RefCell};

use vm_runtime::exceptions::{EXCEPTION, INDEX_ERROR};
use vm_runtime::types::containers::sequence::index_sized;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{
    Args, Bytes, BytesLike, Dict, Error, Exception, Field, IntoValue, NativeModule, Next, Payload, Ref,
    Result, Str, Trace, Tuple, Type, Value, Vm, builtin_type, error, format_str, methods, raise,
};

use self::layout::Layout;

pub static MODULE: NativeModule = NativeModule {
    name: "struct",
    doc: "Conversions between values and the bytes of C structs, as a format string lays them out.",
    functions: &[&FUNCTIONS],
    types: &[&STRUCT],
    populate: |vm, namespace| namespace.set_str(vm, "error", state(vm)?.error.to_value()),
};

builtin_type! {
    /// A format that has been parsed once, for many uses.
    STRUCT: Struct = "_struct.Struct", flags(SUBCLASSABLE, WEAKREF), members(METHODS);
    UNPACKER: Unpacker = "_struct.unpack_iterator", members(UNPACKER_METHODS);
    STATE: State = "_struct.state";
}

/// Returns a `struct.error`.
macro_rules! refuse {
    ($vm:expr, $($format:tt)+) => {
        return Err($crate::structs::refusal($vm, format_args!($($format)+)))
    };
}
use refuse;

const CACHE_SIZE: usize = 100;

#[derive(Trace)]
pub struct State {
    error: Ref<Type>,
    /// By format.
    layouts: Ref<Dict>,
}

impl Payload for State {
    const NAME: &'static str = "_struct.state";
}

fn state(vm: &Vm) -> Result<Ref<State>> {
    vm.state(|| {
        let (namespace, bases) = (Dict::new(vm)?, (EXCEPTION.to_value(),).into_value(vm)?);
        namespace.set_str(vm, "__module__", "struct")?;
        let error = vm.call(TYPE.as_value(), [&"error".into_value(vm)?, &bases, namespace.as_value()])?;
        let error = error.into_ref().unwrap_or_else(|_| EXCEPTION.constant().handle());
        vm.alloc(&STATE, State { error, layouts: Dict::new(vm)? })
    })
}

#[cold]
fn refusal(vm: &Vm, message: std::fmt::Arguments) -> Error {
    let make =
        || Exception::new(vm, &state(vm)?.error, Tuple::new(vm, [format_str!(vm, "{message}")?.into()])?);
    make().map_or_else(|error| error, Error::from)
}

fn cached(vm: &Vm, format: &Value) -> Result<Ref<Layout>> {
    let State { layouts, .. } = &*state(vm)?;
    if let Some(Ok(layout)) = layouts.get(vm, format)?.map(Value::into_ref) {
        return Ok(layout);
    } else if layouts.len() >= CACHE_SIZE {
        layouts.clear();
    }
    let layout = Layout::parse(vm, format)?;
    layouts.set(vm, format, layout.to_value()).map(|()| layout)
}

/// Where a record at `offset` lies in a buffer of `len` bytes.
fn locate(vm: &Vm, size: usize, offset: i64, len: usize, is_packing: bool) -> Result<std::ops::Range<usize>> {
    let (function, lack, verb) = if is_packing {
        ("pack_into", "no space", "pack")
    } else {
        ("unpack_from", "not enough data", "unpack")
    };
    let distance = offset.unsigned_abs() as usize;
    match offset {
        ..0 if distance < size => refuse!(vm, "{lack} to {verb} {size} bytes at offset {offset}"),
        ..0 if distance > len => refuse!(vm, "offset {offset} out of range for {len}-byte buffer"),
        ..0 => Ok(len - distance..len - distance + size),
        _ if distance + size <= len => Ok(distance..distance + size),
        _ => refuse!(
            vm,
            "{function} requires a buffer of at least {} bytes for {verb}ing {size} bytes at offset {offset} \
             (actual buffer size is {len})",
            distance + size
        ),
    }
}

impl Layout {
    fn to_bytes(&self, vm: &Vm, values: &[Value]) -> Result<Ref<Bytes>> {
        self.pack(vm, values, "pack", |data| Bytes::new(vm, data))
    }

    fn pack_into(&self, vm: &Vm, arguments: &[Value]) -> Result<()> {
        let [buffer, offset, values @ ..] = arguments else {
            refuse!(
                vm,
                "pack_into expected {} argument",
                if arguments.is_empty() { "buffer" } else { "offset" }
            );
        };
        self.pack(vm, values, "pack_into", |data| self.write_at(vm, data, buffer, offset))
    }

    fn write_at(&self, vm: &Vm, data: &[u8], buffer: &Value, offset: &Value) -> Result<()> {
        let Ok(target) = BytesLike::writable(vm, buffer, "pack_into") else {
            raise!(
                vm,
                TYPE_ERROR,
                "argument must be read-write bytes-like object, not {}",
                buffer.type_name()
            );
        };
        let range = locate(vm, self.size, index_sized(vm, offset, &INDEX_ERROR)?, target.len(), true)?;
        target.borrow_mut(vm).map(|mut bytes| bytes[range].copy_from_slice(data))
    }

    fn unpack_whole(&self, vm: &Vm, buffer: &BytesLike) -> Result<Ref<Tuple>> {
        if buffer.len() != self.size {
            refuse!(vm, "unpack requires a buffer of {} bytes", self.size);
        }
        self.unpack(vm, &buffer.borrow())
    }

    fn unpack_from(&self, vm: &Vm, buffer: &BytesLike, offset: i64) -> Result<Ref<Tuple>> {
        let range = locate(vm, self.size, offset, buffer.len(), false)?;
        self.unpack(vm, &buffer.borrow()[range])
    }
}

struct Functions;

#[methods(FUNCTIONS for "_struct")]
impl Functions {
    /// How many bytes the format lays out.
    fn calcsize(vm: &Vm, format: &Value) -> Result<usize> {
        Ok(cached(vm, format)?.size)
    }

    /// The bytes for the values.
    fn pack(vm: &Vm, format: &Value, values: &[Value]) -> Result<Ref<Bytes>> {
        cached(vm, format)?.to_bytes(vm, values)
    }

    /// Takes a format, a buffer, an offset and values, and writes the values' bytes there.
    fn pack_into(vm: &Vm, format: &Value, rest: &[Value]) -> Result<()> {
        cached(vm, format)?.pack_into(vm, rest)
    }

    /// The values in a buffer of exactly the format's size.
    fn unpack(vm: &Vm, format: &Value, buffer: BytesLike) -> Result<Ref<Tuple>> {
        cached(vm, format)?.unpack_whole(vm, &buffer)
    }

    /// The values at `offset` in a buffer.
    #[signature("(format, /, buffer, offset=0)")]
    fn unpack_from(vm: &Vm, format: &Value, buffer: BytesLike, offset: i64) -> Result<Ref<Tuple>> {
        cached(vm, format)?.unpack_from(vm, &buffer, offset)
    }

    /// An iterator over the records that fill a buffer.
    fn iter_unpack(vm: &Vm, format: &Value, buffer: BytesLike) -> Result<Ref<Unpacker>> {
        Unpacker::new(vm, cached(vm, format)?, buffer)
    }
}

#[derive(Trace)]
pub struct Struct {
    layout: Field,
}

impl Payload for Struct {
    const NAME: &'static str = "_struct.Struct";
}

impl Struct {
    fn layout(&self, vm: &Vm) -> Result<Ref<Layout>> {
        self.layout.get_as().ok_or_else(|| error!(vm, RUNTIME_ERROR, "Struct object is not initialized"))
    }
}

#[methods(METHODS for STRUCT)]
impl Struct {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { layout: Field::empty() })
    }

    #[signature("(self, /, format)")]
    fn __init__(&self, vm: &Vm, format: &Value) -> Result<()> {
        Layout::parse(vm, format).map(|layout| self.layout.set(layout))
    }

    #[getter]
    fn format(&self, vm: &Vm) -> Result<Ref<Str>> {
        Ok(self.layout(vm)?.format.clone())
    }

    /// How many bytes the format lays out.
    #[getter]
    fn size(&self) -> i64 {
        self.layout.get_as::<Layout>().map_or(-1, |layout| layout.size as i64)
    }

    /// The bytes for the values.
    fn pack(&self, vm: &Vm, values: &[Value]) -> Result<Ref<Bytes>> {
        self.layout(vm)?.to_bytes(vm, values)
    }

    /// Takes a buffer, an offset and values, and writes the values' bytes there.
    fn pack_into(&self, vm: &Vm, arguments: &[Value]) -> Result<()> {
        self.layout(vm)?.pack_into(vm, arguments)
    }

    /// The values in a buffer of exactly the format's size.
    fn unpack(&self, vm: &Vm, buffer: BytesLike) -> Result<Ref<Tuple>> {
        self.layout(vm)?.unpack_whole(vm, &buffer)
    }

    /// The values at `offset` in a buffer.
    #[signature("(self, /, buffer, offset=0)")]
    fn unpack_from(&self, vm: &Vm, buffer: BytesLike, offset: i64) -> Result<Ref<Tuple>> {
        self.layout(vm)?.unpack_from(vm, &buffer, offset)
    }

    /// An iterator over the records that fill a buffer.
    fn iter_unpack(&self, vm: &Vm, buffer: BytesLike) -> Result<Ref<Unpacker>> {
        Unpacker::new(vm, self.layout(vm)?, buffer)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        format_str!(vm, "{}({})", this.as_value().class().name(vm)?, vm.repr(this.format(vm)?.as_value())?)
    }
}

#[derive(Trace)]
pub struct Unpacker {
    layout: Ref<Layout>,
    /// Let go of at the end, so that a `bytearray` can be resized again.
    buffer: RefCell<Option<BytesLike>>,
    offset: Cell<usize>,
}

impl Payload for Unpacker {
    const NAME: &'static str = "_struct.unpack_iterator";
}

impl Unpacker {
    fn new(vm: &Vm, layout: Ref<Layout>, buffer: BytesLike) -> Result<Ref<Self>> {
        match buffer.len().checked_rem(layout.size) {
            Some(0) => {
                vm.alloc(&UNPACKER, Self { layout, buffer: RefCell::new(Some(buffer)), offset: Cell::new(0) })
            }
            Some(_) => {
                refuse!(vm, "iterative unpacking requires a buffer of a multiple of {} bytes", layout.size)
            }
            None => refuse!(vm, "cannot iteratively unpack with a struct of length 0"),
        }
    }
}

#[methods(UNPACKER_METHODS for UNPACKER)]
impl Unpacker {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<Ref<Tuple>>> {
        let (mut buffer, offset) = (self.buffer.borrow_mut(), self.offset.get());
        buffer.take_if(|buffer| offset == buffer.len());
        let Some(buffer) = &*buffer else { return Ok(Next(None)) };
        self.offset.set(offset + self.layout.size);
        self.layout.unpack(vm, &buffer.borrow()[offset..self.offset.get()]).map(|values| Next(Some(values)))
    }

    fn __length_hint__(&self) -> usize {
        self.buffer
            .borrow()
            .as_ref()
            .map_or(0, |buffer| (buffer.len() - self.offset.get()) / self.layout.size)
    }
}
