//! Starting an interpreter, and shutting it down.

use crate::exceptions::MEMORY_ERROR;
use crate::heap::census;
use crate::sched::{family, housekeeping, limits, pause, thread};
use crate::sys::flush_standard_streams;
use crate::types::callables::function::Function;
use crate::{
    Dict, Exception, Generation, Result, Str, Tuple, Value, Vm, WeakReference, builtins, collect_garbage,
    names,
};

pub(crate) fn start(vm: &Vm) -> Result<()> {
    vm.heap.show_addresses(vm.host().is_process());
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
    end(vm, false);
}

/// `shut_down`, for a process that is about to end. Objects are left to the system if nothing could tell.
pub fn shut_down_to_exit(vm: &Vm) {
    end(vm, vm.host().is_process());
}

fn end(vm: &Vm, may_leak: bool) {
    pause::cancel_run(vm);
    let Some(modules) = vm.modules.get_as::<Dict>() else { return };
    vm.enter(|| run_exit_functions(vm, &modules));
    vm.is_finalizing.set(true);
    vm.enter(|| {
        thread::stop_all(vm);
        if may_leak && can_end_unseen(vm) {
            vm.is_past_finalizers.set(true);
            release_roots(vm);
            return std::mem::forget(modules);
        }
        tear_down_modules(vm, &modules);
        drop(modules);
        finalize_everything(vm);
    });
    vm.memory_error.take();
    crate::sched::free_spare_stacks(vm);
    vm.stack.clear();
    vm.caches.forget_classes();
    vm.interner.clear();
}

/// Flushes the standard streams, and tells whether freeing every object would do no more than that.
fn can_end_unseen(vm: &Vm) -> bool {
    housekeeping::run_finalizers(vm);
    if vm.halted().is_some() || family::has_grown(vm) || flush_standard_streams(vm).is_err() {
        return false;
    }
    let stream = |name| vm.sys.get_as::<Dict>()?.get_name(vm, &vm.intern(name).ok()?);
    let mut layers = Vec::from_iter(["__stdin__", "__stdout__", "__stderr__"].into_iter().filter_map(stream));
    // A text stream has a buffer, which has a file.
    for _ in 0..2 {
        let inner =
            Vec::from_iter(layers.iter().filter(|it| it.class().is_builtin()).flat_map(census::referents));
        layers.extend(inner);
    }
    let is_standard = |object: &Value| object.class().is_builtin() && layers.iter().any(|it| it.is(object));
    census::watched_for_death(vm).iter().all(|object| match object.downcast::<WeakReference>() {
        _ if object.awaits_finalizer() => is_standard(object),
        Some(reference) => reference.callback.get().is_none_or(|callback| is_library_function(vm, &callback)),
        None => true,
    })
}

/// As callbacks, the library's plain functions only tidy its own tables. Those that go on to call a script are objects.
fn is_library_function(vm: &Vm, callback: &Value) -> bool {
    callback.downcast::<Function>().is_some_and(|function| {
        let module = function.globals.get_name(vm, &names::__name__);
        function.globals.get_name(vm, &names::__file__).is_none()
            && module
                .as_ref()
                .and_then(Value::downcast::<Str>)
                .is_some_and(|name| vm.config.frozen_modules.iter().any(|frozen| name.text() == frozen.name))
    })
}

/// What the rounds of finalizers at exit may cost beyond a few passes over the heap, in bytes scanned. Only finalizers
/// that leave new ones behind them, again and again, use this up. They would never let the program end.
const EXIT_EFFORT: usize = 256 << 20;

/// Runs every finalizer, whatever holds its object, and frees all that is left.
fn finalize_everything(vm: &Vm) {
    let mut effort = EXIT_EFFORT.saturating_add(vm.memory_used().saturating_mul(8));
    let mut pay_for_round = || {
        effort = effort.saturating_sub(vm.memory_used());
        vm.is_past_finalizers.set(effort == 0);
    };
    // These come first, while `print` and `import` still work. The built-in files wait, to be closed as they are freed.
    loop {
        housekeeping::run_finalizers(vm);
        let mut due = census::unfinalized(vm);
        due.retain(|object| !object.class().is_builtin() || crate::io::closing_order(object) == 0);
        if due.is_empty() {
            break;
        }
        housekeeping::finalize_in_order(vm, due.iter().collect());
        pay_for_round();
    }
    _ = limits::tidy_up(vm, || flush_standard_streams(vm));
    loop {
        release_roots(vm);
        housekeeping::run_finalizers(vm);
        let is_rooted_again = release_roots(vm);
        if collect_garbage(vm, Generation::All) == 0 && !is_rooted_again {
            break;
        }
        pay_for_round();
        if vm.is_past_finalizers.get() {
            release_roots(vm);
            collect_garbage(vm, Generation::All);
            break;
        }
    }
    vm.is_past_finalizers.set(true);
    release_roots(vm);
    housekeeping::run_finalizers(vm);
}

/// Tells whether there were any. A finalizer can make some of them again, as when it prints a warning.
fn release_roots(vm: &Vm) -> bool {
    let roots = [&vm.modules, &vm.sys, &vm.builtins, &vm.host_state, &vm.sched.signals.handlers]
        .map(|root| root.take());
    vm.sched.locals.clear(vm);
    vm.caches.release();
    !vm.states.take().is_empty() || roots.iter().any(Option::is_some)
}

fn run_exit_functions(vm: &Vm, modules: &Dict) {
    if let Some(atexit) = vm.intern("atexit").ok().and_then(|name| modules.get_name(vm, &name)) {
        _ = vm.call_method(&atexit, "_run_exitfuncs", []);
    }
}

/// Lets go of the scripts' modules while the library that their finalizers use is still whole.
fn tear_down_modules(vm: &Vm, modules: &Dict) {
    let main = modules.remove(vm, names::__main__.as_value()).ok().flatten();
    // Functions tie the globals into a cycle, whose finalizers would otherwise run in no useful order.
    if let Some(globals) = main.and_then(|main| main.instance_dict(vm).ok().flatten()) {
        let is_only_here = |value: &Value| value.reference_count() == Some(2) && !value.class().is_builtin();
        globals
            .items()
            .filter(|(_, it)| is_only_here(it) && it.awaits_finalizer())
            .for_each(|(_, value)| housekeeping::finalize(vm, &value));
    }
    let is_script = |module: &Value| module.own_attribute(vm, &names::__file__).is_some();
    for (name, _) in modules.items().filter(|(_, module)| is_script(module)) {
        _ = modules.remove(vm, &name);
    }
    housekeeping::run_finalizers(vm);
    collect_garbage(vm, Generation::All);
    _ = limits::tidy_up(vm, || flush_standard_streams(vm));
}
