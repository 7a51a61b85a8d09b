//! What the code that `#[derive(HostClass)]` writes relies on.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use vm_runtime::{IntoValue, StrBuilder, Tuple, Value, Vm};

use super::instance::borrow;
use crate::{Class, Error, Function, HostClass, Object, Outcome};

/// Stands in for the inherent function of this name that `#[methods]` writes, where there is none.
pub trait WithoutMethods: Sized {
    fn __describe_methods(class: Class<Self>) -> Class<Self> {
        class
    }
}

impl<T> WithoutMethods for T {}

/// What a field that is marked `holds` can be.
pub trait Holder {
    fn show(&self, show: &mut dyn FnMut(&Object));
}

impl Holder for Object {
    fn show(&self, show: &mut dyn FnMut(&Object)) {
        show(self);
    }
}

macro_rules! holders {
    ($([$($generics:tt)*] $type:ty, $items:ident;)*) => {$(
        impl<T: Holder, $($generics)*> Holder for $type {
            fn show(&self, show: &mut dyn FnMut(&Object)) {
                self.$items().for_each(|item| item.show(show));
            }
        }
    )*};
}

holders! {
    [] Option<T>, iter;
    [] Vec<T>, iter;
    [] VecDeque<T>, iter;
    [K] BTreeMap<K, T>, values;
    [K, S] HashMap<K, T, S>, values;
}

pub fn hash(value: &impl Hash) -> i64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as i64 >> 2
}

pub fn absent(class: &str, field: &str) -> Error {
    Error::raise("AttributeError", format_args!("this variant of {class} has no attribute '{field}'"))
}

/// A value's name, and the attributes to show after it unless it is a bare variant.
pub type Looks = (&'static str, Option<&'static [&'static str]>);

/// Adds a `__repr__` like a dataclass's, unless there is one.
pub fn shown<T: HostClass>(class: Class<T>, looks: fn(&T) -> Looks) -> Class<T> {
    if class.0.members.iter().any(|it| it.name() == "__repr__") {
        return class;
    }
    class.with(Function::raw("__repr__() -> str", move |call| {
        let (vm, (name, attributes)) = (call.vm(), looks(&*borrow::<T>(&call.export, call.receiver)?));
        let Some(attributes) = attributes else { return name.into_value(vm) };
        let Some(_guard) = vm.begin_repr(call.receiver) else { return "...".into_value(vm) };
        let mut text = StrBuilder::new(vm);
        write!(text, "{name}(")?;
        for (index, attribute) in attributes.iter().enumerate() {
            write!(text, "{}{attribute}=", if index == 0 { "" } else { ", " })?;
            text.push(&vm.repr(&vm.attr(call.receiver, attribute)?)?)?;
        }
        text.push(")")?;
        text.finish().map(Into::into)
    }))
}

/// The names in `__match_args__`.
pub struct Names(pub &'static [&'static str]);

impl crate::IntoScript for Names {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        Tuple::try_collect(vm, self.0.iter().map(|name| name.into_value(vm))).map(Into::into)
    }
}

/// The value of a field that the variants of an enum may each give another type.
pub struct Any(super::Answer);

impl Any {
    pub fn of(value: impl crate::IntoScript + Send + 'static) -> Self {
        Self(Box::new(|vm| super::copies::freeze(vm, value.into_script(vm)?, true)))
    }
}

impl crate::IntoScript for Any {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        self.0(vm)
    }
}
