//! The numbers by which a pickle refers back to objects, and the `memo` attributes that show them.

use vm_runtime::{
    Buf, Dict, Error, IntoValue, Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type, methods, raise,
};

use super::read::Unpickler;
use super::write::Pickler;

/// The number of each object that has been written, by identity. Holding an object keeps its address its own.
#[derive(Default, Trace)]
pub struct Numbers {
    entries: Buf<(Value, usize)>,
    /// Open addressing: one more than a position among the entries, or zero. Empty, or a power of two. At least half
    /// are free, and far more while it is small, since a collision costs a mispredicted branch.
    slots: Buf<u32>,
}

/// Where an object that has no number would go, until the next is added.
pub struct Vacancy(usize);

impl Numbers {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The object's position among the entries.
    #[inline(always)]
    fn search(&self, object: &Value) -> Result<usize, Vacancy> {
        let scattered = (object.address() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let mut slot = ((scattered * self.slots.len() as u64) >> 32) as usize;
        while let Some(position) = self.slots.get(slot).and_then(|it| (*it as usize).checked_sub(1)) {
            if self.entries[position].0.is(object) {
                return Ok(position);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        Err(Vacancy(slot))
    }

    #[inline(always)]
    pub fn find(&self, object: &Value) -> Result<usize, Vacancy> {
        self.search(object).map(|position| self.entries[position].1)
    }

    #[inline(always)]
    pub fn fill(&mut self, vm: &Vm, Vacancy(slot): Vacancy, object: &Value, number: usize) -> Result<()> {
        if self.entries.len() == self.entries.capacity() {
            return self.grow_for(vm, object, number);
        }
        self.entries.push(vm, (object.clone(), number))?;
        self.slots[slot] = self.entries.len() as u32;
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, vm: &Vm, object: &Value, number: usize) -> Result<()> {
        match self.search(object) {
            Ok(position) => self.entries[position].1 = number,
            Err(vacancy) => self.fill(vm, vacancy, object, number)?,
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow_for(&mut self, vm: &Vm, object: &Value, number: usize) -> Result<()> {
        let (room, spread) = match self.len() {
            0 => (32, 4),
            len @ ..0x2000 => (4 * len, 4),
            len @ ..0x4000_0000 => (2 * len, 2),
            _ => return Err(Error::OUT_OF_MEMORY),
        };
        self.slots = Buf::of_exactly(vm, (0..room * spread).map(|_| 0))?;
        for position in 0..self.len() {
            if let Err(Vacancy(slot)) = self.search(&self.entries[position].0) {
                self.slots[slot] = position as u32 + 1;
            }
        }
        self.entries.reserve(vm, room - self.len())?;
        self.set(vm, object, number)
    }

    fn to_dict(&self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = Dict::new(vm)?;
        for (object, number) in self.entries.iter() {
            dict.set(vm, &vm.id(object).into_value(vm)?, (*number, object).into_value(vm)?)?;
        }
        Ok(dict)
    }

    pub fn from_attribute(vm: &Vm, memo: &Value) -> Result<Self> {
        let mut numbers = Self::default();
        for (_, entry) in assigned(vm, memo)?.items() {
            let Some([number, object]) = entry.downcast::<Tuple>().map(|pair| &pair[..]) else {
                raise!(vm, TYPE_ERROR, "'memo' values must be 2-item tuples");
            };
            numbers.set(vm, object, checked_number(vm, number)?)?;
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

    #[inline(always)]
    pub fn get(&self, vm: &Vm, number: usize) -> Result<Option<Value>> {
        match (self.dense.get(number), &self.sparse) {
            (Some(Some(object)), _) => Ok(Some(object.clone())),
            (_, Some(sparse)) => sparse.get(vm, &number.into_value(vm)?),
            (_, None) => Ok(None),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, vm: &Vm, number: usize, object: Value) -> Result<()> {
        if number != self.dense.len() || number == self.dense.capacity() || self.sparse.is_some() {
            return self.set_anywhere(vm, number, object);
        }
        self.len += 1;
        self.dense.push(vm, Some(object))
    }

    #[inline(never)]
    fn set_anywhere(&mut self, vm: &Vm, number: usize, object: Value) -> Result<()> {
        let is_new = self.get(vm, number)?.is_none();
        if number < self.dense.len() + 8 {
            self.dense.reserve(vm, 64)?;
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
