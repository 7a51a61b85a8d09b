//! Built-in types, which are constant data.

use std::ops::Deref;

use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::{Constant, Layout, Member, Payload, Ref, Static, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Scripts may derive classes from it.
    pub const SUBCLASSABLE: Self = Self(1);
    /// Instances have a `__dict__`.
    pub const DICT: Self = Self(1 << 1);
    /// Its `+` and `*` concatenate and repeat, so they are tried after the other operand's methods.
    pub const CONCATENATES: Self = Self(1 << 2);
    /// Sequence patterns match it.
    pub const SEQUENCE: Self = Self(1 << 3);
    /// Mapping patterns match it.
    pub const MAPPING: Self = Self(1 << 4);
    /// A class pattern's one positional part matches the whole subject.
    pub const MATCHES_SELF: Self = Self(1 << 5);
    /// `__hash__` is `None`.
    pub const UNHASHABLE: Self = Self(1 << 6);
    /// It has abstract methods.
    pub const ABSTRACT: Self = Self(1 << 7);
    /// Instances have a `__weakref__`.
    pub const WEAKREF: Self = Self(1 << 8);
    /// A library class that stands for one of CPython's built-in types: see `sys._seal`.
    pub const SEALED: Self = Self(1 << 9);
    /// It has no base: it is `object`.
    pub const ROOT: Self = Self(1 << 10);
    /// Its `__get__` only puts the instance before the arguments, so a call need not make a bound method.
    pub const METHOD: Self = Self(1 << 11);

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether any of `other` is set.
    #[inline(always)]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The description of a built-in type. It derefs to the type object. Declare one with `builtin_type!`.
pub struct Builtin {
    object: Constant<Type>,
    /// With its module in front, unless that is `builtins`.
    pub name: &'static str,
    pub doc: &'static str,
    pub base: Option<&'static Builtin>,
    /// A further base, which comes first in the method resolution order.
    pub mixin: Option<&'static Builtin>,
    pub members: &'static [&'static [Member]],
    /// The same as the type object's, where the optimiser can see it.
    layout: Layout,
    pub flags: Flags,
}

/// Declares a built-in type whose instances hold the given payload.
///
/// ```text
/// builtin_type! {
///     /// A mutable sequence.
///     LIST: List = "list", flags(SUBCLASSABLE, UNHASHABLE), members(METHODS, sort::METHODS);
///     BOOL: Int = "bool", base(INT), members(BOOL_METHODS);
/// }
/// ```
#[macro_export]
macro_rules! builtin_type {
    ($(
        $(#[doc = $doc:literal])*
        $static:ident: $payload:ty = $name:literal
        $(, base($base:path $(, $mixin:path)?))?
        $(, flags($($flag:ident),*))?
        $(, members($($table:path),* $(,)?))?;
    )*) => {$(
        $(#[doc = $doc])*
        #[allow(unsafe_code)]
        pub static $static: $crate::Builtin = {
            static TYPE_OBJECT: $crate::Static<$crate::Type> = $crate::Builtin::type_object(&$static);
            type PayloadOfType = $payload;
            let (name, doc) = ($name, concat!($($doc),*));
            // SAFETY: the object is made from this very static.
            unsafe { $crate::Builtin::new::<PayloadOfType>(&TYPE_OBJECT, name, doc) }
                .with_members(&[$($(&$table),*)?])
                $(.based_on(&$base) $(.mixed_with(&$mixin))?)?
                $($(.flagged($crate::Flags::$flag))*)?
        };
    )*};
}

impl Builtin {
    /// # Safety
    /// `object` must be the `type_object` of the result, or the two could disagree on what an instance holds.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    pub const unsafe fn new<T: Payload>(
        object: &'static Static<Type>,
        name: &'static str,
        doc: &'static str,
    ) -> Self {
        let (object, doc, layout) = (object.constant(), doc.trim_ascii(), Layout::of::<T>());
        Self { object, name, doc, base: Some(&OBJECT), mixin: None, members: &[], layout, flags: Flags::NONE }
    }

    pub const fn with_members(self, members: &'static [&'static [Member]]) -> Self {
        Self { members, ..self }
    }

    pub(crate) const fn layout(&self) -> Layout {
        self.layout
    }

    /// Whether the payload of its instances is a `T`.
    #[inline(always)]
    pub(crate) fn holds<T: Payload>(&self) -> bool {
        self.layout.is::<T>()
    }

    pub const fn based_on(self, base: &'static Self) -> Self {
        Self { base: Some(base), ..self }
    }

    pub const fn mixed_with(self, mixin: &'static Self) -> Self {
        Self { mixin: Some(mixin), ..self }
    }

    pub const fn flagged(self, flag: Flags) -> Self {
        Self {
            flags: self.flags.with(flag),
            base: if flag.has(Flags::ROOT) { None } else { self.base },
            ..self
        }
    }

    pub const fn type_object(&'static self) -> Static<Type> {
        Static::new(&TYPE, Type::of_builtin(self))
    }

    #[inline(always)]
    pub const fn constant(&self) -> Constant<Type> {
        self.object
    }

    /// The name without its module.
    pub fn short_name(&self) -> &'static str {
        self.name.rsplit_once('.').map_or(self.name, |(_, name)| name)
    }

    pub fn module_name(&self) -> &'static str {
        self.name.rsplit_once('.').map_or("builtins", |(module, _)| module)
    }

    /// The method resolution order.
    pub fn ancestry(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |builtin| builtin.base)
            .flat_map(|it| [Some(it), it.mixin])
            .flatten()
    }

    /// What this type itself defines.
    pub fn own_members(&self) -> impl Iterator<Item = &'static Member> + use<> {
        self.members.iter().copied().flatten()
    }
}

impl Deref for Builtin {
    type Target = Ref<Type>;

    #[inline(always)]
    fn deref(&self) -> &Ref<Type> {
        &self.object
    }
}
