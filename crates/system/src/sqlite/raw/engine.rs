//! What one interpreter's databases share: an account of memory, stacks, and a file system.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::sync::OnceLock;

use corosensei::stack::DefaultStack;
use libsqlite3_sys as ffi;
use vm_runtime::sched::{Lock, limits};
use vm_runtime::{Error, Reservation, Result, Vm, raise};

use super::call::Call;
use super::files::FileSystem;

/// Only the part that is used takes memory.
const STACK_SIZE: usize = 16 << 20;
/// Memory is paid for in steps of this. An allocation as large also looks at the clock, because one instruction
/// on a large value can take as long as thousands of others.
const STEP: usize = 64 << 10;

type Stack = (DefaultStack, Option<Reservation>);

#[derive(Clone)]
pub struct Engine(Rc<Parts>);

// SAFETY: every handle is inside one interpreter's objects, so they all change system thread together.
unsafe impl Send for Engine {}

pub struct Parts {
    vm: NonNull<Vm>,
    used: Cell<usize>,
    paid: Cell<usize>,
    payments: RefCell<Vec<(usize, Reservation)>>,
    spare_stack: Cell<Option<Stack>>,
    pub(super) files: FileSystem,
    /// Held while a connection that may share its cache is inside SQLite.
    pub(super) turn: Lock,
}

impl Deref for Engine {
    type Target = Parts;

    #[inline]
    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Engine {
    pub fn new(vm: &Vm) -> Result<Self> {
        if system_allocator().is_none() {
            raise!(vm, IMPORT_ERROR, "the host started SQLite first, so its memory cannot be limited");
        }
        let (used, paid, payments, spare_stack, turn) = Default::default();
        let files = FileSystem::new(vm.host().is_process()).ok_or(Error::OUT_OF_MEMORY)?;
        Ok(Self(Rc::new(Parts { vm: NonNull::from_ref(vm), used, paid, payments, spare_stack, files, turn })))
    }
}

impl Parts {
    /// The interpreter, for a destructor, unless it is being taken apart.
    pub(super) fn running_vm(&self) -> Option<&Vm> {
        // SAFETY: an interpreter does not move, and it frees its objects before itself.
        Some(unsafe { self.vm.as_ref() }).filter(|vm| limits::is_entered(vm))
    }

    pub(super) fn take_stack(&self, vm: Option<&Vm>) -> Result<Stack> {
        if let Some(stack) = self.spare_stack.take() {
            return Ok(stack);
        }
        let payment = vm.map(|vm| vm.reserve(STEP)).transpose()?;
        Ok((DefaultStack::new(STACK_SIZE).map_err(|_| Error::OUT_OF_MEMORY)?, payment))
    }

    pub(super) fn keep_stack(&self, stack: Stack) {
        self.spare_stack.set(Some(stack));
    }

    fn pay(&self, vm: &Vm, total: usize) -> Result<()> {
        if let Some(owed @ 1..) = total.checked_sub(self.paid.get()) {
            let amount = owed.next_multiple_of(STEP);
            let payment = vm.reserve(amount)?;
            self.payments.borrow_mut().push((amount, payment));
            self.paid.update(|paid| paid + amount);
        }
        Ok(())
    }

    /// Gives back to the interpreter what SQLite has freed.
    #[inline]
    pub(super) fn settle(&self, vm: Option<&Vm>) {
        if self.paid.get() > self.used.get() + 4 * STEP {
            self.refund(vm);
        }
    }

    fn refund(&self, vm: Option<&Vm>) {
        while self.paid.get() > self.used.get() + STEP
            && let Some((amount, _)) = self.payments.borrow_mut().pop()
        {
            self.paid.update(|paid| paid - amount);
        }
        // That is less than was just given back.
        _ = vm.map(|vm| self.pay(vm, self.used.get()));
    }
}

#[derive(Clone, Copy)]
struct Allocator {
    allocate: unsafe extern "C" fn(c_int) -> *mut c_void,
    reallocate: unsafe extern "C" fn(*mut c_void, c_int) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void),
    size: unsafe extern "C" fn(*mut c_void) -> c_int,
}

/// SQLite's own allocator, which ours wraps. SQLite has one for the whole process.
static SYSTEM: OnceLock<Option<Allocator>> = OnceLock::new();

fn system_allocator() -> Option<Allocator> {
    static IS_READY: OnceLock<bool> = OnceLock::new();
    // SAFETY: these are the documented arguments. Each call fails harmlessly if SQLite has been started.
    let is_ready = IS_READY.get_or_init(|| unsafe {
        let mut methods: ffi::sqlite3_mem_methods = std::mem::zeroed();
        ffi::sqlite3_config(ffi::SQLITE_CONFIG_GETMALLOC, &raw mut methods);
        let found = || {
            let (allocate, reallocate) = methods.xMalloc.zip(methods.xRealloc)?;
            methods.xFree.zip(methods.xSize).map(|(free, size)| Allocator {
                allocate,
                reallocate,
                free,
                size,
            })
        };
        SYSTEM.get_or_init(found).is_some() && {
            methods.xMalloc = Some(allocate);
            methods.xRealloc = Some(reallocate);
            methods.xFree = Some(free);
            ffi::sqlite3_config(ffi::SQLITE_CONFIG_MALLOC, &raw const methods) == ffi::SQLITE_OK
                && ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0) == ffi::SQLITE_OK
                && ffi::sqlite3_config(ffi::SQLITE_CONFIG_URI, 0) == ffi::SQLITE_OK
                && ffi::sqlite3_initialize() == ffi::SQLITE_OK
        }
    });
    SYSTEM.get().copied().flatten().filter(|_| *is_ready)
}

#[cold]
fn may_grow(call: &Call, size: usize) -> bool {
    let engine = &call.database.engine;
    let Some(vm) = call.vm else { return true };
    let pay = || {
        engine.settle(Some(vm));
        engine.pay(vm, engine.used.get() + size)
    };
    (size < STEP || call.has_time()) && call.outside(pay).map_err(|error| call.fail(error)).is_ok()
}

unsafe extern "C" fn allocate(size: c_int) -> *mut c_void {
    // SAFETY: SQLite is the caller.
    unsafe { reallocate(ptr::null_mut(), size) }
}

#[inline]
unsafe extern "C" fn reallocate(old: *mut c_void, size: c_int) -> *mut c_void {
    let Some(Some(system)) = SYSTEM.get() else { return ptr::null_mut() };
    // SAFETY: SQLite is the caller, and `old` is null or one of its blocks.
    unsafe {
        let resize = || if old.is_null() { (system.allocate)(size) } else { (system.reallocate)(old, size) };
        let Some(call) = Call::current() else { return resize() };
        let (engine, before) = (&call.database.engine, if old.is_null() { 0 } else { (system.size)(old) });
        let growth = (size - before).max(0) as usize;
        let is_usual = growth < STEP && engine.used.get() + growth <= engine.paid.get();
        if call.is_too_deep() || !(is_usual || may_grow(call, growth)) {
            return ptr::null_mut();
        }
        let block = resize();
        if !block.is_null() {
            engine.used.update(|used| used.saturating_add_signed(((system.size)(block) - before) as isize));
        }
        block
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    let Some(Some(system)) = SYSTEM.get() else { return };
    // SAFETY: SQLite is the caller, and the block is one of its own.
    unsafe {
        if let Some(call) = Call::current() {
            call.database.engine.used.update(|used| used.saturating_sub((system.size)(block) as usize));
        }
        (system.free)(block);
    }
}

pub fn version() -> &'static str {
    ffi::SQLITE_VERSION.to_str().unwrap_or_default()
}

/// Whether SQL ends with a whole statement.
pub fn is_complete(sql: &CStr) -> bool {
    // SAFETY: it only reads the text.
    unsafe { ffi::sqlite3_complete(sql.as_ptr()) != 0 }
}
