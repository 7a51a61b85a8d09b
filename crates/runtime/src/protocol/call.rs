//! Calling values, special methods and types.

use crate::types::method::Method;
use crate::types::{object::OBJECT, ty::TYPE};
use crate::{Args, Buf, Dict, Named, Native, Ref, Result, Special, Str, Type, Value, Vm, raise};

impl Vm {
    #[inline]
    pub fn call<const N: usize>(&self, callable: &Value, args: [&Value; N]) -> Result<Value> {
        Value::as_slice(args, |args| self.call_with(callable, Args::new(args)))
    }

    #[inline(never)]
    pub fn call_with(&self, callable: &Value, args: Args) -> Result<Value> {
        self.check_stack("")?;
        if let Some(function) = callable.downcast() {
            self.call_function(function, args)
        } else if let Some(native) = callable.downcast::<Native>() {
            self.call_native(native, args)
        } else {
            self.call_object(callable, args)
        }
    }

    #[inline(never)]
    fn call_object(&self, callable: &Value, args: Args) -> Result<Value> {
        if let Some(method) = callable.downcast::<Method>() {
            args.prepended(&method.receiver, |args| self.call_with(&method.function, args))
        } else if let Some(class) =
            callable.downcast::<Type>().filter(|_| callable.class().inherits(Special::Call, &TYPE))
        {
            self.construct(class, args)
        } else if let Some(method) = callable.special(Special::Call) {
            args.prepended(callable, |args| self.invoke_with(&method, args))
        } else {
            raise!(self, TYPE_ERROR, "'{}' object is not callable", callable.type_name())
        }
    }

    /// `callable(*positional, **keywords)`.
    pub fn call_with_dict(&self, callable: &Value, positional: &[Value], keywords: &Dict) -> Result<Value> {
        let (values, names) = self.flatten_arguments(positional, keywords)?;
        self.call_with(callable, Named::new(&values, &names).args())
    }

    /// The values and the names that make up an `Args`.
    #[inline(always)]
    pub(crate) fn flatten_arguments(
        &self,
        positional: &[Value],
        keywords: &Dict,
    ) -> Result<(Buf<Value>, Buf<Value>)> {
        let mut values = Buf::with_capacity(self, positional.len() + keywords.len())?;
        let mut names = Buf::with_capacity(self, keywords.len())?;
        values.extend_from_slice(self, positional)?;
        keywords.try_for_each(|name, value| {
            names.push(self, name.clone()).and(values.push(self, value.clone()))
        })?;
        if names.iter().any(|name| name.downcast::<Str>().is_none()) {
            raise!(self, TYPE_ERROR, "keywords must be strings");
        }
        Ok((values, names))
    }

    /// `receiver.name(*args)`.
    pub fn call_method<const N: usize>(
        &self,
        receiver: &Value,
        name: &str,
        args: [&Value; N],
    ) -> Result<Value> {
        self.call(&self.attr(receiver, name)?, args)
    }

    /// Calls something found on the type of the first argument as a method of that argument.
    #[inline(never)]
    pub fn invoke<const N: usize>(&self, method: &Value, args: [&Value; N]) -> Result<Value> {
        Value::as_slice(args, |args| self.invoke_with(method, Args::new(args)))
    }

    /// `invoke` for the loop. What a built-in type has in its own slot needs no checks.
    #[inline(always)]
    pub(crate) fn invoke_slot<const N: usize>(
        &self,
        method: &Value,
        args: [&Value; N],
    ) -> Option<Result<Value>> {
        let native = method.downcast::<Native>().filter(|_| !args[0].raw_class().is_counted())?;
        Some(
            Value::as_slice(args, |args| (native.function)(self, native, Args::new(args)))
                .or_else(|error| self.serve_request(error)),
        )
    }

    /// Like `invoke`, but a descriptor that turns out to have no method declines the operation.
    #[inline(always)]
    pub(crate) fn invoke_operator(&self, method: &Value, operands: [&Value; 2]) -> Result<Value> {
        if method.is_plain_method() {
            self.invoke(method, operands)
        } else {
            self.bind_operator(method, operands)
        }
    }

    #[cold]
    fn bind_operator(&self, descriptor: &Value, [receiver, other]: [&Value; 2]) -> Result<Value> {
        match self.bind(descriptor, Some(receiver), &receiver.class()) {
            Err(error) if error.matches(&crate::exceptions::ATTRIBUTE_ERROR) => Ok(Value::NOT_IMPLEMENTED),
            bound => self.call(&bound?, [other]),
        }
    }

    #[inline(always)]
    pub fn invoke_with(&self, method: &Value, args: Args) -> Result<Value> {
        match method.downcast::<Native>().filter(|native| matches!(native.role, crate::Role::Method)) {
            Some(native) => {
                self.check_stack("")?;
                self.call_native(native, args)
            }
            None => self.invoke_any(method, args),
        }
    }

    #[inline(always)]
    fn call_native(&self, native: &Native, args: Args) -> Result<Value> {
        native.call(self, args).or_else(|error| self.serve_request(error))
    }

    fn invoke_any(&self, method: &Value, args: Args) -> Result<Value> {
        match args.split_first() {
            Some((receiver, rest)) if !method.is_plain_method() => {
                self.call_with(&self.bind(method, Some(receiver), &receiver.class())?, rest)
            }
            _ => self.call_with(method, args),
        }
    }

    /// Calls the method `name` of the first argument's type, if there is one.
    pub fn invoke_named<const N: usize>(&self, name: &Ref<Str>, args: [&Value; N]) -> Result<Option<Value>> {
        args[0].class().lookup(self, name).map(|method| self.invoke(&method, args)).transpose()
    }

    /// `type.__call__`: `__new__`, then `__init__`.
    pub fn construct(&self, class: &Ref<Type>, args: Args) -> Result<Value> {
        if let ([object], [], true) = (args.values(), args.names(), class.is(&TYPE)) {
            return Ok(object.class().into());
        }
        let Some(new) = class.special(Special::New) else {
            raise!(self, TYPE_ERROR, "cannot create '{class}' instances");
        };
        let instance = args.prepended(class.as_value(), |args| match new.downcast::<Native>() {
            Some(native) if class.is_builtin() => {
                (native.function)(self, native, args).or_else(|error| self.serve_request(error))
            }
            Some(native) if matches!(native.role, crate::Role::Constructor) => self.call_native(native, args),
            _ => self.call_with(&self.bind(&new, None, class)?, args),
        })?;
        self.initialize(class, instance, args)
    }

    /// Runs `__init__` on what the class's `__new__` gave, if that is an instance of it.
    #[inline(always)]
    pub(crate) fn initialize(&self, class: &Ref<Type>, instance: Value, args: Args) -> Result<Value> {
        let init = instance.with_class(|made| {
            (!made.inherits(Special::Init, &OBJECT) && made.is_subtype(class))
                .then(|| made.special(Special::Init))?
        });
        if let Some(init) = init {
            let result = args.prepended(&instance, |args| match init.downcast::<Native>() {
                // A built-in type's own slot needs no checks.
                Some(native) if !instance.raw_class().is_counted() => {
                    (native.function)(self, native, args).or_else(|error| self.serve_request(error))
                }
                _ => self.invoke_with(&init, args),
            });
            self.check_init_result(&result?)?;
        }
        Ok(instance)
    }

    #[inline]
    pub(crate) fn check_init_result(&self, result: &Value) -> Result<()> {
        if !result.is_none() {
            raise!(self, TYPE_ERROR, "__init__() should return None, not '{}'", result.type_name());
        }
        Ok(())
    }
}
