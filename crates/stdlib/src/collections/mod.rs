//! `_collections`: the native parts of `collections`.

mod defaultdict;
mod deque;
mod ordered;
pub(crate) mod ring;

use vm_runtime::types::containers::dict::DICT;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{
    BinaryOp, Dict, Field, IntoValue, Member, NativeModule, Payload, Ref, Result, Special, Str, Trace, Tuple,
    Type, Value, Vm, builtin_type, error, format_str, methods, names, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_collections",
    doc: "The native parts of collections.",
    functions: &[&FUNCTIONS],
    types: &[&deque::DEQUE, &deque::ITERATOR, &deque::REVERSE_ITERATOR, &TUPLE_GETTER],
    populate: |vm, namespace| {
        namespace.set_str(vm, "defaultdict", defaultdict::class(vm)?)?;
        namespace.set_str(vm, "OrderedDict", ordered::class(vm)?)
    },
};

/// A subclass of `dict` with native methods. Its instances have the one `slot`, or else a `__dict__`.
fn dict_class(
    vm: &Vm,
    name: &str,
    doc: &str,
    slot: Option<&str>,
    methods: &'static [Member],
) -> Result<Value> {
    let namespace = Dict::new(vm)?;
    namespace.set_str(vm, "__module__", "collections")?;
    namespace.set_str(vm, "__doc__", doc)?;
    slot.map_or(Ok(()), |slot| namespace.set_str(vm, "__slots__", (slot,)))?;
    for method in methods {
        namespace.set_str(vm, method.get().name, method.constant().handle())?;
    }
    let (name, bases) = (name.into_value(vm)?, (DICT.to_value(),).into_value(vm)?);
    vm.call(TYPE.as_value(), [&name, &bases, namespace.as_value()])
}

builtin_type! {
    TUPLE_GETTER: TupleGetter = "collections._tuplegetter", members(GETTER_METHODS);
}

/// A field of a named tuple.
#[derive(Trace)]
pub struct TupleGetter {
    index: i64,
    doc: Field,
}

impl Payload for TupleGetter {
    const NAME: &'static str = "collections._tuplegetter";
}

#[methods(GETTER_METHODS for TUPLE_GETTER)]
impl TupleGetter {
    fn __new__(class: &Ref<Type>, vm: &Vm, index: i64, doc: &Value) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { index, doc: Field::new(doc.clone()) })
    }

    fn __get__(this: &Ref<Self>, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Result<Value> {
        match instance.downcast::<Tuple>() {
            Some(tuple) => tuple
                .get(this.index as usize)
                .cloned()
                .ok_or_else(|| error!(vm, INDEX_ERROR, "tuple index out of range")),
            None if instance.is_none() => Ok(this.to_value()),
            None => {
                let (index, given) = (this.index, instance.type_name());
                raise!(
                    vm,
                    TYPE_ERROR,
                    "descriptor for index '{index}' for tuple subclasses doesn't apply to '{given}' object"
                )
            }
        }
    }

    fn __set__(&self, vm: &Vm, _instance: &Value, _value: &Value) -> Result<()> {
        raise!(vm, ATTRIBUTE_ERROR, "can't set attribute")
    }

    fn __delete__(&self, vm: &Vm, _instance: &Value) -> Result<()> {
        raise!(vm, ATTRIBUTE_ERROR, "can't delete attribute")
    }

    #[getter]
    fn __doc__(&self) -> Value {
        self.doc.or_none()
    }

    #[setter]
    fn set___doc__(&self, doc: Option<&Value>) {
        self.doc.replace(doc.cloned());
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        format_str!(vm, "_tuplegetter({}, {})", self.index, vm.repr(&self.doc.or_none())?)
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        (TUPLE_GETTER.to_value(), (self.index, self.doc.or_none())).into_value(vm)
    }
}

struct Functions;

#[methods(FUNCTIONS for "_collections")]
impl Functions {
    /// Adds one to `mapping[item]`, which starts at zero, for each item.
    fn _count_elements(vm: &Vm, mapping: &Value, iterable: &Value) -> Result<()> {
        let (class, zero, one) = (mapping.class(), Value::from_i32(0), Value::from_i32(1));
        let getters = class.lookup(vm, &names::get).zip(DICT.lookup(vm, &names::get));
        let is_plain =
            class.inherits(Special::SetItem, &DICT) && getters.is_some_and(|(own, plain)| own.is(&plain));
        let mut items = vm.iterate(iterable)?;
        if let Some(dict) = mapping.downcast::<Dict>().filter(|_| is_plain) {
            return items.try_for_each(|item| {
                let item = item?;
                let hash = Dict::hash_key(vm, &item)?;
                let count = dict.get_hashed(vm, &item, hash)?;
                dict.set_hashed(
                    vm,
                    &item,
                    hash,
                    vm.binary(BinaryOp::Add, count.as_ref().unwrap_or(&zero), &one)?,
                )
            });
        }
        let get = vm.get_attr(mapping, &names::get)?;
        items.try_for_each(|item| {
            let item = item?;
            vm.set_item(mapping, &item, &vm.binary(BinaryOp::Add, &vm.call(&get, [&item, &zero])?, &one)?)
        })
    }
}
