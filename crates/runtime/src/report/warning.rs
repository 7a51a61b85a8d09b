//! The interpreter's own warnings. Until a script imports `warnings` the filters cannot have changed,
//! so the default ones are applied here and that module stays unloaded.

use super::frames::source_of;
use crate::exceptions::{DEPRECATION_WARNING, IMPORT_WARNING, PENDING_DEPRECATION_WARNING, RESOURCE_WARNING};
use crate::types::callables::code::Origin;
use crate::types::support::frame::script_frame;
use crate::{Builtin, Dict, IntoValue, Result, Str, Value, Vm, names, report};

fn is_ignored(category: &'static Builtin, in_main: bool) -> bool {
    [&PENDING_DEPRECATION_WARNING, &IMPORT_WARNING, &RESOURCE_WARNING]
        .iter()
        .any(|it| category.is_subtype(it))
        || category.is_subtype(&DEPRECATION_WARNING) && !in_main
}

/// A function of the `warnings` module, if that has been imported.
fn warnings_function(vm: &Vm, name: &str) -> Option<Value> {
    let module = vm.modules().ok()?.get_name(vm, &vm.intern("warnings").ok()?)?;
    vm.try_attr(&module, name).ok()?
}

/// Warns about the line that is running.
pub fn warn(vm: &Vm, category: &'static Builtin, message: &str) -> Result<()> {
    let text = Str::new(vm, message)?;
    if let Some(warn) = warnings_function(vm, "warn") {
        return vm.call(&warn, [text.as_value(), category.as_value()]).map(drop);
    }
    let Some(frame) = script_frame(vm) else {
        let origin = Origin { filename: Str::new(vm, "<sys>")?, source: None, is_hidden: false };
        return warn_at(vm, category, message, &origin, 0);
    };
    let (code, globals) = (frame.code().clone(), frame.function().globals.clone());
    let line = code.position(frame.position()).line;
    let module = globals.get_name(vm, &names::__name__).and_then(|name| name.into_ref::<Str>().ok());
    if is_ignored(category, module.is_some_and(|name| name.text() == "__main__")) {
        return Ok(());
    }
    // `warnings` keeps the same record, so importing it later repeats nothing.
    let name = vm.intern("__warningregistry__")?;
    let registry = globals.get_or_insert(vm, name.as_value(), Dict::new(vm)?.as_value())?;
    let key = (text, category.as_value(), line).into_value(vm)?;
    if vm.contains(&registry, &key)? {
        return Ok(());
    }
    vm.set_item(&registry, &key, &true.into())?;
    show_warning(vm, category, message, &code.origin, line)
}

/// Warns that bytes are being taken for text, if `-b` asks for that.
pub(crate) fn doubt_bytes(vm: &Vm, message: std::fmt::Arguments) -> Result<()> {
    if crate::Options::count(vm, 'b') == 0 {
        return Ok(());
    }
    warn(vm, &crate::exceptions::BYTES_WARNING, &message.to_string())
}

/// Warns about a line of code that is not running.
pub fn warn_at(vm: &Vm, category: &'static Builtin, message: &str, origin: &Origin, line: u32) -> Result<()> {
    match warnings_function(vm, "warn_explicit") {
        Some(warn) => {
            let (text, line) = (Str::new(vm, message)?, line.into_value(vm)?);
            vm.call(&warn, [text.as_value(), category.as_value(), origin.filename.as_value(), &line])
                .map(drop)
        }
        None if is_ignored(category, false) => Ok(()),
        None => show_warning(vm, category, message, origin, line),
    }
}

fn show_warning(vm: &Vm, category: &Builtin, message: &str, origin: &Origin, line: u32) -> Result<()> {
    let mut text = format!("{}:{line}: {}: {message}\n", origin.filename, category.name);
    if let Some(source) = source_of(vm, origin) {
        let source = source.as_bytes();
        vm.charge_bytes(source.len())?;
        let mut starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', source).map(|end| end + 1));
        let start = (line as usize).checked_sub(1).and_then(|index| starts.nth(index));
        if let Some(code) = start.and_then(|start| source[start..].split(|&byte| byte == b'\n').next()) {
            text += &format!("  {}\n", String::from_utf8_lossy(code).trim());
        }
    }
    report::write_error(vm, &text)
}
