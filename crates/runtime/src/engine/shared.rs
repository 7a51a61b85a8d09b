//! The library's code, as a host's interpreters have it in common.
//!
//! Decoding and lowering give the same result in every interpreter, and are most of what an import costs. So each is
//! done once, and its result is then only read. An interpreter copies the register code, which it goes on to rewrite.

use std::sync::{Arc, OnceLock};

use vm_bytecode::{Code, Constant};

use super::lower::Lowered;

pub(crate) struct SharedCode {
    bytecode: Arc<Code>,
    /// One for each code object among its constants.
    inner: Box<[Self]>,
    /// What a stand-in stands for.
    resolved: OnceLock<Box<Self>>,
    /// With the ticks that it cost, which every interpreter pays, so that fuel does not depend on which came first.
    pub(super) lowered: OnceLock<Box<(Lowered, usize)>>,
}

impl SharedCode {
    pub fn new(bytecode: Arc<Code>) -> Self {
        let inner = bytecode.constants.iter().filter_map(|constant| match constant {
            Constant::Code(inner) => Some(Self::new(inner.clone())),
            _ => None,
        });
        Self { inner: inner.collect(), bytecode, resolved: OnceLock::new(), lowered: OnceLock::new() }
    }

    pub fn bytecode(&self) -> &Arc<Code> {
        &self.bytecode
    }

    pub fn inner(&self) -> &[Self] {
        &self.inner
    }

    /// What this stands in for, which `decode` gives if no interpreter has needed it yet.
    pub fn resolved<E>(&self, decode: impl FnOnce() -> Result<Arc<Code>, E>) -> Result<&Self, E> {
        match self.resolved.get() {
            Some(known) => Ok(known),
            None => decode().map(|code| &**self.resolved.get_or_init(|| Box::new(Self::new(code)))),
        }
    }
}
