//! Lending the host's own data to scripts for a while.
//!
//! A loan is a pointer, with a flag that the scope clears as it ends. That is sound because nothing that was reached
//! through the pointer is in use by then:
//!
//! - Such a reference lives only while a host function runs, and that pins its thread. A run does not pause, and an
//!   outermost call does not end, while any thread is pinned.
//! - A scope inside a host function can end while other threads are pinned, so its loans serve its own thread only.
//! - After a panic has passed through the interpreter, no thread is ever resumed.
//!
//! The scope borrows the interpreter, which therefore stays on the system thread of the data.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Display;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use vm_runtime::sched::{self, Ident, limits};
use vm_runtime::{Vm, error, raise};

use super::closure::Body;
use super::function::Role;
use super::instance::{Contents, Instance, in_use, instantiate};
use super::{Call, Function, Reply, class};
use crate::convert::Export;
use crate::{Context, FromScript, HostClass, IntoScript, Object, Outcome, Progress, Result, ScopedFunction};

struct Terms {
    is_open: AtomicBool,
    thread: Option<Ident>,
}

pub struct Loan<T: ?Sized> {
    pointer: NonNull<T>,
    is_mutable: bool,
    terms: Arc<Terms>,
}

// SAFETY: the pointer is followed only while the scope is open, and until then the interpreter cannot move.
unsafe impl<T: ?Sized> Send for Loan<T> {}

impl<T: ?Sized> Loan<T> {
    #[inline]
    fn is_usable(&self, vm: &Vm) -> bool {
        self.terms.is_open.load(Ordering::Relaxed)
            && self.terms.thread.is_none_or(|it| it == sched::current_ident(vm))
    }

    #[inline]
    pub(super) fn get(&self, vm: &Vm) -> Option<&T> {
        // SAFETY: the scope is open, and stays so while the result is used; see above.
        if self.is_usable(vm) { Some(unsafe { self.pointer.as_ref() }) } else { None }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, vm: &Vm) -> Option<&mut T> {
        // SAFETY: as in `get`. It came from a `&mut`, and a loan is never copied.
        if self.is_mutable && self.is_usable(vm) { Some(unsafe { self.pointer.as_mut() }) } else { None }
    }

    #[cold]
    pub(super) fn refusal(&self, vm: &Vm, what: &dyn Display, is_for_change: bool) -> vm_runtime::Error {
        if !self.terms.is_open.load(Ordering::Relaxed) {
            error!(vm, REFERENCE_ERROR, "the host has taken back the {what} that it lent")
        } else if is_for_change && self.is_usable(vm) {
            error!(vm, TYPE_ERROR, "the host has lent the {what} only for reading")
        } else {
            error!(vm, RUNTIME_ERROR, "the host has lent the {what} to another thread")
        }
    }
}

mod sealed {
    pub trait Sealed {}
    impl<T> Sealed for &T {}
    impl<T> Sealed for &mut T {}
}

/// A `&T` or a `&mut T` of a [`HostClass`]. See [`Scope::lend`].
pub trait Lendable: sealed::Sealed {
    #[doc(hidden)]
    type Class: HostClass;
    #[doc(hidden)]
    fn into_pointer(self) -> (NonNull<dyn Any>, bool);
}

impl<T: HostClass> Lendable for &T {
    type Class = T;

    fn into_pointer(self) -> (NonNull<dyn Any>, bool) {
        (NonNull::from_ref(self as &dyn Any), false)
    }
}

impl<T: HostClass> Lendable for &mut T {
    type Class = T;

    fn into_pointer(self) -> (NonNull<dyn Any>, bool) {
        (NonNull::from_mut(self as &mut dyn Any), true)
    }
}

type Run<'a> = dyn Fn(&Call) -> Outcome<Reply> + 'a;

/// Lends scripts what outlives `'env`. See [`Context::scope`].
pub struct Scope<'env> {
    python: &'env Context,
    terms: Arc<Terms>,
    closures: RefCell<Vec<Rc<Run<'env>>>>,
    /// Were `'env` allowed to shrink, something that ends before the scope could be lent.
    invariance: PhantomData<fn(&'env ()) -> &'env ()>,
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.terms.is_open.store(false, Ordering::Relaxed);
    }
}

impl Context {
    /// Lends scripts references, and closures that borrow, until `work` returns. None of it need be `Send`. A script that
    /// uses it afterwards gets a `ReferenceError`.
    ///
    /// ```
    /// #[derive(vm::HostClass)]
    /// struct World { gold: u32 }
    ///
    /// let (python, mut world) = (vm::Interpreter::new()?, World { gold: 1 });
    /// python.exec("def tick(world):\n    global kept\n    kept = world\n    world.gold += 1")?;
    /// python.scope(|scope| python.call::<()>("tick", (scope.lend(&mut world)?,)))?;
    /// assert_eq!(world.gold, 2);
    /// assert!(python.exec("kept.gold").unwrap_err().exception().unwrap().is_a("ReferenceError"));
    /// # Ok::<(), vm::Error>(())
    /// ```
    ///
    /// What is lent must outlive the scope:
    ///
    /// ```compile_fail,E0597
    /// # #[derive(vm::HostClass)] struct World { gold: u32 }
    /// # let python = vm::Interpreter::new().unwrap();
    /// python.scope(|scope| {
    ///     let world = World { gold: 1 };
    ///     scope.lend(&world).map(drop)
    /// });
    /// ```
    ///
    /// The host cannot use it meanwhile:
    ///
    /// ```compile_fail,E0506
    /// # #[derive(vm::HostClass)] struct World { gold: u32 }
    /// # let (python, mut world) = (vm::Interpreter::new().unwrap(), World { gold: 1 });
    /// python.scope(|scope| {
    ///     python.set("world", scope.lend(&mut world)?)?;
    ///     world.gold = 5;
    ///     python.exec("world.gold")
    /// });
    /// ```
    ///
    /// The scope cannot be kept:
    ///
    /// ```compile_fail
    /// # let python = vm::Interpreter::new().unwrap();
    /// let kept = python.scope(|scope| scope);
    /// ```
    ///
    /// The interpreter cannot go to another thread meanwhile:
    ///
    /// ```compile_fail,E0277
    /// # let python = vm::Interpreter::new().unwrap();
    /// python.scope(|_| std::thread::scope(|threads| drop(threads.spawn(|| python.exec("1").is_ok()))));
    /// ```
    ///
    /// A host function cannot keep a reference that it is given:
    ///
    /// ```compile_fail
    /// # #[derive(vm::HostClass)] struct World { gold: u32 }
    /// # let python = vm::Interpreter::new().unwrap();
    /// python.define("keep", |world: &'static World| world.gold);
    /// ```
    pub fn scope<'env, R>(&'env self, work: impl FnOnce(&Scope<'env>) -> R) -> R {
        let thread = limits::is_entered(self.vm()).then(|| sched::current_ident(self.vm()));
        let terms = Arc::new(Terms { is_open: AtomicBool::new(true), thread });
        work(&Scope { python: self, terms, closures: RefCell::default(), invariance: PhantomData })
    }
}

impl<'env> Scope<'env> {
    fn contents(&self, reference: impl Lendable + 'env) -> Contents {
        let (pointer, is_mutable) = reference.into_pointer();
        Contents::Lent(Loan { pointer, is_mutable, terms: self.terms.clone() })
    }

    /// An object that stands for a `&T` or a `&mut T`. Changing it through a `&T` is a `TypeError`. See
    /// [`Context::scope`] for an example.
    pub fn lend<L: Lendable + 'env>(&self, reference: L) -> Result<Object> {
        self.python.enter(|vm| {
            let instance = Instance::holding(self.contents(reference));
            Export::value(vm, instantiate(vm, &class::class_for::<L::Class>(vm)?, instance)?.as_value())
        })
    }

    /// Lends through an object that [`lend`](Self::lend) gave before, so that a script can keep it from one scope to
    /// the next, as a paused run must.
    ///
    /// ```
    /// #[derive(vm::HostClass)]
    /// struct World { gold: u32 }
    ///
    /// let (mut python, mut world) = (vm::Interpreter::new()?, World { gold: 0 });
    /// let handle = python.scope(|scope| scope.lend(&world))?;
    /// python.set("world", &handle)?;
    /// python.start("while True: world.gold += 1")?;
    /// for _frame in 0..3 {
    ///     let before = world.gold;
    ///     _ = python.scope(|scope| scope.lend_as(&handle, &mut world).and_then(|()| scope.resume::<()>(100)))?;
    ///     assert!(world.gold > before);
    /// }
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn lend_as<L: Lendable + 'env>(&self, object: &Object, reference: L) -> Result<()> {
        let relend = |vm: &Vm| {
            let (value, class) = (object.into_script(vm)?, class::class_for::<L::Class>(vm)?);
            if let Some(instance) =
                value.downcast::<Instance>().filter(|_| value.class().as_value().is(&class))
            {
                let mut contents = instance.contents.try_borrow_mut().map_err(|_| in_use(vm, instance))?;
                if matches!(*contents, Contents::Lent(_)) {
                    *contents = self.contents(reference);
                    return Ok(());
                }
            }
            raise!(vm, TYPE_ERROR, "the object does not stand for a lent {}", L::Class::NAME)
        };
        match self.python.check_usable() {
            // This runs no script code, and without it such a run could not go on.
            Err(crate::Error::Busy) => relend(self.python.vm()).map_err(|_| crate::Error::Busy),
            _ => self.python.enter(relend),
        }
    }

    /// As [`Interpreter::resume`](crate::Interpreter::resume), which cannot be called while the scope borrows the
    /// interpreter. See [`lend_as`](Self::lend_as) for an example.
    pub fn resume<T: FromScript>(&self, fuel: u64) -> Result<Progress<T>> {
        self.python.resume_run(fuel)
    }

    /// A host function whose closure may borrow, and need not be `Send`. See [`Function`].
    ///
    /// ```
    /// let (python, mut log) = (vm::Interpreter::new()?, Vec::new());
    /// python.scope(|scope| {
    ///     python.set("note", scope.function("note(line)", |line: String| log.push(line))?)?;
    ///     python.exec("note('one'); note('two')")
    /// })?;
    /// assert_eq!(log, ["one", "two"]);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn function<Shape, F: ScopedFunction<Shape> + 'env>(
        &self,
        signature: &str,
        closure: F,
    ) -> Result<Object> {
        let kept = erase(closure, F::run);
        // SAFETY: this only extends a lifetime, and the scope keeps the closure until it has cleared the flag.
        let pointer = unsafe {
            std::mem::transmute::<NonNull<Run<'env>>, NonNull<Run<'static>>>(NonNull::from_ref(&*kept))
        };
        self.closures.borrow_mut().push(kept);
        let loan = Loan { pointer, is_mutable: false, terms: self.terms.clone() };
        self.python.object(Function::of(signature, Role::Function, Body::new(F::outline(), through(loan))))
    }
}

fn erase<'env, F: 'env>(closure: F, run: fn(&RefCell<F>, &Call) -> Outcome<Reply>) -> Rc<Run<'env>> {
    let closure = RefCell::new(closure);
    Rc::new(move |call: &Call| run(&closure, call))
}

fn through(loan: Loan<Run<'static>>) -> impl Fn(&Call) -> Outcome<Reply> + Send {
    move |call| loan.get(call.vm()).ok_or_else(|| loan.refusal(call.vm(), &"function", false))?(call)
}
