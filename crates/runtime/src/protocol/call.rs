//! Calling values, special methods and types.

use crate::engine::{self, request};
use crate::exceptions::BASE_EXCEPTION;
use crate::types::callables::method::Method;
use crate::types::callables::sup::{SUPER, Super};
use crate::types::containers::dict::DICT;
use crate::types::containers::list::LIST;
use crate::types::containers::set::{SET, Set};
use crate::types::numbers::int::{INT, to_int};
use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::types::text::str::STR;
use crate::{
    Args, Buf, Builtin, Dict, Exception, Flags, List, Named, Native, Ref, Result, Special, Str, Tuple, Type,
    Value, Vm, raise,
};

impl Vm {
    #[inline]
    pub fn call<const N: usize>(&self, callable: &Value, args: [&Value; N]) -> Result<Value> {
        Value::as_slice(args, |args| self.call_with(callable, Args::new(args)))
    }

    #[inline(never)]
    pub fn call_with(&self, callable: &Value, args: Args) -> Result<Value> {
        self.check_stack("")?;
        if let Some(function) = callable.downcast() {
            engine::call_function(self, function, args)
        } else if let Some(native) = callable.downcast::<Native>() {
            call_native(self, native, args)
        } else {
            call_object(self, callable, args)
        }
    }

    /// `callable(*positional, **keywords)`.
    pub fn call_with_dict(&self, callable: &Value, positional: &[Value], keywords: &Dict) -> Result<Value> {
        with_arguments(self, positional, Some(keywords), |args| self.call_with(callable, args))
    }

    /// `receiver.name(*args)`.
    pub fn call_method<const N: usize>(
        &self,
        receiver: &Value,
        name: &str,
        args: [&Value; N],
    ) -> Result<Value> {
        Value::as_slice(args, |args| self.call_method_with(receiver, &self.intern(name)?, Args::new(args)))
    }

    /// `receiver.name(*args)` for an interned name, which makes no bound method of a plain one.
    #[inline(never)]
    fn call_method_with(&self, receiver: &Value, name: &Ref<Str>, args: Args) -> Result<Value> {
        let class = receiver.class();
        match class.reads_plainly().then(|| class.lookup(self, name)).flatten() {
            Some(method) if method.is_plain_method() && receiver.own_attribute(self, name).is_none() => {
                args.prepended(self, receiver, |args| self.call_with(&method, args))
            }
            _ => self.call_with(&self.get_attr(receiver, name)?, args),
        }
    }

    /// Calls something found on the type of the first argument as a method of that argument.
    #[inline(never)]
    pub fn invoke<const N: usize>(&self, method: &Value, args: [&Value; N]) -> Result<Value> {
        Value::as_slice(args, |args| self.invoke_with(method, Args::new(args)))
    }

    #[inline(always)]
    pub fn invoke_with(&self, method: &Value, args: Args) -> Result<Value> {
        match method.downcast::<Native>().filter(|native| matches!(native.role, crate::Role::Method)) {
            Some(native) => {
                self.check_stack("")?;
                call_native(self, native, args)
            }
            None => invoke_any(self, method, args),
        }
    }

    /// Calls the method `name` of the first argument's type, if there is one.
    pub fn invoke_named<const N: usize>(&self, name: &Ref<Str>, args: [&Value; N]) -> Result<Option<Value>> {
        args[0].class().lookup(self, name).map(|method| self.invoke(&method, args)).transpose()
    }
}

#[inline(never)]
fn call_object(vm: &Vm, callable: &Value, args: Args) -> Result<Value> {
    if let Some(method) = callable.downcast::<Method>() {
        args.prepended(vm, &method.receiver, |args| vm.call_with(&method.function, args))
    } else if let Some(class) =
        callable.downcast::<Type>().filter(|_| callable.class().inherits(Special::Call, &TYPE))
    {
        construct(vm, class, args)
    } else if let Some(method) = callable.special(Special::Call) {
        args.prepended(vm, callable, |args| vm.invoke_with(&method, args))
    } else {
        raise!(vm, TYPE_ERROR, "'{}' object is not callable", callable.type_name())
    }
}

/// Lends `*positional, **keywords` as arguments, which stay as they are if the dict changes.
#[inline(always)]
pub(crate) fn with_arguments<R>(
    vm: &Vm,
    positional: &[Value],
    keywords: Option<&Dict>,
    borrower: impl FnOnce(Args) -> Result<R>,
) -> Result<R> {
    vm.charge(positional.len() / 8)?;
    match keywords.filter(|keywords| !keywords.is_empty()) {
        None => borrower(Args::new(positional)),
        Some(keywords) => with_keywords(vm, positional, keywords, borrower),
    }
}

#[inline(never)]
fn with_keywords<R>(
    vm: &Vm,
    positional: &[Value],
    keywords: &Dict,
    borrower: impl FnOnce(Args) -> Result<R>,
) -> Result<R> {
    const FEW: usize = 12;
    let (count, given) = (keywords.len(), positional.len() + keywords.len());
    vm.charge(count / 8)?;
    let (mut few, mut many) = ([const { Value::NONE }; FEW], Buf::new());
    let words = match few.get_mut(..given + count) {
        Some(words) => words,
        None => many.resize(vm, given + count, Value::NONE).map(|()| &mut many[..])?,
    };
    words[..positional.len()].clone_from_slice(positional);
    let (values, names) = words.split_at_mut(given);
    let mut places = values[positional.len()..].iter_mut().zip(&mut *names);
    keywords.try_for_each(|name, value| match name.downcast::<Str>().and(places.next()) {
        Some(place) => {
            (*place.0, *place.1) = (value.clone(), name.clone());
            Ok(())
        }
        None => raise!(vm, TYPE_ERROR, "keywords must be strings"),
    })?;
    borrower(Named::new(values, names).args())
}

/// `invoke` for the loop. What a built-in type has in its own slot needs no checks.
#[inline(always)]
pub(crate) fn invoke_slot<const N: usize>(
    vm: &Vm,
    method: &Value,
    args: [&Value; N],
) -> Option<Result<Value>> {
    let native = method.downcast::<Native>().filter(|_| !args[0].raw_class().is_counted())?;
    Some(
        // A built-in can wrap another of its kind, as a mapping proxy does, to any depth.
        vm.check_stack("")
            .and_then(|()| Value::as_slice(args, |args| (native.function)(vm, native, Args::new(args))))
            .or_else(|error| request::serve(vm, error)),
    )
}

/// Like `invoke`, but a descriptor that turns out to have no method declines the operation.
#[inline(always)]
pub(crate) fn invoke_operator(vm: &Vm, method: &Value, operands: [&Value; 2]) -> Result<Value> {
    if method.is_plain_method() { vm.invoke(method, operands) } else { bind_operator(vm, method, operands) }
}

#[cold]
fn bind_operator(vm: &Vm, descriptor: &Value, [receiver, other]: [&Value; 2]) -> Result<Value> {
    match vm.bind(descriptor, Some(receiver), &receiver.class()) {
        Err(error) if error.matches(&crate::exceptions::ATTRIBUTE_ERROR) => Ok(Value::NOT_IMPLEMENTED),
        bound => vm.call(&bound?, [other]),
    }
}

#[inline(always)]
fn call_native(vm: &Vm, native: &Native, args: Args) -> Result<Value> {
    native.call(vm, args).or_else(|error| request::serve(vm, error))
}

fn invoke_any(vm: &Vm, method: &Value, args: Args) -> Result<Value> {
    match args.split_first() {
        Some((receiver, rest)) if !method.is_plain_method() => {
            vm.call_with(&vm.bind(method, Some(receiver), &receiver.class())?, rest)
        }
        _ => vm.call_with(method, args),
    }
}

/// The commonest calls of the core types, which need neither `__new__` nor `__init__`.
#[inline(always)]
pub(crate) fn construct_directly(vm: &Vm, class: &Value, args: &[Value]) -> Option<Result<Value>> {
    let is = |builtin: &'static Builtin| class.is(builtin.as_value());
    Some(match args {
        [only] if is(&TYPE) => Ok(only.class().into()),
        [only] if is(&INT) => to_int(vm, only),
        [only] if is(&STR) => vm.str(only).map(Into::into),
        [] | [_] if is(&LIST) => List::of_exactly(vm, std::iter::empty())
            .and_then(|list| args.iter().try_for_each(|items| list.extend(vm, items)).map(|()| list.into())),
        [] if is(&INT) => Ok(Value::from_i32(0)),
        [] | [_, _] if is(&SUPER) => Super::make(vm, args),
        [] if is(&DICT) => Dict::new(vm).map(Into::into),
        [] if is(&SET) => Set::new(vm, &SET).map(Into::into),
        _ => return None,
    })
}

/// `type.__call__`: `__new__`, then `__init__`.
pub fn construct(vm: &Vm, class: &Ref<Type>, args: Args) -> Result<Value> {
    if let Some(made) = args.plain().and_then(|args| construct_directly(vm, class.as_value(), args)) {
        return made;
    } else if let Some(args) = args.plain()
        && [Special::New, Special::Init].into_iter().all(|special| class.inherits(special, &BASE_EXCEPTION))
        && class.layout.is::<Exception>()
    {
        return Exception::new(vm, class, Tuple::from_slice(vm, args)?).map(Into::into);
    }
    let is_bare = [Special::New, Special::Init].into_iter().all(|special| class.inherits(special, &OBJECT));
    if is_bare
        && args.is_empty()
        && !class.has(Flags::ABSTRACT)
        && let Some(instance) = vm.alloc_plain(class)
    {
        return Ok(instance);
    }
    let Some(new) = class.special(Special::New) else {
        raise!(vm, TYPE_ERROR, "cannot create '{class}' instances");
    };
    let instance = args.prepended(vm, class.as_value(), |args| match new.downcast::<Native>() {
        Some(native) if class.is_builtin() => {
            (native.function)(vm, native, args).or_else(|error| request::serve(vm, error))
        }
        Some(native) if matches!(native.role, crate::Role::Constructor) => call_native(vm, native, args),
        _ => vm.call_with(&vm.bind(&new, None, class)?, args),
    })?;
    initialize(vm, class, instance, args)
}

/// Runs `__init__` on what the class's `__new__` gave, if that is an instance of it.
#[inline(always)]
pub(crate) fn initialize(vm: &Vm, class: &Ref<Type>, instance: Value, args: Args) -> Result<Value> {
    if !instance.inherits(Special::Init, &OBJECT)
        && instance.is_a(class)
        && let Some(init) = instance.special(Special::Init)
    {
        let result = args.prepended(vm, &instance, |args| match init.downcast::<Native>() {
            // A built-in type's own slot needs no checks.
            Some(native) if !instance.raw_class().is_counted() => {
                (native.function)(vm, native, args).or_else(|error| request::serve(vm, error))
            }
            _ => vm.invoke_with(&init, args),
        });
        check_init_result(vm, &result?)?;
    }
    Ok(instance)
}

#[inline]
pub(crate) fn check_init_result(vm: &Vm, result: &Value) -> Result<()> {
    if !result.is_none() {
        raise!(vm, TYPE_ERROR, "__init__() should return None, not '{}'", result.type_name());
    }
    Ok(())
}
