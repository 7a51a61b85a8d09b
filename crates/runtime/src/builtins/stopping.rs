//! Built-ins that leave the program or interrupt it.

use crate::{Args, Result, Value, Vm, exceptions, methods};

struct Functions;

#[methods(FUNCTIONS for "builtins")]
impl Functions {
    /// Calls `sys.breakpointhook`.
    fn breakpoint(vm: &Vm, args: Args) -> Result<Value> {
        vm.call_with(&vm.attr(&vm.import("sys")?, "breakpointhook")?, args)
    }

    /// Raises SystemExit.
    #[name("exit")]
    #[name("quit")]
    #[signature("(code=None)")]
    fn leave(vm: &Vm, code: Option<&Value>) -> Result<()> {
        Err(vm.error_from(&exceptions::SYSTEM_EXIT, (code,)))
    }
}
