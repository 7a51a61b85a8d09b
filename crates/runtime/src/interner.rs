//! One shared object for each distinct name, so that names compare by address.

use std::cell::RefCell;

use hashbrown::HashTable;

use crate::{Error, Field, HeapAllocator, Ref, Result, Str, Text, Vm, names, same_bytes};

/// Enough for the names of the built-ins.
const FIRST_CAPACITY: usize = 200;
const RECENT: usize = 32;

#[derive(Default)]
pub(crate) struct Interner {
    table: RefCell<Option<HashTable<Ref<Str>, HeapAllocator>>>,
    /// What was last made of the text at some address. Built-ins ask for the same few literals again and again.
    recent: [Field; RECENT],
}

impl Interner {
    /// Drops the strings that only this table refers to.
    pub fn forget_unused(&self) {
        self.recent.iter().for_each(|text| _ = text.take());
        if let Some(table) = &mut *self.table.borrow_mut() {
            table.retain(|text| text.as_value().reference_count() != Some(1));
        }
    }

    pub fn len(&self) -> usize {
        self.table.borrow().as_ref().map_or(0, HashTable::len)
    }

    pub fn clear(&self) {
        self.recent.iter().for_each(|text| _ = text.take());
        self.table.take();
    }
}

impl Vm {
    /// The interned string with this text.
    #[inline]
    pub fn intern<'a>(&self, text: impl Into<Text<'a>>) -> Result<Ref<Str>> {
        self.intern_text(text.into())
    }

    /// `intern`, for text that will not be asked for again from where it lies.
    #[inline(never)]
    pub(crate) fn intern_once(&self, text: Text) -> Result<Ref<Str>> {
        intern_or(self, text, || Str::new(self, text))
    }

    #[inline(never)]
    fn intern_text(&self, text: Text) -> Result<Ref<Str>> {
        let bytes = text.as_bytes();
        if bytes.len() > 32 {
            return self.intern_once(text);
        }
        let mixed = bytes.as_ptr().addr().wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let recent = &self.interner.recent[mixed >> (usize::BITS - RECENT.ilog2())];
        match recent.get_as::<Str>().filter(|known| same_bytes(known.as_bytes(), bytes)) {
            Some(known) => Ok(known),
            None => self.intern_once(text).inspect(|it| recent.set(it.clone())),
        }
    }

    /// The interned string equal to `text`, which becomes that string if there is none yet.
    #[inline]
    pub fn intern_str(&self, text: &Ref<Str>) -> Result<Ref<Str>> {
        if text.is_interned() {
            return Ok(text.clone());
        }
        intern_or(self, text.text(), || match text.as_value().downcast_exact::<Str>() {
            Some(exact) => Ok(exact.clone()),
            None => Str::new(self, text.text()),
        })
    }
}

fn intern_or(vm: &Vm, text: Text, make: impl FnOnce() -> Result<Ref<Str>>) -> Result<Ref<Str>> {
    let bytes = text.as_bytes();
    if let Some(immortal) = Str::cached(bytes).or_else(|| Some(names::find(bytes)?.handle())) {
        return Ok(immortal);
    }
    vm.charge_bytes(bytes.len())?;
    let mut table = vm.interner.table.borrow_mut();
    let table = table.get_or_insert_with(|| HashTable::new_in(vm.allocator()));
    let hash = vm.hash_bytes(bytes) as u64;
    if let Some(found) = table.find(hash, |other| same_bytes(other.as_bytes(), bytes)) {
        return Ok(found.clone());
    }
    let rehash = |other: &Ref<Str>| other.hash(vm) as u64;
    table
        .try_reserve(if table.is_empty() { FIRST_CAPACITY } else { 1 }, rehash)
        .map_err(|_| Error::OUT_OF_MEMORY)?;
    let made = make()?;
    made.mark_interned();
    table.insert_unique(hash, made.clone(), rehash);
    Ok(made)
}
