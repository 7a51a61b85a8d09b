//! `list[int]` and its like.

pub(super) mod parameters;

use crate::exceptions::{ATTRIBUTE_ERROR, TYPE_ERROR};
use crate::protocol::attribute::{no_attribute, plain_attribute};
use crate::{
    Args, Buf, CompareOp, Field, IntoValue, List, Payload, Ref, Result, Str, StrBuilder, Trace, Tuple, Type,
    Value, Vm, builtin_type, methods, names, raise,
};

builtin_type! {
    /// A generic type together with its arguments.
    GENERIC_ALIAS: GenericAlias = "types.GenericAlias", flags(SUBCLASSABLE, WEAKREF),
        members(METHODS, super::union::ALIAS_OR);
}

/// The attributes that are not looked for on the origin.
const OWN_ATTRIBUTES: &str = "__class__ __bases__ __origin__ __args__ __unpacked__ __parameters__ \
    __typing_unpacked_tuple_args__ __mro_entries__ __reduce_ex__ __reduce__ __copy__ __deepcopy__";

#[derive(Trace)]
pub struct GenericAlias {
    origin: Value,
    args: Ref<Tuple>,
    parameters: Field,
    is_unpacked: bool,
}

impl Payload for GenericAlias {
    const NAME: &'static str = "types.GenericAlias";
}

impl GenericAlias {
    /// `origin[key]`: what a built-in's `__class_getitem__` returns.
    pub fn of(vm: &Vm, origin: &Value, key: &Value) -> Result<Value> {
        Self::make(vm, &GENERIC_ALIAS, origin, as_arguments(vm, key)?, false)
    }

    fn make(
        vm: &Vm,
        class: &Ref<Type>,
        origin: &Value,
        args: Ref<Tuple>,
        is_unpacked: bool,
    ) -> Result<Value> {
        let alias = Self { origin: origin.clone(), args, parameters: Field::empty(), is_unpacked };
        vm.alloc_instance(class, alias).map(Into::into)
    }
}

/// What stands between square brackets, as a tuple.
pub(super) fn as_arguments(vm: &Vm, key: &Value) -> Result<Ref<Tuple>> {
    key.clone().into_ref().or_else(|single| Tuple::new(vm, [single]))
}

/// Writes a type as it is spelled in an annotation.
pub(super) fn write_type(vm: &Vm, out: &mut StrBuilder, item: &Value) -> Result<()> {
    if item.is(&Value::ELLIPSIS) {
        return out.push("...");
    } else if item.is(Value::NONE.class().as_value()) {
        return out.push("None");
    }
    let is_alias = vm.try_get_attr(item, &names::__origin__)?.is_some()
        && vm.try_get_attr(item, &names::__args__)?.is_some();
    if !is_alias
        && let Some(name) = vm.try_get_attr(item, &names::__qualname__)?
        && let Some(module) = vm.try_get_attr(item, &names::__module__)?.filter(|it| !it.is_none())
    {
        let module = vm.str(&module)?;
        if module.text() != "builtins" {
            write!(out, "{module}.")?;
        }
        return out.push(&vm.str(&name)?);
    }
    out.push(&vm.repr(item)?)
}

fn write_arguments(vm: &Vm, out: &mut StrBuilder, args: &[Value], is_outermost: bool) -> Result<()> {
    out.push(if args.is_empty() && is_outermost { "[()" } else { "[" })?;
    for (index, item) in args.iter().enumerate() {
        out.push(if index == 0 { "" } else { ", " })?;
        if is_outermost && item.downcast_exact::<List>().is_some() {
            write_arguments(vm, out, &vm.collect(item)?, false)?;
        } else {
            write_type(vm, out, item)?;
        }
    }
    out.push("]")
}

#[methods(METHODS for GENERIC_ALIAS)]
impl GenericAlias {
    fn __new__(class: &Ref<Type>, vm: &Vm, origin: &Value, args: &Value) -> Result<Value> {
        Self::make(vm, class, origin, as_arguments(vm, args)?, false)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        out.push(if self.is_unpacked { "*" } else { "" })?;
        write_type(vm, &mut out, &self.origin)?;
        write_arguments(vm, &mut out, &self.args, true)?;
        out.finish()
    }

    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        Ok(self.is_unpacked == other.is_unpacked
            && vm.equal(&self.origin, &other.origin)?
            && vm.holds(CompareOp::Eq, self.args.as_value(), other.args.as_value())?)
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        vm.check_stack(" while hashing")?;
        Ok(vm.hash(&self.origin)? ^ self.args.hash(vm)?)
    }

    fn __call__(this: &Ref<Self>, vm: &Vm, args: Args) -> Result<Value> {
        vm.check_stack(" while calling a Python object")?;
        let made = vm.call_with(&this.origin, args)?;
        match vm.set_attr(&made, &vm.intern("__orig_class__")?, this.as_value()) {
            Err(error) if !error.matches(&ATTRIBUTE_ERROR) && !error.matches(&TYPE_ERROR) => Err(error),
            _ => Ok(made),
        }
    }

    fn __getattribute__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        if !OWN_ATTRIBUTES.split(' ').any(|own| name.text() == own) {
            vm.check_stack(" while getting an attribute")?;
            return vm.get_attr(&this.origin, name);
        }
        plain_attribute(vm, this.as_value(), &vm.intern_str(name)?)?
            .ok_or_else(|| no_attribute(vm, this.as_value(), name))
    }

    fn __dir__(&self, vm: &Vm) -> Result<Buf<Value>> {
        let inherited = vm.call(&vm.builtin("dir")?, [&self.origin])?;
        let mut all = vm.collect(&inherited)?;
        for name in OWN_ATTRIBUTES.split(' ').filter(|&name| name != "__bases__" && !name.contains("copy")) {
            let name = name.into_value(vm)?;
            if !vm.contains(&inherited, &name)? {
                all.push(vm, name)?;
            }
        }
        Ok(all)
    }

    fn __getitem__(this: &Ref<Self>, vm: &Vm, key: &Value) -> Result<Value> {
        let args = parameters::substitute(vm, this.as_value(), &this.args, &this.__parameters__(vm)?, key)?;
        Self::make(vm, &GENERIC_ALIAS, &this.origin, args, this.is_unpacked)
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        let unpacked = Self::make(vm, &GENERIC_ALIAS, &self.origin, self.args.clone(), true)?;
        vm.iter(&(unpacked,).into_value(vm)?)
    }

    fn __mro_entries__(&self, _bases: &Value) -> (Value,) {
        (self.origin.clone(),)
    }

    fn __instancecheck__(&self, vm: &Vm, _object: &Value) -> Result<()> {
        raise!(vm, TYPE_ERROR, "isinstance() argument 2 cannot be a parameterized generic")
    }

    fn __subclasscheck__(&self, vm: &Vm, _class: &Value) -> Result<()> {
        raise!(vm, TYPE_ERROR, "issubclass() argument 2 cannot be a parameterized generic")
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if this.is_unpacked {
            // Iterating over the packed alias yields this one alone, which `min` picks.
            let packed = Self::make(vm, &GENERIC_ALIAS, &this.origin, this.args.clone(), false)?;
            return (vm.builtin("min")?, (packed,)).into_value(vm);
        }
        (this.as_value().class(), (&this.origin, &this.args)).into_value(vm)
    }

    #[getter]
    fn __origin__(&self) -> Value {
        self.origin.clone()
    }

    #[getter]
    fn __args__(&self) -> Ref<Tuple> {
        self.args.clone()
    }

    #[getter]
    fn __unpacked__(&self) -> bool {
        self.is_unpacked
    }

    #[getter]
    fn __parameters__(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        parameters::cached(vm, &self.parameters, &self.args)
    }

    #[getter]
    fn __typing_unpacked_tuple_args__(&self) -> Option<Ref<Tuple>> {
        (self.is_unpacked && self.origin.is(crate::types::containers::tuple::TUPLE.as_value()))
            .then(|| self.args.clone())
    }
}
