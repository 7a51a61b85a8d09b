//! The cells that hold captured variables.

use crate::{Field, Payload, Ref, Result, Tag, Trace, Type, Value, Vm, builtin_type, error, methods};

builtin_type! {
    /// Holds a variable that several functions share.
    CELL: Cell = "cell", flags(UNHASHABLE), members(METHODS, ORDER);
}

#[derive(Trace)]
pub struct Cell {
    pub contents: Field,
}

impl Payload for Cell {
    const NAME: &'static str = "cell";
    const TAG: Tag<Self> = Tag::CELL;
}

impl Cell {
    pub fn new(vm: &Vm, contents: Option<Value>) -> Result<Ref<Self>> {
        vm.alloc(&CELL, Self { contents: contents.into() })
    }
}

/// Cells compare by their contents, and an empty one comes first.
fn compare(vm: &Vm, op: crate::CompareOp, left: &Value, right: &Value) -> Result<Value> {
    match [left, right].map(|cell| cell.downcast::<Cell>().map(|cell| cell.contents.get())) {
        [Some(Some(left)), Some(Some(right))] => vm.compare(op, &left, &right),
        [Some(left), Some(right)] => Ok(op.holds(Some(left.is_some().cmp(&right.is_some()))).into()),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

crate::comparisons!(Order, compare; ORDER for CELL);

#[methods(METHODS for CELL)]
impl Cell {
    fn __new__(_: &Ref<Type>, vm: &Vm, contents: Option<&Value>) -> Result<Ref<Self>> {
        Self::new(vm, contents.cloned())
    }

    #[getter]
    fn cell_contents(&self, vm: &Vm) -> Result<Value> {
        self.contents.get().ok_or_else(|| error!(vm, VALUE_ERROR, "Cell is empty"))
    }

    #[setter]
    fn set_cell_contents(&self, value: Option<&Value>) {
        self.contents.replace(value.cloned());
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        let contents =
            this.contents.get().map(|value| format!("{} object at {:#x}", value.type_name(), vm.id(&value)));
        format!("<cell at {:#x}: {}>", vm.id(this.as_value()), contents.as_deref().unwrap_or("empty"))
    }
}
