//! The string that is searched, and a search's progress through it.

use std::ops::Range;

use vm_runtime::{
    Borrowed, Buf, Bytes, BytesLike, ClampedIndex, Ref, Result, Str, Text, Trace, Value, Vm, raise,
};

use super::matcher::{Matcher, Memory, Mode, UNSET};
use super::pattern::Pattern;

#[derive(Trace)]
pub enum Subject {
    Text(Ref<Str>),
    Binary(BytesLike),
}

impl Subject {
    #[inline]
    pub fn new(vm: &Vm, value: &Value) -> Result<Self> {
        if let Some(text) = value.downcast::<Str>() {
            return Ok(Self::Text(text.clone()));
        }
        match BytesLike::of(vm, value)? {
            Some(bytes) => Ok(Self::Binary(bytes)),
            None => {
                raise!(vm, TYPE_ERROR, "expected string or bytes-like object, got '{}'", value.type_name())
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> Borrowed<'_> {
        match self {
            Self::Text(text) => Borrowed::Fixed(text.as_bytes()),
            Self::Binary(bytes) => bytes.borrow(),
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub fn codes(&self, vm: &Vm) -> Result<Buf<u32>> {
        match self {
            Self::Text(text) => Buf::collect(vm, text.text().code_points()),
            Self::Binary(bytes) => Buf::collect(vm, bytes.borrow().iter().map(|&byte| byte.into())),
        }
    }

    /// A string of this kind.
    #[inline]
    pub fn make(&self, vm: &Vm, bytes: &[u8]) -> Result<Value> {
        vm.charge_bytes(bytes.len())?;
        if self.is_text() {
            Str::new(vm, Text::from_bytes(bytes)).map(Into::into)
        } else {
            Bytes::new(vm, bytes).map(Into::into)
        }
    }

    /// The range is cut short if the subject has shrunk since it was matched.
    #[inline]
    pub fn slice(&self, vm: &Vm, range: Range<usize>) -> Result<Value> {
        let bytes = self.bytes();
        let part = &bytes[range.start.min(bytes.len())..range.end.min(bytes.len())];
        match self {
            Self::Text(text) if text.is_ascii() => Str::ascii(vm, part).map(Into::into),
            _ => self.make(vm, part),
        }
    }

    fn place(&self, vm: &Vm, index: i64) -> Result<Place> {
        let index = index.max(0) as usize;
        Ok(match self {
            Self::Text(text) => {
                Place { offset: text.byte_offset(vm, index)?, index: index.min(text.char_count()) }
            }
            Self::Binary(bytes) => Place { offset: index.min(bytes.len()), index: index.min(bytes.len()) },
        })
    }
}

/// One position, both in bytes and in characters.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: usize,
    pub index: usize,
}

impl Place {
    /// Counts from here, so that it takes time only for the distance.
    #[inline]
    pub fn moved(self, subject: &Value, offset: usize) -> Self {
        let Some(text) = subject.downcast::<Str>().filter(|text| !text.is_ascii()) else {
            return Self { offset, index: offset };
        };
        let count = |range: Range<usize>| Text::from_bytes(&text.as_bytes()[range]).count_code_points();
        let index = if offset < self.offset {
            self.index - count(offset..self.offset)
        } else {
            self.index + count(self.offset..offset)
        };
        Self { offset, index }
    }
}

/// The span of a group in the matcher's registers.
#[inline]
pub fn span(registers: &[usize], group: usize) -> Option<Range<usize>> {
    Some(registers[2 * group]..registers[2 * group + 1])
        .filter(|span| span.end != UNSET && span.start <= span.end)
}

#[derive(Trace)]
pub struct Search {
    pub subject: Subject,
    #[untraced]
    pub start: Place,
    #[untraced]
    pub end: Place,
    /// Where the latest match that needed a `Match` object began.
    #[untraced]
    pub landmark: Place,
    pub memory: Memory,
    next: usize,
    must_advance: bool,
}

impl Search {
    #[inline]
    pub fn new(
        vm: &Vm,
        pattern: &Pattern,
        string: &Value,
        start: Option<ClampedIndex>,
        end: Option<ClampedIndex>,
    ) -> Result<Self> {
        let subject = Subject::new(vm, string)?;
        match (pattern.is_text, subject.is_text()) {
            (true, false) => raise!(vm, TYPE_ERROR, "cannot use a string pattern on a bytes-like object"),
            (false, true) => raise!(vm, TYPE_ERROR, "cannot use a bytes pattern on a string-like object"),
            _ => {}
        }
        let (start, end) = (
            subject.place(vm, start.map_or(0, |it| it.0))?,
            subject.place(vm, end.map_or(i64::MAX, |it| it.0))?,
        );
        Ok(Self {
            subject,
            start,
            end,
            landmark: start,
            memory: Memory::default(),
            next: start.offset,
            must_advance: false,
        })
    }

    /// Finds the next match, and gives its span.
    pub fn advance(&mut self, vm: &Vm, pattern: &Pattern, mode: Mode) -> Result<Option<Range<usize>>> {
        let (bytes, program, memory) = (self.subject.bytes(), &pattern.program, &mut self.memory);
        let (text, start) = (&bytes[..self.end.offset], std::mem::replace(&mut self.next, usize::MAX));
        let is_found = match &self.subject {
            Subject::Text(subject) if !subject.is_ascii() => {
                Matcher::<true> { vm, program, text, memory }.find(start, mode, self.must_advance)
            }
            _ => Matcher::<false> { vm, program, text, memory }.find(start, mode, self.must_advance),
        };
        Ok(is_found?.then(|| {
            let span = self.memory.registers[0]..self.memory.registers[1];
            (self.next, self.must_advance) = (span.end, span.is_empty());
            span
        }))
    }

    #[inline]
    pub fn group(&self, vm: &Vm, group: usize) -> Result<Option<Value>> {
        span(&self.memory.registers, group).map(|span| self.subject.slice(vm, span)).transpose()
    }
}
