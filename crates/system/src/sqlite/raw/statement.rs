//! Compiled statements.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

use libsqlite3_sys as ffi;
use vm_runtime::{Error, Result};

use super::database::{Chore, Resource, Shared};
use super::{Datum, Session, Stored, c_text, stored};
use crate::sqlite::errors::misuse;

pub(super) struct Compiled {
    /// Null for SQL that is only blanks and comments. It dangles once the database is closed.
    handle: *mut ffi::sqlite3_stmt,
    database: Rc<Shared>,
    is_taken: Cell<bool>,
}

pub struct Statement(Rc<Compiled>);

/// The one right to run a statement, which is reset when this is dropped.
pub struct Running {
    compiled: Rc<Compiled>,
    /// Whether it has a row, and so holds locks.
    is_under_way: bool,
}

// SAFETY: as for `Database`.
unsafe impl Send for Statement {}
// SAFETY: as for `Database`.
unsafe impl Send for Running {}

impl Compiled {
    /// For a `Running` that was dropped, while the database is open.
    pub fn reset(&self) -> c_int {
        self.is_taken.set(false);
        // SAFETY: the database is open, and nothing else has the statement.
        unsafe { ffi::sqlite3_reset(self.handle) }
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        self.database.leave(Chore::Close(Resource::Statement(self.handle)));
    }
}

impl Drop for Running {
    #[inline]
    fn drop(&mut self) {
        if self.is_under_way {
            self.compiled.database.leave(Chore::Reset(self.compiled.clone()));
        } else {
            self.compiled.is_taken.set(false);
        }
    }
}

impl Statement {
    /// `None` if it is running already.
    #[inline]
    pub fn start(&self) -> Option<Running> {
        (!self.0.is_taken.replace(true)).then(|| Running { compiled: self.0.clone(), is_under_way: false })
    }
}

impl Session<'_> {
    /// Compiles the first statement in `sql`, which must end with a zero byte. Also gives the bytes that it took.
    pub fn prepare(&self, sql: &[u8]) -> Result<(Statement, usize)> {
        let len = c_int::try_from(sql.len()).map_err(|_| self.error(ffi::SQLITE_TOOBIG))?;
        let (mut handle, mut tail) = (ptr::null_mut(), sql.as_ptr().cast());
        // SAFETY: SQLite reads no more than `len` bytes.
        let outcome = self
            .run(|database| unsafe { ffi::sqlite3_prepare_v2(database, tail, len, &mut handle, &mut tail) });
        if !handle.is_null() {
            self.shared.resources.borrow_mut().insert(Resource::Statement(handle));
        }
        let compiled =
            Rc::new(Compiled { handle, database: self.shared.clone(), is_taken: Cell::new(false) });
        outcome.map(|()| (Statement(compiled), tail.addr().saturating_sub(sql.as_ptr().addr())))
    }

    /// The statement, which is valid for as long as this session is.
    #[inline]
    fn own(&self, running: &Running) -> Result<*mut ffi::sqlite3_stmt> {
        let is_own = Rc::ptr_eq(&running.compiled.database, self.shared);
        if is_own {
            Ok(running.compiled.handle)
        } else {
            Err(misuse(self.vm, "Cannot operate on a closed database."))
        }
    }

    /// The name of each parameter, with its first character. One that is only a `?` has none.
    pub fn parameters(&self, running: &Running) -> Result<Vec<Option<Vec<u8>>>> {
        let handle = self.own(running)?;
        // SAFETY: these only read, and accept a null statement.
        unsafe {
            let name = |at| c_text(ffi::sqlite3_bind_parameter_name(handle, at)).map(<[u8]>::to_vec);
            Ok((1..=ffi::sqlite3_bind_parameter_count(handle)).map(name).collect())
        }
    }

    pub fn is_read_only(&self, running: &Running) -> Result<bool> {
        // SAFETY: it only reads a field, and accepts a null statement.
        self.own(running).map(|handle| unsafe { ffi::sqlite3_stmt_readonly(handle) } != 0)
    }

    /// The name and the declared type of each column.
    pub fn columns(&self, running: &Running) -> Result<Vec<[Vec<u8>; 2]>> {
        let handle = self.own(running)?;
        // SAFETY: these accept a null statement, and each text is copied at once.
        Ok(self.call.shallow(|| unsafe {
            let texts = |at| {
                [ffi::sqlite3_column_name, ffi::sqlite3_column_decltype]
                    .map(|get| c_text(get(handle, at)).unwrap_or_default().to_vec())
            };
            (0..ffi::sqlite3_column_count(handle)).map(texts).collect()
        }))
    }

    /// How many columns it has, and how often it has been compiled again, which may change them.
    #[inline]
    pub fn shape(&self, running: &Running) -> Result<(usize, c_int)> {
        let handle = self.own(running)?;
        // SAFETY: these only read fields, and the second is not given a null statement.
        Ok(match unsafe { ffi::sqlite3_column_count(handle) } {
            0 => (0, 0),
            // SAFETY: as above.
            count => (count as usize, unsafe {
                ffi::sqlite3_stmt_status(handle, ffi::SQLITE_STMTSTATUS_REPREPARE, 0)
            }),
        })
    }

    #[inline]
    pub fn bind(&self, running: &mut Running, values: &[Datum]) -> Result<()> {
        let (handle, copy) = (self.own(running)?, ffi::SQLITE_TRANSIENT());
        // SAFETY: SQLite checks the index and the statement's state, and copies what it is given.
        let bind = |(value, at): (&Datum, c_int)| unsafe {
            match value {
                Datum::Null => ffi::sqlite3_bind_null(handle, at),
                Datum::Integer(number) => ffi::sqlite3_bind_int64(handle, at, *number),
                Datum::Real(number) => ffi::sqlite3_bind_double(handle, at, *number),
                Datum::Text(text) => {
                    let (text, utf8) = (text.as_bytes(), ffi::SQLITE_UTF8 as u8);
                    ffi::sqlite3_bind_text64(handle, at, text.as_ptr().cast(), text.len() as u64, copy, utf8)
                }
                Datum::Blob(data) => {
                    ffi::sqlite3_bind_blob64(handle, at, data.as_ptr().cast(), data.len() as u64, copy)
                }
            }
        };
        let code =
            self.call.shallow(|| values.iter().zip(1..).map(bind).find(|&code| code != ffi::SQLITE_OK));
        self.call.outcome().and_then(|()| self.check(code.unwrap_or(ffi::SQLITE_OK)))
    }

    /// Whether there is another row. If not, the statement is ready to be run again.
    #[inline]
    pub fn step(&self, running: &mut Running) -> Result<bool> {
        let handle = self.own(running)?;
        if handle.is_null() {
            return Ok(false);
        }
        running.is_under_way = true;
        // SAFETY: the statement is valid, and is borrowed mutably. Resetting it keeps the connection's error.
        let code = self.attempt(true, |_| unsafe {
            let code = ffi::sqlite3_step(handle);
            if code != ffi::SQLITE_ROW {
                ffi::sqlite3_reset(handle);
                running.is_under_way = false;
            }
            code
        })?;
        if matches!(code, ffi::SQLITE_ROW | ffi::SQLITE_DONE) {
            Ok(code == ffi::SQLITE_ROW)
        } else {
            Err(self.error(code))
        }
    }

    /// Gives up the rest of the rows. That may commit, and so may wait or fail.
    pub fn finish(&self, running: &mut Running) -> Result<()> {
        let handle = self.own(running)?;
        // SAFETY: the statement is valid, and is borrowed mutably.
        self.run(|_| unsafe {
            running.is_under_way = false;
            ffi::sqlite3_reset(handle)
        })
    }

    /// One column of the current row.
    #[inline]
    pub fn column<'a>(&'a self, running: &'a mut Running, at: usize) -> Result<Stored<'a>> {
        let handle = self.own(running)?;
        // SAFETY: SQLite checks the index. The value lasts until the statement is next used or the database is
        // closed, which the two borrows rule out. The session stands in for the connection's mutex.
        let value = self.call.shallow(|| unsafe { stored(ffi::sqlite3_column_value(handle, at as c_int)) });
        self.call.outcome().and(value.ok_or(Error::OUT_OF_MEMORY))
    }
}
