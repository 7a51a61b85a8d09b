//! Puts the functions of `sqlite::searches` in the place of SQLite's own.

use std::ffi::{CStr, c_int};
use std::{ptr, slice};

use libsqlite3_sys as ffi;
use vm_runtime::sched;

use super::call::Call;
use crate::sqlite::searches::{self, Meter, Syntax};

const FUNCTIONS: &[(&CStr, c_int)] = &[
    (c"instr", 2),
    (c"replace", 3),
    (c"trim", 2),
    (c"ltrim", 2),
    (c"rtrim", 2),
    (c"unhex", 2),
    (c"glob", 2),
    (c"like", 2),
    (c"like", 3),
];
/// How many steps are taken between two looks at the limits.
const STRIDE: usize = 1 << 14;
const STEPS_PER_TICK: usize = 8;
/// SQLite's own bound.
const MAX_PATTERN_LEN: usize = 50_000;

/// # Safety
/// The database must be open, and a call in progress.
pub(super) unsafe fn install(handle: *mut ffi::sqlite3) -> c_int {
    let flags = ffi::SQLITE_UTF8 | ffi::SQLITE_DETERMINISTIC | ffi::SQLITE_INNOCUOUS;
    let define = |(index, &(name, arity)): (usize, &(&CStr, c_int))| {
        let (name, data) = (name.as_ptr(), ptr::without_provenance_mut(index));
        // SAFETY: the caller's promise. The data is only a number.
        unsafe {
            ffi::sqlite3_create_function_v2(
                handle,
                name,
                arity,
                flags,
                data,
                Some(function),
                None,
                None,
                None,
            )
        }
    };
    FUNCTIONS.iter().enumerate().map(define).fold(ffi::SQLITE_OK, c_int::max)
}

enum Outcome<'a> {
    Null,
    Integer(usize),
    Text(&'a [u8]),
    /// What has been written to the output.
    Written {
        is_text: bool,
    },
    Refusal(&'static CStr),
}

/// SQLite reads patterns and sets as C strings.
fn before_null(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}

/// A missing argument is NULL. `write` gives `None` once the output has failed.
fn evaluate<'a>(
    (name, call, are_blobs): (&[u8], &Call, bool),
    arguments: &[Option<&'a [u8]>],
    meter: Meter,
    write: &mut dyn FnMut(&[u8]) -> Option<()>,
) -> Option<Outcome<'a>> {
    let matching = |syntax: Syntax, pattern: &[u8], text, meter: Meter| match pattern.len() {
        ..=MAX_PATTERN_LEN => syntax
            .matches(before_null(pattern), before_null(text), meter)
            .map(|it| Outcome::Integer(it.into())),
        _ => Some(Outcome::Refusal(c"LIKE or GLOB pattern too complex")),
    };
    let like = |escape| Syntax::Like { escape, minds_case: call.database.like_minds_case.get() };
    Some(match (name, arguments) {
        (b"instr", &[Some(text), Some(sought)]) => {
            Outcome::Integer(searches::position(text, sought, are_blobs))
        }
        (b"replace", &[Some(text), Some([] | [0, ..]), _]) => Outcome::Text(text),
        (b"replace", &[Some(text), Some(old), Some(new)]) => {
            _ = searches::replaced(text, old, new).try_for_each(write);
            Outcome::Written { is_text: true }
        }
        (b"trim" | b"ltrim" | b"rtrim", &[Some(text), Some(set)]) => {
            let sides = [name != b"rtrim", name != b"ltrim"];
            Outcome::Text(searches::trimmed(text, before_null(set), sides, meter)?)
        }
        (b"unhex", &[Some(text), Some(gaps)]) => {
            let is_valid = searches::unhex(before_null(text), gaps, meter, &mut |byte| _ = write(&[byte]))?;
            if is_valid { Outcome::Written { is_text: false } } else { Outcome::Null }
        }
        (b"glob", &[Some(pattern), Some(text)]) => matching(Syntax::Glob, pattern, text, meter)?,
        (b"like", &[Some(pattern), Some(text)]) => matching(like(None), pattern, text, meter)?,
        (b"like", &[_, _, Some(escape)]) if searches::characters(before_null(escape)).count() != 1 => {
            Outcome::Refusal(c"ESCAPE expression must be a single character")
        }
        (b"like", &[Some(pattern), Some(text), Some(escape)]) => {
            matching(like(Some(before_null(escape))), pattern, text, meter)?
        }
        _ => Outcome::Null,
    })
}

unsafe extern "C" fn function(
    context: *mut ffi::sqlite3_context,
    count: c_int,
    values: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: SQLite is the caller, with the two or three values that `FUNCTIONS` asks for. They stay as they are until
    // this returns, each length is asked after its pointer, and SQLite copies the result.
    unsafe {
        let Some(call) = Call::current() else {
            return ffi::sqlite3_result_error_code(context, ffi::SQLITE_MISUSE);
        };
        let values = slice::from_raw_parts(values, count as usize);
        let name = FUNCTIONS[ffi::sqlite3_user_data(context).addr()].0.to_bytes();
        let are_blobs = values.iter().all(|&value| ffi::sqlite3_value_type(value) == ffi::SQLITE_BLOB);
        let mut arguments = [None; 3];
        for (argument, &value) in arguments.iter_mut().zip(values) {
            if ffi::sqlite3_value_type(value) != ffi::SQLITE_NULL {
                let is_raw = are_blobs && name == b"instr";
                let start = if is_raw {
                    ffi::sqlite3_value_blob(value).cast()
                } else {
                    ffi::sqlite3_value_text(value)
                };
                *argument = Some(match ffi::sqlite3_value_bytes(value) {
                    0 => &[][..],
                    _ if start.is_null() => return ffi::sqlite3_result_error_nomem(context),
                    len => slice::from_raw_parts(start, len as usize),
                });
            }
        }
        let mut unpaid = 0;
        let mut meter = |steps: usize| {
            unpaid += steps;
            if unpaid < STRIDE || !call.runs_script() {
                return Some(());
            }
            let ticks = std::mem::take(&mut unpaid) / STEPS_PER_TICK;
            call.script(false, |vm, _| vm.charge(ticks).and_then(|()| sched::run_signal_handlers(vm)))
        };
        let mut output = None;
        let mut write = |piece: &[u8]| {
            let output =
                *output.get_or_insert_with(|| ffi::sqlite3_str_new(ffi::sqlite3_context_db_handle(context)));
            if !piece.is_empty() {
                ffi::sqlite3_str_append(output, piece.as_ptr().cast(), piece.len() as c_int);
            }
            (ffi::sqlite3_str_errcode(output) == ffi::SQLITE_OK).then_some(())
        };
        let arguments = &arguments[..values.len()];
        let outcome = meter(arguments.iter().flatten().map(|it| it.len()).sum::<usize>() / STEPS_PER_TICK)
            .and_then(|()| evaluate((name, call, are_blobs), arguments, &mut meter, &mut write));
        let give = |bytes: &[u8], is_text| {
            let (start, len, copy) = (bytes.as_ptr(), bytes.len() as u64, ffi::SQLITE_TRANSIENT());
            match is_text {
                true => ffi::sqlite3_result_text64(context, start.cast(), len, copy, ffi::SQLITE_UTF8 as u8),
                false => ffi::sqlite3_result_blob64(context, start.cast(), len, copy),
            }
        };
        match (
            outcome,
            output.map(|output| (output, ffi::sqlite3_str_errcode(output), ffi::sqlite3_str_length(output))),
        ) {
            (None, _) => ffi::sqlite3_result_error_code(context, ffi::SQLITE_INTERRUPT),
            (_, Some((_, ffi::SQLITE_TOOBIG, _))) => ffi::sqlite3_result_error_toobig(context),
            (_, Some((_, ffi::SQLITE_NOMEM, _))) => ffi::sqlite3_result_error_nomem(context),
            (Some(Outcome::Null), _) => ffi::sqlite3_result_null(context),
            (Some(Outcome::Integer(number)), _) => ffi::sqlite3_result_int64(context, number as i64),
            (Some(Outcome::Text(text)), _) => give(text, true),
            (Some(Outcome::Written { is_text }), Some((output, _, len @ 1..))) => {
                give(slice::from_raw_parts(ffi::sqlite3_str_value(output).cast(), len as usize), is_text)
            }
            (Some(Outcome::Written { is_text }), _) => give(b"", is_text),
            (Some(Outcome::Refusal(message)), _) => ffi::sqlite3_result_error(context, message.as_ptr(), -1),
        }
        output.inspect(|&output| ffi::sqlite3_free(ffi::sqlite3_str_finish(output).cast()));
    }
}
