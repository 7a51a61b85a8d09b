//! `BufferedReader`, `BufferedWriter` and `BufferedRandom`.

mod window;

use std::cell::Cell;

use self::window::Window;
use super::base::BUFFERED_IO_BASE;
use super::layer::{self, no_stream, reentered};
use super::{DEFAULT_BUFFER_SIZE, Size, flush, is_closed, require, unsupported};
use crate::sched::{Exclusive, Guard};
use crate::{
    Args, Builtin, Bytes, BytesLike, Field, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type,
    methods, raise,
};

builtin_type! {
    /// Reads a raw stream in large pieces.
    BUFFERED_READER: Buffered = "_io.BufferedReader", base(BUFFERED_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF),
        members(READER_METHODS, READER_READING, layer::READER_METHODS);
    /// Writes to a raw stream in large pieces.
    BUFFERED_WRITER: Buffered = "_io.BufferedWriter", base(BUFFERED_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF),
        members(WRITER_METHODS, WRITER_WRITING, layer::WRITER_METHODS);
    /// Reads and writes a seekable raw stream in large pieces.
    BUFFERED_RANDOM: Buffered = "_io.BufferedRandom", base(BUFFERED_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF),
        members(RANDOM_METHODS, RANDOM_READING, RANDOM_WRITING, layer::RANDOM_METHODS);
}

#[derive(Default, Trace)]
pub struct Buffered {
    pub(super) raw: Field,
    /// Zero until initialized.
    capacity: Cell<usize>,
    is_writable: Cell<bool>,
    /// Stays taken while the raw stream runs, which keeps other threads out and is how reentry is noticed.
    window: Exclusive<Window>,
}

impl Payload for Buffered {
    const NAME: &'static str = "_io.BufferedIOBase";
}

impl Buffered {
    /// Wraps a raw stream that is known to suit `class`.
    pub(super) fn over(vm: &Vm, class: &'static Builtin, raw: Value, capacity: usize) -> Result<Ref<Self>> {
        let (raw, is_writable) = (Field::new(raw), Cell::new(!class.is(&BUFFERED_READER)));
        vm.alloc(
            class,
            Self { raw, capacity: Cell::new(capacity), is_writable, window: Exclusive::default() },
        )
    }

    #[inline]
    pub(super) fn stream(&self, vm: &Vm) -> Result<Value> {
        self.raw.get().ok_or_else(|| no_stream(vm, self.capacity.get() != 0, "raw stream"))
    }

    #[inline]
    fn window<'a>(&'a self, vm: &'a Vm) -> Result<Guard<'a, Window>> {
        self.window.enter(vm)?.ok_or_else(|| reentered(vm))
    }

    #[inline]
    fn begin<'a>(&'a self, vm: &'a Vm, action: &str) -> Result<(Value, Guard<'a, Window>)> {
        let raw = self.stream(vm)?;
        if is_closed(vm, &raw)? {
            raise!(vm, VALUE_ERROR, "{action} closed file");
        }
        Ok((raw, self.window(vm)?))
    }

    pub(super) fn write_bytes(&self, vm: &Vm, data: &[u8]) -> Result<()> {
        let (raw, mut window) = self.begin(vm, "write to")?;
        if !self.is_writable.get() {
            return Err(unsupported(vm, "write"));
        }
        window.write(vm, &raw, data, self.capacity.get())
    }
}

#[methods(READER_METHODS for BUFFERED_READER, WRITER_METHODS for BUFFERED_WRITER, RANDOM_METHODS for BUFFERED_RANDOM)]
impl Buffered {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, raw, buffer_size=...)")]
    fn __init__(this: &Ref<Self>, vm: &Vm, raw: &Value, buffer_size: Option<i64>) -> Result<()> {
        let (only_reads, only_writes) =
            (this.as_value().is_a(&BUFFERED_READER), this.as_value().is_a(&BUFFERED_WRITER));
        let needs = [
            ("seekable", !only_reads && !only_writes),
            ("readable", !only_writes),
            ("writable", !only_reads),
        ];
        needs.iter().filter(|need| need.1).try_for_each(|need| require(vm, raw, need.0))?;
        let Ok(capacity @ 1..) = buffer_size.map_or(Ok(DEFAULT_BUFFER_SIZE), usize::try_from) else {
            raise!(vm, VALUE_ERROR, "buffer size must be strictly positive");
        };
        this.window(vm)?.clear();
        this.raw.set(raw.clone());
        this.capacity.set(capacity);
        this.is_writable.set(!only_reads);
        Ok(())
    }

    /// Passes on whatever has been written but is still held back.
    pub(super) fn flush(&self, vm: &Vm) -> Result<()> {
        let (raw, mut window) = self.begin(vm, "flush of")?;
        if self.is_writable.get() { window.settle(vm, &raw) } else { Ok(()) }
    }

    /// Flushes and gives up the raw stream. Nothing more can be done with this one.
    fn detach(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        flush(vm, this.as_value())?;
        Ok(this.raw.take())
    }

    /// Moves to `offset` from the start, the present position or the end, for `whence` 0, 1 or 2.
    #[signature("(self, offset, whence=0, /)")]
    fn seek(&self, vm: &Vm, offset: i64, whence: i64) -> Result<Value> {
        if !(0..=2).contains(&whence) {
            raise!(vm, VALUE_ERROR, "whence value {whence} unsupported");
        }
        let (raw, mut window) = self.begin(vm, "seek of")?;
        require(vm, &raw, "seekable")?;
        window.drain(vm, &raw)?;
        let offset = if whence == 1 { offset.saturating_add(window.lag()) } else { offset };
        if whence < 2 && !window.ahead().is_empty() {
            let end = vm.to_i64(&vm.call_method(&raw, "tell", [])?)?;
            let target = if whence == 1 { end.saturating_add(offset) } else { offset };
            if window.move_within(target, end) {
                return vm.int(target);
            }
        }
        let position = vm.call_method(&raw, "seek", [&vm.int(offset)?, &vm.int(whence)?])?;
        window.clear();
        Ok(position)
    }

    /// The present position.
    fn tell(&self, vm: &Vm) -> Result<i64> {
        let position = vm.to_i64(&vm.call_method(&self.stream(vm)?, "tell", [])?)?;
        Ok(position.saturating_add(self.window(vm)?.lag()).max(0))
    }

    /// Makes the stream `size` bytes long, or ends it at the present position.
    fn truncate(&self, vm: &Vm, size: Option<&Value>) -> Result<Value> {
        let (raw, mut window) = self.begin(vm, "truncate of")?;
        if !self.is_writable.get() {
            return Err(unsupported(vm, "truncate"));
        }
        window.settle(vm, &raw)?;
        vm.call_method(&raw, "truncate", [size.unwrap_or(&Value::NONE)])
    }

    #[getter]
    fn raw(&self) -> Value {
        self.raw.or_none()
    }

    #[getter]
    fn mode(&self, vm: &Vm) -> Result<Value> {
        vm.attr(&self.stream(vm)?, "mode")
    }
}

#[methods(READER_READING for BUFFERED_READER, RANDOM_READING for BUFFERED_RANDOM)]
impl Buffered {
    /// The next `size` bytes, or fewer at the end, or everything if `size` is left out or -1.
    #[signature("(self, size=None, /)")]
    fn read(&self, vm: &Vm, size: Option<&Value>) -> Result<Option<Ref<Bytes>>> {
        let size = match size.map_or(Ok(-1), |size| super::optional_integer(vm, size))? {
            ..-1 => raise!(vm, VALUE_ERROR, "read length must be non-negative or -1"),
            size => usize::try_from(size).unwrap_or(Size::ALL),
        };
        let (raw, mut window) = self.begin(vm, "read of")?;
        let mut is_ready = size != Size::ALL || window.fill_to_end(vm, &raw)?;
        while size != Size::ALL && window.ahead().len() < size {
            let wanted = (size - window.ahead().len()).min(DEFAULT_BUFFER_SIZE);
            let count = window.fill(vm, &raw, wanted.max(self.capacity.get()))?;
            is_ready = count.is_some();
            if count.unwrap_or(0) == 0 {
                break;
            }
        }
        let data = Bytes::new(vm, window.take(size))?;
        window.shrink(self.capacity.get());
        Ok((is_ready || !data.is_empty()).then_some(data))
    }

    /// At most `size` bytes, for which the raw stream is read at most once.
    #[signature("(self, size=-1, /)")]
    fn read1(&self, vm: &Vm, size: i64) -> Result<Ref<Bytes>> {
        let (raw, mut window) = self.begin(vm, "read of")?;
        let size = usize::try_from(size).unwrap_or(self.capacity.get());
        if size > 0 && window.ahead().is_empty() {
            window.fill(vm, &raw, size.min(self.capacity.get().max(DEFAULT_BUFFER_SIZE)))?;
        }
        Bytes::new(vm, window.take(size))
    }

    /// Some of the coming bytes, without moving past them.
    fn peek(&self, vm: &Vm, _size: Option<i64>) -> Result<Ref<Bytes>> {
        let (raw, mut window) = self.begin(vm, "peek of")?;
        if window.ahead().is_empty() {
            window.fill(vm, &raw, self.capacity.get())?;
        }
        Bytes::new(vm, window.ahead())
    }

    /// The next line with its ending, or the first `size` bytes of it.
    #[signature("(self, size=None, /)")]
    fn readline(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Bytes>> {
        let (raw, mut window) = self.begin(vm, "readline of")?;
        let (size, mut len) = (Size::or_all(size), 0);
        loop {
            let ahead = &window.ahead()[..size.min(window.ahead().len())];
            let ending = memchr::memchr(b'\n', &ahead[len..]);
            len = ending.map_or(ahead.len(), |ending| len + ending + 1);
            if ending.is_some()
                || len == size
                || window.fill(vm, &raw, self.capacity.get())?.unwrap_or(0) == 0
            {
                return Bytes::new(vm, window.take(len));
            }
        }
    }
}

#[methods(WRITER_WRITING for BUFFERED_WRITER, RANDOM_WRITING for BUFFERED_RANDOM)]
impl Buffered {
    /// Writes all of `data`, and returns its length.
    fn write(&self, vm: &Vm, data: BytesLike) -> Result<usize> {
        // A script's raw stream could change a bytearray in the middle of this.
        let data = data.to_bytes(vm)?;
        vm.charge_bytes(data.len())?;
        self.write_bytes(vm, &data).map(|()| data.len())
    }
}
