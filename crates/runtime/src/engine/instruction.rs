//! The form of register code in memory. `isa` says what each instruction means.
//!
//! An instruction is one 16-byte word. The rest of a long operand list follows it, and then a word for its inline
//! cache if it has one.

use super::expand::Description;
use super::isa::{Opcode, description};

pub type Register = u16;

/// In an operand list, marks a temporary that the instruction uses up.
pub const CONSUMED: u16 = 1 << 15;

pub mod flag {
    pub const CONSUMES_A: u8 = 1;
    pub const CONSUMES_B: u8 = 2;
    pub const CONSUMES_C: u8 = 4;
    /// Inverts a test.
    pub const NEGATED: u8 = 8;
    /// Nobody wants the result.
    pub const DISCARDS: u8 = 16;
    /// An attribute read also sets its `Receiver`, or leaves that unbound if there is none to pass.
    /// A call's first operand is such a receiver.
    pub const METHOD: u8 = 32;
    /// An augmented assignment.
    pub const IN_PLACE: u8 = 64;
    /// The last of a call's operands is the tuple of keyword names.
    pub const KEYWORDS: u8 = 128;
}

/// What a part of an instruction is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Unused,
    /// A register, or a list of them, that is read. A temporary is consumed if its flag says so.
    Read,
    /// A register, or a list of them, that gets a result, unless that is discarded.
    Written,
    /// A register that is written only with `flag::METHOD`.
    Receiver,
    /// A variable that is emptied or replaced.
    Changed,
    /// The length of the operand list, or some other number.
    Count,
    /// A distance in words.
    Jump,
    /// An index into the code's names.
    Name,
    /// An index into the code's constants.
    Constant,
    /// A `BinaryOp`, a `UnaryOp` or a `CompareOp`.
    Operator,
    /// A `Cache`.
    Inline,
}

/// An instruction with a list has its length in `c`, and the list in place of `y` and `x`.
#[derive(Clone, Copy)]
pub struct Roles {
    pub a: Role,
    pub b: Role,
    pub c: Role,
    pub x: Role,
    pub y: Role,
    pub list: Role,
    pub cache: Role,
}

impl Roles {
    pub const NONE: Self = {
        let none = Role::Unused;
        Self { a: none, b: none, c: none, x: none, y: none, list: none, cache: none }
    };

    /// The words that it takes, apart from those of a long list.
    pub const fn width(self) -> usize {
        if matches!(self.cache, Role::Unused) { 1 } else { 2 }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Instruction {
    /// An `Opcode`, except in the words that follow an instruction.
    pub opcode: u16,
    pub a: Register,
    pub b: Register,
    pub c: Register,
    pub flags: u8,
    /// Whether the instruction before only makes an operand for this one; see `fusion`.
    pub link: u8,
    /// An operand list starts here.
    pub y: u16,
    pub x: i32,
}

const _: () = assert!(size_of::<Instruction>() == 16);
const _: () = assert!(Opcode::Watch as u16 <= u8::MAX as u16, "a diverted word keeps its opcode in a byte");

/// How many of a word's eight numbers come before its operand list.
pub const LIST_START: usize = 5;

/// A register that an instruction names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Use {
    pub register: Register,
    pub role: Role,
    pub is_consumed: bool,
}

impl Instruction {
    /// A cache that matches nothing.
    pub const EMPTY_CACHE: Self = Self::of_numbers([u16::MAX; 8]);

    pub const fn new(opcode: Opcode) -> Self {
        Self { opcode: opcode as u16, a: 0, b: 0, c: 0, flags: 0, link: 0, y: 0, x: 0 }
    }

    /// The word whose memory holds these numbers.
    pub const fn of_numbers([opcode, a, b, c, bytes, y, first, second]: [u16; 8]) -> Self {
        let ([flags, link], [x0, x1], [x2, x3]) =
            (bytes.to_ne_bytes(), first.to_ne_bytes(), second.to_ne_bytes());
        Self { opcode, a, b, c, flags, link, y, x: i32::from_ne_bytes([x0, x1, x2, x3]) }
    }

    fn to_numbers(self) -> [u16; 8] {
        let (Self { opcode, a, b, c, flags, link, y, x }, join) = (self, u16::from_ne_bytes);
        let [x0, x1, x2, x3] = x.to_ne_bytes();
        [opcode, a, b, c, join([flags, link]), y, join([x0, x1]), join([x2, x3])]
    }

    /// How many words an instruction with a list of `len` takes.
    #[inline(always)]
    pub const fn words_with_list(len: usize) -> usize {
        (LIST_START + len).div_ceil(8)
    }

    #[inline(always)]
    pub const fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// What it runs as when it is not the first of a pair.
    #[inline(always)]
    pub fn own(&self) -> Opcode {
        description(self.opcode).own
    }

    /// The opcode that lowering gave it, whatever it has become since.
    #[inline(always)]
    pub fn general(&self) -> Opcode {
        self.family().general
    }

    /// A word can be diverted while it is in progress, and must still be known by what it is doing.
    #[inline(always)]
    fn family(&self) -> &'static Description {
        description(if self.is_diverted() { self.link.into() } else { self.opcode })
    }

    #[inline(always)]
    pub fn is_diverted(&self) -> bool {
        self.opcode == Opcode::Diverted as u16
    }

    #[inline(always)]
    pub fn roles(&self) -> Roles {
        self.family().roles
    }

    fn list_len(&self) -> usize {
        if self.roles().list == Role::Unused { 0 } else { self.c.into() }
    }

    pub fn width(&self) -> usize {
        Self::words_with_list(self.list_len()) + self.roles().width() - 1
    }
}

/// Where each instruction starts.
pub fn starts(words: &[Instruction]) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |&at| Some(at + words.get(at)?.width())).take_while(|&at| at < words.len())
}

/// The registers that the instruction at the start of `words` names.
pub fn uses(words: &[Instruction]) -> impl Iterator<Item = Use> {
    let (word, roles) = (words[0], words[0].roles());
    let fields = [
        (word.a, roles.a, flag::CONSUMES_A),
        (word.b, roles.b, flag::CONSUMES_B),
        (word.c, roles.c, flag::CONSUMES_C),
    ];
    let fields = fields.into_iter().filter_map(move |(register, role, consumes)| {
        let role = match role {
            Role::Written if word.has(flag::DISCARDS) => return None,
            Role::Receiver if word.has(flag::METHOD) => Role::Written,
            Role::Read | Role::Written | Role::Changed => role,
            _ => return None,
        };
        Some(Use { register, role, is_consumed: word.has(consumes) })
    });
    let list = words.iter().flat_map(|word| word.to_numbers()).skip(LIST_START).take(word.list_len());
    fields.chain(list.map(move |it| Use {
        register: it & !CONSUMED,
        role: roles.list,
        is_consumed: it & CONSUMED != 0,
    }))
}
