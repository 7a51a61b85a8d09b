//! Plain data that belongs to no interpreter, and its bytes in a record.
//!
//! The encoding is part of the record's format, and must never change within a version: a letter, and then a number,
//! which is the value itself or else counts the bytes or the items that follow. Numbers are LEB128.

use std::fmt::{self, Write};

/// Far less than the native stack allows, since a record comes from outside.
pub const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Data {
    None,
    Bool(bool),
    Int(i64),
    /// The bits.
    Float(u64),
    Run(Run, Vec<u8>),
    Group(Group, Vec<Data>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Run {
    /// UTF-8, extended to lone surrogates.
    Text = b's',
    Bytes = b'b',
    /// Two's complement, with the low byte first.
    BigInt = b'I',
    /// The name of the class of an object that was not looked into.
    Opaque = b'o',
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Group {
    List = b'[',
    Tuple = b'(',
    Set = b'<',
    FrozenSet = b'>',
    /// Keys and values by turns.
    Dict = b'{',
    /// A module, a class in it, and the arguments to call that with.
    Made = b'm',
    /// A module, a dataclass in it, and a dict of fields.
    Fields = b'd',
}

fn write_head(out: &mut Vec<u8>, letter: u8, mut number: u64) {
    out.push(letter);
    while number > 0x7F {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_number(rest: &mut &[u8]) -> Option<u64> {
    let digits = rest.split_off(..=rest.iter().take(10).position(|byte| byte & 0x80 == 0)?)?;
    Some(digits.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7F)))
}

impl Data {
    pub fn text(text: &str) -> Self {
        Self::Run(Run::Text, text.into())
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Group(Group::Tuple, items.into_iter().collect())
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Run(Run::Text, bytes) = self { str::from_utf8(bytes).ok() } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::Group(_, items) = self { items } else { &[] }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::None => write_head(out, b'n', 0),
            Self::Bool(truth) => write_head(out, b't', (*truth).into()),
            Self::Int(number) => write_head(out, b'i', (number << 1 ^ number >> 63) as u64),
            // Round numbers then have few digits.
            Self::Float(bits) => write_head(out, b'f', bits.swap_bytes()),
            Self::Run(kind, bytes) => {
                write_head(out, *kind as u8, bytes.len() as u64);
                out.extend(bytes);
            }
            Self::Group(kind, items) => {
                write_head(out, *kind as u8, items.len() as u64);
                items.iter().for_each(|item| item.write(out));
            }
        }
    }

    pub fn read(rest: &mut &[u8]) -> Option<Self> {
        // An entry wraps its values a few levels deeper.
        Self::read_within(rest, MAX_DEPTH + 8)
    }

    fn read_within(rest: &mut &[u8], depth: usize) -> Option<Self> {
        use Group::{Dict, Fields, FrozenSet, List, Made, Set, Tuple};
        let (letter, number) = (*rest.split_off_first()?, read_number(rest)?);
        let run =
            [Run::Text, Run::Bytes, Run::BigInt, Run::Opaque].into_iter().find(|it| *it as u8 == letter);
        Some(match (letter, run) {
            (b'n', _) => Self::None,
            (b't', _) => Self::Bool(number != 0),
            (b'i', _) => Self::Int((number >> 1) as i64 ^ -((number & 1) as i64)),
            (b'f', _) => Self::Float(number.swap_bytes()),
            (_, Some(run)) => Self::Run(run, rest.split_off(..number.try_into().ok()?)?.into()),
            (_, None) => {
                let group = [List, Tuple, Set, FrozenSet, Dict, Made, Fields]
                    .into_iter()
                    .find(|it| *it as u8 == letter)?;
                let depth = depth.checked_sub(1)?;
                Self::Group(
                    group,
                    (0..number).map(|_| Self::read_within(rest, depth)).collect::<Option<_>>()?,
                )
            }
        })
    }
}

/// Writes items with commas between them or, for a dict, colons and commas by turns.
pub fn show_items(out: &mut fmt::Formatter, items: &[Data], is_dict: bool) -> fmt::Result {
    items.iter().enumerate().try_for_each(|(index, item)| match index {
        0 => write!(out, "{item}"),
        _ => write!(out, "{} {item}", if is_dict && index % 2 == 1 { ':' } else { ',' }),
    })
}

/// Much as Python would show it.
impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => out.write_str("None"),
            Self::Bool(truth) => out.write_str(if *truth { "True" } else { "False" }),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(bits) => write!(out, "{:?}", f64::from_bits(*bits)),
            Self::Run(Run::Text, bytes) => write!(out, "'{}'", String::from_utf8_lossy(bytes).escape_debug()),
            Self::Run(Run::Bytes, bytes) => write!(out, "b'{}'", bytes.escape_ascii()),
            Self::Run(Run::BigInt, bytes) => write!(out, "{:#x}", crate::BigInt::from_le_bytes(bytes)),
            Self::Run(Run::Opaque, name) => write!(out, "<{}>", String::from_utf8_lossy(name)),
            Self::Group(kind, items) => {
                let (brackets, items) = match (kind, &items[..]) {
                    (Group::Made | Group::Fields, [_, class, arguments @ ..]) => {
                        out.write_str(class.as_text().unwrap_or_default())?;
                        (['(', ')'], arguments)
                    }
                    (Group::List, items) => (['[', ']'], items),
                    (Group::Dict | Group::Set | Group::FrozenSet, items) => (['{', '}'], items),
                    (_, items) => (['(', ')'], items),
                };
                out.write_char(brackets[0])?;
                show_items(out, items, *kind == Group::Dict)?;
                out.write_char(brackets[1])
            }
        }
    }
}
