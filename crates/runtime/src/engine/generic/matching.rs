//! The parts of `match` that look inside the subject.

use smallvec::SmallVec;

use crate::types::containers::set::{SET, Set};
use crate::types::support::object::{OBJECT, Plain};
use crate::{Buf, Dict, Flags, Ref, Result, Str, Tuple, Type, Value, Vm, names, raise};

pub fn sequence(vm: &Vm, subject: &Value, len: usize, is_open: bool) -> Result<bool> {
    if !subject.class().has(Flags::SEQUENCE) {
        return Ok(false);
    }
    Ok(if is_open { len == 0 || vm.len(subject)? >= len } else { vm.len(subject)? == len })
}

const FEW: usize = 8;

fn are_plainly_distinct(keys: &[Value]) -> bool {
    let is_new =
        |index: usize| keys[..index].iter().all(|it| it.simple_equality(&keys[index]) == Some(false));
    keys.len() <= FEW
        && keys.iter().all(|key| key.exact_str().is_some() || key.raw().is_int())
        && (1..keys.len()).all(is_new)
}

pub fn values_for_keys(vm: &Vm, subject: &Value, keys: &[Value]) -> Result<Option<Ref<Tuple>>> {
    if !subject.class().has(Flags::MAPPING) || !keys.is_empty() && vm.len(subject)? < keys.len() {
        return Ok(None);
    }
    if let Some(dict) = subject.downcast_exact::<Dict>().filter(|_| are_plainly_distinct(keys)) {
        let mut values = SmallVec::<[Value; FEW]>::new();
        for key in keys {
            let Some(value) = dict.get(vm, key)? else { return Ok(None) };
            values.push(value);
        }
        return Tuple::new(vm, values).map(Some);
    }
    let (seen, missing, mut values) =
        (Set::new(vm, &SET)?, Value::from(vm.alloc(&OBJECT, Plain)?), Buf::new());
    for key in keys {
        if seen.contains(vm, key)? {
            raise!(vm, VALUE_ERROR, "mapping pattern checks duplicate key ({})", vm.repr(key)?);
        }
        seen.add(vm, key)?;
        // Asking with `get` leaves a `defaultdict` as it was.
        match vm.call_method(subject, "get", [key, &missing])? {
            value if value.is(&missing) => return Ok(None),
            value => values.push(vm, value)?,
        }
    }
    Tuple::new(vm, values).map(Some)
}

pub fn without_keys(vm: &Vm, subject: &Value, keys: &[Value]) -> Result<Ref<Dict>> {
    let rest = Dict::new(vm)?;
    rest.update(vm, subject)?;
    keys.iter().try_for_each(|key| rest.remove(vm, key).map(drop)).map(|()| rest)
}

fn match_args(vm: &Vm, class: &Ref<Type>, subject: &Value) -> Result<Option<Value>> {
    match vm.try_get_attr(class.as_value(), &names::__match_args__)? {
        // A built-in type holds no data, so it gives the names through a getter.
        Some(getter) if class.is_builtin() => vm.bind(&getter, Some(subject), class).map(Some),
        declared => Ok(declared),
    }
}

/// The attributes that a class pattern's parts are matched against.
pub fn class(
    vm: &Vm,
    subject: &Value,
    class: &Value,
    positional: usize,
    keywords: &[Value],
) -> Result<Option<Ref<Tuple>>> {
    let Some(class) = class.downcast::<Type>() else {
        raise!(vm, TYPE_ERROR, "called match pattern must be a class")
    };
    if !vm.is_instance(subject, class.as_value())? {
        return Ok(None);
    }
    let declared = match (positional > 0).then(|| match_args(vm, class, subject)).transpose()?.flatten() {
        Some(other) if other.downcast_exact::<Tuple>().is_none() => {
            raise!(vm, TYPE_ERROR, "{class}.__match_args__ must be a tuple (got {})", other.type_name())
        }
        declared => declared.and_then(|declared| declared.into_ref::<Tuple>().ok()),
    };
    let matches_self = declared.is_none() && class.has(Flags::MATCHES_SELF);
    let declared = declared.unwrap_or_else(Tuple::empty);
    let allowed = declared.len() + usize::from(matches_self);
    if positional > allowed {
        let s = if allowed == 1 { "" } else { "s" };
        raise!(vm, TYPE_ERROR, "{class}() accepts {allowed} positional sub-pattern{s} ({positional} given)");
    }
    let mut values = Buf::collect(vm, (matches_self && positional > 0).then(|| subject.clone()))?;
    let wanted = || declared.iter().take(positional).chain(keywords);
    for (index, name) in wanted().enumerate() {
        let Some(text) = name.downcast_exact::<Str>() else {
            raise!(vm, TYPE_ERROR, "__match_args__ elements must be strings (got {})", name.type_name());
        };
        if wanted().take(index).any(|earlier| earlier.simple_equality(name) == Some(true)) {
            raise!(vm, TYPE_ERROR, "{class}() got multiple sub-patterns for attribute {}", vm.repr(name)?);
        }
        let Some(value) = vm.try_get_attr(subject, text)? else { return Ok(None) };
        values.push(vm, value)?;
    }
    Tuple::new(vm, values).map(Some)
}
