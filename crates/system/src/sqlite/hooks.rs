//! Calling a script's callbacks. What they raise becomes an error of the query, as SQLite reports it.

use libsqlite3_sys as ffi;
use vm_runtime::exceptions::{MEMORY_ERROR, OVERFLOW_ERROR};
use vm_runtime::{Args, Buf, CompareOp, Error, Result, Value, Vm, report};

use super::connection::Connection;
use super::errors::{DATA_ERROR, misuse};
use super::raw::{Answer, Datum, Hooks, Stored};
use super::values::{decode, from_stored, to_datum};

/// The slots that come before those of functions and collations.
pub const AUTHORIZER: usize = 0;
pub const PROGRESS_HANDLER: usize = 1;
pub const TRACER: usize = 2;

fn call(vm: &Vm, callable: &Value, arguments: &[Stored]) -> Result<Value> {
    let arguments = Buf::try_collect(vm, arguments.iter().map(|&it| from_stored(vm, it)))?;
    vm.call_with(callable, Args::new(&arguments))
}

fn result(vm: &Vm, value: &Value) -> Result<Datum> {
    to_datum(vm, value)?.ok_or_else(|| misuse(vm, "User-defined functions cannot return this type to SQLite"))
}

impl Connection {
    fn slot(&self, slot: usize) -> Value {
        self.callbacks.borrow().get(slot).cloned().unwrap_or(Value::NONE)
    }

    /// Drops an exception, after reporting it if the script has asked for that. A halt goes on.
    fn swallow(&self, vm: &Vm, slot: usize, error: Error) -> Result<()> {
        vm.check_running()?;
        if self.settings.reports_callbacks.get() {
            report::unraisable(vm, error, "on sqlite3 callback", &self.slot(slot));
        }
        Ok(())
    }

    fn refuse(&self, vm: &Vm, slot: usize, error: Error, message: String) -> Result<Answer> {
        let code = match () {
            () if error.matches(&MEMORY_ERROR) => ffi::SQLITE_NOMEM,
            () if error.matches(&OVERFLOW_ERROR) => ffi::SQLITE_TOOBIG,
            () => ffi::SQLITE_ERROR,
        };
        self.swallow(vm, slot, error).map(|()| Err((code, message)))
    }

    fn or_else<T>(
        &self,
        vm: &Vm,
        slot: usize,
        fallback: T,
        work: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<T> {
        work(&self.slot(slot)).or_else(|error| self.swallow(vm, slot, error).map(|()| fallback))
    }
}

impl Hooks for Connection {
    fn function(&self, vm: &Vm, slot: usize, arguments: &[Stored]) -> Result<Answer> {
        match call(vm, &self.slot(slot), arguments).and_then(|value| result(vm, &value)) {
            Ok(datum) => Ok(Ok(datum)),
            Err(error) => self.refuse(vm, slot, error, "user-defined function raised exception".into()),
        }
    }

    fn aggregate(
        &self,
        vm: &Vm,
        slot: usize,
        instance: &mut Option<Value>,
        method: &str,
        arguments: &[Stored],
    ) -> Result<Answer> {
        let fail = |error, method, fault| {
            self.refuse(vm, slot, error, format!("user-defined aggregate's '{method}' method {fault}"))
        };
        let instance = match instance {
            Some(instance) => instance,
            None => match vm.call(&self.slot(slot), []) {
                Ok(made) => instance.insert(made),
                Err(error) => return fail(error, "__init__", "raised error"),
            },
        };
        let bound = match vm.attr(instance, method) {
            Ok(bound) => bound,
            Err(error) => return fail(error, method, "not defined"),
        };
        let has_result = matches!(method, "value" | "finalize");
        match call(vm, &bound, arguments)
            .map(|value| if has_result { result(vm, &value) } else { Ok(Datum::Null) })
        {
            Ok(Ok(datum)) => Ok(Ok(datum)),
            Ok(Err(error)) if method == "value" => self.refuse(
                vm,
                slot,
                error,
                "unable to set result from user-defined aggregate's 'value' method".into(),
            ),
            Ok(Err(error)) | Err(error) => fail(error, method, "raised error"),
        }
    }

    fn compare(&self, vm: &Vm, slot: usize, texts: [&[u8]; 2]) -> Result<i32> {
        self.or_else(vm, slot, 0, |collation| {
            let (order, zero) =
                (vm.index(&call(vm, collation, &texts.map(Stored::Text))?)?, Value::from_i32(0));
            Ok(i32::from(vm.holds(CompareOp::Gt, &order, &zero)?)
                - i32::from(vm.holds(CompareOp::Lt, &order, &zero)?))
        })
    }

    fn authorize(&self, vm: &Vm, action: i32, details: [Option<&[u8]>; 4]) -> Result<i32> {
        let [first, second, schema, trigger] = details.map(|it| it.map_or(Stored::Null, Stored::Text));
        self.or_else(vm, AUTHORIZER, ffi::SQLITE_DENY, |authorizer| {
            let verdict =
                call(vm, authorizer, &[Stored::Integer(action.into()), first, second, schema, trigger])?;
            Ok(verdict.as_i64().and_then(|it| it.try_into().ok()).unwrap_or(ffi::SQLITE_DENY))
        })
    }

    fn progress(&self, vm: &Vm) -> Result<bool> {
        self.or_else(vm, PROGRESS_HANDLER, true, |handler| vm.truth(&vm.call(handler, [])?))
    }

    fn trace(&self, vm: &Vm, sql: &[u8], is_whole: bool) -> Result<()> {
        if !is_whole {
            let error =
                vm.error_from(&DATA_ERROR, ("Expanded SQL string exceeds the maximum string length",));
            self.swallow(vm, TRACER, error)?;
        }
        self.or_else(vm, TRACER, (), |tracer| vm.call(tracer, [&decode(vm, sql)?]).map(drop))
    }
}
