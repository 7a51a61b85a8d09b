//! `_csv`: reading and writing rows.

mod dialect;
mod reader;
mod writer;

use std::cell::Cell;

use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::types::numbers::int::INT;
use vm_runtime::{
    Buf, Dict, Exception, Keywords, NativeModule, Payload, Ref, Result, Str, Trace, Value, Vm, builtin_type,
    methods, raise,
};

use dialect::Dialect;

pub static MODULE: NativeModule = NativeModule {
    name: "_csv",
    doc: "The native parts of csv.",
    functions: &[&FUNCTIONS],
    types: &[&ERROR, &dialect::DIALECT],
    populate,
};

builtin_type! {
    /// The text or the dialect is malformed.
    ERROR: Exception = "_csv.Error", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
    STATE: State = "_csv._state";
}

/// Returns a `csv.Error`.
macro_rules! fail {
    ($vm:expr, $($format:tt)+) => {
        return Err($vm.error(&$crate::csv::ERROR, format_args!($($format)+)))
    };
}

use fail;

#[derive(Trace)]
pub struct State {
    dialects: Ref<Dict>,
    field_limit: Cell<i64>,
}

impl Payload for State {
    const NAME: &'static str = "_csv._state";
}

fn state(vm: &Vm) -> Result<Ref<State>> {
    vm.state(|| vm.alloc(&STATE, State { dialects: Dict::new(vm)?, field_limit: Cell::new(128 << 10) }))
}

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    namespace.set_str(vm, "Reader", reader::READER.to_value())?;
    namespace.set_str(vm, "Writer", writer::WRITER.to_value())?;
    dialect::QUOTINGS.iter().try_for_each(|&(name, quoting)| namespace.set_str(vm, name, quoting as u8))
}

struct Functions;

#[methods(FUNCTIONS for "_csv")]
impl Functions {
    /// An iterator that turns lines into lists of fields.
    #[signature("(csvfile, /, dialect=None, **fmtparams)")]
    fn reader(
        vm: &Vm,
        lines: &Value,
        dialect: Option<&Value>,
        options: Keywords,
    ) -> Result<Ref<reader::Reader>> {
        reader::Reader::new(vm, vm.iter(lines)?, Dialect::choose(vm, dialect, options)?)
    }

    /// An object that writes rows to a text file.
    #[signature("(csvfile, /, dialect=None, **fmtparams)")]
    fn writer(
        vm: &Vm,
        file: &Value,
        dialect: Option<&Value>,
        options: Keywords,
    ) -> Result<Ref<writer::Writer>> {
        writer::Writer::new(vm, file, Dialect::choose(vm, dialect, options)?)
    }

    /// Gives a dialect a name.
    #[signature("(name, /, dialect=None, **fmtparams)")]
    fn register_dialect(vm: &Vm, name: &Value, dialect: Option<&Value>, options: Keywords) -> Result<()> {
        if name.downcast::<Str>().is_none() {
            raise!(vm, TYPE_ERROR, "dialect name must be a string");
        }
        state(vm)?.dialects.set(vm, name, Dialect::choose(vm, dialect, options)?.into())
    }

    /// The dialect that has this name.
    #[signature("(name)")]
    fn get_dialect(vm: &Vm, name: &Value) -> Result<Value> {
        let Some(dialect) = state(vm)?.dialects.get(vm, name)? else { fail!(vm, "unknown dialect") };
        Ok(dialect)
    }

    /// Forgets a dialect's name.
    #[signature("(name)")]
    fn unregister_dialect(vm: &Vm, name: &Value) -> Result<()> {
        Self::get_dialect(vm, name)?;
        state(vm)?.dialects.remove(vm, name).map(drop)
    }

    /// The names that dialects have.
    fn list_dialects(vm: &Vm) -> Result<Buf<Value>> {
        vm.collect(state(vm)?.dialects.as_value())
    }

    /// Returns the greatest length of a field that is read, and sets a new one if given.
    #[signature("(new_limit=...)")]
    fn field_size_limit(vm: &Vm, new_limit: Option<&Value>) -> Result<i64> {
        let limit = &state(vm)?.field_limit;
        match new_limit {
            None => Ok(limit.get()),
            Some(new) if new.is_exactly(&INT) => Ok(limit.replace(vm.to_i64(new)?)),
            Some(_) => raise!(vm, TYPE_ERROR, "limit must be an integer"),
        }
    }
}
