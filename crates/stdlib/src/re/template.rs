//! Replacement templates, such as `\2, \g<first>`.

use std::ops::Range;

use vm_runtime::{Buf, Result, Text, Value, Vm, raise};

use super::pattern::Pattern;
use super::reader::{Reader, fail};
use super::subject::{Subject, span};

#[derive(Default)]
pub struct Template {
    literals: Buf<u8>,
    /// Each group, and the offset in `literals` at which it goes.
    groups: Buf<(usize, usize)>,
    /// Why it cannot be expanded: it is of the other kind of string than the pattern.
    misfit: Option<Value>,
}

/// The bytes of a replacement, which must be the same kind of string as `subject`.
pub fn replacement(vm: &Vm, subject: &Subject, value: &Value, index: usize) -> Result<Subject> {
    match Subject::new(vm, value) {
        Ok(piece) if piece.is_text() == subject.is_text() => Ok(piece),
        _ => {
            let wanted = if subject.is_text() { "str instance" } else { "a bytes-like object" };
            raise!(vm, TYPE_ERROR, "sequence item {index}: expected {wanted}, {} found", value.type_name())
        }
    }
}

impl Template {
    pub fn parse(vm: &Vm, pattern: &Pattern, source: &Value) -> Result<Self> {
        let Ok(text) = Subject::new(vm, source) else {
            raise!(vm, TYPE_ERROR, "decoding to str: need a bytes-like object, {} found", source.type_name());
        };
        let mut template =
            Self { misfit: (text.is_text() != pattern.is_text).then(|| source.clone()), ..Self::default() };
        vm.charge_bytes(text.bytes().len())?;
        if !text.bytes().contains(&b'\\') {
            return template.literals.extend_from_slice(vm, &text.bytes()).map(|()| template);
        }
        let mut input = Reader { vm, source, codes: &text.codes(vm)?, at: 0, is_text: text.is_text() };
        while let Some(next) = input.take() {
            let start = input.at;
            if next != '\\' {
                template.push(&input, input.last())?;
            } else if let Some((group, position)) = Self::reference(&mut input, pattern)? {
                if group >= pattern.program.groups {
                    fail!(input, position, "invalid group reference {group}");
                }
                template.groups.push(vm, (group, template.literals.len()))?;
            } else if let Some(code) = input.plain_escape()? {
                template.push(&input, code)?;
            } else if let Some(letter) = input.peek().filter(char::is_ascii_alphabetic) {
                fail!(input, start - 1, "bad escape \\{letter}");
            } else {
                input.eat('\\');
                template.push(&input, '\\'.into())?;
            }
        }
        Ok(template)
    }

    fn push(&mut self, input: &Reader, code: u32) -> Result<()> {
        match input.is_text {
            true => self.literals.extend_from_slice(input.vm, Text::encode(code, &mut [0; 4]).as_bytes()),
            false => self.literals.push(input.vm, code as u8),
        }
    }

    /// After a backslash: the group that is referred to, if one is, and where.
    fn reference(input: &mut Reader, pattern: &Pattern) -> Result<Option<(usize, usize)>> {
        let (vm, start) = (input.vm, input.at);
        if !input.eat('g') {
            return Ok(input.group_reference().map(|group| (group, start)));
        } else if !input.eat('<') {
            fail!(input, input.at, "missing <");
        }
        let name = input.name_until('>', "group")?;
        match input.group_number(&name)?.or(pattern.group_named(vm, name.as_value())?) {
            Some(group) => Ok(Some((group, start + 2))),
            None => raise!(vm, INDEX_ERROR, "unknown group name {}", vm.repr(name.as_value())?),
        }
    }

    pub fn expand(&self, vm: &Vm, subject: &Subject, registers: &[usize], out: &mut Buf<u8>) -> Result<()> {
        if let Some(misfit) = self.misfit.as_ref().filter(|_| !self.literals.is_empty()) {
            replacement(vm, subject, misfit, usize::from(registers[0] > 0))?;
        }
        let (bytes, before, mut done) = (subject.bytes(), out.len(), 0);
        for &(group, offset) in self.groups.iter() {
            out.extend_from_slice(vm, &self.literals[done..offset])?;
            let text = span(registers, group).and_then(|span: Range<usize>| bytes.get(span));
            out.extend_from_slice(vm, text.unwrap_or_default())?;
            done = offset;
        }
        out.extend_from_slice(vm, &self.literals[done..])?;
        vm.charge(self.groups.len() + (out.len() - before) / 64)
    }
}
