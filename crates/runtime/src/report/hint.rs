//! What a missing name was probably meant to be.

use crate::exceptions::{ATTRIBUTE_ERROR, IMPORT_ERROR, NAME_ERROR};
use crate::suggest::nearest;
use crate::types::support::frame::FrameObject;
use crate::types::support::module::native_module_names;
use crate::types::support::traceback::Traceback;
use crate::{Buf, Exception, Ref, Str, Value, Vm};

/// Among more names than this, a near miss is likely to be chance.
const MAX_CANDIDATES: usize = 750;

/// What to add to the exception's message, which is mostly nothing.
pub fn suffix(vm: &Vm, exception: &Ref<Exception>, traceback: Option<Ref<Traceback>>) -> String {
    let text = |detail| exception.detail_named(detail)?.into_ref::<Str>().ok();
    let frame = || Traceback::chain(traceback.clone()).last().map(|entry| entry.frame.clone());
    let is_a = |class| exception.as_value().is_a(class);
    let Some(name) = text("name") else { return String::new() };
    let meant = if is_a(&NAME_ERROR) {
        frame().and_then(|frame| variable(vm, &frame, &name))
    } else if is_a(&ATTRIBUTE_ERROR) {
        let object = exception.detail_named("obj").unwrap_or_default();
        let is_own = frame().and_then(|frame| receiver(vm, &frame)).is_some_and(|this| this.is(&object));
        attribute(vm, &object, &name, is_own)
    } else if is_a(&IMPORT_ERROR) {
        let module = vm.modules().ok().and_then(|modules| modules.get_name(vm, &name));
        module.zip(text("name_from")).and_then(|(module, wanted)| attribute(vm, &module, &wanted, false))
    } else {
        None
    };
    match (meant, is_a(&NAME_ERROR) && is_library_module(vm, &name)) {
        (Some(meant), true) => format!(". Did you mean: '{meant}'? Or did you forget to import '{name}'?"),
        (Some(meant), false) => format!(". Did you mean: '{meant}'?"),
        (None, true) => format!(". Did you forget to import '{name}'?"),
        (None, false) => String::new(),
    }
}

fn is_library_module(vm: &Vm, name: &Str) -> bool {
    let frozen = vm.config.frozen_modules.iter().map(|module| module.name);
    native_module_names(vm).chain(frozen).chain(["sys", "builtins"]).any(|module| name.text() == module)
}

/// The frame's `self`.
fn receiver(vm: &Vm, frame: &FrameObject) -> Option<Value> {
    vm.try_get_item(&frame.locals(vm).ok()?, vm.intern("self").ok()?.as_value()).ok()?
}

fn closest(name: &Str, candidates: &[Value], with_private: bool) -> Option<String> {
    let names = candidates.iter().filter_map(|candidate| Some(candidate.downcast::<Str>()?.text()));
    let names: Vec<_> = names.filter(|name| with_private || !name.as_bytes().starts_with(b"_")).collect();
    nearest(name.text(), Some(names).filter(|names| names.len() <= MAX_CANDIDATES)?).map(|it| it.to_string())
}

fn attribute(vm: &Vm, object: &Value, name: &Str, is_own: bool) -> Option<String> {
    let names = vm.collect(&vm.call(&vm.builtin("dir").ok()?, [object]).ok()?).ok()?;
    closest(name, &names, is_own || name.as_bytes().starts_with(b"_"))
}

fn variable(vm: &Vm, frame: &FrameObject, name: &Ref<Str>) -> Option<String> {
    if receiver(vm, frame).is_some_and(|this| matches!(vm.try_get_attr(&this, name), Ok(Some(_)))) {
        return Some(format!("self.{name}"));
    }
    let mut names = Buf::new();
    for scope in [&frame.locals(vm).ok()?, frame.function.globals.as_value(), &frame.function.builtins] {
        names.extend_from_slice(vm, &vm.collect(scope).ok()?).ok()?;
    }
    closest(name, &names, true)
}
