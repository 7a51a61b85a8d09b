//! A connection's settings, and copying a whole database.

use std::ffi::{CStr, c_int};
use std::{ptr, slice};

use libsqlite3_sys as ffi;
use vm_runtime::{Bytes, Error, Ref, Result};

use super::{Database, Hooks, Session};
use crate::sqlite::errors::{failure, misuse};

impl Session<'_> {
    pub fn set_timeout(&self, millis: c_int) {
        self.shared.busy_timeout.set(millis);
        // SAFETY: the connection is open, and this only sets fields.
        unsafe { ffi::sqlite3_busy_timeout(self.handle(), millis) };
    }

    /// Sets a limit unless the new one is negative. Gives the old one, which is negative if there is no such limit.
    pub fn limit(&self, category: c_int, new: c_int) -> c_int {
        let new = if category == ffi::SQLITE_LIMIT_WORKER_THREADS { new.min(0) } else { new };
        // SAFETY: the connection is open, and SQLite checks the category.
        unsafe { ffi::sqlite3_limit(self.handle(), category, new) }
    }

    /// Sets a switch unless `new` is negative, and gives its state. `None` if there is no such switch.
    pub fn switch(&self, option: c_int, new: c_int) -> Result<Option<bool>> {
        if !(ffi::SQLITE_DBCONFIG_ENABLE_FKEY..=ffi::SQLITE_DBCONFIG_TRUSTED_SCHEMA).contains(&option) {
            return Ok(None);
        }
        let mut state: c_int = 0;
        // SAFETY: every option in that range takes these two arguments.
        self.run(|handle| unsafe { ffi::sqlite3_db_config(handle, option, new, &raw mut state) })?;
        Ok(Some(state != 0))
    }

    pub fn serialize(&self, schema: &CStr) -> Result<Option<Ref<Bytes>>> {
        let (mut data, mut len) = (ptr::null_mut(), -1);
        // SAFETY: the name is terminated. The result is null, or `len` bytes that are ours to free.
        unsafe {
            let outcome = self.attempt(true, |handle| {
                data = ffi::sqlite3_serialize(handle, schema.as_ptr(), &mut len, 0);
                ffi::SQLITE_OK
            });
            let found = if data.is_null() {
                (len == 0).then_some(&[][..])
            } else {
                Some(slice::from_raw_parts(data, len as usize))
            };
            let copy = outcome.and_then(|_| found.map(|found| Bytes::new(self.vm, found)).transpose());
            self.call.shallow(|| ffi::sqlite3_free(data.cast()));
            copy
        }
    }

    pub fn deserialize(&self, schema: &CStr, data: &[u8]) -> Result<()> {
        self.check_alone()?;
        let (len, flags) =
            (data.len() as i64, ffi::SQLITE_DESERIALIZE_FREEONCLOSE | ffi::SQLITE_DESERIALIZE_RESIZEABLE);
        // SAFETY: no statement is reading what is replaced. SQLite takes the copy, even when it fails.
        self.run(|handle| unsafe {
            if ffi::sqlite3_txn_state(handle, ptr::null()) != ffi::SQLITE_TXN_NONE {
                return ffi::SQLITE_BUSY;
            }
            let copy = ffi::sqlite3_malloc64(data.len().max(1) as u64).cast::<u8>();
            if copy.is_null() {
                return ffi::SQLITE_NOMEM;
            }
            copy.copy_from_nonoverlapping(data.as_ptr(), data.len());
            ffi::sqlite3_deserialize(handle, schema.as_ptr(), copy, len, len, flags)
        })
    }

    /// Replaces this database with a copy of another, some pages at a time.
    ///
    /// `between` hears each step's result code, and how many pages are left out of how many.
    pub fn copy_from(
        &self,
        (source, hooks, schema): (&Database, &dyn Hooks, &CStr),
        pages: c_int,
        between: &mut dyn FnMut(c_int, c_int, c_int) -> Result<()>,
    ) -> Result<()> {
        self.check_alone()?;
        let (vm, origin) = (self.vm, &source.0);
        if origin.has_turn.get() {
            return Err(misuse(vm, "Cannot do that while the database is in use."));
        }
        // Each call below works on both, and this session takes the turn for it.
        self.shared.may_share_cache.update(|shares| shares || origin.may_share_cache.get());
        let on_both = |work: &mut dyn FnMut() -> c_int| {
            source.enter(vm, hooks).and_then(|_held| self.attempt(true, |_| work()))
        };
        let mut backup = ptr::null_mut();
        let started = on_both(&mut || {
            // SAFETY: both are open, and the names are terminated.
            backup = unsafe {
                ffi::sqlite3_backup_init(
                    self.handle(),
                    c"main".as_ptr(),
                    origin.handle.get(),
                    schema.as_ptr(),
                )
            };
            ffi::SQLITE_OK
        });
        if backup.is_null() {
            return started.and(Err(self.error(ffi::SQLITE_ERROR)));
        }
        // SQLite forbids any other use of the target meanwhile, and the source must stay open.
        origin.readers.update(|count| count + 1);
        self.shared.is_sealed.set(true);
        let mut copy = || loop {
            // SAFETY: the backup is not finished, and both databases are open.
            let code = on_both(&mut || unsafe { ffi::sqlite3_backup_step(backup, pages) })?;
            // SAFETY: these only read fields.
            let (left, all) =
                unsafe { (ffi::sqlite3_backup_remaining(backup), ffi::sqlite3_backup_pagecount(backup)) };
            between(code, left, all)?;
            if !matches!(code, ffi::SQLITE_OK | ffi::SQLITE_BUSY | ffi::SQLITE_LOCKED) {
                return Ok::<_, Error>(());
            }
        };
        let outcome = started.and_then(|_| copy());
        let mut ending = None;
        // SAFETY: as above, and it is not used again.
        let finished = on_both(&mut || *ending.insert(unsafe { ffi::sqlite3_backup_finish(backup) }));
        // If a limit kept that from happening, the source still points at the target, so both stay as they are.
        if ending.is_some() {
            origin.readers.update(|count| count - 1);
            self.shared.is_sealed.set(false);
        } else {
            self.shared.handle.set(ptr::null_mut());
            origin.handle.set(ptr::null_mut());
            return finished.and(Err(failure(vm, ffi::SQLITE_ABORT, b"the backup was abandoned")));
        }
        outcome.and(finished).and_then(|code| self.check(code))
    }
}
