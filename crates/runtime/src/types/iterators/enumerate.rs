//! `enumerate`.

use crate::types::support::generic_alias::GenericAlias;
use crate::{
    BinaryOp, Field, Next, Payload, Ref, Result, Tag, Trace, Type, Value, Vm, builtin_type, methods,
};

builtin_type! {
    /// Pairs each item of an iterable with a running count.
    ENUMERATE: Enumerate = "enumerate", flags(SUBCLASSABLE), members(METHODS);
}

#[derive(Trace)]
pub struct Enumerate {
    pub iterator: Value,
    /// The `int` that goes with the next item.
    pub count: Field,
}

impl Payload for Enumerate {
    const NAME: &'static str = "enumerate";
    const TAG: Tag<Self> = Tag::ENUMERATE;
}

#[methods(METHODS for ENUMERATE)]
impl Enumerate {
    #[signature("(cls, /, iterable, start=...)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: &Value, start: Option<&Value>) -> Result<Ref<Self>> {
        let count = Field::new(start.map_or(Ok(Value::from_i32(0)), |start| vm.index(start))?);
        vm.alloc_instance(class, Self { iterator: vm.iter(iterable)?, count })
    }

    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<(Value, Value)>> {
        let Some(item) = vm.next(&self.iterator)? else { return Ok(Next(None)) };
        let count = self.count.or_none();
        self.count.set(add(vm, &count, &Value::from_i32(1))?);
        Ok(Next(Some((count, item))))
    }

    fn __reduce__(this: &Ref<Self>) -> (Ref<Type>, (&Value, Value)) {
        (this.as_value().class(), (&this.iterator, this.count.or_none()))
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}

/// `left + right`, without any call if both are small integers.
#[inline]
pub fn add(vm: &Vm, left: &Value, right: &Value) -> Result<Value> {
    match (left.as_small_int(), right.as_small_int()) {
        (Some(left), Some(right)) => vm.int(left + right),
        _ => vm.binary(BinaryOp::Add, left, right),
    }
}
