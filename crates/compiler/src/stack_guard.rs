//! Keeps the passes that recurse over the tree inside their budget of native stack.

use vm_syntax::{Error, ErrorKind, Result, Span};

#[derive(Clone, Copy)]
pub struct StackGuard {
    floor: usize,
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

impl StackGuard {
    pub fn new(budget: usize) -> Self {
        Self { floor: stack_address().saturating_sub(budget) }
    }

    #[inline]
    pub fn check(self, span: Span) -> Result<()> {
        if stack_address() < self.floor {
            return Err(Error::new(span, "maximum recursion depth exceeded during compilation")
                .of_kind(ErrorKind::Recursion));
        }
        Ok(())
    }
}
