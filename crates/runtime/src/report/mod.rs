//! Tracebacks and warnings, as they are printed.

mod carets;
mod exception;
mod frames;
mod hint;
mod module;
mod outline;
mod page;
mod syntax;
mod unraisable;
mod warning;

pub use self::module::MODULE;
use self::outline::Outline;
use self::page::Page;
pub(crate) use self::unraisable::Unraisable;
pub use self::unraisable::unraisable;
pub(crate) use self::warning::doubt_bytes;
pub use self::warning::{warn, warn_at};
use crate::sched::limits;
use crate::{Exception, Ref, Result, Str, Value, Vm, names};

const MAX_GROUP_DEPTH: usize = 10;
const MAX_GROUP_WIDTH: usize = 15;

/// What is printed for an exception that nothing caught, with or without ANSI colours.
pub fn format_exception(vm: &Vm, exception: &Ref<Exception>, coloured: bool) -> String {
    let mut page = Page::new(vm, coloured);
    Outline::new(&mut page, MAX_GROUP_WIDTH, MAX_GROUP_DEPTH).chain(exception.as_value(), 0);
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

/// Text that a script chose, as a report has it. A report makes several copies, which nothing counts, so text is cut
/// short if they would not fit under the memory limit.
pub fn copy_of(vm: &Vm, text: &Ref<Str>) -> String {
    let room = (vm.heap.headroom() / 8).max(64 << 10);
    limits::owe(vm, text.as_bytes().len().min(room) / 64);
    if text.as_bytes().len() <= room {
        return text.to_string();
    }
    let kept = text.text().code_points().take(room / 4);
    let kept: String = kept.map(|it| char::from_u32(it).unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    format!("{kept}... ({} more characters)", text.char_count() - room / 4)
}

/// The result of `str()` or `repr()`, or a note that `attempt` failed.
fn shown(vm: &Vm, text: Result<Ref<Str>>, attempt: &str) -> String {
    text.map_or_else(|_| format!("<{attempt} failed>"), |text| copy_of(vm, &text))
}
