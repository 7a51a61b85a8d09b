//! `_thread`: starting threads, and what `threading` and `queue` are built on.

mod local;
mod locks;
pub mod queue;
mod signalling;

use std::cell::Cell;
use std::time::Duration;

use vm_runtime::exceptions::{RUNTIME_ERROR, SYSTEM_EXIT};
use vm_runtime::sched::{self, Deadline, Ident, signals};
use vm_runtime::{
    Dict, NativeModule, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
};

use crate::time::to_seconds;

const TIMEOUT_MAX: f64 = 9_223_372_036.0;
const STACK_SIZES: std::ops::RangeInclusive<i64> = 32 << 10..=1 << 32;

pub static MODULE: NativeModule = NativeModule {
    name: "_thread",
    doc: "The primitives under `threading`.",
    functions: &[&FUNCTIONS],
    types: &[&locks::LOCK, &locks::RLOCK, &local::LOCAL, &signalling::CONDITION, &signalling::EVENT, &HANDLE],
    populate: |vm, namespace| {
        namespace.set_str(vm, "TIMEOUT_MAX", TIMEOUT_MAX)?;
        namespace.set_str(vm, "LockType", locks::LOCK.to_value())?;
        namespace.set_str(vm, "error", RUNTIME_ERROR.to_value())
    },
};

/// The moment that is so many seconds away, or now if they are negative.
pub fn deadline_in(vm: &Vm, seconds: f64) -> Result<Deadline> {
    if seconds > TIMEOUT_MAX {
        raise!(vm, OVERFLOW_ERROR, "timestamp out of range for platform time_t");
    }
    Ok(Deadline::after(vm, Duration::try_from_secs_f64(seconds).unwrap_or_default()))
}

/// For a `timeout` argument that may be left out.
fn deadline_for(vm: &Vm, timeout: Option<&Value>) -> Result<Option<Deadline>> {
    timeout.map(|timeout| deadline_in(vm, to_seconds(vm, timeout)?)).transpose()
}

builtin_type! {
    /// Stands for a thread, from before it starts until after it has ended.
    HANDLE: Handle = "_thread._ThreadHandle", members(HANDLE_METHODS);
    STACK_SIZE: StackSize = "_thread.stack_size";
}

#[derive(Default, Trace)]
struct StackSize(Cell<usize>);

impl Payload for StackSize {
    const NAME: &'static str = "_thread.stack_size";
}

fn stack_size(vm: &Vm) -> Result<Ref<StackSize>> {
    vm.state(|| vm.alloc(&STACK_SIZE, StackSize::default()))
}

/// Holds zero until the thread starts.
#[derive(Default, Trace)]
struct Handle(Cell<Ident>);

impl Payload for Handle {
    const NAME: &'static str = "_thread._ThreadHandle";
}

#[methods(HANDLE_METHODS for HANDLE)]
impl Handle {
    fn __new__(class: &Ref<Type>, vm: &Vm) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[getter]
    fn ident(&self) -> u64 {
        self.0.get()
    }

    /// Whether the thread has started and ended.
    fn is_done(&self, vm: &Vm) -> bool {
        self.0.get() != 0 && !sched::is_alive(vm, self.0.get())
    }

    /// Waits for the thread to end.
    #[signature("(self, timeout=None, /)")]
    fn join(&self, vm: &Vm, timeout: Option<&Value>) -> Result<()> {
        if self.0.get() == 0 {
            raise!(vm, RUNTIME_ERROR, "thread not started");
        }
        sched::join(vm, self.0.get(), deadline_for(vm, timeout)?).map(drop)
    }

    /// Gives the thread a turn now.
    fn _give_way(&self, vm: &Vm) -> Result<()> {
        sched::yield_to(vm, self.0.get())
    }
}

fn start(vm: &Vm, function: &Value, args: Ref<Tuple>, keywords: Ref<Dict>) -> Result<Ident> {
    if !function.is_callable() {
        raise!(vm, TYPE_ERROR, "first arg must be callable");
    }
    sched::spawn(vm, function.clone(), args, keywords, stack_size(vm)?.0.get())
}

struct Functions;

#[methods(FUNCTIONS for "_thread")]
impl Functions {
    /// Calls a function in a new thread, and returns that thread's ident.
    #[name("start_new_thread")]
    #[name("start_new")]
    fn start_new_thread(vm: &Vm, function: &Value, args: &Value, kwargs: Option<&Value>) -> Result<u64> {
        let Some(args) = args.downcast::<Tuple>() else { raise!(vm, TYPE_ERROR, "2nd arg must be a tuple") };
        let keywords = match kwargs.map(Value::downcast::<Dict>) {
            None => Dict::new(vm)?,
            Some(Some(keywords)) => keywords.copy(vm)?,
            Some(None) => raise!(vm, TYPE_ERROR, "optional 3rd arg must be a dictionary"),
        };
        start(vm, function, args.clone(), keywords)
    }

    /// Calls a function in a new thread, and returns the handle for that.
    #[signature("(function, handle=None)")]
    fn start_joinable_thread(vm: &Vm, function: &Value, handle: Option<&Ref<Handle>>) -> Result<Ref<Handle>> {
        let handle = handle.cloned().map_or_else(|| vm.alloc(&HANDLE, Handle::default()), Ok)?;
        if handle.0.get() != 0 {
            raise!(vm, RUNTIME_ERROR, "thread already started");
        }
        handle.0.set(start(vm, function, Tuple::empty(), Dict::new(vm)?)?);
        Ok(handle)
    }

    /// A handle for a thread that is running already.
    fn _handle_of(vm: &Vm, ident: i64) -> Result<Ref<Handle>> {
        vm.alloc(&HANDLE, Handle(Cell::new(ident as Ident)))
    }

    /// A new lock.
    #[name("allocate_lock")]
    #[name("allocate")]
    fn allocate_lock(vm: &Vm) -> Result<Value> {
        vm.call(locks::LOCK.as_value(), [])
    }

    /// The number of the current thread, which is never zero and is never used again.
    fn get_ident(vm: &Vm) -> u64 {
        sched::current_ident(vm)
    }

    /// A number for the current thread. For the main one it is the process's, and the system knows no others.
    fn get_native_id(vm: &Vm) -> u64 {
        const BEYOND_PROCESSES: u64 = 1 << 22;
        match sched::current_ident(vm) {
            ident if ident == sched::main_ident(vm) => vm.host().identity().process.max(1).into(),
            ident => BEYOND_PROCESSES + ident,
        }
    }

    fn _get_main_thread_ident(vm: &Vm) -> u64 {
        sched::main_ident(vm)
    }

    /// How many threads are running, apart from the main one.
    fn _count(vm: &Vm) -> usize {
        sched::thread_count(vm) - 1
    }

    /// Raises SystemExit, which ends a thread quietly.
    #[name("exit")]
    #[name("exit_thread")]
    fn exit(vm: &Vm) -> Result<()> {
        Err(vm.error_from(&SYSTEM_EXIT, ()))
    }

    /// Has the main thread run its handler for a signal, as if that had arrived.
    #[signature("(signum=2, /)")]
    fn interrupt_main(vm: &Vm, signum: i64) -> Result<()> {
        let Ok(number @ 1..=64) = u32::try_from(signum) else {
            raise!(vm, VALUE_ERROR, "signal number out of range");
        };
        signals::simulate(vm, number);
        sched::run_signal_handlers(vm)
    }

    /// Sets the least size of the stacks of new threads, and returns the old one. Zero is the default.
    #[signature("(size=0, /)")]
    fn stack_size(vm: &Vm, size: i64) -> Result<usize> {
        if size < 0 {
            raise!(vm, VALUE_ERROR, "size must be 0 or a positive value");
        } else if size != 0 && !STACK_SIZES.contains(&size) {
            raise!(vm, VALUE_ERROR, "size not valid: {size} bytes");
        }
        Ok(stack_size(vm)?.0.replace(size as usize))
    }

    /// Keeps `value` in a dict under the current thread's ident, until that thread ends.
    fn _keep(vm: &Vm, store: &Ref<Dict>, value: &Value) -> Result<()> {
        local::keep(vm, store, value.clone())
    }

    /// Waits until the time is up or this thread is nudged.
    #[signature("(timeout=None, /)")]
    fn _doze(vm: &Vm, timeout: Option<&Value>) -> Result<()> {
        sched::select(vm, &[], deadline_for(vm, timeout)?).map(drop)
    }

    /// Ends a thread's doze, or its wait in the `select` module, or else its next. False takes that back.
    fn _nudge(vm: &Vm, ident: i64, is_nudged: bool) {
        sched::nudge(vm, ident as Ident, is_nudged);
    }
}
