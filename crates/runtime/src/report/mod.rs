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
use crate::{Exception, Ref, Result, Str, Value, Vm, names};

impl Vm {
    /// What is printed for an exception that nothing caught, with or without ANSI colours.
    pub fn format_exception(&self, exception: &Ref<Exception>, coloured: bool) -> String {
        let mut page = Page::new(self, coloured);
        page.chain(exception);
        page.finish()
    }

    /// Writes to `sys.stderr`, after whatever is waiting in `sys.stdout`.
    pub fn write_error(&self, text: &str) -> Result<()> {
        _ = self.sys_attribute(&names::stdout)?.map(|stdout| crate::io::flush(self, &stdout));
        let stderr = self.sys_attribute(&names::stderr)?.filter(|stream| !stream.is_none());
        stderr.map_or(Ok(()), |stderr| crate::io::write_text(self, &stderr, &Str::new(self, text)?))
    }

    /// An attribute of `sys`, unless it is missing or `None`.
    fn setting(&self, name: &str) -> Option<Value> {
        self.sys_attribute(&self.intern(name).ok()?).ok()?.filter(|value| !value.is_none())
    }
}

/// The result of `str()` or `repr()`, or a note that `attempt` failed.
fn shown(text: Result<Ref<Str>>, attempt: &str) -> String {
    text.map_or_else(|_| format!("<{attempt} failed>"), |text| text.to_string())
}
