//! `unicodedata`, as of Unicode 16.0.

mod normalize;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;
use vm_runtime::types::text::str::unicode;
use vm_runtime::{FromValue, IntoValue, NativeModule, Ref, Result, Str, Value, Vm, error, methods, raise};
use vm_syntax::character_names;

pub static MODULE: NativeModule = NativeModule {
    name: "unicodedata",
    doc: "The properties of characters, and normalization.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |vm, namespace| namespace.set_str(vm, "unidata_version", "16.0.0"),
};

/// The properties that no crate in the build has. `generate.py` writes the rows, which are sorted.
static PROPERTIES: &str = include_str!("properties.txt");

fn property(letter: char, code: u32) -> &'static str {
    let key = format!("{letter}{code:06X}");
    let row_around = |offset: usize| {
        let start = PROPERTIES[..offset].rfind('\n').map_or(0, |end| end + 1);
        PROPERTIES[start..].lines().next().unwrap_or_default().split_at(key.len())
    };
    let (mut low, mut high) = (0, PROPERTIES.len());
    while high - low > 1 {
        let middle = low.midpoint(high);
        if row_around(middle).0 <= &*key { low = middle } else { high = middle }
    }
    row_around(low).1
}

pub fn numeric_value(code: u32) -> Option<f64> {
    let text = property('n', code);
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}

/// An argument that is one character.
struct Character(u32);

impl FromValue<'_> for Character {
    const EXPECTED: &'static str = "a unicode character";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        match value.downcast::<Str>() {
            Some(text) if text.char_count() != 1 => {
                let len = text.char_count();
                raise!(vm, TYPE_ERROR, "argument must be a unicode character, not a string of length {len}")
            }
            text => Ok(text.and_then(|text| text.text().code_points().next()).map(Self)),
        }
    }
}

fn or_default(
    vm: &Vm,
    found: Option<impl IntoValue>,
    default: Option<&Value>,
    complaint: &str,
) -> Result<Value> {
    match found {
        Some(found) => found.into_value(vm),
        None => default.cloned().ok_or_else(|| error!(vm, VALUE_ERROR, "{complaint}")),
    }
}

struct Functions;

#[methods(FUNCTIONS for "unicodedata")]
impl Functions {
    fn __getattr__(vm: &Vm, name: &str) -> Result<Value> {
        match name {
            "ucd_3_2_0" | "UCD" => vm.attr(&vm.import("_unicode_3_2")?, name),
            _ => raise!(vm, ATTRIBUTE_ERROR, "module 'unicodedata' has no attribute '{name}'"),
        }
    }

    /// The character's name, or else `default`.
    fn name(vm: &Vm, chr: Character, default: Option<&Value>) -> Result<Value> {
        or_default(vm, char::from_u32(chr.0).and_then(character_names::name), default, "no such name")
    }

    /// The character with this name.
    fn lookup(vm: &Vm, name: &str) -> Result<String> {
        let found = character_names::character(name);
        found.map(String::from).ok_or_else(|| error!(vm, KEY_ERROR, "undefined character name '{name}'"))
    }

    /// The value of a decimal digit, or else `default`.
    fn decimal(vm: &Vm, chr: Character, default: Option<&Value>) -> Result<Value> {
        let value = numeric_value(chr.0).filter(|_| unicode::is_decimal(chr.0));
        or_default(vm, value.map(|value| value as i32), default, "not a decimal")
    }

    /// The value of any digit, or else `default`.
    fn digit(vm: &Vm, chr: Character, default: Option<&Value>) -> Result<Value> {
        let value = numeric_value(chr.0).filter(|_| unicode::is_digit(chr.0));
        or_default(vm, value.map(|value| value as i32), default, "not a digit")
    }

    /// The number that the character stands for, or else `default`.
    fn numeric(vm: &Vm, chr: Character, default: Option<&Value>) -> Result<Value> {
        or_default(vm, numeric_value(chr.0), default, "not a numeric character")
    }

    /// The general category, such as 'Lu'.
    fn category(chr: Character) -> &'static str {
        unicode::category(chr.0).abbreviation()
    }

    /// The bidirectional class.
    fn bidirectional(chr: Character) -> &'static str {
        property('b', chr.0)
    }

    /// The canonical combining class.
    fn combining(chr: Character) -> u8 {
        unicode::assigned(chr.0).map_or(0, canonical_combining_class)
    }

    /// The East Asian width, such as 'W'.
    fn east_asian_width(chr: Character) -> &'static str {
        if chr.0 < 0x7F && chr.0 >= 0x20 { "Na" } else { property('w', chr.0) }
    }

    /// 1 if the character is mirrored in right-to-left text, and otherwise 0.
    fn mirrored(chr: Character) -> usize {
        property('m', chr.0).len()
    }

    /// The decomposition mapping, as an optional tag and code points in hexadecimal.
    fn decomposition(chr: Character) -> String {
        let mapping = property('d', chr.0);
        let Some(tag) = mapping.strip_suffix('*') else { return mapping.to_owned() };
        let parts = char::from_u32(chr.0).into_iter().nfkd().map(|part| format!("{:04X}", u32::from(part)));
        tag.to_owned() + &Vec::from_iter(parts).join(" ")
    }

    /// The text in the form 'NFC', 'NFKC', 'NFD' or 'NFKD'.
    fn normalize(vm: &Vm, form: &str, unistr: &Ref<Str>) -> Result<Ref<Str>> {
        normalize::normalize(vm, form, unistr)
    }

    /// Whether the text is in that form already.
    fn is_normalized(vm: &Vm, form: &str, unistr: &Ref<Str>) -> Result<bool> {
        Ok(Self::normalize(vm, form, unistr)?.as_bytes() == unistr.as_bytes())
    }
}
