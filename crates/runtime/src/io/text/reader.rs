//! Decoding a binary stream a chunk at a time.
//!
//! A chunk's bytes are kept beside its text, and line endings are translated only on the way out.
//! So any point in the text can be traced back to a byte, and `tell` is a plain offset.

use super::CHUNK_SIZE;
use crate::codecs::Codec;
use crate::io::newline::{Newline, Seen};
use crate::io::{Size, base::read_result};
use crate::types::text::str::index::{MAX_CHAR_LEN, skip};
use crate::{Buf, Bytes, BytesLike, Ref, Result, Str, Text, Trace, Value, Vm, raise};

#[derive(Default, Trace)]
pub(super) struct Reader {
    /// The codec as it was at the start of `bytes`, and as it is after the `decoded` ones.
    #[untraced]
    codec_before: Codec,
    #[untraced]
    codec: Codec,
    bytes: Buf<u8>,
    decoded: usize,
    text: Buf<u8>,
    /// How much of `text` has been handed out.
    taken: usize,
}

/// The stream to read, and how.
pub(super) struct Input<'a> {
    pub vm: &'a Vm,
    pub stream: &'a Value,
    pub has_read1: bool,
    pub errors: Text<'a>,
    pub newline: Newline,
    pub seen: &'a Seen,
}

impl Reader {
    pub fn new(codec: Codec) -> Self {
        Self { codec_before: codec, codec, ..Self::default() }
    }

    /// Drops what has been read ahead, but keeps the byte order that a mark has set.
    #[inline]
    pub fn discard(&mut self) {
        if self.has_started() {
            *self = Self::new(self.codec.unmarked());
        }
    }

    /// Gets ready for a place that is not the start of the stream.
    pub fn jump(&mut self) {
        *self = Self::new(self.codec.unmarked());
    }

    pub fn has_started(&self) -> bool {
        self.bytes.capacity() != 0
    }

    /// Adds the text of `data` to what has not been handed out.
    fn decode(&mut self, input: &Input, data: &[u8], is_last: bool) -> Result<()> {
        let vm = input.vm;
        self.bytes.splice(vm, 0..std::mem::take(&mut self.decoded), Buf::new())?;
        self.text.splice(vm, 0..std::mem::take(&mut self.taken), Buf::new())?;
        self.bytes.extend_from_slice(vm, data)?;
        self.codec_before = self.codec;
        self.decoded = self
            .codec
            .decode_into(vm, &self.bytes, input.errors.as_str().unwrap_or_default(), is_last, &mut self.text)
            .inspect_err(|_| {
                self.bytes.clear();
                self.text.clear();
            })?;
        Ok(())
    }

    /// Makes sure that there is text to hand out, unless the stream has ended.
    #[inline]
    fn has_text(&mut self, input: &Input) -> Result<bool> {
        Ok(self.taken < self.text.len() || self.refill(input)?)
    }

    fn refill(&mut self, input: &Input) -> Result<bool> {
        let (vm, method) = (input.vm, if input.has_read1 { "read1" } else { "read" });
        loop {
            vm.tick()?;
            let chunk = vm.call_method(input.stream, method, [&Value::from_len(CHUNK_SIZE)])?;
            let Some(chunk) = BytesLike::of(vm, &chunk)? else {
                let given = chunk.type_name();
                raise!(
                    vm,
                    TYPE_ERROR,
                    "underlying {method}() should have returned a bytes-like object, not '{given}'"
                );
            };
            self.decode(input, &chunk.borrow(), chunk.is_empty())?;
            if chunk.is_empty() || !self.text.is_empty() {
                return Ok(!self.text.is_empty());
            }
        }
    }

    pub fn read_to_end(&mut self, input: &Input) -> Result<Ref<Str>> {
        let vm = input.vm;
        let rest: Option<Ref<Bytes>> = read_result(vm, vm.call_method(input.stream, "read", [])?, "read")?;
        let Some(rest) = rest else { raise!(vm, BLOCKING_IO_ERROR, "Read returned None.") };
        self.decode(input, &rest, true)?;
        drop(rest);
        let mut text = std::mem::take(&mut self.text);
        *self = Self::new(self.codec);
        let len = input.newline.normalize(&mut text, input.seen);
        Str::new(vm, Text::from_bytes(&text[..len]))
    }

    /// The next line, if it has been decoded whole and ends as it is to be handed out.
    #[inline(always)]
    pub fn ready_line(&mut self, newline: Newline, seen: &Seen) -> Option<Text<'_>> {
        let rest = &self.text[self.taken..];
        let line = &rest[..newline.line_len(rest).filter(|_| newline != Newline::ReturnLineFeed)?];
        if matches!(line, [.., b'\r'] | [.., b'\r', b'\n']) {
            return None;
        }
        self.taken += line.len();
        seen.note(if newline.is_universal() { line } else { b"" });
        Some(Text::from_bytes(line))
    }

    /// At most `size` characters, and no more than a line if `one_line`.
    pub fn read(&mut self, input: &Input, mut size: usize, one_line: bool) -> Result<Ref<Str>> {
        let (vm, newline, mut result) = (input.vm, input.newline, Buf::<u8>::new());
        while size > 0 && self.has_text(input)? {
            let rest = &self.text[self.taken..];
            let rest = &rest[..rest.len().min(size.saturating_mul(MAX_CHAR_LEN))];
            let line_len = match newline {
                // The two bytes may be in different chunks.
                Newline::ReturnLineFeed => Newline::LineFeed.line_len(rest),
                _ => newline.line_len(rest),
            };
            let line = &rest[..line_len.unwrap_or(rest.len())];
            let piece = if size < line.len() { &line[..skip(line, size)] } else { line };
            // Cutting `\r\n` in two still leaves an ending.
            let ends_line = line_len == Some(piece.len()) || newline.is_universal() && piece.ends_with(b"\r");
            self.taken += piece.len();
            if size != Size::ALL {
                size -= Text::from_bytes(piece).count_code_points();
            }
            let is_plain =
                !matches!(piece, [.., b'\r'] | [.., b'\r', b'\n']) && newline != Newline::ReturnLineFeed;
            if is_plain && result.is_empty() && (size == 0 || one_line && ends_line) {
                input.seen.note(if newline.is_universal() { piece } else { b"" });
                return Str::new(vm, Text::from_bytes(piece));
            }
            vm.charge(1 + piece.len() / 64)?;
            let start = result.len();
            result.extend_from_slice(vm, piece)?;
            if newline.is_universal() && ends_line {
                self.finish_line(input, &mut result, start, &mut size)?;
            }
            if one_line && ends_line && (newline != Newline::ReturnLineFeed || result.ends_with(b"\r\n")) {
                break;
            }
        }
        Str::new(vm, Text::from_bytes(&result))
    }

    /// Completes and translates the ending of `result[start..]`, and corrects the `size` still wanted.
    fn finish_line(
        &mut self,
        input: &Input,
        result: &mut Buf<u8>,
        start: usize,
        size: &mut usize,
    ) -> Result<()> {
        let (translates, counted) = (input.newline == Newline::Translated, result.len());
        if result.ends_with(b"\r")
            && (translates || *size > 0)
            && self.has_text(input)?
            && self.text[self.taken] == b'\n'
        {
            self.taken += 1;
            result.push(input.vm, b'\n')?;
        }
        let len = input.newline.normalize(&mut result[start..], input.seen);
        result.truncate(start + len);
        if *size != Size::ALL {
            *size = *size + counted - result.len();
        }
        Ok(())
    }

    /// How many bytes have been read from the stream beyond those whose text has been handed out.
    pub fn bytes_ahead(&self, vm: &Vm, errors: &str) -> Result<usize> {
        if self.taken == self.text.len() {
            return Ok(self.bytes.len() - self.decoded);
        } else if self.codec_before.extends_ascii() && self.bytes.starts_with(&self.text[..self.taken]) {
            return Ok(self.bytes.len() - self.taken);
        }
        let (mut too_few, mut enough, mut text) = (0, self.decoded, Buf::new());
        while too_few < enough {
            let middle = too_few.midpoint(enough);
            text.clear();
            { self.codec_before }.decode_into(vm, &self.bytes[..middle], errors, false, &mut text)?;
            if text.len() < self.taken { too_few = middle + 1 } else { enough = middle }
        }
        Ok(self.bytes.len() - enough)
    }
}
