//! `atexit`. The interpreter calls `_run_exitfuncs` when it shuts down.

use std::cell::RefCell;

use vm_runtime::{
    Buf, Dict, Keywords, NativeModule, Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type, methods,
    raise, report,
};

pub static MODULE: NativeModule = NativeModule {
    name: "atexit",
    doc: "Functions to call when the interpreter exits.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

builtin_type! {
    REGISTRY: Registry = "atexit.registry";
}

#[derive(Clone, Trace)]
struct Call {
    function: Value,
    args: Ref<Tuple>,
    keywords: Ref<Dict>,
}

#[derive(Default, Trace)]
struct Registry {
    calls: RefCell<Buf<Call>>,
}

impl Payload for Registry {
    const NAME: &'static str = "atexit.registry";
}

fn registry(vm: &Vm) -> Result<Ref<Registry>> {
    vm.state(|| vm.alloc(&REGISTRY, Registry::default()))
}

struct Functions;

#[methods(FUNCTIONS for "atexit")]
impl Functions {
    /// Has `func` called with these arguments at exit, before those registered earlier. Returns `func`.
    #[signature("(func, /, *args, **kwargs)")]
    fn register(vm: &Vm, func: &Value, args: &[Value], kwargs: Keywords) -> Result<Value> {
        if !func.is_callable() {
            raise!(vm, TYPE_ERROR, "the first argument must be callable");
        }
        let call = Call {
            function: func.clone(),
            args: Tuple::from_slice(vm, args)?,
            keywords: kwargs.to_dict(vm)?,
        };
        registry(vm)?.calls.borrow_mut().push(vm, call).map(|()| func.clone())
    }

    /// Withdraws every registration of `func`.
    fn unregister(vm: &Vm, func: &Value) -> Result<()> {
        let registry = registry(vm)?;
        let calls = Buf::from_slice(vm, &registry.calls.borrow())?;
        for call in calls {
            vm.charge(1)?;
            if vm.equal(&call.function, func)? {
                vm.charge(registry.calls.borrow().len())?;
                registry.calls.borrow_mut().retain(|other| !other.function.is(&call.function));
            }
        }
        Ok(())
    }

    /// Makes the calls now, and forgets them.
    fn _run_exitfuncs(vm: &Vm) -> Result<()> {
        let mut calls = registry(vm)?.calls.take();
        while let Some(call) = calls.pop() {
            match vm.call_with_dict(&call.function, &call.args, &call.keywords) {
                Err(error) if vm.halted().is_some() => return Err(error),
                Err(error) => report::unraisable(vm, error, "in atexit callback", &call.function),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    fn _clear(vm: &Vm) -> Result<()> {
        registry(vm).map(|registry| drop(registry.calls.take()))
    }

    fn _ncallbacks(vm: &Vm) -> Result<usize> {
        Ok(registry(vm)?.calls.borrow().len())
    }
}
