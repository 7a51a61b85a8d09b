//! The abstract streams, which supply what can be built from a subclass's few methods.

use super::{DEFAULT_BUFFER_SIZE, Size, check_open, flush, is_closed, require, unsupported};
use crate::types::support::object::Plain;
use crate::types::text::bytearray::ByteArray;
use crate::{Args, Buf, Bytes, BytesLike, Next, Ref, Result, Type, Value, Vm, builtin_type, methods, raise};

builtin_type! {
    /// The base of all streams.
    IO_BASE: Plain = "io.IOBase", flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS, NEW);
    /// The base of unbuffered binary streams. A subclass defines `readinto` and `write`.
    RAW_IO_BASE: Plain = "io.RawIOBase", base(IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF), members(RAW_METHODS, RAW_NEW);
    /// The base of buffered binary streams. A subclass defines `read`, `read1` and `write`.
    BUFFERED_IO_BASE: Plain = "io.BufferedIOBase", base(IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF),
        members(BUFFERED_METHODS, BUFFERED_NEW);
    /// The base of text streams. A subclass defines `read`, `readline` and `write`.
    TEXT_IO_BASE: Plain = "io.TextIOBase", base(IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF), members(TEXT_METHODS, TEXT_NEW);
}

/// The attribute that `IOBase.close` leaves behind.
const CLOSED_MARK: &str = "__IOBase_closed";

struct Constructor;

#[methods(NEW for IO_BASE, RAW_NEW for RAW_IO_BASE, BUFFERED_NEW for BUFFERED_IO_BASE, TEXT_NEW for TEXT_IO_BASE)]
impl Constructor {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Plain>> {
        vm.alloc_instance(class, Plain)
    }
}

/// What a method that reads gave, or `None` if it would have had to wait.
pub(super) fn read_result(vm: &Vm, result: Value, method: &str) -> Result<Option<Ref<Bytes>>> {
    match result.into_ref() {
        Ok(bytes) => Ok(Some(bytes)),
        Err(other) if other.is_none() => Ok(None),
        Err(_) => raise!(vm, TYPE_ERROR, "{method}() should return bytes"),
    }
}

struct IoBase;

#[methods(METHODS for IO_BASE)]
impl IoBase {
    fn __del__(this: &Value, vm: &Vm) -> Result<()> {
        // A stream that cannot tell was never opened, or has been detached.
        if is_closed(vm, this).unwrap_or(true) { Ok(()) } else { vm.call_method(this, "close", []).map(drop) }
    }

    #[name("__enter__")]
    #[name("__iter__")]
    fn opened(this: &Value, vm: &Vm) -> Result<Value> {
        check_open(vm, this).map(|()| this.clone())
    }

    fn __exit__(this: &Value, vm: &Vm, _details: &[Value]) -> Result<Value> {
        vm.call_method(this, "close", [])
    }

    fn __next__(this: &Value, vm: &Vm) -> Result<Next> {
        let line = vm.call_method(this, "readline", [])?;
        Ok(Next((vm.len(&line)? > 0).then_some(line)))
    }

    /// Flushes and closes the stream, unless it is closed already.
    fn close(this: &Value, vm: &Vm) -> Result<()> {
        if Self::closed(this, vm)? {
            return Ok(());
        }
        let flushed = flush(vm, this);
        vm.set_attr(this, &vm.intern(CLOSED_MARK)?, &Value::TRUE).and(flushed)
    }

    #[getter]
    fn closed(this: &Value, vm: &Vm) -> Result<bool> {
        Ok(this.own_attribute(vm, &vm.intern(CLOSED_MARK)?).is_some())
    }

    /// Passes on whatever has been written but is still held back.
    fn flush(this: &Value, vm: &Vm) -> Result<()> {
        if Self::closed(this, vm)? {
            raise!(vm, VALUE_ERROR, "I/O operation on closed file.");
        }
        Ok(())
    }

    /// Whether the stream can do this.
    #[name("readable")]
    #[name("writable")]
    #[name("seekable")]
    fn is_able(_: &Value) -> bool {
        false
    }

    /// Whether the stream is a terminal.
    fn isatty(this: &Value, vm: &Vm) -> Result<bool> {
        check_open(vm, this).map(|()| false)
    }

    /// The operating system's number for the stream.
    fn fileno(_: &Value, vm: &Vm) -> Result<()> {
        Err(unsupported(vm, "fileno"))
    }

    /// Moves to `offset` from the start, the present position or the end, for `whence` 0, 1 or 2.
    fn seek(_: &Value, vm: &Vm, _offset: i64, _whence: Option<i64>) -> Result<()> {
        Err(unsupported(vm, "seek"))
    }

    /// The present position.
    fn tell(this: &Value, vm: &Vm) -> Result<Value> {
        vm.call_method(this, "seek", [&Value::from_i32(0), &Value::from_i32(1)])
    }

    /// Cuts the stream off at `size`, or at the present position.
    fn truncate(_: &Value, vm: &Vm, _size: Option<&Value>) -> Result<()> {
        Err(unsupported(vm, "truncate"))
    }

    /// The next line with its ending, or the first `size` bytes of it.
    #[signature("(self, size=None, /)")]
    fn readline(this: &Value, vm: &Vm, size: Option<Size>) -> Result<Ref<Bytes>> {
        let mut line = Buf::new();
        while line.len() < Size::or_all(size) && line.last() != Some(&b'\n') {
            vm.tick()?;
            match vm.call_method(this, "read", [&Value::from_i32(1)])?.into_ref::<Bytes>() {
                Ok(byte) if byte.is_empty() => break,
                Ok(byte) => line.extend_from_slice(vm, &byte)?,
                Err(other) => {
                    raise!(
                        vm,
                        OS_ERROR,
                        "read() should have returned a bytes object, not '{}'",
                        other.type_name()
                    )
                }
            }
        }
        Bytes::new(vm, &line)
    }

    /// The remaining lines, or only as many as it takes to exceed a positive `hint` in length.
    #[signature("(self, hint=None, /)")]
    fn readlines(this: &Value, vm: &Vm, hint: Option<Size>) -> Result<Buf<Value>> {
        let hint = Some(Size::or_all(hint)).filter(|&hint| hint != 0 && hint != Size::ALL);
        let (mut lines, mut total) = (Buf::new(), 0usize);
        for line in vm.iterate(this)? {
            let line = line?;
            total = total.saturating_add(if hint.is_some() { vm.len(&line)? } else { 0 });
            lines.push(vm, line)?;
            if hint.is_some_and(|hint| total > hint) {
                break;
            }
        }
        Ok(lines)
    }

    /// Writes each of `lines`, and adds no line endings.
    fn writelines(this: &Value, vm: &Vm, lines: &Value) -> Result<()> {
        check_open(vm, this)?;
        vm.iterate(lines)?.try_for_each(|line| vm.call_method(this, "write", [&line?]).map(drop))
    }

    #[name("_checkClosed")]
    fn check_closed(this: &Value, vm: &Vm) -> Result<()> {
        check_open(vm, this)
    }

    #[name("_checkReadable")]
    fn check_readable(this: &Value, vm: &Vm) -> Result<bool> {
        require(vm, this, "readable").map(|()| true)
    }

    #[name("_checkWritable")]
    fn check_writable(this: &Value, vm: &Vm) -> Result<bool> {
        require(vm, this, "writable").map(|()| true)
    }

    #[name("_checkSeekable")]
    fn check_seekable(this: &Value, vm: &Vm) -> Result<bool> {
        require(vm, this, "seekable").map(|()| true)
    }
}

struct RawIoBase;

#[methods(RAW_METHODS for RAW_IO_BASE)]
impl RawIoBase {
    /// What one attempt to read `size` bytes gives, or everything if that is negative.
    #[signature("(self, size=-1, /)")]
    fn read(this: &Value, vm: &Vm, size: i64) -> Result<Value> {
        let Ok(size) = usize::try_from(size) else { return vm.call_method(this, "readall", []) };
        let room = ByteArray::zeroed(vm, size)?;
        let count = vm.call_method(this, "readinto", [room.as_value()])?;
        if count.is_none() {
            return Ok(count);
        }
        let (count, room) = (vm.to_i64(&count)?, room.read());
        match usize::try_from(count).ok().and_then(|count| room.get(..count)) {
            Some(data) => Bytes::new(vm, data).map(Into::into),
            None => raise!(vm, VALUE_ERROR, "readinto returned {count} outside buffer size {}", room.len()),
        }
    }

    /// Everything up to the end.
    fn readall(this: &Value, vm: &Vm) -> Result<Option<Ref<Bytes>>> {
        let mut all = Buf::new();
        loop {
            vm.tick()?;
            match read_result(
                vm,
                vm.call_method(this, "read", [&Value::from_len(DEFAULT_BUFFER_SIZE)])?,
                "read",
            )? {
                Some(part) if !part.is_empty() => all.extend_from_slice(vm, &part)?,
                None if all.is_empty() => return Ok(None),
                _ => return Bytes::new(vm, &all).map(Some),
            }
        }
    }

    #[name("readinto")]
    #[name("write")]
    fn transfer(_: &Value, vm: &Vm, _arguments: &[Value]) -> Result<()> {
        Err(vm.error_from(&crate::exceptions::NOT_IMPLEMENTED_ERROR, ()))
    }
}

fn read_into(vm: &Vm, stream: &Value, target: &Value, method: &str) -> Result<Option<usize>> {
    let target = BytesLike::writable(vm, target, "readinto")?;
    let Some(data) =
        read_result(vm, vm.call_method(stream, method, [&Value::from_len(target.len())])?, "read")?
    else {
        return Ok(None);
    };
    let (wanted, given) = (target.len(), data.len());
    match target.borrow_mut(vm)?.get_mut(..given) {
        Some(room) => room.copy_from_slice(&data),
        None => raise!(
            vm,
            VALUE_ERROR,
            "read() returned too much data: {wanted} bytes requested, {given} returned"
        ),
    }
    Ok(Some(given))
}

/// Declares a base's `methods`, and others that only raise `UnsupportedOperation`.
macro_rules! abstract_methods {
    ($unit:ident, $table:ident for $class:ident, [$($missing:ident)*], { $($methods:tt)* }) => {
        struct $unit;

        #[methods($table for $class)]
        impl $unit {
            $(fn $missing(_: &Value, vm: &Vm, _arguments: &[Value]) -> Result<()> {
                Err(unsupported(vm, stringify!($missing)))
            })*
            $($methods)*
        }
    };
}

abstract_methods!(BufferedIoBase, BUFFERED_METHODS for BUFFERED_IO_BASE, [detach read read1 write], {
    /// Fills `buffer`, and returns how many bytes there were for it.
    fn readinto(this: &Value, vm: &Vm, buffer: &Value) -> Result<Option<usize>> {
        read_into(vm, this, buffer, "read")
    }

    /// Like `readinto`, but reads from the stream below at most once.
    fn readinto1(this: &Value, vm: &Vm, buffer: &Value) -> Result<Option<usize>> {
        read_into(vm, this, buffer, "read1")
    }
});

abstract_methods!(TextIoBase, TEXT_METHODS for TEXT_IO_BASE, [detach read readline write], {
    #[getter]
    #[name("encoding")]
    #[name("errors")]
    #[name("newlines")]
    fn unknown(_: &Value) {}
});
