//! Reading and writing one value in place.

use std::ffi::{CStr, c_int};
use std::ptr;
use std::rc::Rc;

use libsqlite3_sys as ffi;
use vm_runtime::Result;

use super::Session;
use super::database::{Chore, Resource, Shared};
use crate::sqlite::errors::misuse;

pub struct Blob {
    /// It dangles once the database is closed.
    handle: *mut ffi::sqlite3_blob,
    database: Rc<Shared>,
    pub len: usize,
}

// SAFETY: as for `Database`.
unsafe impl Send for Blob {}

impl Drop for Blob {
    fn drop(&mut self) {
        self.database.leave(Chore::Close(Resource::Blob(self.handle)));
    }
}

impl Session<'_> {
    /// `place` is a schema, a table and a column.
    pub fn open_blob(&self, place: [&CStr; 3], row: i64, is_writable: bool) -> Result<Blob> {
        let ([schema, table, column], mut handle) = (place.map(CStr::as_ptr), ptr::null_mut());
        // SAFETY: the names are terminated.
        let outcome = self.run(|database| unsafe {
            ffi::sqlite3_blob_open(database, schema, table, column, row, is_writable.into(), &mut handle)
        });
        if !handle.is_null() {
            self.shared.resources.borrow_mut().insert(Resource::Blob(handle));
        }
        // SAFETY: it accepts null, and only reads a field.
        let len = unsafe { ffi::sqlite3_blob_bytes(handle) } as usize;
        let blob = Blob { handle, database: self.shared.clone(), len };
        outcome.map(|()| blob)
    }

    fn transfer(
        &self,
        blob: &Blob,
        offset: usize,
        len: usize,
        work: impl FnOnce(c_int, c_int) -> c_int,
    ) -> Result<()> {
        if !Rc::ptr_eq(&blob.database, self.shared) || offset.saturating_add(len) > blob.len {
            return Err(misuse(self.vm, "Cannot operate on a closed blob."));
        }
        self.run(|_| work(len as c_int, offset as c_int))
    }

    pub fn read_blob(&self, blob: &Blob, offset: usize, buffer: &mut [u8]) -> Result<()> {
        // SAFETY: the blob is this database's, and the length is the buffer's.
        self.transfer(blob, offset, buffer.len(), |len, offset| unsafe {
            ffi::sqlite3_blob_read(blob.handle, buffer.as_mut_ptr().cast(), len, offset)
        })
    }

    pub fn write_blob(&self, blob: &Blob, offset: usize, data: &[u8]) -> Result<()> {
        // SAFETY: the blob is this database's, and the length is the data's.
        self.transfer(blob, offset, data.len(), |len, offset| unsafe {
            ffi::sqlite3_blob_write(blob.handle, data.as_ptr().cast(), len, offset)
        })
    }
}
