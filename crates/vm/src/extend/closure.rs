//! Gives closures of every accepted shape the one form that a host function has.

use std::cell::RefCell;
use std::pin::Pin;

use vm_runtime::{Value, Vm, error};

use super::class;
use super::function::Call;
use crate::{Context, FromScript, HostClass, IntoScript, Outcome};

/// A future's result, ready to be converted.
pub type Answer = Box<dyn FnOnce(&Vm) -> Outcome<Value> + Send>;
pub type Pending = Pin<Box<dyn Future<Output = Answer> + Send>>;

pub enum Reply {
    Now(Value),
    Later(Pending),
}

type Run = dyn Fn(&Call) -> Outcome<Reply> + Send;

pub struct Body {
    /// How many arguments it takes from the script, apart from a receiver.
    pub(super) arity: usize,
    pub(super) run: Box<Run>,
}

/// A closure that can be a host function. See [`Function`](crate::Function). `Shape` is always inferred.
#[diagnostic::on_unimplemented(
    note = "annotate each parameter with a `FromScript` type, after an optional `&Context`, and return an `IntoScript` type or a future of one"
)]
pub trait HostFunction<Shape> {
    #[doc(hidden)]
    fn into_body(self) -> Body;
}

/// A closure that can be a method of `T`: like a [`HostFunction`], with `&T` or `&mut T` first.
pub trait HostMethod<T, Shape> {
    #[doc(hidden)]
    fn into_body(self) -> Body;
}

/// What a closure may return. `When` tells a value from a future.
pub trait IntoReply<When> {
    fn into_reply(self, vm: &Vm) -> Outcome<Reply>;
}

pub enum Now {}
pub enum Later {}

impl<T: IntoScript> IntoReply<Now> for T {
    #[inline]
    fn into_reply(self, vm: &Vm) -> Outcome<Reply> {
        self.into_script(vm).map(Reply::Now)
    }
}

impl<F: Future<Output: IntoScript + Send + 'static> + Send + 'static> IntoReply<Later> for F {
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

/// Implements `$kind` for the closures that are `$bound`. Arguments are converted before `$invoke` borrows anything.
macro_rules! shape {
    (
        [$($class:ident)?] $kind:ident $shape:ty, [$($bound:tt)*], [$($type:ident $argument:ident)*],
        |$closure:ident = $wrap:expr, $call:ident| $invoke:expr
    ) => {
        impl<$($class: HostClass,)? Closure, Output, When, $($type: FromScript),*>
            $kind<$($class,)? ($shape, When, fn($($type),*) -> Output)> for Closure
        where
            Closure: $($bound)* -> Output + Send + 'static,
            Output: IntoReply<When>,
        {
            fn into_body(self) -> Body {
                let $closure = $wrap(self);
                let run = move |$call: &Call| {
                    $(let $argument = $call.next_argument::<$type>()?;)*
                    let output = $invoke;
                    output.into_reply($call.vm())
                };
                Body { arity: <[&str]>::len(&[$(stringify!($type)),*]), run: Box::new(run) }
            }
        }
    };
}

macro_rules! shapes {
    (@one $($type:ident $argument:ident)*) => {
        shape!([] HostFunction Plain, [FnMut($($type),*)], [$($type $argument)*], |closure = RefCell::new, call| {
            let reentered = |_| error!(call.vm(), RUNTIME_ERROR, "the host function is already running");
            closure.try_borrow_mut().map_err(reentered)?($($argument),*)
        });
        shape!([] HostFunction Contextual, [Fn(&Context, $($type),*)], [$($type $argument)*], |closure = std::convert::identity, call| {
            closure(Context::of(call.vm()), $($argument),*)
        });
        shape!([T] HostMethod Shared, [Fn(&T, $($type),*)], [$($type $argument)*], |closure = std::convert::identity, call| {
            closure(&*class::borrow(&call.export, call.receiver)?, $($argument),*)
        });
        shape!([T] HostMethod Exclusive, [Fn(&mut T, $($type),*)], [$($type $argument)*], |closure = std::convert::identity, call| {
            closure(&mut *class::borrow_mut(&call.export, call.receiver)?, $($argument),*)
        });
        shape!([T] HostMethod (Shared, Contextual), [Fn(&T, &Context, $($type),*)], [$($type $argument)*], |closure = std::convert::identity, call| {
            closure(&*class::borrow(&call.export, call.receiver)?, Context::of(call.vm()), $($argument),*)
        });
        shape!([T] HostMethod (Exclusive, Contextual), [Fn(&mut T, &Context, $($type),*)], [$($type $argument)*], |closure = std::convert::identity, call| {
            closure(&mut *class::borrow_mut(&call.export, call.receiver)?, Context::of(call.vm()), $($argument),*)
        });
    };
    () => { shapes!(@one); };
    ($first_type:ident $first:ident $($type:ident $argument:ident)*) => {
        shapes!(@one $first_type $first $($type $argument)*);
        shapes!($($type $argument)*);
    };
}

shapes!(A a B b C c D d E e F f G g H h);
