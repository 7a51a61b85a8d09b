//! The types of instruction operands.

use crate::{BinaryOp, CompareOp, Encode, Reader, UnaryOp};

/// An operand of any type, for the verifier and the disassembler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    ConstIndex(ConstIndex),
    NameIndex(NameIndex),
    VariableIndex(VariableIndex),
    Label(Label),
    Count(Count),
    /// One of a fixed set: its number, and what to call it.
    Choice(u32, &'static str),
}

impl Operand {
    pub fn number(self) -> u32 {
        let (Self::ConstIndex(ConstIndex(number))
        | Self::NameIndex(NameIndex(number))
        | Self::VariableIndex(VariableIndex(number))
        | Self::Label(Label(number))
        | Self::Count(Count(number))
        | Self::Choice(number, _)) = self;
        number
    }
}

impl From<bool> for Operand {
    fn from(flag: bool) -> Self {
        Self::Choice(flag.into(), "")
    }
}

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(pub u32);

        impl $name {
            pub const fn get(self) -> usize {
                self.0 as usize
            }
        }

        impl From<$name> for Operand {
            fn from(number: $name) -> Self {
                Self::$name(number)
            }
        }

        impl Encode for $name {
            fn write(&self, out: &mut Vec<u8>) {
                self.0.write(out);
            }

            #[inline]
            fn read(input: &mut Reader) -> Option<Self> {
                u32::read(input).map(Self)
            }
        }
    )*};
}

numbers! {
    /// A position in `Code::constants`.
    ConstIndex;
    /// A position in `Code::names`.
    NameIndex;
    /// A position in `Code::variables`.
    VariableIndex;
    /// A position in `Code::ops`.
    Label;
    Count;
}

macro_rules! encode_choices {
    ($($name:ident)*) => {$(
        impl From<$name> for $crate::Operand {
            fn from(choice: $name) -> Self {
                Self::Choice(choice as u32, choice.symbol())
            }
        }

        impl $crate::Encode for $name {
            fn write(&self, out: &mut Vec<u8>) {
                out.push(*self as u8);
            }

            fn read(input: &mut $crate::Reader) -> Option<Self> {
                Self::ALL.get(usize::from(input.byte()?)).copied()
            }
        }
    )*};
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn symbol(self) -> &'static str {
                match self { $(Self::$variant => stringify!($variant)),* }
            }
        }

        $crate::operand::encode_choices!($name);
    )*};
}

pub(crate) use {choices, encode_choices};

encode_choices!(BinaryOp CompareOp UnaryOp);

choices! {
    /// The `!s`, `!r` or `!a` of a replacement field.
    Conversion { Str, Repr, Ascii }
    ContextMethod { Enter, Exit, AsyncEnter, AsyncExit }
    /// Where an awaitable came from, for the message if it is not one.
    AwaitContext { Await, AsyncEnter, AsyncExit, AsyncNext }
    /// What a frame starts or goes on after.
    Resumption { Call, Yield, Delegation }
    FunctionAttribute { Defaults, KeywordDefaults, Annotate, Closure, TypeParams }
    /// An object that compiled code needs whatever its name is bound to.
    Intrinsic {
        AssertionError, NotImplementedError, Template, Interpolation, TypeVar, TypeVarTuple, ParamSpec, TypeAlias, Generic
    }
}
