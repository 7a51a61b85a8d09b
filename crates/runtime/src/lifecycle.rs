//! Starting an interpreter, and shutting it down.

use crate::exceptions::MEMORY_ERROR;
use crate::heap::collect_garbage;
use crate::sched::housekeeping;
use crate::sched::limits;
use crate::sched::{pause, thread};
use crate::sys::flush_standard_streams;
use crate::value::flag;
use crate::{Dict, Exception, Generation, Result, Tuple, Value, Vm, builtins};

pub(crate) fn start(vm: &Vm) -> Result<()> {
    vm.memory_error.set(Exception::new(vm, &MEMORY_ERROR, Tuple::empty())?);
    let modules = Dict::new(vm)?;
    let builtins = builtins::MODULE.instantiate_with_room(vm, crate::exceptions::ALL.len() + 8)?;
    modules.set_str(vm, "builtins", builtins.clone())?;
    vm.builtins.set(builtins.dict(vm)?);
    vm.modules.set(modules);
    limits::set(vm, &vm.config.limits);
    Ok(())
}

/// Releases everything, running finalizers. Only the first call does anything.
pub fn shut_down(vm: &Vm) {
    pause::cancel_run(vm);
    let Some(modules) = vm.modules.get_as::<Dict>() else { return };
    vm.enter(|| run_exit_functions(vm, &modules));
    vm.is_finalizing.set(true);
    vm.enter(|| {
        thread::stop_all(vm);
        tear_down_modules(vm, &modules);
        drop(modules);
        release_roots(vm);
        housekeeping::run_finalizers(vm);
        // Finalizers can make more garbage, and could go on doing so for ever.
        for _ in 0..8 {
            release_roots(vm);
            if collect_garbage(vm, Generation::All) == 0 {
                break;
            }
        }
    });
    release_roots(vm);
    vm.memory_error.take();
    vm.classes.take();
    vm.stack.clear();
    vm.lookup_cache.clear();
    vm.interner.clear();
    // It is too late to run these, and they must be gone before the heap is. Releasing one can queue more.
    while let Some(object) = { vm.heap.awaiting_finalizer.borrow_mut().pop() } {
        object.counted_header().inspect(|header| header.set(flag::FINALIZED, true));
    }
}

/// A finalizer can make some of these again, as when it prints a warning.
fn release_roots(vm: &Vm) {
    for root in [&vm.modules, &vm.sys, &vm.builtins, &vm.host_state, &vm.sched.signals.handlers] {
        root.take();
    }
    vm.sched.locals.clear(vm);
    drop(vm.states.take());
}

fn run_exit_functions(vm: &Vm, modules: &Dict) {
    if let Some(atexit) = vm.intern("atexit").ok().and_then(|name| modules.get_name(vm, &name)) {
        _ = vm.call_method(&atexit, "_run_exitfuncs", []);
    }
}

/// Lets go of the scripts' modules while the library that their finalizers use is still whole.
fn tear_down_modules(vm: &Vm, modules: &Dict) {
    let main = modules.remove(vm, crate::names::__main__.as_value()).ok().flatten();
    // Functions tie the globals into a cycle, whose finalizers would otherwise run in no useful order.
    if let Some(globals) = main.and_then(|main| main.instance_dict(vm).ok().flatten()) {
        let is_unfinalized =
            |value: &Value| value.counted_header().is_some_and(|header| !header.has(flag::FINALIZED));
        let is_only_here = |value: &Value| value.reference_count() == Some(2) && !value.class().is_builtin();
        globals
            .items()
            .filter(|(_, it)| is_only_here(it) && is_unfinalized(it))
            .for_each(|(_, value)| housekeeping::finalize(vm, &value));
    }
    let is_script = |module: &Value| module.own_attribute(vm, &crate::names::__file__).is_some();
    for (name, _) in modules.items().filter(|(_, module)| is_script(module)) {
        _ = modules.remove(vm, &name);
    }
    housekeeping::run_finalizers(vm);
    collect_garbage(vm, Generation::All);
    _ = limits::tidy_up(vm, || flush_standard_streams(vm));
}
