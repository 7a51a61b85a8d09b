//! Handles that count their own references.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::{Header, Kind, Object, Payload, Raw, Tagged, flag};
use crate::types::numbers::{float, int};
use crate::types::support::singletons;
use crate::types::text::str::STR;
use crate::{Buf, Builtin, Result, Special, Str, Type, Vm};

/// An owned reference to any Python value.
///
/// Dropping one never runs script code: a `__del__` is queued for the interpreter loop.
#[repr(transparent)]
pub struct Value(Raw);

const _: () = assert!(size_of::<Option<Value>>() == 8);

impl Value {
    pub const NONE: Self = Self(Raw::NONE);
    pub const TRUE: Self = Self(Raw::TRUE);
    pub const FALSE: Self = Self(Raw::FALSE);
    pub const NOT_IMPLEMENTED: Self = Self(Raw::NOT_IMPLEMENTED);
    pub const ELLIPSIS: Self = Self(Raw::ELLIPSIS);

    /// # Safety
    /// The caller gives up one reference to `raw`.
    #[inline(always)]
    pub(crate) const unsafe fn from_raw(raw: Raw) -> Self {
        Self(raw)
    }

    #[inline(always)]
    pub(crate) fn into_raw(self) -> Raw {
        ManuallyDrop::new(self).0
    }

    #[inline(always)]
    pub(crate) const fn raw(&self) -> Raw {
        self.0
    }

    /// An integer that needs no allocation, if it fits in 63 bits.
    #[inline(always)]
    pub const fn small_int(value: i64) -> Option<Self> {
        match Raw::int(value) {
            Some(raw) => Some(Self(raw)),
            None => None,
        }
    }

    #[inline(always)]
    pub const fn from_i32(value: i32) -> Self {
        Self(Raw::immediate((value as i64 * 2 + 1) as usize))
    }

    /// A length or a position. Memory is too small for one that does not fit.
    #[inline(always)]
    pub const fn from_len(value: usize) -> Self {
        Self(Raw::immediate(value << 1 | 1))
    }

    /// A float that needs no allocation, if it is in the tagged range.
    #[inline(always)]
    pub fn small_float(value: f64) -> Option<Self> {
        Raw::float(value).map(Self)
    }

    /// The value of an exact `int` that fits in 63 bits.
    #[inline(always)]
    pub fn as_small_int(&self) -> Option<i64> {
        self.0.is_int().then(|| self.0.int_value())
    }

    /// The value of a `float`, or of an instance of a subclass.
    #[inline(always)]
    pub fn as_float(&self) -> Option<f64> {
        if self.0.is_float() {
            Some(self.0.float_value())
        } else {
            self.downcast::<float::Float>().map(|it| (**it).0)
        }
    }

    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        (self.0 == Raw::TRUE || self.0 == Raw::FALSE).then(|| self.0 == Raw::TRUE)
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.0 == Raw::NONE
    }

    #[inline(always)]
    pub fn is_not_implemented(&self) -> bool {
        self.0 == Raw::NOT_IMPLEMENTED
    }

    /// Tells live objects apart. Scripts must see `Vm::id` instead.
    pub fn address(&self) -> usize {
        if self.0.is_object() { self.0.bits() & !7 } else { self.0.bits() }
    }

    /// Tells the processor that the object will soon be used.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: any address may be asked for.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            if self.0.is_counted() {
                _mm_prefetch::<_MM_HINT_T0>(self.0.pointer().cast());
            }
        }
    }

    /// `None` for immediate and immortal values.
    pub fn reference_count(&self) -> Option<u32> {
        self.counted_header().map(|header| header.count.get())
    }

    #[inline(always)]
    pub(super) fn header(&self) -> Option<&Header> {
        // SAFETY: this handle keeps the object alive.
        self.0.is_object().then(|| unsafe { self.0.header() })
    }

    #[inline(always)]
    pub(super) fn counted_header(&self) -> Option<&Header> {
        // SAFETY: this handle keeps the object alive.
        self.0.is_counted().then(|| unsafe { &*self.0.pointer() })
    }

    #[inline(always)]
    pub(crate) fn kind(&self) -> Kind {
        self.header().map_or(Kind::OTHER, |header| header.kind)
    }

    #[inline(always)]
    pub(crate) fn raw_class(&self) -> Raw {
        if let Some(header) = self.header() {
            return header.class.get();
        }
        let class = match self.0 {
            raw if raw.is_int() => &int::INT,
            raw if raw.is_float() => &float::FLOAT,
            raw if raw == Raw::TRUE || raw == Raw::FALSE => &int::BOOL,
            raw if raw == Raw::NOT_IMPLEMENTED => &singletons::NOT_IMPLEMENTED_TYPE,
            raw if raw == Raw::ELLIPSIS => &singletons::ELLIPSIS_TYPE,
            _ => &singletons::NONE_TYPE,
        };
        class.constant().raw()
    }

    /// What `type()` returns.
    #[inline(always)]
    pub fn class(&self) -> Ref<Type> {
        // SAFETY: an object keeps its type alive.
        unsafe { Ref::from_raw(self.raw_class().retain()) }
    }

    /// The type, without counting a reference. It must not be kept while the class could be assigned.
    #[inline(always)]
    fn lent_class(&self) -> &Type {
        // SAFETY: an object keeps its type alive.
        unsafe { self.raw_class().payload() }
    }

    /// The special method of this value's type, unbound. Call it with `Vm::invoke`.
    #[inline(always)]
    pub fn special(&self, special: Special) -> Option<Self> {
        self.lent_class().special(special)
    }

    /// Whether its type's special method is the one that `builtin` has.
    #[inline(always)]
    pub fn inherits(&self, special: Special, builtin: &Type) -> bool {
        self.lent_class().inherits(special, builtin)
    }

    /// The built-in type that it gets its payload from.
    #[inline(always)]
    pub(crate) fn builtin_base(&self) -> &'static Builtin {
        self.lent_class().builtin
    }

    /// Its kind, if it is an object of a built-in type and not of a subclass.
    #[inline(always)]
    pub(crate) fn exact_kind(&self) -> Option<Kind> {
        self.header().filter(|header| !header.class.get().is_counted()).map(|header| header.kind)
    }

    /// Its kind, if it is a counted object.
    #[inline(always)]
    pub(crate) fn counted_kind(&self) -> Option<Kind> {
        self.counted_header().map(|header| header.kind)
    }

    /// Changes an instance's class, unless the two classes lay their instances out differently.
    /// The caller first moves inline attributes to the `__dict__`.
    pub(crate) fn replace_class(&self, class: &Ref<Type>) -> bool {
        let Some(header) = self.counted_header() else { return false };
        let old = header.class();
        let fits = old.layout.same_as(&class.layout) && header.has(flag::ATTRIBUTES);
        if fits {
            // SAFETY: the header owns the reference that it held, and takes a new one.
            unsafe { header.class.replace(class.raw().retain()).release() };
        }
        fits
    }

    /// Whether the type is exactly `class`.
    #[inline(always)]
    pub fn is_exactly(&self, class: &'static Builtin) -> bool {
        self.raw_class() == class.constant().raw()
    }

    /// Whether the type is `class` or derives from it. No `__instancecheck__` is consulted.
    #[inline(always)]
    pub fn is_a(&self, class: &Ref<Type>) -> bool {
        self.raw_class() == class.raw() || self.lent_class().is_subtype(class)
    }

    /// The payload, if it is a `T`. Instances of subclasses have their base's payload.
    #[inline(always)]
    pub fn downcast<T: Payload>(&self) -> Option<&Ref<T>> {
        let header = if T::MAY_BE_IMMORTAL { self.header() } else { self.counted_header() }?;
        let matches = header.kind == T::KIND && (T::KIND != Kind::OTHER || header.class().layout.is::<T>());
        // SAFETY: `Ref` is a transparent wrapper for a value that holds a `T`.
        matches.then(|| unsafe { &*std::ptr::from_ref(self).cast() })
    }

    /// Like `downcast`, for a payload of a core kind that only immortal objects have.
    #[inline(always)]
    pub(crate) fn downcast_immortal<T: Payload>(&self) -> Option<&T> {
        // SAFETY: an immortal is an object, and a core kind stands for one payload type.
        unsafe {
            (self.0.is_immortal() && self.0.immortal_header().kind == T::KIND)
                .then(|| &*std::ptr::from_ref(self.0.immortal_header()).add(1).cast())
        }
    }

    /// Like `downcast`, but refuses instances of a script's subclasses.
    #[inline(always)]
    pub fn downcast_exact<T: Payload>(&self) -> Option<&Ref<T>> {
        let header = if T::MAY_BE_IMMORTAL { self.header() } else { self.counted_header() }?;
        self.downcast().filter(|_| !header.class.get().is_counted())
    }

    /// `downcast_exact`, in one test.
    #[inline(always)]
    pub(crate) fn exact_str(&self) -> Option<&Ref<Str>> {
        // SAFETY: `Ref` is a transparent wrapper, and the type's instances hold a `Str`.
        (self.header()?.class.get() == STR.constant().raw())
            .then(|| unsafe { &*std::ptr::from_ref(self).cast() })
    }

    #[inline(always)]
    pub fn into_ref<T: Payload>(self) -> Result<Ref<T>, Self> {
        if self.downcast::<T>().is_some() { Ok(Ref(self, PhantomData)) } else { Err(self) }
    }

    /// Whether there are many values and plainly none is counted, as in a list of numbers of one type.
    #[inline(always)]
    pub(crate) fn are_uncounted(values: &[Self]) -> bool {
        // They then share a bit of their tags.
        values.len() >= 16
            && !values[0].0.is_counted()
            && values.iter().fold(7, |tags, value| tags & value.0.bits()) != 0
    }

    /// Lends scattered values as one slice, without touching their counts.
    #[inline(always)]
    pub fn as_slice<const N: usize, R>(values: [&Self; N], borrower: impl FnOnce(&[Self]) -> R) -> R {
        borrower(&*ManuallyDrop::new(values.map(|value| Self(value.0))))
    }

    /// Lends `first` and `rest` as one slice, without touching their counts.
    #[inline]
    pub fn prepended<R>(
        vm: &Vm,
        first: &Self,
        rest: &[Self],
        borrower: impl FnOnce(&[Self]) -> Result<R>,
    ) -> Result<R> {
        let (few, many): ([Raw; 5], Buf<Raw>);
        let joined = if rest.len() < 5 {
            // Word by word, since they have only just been written.
            let word = |index: usize| rest.get(index).map_or(first.0, Self::raw);
            few = [first.0, word(0), word(1), word(2), word(3)];
            &few[..=rest.len()]
        } else {
            many = Self::joined(vm, first, rest)?;
            &many[..]
        };
        // SAFETY: `Value` wraps `Raw` transparently, and the borrowed originals outlive the slice.
        borrower(unsafe { std::slice::from_raw_parts(joined.as_ptr().cast(), joined.len()) })
    }

    /// Each of many nested bound methods holds a longer copy, so these count against the limits.
    #[inline(never)]
    fn joined(vm: &Vm, first: &Self, rest: &[Self]) -> Result<Buf<Raw>> {
        vm.charge_bytes(size_of_val(rest))?;
        Buf::collect(vm, std::iter::once(first).chain(rest).map(Self::raw))
    }
}

impl Ref<Str> {
    #[inline]
    pub fn is_interned(&self) -> bool {
        self.0.header().is_some_and(|header| header.has(flag::INTERNED))
    }

    pub(crate) fn mark_interned(&self) {
        self.0.counted_header().inspect(|header| header.set(flag::INTERNED, true));
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        // SAFETY: this handle keeps the object alive.
        Self(unsafe { self.0.retain() })
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this handle owns one reference.
        unsafe { self.0.release() }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Self(Raw::bool(value))
    }
}

/// An owned reference to an object whose payload is a `T`.
#[repr(transparent)]
pub struct Ref<T>(Value, PhantomData<*const T>);

impl<T> Ref<T> {
    /// # Safety
    /// The caller gives up one reference to `raw`, whose payload must be a `T`.
    #[inline(always)]
    pub(crate) const unsafe fn from_raw(raw: Raw) -> Self {
        Self(Value(raw), PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn raw(&self) -> Raw {
        self.0.0
    }

    #[inline(always)]
    pub fn as_value(&self) -> &Value {
        &self.0
    }

    #[inline(always)]
    pub fn to_value(&self) -> Value {
        self.0.clone()
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.0.is(&other.0)
    }
}

impl<T: Payload> Deref for Ref<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the payload's type was checked when this handle was made, and tells whether it is counted.
        unsafe {
            if T::MAY_BE_IMMORTAL {
                self.raw().payload()
            } else {
                &(*self.raw().known_counted().pointer().cast::<Object<T>>()).payload
            }
        }
    }
}

impl<T> Clone for Ref<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> From<Ref<T>> for Value {
    #[inline(always)]
    fn from(handle: Ref<T>) -> Self {
        handle.0
    }
}

/// A handle to an immortal object, which constants and statics can hold.
#[repr(transparent)]
pub struct Constant<T>(Raw, PhantomData<*const T>);

// SAFETY: nothing writes to an immortal object; see `Static`.
unsafe impl<T> Sync for Constant<T> {}

impl<T> Constant<T> {
    /// # Safety
    /// `raw` must be an immortal whose payload is a `T`.
    pub(crate) const unsafe fn from_raw(raw: Raw) -> Self {
        Self(raw, PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn raw(self) -> Raw {
        self.0
    }

    #[inline(always)]
    pub const fn handle(self) -> Ref<T> {
        Ref(Value(self.0), PhantomData)
    }
}

impl<T> Copy for Constant<T> {}

impl<T> Clone for Constant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Deref for Constant<T> {
    type Target = Ref<T>;

    #[inline(always)]
    fn deref(&self) -> &Ref<T> {
        // SAFETY: both wrap `Raw` transparently.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

/// A place in an object that holds a value or nothing, and can be changed through `&self`.
#[repr(transparent)]
pub struct Field(Cell<Raw>);

impl Field {
    pub const fn empty() -> Self {
        Self(Cell::new(Raw::UNBOUND))
    }

    #[inline(always)]
    pub fn new(value: impl Into<Value>) -> Self {
        Self(Cell::new(value.into().into_raw()))
    }

    pub(crate) const fn of_constants<T, const N: usize>(constants: [Option<Constant<T>>; N]) -> [Self; N] {
        let mut fields = [const { Self::empty() }; N];
        let mut index = 0;
        while index < N {
            if let Some(constant) = constants[index] {
                fields[index].0 = Cell::new(constant.0);
            }
            index += 1;
        }
        fields
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.get() == Raw::UNBOUND
    }

    #[inline(always)]
    pub fn get(&self) -> Option<Value> {
        // SAFETY: the field keeps its value alive.
        (!self.is_empty()).then(|| Value(unsafe { self.0.get().retain() }))
    }

    /// The word that it holds, which keeps nothing alive.
    #[inline(always)]
    pub(crate) fn raw(&self) -> Raw {
        self.0.get()
    }

    /// Writes a word, and hands over what it held, which may be `Raw::UNBOUND`.
    ///
    /// # Safety
    /// The caller gives up one reference to `raw`.
    #[inline(always)]
    pub(crate) unsafe fn exchange(&self, raw: Raw) -> Raw {
        self.0.replace(raw)
    }

    /// The value, or Python's `None` if there is none.
    #[inline(always)]
    pub fn or_none(&self) -> Value {
        self.get().unwrap_or_default()
    }

    /// The value, if there is one and it is a `T`.
    #[inline(always)]
    pub fn get_as<T: Payload>(&self) -> Option<Ref<T>> {
        ManuallyDrop::new(Value(self.0.get())).downcast().cloned()
    }

    #[inline(always)]
    pub fn set(&self, value: impl Into<Value>) {
        self.replace(Some(value.into()));
    }

    /// Like `set`, for a field that is known to be empty.
    #[inline(always)]
    pub(crate) fn fill(&self, value: Value) {
        debug_assert!(self.is_empty());
        self.0.set(value.into_raw());
    }

    #[inline]
    pub fn swap(&self, other: &Self) {
        self.0.swap(&other.0);
    }

    #[inline(always)]
    pub fn take(&self) -> Option<Value> {
        self.replace(None)
    }

    #[inline(always)]
    pub fn replace(&self, value: Option<Value>) -> Option<Value> {
        let old = self.0.replace(value.map_or(Raw::UNBOUND, Value::into_raw));
        (old != Raw::UNBOUND).then(|| Value(old))
    }
}

impl From<Option<Value>> for Field {
    fn from(value: Option<Value>) -> Self {
        value.map_or_else(Self::empty, Self::new)
    }
}

impl Default for Field {
    fn default() -> Self {
        Self::empty()
    }
}

impl Drop for Field {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the field owns one reference, and `UNBOUND` is not counted.
        unsafe { self.0.get().release() }
    }
}
