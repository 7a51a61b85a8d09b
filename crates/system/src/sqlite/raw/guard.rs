//! What every connection is given, so that its SQL stays within the limits and the sandbox.

use std::ffi::{c_char, c_int, c_void};
use std::ptr;

use libsqlite3_sys as ffi;
use vm_runtime::sched;

use super::c_text;
use super::call::Call;
use super::database::Shared;

/// How many of SQLite's instructions run between two looks at the limits.
pub(super) const STRIDE: u32 = 1000;
const INSTRUCTIONS_PER_TICK: u32 = 4;

/// # Safety
/// The database must be open, and a call in progress.
pub(super) unsafe fn install(database: &Shared) -> c_int {
    let (handle, none) = (database.handle.get(), ptr::null_mut());
    // SAFETY: the caller's promise.
    unsafe {
        ffi::sqlite3_db_config(handle, ffi::SQLITE_DBCONFIG_ENABLE_FKEY, 0, none);
        // Other system threads would call back from where there is no call.
        ffi::sqlite3_limit(handle, ffi::SQLITE_LIMIT_WORKER_THREADS, 0);
        // This function takes the address of C code from SQL.
        let (name, utf8) = (c"fts3_tokenizer".as_ptr(), ffi::SQLITE_UTF8);
        let remove =
            |count| ffi::sqlite3_create_function_v2(handle, name, count, utf8, none, None, None, None, None);
        let mut code = remove(1).max(remove(2));
        if code == ffi::SQLITE_OK && !database.engine.files.is_native {
            code =
                ffi::sqlite3_exec(handle, c"PRAGMA temp_store=MEMORY".as_ptr(), None, none, ptr::null_mut());
        }
        if database.has_own_searches {
            code = code.max(super::searches::install(handle));
        }
        ffi::sqlite3_progress_handler(handle, STRIDE as c_int, Some(progress), none);
        code.max(ffi::sqlite3_set_authorizer(handle, Some(authorize), none))
    }
}

/// Whether a URI could have a parameter, however that is escaped.
fn may_have(name: &[u8], parameter: &[u8]) -> bool {
    let query = name.strip_prefix(b"file:").and_then(|uri| uri.splitn(2, |&byte| byte == b'?').nth(1));
    query.is_some_and(|query| query.contains(&b'%') || memchr::memmem::find(query, parameter).is_some())
}

pub(super) fn may_share_cache(name: &[u8]) -> bool {
    may_have(name, b"cache")
}

pub(super) fn may_name_file_system(name: &[u8]) -> bool {
    may_have(name, b"vfs")
}

/// `name` is missing if it is computed, and could then be any URI.
fn may_attach(call: &Call, name: Option<&[u8]>) -> bool {
    let database = call.database;
    if !database.reads_uris {
        return true;
    } else if !database.engine.files.is_native && name.is_none_or(may_name_file_system) {
        return false;
    } else if name.is_none_or(may_share_cache) && !database.has_turn.get() {
        database.has_turn.set(call.vm.is_some_and(|vm| database.engine.turn.try_acquire(vm)));
        database.may_share_cache.update(|shares| shares || database.has_turn.get());
        return database.has_turn.get();
    }
    true
}

fn may_set(database: &Shared, pragma: &[u8], value: &[u8]) -> bool {
    match &pragma.to_ascii_lowercase()[..] {
        b"busy_timeout" => {
            let millis = str::from_utf8(value).ok().and_then(|text| text.parse().ok());
            millis.inspect(|&millis| database.busy_timeout.set(millis));
            true
        }
        // These reach beyond the connection, to the whole process.
        b"hard_heap_limit" | b"soft_heap_limit" | b"temp_store_directory" | b"threads" => false,
        b"temp_store" => {
            database.engine.files.is_native || value == b"2" || value.eq_ignore_ascii_case(b"memory")
        }
        _ => true,
    }
}

pub(super) unsafe extern "C" fn authorize(
    _: *mut c_void,
    action: c_int,
    first: *const c_char,
    second: *const c_char,
    schema: *const c_char,
    trigger: *const c_char,
) -> c_int {
    // SAFETY: SQLite is the caller, and each detail is null or text.
    let (call, details) = unsafe { (Call::current(), [first, second, schema, trigger].map(|it| c_text(it))) };
    let Some(call) = call else { return ffi::SQLITE_DENY };
    match (action, details) {
        (ffi::SQLITE_ATTACH, [name, ..]) if !may_attach(call, name) => ffi::SQLITE_DENY,
        (ffi::SQLITE_PRAGMA, [Some(name), Some(value), ..]) if !may_set(call.database, name, value) => {
            ffi::SQLITE_DENY
        }
        // SQLite would put its own `LIKE` back.
        (ffi::SQLITE_PRAGMA, [Some(name), Some(value), ..])
            if call.database.has_own_searches && name.eq_ignore_ascii_case(b"case_sensitive_like") =>
        {
            let is_on =
                matches!(&value.to_ascii_lowercase()[..], b"on" | b"yes" | b"true" | [b'1'..=b'9', ..]);
            call.database.like_minds_case.set(is_on);
            ffi::SQLITE_IGNORE
        }
        _ if call.database.has_authorizer.get() => {
            call.script(false, |vm, hooks| hooks.authorize(vm, action, details)).unwrap_or(ffi::SQLITE_DENY)
        }
        _ => ffi::SQLITE_OK,
    }
}

/// Pays for the instructions, and lets signal handlers, other threads and the script's own handler run.
pub(super) unsafe extern "C" fn progress(_: *mut c_void) -> c_int {
    // SAFETY: SQLite is the caller.
    let Some(call) = (unsafe { Call::current() }).filter(|call| call.runs_script()) else { return 0 };
    let (period, passed) = call.database.progress.get();
    let stride = if period == 0 { STRIDE } else { period.min(STRIDE) };
    let is_due = period > 0 && passed + stride >= period;
    call.database.progress.set((period, if is_due || period == 0 { 0 } else { passed + stride }));
    let stops = call.script(false, |vm, hooks| {
        vm.charge(stride.div_ceil(INSTRUCTIONS_PER_TICK) as usize)?;
        sched::run_signal_handlers(vm)?;
        if sched::has_threads(vm) && call.is_slice_spent() {
            sched::yield_now(vm)?;
        }
        if is_due { hooks.progress(vm) } else { Ok(false) }
    });
    stops.unwrap_or(true).into()
}
