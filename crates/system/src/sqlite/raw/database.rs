//! An open database, and the sessions in which it is used.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ffi::{CStr, c_int};
use std::ptr;
use std::rc::Rc;

use libsqlite3_sys as ffi;
use vm_runtime::sched::{self, Lock};
use vm_runtime::{Error, Result, Vm};

use super::call::Call;
use super::{Engine, Hooks, c_text, guard};
use crate::sqlite::errors::{failure, misuse};

/// What must be closed before its database is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Resource {
    Statement(*mut ffi::sqlite3_stmt),
    Blob(*mut ffi::sqlite3_blob),
}

/// What a destructor leaves to be done.
pub(super) enum Chore {
    Close(Resource),
    Reset(Rc<super::statement::Compiled>),
}

pub(super) struct Shared {
    /// Null once it is closed.
    pub handle: Cell<*mut ffi::sqlite3>,
    pub engine: Engine,
    lock: Lock,
    sessions: Cell<u32>,
    /// Set during a callback in which SQLite forbids any use of the connection.
    pub is_sealed: Cell<bool>,
    /// Backups that read from it.
    pub readers: Cell<u32>,
    pub reads_uris: bool,
    pub may_share_cache: Cell<bool>,
    pub has_turn: Cell<bool>,
    /// In milliseconds.
    pub busy_timeout: Cell<c_int>,
    /// Set when a wait was cut short by taking the timeout away.
    pub has_lost_timeout: Cell<bool>,
    /// Whether ours stand in for SQLite's `LIKE` and its kin, which cannot be stopped.
    pub has_own_searches: bool,
    pub like_minds_case: Cell<bool>,
    pub has_authorizer: Cell<bool>,
    /// After how many instructions the script's progress handler is called, and how many have passed.
    pub progress: Cell<(u32, u32)>,
    pub resources: RefCell<HashSet<Resource>>,
    chores: RefCell<Vec<Chore>>,
}

#[derive(Clone)]
pub struct Database(pub(super) Rc<Shared>);

// SAFETY: as for `Engine`. SQLite lets a connection change system thread between uses.
unsafe impl Send for Database {}

/// One thread's use of a database.
pub struct Session<'a> {
    pub(super) vm: &'a Vm,
    pub(super) shared: &'a Rc<Shared>,
    pub(super) call: Call<'a>,
}

impl Database {
    pub fn open(vm: &Vm, engine: &Engine, hooks: &dyn Hooks, name: &CStr, is_uri: bool) -> Result<Self> {
        let database = Self(Rc::new(Shared {
            handle: Cell::new(ptr::null_mut()),
            engine: engine.clone(),
            lock: Lock::default(),
            sessions: Cell::new(0),
            is_sealed: Cell::new(false),
            readers: Cell::new(0),
            reads_uris: is_uri,
            may_share_cache: Cell::new(is_uri && guard::may_share_cache(name.to_bytes())),
            has_turn: Cell::new(false),
            busy_timeout: Cell::new(0),
            has_lost_timeout: Cell::new(false),
            has_own_searches: !engine.files.is_native || sched::limits::is_rationed(vm),
            like_minds_case: Cell::new(false),
            has_authorizer: Cell::new(false),
            progress: Cell::new((0, 0)),
            resources: RefCell::default(),
            chores: RefCell::default(),
        }));
        let (session, files) = (database.claim(vm, hooks)?, &engine.files);
        if is_uri && !files.is_native && guard::may_name_file_system(name.to_bytes()) {
            return Err(failure(vm, ffi::SQLITE_AUTH, b"a URI cannot choose a VFS in the sandbox"));
        }
        let name = if name.is_empty() && !files.is_native { c":memory:" } else { name };
        let flags = ffi::SQLITE_OPEN_READWRITE | ffi::SQLITE_OPEN_CREATE | ffi::SQLITE_OPEN_NOMUTEX;
        let flags = flags | if is_uri { ffi::SQLITE_OPEN_URI } else { 0 };
        // SAFETY: the strings are terminated. A handle that comes with an error is closed when it is dropped.
        session.run(|_| unsafe {
            match ffi::sqlite3_open_v2(name.as_ptr(), database.0.handle.as_ptr(), flags, files.name()) {
                ffi::SQLITE_OK => guard::install(&database.0),
                code => code,
            }
        })?;
        drop(session);
        Ok(database)
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        !self.0.handle.get().is_null()
    }

    #[inline]
    fn claim<'a>(&'a self, vm: &'a Vm, hooks: &'a dyn Hooks) -> Result<Session<'a>> {
        let shared = &self.0;
        if shared.sessions.get() == 0 || shared.lock.holder() != Some(sched::current_ident(vm)) {
            shared.lock.acquire(vm, None)?;
        } else if shared.is_sealed.get() {
            return Err(misuse(vm, "Cannot use the database from inside this callback."));
        }
        shared.sessions.update(|count| count + 1);
        Ok(Session { vm, shared, call: Call::new(Some(vm), Some(hooks), shared) })
    }

    /// Waits until no other thread is using it.
    #[inline]
    pub fn enter<'a>(&'a self, vm: &'a Vm, hooks: &'a dyn Hooks) -> Result<Session<'a>> {
        let session = self.claim(vm, hooks)?;
        if self.is_open() { Ok(session) } else { Err(misuse(vm, "Cannot operate on a closed database.")) }
    }

    pub fn close(&self, vm: &Vm, hooks: &dyn Hooks) -> Result<()> {
        let session = self.claim(vm, hooks)?;
        session.check_alone()?;
        session.in_turn(|| self.0.close(&session.call))?;
        session.call.outcome()
    }

    /// Stops the query that is running, at its next chance.
    pub fn interrupt(&self) {
        // SAFETY: it is open, and this only sets a flag.
        self.is_open().then(|| unsafe { ffi::sqlite3_interrupt(self.0.handle.get()) });
    }

    #[inline]
    pub fn is_in_transaction(&self) -> bool {
        // SAFETY: it is open, and this only reads a field.
        self.is_open() && unsafe { ffi::sqlite3_get_autocommit(self.0.handle.get()) } == 0
    }

    pub fn total_changes(&self) -> i64 {
        // SAFETY: it is open, and this only reads a field.
        if self.is_open() { unsafe { ffi::sqlite3_total_changes64(self.0.handle.get()) } } else { 0 }
    }
}

impl Shared {
    fn close(&self, call: &Call) {
        let (handle, resources) = (self.handle.replace(ptr::null_mut()), self.resources.take());
        self.is_sealed.set(true);
        let work = || {
            // SAFETY: nothing is running, each is closed once, and no handle is used once the database's is null.
            unsafe {
                resources.iter().for_each(|&resource| close_resource(resource));
                ffi::sqlite3_close(handle);
            }
        };
        if call.deep(work).is_none() {
            call.shallow(work);
        }
        self.is_sealed.set(false);
        drop(self.chores.take());
    }

    /// Whether a destructor must keep out of SQLite for now.
    fn is_engaged(&self) -> bool {
        self.sessions.get() > 0 || (self.may_share_cache.get() && self.engine.turn.holder().is_some())
    }

    /// For destructors, which can neither wait nor run script code.
    pub fn leave(&self, chore: Chore) {
        if !self.handle.get().is_null() {
            self.chores.borrow_mut().push(chore);
            self.do_chores();
        }
    }

    #[cold]
    fn do_chores(&self) {
        if self.is_engaged() {
            return;
        }
        let call = Call::new(self.engine.running_vm(), None, self);
        // A chore can drop an aggregate, and that another statement.
        self.sessions.set(1);
        while let Some(chore) = { self.chores.borrow_mut().pop() } {
            match chore {
                Chore::Reset(statement) => _ = call.shallow(|| statement.reset()),
                Chore::Close(resource) if self.resources.borrow_mut().remove(&resource) => {
                    // SAFETY: it was still open, and its owner is gone.
                    let work = || unsafe { close_resource(resource) };
                    call.deep(work).unwrap_or_else(|| call.shallow(work));
                }
                Chore::Close(_) => {}
            }
        }
        self.sessions.set(0);
    }
}

/// # Safety
/// It must be open and idle, and must not be used again.
unsafe fn close_resource(resource: Resource) {
    // SAFETY: the caller's promise.
    unsafe {
        match resource {
            Resource::Statement(statement) => ffi::sqlite3_finalize(statement),
            Resource::Blob(blob) => ffi::sqlite3_blob_close(blob),
        };
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // To close it out of turn would stop the system thread for good, so then it is leaked.
        if !self.handle.get().is_null() && !self.is_engaged() {
            self.close(&Call::new(self.engine.running_vm(), None, self));
            self.engine.settle(self.engine.running_vm());
        }
    }
}

impl Drop for Session<'_> {
    #[inline]
    fn drop(&mut self) {
        let shared = self.shared;
        shared.sessions.update(|count| count - 1);
        if shared.sessions.get() == 0 {
            if !shared.chores.borrow().is_empty() {
                shared.do_chores();
            }
            shared.engine.settle(Some(self.vm));
            shared.lock.release(self.vm);
        }
    }
}

impl Session<'_> {
    #[inline]
    pub(super) fn handle(&self) -> *mut ffi::sqlite3 {
        self.shared.handle.get()
    }

    /// Refuses what must not happen in the middle of a query or a backup.
    pub(super) fn check_alone(&self) -> Result<()> {
        let is_alone = self.shared.sessions.get() == 1 && self.shared.readers.get() == 0;
        if is_alone { Ok(()) } else { Err(misuse(self.vm, "Cannot do that while the database is in use.")) }
    }

    #[inline]
    fn in_turn<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        let (shared, vm) = (self.shared, self.vm);
        if !shared.reads_uris && !shared.may_share_cache.get() || shared.has_turn.get() {
            return Ok(work());
        } else if shared.may_share_cache.get() {
            if shared.engine.turn.holder() == Some(sched::current_ident(vm)) {
                return Err(failure(vm, ffi::SQLITE_LOCKED, b"database table is locked"));
            }
            shared.has_turn.set(shared.engine.turn.acquire(vm, None)?);
        }
        // The cache's lock belongs to a system thread. The turn may also be taken on the way, by an ATTACH.
        let result = sched::pinned(vm, work);
        if shared.has_turn.take() {
            shared.engine.turn.release(vm);
        }
        Ok(result)
    }

    /// Calls SQLite, and gives its result code as it is.
    #[inline]
    pub(super) fn attempt(
        &self,
        is_deep: bool,
        work: impl FnOnce(*mut ffi::sqlite3) -> c_int,
    ) -> Result<c_int> {
        let (handle, call) = (self.handle(), &self.call);
        if self.shared.has_lost_timeout.take() {
            self.set_timeout(self.shared.busy_timeout.get());
        }
        let work = || work(handle);
        let code = self.in_turn(|| if is_deep { call.deep(work) } else { Some(call.shallow(work)) })?;
        call.outcome().map(|()| code.unwrap_or(ffi::SQLITE_NOMEM))
    }

    #[inline]
    pub(super) fn check(&self, code: c_int) -> Result<()> {
        if code == ffi::SQLITE_OK { Ok(()) } else { Err(self.error(code)) }
    }

    pub(super) fn run(&self, work: impl FnOnce(*mut ffi::sqlite3) -> c_int) -> Result<()> {
        self.check(self.attempt(true, work)?)
    }

    /// The exception for a result code, with the details that the connection has kept.
    #[cold]
    pub(super) fn error(&self, code: c_int) -> Error {
        // SAFETY: both accept a null handle. The message is copied before SQLite is called again.
        let (code, message) = self.call.shallow(|| unsafe {
            match ffi::sqlite3_extended_errcode(self.handle()) {
                kept if kept & 0xff == code & 0xff => (kept, c_text(ffi::sqlite3_errmsg(self.handle()))),
                _ => (code, c_text(ffi::sqlite3_errstr(code))),
            }
        });
        failure(self.vm, code, message.unwrap_or_default())
    }

    /// The rows that the last statement changed, and the last row that was inserted.
    #[inline]
    pub fn changes(&self) -> (i64, i64) {
        // SAFETY: these only read fields.
        unsafe { (ffi::sqlite3_changes64(self.handle()), ffi::sqlite3_last_insert_rowid(self.handle())) }
    }
}
