//! Queues of bytes that any interpreter of a family can use, by number.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::Waker;

use vm_runtime::sched;
use vm_runtime::sched::family::{self, Parcel};
use vm_runtime::{Bytes, Payload, Ref, Result, Trace, Type, Vm, builtin_type, error, methods};

use crate::thread::deadline_in;

builtin_type! {
    /// A queue of bytes. It lasts while any interpreter holds it.
    CHANNEL: Channel = "_interpreters.Channel", members(METHODS);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Registry {
    last_id: u64,
    queues: BTreeMap<u64, Weak<Queue>>,
}

struct Queue {
    id: u64,
    /// Zero or less is no limit.
    capacity: i64,
    contents: Mutex<Contents>,
    registry: Arc<Mutex<Registry>>,
    _overhead: Parcel,
}

#[derive(Default)]
struct Contents {
    parcels: VecDeque<Parcel>,
    /// The threads that wait to put or to get. Any change wakes them all.
    waiters: Vec<Waker>,
}

impl Drop for Queue {
    fn drop(&mut self) {
        lock(&self.registry).queues.remove(&self.id);
    }
}

#[derive(Trace)]
pub struct Channel(#[untraced] Arc<Queue>);

impl Payload for Channel {
    const NAME: &'static str = "_interpreters.Channel";
}

fn registry(vm: &Vm) -> Result<Arc<Mutex<Registry>>> {
    family::common(vm).ok_or_else(|| error!(vm, SYSTEM_ERROR, "the interpreters share something else"))
}

fn withdraw(contents: &mut Contents, waker: &Waker) {
    contents.waiters.retain(|other| other.data() != waker.data());
}

impl Channel {
    /// Tries `change` until it succeeds. False at the timeout.
    fn attempt(
        &self,
        vm: &Vm,
        timeout: Option<f64>,
        change: &mut dyn FnMut(&mut VecDeque<Parcel>) -> bool,
    ) -> Result<bool> {
        let (deadline, mut mine) = (timeout.map(|seconds| deadline_in(vm, seconds)).transpose()?, None);
        let mut look = |waker: &Waker| {
            let mut contents = lock(&self.0.contents);
            let is_done = change(&mut contents.parcels);
            if let Some(former) = mine.take() {
                withdraw(&mut contents, &former);
            }
            if is_done {
                contents.waiters.drain(..).for_each(Waker::wake);
            } else {
                contents.waiters.push(mine.insert(waker.clone()).clone());
            }
            is_done
        };
        let outcome =
            sched::wait_paying(vm, deadline, &mut |until| sched::wait_outside(vm, until, &mut look));
        mine.inspect(|mine| withdraw(&mut lock(&self.0.contents), mine));
        outcome
    }
}

#[methods(METHODS for CHANNEL)]
impl Channel {
    fn __new__(class: &Ref<Type>, vm: &Vm, capacity: i64) -> Result<Ref<Self>> {
        let (registry, _overhead) = (registry(vm)?, Parcel::new(vm, &[0; size_of::<Queue>()])?);
        let mut entries = lock(&registry);
        entries.last_id += 1;
        let (id, contents) = (entries.last_id, Mutex::default());
        let queue = Arc::new(Queue { id, capacity, contents, registry: registry.clone(), _overhead });
        entries.queues.insert(id, Arc::downgrade(&queue));
        drop(entries);
        vm.alloc_instance(class, Self(queue))
    }

    /// The channel of that number, or None if nothing holds it any more.
    #[staticmethod]
    fn find(vm: &Vm, id: i64) -> Result<Option<Ref<Self>>> {
        let queue = lock(&*registry(vm)?).queues.get(&(id as u64)).and_then(Weak::upgrade);
        queue.map(|queue| vm.alloc(&CHANNEL, Self(queue))).transpose()
    }

    #[getter]
    fn id(&self) -> u64 {
        self.0.id
    }

    #[getter]
    fn capacity(&self) -> i64 {
        self.0.capacity
    }

    /// How many items are waiting.
    fn size(&self) -> usize {
        lock(&self.0.contents).parcels.len()
    }

    /// Adds an item. False if there is no room in time.
    #[signature("(self, item, timeout=None, /)")]
    fn put(&self, vm: &Vm, item: &Ref<Bytes>, timeout: Option<f64>) -> Result<bool> {
        let mut parcel = Some(Parcel::new(vm, item)?);
        self.attempt(vm, timeout, &mut |parcels| {
            let has_room = self.0.capacity <= 0 || (parcels.len() as i64) < self.0.capacity;
            parcels.extend(parcel.take_if(|_| has_room));
            has_room
        })
    }

    /// Takes the oldest item. None if none comes in time.
    #[signature("(self, timeout=None, /)")]
    fn get(&self, vm: &Vm, timeout: Option<f64>) -> Result<Option<Ref<Bytes>>> {
        let mut parcel = None;
        self.attempt(vm, timeout, &mut |parcels| {
            parcel = parcels.pop_front();
            parcel.is_some()
        })?;
        parcel.map(|parcel| Bytes::new(vm, parcel.bytes())).transpose()
    }
}
