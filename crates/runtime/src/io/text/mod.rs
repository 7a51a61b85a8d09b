//! `TextIOWrapper`.

mod reader;
mod writer;

use std::cell::{Cell, RefCell};

use self::reader::{Input, Reader};
use super::base::TEXT_IO_BASE;
use super::layer::{self, no_stream, reentered};
use super::newline::{Newline, Seen};
use super::{Size, check_open, flush, is_able, unsupported};
use crate::codecs::Codec;
use crate::sched::{Exclusive, Guard};
use crate::{
    Args, Buf, Field, Next, Payload, Ref, Result, Str, Text, Trace, Type, Value, Vm, builtin_type, error,
    methods, raise,
};

/// How many bytes pass to or from the binary stream at a time.
const CHUNK_SIZE: usize = 8192;

builtin_type! {
    /// Reads and writes a binary stream as text.
    TEXT_IO_WRAPPER: TextWrapper = "_io.TextIOWrapper", base(TEXT_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF),
        members(METHODS, layer::TEXT_METHODS);
}

#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub codec: Codec,
    /// The codec for the next write, which has a byte order mark only at the start.
    pub encoder: Codec,
    pub newline: Newline,
    pub line_buffering: bool,
    pub write_through: bool,
    pub flushes_always: bool,
    pub is_readable: bool,
    pub is_writable: bool,
    pub has_read1: bool,
}

#[derive(Default, Trace)]
pub struct TextWrapper {
    stream: Field,
    encoding: Field,
    errors: Field,
    mode: Field,
    settings: Cell<Settings>,
    is_iterating: Cell<bool>,
    seen: Seen,
    pending: RefCell<Buf<u8>>,
    /// Stays borrowed while the binary stream runs, which is how reentry is noticed.
    reader: Exclusive<Reader>,
}

impl Payload for TextWrapper {
    const NAME: &'static str = "_io.TextIOWrapper";
}

fn parse_newline(vm: &Vm, newline: Option<Text>) -> Result<Newline> {
    Newline::parse(newline)
        .ok_or_else(|| error!(vm, VALUE_ERROR, "illegal newline value: {}", newline.unwrap_or_default()))
}

/// The locale is not consulted: text is UTF-8 unless a script says otherwise.
fn parse_encoding(vm: &Vm, encoding: Option<&str>) -> Result<(Codec, Ref<Str>)> {
    let name = encoding.filter(|&name| name != "locale").unwrap_or("UTF-8");
    Ok((Codec::named(vm, name)?, Str::new(vm, name)?))
}

impl TextWrapper {
    /// A UTF-8 wrapper for a stream that is known to suit `settings`.
    pub(super) fn standard(vm: &Vm, stream: Value, errors: &str, settings: Settings) -> Result<Ref<Self>> {
        let text = |text: &str| Str::new(vm, text).map(Field::new);
        let (encoding, errors, mode) =
            (text("utf-8")?, text(errors)?, text(if settings.is_readable { "r" } else { "w" })?);
        let (stream, settings) = (Field::new(stream), Cell::new(settings));
        vm.alloc(&TEXT_IO_WRAPPER, Self { stream, encoding, errors, mode, settings, ..Self::default() })
    }

    #[inline]
    pub(super) fn stream(&self, vm: &Vm) -> Result<Value> {
        self.stream.get().ok_or_else(|| no_stream(vm, !self.encoding.is_empty(), "underlying buffer"))
    }

    #[inline]
    fn open_stream(&self, vm: &Vm) -> Result<Value> {
        let stream = self.stream(vm)?;
        check_open(vm, &stream).map(|()| stream)
    }

    fn seekable_stream(&self, vm: &Vm) -> Result<Value> {
        let stream = self.open_stream(vm)?;
        if is_able(vm, &stream, "seekable")? {
            Ok(stream)
        } else {
            Err(unsupported(vm, "underlying stream is not seekable"))
        }
    }

    fn handler(&self) -> Ref<Str> {
        self.errors.get_as().unwrap_or_else(Str::empty)
    }

    #[inline]
    fn reader<'a>(&'a self, vm: &'a Vm) -> Result<Guard<'a, Reader>> {
        self.reader.enter(vm)?.ok_or_else(|| reentered(vm))
    }

    #[inline(always)]
    fn read_line(&self, vm: &Vm) -> Result<Ref<Str>> {
        self.open_stream(vm)?;
        if let Some(line) = self.reader(vm)?.ready_line(self.settings.get().newline, &self.seen) {
            return Str::new(vm, line);
        }
        self.read_text(vm, Size::ALL, true)
    }

    #[inline(never)]
    fn read_text(&self, vm: &Vm, size: usize, one_line: bool) -> Result<Ref<Str>> {
        let (stream, settings, handler) = (&self.open_stream(vm)?, self.settings.get(), self.handler());
        if !settings.is_readable {
            return Err(unsupported(vm, "not readable"));
        }
        self.send_pending(vm, stream)?;
        let Settings { has_read1, newline, .. } = settings;
        let input = Input { vm, stream, has_read1, errors: handler.text(), newline, seen: &self.seen };
        let mut reader = self.reader(vm)?;
        if size == Size::ALL && !one_line {
            reader.read_to_end(&input)
        } else {
            reader.read(&input, size, one_line)
        }
    }

    /// Takes up `settings` at the present position of `stream`.
    fn configure(&self, vm: &Vm, stream: &Value, mut settings: Settings) -> Result<()> {
        let is_midway = settings.codec != settings.codec.unmarked()
            && is_able(vm, stream, "seekable")?
            && vm.truth(&vm.call_method(stream, "tell", [])?)?;
        settings.encoder = if is_midway { settings.codec.unmarked() } else { settings.codec };
        *self.reader(vm)? = Reader::new(settings.codec);
        self.settings.set(settings);
        Ok(())
    }
}

#[methods(METHODS for TEXT_IO_WRAPPER)]
impl TextWrapper {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature(
        "(self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)"
    )]
    pub(super) fn __init__(
        &self,
        vm: &Vm,
        buffer: &Value,
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Option<Text>,
        line_buffering: bool,
        write_through: bool,
    ) -> Result<()> {
        let (newline, (codec, encoding)) = (parse_newline(vm, newline)?, parse_encoding(vm, encoding)?);
        let (is_readable, is_writable) = (is_able(vm, buffer, "readable")?, is_able(vm, buffer, "writable")?);
        let has_read1 = vm.try_attr(buffer, "read1")?.is_some();
        let settings = Settings {
            codec,
            newline,
            line_buffering,
            write_through,
            is_readable,
            is_writable,
            has_read1,
            ..Settings::default()
        };
        self.configure(vm, buffer, settings)?;
        self.errors.set(Str::new(vm, errors.unwrap_or("strict"))?);
        self.encoding.set(encoding);
        self.stream.set(buffer.clone());
        Ok(())
    }

    fn __next__(this: &Ref<Self>, vm: &Vm) -> Result<Next<Ref<Str>>> {
        this.is_iterating.set(true);
        let line = match this.as_value().is_exactly(&TEXT_IO_WRAPPER) {
            true => this.read_line(vm)?,
            false => super::line_from_subclass(vm, this.as_value())?,
        };
        this.is_iterating.set(line.char_count() > 0);
        Ok(Next(this.is_iterating.get().then_some(line)))
    }

    /// Changes the settings that are given. The encoding and `newline` are fixed once reading starts.
    #[signature(
        "(self, /, *, encoding=None, errors=None, newline=..., line_buffering=None, write_through=None)"
    )]
    fn reconfigure(
        this: &Ref<Self>,
        vm: &Vm,
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Option<&Value>,
        line_buffering: Option<bool>,
        write_through: Option<bool>,
    ) -> Result<()> {
        let (stream, mut settings) = (this.stream(vm)?, this.settings.get());
        if (encoding.or(errors).is_some() || newline.is_some()) && this.reader(vm)?.has_started() {
            let message = "It is not possible to set the encoding or newline of stream after the first read";
            return Err(unsupported(vm, message));
        }
        if let Some(newline) = newline {
            settings.newline =
                parse_newline(vm, super::optional_text(vm, newline, "reconfigure() argument 'newline'")?)?;
        }
        settings.line_buffering = line_buffering.unwrap_or(settings.line_buffering);
        settings.write_through = write_through.unwrap_or(settings.write_through);
        flush(vm, this.as_value())?;
        if encoding.is_some() {
            let (codec, name) = parse_encoding(vm, encoding)?;
            this.configure(vm, &stream, Settings { codec, ..settings })?;
            this.encoding.set(name);
        } else {
            this.settings.set(settings);
        }
        if let Some(errors) = errors.or(encoding.and(Some("strict"))) {
            this.errors.set(Str::new(vm, errors)?);
        }
        Ok(())
    }

    /// The next `size` characters, or fewer at the end, or everything if `size` is left out.
    #[signature("(self, size=None, /)")]
    fn read(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Str>> {
        self.read_text(vm, Size::or_all(size), false)
    }

    /// The next line with its ending, or the first `size` characters of it.
    fn readline(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Str>> {
        self.read_text(vm, Size::or_all(size), true)
    }

    /// Writes `text`, and returns its length.
    #[inline]
    pub(super) fn write(&self, vm: &Vm, text: &Ref<Str>) -> Result<usize> {
        let (stream, settings) = (self.open_stream(vm)?, self.settings.get());
        if !settings.is_writable {
            return Err(unsupported(vm, "not writable"));
        } else if settings.is_readable && !self.reader.is_taken_by_another(vm) {
            // On a socket or a terminal, that other thread may be waiting for the answer to this.
            self.reader(vm)?.discard();
        }
        self.write_to(vm, &stream, text).map(|()| text.char_count())
    }

    /// Passes on whatever has been written but is still held back.
    pub(super) fn flush(&self, vm: &Vm) -> Result<()> {
        let stream = self.open_stream(vm)?;
        self.is_iterating.set(false);
        self.send_pending(vm, &stream)?;
        flush(vm, &stream)
    }

    /// Flushes and gives up the binary stream. Nothing more can be done with this one.
    fn detach(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        flush(vm, this.as_value())?;
        Ok(this.stream.take())
    }

    /// The present position, which `seek` can return to.
    fn tell(&self, vm: &Vm) -> Result<i64> {
        let stream = self.seekable_stream(vm)?;
        if self.is_iterating.get() {
            raise!(vm, OS_ERROR, "telling position disabled by 'next()' call");
        }
        self.flush(vm)?;
        let position = vm.to_i64(&vm.call_method(&stream, "tell", [])?)?;
        Ok(position.saturating_sub(self.reader(vm)?.bytes_ahead(vm, self.handler().to_utf8(vm)?)? as i64))
    }

    /// Moves to a position that `tell` gave, or with `seek(0, 2)` to the end.
    #[signature("(self, cookie, whence=0, /)")]
    fn seek(&self, vm: &Vm, cookie: i64, whence: i64) -> Result<Value> {
        let stream = self.seekable_stream(vm)?;
        let (offset, whence) = match (cookie, whence) {
            (..0, 0) => raise!(vm, VALUE_ERROR, "negative seek position {cookie}"),
            (_, 0) | (0, 2) => (cookie, whence),
            (0, 1) => (self.tell(vm)?, 0),
            (_, 1) => return Err(unsupported(vm, "can't do nonzero cur-relative seeks")),
            (_, 2) => return Err(unsupported(vm, "can't do nonzero end-relative seeks")),
            _ => raise!(vm, VALUE_ERROR, "invalid whence ({whence}, should be 0, 1 or 2)"),
        };
        self.flush(vm)?;
        let position = vm.call_method(&stream, "seek", [&vm.int(offset)?, &vm.int(whence)?])?;
        let mut settings = self.settings.get();
        if position.as_small_int() == Some(0) {
            settings.encoder = settings.codec;
            *self.reader(vm)? = Reader::new(settings.codec);
            self.seen.forget();
        } else {
            settings.encoder = settings.codec.unmarked();
            self.reader(vm)?.jump();
        }
        self.settings.set(settings);
        Ok(position)
    }

    /// Makes the binary stream `size` bytes long, or ends it at its present position.
    fn truncate(&self, vm: &Vm, size: Option<&Value>) -> Result<Value> {
        self.flush(vm)?;
        vm.call_method(&self.stream(vm)?, "truncate", [size.unwrap_or(&Value::NONE)])
    }

    #[getter]
    fn buffer(&self) -> Value {
        self.stream.or_none()
    }

    #[getter]
    fn encoding(&self) -> Value {
        self.encoding.or_none()
    }

    #[getter]
    fn errors(&self) -> Value {
        self.errors.or_none()
    }

    #[getter]
    fn newlines(&self, vm: &Vm) -> Result<Value> {
        self.seen.describe(vm)
    }

    #[getter]
    fn line_buffering(&self) -> bool {
        self.settings.get().line_buffering
    }

    #[getter]
    fn write_through(&self) -> bool {
        self.settings.get().write_through
    }

    /// The mode that `open` was given.
    #[getter]
    fn mode(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let missing = || {
            error!(vm, ATTRIBUTE_ERROR, "'{}' object has no attribute 'mode'", this.as_value().type_name())
        };
        this.mode.get().ok_or_else(missing)
    }

    #[setter]
    pub(super) fn set_mode(&self, mode: &Value) {
        self.mode.set(mode.clone());
    }
}
