//! `sys`. It is made at every start, so most of its attributes wait until they are asked for.

mod audit;
mod facts;
mod hooks;
mod options;
mod settings;

pub use self::options::Options;
pub(crate) use self::options::{BASE_PREFIX, read as read_options};
use self::{facts::FACTS, hooks::HOOKS, settings::SETTINGS};
use crate::engine::generic::raising;
use crate::host::Stream;
use crate::types::support::frame::frame_object;
use crate::{
    Buf, Dict, Exception, Member, NativeModule, Ref, Result, Str, Value, Vm, error, exceptions, methods,
    names, raise,
};

pub(crate) static MODULE: NativeModule = NativeModule {
    name: "sys",
    doc: "The interpreter's own state and settings.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

static LAZY_FUNCTIONS: [&[Member]; 4] = [
    &SETTINGS,
    &audit::AUDITING,
    &crate::tracing::HOOK_FUNCTIONS,
    &crate::types::iterators::generator::hooks::FUNCTIONS,
];

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    for (name, stream) in [("stdin", Stream::Input), ("stdout", Stream::Output), ("stderr", Stream::Error)] {
        let stream = crate::io::standard_stream(vm, stream)?;
        namespace.set_str(vm, name, &stream)?;
        namespace.set_str(vm, &format!("__{name}__"), stream)?;
    }
    namespace.set_str(vm, "modules", vm.modules())?;
    namespace.set_str(vm, "path", Buf::new())?;
    namespace.set_str(vm, "argv", Buf::collect(vm, [Str::empty().into()]))?;
    namespace.set_str(vm, "maxsize", i64::MAX)?;
    namespace.set_str(vm, "maxunicode", 0x10_FFFF)
}

struct Sys;

#[methods(FUNCTIONS for "sys")]
impl Sys {
    /// The frame of the running code, or of the caller `depth` calls out.
    #[signature("(depth=0, /)")]
    fn _getframe(vm: &Vm, depth: i64) -> Result<Value> {
        match frame_object(vm, depth.max(0) as usize)? {
            Some(frame) => Ok(frame.into()),
            None => raise!(vm, VALUE_ERROR, "call stack is not deep enough"),
        }
    }

    /// The name of the module whose code is running, or is the caller `depth` calls out.
    #[signature("(depth=0)")]
    fn _getframemodulename(vm: &Vm, depth: i64) -> Result<Option<Value>> {
        let Some(frame) = frame_object(vm, depth.max(0) as usize)? else { return Ok(None) };
        vm.try_get_item(&vm.attr(frame.as_value(), "f_globals")?, names::__name__.as_value())
    }

    /// The exception that is being handled, or None.
    fn exception(vm: &Vm) -> Option<Ref<Exception>> {
        raising::handled_exception(vm)
    }

    /// The class, the instance and the traceback of the exception that is being handled.
    fn exc_info(vm: &Vm) -> Result<Value> {
        raising::exc_info(vm, raising::handled_exception(vm).as_ref())
    }

    /// Raises SystemExit.
    fn exit(vm: &Vm, status: Option<&Value>) -> Result<()> {
        Err(match status.filter(|status| !status.is_none()) {
            Some(status) if status.downcast::<crate::Tuple>().is_some() => {
                vm.error_from(&exceptions::SYSTEM_EXIT, status)
            }
            Some(status) => vm.error_from(&exceptions::SYSTEM_EXIT, (status,)),
            None => vm.error_from(&exceptions::SYSTEM_EXIT, ()),
        })
    }

    /// The one shared string that is equal to this one.
    fn intern(vm: &Vm, text: &Ref<Str>) -> Result<Ref<Str>> {
        if text.as_value().downcast_exact::<Str>().is_none() {
            raise!(vm, TYPE_ERROR, "can't intern subclass of string");
        }
        vm.intern_str(text)
    }

    /// Makes an attribute that is seldom needed, when it is first read.
    fn __getattr__(vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        let wanted = name.to_string();
        let original = wanted.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
        let value = match FACTS.iter().find(|(name, _)| *name == wanted) {
            Some((_, make)) => make(vm)?,
            None => find(&HOOKS, original.unwrap_or(&wanted))
                .or_else(|| LAZY_FUNCTIONS.iter().find_map(|table| find(table, &wanted)))
                .ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "module 'sys' has no attribute '{name}'"))?,
        };
        vm.sys()?.set_str(vm, &wanted, &value).map(|()| value)
    }

    /// The module's names, with those that have not been made yet.
    fn __dir__(vm: &Vm) -> Result<Buf<Value>> {
        let all = vm.sys()?.copy(vm)?;
        let functions =
            HOOKS.iter().chain(LAZY_FUNCTIONS.iter().copied().flatten()).map(|function| function.get().name);
        functions
            .chain(FACTS.iter().map(|(name, _)| *name))
            .try_for_each(|name| all.set_str(vm, name, ()))?;
        HOOKS.iter().try_for_each(|hook| all.set_str(vm, &format!("__{}__", hook.get().name), ()))?;
        vm.collect(all.as_value())
    }
}

fn find(functions: &'static [Member], name: &str) -> Option<Value> {
    functions
        .iter()
        .find(|function| function.get().name == name)
        .map(|function| function.constant().to_value())
}

/// Writes out what is waiting in `sys.stdout` and `sys.stderr`, and in the streams that they began as.
pub fn flush_standard_streams(vm: &Vm) -> Result<()> {
    let Some(sys) = vm.sys.get_as::<Dict>() else { return Ok(()) };
    let mut outcome = Ok(());
    for name in ["stdout", "__stdout__", "stderr", "__stderr__"] {
        let Some(stream) = sys.get_name(vm, &vm.intern(name)?) else { continue };
        let is_closed = vm.try_attr(&stream, "closed")?.is_some_and(|closed| closed.as_bool() == Some(true));
        if !is_closed && vm.try_get_attr(&stream, &crate::names::flush)?.is_some() {
            outcome = outcome.and(crate::io::flush(vm, &stream));
        }
    }
    outcome
}
