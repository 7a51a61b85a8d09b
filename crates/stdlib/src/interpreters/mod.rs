//! `_interpreters`, which carries bytes between interpreters. `concurrent.interpreters` gives them meaning.

mod channel;

use std::cell::RefCell;
use std::sync::Arc;

use vm_runtime::sched::family::{self, Child, Parcel};
use vm_runtime::{Bytes, NativeModule, Payload, Ref, Result, Trace, Type, Vm, builtin_type, error, methods};

pub static MODULE: NativeModule = NativeModule {
    name: "_interpreters",
    doc: "The native part of `concurrent.interpreters`.",
    functions: &[&FUNCTIONS],
    types: &[&INTERPRETER, &channel::CHANNEL],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// An interpreter that this one has made.
    INTERPRETER: Interpreter = "_interpreters.Child", members(METHODS);
}

#[derive(Trace)]
struct Interpreter {
    id: u64,
    /// Empty once it is closed.
    #[untraced]
    child: RefCell<Option<Arc<Child>>>,
}

impl Payload for Interpreter {
    const NAME: &'static str = "_interpreters.Child";
}

/// Runs in the child.
fn serve(vm: &Vm, request: Parcel) -> Result<Parcel> {
    let request = Bytes::new(vm, request.bytes())?;
    let answer =
        vm.call_method(&vm.import("concurrent.interpreters._crossing")?, "serve", [request.as_value()])?;
    Parcel::new(
        vm,
        answer.downcast::<Bytes>().ok_or_else(|| error!(vm, TYPE_ERROR, "the answer must be bytes"))?,
    )
}

impl Interpreter {
    fn child(&self) -> Option<Arc<Child>> {
        self.child.borrow().clone()
    }
}

#[methods(METHODS for INTERPRETER)]
impl Interpreter {
    fn __new__(class: &Ref<Type>, vm: &Vm) -> Result<Ref<Self>> {
        let child = Child::new(vm)?;
        vm.alloc_instance(class, Self { id: child.id, child: RefCell::new(Some(Arc::new(child))) })
    }

    #[getter]
    fn id(&self) -> u64 {
        self.id
    }

    /// Whether a call to it is in progress.
    fn is_running(&self) -> bool {
        self.child().is_some_and(|child| child.is_running())
    }

    /// Its answer to a request, or None if it can give none.
    fn call(&self, vm: &Vm, request: &Ref<Bytes>) -> Result<Option<Ref<Bytes>>> {
        let request = Parcel::new(vm, request)?;
        let answer = self.child().map_or(Ok(None), |child| child.call(vm, request, serve))?;
        answer.map(|answer| Bytes::new(vm, answer.bytes())).transpose()
    }

    /// Shuts it down. False if it is running.
    fn close(&self, vm: &Vm) -> Result<bool> {
        let Some(child) = self.child.borrow_mut().take_if(|child| !child.is_running()) else {
            return Ok(self.child().is_none());
        };
        child.close(vm)
    }
}

struct Functions;

#[methods(FUNCTIONS for "_interpreters")]
impl Functions {
    /// The number of this interpreter. The first has 0.
    fn current_id(vm: &Vm) -> u64 {
        family::id(vm)
    }
}
