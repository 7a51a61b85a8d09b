//! `str.translate` and `str.maketrans`.

use super::STR;
use crate::exceptions::LOOKUP_ERROR;
use crate::types::numbers::int::INT;
use crate::{Dict, Ref, Result, Str, StrBuilder, Text, Value, Vm, methods, raise};

/// The text that `table` puts in place of `code`.
fn replacement(vm: &Vm, table: &Value, code: u32) -> Result<Ref<Str>> {
    let entry = match vm.try_get_item(table, &Value::from_len(code as usize)) {
        Err(error) if error.matches(&LOOKUP_ERROR) => None,
        other => other?,
    };
    match entry.map(Value::into_ref::<Str>) {
        None => Str::from_code_point(vm, code),
        Some(Ok(text)) => Ok(text),
        Some(Err(entry)) if entry.is_none() => Ok(Str::empty()),
        Some(Err(entry)) if entry.is_a(&INT) => match entry.as_i64() {
            Some(code @ 0..=0x10FFFF) => Str::from_code_point(vm, code as u32),
            _ => raise!(vm, VALUE_ERROR, "character mapping must be in range(0x110000)"),
        },
        Some(Err(_)) => raise!(vm, TYPE_ERROR, "character mapping must return integer, None or str"),
    }
}

/// Marks an ASCII character that has to be looked up.
const UNKNOWN: u8 = 0xFF;

/// What each ASCII character becomes, if the table is small and all its keys are plainly numbers.
fn ascii_part(table: &Dict) -> Option<[u8; 128]> {
    let mut known = std::array::from_fn(|code| code as u8);
    for (key, value) in Some(table).filter(|table| table.end_position() <= 128)?.items() {
        if let Some(place) = known.get_mut(key.as_small_int()? as usize) {
            *place =
                value.as_small_int().filter(|code| (0..128).contains(code)).map_or(UNKNOWN, |it| it as u8);
        }
    }
    Some(known)
}

fn with_code_point_keys(vm: &Vm, mapping: &Value) -> Result<Ref<Dict>> {
    let Some(mapping) = mapping.downcast::<Dict>() else {
        raise!(vm, TYPE_ERROR, "if you give only one argument to maketrans it must be a dict");
    };
    let table = Dict::new(vm)?;
    for (key, value) in mapping.items() {
        vm.charge(1)?;
        let key = match key.downcast::<Str>().map(|text| text.only_code_point()) {
            Some(Some(code)) => Value::from_len(code as usize),
            Some(None) => raise!(vm, VALUE_ERROR, "string keys in translatetable must be of length 1"),
            None if key.is_a(&INT) => key,
            None => raise!(vm, TYPE_ERROR, "keys in translate table must be strings or integers"),
        };
        table.set(vm, &key, value)?;
    }
    Ok(table)
}

struct Translate;

#[methods(METHODS for STR)]
impl Translate {
    /// Replaces each character with what `table` holds for its code point, or drops it for None.
    fn translate(this: Text, vm: &Vm, table: &Value) -> Result<Ref<Str>> {
        // Each ASCII character is looked up once, if it becomes another.
        let (mut known, mut result) = ([UNKNOWN; 128], StrBuilder::new(vm));
        vm.charge(this.len() / 8)?;
        let mut rest = this.code_points();
        if let Some(table) = table.downcast_exact::<Dict>().filter(|table| table.len() <= this.len())
            && let Some(whole) = ascii_part(table)
        {
            known = whole;
        }
        loop {
            // A run of what is known is replaced in one go.
            let (bytes, mut run) = (rest.rest().as_bytes(), [0; 64]);
            let replacements =
                bytes.iter().map_while(|&it| known.get(usize::from(it)).filter(|&&it| it != UNKNOWN));
            let len = run.iter_mut().zip(replacements).map(|(place, &byte)| *place = byte).count();
            result.push(Text::from_bytes(&run[..len]))?;
            rest = Text::from_bytes(&bytes[len..]).code_points();
            let Some(code) = rest.next() else { break };
            match known.get_mut(code as usize) {
                Some(&mut byte) if byte != UNKNOWN => result.push_code_point(byte.into())?,
                slot => {
                    let text = replacement(vm, table, code)?;
                    if let (Some(slot), &[byte]) = (slot, text.as_bytes()) {
                        *slot = byte;
                    }
                    vm.charge(1 + text.as_bytes().len() / 64)?;
                    result.push(&text)?;
                }
            }
        }
        result.finish()
    }

    /// A table for `translate`, from a dict, or from two strings to pair up and a third to drop.
    #[staticmethod]
    fn maketrans(vm: &Vm, x: &Value, y: Option<&Ref<Str>>, z: Option<Text>) -> Result<Ref<Dict>> {
        let Some(to) = y else { return with_code_point_keys(vm, x) };
        let Some(from) = x.downcast::<Str>() else {
            raise!(vm, TYPE_ERROR, "first maketrans argument must be a string if there is a second argument");
        };
        if from.char_count() != to.char_count() {
            raise!(vm, VALUE_ERROR, "the first two maketrans arguments must have equal length");
        }
        let number = |code: u32| Value::from_len(code as usize);
        let pairs = from.text().code_points().zip(to.text().code_points().map(number));
        let table = Dict::new(vm)?;
        for (code, value) in pairs.chain(z.unwrap_or_default().code_points().map(|code| (code, Value::NONE)))
        {
            vm.charge(1)?;
            table.set(vm, &number(code), value)?;
        }
        Ok(table)
    }
}
