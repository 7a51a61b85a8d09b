//! `_asyncio`: futures, tasks, and the queue of callbacks that a loop runs. What is seldom needed, such as describing
//! them, is left to the `asyncio` package.

mod dispatch;
mod future;
mod task;

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Buf, Error, Field, Named, NativeModule, Payload, Ref, Reservation, Result, Str, Trace, Value, Vm, Weak,
    builtin_type, methods, raise, sched,
};

use future::Future;

pub static MODULE: NativeModule = NativeModule {
    name: "_asyncio",
    doc: "The native parts of asyncio.",
    functions: &[&FUNCTIONS],
    types: &[&future::FUTURE, &task::TASK, &dispatch::HANDLE, &dispatch::DISPATCHER],
    populate: |vm, _| {
        // The package may be being imported anew, with other classes.
        vm.existing_state::<Shared>().inspect(|it| _ = (it.handle_class.take(), it.cancelled_class.take()));
        Ok(())
    },
};

builtin_type! {
    SHARED: Shared = "_asyncio.shared";
}

/// About what the heap keeps, uncounted, for an object that is weakly referenced.
const WEAK_SIZE: usize = 128;

/// What all loops of an interpreter have in common.
#[derive(Trace)]
struct Shared {
    /// The tasks that may be unfinished and the futures whose exceptions may be unheeded, the oldest first.
    watched: RefCell<Buf<Weak>>,
    watched_memory: RefCell<Option<Reservation>>,
    /// The eager tasks that are in their first step. Most finish there, and so never need a weak reference.
    starting: RefCell<Buf<Ref<Future>>>,
    tasks_numbered: Cell<usize>,
    /// Classes that are written in Python, once they have been needed.
    handle_class: Field,
    cancelled_class: Field,
    step: Value,
    wake_up: Value,
    call_soon: Overridable,
    run_handle: Overridable,
}

impl Payload for Shared {
    const NAME: &'static str = "_asyncio.shared";
}

/// A native method that is bypassed for speed, unless a script has put another in its place.
#[derive(Trace)]
struct Overridable {
    name: Ref<Str>,
    native: Value,
}

impl Overridable {
    fn of(vm: &Vm, class: &Value, name: &str) -> Result<Self> {
        Ok(Self { name: vm.intern(name)?, native: vm.attr(class, name)? })
    }

    fn is_intact(&self, vm: &Vm, object: &Value) -> bool {
        object.class().lookup(vm, &self.name).is_some_and(|it| it.is(&self.native))
            && object.own_attribute(vm, &self.name).is_none()
    }
}

#[inline(never)]
fn shared(vm: &Vm) -> Result<Ref<Shared>> {
    vm.state(|| {
        let shared = Shared {
            watched: RefCell::default(),
            watched_memory: RefCell::default(),
            starting: RefCell::default(),
            tasks_numbered: Cell::new(0),
            handle_class: Field::empty(),
            cancelled_class: Field::empty(),
            step: vm.attr(task::TASK.as_value(), "_step")?,
            wake_up: vm.attr(task::TASK.as_value(), "task_wakeup")?,
            call_soon: Overridable::of(vm, dispatch::DISPATCHER.as_value(), "call_soon")?,
            run_handle: Overridable::of(vm, dispatch::HANDLE.as_value(), "_run")?,
        };
        vm.alloc(&SHARED, shared)
    })
}

impl Shared {
    fn watch(&self, vm: &Vm, future: &Ref<Future>) -> Result<()> {
        if future.is_watched.get() {
            return Ok(());
        }
        let mut watched = self.watched.borrow_mut();
        if watched.len() == watched.capacity() {
            sweep(&mut watched);
            let room = watched.len().max(16);
            watched.reserve(vm, room)?;
            self.watched_memory.take();
            self.watched_memory.replace(Some(vm.reserve(watched.capacity() * WEAK_SIZE)?));
        }
        future.is_watched.set(true);
        watched.push(vm, Weak::new(vm, future.as_value()))
    }
}

/// Forgets the futures that have died, or of which there is no more to say.
fn sweep(watched: &mut Buf<Weak>) {
    watched.retain(|it| {
        it.upgrade().and_then(|it| it.into_ref::<Future>().ok()).is_some_and(|future| {
            future.is_watched.set(!future.done() || future.is_unheeded.get());
            future.is_watched.get()
        })
    });
}

/// Something that a module of the package defines.
#[cold]
fn from_package(vm: &Vm, module: &str, name: &str) -> Result<Value> {
    vm.attr(&vm.import(module)?, name)
}

/// Like `from_package`, and keeps it in `place`.
fn remembered(vm: &Vm, place: &Field, module: &str, name: &str) -> Result<Value> {
    place.get().map_or_else(|| from_package(vm, module, name).inspect(|it| place.set(it.clone())), Ok)
}

fn cancelled_class(vm: &Vm) -> Result<Value> {
    remembered(vm, &shared(vm)?.cancelled_class, "asyncio.exceptions", "CancelledError")
}

/// Raises an exception object, or else what making it raised.
#[cold]
fn raised(vm: &Vm, made: Result<Value>) -> Error {
    match made.map(Value::into_ref::<vm_runtime::Exception>) {
        Ok(Ok(exception)) => exception.into(),
        Ok(Err(_)) => vm_runtime::error!(vm, TYPE_ERROR, "exceptions must derive from BaseException"),
        Err(error) => error,
    }
}

#[cold]
fn invalid_state(vm: &Vm, message: &str) -> Error {
    let class = from_package(vm, "asyncio.exceptions", "InvalidStateError");
    raised(vm, class.and_then(|class| vm.call(&class, [Str::new(vm, message)?.as_value()])))
}

/// `receiver.method(*values[:-1], keyword=values[-1])`.
fn call_with_keyword(
    vm: &Vm,
    receiver: &Value,
    method: &str,
    values: &[Value],
    keyword: &str,
) -> Result<Value> {
    vm.call_with(&vm.attr(receiver, method)?, Named::new(values, &[vm.intern(keyword)?.into()]).args())
}

struct Functions;

#[methods(FUNCTIONS for "_asyncio")]
impl Functions {
    /// The loop that is running in this thread, or None.
    fn _get_running_loop(vm: &Vm) -> Value {
        sched::locals(vm).event_loop.or_none()
    }

    /// Records which loop is running in this thread.
    fn _set_running_loop(vm: &Vm, event_loop: &Value) {
        sched::locals(vm).event_loop.set(event_loop.clone());
    }

    /// The loop that is running in this thread.
    fn get_running_loop(vm: &Vm) -> Result<Value> {
        let event_loop = Self::_get_running_loop(vm);
        if event_loop.is_none() {
            raise!(vm, RUNTIME_ERROR, "no running event loop");
        }
        Ok(event_loop)
    }

    /// The task that is running, or None in a plain callback.
    #[signature("(loop=None)")]
    fn current_task(vm: &Vm, event_loop: Option<&Value>) -> Result<Value> {
        dispatch::current_task(vm, &event_loop.cloned().map_or_else(|| Self::get_running_loop(vm), Ok)?)
    }

    /// The unfinished tasks and the futures with unheeded exceptions, of all loops, the oldest first.
    fn _unsettled(vm: &Vm) -> Result<Buf<Value>> {
        let shared = shared(vm)?;
        vm.charge(shared.watched.borrow().len())?;
        sweep(&mut shared.watched.borrow_mut());
        let (watched, starting) = (shared.watched.borrow(), shared.starting.borrow());
        Buf::collect(vm, watched.iter().filter_map(Weak::upgrade).chain(starting.iter().map(Ref::to_value)))
    }
}
