//! The SQL functions that search one text for another. SQLite's own can take the product of the two lengths, and never
//! look up, so these stand in for them wherever a limit may have to end a query.

use memchr::memmem;

/// Takes a number of steps, and gives `None` if the query must stop.
pub type Meter<'a> = &'a mut dyn FnMut(usize) -> Option<()>;

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// Takes a character's bytes off the front. They sort as the characters do.
fn next<'a>(text: &mut &'a [u8]) -> Option<&'a [u8]> {
    let tail = text.get(1..)?.iter().take(3).take_while(|&&byte| !starts_character(byte)).count();
    text.split_off(..1 + tail)
}

pub fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || next(&mut text))
}

/// Counts from 1, and is 0 if it is absent.
pub fn position(haystack: &[u8], needle: &[u8], counts_bytes: bool) -> usize {
    let counted = |at| haystack[..at].iter().filter(|&&byte| counts_bytes || starts_character(byte)).count();
    memmem::find(haystack, needle).map_or(0, |at| 1 + counted(at))
}

/// The pieces that make up `text` once `old`, which is not empty, is replaced.
pub fn replaced<'a>(text: &'a [u8], old: &'a [u8], new: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut start = 0;
    let ends = memmem::find_iter(text, old).map(move |at| (at, new)).chain([(text.len(), &[][..])]);
    ends.flat_map(move |(at, after)| [&text[std::mem::replace(&mut start, at + old.len())..at], after])
}

pub fn trimmed<'a>(
    mut text: &'a [u8],
    set: &[u8],
    [left, right]: [bool; 2],
    meter: Meter,
) -> Option<&'a [u8]> {
    while left && let Some(rest) = characters(set).find_map(|it| text.strip_prefix(it)) {
        text = meter(set.len()).and(Some(rest))?;
    }
    while right && let Some(rest) = characters(set).find_map(|it| text.strip_suffix(it)) {
        text = meter(set.len()).and(Some(rest))?;
    }
    Some(text)
}

/// Writes the bytes that `text` spells in hexadecimal, and tells whether it does. `gaps` may stand between them.
pub fn unhex(mut text: &[u8], gaps: &[u8], meter: Meter, write: &mut dyn FnMut(u8)) -> Option<bool> {
    let digit = |character: &[u8]| char::from(character[0]).to_digit(16);
    while let Some(character) = next(&mut text) {
        match digit(character).map(|high| (high, next(&mut text).and_then(digit))) {
            Some((high, Some(low))) => write((high << 4 | low) as u8),
            None if characters(gaps).any(|gap| gap == character) => meter(gaps.len())?,
            _ => return Some(false),
        }
    }
    Some(true)
}

#[derive(Clone, Copy)]
pub enum Syntax<'a> {
    Like { escape: Option<&'a [u8]>, minds_case: bool },
    Glob,
}

/// Takes a set off the front of `pattern`, after its `[`, and tells whether the character is in it.
fn is_in_set(pattern: &mut &[u8], character: &[u8]) -> Option<bool> {
    let is_negated = pattern.strip_prefix(b"^").map(|rest| *pattern = rest).is_some();
    let mut is_found = pattern.strip_prefix(b"]").map(|rest| *pattern = rest).is_some() && character == b"]";
    let mut low = None;
    loop {
        match (next(pattern)?, low.take()) {
            (b"]", _) => return Some(is_found != is_negated),
            (b"-", Some(low)) if !pattern.starts_with(b"]") => {
                is_found |= (low..=next(pattern)?).contains(&character)
            }
            (member, _) => (is_found, low) = (is_found || member == character, Some(member)),
        }
    }
}

impl Syntax<'_> {
    fn is_wildcard(self, symbol: &[u8]) -> bool {
        match self {
            Self::Like { escape, .. } => symbol == b"%" && escape != Some(symbol),
            Self::Glob => symbol == b"*",
        }
    }

    /// Whether a character fits the part of the pattern that starts with `symbol`, whose rest is taken off `pattern`.
    fn accepts(self, symbol: &[u8], pattern: &mut &[u8], character: &[u8]) -> bool {
        match (self, symbol) {
            (Self::Like { escape, minds_case }, _) => {
                let is_same =
                    |it: &[u8]| it == character || !minds_case && it.eq_ignore_ascii_case(character);
                if escape == Some(symbol) {
                    next(pattern).is_some_and(is_same)
                } else {
                    symbol == b"_" || is_same(symbol)
                }
            }
            (Self::Glob, b"[") => is_in_set(pattern, character) == Some(true),
            (Self::Glob, _) => symbol == b"?" || symbol == character,
        }
    }

    pub fn matches(self, mut pattern: &[u8], mut text: &[u8], meter: Meter) -> Option<bool> {
        // What follows the last wildcard, and the text that it was last tried on. No earlier one need take more.
        let mut retry = None;
        loop {
            let before = pattern.len();
            let is_accepted = match next(&mut pattern) {
                Some(symbol) if self.is_wildcard(symbol) && pattern.is_empty() => return Some(true),
                Some(symbol) if self.is_wildcard(symbol) => {
                    retry = Some((pattern, text));
                    true
                }
                Some(symbol) => next(&mut text).is_some_and(|it| self.accepts(symbol, &mut pattern, it)),
                None if text.is_empty() => return Some(true),
                None => false,
            };
            meter(1 + before - pattern.len())?;
            if !is_accepted {
                let Some((after, tried)) = &mut retry else { return Some(false) };
                if next(tried).is_none() {
                    return Some(false);
                }
                (pattern, text) = (after, tried);
            }
        }
    }
}
