//! Finds the type variables among an alias's arguments, and puts types in their place.

use super::as_arguments;
use crate::{Buf, Field, IntoValue, List, Ref, Result, Tuple, Type, Value, Vm, names, raise};

/// The method that makes an object a type variable.
const SUBSTITUTE: &str = "__typing_subst__";

/// The type variables of `args` in order of appearance, which are kept in `cache`.
pub fn cached(vm: &Vm, cache: &Field, args: &[Value]) -> Result<Ref<Tuple>> {
    if let Some(known) = cache.get_as() {
        return Ok(known);
    }
    let mut found = Buf::new();
    gather(vm, args, &mut found)?;
    let found = Tuple::new(vm, found)?;
    cache.set(found.clone());
    Ok(found)
}

fn is_group(item: &Value) -> bool {
    item.downcast::<Tuple>().is_some() || item.downcast::<List>().is_some()
}

fn own_parameters(vm: &Vm, item: &Value) -> Result<Ref<Tuple>> {
    let declared = vm.try_get_attr(item, &names::__parameters__)?;
    Ok(declared.and_then(|it| it.into_ref().ok()).unwrap_or_else(Tuple::empty))
}

fn gather(vm: &Vm, args: &[Value], found: &mut Buf<Value>) -> Result<()> {
    vm.check_stack(" in __parameter__ calculation")?;
    vm.charge(args.len())?;
    for item in args.iter().filter(|item| item.downcast::<Type>().is_none()) {
        let variables = if vm.try_attr(item, SUBSTITUTE)?.is_some() {
            as_arguments(vm, item)?
        } else if is_group(item) {
            gather(vm, &vm.collect(item)?, found)?;
            continue;
        } else {
            own_parameters(vm, item)?
        };
        for variable in variables.iter() {
            vm.charge(found.len())?;
            if !found.iter().any(|known| known.is(variable)) {
                found.push(vm, variable.clone())?;
            }
        }
    }
    Ok(())
}

/// The arguments of `alias[key]`.
pub fn substitute(
    vm: &Vm,
    alias: &Value,
    args: &[Value],
    parameters: &[Value],
    key: &Value,
) -> Result<Ref<Tuple>> {
    if parameters.is_empty() {
        raise!(vm, TYPE_ERROR, "{} is not a generic class", vm.repr(alias)?);
    }
    let mut given = Buf::new();
    for item in as_arguments(vm, key)?.iter() {
        let inner =
            vm.try_attr(item, "__typing_unpacked_tuple_args__")?.and_then(|it| it.into_ref::<Tuple>().ok());
        match inner.filter(|inner| !inner.last().is_some_and(|last| last.is(&Value::ELLIPSIS))) {
            Some(inner) => given.extend_from_slice(vm, &inner)?,
            None => given.push(vm, item.clone())?,
        }
    }
    let mut given = Tuple::new(vm, given)?;
    for parameter in parameters {
        if let Some(prepare) = vm.try_attr(parameter, "__typing_prepare_subst__")? {
            given = as_arguments(vm, &vm.call(&prepare, [alias, given.as_value()])?)?;
        }
    }
    let (actual, expected) = (given.len(), parameters.len());
    if actual != expected {
        let (amount, alias) = (if actual > expected { "many" } else { "few" }, vm.repr(alias)?);
        raise!(vm, TYPE_ERROR, "Too {amount} arguments for {alias}; actual {actual}, expected {expected}");
    }
    Tuple::new(vm, Substitution { vm, parameters, given: &given }.apply_to_all(args)?)
}

struct Substitution<'a> {
    vm: &'a Vm,
    parameters: &'a [Value],
    given: &'a [Value],
}

impl Substitution<'_> {
    fn replacement(&self, variable: &Value) -> Result<Option<&Value>> {
        self.vm.charge(self.parameters.len())?;
        Ok(self.parameters.iter().zip(self.given).find(|(it, _)| it.is(variable)).map(|(_, given)| given))
    }

    fn apply_to_all(&self, args: &[Value]) -> Result<Buf<Value>> {
        let (vm, mut replaced) = (self.vm, Buf::new());
        vm.check_stack(" while substituting type variables")?;
        vm.charge(args.len())?;
        for item in args {
            let new = self.apply(item)?;
            let spreads = vm.try_attr(item, "__typing_is_unpacked_typevartuple__")?;
            match new.downcast::<Tuple>() {
                Some(several) if vm.truth(&spreads.unwrap_or_default())? => {
                    replaced.extend_from_slice(vm, several)?
                }
                _ => replaced.push(vm, new.clone())?,
            }
        }
        Ok(replaced)
    }

    fn apply(&self, item: &Value) -> Result<Value> {
        let vm = self.vm;
        if item.downcast::<Type>().is_some() {
            return Ok(item.clone());
        } else if is_group(item) {
            let items = self.apply_to_all(&vm.collect(item)?)?;
            let is_list = item.downcast::<List>().is_some();
            return if is_list { items.into_value(vm) } else { Tuple::new(vm, items).map(Into::into) };
        } else if let Some(given) = self.replacement(item)? {
            return vm.call_method(item, SUBSTITUTE, [given]);
        }
        let (inner, mut key) = (own_parameters(vm, item)?, Buf::new());
        for variable in inner.iter() {
            let given = self.replacement(variable)?.unwrap_or(variable);
            // Of the type variables, only a `TypeVarTuple` is iterable.
            match given.downcast::<Tuple>().filter(|_| variable.is_iterable()) {
                Some(several) => key.extend_from_slice(vm, several)?,
                None => key.push(vm, given.clone())?,
            }
        }
        if inner.is_empty() { Ok(item.clone()) } else { vm.get_item(item, Tuple::new(vm, key)?.as_value()) }
    }
}
