//! What `__annotate__` and `__annotations__` have in common on functions, classes and modules.

use crate::{Dict, Result, Value, Vm, raise};

/// `annotationlib.Format.VALUE`.
const VALUE_FORMAT: Value = Value::from_i32(1);

/// The dict that an `__annotate__` function gives, or an empty one if there is no such function.
pub fn evaluate(vm: &Vm, annotate: Option<Value>) -> Result<Value> {
    let Some(annotate) = annotate.filter(Value::is_callable) else { return Dict::new(vm).map(Into::into) };
    let annotations = vm.call(&annotate, [&VALUE_FORMAT])?;
    if annotations.downcast::<Dict>().is_none() {
        raise!(vm, TYPE_ERROR, "__annotate__ returned non-dict of type '{}'", annotations.type_name());
    }
    Ok(annotations)
}

/// Checks a value that is being assigned to `__annotate__`.
pub fn checked_annotate<'a>(vm: &Vm, value: Option<&'a Value>) -> Result<&'a Value> {
    match value {
        None => raise!(vm, TYPE_ERROR, "__annotate__ cannot be deleted"),
        Some(value) if value.is_none() || value.is_callable() => Ok(value),
        Some(_) => raise!(vm, TYPE_ERROR, "__annotate__ must be callable or None"),
    }
}
