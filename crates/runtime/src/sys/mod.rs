//! `sys`.

use crate::execute::raising;
use crate::host::Stream;
use crate::{
    Buf, Dict, Exception, NativeModule, Ref, Result, Str, Value, Vm, exceptions, methods, names, raise,
};

pub(crate) static MODULE: NativeModule = NativeModule {
    name: "sys",
    doc: "The interpreter's own state and settings.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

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
        match vm.frame_object(depth.max(0) as usize)? {
            Some(frame) => Ok(frame.into()),
            None => raise!(vm, VALUE_ERROR, "call stack is not deep enough"),
        }
    }

    /// The exception that is being handled, or None.
    fn exception(vm: &Vm) -> Option<Ref<Exception>> {
        vm.handled_exception()
    }

    /// The class, the instance and the traceback of the exception that is being handled.
    fn exc_info(vm: &Vm) -> Result<Value> {
        raising::exc_info(vm, vm.handled_exception().as_ref())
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

    /// How many references there are to an object. It is very large for one that is never freed.
    fn getrefcount(object: &Value) -> u32 {
        object.reference_count().unwrap_or(u32::MAX)
    }

    /// How deep calls may nest.
    fn getrecursionlimit(vm: &Vm) -> i64 {
        vm.recursion_limit()
    }

    /// Sets how deep calls may nest.
    fn setrecursionlimit(vm: &Vm, limit: i64) -> Result<()> {
        let depth = vm.recursion_depth();
        match i32::try_from(limit) {
            Err(_) => raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"),
            Ok(..1) => raise!(vm, VALUE_ERROR, "recursion limit must be greater or equal than 1"),
            Ok(_) if limit <= depth => {
                raise!(
                    vm,
                    RECURSION_ERROR,
                    "cannot set the recursion limit to {limit} at the recursion depth {depth}: the limit is too low"
                )
            }
            Ok(limit) => vm.set_recursion_limit(limit),
        }
        Ok(())
    }

    /// Prints the value of an expression typed at the prompt, and keeps it as `_`.
    fn displayhook(vm: &Vm, value: &Value) -> Result<()> {
        if !value.is_none() {
            let stdout = vm.sys_attribute(&names::stdout)?.unwrap_or_default();
            [vm.repr(value)?, Str::latin1(b'\n')]
                .iter()
                .try_for_each(|text| crate::io::write_text(vm, &stdout, text))?;
            vm.builtins()?.set_str(vm, "_", value)?;
        }
        Ok(())
    }
}
