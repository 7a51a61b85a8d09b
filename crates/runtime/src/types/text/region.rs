//! Memory from outside the heap, such as a mapped file, that can be lent as a `bytearray`'s is.

use std::any::Any;
use std::cell::{self, RefCell, RefMut};

use crate::{Payload, Ref, Result, Trace, Vm, builtin_type, error};

pub trait Region: Any + Send {
    fn bytes(&self) -> &[u8];

    /// `None` if it is only for reading.
    fn bytes_mut(&mut self) -> Option<&mut [u8]>;
}

builtin_type! {
    FOREIGN: Foreign = "foreign_memory";
}

/// Every view holds a reference to it, so its owner can tell from the count whether there are any.
#[derive(Trace)]
pub struct Foreign(#[untraced] RefCell<Box<dyn Region>>);

impl Payload for Foreign {
    const NAME: &'static str = "foreign_memory";
}

impl Foreign {
    pub fn new(vm: &Vm, region: impl Region) -> Result<Ref<Self>> {
        vm.alloc(&FOREIGN, Self(RefCell::new(Box::new(region))))
    }

    pub fn read(&self) -> cell::Ref<'_, [u8]> {
        cell::Ref::map(self.0.borrow(), |region| region.bytes())
    }

    pub fn write(&self, vm: &Vm) -> Result<RefMut<'_, [u8]>> {
        RefMut::filter_map(self.take(vm)?, |region| region.bytes_mut())
            .map_err(|_| error!(vm, TYPE_ERROR, "cannot modify read-only memory"))
    }

    /// The region as the type that it was made from.
    pub fn region<T: Region>(&self, vm: &Vm) -> Result<RefMut<'_, T>> {
        RefMut::filter_map(self.take(vm)?, |region| (&mut **region as &mut dyn Any).downcast_mut())
            .map_err(|_| error!(vm, TYPE_ERROR, "memory of another kind"))
    }

    pub(super) fn len(&self) -> usize {
        self.read().len()
    }

    pub(super) fn is_read_only(&self) -> bool {
        self.0.try_borrow_mut().map_or(true, |mut region| region.bytes_mut().is_none())
    }

    fn take(&self, vm: &Vm) -> Result<RefMut<'_, Box<dyn Region>>> {
        self.0.try_borrow_mut().map_err(|_| error!(vm, BUFFER_ERROR, "the memory is in use"))
    }
}
