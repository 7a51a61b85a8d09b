//! The `builtins` module.

mod evaluation;
mod introspection;
mod iteration;
pub(crate) mod notices;
mod numeric;
mod stopping;
mod text;

use crate::{Dict, NativeModule, Result, Value, Vm, exceptions, types};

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
        &types::iterators::adapters::FILTER,
        &types::iterators::adapters::MAP,
        &types::iterators::adapters::ZIP,
        &types::text::bytearray::BYTEARRAY,
        &types::text::bytes::BYTES,
        &types::numbers::complex::COMPLEX,
        &types::callables::descriptor::CLASSMETHOD,
        &types::callables::descriptor::PROPERTY,
        &types::callables::descriptor::STATICMETHOD,
        &types::containers::dict::DICT,
        &types::iterators::enumerate::ENUMERATE,
        &types::numbers::float::FLOAT,
        &types::numbers::int::BOOL,
        &types::numbers::int::INT,
        &types::iterators::iterator::REVERSED,
        &types::containers::list::LIST,
        &types::text::memoryview::MEMORYVIEW,
        &types::support::object::OBJECT,
        &types::containers::range::RANGE,
        &types::containers::set::FROZENSET,
        &types::containers::set::SET,
        &types::containers::slice::SLICE,
        &types::text::str::STR,
        &types::callables::sup::SUPER,
        &types::containers::tuple::TUPLE,
        &types::support::ty::TYPE,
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
