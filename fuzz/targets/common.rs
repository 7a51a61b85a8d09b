//! What the targets share. Any exception or limit is a right answer; a panic, a hang or a leak is not.

use vm::{Bytes, Interpreter};

fn sandbox() -> Interpreter {
    Interpreter::builder().fuel_limit(5_000).memory_limit(16 << 20).build().unwrap()
}

/// Runs `work` in a new interpreter, and renders its error as a host would.
pub fn run_once(work: impl FnOnce(&mut Interpreter) -> vm::Result<()>) {
    let mut python = sandbox();
    if let Err(error) = work(&mut python) {
        _ = error.to_string();
    }
    assert_eq!(python.count_leaks(), 0, "allocations leaked");
}

/// An interpreter that is kept for every input, which its script's `attempt` function is given.
pub struct Driver(Interpreter);

impl Driver {
    pub fn new(script: &str) -> Self {
        let mut python = Interpreter::new().unwrap();
        python.exec(script).unwrap();
        python.set_limits(&vm::Limits { fuel: Some(20_000), memory: Some(16 << 20), ..Default::default() });
        Self(python)
    }

    pub fn attempt(&self, input: &[u8]) {
        let error = self.0.call::<()>("attempt", (Bytes(input.to_vec()),)).err();
        assert!(error.as_ref().is_none_or(|error| error.limit().is_some()), "{error:?}");
    }
}
