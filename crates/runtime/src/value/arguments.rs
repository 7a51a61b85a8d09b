//! A call's borrowed arguments, in two words.
//!
//! Two words travel in registers. Anything bigger is copied through memory at each layer of a call, and
//! reading it back before the writes have landed stalls the processor for longer than a small built-in takes.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::Value;
use crate::{Result, Vm};

/// Borrowed arguments: the positional ones, then the values of the keyword ones.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    /// The first value or, if there are keywords, a `Named`.
    start: NonNull<()>,
    /// The number of values or, if there are keywords, the complement of how many have been split off.
    len: isize,
    borrowed: PhantomData<&'a Value>,
}

/// Arguments whose last values belong to `names`, which are strings.
pub struct Named<'a> {
    values: &'a [Value],
    names: &'a [Value],
}

impl<'a> Named<'a> {
    #[inline(always)]
    pub fn new(values: &'a [Value], names: &'a [Value]) -> Self {
        Self { values, names: &names[..names.len().min(values.len())] }
    }

    #[inline(always)]
    pub fn args(&self) -> Args<'_> {
        if self.names.is_empty() {
            return Args::new(self.values);
        }
        Args { start: NonNull::from_ref(self).cast(), len: !0, borrowed: PhantomData }
    }
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub const fn new(positional: &'a [Value]) -> Self {
        Self {
            start: NonNull::from_ref(positional).cast(),
            len: positional.len() as isize,
            borrowed: PhantomData,
        }
    }

    /// All the values, if there are no keywords.
    #[inline(always)]
    pub fn plain(self) -> Option<&'a [Value]> {
        // SAFETY: a length that is not negative is that of a slice borrowed for `'a`.
        (self.len >= 0)
            .then(|| unsafe { std::slice::from_raw_parts(self.start.cast().as_ptr(), self.len as usize) })
    }

    /// The values and the names.
    #[inline(always)]
    fn parts(self) -> (&'a [Value], &'a [Value]) {
        if let Some(values) = self.plain() {
            return (values, &[]);
        }
        std::hint::cold_path();
        // SAFETY: otherwise it points at a `Named` borrowed for `'a`, of which only positional values are split off.
        unsafe {
            let named = self.start.cast::<Named<'a>>().as_ref();
            (named.values.get_unchecked(!self.len as usize..), named.names)
        }
    }

    #[inline(always)]
    pub fn values(self) -> &'a [Value] {
        self.parts().0
    }

    /// Strings, one for each keyword argument.
    #[inline(always)]
    pub fn names(self) -> &'a [Value] {
        self.parts().1
    }

    #[inline(always)]
    pub fn positional(self) -> &'a [Value] {
        let (values, names) = self.parts();
        // SAFETY: there are never more names than values.
        unsafe { values.get_unchecked(..values.len() - names.len()) }
    }

    #[inline(always)]
    pub fn split_first(self) -> Option<(&'a Value, Self)> {
        let (first, rest) = self.positional().split_first()?;
        Some((first, if self.len >= 0 { Self::new(rest) } else { Self { len: self.len - 1, ..self } }))
    }

    /// Lends these arguments with `first` put before them.
    #[inline]
    pub fn prepended<R>(self, vm: &Vm, first: &Value, borrower: impl FnOnce(Args) -> Result<R>) -> Result<R> {
        Value::prepended(vm, first, self.values(), |values| borrower(Named::new(values, self.names()).args()))
    }
}
