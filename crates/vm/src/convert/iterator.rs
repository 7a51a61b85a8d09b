//! Rust iterators as Python ones.

use std::cell::RefCell;

use vm_runtime::{Next, Payload, Trace, Value, Vm, builtin_type, error, methods};

use super::IntoScript;
use crate::Outcome;
use crate::extend::{Hints, guarded};

/// A Rust iterator as a Python one, whose items are made as the script asks for them.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// python.define("squares", || vm::Items((1u64..).map(|n| n * n)))?;
/// assert_eq!(python.eval::<u64>("next(n for n in squares() if n > 50)")?, 64);
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Items<I>(pub I);

type Advance = Box<dyn FnMut(&Vm) -> Outcome<Option<Value>> + Send>;

builtin_type! {
    /// An iterator of the program that the interpreter is embedded in.
    HOST_ITERATOR: HostIterator = "host_iterator", members(METHODS);
}

#[derive(Trace)]
struct HostIterator(#[untraced] RefCell<Advance>);

impl Payload for HostIterator {
    const NAME: &'static str = "host_iterator";
}

#[methods(METHODS for HOST_ITERATOR)]
impl HostIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Outcome<Next> {
        let mut advance = self
            .0
            .try_borrow_mut()
            .map_err(|_| error!(vm, RUNTIME_ERROR, "the iterator is already running"))?;
        guarded(vm, || advance(vm)).map(Next)
    }
}

impl<I: Iterator<Item: IntoScript> + Send + 'static> IntoScript for Items<I> {
    fn into_script(mut self, vm: &Vm) -> Outcome<Value> {
        let advance = move |vm: &Vm| self.0.next().map(|item| item.into_script(vm)).transpose();
        vm.alloc(&HOST_ITERATOR, HostIterator(RefCell::new(Box::new(advance)))).map(Into::into)
    }

    fn given_as(hints: &mut Hints) -> String {
        format!("Iterator[{}]", I::Item::given_as(hints))
    }
}
