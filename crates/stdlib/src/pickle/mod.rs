//! `_pickle`. Neither direction recurses natively, so data may nest as deep as real data does.

mod buffer;
mod memo;
mod names;
mod op;
mod read;
mod write;

use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{Bytes, Dict, Exception, NativeModule, Result, Vm, builtin_type};

pub static MODULE: NativeModule = NativeModule {
    name: "_pickle",
    doc: "The native parts of pickle.",
    functions: &[&write::FUNCTIONS, &read::FUNCTIONS, &names::FUNCTIONS],
    types: &[
        &write::PICKLER,
        &write::extensible::EXTENSIBLE,
        &read::UNPICKLER,
        &read::extensible::EXTENSIBLE,
        &buffer::PICKLE_BUFFER,
        &PICKLE_ERROR,
        &PICKLING_ERROR,
        &UNPICKLING_ERROR,
    ],
    populate,
};

builtin_type! {
    /// The base of this module's errors.
    PICKLE_ERROR: Exception = "_pickle.PickleError", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
    /// An object cannot be written.
    PICKLING_ERROR: Exception = "_pickle.PicklingError", base(PICKLE_ERROR), flags(SUBCLASSABLE, DICT);
    /// The data is not a valid pickle.
    UNPICKLING_ERROR: Exception = "_pickle.UnpicklingError", base(PICKLE_ERROR), flags(SUBCLASSABLE, DICT);
}

const HIGHEST_PROTOCOL: u8 = 5;

/// Returns a `PicklingError`.
macro_rules! refuse {
    ($vm:expr, $($format:tt)+) => {
        return Err($vm.error(&$crate::pickle::PICKLING_ERROR, format_args!($($format)+)))
    };
}

/// Returns an `UnpicklingError`.
macro_rules! reject {
    ($vm:expr, $($format:tt)+) => {
        return Err($vm.error(&$crate::pickle::UNPICKLING_ERROR, format_args!($($format)+)))
    };
}

use {refuse, reject};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let opcodes = Dict::new(vm)?;
    op::ALL.iter().try_for_each(|&(name, byte)| opcodes.set_str(vm, name, Bytes::new(vm, &[byte])))?;
    namespace.set_str(vm, "_opcodes", opcodes)
}
