//! The types of instruction operands.

use crate::{BinaryOp, CompareOp, Encode, UnaryOp};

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

        impl Encode for $name {
            fn write(&self, out: &mut Vec<u8>) {
                self.0.write(out);
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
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
        impl $crate::Encode for $name {
            fn write(&self, out: &mut Vec<u8>) {
                out.push(*self as u8);
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                Self::ALL.get(usize::from(*input.split_off_first()?)).copied()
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
    FunctionAttribute { Defaults, KeywordDefaults, Annotate, Closure, TypeParams }
    /// An object that compiled code needs whatever its name is bound to.
    Intrinsic {
        AssertionError, NotImplementedError, Template, Interpolation, TypeVar, TypeVarTuple, ParamSpec, TypeAlias, Generic
    }
}
