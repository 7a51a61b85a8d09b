//! The functions of `sys` that a program may replace. Each is also kept as `__NAME__`.

use crate::{Args, Exception, Result, Str, Value, Vm, methods, names, raise, report};

struct Hooks;

#[methods(HOOKS for "sys")]
impl Hooks {
    /// What `breakpoint()` calls: the function that `PYTHONBREAKPOINT` names, which is `pdb.set_trace` by default.
    fn breakpointhook(vm: &Vm, args: Args) -> Result<Value> {
        let function = vm.call_method(&vm.import("_breakpoint")?, "chosen_function", [])?;
        if function.is_none() { Ok(function) } else { vm.call_with(&function, args) }
    }

    /// Prints the value of an expression typed at the prompt, and keeps it as `_`.
    fn displayhook(vm: &Vm, value: &Value) -> Result<()> {
        if !value.is_none() {
            let Some(stdout) = vm.sys_attribute(&names::stdout)?.filter(|stdout| !stdout.is_none()) else {
                raise!(vm, RUNTIME_ERROR, "lost sys.stdout")
            };
            [vm.repr(value)?, Str::latin1(b'\n')]
                .iter()
                .try_for_each(|text| crate::io::write_text(vm, &stdout, text))?;
            vm.builtins()?.set_str(vm, "_", value)?;
        }
        Ok(())
    }

    /// Prints an error that could not be raised, such as one in `__del__`.
    fn unraisablehook(vm: &Vm, report: &crate::report::Unraisable) -> Result<()> {
        report.print(vm)
    }

    /// Prints an exception and its traceback to `sys.stderr`.
    fn excepthook(vm: &Vm, _class: &Value, value: &Value, _traceback: &Value) -> Result<()> {
        report::write_error(
            vm,
            &match value.downcast::<Exception>() {
                Some(exception) => report::format_exception(vm, exception, false),
                None => format!(
                    "TypeError: print_exception(): Exception expected for value, {} found\n",
                    value.type_name()
                ),
            },
        )
    }
}
