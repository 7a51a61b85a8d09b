//! Errors that have nowhere to go, such as those in `__del__`.

use super::page::Page;
use super::shown;
use crate::{
    Error, Exception, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type, methods, report,
};

builtin_type! {
    /// What `sys.unraisablehook` is told.
    HOOK_ARGUMENTS: Unraisable = "UnraisableHookArgs", members(METHODS);
}

#[derive(Trace)]
pub struct Unraisable {
    exception: Ref<Exception>,
    heading: Ref<Str>,
}

impl Payload for Unraisable {
    const NAME: &'static str = "UnraisableHookArgs";
}

#[methods(METHODS for HOOK_ARGUMENTS)]
impl Unraisable {
    #[getter]
    fn exc_type(&self) -> Ref<Type> {
        self.exception.as_value().class()
    }

    #[getter]
    fn exc_value(&self) -> &Ref<Exception> {
        &self.exception
    }

    #[getter]
    fn exc_traceback(&self, vm: &Vm) -> Value {
        self.exception.traceback(vm).or_none()
    }

    #[getter]
    fn err_msg(&self) -> &Ref<Str> {
        &self.heading
    }

    /// Always None: the message describes the object.
    #[getter]
    fn object(&self) -> Value {
        Value::NONE
    }
}

impl Unraisable {
    /// What the default `sys.unraisablehook` does.
    pub fn print(&self, vm: &Vm) -> Result<()> {
        print(vm, &format!("{}:", self.heading), &self.exception)
    }
}

fn print(vm: &Vm, heading: &str, exception: &Ref<Exception>) -> Result<()> {
    let mut page = Page::new(vm, false);
    page.line(heading);
    let entries = page.entries(exception);
    if !entries.is_empty() {
        page.line("Traceback (most recent call last):");
    }
    page.frames(&entries, false);
    let message = shown(vm, vm.str(exception.as_value()), "exception str()");
    page.line(&format!("{}: {message}", exception.as_value().class().full_name(vm, true)));
    report::write_error(vm, &page.finish())
}

/// Hands an error to `sys.unraisablehook`, headed "Exception ignored {during} {object!r}".
pub fn unraisable(vm: &Vm, error: Error, during: &str, object: &Value) {
    // Output that a closed pipe has refused once is refused again as the streams are freed.
    if vm.halted().is_some() || vm.is_finalizing.get() && error.matches(&crate::exceptions::BROKEN_PIPE_ERROR)
    {
        return;
    }
    let describe = |object| shown(vm, vm.repr(object), "object repr()");
    _ = crate::format_str!(vm, "Exception ignored {during} {}", describe(object)).and_then(|heading| {
        let report = Unraisable { exception: error.into_exception(vm), heading };
        let Some(hook) = report::setting(vm, "unraisablehook") else { return report.print(vm) };
        match vm.call(&hook, [vm.alloc(&HOOK_ARGUMENTS, report)?.as_value()]) {
            Err(error) if vm.halted().is_none() => {
                let hook = shown(vm, vm.repr(&hook), "object repr()");
                let heading = format!("Exception ignored in sys.unraisablehook: {hook}");
                print(vm, &heading, &error.into_exception(vm))
            }
            _ => Ok(()),
        }
    });
}
