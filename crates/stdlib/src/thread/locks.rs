//! `Lock` and `RLock`.
//!
//! A halt unwinds threads without running their `__exit__` or `finally` code. So that the interpreter stays usable,
//! a lock that was taken for the length of a block counts as released once there has been a halt.

use std::cell::Cell;

use vm_runtime::sched::{self, Ident};
use vm_runtime::{Args, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, methods, raise};

use super::deadline_in;
use crate::time::to_seconds;

builtin_type! {
    /// A lock that can be held once. Any thread may release it.
    LOCK: Lock = "_thread.lock", flags(WEAKREF), members(LOCK_METHODS);
    /// A lock that its holder can take again.
    RLOCK: RLock = "_thread.RLock", flags(SUBCLASSABLE, WEAKREF), members(RLOCK_METHODS);
}

#[derive(Default, Trace)]
pub struct Lock {
    raw: sched::Lock,
    /// The count of halts when a block took it.
    scope: Cell<Option<u64>>,
}

impl Payload for Lock {
    const NAME: &'static str = "_thread.lock";
}

/// How long an `acquire` may wait.
#[derive(Clone, Copy)]
enum Patience {
    Endless,
    Seconds(f64),
}

impl Patience {
    #[inline]
    fn of(vm: &Vm, blocking: bool, timeout: Option<&Value>) -> Result<Self> {
        match timeout.map_or(Ok(-1.0), |timeout| to_seconds(vm, timeout))? {
            -1.0 => Ok(if blocking { Self::Endless } else { Self::Seconds(0.0) }),
            _ if !blocking => raise!(vm, VALUE_ERROR, "can't specify a timeout for a non-blocking call"),
            ..0.0 => raise!(vm, VALUE_ERROR, "timeout value must be a non-negative number"),
            seconds => deadline_in(vm, seconds).map(|_| Self::Seconds(seconds)),
        }
    }
}

impl Lock {
    #[inline]
    pub(super) fn holder(&self, vm: &Vm) -> Option<Ident> {
        let holder = self.raw.holder()?;
        if self.scope.get().is_some_and(|halts| halts != sched::halt_count(vm)) {
            self.raw.release(vm);
            return None;
        }
        Some(holder)
    }

    #[inline]
    fn take(&self, vm: &Vm, patience: Patience, is_scoped: bool) -> Result<bool> {
        self.holder(vm);
        let is_taken = match patience {
            Patience::Endless => self.raw.acquire(vm, None)?,
            Patience::Seconds(0.0) => self.raw.try_acquire(vm),
            Patience::Seconds(seconds) => self.raw.acquire(vm, Some(deadline_in(vm, seconds)?))?,
        };
        if is_taken {
            self.scope.set(is_scoped.then(|| sched::halt_count(vm)));
        }
        Ok(is_taken)
    }
}

fn describe(vm: &Vm, this: &Value, is_locked: bool, details: &str) -> String {
    let state = if is_locked { "locked" } else { "unlocked" };
    format!("<{state} {} object{details} at {:#x}>", this.type_name(), vm.id(this))
}

#[methods(LOCK_METHODS for LOCK)]
impl Lock {
    fn __new__(class: &Ref<Type>, vm: &Vm) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    /// Takes the lock, and says whether that worked.
    #[name("acquire")]
    #[name("acquire_lock")]
    #[signature("(self, /, blocking=True, timeout=...)")]
    fn acquire(&self, vm: &Vm, blocking: bool, timeout: Option<&Value>) -> Result<bool> {
        self.take(vm, Patience::of(vm, blocking, timeout)?, false)
    }

    /// Frees the lock.
    #[name("release")]
    #[name("release_lock")]
    pub(super) fn release(&self, vm: &Vm) -> Result<()> {
        if self.raw.holder().is_none() {
            raise!(vm, RUNTIME_ERROR, "release unlocked lock");
        }
        self.raw.release(vm);
        Ok(())
    }

    /// Whether the lock is held.
    #[name("locked")]
    #[name("locked_lock")]
    fn locked(&self, vm: &Vm) -> bool {
        self.holder(vm).is_some()
    }

    pub(super) fn __enter__(&self, vm: &Vm) -> Result<bool> {
        self.take(vm, Patience::Endless, true)
    }

    fn __exit__(&self, vm: &Vm, _: Args) -> Result<()> {
        self.release(vm)
    }

    /// Frees the lock in the child of a fork, where its holder may be gone.
    fn _at_fork_reinit(&self, vm: &Vm) {
        self.raw.release(vm);
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        describe(vm, this.as_value(), this.locked(vm), "")
    }
}

#[derive(Default, Trace)]
pub struct RLock {
    lock: Lock,
    /// Means nothing while the lock is free.
    depth: Cell<u64>,
}

impl Payload for RLock {
    const NAME: &'static str = "_thread.RLock";
}

impl RLock {
    #[inline]
    fn take(&self, vm: &Vm, patience: Patience) -> Result<bool> {
        if self._is_owned(vm) {
            self.depth.update(|depth| depth.saturating_add(1));
        } else if self.lock.take(vm, patience, true)? {
            self.depth.set(1);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    #[inline]
    fn require_owner(&self, vm: &Vm) -> Result<()> {
        if self._is_owned(vm) { Ok(()) } else { raise!(vm, RUNTIME_ERROR, "cannot release un-acquired lock") }
    }
}

#[methods(RLOCK_METHODS for RLOCK)]
impl RLock {
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Self>> {
        if !args.values().is_empty() && class.is(&RLOCK) {
            let message = "Passing arguments to RLock is deprecated and will be removed in 3.15";
            vm_runtime::report::warn(vm, &vm_runtime::exceptions::DEPRECATION_WARNING, message)?;
        }
        vm.alloc_instance(class, Self::default())
    }

    /// Takes the lock, or takes it once more, and says whether that worked.
    #[signature("(self, /, blocking=True, timeout=...)")]
    fn acquire(&self, vm: &Vm, blocking: bool, timeout: Option<&Value>) -> Result<bool> {
        self.take(vm, Patience::of(vm, blocking, timeout)?)
    }

    /// Undoes one `acquire`.
    pub(super) fn release(&self, vm: &Vm) -> Result<()> {
        self.require_owner(vm)?;
        self.depth.update(|depth| depth.saturating_sub(1));
        if self.depth.get() == 0 { self.lock.release(vm) } else { Ok(()) }
    }

    /// Whether any thread holds the lock.
    fn locked(&self, vm: &Vm) -> bool {
        self.lock.locked(vm)
    }

    pub(super) fn __enter__(&self, vm: &Vm) -> Result<bool> {
        self.take(vm, Patience::Endless)
    }

    fn __exit__(&self, vm: &Vm, _: Args) -> Result<()> {
        self.release(vm)
    }

    /// Whether the current thread holds the lock.
    pub(super) fn _is_owned(&self, vm: &Vm) -> bool {
        self.lock.holder(vm) == Some(sched::current_ident(vm))
    }

    /// How many times the current thread holds the lock.
    fn _recursion_count(&self, vm: &Vm) -> u64 {
        if self._is_owned(vm) { self.depth.get() } else { 0 }
    }

    /// Frees the lock however deep it is held, and gives what `_acquire_restore` needs.
    pub(super) fn _release_save(&self, vm: &Vm) -> Result<u64> {
        self.require_owner(vm)?;
        self.lock.release(vm).map(|()| self.depth.get())
    }

    /// Undoes `_release_save`.
    pub(super) fn _acquire_restore(&self, vm: &Vm, depth: i64) -> Result<()> {
        self.lock.__enter__(vm).map(|_| self.depth.set(depth.max(1) as u64))
    }

    /// Frees the lock in the child of a fork, where its holder may be gone.
    fn _at_fork_reinit(&self, vm: &Vm) {
        self.lock._at_fork_reinit(vm);
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        let (owner, count) = this.lock.holder(vm).map_or((0, 0), |holder| (holder, this.depth.get()));
        describe(vm, this.as_value(), count > 0, &format!(" owner={owner} count={count}"))
    }
}
