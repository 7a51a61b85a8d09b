//! References that do not keep their target alive.

use std::cell::Cell;
use std::rc::Rc;

use super::{Heap, Trace};
use crate::value::{Header, Raw, flag};
use crate::{Value, Vm};

/// All weak references to one object share a cell, which is emptied when the object dies.
#[derive(Clone)]
pub struct Weak(Rc<Cell<Option<Raw>>>);

impl Weak {
    pub fn new(vm: &Vm, target: &Value) -> Self {
        let fresh = || Self(Rc::new(Cell::new(Some(target.raw()))));
        let Some(header) = target.counted_header() else { return fresh() };
        header.set(flag::WEAKLY_REFERENCED, true);
        vm.heap.weak_targets.borrow_mut().entry(target.id()).or_insert_with(fresh).clone()
    }

    pub fn upgrade(&self) -> Option<Value> {
        // SAFETY: the cell is emptied before its target is freed.
        self.0.get().map(|target| unsafe { Value::from_raw(target.retain()) })
    }

    pub fn is_alive(&self) -> bool {
        self.0.get().is_some()
    }
}

impl Trace for Weak {}

impl Heap {
    #[cold]
    pub(super) fn sever_weak_references(&self, target: &Header) {
        target.set(flag::WEAKLY_REFERENCED, false);
        if let Some(weak) = self.weak_targets.borrow_mut().remove(&std::ptr::from_ref(target).addr()) {
            weak.0.set(None);
        }
    }
}
