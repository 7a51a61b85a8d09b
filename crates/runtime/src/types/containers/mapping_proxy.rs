//! `mappingproxy`: a read-only face for a mapping.
//!
//! A class's namespace is shown through one, so a wrapped `dict` is never handed to script code.

use super::dict::DICT;
use crate::types::support::generic_alias::GenericAlias;
use crate::{
    BinaryOp, CompareOp, Dict, List, Payload, Ref, Result, Special, Str, StrBuilder, Trace, Tuple, Type,
    Value, Vm, builtin_type, comparisons, methods, raise,
};

builtin_type! {
    /// A read-only view of a mapping.
    MAPPING_PROXY: MappingProxy = "mappingproxy", flags(MAPPING), members(METHODS, ORDER);
}

#[derive(Trace)]
pub struct MappingProxy {
    mapping: Value,
}

impl Payload for MappingProxy {
    const NAME: &'static str = "mappingproxy";
}

impl MappingProxy {
    #[allow(clippy::new_ret_no_self)]
    pub fn new(vm: &Vm, mapping: Value) -> Result<Value> {
        let is_positional = mapping.downcast::<List>().is_some() || mapping.downcast::<Tuple>().is_some();
        if is_positional || !mapping.class().has_special(Special::GetItem) {
            raise!(vm, TYPE_ERROR, "mappingproxy() argument must be a mapping, not {}", mapping.type_name());
        }
        vm.alloc(&MAPPING_PROXY, Self { mapping }).map(Into::into)
    }
}

/// What stands for `value` in an operation with `partner`, whose reflected method may receive it.
fn operand(vm: &Vm, value: &Value, partner: &Value) -> Result<Value> {
    let Some(proxy) = value.downcast::<MappingProxy>() else { return Ok(value.clone()) };
    match proxy.mapping.downcast_exact::<Dict>() {
        Some(dict) if !partner.is_exactly(&DICT) => dict.copy(vm).map(Into::into),
        _ => Ok(proxy.mapping.clone()),
    }
}

fn compare(vm: &Vm, op: CompareOp, proxy: &Value, other: &Value) -> Result<Value> {
    vm.compare(op, &operand(vm, proxy, other)?, other)
}

comparisons!(Order, compare; ORDER for MAPPING_PROXY);

#[methods(METHODS for MAPPING_PROXY)]
impl MappingProxy {
    #[signature("(cls, /, mapping)")]
    fn __new__(_: &Ref<Type>, vm: &Vm, mapping: &Value) -> Result<Value> {
        Self::new(vm, mapping.clone())
    }

    fn __len__(&self, vm: &Vm) -> Result<usize> {
        vm.len(&self.mapping)
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        vm.get_item(&self.mapping, key)
    }

    fn __contains__(&self, vm: &Vm, key: &Value) -> Result<bool> {
        vm.contains(&self.mapping, key)
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        vm.iter(&self.mapping)
    }

    fn __reversed__(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(&self.mapping, "__reversed__", [])
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        vm.hash(&self.mapping)
    }

    fn __str__(&self, vm: &Vm) -> Result<Ref<Str>> {
        vm.str(&self.mapping)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let mut text = StrBuilder::new(vm);
        text.push("mappingproxy(")?;
        text.push(&vm.repr(&self.mapping)?)?;
        text.push(")")?;
        text.finish()
    }

    fn __or__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        vm.binary(BinaryOp::Or, &operand(vm, this, other)?, &operand(vm, other, this)?)
    }

    fn __ror__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        Self::__or__(other, vm, this)
    }

    fn __ior__(&self, vm: &Vm, _other: &Value) -> Result<()> {
        raise!(vm, TYPE_ERROR, "'|=' is not supported by mappingproxy; use '|' instead")
    }

    /// The value for `key`, or `default` if there is none.
    #[signature("(self, key, default=None, /)")]
    fn get(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        vm.call_method(&self.mapping, "get", [key, default.unwrap_or(&Value::NONE)])
    }

    /// The mapping's keys.
    fn keys(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(&self.mapping, "keys", [])
    }

    /// The mapping's values.
    fn values(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(&self.mapping, "values", [])
    }

    /// The mapping's pairs of key and value.
    fn items(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(&self.mapping, "items", [])
    }

    /// A copy of the mapping, which can be changed.
    fn copy(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(&self.mapping, "copy", [])
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}
