//! From what a parser is fed to UTF-8 that holds only XML's characters, and places in that.

use std::cell::{Cell, RefCell};

use vm_runtime::codecs::{ByteOrder, Codec};
use vm_runtime::exceptions::UNICODE_ERROR;
use vm_runtime::{Buf, Bytes, Field, Ref, Result, Str, Text, Trace, Vm};

use super::cursor::{Fault, Scanned, Snag};

/// An XML declaration is looked for in this many bytes.
const HEAD_BYTES: usize = 1024;
/// An unfinished token that is longer is tried again only once it has doubled, or the time would be quadratic.
const EAGER_BYTES: usize = 4096;

#[derive(Clone, Copy, Default)]
pub struct Place {
    /// In the window.
    offset: usize,
    /// From 0.
    pub line: usize,
    pub column: usize,
    pub byte: usize,
    follows_return: bool,
}

#[derive(Default, Trace)]
pub struct Input {
    /// The encoding that overrides the document's own.
    pub imposed: Field,
    codec: Cell<Option<Codec>>,
    /// Bytes that have not been decoded, because they are too few.
    undecoded: RefCell<Buf<u8>>,
    /// Text that has come since the window was made.
    waiting: RefCell<Buf<u8>>,
    /// The text that is being read. A handler cannot change it.
    window: Field,
    /// Where in the window the present token starts.
    pub at: Cell<usize>,
    known: Cell<Place>,
    pub is_eager: Cell<bool>,
}

/// The encoding that an XML declaration names.
fn declared_encoding(data: &[u8]) -> Option<&str> {
    let head = data.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let after = &head[memchr::memmem::find(head, b"encoding")?..];
    let name = after.split(|byte| b"'\"".contains(byte)).nth(1)?;
    let is_name = name.first()?.is_ascii_alphabetic()
        && name.iter().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(it));
    str::from_utf8(name).ok().filter(|_| is_name)
}

/// How much of the text is made of XML's characters, and whether what follows could still become one.
pub fn valid_prefix(text: &[u8]) -> (usize, bool) {
    let (valid, is_partial) = match str::from_utf8(text) {
        Ok(_) => (text, true),
        Err(error) => (&text[..error.valid_up_to()], error.error_len().is_none()),
    };
    // U+FFFE and U+FFFF start with 0xEF. Whole blocks are tested without a branch, which vectorises.
    let is_suspect =
        |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r') | (byte == 0xEF);
    let blocks = valid.chunks(64).zip((0..).step_by(64));
    let mut suspects =
        blocks.filter(|(block, _)| block.iter().fold(false, |any, &byte| any | is_suspect(byte)));
    let is_forbidden = |&at: &usize| {
        matches!(valid[at..], [0xEF, 0xBF, 0xBE | 0xBF, ..] | [..b' ', ..]) && is_suspect(valid[at])
    };
    let forbidden = suspects.find_map(|(block, start)| (start..start + block.len()).find(is_forbidden));
    forbidden.map_or((valid.len(), is_partial), |at| (at, false))
}

impl Input {
    pub fn window(&self) -> Option<Ref<Bytes>> {
        self.window.get_as()
    }

    fn choose_codec(&self, vm: &Vm, data: &[u8]) -> Scanned<Codec> {
        let imposed = self.imposed.get_as::<Str>();
        let name = match (data, &imposed) {
            ([0xFE, 0xFF, ..] | [0, _, ..], _) => return Ok(Codec::Utf16(ByteOrder::Big)),
            ([0xFF, 0xFE, ..] | [_, 0, ..], _) => return Ok(Codec::Utf16(ByteOrder::Little)),
            ([0xEF, 0xBB, 0xBF, ..], _) => None,
            (_, Some(name)) => Some(name.to_utf8(vm)?),
            _ => declared_encoding(&data[..data.len().min(HEAD_BYTES)]),
        };
        match Codec::named_or_utf8(vm, name)? {
            Codec::Utf16(_) | Codec::Utf32(_) => Fault::IncorrectEncoding.here(),
            codec => Ok(codec),
        }
    }

    pub fn receive_text(&self, vm: &Vm, text: &[u8]) -> Result<()> {
        if !text.is_empty() && self.undecoded.borrow().is_empty() {
            self.codec.set(self.codec.get().or(Some(Codec::Utf8)));
        }
        vm.charge_bytes(text.len())?;
        self.waiting.borrow_mut().extend_from_slice(vm, text)
    }

    pub fn receive_bytes(&self, vm: &Vm, data: &[u8], is_last: bool) -> Scanned<()> {
        if self.codec.get() == Some(Codec::Utf8) {
            return Ok(self.receive_text(vm, data)?);
        }
        let mut held = self.undecoded.take();
        held.extend_from_slice(vm, data)?;
        let is_in_declaration = || held.starts_with(&b"<?xml"[..held.len().min(5)]) && !held.contains(&b'>');
        let mut codec = match self.codec.get() {
            Some(codec) => codec,
            None if !is_last && (held.len() < 3 || held.len() < HEAD_BYTES && is_in_declaration()) => {
                self.undecoded.replace(held);
                return Ok(());
            }
            None => self.choose_codec(vm, &held)?,
        };
        if codec == Codec::Utf8 {
            self.codec.set(Some(codec));
            return Ok(self.receive_text(vm, &held)?);
        }
        // What cannot be decoded becomes a surrogate, and so a fault in its proper place.
        let errors = if matches!(codec, Codec::Utf16(_)) { "surrogatepass" } else { "surrogateescape" };
        let mut text = self.waiting.take();
        match codec.decode_into(vm, &held, errors, is_last, &mut text) {
            Ok(taken) => drop(self.undecoded.replace(Buf::from_slice(vm, &held[taken.min(held.len())..])?)),
            Err(error) if error.matches(&UNICODE_ERROR) => text.push(vm, if is_last { 0xC2 } else { 0 })?,
            Err(error) => return Err(Snag::Raised(error)),
        }
        self.waiting.replace(text);
        self.codec.set(Some(codec));
        Ok(())
    }

    /// All the text that has not been read, and how much of it is new. None if it is too soon to try again.
    pub fn advance(&self, vm: &Vm, is_last: bool) -> Result<Option<(Ref<Bytes>, usize)>> {
        let old = self.window();
        let (unread, added) =
            (old.as_ref().map_or(&[][..], |old| &old[self.at.get()..]), self.waiting.borrow().len());
        if !is_last && !self.is_eager.get() && unread.len() > added.max(EAGER_BYTES) {
            return Ok(None);
        }
        vm.charge((unread.len() + added) / 32)?;
        let window = Bytes::build(vm, unread.len() + added, |room| {
            room[..unread.len()].copy_from_slice(unread);
            room[unread.len()..].copy_from_slice(&self.waiting.borrow());
        })?;
        self.waiting.take();
        self.known.set(Place { offset: 0, ..self.place() });
        self.window.set(window.clone());
        self.at.set(0);
        Ok(Some((window, added)))
    }

    /// Where the present token is. Lines are counted only when this is asked.
    pub fn place(&self) -> Place {
        let (mut place, window) = (self.known.get(), self.window());
        let passed = window.as_ref().and_then(|it| it.get(place.offset..self.at.get())).unwrap_or_default();
        let Some(&last) = passed.last() else { return place };
        let mut line_start = 0;
        for at in memchr::memchr2_iter(b'\n', b'\r', passed) {
            let follows_return =
                at.checked_sub(1).map_or(place.follows_return, |before| passed[before] == b'\r');
            place.line += usize::from(passed[at] == b'\r' || !follows_return);
            (line_start, place.column) = (at + 1, 0);
        }
        let characters = |bytes| Text::from_bytes(bytes).count_code_points();
        place.column += characters(&passed[line_start..]);
        place.byte += match self.codec.get().unwrap_or_default() {
            Codec::Utf8 => passed.len(),
            Codec::Utf16(_) => 2 * (characters(passed) + passed.iter().filter(|&&byte| byte >= 0xF0).count()),
            _ => characters(passed),
        };
        (place.offset, place.follows_return) = (self.at.get(), last == b'\r');
        self.known.set(place);
        place
    }
}
