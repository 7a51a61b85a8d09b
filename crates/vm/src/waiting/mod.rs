//! Calls that the host answers later: through a future, or between the steps of a run.
//!
//! The host deals with them only while the run is paused. A thread that made one waits as on a lock, and a task on a
//! future of its own loop.

mod awaitable;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Wake, Waker};

use vm_runtime::sched::{self, WaitQueue, pause};
use vm_runtime::{Dict, Field, Payload, Ref, Reservation, Str, Trace, Value, Vm, builtin_type, raise};

pub(crate) use awaitable::Awaitable;

use crate::durable::{self, Data, Detail};
use crate::extend::{Call, Pending, Reply, guarded};
use crate::object::Bridge;
use crate::{Outcome, lock};

builtin_type! {
    REQUEST: Request = "host_request";
}

/// What a request takes beside its own fields.
const OVERHEAD: usize = 256;

#[derive(Trace)]
pub struct Request {
    pub id: u64,
    name: Ref<Str>,
    #[untraced]
    future: RefCell<Option<(Pending, Waker)>>,
    /// What the host is to be shown, if it has no closure for the call.
    #[untraced]
    pub question: Option<crate::Call>,
    /// The result, or the exception.
    outcome: Field,
    has_failed: Cell<bool>,
    threads: WaitQueue,
    /// The `asyncio` future that a task is waiting on.
    signal: Field,
    _size: Reservation,
}

impl Payload for Request {
    const NAME: &'static str = "host_request";
}

/// Which kinds of request the host's present call can answer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    #[default]
    None,
    Futures,
    All,
}

/// The requests whose futures are worth polling, and the task that polls them.
#[derive(Default)]
struct Inbox(Mutex<(BTreeSet<u64>, Option<Waker>)>);

struct Cord(Arc<Inbox>, u64);

impl Wake for Cord {
    fn wake(self: Arc<Self>) {
        let mut inbox = lock(&self.0.0);
        inbox.0.insert(self.1);
        let task = inbox.1.take();
        drop(inbox);
        task.into_iter().for_each(Waker::wake);
    }
}

#[derive(Default, Trace)]
pub struct Exchange {
    /// A dict of the requests that have no outcome yet, by id.
    open: Field,
    last_id: Cell<u64>,
    service: Cell<Service>,
    #[untraced]
    inbox: Arc<Inbox>,
}

impl Exchange {
    pub fn requests(&self) -> Vec<Ref<Request>> {
        let open = self.open.get_as::<Dict>();
        open.iter().flat_map(|it| it.items()).filter_map(|(_, request)| request.into_ref().ok()).collect()
    }

    pub fn find(&self, vm: &Vm, id: u64) -> Option<Ref<Request>> {
        self.open.get_as::<Dict>()?.get(vm, &Value::small_int(id.try_into().ok()?)?).ok()??.into_ref().ok()
    }

    /// The id that the next request will have.
    pub fn next_id(&self) -> u64 {
        self.last_id.get() + 1
    }

    pub fn offer(&self, vm: &Vm, service: Service) {
        self.service.set(service);
        sched::set_async(vm, service != Service::None);
        if service == Service::None {
            self.requests().iter().for_each(|request| request.threads.wake_all(vm));
        }
    }

    /// Cancels every request, as a halt must.
    pub fn abandon(&self, vm: &Vm) {
        self.requests().iter().for_each(|request| request.close(vm));
    }

    /// Polls the futures that have asked for it, and tells whether any had its answer. Script code may run.
    pub fn poll(&self, vm: &Vm, task: &task::Context) -> Outcome<bool> {
        let woken =
            std::mem::replace(&mut *lock(&self.inbox.0), (BTreeSet::new(), Some(task.waker().clone()))).0;
        let mut has_news = false;
        for request in woken.into_iter().filter_map(|id| self.find(vm, id)) {
            let Some((mut future, waker)) = request.future.take() else { continue };
            match guarded(vm, || Ok(future.as_mut().poll(&mut task::Context::from_waker(&waker))))? {
                Poll::Pending => drop(request.future.replace(Some((future, waker)))),
                Poll::Ready(answer) => {
                    durable::answer(vm, &request, || guarded(vm, || answer(vm)))?;
                    has_news = true;
                }
            }
        }
        Ok(has_news)
    }
}

/// The body of a function that has no closure.
pub fn ask(call: &Call) -> Outcome<Reply> {
    let (vm, signature) = (call.vm(), &call.callable.function.signature);
    let arguments = call
        .arguments
        .iter()
        .map(|it| Data::of(&call.export, it, Detail::ForHost))
        .collect::<Outcome<_>>()?;
    if let Some(recorded) = call.recall()? {
        return Ok(recorded);
    }
    let (id, names) =
        (Bridge::of(vm)?.exchange.next_id(), signature.parameters.iter().map(|it| it.name.clone()));
    let question = crate::Call { id, name: signature.name.clone(), names: names.collect(), arguments };
    Request::open(call, Service::All, call.export.copied(), Some(question)).map(Reply::Asked)
}

impl Request {
    fn check_service(vm: &Vm, name: &Ref<Str>, needed: Service) -> Outcome<()> {
        match Bridge::of(vm)?.exchange.service.get() {
            offered if offered >= needed => Ok(()),
            _ if needed == Service::All => {
                raise!(vm, RUNTIME_ERROR, "cannot wait for {name}(): the host is not in a run's step")
            }
            _ => raise!(vm, RUNTIME_ERROR, "cannot wait for {name}(): the host is not in an async call"),
        }
    }

    pub fn open(
        call: &Call,
        needed: Service,
        size: usize,
        question: Option<crate::Call>,
    ) -> Outcome<Ref<Self>> {
        let (vm, name) = (call.vm(), call.callable.name.clone());
        Self::check_service(vm, &name, needed)?;
        let (exchange, _size) = (&Bridge::of(vm)?.exchange, vm.reserve(size.saturating_add(OVERHEAD))?);
        let (id, (future, outcome, has_failed, threads, signal)) = (exchange.next_id(), Default::default());
        let request = vm.alloc(
            &REQUEST,
            Self { id, name, future, question, outcome, has_failed, threads, signal, _size },
        )?;
        let open = exchange.open.get_as::<Dict>().map_or_else(|| Dict::new(vm), Ok)?;
        open.set(vm, &Value::from_len(id as usize), request.to_value())?;
        exchange.open.set(open);
        exchange.last_id.set(id);
        sched::expect_answers(vm, true);
        Ok(request)
    }

    pub fn polling(call: &Call, future: Pending) -> Outcome<Ref<Self>> {
        let request = Self::open(call, Service::Futures, size_of_val(&*future), None)?;
        let waker = Waker::from(Arc::new(Cord(Bridge::of(call.vm())?.exchange.inbox.clone(), request.id)));
        waker.wake_by_ref();
        request.future.replace(Some((future, waker)));
        Ok(request)
    }

    /// Takes it off the host's hands, and drops its future.
    pub fn close(&self, vm: &Vm) {
        let Some(bridge) = Bridge::existing(vm) else { return };
        if let Some(open) = bridge.exchange.open.get_as::<Dict>() {
            _ = open.remove(vm, &Value::from_len(self.id as usize));
            sched::expect_answers(vm, !open.is_empty());
        }
        self.future.take();
        lock(&bridge.exchange.inbox.0).0.remove(&self.id);
    }

    /// Gives it its outcome, and wakes whatever waits for that. Script code may run.
    pub fn settle(&self, vm: &Vm, outcome: Outcome<Value>) -> Outcome<()> {
        vm.check_running()?;
        self.has_failed.set(outcome.is_err());
        self.outcome.set(outcome.unwrap_or_else(|error| error.into_exception(vm).into()));
        self.close(vm);
        self.threads.wake_all(vm);
        let Some(signal) = self.signal.take() else { return Ok(()) };
        vm.call_method(&vm.import("_host")?, "wake", [&signal]).map(drop)
    }

    fn take_outcome(&self) -> Option<Outcome<Value>> {
        let outcome = self.outcome.take()?;
        Some(if self.has_failed.get() {
            outcome.into_ref::<vm_runtime::Exception>().map_or_else(Ok, |it| Err(it.into()))
        } else {
            Ok(outcome)
        })
    }

    /// Has this thread wait for the outcome.
    pub fn wait(&self, vm: &Vm) -> Outcome<Value> {
        let wait = || loop {
            if let Some(outcome) = self.take_outcome() {
                return outcome;
            }
            Self::check_service(vm, &self.name, Service::Futures)?;
            if !pause::can_pause(vm) {
                raise!(
                    vm,
                    RUNTIME_ERROR,
                    "cannot wait for {}(): a host function that is not async is running",
                    self.name
                );
            }
            self.threads.wait(vm, None)?;
        };
        wait().inspect_err(|_| self.close(vm))
    }
}
