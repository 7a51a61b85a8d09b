//! The interpreter's state, from start to shutdown.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hasher};

use crate::engine::{Caches, CallStack};
use crate::heap::Heap;
use crate::host::Host;
use crate::interner::Interner;
use crate::sched::collection::Collector;
use crate::sched::limits::Meter;
use crate::sched::{Pauser, Scheduler, housekeeping};
use crate::{Dict, Exception, Field, Limits, NativeModule, Payload, Ref, Result, Value};

pub struct Config {
    pub host: Box<dyn Host>,
    pub limits: Limits,
    /// Seeds the hashes of `str` and `bytes`.
    pub hash_seed: u64,
    /// Whether standard output is held until there is a block of it, or the host's call ends.
    pub buffers_output: bool,
    pub native_modules: &'static [&'static NativeModule],
    pub frozen_modules: &'static [crate::FrozenModule],
}

/// Everything that needs the heap is declared before it, and so is dropped first.
pub struct Vm {
    pub(crate) stack: CallStack,
    pub(crate) meter: Meter,
    pub(crate) pauser: Pauser,
    pub(crate) sched: Scheduler,
    pub collector: Collector,
    /// Whether imports use `__pycache__`.
    pub caches_imports: Cell<bool>,
    pub(crate) interner: Interner,
    pub(crate) caches: Caches,
    pub(crate) tracing: crate::tracing::Tracing,
    /// The containers whose `repr` is being made.
    pub(crate) repr_stack: RefCell<Vec<usize>>,
    pub(crate) importing: crate::import::InProgress,
    pub(crate) is_finalizing: Cell<bool>,
    /// Set at the very end, after which no script code runs.
    pub(crate) is_past_finalizers: Cell<bool>,
    /// What the embedding layer keeps. Every call from the host reads it, so it is not among the `states`.
    pub host_state: Field,
    pub(crate) modules: Field,
    pub(crate) sys: Field,
    pub(crate) builtins: Field,
    pub(crate) memory_error: Field,
    pub(crate) states: RefCell<Vec<(TypeId, Value)>>,
    hasher: foldhash::fast::FixedState,
    pub(crate) config: Config,
    pub(crate) heap: Heap,
}

impl Vm {
    pub(crate) fn new(config: Config) -> Self {
        Self {
            stack: CallStack::default(),
            meter: Meter::default(),
            pauser: Pauser::default(),
            sched: Scheduler::default(),
            collector: Collector::default(),
            caches_imports: Cell::new(true),
            interner: Interner::default(),
            caches: Caches::default(),
            tracing: <_>::default(),
            repr_stack: RefCell::default(),
            importing: <_>::default(),
            is_finalizing: Cell::new(false),
            is_past_finalizers: Cell::new(false),
            host_state: Field::empty(),
            modules: Field::empty(),
            sys: Field::empty(),
            builtins: Field::empty(),
            memory_error: Field::empty(),
            states: RefCell::default(),
            hasher: foldhash::fast::FixedState::with_seed(config.hash_seed),
            config,
            heap: Heap::new(),
        }
    }

    pub fn host(&self) -> &dyn Host {
        &*self.config.host
    }

    /// `sys.modules`.
    pub fn modules(&self) -> Result<Ref<Dict>> {
        self.modules.get_as().map_or_else(|| Dict::new(self), Ok)
    }

    /// The namespace of the `sys` module, which is made when it is first needed.
    pub fn sys(&self) -> Result<Ref<Dict>> {
        if let Some(namespace) = self.sys.get_as() {
            return Ok(namespace);
        }
        let module = crate::sys::MODULE.instantiate(self)?;
        self.sys.set(module.dict(self)?);
        self.modules()?.set_str(self, "sys", &module)?;
        module.dict(self)
    }

    /// The namespace of the `builtins` module.
    pub fn builtins(&self) -> Result<Ref<Dict>> {
        self.builtins.get_as().map_or_else(|| Dict::new(self), Ok)
    }

    /// This interpreter's one `T`, made on first use. It is how a module keeps state.
    #[inline]
    pub fn state<T: Payload>(&self, make: impl FnOnce() -> Result<Ref<T>>) -> Result<Ref<T>> {
        if let Some(found) = self.existing_state() {
            return Ok(found);
        }
        let made = make()?;
        self.states.borrow_mut().push((TypeId::of::<T>(), made.to_value()));
        Ok(made)
    }

    #[inline]
    pub fn existing_state<T: Payload>(&self) -> Option<Ref<T>> {
        self.states.borrow().iter().find(|(id, _)| *id == TypeId::of::<T>())?.1.downcast().cloned()
    }

    /// Raised when there is no memory left even for a new `MemoryError`.
    pub(crate) fn spare_memory_error(&self) -> Ref<Exception> {
        let spare = self.memory_error.get_as::<Exception>().expect("it is kept from start to shutdown");
        spare.traceback(self).take();
        spare
    }

    /// The hash of a `str` or `bytes`, seeded so that a script's input cannot choose collisions.
    #[inline]
    pub fn hash_bytes(&self, bytes: &[u8]) -> i64 {
        if let [byte] = *bytes {
            return self.hash_byte(byte);
        }
        let mut hasher = self.hasher.build_hasher();
        hasher.write(bytes);
        // One bit narrower than an immediate integer, and never the reserved -1.
        let hash = hasher.finish() as i64 >> 2;
        if bytes.is_empty() || hash == -1 { 0 } else { hash }
    }

    /// `hash_bytes` of one byte, whose object is immortal and so cannot store it. No two share their low bits.
    #[inline(always)]
    pub(crate) fn hash_byte(&self, byte: u8) -> i64 {
        const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
        let seed = self.config.hash_seed.wrapping_mul(SCATTER).rotate_left(32);
        (seed.wrapping_add(byte.into()).wrapping_mul(SCATTER) << 3 >> 3) as i64
    }

    /// Pays one tick, at a place where script code may run.
    #[inline(always)]
    pub fn tick(&self) -> Result<()> {
        self.heap.ticks.set(self.heap.ticks.get().wrapping_sub(1));
        if self.heap.ticks.get() < 0 { housekeeping::safe_point(self) } else { Ok(()) }
    }
}
