//! Length, subscripts and membership.

use super::compare::builtin_len;
use crate::exceptions::TYPE_ERROR;
use crate::types::containers::dict::DICT;
use crate::types::support::ty::TYPE;
use crate::{Dict, Result, Special, Type, Value, Vm, names, raise};

impl Vm {
    #[inline]
    pub fn len(&self, value: &Value) -> Result<usize> {
        builtin_len(value).map_or_else(|| len_of_object(self, value), Ok)
    }

    /// The length, or what `__length_hint__` guesses, if either is there.
    pub fn length_hint(&self, value: &Value) -> Result<Option<usize>> {
        if value.kind() == crate::Kind::GENERATOR {
            return Ok(None);
        } else if value.class().has_special(Special::Len) {
            match self.len(value) {
                Err(error) if error.matches(&TYPE_ERROR) => {}
                other => return other.map(Some),
            }
        }
        let hint = match self.invoke_named(&names::__length_hint__, [value]) {
            Err(error) if error.matches(&TYPE_ERROR) => None,
            other => other?.filter(|hint| !hint.is_not_implemented()),
        };
        let Some(hint) = hint else { return Ok(None) };
        if !hint.is_a(&crate::types::numbers::int::INT) {
            raise!(self, TYPE_ERROR, "__length_hint__ must be an integer, not {}", hint.type_name());
        }
        match usize::try_from(self.to_i64(&hint)?) {
            Ok(hint) => Ok(Some(hint)),
            Err(_) => raise!(self, VALUE_ERROR, "__length_hint__() should return >= 0"),
        }
    }

    pub fn get_item(&self, container: &Value, key: &Value) -> Result<Value> {
        if let Some(method) = container.special(Special::GetItem) {
            return self.invoke(&method, [container, key]);
        }
        let Some(class) = container.downcast::<Type>() else {
            raise!(self, TYPE_ERROR, "'{}' object is not subscriptable", container.type_name());
        };
        if class.is(&TYPE) {
            return crate::types::support::generic_alias::GenericAlias::of(self, container, key);
        }
        match self.try_get_attr(container, &names::__class_getitem__)?.filter(|method| !method.is_none()) {
            Some(method) => self.call(&method, [key]),
            None => raise!(self, TYPE_ERROR, "type '{class}' is not subscriptable"),
        }
    }

    /// `container[key]`, with `None` in place of a `KeyError`.
    pub fn try_get_item(&self, container: &Value, key: &Value) -> Result<Option<Value>> {
        if let Some(dict) = container.downcast_exact::<crate::Dict>() {
            return dict.get(self, key);
        }
        match self.get_item(container, key) {
            Err(error) if error.matches(&crate::exceptions::KEY_ERROR) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn set_item(&self, container: &Value, key: &Value, value: &Value) -> Result<()> {
        match container.special(Special::SetItem) {
            _ if let Some(dict) =
                container.downcast::<Dict>().filter(|_| container.inherits(Special::SetItem, &DICT)) =>
            {
                dict.set(self, key, value.clone())
            }
            Some(method) => self.invoke(&method, [container, key, value]).map(drop),
            None => raise!(
                self,
                TYPE_ERROR,
                "'{}' object does not support item assignment",
                container.type_name()
            ),
        }
    }

    pub fn del_item(&self, container: &Value, key: &Value) -> Result<()> {
        let class = container.class();
        match class.special(Special::DelItem) {
            Some(method) => self.invoke(&method, [container, key]).map(drop),
            None if class.has_special(Special::Len) && key.class().has_special(Special::Index) => {
                raise!(self, TYPE_ERROR, "'{class}' object doesn't support item deletion")
            }
            None => raise!(self, TYPE_ERROR, "'{class}' object does not support item deletion"),
        }
    }

    /// `item in container`.
    pub fn contains(&self, container: &Value, item: &Value) -> Result<bool> {
        let class = container.class();
        match class.special(Special::Contains) {
            Some(method) if method.is_none() => {
                raise!(self, TYPE_ERROR, "'{class}' object is not a container")
            }
            Some(method) => return self.truth(&self.invoke(&method, [container, item])?),
            None if !container.is_iterable() => {
                raise!(self, TYPE_ERROR, "argument of type '{class}' is not a container or iterable")
            }
            None => {}
        }
        for candidate in self.iterate(container)? {
            if self.equal(&candidate?, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn len_of_object(vm: &Vm, value: &Value) -> Result<usize> {
    let Some(method) = value.special(Special::Len) else {
        raise!(vm, TYPE_ERROR, "object of type '{}' has no len()", value.type_name());
    };
    checked_len(vm, &vm.invoke(&method, [value])?)
}

pub(crate) fn checked_len(vm: &Vm, result: &Value) -> Result<usize> {
    if let Some(len) = result.as_small_int().and_then(|len| len.try_into().ok()) {
        return Ok(len);
    }
    let len = vm.index(result)?;
    if vm.clamped_index(&len)? < 0 {
        raise!(vm, VALUE_ERROR, "__len__() should return >= 0");
    }
    match len.as_i64() {
        Some(len) => Ok(len as usize),
        None => {
            raise!(vm, OVERFLOW_ERROR, "cannot fit '{}' into an index-sized integer", len.type_name())
        }
    }
}
