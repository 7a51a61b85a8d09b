//! Reading a format specification.

use crate::{Error, Result, Text, Value, Vm, error, raise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
    Center,
    AfterSign,
}

/// `[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]`
#[derive(Clone, Copy)]
pub(super) struct Spec {
    pub fill: u32,
    pub align: Align,
    pub sign: Option<u8>,
    pub drops_negative_zero: bool,
    pub alternate: bool,
    pub width: usize,
    pub separator: Option<u8>,
    pub precision: Option<usize>,
    pub fraction_separator: Option<u8>,
    pub kind: Option<char>,
}

/// Takes the next byte if it is one of `choices`.
#[inline]
pub(super) fn take(rest: &mut &[u8], choices: &[u8]) -> Option<u8> {
    let (&first, after) =
        rest.split_first().filter(|(first, _)| choices.iter().any(|choice| choice == *first))?;
    *rest = after;
    Some(first)
}

/// Takes any leading digits. A number that is too large comes out as `usize::MAX`.
#[inline]
pub(super) fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    let append = |high: usize, digit: &u8| high.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
    (!digits.is_empty()).then(|| digits.iter().fold(0, append))
}

pub(super) fn take_size(vm: &Vm, rest: &mut &[u8]) -> Result<Option<usize>> {
    match take_number(rest) {
        Some(size) if size > isize::MAX as usize => {
            raise!(vm, VALUE_ERROR, "Too many decimal digits in format string")
        }
        size => Ok(size),
    }
}

fn take_separator(vm: &Vm, rest: &mut &[u8]) -> Result<Option<u8>> {
    if let [b',', b'_', ..] | [b'_', b',', ..] = rest {
        raise!(vm, VALUE_ERROR, "Cannot specify both ',' and '_'.");
    }
    Ok(take(rest, b",_"))
}

fn take_align(rest: &mut &[u8]) -> Option<Align> {
    take(rest, b"<>^=").map(|symbol| match symbol {
        b'<' => Align::Left,
        b'>' => Align::Right,
        b'^' => Align::Center,
        _ => Align::AfterSign,
    })
}

/// How a message shows a type or conversion character.
pub(super) fn shown(code: u32) -> String {
    if let 33..128 = code { char::from(code as u8).into() } else { format!("\\x{code:x}") }
}

impl Spec {
    pub const PLAIN: Self = Self {
        fill: b' ' as u32,
        align: Align::Right,
        sign: None,
        drops_negative_zero: false,
        alternate: false,
        width: 0,
        separator: None,
        precision: None,
        fraction_separator: None,
        kind: None,
    };

    /// `kind` is the type that applies to `subject` when none is written.
    pub fn parse(vm: &Vm, text: Text, subject: &Value, kind: Option<char>) -> Result<Self> {
        let is_text = kind == Some('s');
        let mut spec = Self { kind, align: if is_text { Align::Left } else { Align::Right }, ..Self::PLAIN };
        if text.is_empty() {
            return Ok(spec);
        }
        vm.charge_bytes(text.len())?;
        let mut codes = text.code_points();
        let (first, rest) = (codes.next(), &mut codes.rest().as_bytes());
        let (fill, align) = if let Some(align) = take_align(rest) {
            (first, Some(align))
        } else {
            *rest = text.as_bytes();
            (None, take_align(rest))
        };
        spec.sign = take(rest, b"+- ");
        spec.drops_negative_zero = take(rest, b"z").is_some();
        spec.alternate = take(rest, b"#").is_some();
        let pads_with_zeros = fill.is_none() && take(rest, b"0").is_some();
        spec.fill = if pads_with_zeros { '0'.into() } else { fill.unwrap_or(spec.fill) };
        spec.align = align.unwrap_or(if pads_with_zeros && !is_text { Align::AfterSign } else { spec.align });
        spec.width = take_size(vm, rest)?.unwrap_or(0);
        spec.separator = take_separator(vm, rest)?;
        if take(rest, b".").is_some() {
            spec.precision = take_size(vm, rest)?;
            spec.fraction_separator = take_separator(vm, rest)?;
            if spec.precision.is_none() && spec.fraction_separator.is_none() {
                raise!(vm, VALUE_ERROR, "Format specifier missing precision");
            }
        }
        let mut codes = Text::from_bytes(rest).code_points();
        spec.kind =
            codes.next().map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).or(kind);
        if codes.next().is_some() {
            raise!(
                vm,
                VALUE_ERROR,
                "Invalid format specifier '{text}' for object of type '{}'",
                subject.type_name()
            );
        }
        match (spec.separator, spec.fraction_separator, spec.kind) {
            (_, Some(separator), Some(kind @ 'n')) => {
                Err(misplaced(vm, spec.separator.unwrap_or(separator), kind))
            }
            (Some(b'_'), _, Some('b' | 'o' | 'x' | 'X')) => Ok(spec),
            (Some(separator), _, Some(kind)) if !"deEfFgG%".contains(kind) => {
                Err(misplaced(vm, separator, kind))
            }
            _ => Ok(spec),
        }
    }

    #[cold]
    pub fn unknown_kind(&self, vm: &Vm, subject: &Value) -> Error {
        let kind = shown(self.kind.unwrap_or_default().into());
        error!(vm, VALUE_ERROR, "Unknown format code '{kind}' for object of type '{}'", subject.type_name())
    }
}

#[cold]
fn misplaced(vm: &Vm, separator: u8, kind: char) -> Error {
    error!(vm, VALUE_ERROR, "Cannot specify '{}' with '{}'.", char::from(separator), shown(kind.into()))
}
