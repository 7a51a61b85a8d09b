//! `StringIO`.

use std::cell::{Cell, RefCell, RefMut};

use super::base::TEXT_IO_BASE;
use super::newline::{Newline, Seen};
use super::{
    Size, line_from_subclass, optional_integer, optional_text, restore, saved_attributes, state_parts,
};
use crate::types::text::str::index::{MAX_CHAR_LEN, skip};
use crate::{
    Args, Buf, IntoValue, Next, Payload, Ref, Result, Str, Text, Trace, Type, Value, Vm, builtin_type,
    methods, raise,
};

builtin_type! {
    /// A text stream that is kept in memory.
    STRING_IO: StringIo = "_io.StringIO", base(TEXT_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
}

#[derive(Default, Trace)]
struct Contents {
    text: Buf<u8>,
    char_count: usize,
    /// In characters, and possibly beyond the end.
    position: usize,
    /// The same place in bytes, but no further than the end.
    offset: usize,
    /// The offsets of the characters at `STRIDE`, twice `STRIDE` and so on, as far as seeks have needed them.
    landmarks: Buf<usize>,
}

const STRIDE: usize = 128;

impl Contents {
    fn offset_of(&mut self, vm: &Vm, position: usize) -> Result<usize> {
        if position >= self.char_count || self.char_count == self.text.len() {
            return Ok(if position >= self.char_count { self.text.len() } else { position });
        }
        if let Some(ahead @ ..STRIDE) = position.checked_sub(self.position) {
            return Ok(self.offset + skip(&self.text[self.offset..], ahead));
        }
        while self.landmarks.len() < position / STRIDE {
            vm.charge_bytes(STRIDE)?;
            let last = self.landmarks.last().copied().unwrap_or(0);
            self.landmarks.push(vm, last + skip(&self.text[last..], STRIDE))?;
        }
        let start = (position / STRIDE).checked_sub(1).map_or(0, |index| self.landmarks[index]);
        Ok(start + skip(&self.text[start..], position % STRIDE))
    }

    fn move_to(&mut self, vm: &Vm, position: usize) -> Result<usize> {
        (self.offset, self.position) = (self.offset_of(vm, position)?, position);
        Ok(position)
    }

    /// Overwrites as many characters as `text` has, after filling any gap with nulls.
    #[inline]
    fn write(&mut self, vm: &Vm, text: &[u8], char_count: usize) -> Result<()> {
        vm.charge_bytes(text.len())?;
        if self.position == self.char_count {
            self.text.extend_from_slice(vm, text)?;
        } else if char_count > 0 {
            let gap = self.position.saturating_sub(self.char_count);
            self.text.reserve(vm, gap.saturating_add(text.len()))?;
            let replaced = skip(&self.text[self.offset..], char_count);
            vm.charge_bytes(if replaced == text.len() { 0 } else { gap + self.text.len() - self.offset })?;
            if replaced != text.len() {
                self.landmarks.truncate(self.position / STRIDE);
            }
            for index in
                self.position / STRIDE..self.landmarks.len().min((self.position + char_count) / STRIDE)
            {
                self.landmarks[index] = self.offset + skip(text, (index + 1) * STRIDE - self.position);
            }
            let replacement = Buf::from_slice(vm, text)?;
            self.text.resize(vm, self.text.len() + gap, 0)?;
            self.offset += gap;
            self.text.splice(vm, self.offset..self.offset + replaced, replacement)?;
        } else {
            return Ok(());
        }
        self.offset += text.len();
        self.position += char_count;
        self.char_count = self.char_count.max(self.position);
        Ok(())
    }

    /// At most `size` characters, and no more than a line if there is a `newline` to end it.
    fn read(&mut self, vm: &Vm, size: usize, newline: Option<Newline>) -> Result<Ref<Str>> {
        let rest = &self.text[self.offset..];
        let rest = &rest[..rest.len().min(size.saturating_mul(MAX_CHAR_LEN))];
        let line = &rest[..newline.and_then(|newline| newline.line_len(rest)).unwrap_or(rest.len())];
        let len = if size < line.len() { skip(line, size) } else { line.len() };
        let text = Str::new(vm, Text::from_bytes(&rest[..len]))?;
        self.offset += len;
        self.position += text.char_count();
        Ok(text)
    }
}

#[derive(Default, Trace)]
pub struct StringIo {
    /// `None` until initialized, and once closed.
    contents: RefCell<Option<Contents>>,
    is_closed: Cell<bool>,
    newline: Cell<Newline>,
    seen: Seen,
}

impl Payload for StringIo {
    const NAME: &'static str = "_io.StringIO";

    fn needs_finalizer(&self) -> bool {
        false
    }
}

impl StringIo {
    #[inline]
    fn open(&self, vm: &Vm) -> Result<RefMut<'_, Contents>> {
        match RefMut::filter_map(self.contents.borrow_mut(), Option::as_mut) {
            Ok(contents) => Ok(contents),
            Err(_) if self.is_closed.get() => raise!(vm, VALUE_ERROR, "I/O operation on closed file"),
            Err(_) => raise!(vm, VALUE_ERROR, "I/O operation on uninitialized object"),
        }
    }

    #[inline]
    fn write_text(&self, vm: &Vm, text: &Str) -> Result<()> {
        let (mut contents, newline) = (self.open(vm)?, self.newline.get());
        if newline == Newline::LineFeed {
            return contents.write(vm, text.as_bytes(), text.char_count());
        }
        let mut translated = Buf::new();
        newline.expand(vm, text.as_bytes(), &mut translated)?;
        let len = newline.normalize(&mut translated, &self.seen);
        contents.write(vm, &translated[..len], text.char_count() + len - text.as_bytes().len())
    }

    /// Starts again with no text, and returns the text of `value`.
    fn reset<'a>(&self, vm: &Vm, value: &'a Value, newline: Option<&Value>) -> Result<Option<&'a Ref<Str>>> {
        let spelling =
            newline.map_or(Ok(Some("\n".into())), |newline| optional_text(vm, newline, "newline"))?;
        let Some(parsed) = Newline::parse(spelling) else {
            raise!(vm, VALUE_ERROR, "illegal newline value: {}", vm.repr(newline.unwrap_or(&Value::NONE))?);
        };
        optional_text(vm, value, "initial_value")?;
        self.contents.replace(Some(Contents::default()));
        self.is_closed.set(false);
        self.newline.set(parsed);
        self.seen.forget();
        Ok(value.downcast())
    }
}

#[methods(METHODS for STRING_IO)]
impl StringIo {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, initial_value=..., newline=...)")]
    fn __init__(&self, vm: &Vm, initial_value: Option<&Value>, newline: Option<&Value>) -> Result<()> {
        if let Some(text) = self.reset(vm, initial_value.unwrap_or(&Value::NONE), newline)? {
            self.write_text(vm, text)?;
        }
        let mut contents = self.open(vm)?;
        (contents.position, contents.offset) = (0, 0);
        Ok(())
    }

    fn __next__(this: &Ref<Self>, vm: &Vm) -> Result<Next<Ref<Str>>> {
        let line = match this.as_value().is_exactly(&STRING_IO) {
            true => this.readline(vm, None)?,
            false => line_from_subclass(vm, this.as_value())?,
        };
        Ok(Next((line.char_count() > 0).then_some(line)))
    }

    fn __getstate__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let attributes = saved_attributes(vm, this.as_value())?;
        (this.getvalue(vm)?, this.newline.get().spelling(), this.tell(vm)?, attributes).into_value(vm)
    }

    fn __setstate__(this: &Ref<Self>, vm: &Vm, state: &Value) -> Result<()> {
        if this.is_closed.get() {
            this.open(vm)?;
        }
        let [value, newline, position, attributes] = state_parts(vm, this.as_value(), state)?;
        if let Some(text) = this.reset(vm, value, Some(newline))? {
            this.open(vm)?.write(vm, text.as_bytes(), text.char_count())?;
        }
        let position = restore(vm, this.as_value(), position, attributes)?;
        this.open(vm)?.move_to(vm, position).map(drop)
    }

    /// All the text, wherever the position is.
    fn getvalue(&self, vm: &Vm) -> Result<Ref<Str>> {
        Str::new(vm, Text::from_bytes(&self.open(vm)?.text))
    }

    /// The next `size` characters, or fewer at the end, or everything if `size` is left out.
    #[signature("(self, size=None, /)")]
    fn read(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Str>> {
        self.open(vm)?.read(vm, Size::or_all(size), None)
    }

    /// The next line with its ending, or the first `size` characters of it.
    #[signature("(self, size=None, /)")]
    fn readline(&self, vm: &Vm, size: Option<Size>) -> Result<Ref<Str>> {
        self.open(vm)?.read(vm, Size::or_all(size), Some(self.newline.get()))
    }

    /// Writes `text`, and returns its length.
    #[inline]
    pub(super) fn write(&self, vm: &Vm, text: &Value) -> Result<usize> {
        let Some(text) = text.downcast::<Str>() else {
            raise!(vm, TYPE_ERROR, "string argument expected, got '{}'", text.type_name());
        };
        self.write_text(vm, text).map(|()| text.char_count())
    }

    /// The present position.
    fn tell(&self, vm: &Vm) -> Result<usize> {
        Ok(self.open(vm)?.position)
    }

    /// Moves to `pos`, or with `seek(0, 2)` to the end.
    #[signature("(self, pos, whence=0, /)")]
    fn seek(&self, vm: &Vm, pos: i64, whence: i64) -> Result<usize> {
        let mut contents = self.open(vm)?;
        let position = match (pos, whence) {
            (0.., 0) => pos as usize,
            (0, 1) => contents.position,
            (0, 2) => contents.char_count,
            (_, 0) => raise!(vm, VALUE_ERROR, "Negative seek position {pos}"),
            (_, 1 | 2) => raise!(vm, OS_ERROR, "Can't do nonzero cur-relative seeks"),
            _ => raise!(vm, VALUE_ERROR, "Invalid whence ({whence}, should be 0, 1 or 2)"),
        };
        contents.move_to(vm, position)
    }

    /// Drops the text from `pos` on, or from the present position, which stays where it is.
    #[signature("(self, pos=None, /)")]
    fn truncate(&self, vm: &Vm, pos: Option<&Value>) -> Result<usize> {
        let size = pos.map(|pos| optional_integer(vm, pos)).transpose()?;
        let contents = &mut *self.open(vm)?;
        let Ok(size) = size.map_or(Ok(contents.position), usize::try_from) else {
            raise!(vm, VALUE_ERROR, "Negative size value {}", size.unwrap_or_default());
        };
        let len = contents.offset_of(vm, size)?;
        contents.text.truncate(len);
        contents.landmarks.truncate(size / STRIDE);
        contents.text.trim(vm);
        (contents.char_count, contents.offset) = (contents.char_count.min(size), contents.offset.min(len));
        Ok(size)
    }

    /// Discards the text. Nothing more can be done with the stream.
    fn close(&self) {
        self.contents.take();
        self.is_closed.set(true);
    }

    #[name("readable")]
    #[name("writable")]
    #[name("seekable")]
    fn is_able(&self, vm: &Vm) -> Result<bool> {
        self.open(vm).map(|_| true)
    }

    #[getter]
    fn closed(&self, vm: &Vm) -> Result<bool> {
        Ok(self.is_closed.get() || !self.is_able(vm)?)
    }

    #[getter]
    fn line_buffering(&self, vm: &Vm) -> Result<bool> {
        self.open(vm).map(|_| false)
    }

    #[getter]
    fn newlines(&self, vm: &Vm) -> Result<Value> {
        self.open(vm)?;
        self.seen.describe(vm)
    }
}
