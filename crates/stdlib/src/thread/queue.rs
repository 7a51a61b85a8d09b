//! `_queue`: `SimpleQueue`, whose `put` is one step, so that a finalizer or a signal handler may call it.

use std::cell::RefCell;

use vm_runtime::sched::WaitQueue;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Args, Error, NativeModule, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, methods, raise,
};

use super::deadline_in;
use crate::collections::ring::{End, Ring};
use crate::time::to_seconds;

pub static MODULE: NativeModule = NativeModule {
    name: "_queue",
    doc: "The native part of `queue`.",
    functions: &[],
    types: &[&SIMPLE_QUEUE, &EMPTY],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// First in, first out, with no limit and no count of tasks.
    SIMPLE_QUEUE: SimpleQueue = "_queue.SimpleQueue", flags(SUBCLASSABLE, WEAKREF), members(METHODS);
    /// There is nothing to get.
    EMPTY: vm_runtime::Exception = "_queue.Empty", base(vm_runtime::exceptions::EXCEPTION),
        flags(SUBCLASSABLE, DICT);
}

#[derive(Default, Trace)]
pub struct SimpleQueue {
    items: RefCell<Ring>,
    getters: WaitQueue,
}

impl Payload for SimpleQueue {
    const NAME: &'static str = "_queue.SimpleQueue";
}

fn empty(vm: &Vm) -> Error {
    vm.error_from(&EMPTY, ())
}

impl SimpleQueue {
    fn pop(&self, vm: &Vm) -> Option<Value> {
        let mut items = self.items.borrow_mut();
        items.pop(End::Left).inspect(|_| items.trim(vm))
    }
}

#[methods(METHODS for SIMPLE_QUEUE)]
impl SimpleQueue {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, parameters: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, parameters)
    }

    /// Adds an item, which never has to wait.
    #[signature("(self, /, item, block=..., timeout=None)")]
    fn put(&self, vm: &Vm, item: &Value, _block: Option<&Value>, _timeout: Option<&Value>) -> Result<()> {
        self.put_nowait(vm, item)
    }

    /// Adds an item.
    #[signature("(self, /, item)")]
    fn put_nowait(&self, vm: &Vm, item: &Value) -> Result<()> {
        self.items.borrow_mut().push(vm, End::Right, item.clone())?;
        self.getters.wake_one(vm);
        Ok(())
    }

    /// Takes the oldest item. Raises Empty if none comes in time.
    #[signature("(self, /, block=True, timeout=None)")]
    fn get(&self, vm: &Vm, block: bool, timeout: Option<&Value>) -> Result<Value> {
        let deadline = match timeout.filter(|_| block).map(|timeout| to_seconds(vm, timeout)).transpose()? {
            Some(..0.0) => raise!(vm, VALUE_ERROR, "'timeout' must be a non-negative number"),
            seconds => seconds.map(|seconds| deadline_in(vm, seconds)).transpose()?,
        };
        loop {
            if let Some(item) = self.pop(vm) {
                return Ok(item);
            } else if !block || !self.getters.wait(vm, deadline)? {
                return self.get_nowait(vm);
            }
        }
    }

    /// Takes the oldest item, or raises Empty.
    fn get_nowait(&self, vm: &Vm) -> Result<Value> {
        self.pop(vm).ok_or_else(|| empty(vm))
    }

    /// How many items are waiting.
    fn qsize(&self) -> usize {
        self.items.borrow().len()
    }

    /// Whether no item is waiting.
    fn empty(&self) -> bool {
        self.qsize() == 0
    }
}
