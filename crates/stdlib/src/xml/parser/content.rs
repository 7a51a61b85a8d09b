//! What stands within the root element, other than tags.

use vm_runtime::{Value, Vm};

use super::Parser;
use super::cursor::{Cursor, Fault, Reference, Scanned, Snag};
use super::entities::Step;
use super::handlers::{Handler, string};
use super::tags::Attributes;

/// The bytes at which a run of text may end.
static ENDS_TEXT: [bool; 256] = {
    let mut table = [false; 256];
    (table[b'<' as usize], table[b'&' as usize], table[b']' as usize]) = (true, true, true);
    (table[b'\r' as usize], table[b'\n' as usize]) = (true, true);
    table
};

impl Parser {
    #[inline]
    pub fn content(&self, vm: &Vm, cursor: &mut Cursor, attributes: &mut Attributes) -> Step {
        match *cursor.rest() {
            [b'<'] => return Err(Snag::Short),
            [b'<', b'/', ..] => self.end_tag(vm, cursor)?,
            [b'<', b'?', ..] => self.instruction(vm, cursor)?,
            [b'<', b'!', b'[', ..] => self.cdata_section(vm, cursor)?,
            [b'<', b'!', ..] => self.comment(vm, cursor)?,
            [b'<', ..] => self.start_tag(vm, cursor, attributes)?,
            [b'&', ..] => return self.reference(vm, cursor),
            _ => self.text(vm, cursor, false)?,
        }
        Ok(None)
    }

    /// A line ending, or a run of text. Unless text is buffered, that is one line at most.
    fn text(&self, vm: &Vm, cursor: &mut Cursor, is_cdata: bool) -> Scanned<()> {
        let (start, joins_lines) = (cursor.at, self.buffers_text.get());
        let ending = match *cursor.rest() {
            [b'\r', ..] if self.is_in_entity() => 0,
            [b'\r'] if !cursor.is_whole => return Err(Snag::Short),
            [b'\r', b'\n', ..] => 2,
            [b'\r', ..] => 1,
            [b'\n', ..] if !joins_lines => 1,
            _ => 0,
        };
        if ending > 0 {
            cursor.at += ending;
            return Ok(self.characters(vm, b"\n", cursor.since(start))?);
        }
        loop {
            cursor.skip_while(|byte| !ENDS_TEXT[usize::from(byte)]);
            match *cursor.rest() {
                [b'\n', ..] if joins_lines => {}
                [b'\r', ..] if self.is_in_entity() => {}
                [b'<' | b'&' | b']', ..] if is_cdata => {}
                [b']', b']', b'>', ..] => return Fault::InvalidToken.at(cursor.at + 2),
                [b']'] | [b']', b']'] if !cursor.is_whole => break,
                [b']', ..] => {}
                _ => break,
            }
            cursor.at += 1;
        }
        match cursor.since(start) {
            [] => Err(Snag::Short),
            run => Ok(self.characters(vm, run, run)?),
        }
    }

    fn cdata_section(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        cursor.expect(b"<![CDATA[")?;
        let start = cursor.at;
        let text = match cursor.until(b"]]>") {
            Err(_) if cursor.is_whole => return Fault::UnclosedCdata.at(cursor.text.len()),
            text => text?,
        };
        self.report(vm, Handler::StartCdataSection, [], b"<![CDATA[")?;
        let mut inner = self.cursor(text, 0, true);
        while !inner.is_at_end() {
            self.point(start + inner.at);
            vm.charge(1)?;
            self.text(vm, &mut inner, true)?;
        }
        self.point(start + inner.at);
        Ok(self.report(vm, Handler::EndCdataSection, [], b"]]>")?)
    }

    pub fn comment(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        let start = cursor.at;
        cursor.expect(b"<!--")?;
        let text = cursor.until(b"--")?;
        cursor.expect(b">")?;
        Ok(self.report(vm, Handler::Comment, [&self.with_line_feeds(vm, text)?], cursor.since(start))?)
    }

    pub fn instruction(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        let start = cursor.at;
        cursor.at += 2;
        let target = cursor.name()?;
        if target.eq_ignore_ascii_case(b"xml") && target != b"xml" {
            return cursor.invalid();
        }
        let after_target = cursor.at;
        let text =
            if cursor.blanks() { cursor.until(b"?>")? } else { cursor.expect(b"?>").map(|()| &[][..])? };
        if target == b"xml" {
            let settings = self.cursor(&cursor.text[..cursor.at - 2], after_target, true);
            return self.xml_declaration(vm, settings, cursor.since(start));
        }
        let args = [string(vm, target)?.into(), self.with_line_feeds(vm, text)?];
        Ok(self.report(vm, Handler::ProcessingInstruction, args.each_ref(), cursor.since(start))?)
    }

    fn reference(&self, vm: &Vm, cursor: &mut Cursor) -> Step {
        let start = cursor.at;
        let (reference, source) = (cursor.reference(true)?, cursor.since(start));
        let name = match reference {
            Reference::Entity(name) => name,
            Reference::Character(it) => {
                return Ok(self
                    .characters(vm, it.encode_utf8(&mut [0; 4]).as_bytes(), source)
                    .map(|()| None)?);
            }
        };
        match self.general_entity(vm, name)? {
            Some(entity) if entity.text.is_none() && self.has(Handler::ExternalEntityRef) => {
                self.fetch(vm, &entity, string(vm, name)?.as_value())?
            }
            Some(entity) if entity.text.is_none() => self.pass_on(vm, source)?,
            Some(entity) if self.has(Handler::DefaultExpand) || !self.has(Handler::Default) => {
                return Ok(Some(entity));
            }
            _ => self.report(
                vm,
                Handler::SkippedEntity,
                [string(vm, name)?.as_value(), &Value::from_i32(0)],
                source,
            )?,
        }
        Ok(None)
    }
}
