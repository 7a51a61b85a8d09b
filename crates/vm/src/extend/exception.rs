//! The host's own exception classes, and the Rust errors that travel inside exceptions.

use std::error::Error as StdError;

use vm_runtime::exceptions::{BASE_EXCEPTION, RUNTIME_ERROR, SYSTEM_EXIT};
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{Dict, Exception, IntoValue, Payload, Ref, Trace, Type, Value, Vm, builtin_type, raise};

use super::signature::heading_and_doc;
use crate::error::Source;
use crate::object::Bridge;
use crate::{Error, Outcome};

/// Where an exception keeps its Rust error. No script can name it.
const DETAIL: &str = "host error";
/// How far a chain of causes is searched.
const MAX_CAUSES: usize = 64;

/// An exception class, as the host describes it.
#[derive(Clone)]
pub struct ExceptionClass {
    pub name: String,
    pub base: String,
    pub doc: String,
    stands_for: fn(&(dyn StdError + 'static)) -> bool,
}

#[derive(Trace)]
pub struct KnownException {
    #[untraced]
    pub(super) description: ExceptionClass,
    pub(super) class: Value,
}

impl ExceptionClass {
    pub fn of<E: StdError + 'static>(description: &str) -> Self {
        let (heading, doc) = heading_and_doc(description);
        let (name, base) = heading.trim_end_matches(')').split_once('(').unwrap_or((heading, "Exception"));
        Self {
            name: name.trim().to_owned(),
            base: base.trim().to_owned(),
            doc,
            stands_for: |error| error.is::<E>(),
        }
    }

    pub fn make(self, vm: &Vm) -> Outcome<Value> {
        let base = exception_named(vm, &self.base).ok();
        let Some(base) =
            base.filter(|it| it.downcast::<Type>().is_some_and(|it| it.is_subtype(&BASE_EXCEPTION)))
        else {
            raise!(
                vm,
                TYPE_ERROR,
                "the base of {} is not a built-in exception or one of the host's",
                self.name
            );
        };
        let namespace = Dict::new(vm)?;
        namespace.set_str(vm, "__module__", "host")?;
        namespace.set_str(vm, "__doc__", Some(&*self.doc).filter(|doc| !doc.is_empty()))?;
        let (name, bases) = ((&*self.name).into_value(vm)?, (base,).into_value(vm)?);
        let class = vm.call(TYPE.as_value(), [&name, &bases, namespace.as_value()])?;
        Bridge::of(vm)?
            .exceptions
            .borrow_mut()
            .push(KnownException { description: self, class: class.clone() });
        Ok(class)
    }
}

/// One of the host's exception classes, or else a built-in one.
pub fn exception_named(vm: &Vm, name: &str) -> Outcome<Value> {
    let bridge = Bridge::of(vm)?;
    let known =
        bridge.exceptions.borrow().iter().rfind(|it| it.description.name == name).map(|it| it.class.clone());
    known.map_or_else(|| vm.builtin(name), Ok)
}

builtin_type! {
    CARRIER: Carrier = "host_error";
}

#[derive(Trace)]
struct Carrier(#[untraced] Source);

impl Payload for Carrier {
    const NAME: &'static str = "host_error";
}

/// The Rust error that an exception, or one that it was raised from, stands for.
pub fn source_of(exception: &Ref<Exception>) -> Option<Source> {
    let causes = std::iter::successors(Some(exception.clone()), |it| it.cause.get_as());
    causes.take(MAX_CAUSES).find_map(|it| Some(it.detail_named(DETAIL)?.downcast::<Carrier>()?.0.clone()))
}

/// Has an exception carry a Rust error.
pub fn pass_source(vm: &Vm, source: Source, raised: vm_runtime::Error) -> vm_runtime::Error {
    if let (Some(exception), Ok(carrier)) = (raised.exception(), vm.alloc(&CARRIER, Carrier(source))) {
        _ = exception.store_detail(vm, DETAIL, Some(carrier.as_value()));
    }
    raised
}

fn instantiate(vm: &Vm, class: Outcome<Value>, message: &str) -> Option<vm_runtime::Error> {
    let made = class.and_then(|class| vm.call(&class, [&message.into_value(vm)?]));
    made.ok()?.into_ref::<Exception>().ok().map(Into::into)
}

/// The exception that a script sees for the error of a host function.
pub fn raise_for(vm: &Vm, error: Source) -> vm_runtime::Error {
    let made = match error.downcast_ref() {
        Some(Error::Limit { limit, .. }) if vm.halted().is_some() => return vm.halt(*limit),
        Some(Error::Exit { message: Some(message), .. }) => {
            return vm.error_from(&SYSTEM_EXIT, (&**message,));
        }
        Some(Error::Exit { status, .. }) => return vm.error_from(&SYSTEM_EXIT, (*status,)),
        Some(Error::Syntax(exception) | Error::Exception(exception)) => {
            let original = exception.object.as_ref().and_then(|it| Bridge::of(vm).ok()?.value(vm, it).ok());
            match (original.and_then(|it| it.into_ref::<Exception>().ok()), &exception.source) {
                (Some(original), _) => return original.into(),
                (None, Some(source)) => return raise_for(vm, source.clone()),
                (None, None) => instantiate(vm, exception_named(vm, &exception.class), &exception.message),
            }
        }
        _ => {
            let class = Bridge::existing(vm).and_then(|bridge| {
                let known = bridge.exceptions.borrow();
                known.iter().find(|it| (it.description.stands_for)(&*error)).map(|it| it.class.clone())
            });
            let own = class.and_then(|class| instantiate(vm, Ok(class), &error.to_string()));
            own.or_else(|| error.downcast_ref().map(|cause| vm.os_error(cause, None)))
        }
    };
    let made = made.unwrap_or_else(|| vm.error_from(&RUNTIME_ERROR, (error.to_string(),)));
    if error.is::<Error>() { made } else { pass_source(vm, error, made) }
}

impl crate::Context {
    /// Sets a global to an exception class, which is raised for a host function's errors of type `E`. The description is
    /// a name, optionally with a base that is built in or is one of yours. Any further lines are the documentation.
    ///
    /// ```
    /// use std::num::{IntErrorKind, ParseIntError};
    ///
    /// let python = vm::Interpreter::new()?;
    /// python.define_exception::<ParseIntError>("BadNumber(ValueError)\nThe text is no number.")?;
    /// python.define("parse", |text: &str| text.parse::<u8>())?;
    /// python.exec("try: parse('x')\nexcept BadNumber: pass")?;
    /// let error = python.exec("parse('300')").unwrap_err();
    /// assert_eq!(error.downcast_ref::<ParseIntError>().unwrap().kind(), &IntErrorKind::PosOverflow);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn define_exception<E: StdError + 'static>(&self, description: &str) -> crate::Result<()> {
        let class = ExceptionClass::of::<E>(description);
        let name = class.name.clone();
        self.enter(|vm| crate::context::main_namespace(vm)?.set_str(vm, &name, class.make(vm)?))
    }
}
