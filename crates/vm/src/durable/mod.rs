//! Runs that survive a restart.
//!
//! A paused run keeps state on a native stack, so it cannot be written out. What is saved is everything that came from
//! outside, and to restore the run is to run it again on those answers. A run and its replay must do just the same, so
//! even the first time the script is given what the record holds, and not the host's own value.

mod data;
mod journal;
mod outside;
mod plain;
mod record;
mod values;

use std::time::Duration;

use vm_runtime::{Value, Vm, raise};

pub(crate) use data::{Data, show_items};
pub(crate) use journal::{Entry, Journal, Kind};
pub(crate) use outside::Recorded;
pub(crate) use record::Listing;
pub(crate) use values::Detail;

use crate::Outcome;
use crate::extend::{Call, Reply, pass_source, source_of};
use crate::object::Bridge;
use crate::waiting::{Request, Service};

/// The question of a call that is being made for the first time.
pub struct Ticket(Data);

/// The reply to a call that has been made before, unless it has yet to be answered.
#[cold]
pub fn recall(call: &Call, journal: &Journal) -> Outcome<Option<Reply>> {
    let (vm, function) = (call.vm(), &call.callable.function);
    if function.body.outline.takes_context {
        raise!(vm, TYPE_ERROR, "a durable run cannot call {}(), which takes the context", function.name());
    }
    let arguments = call.arguments.iter().map(|it| Data::of(&call.export, it, Detail::Fingerprint));
    let question = Data::tuple(arguments.collect::<Outcome<Vec<_>>>()?);
    match journal.recall(Kind::Call, function.name(), &question).map_err(|reason| vm.halt(reason))? {
        None => call.note(|extras| extras.ticket = Some(Ticket(question))),
        Some(Data::None)
            if journal.0.unanswered.binary_search(&Bridge::of(vm)?.exchange.next_id()).is_ok() => {}
        Some(Data::None) => return Ok(Some(Reply::Asked(Request::open(call, Service::Futures, 0, None)?))),
        Some(outcome) => return journal.aside(|| outcome.to_outcome(vm)).map(|it| Some(Reply::Now(it))),
    }
    Ok(None)
}

/// The data for an outcome, and the outcome as a replay will give it.
fn launder(
    vm: &Vm,
    journal: &Journal,
    outcome: impl FnOnce() -> Outcome<Value>,
) -> Outcome<(Data, Outcome<Value>)> {
    journal.aside(|| {
        let outcome = outcome();
        let source = outcome.as_ref().err().and_then(|error| source_of(error.exception()?));
        let data = Data::of_outcome(vm, outcome)?;
        let again = data
            .to_outcome(vm)
            .map_err(|error| source.into_iter().fold(error, |error, it| pass_source(vm, it, error)));
        Ok((data, again))
    })
}

/// Records a call that has just been made.
pub fn record(call: &Call, Ticket(question): Ticket, reply: Outcome<Reply>) -> Outcome<Reply> {
    let (vm, Some(journal)) = (call.vm(), &call.callable.journal) else { return reply };
    let (answer, reply) = match reply {
        Ok(Reply::Now(result)) => {
            launder(vm, journal, || Ok(result)).map(|(data, it)| (data, it.map(Reply::Now)))?
        }
        Err(error) => launder(vm, journal, || Err(error)).map(|(data, it)| (data, it.map(Reply::Now)))?,
        later => (Data::None, later),
    };
    journal
        .append(Kind::Call, call.callable.function.name(), question, answer, Duration::ZERO)
        .map_err(|it| vm.halt(it))?;
    reply
}

/// Converts a value of the host's for a run, and records that as the event `name`.
pub fn admit(vm: &Vm, name: &str, subject: Data, convert: impl FnOnce() -> Outcome<Value>) -> Outcome<Value> {
    let Some(journal) = Bridge::of(vm)?.journal.get().cloned() else { return convert() };
    let (data, outcome) = launder(vm, &journal, convert)?;
    journal.append(Kind::Event, name, subject, data, Duration::ZERO).map_err(|reason| vm.halt(reason))?;
    outcome
}

/// Gives a request its answer.
pub fn answer(vm: &Vm, request: &Request, convert: impl FnOnce() -> Outcome<Value>) -> Outcome<()> {
    request.settle(vm, admit(vm, "answer", Data::Int(request.id as i64), convert))
}
