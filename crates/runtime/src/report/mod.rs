//! Tracebacks and warnings, as they are printed.

mod carets;
mod exception;
mod frames;
mod hint;
mod page;
mod syntax;
mod unraisable;
mod warning;

use self::page::Page;
pub(crate) use self::unraisable::Unraisable;
pub use self::unraisable::unraisable;
pub use self::warning::{warn, warn_at};
use crate::{Exception, Ref, Result, Str, Value, Vm, names};

/// What is printed for an exception that nothing caught, with or without ANSI colours.
pub fn format_exception(vm: &Vm, exception: &Ref<Exception>, coloured: bool) -> String {
    let mut page = Page::new(vm, coloured);
    page.chain(exception);
    page.finish()
}

/// Writes to `sys.stderr`, after whatever is waiting in `sys.stdout`.
pub fn write_error(vm: &Vm, text: &str) -> Result<()> {
    _ = vm.sys_attribute(&names::stdout)?.map(|stdout| crate::io::flush(vm, &stdout));
    let stderr = vm.sys_attribute(&names::stderr)?.filter(|stream| !stream.is_none());
    stderr.map_or(Ok(()), |stderr| crate::io::write_text(vm, &stderr, &Str::new(vm, text)?))
}

/// An attribute of `sys`, unless it is missing or `None`.
fn setting(vm: &Vm, name: &str) -> Option<Value> {
    vm.sys_attribute(&vm.intern(name).ok()?).ok()?.filter(|value| !value.is_none())
}

/// The result of `str()` or `repr()`, or a note that `attempt` failed.
fn shown(text: Result<Ref<Str>>, attempt: &str) -> String {
    text.map_or_else(|_| format!("<{attempt} failed>"), |text| text.to_string())
}
