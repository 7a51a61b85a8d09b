//! Exception groups, and how `except*` takes them apart and puts them together again.

use super::Exception;
use super::hierarchy::{BASE_EXCEPTION, BASE_EXCEPTION_GROUP, EXCEPTION, EXCEPTION_GROUP};
use crate::types::containers::set::{SET, Set};
use crate::types::support::generic_alias::GenericAlias;
use crate::{
    Args, Buf, IntoValue, List, Ref, Result, Str, StrBuilder, Tuple, Type, Value, Vm, methods, names, raise,
};

/// The `repr` of the sequence that a group was made from, unless that was a list or a tuple.
const SEQUENCE_REPR: &str = "sequence repr";

fn as_group(value: &Value) -> Option<&Ref<Exception>> {
    value.downcast().filter(|_| value.is_a(&BASE_EXCEPTION_GROUP))
}

impl Exception {
    /// A group's `exceptions`. Any other exception has none.
    pub fn members(&self) -> Ref<Tuple> {
        self.detail_named("exceptions").and_then(|it| it.into_ref().ok()).unwrap_or_else(Tuple::empty)
    }
}

fn new_group(vm: &Vm, message: Value, members: Value) -> Result<Value> {
    Exception::construct(vm, &BASE_EXCEPTION_GROUP, Tuple::new(vm, [message, members])?).map(Into::into)
}

struct Group;

#[methods(METHODS for BASE_EXCEPTION_GROUP)]
impl Group {
    fn __init__(this: &Ref<Exception>, vm: &Vm, args: &[Value], keywords: crate::Keywords) -> Result<()> {
        this.initialize(vm, args, keywords)
    }

    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Exception>> {
        let args = args.positional();
        let [message, sequence] = args else {
            raise!(
                vm,
                TYPE_ERROR,
                "BaseExceptionGroup.__new__() takes exactly 2 arguments ({} given)",
                args.len()
            );
        };
        if message.downcast::<Str>().is_none() {
            let given = if message.is_none() { "None".to_owned() } else { message.type_name().to_string() };
            raise!(vm, TYPE_ERROR, "BaseExceptionGroup.__new__() argument 1 must be str, not {given}");
        } else if !sequence.is_sequence() {
            raise!(vm, TYPE_ERROR, "second argument (exceptions) must be a sequence");
        }
        let is_usual = sequence.downcast::<List>().is_some() || sequence.downcast::<Tuple>().is_some();
        let shown = if is_usual { None } else { Some(vm.repr(sequence)?.into()) };
        let members = Tuple::from_iterable(vm, sequence)?;
        vm.charge(members.len())?;
        if members.is_empty() {
            raise!(vm, VALUE_ERROR, "second argument (exceptions) must be a non-empty sequence");
        } else if let Some(index) = members.iter().position(|member| member.downcast::<Exception>().is_none())
        {
            raise!(vm, VALUE_ERROR, "Item {index} of second argument (exceptions) is not an exception");
        }
        let class = match members.iter().all(|member| member.is_a(&EXCEPTION)) {
            true if class.is(&BASE_EXCEPTION_GROUP) => &EXCEPTION_GROUP,
            false if class.is(&EXCEPTION_GROUP) => {
                raise!(vm, TYPE_ERROR, "Cannot nest BaseExceptions in an ExceptionGroup")
            }
            false if class.is_subtype(&EXCEPTION) => {
                raise!(vm, TYPE_ERROR, "Cannot nest BaseExceptions in '{class}'")
            }
            _ => class,
        };
        let group = Exception::new(vm, class, Tuple::from_slice(vm, args)?)?;
        let details = [Some(message), Some(members.as_value()), shown.as_ref()];
        group.store_details(vm, &["message", "exceptions", SEQUENCE_REPR], details)?;
        Ok(group)
    }

    #[getter]
    fn message(this: &Exception) -> Value {
        this.detail_named("message").unwrap_or_default()
    }

    #[getter]
    fn exceptions(this: &Exception) -> Ref<Tuple> {
        this.members()
    }

    fn __str__(this: &Exception, vm: &Vm) -> Result<Ref<Str>> {
        let (mut text, count) = (StrBuilder::new(vm), this.members().len());
        text.push(&vm.str(&Self::message(this))?)?;
        write!(text, " ({count} sub-exception{})", if count > 1 { "s" } else { "" })?;
        text.finish()
    }

    fn __repr__(this: &Ref<Exception>, vm: &Vm) -> Result<Ref<Str>> {
        let mut text = StrBuilder::new(vm);
        write!(text, "{}({}, ", this.as_value().class().name(vm)?, vm.repr(&Self::message(this))?)?;
        text.push(&match (this.detail_named(SEQUENCE_REPR), &this.arguments()[..]) {
            (Some(shown), _) => vm.str(&shown)?,
            (None, [_, list]) if list.downcast::<List>().is_some() => {
                vm.repr(&Buf::from_slice(vm, &this.members())?.into_value(vm)?)?
            }
            (None, _) => vm.repr(this.members().as_value())?,
        })?;
        text.push(")")?;
        text.finish()
    }

    /// A group with the same message and other members. `split` and `subgroup` call it.
    fn derive(this: &Exception, vm: &Vm, excs: &Value) -> Result<Value> {
        new_group(vm, Self::message(this), excs.clone())
    }

    /// The part that meets the condition and the part that does not, each None if it is empty.
    fn split(this: &Value, vm: &Vm, condition: &Value) -> Result<(Option<Value>, Option<Value>)> {
        split(vm, this, &matcher(vm, condition)?, true)
    }

    /// The part that meets the condition, or None.
    fn subgroup(this: &Value, vm: &Vm, condition: &Value) -> Result<Option<Value>> {
        Ok(split(vm, this, &matcher(vm, condition)?, false)?.0)
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}

/// The classes that `pattern` names, if it is an exception class or a tuple of them.
fn classes_in(pattern: &Value) -> Option<impl Iterator<Item = &Ref<Type>> + Clone> {
    let all = pattern.downcast::<Tuple>().map_or(std::slice::from_ref(pattern), |tuple| tuple);
    let classes =
        all.iter().filter_map(Value::downcast::<Type>).filter(|class| class.is_subtype(&BASE_EXCEPTION));
    (classes.clone().count() == all.len()).then_some(classes)
}

fn matcher(vm: &Vm, condition: &Value) -> Result<impl Fn(&Value) -> Result<bool>> {
    let is_predicate = condition.is_callable() && condition.downcast::<Type>().is_none();
    let classes = classes_in(condition).filter(|_| !is_predicate);
    if !is_predicate && classes.is_none() {
        raise!(
            vm,
            TYPE_ERROR,
            "expected an exception type, a tuple of exception types, or a callable (other than a class)"
        );
    }
    Ok(move |exception: &Value| match classes.clone() {
        Some(mut classes) => Ok(classes.any(|class| exception.is_a(class))),
        None => vm.truth(&vm.call(condition, [exception])?),
    })
}

/// The part of `exception` that matches and, if wanted, the rest. Both keep its nesting.
fn split(
    vm: &Vm,
    exception: &Value,
    matches: &dyn Fn(&Value) -> Result<bool>,
    wants_rest: bool,
) -> Result<(Option<Value>, Option<Value>)> {
    vm.check_stack(" in exceptiongroup_split_recursive")?;
    vm.tick()?;
    if matches(exception)? {
        return Ok((Some(exception.clone()), None));
    }
    let Some(group) = as_group(exception) else { return Ok((None, wants_rest.then(|| exception.clone()))) };
    let (mut matching, mut rest) = (Buf::new(), Buf::new());
    for member in group.members().iter() {
        let parts = split(vm, member, matches, wants_rest)?;
        matching.extend(vm, parts.0)?;
        rest.extend(vm, parts.1)?;
    }
    Ok((subset(vm, group, matching)?, subset(vm, group, rest)?))
}

/// A group like `original` but with these members, unless there are none.
fn subset(vm: &Vm, original: &Ref<Exception>, members: Buf<Value>) -> Result<Option<Value>> {
    if members.is_empty() {
        return Ok(None);
    }
    let derived = vm.call_method(original.as_value(), "derive", [&members.into_value(vm)?])?;
    let Some(group) = as_group(&derived) else {
        raise!(vm, TYPE_ERROR, "derive must return an instance of BaseExceptionGroup");
    };
    group.traceback(vm).replace(original.traceback(vm).get().or_else(|| group.traceback(vm).get()));
    group.context.replace(original.context.get());
    group.cause.replace(original.cause.get());
    group.suppress_context.set(true);
    if let Some(notes) = vm.try_get_attr(original.as_value(), &names::__notes__)?.filter(Value::is_sequence) {
        vm.set_attr(&derived, &names::__notes__, &vm.collect(&notes)?.into_value(vm)?)?;
    }
    Ok(Some(derived))
}

/// What an `except* pattern:` clause catches of `exception`, and what it leaves. Each may be `None`.
///
/// A bare exception that matches is caught in a new group, which has no traceback yet.
pub fn split_for_handler(vm: &Vm, exception: &Value, pattern: &Value) -> Result<(Value, Value)> {
    let Some(mut classes) = classes_in(pattern) else {
        raise!(vm, TYPE_ERROR, "catching classes that do not inherit from BaseException is not allowed");
    };
    if classes.clone().any(|class| class.is_subtype(&BASE_EXCEPTION_GROUP)) {
        raise!(vm, TYPE_ERROR, "catching ExceptionGroups with except* is not allowed. Use except instead.");
    }
    match (classes.any(|class| exception.is_a(class)), as_group(exception).is_some()) {
        (true, true) => Ok((exception.clone(), Value::NONE)),
        (true, false) => Ok((new_group(vm, Str::empty().into(), (exception,).into_value(vm)?)?, Value::NONE)),
        (false, false) => Ok((Value::NONE, exception.clone())),
        (false, true) => {
            let (parts, class) = (vm.call_method(exception, "split", [pattern])?, exception.type_name());
            match parts.downcast_exact::<Tuple>().map(|parts| &parts[..]) {
                Some([caught, rest, ..]) => Ok((caught.clone(), rest.clone())),
                Some(short) => {
                    raise!(
                        vm,
                        TYPE_ERROR,
                        "{class}.split must return a 2-tuple, got tuple of size {}",
                        short.len()
                    )
                }
                None => {
                    raise!(vm, TYPE_ERROR, "{class}.split must return a tuple, not {}", parts.type_name())
                }
            }
        }
    }
}

/// What a `try` with `except*` clauses raises in the end, or `None`.
///
/// `raised` holds what each clause raised and finally what none caught; entries may be `None`. One
/// that still has the traceback, cause and context of `original` counts as re-raised, so a bare
/// `raise` in a clause must not add to the traceback. Those get their old places back.
pub fn recombine(vm: &Vm, original: &Value, raised: &[Value]) -> Result<Value> {
    let mut raised = raised.iter().filter_map(Value::downcast::<Exception>);
    // At most one clause can have caught a bare exception.
    let Some(group) = as_group(original) else {
        return Ok(raised.next().map(Ref::to_value).unwrap_or_default());
    };
    let history =
        |it: &Exception| [it.traceback(vm), &it.cause, &it.context].map(|field| field.or_none().address());
    let (reraised, mut members) = (Set::new(vm, &SET)?, Buf::new());
    for exception in raised {
        if history(exception) == history(group) {
            gather_leaves(vm, exception.as_value(), &reraised)?;
        } else {
            members.push(vm, exception.to_value())?;
        }
    }
    let was_reraised = |leaf: &Value| reraised.contains(vm, &Value::from_len(leaf.address()));
    members.extend(vm, split(vm, original, &was_reraised, false)?.0)?;
    if members.len() < 2 {
        return Ok(members.pop().unwrap_or_default());
    }
    new_group(vm, Str::empty().into(), members.into_value(vm)?)
}

fn gather_leaves(vm: &Vm, exception: &Value, identities: &Set) -> Result<()> {
    vm.check_stack(" in collect_exception_group_leaf_ids")?;
    vm.charge(1)?;
    match as_group(exception) {
        Some(group) => group.members().iter().try_for_each(|member| gather_leaves(vm, member, identities)),
        None => identities.add(vm, &Value::from_len(exception.address())),
    }
}
