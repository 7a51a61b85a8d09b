//! From JSON text to values.

use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::types::numbers::int::INT;
use vm_runtime::{
    Buf, Builtin, Dict, Error, Exception, IntoValue, Ref, Result, Str, StrBuilder, Text, Value, Vm, methods,
    raise,
};

/// What a decoder has in place of the usual conversions.
#[derive(Default)]
struct Hooks<'a> {
    object: Option<&'a Value>,
    pairs: Option<&'a Value>,
    float: Option<&'a Value>,
    int: Option<&'a Value>,
    constant: Option<&'a Value>,
}

const RECENT_KEYS: usize = 128;

struct Scanner<'a> {
    vm: &'a Vm,
    document: &'a Ref<Str>,
    bytes: &'a [u8],
    at: usize,
    is_strict: bool,
    hooks: Hooks<'a>,
    /// Keys repeat, and sharing them saves both memory and hashing.
    recent_keys: [Option<Ref<Str>>; RECENT_KEYS],
}

impl<'a> Scanner<'a> {
    /// Reads from character `start`. Gives what was read, and the character after it.
    fn run<T>(
        vm: &'a Vm,
        document: &'a Value,
        start: i64,
        is_strict: bool,
        hooks: Hooks<'a>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, usize)> {
        let Some(document) = document.downcast::<Str>() else {
            raise!(vm, TYPE_ERROR, "first argument must be a string, not {}", document.type_name());
        };
        let Ok(start) = usize::try_from(start) else { raise!(vm, VALUE_ERROR, "idx cannot be negative") };
        let (bytes, at, recent_keys) =
            (document.as_bytes(), document.byte_offset(vm, start)?, [const { None }; _]);
        let mut scanner = Self { vm, document, bytes, at, is_strict, hooks, recent_keys };
        let value = read(&mut scanner)?;
        let passed = &bytes[at..scanner.at];
        Ok((
            value,
            start
                + if document.is_ascii() {
                    passed.len()
                } else {
                    Text::from_bytes(passed).count_code_points()
                },
        ))
    }

    #[cold]
    fn error(&self, at: usize, message: &str) -> Error {
        let (vm, index) = (self.vm, Text::from_bytes(&self.bytes[..at]).count_code_points());
        let make = || {
            let class = vm.attr(&vm.import("json.decoder")?, "JSONDecodeError")?;
            let made = vm.call(
                &class,
                [&message.into_value(vm)?, self.document.as_value(), &Value::from_len(index)],
            )?;
            Ok(made
                .into_ref::<Exception>()
                .map_or_else(|_| vm_runtime::error!(vm, VALUE_ERROR, "{message}"), Error::from))
        };
        make().unwrap_or_else(|error| error)
    }

    #[inline]
    fn pass(&mut self, is_wanted: impl Fn(u8) -> bool) -> Result<&'a [u8]> {
        let rest = &self.bytes[self.at..];
        self.take(rest.iter().position(|&byte| !is_wanted(byte)).unwrap_or(rest.len()))
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let taken = &self.bytes[self.at..][..len];
        self.at += len;
        self.vm.charge_bytes(len).map(|()| taken)
    }

    #[inline]
    fn skip_space(&mut self) -> Result<()> {
        self.pass(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).map(drop)
    }

    #[inline]
    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.bytes[self.at..].starts_with(word.as_bytes());
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    fn value(&mut self) -> Result<Value> {
        self.vm.charge(1)?;
        match self.bytes.get(self.at) {
            _ if self.eat("\"") => self.string(false).map(Into::into),
            Some(b'{') => self.object(),
            Some(b'[') => self.array(),
            Some(b'n') if self.eat("null") => Ok(Value::NONE),
            Some(b't') if self.eat("true") => Ok(Value::TRUE),
            Some(b'f') if self.eat("false") => Ok(Value::FALSE),
            _ => self.number(),
        }
    }

    fn constant(&mut self) -> Result<Value> {
        let constants = [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];
        match (constants.into_iter().find(|(name, _)| self.eat(name)), self.hooks.constant) {
            (Some((name, _)), Some(hook)) => self.vm.call(hook, [&name.into_value(self.vm)?]),
            (Some((_, number)), None) => self.vm.float(number),
            (None, _) => Err(self.error(self.at, "Expecting value")),
        }
    }

    /// Passes `skipped` bytes and the digits after them, if there are any such digits.
    #[inline]
    fn digits_after(&mut self, skipped: usize) -> Result<bool> {
        if !self.bytes.get(self.at + skipped).is_some_and(u8::is_ascii_digit) {
            return Ok(false);
        }
        self.at += skipped;
        self.pass(|byte| byte.is_ascii_digit()).map(|_| true)
    }

    fn number(&mut self) -> Result<Value> {
        let (vm, start, is_negative) = (self.vm, self.at, self.bytes.get(self.at) == Some(&b'-'));
        if !self.eat("0") && !self.eat("-0") && !self.digits_after(is_negative.into())? {
            return self.constant();
        }
        let has_fraction = self.bytes.get(self.at) == Some(&b'.') && self.digits_after(1)?;
        let has_exponent = match self.bytes[self.at..] {
            [b'e' | b'E', b'+' | b'-', ..] => self.digits_after(2)?,
            [b'e' | b'E', ..] => self.digits_after(1)?,
            _ => false,
        };
        let text = str::from_utf8(&self.bytes[start..self.at]).unwrap_or_default();
        let convert = |hook: &Value| vm.call(hook, [&text.into_value(vm)?]);
        match if has_fraction || has_exponent { (true, self.hooks.float) } else { (false, self.hooks.int) } {
            (_, Some(hook)) => convert(hook),
            (true, None) => {
                text.parse().map_or_else(|_| convert(FLOAT.as_value()), |number| vm.float(number))
            }
            (false, None) => text.parse().map_or_else(|_| convert(INT.as_value()), |number| vm.int(number)),
        }
    }

    /// After the `u` of an escape.
    fn code_unit(&mut self) -> Result<u32> {
        let digits = self.bytes[self.at..].first_chunk::<4>();
        let unit = digits.and_then(|it| {
            it.iter().try_fold(0, |high, &digit| Some(high << 4 | char::from(digit).to_digit(16)?))
        });
        unit.inspect(|_| self.at += 4).ok_or_else(|| self.error(self.at - 1, "Invalid \\uXXXX escape"))
    }

    /// After a backslash.
    fn escape(&mut self, letter: u8) -> Result<u32> {
        self.at += 1;
        if let Some(index) = b"\"\\/bfnrt".iter().position(|&known| known == letter) {
            return Ok(b"\"\\/\x08\x0C\n\r\t"[index].into());
        } else if letter != b'u' {
            return Err(self.error(self.at - 2, "Invalid \\escape"));
        }
        let (high, end) = (self.code_unit()?, self.at);
        if matches!(high, 0xD800..0xDC00)
            && self.eat("\\u")
            && let low @ 0xDC00..0xE000 = self.code_unit()?
        {
            return Ok(0x10000 + ((high & 0x3FF) << 10 | low & 0x3FF));
        }
        self.at = end;
        Ok(high)
    }

    fn key(&mut self, text: &[u8]) -> Result<Ref<Str>> {
        let hash =
            text.iter().take(24).fold(0usize, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        match &mut self.recent_keys[hash % RECENT_KEYS] {
            Some(key) if key.as_bytes() == text => Ok(key.clone()),
            slot => Ok(slot.insert(Str::new(self.vm, Text::from_bytes(text))?).clone()),
        }
    }

    /// After the opening quote.
    fn string(&mut self, is_key: bool) -> Result<Ref<Str>> {
        let (start, lowest) = (self.at, if self.is_strict { b' ' } else { 0 });
        let pass_plain = |this: &mut Self| this.take(super::plain_len(&this.bytes[this.at..], lowest, false));
        let mut plain = pass_plain(self)?;
        if self.eat("\"") {
            return if is_key { self.key(plain) } else { Str::new(self.vm, Text::from_bytes(plain)) };
        }
        let mut text = StrBuilder::new(self.vm);
        loop {
            text.push(Text::from_bytes(plain))?;
            match self.bytes[self.at..] {
                _ if self.eat("\"") => return text.finish(),
                [b'\\', letter, ..] => {
                    self.at += 1;
                    text.push_code_point(self.escape(letter)?)?;
                }
                [] | [b'\\'] => {
                    return Err(self.error(start.saturating_sub(1), "Unterminated string starting at"));
                }
                _ => return Err(self.error(self.at, "Invalid control character at")),
            }
            self.vm.charge(1)?;
            plain = pass_plain(self)?;
        }
    }

    /// Reads from an opening bracket to `closer`, calling `item` between the commas.
    #[inline]
    fn items(
        &mut self,
        closer: &str,
        kind: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.at += 1;
        self.skip_space()?;
        if self.eat(closer) {
            return Ok(());
        }
        loop {
            item(self)?;
            self.skip_space()?;
            let comma = self.at;
            if self.eat(closer) {
                return Ok(());
            } else if !self.eat(",") {
                return Err(self.error(comma, "Expecting ',' delimiter"));
            }
            self.skip_space()?;
            if self.eat(closer) {
                return Err(self.error(comma, &format!("Illegal trailing comma before end of {kind}")));
            }
        }
    }

    fn array(&mut self) -> Result<Value> {
        let (vm, mut items) = (self.vm, Buf::new());
        vm.check_stack(" while decoding a JSON array from a unicode string")?;
        self.items("]", "array", |scanner| items.push(vm, scanner.value()?))?;
        items.into_value(vm)
    }

    fn object(&mut self) -> Result<Value> {
        let (vm, dict, mut pairs) = (self.vm, Dict::new(self.vm)?, Buf::new());
        vm.check_stack(" while decoding a JSON object from a unicode string")?;
        self.items("}", "object", |scanner| {
            if !scanner.eat("\"") {
                return Err(scanner.error(scanner.at, "Expecting property name enclosed in double quotes"));
            }
            let key = scanner.string(true)?;
            scanner.skip_space()?;
            if !scanner.eat(":") {
                return Err(scanner.error(scanner.at, "Expecting ':' delimiter"));
            }
            scanner.skip_space()?;
            match (scanner.value()?, scanner.hooks.pairs) {
                (value, Some(_)) => pairs.push(vm, (key, value).into_value(vm)?),
                (value, None) => dict.set(vm, key.as_value(), value),
            }
        })?;
        match (self.hooks.pairs, self.hooks.object) {
            (Some(hook), _) => vm.call(hook, [&pairs.into_value(vm)?]),
            (None, Some(hook)) => vm.call(hook, [dict.as_value()]),
            (None, None) => Ok(dict.into()),
        }
    }
}

struct Functions;

#[methods(FUNCTIONS for "_json")]
impl Functions {
    /// The value that starts at `start`, and where it ends.
    #[signature(
        "(document, start, strict, object_hook=None, pairs_hook=None, float=None, int=None, constant=None, /)"
    )]
    fn scan(
        vm: &Vm,
        document: &Value,
        start: i64,
        is_strict: bool,
        object: Option<&Value>,
        pairs: Option<&Value>,
        float: Option<&Value>,
        int: Option<&Value>,
        constant: Option<&Value>,
    ) -> Result<(Value, usize)> {
        let unless = |usual: &'static Builtin| move |hook: &&Value| !hook.is(usual.as_value());
        let hooks = Hooks {
            object,
            pairs,
            float: float.filter(unless(&FLOAT)),
            int: int.filter(unless(&INT)),
            constant,
        };
        Scanner::run(vm, document, start, is_strict, hooks, Scanner::value)
    }

    /// The string whose opening quote is just before `start`, and where it ends.
    #[signature("(document, start, strict=True, /)")]
    fn scanstring(vm: &Vm, document: &Value, start: i64, is_strict: bool) -> Result<(Ref<Str>, usize)> {
        Scanner::run(vm, document, start, is_strict, Hooks::default(), |scanner| scanner.string(false))
    }

    /// The first position from `start` on that does not hold white space.
    fn skip_space(vm: &Vm, document: &Value, start: i64) -> Result<usize> {
        Ok(Scanner::run(vm, document, start, true, Hooks::default(), Scanner::skip_space)?.1)
    }
}
