//! The `io` module. It is part of the runtime because `open` and `print` are built in.
//!
//! Each layer calls the one below by method name, so that a script can supply any of them. Between
//! built-in layers the call is direct, and flushing then neither allocates nor pays: what a script
//! has printed gets out even after it has run into a limit.

mod base;
mod buffered;
mod bytes_io;
pub mod descriptors;
mod file;
mod layer;
mod newline;
pub(crate) mod open;
mod string_io;
pub mod terminal;
mod text;
mod transfer;

pub use open::{fspath, standard_stream, to_path};
pub use transfer::{open as open_file, too_many_files, with_spare_descriptor};

use self::buffered::Buffered;
use self::file::FileIo;
use self::string_io::StringIo;
use self::text::TextWrapper;
use crate::exceptions::{BLOCKING_IO_ERROR, OS_ERROR, OVERFLOW_ERROR, VALUE_ERROR};
use crate::types::containers::sequence::index_sized;
use crate::{
    Dict, Error, Exception, FromValue, NativeModule, Ref, Result, Special, Str, Value, Vm, builtin_type,
    names, raise,
};

const DEFAULT_BUFFER_SIZE: usize = 128 << 10;

pub static MODULE: NativeModule = NativeModule {
    name: "io",
    doc: "Files and streams, of bytes and of text.",
    functions: &[&open::FUNCTIONS, &open::OPEN],
    types: &[
        &base::BUFFERED_IO_BASE,
        &base::IO_BASE,
        &base::RAW_IO_BASE,
        &base::TEXT_IO_BASE,
        &buffered::BUFFERED_RANDOM,
        &buffered::BUFFERED_READER,
        &buffered::BUFFERED_WRITER,
        &bytes_io::BYTES_IO,
        &file::FILE_IO,
        &string_io::STRING_IO,
        &text::TEXT_IO_WRAPPER,
        &BLOCKING_IO_ERROR,
        &UNSUPPORTED_OPERATION,
    ],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    [("DEFAULT_BUFFER_SIZE", DEFAULT_BUFFER_SIZE), ("SEEK_SET", 0), ("SEEK_CUR", 1), ("SEEK_END", 2)]
        .into_iter()
        .try_for_each(|(name, value)| namespace.set_str(vm, name, value))
}

builtin_type! {
    /// The stream cannot do what was asked of it.
    UNSUPPORTED_OPERATION: Exception = "io.UnsupportedOperation", base(VALUE_ERROR, OS_ERROR), flags(SUBCLASSABLE, DICT);
}

#[cold]
fn unsupported(vm: &Vm, message: &str) -> Error {
    vm.error_from(&UNSUPPORTED_OPERATION, (message,))
}

/// How much to read. Anything negative means all.
#[derive(Clone, Copy)]
struct Size(usize);

impl Size {
    const ALL: usize = usize::MAX;

    fn or_all(size: Option<Self>) -> usize {
        size.map_or(Self::ALL, |size| size.0)
    }
}

fn optional_integer(vm: &Vm, value: &Value) -> Result<i64> {
    if !value.class().has_special(Special::Index) {
        raise!(vm, TYPE_ERROR, "argument should be integer or None, not '{}'", value.type_name());
    }
    index_sized(vm, value, &OVERFLOW_ERROR)
}

impl FromValue<'_> for Size {
    const EXPECTED: &'static str = "int";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Ok(Some(Self(usize::try_from(optional_integer(vm, value)?).unwrap_or(Self::ALL))))
    }
}

#[inline]
fn is_closed(vm: &Vm, stream: &Value) -> Result<bool> {
    let raw = stream.downcast_exact::<Buffered>().and_then(|buffered| buffered.raw.get());
    match raw.as_ref().unwrap_or(stream).downcast_exact::<FileIo>() {
        Some(file) => Ok(file.closed()),
        None if let Some(memory) = stream.downcast_exact::<bytes_io::BytesIo>() => Ok(memory.closed()),
        None => vm.truth(&vm.attr(stream, "closed")?),
    }
}

#[inline]
fn check_open(vm: &Vm, stream: &Value) -> Result<()> {
    if is_closed(vm, stream)? {
        raise!(vm, VALUE_ERROR, "I/O operation on closed file.");
    }
    Ok(())
}

/// What `readable`, `writable` or `seekable` says.
fn is_able(vm: &Vm, stream: &Value, ability: &str) -> Result<bool> {
    vm.truth(&vm.call_method(stream, ability, [])?)
}

fn require(vm: &Vm, stream: &Value, ability: &str) -> Result<()> {
    if is_able(vm, stream, ability)? {
        Ok(())
    } else {
        Err(unsupported(vm, &format!("File or stream is not {ability}.")))
    }
}

/// The stream as a `T`, unless a script has put its own `method` in place of the built-in one.
#[inline]
fn unpatched<'a, T: crate::Payload>(vm: &Vm, stream: &'a Value, method: &Ref<Str>) -> Option<&'a Ref<T>> {
    stream.downcast_exact().filter(|_| stream.own_attribute(vm, method).is_none())
}

/// `stream.flush()`.
pub fn flush(vm: &Vm, stream: &Value) -> Result<()> {
    if let Some(wrapper) = unpatched::<TextWrapper>(vm, stream, &names::flush) {
        wrapper.flush(vm)
    } else if let Some(buffered) = unpatched::<Buffered>(vm, stream, &names::flush) {
        buffered.flush(vm)
    } else {
        vm.call_method(stream, "flush", []).map(drop)
    }
}

/// Orders the finalizers of a dead cycle, so that no stream is closed before one that may write to it.
pub(crate) fn closing_order(object: &Value) -> u8 {
    match object.downcast::<Buffered>().and_then(|buffered| buffered.raw.get()) {
        Some(raw) if raw.downcast::<FileIo>().is_some() => 4,
        Some(_) => 2,
        None if object.downcast::<TextWrapper>().is_some() => 1,
        None if object.is_a(&base::IO_BASE) => 3,
        None => 0,
    }
}

/// Stands in for the finalizer of a built-in stream once a limit has stopped all script code.
pub(crate) fn salvage(vm: &Vm, object: &Value) {
    if object.downcast_exact::<TextWrapper>().is_some() || object.downcast_exact::<Buffered>().is_some() {
        _ = flush(vm, object);
    }
}

/// `stream.write(text)`.
#[inline]
pub fn write_text(vm: &Vm, stream: &Value, text: &Ref<Str>) -> Result<()> {
    if let Some(wrapper) = unpatched::<TextWrapper>(vm, stream, &names::write) {
        wrapper.write(vm, text).map(drop)
    } else if let Some(memory) = unpatched::<StringIo>(vm, stream, &names::write) {
        memory.write(vm, text.as_value()).map(drop)
    } else {
        vm.call(&vm.get_attr(stream, &names::write)?, [text.as_value()]).map(drop)
    }
}

/// An argument that is a `str` or None. `subject` starts the message for anything else.
fn optional_text<'a>(vm: &Vm, value: &'a Value, subject: &str) -> Result<Option<crate::Text<'a>>> {
    match value.downcast::<Str>() {
        None if !value.is_none() => {
            raise!(vm, TYPE_ERROR, "{subject} must be str or None, not {}", value.type_name())
        }
        text => Ok(text.map(|text| text.text())),
    }
}

/// The next line of a text stream that may have its own `readline`.
fn line_from_subclass(vm: &Vm, stream: &Value) -> Result<Ref<Str>> {
    match vm.call_method(stream, "readline", [])?.into_ref() {
        Ok(line) => Ok(line),
        Err(other) => {
            raise!(vm, OS_ERROR, "readline() should have returned a str object, not '{}'", other.type_name())
        }
    }
}

/// A copy of a stream's `__dict__` for its pickled state, or `None` if there is nothing in it.
fn saved_attributes(vm: &Vm, stream: &Value) -> Result<Option<Ref<Dict>>> {
    stream.instance_dict(vm)?.filter(|dict| !dict.is_empty()).map(|dict| dict.copy(vm)).transpose()
}

/// The first `N` parts of a pickled state.
fn state_parts<'a, const N: usize>(vm: &Vm, stream: &Value, state: &'a Value) -> Result<&'a [Value; N]> {
    let (class, given) = (stream.type_name(), state.type_name());
    match state.downcast::<crate::Tuple>().and_then(|state| state.first_chunk()) {
        Some(parts) => Ok(parts),
        None => raise!(vm, TYPE_ERROR, "{class}.__setstate__ argument should be {N}-tuple, got {given}"),
    }
}

/// Restores the attributes that end a pickled state, and returns the position before them.
fn restore(vm: &Vm, stream: &Value, position: &Value, attributes: &Value) -> Result<usize> {
    if !position.is_a(&crate::types::numbers::int::INT) {
        raise!(vm, TYPE_ERROR, "position in state must be an integer, not {}", position.type_name());
    }
    let Ok(position) = usize::try_from(vm.to_i64(position)?) else {
        raise!(vm, VALUE_ERROR, "position value cannot be negative");
    };
    match (attributes.downcast::<Dict>(), stream.instance_dict(vm)?) {
        (Some(saved), Some(own)) => saved.items().try_for_each(|(name, value)| own.set(vm, &name, value))?,
        _ if attributes.is_none() => {}
        _ => raise!(vm, TYPE_ERROR, "last item of state should be a dict, got a {}", attributes.type_name()),
    }
    Ok(position)
}
