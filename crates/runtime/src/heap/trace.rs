//! How the collector sees the references that an object holds.

use std::cell::{Cell, RefCell};
use std::rc::{self, Rc};

use super::{Buf, Reservation, Weak};
use crate::value::{Raw, flag};
use crate::{Field, Ref, Value};

/// Shows the collector what a payload holds. Derive it.
///
/// A field marked `#[untraced]` must be `Send`, which proves that it holds no object, since no handle is.
///
/// # Safety
/// `trace` must show each reference that `self` owns exactly once, and no other, and must do nothing else. The
/// collector subtracts what it is shown from the counts, so one too many would have it empty a live object.
pub unsafe trait Trace {
    /// Whether the collector needs to look inside at all.
    const HOLDS_VALUES: bool = false;

    /// Shows each owned reference once.
    fn trace(&self, _tracer: &mut Tracer) {}

    /// Empties what is mutable, to break a dead cycle. Immutable parts cannot have closed it.
    fn unlink(&self) {}
}

/// What `#[untraced]` requires of a field.
#[doc(hidden)]
pub const fn holds_no_object<T: Send + ?Sized>() {}

#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Takes internal references off the counts.
    Subtract,
    /// Puts them back, and queues what they reach.
    Reach,
    /// Puts them back.
    Restore,
    /// Only lists every reference.
    List,
}

pub struct Tracer {
    pub(super) pass: Pass,
    pub(super) reached: Vec<Raw>,
    pub(super) has_met_candidate: bool,
}

impl Tracer {
    pub(super) fn new(pass: Pass) -> Self {
        Self { pass, reached: Vec::new(), has_met_candidate: false }
    }

    /// # Safety
    /// `value` must be alive.
    #[inline]
    pub(crate) unsafe fn visit(&mut self, value: Raw) {
        if matches!(self.pass, Pass::List) {
            return self.reached.push(value);
        } else if !value.is_counted() {
            return;
        }
        // SAFETY: the caller's promise.
        let header = unsafe { &*value.pointer() };
        if !header.has(flag::CANDIDATE) {
            return;
        }
        self.has_met_candidate = true;
        let change = if matches!(self.pass, Pass::Subtract) { -1 } else { 1 };
        header.count.set(header.count.get().wrapping_add_signed(change));
        if matches!(self.pass, Pass::Reach) && !header.has(flag::OLD) {
            header.set(flag::OLD, true);
            self.reached.push(value);
        }
    }
}

// SAFETY: it owns one reference.
unsafe impl Trace for Value {
    const HOLDS_VALUES: bool = true;

    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: this handle keeps the object alive.
        unsafe { tracer.visit(self.raw()) }
    }
}

// SAFETY: it owns one reference.
unsafe impl<T> Trace for Ref<T> {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        self.as_value().trace(tracer);
    }
}

// SAFETY: it owns one reference, or holds a word that is not counted.
unsafe impl Trace for Field {
    const HOLDS_VALUES: bool = true;

    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: the field keeps its value alive.
        unsafe { tracer.visit(self.raw()) }
    }

    fn unlink(&self) {
        self.take();
    }
}

// SAFETY: contents that are being changed are left out of every pass alike, so they count as held from outside.
unsafe impl<T: Trace + Default> Trace for RefCell<T> {
    const HOLDS_VALUES: bool = T::HOLDS_VALUES;

    fn trace(&self, tracer: &mut Tracer) {
        if let Ok(contents) = self.try_borrow() {
            contents.trace(tracer);
        }
    }

    fn unlink(&self) {
        if T::HOLDS_VALUES {
            drop(self.try_borrow_mut().map(|mut contents| std::mem::take(&mut *contents)));
        }
    }
}

macro_rules! trace_items {
    ($([$($generics:tt)*] $container:ty;)*) => {$(
        // SAFETY: it owns its items.
        unsafe impl<T: Trace, $($generics)*> Trace for $container {
            const HOLDS_VALUES: bool = T::HOLDS_VALUES;

            fn trace(&self, tracer: &mut Tracer) {
                if T::HOLDS_VALUES {
                    self.iter().for_each(|item| item.trace(tracer));
                }
            }

            fn unlink(&self) {
                if T::HOLDS_VALUES {
                    self.iter().for_each(T::unlink);
                }
            }
        }
    )*};
}

trace_items! {
    [] Option<T>;
    [] Buf<T>;
    [] Vec<T>;
    [const N: usize] [T; N];
}

// SAFETY: it owns both.
unsafe impl<A: Trace, B: Trace> Trace for (A, B) {
    const HOLDS_VALUES: bool = A::HOLDS_VALUES || B::HOLDS_VALUES;

    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }

    fn unlink(&self) {
        self.0.unlink();
        self.1.unlink();
    }
}

// SAFETY: what can be copied owns no reference.
unsafe impl<T: Copy> Trace for Cell<T> {}

// SAFETY: it holds no object. If it did, each of its owners would show the same reference.
unsafe impl<T: Trace> Trace for Rc<T> {
    const HOLDS_VALUES: bool = {
        assert!(!T::HOLDS_VALUES, "what an `Rc` shares may hold no object");
        false
    };
}

// SAFETY: it owns nothing.
unsafe impl<T> Trace for rc::Weak<T> {}

macro_rules! trace_nothing {
    ($($type:ty),*) => {$(
        // SAFETY: it owns no reference.
        unsafe impl Trace for $type {}
    )*};
}

trace_nothing!(
    bool,
    char,
    u8,
    u16,
    u32,
    u64,
    usize,
    i8,
    i16,
    i32,
    i64,
    isize,
    f32,
    f64,
    &'static str,
    String
);
trace_nothing!(std::ops::Range<usize>, std::any::TypeId, Reservation, Weak);
