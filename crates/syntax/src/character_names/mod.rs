//! The names of characters, as of Unicode 16.0.
//!
//! Names that follow from a code point are computed. The rest are *entries*, in the order of their code points and
//! then the aliases. An entry is a list of numbered words, and stores only those that follow what it has in common
//! with the entry before. `pack.rs` makes the tables at build time from those of `unicode_names2`, which are more than
//! twice the size.

mod layout;

use std::ops::RangeInclusive;

use layout::{BLOCK, SYLLABLES, VACANT, WORDS_LIMIT, probes};

include!(concat!(env!("OUT_DIR"), "/character_names.rs"));

const SYLLABLE_PREFIX: &str = "HANGUL SYLLABLE ";
const LEADS: &str = "G,GG,N,D,DD,R,M,B,BB,S,SS,,J,JJ,C,K,T,P,H";
const VOWELS: &str = "A,AE,YA,YAE,EO,E,YEO,YE,O,WA,WAE,OE,YO,U,WEO,WE,WI,YU,EU,YI,I";
const TAILS: &str = ",G,GG,GS,N,NJ,NH,D,L,LG,LM,LB,LS,LT,LP,LH,M,B,BS,S,SS,NG,J,C,K,T,P,H";
/// The parts of a syllable, each with how many choices it has and what one step of it adds to the code point.
const JAMO: [(&str, u32, u32); 3] = [(LEADS, 19, 21 * 28), (VOWELS, 21, 28), (TAILS, 28, 1)];

/// No name is longer than this.
const LONGEST: usize = 128;

/// The character's name, if it has one.
pub fn name(character: char) -> Option<String> {
    let code = u32::from(character);
    if SYLLABLES.contains(&code) {
        let offset = code - SYLLABLES.start();
        let parts =
            JAMO.iter().filter_map(|(all, len, step)| all.split(',').nth((offset / step % len) as usize));
        return Some([SYLLABLE_PREFIX].into_iter().chain(parts).collect());
    }
    if let Some((prefix, _)) = NUMBERED.iter().find(|(_, codes)| codes.contains(&code)) {
        return Some(format!("{prefix}-{code:04X}"));
    }
    let run = RUNS[..NAMED_RUNS].partition_point(|&(first, _)| first <= code).checked_sub(1)?;
    let entry = usize::from(RUNS[run].1) + (code - RUNS[run].0) as usize;
    (entry < RUNS[run + 1].1.into()).then(|| {
        let mut name = String::with_capacity(LONGEST);
        for word in words_of(entry) {
            name.push_str(word);
            name.push(' ');
        }
        name.pop();
        name
    })
}

/// The character with this name or alias, in either case.
pub fn character(name: &str) -> Option<char> {
    let mut room = [0; LONGEST];
    let upper = room.get_mut(..name.len())?;
    upper.copy_from_slice(name.as_bytes());
    upper.make_ascii_uppercase();
    let name = str::from_utf8(upper).ok()?;
    char::from_u32(syllable(name).or_else(|| numbered(name)).or_else(|| listed(name))?)
}

fn syllable(name: &str) -> Option<u32> {
    let (mut rest, mut code) = (name.strip_prefix(SYLLABLE_PREFIX)?, *SYLLABLES.start());
    for (all, _, step) in JAMO {
        let fitting = all.split(',').zip(0..).filter(|(part, _)| rest.starts_with(part));
        let (part, number) = fitting.max_by_key(|(part, _)| part.len())?;
        (rest, code) = (&rest[part.len()..], code + number * step);
    }
    rest.is_empty().then_some(code)
}

fn numbered(name: &str) -> Option<u32> {
    let (prefix, digits) = name.rsplit_once('-').filter(|(_, digits)| !digits.starts_with(['0', '+']))?;
    let code = u32::from_str_radix(digits, 16).ok()?;
    NUMBERED.iter().any(|(known, codes)| codes.contains(&code) && *known == prefix).then_some(code)
}

fn listed(name: &str) -> Option<u32> {
    let is_it = |&entry: &u16| {
        let mut words = words_of(entry.into());
        let after_first = words.next().and_then(|first| name.strip_prefix(first));
        after_first
            .and_then(|rest| words.try_fold(rest, |rest, word| rest.strip_prefix(' ')?.strip_prefix(word)))
            == Some("")
    };
    let candidates = probes(name, SLOTS.len()).map(|slot| SLOTS[slot]);
    let entry = candidates.take_while(|&entry| entry != VACANT).find(is_it)?;
    let (code, first) = RUNS[RUNS.partition_point(|&(_, first)| first <= entry) - 1];
    Some(code + u32::from(entry - first))
}

fn words_of(entry: usize) -> impl Iterator<Item = &'static str> {
    let (mut numbers, mut len, mut next) = ([0; 2 * WORDS_LIMIT], 0, BLOCK_STARTS[entry / BLOCK] as usize);
    for shape in &SHAPES[entry - entry % BLOCK..=entry] {
        let kept = usize::from(shape >> 4);
        // Copying too many is quicker than a loop, and the table is padded for it.
        numbers[kept..][..WORDS_LIMIT].copy_from_slice(&WORD_NUMBERS[next..][..WORDS_LIMIT]);
        len = usize::from(shape & 0xF);
        next += len - kept;
    }
    (0..len).map(move |at| {
        let number = numbers[at];
        let len = WORD_GROUPS.partition_point(|&(first, _)| first <= number) - 1;
        let (first, offset) = WORD_GROUPS[len];
        &WORDS[offset as usize + usize::from(number - first) * len..][..len]
    })
}

#[cfg(test)]
mod tests {
    use super::{character, name};

    #[test]
    fn every_name_leads_back_to_its_character() {
        let named = (char::MIN..=char::MAX).filter_map(|it| Some((it, name(it)?)));
        assert_eq!(named.inspect(|(it, name)| assert_eq!(character(name), Some(*it))).count(), 148_853);
    }

    #[test]
    fn each_kind_of_name() {
        for (it, expected) in [
            (' ', "SPACE"),
            ('\u{F60}', "TIBETAN LETTER -A"),
            ('\u{C544}', "HANGUL SYLLABLE A"),
            ('\u{D7A3}', "HANGUL SYLLABLE HIH"),
            ('\u{F900}', "CJK COMPATIBILITY IDEOGRAPH-F900"),
            ('\u{20000}', "CJK UNIFIED IDEOGRAPH-20000"),
            ('\u{E01EF}', "VARIATION SELECTOR-256"),
        ] {
            assert_eq!(name(it).as_deref(), Some(expected));
            assert_eq!(character(&expected.to_lowercase()), Some(it));
        }
        assert_eq!((character("LINE FEED"), name('\n'), name('\u{E01F0}')), (Some('\n'), None, None));
    }

    #[test]
    fn near_misses_are_not_names() {
        let long = "A".repeat(200);
        for miss in
            ["", "SPACE ", "LATIN SMALL", "HANGUL SYLLABLE G", "CJK UNIFIED IDEOGRAPH-+4E00", "É", &long]
        {
            assert_eq!(character(miss), None, "{miss}");
        }
    }
}
