//! The numbers by which a pickle refers back to objects, and the `memo` attributes that show them.

use vm_runtime::{
    Buf, Dict, IntoValue, Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type, methods, raise,
};

use super::read::Unpickler;
use super::write::Pickler;

/// The number of each object that has been written, by identity. Holding an object keeps its address its own.
#[derive(Default, Trace)]
pub struct Numbers {
    /// Open addressing. None, or a power of two, of which at least half are free.
    slots: Buf<(Option<Value>, usize)>,
    len: usize,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Where the object is, or would go.
    #[inline]
    fn slot_for(&self, object: &Value) -> usize {
        let mask = self.slots.len().wrapping_sub(1);
        let mut slot = ((object.address() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & mask;
        while matches!(self.slots.get(slot), Some((Some(other), _)) if !other.is(object)) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[inline]
    pub fn get(&self, object: &Value) -> Option<usize> {
        self.slots.get(self.slot_for(object)).filter(|slot| slot.0.is_some()).map(|slot| slot.1)
    }

    #[inline]
    pub fn set(&mut self, vm: &Vm, object: Value, number: usize) -> Result<()> {
        if 2 * self.len >= self.slots.len() {
            self.grow(vm)?;
        }
        let slot = self.slot_for(&object);
        self.len += usize::from(self.slots[slot].0.is_none());
        self.slots[slot] = (Some(object), number);
        Ok(())
    }

    #[cold]
    fn grow(&mut self, vm: &Vm) -> Result<()> {
        let size = (self.slots.len() * if self.len < 1 << 15 { 4 } else { 2 }).max(16);
        let larger = Buf::of_exactly(vm, std::iter::repeat_n((None, 0), size))?;
        for (object, number) in std::mem::replace(&mut self.slots, larger) {
            if let Some(slot) = object.as_ref().map(|object| self.slot_for(object)) {
                self.slots[slot] = (object, number);
            }
        }
        Ok(())
    }

    fn to_dict(&self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = Dict::new(vm)?;
        for (object, number) in self.slots.iter().filter_map(|slot| Some((slot.0.as_ref()?, slot.1))) {
            dict.set(vm, &vm.id(object).into_value(vm)?, (number, object).into_value(vm)?)?;
        }
        Ok(dict)
    }

    pub fn from_attribute(vm: &Vm, memo: &Value) -> Result<Self> {
        let mut numbers = Self::default();
        for (_, entry) in assigned(vm, memo)?.items() {
            let Some([number, object]) = entry.downcast::<Tuple>().map(|pair| &pair[..]) else {
                raise!(vm, TYPE_ERROR, "'memo' values must be 2-item tuples");
            };
            numbers.set(vm, object.clone(), checked_number(vm, number)?)?;
        }
        Ok(numbers)
    }
}

/// The objects that have been read, by number.
#[derive(Default, Trace)]
pub struct Objects {
    dense: Buf<Option<Value>>,
    /// Those whose numbers lay far beyond the rest, so that a large number takes no more room than a small one.
    sparse: Option<Ref<Dict>>,
    len: usize,
}

impl Objects {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, vm: &Vm, number: usize) -> Result<Option<Value>> {
        match (self.dense.get(number), &self.sparse) {
            (Some(Some(object)), _) => Ok(Some(object.clone())),
            (_, Some(sparse)) => sparse.get(vm, &number.into_value(vm)?),
            (_, None) => Ok(None),
        }
    }

    #[inline]
    pub fn set(&mut self, vm: &Vm, number: usize, object: Value) -> Result<()> {
        let is_new = self.get(vm, number)?.is_none();
        if number == self.dense.len() {
            self.dense.push(vm, Some(object))?;
        } else if number < self.dense.len() + 8 {
            self.dense.resize(vm, self.dense.len().max(number + 1), None)?;
            self.dense[number] = Some(object);
        } else {
            let sparse = self.sparse.clone().map_or_else(|| Dict::new(vm), Ok)?;
            self.sparse.insert(sparse).set(vm, &number.into_value(vm)?, object)?;
        }
        self.len += usize::from(is_new);
        Ok(())
    }

    fn to_dict(&self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = self.sparse.as_ref().map_or_else(|| Dict::new(vm), |sparse| sparse.copy(vm))?;
        for (number, object) in self.dense.iter().enumerate() {
            object.clone().map_or(Ok(()), |object| dict.set(vm, &Value::from_len(number), object))?;
        }
        Ok(dict)
    }

    pub fn from_attribute(vm: &Vm, memo: &Value) -> Result<Self> {
        let mut objects = Self::default();
        for (number, object) in assigned(vm, memo)?.items() {
            objects.set(vm, checked_number(vm, &number)?, object)?;
        }
        Ok(objects)
    }
}

fn checked_number(vm: &Vm, number: &Value) -> Result<usize> {
    match number.as_i64() {
        Some(number @ 0..) => Ok(number as usize),
        Some(_) => raise!(vm, VALUE_ERROR, "memo key must be positive integers."),
        None => raise!(vm, TYPE_ERROR, "memo key must be integers"),
    }
}

/// The contents of what is assigned to a `memo` attribute.
fn assigned(vm: &Vm, memo: &Value) -> Result<Ref<Dict>> {
    match (memo.downcast::<Proxy>(), memo.downcast::<Dict>()) {
        (Some(proxy), _) => proxy.copy(vm),
        (_, Some(dict)) => vm.charge(dict.len()).map(|()| dict.clone()),
        _ => raise!(vm, TYPE_ERROR, "'memo' attribute must be a memo or dict, not {}", memo.type_name()),
    }
}

builtin_type! {
    PROXY: Proxy = "_pickle.MemoProxy", flags(UNHASHABLE), members(METHODS);
}

/// The memo of a pickler or an unpickler.
#[derive(Trace)]
pub struct Proxy(pub Value);

impl Payload for Proxy {
    const NAME: &'static str = "_pickle.MemoProxy";
}

#[methods(METHODS for PROXY)]
impl Proxy {
    /// Forgets every object.
    fn clear(&self) {
        self.0.downcast::<Pickler>().map(|pickler| pickler.memo.take());
        self.0.downcast::<Unpickler>().map(|unpickler| unpickler.memo.take());
    }

    /// The contents, as a dict.
    fn copy(&self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = match (self.0.downcast::<Pickler>(), self.0.downcast::<Unpickler>()) {
            (Some(pickler), _) => pickler.memo.borrow().to_dict(vm),
            (_, Some(unpickler)) => unpickler.memo.borrow().to_dict(vm),
            _ => Dict::new(vm),
        }?;
        vm.charge(dict.len()).map(|()| dict)
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        let contents = self.copy(vm)?;
        (contents.as_value().class(), (contents,)).into_value(vm)
    }
}
