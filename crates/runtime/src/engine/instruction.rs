//! Register code: what the interpreter loop executes.
//!
//! An instruction is one 16-byte word, followed by a word for its inline cache if it has one, or by
//! the rest of its operand list. Unless its row says otherwise, `a` is the destination, `b` and `c`
//! are the operands, and `x` is a jump's distance in words or an index.

use crate::{BinaryOp, CompareOp};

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
    /// An attribute read also sets `c` to the receiver, or leaves it unbound if there is none to
    /// pass. A call's first operand is such a receiver.
    pub const METHOD: u8 = 32;
    /// An augmented assignment.
    pub const IN_PLACE: u8 = 64;
    /// The last of a call's operands is the tuple of keyword names.
    pub const KEYWORDS: u8 = 128;
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode { $($(#[$doc])* $name),* }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

opcodes! {
    /// Leaves the loop. Only the interpreter's own last word has it.
    Exit,
    Copy,
    Move,
    Clear,
    LoadConst,
    CheckBound,
    LoadCell,
    /// Stores `c` in the cell `b`.
    StoreCell,
    MakeCell,
    CopyFreeVars,
    /// Runs the stack instruction that it came from, on its operand list; see `execute`.
    Generic,
    // These are like `Generic`, for one stack instruction each.
    BuildString,
    FormatValue,
    BuildMap,
    MapAdd,
    SetAdd,
    MakeFunction,
    SetFunctionAttribute,

    // These have a cache word, and the loop rewrites each group's opcodes into one another.
    LoadGlobal,
    LoadBuiltin,
    StoreGlobal,
    GetAttr,
    GetField,
    /// `GetField` that consumes its object.
    TakeField,
    GetSlot,
    GetFromDict,
    GetFromClass,
    GetMethod,
    /// `GetMethod` of a function, which also makes the call of that length that comes next.
    CallMethod1,
    CallMethod2,
    CallMethod3,
    /// The same for a built-in's method.
    CallNativeMethod1,
    CallNativeMethod2,
    CallNativeMethod3,
    CallAppendMethod,
    GetFromType,
    GetProperty,
    /// Stores `c` in an attribute of `b`.
    SetAttr,
    SetField,
    SetSlot,
    SetMember,
    SetInDict,
    /// `GetMethod` on `super`; its operand list has the three values, and comes before the cache.
    GetSuperMethod,

    // `y` is the `BinaryOp`.
    Add,
    Sub,
    Mul,
    TrueDiv,
    FloorDiv,
    Mod,
    And,
    Or,
    Xor,
    LShift,
    RShift,
    Pow,
    /// The loop rewrites the first four into these once they meet a float.
    AddFloat,
    SubFloat,
    MulFloat,
    DivFloat,
    MatMul,
    /// `y` is the `UnaryOp`.
    Unary,
    Not,
    /// `y` is the `CompareOp`.
    Compare,
    Is,
    In,

    Jump,
    JumpIfTrue,
    JumpIfIs,
    JumpIfIn,
    JumpIfLt,
    JumpIfLe,
    JumpIfEq,
    JumpIfNe,
    JumpIfGt,
    JumpIfGe,
    // `Instruction::refined` makes these of the jumps that go forwards, which need pay no tick.
    SkipIfTrue,
    SkipIfFalse,
    SkipIfIs,
    SkipIfIsNot,
    SkipIfEq,
    SkipIfNe,
    SkipIfLt,
    SkipIfLe,
    SkipIfGt,
    SkipIfGe,
    SkipUnlessLt,
    SkipUnlessLe,
    SkipUnlessGt,
    SkipUnlessGe,

    // The loop rewrites the first of each group here into the others, to suit the objects that it meets.
    GetItem,
    GetListItem,
    GetTupleItem,
    GetStringItem,
GetDictItem,
    GetNativeItem,
    /// `b[c] = a`.
    SetItem,
    SetListItem,
    SetDictItem,
    SetNativeItem,
    /// Jumps with the next item of `b` or, at its end, clears `b` and goes on.
    Loop,
    LoopOverRange,
    LoopOverSequence,
    LoopOverGenerator,
    LoopOverPairs,
    /// These two list the operands of the stack instructions that they come from.
    GetSlice,
    SetSlice,
    BuildTuple,
BuildPair,
BuildTriple,
BuildList,
    Append,
    /// The operand list holds the `c` destinations.
    Unpack,
UnpackPair,
UnpackTriple,
GetIter,

    /// Calls `b` with the `c` operands of its list. The loop rewrites it into those below, to suit the callee.
    Call,
    /// For a function that takes just the arguments, for each short length of list.
    Call0,
    Call1,
    Call2,
    Call3,
    Call4,
    /// For a function whose parameters the arguments fill in order, and its defaults after them.
    CallInOrder,
    CallClass,
    CallGenerator,
CallBound,
CallType,
    CallNative1,
    CallNative2,
    CallNative3,
    CallLen,
    CallIsInstance,
    CallAppend,
    CallRange,
    /// Its list holds the callee, the arguments and the keyword arguments.
    CallUnpacked,
    /// `x` is the number of variables.
    Return,
    ReturnGenerator,
    Yield,
    /// Passes values to and from the delegate `b` until it ends.
    YieldFrom,
    GetAwaitable,
}

#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Instruction {
    /// An `Opcode`, except in the words that follow an instruction.
    pub opcode: u8,
    pub flags: u8,
    pub a: Register,
    pub b: Register,
    pub c: Register,
    /// An operand list starts here.
    pub x: i32,
    pub y: u32,
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    /// A cache that matches nothing.
    pub const EMPTY_CACHE: Self = Self::of_list([u16::MAX; 8]);

    pub const fn new(opcode: Opcode) -> Self {
        Self { opcode: opcode as u8, flags: 0, a: 0, b: 0, c: 0, x: 0, y: 0 }
    }

    /// The word whose memory holds these numbers.
    pub const fn of_list(list: [u16; 8]) -> Self {
        const fn join(first: u16, second: u16) -> u32 {
            let ([a, b], [c, d]) = (first.to_ne_bytes(), second.to_ne_bytes());
            u32::from_ne_bytes([a, b, c, d])
        }
        let [opcode, flags] = list[0].to_ne_bytes();
        Self {
            opcode,
            flags,
            a: list[1],
            b: list[2],
            c: list[3],
            x: join(list[4], list[5]) as i32,
            y: join(list[6], list[7]),
        }
    }

    /// The numbers in this word's memory.
    pub fn to_list(self) -> [u16; 8] {
        let halves = |whole: u32| {
            let [a, b, c, d] = whole.to_ne_bytes();
            [u16::from_ne_bytes([a, b]), u16::from_ne_bytes([c, d])]
        };
        let ([x0, x1], [y0, y1]) = (halves(self.x as u32), halves(self.y));
        [u16::from_ne_bytes([self.opcode, self.flags]), self.a, self.b, self.c, x0, x1, y0, y1]
    }

    /// The same instruction, with an opcode that has no need to look at its flags or length if there is one.
    pub fn refined(self, opcode: Opcode) -> Self {
        use Opcode::*;
        let [plain, negated] = match opcode {
            BuildTuple if self.c == 2 => [BuildPair; 2],
            BuildTuple if self.c == 3 => [BuildTriple; 2],
            Unpack if self.c == 2 => [UnpackPair; 2],
            Unpack if self.c == 3 => [UnpackTriple; 2],
            _ if self.x <= 0 => return self,
            JumpIfTrue => [SkipIfTrue, SkipIfFalse],
            JumpIfIs => [SkipIfIs, SkipIfIsNot],
            JumpIfEq => [SkipIfEq, SkipIfNe],
            JumpIfNe => [SkipIfNe, SkipIfEq],
            JumpIfLt => [SkipIfLt, SkipUnlessLt],
            JumpIfLe => [SkipIfLe, SkipUnlessLe],
            JumpIfGt => [SkipIfGt, SkipUnlessGt],
            JumpIfGe => [SkipIfGe, SkipUnlessGe],
            _ => return self,
        };
        Self { opcode: if self.has(flag::NEGATED) { negated } else { plain } as u8, ..self }
    }

    /// How many words an instruction with a list of `len` takes.
    #[inline(always)]
    pub const fn words_with_list(len: usize) -> usize {
        (len + 11) / 8
    }

    #[inline(always)]
    pub const fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub const fn is(&self, opcode: Opcode) -> bool {
        self.opcode == opcode as u8
    }

    /// Whether the opcode is one of these two, or lies between them.
    #[inline(always)]
    pub const fn is_among(&self, first: Opcode, last: Opcode) -> bool {
        first as u8 <= self.opcode && self.opcode <= last as u8
    }

    #[inline(always)]
    pub const fn is_loop(&self) -> bool {
        self.is_among(Opcode::Loop, Opcode::LoopOverPairs)
    }
}

impl Opcode {
    /// Whether it is one of these two, or lies between them.
    #[inline(always)]
    pub const fn is_among(self, first: Self, last: Self) -> bool {
        first as u8 <= self as u8 && self as u8 <= last as u8
    }

    pub const fn of_binary(op: BinaryOp) -> Self {
        match op {
            BinaryOp::Add => Self::Add,
            BinaryOp::Sub => Self::Sub,
            BinaryOp::Mul => Self::Mul,
            BinaryOp::TrueDiv => Self::TrueDiv,
            BinaryOp::FloorDiv => Self::FloorDiv,
            BinaryOp::Mod => Self::Mod,
            BinaryOp::And => Self::And,
            BinaryOp::Or => Self::Or,
            BinaryOp::Xor => Self::Xor,
            BinaryOp::LShift => Self::LShift,
            BinaryOp::RShift => Self::RShift,
            BinaryOp::Pow => Self::Pow,
            BinaryOp::MatMul => Self::MatMul,
        }
    }

    /// What an operator on integers becomes once it meets a float.
    #[inline(always)]
    pub const fn for_floats(self) -> Option<Self> {
        match self {
            Self::Add => Some(Self::AddFloat),
            Self::Sub => Some(Self::SubFloat),
            Self::Mul => Some(Self::MulFloat),
            Self::TrueDiv => Some(Self::DivFloat),
            _ => None,
        }
    }

    /// The operator that an arithmetic opcode stands for.
    #[inline(always)]
    pub const fn binary_op(self) -> BinaryOp {
        match self {
            Self::Add | Self::AddFloat => BinaryOp::Add,
            Self::Sub | Self::SubFloat => BinaryOp::Sub,
            Self::Mul | Self::MulFloat => BinaryOp::Mul,
            Self::TrueDiv | Self::DivFloat => BinaryOp::TrueDiv,
            Self::FloorDiv => BinaryOp::FloorDiv,
            Self::Mod => BinaryOp::Mod,
            Self::And => BinaryOp::And,
            Self::Or => BinaryOp::Or,
            Self::Xor => BinaryOp::Xor,
            Self::LShift => BinaryOp::LShift,
            Self::RShift => BinaryOp::RShift,
            Self::Pow => BinaryOp::Pow,
            _ => BinaryOp::MatMul,
        }
    }

    pub const fn jump_if(op: CompareOp) -> Self {
        [Self::JumpIfLt, Self::JumpIfLe, Self::JumpIfEq, Self::JumpIfNe, Self::JumpIfGt, Self::JumpIfGe]
            [op as usize]
    }
}
