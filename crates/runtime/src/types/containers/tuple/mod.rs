//! `tuple`.

use super::sequence::{self, Subscript, TUPLE_COMMON, TUPLE_ORDER};
use super::slice::{Bounds, position};
use crate::{Keywords, Ref, Result, Special, Tuple, Type, Value, Vm, builtin_type, error, methods, raise};

builtin_type! {
    /// An immutable sequence.
    TUPLE: Tuple = "tuple", flags(SUBCLASSABLE, CONCATENATES, SEQUENCE, MATCHES_SELF),
        members(METHODS, TUPLE_COMMON, TUPLE_ORDER);
}

impl Tuple {
    #[inline]
    pub fn hash(&self, vm: &Vm) -> Result<i64> {
        self.cached_hash(|| self.compute_hash(vm))
    }

    /// One lane of xxHash64 over the items' hashes, with the constants that give CPython's values.
    fn compute_hash(&self, vm: &Vm) -> Result<i64> {
        const PRIME_1: u64 = 0x9E37_79B1_85EB_CA87;
        const PRIME_2: u64 = 0xC2B2_AE3D_27D4_EB4F;
        const PRIME_5: u64 = 0x27D4_EB2F_1656_67C5;
        vm.check_stack(" while hashing")?;
        vm.charge(self.len())?;
        let lane = self.iter().try_fold(PRIME_5, |lane, item| {
            vm.hash(item).map(|hash| {
                lane.wrapping_add(PRIME_2.wrapping_mul(hash as u64)).rotate_left(31).wrapping_mul(PRIME_1)
            })
        })?;
        Ok(match lane.wrapping_add(self.len() as u64 ^ PRIME_5 ^ 3_527_539) as i64 {
            -1 => 1_546_275_796,
            hash => hash,
        })
    }
}

impl Ref<Tuple> {
    /// These items as an exact `tuple`.
    fn exact(&self, vm: &Vm) -> Result<Self> {
        if self.as_value().is_exactly(&TUPLE) {
            return Ok(self.clone());
        }
        vm.charge_bytes(size_of_val::<[Value]>(self))?;
        Tuple::from_slice(vm, self)
    }

    pub fn get_slice(&self, vm: &Vm, bounds: Bounds) -> Result<Self> {
        let selection = bounds.select(self.len());
        if selection.step == 1 && selection.len == self.len() {
            return self.exact(vm);
        }
        vm.charge_bytes(selection.len * size_of::<Value>())?;
        Tuple::new(vm, selection.positions().map(|position| self[position].clone()))
    }
}

impl Tuple {
    /// `tuple(iterable)`.
    pub fn from_iterable(vm: &Vm, iterable: &Value) -> Result<Ref<Self>> {
        match iterable.downcast::<Self>().filter(|_| iterable.is_exactly(&TUPLE)) {
            Some(tuple) => Ok(tuple.clone()),
            None => Self::new(vm, vm.collect(iterable)?),
        }
    }
}

#[methods(METHODS for TUPLE)]
impl Tuple {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        iterable: Option<&Value>,
        keywords: Keywords,
    ) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        let items =
            iterable.map_or_else(|| Ok(Self::empty()), |iterable| Self::from_iterable(vm, iterable))?;
        if class.is(&TUPLE) { Ok(items) } else { Self::instance(vm, class, &items) }
    }

    fn __getitem__(this: &Ref<Self>, vm: &Vm, key: &Value) -> Result<Value> {
        match Subscript::new(vm, key, "tuple")? {
            Subscript::Index(index) => position(index, this.len())
                .map(|position| this[position].clone())
                .ok_or_else(|| error!(vm, INDEX_ERROR, "tuple index out of range")),
            Subscript::Slice(bounds) => this.get_slice(vm, bounds).map(Into::into),
        }
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        self.hash(vm)
    }

    fn __add__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        match other.downcast::<Self>() {
            Some(other) if other.is_empty() => this.exact(vm),
            Some(other) if this.is_empty() => other.exact(vm),
            Some(other) => Self::new(vm, sequence::joined(vm, this, other)?),
            None => {
                raise!(vm, TYPE_ERROR, "can only concatenate tuple (not \"{}\") to tuple", other.type_name())
            }
        }
    }

    #[name("__mul__")]
    #[name("__rmul__")]
    fn repetition(this: &Ref<Self>, vm: &Vm, count: &Value) -> Result<Ref<Self>> {
        match sequence::repeat_count(vm, count)? {
            1 => this.exact(vm),
            count => Self::new(vm, sequence::repeated(vm, this, count)?),
        }
    }

    fn __getnewargs__(this: &Ref<Self>, vm: &Vm) -> Result<(Ref<Self>,)> {
        Ok((this.exact(vm)?,))
    }
}
