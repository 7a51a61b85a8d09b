//! The `builtins` module.

mod evaluation;
mod introspection;
mod iteration;
mod numeric;
mod stopping;
mod text;

use crate::types;
use crate::{Dict, NativeModule, Result, Value, Vm, exceptions};

pub(crate) static MODULE: NativeModule = NativeModule {
    name: "builtins",
    doc: "The functions, types and exceptions that need no import.",
    functions: &[
        // Sorted, one to a line.
        &crate::io::open::OPEN,
        &evaluation::FUNCTIONS,
        &introspection::FUNCTIONS,
        &iteration::FUNCTIONS,
        &stopping::FUNCTIONS,
        &text::FUNCTIONS,
        &numeric::FUNCTIONS,
    ],
    types: &[
        // Sorted, one to a line.
        &types::adapters::FILTER,
        &types::adapters::MAP,
        &types::adapters::ZIP,
        &types::bytearray::BYTEARRAY,
        &types::bytes::BYTES,
        &types::complex::COMPLEX,
        &types::descriptor::CLASSMETHOD,
        &types::descriptor::PROPERTY,
        &types::descriptor::STATICMETHOD,
        &types::dict::DICT,
        &types::enumerate::ENUMERATE,
        &types::float::FLOAT,
        &types::int::BOOL,
        &types::int::INT,
        &types::iterator::REVERSED,
        &types::list::LIST,
        &types::memoryview::MEMORYVIEW,
        &types::object::OBJECT,
        &types::range::RANGE,
        &types::set::FROZENSET,
        &types::set::SET,
        &types::slice::SLICE,
        &types::str::STR,
        &types::sup::SUPER,
        &types::tuple::TUPLE,
        &types::ty::TYPE,
    ],
    populate,
};

/// The types that have a name here.
pub(crate) fn types() -> impl Iterator<Item = &'static crate::Builtin> {
    MODULE.types.iter().chain(exceptions::ALL).copied()
}

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    for class in exceptions::ALL {
        namespace.set_str(vm, class.name, class.to_value())?;
    }
    let values = [
        ("None", Value::NONE),
        ("True", Value::TRUE),
        ("False", Value::FALSE),
        ("Ellipsis", Value::ELLIPSIS),
        ("NotImplemented", Value::NOT_IMPLEMENTED),
        ("__debug__", Value::TRUE),
        ("EnvironmentError", exceptions::OS_ERROR.to_value()),
        ("IOError", exceptions::OS_ERROR.to_value()),
    ];
    values.into_iter().try_for_each(|(name, value)| namespace.set_str(vm, name, value))
}
