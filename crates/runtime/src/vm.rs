//! The interpreter's state, from start to shutdown.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hasher};

use crate::dispatch::{CallStack, Pauser};
use crate::exceptions::MEMORY_ERROR;
use crate::heap::Heap;
use crate::host::Host;
use crate::interner::Interner;
use crate::limits::Meter;
use crate::value::{LookupCache, flag};
use crate::{
    Buf, Dict, Exception, Field, Generation, Limits, NativeModule, Payload, Ref, Result, Special, Tuple,
    Value, Weak, builtins,
};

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

pub struct Collector {
    pub enabled: Cell<bool>,
    /// Collects at every safe point, to shake out wrong counts and missing traces.
    pub constant: Cell<bool>,
    pub(crate) running: Cell<bool>,
    /// The young collections, the full ones, and the objects that each kind has freed.
    pub history: Cell<[usize; 4]>,
    pub observer: Cell<Option<Observer>>,
}

type Observer = fn(&Vm, Generation, crate::Stage) -> bool;

/// Everything that needs the heap is declared before it, and so is dropped first.
pub struct Vm {
    pub(crate) stack: CallStack,
    pub(crate) meter: Meter,
    pub(crate) pauser: Pauser,
    pub collector: Collector,
    /// Whether imports use `__pycache__`.
    pub caches_imports: Cell<bool>,
    pub(crate) interner: Interner,
    pub(crate) lookup_cache: LookupCache,
    /// Every class that a script has made.
    pub(crate) classes: RefCell<Buf<Weak>>,
    /// The containers whose `repr` is being made.
    pub(crate) repr_stack: RefCell<Vec<usize>>,
    pub(crate) importing: crate::import::InProgress,
    pub(crate) is_finalizing: Cell<bool>,
    pub(crate) switch_interval: Cell<f64>,
    /// What the embedding layer keeps. Every call from the host reads it, so it is not among the `states`.
    pub host_state: Field,
    modules: Field,
    sys: Field,
    builtins: Field,
    memory_error: Field,
    states: RefCell<Vec<(TypeId, Value)>>,
    last_serial: Cell<u64>,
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
            collector: Collector {
                enabled: Cell::new(true),
                constant: Cell::new(false),
                running: Cell::new(false),
                history: Cell::default(),
                observer: Cell::new(None),
            },
            caches_imports: Cell::new(true),
            interner: Interner::default(),
            lookup_cache: LookupCache::default(),
            classes: RefCell::default(),
            repr_stack: RefCell::default(),
            importing: <_>::default(),
            is_finalizing: Cell::new(false),
            switch_interval: Cell::new(0.005),
            host_state: Field::empty(),
            modules: Field::empty(),
            sys: Field::empty(),
            builtins: Field::empty(),
            memory_error: Field::empty(),
            states: RefCell::default(),
            last_serial: Cell::new(0),
            hasher: foldhash::fast::FixedState::with_seed(config.hash_seed),
            config,
            heap: Heap::new(),
        }
    }

    pub(crate) fn start(&self) -> Result<()> {
        self.memory_error.set(Exception::new(self, &MEMORY_ERROR, Tuple::empty())?);
        let modules = Dict::new(self)?;
        let builtins = builtins::MODULE.instantiate_with_room(self, crate::exceptions::ALL.len() + 8)?;
        modules.set_str(self, "builtins", builtins.clone())?;
        self.builtins.set(builtins.dict(self)?);
        self.modules.set(modules);
        self.set_limits(&self.config.limits);
        Ok(())
    }

    /// Releases everything, running finalizers. Only the first call does anything.
    pub fn shut_down(&self) {
        self.cancel_run();
        let Some(modules) = self.modules.get_as::<Dict>() else { return };
        self.enter(|| self.run_exit_functions(&modules));
        self.is_finalizing.set(true);
        self.enter(|| {
            self.tear_down_modules(&modules);
            drop(modules);
            self.release_roots();
            self.run_finalizers();
            // Finalizers can make more garbage, and could go on doing so for ever.
            for _ in 0..8 {
                self.release_roots();
                if self.collect_garbage(Generation::All) == 0 {
                    break;
                }
            }
        });
        self.release_roots();
        self.memory_error.take();
        self.classes.take();
        self.stack.clear();
        self.lookup_cache.clear();
        self.interner.clear();
        // It is too late to run these, and they must be gone before the heap is. Releasing one can queue more.
        while let Some(object) = { self.heap.awaiting_finalizer.borrow_mut().pop() } {
            object.counted_header().inspect(|header| header.set(flag::FINALIZED, true));
        }
    }

    /// A finalizer can make some of these again, as when it prints a warning.
    fn release_roots(&self) {
        for root in [&self.modules, &self.sys, &self.builtins, &self.host_state] {
            root.take();
        }
        drop(self.states.take());
    }

    fn run_exit_functions(&self, modules: &Dict) {
        if let Some(atexit) = self.intern("atexit").ok().and_then(|name| modules.get_name(self, &name)) {
            _ = self.call_method(&atexit, "_run_exitfuncs", []);
        }
    }

    /// Lets go of the scripts' modules while the library that their finalizers use is still whole.
    fn tear_down_modules(&self, modules: &Dict) {
        let main = modules.remove(self, crate::names::__main__.as_value()).ok().flatten();
        // Functions tie the globals into a cycle, whose finalizers would otherwise run in no useful order.
        if let Some(globals) = main.and_then(|main| main.instance_dict(self).ok().flatten()) {
            let is_unfinalized =
                |value: &Value| value.counted_header().is_some_and(|header| !header.has(flag::FINALIZED));
            let is_only_here =
                |value: &Value| value.reference_count() == Some(2) && !value.class().is_builtin();
            globals
                .items()
                .filter(|(_, it)| is_only_here(it) && is_unfinalized(it))
                .for_each(|(_, value)| self.finalize(&value));
        }
        let is_script = |module: &Value| module.own_attribute(self, &crate::names::__file__).is_some();
        for (name, _) in modules.items().filter(|(_, module)| is_script(module)) {
            _ = modules.remove(self, &name);
        }
        self.run_finalizers();
        self.collect_garbage(Generation::All);
        _ = self.tidy_up(|| self.flush_standard_streams());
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

    /// Writes out what is waiting in `sys.stdout` and `sys.stderr`, and in the streams that they began as.
    pub fn flush_standard_streams(&self) -> Result<()> {
        let Some(sys) = self.sys.get_as::<Dict>() else { return Ok(()) };
        let mut outcome = Ok(());
        for name in ["stdout", "__stdout__", "stderr", "__stderr__"] {
            let Some(stream) = sys.get_name(self, &self.intern(name)?) else { continue };
            let is_closed =
                self.try_attr(&stream, "closed")?.is_some_and(|closed| closed.as_bool() == Some(true));
            if !is_closed && self.try_get_attr(&stream, &crate::names::flush)?.is_some() {
                outcome = outcome.and(crate::io::flush(self, &stream));
            }
        }
        outcome
    }

    /// Leaves nothing undone that the host's call has caused. Fails if the script has been halted.
    #[inline]
    pub fn end_call(&self) -> Result<()> {
        if !self.heap.awaiting_finalizer.borrow().is_empty() {
            self.run_finalizers();
        }
        self.check_running()?;
        if self.config.buffers_output { self.flush_standard_streams() } else { Ok(()) }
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
        spare.traceback.take();
        spare
    }

    /// A number that this interpreter has not handed out before, and never zero.
    pub(crate) fn next_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.last_serial.get()
    }

    /// The hash of a `str` or `bytes`, seeded so that a script's input cannot choose collisions.
    #[inline]
    pub fn hash_bytes(&self, bytes: &[u8]) -> i64 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(bytes);
        // One bit narrower than an immediate integer, and never the reserved -1.
        let hash = hasher.finish() as i64 >> 2;
        if bytes.is_empty() || hash == -1 { 0 } else { hash }
    }

    #[inline]
    pub(crate) fn housekeeping_due(&self) -> bool {
        !self.heap.awaiting_finalizer.borrow().is_empty() || self.collection_due().is_some()
    }

    #[inline]
    fn collection_due(&self) -> Option<Generation> {
        let due = self.heap.collection_due().or(self.collector.constant.get().then_some(Generation::All));
        due.filter(|_| self.collector.enabled.get() && !self.collector.running.get())
    }

    /// Checks the limits, then runs due finalizers and collections. Script code may run.
    #[cold]
    #[inline(never)]
    pub fn safe_point(&self) -> Result<()> {
        self.check_limits(true)?;
        self.do_housekeeping();
        if self.halted().is_some() { self.check_limits(true) } else { Ok(()) }
    }

    /// Runs due finalizers and collections.
    #[cold]
    #[inline(never)]
    pub(crate) fn do_housekeeping(&self) {
        self.run_finalizers();
        if let Some(generation) = self.collection_due() {
            self.collect_garbage(generation);
        }
        if self.collector.constant.get() {
            self.heap.request_safe_point();
        }
    }

    /// Pays one tick, at a place where script code may run.
    #[inline(always)]
    pub fn tick(&self) -> Result<()> {
        self.heap.ticks.set(self.heap.ticks.get().wrapping_sub(1));
        if self.heap.ticks.get() < 0 { self.safe_point() } else { Ok(()) }
    }

    /// Runs `__del__` for the objects that have died. What each held is dealt with before the next.
    pub(crate) fn run_finalizers(&self) {
        let mut pending = Vec::new();
        loop {
            pending.extend(self.heap.awaiting_finalizer.borrow_mut().drain(..).rev());
            let Some(object) = pending.pop() else { return };
            match crate::WeakReference::due_callback(&object) {
                None => self.finalize(&object),
                Some(_) if self.halted().is_some() => {}
                Some(callback) => {
                    if let Err(error) = self.call(&callback, [&object]) {
                        self.report_unraisable(error, "while calling weakref callback", &callback);
                    }
                }
            }
        }
    }

    pub(crate) fn finalize(&self, object: &Value) {
        if let Some(header) = object.counted_header() {
            header.set(flag::FINALIZED, true);
        }
        if self.halted().is_some() {
            self.tidy_up(|| crate::io::salvage(self, object));
        } else if let Some(method) = object.special(Special::Del)
            && let Err(error) = self.invoke(&method, [object])
        {
            self.report_unraisable(error, "while calling deallocator", &method);
        }
    }
}
