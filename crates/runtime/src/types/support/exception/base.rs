//! The methods and attributes of `BaseException`.

use super::Exception;
use super::hierarchy::BASE_EXCEPTION;
use crate::types::support::traceback::Traceback;
use crate::{
    Args, Buf, Dict, Field, IntoValue, Keywords, List, Ref, Result, Str, StrBuilder, Tuple, Type, Value, Vm,
    error, methods, names, raise,
};

impl Ref<Exception> {
    /// What every `__init__` does that takes no keywords.
    pub(super) fn initialize(&self, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        if !keywords.is_empty() {
            raise!(vm, TYPE_ERROR, "{}() takes no keyword arguments", self.as_value().type_name());
        }
        self.store_arguments(vm, args)
    }

    /// A copy of the `__dict__`, together with those of the named details that are set.
    pub(super) fn state(&self, vm: &Vm, details: &[&str]) -> Result<Ref<Dict>> {
        let state = self.as_value().instance_dict(vm)?.map_or_else(|| Dict::new(vm), |dict| dict.copy(vm))?;
        for name in details {
            self.detail_named(name).map_or(Ok(()), |value| state.set_str(vm, name, value))?;
        }
        Ok(state)
    }

    /// What `__reduce__` returns.
    pub(super) fn reduction(&self, vm: &Vm, args: Ref<Tuple>, state: Ref<Dict>) -> Result<Value> {
        let class = self.as_value().class();
        if state.is_empty() { (class, args).into_value(vm) } else { (class, args, state).into_value(vm) }
    }
}

fn undeleted<'a>(vm: &Vm, name: &str, value: Option<&'a Value>) -> Result<&'a Value> {
    value.ok_or_else(|| error!(vm, TYPE_ERROR, "{name} may not be deleted"))
}

/// Stores a cause or a context.
fn link(vm: &Vm, field: &Field, name: &str, value: Option<&Value>) -> Result<()> {
    let value = undeleted(vm, name, value)?;
    if !value.is_none() && value.downcast::<Exception>().is_none() {
        raise!(
            vm,
            TYPE_ERROR,
            "exception {} must be None or derive from BaseException",
            name.trim_matches('_')
        );
    }
    field.replace((!value.is_none()).then(|| value.clone()));
    Ok(())
}

#[methods(METHODS for BASE_EXCEPTION)]
impl Exception {
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Self>> {
        Self::new(vm, class, Tuple::from_slice(vm, args.positional())?)
    }

    fn __init__(this: &Ref<Self>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        this.initialize(vm, args, keywords)
    }

    pub(super) fn __str__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let args = self.arguments();
        match &args[..] {
            [] => Ok(Str::empty()),
            [only] => vm.str(only),
            _ => vm.str(args.as_value()),
        }
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let mut text = StrBuilder::new(vm);
        text.push(&this.as_value().class().name(vm)?)?;
        text.push("(")?;
        text.push_reprs(vm, this.arguments().iter().cloned())?;
        text.push(")")?;
        text.finish()
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        this.reduction(vm, this.arguments(), this.state(vm, &[])?)
    }

    fn __setstate__(this: &Value, vm: &Vm, state: &Value) -> Result<()> {
        if state.is_none() {
            return Ok(());
        }
        let Some(state) = state.downcast::<Dict>() else {
            raise!(vm, TYPE_ERROR, "state is not a dictionary")
        };
        state.items().try_for_each(|(name, value)| match name.downcast::<Str>() {
            Some(name) => vm.set_attr(this, name, &value),
            None => raise!(vm, TYPE_ERROR, "attribute name must be string, not '{}'", name.type_name()),
        })
    }

    /// Sets `__traceback__` and returns the exception.
    fn with_traceback(this: &Ref<Self>, vm: &Vm, traceback: &Value) -> Result<Ref<Self>> {
        this.set_traceback(vm, Some(traceback)).map(|()| this.clone())
    }

    /// Appends a line to `__notes__`, which tracebacks show after the message.
    pub fn add_note(this: &Ref<Self>, vm: &Vm, note: &Ref<Str>) -> Result<()> {
        let notes = match vm.try_get_attr(this.as_value(), &names::__notes__)? {
            Some(notes) => notes,
            None => {
                let notes = List::new(vm, Buf::new())?.into();
                vm.set_attr(this.as_value(), &names::__notes__, &notes)?;
                notes
            }
        };
        match notes.downcast::<List>() {
            Some(notes) => notes.push(vm, note.to_value()),
            None => raise!(vm, TYPE_ERROR, "Cannot add note: __notes__ is not a list"),
        }
    }

    #[getter]
    fn args(&self) -> Ref<Tuple> {
        self.arguments()
    }

    #[setter]
    fn set_args(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        Tuple::from_iterable(vm, undeleted(vm, "args", value)?).map(|args| self.args.set(args))
    }

    #[getter]
    fn __traceback__(&self, vm: &Vm) -> Value {
        self.traceback(vm).or_none()
    }

    #[setter]
    #[name("__traceback__")]
    fn set_traceback(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let value = undeleted(vm, "__traceback__", value)?;
        if !value.is_none() && value.downcast::<Traceback>().is_none() {
            raise!(vm, TYPE_ERROR, "__traceback__ must be a traceback or None");
        }
        self.traceback(vm).replace((!value.is_none()).then(|| value.clone()));
        Ok(())
    }

    #[getter]
    fn __context__(&self) -> Value {
        self.context.or_none()
    }

    #[setter]
    #[name("__context__")]
    fn set_context(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        link(vm, &self.context, "__context__", value)
    }

    #[getter]
    fn __cause__(&self) -> Value {
        self.cause.or_none()
    }

    #[setter]
    #[name("__cause__")]
    fn set_cause(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        link(vm, &self.cause, "__cause__", value).map(|()| self.suppress_context.set(true))
    }

    #[getter]
    fn __suppress_context__(&self) -> bool {
        self.suppress_context.get()
    }

    #[setter]
    #[name("__suppress_context__")]
    fn set_suppress_context(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        match value.map(Value::as_bool) {
            Some(Some(truth)) => self.suppress_context.set(truth),
            Some(None) => raise!(vm, TYPE_ERROR, "attribute value type must be bool"),
            None => raise!(vm, TYPE_ERROR, "can't delete numeric/char attribute"),
        }
        Ok(())
    }

    #[getter]
    fn __dict__(this: &Value, vm: &Vm) -> Result<Option<Ref<Dict>>> {
        this.instance_dict(vm)
    }

    #[setter]
    #[name("__dict__")]
    fn set_dict(this: &Value, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let Some(value) = value else { raise!(vm, TYPE_ERROR, "cannot delete __dict__") };
        let Some(dict) = value.downcast::<Dict>() else {
            raise!(vm, TYPE_ERROR, "__dict__ must be set to a dictionary, not a '{}'", value.type_name());
        };
        this.set_instance_dict(dict.clone());
        Ok(())
    }
}
