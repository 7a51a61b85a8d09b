//! What a fast path that can end a fused pair is written with.

use crate::engine::cursor::Cursor;
use crate::engine::objects::{Lent, lend};
use crate::value::Raw;
use crate::{Value, Vm};

/// An instruction, and any operand that the one before lends to it in place of a temporary; see `fusion`.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Operands {
    pub at: Cursor,
    pub lent_b: Option<Raw>,
    pub lent_c: Option<Raw>,
}

impl From<Cursor> for Operands {
    #[inline(always)]
    fn from(at: Cursor) -> Self {
        Self { at, lent_b: None, lent_c: None }
    }
}

impl std::ops::Deref for Operands {
    type Target = Cursor;

    #[inline(always)]
    fn deref(&self) -> &Cursor {
        &self.at
    }
}

/// These stand in for the cursor's own, and leave a lent operand's count alone.
impl Operands {
    #[inline(always)]
    pub fn b(self) -> Lent {
        lend(self.lent_b.unwrap_or(self.at.b().raw()))
    }

    #[inline(always)]
    pub fn c(self) -> Lent {
        lend(self.lent_c.unwrap_or(self.at.c().raw()))
    }

    #[inline(always)]
    pub fn own_b(self) -> Value {
        if self.lent_b.is_some() { Value::clone(&self.b()) } else { self.at.own_b() }
    }

    #[inline(always)]
    pub fn own_c(self) -> Value {
        if self.lent_c.is_some() { Value::clone(&self.c()) } else { self.at.own_c() }
    }

    #[inline(always)]
    pub fn release_b(self, vm: &Vm) {
        if self.lent_b.is_none() {
            self.at.release_b(vm);
        }
    }

    #[inline(always)]
    pub fn release_c(self, vm: &Vm) {
        if self.lent_c.is_none() {
            self.at.release_c(vm);
        }
    }

    #[inline(always)]
    pub fn store_consuming_b(self, vm: &Vm, result: Value) {
        if self.lent_b.is_some() { self.store(vm, result) } else { self.at.store_consuming_b(vm, result) }
    }
}
