//! The host's handles to script objects, and the rest of what an interpreter keeps for its host.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::sync::{Arc, Mutex};

use vm_runtime::{Buf, Field, Payload, Ref, Trace, Value, Vm, builtin_type, error};

use crate::account::Account;
use crate::durable::Journal;
use crate::extend::{Holders, KnownClass, KnownException};
use crate::waiting::Exchange;
use crate::{Error, Outcome, lock};

/// Keeps any script object alive for the host. It can be cloned, stored and sent to other threads, and
/// is used through its interpreter: any other gives [`Error::ForeignObject`].
///
/// ```
/// let python = vm::Interpreter::new()?;
/// let list: vm::Object = python.eval("[3, 1]")?;
/// python.call_method::<()>(&list, "append", (2,))?;
/// assert_eq!(python.extract::<Vec<i32>>(&list)?, [3, 1, 2]);
/// assert!(matches!(vm::Interpreter::new()?.set("stolen", &list), Err(vm::Error::ForeignObject)));
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone)]
pub struct Object(Arc<Root>);

/// The slots of handles that have been dropped. Its address stands for the interpreter.
type Released = Arc<Mutex<Vec<usize>>>;

struct Root {
    slot: usize,
    released: Released,
}

impl Drop for Root {
    fn drop(&mut self) {
        lock(&self.released).push(self.slot);
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Object({})", self.0.slot)
    }
}

builtin_type! {
    BRIDGE: Bridge = "bridge";
}

/// The interpreter itself holds this, which makes its contents roots.
#[derive(Default, Trace)]
pub(crate) struct Bridge {
    /// A slot is empty if it is vacant, or if a collection has moved its object into the host values that hold it.
    roots: RefCell<Buf<Option<Value>>>,
    vacant: RefCell<Vec<usize>>,
    #[untraced]
    released: Released,
    /// The exception that was last raised for another interpreter's object.
    foreign_error: Field,
    pub classes: RefCell<Vec<KnownClass>>,
    pub exceptions: RefCell<Vec<KnownException>>,
    /// The list, the dict and the set that refuse changes.
    pub sealed_classes: [Field; 3],
    pub holders: Holders,
    /// What a host function panicked with, until the script has been unwound.
    #[untraced]
    pub panic: Cell<Option<Box<dyn Any + Send>>>,
    pub exchange: Exchange,
    #[untraced]
    pub journal: OnceCell<Journal>,
    #[untraced]
    pub account: OnceCell<Arc<Account>>,
    pub is_coloured: Cell<bool>,
}

impl Payload for Bridge {
    const NAME: &'static str = "bridge";
}

#[cold]
fn freed(vm: &Vm) -> vm_runtime::Error {
    error!(vm, REFERENCE_ERROR, "the object has been freed with the host value that was said to hold it")
}

impl Bridge {
    #[inline(always)]
    pub fn existing(vm: &Vm) -> Option<Ref<Self>> {
        vm.host_state.get_as()
    }

    #[inline(always)]
    pub fn of(vm: &Vm) -> Outcome<Ref<Self>> {
        Self::existing(vm).map_or_else(|| Self::create(vm), Ok)
    }

    #[cold]
    fn create(vm: &Vm) -> Outcome<Ref<Self>> {
        vm.alloc(&BRIDGE, Self::default()).inspect(|bridge| vm.host_state.set(bridge.clone()))
    }

    pub fn root(&self, vm: &Vm, value: &Value) -> Outcome<Object> {
        self.release_dropped();
        let mut roots = self.roots.borrow_mut();
        let slot = self.vacant.borrow_mut().pop().unwrap_or(roots.len());
        match roots.get_mut(slot) {
            Some(root) => *root = Some(value.clone()),
            None => roots.push(vm, Some(value.clone()))?,
        }
        Ok(Object(Arc::new(Root { slot, released: self.released.clone() })))
    }

    #[inline(always)]
    pub fn value(&self, vm: &Vm, object: &Object) -> Outcome<Value> {
        if !Arc::ptr_eq(&object.0.released, &self.released) {
            return Err(self.refuse_foreign_object(vm));
        }
        let root = self.roots.borrow()[object.0.slot].clone();
        root.or_else(|| self.holders.find(object.0.slot)).ok_or_else(|| freed(vm))
    }

    /// The slot of one of this interpreter's objects, and how many handles share it.
    pub fn slot_and_handles(&self, object: &Object) -> Option<(usize, usize)> {
        Arc::ptr_eq(&object.0.released, &self.released).then(|| (object.0.slot, Arc::strong_count(&object.0)))
    }

    /// Empties a slot for the length of a collection.
    pub fn give_up(&self, slot: usize) -> Option<Value> {
        self.roots.borrow_mut()[slot].take()
    }

    /// Undoes `give_up`, unless the object has been freed.
    pub fn take_back(&self, slot: usize) {
        if let Some(object) = self.holders.reclaim(slot) {
            self.roots.borrow_mut()[slot] = Some(object);
        }
    }

    #[cold]
    fn refuse_foreign_object(&self, vm: &Vm) -> vm_runtime::Error {
        let error = error!(vm, RUNTIME_ERROR, "{}", Error::ForeignObject);
        self.foreign_error.replace(error.exception().map(Ref::to_value));
        error
    }

    pub fn is_about_foreign_object(&self, exception: &Value) -> bool {
        self.foreign_error.take().is_some_and(|raised| raised.is(exception))
    }

    /// Lets go of the objects whose handles have been dropped.
    #[inline(always)]
    pub fn release_dropped(&self) {
        // Each handle shares `released`, so the counts tell without locking whether any has gone.
        if self.roots.borrow().len() - self.vacant.borrow().len() >= Arc::strong_count(&self.released) {
            self.vacate_released();
        }
    }

    #[cold]
    fn vacate_released(&self) {
        let slots = std::mem::take(&mut *lock(&self.released));
        for slot in slots {
            let object = (self.give_up(slot), self.holders.reclaim(slot));
            self.vacant.borrow_mut().push(slot);
            drop(object);
        }
    }
}
