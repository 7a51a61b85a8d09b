//! `BytesIO`.

use std::cell::Cell;

use super::base::BUFFERED_IO_BASE;
use super::{Size, optional_integer, restore, saved_attributes, state_parts};
use crate::types::text::bytearray::ByteArray;
use crate::types::text::memoryview::{ItemFormat, MemoryView};
use crate::{
    Args, Buf, Bytes, BytesLike, Field, IntoValue, Next, Payload, Ref, Result, Trace, Type, Value, Vm,
    builtin_type, methods, raise,
};

builtin_type! {
    /// A binary stream that is kept in memory.
    BYTES_IO: BytesIo = "_io.BytesIO", base(BUFFERED_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
}

#[derive(Trace)]
pub struct BytesIo {
    data: Ref<ByteArray>,
    /// The `bytes` that it began with, which stands in for `data` until the first change.
    initial: Field,
    /// May be beyond the end.
    position: Cell<usize>,
    is_closed: Cell<bool>,
}

impl Payload for BytesIo {
    const NAME: &'static str = "_io.BytesIO";

    fn needs_finalizer(&self) -> bool {
        false
    }
}

impl BytesIo {
    #[inline]
    fn open(&self, vm: &Vm) -> Result<&Ref<ByteArray>> {
        if self.is_closed.get() {
            raise!(vm, VALUE_ERROR, "I/O operation on closed file.");
        }
        Ok(&self.data)
    }

    /// The bytes, in a form that can be changed.
    #[inline]
    fn owned(&self, vm: &Vm) -> Result<&Ref<ByteArray>> {
        let data = self.open(vm)?;
        if let Some(initial) = self.initial.get_as::<Bytes>() {
            data.push_slice(vm, &initial)?;
            self.initial.take();
        }
        Ok(data)
    }

    /// At most `size` bytes from `start` on, and no more than a line if `one_line`.
    #[inline]
    fn part(&self, vm: &Vm, start: usize, size: usize, one_line: bool) -> Result<Ref<Bytes>> {
        let (data, initial) = (self.open(vm)?.read(), self.initial.get_as::<Bytes>());
        let rest = initial.as_ref().map_or(&*data, |initial| initial).get(start..).unwrap_or_default();
        let rest = &rest[..size.min(rest.len())];
        let len = one_line.then(|| memchr::memchr(b'\n', rest)).flatten().map_or(rest.len(), |end| end + 1);
        match &initial {
            // Only the search for a line's end is left to pay for.
            Some(whole) if whole.len() == len => {
                vm.charge_bytes(if one_line { len } else { 0 }).map(|()| whole.clone())
            }
            _ => Bytes::new(vm, &rest[..len]),
        }
    }

    #[inline]
    fn check_unshared(&self, vm: &Vm) -> Result<()> {
        if self.data.is_exported() {
            raise!(vm, BUFFER_ERROR, "Existing exports of data: object cannot be re-sized");
        }
        Ok(())
    }

    /// Moves past at most `size` bytes, and no more than a line if `one_line`.
    #[inline]
    fn take(&self, vm: &Vm, size: usize, one_line: bool) -> Result<Ref<Bytes>> {
        let taken = self.part(vm, self.position.get(), size, one_line)?;
        self.position.update(|position| position + taken.len());
        Ok(taken)
    }
}

#[methods(METHODS for BYTES_IO)]
impl BytesIo {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(
            class,
            Self {
                data: ByteArray::new(vm, &[])?,
                initial: Field::empty(),
                position: Cell::new(0),
                is_closed: Cell::new(false),
            },
        )
    }

    #[signature("(self, /, initial_bytes=None)")]
    fn __init__(&self, vm: &Vm, initial_bytes: Option<&Value>) -> Result<()> {
        let lent = initial_bytes.map(|bytes| BytesLike::new(vm, bytes)).transpose()?;
        self.check_unshared(vm)?;
        self.position.set(0);
        self.is_closed.set(false);
        self.data.set_len(vm, 0)?;
        self.initial.replace(initial_bytes.filter(|it| it.downcast_exact::<Bytes>().is_some()).cloned());
        lent.filter(|_| self.initial.is_empty())
            .map_or(Ok(()), |bytes| self.data.push_slice(vm, &bytes.borrow()))
    }

    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<Ref<Bytes>>> {
        Ok(Next(Some(self.take(vm, Size::ALL, true)?).filter(|line| !line.is_empty())))
    }

    fn __getstate__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        (this.getvalue(vm)?, this.position.get(), saved_attributes(vm, this.as_value())?).into_value(vm)
    }

    fn __setstate__(this: &Ref<Self>, vm: &Vm, state: &Value) -> Result<()> {
        let [value, position, attributes] = state_parts(vm, this.as_value(), state)?;
        this.open(vm)?;
        this.__init__(vm, Some(value))?;
        this.position.set(restore(vm, this.as_value(), position, attributes)?);
        Ok(())
    }

    /// All the bytes, wherever the position is.
    fn getvalue(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        self.part(vm, 0, Size::ALL, false)
    }

    /// A writable view of the bytes. Until it is released, the stream cannot be written or closed.
    fn getbuffer(this: &Ref<Self>, vm: &Vm) -> Result<Ref<MemoryView>> {
        MemoryView::over(vm, this.as_value(), this.owned(vm)?.as_value(), ItemFormat::BYTE)
    }

    /// The next `size` bytes, or fewer at the end, or everything if `size` is left out.
    #[name("read")]
    #[name("read1")]
    #[signature("(self, size=None, /)")]
    fn read(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Bytes>> {
        self.take(vm, Size::or_all(size), false)
    }

    /// Fills `buffer`, and returns how many bytes there were for it.
    fn readinto(&self, vm: &Vm, buffer: &Value) -> Result<usize> {
        let buffer = BytesLike::writable(vm, buffer, "readinto")?;
        let data = self.take(vm, buffer.len(), false)?;
        buffer.borrow_mut(vm)?[..data.len()].copy_from_slice(&data);
        Ok(data.len())
    }

    /// The next line with its ending, or the first `size` bytes of it.
    #[signature("(self, size=None, /)")]
    fn readline(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Bytes>> {
        self.take(vm, Size::or_all(size), true)
    }

    /// The remaining lines, or only as many as it takes to reach a positive `hint` in length.
    #[signature("(self, hint=None, /)")]
    fn readlines(&self, vm: &Vm, hint: Option<Size>) -> Result<Buf<Value>> {
        let (hint, start) = (Size::or_all(hint.filter(|hint| hint.0 > 0)), self.position.get());
        let mut lines = Buf::new();
        while self.position.get() - start < hint
            && let Next(Some(line)) = self.__next__(vm)?
        {
            vm.charge(1)?;
            lines.push(vm, line.into())?;
        }
        Ok(lines)
    }

    /// Writes all of `data`, after filling any gap with zeros, and returns its length.
    fn write(&self, vm: &Vm, data: BytesLike) -> Result<usize> {
        let (target, start, data) = (self.owned(vm)?, self.position.get(), data.borrow());
        self.check_unshared(vm)?;
        if start == target.len() {
            target.push_slice(vm, &data)?;
        } else if !data.is_empty() {
            target.set_len(vm, target.len().max(start + data.len()))?;
            target.splice(vm, start..start + data.len(), &data)?;
        }
        self.position.set(start + data.len());
        Ok(data.len())
    }

    /// The present position.
    fn tell(&self, vm: &Vm) -> Result<usize> {
        self.open(vm).map(|_| self.position.get())
    }

    /// Moves to `pos` from the start, the present position or the end, for `whence` 0, 1 or 2.
    #[signature("(self, pos, whence=0, /)")]
    fn seek(&self, vm: &Vm, pos: i64, whence: i64) -> Result<usize> {
        let origin = match (self.open(vm)?, whence) {
            (_, 0) if pos < 0 => raise!(vm, VALUE_ERROR, "negative seek value {pos}"),
            (_, 0) => 0,
            (_, 1) => self.position.get(),
            (data, 2) => self.initial.get_as::<Bytes>().map_or(data.len(), |initial| initial.len()),
            _ => raise!(vm, VALUE_ERROR, "invalid whence ({whence}, should be 0, 1 or 2)"),
        };
        let Some(position) = pos.checked_add(origin as i64) else {
            raise!(vm, OVERFLOW_ERROR, "new position too large")
        };
        self.position.set(position.max(0) as usize);
        Ok(self.position.get())
    }

    /// Drops the bytes from `size` on, or from the present position, which stays where it is.
    #[signature("(self, size=None, /)")]
    fn truncate(&self, vm: &Vm, size: Option<&Value>) -> Result<i64> {
        let size = size.map_or(Ok(self.position.get() as i64), |size| optional_integer(vm, size))?;
        let data = self.owned(vm)?;
        self.check_unshared(vm)?;
        if size < 0 {
            raise!(vm, VALUE_ERROR, "negative size value {size}");
        }
        data.set_len(vm, data.len().min(size as usize)).map(|()| size)
    }

    fn flush(&self, vm: &Vm) -> Result<()> {
        self.open(vm).map(drop)
    }

    /// Discards the bytes. Nothing more can be done with the stream.
    fn close(&self, vm: &Vm) -> Result<()> {
        self.check_unshared(vm)?;
        self.is_closed.set(true);
        self.initial.take();
        self.data.set_len(vm, 0)
    }

    #[name("readable")]
    #[name("writable")]
    #[name("seekable")]
    fn is_able(&self, vm: &Vm) -> Result<bool> {
        self.open(vm).map(|_| true)
    }

    #[getter]
    pub(super) fn closed(&self) -> bool {
        self.is_closed.get()
    }
}
