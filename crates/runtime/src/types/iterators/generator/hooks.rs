//! The hooks through which an event loop learns of asynchronous generators, and closes abandoned ones.

use super::Generator;
use crate::{Args, Ref, Result, Tuple, Type, Value, Vm, methods, raise, struct_sequence};

struct_sequence! {
    /// What is called when an asynchronous generator is first used, and when an unfinished one is dropped.
    pair = "asyncgen_hooks" [firstiter finalizer], members(PAIR_NEW);
}

use pair::TYPE as PAIR;

struct Hooks;

/// On a generator's first use, gives it the present finalizer and announces it.
pub(super) fn announce(vm: &Vm, generator: &Ref<Generator>) -> Result<()> {
    if !generator.lacks_finalizer_hook() {
        return Ok(());
    }
    let [first_use, finalizer] = &vm.sched.locals.generator_hooks;
    generator.set_finalizer_hook(finalizer.or_none());
    first_use.get().map_or(Ok(()), |hook| vm.call(&hook, [generator.as_value()]).map(drop))
}

#[methods(PAIR_NEW for PAIR)]
impl Hooks {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot create '{class}' instances")
    }
}

struct Functions;

#[methods(FUNCTIONS for "sys")]
impl Functions {
    /// The hooks for asynchronous generators.
    fn get_asyncgen_hooks(vm: &Vm) -> Result<Ref<Tuple>> {
        Tuple::instance(vm, &PAIR, &vm.sched.locals.generator_hooks.each_ref().map(|hook| hook.or_none()))
    }

    /// Sets the hooks for asynchronous generators that are given.
    #[signature("(firstiter=..., finalizer=...)")]
    fn set_asyncgen_hooks(vm: &Vm, firstiter: Option<&Value>, finalizer: Option<&Value>) -> Result<()> {
        let hooks = &vm.sched.locals.generator_hooks;
        let settings = [("finalizer", finalizer, &hooks[1]), ("firstiter", firstiter, &hooks[0])];
        for (name, hook, _) in settings {
            if let Some(hook) = hook.filter(|hook| !hook.is_none() && !hook.is_callable()) {
                raise!(vm, TYPE_ERROR, "callable {name} expected, got {}", hook.type_name());
            }
        }
        for (_, hook, field) in settings.into_iter().filter(|(_, hook, _)| hook.is_some()) {
            field.replace(hook.filter(|hook| !hook.is_none()).cloned());
        }
        Ok(())
    }
}
