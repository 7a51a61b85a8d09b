//! File descriptors. Each interpreter numbers its own, so a script can name no file but those that its host gave
//! it. Only a script that acts as the process uses the system's numbers, and then there is no table.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::rc::{Rc, Weak};

use crate::host::{Access, File, Stream};
use crate::sched;
use crate::{Error, Payload, Ref, Result, Trace, Vm, builtin_type};

const MAX_DESCRIPTORS: usize = 4096;
const CLOSE_ON_EXEC: i32 = 0o2000000;

/// The flags of `os.open` that mean something to a host, with their values on Linux.
pub const FLAGS: [(&str, i32); 7] = [
    ("O_WRONLY", 0o1),
    ("O_RDWR", 0o2),
    ("O_CREAT", 0o100),
    ("O_EXCL", 0o200),
    ("O_TRUNC", 0o1000),
    ("O_APPEND", 0o2000),
    ("O_NOFOLLOW", 0o400000),
];

pub fn access_for(flags: i32) -> Access {
    let [only_writes, both, create, exclusive, truncate, append, refuses_link] =
        FLAGS.map(|(_, bit)| flags & bit != 0);
    let (read, write) = (!only_writes, only_writes || both);
    Access { read, write, append, create, truncate, exclusive, refuses_link, permissions: None }
}

pub(super) fn flags_for(access: Access) -> i32 {
    let Access { read, write, append, create, truncate, exclusive, refuses_link, .. } = access;
    let wanted = [write && !read, write && read, create, exclusive, truncate, append, refuses_link];
    CLOSE_ON_EXEC + FLAGS.iter().zip(wanted).map(|((_, bit), is_set)| bit * i32::from(is_set)).sum::<i32>()
}

/// Stands in for a standard stream that the host withholds.
struct Void;

impl File for Void {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        Ok(data.len())
    }
}

/// Duplicated descriptors share one file. `None` once closed.
type Target = RefCell<Option<Rc<Shared>>>;

#[derive(Trace)]
pub(super) struct Shared(#[untraced] pub RefCell<Box<dyn File>>);

/// A descriptor. It gets its number only when a script asks for that.
#[derive(Clone, Trace)]
pub struct Handle(Rc<Target>);

#[derive(Default, Trace)]
struct Slot {
    target: Weak<Target>,
    /// Keeps the descriptor open while no file object is in charge of it.
    keeper: Option<Handle>,
}

impl Slot {
    fn keeping(handle: Handle) -> Self {
        Self { target: Rc::downgrade(&handle.0), keeper: Some(handle) }
    }

    fn handle(&self) -> Option<Handle> {
        self.target.upgrade().filter(|target| target.borrow().is_some()).map(Handle)
    }
}

builtin_type! {
    TABLE: Table = "_io.descriptors";
}

#[derive(Trace)]
struct Table {
    slots: RefCell<Vec<Slot>>,
}

impl Payload for Table {
    const NAME: &'static str = "_io.descriptors";
}

fn table(vm: &Vm) -> Result<Ref<Table>> {
    vm.state(|| {
        let open =
            |stream| Slot::keeping(Handle::new(vm.host().stream(stream).unwrap_or_else(|| Box::new(Void))));
        let slots = RefCell::new([Stream::Input, Stream::Output, Stream::Error].map(open).into());
        vm.alloc(&TABLE, Table { slots })
    })
}

pub fn bad_descriptor(vm: &Vm) -> Error {
    vm.error_from(&crate::exceptions::OS_ERROR, (9, "Bad file descriptor"))
}

impl Handle {
    pub fn new(file: Box<dyn File>) -> Self {
        Self(Rc::new(RefCell::new(Some(Rc::new(Shared(RefCell::new(file)))))))
    }

    /// Takes charge of the system's descriptor with that number.
    fn of_process(vm: &Vm, number: i64) -> Result<Self> {
        let Ok(number) = i32::try_from(number) else {
            crate::raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int");
        };
        vm.host().descriptor(number).map(Self::new).map_err(|cause| vm.os_error(&cause, None))
    }

    pub fn numbered(vm: &Vm, number: i64) -> Result<Self> {
        if vm.host().is_process() {
            let handle = Self::of_process(vm, number)?;
            handle.file(vm)?.0.borrow_mut().leave_open();
            return Ok(handle);
        }
        table(vm)?
            .slots
            .borrow()
            .get(number as usize)
            .and_then(Slot::handle)
            .ok_or_else(|| bad_descriptor(vm))
    }

    /// Like `numbered`, but the descriptor now closes when the handle is dropped.
    pub fn adopt(vm: &Vm, number: i64) -> Result<Self> {
        if vm.host().is_process() {
            return Self::of_process(vm, number);
        }
        let handle = Self::numbered(vm, number)?;
        table(vm)?.slots.borrow_mut()[number as usize].keeper = None;
        Ok(handle)
    }

    /// Its number, which is the lowest free one if it had none.
    pub fn number(&self, vm: &Vm) -> Result<usize> {
        if vm.host().is_process() {
            let number = self.file(vm)?.0.borrow().system_number();
            return number.and_then(|it| it.try_into().ok()).ok_or_else(|| bad_descriptor(vm));
        }
        let table = table(vm)?;
        let mut slots = table.slots.borrow_mut();
        vm.charge(slots.len())?;
        if let Some(number) = slots.iter().position(|slot| slot.target.as_ptr() == Rc::as_ptr(&self.0)) {
            return Ok(number);
        }
        let number = slots.iter().position(|slot| slot.handle().is_none()).unwrap_or(slots.len());
        if number == MAX_DESCRIPTORS {
            return Err(vm.error_from(&crate::exceptions::OS_ERROR, (24, "Too many open files")));
        } else if number == slots.len() {
            slots.push(Slot::default());
        }
        slots[number] = Slot { target: Rc::downgrade(&self.0), keeper: None };
        Ok(number)
    }

    /// Gives it a number, and leaves it open until it is closed by that.
    pub fn keep(self, vm: &Vm) -> Result<usize> {
        let number = self.number(vm)?;
        if vm.host().is_process() {
            self.file(vm)?.0.borrow_mut().leave_open();
        } else {
            table(vm)?.slots.borrow_mut()[number].keeper = Some(self);
        }
        Ok(number)
    }

    /// Another descriptor for the same file and position, where numbers are private.
    pub fn duplicate(&self) -> Self {
        Self(Rc::new(RefCell::clone(&self.0)))
    }

    /// Makes `number` stand for this file, also to the file objects that already use it.
    pub fn duplicate_as(&self, vm: &Vm, number: i64) -> Result<()> {
        let (table, file) = (table(vm)?, self.0.borrow().clone());
        let number = usize::try_from(number)
            .ok()
            .filter(|&it| it < MAX_DESCRIPTORS)
            .ok_or_else(|| bad_descriptor(vm))?;
        let mut slots = table.slots.borrow_mut();
        if slots.len() <= number {
            slots.resize_with(number + 1, Slot::default);
        }
        match slots[number].target.upgrade() {
            Some(target) if target.replace(file).is_some() => {}
            Some(target) => slots[number].keeper = Some(Self(target)),
            None => slots[number] = Slot::keeping(self.duplicate()),
        }
        Ok(())
    }

    pub fn close(&self, vm: &Vm) -> Result<()> {
        let file = self.0.take().ok_or_else(|| bad_descriptor(vm))?;
        let closed = if vm.host().is_process() { file.0.borrow_mut().close() } else { Ok(()) };
        closed.map_err(|cause| vm.os_error(&cause, None))
    }

    pub(super) fn file(&self, vm: &Vm) -> Result<Rc<Shared>> {
        self.0.borrow().clone().ok_or_else(|| bad_descriptor(vm))
    }

    /// Runs `operation`, again if a signal gets in its way.
    pub fn with<T>(&self, vm: &Vm, mut operation: impl FnMut(&mut dyn File) -> io::Result<T>) -> Result<T> {
        loop {
            let result = operation(&mut **self.file(vm)?.0.borrow_mut());
            sched::limits::notice_delay(vm);
            match result {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => sched::run_signal_handlers(vm)?,
                other => return other.map_err(|cause| vm.os_error(&cause, None)),
            }
        }
    }
}
