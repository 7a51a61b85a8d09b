//! Functions, aggregates, collations and tracers that a script supplies. SQLite knows each by a number.

use std::ffi::{CStr, c_int, c_uint, c_void};
use std::{ptr, slice};

use libsqlite3_sys as ffi;
use vm_runtime::{Result, Value, Vm};

use super::call::Call;
use super::{Datum, Session, Stored, c_text, guard, stored};

/// An answer for SQLite, or its code and message for why there is none.
pub type Answer = std::result::Result<Datum, (c_int, String)>;

/// An error from any of these stops the query, and is raised in place of SQLite's own.
pub trait Hooks {
    fn function(&self, vm: &Vm, slot: usize, arguments: &[Stored]) -> Result<Answer>;
    /// Calls a method of an aggregate's instance, which is made if it is missing.
    fn aggregate(
        &self,
        vm: &Vm,
        slot: usize,
        instance: &mut Option<Value>,
        method: &str,
        arguments: &[Stored],
    ) -> Result<Answer>;
    fn compare(&self, vm: &Vm, slot: usize, texts: [&[u8]; 2]) -> Result<c_int>;
    fn authorize(&self, vm: &Vm, action: c_int, details: [Option<&[u8]>; 4]) -> Result<c_int>;
    /// Whether to stop.
    fn progress(&self, vm: &Vm) -> Result<bool>;
    /// `is_whole` unless the parameters could not be filled in.
    fn trace(&self, vm: &Vm, sql: &[u8], is_whole: bool) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    PureFunction,
    Aggregate,
    Window,
    Collation,
}

type Context = *mut ffi::sqlite3_context;
type Arguments = *mut *mut ffi::sqlite3_value;

impl Session<'_> {
    /// Without a slot, removes it.
    pub fn define(&self, kind: Kind, name: &CStr, arity: c_int, slot: Option<usize>) -> Result<()> {
        let (name, data) = (name.as_ptr(), ptr::without_provenance_mut(slot.unwrap_or(0)));
        let flags = ffi::SQLITE_UTF8 | if kind == Kind::PureFunction { ffi::SQLITE_DETERMINISTIC } else { 0 };
        // SAFETY: the name is terminated, and the data is only a number.
        self.run(|handle| unsafe {
            let plain = |function, step, last| {
                ffi::sqlite3_create_function_v2(handle, name, arity, flags, data, function, step, last, None)
            };
            match (kind, slot) {
                (Kind::Collation, _) => {
                    ffi::sqlite3_create_collation_v2(handle, name, flags, data, slot.and(Some(compare)), None)
                }
                (_, None) => plain(None, None, None),
                (Kind::Function | Kind::PureFunction, _) => plain(Some(function), None, None),
                (Kind::Aggregate, _) => plain(None, Some(step), Some(finalize)),
                (Kind::Window, _) => ffi::sqlite3_create_window_function(
                    handle,
                    name,
                    arity,
                    flags,
                    data,
                    Some(step),
                    Some(finalize),
                    Some(value),
                    Some(inverse),
                    None,
                ),
            }
        })
    }

    pub fn use_authorizer(&self, is_used: bool) -> Result<()> {
        self.shared.has_authorizer.set(is_used);
        // SAFETY: the connection is open. Setting it again has the cached statements checked again.
        self.run(|handle| unsafe {
            ffi::sqlite3_set_authorizer(handle, Some(guard::authorize), ptr::null_mut())
        })
    }

    /// A period of 0 stands for no handler of the script's.
    pub fn use_progress_handler(&self, period: u32) {
        self.shared.progress.set((period, 0));
        let stride = if period == 0 { guard::STRIDE } else { period.min(guard::STRIDE) };
        // SAFETY: the connection is open, and this only sets fields.
        unsafe {
            ffi::sqlite3_progress_handler(
                self.handle(),
                stride as c_int,
                Some(guard::progress),
                ptr::null_mut(),
            )
        }
    }

    pub fn use_tracer(&self, is_used: bool) {
        let events = if is_used { ffi::SQLITE_TRACE_STMT } else { 0 };
        // SAFETY: the connection is open, and this only sets fields.
        unsafe { ffi::sqlite3_trace_v2(self.handle(), events, Some(trace), ptr::null_mut()) };
    }
}

/// Asks the script, and gives SQLite the outcome. Only a failure is given unless `has_result`.
///
/// # Safety
/// The first three must be what SQLite passed to the callback that is running.
unsafe fn answer(
    (context, count, arguments): (Context, c_int, Arguments),
    has_result: bool,
    ask: impl FnOnce(&Vm, &dyn Hooks, usize, &[Stored]) -> Result<Answer>,
) {
    // SAFETY: the caller's promise. The arguments stay as they are until the callback returns, and SQLite copies
    // the result.
    unsafe {
        let slot = ffi::sqlite3_user_data(context).addr();
        let arguments: Option<Vec<_>> = (0..count as usize).map(|at| stored(*arguments.add(at))).collect();
        let Some(arguments) = arguments else { return ffi::sqlite3_result_error_nomem(context) };
        let answer =
            Call::current().and_then(|call| call.script(true, |vm, hooks| ask(vm, hooks, slot, &arguments)));
        let copy = ffi::SQLITE_TRANSIENT();
        match answer {
            None => ffi::sqlite3_result_error_code(context, ffi::SQLITE_INTERRUPT),
            Some(Err((ffi::SQLITE_NOMEM, _))) => ffi::sqlite3_result_error_nomem(context),
            Some(Err((ffi::SQLITE_TOOBIG, _))) => ffi::sqlite3_result_error_toobig(context),
            Some(Err((_, message))) => {
                ffi::sqlite3_result_error(context, message.as_ptr().cast(), message.len() as c_int)
            }
            Some(Ok(_)) if !has_result => {}
            Some(Ok(Datum::Null)) => ffi::sqlite3_result_null(context),
            Some(Ok(Datum::Integer(number))) => ffi::sqlite3_result_int64(context, number),
            Some(Ok(Datum::Real(number))) => ffi::sqlite3_result_double(context, number),
            Some(Ok(Datum::Text(text))) => {
                let (text, utf8) = (text.as_bytes(), ffi::SQLITE_UTF8 as u8);
                ffi::sqlite3_result_text64(context, text.as_ptr().cast(), text.len() as u64, copy, utf8);
            }
            Some(Ok(Datum::Blob(data))) => {
                ffi::sqlite3_result_blob64(context, data.as_ptr().cast(), data.len() as u64, copy)
            }
        }
    }
}

unsafe extern "C" fn function(context: Context, count: c_int, arguments: Arguments) {
    // SAFETY: SQLite is the caller.
    unsafe {
        answer((context, count, arguments), true, |vm, hooks, slot, given| hooks.function(vm, slot, given))
    }
}

/// An aggregate's memory holds a pointer to its instance, from the first step until `finalize`, which SQLite always
/// calls.
///
/// # Safety
/// As for `answer`.
unsafe fn call_method(passed: (Context, c_int, Arguments), method: &str, has_result: bool) {
    // SAFETY: the caller's promise. The memory starts zeroed and is aligned, and no other callback can be running
    // for the same statement.
    unsafe {
        let size = if method == "finalize" { 0 } else { size_of::<usize>() as c_int };
        let Some(place) =
            ffi::sqlite3_aggregate_context(passed.0, size).cast::<*mut Option<Value>>().as_mut()
        else {
            return if size > 0 {
                ffi::sqlite3_result_error_nomem(passed.0)
            };
        };
        if place.is_null() {
            *place = Box::into_raw(Box::new(None));
        }
        let instance = &mut **place;
        if size > 0 || instance.is_some() {
            answer(passed, has_result, |vm, hooks, slot, given| {
                hooks.aggregate(vm, slot, instance, method, given)
            });
        }
        if size == 0 {
            let instance = Box::from_raw(std::mem::replace(place, ptr::null_mut()));
            if let Some(call) = Call::current() {
                call.outside(|| drop(instance));
            }
        }
    }
}

unsafe extern "C" fn step(context: Context, count: c_int, arguments: Arguments) {
    // SAFETY: SQLite is the caller.
    unsafe { call_method((context, count, arguments), "step", false) }
}

unsafe extern "C" fn inverse(context: Context, count: c_int, arguments: Arguments) {
    // SAFETY: SQLite is the caller.
    unsafe { call_method((context, count, arguments), "inverse", false) }
}

unsafe extern "C" fn value(context: Context) {
    // SAFETY: SQLite is the caller.
    unsafe { call_method((context, 0, ptr::null_mut()), "value", true) }
}

unsafe extern "C" fn finalize(context: Context) {
    // SAFETY: SQLite is the caller.
    unsafe { call_method((context, 0, ptr::null_mut()), "finalize", true) }
}

unsafe extern "C" fn compare(
    slot: *mut c_void,
    left_len: c_int,
    left: *const c_void,
    right_len: c_int,
    right: *const c_void,
) -> c_int {
    // SAFETY: SQLite is the caller, and passes two texts with their lengths.
    let (call, texts) = unsafe {
        let text = |start: *const c_void, len| {
            if len > 0 { slice::from_raw_parts(start.cast(), len as usize) } else { &[] }
        };
        (Call::current(), [text(left, left_len), text(right, right_len)])
    };
    call.and_then(|call| call.script(false, |vm, hooks| hooks.compare(vm, slot.addr(), texts))).unwrap_or(0)
}

unsafe extern "C" fn trace(_: c_uint, _: *mut c_void, statement: *mut c_void, sql: *mut c_void) -> c_int {
    // SAFETY: SQLite is the caller, and passes a statement and its text. The expansion is ours to free.
    unsafe {
        let expanded = ffi::sqlite3_expanded_sql(statement.cast());
        let text = c_text(expanded).or(c_text(sql.cast())).unwrap_or_default();
        Call::current()
            .map(|call| call.script(false, |vm, hooks| hooks.trace(vm, text, !expanded.is_null())));
        ffi::sqlite3_free(expanded.cast());
    }
    0
}
