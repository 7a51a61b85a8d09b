//! The exceptions of DB-API 2.0.

use libsqlite3_sys as ffi;
use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{Builtin, Error, Exception, Result, Vm, builtin_type};

builtin_type! {
    /// Never raised by this module.
    WARNING: Exception = "sqlite3.Warning", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
    /// The base of the module's errors.
    ERROR: Exception = "sqlite3.Error", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
    /// SQLite itself was misused.
    INTERFACE_ERROR: Exception = "sqlite3.InterfaceError", base(ERROR), flags(SUBCLASSABLE, DICT);
    /// Something is wrong with the database.
    DATABASE_ERROR: Exception = "sqlite3.DatabaseError", base(ERROR), flags(SUBCLASSABLE, DICT);
    /// A value is too large.
    DATA_ERROR: Exception = "sqlite3.DataError", base(DATABASE_ERROR), flags(SUBCLASSABLE, DICT);
    /// A statement could not be carried out.
    OPERATIONAL_ERROR: Exception = "sqlite3.OperationalError", base(DATABASE_ERROR), flags(SUBCLASSABLE, DICT);
    /// A constraint failed.
    INTEGRITY_ERROR: Exception = "sqlite3.IntegrityError", base(DATABASE_ERROR), flags(SUBCLASSABLE, DICT);
    /// SQLite has found a fault of its own.
    INTERNAL_ERROR: Exception = "sqlite3.InternalError", base(DATABASE_ERROR), flags(SUBCLASSABLE, DICT);
    /// The module was misused.
    PROGRAMMING_ERROR: Exception = "sqlite3.ProgrammingError", base(DATABASE_ERROR), flags(SUBCLASSABLE, DICT);
    /// This build of SQLite lacks a feature.
    NOT_SUPPORTED_ERROR: Exception = "sqlite3.NotSupportedError", base(DATABASE_ERROR), flags(SUBCLASSABLE, DICT);
}

#[cold]
pub fn misuse(vm: &Vm, message: &str) -> Error {
    vm.error_from(&PROGRAMMING_ERROR, (message,))
}

/// The exception for one of SQLite's result codes.
#[cold]
pub fn failure(vm: &Vm, code: i32, message: &[u8]) -> Error {
    let class: &'static Builtin = match code & 0xff {
        ffi::SQLITE_NOMEM => return Error::OUT_OF_MEMORY,
        ffi::SQLITE_INTERNAL | ffi::SQLITE_NOTFOUND => &INTERNAL_ERROR,
        ffi::SQLITE_TOOBIG => &DATA_ERROR,
        ffi::SQLITE_CONSTRAINT | ffi::SQLITE_MISMATCH => &INTEGRITY_ERROR,
        ffi::SQLITE_MISUSE | ffi::SQLITE_RANGE => &INTERFACE_ERROR,
        ffi::SQLITE_CORRUPT => &DATABASE_ERROR,
        ..=ffi::SQLITE_SCHEMA => &OPERATIONAL_ERROR,
        _ => &DATABASE_ERROR,
    };
    // The message may be SQLite's, so it is copied before any script code runs.
    let error = vm.error_from(class, (String::from_utf8_lossy(message).into_owned(),));
    let describe = || -> Result<()> {
        let Some(exception) = error.exception() else { return Ok(()) };
        let code = vm.int(code.into())?;
        vm.call_method(&vm.import("sqlite3._codes")?, "describe", [exception.as_value(), &code]).map(drop)
    };
    describe().err().unwrap_or(error)
}
