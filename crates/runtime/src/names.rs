//! Immortal interned strings: the special method names, and others that the runtime uses often.

#![allow(non_upper_case_globals)]

use crate::value::Literal;
use crate::{BinaryOp, CompareOp, Constant, Str, UnaryOp};

macro_rules! names {
    (special { $($special:ident $dunder:ident)* } other { $($other:ident)* }) => {
        /// A method that the interpreter looks up on types. Every type has a slot for each.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Special { $($special),* }

        impl Special {
            pub const ALL: &[Self] = &[$(Self::$special),*];
        }

        names!($($dunder)* $($other)*);
    };
    ($($name:ident)*) => {
        #[allow(non_camel_case_types)]
        enum Position { $($name),* }

        const TEXTS: &[&str] = &[$(stringify!($name)),*];
        static TABLE: [Literal<Str, 24>; TEXTS.len()] =
            [$(Literal::new(stringify!($name).as_bytes(), stringify!($name).len())),*];
        $(pub const $name: Constant<Str> = TABLE[Position::$name as usize].constant();)*
    };
}

names! {
    // The operator groups are in the order of `BinaryOp`, `CompareOp` and `UnaryOp`.
    special {
        Add __add__ Sub __sub__ Mul __mul__ MatMul __matmul__ TrueDiv __truediv__ FloorDiv __floordiv__
        Mod __mod__ Pow __pow__ LShift __lshift__ RShift __rshift__ And __and__ Or __or__ Xor __xor__
        RAdd __radd__ RSub __rsub__ RMul __rmul__ RMatMul __rmatmul__ RTrueDiv __rtruediv__
        RFloorDiv __rfloordiv__ RMod __rmod__ RPow __rpow__ RLShift __rlshift__ RRShift __rrshift__
        RAnd __rand__ ROr __ror__ RXor __rxor__
        IAdd __iadd__ ISub __isub__ IMul __imul__ IMatMul __imatmul__ ITrueDiv __itruediv__
        IFloorDiv __ifloordiv__ IMod __imod__ IPow __ipow__ ILShift __ilshift__ IRShift __irshift__
        IAnd __iand__ IOr __ior__ IXor __ixor__
        Lt __lt__ Le __le__ Eq __eq__ Ne __ne__ Gt __gt__ Ge __ge__
        Neg __neg__ Pos __pos__ Invert __invert__
        Abs __abs__ DivMod __divmod__ RDivMod __rdivmod__ Bool __bool__ Index __index__ Int __int__ Float __float__
        Len __len__ GetItem __getitem__ SetItem __setitem__ DelItem __delitem__ Contains __contains__
        Iter __iter__ Next __next__ Await __await__ AIter __aiter__ ANext __anext__
        Hash __hash__ Repr __repr__ Str __str__ Format __format__ Call __call__ New __new__ Init __init__ Del __del__
        GetAttribute __getattribute__ GetAttr __getattr__ SetAttr __setattr__ DelAttr __delattr__
        Get __get__ Set __set__ Delete __delete__
        Class __class__ InstanceCheck __instancecheck__ Missing __missing__
        Enter __enter__ Exit __exit__ AEnter __aenter__ AExit __aexit__
    }
    other {
        __abstractmethods__ __all__ __annotate__ __annotate_func__ __annotations__
        __annotations_cache__ __args__ __bases__ __buffer__ __build_class__ __builtins__ __bytes__ __cause__
        __ceil__ __class_getitem__ __classcell__ __classdictcell__ __complex__ __context__ __debug__
        __dict__ __dir__ __doc__ __file__ __floor__ __fspath__ __getstate__ __import__
        __init_subclass__ __isabstractmethod__ __length_hint__ __loader__ __main__
        __match_args__ __module__ __mro_entries__ __name__ __notes__ __orig_bases__ __origin__
        __package__ __parameters__ __path__ __prepare__ __qualname__ __reduce__ __reduce_ex__
        __release_buffer__ __reversed__ __round__ __set_name__ __slots__ __spec__ __static_attributes__
        __getnewargs__ __getnewargs_ex__ __slotnames__
        __subclasscheck__ __trunc__ __type_params__ __weakref__ __wrapped__
        add builtins close flush get items keys metaclass mro name obj send stderr stdin stdout sys throw
        update value write
    }
}

impl Special {
    pub const COUNT: usize = Self::ALL.len();

    pub fn name(self) -> Constant<Str> {
        TABLE[self as usize].constant()
    }

    pub fn is_binary_operator(self) -> bool {
        self as usize <= Self::Ge as usize || matches!(self, Self::DivMod | Self::RDivMod)
    }

    /// Whether a built-in's method of this name is a slot wrapper in CPython. The others have a slot only for speed.
    pub(crate) const fn is_wrapped(self) -> bool {
        (self as usize) < Self::Class as usize
    }

    pub const fn named(text: &[u8]) -> Option<Self> {
        let [b'_', b'_', ..] = text else { return None };
        match position(text) {
            Some(index) if index < Self::COUNT => Some(Self::ALL[index]),
            _ => None,
        }
    }

    #[inline]
    pub const fn forward(op: BinaryOp) -> Self {
        Self::ALL[Self::Add as usize + op as usize]
    }

    #[inline]
    pub const fn reflected(op: BinaryOp) -> Self {
        Self::ALL[Self::RAdd as usize + op as usize]
    }

    #[inline]
    pub const fn in_place(op: BinaryOp) -> Self {
        Self::ALL[Self::IAdd as usize + op as usize]
    }

    #[inline]
    pub const fn comparison(op: CompareOp) -> Self {
        Self::ALL[Self::Lt as usize + op as usize]
    }

    pub const fn unary(op: UnaryOp) -> Self {
        Self::ALL[Self::Neg as usize + op as usize]
    }
}

const BUCKETS: usize = 512;
const VACANT: u8 = u8::MAX;

/// An open-addressed index of `TEXTS`, built at compile time.
const INDEX: &[u8; BUCKETS] = &{
    assert!(TEXTS.len() < VACANT as usize);
    let mut index = [VACANT; BUCKETS];
    let mut position = 0;
    while position < TEXTS.len() {
        let mut bucket = home(TEXTS[position].as_bytes());
        while index[bucket] != VACANT {
            bucket = (bucket + 1) % BUCKETS;
        }
        index[bucket] = position as u8;
        position += 1;
    }
    index
};

const fn home(text: &[u8]) -> usize {
    match *text {
        [_, _, third, .., before_suffix, _, _] => {
            (third as usize * 61 + before_suffix as usize * 7 + text.len() * 131) % BUCKETS
        }
        [first, ..] => (first as usize * 13 + text.len()) % BUCKETS,
        [] => 0,
    }
}

const fn position(text: &[u8]) -> Option<usize> {
    let mut bucket = home(text);
    while INDEX[bucket] != VACANT {
        let (mut left, mut right) = (TEXTS[INDEX[bucket] as usize].as_bytes(), text);
        while left.len() == right.len()
            && let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
            && *a == *b
        {
            (left, right) = (left_rest, right_rest);
        }
        if left.is_empty() && right.is_empty() {
            return Some(INDEX[bucket] as usize);
        }
        bucket = (bucket + 1) % BUCKETS;
    }
    None
}

pub(crate) fn find(text: &[u8]) -> Option<Constant<Str>> {
    position(text).map(|index| TABLE[index].constant())
}
