//! Lets a built-in hand its work to a frame, so that the script code in it runs without native recursion.
//!
//! The built-in returns `Error::REQUEST`. If the loop called it, the loop starts the frame itself;
//! if Rust did, `serve_request` does.

use super::{OnReturn, enter, resume};
use crate::engine::cursor::Cursor;
use crate::engine::generic::awaiting;
use crate::engine::{self, Generator, State, Step};
use crate::types::callables::function::Function;
use crate::{Args, Buf, Error, Named, Ref, Result, Value, Vm};

pub(in crate::engine) enum Request {
    Resume { generator: Ref<Generator>, sent: Value, default: Option<Value> },
    Call { function: Ref<Function>, values: Buf<Value>, names: Buf<Value> },
}

impl Request {
    pub fn start(self, vm: &Vm, at: Cursor, resume: Cursor) -> Result<Cursor> {
        match self {
            Self::Resume { generator, sent, default } => {
                generator.set_default(default);
                resume::enter_generator(vm, at, &generator, sent, resume)
            }
            Self::Call { function, values, names } => Ok(enter::enter(
                vm,
                at.frame,
                &function,
                Named::new(&values, &names).args(),
                OnReturn::Deliver,
            )?
            .returning_to(resume)),
        }
    }
}

fn hand_over(vm: &Vm, request: Request) -> Error {
    vm.stack.request.set(Some(request));
    Error::REQUEST
}

/// Ends a built-in by resuming a generator. `default` stands in for its `StopIteration`.
pub(crate) fn resume(
    vm: &Vm,
    generator: &Ref<Generator>,
    sent: Value,
    default: Option<Value>,
) -> Result<Value> {
    generator.check_resumable(vm, &sent)?;
    if generator.state() == State::Finished {
        return default.ok_or(Error::STOP);
    }
    Err(hand_over(vm, Request::Resume { generator: generator.clone(), sent, default }))
}

/// Ends a built-in by calling a script's function.
pub(crate) fn call(vm: &Vm, function: Ref<Function>, args: Args) -> Error {
    let copied = Buf::from_slice(vm, args.values())
        .and_then(|values| Ok((values, Buf::from_slice(vm, args.names())?)));
    copied.map_or_else(
        |error| error,
        |(values, names)| hand_over(vm, Request::Call { function, values, names }),
    )
}

/// The request that `error` announces, or else the error itself.
pub(in crate::engine) fn take(vm: &Vm, error: Error) -> Result<Request> {
    if error.is(&Error::REQUEST) { vm.stack.request.take().ok_or(error) } else { Err(error) }
}

/// Does from Rust what a built-in requested, if its "error" was a request.
#[inline(never)]
pub(crate) fn serve(vm: &Vm, error: Error) -> Result<Value> {
    match take(vm, error)? {
        Request::Resume { generator, sent, default } => match generator.resume(vm, sent)? {
            Step::Yielded(value) => Ok(value),
            Step::Returned(value) => default.ok_or_else(|| awaiting::stop_with(vm, value)),
        },
        Request::Call { function, values, names } => {
            engine::call_function(vm, &function, Named::new(&values, &names).args())
        }
    }
}
