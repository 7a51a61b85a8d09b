//! `list[int]` and its like.

use crate::{Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type};

builtin_type! {
    /// A generic type together with its arguments.
    GENERIC_ALIAS: GenericAlias = "types.GenericAlias", flags(SUBCLASSABLE);
}

#[derive(Trace)]
pub struct GenericAlias {
    origin: Value,
    args: Ref<Tuple>,
}

impl Payload for GenericAlias {
    const NAME: &'static str = "types.GenericAlias";
}

impl GenericAlias {
    /// `origin[key]`: what a built-in's `__class_getitem__` returns.
    pub fn of(vm: &Vm, origin: &Value, key: &Value) -> Result<Value> {
        let args = key.clone().into_ref().or_else(|single| Tuple::new(vm, [single]))?;
        vm.alloc(&GENERIC_ALIAS, Self { origin: origin.clone(), args }).map(Into::into)
    }
}
