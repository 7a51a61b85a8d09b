//! One call of a host function.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use vm_runtime::exceptions::TYPE_ERROR;
use vm_runtime::sched::{self, limits};
use vm_runtime::{Halt, Ref, Value, Vm};

use super::function::Role;
use super::instance::Instance;
use super::{Callable, Pending, construction, copies};
use crate::Outcome;
use crate::convert::Export;
use crate::durable::{self, Ticket};
use crate::object::Bridge;
use crate::waiting::Request;

/// What a closure gives.
pub enum Reply {
    Now(Value),
    Later(Pending),
    /// The answer is to come from the host itself, or from a record.
    Asked(Ref<Request>),
}

/// What a call has come to, so far.
pub enum Started {
    Done(Value),
    Waiting(Ref<Request>),
}

pub struct Call<'a> {
    pub(crate) export: Export<'a>,
    pub(crate) callable: &'a Callable,
    pub(super) receiver: &'a Value,
    /// One for each parameter.
    pub(crate) arguments: &'a [Value],
    /// How many arguments have been taken up, and one more once all are converted.
    progress: Cell<usize>,
    /// What few calls need.
    extras: Cell<Option<Box<Extras>>>,
}

#[derive(Default)]
pub struct Extras {
    /// The copies that the closure may have changed, which must be written back.
    pub(super) copies: Vec<Ref<Instance>>,
    /// The call's place in a durable run, until its outcome has been recorded.
    pub ticket: Option<Ticket>,
}

impl<'a> Call<'a> {
    #[inline]
    pub(crate) fn vm(&self) -> &'a Vm {
        self.export.vm
    }

    #[inline]
    pub(super) fn next_argument(&self) -> &'a Value {
        let index = self.progress.replace(self.progress.get() + 1);
        self.export.subject.set(Some((self.callable.function.name(), index + 1)));
        &self.arguments[index]
    }

    /// Ends the conversion of arguments. If a durable run has made this call before, gives the reply in its place.
    #[inline]
    pub(crate) fn recall(&self) -> Outcome<Option<Reply>> {
        self.export.subject.set(None);
        self.progress.set(usize::MAX);
        match &self.callable.journal {
            None => Ok(None),
            Some(journal) => durable::recall(self, journal),
        }
    }

    pub(crate) fn note(&self, change: impl FnOnce(&mut Extras)) {
        let mut extras = self.extras.take().unwrap_or_default();
        change(&mut extras);
        self.extras.set(Some(extras));
    }

    #[cold]
    fn conclude(&self, extras: Extras, reply: Outcome<Reply>) -> Outcome<Reply> {
        let reply = match extras.ticket {
            Some(ticket) => durable::record(self, ticket, reply),
            None => reply,
        }?;
        extras.copies.iter().try_for_each(|copy| copies::write_back(self.vm(), copy)).map(|()| reply)
    }
}

/// Runs the host's code. A panic halts the script, and is kept until that has been unwound.
#[inline]
pub fn guarded<T>(vm: &Vm, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    vm.check_running()?;
    match sched::pinned(vm, || catch_unwind(AssertUnwindSafe(work))) {
        // The host caught a panic from its own call back into the script. Returning would run on in the wreck.
        Ok(_) if limits::is_wrecked(vm) => resume_unwind(Box::new(crate::Error::Wrecked.to_string())),
        Ok(outcome) => {
            limits::notice_delay(vm);
            vm.check_running().and(outcome)
        }
        Err(payload) if limits::is_wrecked(vm) => resume_unwind(payload),
        Err(payload) => {
            Bridge::of(vm)?.panic.set(Some(payload));
            Err(vm.halt(Halt::Interrupted))
        }
    }
}

impl Callable {
    /// Runs the closure, given a value for each parameter.
    #[inline(always)]
    pub(crate) fn start(&self, vm: &Vm, receiver: &Value, arguments: &[Value]) -> Outcome<Started> {
        let (progress, extras) = Default::default();
        let call = Call { export: Export::new(vm), callable: self, receiver, arguments, progress, extras };
        match (guarded(vm, || (self.function.body.run)(&call)), call.extras.take()) {
            (Ok(Reply::Now(result)), None) => Ok(Started::Done(result)),
            (reply, extras) => self.follow_up(&call, reply, extras),
        }
    }

    #[inline(never)]
    fn follow_up(&self, call: &Call, reply: Outcome<Reply>, extras: Option<Box<Extras>>) -> Outcome<Started> {
        let is_operand_refused =
            matches!(self.function.role, Role::Operator | Role::InPlace) && call.progress.get() == 1;
        match if let Some(extras) = extras { call.conclude(*extras, reply) } else { reply } {
            Ok(Reply::Now(result)) => Ok(Started::Done(result)),
            Ok(Reply::Later(future)) => Request::polling(call, future).map(Started::Waiting),
            Ok(Reply::Asked(request)) => Ok(Started::Waiting(request)),
            Err(error) if is_operand_refused && error.matches(&TYPE_ERROR) => {
                Ok(Started::Done(Value::NOT_IMPLEMENTED))
            }
            Err(error) => Err(error),
        }
    }

    /// Like `start`, but waits for the result.
    #[inline]
    pub(super) fn run(&self, vm: &Vm, receiver: &Value, arguments: &[Value]) -> Outcome<Value> {
        match self.start(vm, receiver, arguments)? {
            Started::Done(result) => Ok(result),
            Started::Waiting(request) => request.wait(vm),
        }
    }

    /// Like `run`, with what a special method's role adds.
    pub(super) fn run_in_role(
        this: &Ref<Self>,
        vm: &Vm,
        receiver: &Value,
        arguments: &[Value],
    ) -> Outcome<Value> {
        let result = this.run(vm, receiver, arguments)?;
        match (this.function.role, &this.overload) {
            (_, Some(overload)) if result.is_not_implemented() => {
                Self::run_in_role(overload, vm, receiver, arguments)
            }
            (Role::InPlace, _) if result.is_none() => Ok(receiver.clone()),
            (Role::Iteration, _) => vm.iter(&copies::protect(vm, this, result, false)?),
            (Role::Item, _) => copies::link_item(vm, this, receiver, arguments, result),
            (Role::Constructor, _) => construction::adopt(vm, receiver, result),
            _ => Ok(result),
        }
    }
}
