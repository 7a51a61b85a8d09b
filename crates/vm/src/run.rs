//! Runs that the host takes step by step, answering their calls in between.

use std::fmt;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{self, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use vm_runtime::sched::{self, pause};
use vm_runtime::{Buf, Dict, Ref, Tuple, Value};

use crate::context::main_namespace;
use crate::convert::Export;
use crate::durable::{self, Data, Entry, Journal, Kind, show_items};
use crate::object::Bridge;
use crate::pausing::{ASYNC_SLICE, yield_now};
use crate::waiting::{Request, Service};
use crate::{Error, FromScript, Interpreter, Interrupt, IntoScript, Outcome, Progress, Result, cell};

/// An interpreter whose cells stop whenever they need the host. That needs no closure and no executor: the host
/// [declares](crate::Context::declare) functions, and answers their calls when it likes, in any order.
///
/// ```
/// use vm::Step;
///
/// let python = vm::Interpreter::new()?;
/// python.declare("async price(item: str) -> int")?;
/// let mut run = vm::Run::new(python)?;
/// run.set("items", ["tea", "milk"])?;
/// run.start("import asyncio; sum(await asyncio.gather(*map(price, items)))")?;
/// let total: usize = loop {
///     match run.step()? {
///         Step::Finished(total) => break total,
///         Step::Waiting(calls) => {
///             for call in calls {
///                 let (item,): (String,) = run.arguments(&call)?;
///                 run.answer(&call, 100 * item.len())?;
///             }
///         }
///     }
/// };
/// assert_eq!((total, run.get::<Vec<String>>("items")?.len()), (700, 2));
/// # Ok::<(), vm::Error>(())
/// ```
pub struct Run {
    python: Interpreter,
    journal: Option<Journal>,
    /// Set while no thread can go on.
    idle: Option<Idle>,
    /// Whether a thread may have been woken since.
    has_news: bool,
    /// The last call that a step has handed out.
    told: u64,
    /// Whether a cell has been stopped, at a point that no replay could find.
    was_halted: bool,
}

#[derive(Clone, Copy)]
struct Idle {
    /// When the script's next timeout is due, by the system's clock and by the record's.
    due: Option<(Instant, Duration)>,
}

/// How far [`Run::step`] got. See [`Run`] for an example.
#[derive(Debug)]
#[must_use]
pub enum Step<T> {
    /// The cell has ended with this value.
    Finished(T),
    /// It cannot go on without an answer. These are the calls that no earlier step has given.
    Waiting(Vec<Call>),
}

/// A call of a declared function, which is waiting for its answer. It shows itself as Python would write it.
#[derive(Clone, Debug)]
pub struct Call {
    /// It is the same after the run has been restored.
    pub id: u64,
    /// The function's.
    pub name: String,
    pub(crate) names: Vec<String>,
    pub(crate) arguments: Vec<Data>,
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}(", self.name)?;
        show_items(out, &self.arguments, false)?;
        out.write_str(")")
    }
}

struct Unpark(std::thread::Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

impl Run {
    /// Takes charge of an interpreter that has been given its functions and modules. If that was built to
    /// [restore](crate::Builder::restore) a run, this brings it to where it was saved.
    pub fn new(mut python: Interpreter) -> Result<Self> {
        python.cancel();
        let journal = Bridge::existing(&python.vm).and_then(|bridge| bridge.journal.get().cloned());
        let was_halted = python.vm.halted().is_some() || sched::halt_count(&python.vm) > 0;
        python.enter(|vm| Bridge::of(vm).map(|bridge| bridge.exchange.offer(vm, Service::All)))?;
        let mut run =
            Self { python, journal: journal.clone(), idle: None, has_news: false, told: 0, was_halted };
        if let Some(journal) = journal {
            journal.set_driven();
            sched::make_repeatable(&run.python.vm);
            run.replay(&journal)?;
        }
        Ok(run)
    }

    fn replay(&mut self, journal: &Journal) -> Result<()> {
        while let Some(Entry { name, question, answer, .. }) = journal.next_event()? {
            let recorded = |vm: &_| journal.aside(|| answer.to_outcome(vm));
            let outcome = match (&*name, question.as_text(), &question) {
                ("start", Some(source), _) => self.begin(source),
                ("set", Some(name), _) => {
                    self.python.enter(|vm| main_namespace(vm)?.set_str(vm, name, recorded(vm)?))
                }
                ("answer", _, Data::Int(id)) => {
                    let request = self
                        .request(*id as u64)
                        .ok_or_else(|| journal.stray("an answer", "no call for it"))?;
                    self.has_news = true;
                    self.python.enter(|vm| request.settle(vm, recorded(vm)))
                }
                ("step", ..) if pause::has_run(&self.python.vm) => self.replay_step(),
                ("step", ..) => return Err(journal.stray("a cell that goes on", "its end")),
                _ => return Err(Error::BadRecord("an entry is malformed")),
            };
            journal.check()?;
            // An exception was the cell's result the first time too, but a limit was not reached then.
            outcome.or_else(|error| if error.limit().is_some() { Err(error) } else { Ok(()) })?;
        }
        if self.requests().iter().map(|it| it.id).ne(journal.0.unanswered.iter().copied()) {
            return Err(journal.stray("the calls that were waiting", "others"));
        }
        Ok(())
    }

    fn replay_step(&mut self) -> Result<()> {
        self.python.begin_call();
        self.idle = None;
        while self.advance::<()>()?.is_none() && self.idle.is_none() {}
        Ok(())
    }

    fn requests(&self) -> Vec<Ref<Request>> {
        Bridge::existing(&self.python.vm).map(|bridge| bridge.exchange.requests()).unwrap_or_default()
    }

    fn request(&self, id: u64) -> Option<Ref<Request>> {
        Bridge::existing(&self.python.vm)?.exchange.find(&self.python.vm, id)
    }

    /// Refuses to go on with a run that is in the middle of a step.
    fn check_at_rest(&self) -> Result<()> {
        self.python.check_usable()?;
        if pause::has_run(&self.python.vm) && self.idle.is_none() { Err(Error::Busy) } else { Ok(()) }
    }

    /// Ends the cell if a limit has been reached.
    fn heed<T>(&mut self, outcome: Result<T>) -> Result<T> {
        if self.python.vm.halted().is_some() {
            self.cancel();
            self.was_halted = true;
        }
        outcome
    }

    fn note(&mut self, name: &str, question: Data, earliest: Duration) -> Result<()> {
        let noted = self
            .journal
            .as_ref()
            .map_or(Ok(()), |it| it.append(Kind::Event, name, question, Data::None, earliest));
        noted.map_err(|limit| Error::Limit { limit, frames: Vec::new() })
    }

    /// Runs a conversion that no replay will.
    fn aside<T>(&self, work: impl FnOnce(&vm_runtime::Vm) -> Outcome<T>) -> Result<T> {
        self.python
            .enter(|vm| if let Some(journal) = &self.journal { journal.aside(|| work(vm)) } else { work(vm) })
    }

    /// Sets a global, which a durable run records. See [`Run`] for an example.
    pub fn set(&mut self, name: &str, value: impl IntoScript) -> Result<()> {
        self.check_at_rest()?;
        let admit = |vm: &_| durable::admit(vm, "set", Data::text(name), || value.into_script(vm));
        let outcome = self.python.enter(|vm| main_namespace(vm)?.set_str(vm, name, admit(vm)?));
        self.heed(outcome)
    }

    /// The value of a global. See [`Run`] for an example.
    pub fn get<T: FromScript>(&mut self, name: &str) -> Result<T> {
        let outcome = self.aside(|vm| Export::value(vm, &crate::Callee::find(name, vm)?));
        self.heed(outcome)
    }

    /// Prepares a [cell](Interpreter::run_cell) for [`step`](Self::step) to run. The one before must have ended, or this
    /// gives [`Error::Busy`].
    pub fn start(&mut self, source: &str) -> Result<()> {
        if pause::has_run(&self.python.vm) {
            return Err(Error::Busy);
        }
        self.note("start", Data::text(source), Duration::ZERO)?;
        let outcome = self.begin(source);
        self.heed(outcome)
    }

    fn begin(&mut self, source: &str) -> Result<()> {
        (self.idle, self.has_news) = (Some(Idle { due: None }), true);
        let name = self.python.next_cell_name();
        self.python.enter(|vm| cell::start(vm, source, &name))
    }

    /// Runs the cell until it ends or needs an answer. It blocks while the script only sleeps, or waits for a future.
    /// For the [`Limits`](crate::Limits), each step is one call. See [`Run`] for an example.
    pub fn step<T: FromScript>(&mut self) -> Result<Step<T>> {
        let (waker, mut step) =
            (Waker::from(Arc::new(Unpark(std::thread::current()))), pin!(self.step_async()));
        loop {
            match step.as_mut().poll(&mut task::Context::from_waker(&waker)) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending => std::thread::park(),
            }
        }
    }

    /// Like [`step`](Self::step), but it yields where that would block. If its future is dropped, the next step goes on
    /// from there.
    ///
    /// ```
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let python = vm::Interpreter::new()?;
    /// python.define("async double(n)", |n: i64| async move { n * 2 })?;
    /// let mut run = vm::Run::new(python)?;
    /// run.start("await double(21)")?;
    /// assert!(matches!(run.step_async().await?, vm::Step::Finished(42)));
    /// # Ok::<(), vm::Error>(()) }).unwrap();
    /// ```
    pub async fn step_async<T: FromScript>(&mut self) -> Result<Step<T>> {
        if !self.is_started() {
            return self.python.check_usable().and(Err(Error::NothingToResume));
        }
        self.python.begin_call();
        // Outside a record, a socket may have become ready.
        self.has_news |= self.journal.is_none();
        loop {
            if let Some(idle) = self.idle {
                let mut nap = sched::nap_for(&self.python.vm, self.wakes_in());
                let waited = std::future::poll_fn(|task| self.poll_wait(task, &mut nap)).await;
                if let Some(calls) = self.heed(waited)? {
                    return Ok(Step::Waiting(calls));
                }
                let earliest = idle.due.filter(|due| due.0 <= Instant::now()).map(|due| due.1);
                self.note("step", Data::None, earliest.unwrap_or_default())?;
                self.idle = None;
            }
            let outcome = self.advance();
            if let Some(value) = self.heed(outcome)? {
                return Ok(Step::Finished(value));
            }
            yield_now().await;
        }
    }

    /// Runs one slice.
    fn advance<T: FromScript>(&mut self) -> Result<Option<T>> {
        self.has_news = false;
        if let Progress::Finished(value) = self.python.step(ASYNC_SLICE)? {
            return Ok(Some(value));
        }
        let (recorded, real) = self
            .journal
            .as_ref()
            .map(|it| (it.now(), it.real_time().unwrap_or_default()))
            .unwrap_or_default();
        let due = |timer: Duration| {
            let due = recorded.saturating_add(timer);
            Some((Instant::now().checked_add(due.saturating_sub(real).min(timer))?, due))
        };
        self.idle = sched::take_nap(&self.python.vm).map(|nap| Idle { due: nap.timer.and_then(due) });
        Ok(None)
    }

    /// Ready with `None` once the script can go on, or with the calls to hand out.
    fn poll_wait(
        &mut self,
        task: &mut task::Context,
        nap: &mut sched::Nap,
    ) -> Poll<Result<Option<Vec<Call>>>> {
        self.has_news |= self.python.poll_requests(task)?;
        if self.has_news {
            return Poll::Ready(Ok(None));
        }
        let requests = self.requests();
        let fresh = Vec::from_iter(
            requests.iter().filter(|it| it.id > self.told).filter_map(|it| it.question.clone()),
        );
        let is_due = self.wakes_in().is_some_and(|left| left.is_zero());
        if !fresh.is_empty()
            || !is_due && !requests.is_empty() && requests.iter().all(|it| it.question.is_some())
        {
            self.told = fresh.last().map_or(self.told, |call| call.id);
            return Poll::Ready(Ok(Some(fresh)));
        }
        if is_due { Poll::Ready(Ok(None)) } else { Pin::new(nap).poll(task).map(|()| Ok(None)) }
    }

    /// Whether a cell has been started, and has not ended. After a restore, it tells whether there is one to go on with.
    pub fn is_started(&self) -> bool {
        pause::has_run(&self.python.vm) && !matches!(self.python.check_usable(), Err(Error::Wrecked))
    }

    /// All the calls that are waiting for an answer. One that the script has cancelled is no longer among them.
    ///
    /// ```
    /// let python = vm::Interpreter::builder().allow_clock().build()?;
    /// python.declare("async ask(question)")?;
    /// let mut run = vm::Run::new(python)?;
    /// run.start("import asyncio; await asyncio.wait_for(ask('Proceed?'), 60)")?;
    /// _ = run.step::<()>()?;
    /// assert_eq!(run.calls()[0].to_string(), "ask('Proceed?')");
    /// assert!(run.wakes_in().is_some_and(|left| left.as_secs() < 60));
    /// run.cancel();
    /// assert!(run.calls().is_empty() && !run.is_started());
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn calls(&self) -> Vec<Call> {
        self.requests().iter().filter_map(|request| request.question.clone()).collect()
    }

    /// How soon to take a step even with no answer, because a sleep or a timeout of the script's then ends. See
    /// [`calls`](Self::calls) for an example.
    pub fn wakes_in(&self) -> Option<Duration> {
        Some(self.idle?.due?.0.saturating_duration_since(Instant::now()))
    }

    /// Ends the cell as a limit would. A durable run cannot be saved after that. See [`calls`](Self::calls) for an example.
    pub fn cancel(&mut self) {
        self.was_halted |= pause::has_run(&self.python.vm);
        self.python.cancel();
        self.idle = None;
    }

    /// A call's arguments as a tuple, with one for each parameter. They are plain data, as they were when the call was
    /// made: a dataclass has become a dict. See [`Run`] for an example.
    pub fn arguments<T: FromScript>(&mut self, call: &Call) -> Result<T> {
        let outcome = self.aside(|vm| {
            let values = Buf::try_collect(vm, call.arguments.iter().map(|it| it.to_value(vm)))?;
            Export::value(vm, &Value::from(Tuple::new(vm, values)?))
        });
        self.heed(outcome)
    }

    /// Like [`arguments`](Self::arguments), but as a dict by the parameters' names.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Search { query: String, limit: u32 }
    ///
    /// let python = vm::Interpreter::new()?;
    /// python.declare("search(query, *, limit=10)")?;
    /// let mut run = vm::Run::new(python)?;
    /// run.start("search('tea')")?;
    /// let vm::Step::Waiting(calls) = run.step::<()>()? else { unreachable!() };
    /// let vm::Serde(Search { query, limit }) = run.keywords(&calls[0])?;
    /// assert_eq!((&*query, limit), ("tea", 10));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn keywords<T: FromScript>(&mut self, call: &Call) -> Result<T> {
        let outcome = self.aside(|vm| {
            let dict = Dict::new(vm)?;
            call.names
                .iter()
                .zip(&call.arguments)
                .try_for_each(|(name, it)| dict.set_str(vm, name, it.to_value(vm)))?;
            Export::value(vm, dict.as_value())
        });
        self.heed(outcome)
    }

    /// Gives a call its result, or with an `Err` its exception. False if it has been answered or cancelled already. See
    /// [`Run`] for an example.
    pub fn answer(&mut self, call: &Call, value: impl IntoScript) -> Result<bool> {
        self.check_at_rest()?;
        let Some(request) = self.request(call.id).filter(|it| it.question.is_some()) else {
            return Ok(false);
        };
        self.has_news = true;
        let outcome = self.python.enter(|vm| durable::answer(vm, &request, || value.into_script(vm)));
        self.heed(outcome).map(|()| true)
    }

    /// The run as bytes, from which [`Builder::restore`](crate::Builder::restore) makes it again in any process. See
    /// [`Builder::durable`](crate::Builder::durable) for an example.
    pub fn save(&self) -> Result<Vec<u8>> {
        let journal = self
            .journal
            .as_ref()
            .ok_or(Error::Misconfigured("only a durable interpreter's run can be saved"))?;
        if self.was_halted {
            return Err(Error::Unsavable);
        }
        self.check_at_rest().map(|()| journal.save(self.requests().iter().map(|it| it.id).collect()))
    }

    /// As [`Interpreter::take_stdout`]. A restored run does not repeat what it had printed.
    pub fn take_stdout(&self) -> String {
        self.python.take_stdout()
    }

    /// As [`Interpreter::take_stderr`].
    pub fn take_stderr(&self) -> String {
        self.python.take_stderr()
    }

    /// As [`Interpreter::interrupt`].
    pub fn interrupt(&self) -> Interrupt {
        self.python.interrupt()
    }
}
