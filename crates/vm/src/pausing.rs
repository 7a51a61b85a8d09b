//! Runs that give control back: after a slice of fuel, or while every thread is waiting.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::context::main_namespace;
use crate::convert::{Export, Gathered};
use crate::extend::Exchange;
use crate::object::Bridge;
use crate::{Arguments, Callee, Error, FromScript, Interpreter, Outcome, Result, Source};
use vm_runtime::sched::{self, limits, pause};
use vm_runtime::types::callables::function::Function;
use vm_runtime::{Buf, Mode, Value, Vm, names};

/// The fuel after which an `async` call lets its executor do something else.
const ASYNC_SLICE: u64 = 100_000;

/// How far [`Interpreter::resume`] got.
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

impl AsyncCall<'_> {
    fn exchange(&mut self, given: Exchange) -> Exchange {
        Bridge::existing(&self.0.vm).map(|bridge| bridge.exchange.replace(given)).unwrap_or_default()
    }

    /// Polls the futures that threads are waiting for. The reply to one that is ready wakes its thread.
    fn poll_futures(&mut self, task: &mut Context) {
        let mut pending = Vec::new();
        for (mut future, reply) in self.exchange(None).into_iter().flatten().filter(|it| !it.1.is_unwanted())
        {
            match future.as_mut().poll(task) {
                Poll::Ready(answer) => reply.send(answer),
                Poll::Pending => pending.push((future, reply)),
            }
        }
        self.exchange(Some(pending));
    }
}

impl Drop for AsyncCall<'_> {
    fn drop(&mut self) {
        drop(sched::take_nap(&self.0.vm));
        self.0.cancel();
        self.exchange(None);
        sched::set_async(&self.0.vm, false);
    }
}

/// Lets the executor run its other tasks.
async fn yield_now() {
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

    /// Prepares a call for [`resume`](Self::resume) to run. It cancels a run that is paused.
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
        if !pause::has_run(&self.vm) || limits::is_wrecked(&self.vm) {
            return self.check_usable().and(Err(Error::NothingToResume));
        }
        limits::begin_call(&self.vm);
        self.step(fuel)
    }

    fn step<T: FromScript>(&mut self, fuel: u64) -> Result<Progress<T>> {
        match self.vm.enter(|| pause::resume_run(&self.vm, fuel)) {
            None => Ok(Progress::Paused),
            Some(result) => self.continue_call(|vm| Export::value(vm, &result?).map(Progress::Finished)),
        }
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
            pause::cancel_run(&self.vm);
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

    async fn run_async<T: FromScript>(&mut self, start: impl FnOnce(&Vm) -> Outcome<()>) -> Result<T> {
        self.cancel();
        let mut call = AsyncCall(self);
        call.0.enter(|vm| {
            Bridge::of(vm)?.exchange.replace(Some(Vec::new()));
            sched::set_async(vm, true);
            start(vm)
        })?;
        loop {
            if let Progress::Finished(value) = call.0.step(ASYNC_SLICE)? {
                return Ok(value);
            }
            // Yielding first also lets the executor in when every future is ready at once.
            yield_now().await;
            let mut nap = sched::take_nap(&call.0.vm);
            std::future::poll_fn(|task| {
                call.poll_futures(task);
                nap.as_mut().map_or(Poll::Ready(()), |nap| Pin::new(nap).poll(task))
            })
            .await;
        }
    }
}
