//! Modules that the host supplies from memory.

use super::finding::Found;
use crate::{Dict, Field, Payload, Result, Str, Trace, Value, Vm, builtin_type};

builtin_type! {
    SUPPLIED: Supplied = "supplied_modules";
}

/// A dict from each name to a code object, or to a dict of the module's members.
#[derive(Trace)]
struct Supplied(Field);

impl Payload for Supplied {
    const NAME: &'static str = "supplied_modules";
}

/// Makes `name` importable, ahead of any other module. `contents` is its code, or a dict of its members.
pub fn add(vm: &Vm, name: &str, contents: Value) -> Result<()> {
    let supplied = vm.state(|| vm.alloc(&SUPPLIED, Supplied(Field::new(Dict::new(vm)?))))?;
    vm.modules()?.remove(vm, vm.intern(name)?.as_value())?;
    supplied.0.get_as::<Dict>().map_or(Ok(()), |table| table.set_str(vm, name, contents))
}

/// A package needs no contents of its own.
pub(super) fn find(vm: &Vm, name: &str) -> Result<Option<Found>> {
    let Some(table) = vm.existing_state::<Supplied>().and_then(|it| it.0.get_as::<Dict>()) else {
        return Ok(None);
    };
    let is_inside = |other: &Str| {
        other.as_bytes().strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b"."))
    };
    let is_package = table.items().any(|(other, _)| other.downcast::<Str>().is_some_and(|it| is_inside(it)));
    let contents = table.get_name(vm, &vm.intern(name)?);
    Ok((contents.is_some() || is_package)
        .then(|| Found::Supplied { contents: contents.unwrap_or_default(), is_package }))
}
