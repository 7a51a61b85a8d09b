//! Lets a built-in hand its work to a frame, so that the script code in it runs without native recursion.
//!
//! The built-in returns `Error::REQUEST`. If the loop called it, the loop starts the frame itself;
//! if Rust did, `serve_request` does.

use super::cursor::Cursor;
use super::frame::Then;
use super::{Generator, State, Step, enter, resume};
use crate::execute::awaiting;
use crate::types::function::Function;
use crate::{Args, Buf, Error, Named, Ref, Result, Value, Vm};

pub(super) enum Request {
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
            Self::Call { function, values, names } => {
                Ok(enter::enter(vm, at.frame, &function, Named::new(&values, &names).args(), Then::Deliver)?
                    .returning_to(resume))
            }
        }
    }
}

impl Vm {
    fn request(&self, request: Request) -> Error {
        self.stack.request.set(Some(request));
        Error::REQUEST
    }

    /// Ends a built-in by resuming a generator. `default` stands in for its `StopIteration`.
    pub(crate) fn request_resume(
        &self,
        generator: &Ref<Generator>,
        sent: Value,
        default: Option<Value>,
    ) -> Result<Value> {
        generator.check_resumable(self, &sent)?;
        if generator.state() == State::Finished {
            return default.ok_or(Error::STOP);
        }
        Err(self.request(Request::Resume { generator: generator.clone(), sent, default }))
    }

    /// Ends a built-in by calling a script's function.
    pub(crate) fn request_call(&self, function: Ref<Function>, args: Args) -> Error {
        let copied = Buf::from_slice(self, args.values())
            .and_then(|values| Ok((values, Buf::from_slice(self, args.names())?)));
        copied.map_or_else(
            |error| error,
            |(values, names)| self.request(Request::Call { function, values, names }),
        )
    }

    /// The request that `error` announces, or else the error itself.
    pub(super) fn take_request(&self, error: Error) -> Result<Request> {
        if error.is(&Error::REQUEST) { self.stack.request.take().ok_or(error) } else { Err(error) }
    }

    /// Does from Rust what a built-in requested, if its "error" was a request.
    #[inline(never)]
    pub(crate) fn serve_request(&self, error: Error) -> Result<Value> {
        match self.take_request(error)? {
            Request::Resume { generator, sent, default } => match generator.resume(self, sent)? {
                Step::Yielded(value) => Ok(value),
                Step::Returned(value) => default.ok_or_else(|| awaiting::stop_with(self, value)),
            },
            Request::Call { function, values, names } => {
                self.call_function(&function, Named::new(&values, &names).args())
            }
        }
    }
}
