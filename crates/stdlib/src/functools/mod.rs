//! `_functools`: the native parts of `functools`.

mod cache;
mod partial;

use vm_runtime::{
    CompareOp, NativeModule, Payload, Ref, Result, Trace, Value, Vm, builtin_type, comparisons, error,
    methods, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_functools",
    doc: "The native parts of functools.",
    functions: &[&FUNCTIONS],
    types: &[&cache::CACHED, &partial::PARTIAL, &partial::PLACEHOLDER],
    populate: |vm, namespace| namespace.set_str(vm, "Placeholder", partial::placeholder(vm)?),
};

builtin_type! {
    KEY: Key = "functools.KeyWrapper", flags(UNHASHABLE), members(KEY_METHODS, KEY_ORDER);
}

/// What `cmp_to_key` returns, and, with an object, what that returns in turn.
#[derive(Trace)]
pub struct Key {
    comparison: Value,
    object: Option<Value>,
}

impl Payload for Key {
    const NAME: &'static str = "functools.KeyWrapper";
}

#[methods(KEY_METHODS for KEY)]
impl Key {
    #[signature("(self, /, obj)")]
    fn __call__(&self, vm: &Vm, object: &Value) -> Result<Ref<Self>> {
        vm.alloc(&KEY, Self { comparison: self.comparison.clone(), object: Some(object.clone()) })
    }

    #[getter]
    fn obj(&self) -> Option<Value> {
        self.object.clone()
    }
}

fn compare(vm: &Vm, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
    let (Some(left), Some(right)) = (left.downcast::<Key>(), right.downcast::<Key>()) else {
        raise!(vm, TYPE_ERROR, "other argument must be K instance");
    };
    let (Some(first), Some(second)) = (&left.object, &right.object) else {
        raise!(vm, ATTRIBUTE_ERROR, "object")
    };
    vm.compare(op, &vm.call(&left.comparison, [first, second])?, &Value::from_i32(0))
}

comparisons!(KeyOrder, compare; KEY_ORDER for KEY);

struct Functions;

#[methods(FUNCTIONS for "_functools")]
impl Functions {
    /// Folds the items into one value from the left, starting with `initial` if it is given.
    #[signature("(function, iterable, /, initial=...)")]
    fn reduce(vm: &Vm, function: &Value, iterable: &Value, initial: Option<&Value>) -> Result<Value> {
        if !iterable.is_iterable() {
            raise!(vm, TYPE_ERROR, "reduce() arg 2 must support iteration");
        }
        let mut items = vm.iterate(iterable)?;
        let first = initial.cloned().map(Ok).or_else(|| items.next());
        let first = first
            .ok_or_else(|| error!(vm, TYPE_ERROR, "reduce() of empty iterable with no initial value"))??;
        items.try_fold(first, |total, item| vm.call(function, [&total, &item?]))
    }

    /// A sort key that orders by the sign of `mycmp(a, b)`.
    #[signature("(mycmp)")]
    fn cmp_to_key(vm: &Vm, comparison: &Value) -> Result<Ref<Key>> {
        vm.alloc(&KEY, Key { comparison: comparison.clone(), object: None })
    }
}
