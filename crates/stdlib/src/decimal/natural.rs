//! Whole numbers that are not negative. Up to 38 digits need no allocation, and more obey the limits.

use std::borrow::Cow;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use vm_runtime::types::numbers::int::{self, IBig, Integer, big};
use vm_runtime::{Buf, Payload, Reservation, Result, Trace, Vm, builtin_type};

/// Any number with this many digits fits in two words.
pub const SMALL_DIGITS: i64 = 38;
/// The most digits that the library converts to text in one call, which cannot be interrupted.
const TEXT_PIECE: i64 = 50_000;
/// The greatest power of ten that is kept for the next rounding.
const MOST_REMEMBERED: i64 = 5000;

pub static TENS: [u128; SMALL_DIGITS as usize + 1] = {
    let (mut powers, mut at) = ([1; _], 1);
    while at < powers.len() {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

/// The two words are apart because a `u128` would pad the object.
#[derive(Clone, Default, Trace)]
pub struct Natural {
    low: u64,
    high: u64,
    /// Only for a value beyond two words, which are then all ones.
    large: Option<Rc<Large>>,
}

#[derive(Trace)]
struct Large {
    #[untraced]
    value: IBig,
    digits: i64,
    _room: Reservation,
}

builtin_type! {
    RECENT_TENS: RecentTens = "decimal.recent_tens";
}

#[derive(Trace)]
struct RecentTens(RefCell<Buf<Natural>>);

impl Payload for RecentTens {
    const NAME: &'static str = "decimal.recent_tens";
}

impl From<u128> for Natural {
    #[inline(always)]
    fn from(value: u128) -> Self {
        Self { low: value as u64, high: (value >> 64) as u64, large: None }
    }
}

/// Dividing single words is several times quicker.
#[inline(always)]
pub fn small_div_rem(top: u128, bottom: u128) -> (u128, u128) {
    let quotient = if (top | bottom) >> 64 == 0 { (top as u64 / bottom as u64).into() } else { top / bottom };
    (quotient, top - quotient * bottom)
}

/// Zero has one.
#[inline(always)]
pub fn count_digits(value: u128) -> i64 {
    let least = (((value | 1).ilog2() as usize + 1) * 1233) >> 12;
    least as i64 + i64::from(value | 1 >= TENS[least])
}

/// Divides after adding `count` zeros, which are brought down some at a time. `None` unless all that fits in two words.
#[inline(always)]
pub fn long_division(top: u128, mut count: i64, bottom: u128) -> Option<(u128, u128)> {
    let (mut room, stride) = (SMALL_DIGITS - count_digits(top), SMALL_DIGITS - count_digits(bottom));
    if room < 0 || stride < 6 || count + stride - room >= SMALL_DIGITS {
        return None;
    }
    let (mut quotient, mut rest) = (0, top);
    loop {
        let step = count.min(room);
        let (more, left) = small_div_rem(rest * TENS[step as usize], bottom);
        (quotient, rest, count, room) = (quotient * TENS[step as usize] + more, left, count - step, stride);
        if count == 0 {
            return Some((quotient, rest));
        }
    }
}

impl Natural {
    pub const ZERO: Self = Self { low: 0, high: 0, large: None };
    pub const ONE: Self = Self { low: 1, high: 0, large: None };

    /// The magnitude of an integer.
    #[inline]
    pub fn of(vm: &Vm, integer: Integer) -> Result<Self> {
        match integer {
            Integer::Small(small) => Ok(u128::from(small.unsigned_abs()).into()),
            Integer::Big(value) => {
                big::afford(vm, big::words(value)).and_then(|_| Self::new(vm, value.clone()))
            }
        }
    }

    /// The magnitude of `value`.
    pub fn new(vm: &Vm, value: IBig) -> Result<Self> {
        let value = if big::is_negative(&value) { -value } else { value };
        let words = value.as_sign_words().1;
        let &[_, .., second, first] = words else {
            return Ok(u128::try_from(&value).unwrap_or_default().into());
        };
        // Only a value very near a power of ten has to be compared with it.
        let leading = first as f64 + second as f64 / 2f64.powi(64);
        let log = leading.log10() + (words.len() - 1) as f64 * 64.0 * std::f64::consts::LOG10_2;
        let (fewest, most) = ((log * (1.0 - 1e-14)) as i64, (log * (1.0 + 1e-14)) as i64);
        let is_shorter = fewest != most && value < *Self::ten(vm, most)?.widen();
        Self::with_digits(vm, value, most + i64::from(!is_shorter))
    }

    fn with_digits(vm: &Vm, value: IBig, digits: i64) -> Result<Self> {
        let _room = big::afford(vm, big::words(&value) + size_of::<Large>() / 8)?;
        Ok(Self { large: Some(Rc::new(Large { value, digits, _room })), ..u128::MAX.into() })
    }

    /// Ten to a power that is not negative.
    #[inline]
    pub fn ten(vm: &Vm, count: i64) -> Result<Self> {
        TENS.get(count as usize).map_or_else(|| Self::large_ten(vm, count), |&power| Ok(power.into()))
    }

    fn large_ten(vm: &Vm, count: i64) -> Result<Self> {
        const SLOTS: usize = 64;
        let make = || Self::with_digits(vm, big::power(vm, &10.into(), count as usize)?, count + 1);
        if count > MOST_REMEMBERED {
            return make();
        }
        let recent = vm.state(|| {
            vm.alloc(&RECENT_TENS, RecentTens(RefCell::new(Buf::collect(vm, [Self::ZERO; SLOTS])?)))
        })?;
        let (slots, slot) = (&(*recent).0, count as usize % SLOTS);
        let mut power = slots.borrow()[slot].clone();
        if power.digits() != count + 1 {
            power = make()?;
            slots.borrow_mut()[slot] = power.clone();
        }
        Ok(power)
    }

    /// The value of ASCII digits, which come in two runs.
    #[inline]
    pub fn from_digits(vm: &Vm, first: &[u8], second: &[u8]) -> Result<Self> {
        if first.len() + second.len() <= SMALL_DIGITS as usize {
            let append = |high: u128, digit: &u8| high * 10 + u128::from(digit - b'0');
            return Ok(second.iter().fold(first.iter().fold(0, append), append).into());
        }
        let mut digits = Buf::from_slice(vm, first)?;
        digits.extend_from_slice(vm, second)?;
        let value = int::from_digits(vm, str::from_utf8(&digits).unwrap_or_default(), 10)?;
        Self::of(vm, value.as_integer().unwrap_or(Integer::Small(0)))
    }

    /// Appends the digits, after enough zeros to make `width` of them.
    pub fn write(&self, vm: &Vm, out: &mut Buf<u8>, width: i64) -> Result<()> {
        let size = self.digits();
        if size > TEXT_PIECE {
            let (high, low) = self.split(vm, size / 2)?;
            high.write(vm, out, width - size / 2)?;
            return low.write(vm, out, size / 2);
        }
        let end = out.len().saturating_add(size.max(width) as usize);
        out.resize(vm, end, b'0')?;
        let place = &mut out[end - size as usize..];
        let Some(mut rest) = self.small() else {
            vm.charge(place.len() * place.len().isqrt() / 64)?;
            place.copy_from_slice(self.widen().to_string().as_bytes());
            return Ok(());
        };
        for run in place.rchunks_mut(19) {
            let (high, low) = small_div_rem(rest, TENS[19]);
            run.iter_mut().rfold(low as u64, |left, digit| {
                *digit += (left % 10) as u8;
                left / 10
            });
            rest = high;
        }
        Ok(())
    }

    pub fn text(&self, vm: &Vm) -> Result<Buf<u8>> {
        let mut digits = Buf::new();
        self.write(vm, &mut digits, 0).map(|()| digits)
    }

    #[inline(always)]
    fn words(&self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    #[inline(always)]
    pub fn small(&self) -> Option<u128> {
        self.large.is_none().then(|| self.words())
    }

    /// The nearest `i64`.
    pub fn clamped(&self) -> i64 {
        self.words().try_into().unwrap_or(i64::MAX)
    }

    pub fn widen(&self) -> Cow<'_, IBig> {
        self.large.as_ref().map_or_else(|| Cow::Owned(self.words().into()), |it| Cow::Borrowed(&it.value))
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.words() == 0
    }

    #[inline]
    pub fn is_odd(&self) -> bool {
        self.large.as_ref().map_or(self.low & 1 == 1, |it| it.value.trailing_zeros() == Some(0))
    }

    /// How many digits there are. Zero has one.
    #[inline(always)]
    pub fn digits(&self) -> i64 {
        self.large.as_ref().map_or_else(|| count_digits(self.words()), |large| large.digits)
    }

    pub fn bits(&self) -> i64 {
        big::bits(&self.widen()) as i64
    }

    #[inline(always)]
    pub fn order(&self, vm: &Vm, other: &Self) -> Result<Ordering> {
        if let (Some(left), Some(right)) = (self.small(), other.small()) {
            return Ok(left.cmp(&right));
        }
        Integer::from(&*self.widen()).order(vm, Integer::from(&*other.widen()))
    }

    /// Uses `quick` if both are small and it has an answer, and otherwise `general`.
    #[inline(always)]
    fn combine(
        &self,
        vm: &Vm,
        other: &Self,
        quick: impl FnOnce(u128, u128) -> Option<u128>,
        general: fn(&Vm, &IBig, &IBig) -> Result<IBig>,
    ) -> Result<Self> {
        match self.small().zip(other.small()).and_then(|(left, right)| quick(left, right)) {
            Some(small) => Ok(small.into()),
            None => self.combine_large(vm, other, general),
        }
    }

    #[inline(never)]
    fn combine_large(
        &self,
        vm: &Vm,
        other: &Self,
        run: fn(&Vm, &IBig, &IBig) -> Result<IBig>,
    ) -> Result<Self> {
        let (left, right) = (self.widen(), other.widen());
        let result =
            big::afford(vm, big::words(&left).max(big::words(&right))).and_then(|_| run(vm, &left, &right));
        Self::new(vm, result?)
    }

    #[inline(always)]
    pub fn plus(&self, vm: &Vm, other: &Self) -> Result<Self> {
        self.combine(vm, other, u128::checked_add, |_, left, right| Ok(left + right))
    }

    /// How far apart the two are.
    #[inline(always)]
    pub fn distance(&self, vm: &Vm, other: &Self) -> Result<Self> {
        self.combine(vm, other, |left, right| Some(left.abs_diff(right)), |_, left, right| Ok(left - right))
    }

    #[inline(always)]
    pub fn times(&self, vm: &Vm, other: &Self) -> Result<Self> {
        self.combine(vm, other, u128::checked_mul, big::multiply)
    }

    /// With `count` more zeros, which is not negative.
    #[inline]
    pub fn scaled(&self, vm: &Vm, count: i64) -> Result<Self> {
        if count == 0 || self.is_zero() {
            return Ok(self.clone());
        }
        let (power, digits) = (Self::ten(vm, count)?, self.digits() + count);
        if digits <= SMALL_DIGITS + 1 {
            return self.times(vm, &power);
        }
        Self::with_digits(vm, big::multiply(vm, &self.widen(), &power.widen())?, digits)
    }

    /// With a last digit of 1 added if `is_inexact`, or else 0. That stands for whatever was cut off, and rounds as it would.
    pub fn with_sticky_digit(&self, vm: &Vm, is_inexact: bool) -> Result<Self> {
        self.scaled(vm, 1)?.plus(vm, &u128::from(is_inexact).into())
    }

    /// For a divisor that is not zero.
    #[inline]
    pub fn div_rem(&self, vm: &Vm, divisor: &Self) -> Result<(Self, Self)> {
        if let (Some(top), Some(bottom)) = (self.small(), divisor.small()) {
            let (quotient, rest) = small_div_rem(top, bottom);
            return Ok((quotient.into(), rest.into()));
        }
        let (quotient, rest) = big::div_mod(vm, &self.widen(), &divisor.widen())?;
        Ok((Self::new(vm, quotient)?, Self::new(vm, rest)?))
    }

    /// Divides after adding `count` zeros.
    pub fn scaled_div_rem(&self, vm: &Vm, count: i64, divisor: &Self) -> Result<(Self, Self)> {
        match self.small().zip(divisor.small()).and_then(|(top, bottom)| long_division(top, count, bottom)) {
            Some((quotient, rest)) => Ok((quotient.into(), rest.into())),
            None => self.scaled(vm, count)?.div_rem(vm, divisor),
        }
    }

    /// The digits before the last `count`, and those.
    pub fn split(&self, vm: &Vm, count: i64) -> Result<(Self, Self)> {
        if count >= self.digits() {
            Ok((Self::ZERO, self.clone()))
        } else {
            self.div_rem(vm, &Self::ten(vm, count)?)
        }
    }

    /// Takes off up to `most` trailing zeros, and says how many.
    pub fn without_zeros(mut self, vm: &Vm, most: i64) -> Result<(Self, i64)> {
        // Each factor of ten has a factor of two, and those are easy to count.
        let most = most.min(self.widen().trailing_zeros().unwrap_or(0) as i64);
        let (mut taken, mut step) = (0, if most > 0 { 1 << most.ilog2() } else { 0 });
        while step > 0 {
            if taken + step <= most
                && let (shorter, rest) = self.split(vm, step)?
                && rest.is_zero()
            {
                (self, taken) = (shorter, taken + step);
            }
            step /= 2;
        }
        Ok((self, taken))
    }
}
