//! The text of a report as it grows, with its colours and the margin of its exception groups.

use super::frames::Files;
use crate::Vm;

/// A report that has grown to this many bytes skips to its last message. Groups that share their
/// members would otherwise make one of any size from a few objects.
const MAX_LEN: usize = 8 << 20;

/// The parameters of an ANSI colour sequence.
#[derive(Clone, Copy)]
pub struct Colour(&'static str);

impl Colour {
    pub const CLASS: Self = Self("1;35");
    pub const DETAIL: Self = Self("35");
    pub const FOCUS: Self = Self("1;31");
    pub const RANGE: Self = Self("31");
}

pub struct Page<'vm> {
    pub vm: &'vm Vm,
    pub files: Files,
    /// The edges of the boxes of exception groups that are open.
    pub margin: String,
    coloured: bool,
    text: String,
}

impl<'vm> Page<'vm> {
    pub fn new(vm: &'vm Vm, coloured: bool) -> Self {
        Self { vm, files: Files::default(), margin: String::new(), coloured, text: String::new() }
    }

    pub fn paint(&self, colour: Colour, text: impl std::fmt::Display) -> String {
        if self.coloured { format!("\x1B[{}m{text}\x1B[0m", colour.0) } else { text.to_string() }
    }

    /// Adds one or more lines, inside whatever boxes are open.
    pub fn line(&mut self, text: &str) {
        for line in text.split('\n') {
            self.text.extend([&self.margin, line, "\n"]);
        }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_LEN || self.vm.charge(1).is_err()
    }

    pub fn finish(self) -> String {
        self.text
    }
}
