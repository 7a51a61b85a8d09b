//! What a host function's parameters can be.

use std::cell::{Ref, RefMut};

use vm_runtime::Value;

use super::{Call, Hints, class, instance};
use crate::{FromScript, HostClass, Outcome};

/// `How` keeps the implementations apart, and is always inferred.
pub trait Parameter<How> {
    /// What is kept for the length of the call.
    type Held<'v>;
    /// What the closure is given: this type, with the call's lifetime.
    type Item<'h>;
    const IS_OPTIONAL: bool = false;

    fn hold<'v>(call: &Call, value: &'v Value) -> Outcome<Self::Held<'v>>;
    fn lend<'h>(held: &'h mut Self::Held<'_>) -> Self::Item<'h>;
    fn hint(hints: &mut Hints) -> String;
}

pub enum ByValue {}
pub enum ByReference {}

impl<T: FromScript> Parameter<ByValue> for T {
    type Held<'v> = Option<T>;
    type Item<'h> = T;
    const IS_OPTIONAL: bool = T::IS_OPTIONAL;

    #[inline]
    fn hold(call: &Call, value: &Value) -> Outcome<Option<T>> {
        T::from_script(&call.export, value).map(Some)
    }

    #[inline]
    fn lend(held: &mut Option<T>) -> T {
        held.take().expect("each argument is lent once")
    }

    fn hint(hints: &mut Hints) -> String {
        T::taken_as(hints)
    }
}

impl Parameter<ByReference> for &str {
    type Held<'v> = &'v str;
    type Item<'h> = &'h str;

    #[inline]
    fn hold<'v>(call: &Call, value: &'v Value) -> Outcome<&'v str> {
        call.export.text(value)
    }

    #[inline]
    fn lend<'h>(held: &'h mut Self::Held<'_>) -> &'h str {
        held
    }

    fn hint(_: &mut Hints) -> String {
        "str".to_owned()
    }
}

impl<T: HostClass> Parameter<ByReference> for &T {
    type Held<'v> = Ref<'v, T>;
    type Item<'h> = &'h T;

    #[inline]
    fn hold<'v>(call: &Call, value: &'v Value) -> Outcome<Ref<'v, T>> {
        instance::borrow(&call.export, value)
    }

    #[inline]
    fn lend<'h>(held: &'h mut Self::Held<'_>) -> &'h T {
        held
    }

    fn hint(hints: &mut Hints) -> String {
        class::hint::<T>(hints)
    }
}

impl<T: HostClass> Parameter<ByReference> for &mut T {
    type Held<'v> = RefMut<'v, T>;
    type Item<'h> = &'h mut T;

    #[inline]
    fn hold<'v>(call: &Call, value: &'v Value) -> Outcome<RefMut<'v, T>> {
        instance::borrow_mut(call, value)
    }

    #[inline]
    fn lend<'h>(held: &'h mut Self::Held<'_>) -> &'h mut T {
        held
    }

    fn hint(hints: &mut Hints) -> String {
        class::hint::<T>(hints)
    }
}

macro_rules! optional {
    ($([$($generics:tt)*] $reference:ty;)*) => {$(
        impl<'r, $($generics)*> Parameter<ByReference> for Option<$reference> {
            type Held<'v> = Option<<$reference as Parameter<ByReference>>::Held<'v>>;
            type Item<'h> = Option<<$reference as Parameter<ByReference>>::Item<'h>>;
            const IS_OPTIONAL: bool = true;

            fn hold<'v>(call: &Call, value: &'v Value) -> Outcome<Self::Held<'v>> {
                (!value.is_none()).then(|| <$reference as Parameter<ByReference>>::hold(call, value)).transpose()
            }

            fn lend<'h>(held: &'h mut Self::Held<'_>) -> Self::Item<'h> {
                held.as_mut().map(|it| <$reference as Parameter<ByReference>>::lend(it))
            }

            fn hint(hints: &mut Hints) -> String {
                <$reference as Parameter<ByReference>>::hint(hints) + " | None"
            }
        }
    )*};
}

optional! {
    [] &'r str;
    [T: HostClass] &'r T;
    [T: HostClass] &'r mut T;
}
