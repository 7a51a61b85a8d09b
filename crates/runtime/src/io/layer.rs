//! What the buffered streams and `TextIOWrapper` leave to the stream that they wrap.

use super::buffered::{BUFFERED_RANDOM, BUFFERED_READER, BUFFERED_WRITER, Buffered};
use super::text::{TEXT_IO_WRAPPER, TextWrapper};
use super::{flush, is_closed};
use crate::exceptions::{ATTRIBUTE_ERROR, VALUE_ERROR};
use crate::{Error, Ref, Result, Str, StrBuilder, Value, Vm, error, methods, raise};

/// The stream that `layer` wraps.
fn below(vm: &Vm, layer: &Value) -> Result<Value> {
    match (layer.downcast::<Buffered>(), layer.downcast::<TextWrapper>()) {
        (Some(buffered), _) => buffered.stream(vm),
        (_, Some(wrapper)) => wrapper.stream(vm),
        _ => Ok(Value::NONE),
    }
}

/// For a layer whose stream is gone, if it ever had one.
#[cold]
pub(super) fn no_stream(vm: &Vm, was_initialized: bool, stream: &str) -> Error {
    if was_initialized {
        error!(vm, VALUE_ERROR, "{stream} has been detached")
    } else {
        error!(vm, VALUE_ERROR, "I/O operation on uninitialized object")
    }
}

/// For a layer that is used again by script code that it has called.
#[cold]
pub(super) fn reentered(vm: &Vm) -> Error {
    error!(vm, RUNTIME_ERROR, "reentrant call inside a buffered stream")
}

struct Layer;

#[methods(
    READER_METHODS for BUFFERED_READER, WRITER_METHODS for BUFFERED_WRITER,
    RANDOM_METHODS for BUFFERED_RANDOM, TEXT_METHODS for TEXT_IO_WRAPPER
)]
impl Layer {
    fn __repr__(this: &Value, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this) else {
            raise!(vm, RUNTIME_ERROR, "reentrant call inside {}.__repr__", this.type_name());
        };
        let mut text = StrBuilder::new(vm);
        write!(text, "<{}", this.type_name())?;
        let count = if this.downcast::<TextWrapper>().is_some() { 3 } else { 1 };
        for name in &["name", "mode", "encoding"][..count] {
            match vm.attr(this, name) {
                Err(error) if error.matches(&ATTRIBUTE_ERROR) || error.matches(&VALUE_ERROR) => {}
                value => write!(text, " {name}={}", vm.repr(&value?)?)?,
            }
        }
        text.push(">")?;
        text.finish()
    }

    fn __getstate__(this: &Value, vm: &Vm) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot pickle '{}' instances", this.class().name(vm)?)
    }

    /// Flushes, and closes the stream below.
    fn close(this: &Value, vm: &Vm) -> Result<()> {
        let below = below(vm, this)?;
        if is_closed(vm, &below)? {
            return Ok(());
        }
        let flushed = flush(vm, this);
        vm.call_method(&below, "close", []).and(flushed)
    }

    #[getter]
    fn closed(this: &Value, vm: &Vm) -> Result<bool> {
        is_closed(vm, &below(vm, this)?)
    }

    #[getter]
    fn name(this: &Value, vm: &Vm) -> Result<Value> {
        vm.attr(&below(vm, this)?, "name")
    }

    fn seekable(this: &Value, vm: &Vm) -> Result<Value> {
        vm.call_method(&below(vm, this)?, "seekable", [])
    }

    fn readable(this: &Value, vm: &Vm) -> Result<Value> {
        let below = below(vm, this)?;
        if this.is_a(&BUFFERED_WRITER) { Ok(Value::FALSE) } else { vm.call_method(&below, "readable", []) }
    }

    fn writable(this: &Value, vm: &Vm) -> Result<Value> {
        let below = below(vm, this)?;
        if this.is_a(&BUFFERED_READER) { Ok(Value::FALSE) } else { vm.call_method(&below, "writable", []) }
    }

    fn fileno(this: &Value, vm: &Vm) -> Result<Value> {
        vm.call_method(&below(vm, this)?, "fileno", [])
    }

    fn isatty(this: &Value, vm: &Vm) -> Result<Value> {
        vm.call_method(&below(vm, this)?, "isatty", [])
    }
}
