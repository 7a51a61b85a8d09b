//! `int` and `bool`.

mod arithmetic;
pub mod big;
mod boolean;
mod digits;
mod methods;
mod modular;
mod operand;
mod real;

pub(crate) use arithmetic::{operation, round_to_multiple};
pub use dashu_int::{IBig, UBig};
pub use digits::{DEFAULT_MAX_STR_DIGITS, from_digits, max_str_digits, set_max_str_digits};
pub use methods::to_int;
pub use operand::{Integer, with_index};
pub use real::{int_from_float, whole_part};

use crate::{Payload, Reservation, Result, Tag, Trace, Value, Vm, builtin_type};

builtin_type! {
    /// An integer of any size.
    INT: Int = "int", flags(SUBCLASSABLE, MATCHES_SELF), members(arithmetic::OPERATORS, arithmetic::COMPARISONS, methods::METHODS);
    /// `True` or `False`.
    BOOL: Int = "bool", base(INT), flags(MATCHES_SELF), members(boolean::METHODS);
}

/// An `int` too big to be immediate, or an instance of a subclass with any value.
#[derive(Trace)]
pub struct Int {
    #[untraced]
    value: IBig,
    _digits: Reservation,
}

impl Payload for Int {
    const NAME: &'static str = "int";
    const TAG: Tag<Self> = Tag::INT;
}

impl Int {
    pub fn new(vm: &Vm, value: IBig) -> Result<Self> {
        Ok(Self { _digits: vm.reserve(size_of_val(value.as_sign_words().1))?, value })
    }

    pub fn get(&self) -> &IBig {
        &self.value
    }
}

impl Value {
    /// The value of any `int` or `bool` that fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        self.as_small_int()
            .or_else(|| self.as_bool().map(i64::from))
            .or_else(|| self.downcast::<Int>()?.get().try_into().ok())
    }
}

impl Vm {
    #[inline(always)]
    pub fn int(&self, value: i64) -> Result<Value> {
        Value::small_int(value).map_or_else(|| self.big_int(value.into()), Ok)
    }

    /// An exact `int`, immediate if it is small enough.
    #[inline(never)]
    pub fn big_int(&self, value: IBig) -> Result<Value> {
        let (sign, words) = value.as_sign_words();
        if let [] | [..=0x4000_0000_0000_0000] = words
            && let Some(small) = Value::small_int(sign * words.first().map_or(0, |&word| word as i64))
        {
            return Ok(small);
        }
        let _digits = self.reserve(size_of_val(words))?;
        self.alloc_with(&INT, || Int { value, _digits }).map(Into::into)
    }
}

/// Every number hashes to its value modulo this prime, so that equal numbers hash alike.
pub const HASH_MODULUS: i64 = (1 << 61) - 1;

#[inline(always)]
pub fn hash_i64(value: i64) -> i64 {
    match if value.unsigned_abs() < HASH_MODULUS as u64 { value } else { value % HASH_MODULUS } {
        -1 => -2,
        hash => hash,
    }
}
