//! `_pprint`: finds the data that `repr` can show as `pprint` would on one line.

use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::{Buf, Bytes, Dict, List, NativeModule, Result, Str, Tuple, Value, Vm, methods};

pub static MODULE: NativeModule = NativeModule {
    name: "_pprint",
    doc: "The native part of pprint.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// Anything deeper is left to `pprint`, and so is every cycle.
const MAX_DEPTH: u32 = 16;

fn is_simple(value: &Value) -> bool {
    value.as_small_int().is_some()
        || value.downcast_exact::<Str>().is_some()
        || value.is_none()
        || value.as_bool().is_some()
        || value.is_exactly(&FLOAT)
        || value.downcast_exact::<Bytes>().is_some()
}

fn arranged(vm: &Vm, value: &Value, sorts: bool, depth: u32) -> Result<Option<Value>> {
    vm.charge(1)?;
    if is_simple(value) {
        return Ok(Some(value.clone()));
    } else if depth == MAX_DEPTH {
        return Ok(None);
    } else if let Some(dict) = value.downcast_exact::<Dict>() {
        return arranged_dict(vm, dict, sorts, depth);
    } else if !value.is_exact_list_or_tuple() {
        return Ok(None);
    }
    let mut items = Buf::new();
    while let Some(item) = value.sequence_item(items.len()) {
        let Some(item) = arranged(vm, &item, sorts, depth + 1)? else { return Ok(None) };
        items.push(vm, item)?;
    }
    Ok(Some(match value.downcast::<Tuple>() {
        Some(_) => Tuple::from_slice(vm, &items)?.into(),
        None => List::new(vm, items)?.into(),
    }))
}

fn arranged_dict(vm: &Vm, dict: &Dict, sorts: bool, depth: u32) -> Result<Option<Value>> {
    vm.charge(dict.len())?;
    let keys = Buf::collect(vm, dict.items().map(|pair| pair.0))?;
    // Such keys compare without fail, and without running a script's code.
    if !keys.iter().all(|it| it.downcast_exact::<Str>().is_some())
        && !keys.iter().all(|it| it.as_small_int().is_some())
    {
        return Ok(None);
    }
    let (keys, made) = (List::new(vm, keys)?, Dict::new(vm)?);
    if sorts && keys.len() > 1 {
        vm.call_method(keys.as_value(), "sort", [])?;
    }
    for key in (0..).map_while(|index| keys.get(index)) {
        let item = dict.get(vm, &key)?.unwrap_or_default();
        let Some(item) = arranged(vm, &item, sorts, depth + 1)? else { return Ok(None) };
        made.set(vm, &key, item)?;
    }
    Ok(Some(made.into()))
}

struct Functions;

#[methods(FUNCTIONS for "_pprint")]
impl Functions {
    /// A copy of a container, with its dicts sorted if that is wanted. None unless it holds only simple values, lists,
    /// tuples and dicts.
    fn plain_copy(vm: &Vm, container: &Value, sorts: bool) -> Result<Option<Value>> {
        arranged(vm, container, sorts, 0)
    }
}
