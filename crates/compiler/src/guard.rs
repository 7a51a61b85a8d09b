//! Keeps a compilation inside its budget of native stack, and has it pay for what outgrows its source.
//!
//! Most of what the compiler makes is in proportion to the source, which the caller can price beforehand. A few things
//! are not: folded repeats, mangled and qualified names, variables passed down through nested functions, and the copies
//! of a `finally` block.

use std::cell::Cell;

use vm_syntax::{Error, ErrorKind, Result, Span};

/// Is told of bytes that the compiler is about to make, beyond `PREPAID_PER_BYTE`. False stops the compilation.
pub type Pay<'a> = &'a (dyn Fn(usize) -> bool + Sync);

/// What may be made for each byte of source before `Pay` is asked.
pub const PREPAID_PER_BYTE: usize = 24;
/// `Pay` is asked for at least this much at a time, and even the shortest source gets one free.
const INSTALMENT: usize = 64 << 10;

pub struct Guard<'a> {
    /// The lowest stack address that may be used. A refusal to pay raises it above them all.
    floor: Cell<usize>,
    credit: Cell<usize>,
    pay: Pay<'a>,
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

impl<'a> Guard<'a> {
    pub fn new(stack_budget: usize, source_len: usize, pay: Pay<'a>) -> Self {
        let credit = Cell::new(source_len.saturating_mul(PREPAID_PER_BYTE).saturating_add(INSTALMENT));
        Self { floor: Cell::new(stack_address().saturating_sub(stack_budget)), credit, pay }
    }

    /// False if the bytes were refused. The next `check` then fails, so a caller need only keep from making them.
    #[inline]
    pub fn spend(&self, bytes: usize) -> bool {
        self.credit.get().checked_sub(bytes).map(|left| self.credit.set(left)).is_some() || self.borrow(bytes)
    }

    #[cold]
    fn borrow(&self, bytes: usize) -> bool {
        let is_paid = !self.is_refused() && (self.pay)(bytes.saturating_add(INSTALMENT));
        if is_paid {
            self.credit.update(|credit| credit + INSTALMENT);
        } else {
            self.floor.set(usize::MAX);
            self.credit.set(0);
        }
        is_paid
    }

    fn is_refused(&self) -> bool {
        self.floor.get() == usize::MAX
    }

    #[inline]
    pub fn check(&self, span: Span) -> Result<()> {
        if stack_address() < self.floor.get() { Err(self.failure(span)) } else { Ok(()) }
    }

    #[cold]
    fn failure(&self, span: Span) -> Error {
        if self.is_refused() {
            return Error::new(span, "the compiled form is too large");
        }
        Error::new(span, "maximum recursion depth exceeded during compilation").of_kind(ErrorKind::Recursion)
    }
}
