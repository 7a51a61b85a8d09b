//! The library's kinds of object that stand for plain data: mappings, dataclasses, enums, dates and decimals.

use vm_runtime::{Dict, Flags, Ref, Str, Tuple, Value, Vm, names};

use crate::Outcome;

/// Whether a value is of a class of the library. It cannot be unless the module has been imported.
fn is_of(vm: &Vm, value: &Value, modules: &[&str], classes: &[&str]) -> Outcome<bool> {
    let loaded = vm.modules()?;
    for module in modules {
        let Some(module) = loaded.get_name(vm, &vm.intern(*module)?) else { continue };
        for class in classes {
            if vm.try_attr(&module, class)?.is_some_and(|it| it.downcast().is_some_and(|it| value.is_a(it))) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Whether `dict()` would take it for a mapping.
pub fn is_mapping(vm: &Vm, value: &Value) -> bool {
    let class = value.class();
    let has_keys =
        || class.lookup(vm, &names::keys).is_some() && class.lookup(vm, &names::__getitem__).is_some();
    class.has(Flags::MAPPING)
        || value.downcast::<Dict>().is_some()
        || !value.is_exact_list_or_tuple() && has_keys()
}

/// The entries of any mapping.
pub fn mapping(vm: &Vm, value: &Value) -> Outcome<Option<Ref<Dict>>> {
    if value.downcast::<Dict>().is_some() || !is_mapping(vm, value) {
        return Ok(value.downcast().cloned());
    }
    let dict = Dict::new(vm)?;
    dict.update(vm, value).map(|()| Some(dict))
}

pub fn dataclass_fields(vm: &Vm, value: &Value) -> Outcome<Option<Ref<Dict>>> {
    if value.class().lookup(vm, &vm.intern("__dataclass_fields__")?).is_none() {
        return Ok(None);
    }
    let dict = Dict::new(vm)?;
    for field in vm.collect(&vm.call_method(&vm.import("dataclasses")?, "fields", [value])?)? {
        let name = vm.str(&vm.attr(&field, "name")?)?;
        dict.set(vm, name.as_value(), vm.get_attr(value, &name)?)?;
    }
    Ok(Some(dict))
}

/// Whether it is a member of an enum.
pub fn is_member(vm: &Vm, value: &Value) -> Outcome<bool> {
    is_of(vm, value, &["enum"], &["Enum"])
}

pub fn is_from_datetime(vm: &Vm, value: &Value, classes: &[&str]) -> Outcome<bool> {
    is_of(vm, value, &["datetime"], classes)
}

/// The text by which serde's formats know a date, a time, a decimal or a UUID.
pub fn usual_text(vm: &Vm, value: &Value) -> Outcome<Option<Ref<Str>>> {
    if is_from_datetime(vm, value, &["date", "time"])? {
        return vm.str(&vm.call_method(value, "isoformat", [])?).map(Some);
    }
    is_of(vm, value, &["decimal", "uuid"], &["Decimal", "UUID"])?.then(|| vm.str(value)).transpose()
}

/// What the class of a date, a time, a span, a fixed zone, a decimal or a UUID makes it again from.
pub fn constructor_arguments(vm: &Vm, value: &Value) -> Outcome<Option<Ref<Tuple>>> {
    if is_from_datetime(vm, value, &["date", "time", "timedelta", "timezone"])? {
        let reduced = vm.call_method(value, "__reduce_ex__", [&Value::from_i32(4)])?;
        return Ok(vm.get_item(&reduced, &Value::from_i32(1))?.into_ref().ok());
    }
    usual_text(vm, value)?.map(|text| Tuple::new(vm, [text.into()])).transpose()
}
