//! Rows whose columns can be had by name.

use vm_runtime::types::containers::slice::Slice;
use vm_runtime::{
    Buf, IntoValue, Payload, Ref, Result, Special, Str, Trace, Tuple, Type, Value, Vm, builtin_type, methods,
    raise,
};

use super::cursor::Cursor;

builtin_type! {
    /// A row that is indexed by position, or by a column's name in any case.
    ROW: Row = "sqlite3.Row", flags(SUBCLASSABLE), members(METHODS);
}

#[derive(Trace)]
pub struct Row {
    values: Ref<Tuple>,
    description: Ref<Tuple>,
}

impl Payload for Row {
    const NAME: &'static str = "sqlite3.Row";
}

impl Row {
    fn new(cursor: &Cursor, values: Ref<Tuple>) -> Self {
        Self { values, description: cursor.description.get_as().unwrap_or_else(Tuple::empty) }
    }

    pub fn of(vm: &Vm, cursor: &Cursor, values: Ref<Tuple>) -> Result<Ref<Self>> {
        vm.alloc(&ROW, Self::new(cursor, values))
    }

    fn names(&self) -> impl Iterator<Item = &Ref<Str>> {
        self.description.iter().filter_map(|column| column.downcast::<Tuple>()?.first()?.downcast())
    }
}

#[methods(METHODS for ROW)]
impl Row {
    fn __new__(class: &Ref<Type>, vm: &Vm, cursor: &Cursor, data: &Ref<Tuple>) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::new(cursor, data.clone()))
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        if let Some(wanted) = key.downcast::<Str>() {
            vm.charge(self.description.len() / 8)?;
            let at = self.names().position(|name| name.as_bytes().eq_ignore_ascii_case(wanted.as_bytes()));
            match at.and_then(|at| self.values.get(at)) {
                Some(value) => Ok(value.clone()),
                None => raise!(vm, INDEX_ERROR, "No item with that key"),
            }
        } else if key.class().has_special(Special::Index) || key.downcast::<Slice>().is_some() {
            vm.get_item(self.values.as_value(), key)
        } else {
            raise!(vm, INDEX_ERROR, "Index must be int or string")
        }
    }

    fn __len__(&self) -> usize {
        self.values.len()
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        vm.iter(self.values.as_value())
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        vm.hash(&(&self.description, &self.values).into_value(vm)?)
    }

    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        Ok(vm.equal(self.description.as_value(), other.description.as_value())?
            && vm.equal(self.values.as_value(), other.values.as_value())?)
    }

    /// The names of the columns.
    fn keys(&self, vm: &Vm) -> Result<Buf<Value>> {
        Buf::collect(vm, self.names().map(Ref::to_value))
    }
}
