//! `int | str`.

use super::generic_alias::{GENERIC_ALIAS, GenericAlias, as_arguments, parameters, write_type};
use super::ty::TYPE;
use crate::{
    Buf, Field, Payload, Ref, Result, Str, StrBuilder, Trace, Tuple, Type, Value, Vm, builtin_type, methods,
    raise,
};

builtin_type! {
    /// Any one of several types.
    UNION: Union = "typing.Union", flags(WEAKREF), members(METHODS, UNION_OR);
}

#[derive(Trace)]
pub struct Union {
    /// At least two, all different, and none a union.
    pub(crate) members: Ref<Tuple>,
    parameters: Field,
}

impl Payload for Union {
    const NAME: &'static str = "typing.Union";
}

fn includes(vm: &Vm, members: &[Value], wanted: &Value) -> Result<bool> {
    vm.charge(members.len())?;
    members.iter().map(|it| vm.equal(it, wanted)).find(|it| !matches!(it, Ok(false))).unwrap_or(Ok(false))
}

/// The union of `items`, or the one type that they all are.
fn unite(vm: &Vm, items: &[Value]) -> Result<Value> {
    let mut members = Buf::new();
    for item in items {
        let single = [if item.is_none() { item.class().into() } else { item.clone() }];
        let (earlier, added) =
            (members.len(), item.downcast::<Union>().map_or(&single[..], |it| &it.members));
        for member in added {
            if !includes(vm, &members[..earlier], member)? {
                members.push(vm, member.clone())?;
            }
        }
    }
    match &members[..] {
        [] => raise!(vm, TYPE_ERROR, "Cannot take a Union of no types."),
        [only] => Ok(only.clone()),
        _ => vm
            .alloc(&UNION, Union { members: Tuple::new(vm, members)?, parameters: Field::empty() })
            .map(Into::into),
    }
}

/// `Union[items]`, which takes more than `|` does.
fn unite_checked(vm: &Vm, items: &[Value]) -> Result<Value> {
    let checked = items.iter().map(|item| {
        if item.downcast::<Str>().is_some() {
            return vm.call_method(&vm.import("annotationlib")?, "ForwardRef", [item]);
        } else if item.downcast_exact::<Tuple>().is_some() {
            raise!(vm, TYPE_ERROR, "Union[arg, ...]: each arg must be a type. Got {}.", vm.repr(item)?);
        }
        Ok(item.clone())
    });
    unite(vm, &Buf::try_collect(vm, checked)?)
}

fn or(vm: &Vm, operands: [&Value; 2]) -> Result<Value> {
    let is_type = |it: &&Value| {
        it.is_none() || it.downcast::<Type>().is_some() || it.downcast::<GenericAlias>().is_some()
    };
    if operands.iter().any(|it| it.downcast::<Union>().is_some()) {
        Value::as_slice(operands, |both| unite_checked(vm, both))
    } else if operands.iter().all(is_type) {
        Value::as_slice(operands, |both| unite(vm, both))
    } else {
        Ok(Value::NOT_IMPLEMENTED)
    }
}

struct Operators;

#[methods(TYPE_OR for TYPE, ALIAS_OR for GENERIC_ALIAS, UNION_OR for UNION)]
impl Operators {
    fn __or__(this: &Value, vm: &Vm, value: &Value) -> Result<Value> {
        or(vm, [this, value])
    }

    fn __ror__(this: &Value, vm: &Vm, value: &Value) -> Result<Value> {
        or(vm, [value, this])
    }
}

#[methods(METHODS for UNION)]
impl Union {
    #[classmethod]
    fn __class_getitem__(_: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        unite_checked(vm, &as_arguments(vm, key)?)
    }

    fn __getitem__(this: &Ref<Self>, vm: &Vm, key: &Value) -> Result<Value> {
        let variables = this.__parameters__(vm)?;
        unite_checked(vm, &parameters::substitute(vm, this.as_value(), &this.members, &variables, key)?)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        for (index, member) in self.members.iter().enumerate() {
            out.push(if index == 0 { "" } else { " | " })?;
            write_type(vm, &mut out, member)?;
        }
        out.finish()
    }

    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        let is_as_long = self.members.len() == other.members.len();
        self.members.iter().try_fold(is_as_long, |same, it| Ok(same && includes(vm, &other.members, it)?))
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        self.members.iter().try_for_each(|member| vm.hash(member).map(drop))?;
        vm.hash(&vm.call(crate::types::containers::set::FROZENSET.as_value(), [self.members.as_value()])?)
    }

    fn __mro_entries__(this: &Ref<Self>, vm: &Vm, _bases: &Value) -> Result<()> {
        raise!(vm, TYPE_ERROR, "Cannot subclass {}", vm.repr(this.as_value())?)
    }

    #[getter]
    fn __args__(&self) -> Ref<Tuple> {
        self.members.clone()
    }

    #[getter]
    fn __parameters__(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        parameters::cached(vm, &self.parameters, &self.members)
    }

    #[getter]
    fn __origin__(&self) -> Value {
        UNION.to_value()
    }

    #[getter]
    #[name("__name__")]
    #[name("__qualname__")]
    fn name(&self) -> &'static str {
        "Union"
    }
}
