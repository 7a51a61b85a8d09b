//! An interpreter, as a host sees it.

use std::ops::Deref;

use crate::object::Bridge;
use crate::streams::Redirection;
use crate::{Builder, Context, Error, Interrupt, Limits, Result};
use vm_runtime::sched::{self, limits};
use vm_runtime::{OwnedVm, inspect, lifecycle};

/// One Python world: its modules, its objects and its limits. It has all the methods of [`Context`].
///
/// It can move between threads, and shares nothing mutable with any other. Dropping it stops the script's
/// threads, runs its finalizers, under the limits, and frees everything.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// python.exec("visits = 1")?;
/// let worker = std::thread::spawn(move || python.eval::<u32>("visits + 1"));
/// assert_eq!(worker.join().unwrap()?, 2);
/// # Ok::<(), vm::Error>(())
/// ```
pub struct Interpreter {
    pub(crate) vm: OwnedVm,
    /// Standard output and standard error, unless they are the process's own.
    pub(crate) outputs: [Option<Redirection>; 2],
    /// How many pieces of interactive input there have been.
    pub(crate) inputs: usize,
}

impl Deref for Interpreter {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        Context::of(&self.vm)
    }
}

impl Interpreter {
    /// An interpreter with the default [`Limits`], whose output is captured, and which sees nothing outside.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// The way to other limits, and to grants.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Replaces the limits.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.set_limits(&vm::Limits { fuel: Some(100), ..vm::Limits::default() });
    /// assert_eq!(python.exec("while True: pass").unwrap_err().limit(), Some(vm::Halt::Fuel));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn set_limits(&mut self, limits: &Limits) {
        limits::set(&self.vm, limits);
        if let Some(account) = Bridge::existing(&self.vm).and_then(|bridge| bridge.account.get().cloned()) {
            account.attach(&self.vm, limits.memory);
        }
        self.outputs.iter().flatten().for_each(|output| output.set_limit(limits.output));
    }

    /// A handle that stops scripts from another thread.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// let interrupt = python.interrupt();
    /// std::thread::spawn(move || interrupt.trigger());
    /// assert_eq!(python.exec("while True: pass").unwrap_err().limit(), Some(vm::Halt::Interrupted));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn interrupt(&self) -> Interrupt {
        limits::interrupt(&self.vm)
    }

    /// What has been captured from standard output since this was last called.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.exec("import sys; print('fine'); print('oops', file=sys.stderr)")?;
    /// assert_eq!([python.take_stdout(), python.take_stderr()], ["fine\n", "oops\n"]);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn take_stdout(&self) -> String {
        self.outputs[0].as_ref().map(Redirection::take).unwrap_or_default()
    }

    /// Like [`take_stdout`](Self::take_stdout), for standard error.
    pub fn take_stderr(&self) -> String {
        self.outputs[1].as_ref().map(Redirection::take).unwrap_or_default()
    }

    /// Waits for the script's threads that are not daemons, drops the interpreter, and tells whether those threads
    /// or its finalizers reached a limit.
    ///
    /// ```
    /// let python = vm::Interpreter::builder().fuel_limit(10_000).build()?;
    /// python.exec("class Clingy:\n    def __del__(self):\n        while True: pass\nkept = Clingy()")?;
    /// assert_eq!(python.close().unwrap_err().limit(), Some(vm::Halt::Fuel));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn close(self) -> Result<()> {
        self.close_by(lifecycle::shut_down)
    }

    /// Like [`close`](Self::close), just before the process ends. If scripts own the process and no finalizer could
    /// tell, their objects are left for the system to free, which is much quicker.
    pub fn close_to_exit(self) -> Result<()> {
        self.close_by(lifecycle::shut_down_to_exit)
    }

    fn close_by(mut self, end: fn(&vm_runtime::Vm)) -> Result<()> {
        self.cancel();
        let was_halted = self.vm.halted().is_some();
        self.shut_down(true, end);
        Error::halt(&self.vm).filter(|_| !was_halted).map_or(Ok(()), Err)
    }

    /// A script whose last call was stopped gets no finalizers, so that it cannot outlive the limit.
    fn shut_down(&self, joins_threads: bool, end: fn(&vm_runtime::Vm)) {
        if limits::is_wrecked(&self.vm) {
            return;
        } else if self.vm.halted().is_none() {
            limits::begin_call(&self.vm);
        }
        if joins_threads {
            self.vm.enter(|| sched::join_threads(&self.vm));
        }
        end(&self.vm);
    }

    /// Makes this the interpreter that the process's signals go to, so that Ctrl-C raises `KeyboardInterrupt` unless
    /// the process began with it ignored. Forgets a Ctrl-C that has not been acted on. Call it on one interpreter only.
    #[cfg(all(feature = "system", target_os = "linux"))]
    pub fn receive_signals(&mut self) {
        vm_system::signal::catch_interrupt(&self.vm);
    }

    /// Gives the reports of exceptions terminal colours.
    #[doc(hidden)]
    pub fn use_colour(&mut self) -> Result<()> {
        self.enter(|vm| Bridge::of(vm).map(|bridge| bridge.is_coloured.set(true)))
    }

    /// A table of the live objects by type, with the interned strings and the collections so far.
    ///
    /// ```
    /// assert!(vm::Interpreter::new()?.statistics().contains("dict"));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn statistics(&self) -> String {
        inspect::statistics(&self.vm)
    }

    /// Makes the collector run at every chance, and a debug build check its caches. It is very slow.
    #[doc(hidden)]
    pub fn collect_constantly(&mut self) {
        vm_runtime::stress(&self.vm);
    }

    /// Makes threads switch at every chance, in an order that `seed` decides. It is very slow.
    #[doc(hidden)]
    pub fn switch_constantly(&mut self, seed: u64) {
        sched::switch_constantly(&self.vm, seed);
    }

    /// Shuts down, and returns how many allocations were left over. More than none is a bug in `vm`.
    #[doc(hidden)]
    pub fn count_leaks(self) -> usize {
        self.shut_down(true, lifecycle::shut_down);
        self.vm.count_leaks()
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        self.shut_down(false, lifecycle::shut_down);
    }
}
