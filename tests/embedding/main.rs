//! The `vm` crate, used as a host uses it.

mod bounds;
#[cfg(all(feature = "sqlite", target_os = "linux"))]
mod databases;
mod extending;
mod footprint;
mod limits;
mod metering;
mod pausing;
mod sandbox;
mod soundness;
mod threads;
mod values;

use vm::{Interpreter, Result};

/// Gives `test` an interpreter, which must leak nothing afterwards.
fn using(builder: vm::Builder, test: impl FnOnce(&mut Interpreter)) {
    let mut python = builder.build().unwrap();
    test(&mut python);
    assert_eq!(python.count_leaks(), 0);
}

fn with_python(test: impl FnOnce(&mut Interpreter)) {
    using(Interpreter::builder(), test);
}

/// The last line of an exception's report.
fn failure<T>(outcome: Result<T>) -> String {
    let error = outcome.err().expect("it fails");
    let exception = error.exception().unwrap_or_else(|| panic!("{error:?}"));
    format!("{}: {}", exception.class, exception.message)
}
