//! Opening, reading and writing, which may have to wait. Other threads run meanwhile, and the limits hold.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use super::descriptors::{Handle, bad_descriptor};
use crate::exceptions::OS_ERROR;
use crate::host::{Access, File};
use crate::sched::{self, Interest, limits};
use crate::{BytesLike, Generation, Result, Vm, collect_garbage};

/// What collecting garbage to find a descriptor costs, in ticks.
const COLLECTION_COST: usize = 10_000;
/// What a millisecond's wait costs after a halt, out of the little that is allowed for saving output.
const LATE_WAIT_COST: usize = 2_000;

/// `EMFILE`.
pub fn too_many_files() -> io::Error {
    if cfg!(unix) { io::Error::from_raw_os_error(24) } else { io::Error::other("Too many open files") }
}

/// Runs what needs a new descriptor. If there is none, garbage may be holding some, so it collects and tries again.
pub fn with_spare_descriptor<T>(vm: &Vm, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_shortage = |cause: &io::Error| matches!(cause.raw_os_error(), Some(23 | 24));
    match attempt() {
        Err(cause) if is_shortage(&cause) && vm.charge(COLLECTION_COST).is_ok() => {
            sched::housekeeping::run_finalizers(vm);
            collect_garbage(vm, Generation::All);
            attempt()
        }
        outcome => outcome,
    }
}

/// The outer error is the script's, such as a `KeyboardInterrupt`. The inner one is about the file.
pub fn open(vm: &Vm, path: &Path, access: Access) -> Result<io::Result<Box<dyn File>>> {
    match vm.host().slow_opening(path, access) {
        Some(opening) => sched::off_thread(vm, opening),
        None => {
            let opened = with_spare_descriptor(vm, || vm.host().open(path, access));
            limits::notice_delay(vm);
            Ok(opened)
        }
    }
}

fn wait(vm: &Vm, number: i32, interest: Interest) -> Result<()> {
    let lacks_poller = || vm.host().poller().is_err_and(|cause| cause.kind() == ErrorKind::Unsupported);
    match sched::wait_ready(vm, number, interest, None) {
        // A host that hands out the system's files need not have a poller. Then the file is simply tried again.
        Err(error) if error.matches(&OS_ERROR) && lacks_poller() => {
            std::thread::sleep(Duration::from_millis(1));
            sched::yield_now(vm).and_then(|()| sched::run_signal_handlers(vm))
        }
        outcome => outcome.map(drop),
    }
}

fn write_now(vm: &Vm, file: &mut dyn File, data: &[u8]) -> io::Result<Option<usize>> {
    let count = file.write_now(data)?;
    super::terminal::note(vm, file, data.get(..count.unwrap_or(0)).unwrap_or(data));
    Ok(count)
}

fn read_now(vm: &Vm, file: &mut dyn File, room: &mut [u8]) -> io::Result<Option<usize>> {
    let count = file.read_now(room)?;
    if room.get(..count.unwrap_or(0)).is_some_and(|line| line.ends_with(b"\n")) {
        super::terminal::note(vm, file, b"\n");
    }
    Ok(count)
}

type Attempt<'a> = &'a mut dyn FnMut(&mut dyn File) -> Result<io::Result<Option<usize>>>;

impl Handle {
    /// Repeats `attempt` until it need not wait. `None` if the script has asked that the file never wait.
    fn transfer(&self, vm: &Vm, interest: Interest, attempt: Attempt) -> Result<Option<usize>> {
        loop {
            // Held while waiting, so that the system's number cannot come to mean another file.
            let shared = self.file(vm)?;
            let outcome = attempt(&mut **shared.0.borrow_mut())?;
            limits::notice_delay(vm);
            match outcome {
                Ok(Some(count)) => return Ok(Some(count)),
                Ok(None) if vm.halted().is_some() => {
                    vm.charge(LATE_WAIT_COST)?;
                    std::thread::sleep(Duration::from_millis(1));
                }
                Ok(None) => {
                    let number = shared.0.borrow().system_number().ok_or_else(|| bad_descriptor(vm))?;
                    wait(vm, number, interest)?;
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => return Ok(None),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => sched::run_signal_handlers(vm)?,
                Err(cause) => return Err(vm.os_error(&cause, None)),
            }
        }
    }

    /// One read.
    pub fn read(&self, vm: &Vm, room: &mut [u8]) -> Result<Option<usize>> {
        // A host's own reader may take long, and fuel does not measure that.
        limits::check_clock(vm)?;
        let count = self.transfer(vm, Interest::Read, &mut |file| Ok(read_now(vm, file, room)))?;
        Ok(count.map(|count| count.min(room.len())))
    }

    /// Like `read`, into a script's buffer.
    pub fn read_into(&self, vm: &Vm, room: &BytesLike) -> Result<Option<usize>> {
        limits::check_clock(vm)?;
        let attempt: Attempt = &mut |file| Ok(read_now(vm, file, &mut room.borrow_mut(vm)?));
        Ok(self.transfer(vm, Interest::Read, attempt)?.map(|count| count.min(room.len())))
    }

    /// One write, which may leave some of `data`.
    pub(super) fn write_some(&self, vm: &Vm, data: &[u8]) -> Result<Option<usize>> {
        let count = self.transfer(vm, Interest::Write, &mut |file| Ok(write_now(vm, file, data)))?;
        Ok(count.map(|count| count.min(data.len())))
    }

    /// Writes as the system does: all of `data`, unless something fails after a part has gone.
    pub fn write(&self, vm: &Vm, data: &BytesLike) -> Result<Option<usize>> {
        let mut done = 0;
        loop {
            let attempt: Attempt = &mut |file| match write_now(vm, file, &data.borrow()[done..]) {
                Err(cause) if done > 0 && cause.raw_os_error().is_some() => Ok(Ok(Some(0))),
                outcome => Ok(outcome),
            };
            let Some(count) = self.transfer(vm, Interest::Write, attempt)? else {
                return Ok((done > 0).then_some(done));
            };
            done = data.len().min(done.saturating_add(count));
            if count == 0 || done == data.len() {
                return Ok(Some(done));
            }
        }
    }
}
