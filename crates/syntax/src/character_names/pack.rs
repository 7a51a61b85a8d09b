//! Part of the build script: writes the tables of names, from the data in `unicode_names2`.

#[path = "layout.rs"]
mod layout;

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Debug;
use std::ops::RangeInclusive;

use layout::{BLOCK, SYLLABLES, VACANT, WORDS_LIMIT, probes};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Entry = (u32, String);

/// The tables, as Rust.
pub fn tables() -> Result<String> {
    let (mut entries, mut numbered) = (Vec::new(), Vec::<(String, RangeInclusive<u32>)>::new());
    for character in (char::MIN..=char::MAX).filter(|&it| !SYLLABLES.contains(&it.into())) {
        let Some(name) = unicode_names2::name(character).map(|it| it.to_string()) else { continue };
        let code = u32::from(character);
        match (name.strip_suffix(&format!("-{code:04X}")), numbered.last_mut()) {
            (Some(prefix), Some((known, codes))) if known == prefix && codes.end() + 1 == code => {
                *codes = *codes.start()..=code;
            }
            (Some(prefix), _) => numbered.push((prefix.to_owned(), code..=code)),
            (None, _) => entries.push((code, name)),
        }
    }
    let mut runs = runs_of(&entries, 0)?;
    let (named_runs, named) = (runs.len(), entries.len());
    for (code, alias) in include_str!("aliases.txt").lines().filter_map(|line| line.split_once(';')) {
        entries.push((u32::from_str_radix(code, 16)?, alias.to_owned()));
    }
    runs.extend(runs_of(&entries, named)?);
    Ok([
        table(
            "Names that are a prefix and the code point.",
            "NUMBERED",
            "(&str, RangeInclusive<u32>)",
            &numbered,
        ),
        table(
            "The code point and entry that start each run of consecutive ones.",
            "RUNS",
            "(u32, u16)",
            &runs,
        ),
        format!("/// The runs after these are of aliases.\nconst NAMED_RUNS: usize = {named_runs};\n"),
        table("The entries, by the hashes of their names.", "SLOTS", "u16", &slots(&entries)?),
        spellings(&entries)?,
    ]
    .concat())
}

fn table(doc: &str, name: &str, row: &str, rows: &[impl Debug]) -> String {
    format!("/// {doc}\nstatic {name}: [{row}; {}] = {rows:?};\n", rows.len())
}

fn runs_of(entries: &[Entry], first: usize) -> Result<Vec<(u32, u16)>> {
    let starts = (first..entries.len()).filter(|&at| at == first || entries[at - 1].0 + 1 != entries[at].0);
    starts.map(|at| Ok((entries[at].0, at.try_into()?))).collect()
}

fn slots(entries: &[Entry]) -> Result<Vec<u16>> {
    let mut slots = vec![VACANT; entries.len() * 3 / 2];
    for (entry, (_, name)) in entries.iter().enumerate() {
        let slot =
            probes(name, slots.len()).find(|&slot| slots[slot] == VACANT).ok_or("no slot is vacant")?;
        slots[slot] = entry.try_into()?;
    }
    Ok(slots)
}

/// Words are numbered in order of length, so that where one starts follows from its number.
fn spellings(entries: &[Entry]) -> Result<String> {
    let words = entries.iter().flat_map(|(_, name)| name.split(' ')).map(|word| (word.len(), word));
    let words = Vec::from_iter(BTreeSet::from_iter(words));
    let (mut text, mut groups) = (String::new(), Vec::new());
    for (number, &(len, word)) in words.iter().enumerate() {
        groups.resize(len + 1, (number, text.len()));
        text += word;
    }
    let (mut shapes, mut numbers, mut block_starts, mut before) = (vec![], vec![], vec![], vec![]);
    for (entry, (_, name)) in entries.iter().enumerate() {
        if entry % BLOCK == 0 {
            block_starts.push(numbers.len());
            before.clear();
        }
        let own =
            Vec::from_iter(name.split(' ').map(|it| words.partition_point(|&word| word < (it.len(), it))));
        let kept = before.iter().zip(&own).take_while(|(old, new)| old == new).count();
        shapes.push(
            (own.len() < WORDS_LIMIT).then_some(kept << 4 | own.len()).ok_or("a name has too many words")?,
        );
        numbers.extend_from_slice(&own[kept..]);
        before = own;
    }
    numbers.extend([0; WORDS_LIMIT]);
    Ok([
        format!("static WORDS: &str = {text:?};\n"),
        table("For each length, its first word's number and offset.", "WORD_GROUPS", "(u16, u32)", &groups),
        table("For each entry, in four bits each, how many words it keeps and has.", "SHAPES", "u8", &shapes),
        table("The words that the entries add.", "WORD_NUMBERS", "u16", &numbers),
        table("Where each block starts among those.", "BLOCK_STARTS", "u32", &block_starts),
    ]
    .concat())
}
