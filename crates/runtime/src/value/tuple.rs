//! The payload of `tuple`, which keeps its items right after itself.

use std::cell::Cell;
use std::ops::Deref;

use super::inline::{MAX_LEN, after, inline_payload};
use super::object::Private;
use super::{Object, Payload, Raw, Ref, Static, Tag, Value};
use crate::heap::{Trace, Tracer};
use crate::types::containers::tuple::TUPLE;
use crate::{Buf, Error, Result, Type, Vm};

pub struct Tuple {
    /// Zero until computed.
    hash: Cell<i64>,
    len: usize,
}

static EMPTY_TUPLE: Static<Tuple> = Static::new(&TUPLE, Tuple::UNFILLED);

impl Tuple {
    #[allow(clippy::declare_interior_mutable_const)]
    const UNFILLED: Self = Self { hash: Cell::new(0), len: 0 };

    pub(crate) fn known_hash(&self) -> Option<i64> {
        Some(self.hash.get()).filter(|&hash| hash != 0)
    }

    /// The hash that `compute` gave the first time.
    #[inline(always)]
    pub(crate) fn cached_hash(&self, compute: impl FnOnce() -> Result<i64>) -> Result<i64> {
        match self.hash.get() {
            // The empty tuple is immortal, so nothing may be written to it.
            0 if self.len == 0 => compute(),
            0 => compute().inspect(|&hash| self.hash.set(hash)),
            known => Ok(known),
        }
    }

    pub fn empty() -> Ref<Self> {
        EMPTY_TUPLE.constant().handle()
    }

    /// Takes the items of an array, a `Buf` or any iterator that knows its length.
    #[inline(always)]
    pub fn new<I>(vm: &Vm, items: I) -> Result<Ref<Self>>
    where
        I: IntoIterator<Item = Value, IntoIter: ExactSizeIterator>,
    {
        let mut items = items.into_iter();
        Self::of_indexed(vm, items.len(), |_| items.next().unwrap_or_default())
    }

    /// Asks for each item in turn, once there is room for them all. `item` must not run script code.
    #[inline(always)]
    pub(crate) fn of_indexed(vm: &Vm, len: usize, item: impl FnMut(usize) -> Value) -> Result<Ref<Self>> {
        if len == 0 { Ok(Self::empty()) } else { Self::filled(vm, None, len, item) }
    }

    /// For a fast path: `None`, with no item asked for, unless a pool has the memory. `item` must not run script code.
    #[inline(always)]
    pub(crate) fn quickly<const N: usize>(
        vm: &Vm,
        mut item: impl FnMut(usize) -> Value,
    ) -> Option<Ref<Self>> {
        // SAFETY: the new object has room for `N` values, and all are written.
        unsafe {
            let tuple =
                vm.alloc_quickly(&TUPLE, N * size_of::<Value>(), || Self { hash: Cell::new(0), len: N })?;
            for index in 0..N {
                tuple
                    .raw()
                    .pointer()
                    .cast::<Object<Self>>()
                    .add(1)
                    .cast::<Value>()
                    .add(index)
                    .write(item(index));
            }
            Some(tuple)
        }
    }

    pub fn from_slice(vm: &Vm, items: &[Value]) -> Result<Ref<Self>> {
        Self::of_indexed(vm, items.len(), |index| items[index].clone())
    }

    /// Takes the items of an iterator that may fail.
    pub fn try_collect(vm: &Vm, items: impl IntoIterator<Item = Result<Value>>) -> Result<Ref<Self>> {
        const FEW: usize = 8;
        let (mut items, mut few) = (items.into_iter(), [const { Value::NONE }; FEW]);
        for len in 0..FEW {
            let Some(item) = items.next() else { return Self::from_slice(vm, &few[..len]) };
            few[len] = item?;
        }
        let mut all = Buf::collect(vm, few)?;
        items.try_for_each(|item| all.push(vm, item?))?;
        Self::new(vm, all)
    }

    /// An instance of `class`, which may be a subclass.
    pub fn instance(vm: &Vm, class: &Ref<Type>, items: &[Value]) -> Result<Ref<Self>> {
        if class.is(&TUPLE) {
            Self::from_slice(vm, items)
        } else {
            Self::filled(vm, Some(class), items.len(), |index| items[index].clone())
        }
    }

    /// `item` must not run script code or the collector, which could see the unfinished tuple.
    #[inline(always)]
    fn filled(
        vm: &Vm,
        class: Option<&Ref<Type>>,
        len: usize,
        mut item: impl FnMut(usize) -> Value,
    ) -> Result<Ref<Self>> {
        if len > MAX_LEN {
            return Err(Error::OUT_OF_MEMORY);
        }
        let room = len * size_of::<Value>();
        // SAFETY: the new object has room for `len` values, and all are written.
        unsafe {
            let tuple = match class {
                Some(class) => vm.alloc_instance_inline(class, room, || Self::UNFILLED)?,
                None => vm.alloc_inline(&TUPLE, Self::UNFILLED, room)?,
            };
            let object = tuple.raw().pointer().cast::<Object<Self>>();
            for index in 0..len {
                object.add(1).cast::<Value>().add(index).write(item(index));
            }
            (*object).payload.len = len;
            Ok(tuple)
        }
    }
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        // SAFETY: a `Tuple` exists only at the end of an object, followed by `len` values.
        unsafe { std::slice::from_raw_parts(after(self), self.len) }
    }
}

impl Tuple {
    /// Forgets the items from `len` on.
    ///
    /// # Safety
    /// The tuple must be dead and have no attribute block, and `len` be no more than its length.
    #[inline(always)]
    pub(crate) unsafe fn cut_down(object: Raw, len: usize) {
        // SAFETY: the caller's promise.
        unsafe { (*object.pointer().cast::<Object<Self>>()).payload.len = len };
    }
}

impl Drop for Tuple {
    #[inline(always)]
    fn drop(&mut self) {
        for item in self.iter().rev() {
            // SAFETY: the tuple owns its items and is not used again.
            unsafe { item.raw().release() };
        }
    }
}

// SAFETY: it owns its items.
unsafe impl Trace for Tuple {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

inline_payload!(Tuple, "tuple", TUPLE, Tuple::deref);
