//! `list`.

use std::cell::RefCell;

use crate::{Buf, Kind, Payload, Ref, Result, Trace, Value, Vm, builtin_type};

builtin_type! {
    /// A mutable sequence.
    LIST: List = "list", flags(SUBCLASSABLE, UNHASHABLE, CONCATENATES, SEQUENCE, MATCHES_SELF);
}

#[derive(Default, Trace)]
pub struct List {
    pub items: RefCell<Buf<Value>>,
}

impl Payload for List {
    const NAME: &'static str = "list";
    const KIND: Kind = Kind::LIST;
}

impl List {
    #[inline]
    pub fn new(vm: &Vm, items: Buf<Value>) -> Result<Ref<Self>> {
        vm.alloc(&LIST, Self { items: RefCell::new(items) })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).cloned()
    }

    #[inline]
    pub fn push(&self, vm: &Vm, item: Value) -> Result<()> {
        self.items.borrow_mut().push(vm, item)
    }
}
