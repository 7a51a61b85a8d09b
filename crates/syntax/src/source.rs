//! Source text: positions in it, its line endings, and its encoding declaration.

use std::borrow::Cow;

/// The longest source, in bytes. Offsets are 32 bits wide.
pub const MAX_LEN: usize = 1 << 30;

/// A range of byte offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[must_use]
    pub const fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    #[must_use]
    pub const fn at_start(self) -> Self {
        Self { start: self.start, end: self.start }
    }

    pub fn of(self, source: &str) -> &str {
        source.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// Finds lines by offset.
pub enum Lines {
    /// Where each line of a text starts.
    Starts(Vec<u32>),
    /// The place of each offset, for a tree that has no text.
    Listed(Vec<(u32, u32)>),
}

impl Lines {
    pub fn new(source: &str) -> Self {
        let later = source.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Self::Starts(std::iter::once(0).chain(later).collect())
    }

    /// The line, counted from one, and the column in bytes, counted from zero.
    pub fn locate(&self, offset: u32) -> (u32, u32) {
        match self {
            Self::Starts(starts) => {
                let line = starts.partition_point(|&start| start <= offset);
                (line as u32, offset - starts[line - 1])
            }
            Self::Listed(places) => places.get(offset as usize).copied().unwrap_or_default(),
        }
    }
}

/// The line, counted from one, that holds `offset`. For one-off use; otherwise see `Lines`.
pub(crate) fn line_number(source: &str, offset: usize) -> usize {
    1 + source.as_bytes()[..offset.min(source.len())].iter().filter(|&&byte| byte == b'\n').count()
}

pub fn normalize_newlines(source: &str) -> Cow<'_, str> {
    if source.contains('\r') {
        source.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        source.into()
    }
}

/// The encoding that a comment on one of the first two lines names, as PEP 263 describes.
pub fn declared_encoding(source: &[u8]) -> Option<&str> {
    for line in source.split(|&byte| byte == b'\n').take(2).map(<[u8]>::trim_ascii) {
        if !line.is_empty() && !line.starts_with(b"#") {
            break;
        }
        let marks = line.windows(7).enumerate().filter(|(_, word)| matches!(*word, b"coding:" | b"coding="));
        let mut names = marks.filter_map(|(at, word)| {
            let rest = line[at + word.len()..].trim_ascii_start();
            rest.split(|byte| !byte.is_ascii_alphanumeric() && !b"-_.".contains(byte)).next()
        });
        if let Some(name) = names.find(|name| !name.is_empty()) {
            return str::from_utf8(name).ok();
        }
    }
    None
}
