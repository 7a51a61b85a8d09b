//! Runs that give control back: after a slice of fuel, or while every thread is waiting.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::context::main_namespace;
use crate::convert::{Export, Gathered};
use crate::object::Bridge;
use crate::waiting::Service;
use crate::{Arguments, Callee, Error, FromScript, Interpreter, Outcome, Result, Source};
use vm_runtime::sched::{self, limits, pause};
use vm_runtime::types::callables::function::Function;
use vm_runtime::{Buf, Mode, Value, Vm, names};

/// The fuel after which an `async` call lets its executor do something else.
pub(crate) const ASYNC_SLICE: u64 = 100_000;

/// How far [`Interpreter::resume`] got, where there is an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Progress<T> {
    Paused,
    Finished(T),
}

fn start_call(vm: &Vm, callee: Value, arguments: impl Arguments) -> Outcome<()> {
    let mut gathered = Gathered::default();
    arguments.gather(vm, &mut gathered)?;
    pause::start_run(vm, callee, Buf::collect(vm, gathered.values)?, Buf::collect(vm, gathered.names)?)
}

fn start_source(vm: &Vm, source: impl Source, mode: Mode) -> Outcome<()> {
    let (code, namespace) = (source.load(vm, "<string>", mode)?, main_namespace(vm)?);
    namespace.get_or_insert(vm, names::__builtins__.as_value(), vm.builtins()?.as_value())?;
    start_call(vm, Function::new(vm, &code, &namespace)?.into(), ())
}

/// Ends an `async` call's run, however its future ends.
struct AsyncCall<'a>(&'a mut Interpreter);

impl Drop for AsyncCall<'_> {
    fn drop(&mut self) {
        self.0.cancel();
        Bridge::existing(&self.0.vm).inspect(|bridge| bridge.exchange.offer(&self.0.vm, Service::None));
    }
}

/// Lets the executor run its other tasks.
pub(crate) async fn yield_now() {
    let mut has_yielded = false;
    std::future::poll_fn(|task| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        task.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

impl crate::Context {
    pub(crate) fn resume_run<T: FromScript>(&self, fuel: u64) -> Result<Progress<T>> {
        if limits::is_entered(self.vm()) && !limits::is_wrecked(self.vm()) {
            return Err(Error::Busy);
        } else if !pause::has_run(self.vm()) || limits::is_wrecked(self.vm()) {
            return self.check_usable().and(Err(Error::NothingToResume));
        }
        limits::begin_call(self.vm());
        self.step(fuel)
    }

    pub(crate) fn step<T: FromScript>(&self, fuel: u64) -> Result<Progress<T>> {
        match self.vm().enter(|| pause::resume_run(self.vm(), fuel)) {
            None => Ok(Progress::Paused),
            Some(result) => self.continue_call(|vm| Export::value(vm, &result?).map(Progress::Finished)),
        }
    }
}

impl Interpreter {
    /// Prepares statements for [`resume`](Self::resume) to run. It cancels a run that is paused.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.start("steps = 0\nwhile True: steps += 1")?;
    /// for _ in 0..3 {
    ///     assert_eq!(python.resume::<()>(1000)?, vm::Progress::Paused);
    /// }
    /// assert!((2900..3100).contains(&python.get::<u32>("steps")?));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn start(&mut self, source: impl Source) -> Result<()> {
        self.cancel();
        self.enter(|vm| start_source(vm, source, Mode::Module))
    }

    /// Like [`start`](Self::start), for a call. See [`resume`](Self::resume) for an example.
    pub fn start_call(&mut self, callee: impl Callee, arguments: impl Arguments) -> Result<()> {
        self.cancel();
        self.enter(|vm| start_call(vm, callee.find(vm)?, arguments))
    }

    /// Runs what was started until it ends or has used `fuel`. For the [`Limits`](crate::Limits), each
    /// of these is one call.
    ///
    /// Between slices the interpreter can be used as ever, or moved to another thread. A built-in that runs
    /// no script code, such as a regular expression, may overrun a slice by 100,000; after that it is paused
    /// where it stands, and other calls give [`Error::Busy`] until it is done.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.exec("def highest(count): return sorted(range(count), key=lambda n: -n)[0]")?;
    /// python.start_call("highest", (500,))?;
    /// assert_eq!(python.resume::<i32>(100)?, vm::Progress::Paused);
    /// assert_eq!(python.resume::<i32>(1_000_000)?, vm::Progress::Finished(499));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn resume<T: FromScript>(&mut self, fuel: u64) -> Result<Progress<T>> {
        self.resume_run(fuel)
    }

    /// Ends a run that is paused, as a limit would: none of its `finally` blocks runs.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.start("while True: pass")?;
    /// python.cancel();
    /// assert!(matches!(python.resume::<()>(100), Err(vm::Error::NothingToResume)));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn cancel(&mut self) {
        if !limits::is_wrecked(&self.vm) {
            drop(sched::take_nap(&self.vm));
            pause::cancel_run(&self.vm);
            self.abandon_requests();
        }
    }

    /// Like `exec`, but the script can call host functions that return futures. It works on any executor,
    /// and yields to it now and then, and whenever the script waits. Dropping the future cancels the run.
    ///
    /// ```
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let mut python = vm::Interpreter::new()?;
    /// python.define("length", |word: String| async move { word.len() })?;
    /// python.exec_async("words = sorted(['three', 'to'], key=lambda word: length(word))").await?;
    /// assert_eq!(python.eval_async::<usize>("length(words[0])").await?, 2);
    /// assert_eq!(python.call_async::<usize>("length", ("four",)).await?, 4);
    /// # Ok::<(), vm::Error>(()) }).unwrap();
    /// ```
    pub async fn exec_async(&mut self, source: impl Source) -> Result<()> {
        self.run_async(|vm| start_source(vm, source, Mode::Module)).await
    }

    /// Like `eval`, in the manner of [`exec_async`](Self::exec_async).
    pub async fn eval_async<T: FromScript>(&mut self, source: impl Source) -> Result<T> {
        self.run_async(|vm| start_source(vm, source, Mode::Expression)).await
    }

    /// Like `call`, in the manner of [`exec_async`](Self::exec_async).
    pub async fn call_async<T: FromScript>(
        &mut self,
        callee: impl Callee,
        arguments: impl Arguments,
    ) -> Result<T> {
        self.run_async(|vm| start_call(vm, callee.find(vm)?, arguments)).await
    }

    /// Polls the futures that a paused run is waiting for, and tells whether any had its answer.
    pub(crate) fn poll_requests(&self, task: &Context) -> Result<bool> {
        match Bridge::existing(&self.vm).filter(|_| !pause::is_busy(&self.vm)) {
            Some(bridge) => self.continue_call(|vm| bridge.exchange.poll(vm, task)),
            None => Ok(false),
        }
    }

    pub(crate) async fn run_async<T: FromScript>(
        &mut self,
        start: impl FnOnce(&Vm) -> Outcome<()>,
    ) -> Result<T> {
        if Bridge::existing(&self.vm).is_some_and(|bridge| bridge.journal.get().is_some()) {
            return Err(Error::Misconfigured("a durable interpreter can wait only in a `Run`"));
        }
        self.cancel();
        let call = AsyncCall(self);
        call.0.enter(|vm| {
            Bridge::of(vm)?.exchange.offer(vm, Service::Futures);
            start(vm)
        })?;
        loop {
            if let Progress::Finished(value) = call.0.step(ASYNC_SLICE)? {
                return Ok(value);
            }
            // Yielding first also lets the executor in when every future is ready at once.
            yield_now().await;
            let (mut nap, python) = (sched::take_nap(&call.0.vm), &mut *call.0);
            std::future::poll_fn(move |task| match (python.poll_requests(task)?, &mut nap) {
                (false, Some(nap)) => Pin::new(nap).poll(task).map(Ok),
                _ => Poll::Ready(Ok::<_, Error>(())),
            })
            .await?;
        }
    }
}
