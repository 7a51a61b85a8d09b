//! `raise`, `except`, and the exception that is being handled.

use crate::engine::{self, FrameRef};
use crate::exceptions::BASE_EXCEPTION;
use crate::{Error, Exception, IntoValue, Ref, Result, Tuple, Type, Value, Vm, error, raise};

/// `sys.exception()`.
pub fn handled_exception(vm: &Vm) -> Option<Ref<Exception>> {
    engine::current_frame(vm)
        .filter(|_| vm.stack.handling.get() > 0)?
        .chain(vm)
        .find_map(|frame| frame.handled().get_as())
}

/// Sets what the frame is handling, where `None` is nothing, and returns what it was.
#[inline]
pub fn set_handled(vm: &Vm, frame: FrameRef, exception: &Value) -> Value {
    let previous = frame.handled().replace((!exception.is_none()).then(|| exception.clone()));
    vm.stack.handling.update(|count| {
        (count + usize::from(!exception.is_none())).saturating_sub(previous.is_some().into())
    });
    previous.inspect(|previous| vm.stack.postponed.end_handling(vm, previous)).unwrap_or_default()
}

/// The tuple of class, exception and traceback.
pub fn exc_info(vm: &Vm, exception: Option<&Ref<Exception>>) -> Result<Value> {
    (exception.map(|it| it.as_value().class()), exception, exception.map(|it| it.traceback(vm).or_none()))
        .into_value(vm)
}

/// Makes `context` the `__context__` of `exception`, cutting any loop that this would close.
pub fn chain(vm: &Vm, exception: &Ref<Exception>, context: Option<Ref<Exception>>) {
    let Some(context) = context.filter(|context| !context.is(exception)) else { return };
    // A script can have made a loop already, which the slower walker would meet the faster in.
    let ancestors =
        || std::iter::successors(Some(context.clone()), |link| link.context.get_as::<Exception>());
    let slow = ancestors().flat_map(|link| [link.clone(), link]);
    let mut links = ancestors()
        .zip(slow)
        .enumerate()
        .take_while(|(step, (fast, slow))| *step == 0 || !fast.is(slow))
        .inspect(|_| crate::sched::limits::owe(vm, 1));
    if let Some((_, (link, _))) = links.find(|(_, (link, _))| link.context.or_none().is(exception.as_value()))
    {
        link.context.take();
    }
    exception.context.set(context.clone());
}

fn is_exception_class(value: &Value) -> bool {
    value.downcast::<Type>().is_some_and(|class| class.is_subtype(&BASE_EXCEPTION))
}

/// An exception, or a new instance of an exception class. `None` for anything else.
pub fn instantiate(vm: &Vm, value: &Value, args: &[Value]) -> Result<Option<Ref<Exception>>> {
    if !is_exception_class(value) {
        return Ok(value.downcast().cloned());
    }
    match vm.call_with(value, crate::Args::new(args))?.into_ref() {
        Ok(exception) => Ok(Some(exception)),
        Err(other) => {
            let (class, given) = (vm.repr(value)?, vm.repr(other.class().as_value())?);
            raise!(
                vm,
                TYPE_ERROR,
                "calling {class} should have returned an instance of BaseException, not {given}"
            )
        }
    }
}

/// What a `raise` statement raises.
pub fn raise(vm: &Vm, value: Option<&Value>, cause: Option<&Value>) -> Result<Error> {
    let Some(value) = value else {
        return handled_exception(vm)
            .map(Error::from)
            .ok_or_else(|| error!(vm, RUNTIME_ERROR, "No active exception to reraise"));
    };
    let Some(exception) = instantiate(vm, value, &[])? else {
        raise!(vm, TYPE_ERROR, "exceptions must derive from BaseException")
    };
    if let Some(cause) = cause {
        let made = instantiate(vm, cause, &[])?;
        if made.is_none() && !cause.is_none() {
            raise!(vm, TYPE_ERROR, "exception causes must derive from BaseException");
        }
        exception.cause.replace(made.map(Into::into));
        exception.suppress_context.set(true);
    }
    chain(vm, &exception, handled_exception(vm));
    Ok(exception.into())
}

/// Whether `except classes:` catches the exception.
#[inline(always)]
pub fn matches(vm: &Vm, exception: &Value, classes: &Value) -> Result<bool> {
    if exception.raw_class() == classes.raw() && exception.kind() == crate::Kind::EXCEPTION {
        return Ok(true);
    }
    let classes = classes.downcast::<Tuple>().map_or(std::slice::from_ref(classes), |tuple| tuple);
    if !classes.iter().all(is_exception_class) {
        raise!(vm, TYPE_ERROR, "catching classes that do not inherit from BaseException is not allowed");
    }
    Ok(classes.iter().filter_map(Value::downcast).any(|class| exception.is_a(class)))
}
