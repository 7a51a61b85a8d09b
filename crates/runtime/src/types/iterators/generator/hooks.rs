//! The hooks through which an event loop learns of asynchronous generators, and closes abandoned ones.

use super::Generator;
use crate::{
    Args, Field, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
    struct_sequence,
};

builtin_type! {
    HOOKS: Hooks = "asyncgen_hook_state";
}

struct_sequence! {
    /// What is called when an asynchronous generator is first used, and when an unfinished one is dropped.
    pair = "asyncgen_hooks" [firstiter finalizer], members(PAIR_NEW);
}

use pair::TYPE as PAIR;

#[derive(Default, Trace)]
struct Hooks {
    first_use: Field,
    finalizer: Field,
}

impl Payload for Hooks {
    const NAME: &'static str = "asyncgen_hook_state";
}

fn hooks(vm: &Vm) -> Result<Ref<Hooks>> {
    vm.state(|| vm.alloc(&HOOKS, Hooks::default()))
}

/// On a generator's first use, gives it the present finalizer and announces it.
pub(super) fn announce(vm: &Vm, generator: &Ref<Generator>) -> Result<()> {
    let Some(finalizer) = generator.finalizer().filter(|finalizer| finalizer.is_empty()) else {
        return Ok(());
    };
    let hooks = hooks(vm)?;
    finalizer.set(hooks.finalizer.or_none());
    hooks.first_use.get().map_or(Ok(()), |hook| vm.call(&hook, [generator.as_value()]).map(drop))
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
        let hooks = hooks(vm)?;
        Tuple::instance(vm, &PAIR, &[hooks.first_use.or_none(), hooks.finalizer.or_none()])
    }

    /// Sets the hooks for asynchronous generators that are given.
    #[signature("(firstiter=..., finalizer=...)")]
    fn set_asyncgen_hooks(vm: &Vm, firstiter: Option<&Value>, finalizer: Option<&Value>) -> Result<()> {
        let hooks = hooks(vm)?;
        let settings =
            [("finalizer", finalizer, &hooks.finalizer), ("firstiter", firstiter, &hooks.first_use)];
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
