//! `_template`: what a t-string evaluates to.

use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Buf, IntoValue, NativeModule, Payload, Ref, Result, Str, StrBuilder, Trace, Tuple, Type, Value, Vm,
    builtin_type, format_str, methods, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_template",
    doc: "The types of `string.templatelib`.",
    functions: &[],
    types: &[&INTERPOLATION, &TEMPLATE],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// One replacement field of a t-string: its value, and how it was written.
    INTERPOLATION: Interpolation = "string.templatelib.Interpolation", members(FIELD_METHODS, FIELD_GENERIC);
    /// The texts of a t-string, with an interpolation between each two.
    TEMPLATE: Template = "string.templatelib.Template", members(METHODS, GENERIC);
}

#[derive(Trace)]
struct Interpolation {
    value: Value,
    expression: Ref<Str>,
    conversion: Value,
    format_spec: Ref<Str>,
}

impl Payload for Interpolation {
    const NAME: &'static str = "string.templatelib.Interpolation";
}

impl Interpolation {
    fn fields(&self, vm: &Vm) -> Result<Value> {
        (&self.value, &self.expression, &self.conversion, &self.format_spec).into_value(vm)
    }
}

#[methods(FIELD_METHODS for INTERPOLATION)]
impl Interpolation {
    #[signature("(cls, /, value, expression=..., conversion=None, format_spec=...)")]
    fn __new__(
        _: &Ref<Type>,
        vm: &Vm,
        value: &Value,
        expression: Option<&Ref<Str>>,
        conversion: Option<&Ref<Str>>,
        format_spec: Option<&Ref<Str>>,
    ) -> Result<Ref<Self>> {
        if conversion.is_some_and(|letter| !matches!(letter.as_bytes(), b"s" | b"a" | b"r")) {
            raise!(vm, VALUE_ERROR, "Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'");
        }
        let [expression, format_spec] =
            [expression, format_spec].map(|it| it.cloned().unwrap_or_else(Str::empty));
        let conversion = conversion.into_value(vm)?;
        vm.alloc(&INTERPOLATION, Self { value: value.clone(), expression, conversion, format_spec })
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        format_str!(vm, "Interpolation{}", vm.repr(&self.fields(vm)?)?)
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Value, Value)> {
        Ok((INTERPOLATION.to_value(), self.fields(vm)?))
    }

    #[getter]
    fn __match_args__(&self) -> (&'static str, &'static str, &'static str, &'static str) {
        ("value", "expression", "conversion", "format_spec")
    }

    #[getter]
    fn value(&self) -> Value {
        self.value.clone()
    }

    #[getter]
    fn expression(&self) -> Ref<Str> {
        self.expression.clone()
    }

    #[getter]
    fn conversion(&self) -> Value {
        self.conversion.clone()
    }

    #[getter]
    fn format_spec(&self) -> Ref<Str> {
        self.format_spec.clone()
    }
}

#[derive(Trace)]
struct Template {
    /// One more than there are interpolations.
    strings: Ref<Tuple>,
    interpolations: Ref<Tuple>,
}

impl Payload for Template {
    const NAME: &'static str = "string.templatelib.Template";
}

impl Template {
    fn new(vm: &Vm, parts: &[Value]) -> Result<Ref<Self>> {
        vm.charge(parts.len())?;
        let is_field = |part: &Value| part.is_exactly(&INTERPOLATION);
        let strings = parts.split(is_field).map(|run| {
            let mut joined = StrBuilder::new(vm);
            for part in run {
                let Some(text) = part.downcast::<Str>() else {
                    let found = part.type_name();
                    raise!(
                        vm,
                        TYPE_ERROR,
                        "Template.__new__ *args need to be of type 'str' or 'Interpolation', got {found}"
                    )
                };
                joined.push(text)?;
            }
            joined.finish().map(Value::from)
        });
        let strings = Tuple::new(vm, Buf::try_collect(vm, strings)?)?;
        let interpolations =
            Tuple::new(vm, Buf::collect(vm, parts.iter().filter(|it| is_field(it)).cloned())?)?;
        vm.alloc(&TEMPLATE, Self { strings, interpolations })
    }

    /// The interpolations and the texts that are not empty, in order.
    fn parts(&self) -> impl Iterator<Item = Value> {
        let is_empty = |part: &Value| part.downcast::<Str>().is_some_and(|text| text.text().is_empty());
        let pairs =
            self.strings.iter().enumerate().map(|(at, text)| [Some(text), self.interpolations.get(at)]);
        pairs.flatten().flatten().filter(move |part| !is_empty(part)).cloned()
    }

    fn to_tuple(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        vm.charge(self.strings.len())?;
        Tuple::new(vm, Buf::collect(vm, self.parts())?)
    }
}

#[methods(METHODS for TEMPLATE)]
impl Template {
    fn __new__(_: &Ref<Type>, vm: &Vm, parts: &[Value]) -> Result<Ref<Self>> {
        Self::new(vm, parts)
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        vm.iter(self.to_tuple(vm)?.as_value())
    }

    fn __add__(&self, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        let Some(other) = other.downcast::<Self>() else {
            let (name, found) = (Self::NAME, other.type_name());
            raise!(vm, TYPE_ERROR, "can only concatenate {name} (not \"{found}\") to {name}")
        };
        Self::new(vm, &Buf::collect(vm, self.parts().chain(other.parts()))?)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let (strings, fields) = (vm.repr(self.strings.as_value())?, vm.repr(self.interpolations.as_value())?);
        format_str!(vm, "Template(strings={strings}, interpolations={fields})")
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Value, Ref<Tuple>)> {
        Ok((TEMPLATE.to_value(), self.to_tuple(vm)?))
    }

    #[getter]
    fn strings(&self) -> Ref<Tuple> {
        self.strings.clone()
    }

    #[getter]
    fn interpolations(&self) -> Ref<Tuple> {
        self.interpolations.clone()
    }

    /// The value of each interpolation.
    #[getter]
    fn values(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        let fields = self.interpolations.iter().filter_map(Value::downcast::<Interpolation>);
        Tuple::new(vm, Buf::collect(vm, fields.map(|field| field.value.clone()))?)
    }
}

struct Generic;

#[methods(GENERIC for TEMPLATE, FIELD_GENERIC for INTERPOLATION)]
impl Generic {
    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}
