//! Tracebacks and warnings, as they are printed.

use crate::types::code::Origin;
use crate::types::traceback::Traceback;
use crate::{Builtin, Error, Exception, Ref, Result, Str, Value, Vm, names};

impl Vm {
    /// What is printed for an exception that nothing caught.
    pub fn format_exception(&self, exception: &Ref<Exception>) -> String {
        let mut text = String::from("Traceback (most recent call last):\n");
        for entry in Traceback::chain(exception.traceback.get_as()) {
            let code = &entry.frame.code;
            text += &format!("  File \"{}\", line {}, in {}\n", code.origin.filename, entry.line, code.name);
        }
        let message = self
            .str(exception.as_value())
            .map_or_else(|_| "<exception str() failed>".to_owned(), |it| it.to_string());
        text + &format!("{}: {message}\n", exception.as_value().class().full_name(self, true))
    }

    /// Writes to `sys.stderr`, after whatever is waiting in `sys.stdout`.
    pub fn write_error(&self, text: &str) -> Result<()> {
        _ = self.sys_attribute(&names::stdout)?.map(|stdout| crate::io::flush(self, &stdout));
        let stderr = self.sys_attribute(&names::stderr)?.filter(|stream| !stream.is_none());
        stderr.map_or(Ok(()), |stderr| crate::io::write_text(self, &stderr, &Str::new(self, text)?))
    }

    /// Warns about the line that is running.
    pub fn warn(&self, category: &'static Builtin, message: &str) -> Result<()> {
        let Some(frame) = self.script_frame() else { return Ok(()) };
        self.warn_at(category, message, &frame.code().origin, frame.code().position(frame.position()).line)
    }

    pub fn warn_at(
        &self,
        category: &'static Builtin,
        message: &str,
        origin: &Origin,
        line: u32,
    ) -> Result<()> {
        self.write_error(&format!("{}:{line}: {}: {message}\n", origin.filename, category.name))
    }

    /// Prints an error that has nowhere to go: "Exception ignored {during} {object!r}".
    pub fn report_unraisable(&self, error: Error, during: &str, object: &Value) {
        if self.halted().is_none() {
            let object =
                self.repr(object).map_or_else(|_| "<object repr() failed>".to_owned(), |it| it.to_string());
            _ = self.write_error(&format!(
                "Exception ignored {during} {object}:\n{}",
                self.format_exception(&error.into_exception(self))
            ));
        }
    }
}
