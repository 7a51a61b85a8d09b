//! Gives closures of every accepted shape the one form that a host function has.

use std::cell::RefCell;
use std::pin::Pin;

use vm_runtime::{Value, Vm, error};

use super::hints::{Hint, Hints};
use super::parameter::Parameter;
use super::{Call, Reply, instance};
use crate::{Context, HostClass, IntoScript, Outcome};

/// A value of the host's, ready to be converted.
pub type Answer = Box<dyn FnOnce(&Vm) -> Outcome<Value> + Send>;
pub type Pending = Pin<Box<dyn Future<Output = Answer> + Send>>;

/// What a closure's type tells of it.
pub struct Outline {
    /// Those that the script gives, apart from a receiver. Each with whether it may be left out.
    pub(super) parameters: Vec<(Hint, bool)>,
    pub(super) returns: Hint,
    pub(crate) takes_context: bool,
}

impl Outline {
    pub(super) fn untyped(arity: usize) -> Self {
        Self { parameters: vec![(Hints::any, false); arity], returns: Hints::any, takes_context: false }
    }
}

type Run = dyn Fn(&Call) -> Outcome<Reply> + Send;

pub struct Body {
    pub(crate) outline: Outline,
    pub(super) run: Box<Run>,
}

impl Body {
    pub(super) fn new(outline: Outline, run: impl Fn(&Call) -> Outcome<Reply> + Send + 'static) -> Self {
        Self { outline, run: Box::new(run) }
    }
}

/// A closure that can be a host function. See [`Function`](crate::Function). `Shape` is always inferred.
///
/// ```
/// fn offer<Shape>(python: &vm::Context, tool: impl vm::HostFunction<Shape>) -> vm::Result<()> {
///     python.define("tool", tool)
/// }
///
/// offer(&*vm::Interpreter::new()?, |n: i64| n + 1)?;
/// # Ok::<(), vm::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    note = "annotate each parameter with a `FromScript` type or a reference to a `HostClass`, after an optional `&Context`, and return an `IntoScript` type or a future of one",
    note = "a closure that borrows, or is not `Send`, needs `Scope::function`"
)]
pub trait HostFunction<Shape> {
    #[doc(hidden)]
    fn into_body(self) -> Body;
}

/// Like a [`HostFunction`], but it may borrow, and need not be `Send`. See [`Scope::function`](crate::Scope::function).
pub trait ScopedFunction<Shape>: Sized {
    #[doc(hidden)]
    fn outline() -> Outline;
    #[doc(hidden)]
    fn run(closure: &RefCell<Self>, call: &Call) -> Outcome<Reply>;
}

impl<Shape: 'static, F: ScopedFunction<Shape> + Send + 'static> HostFunction<Shape> for F {
    fn into_body(self) -> Body {
        let closure = RefCell::new(self);
        Body::new(F::outline(), move |call| F::run(&closure, call))
    }
}

/// A closure that can be a method of `T`: like a [`HostFunction`], with `&T` or `&mut T` first. See
/// [`HostClass`] for an example.
pub trait HostMethod<T, Shape> {
    #[doc(hidden)]
    fn into_body(self) -> Body;
}

/// What a closure may return. `When` tells a value from a future.
pub trait IntoReply<When> {
    const HINT: Hint;

    fn into_reply(self, vm: &Vm) -> Outcome<Reply>;
}

pub enum Now {}
pub enum Later {}

impl<T: IntoScript> IntoReply<Now> for T {
    const HINT: Hint = T::given_as;

    #[inline]
    fn into_reply(self, vm: &Vm) -> Outcome<Reply> {
        self.into_script(vm).map(Reply::Now)
    }
}

impl<F: Future<Output: IntoScript + Send + 'static> + Send + 'static> IntoReply<Later> for F {
    const HINT: Hint = F::Output::given_as;

    fn into_reply(self, _: &Vm) -> Outcome<Reply> {
        Ok(Reply::Later(Box::pin(async {
            let output = self.await;
            Box::new(|vm: &Vm| output.into_script(vm)) as Answer
        })))
    }
}

/// The shapes: whether a closure takes the context, and how it takes its receiver.
pub enum Plain {}
pub enum Contextual {}
pub enum Shared {}
pub enum Exclusive {}

macro_rules! outline {
    ($takes_context:literal, $($type:ident)*) => {
        Outline {
            parameters: vec![$(($type::hint, $type::IS_OPTIONAL)),*],
            returns: Output::HINT,
            takes_context: $takes_context,
        }
    };
}

/// Converts the arguments, and only then evaluates `$closure` and `$lead`, which may borrow.
///
/// Each closure has two bounds: one from which its parameters' types are inferred, and one with the call's lifetimes.
/// `apply` picks the second.
macro_rules! run {
    ($call:ident, $closure:expr, [$($lead_type:ident $lead_name:ident $lead:expr),*], [$($type:ident $argument:ident)*]) => {{
        #[allow(clippy::too_many_arguments)]
        #[inline(always)]
        fn apply<Output, $($lead_type,)* $($type),*>(
            mut closure: impl FnMut($($lead_type,)* $($type),*) -> Output,
            $($lead_name: $lead_type,)*
            $($argument: $type),*
        ) -> Output {
            closure($($lead_name,)* $($argument),*)
        }
        let output: Output = {
            $(let mut $argument = $type::hold($call, $call.next_argument())?;)*
            if let Some(recorded) = $call.recall()? {
                return Ok(recorded);
            }
            apply($closure, $($lead,)* $($type::lend(&mut $argument)),*)
        };
        output.into_reply($call.vm())
    }};
}

macro_rules! function {
    (
        $shape:ty, $takes_context:literal, $kind:ident($($first:ty)?), [$($type:ident $how:ident $argument:ident)*],
        |$cell:ident, $call:ident| $closure:expr, $lead:tt
    ) => {
        impl<Closure, Output, When, $($type, $how),*>
            ScopedFunction<($shape, When, fn($($type, $how),*) -> Output)> for Closure
        where
            Closure: $kind($($first,)? $($type),*) -> Output,
            $($type: Parameter<$how>,)*
            Closure: $kind($($first,)? $($type::Item<'_>),*) -> Output,
            Output: IntoReply<When>,
        {
            fn outline() -> Outline {
                outline!($takes_context, $($type)*)
            }

            #[inline]
            fn run($cell: &RefCell<Self>, $call: &Call) -> Outcome<Reply> {
                run!($call, $closure, $lead, [$($type $argument)*])
            }
        }
    };
}

macro_rules! method {
    ($shape:ty, $takes_context:literal, ($($first:ty),*), [$($type:ident $how:ident $argument:ident)*], |$call:ident| $lead:tt) => {
        impl<T: HostClass, Closure, Output, When, $($type, $how),*>
            HostMethod<T, ($shape, When, fn($($type, $how),*) -> Output)> for Closure
        where
            Closure: Fn($($first,)* $($type),*) -> Output + Send + 'static,
            $($type: Parameter<$how>,)*
            Closure: Fn($($first,)* $($type::Item<'_>),*) -> Output,
            Output: IntoReply<When>,
        {
            fn into_body(self) -> Body {
                let run = move |$call: &Call| run!($call, &self, $lead, [$($type $argument)*]);
                Body::new(outline!($takes_context, $($type)*), run)
            }
        }
    };
}

#[cold]
fn reentered(vm: &Vm) -> vm_runtime::Error {
    error!(vm, RUNTIME_ERROR, "the host function is already running")
}

macro_rules! shapes {
    (@one $list:tt) => {
        function!(Plain, false, FnMut(), $list,
            |cell, call| &mut *cell.try_borrow_mut().map_err(|_| reentered(call.vm()))?, []);
        function!(Contextual, true, Fn(&Context), $list,
            |cell, call| &*cell.borrow(), [Python python Context::of(call.vm())]);
        method!(Shared, false, (&T), $list,
            |call| [This this &*instance::borrow::<T>(&call.export, call.receiver)?]);
        method!(Exclusive, false, (&mut T), $list,
            |call| [This this &mut *instance::borrow_mut::<T>(call, call.receiver)?]);
        method!((Shared, Contextual), true, (&T, &Context), $list,
            |call| [This this &*instance::borrow::<T>(&call.export, call.receiver)?, Python python Context::of(call.vm())]);
        method!((Exclusive, Contextual), true, (&mut T, &Context), $list,
            |call| [This this &mut *instance::borrow_mut::<T>(call, call.receiver)?, Python python Context::of(call.vm())]);
    };
    () => { shapes!(@one []); };
    ($type:ident $how:ident $argument:ident $($rest:ident)*) => {
        shapes!(@one [$type $how $argument $($rest)*]);
        shapes!($($rest)*);
    };
}

shapes!(A Ha a B Hb b C Hc c D Hd d E He e F Hf f G Hg g H Hh h);
