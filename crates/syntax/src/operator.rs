//! The operators that have special methods.

macro_rules! operators {
    ($($name:ident { $($variant:ident $symbol:literal),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn symbol(self) -> &'static str {
                match self { $(Self::$variant => $symbol),* }
            }
        }
    )*};
}

operators! {
    BinaryOp {
        Add "+", Sub "-", Mul "*", MatMul "@", TrueDiv "/", FloorDiv "//", Mod "%", Pow "**",
        LShift "<<", RShift ">>", And "&", Or "|", Xor "^"
    }
    UnaryOp { Neg "-", Pos "+", Invert "~" }
    CompareOp { Lt "<", Le "<=", Eq "==", Ne "!=", Gt ">", Ge ">=" }
}

impl CompareOp {
    /// The comparison that holds with the operands exchanged.
    pub const fn swapped(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            Self::Eq | Self::Ne => self,
        }
    }

    pub const fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether the comparison holds for operands in this order. `None` means unordered, as NaN is.
    #[inline]
    pub const fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        let Some(order) = order else { return matches!(self, Self::Ne) };
        match self {
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }
}
