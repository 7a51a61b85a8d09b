//! Waits for descriptors on behalf of the scheduler.
//!
//! Most waits are short, and `ppoll` serves those with no system call to begin or end one. When there are many, those
//! that linger move to `epoll`, so that idle connections cost no time.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd, RawFd};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};
use std::time::Duration;

use libc::{POLLIN, POLLNVAL, pollfd};
use rustix::event::{EventfdFlags, Timespec, epoll, eventfd};
use vm_runtime::host::{Interest, Poller};

use crate::descriptor::unchecked;
use crate::signal::catching;

/// Scripts close and replace low descriptors as they please, so the poller keeps its own above this.
const OUT_OF_THE_WAY: RawFd = 256;
/// A wait moves to `epoll` once it has been polled this often among more than `FEW`.
const LINGERING: u8 = 4;
const FEW: usize = 32;

pub(crate) fn entry(descriptor: RawFd, events: i16) -> pollfd {
    pollfd { fd: descriptor, events, revents: 0 }
}

pub(crate) fn events_for(interest: Interest) -> i16 {
    match interest {
        Interest::Read => POLLIN,
        Interest::Write => libc::POLLOUT,
        Interest::Urgent => libc::POLLPRI,
        Interest::Failure => 0,
    }
}

/// Fills in `revents`, and gives the number of entries that have some.
#[allow(unsafe_code)]
pub(crate) fn poll(entries: &mut [pollfd], timeout: Option<Duration>) -> io::Result<usize> {
    let timeout = timeout.map(|timeout| libc::timespec {
        tv_sec: timeout.as_secs().min(i32::MAX as u64) as _,
        tv_nsec: timeout.subsec_nanos().into(),
    });
    let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: both pointers are valid for the call. A number that is not open is only reported as such.
    let count = unsafe { libc::ppoll(entries.as_mut_ptr(), entries.len() as _, timeout, std::ptr::null()) };
    usize::try_from(count).map_err(|_| io::Error::last_os_error())
}

fn moved_away(descriptor: OwnedFd) -> OwnedFd {
    rustix::io::fcntl_dupfd_cloexec(&descriptor, OUT_OF_THE_WAY).unwrap_or(descriptor)
}

/// Lets go of a descriptor that a script has closed.
fn disown(descriptor: OwnedFd) {
    _ = descriptor.into_raw_fd();
}

/// An `eventfd`, which is closed with the poller even if wakers remain.
struct Bell(Mutex<Option<OwnedFd>>);

impl Bell {
    fn make() -> io::Result<OwnedFd> {
        Ok(moved_away(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?))
    }

    fn descriptor(&self) -> MutexGuard<'_, Option<OwnedFd>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.descriptor().as_ref().inspect(|bell| _ = rustix::io::write(bell, &1u64.to_ne_bytes()));
    }
}

pub struct SystemPoller {
    bell: Arc<Bell>,
    bell_number: RawFd,
    /// The events of each wait and descriptor, and how often they have been polled.
    recent: BTreeMap<(u64, RawFd), (i16, u8)>,
    /// The wait and the events of each descriptor in `epoll`.
    lingering: HashMap<RawFd, (u64, i16)>,
    epoll: Option<OwnedFd>,
    entries: Vec<pollfd>,
}

impl SystemPoller {
    pub fn boxed() -> io::Result<Box<dyn Poller>> {
        let bell = Bell::make()?;
        let (bell_number, bell) = (bell.as_raw_fd(), Arc::new(Bell(Mutex::new(Some(bell)))));
        let (recent, lingering, entries) = <_>::default();
        Ok(Box::new(Self { bell, bell_number, recent, lingering, epoll: None, entries }))
    }

    fn move_lingering(&mut self) {
        if self.epoll.is_none() {
            self.epoll = epoll::create(epoll::CreateFlags::CLOEXEC).ok().map(moved_away);
        }
        let Some(set) = &self.epoll else { return };
        self.recent.retain(|&(key, descriptor), (events, age)| {
            *age = age.saturating_add(1);
            // `epoll` takes each descriptor only once.
            let (LINGERING, Entry::Vacant(place)) = (*age, self.lingering.entry(descriptor)) else {
                return true;
            };
            let flags = epoll::EventFlags::from_bits_retain(*events as u32) | epoll::EventFlags::ONESHOT;
            let added = epoll::add(set, unchecked(descriptor), epoll::EventData::new_u64(key), flags);
            added.map(|()| place.insert((key, *events))).is_err()
        });
    }

    fn hear_bell(&mut self, events: i16) {
        let mut bell = self.bell.descriptor();
        if events & POLLNVAL != 0 {
            bell.take().into_iter().for_each(disown);
            *bell = Bell::make().ok();
            self.bell_number = bell.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        } else if let Some(bell) = &*bell {
            _ = rustix::io::read(bell, &mut [0; 8]);
        }
    }

    fn hear_epoll(&mut self, events: i16, ready: &mut Vec<u64>) {
        let mut room = [MaybeUninit::uninit(); 256];
        if events & POLLNVAL != 0 {
            self.epoll.take().into_iter().for_each(disown);
            self.recent.extend(self.lingering.drain().map(|(it, (key, events))| ((key, it), (events, 0))));
        } else if let Some(set) = &self.epoll
            && let Ok((found, _)) = epoll::wait(set, &mut room, Some(&Timespec::default()))
        {
            ready.extend(found.iter().map(|event| event.data.u64()));
        }
    }
}

impl Poller for SystemPoller {
    fn watch(&mut self, key: u64, watched: &[(RawFd, Interest)]) -> io::Result<()> {
        if watched.iter().any(|&(descriptor, _)| descriptor < 0) {
            return Err(rustix::io::Errno::BADF.into());
        }
        for &(descriptor, interest) in watched {
            self.recent.entry((key, descriptor)).or_default().0 |= events_for(interest);
        }
        Ok(())
    }

    fn forget(&mut self, key: u64, watched: &[(RawFd, Interest)]) {
        for &(descriptor, _) in watched {
            if self.recent.remove(&(key, descriptor)).is_none()
                && self.lingering.get(&descriptor).is_some_and(|&(owner, _)| owner == key)
            {
                self.lingering.remove(&descriptor);
                self.epoll.as_ref().inspect(|set| _ = epoll::delete(set, unchecked(descriptor)));
            }
        }
    }

    fn wait(&mut self, timeout: Option<Duration>, ready: &mut Vec<u64>) -> bool {
        if self.recent.len() > FEW {
            self.move_lingering();
        }
        let set = self.epoll.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        self.entries.clear();
        self.entries.extend([entry(self.bell_number, POLLIN), entry(set, POLLIN)]);
        self.entries
            .extend(self.recent.iter().map(|(&(_, descriptor), &(events, _))| entry(descriptor, events)));
        match poll(&mut self.entries, timeout) {
            Ok(0) => return false,
            Ok(_) => {}
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return true,
            // Each waiter tries its own call again, and so meets whatever is wrong.
            Err(_) => self.entries[2..].iter_mut().for_each(|entry| entry.revents = libc::POLLERR),
        }
        let mut outcomes = self.entries[2..].iter().map(|entry| entry.revents != 0);
        ready.extend(
            self.recent.extract_if(.., |_, _| outcomes.next() == Some(true)).map(|((key, _), _)| key),
        );
        let (bell, set) = (self.entries[0].revents, self.entries[1].revents);
        if bell != 0 {
            self.hear_bell(bell);
        }
        if set != 0 {
            self.hear_epoll(set, ready);
        }
        true
    }

    fn waker(&self) -> Waker {
        self.bell.clone().into()
    }

    fn hear_signals(&mut self) {
        catching::ring_on_signal(self.bell_number);
    }
}

impl Drop for SystemPoller {
    fn drop(&mut self) {
        catching::stop_ringing(self.bell_number);
        // After a fork, a worker that is gone may hold the lock.
        drop(self.bell.0.try_lock().map(|mut bell| bell.take()));
    }
}
