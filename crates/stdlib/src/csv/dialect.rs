//! A format that has been checked, and cannot change.

use vm_runtime::types::numbers::int::INT;
use vm_runtime::{
    Args, Keywords, Payload, Ref, Result, Str, Text, Trace, Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// The characters and rules of a format.
    DIALECT: Dialect = "_csv.Dialect", members(METHODS);
}

#[derive(Clone, Copy, PartialEq, Trace)]
pub enum Quoting {
    Minimal,
    All,
    NonNumeric,
    None,
    Strings,
    NotNull,
}

pub const QUOTINGS: [(&str, Quoting); 6] = [
    ("QUOTE_MINIMAL", Quoting::Minimal),
    ("QUOTE_ALL", Quoting::All),
    ("QUOTE_NONNUMERIC", Quoting::NonNumeric),
    ("QUOTE_NONE", Quoting::None),
    ("QUOTE_STRINGS", Quoting::Strings),
    ("QUOTE_NOTNULL", Quoting::NotNull),
];

const OPTIONS: [&str; 8] = [
    "delimiter",
    "escapechar",
    "quotechar",
    "lineterminator",
    "quoting",
    "doublequote",
    "skipinitialspace",
    "strict",
];

pub const CR: u32 = '\r' as u32;
pub const LF: u32 = '\n' as u32;
pub const SPACE: u32 = ' ' as u32;

#[derive(Trace)]
pub struct Dialect {
    pub delimiter: u32,
    pub escape: Option<u32>,
    pub quote: Option<u32>,
    pub terminator: Ref<Str>,
    pub quoting: Quoting,
    pub doubles_quotes: bool,
    pub skips_spaces: bool,
    pub is_strict: bool,
}

impl Payload for Dialect {
    const NAME: &'static str = "_csv.Dialect";
}

/// The first bytes of some characters, so that the text between those can be passed in one go.
#[derive(Trace)]
pub struct Stops([bool; 256]);

impl Stops {
    pub fn at(characters: impl IntoIterator<Item = u32>) -> Self {
        let mut table = [false; 256];
        characters
            .into_iter()
            .for_each(|code| table[usize::from(Text::encode(code, &mut [0; 4]).as_bytes()[0])] = true);
        Self(table)
    }

    /// The text before the first character that may be one of them, and the rest.
    #[inline]
    pub fn split<'a>(&self, text: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        text.split_at(text.iter().position(|&byte| self.0[usize::from(byte)]).unwrap_or(text.len()))
    }
}

/// The first character of some text, its bytes, and the rest.
#[inline]
pub fn split_first(text: &[u8]) -> Option<(u32, &[u8], &[u8])> {
    let mut codes = Text::from_bytes(text).code_points();
    let code = codes.next()?;
    let (first, rest) = text.split_at(text.len() - codes.rest().len());
    Some((code, first, rest))
}

fn character(vm: &Vm, name: &str, given: Option<Value>, default: Option<char>) -> Result<Option<u32>> {
    let Some(given) = given else { return Ok(default.map(Into::into)) };
    let or_none = if name == "delimiter" { "" } else { " or None" };
    let found = match given.downcast::<Str>() {
        None if given.is_none() && !or_none.is_empty() => return Ok(None),
        None => given.type_name().to_string(),
        Some(text) if text.char_count() == 1 => return Ok(text.text().code_points().next()),
        Some(text) => format!("a string of length {}", text.char_count()),
    };
    raise!(vm, TYPE_ERROR, "\"{name}\" must be a unicode character{or_none}, not {found}")
}

impl Dialect {
    /// The format that `base`, which is a name or has some of the attributes, and the options describe.
    pub fn choose(vm: &Vm, base: Option<&Value>, options: Keywords) -> Result<Ref<Self>> {
        let base = match base {
            Some(name) if name.downcast::<Str>().is_some() => Some(super::Functions::get_dialect(vm, name)?),
            base => base.cloned(),
        };
        if let Some(ready) = base.as_ref().and_then(Value::downcast::<Self>).filter(|_| options.is_empty()) {
            return Ok(ready.clone());
        }
        let mut given = [const { None }; OPTIONS.len()];
        for (name, value) in options.iter() {
            match OPTIONS.iter().position(|&known| name.text() == known) {
                Some(index) => given[index] = Some(value.clone()),
                None => raise!(vm, TYPE_ERROR, "this function got an unexpected keyword argument '{name}'"),
            }
        }
        for (name, value) in OPTIONS.iter().zip(&mut given) {
            if let Some(base) = base.as_ref().filter(|_| value.is_none()) {
                *value = vm.try_attr(base, name)?;
            }
        }
        let dialect = Self::from_options(vm, given)?;
        dialect.check(vm)?;
        vm.alloc(&DIALECT, dialect)
    }

    fn from_options(vm: &Vm, given: [Option<Value>; OPTIONS.len()]) -> Result<Self> {
        let [delimiter, escape, quote, terminator, quoting, doubles_quotes, skips_spaces, is_strict] = given;
        let flag = |given: Option<Value>, default| given.map_or(Ok(default), |it| vm.truth(&it));
        let delimiter = character(vm, "delimiter", delimiter, Some(','))?.unwrap_or_default();
        let escape = character(vm, "escapechar", escape, None)?;
        let quote = character(vm, "quotechar", quote, Some('"'))?;
        let terminator = match terminator.map(Value::into_ref) {
            None => Str::new(vm, "\r\n")?,
            Some(Ok(text)) => text,
            Some(Err(other)) => {
                raise!(vm, TYPE_ERROR, "\"lineterminator\" must be a string, not {}", other.type_name())
            }
        };
        let quoting = match quoting {
            None if quote.is_none() => Quoting::None,
            None => Quoting::Minimal,
            Some(number) if !number.is_exactly(&INT) => {
                raise!(vm, TYPE_ERROR, "\"quoting\" must be an integer")
            }
            Some(number) => match QUOTINGS.get(vm.to_i64(&number)? as usize) {
                Some(&(_, quoting)) => quoting,
                None => raise!(vm, TYPE_ERROR, "bad \"quoting\" value"),
            },
        };
        let (doubles_quotes, skips_spaces) = (flag(doubles_quotes, true)?, flag(skips_spaces, false)?);
        Ok(Self {
            delimiter,
            escape,
            quote,
            terminator,
            quoting,
            doubles_quotes,
            skips_spaces,
            is_strict: flag(is_strict, false)?,
        })
    }

    fn check(&self, vm: &Vm) -> Result<()> {
        if self.quote.is_none() && self.quoting != Quoting::None {
            raise!(vm, TYPE_ERROR, "quotechar must be set if quoting enabled");
        }
        vm.charge_bytes(self.terminator.as_bytes().len())?;
        let marks = [Some(self.delimiter), self.escape, self.quote];
        for (index, (name, mark)) in OPTIONS.iter().zip(marks).enumerate() {
            let Some(code) = mark else { continue };
            if code == CR || code == LF || code == SPACE && self.skips_spaces && index > 0 {
                raise!(vm, VALUE_ERROR, "bad {name} value");
            } else if self.terminator.text().code_points().any(|other| other == code) {
                raise!(vm, VALUE_ERROR, "bad {name} or lineterminator value");
            } else if let Some(earlier) = marks[..index].iter().position(|&other| other == mark) {
                raise!(vm, VALUE_ERROR, "bad {} or {name} value", OPTIONS[earlier]);
            }
        }
        Ok(())
    }

    /// The characters that mean something in any row.
    pub fn marks(&self) -> impl Iterator<Item = u32> {
        [Some(self.delimiter), self.escape, self.quote, Some(CR), Some(LF)].into_iter().flatten()
    }
}

fn as_text(vm: &Vm, code: Option<u32>) -> Result<Option<Ref<Str>>> {
    code.map(|code| Str::new(vm, Text::encode(code, &mut [0; 4]))).transpose()
}

#[methods(METHODS for DIALECT)]
impl Dialect {
    #[signature("(cls, /, dialect=None, **fmtparams)")]
    fn __new__(_class: &Ref<Type>, vm: &Vm, dialect: Option<&Value>, options: Keywords) -> Result<Ref<Self>> {
        Self::choose(vm, dialect, options)
    }

    #[name("__reduce__")]
    #[name("__reduce_ex__")]
    fn refuse_pickling(&self, vm: &Vm, _: Args) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot pickle 'Dialect' instances")
    }

    #[getter]
    fn delimiter(&self, vm: &Vm) -> Result<Option<Ref<Str>>> {
        as_text(vm, Some(self.delimiter))
    }

    #[getter]
    fn escapechar(&self, vm: &Vm) -> Result<Option<Ref<Str>>> {
        as_text(vm, self.escape)
    }

    #[getter]
    fn quotechar(&self, vm: &Vm) -> Result<Option<Ref<Str>>> {
        as_text(vm, self.quote)
    }

    #[getter]
    fn lineterminator(&self) -> Ref<Str> {
        self.terminator.clone()
    }

    #[getter]
    fn quoting(&self) -> u8 {
        self.quoting as u8
    }

    #[getter]
    fn doublequote(&self) -> bool {
        self.doubles_quotes
    }

    #[getter]
    fn skipinitialspace(&self) -> bool {
        self.skips_spaces
    }

    #[getter]
    fn strict(&self) -> bool {
        self.is_strict
    }
}
