//! `tee`: readers at different places in one chain of saved items.

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Buf, Field, Next, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// An iterator that can be copied.
    TEE: Tee = "itertools._tee", flags(WEAKREF), members(TEE_METHODS, super::TEE_ITER);
    CHUNK: Chunk = "itertools._tee_dataobject";
}

const CHUNK_LEN: usize = 64;

#[derive(Trace)]
pub struct Chunk {
    source: Value,
    items: RefCell<Buf<Value>>,
    next: Field,
    is_reading: Cell<bool>,
}

impl Payload for Chunk {
    const NAME: &'static str = "itertools._tee_dataobject";
}

impl Chunk {
    fn new(vm: &Vm, source: Value) -> Result<Ref<Self>> {
        vm.alloc(
            &CHUNK,
            Self { source, items: RefCell::default(), next: Field::empty(), is_reading: Cell::new(false) },
        )
    }

    /// The item at `position`, which is read from the source if no reader has been there yet.
    fn item(&self, vm: &Vm, position: usize) -> Result<Option<Value>> {
        if let Some(item) = self.items.borrow().get(position) {
            return Ok(Some(item.clone()));
        }
        // Room is made first, so that no item is read and then lost.
        self.items.borrow_mut().reserve(vm, 1)?;
        if self.is_reading.replace(true) {
            raise!(vm, RUNTIME_ERROR, "cannot re-enter the tee iterator");
        }
        let item = vm.next(&self.source);
        self.is_reading.set(false);
        let item = item?;
        self.items.borrow_mut().extend(vm, item.clone())?;
        Ok(item)
    }
}

#[derive(Trace)]
pub struct Tee {
    chunk: Field,
    position: Cell<usize>,
}

impl Payload for Tee {
    const NAME: &'static str = "itertools._tee";
}

#[methods(TEE_METHODS for TEE)]
impl Tee {
    fn __new__(_: &Ref<Type>, vm: &Vm, iterable: &Value) -> Result<Ref<Self>> {
        match vm.iter(iterable)?.into_ref::<Self>() {
            Ok(tee) => tee.__copy__(vm),
            Err(source) => {
                vm.alloc(&TEE, Self { chunk: Field::new(Chunk::new(vm, source)?), position: Cell::new(0) })
            }
        }
    }

    /// An independent iterator that starts where this one is.
    fn __copy__(&self, vm: &Vm) -> Result<Ref<Self>> {
        vm.alloc(&TEE, Self { chunk: self.chunk.get().into(), position: self.position.clone() })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let Some(mut chunk) = self.chunk.get_as::<Chunk>() else { return Ok(Next(None)) };
        if self.position.get() >= CHUNK_LEN {
            if chunk.next.is_empty() {
                chunk.next.set(Chunk::new(vm, chunk.source.clone())?);
            }
            chunk = chunk.next.get_as().unwrap_or(chunk);
            self.chunk.set(chunk.clone());
            self.position.set(0);
        }
        let item = chunk.item(vm, self.position.get())?;
        self.position.update(|position| position + usize::from(item.is_some()));
        Ok(Next(item))
    }
}

struct Functions;

#[methods(FUNCTIONS for "itertools")]
impl Functions {
    /// A tuple of `n` iterators, each of which yields all the items of the iterable.
    #[signature("(iterable, n=2, /)")]
    fn tee(vm: &Vm, iterable: &Value, count: i64) -> Result<Ref<Tuple>> {
        let Ok(count) = usize::try_from(count) else { raise!(vm, VALUE_ERROR, "n must be >= 0") };
        let mut readers = Buf::with_capacity(vm, count)?;
        if count != 0 {
            let first = Tee::__new__(&TEE, vm, iterable)?;
            for _ in 0..count {
                vm.charge(1)?;
                readers.push(vm, first.__copy__(vm)?.into())?;
            }
        }
        Tuple::new(vm, readers)
    }
}
