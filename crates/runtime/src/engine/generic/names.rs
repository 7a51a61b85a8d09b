//! Names that are looked up in namespaces, and variables that are not bound.

use vm_bytecode::VariableKind;

use crate::engine::FrameRef;
use crate::types::callables::cell::Cell;
use crate::types::callables::code::Code;
use crate::{Dict, Error, Field, Ref, Result, Str, Value, Vm, error};

/// The mapping that a module's or class body's names live in.
pub fn namespace(frame: FrameRef) -> Value {
    frame
        .existing_object()
        .and_then(|object| object.namespace.get())
        .unwrap_or_else(|| frame.function().globals.to_value())
}

fn find(vm: &Vm, mapping: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
    match mapping.downcast_exact::<Dict>() {
        Some(dict) => Ok(dict.get_name(vm, name)),
        None => vm.try_get_item(mapping, name.as_value()),
    }
}

pub fn builtin(vm: &Vm, frame: FrameRef, name: &Ref<Str>) -> Result<Option<Value>> {
    find(vm, &frame.function().builtins, name)
}

/// Looks in `namespace` if given, then in the globals, then in the built-ins.
pub fn load(vm: &Vm, frame: FrameRef, namespace: Option<&Value>, name: &Ref<Str>) -> Result<Value> {
    let function = frame.function();
    let globals =
        Some(function.globals.as_value()).filter(|globals| !namespace.is_some_and(|first| first.is(globals)));
    for mapping in namespace.into_iter().chain(globals).chain([&function.builtins]) {
        if let Some(value) = find(vm, mapping, name)? {
            return Ok(value);
        }
    }
    Err(not_defined(vm, name))
}

pub fn store(vm: &Vm, namespace: &Value, name: &Ref<Str>, value: Value) -> Result<()> {
    match namespace.downcast_exact::<Dict>() {
        Some(dict) => dict.set(vm, name.as_value(), value),
        None => vm.set_item(namespace, name.as_value(), &value),
    }
}

pub fn delete(vm: &Vm, namespace: &Value, name: &Ref<Str>) -> Result<()> {
    let is_missing = |error: &Error| error.matches(&crate::exceptions::KEY_ERROR);
    vm.del_item(namespace, name.as_value())
        .map_err(|error| if is_missing(&error) { not_defined(vm, name) } else { error })
}

/// Reads or empties the contents of a variable's cell, which must have some.
pub fn with_cell(
    vm: &Vm,
    frame: FrameRef,
    variable: usize,
    access: fn(&Field) -> Option<Value>,
) -> Result<Value> {
    let contents = frame.variables()[variable].get_as::<Cell>().and_then(|cell| access(&cell.contents));
    contents.ok_or_else(|| unbound_variable(vm, frame.code(), variable))
}

fn naming(vm: &Vm, error: Error, name: &Ref<Str>) -> Error {
    error.exception().inspect(|exception| _ = exception.set_detail(vm, &crate::names::name, name.to_value()));
    error
}

fn not_defined(vm: &Vm, name: &Ref<Str>) -> Error {
    naming(vm, error!(vm, NAME_ERROR, "name '{name}' is not defined"), name)
}

pub fn unbound_variable(vm: &Vm, code: &Code, variable: usize) -> Error {
    let name = &code.variables[variable];
    let error = if code.bytecode.variables[variable].kind == VariableKind::Free {
        error!(
            vm,
            NAME_ERROR,
            "cannot access free variable '{name}' where it is not associated with a value in enclosing scope"
        )
    } else {
        error!(
            vm,
            UNBOUND_LOCAL_ERROR,
            "cannot access local variable '{name}' where it is not associated with a value"
        )
    };
    naming(vm, error, name)
}
