//! What `id()`, reprs and the hashes of plain objects go by.
//!
//! A script that acts as the process sees addresses. Any other sees its objects numbered in the order in which it
//! first asked, which tells it nothing of the process, and is the same on every run whatever the allocator does.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::{Heap, header_of};
use crate::value::{Header, flag};
use crate::{Value, Vm};

/// Numbers are spaced as objects are, so that none is the word of an immediate value.
const SPACING: usize = 16;
const FIRST: usize = 0x1000_0000;
/// What an entry counts as, with the table's spare room.
const ENTRY_SIZE: usize = 32;

#[derive(Default)]
pub(super) struct Identities {
    pub are_addresses: Cell<bool>,
    given: Cell<usize>,
    /// By address: the number, and whether the entry has been paid for.
    numbers: RefCell<HashMap<usize, (usize, bool), foldhash::fast::FixedState>>,
}

impl Heap {
    pub fn show_addresses(&self, are_shown: bool) {
        self.identities.are_addresses.set(are_shown);
    }

    #[inline(never)]
    fn number_of(&self, value: &Value) -> usize {
        let number_it = || {
            // The flag sends its death down the path that calls `forget_identity`.
            header_of(value).inspect(|header| header.set(flag::WEAKLY_REFERENCED, true));
            let given = self.identities.given.replace(self.identities.given.get() + 1);
            // A refusal halts the script.
            (FIRST + given * SPACING, self.reserve(ENTRY_SIZE).is_ok())
        };
        self.identities.numbers.borrow_mut().entry(value.address()).or_insert_with(number_it).0
    }

    pub(super) fn is_numbered(&self, object: &Header) -> bool {
        self.identities.numbers.borrow().contains_key(&std::ptr::from_ref(object).addr())
    }

    pub(super) fn forget_identity(&self, object: &Header) {
        let entry = self.identities.numbers.borrow_mut().remove(&std::ptr::from_ref(object).addr());
        if entry.is_some_and(|(_, is_paid)| is_paid) {
            self.unreserve(ENTRY_SIZE);
        }
    }
}

impl Vm {
    /// What `id()` returns, and what a repr shows.
    #[inline]
    pub fn id(&self, value: &Value) -> usize {
        let is_plain = self.heap.identities.are_addresses.get() || !value.raw().is_object();
        if is_plain { value.address() } else { self.heap.number_of(value) }
    }

    /// `object.__hash__`.
    #[inline]
    pub fn identity_hash(&self, value: &Value) -> i64 {
        (self.id(value) / SPACING) as i64
    }
}
