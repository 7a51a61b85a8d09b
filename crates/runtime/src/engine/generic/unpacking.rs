//! Unpacking into targets, and into a call's arguments.

use crate::types::containers::sequence::with_items;
use crate::types::containers::tuple::TUPLE;
use crate::{Buf, Dict, List, Ref, Result, Special, Str, Tuple, Value, Vm, names, raise};

fn items<'vm>(vm: &'vm Vm, source: &Value) -> Result<crate::Iter<'vm>> {
    if !source.is_iterable() {
        raise!(vm, TYPE_ERROR, "cannot unpack non-iterable {} object", source.type_name());
    }
    vm.iterate(source)
}

pub fn exactly(vm: &Vm, source: &Value, len: usize) -> Result<Buf<Value>> {
    // A named tuple, most often.
    if let Some(tuple) = source.downcast::<Tuple>().filter(|tuple| tuple.len() == len)
        && source.inherits(Special::Iter, &TUPLE)
    {
        return Buf::from_slice(vm, tuple);
    }
    let found = Buf::try_collect(vm, items(vm, source)?.take(len + 1))?;
    if found.len() < len {
        raise!(vm, VALUE_ERROR, "not enough values to unpack (expected {len}, got {})", found.len());
    } else if found.len() > len
        && (source.is_exact_list_or_tuple() || source.downcast_exact::<Dict>().is_some())
    {
        raise!(vm, VALUE_ERROR, "too many values to unpack (expected {len}, got {})", vm.len(source)?);
    } else if found.len() > len {
        raise!(vm, VALUE_ERROR, "too many values to unpack (expected {len})");
    }
    Ok(found)
}

/// The first items, a list of the middle ones, and the last items.
pub fn around_star(vm: &Vm, source: &Value, before: usize, after: usize) -> Result<Ref<Tuple>> {
    let split = |found: &[Value]| {
        let Some(end) = found.len().checked_sub(after).filter(|&end| end >= before) else {
            let (least, given) = (before + after, found.len());
            raise!(vm, VALUE_ERROR, "not enough values to unpack (expected at least {least}, got {given})");
        };
        vm.charge(found.len() / 8)?;
        let mut starred = Some(List::from_slice(vm, &found[before..end])?.into());
        let item = |index: usize| match index.checked_sub(before) {
            None => found[index].clone(),
            Some(0) => starred.take().unwrap_or_default(),
            Some(beyond) => found[end + beyond - 1].clone(),
        };
        Tuple::new(vm, (0..before + 1 + after).map(item))
    };
    match source.is_exact_list_or_tuple() {
        true => with_items(source, split),
        false => split(&Buf::try_collect(vm, items(vm, source)?)?),
    }
}

/// How a message names a callee, as in `module.function()`.
fn title(vm: &Vm, callee: &Value) -> Result<String> {
    let Some(name) = vm.try_get_attr(callee, &names::__qualname__)? else {
        return Ok(vm.str(callee)?.to_string());
    };
    let module =
        vm.try_get_attr(callee, &names::__module__)?.and_then(|module| module.into_ref::<Str>().ok());
    let prefix = module.filter(|module| module.text() != "builtins").map(|module| format!("{module}."));
    Ok(format!("{}{}()", prefix.unwrap_or_default(), vm.str(&name)?))
}

pub fn positional_arguments(vm: &Vm, callee: &Value, source: &Value) -> Result<Buf<Value>> {
    if !source.is_iterable() {
        raise!(
            vm,
            TYPE_ERROR,
            "{} argument after * must be an iterable, not {}",
            title(vm, callee)?,
            source.type_name()
        );
    }
    vm.collect(source)
}

pub fn is_mapping(vm: &Vm, value: &Value) -> Result<bool> {
    Ok(value.downcast::<Dict>().is_some() || vm.try_get_attr(value, &names::keys)?.is_some())
}

pub fn merge_keywords(vm: &Vm, callee: &Value, keywords: &Dict, mapping: &Value) -> Result<()> {
    if mapping.downcast_exact::<Dict>().is_some_and(|dict| dict.is_empty()) {
        return Ok(());
    } else if !is_mapping(vm, mapping)? {
        raise!(
            vm,
            TYPE_ERROR,
            "{} argument after ** must be a mapping, not {}",
            title(vm, callee)?,
            mapping.type_name()
        );
    } else if keywords.is_empty() && mapping.downcast::<Dict>().is_some() {
        return keywords.update(vm, mapping);
    }
    for key in vm.collect(&vm.call_method(mapping, "keys", [])?)? {
        if keywords.contains(vm, &key)? {
            raise!(
                vm,
                TYPE_ERROR,
                "{} got multiple values for keyword argument '{}'",
                title(vm, callee)?,
                vm.str(&key)?
            );
        }
        keywords.set(vm, &key, vm.get_item(mapping, &key)?)?;
    }
    Ok(())
}
