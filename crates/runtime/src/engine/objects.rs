//! Looking into objects without counting references.
//!
//! What these give is on loan: it must be last used before anything is released or any script code runs. That is
//! why they are private to the engine.

use std::mem::ManuallyDrop;

use crate::types::containers::list::LIST;
use crate::types::containers::tuple::TUPLE;
use crate::value::{Header, Raw, Tagged};
use crate::{Buf, Builtin, Kind, List, Payload, Tuple, Type, Value};

/// A value that something else keeps alive, such as a register until its instruction consumes or overwrites it.
pub(super) type Lent = ManuallyDrop<Value>;

#[inline(always)]
pub(super) const fn lend(raw: Raw) -> Lent {
    // SAFETY: it is never dropped, and users keep to the lifetime that `Lent` describes.
    ManuallyDrop::new(unsafe { Value::from_raw(raw) })
}

/// The header of a counted object.
#[inline(always)]
pub(super) fn header_of(value: &Value) -> Option<&Header> {
    // SAFETY: the handle keeps the object alive.
    value.raw().is_counted().then(|| unsafe { &*value.raw().pointer() })
}

#[inline(always)]
pub(super) fn class_of(value: &Value) -> &Type {
    match header_of(value) {
        Some(header) => header.class(),
        // SAFETY: the type of what is not counted is immortal.
        None => unsafe { value.raw_class().payload() },
    }
}

/// The payload of a counted object whose type is exactly `class`.
#[inline(always)]
pub(super) fn exactly<'a, T: Payload>(value: &'a Value, class: &'static Builtin) -> Option<&'a T> {
    let header = header_of(value)?;
    // SAFETY: the type's layout is `T`, which the optimiser checks at compile time.
    (class.holds::<T>() && header.class.get() == class.constant().raw()).then(|| unsafe { payload_of(value) })
}

/// The payload of a counted object of a core kind.
#[inline(always)]
pub(super) fn counted<T: Payload>(value: &Value) -> Option<&T> {
    let header = header_of(value)?;
    // SAFETY: a core kind stands for one payload type.
    (T::KIND != Kind::OTHER && header.kind == T::KIND).then(|| unsafe { payload_of(value) })
}

/// # Safety
/// The object must be counted, and its payload be a `T`.
#[inline(always)]
unsafe fn payload_of<T>(value: &Value) -> &T {
    // SAFETY: the payload follows the header.
    unsafe { &*value.raw().pointer().add(1).cast() }
}

/// A list's items, unless a built-in is changing them. The general path then reports that.
#[inline(always)]
pub(super) fn items_of(list: &List) -> Option<&[Value]> {
    // SAFETY: nothing is changing them now, and they are only on loan.
    unsafe { list.items.try_borrow_unguarded() }.ok().map(|items| &items[..])
}

/// Changes a list's items, unless a built-in has borrowed them. `change` must release nothing.
#[inline(always)]
pub(super) fn change_items<R>(list: &List, change: impl FnOnce(&mut Buf<Value>) -> Option<R>) -> Option<R> {
    // The guard is dropped at once, so that the optimiser is left with a test of the flag and no writes to it.
    drop(list.items.try_borrow_mut().ok()?);
    // SAFETY: nothing has borrowed them, and `change` runs no code that could.
    change(unsafe { &mut *list.items.as_ptr() })
}

/// The items of an exact list or tuple.
#[inline(always)]
pub(super) fn sequence_items(value: &Value) -> Option<&[Value]> {
    match exactly::<List>(value, &LIST) {
        Some(list) => items_of(list),
        None => exactly::<Tuple>(value, &TUPLE).map(|tuple| &**tuple),
    }
}
