//! Full case mappings. Title case and case folding are derived from the upper and lower ones.

use smallvec::{SmallVec, smallvec};

use super::unicode::{self, Case, assigned};
use crate::{Ref, Result, Str, StrBuilder, Text, Vm};

#[derive(Clone, Copy)]
pub enum Casing {
    Lower,
    Upper,
    Fold,
    Swap,
    Capitalize,
    Title,
}

/// What one character becomes.
pub type Mapped = SmallVec<[u32; 4]>;

const CAPITAL_SIGMA: u32 = 0x3A3;
const FINAL_SIGMA: u32 = 0x3C2;
const IOTA_SUBSCRIPT: u32 = 0x345;

/// Applies one of Rust's mappings, unless it involves a character newer than Unicode 16.
fn mapped<I: Iterator<Item = char>>(code: u32, mapping: fn(char) -> I) -> Mapped {
    if !unicode::may_have_case(code) {
        return smallvec![code];
    }
    let known = |character: char| assigned(character.into()).map(u32::from);
    assigned(code).and_then(|it| mapping(it).map(known).collect()).unwrap_or_else(|| smallvec![code])
}

pub fn lower(code: u32) -> Mapped {
    mapped(code, char::to_lowercase)
}

pub fn upper(code: u32) -> Mapped {
    mapped(code, char::to_uppercase)
}

pub fn title(code: u32) -> Mapped {
    let mut codes = upper(code);
    match code {
        // Digraphs come in threes: upper, title, lower.
        0x1C4..=0x1CC => return smallvec![0x1C5 + (code - 0x1C4) / 3 * 3],
        0x1F1..=0x1F3 => return smallvec![0x1F2],
        // Georgian does not capitalize words.
        0x10D0..=0x10FF => return smallvec![code],
        // An iota under a Greek vowel stays under it.
        0x1F80..=0x1FAF => return smallvec![code | 8],
        0x1FB3 | 0x1FBC | 0x1FC3 | 0x1FCC | 0x1FF3 | 0x1FFC => return smallvec![code & !0xF | 0xC],
        0x1FB2 | 0x1FB4 | 0x1FB7 | 0x1FC2 | 0x1FC4 | 0x1FC7 | 0x1FF2 | 0x1FF4 | 0x1FF7 => {
            codes.pop();
            codes.push(IOTA_SUBSCRIPT);
        }
        // Only the first letter of a ligature is a capital.
        0xDF | 0x587 | 0xFB00..=0xFB17 => codes[1..].iter_mut().for_each(|code| *code = lower(*code)[0]),
        _ => {}
    }
    codes
}

pub fn fold(code: u32) -> Mapped {
    match code {
        // The dotless i has no partner outside Turkish.
        0x131 => smallvec![code],
        // Cherokee had only capitals at first, and still folds to them.
        0x13A0..=0x13FD | 0xAB70..=0xABBF => upper(code),
        0x1E9E => fold(0xDF),
        _ => upper(code).into_iter().flat_map(lower).collect(),
    }
}

/// Whether it is an accented letter whose two cases differ in one bit, as those of ASCII do.
fn is_latin1_pair(code: u32) -> bool {
    matches!(code | 0x20, 0xE0..=0xF6 | 0xF8..=0xFE)
}

/// Whether the nearest character that matters to a sigma is a cased one.
fn is_cased_next(mut codes: impl Iterator<Item = u32>) -> bool {
    codes.find(|&code| !unicode::is_case_ignorable(code)).and_then(unicode::case).is_some()
}

pub(crate) fn apply(vm: &Vm, text: Text, casing: Casing) -> Result<Ref<Str>> {
    let (mut result, mut codes, mut in_word) = (StrBuilder::new(vm), text.code_points(), false);
    loop {
        let before = Text::from_bytes(&text.as_bytes()[..text.len() - codes.rest().len()]);
        let Some(code) = codes.next() else { return result.finish() };
        vm.charge(1)?;
        let target = match casing {
            Casing::Lower | Casing::Fold => Some(Case::Lower),
            Casing::Upper => Some(Case::Upper),
            Casing::Swap => match unicode::case(code) {
                Some(Case::Lower) => Some(Case::Upper),
                Some(Case::Upper) => Some(Case::Lower),
                _ => None,
            },
            Casing::Capitalize => Some(if before.is_empty() { Case::Title } else { Case::Lower }),
            Casing::Title => {
                let follows = std::mem::replace(&mut in_word, unicode::case(code).is_some());
                Some(if follows { Case::Lower } else { Case::Title })
            }
        };
        let mapped = match target {
            Some(case) if code < 0x80 => {
                let byte = code as u8;
                let byte =
                    if case == Case::Lower { byte.to_ascii_lowercase() } else { byte.to_ascii_uppercase() };
                result.push_code_point(byte.into())?;
                continue;
            }
            Some(case) if is_latin1_pair(code) => {
                result.push_code_point(if case == Case::Lower { code | 0x20 } else { code & !0x20 })?;
                continue;
            }
            Some(_) if unicode::case(code).is_none() => smallvec![code],
            None => smallvec![code],
            Some(_) if matches!(casing, Casing::Fold) => fold(code),
            Some(Case::Lower)
                if code == CAPITAL_SIGMA
                    && is_cased_next(before.code_points().rev())
                    && !is_cased_next(codes.clone()) =>
            {
                smallvec![FINAL_SIGMA]
            }
            Some(Case::Lower) => lower(code),
            Some(Case::Upper) => upper(code),
            Some(Case::Title) => title(code),
        };
        mapped.into_iter().try_for_each(|code| result.push_code_point(code))?;
    }
}
