//! Reading a pattern or a template: positions, errors, names and the escapes that they share.

use vm_runtime::types::containers::dict::key_error;
use vm_runtime::{
    Bytes, Error, Exception, IntoValue, Ref, Result, Str, StrBuilder, Value, Vm, codecs, format_str,
};

/// Returns a `PatternError` at a position.
macro_rules! fail {
    ($reader:expr, $position:expr, $($format:tt)+) => {
        return Err($reader.error(Some($position), format_args!($($format)+)))
    };
}
pub(super) use fail;

pub struct Reader<'a> {
    pub vm: &'a Vm,
    pub source: &'a Value,
    pub codes: &'a [u32],
    pub at: usize,
    pub is_text: bool,
}

impl Reader<'_> {
    pub fn error(&self, position: Option<usize>, message: std::fmt::Arguments) -> Error {
        let vm = self.vm;
        let make = || {
            let mut message = format_str!(vm, "{message}")?;
            if !self.is_text {
                message = codecs::decode(vm, &latin1(&message), Some("ascii"), Some("backslashreplace"))?;
            }
            let (class, source) =
                (vm.attr(&vm.import("re")?, "PatternError")?, position.map(|_| self.source));
            vm.call(&class, [message.as_value(), &source.into_value(vm)?, &position.into_value(vm)?])
        };
        make().map_or_else(
            |error| error,
            |made| made.into_ref::<Exception>().map_or_else(|it| key_error(vm, &it), Error::from),
        )
    }

    /// The next character, for comparing with ASCII: a surrogate is replaced.
    pub fn peek(&self) -> Option<char> {
        self.codes.get(self.at).map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    pub fn take(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.at += 1)
    }

    /// Takes a character, and the one after it if it is a backslash.
    pub fn take_token(&mut self) -> Option<char> {
        self.take().inspect(|&taken| _ = taken == '\\' && self.take().is_some())
    }

    pub fn last(&self) -> u32 {
        self.codes[self.at - 1]
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.take().is_some()
    }

    pub fn text(&self, start: usize, end: usize) -> Result<Ref<Str>> {
        let mut text = StrBuilder::new(self.vm);
        self.codes[start..end].iter().try_for_each(|&code| text.push_code_point(code))?;
        text.finish()
    }

    pub fn since(&self, start: usize) -> Result<Ref<Str>> {
        self.text(start, self.at)
    }

    /// Takes up to `limit` digits, and gives their value.
    pub fn digits(&mut self, radix: u32, limit: usize) -> Option<u64> {
        let (start, mut value) = (self.at, None);
        while let Some(digit) =
            self.peek().and_then(|it| it.to_digit(radix)).filter(|_| self.at - start < limit)
        {
            value = Some(value.unwrap_or(0u64).saturating_mul(radix.into()).saturating_add(digit.into()));
            self.at += 1;
        }
        value
    }

    pub fn name_until(&mut self, end: char, what: &str) -> Result<Ref<Str>> {
        let start = self.at;
        while self.peek().is_some_and(|next| next != end) {
            self.take_token();
        }
        let name = self.since(start)?;
        if self.at == start {
            fail!(self, start, "missing {what} name");
        } else if !self.eat(end) {
            fail!(self, start, "missing {end}, unterminated name");
        }
        Ok(name)
    }

    /// Where the name that was just read starts.
    pub fn start_of(&self, name: &Str) -> usize {
        self.at - 1 - name.char_count()
    }

    pub fn check_group_name(&self, name: &Ref<Str>) -> Result<()> {
        if !name.is_identifier() || !(self.is_text || name.is_ascii()) {
            fail!(
                self,
                self.start_of(name),
                "bad character in group name {}",
                self.vm.repr(name.as_value())?
            );
        }
        Ok(())
    }

    /// The number that a group's name spells, if it is all digits.
    pub fn group_number(&self, name: &Ref<Str>) -> Result<Option<usize>> {
        let Some(digits) = name.text().as_str().filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
        else {
            return self.check_group_name(name).map(|()| None);
        };
        match digits.parse::<u32>() {
            Ok(number) => Ok(Some(number as usize)),
            Err(_) => {
                fail!(self, self.start_of(name), "invalid group reference {}", digits.trim_start_matches('0'))
            }
        }
    }

    /// After a backslash: takes the number of a group, unless an octal escape or no digit follows.
    pub fn group_reference(&mut self) -> Option<usize> {
        let is_octal = self.codes[self.at..]
            .first_chunk::<3>()
            .is_some_and(|it| it.iter().all(|code| matches!(code, 0x30..0x38)));
        if is_octal || self.peek() == Some('0') {
            None
        } else {
            self.digits(10, 2).map(|number| number as usize)
        }
    }

    /// After a backslash: takes an octal or control escape, if there is one.
    pub fn plain_escape(&mut self) -> Result<Option<u32>> {
        let start = self.at - 1;
        let Some(letter) = self.peek() else { fail!(self, start, "bad escape (end of pattern)") };
        if let Some(index) = "abtnvfr".find(letter) {
            self.at += 1;
            return Ok(Some(7 + index as u32));
        }
        match self.digits(8, 3) {
            Some(0o400..) => {
                fail!(self, start, "octal escape value {} outside of range 0-0o377", self.since(start)?)
            }
            code => Ok(code.map(|code| code as u32)),
        }
    }

    /// After a backslash in a pattern: takes an escape that stands for one character.
    pub fn character_escape(&mut self) -> Result<u32> {
        let start = self.at - 1;
        if let Some(code) = self.plain_escape()? {
            return Ok(code);
        }
        let width = match self.take() {
            Some('x') => 2,
            Some('u') if self.is_text => 4,
            Some('U') if self.is_text => 8,
            Some('N') if self.is_text => return self.named_character(start),
            Some(letter) if letter.is_ascii_alphanumeric() => fail!(self, start, "bad escape \\{letter}"),
            _ => return Ok(self.last()),
        };
        match self.digits(16, width).filter(|_| self.at == start + 2 + width) {
            Some(code @ ..=0x10FFFF) => Ok(code as u32),
            Some(_) => fail!(self, start, "bad escape {}", self.since(start)?),
            None => fail!(self, start, "incomplete escape {}", self.since(start)?),
        }
    }

    fn named_character(&mut self, start: usize) -> Result<u32> {
        if !self.eat('{') {
            fail!(self, self.at, "missing {{");
        }
        let name = self.name_until('}', "character")?;
        let escape = Bytes::new(self.vm, self.since(start)?.as_bytes())?;
        match codecs::decode(self.vm, &escape, Some("unicode_escape"), None)
            .ok()
            .and_then(|it| it.only_code_point())
        {
            Some(code) => Ok(code),
            None => fail!(self, start, "undefined character name {}", self.vm.repr(name.as_value())?),
        }
    }
}

fn latin1(text: &Str) -> Vec<u8> {
    text.text().code_points().map(|code| code as u8).collect()
}
