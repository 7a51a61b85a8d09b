//! How the collector sees the references that an object holds.

use std::cell::{Cell, RefCell};

use super::Buf;
use crate::value::{Raw, flag};
use crate::{Field, Ref, Value};

/// Derive this for a payload. A reference that `trace` leaves out only keeps cycles alive.
pub trait Trace {
    /// Whether the collector needs to look inside at all.
    const HOLDS_VALUES: bool = false;

    /// Shows each owned reference once.
    fn trace(&self, _tracer: &mut Tracer) {}

    /// Empties what is mutable, to break a dead cycle. Immutable parts cannot have closed it.
    fn unlink(&self) {}
}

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
}

impl Tracer {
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
        let change = if matches!(self.pass, Pass::Subtract) { -1 } else { 1 };
        header.count.set(header.count.get().wrapping_add_signed(change));
        if matches!(self.pass, Pass::Reach) && !header.has(flag::OLD) {
            header.set(flag::OLD, true);
            self.reached.push(value);
        }
    }
}

impl Trace for Value {
    const HOLDS_VALUES: bool = true;

    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: this handle keeps the object alive.
        unsafe { tracer.visit(self.raw()) }
    }
}

impl<T> Trace for Ref<T> {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        self.as_value().trace(tracer);
    }
}

impl Trace for Field {
    const HOLDS_VALUES: bool = true;

    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: the field keeps its value alive.
        unsafe { tracer.visit(self.0.get()) }
    }

    fn unlink(&self) {
        self.take();
    }
}

impl<T: Trace + Default> Trace for RefCell<T> {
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
        impl<T: Trace, $($generics)*> Trace for $container {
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
    [const N: usize] [T; N];
}

impl<A: Trace, B: Trace> Trace for (A, B) {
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

impl<T: Copy> Trace for Cell<T> {}

macro_rules! trace_nothing {
    ($($type:ty),*) => { $(impl Trace for $type {})* };
}

trace_nothing!(bool, u8, u16, u32, u64, usize, i32, i64, isize, f64, &'static str);
