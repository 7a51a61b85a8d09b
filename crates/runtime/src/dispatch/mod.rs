//! The interpreter loop. Until it lands, these entry points refuse to run script code.

use crate::{Args, Builtin, Error, Result, Value, Vm, raise};

#[derive(Default)]
pub(crate) struct CallStack;

impl CallStack {
    pub fn clear(&self) {}
}

impl Vm {
    pub(crate) fn call_function(&self, _function: &Value, _args: Args) -> Result<Value> {
        raise!(self, NOT_IMPLEMENTED_ERROR, "script code cannot run yet")
    }

    pub(crate) fn serve_request(&self, error: Error) -> Result<Value> {
        Err(error)
    }

    pub(crate) fn advance_generator(&self, generator: &Value) -> Result<Value> {
        self.next_or_raise(generator)
    }

    /// `importlib.import_module(name)`.
    pub fn import(&self, name: &str) -> Result<Value> {
        raise!(self, MODULE_NOT_FOUND_ERROR, "No module named '{name}'")
    }

    /// An attribute of `sys`, such as `stdout`.
    pub fn sys_attribute(&self, name: &crate::Ref<crate::Str>) -> Result<Option<Value>> {
        self.try_get_attr(&self.import("sys")?, name)
    }

    pub fn warn(&self, _category: &'static Builtin, _message: &str) -> Result<()> {
        Ok(())
    }

    /// Prints an error that has nowhere to go: "Exception ignored {during} {object!r}".
    pub fn report_unraisable(&self, _error: Error, _during: &str, _object: &Value) {}
}
