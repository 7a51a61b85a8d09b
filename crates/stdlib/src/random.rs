//! `_random`: the Mersenne Twister (MT19937) under `random`.

use std::cell::{Cell, RefCell};

use sha2::{Digest, Sha512};
use vm_runtime::types::numbers::int::{IBig, Integer, UBig, big, with_index};
use vm_runtime::{
    Args, Buf, Bytes, BytesLike, IntoValue, NativeModule, Payload, Ref, Result, Trace, Tuple, Type, Value,
    Vm, builtin_type, methods, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_random",
    doc: "The generator that the random module builds on.",
    functions: &[&FUNCTIONS],
    types: &[&RANDOM],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// A Mersenne Twister.
    RANDOM: Random = "_random.Random", flags(SUBCLASSABLE), members(METHODS);
    SEEDINGS: Seedings = "_random.seedings";
}

/// How many generators have been seeded without entropy.
#[derive(Default, Trace)]
struct Seedings(Cell<u32>);

impl Payload for Seedings {
    const NAME: &'static str = "_random.seedings";
}

const DEGREE: usize = 624;
const MIDDLE: usize = 397;

#[derive(Default, Trace)]
struct Twister {
    /// Always `DEGREE` long.
    words: Buf<u32>,
    position: usize,
}

impl Twister {
    fn seed(&mut self, key: &[u32]) {
        let (words, spread) = (&mut *self.words, |word: u32| word ^ word >> 30);
        words[0] = 19_650_218;
        for index in 1..DEGREE {
            words[index] = spread(words[index - 1]).wrapping_mul(1_812_433_253).wrapping_add(index as u32);
        }
        let mut places = (1..DEGREE).cycle();
        let mut stir = |index: usize, factor: u32, term: u32| {
            words[index] = (words[index] ^ spread(words[index - 1]).wrapping_mul(factor)).wrapping_add(term);
            if index == DEGREE - 1 {
                words[0] = words[index];
            }
        };
        for ((offset, word), index) in
            key.iter().enumerate().cycle().take(key.len().max(DEGREE)).zip(&mut places)
        {
            stir(index, 1_664_525, word.wrapping_add(offset as u32));
        }
        places.take(DEGREE - 1).for_each(|index| stir(index, 1_566_083_941, (index as u32).wrapping_neg()));
        words[0] = 1 << 31;
        self.position = DEGREE;
    }

    #[cold]
    fn twist(&mut self) {
        let words = &mut self.words[..DEGREE];
        for index in 0..DEGREE {
            let joined = words[index] & 0x8000_0000 | words[(index + 1) % DEGREE] & 0x7FFF_FFFF;
            words[index] = words[(index + MIDDLE) % DEGREE] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_B0DF);
        }
        self.position = 0;
    }

    /// From 1 to 32 bits.
    #[inline]
    fn bits(&mut self, count: usize) -> u64 {
        if self.position >= DEGREE {
            self.twist();
        }
        let mut word = self.words[self.position];
        self.position += 1;
        word ^= word >> 11;
        word ^= word << 7 & 0x9D2C_5680;
        word ^= word << 15 & 0xEFC6_0000;
        ((word ^ word >> 18) >> (32 - count)).into()
    }

    /// From 1 to 64 bits, the low ones first.
    #[inline]
    fn wide_bits(&mut self, count: usize) -> u64 {
        if count <= 32 { self.bits(count) } else { self.bits(32) | self.bits(count - 32) << 32 }
    }
}

#[derive(Trace)]
pub struct Random(RefCell<Twister>);

impl Payload for Random {
    const NAME: &'static str = "_random.Random";
}

impl Random {
    fn any_bits(&self, vm: &Vm, count: usize) -> Result<IBig> {
        let mut words = Buf::with_capacity(vm, count.div_ceil(64))?;
        for start in (0..count).step_by(64) {
            vm.charge(1)?;
            words.push(vm, self.0.borrow_mut().wide_bits((count - start).min(64)))?;
        }
        let _room = big::afford(vm, words.len())?;
        Ok(UBig::from_words(&words).into())
    }

    fn seed_unpredictably(&self, vm: &Vm) -> Result<()> {
        let mut entropy = [[0; 4]; 8];
        if vm.host().fill_with_entropy(entropy.as_flattened_mut()).is_err() {
            // Without entropy each seeding still gives another stream, and every run gives the same ones.
            let seedings = vm.state(|| vm.alloc(&SEEDINGS, Seedings::default()))?;
            seedings.0.update(|count| count.wrapping_add(1));
            entropy[0] = seedings.0.get().to_le_bytes();
        }
        self.0.borrow_mut().seed(&entropy.map(u32::from_le_bytes));
        Ok(())
    }
}

#[methods(METHODS for RANDOM)]
impl Random {
    fn __new__(class: &Ref<Type>, vm: &Vm, _args: Args) -> Result<Ref<Self>> {
        // Any nonzero state will do until `__init__` seeds it, but all zeros would yield only zeros.
        let words = Buf::collect(vm, 1..=DEGREE as u32)?;
        vm.alloc_instance(class, Self(RefCell::new(Twister { words, position: DEGREE })))
    }

    /// Restarts from an integer's magnitude, from any other object's hash, or for None from entropy.
    #[name("seed")]
    #[name("__init__")]
    #[signature("(self, n=None, /)")]
    fn seed(&self, vm: &Vm, n: Option<&Value>) -> Result<()> {
        let Some(n) = n else { return self.seed_unpredictably(vm) };
        let number = match n.as_integer() {
            Some(integer) => integer.widen(),
            None => std::borrow::Cow::Owned((vm.hash(n)? as u64).into()),
        };
        let halves = number.as_sign_words().1.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        let key = Buf::collect(vm, halves.chain([0]).take(big::bits(&number).div_ceil(32).max(1)))?;
        vm.charge(DEGREE + key.len())?;
        self.0.borrow_mut().seed(&key);
        Ok(())
    }

    /// A float from 0 up to, but not including, 1.
    fn random(&self) -> f64 {
        let mut twister = self.0.borrow_mut();
        (twister.bits(27) << 26 | twister.bits(26)) as f64 / (1u64 << 53) as f64
    }

    /// An integer of k random bits.
    fn getrandbits(&self, vm: &Vm, k: &Value) -> Result<Value> {
        match with_index(vm, k, |k| Ok((k.is_negative(), usize::try_from(&*k.widen()))))? {
            (_, Ok(count @ 1..=64)) => self.0.borrow_mut().wide_bits(count).into_value(vm),
            (_, Ok(count)) => self.any_bits(vm, count).into_value(vm),
            (true, _) => raise!(vm, VALUE_ERROR, "Cannot convert negative int"),
            (false, _) => raise!(vm, OVERFLOW_ERROR, "Python int too large for C uint64_t"),
        }
    }

    /// An integer from 0 up to, but not including, a positive n.
    fn _randbelow(&self, vm: &Vm, n: Integer) -> Result<Value> {
        let count = n.bit_length();
        loop {
            vm.charge(1)?;
            match n {
                _ if n.clamped() <= 0 => raise!(vm, VALUE_ERROR, "the bound must be positive"),
                Integer::Small(n) => match self.0.borrow_mut().wide_bits(count) as i64 {
                    drawn if drawn < n => return vm.int(drawn),
                    _ => {}
                },
                Integer::Big(n) => match self.any_bits(vm, count)? {
                    drawn if drawn < *n => return vm.big_int(drawn),
                    _ => {}
                },
            }
        }
    }

    /// The state's words, and then the position among them.
    fn getstate(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        let twister = self.0.borrow();
        let numbers = twister.words.iter().map(|&word| word as usize).chain([twister.position]);
        Tuple::new(vm, Buf::collect(vm, numbers.map(Value::from_len))?)
    }

    /// Returns to a state that `getstate` gave.
    fn setstate(&self, vm: &Vm, state: &Value) -> Result<()> {
        let Some(state) = state.downcast::<Tuple>() else {
            raise!(vm, TYPE_ERROR, "state vector must be a tuple")
        };
        if state.len() != DEGREE + 1 {
            raise!(vm, VALUE_ERROR, "state vector is the wrong size");
        }
        let word = |item: &Value| match item.as_integer().map(|integer| u64::try_from(&*integer.widen())) {
            Some(Ok(word)) => Ok(word as u32),
            Some(Err(_)) => raise!(vm, OVERFLOW_ERROR, "state word does not fit in an unsigned long"),
            None => raise!(vm, TYPE_ERROR, "an integer is required"),
        };
        let words = Buf::try_collect(vm, state[..DEGREE].iter().map(word))?;
        let Ok(position @ ..=DEGREE) = usize::try_from(vm.to_i64(&state[DEGREE])?) else {
            raise!(vm, VALUE_ERROR, "invalid state")
        };
        self.0.replace(Twister { words, position });
        Ok(())
    }
}

struct Functions;

#[methods(FUNCTIONS for "_random")]
impl Functions {
    /// The SHA-512 digest, with which a text or bytes seed is stretched.
    fn sha512(vm: &Vm, data: BytesLike) -> Result<Ref<Bytes>> {
        vm.charge(data.len() / 8)?;
        Bytes::new(vm, &Sha512::digest(&*data.borrow()))
    }

    /// That many bytes of the host's entropy.
    fn entropy(vm: &Vm, size: i64) -> Result<Ref<Bytes>> {
        let Ok(size) = usize::try_from(size) else {
            raise!(vm, VALUE_ERROR, "negative argument not allowed")
        };
        let mut outcome = Ok(());
        let bytes = Bytes::build(vm, size, |target| outcome = vm.host().fill_with_entropy(target))?;
        outcome.map(|()| bytes).map_err(|cause| vm.os_error(&cause, None))
    }
}
