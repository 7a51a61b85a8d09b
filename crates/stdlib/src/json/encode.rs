//! From values to JSON text.

use vm_runtime::format::float_repr;
use vm_runtime::types::containers::dict::DICT;
use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::{
    Buf, Dict, Error, Exception, IntoValue, List, Ref, Result, Str, StrBuilder, Text, Tuple, Value, Vm,
    format_str, methods, raise,
};

fn quote(vm: &Vm, out: &mut StrBuilder, text: &Str, is_ascii_only: bool) -> Result<()> {
    let mut rest = text.as_bytes();
    vm.charge_bytes(rest.len())?;
    out.push("\"")?;
    while let Some(len) = Some(super::plain_len(rest, b' ', is_ascii_only)).filter(|&len| len < rest.len()) {
        out.push(Text::from_bytes(&rest[..len]))?;
        let mut codes = Text::from_bytes(&rest[len..]).code_points();
        let unit = |out: &mut StrBuilder, unit: u32| {
            let [a, b, c, d] = [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[(unit >> shift & 15) as usize]);
            out.push(Text::from_bytes(&[b'\\', b'u', a, b, c, d]))
        };
        let code = codes.next().unwrap_or_default();
        match b"\"\\\x08\x0C\n\r\t".iter().position(|&known| u32::from(known) == code) {
            Some(index) => out.push(Text::from_bytes(&[b'\\', b"\"\\bfnrt"[index]]))?,
            None if code < 0x10000 => unit(out, code)?,
            None => {
                unit(out, 0xD800 | (code - 0x10000) >> 10).and_then(|()| unit(out, 0xDC00 | code & 0x3FF))?
            }
        }
        rest = codes.rest().as_bytes();
    }
    out.push(Text::from_bytes(rest))?;
    out.push("\"")
}

struct Encoder<'a> {
    vm: &'a Vm,
    out: StrBuilder<'a>,
    /// Where each piece ends, if the text is wanted in pieces.
    cuts: Option<Buf<usize>>,
    /// The addresses of what is being written, outermost first.
    open: Buf<usize>,
    level: usize,
    default: &'a Value,
    indent: Option<Text<'a>>,
    item_separator: Text<'a>,
    key_separator: Text<'a>,
    is_ascii_only: bool,
    checks_cycles: bool,
    allows_nan: bool,
    sorts_keys: bool,
    skips_keys: bool,
}

impl Encoder<'_> {
    #[inline]
    fn cut(&mut self) -> Result<()> {
        let len = self.out.text().len();
        self.cuts
            .as_mut()
            .filter(|cuts| cuts.last().unwrap_or(&0) != &len)
            .map_or(Ok(()), |cuts| cuts.push(self.vm, len))
    }

    fn piece(&mut self, text: Text) -> Result<()> {
        self.out.push(text).and_then(|()| self.cut())
    }

    fn new_line(&mut self) -> Result<()> {
        let Some(indent) = self.indent else { return Ok(()) };
        self.vm.charge_bytes(self.level * indent.len())?;
        self.out.push("\n")?;
        (0..self.level).try_for_each(|_| self.out.push(indent))
    }

    fn close(&mut self, bracket: &str) -> Result<()> {
        self.new_line()?;
        self.cut()?;
        self.piece(bracket.into())
    }

    /// Says where an error arose. Running out of stack would leave thousands of notes.
    #[cold]
    fn noted(&self, error: Error, note: impl FnOnce() -> Result<Ref<Str>>) -> Error {
        if let Some(exception) =
            error.exception().filter(|_| !error.matches(&vm_runtime::exceptions::RECURSION_ERROR))
        {
            _ = note().and_then(|note| Exception::add_note(exception, self.vm, &note));
        }
        error
    }

    /// Writes `value` if it is None, a bool or a number.
    #[inline]
    fn scalar(&mut self, value: &Value) -> Result<bool> {
        let vm = self.vm;
        if let Some(number) = value.as_small_int() {
            write!(self.out, "{number}")?;
        } else if let Some(truth) = value.as_bool() {
            self.out.push(if truth { "true" } else { "false" })?;
        } else if value.is_none() {
            self.out.push("null")?;
        } else if let Some(number) = value.as_integer() {
            self.out.push(&number.repr(vm)?)?;
        } else if value.is_a(&FLOAT) {
            match vm.to_f64(value)? {
                number if number.is_finite() => self.out.push(&float_repr(vm, number)?)?,
                _ if !self.allows_nan => {
                    raise!(
                        vm,
                        VALUE_ERROR,
                        "Out of range float values are not JSON compliant: {}",
                        vm.repr(value)?
                    )
                }
                f64::INFINITY => self.out.push("Infinity")?,
                f64::NEG_INFINITY => self.out.push("-Infinity")?,
                _ => self.out.push("NaN")?,
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let vm = self.vm;
        vm.charge(1)?;
        if let Some(text) = value.downcast::<Str>() {
            quote(vm, &mut self.out, text, self.is_ascii_only)?;
        } else if !self.scalar(value)? {
            vm.check_stack(" while encoding a JSON object")?;
            vm.charge_bytes(size_of_val(&self.open[..]))?;
            if self.checks_cycles && self.open.contains(&value.address()) {
                raise!(vm, VALUE_ERROR, "Circular reference detected");
            }
            self.open.push(vm, value.address())?;
            self.cut()?;
            if let Some(dict) = value.downcast::<Dict>() {
                self.object(dict)?;
            } else if value.downcast::<List>().is_some() || value.downcast::<Tuple>().is_some() {
                self.array(value)?;
            } else {
                let note =
                    || format_str!(vm, "when serializing {} object", value.class().full_name(vm, true));
                self.value(&vm.call(self.default, [value])?).map_err(|error| self.noted(error, note))?;
            }
            self.open.pop();
        }
        self.cut()
    }

    fn array(&mut self, array: &Value) -> Result<()> {
        let (vm, mut is_empty) = (self.vm, true);
        self.level += 1;
        for (index, item) in vm.iterate(array)?.enumerate() {
            self.out.push(if std::mem::take(&mut is_empty) { "[".into() } else { self.item_separator })?;
            self.new_line()?;
            let note =
                || format_str!(vm, "when serializing {} item {index}", array.class().full_name(vm, true));
            self.value(&item?).map_err(|error| self.noted(error, note))?;
        }
        self.level -= 1;
        if is_empty { self.out.push("[]") } else { self.close("]") }
    }

    fn object(&mut self, dict: &Ref<Dict>) -> Result<()> {
        let (vm, mut is_empty) = (self.vm, true);
        if dict.is_empty() {
            return self.out.push("{}");
        }
        self.piece("{".into())?;
        self.level += 1;
        if dict.as_value().is_exactly(&DICT) && !self.sorts_keys {
            dict.items().try_for_each(|(key, value)| self.member(dict, &key, &value, &mut is_empty))?;
        } else {
            let items = vm.collect(&vm.call_method(dict.as_value(), "items", [])?).into_value(vm)?;
            if self.sorts_keys {
                vm.call_method(&items, "sort", [])?;
            }
            for item in vm.iterate(&items)? {
                match item?.downcast::<Tuple>().map(|pair| &pair[..]) {
                    Some([key, value]) => self.member(dict, key, value, &mut is_empty)?,
                    _ => raise!(vm, VALUE_ERROR, "items must return 2-tuples"),
                }
            }
        }
        self.level -= 1;
        if is_empty { self.out.push("}") } else { self.close("}") }
    }

    fn member(&mut self, dict: &Ref<Dict>, key: &Value, value: &Value, is_first: &mut bool) -> Result<()> {
        let (vm, text) = (self.vm, key.downcast::<Str>());
        vm.charge(1)?;
        if text.is_none() && !key.is_none() && key.as_integer().is_none() && !key.is_a(&FLOAT) {
            if self.skips_keys {
                return Ok(());
            }
            raise!(vm, TYPE_ERROR, "keys must be str, int, float, bool or None, not {}", key.type_name());
        }
        if !std::mem::take(is_first) {
            self.out.push(self.item_separator)?;
        }
        self.new_line()?;
        self.cut()?;
        if let Some(text) = text {
            quote(vm, &mut self.out, text, self.is_ascii_only)?;
        } else {
            self.out.push("\"")?;
            self.scalar(key)?;
            self.out.push("\"")?;
        }
        self.cut()?;
        self.piece(self.key_separator)?;
        let note = || {
            format_str!(
                vm,
                "when serializing {} item {}",
                dict.as_value().class().full_name(vm, true),
                vm.repr(key)?
            )
        };
        self.value(value).map_err(|error| self.noted(error, note))
    }
}

fn quoted(vm: &Vm, text: &Value, is_ascii_only: bool) -> Result<Ref<Str>> {
    let Some(text) = text.downcast::<Str>() else {
        raise!(vm, TYPE_ERROR, "first argument must be a string, not {}", text.type_name());
    };
    let mut out = StrBuilder::new(vm);
    quote(vm, &mut out, text, is_ascii_only)?;
    out.finish()
}

struct Functions;

#[methods(FUNCTIONS for "_json")]
impl Functions {
    /// The JSON for a value, as a list of one string or of many small ones.
    fn encode(
        vm: &Vm,
        value: &Value,
        is_whole: bool,
        default: &Value,
        indent: &Value,
        item_separator: Text,
        key_separator: Text,
        is_ascii_only: bool,
        checks_cycles: bool,
        allows_nan: bool,
        sorts_keys: bool,
        skips_keys: bool,
    ) -> Result<Buf<Value>> {
        let mut encoder = Encoder {
            vm,
            out: StrBuilder::new(vm),
            cuts: (!is_whole).then(Buf::new),
            open: Buf::new(),
            level: 0,
            default,
            indent: indent.downcast::<Str>().map(Text::from),
            item_separator,
            key_separator,
            is_ascii_only,
            checks_cycles,
            allows_nan,
            sorts_keys,
            skips_keys,
        };
        encoder.value(value)?;
        let Some(cuts) = encoder.cuts else { return Buf::collect(vm, [encoder.out.finish()?.into()]) };
        let (bytes, mut start) = (encoder.out.text().as_bytes(), 0);
        Buf::try_collect(
            vm,
            cuts.iter()
                .map(|&end| Text::from_bytes(&bytes[std::mem::replace(&mut start, end)..end]).into_value(vm)),
        )
    }

    /// A string as a JSON literal.
    fn encode_basestring(vm: &Vm, text: &Value) -> Result<Ref<Str>> {
        quoted(vm, text, false)
    }

    /// A string as a JSON literal that holds only ASCII.
    fn encode_basestring_ascii(vm: &Vm, text: &Value) -> Result<Ref<Str>> {
        quoted(vm, text, true)
    }
}
