//! The cores of `Condition` and `Event`. Each must look and begin to wait in one step, which Python code cannot.

use std::cell::Cell;

use vm_runtime::sched::WaitQueue;
use vm_runtime::{
    Args, Field, IntoValue, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, error, methods, raise,
};

use super::deadline_for;
use super::locks::{Lock, RLock};

builtin_type! {
    /// Lets threads wait, under a lock, until they are notified.
    CONDITION: Condition = "_thread._Condition", flags(SUBCLASSABLE), members(CONDITION_METHODS);
    /// A flag that threads can wait for.
    EVENT: Event = "_thread._Event", flags(SUBCLASSABLE), members(EVENT_METHODS);
}

#[derive(Default, Trace)]
pub struct Condition {
    lock: Field,
    waiters: WaitQueue,
}

impl Payload for Condition {
    const NAME: &'static str = "_thread._Condition";
}

/// Whether the current thread holds a lock of any kind, as far as that kind can tell.
fn is_held(vm: &Vm, lock: &Value) -> Result<bool> {
    if let Some(lock) = lock.downcast::<Lock>() {
        return Ok(lock.holder(vm).is_some());
    } else if let Some(lock) = lock.downcast_exact::<RLock>() {
        return Ok(lock._is_owned(vm));
    } else if let Some(is_owned) = vm.try_attr(lock, "_is_owned")? {
        return vm.truth(&vm.call(&is_owned, [])?);
    }
    let was_free = vm.truth(&vm.call_method(lock, "acquire", [&Value::FALSE])?)?;
    if was_free {
        vm.call_method(lock, "release", [])?;
    }
    Ok(!was_free)
}

/// Frees a lock wholly, and gives what `take_back` needs.
fn give_up(vm: &Vm, lock: &Value) -> Result<Option<Value>> {
    if let Some(lock) = lock.downcast::<Lock>() {
        lock.release(vm).map(|()| None)
    } else if let Some(lock) = lock.downcast_exact::<RLock>() {
        lock._release_save(vm).into_value(vm).map(Some)
    } else if let Some(release) = vm.try_attr(lock, "_release_save")? {
        vm.call(&release, []).map(Some)
    } else {
        vm.call_method(lock, "release", []).map(|_| None)
    }
}

fn take_back(vm: &Vm, lock: &Value, saved: Option<Value>) -> Result<()> {
    match (lock.downcast::<Lock>(), lock.downcast_exact::<RLock>(), saved) {
        (Some(lock), ..) => lock.__enter__(vm).map(drop),
        (_, Some(lock), Some(depth)) => lock._acquire_restore(vm, vm.to_i64(&depth)?),
        (.., Some(saved)) => vm.call_method(lock, "_acquire_restore", [&saved]).map(drop),
        _ => vm.call_method(lock, "acquire", []).map(drop),
    }
}

#[methods(CONDITION_METHODS for CONDITION)]
impl Condition {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[getter]
    fn _lock(&self, vm: &Vm) -> Result<Value> {
        self.lock.get().ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "the condition has no lock yet"))
    }

    #[setter]
    #[allow(non_snake_case)]
    fn set__lock(&self, lock: &Value) {
        self.lock.set(lock.clone());
    }

    fn __enter__(&self, vm: &Vm) -> Result<Value> {
        let lock = self._lock(vm)?;
        match (lock.downcast::<Lock>(), lock.downcast_exact::<RLock>()) {
            (Some(lock), _) => lock.__enter__(vm).map(Value::from),
            (_, Some(lock)) => lock.__enter__(vm).map(Value::from),
            _ => vm.call_method(&lock, "__enter__", []),
        }
    }

    fn __exit__(&self, vm: &Vm, exception: Args) -> Result<Value> {
        let lock = self._lock(vm)?;
        match (lock.downcast::<Lock>(), lock.downcast_exact::<RLock>()) {
            (Some(lock), _) => lock.release(vm).into_value(vm),
            (_, Some(lock)) => lock.release(vm).into_value(vm),
            _ => vm.call_with(&vm.attr(&lock, "__exit__")?, exception),
        }
    }

    fn _is_owned(&self, vm: &Vm) -> Result<bool> {
        is_held(vm, &self._lock(vm)?)
    }

    /// How many threads are waiting.
    fn _waiting(&self) -> usize {
        self.waiters.len()
    }

    /// Frees the lock, waits to be notified, and takes the lock again. False if the time ran out.
    #[signature("(self, /, timeout=None)")]
    fn wait(&self, vm: &Vm, timeout: Option<&Value>) -> Result<bool> {
        let (deadline, lock) = (deadline_for(vm, timeout)?, self._lock(vm)?);
        if !is_held(vm, &lock)? {
            raise!(vm, RUNTIME_ERROR, "cannot wait on un-acquired lock");
        }
        let mut saved = None;
        let outcome =
            self.waiters.wait_after(vm, deadline, &mut || give_up(vm, &lock).map(|it| saved = Some(it)));
        saved.filter(|_| vm.halted().is_none()).map_or(Ok(()), |saved| take_back(vm, &lock, saved))?;
        outcome
    }

    /// Wakes at most `n` of the threads that are waiting.
    #[signature("(self, /, n=1)")]
    fn notify(&self, vm: &Vm, n: i64) -> Result<()> {
        if !self._is_owned(vm)? {
            raise!(vm, RUNTIME_ERROR, "cannot notify on un-acquired lock");
        }
        (0..n).all(|_| self.waiters.wake_one(vm));
        Ok(())
    }

    /// Wakes all the threads that are waiting.
    fn notify_all(&self, vm: &Vm) -> Result<()> {
        self.notify(vm, i64::MAX)
    }
}

#[derive(Default, Trace)]
pub struct Event {
    is_set: Cell<bool>,
    waiters: WaitQueue,
}

impl Payload for Event {
    const NAME: &'static str = "_thread._Event";
}

#[methods(EVENT_METHODS for EVENT)]
impl Event {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    /// Whether the flag is up.
    fn is_set(&self) -> bool {
        self.is_set.get()
    }

    /// Raises the flag, and wakes the threads that are waiting for it.
    fn set(&self, vm: &Vm) {
        self.is_set.set(true);
        self.waiters.wake_all(vm);
    }

    /// Lowers the flag.
    fn clear(&self) {
        self.is_set.set(false);
    }

    /// Waits for the flag to be raised. False if the time ran out.
    #[signature("(self, /, timeout=None)")]
    fn wait(&self, vm: &Vm, timeout: Option<&Value>) -> Result<bool> {
        let deadline = deadline_for(vm, timeout)?;
        Ok(self.is_set.get() || self.waiters.wait(vm, deadline)?)
    }
}
