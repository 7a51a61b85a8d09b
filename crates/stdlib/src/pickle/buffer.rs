//! `PickleBuffer`.

use vm_runtime::types::text::memoryview::MEMORYVIEW;
use vm_runtime::{
    Field, IntoValue, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// Marks a buffer that may travel outside the pickle.
    PICKLE_BUFFER: PickleBuffer = "pickle.PickleBuffer", flags(WEAKREF), members(METHODS);
}

#[derive(Trace)]
pub struct PickleBuffer {
    /// Empty once released.
    view: Field,
}

impl Payload for PickleBuffer {
    const NAME: &'static str = "pickle.PickleBuffer";
}

pub fn view_of(vm: &Vm, exporter: &Value) -> Result<Value> {
    vm.call(MEMORYVIEW.as_value(), [exporter])
}

/// One of the attributes of a `memoryview` that are true or false.
pub fn has_property(vm: &Vm, view: &Value, name: &str) -> Result<bool> {
    vm.truth(&vm.attr(view, name)?)
}

#[methods(METHODS for PICKLE_BUFFER)]
impl PickleBuffer {
    fn __new__(class: &Ref<Type>, vm: &Vm, buffer: &Value) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { view: Field::new(view_of(vm, buffer)?) })
    }

    fn __buffer__(&self, vm: &Vm, _flags: i64) -> Result<Value> {
        match self.view.get() {
            Some(view) => view_of(vm, &view),
            None => raise!(vm, VALUE_ERROR, "operation forbidden on released PickleBuffer object"),
        }
    }

    /// The memory as a flat run of bytes.
    fn raw(&self, vm: &Vm) -> Result<Value> {
        let view = self.__buffer__(vm, 0)?;
        if !has_property(vm, &view, "contiguous")? {
            raise!(vm, BUFFER_ERROR, "cannot extract raw buffer from non-contiguous buffer");
        }
        vm.call_method(&view, "cast", [&"B".into_value(vm)?])
    }

    /// Lets go of the buffer.
    fn release(&self) {
        self.view.take();
    }
}
