//! The `vm` crate, used as a host uses it.

mod agents;
mod bounds;
mod classes;
#[cfg(all(feature = "sqlite", target_os = "linux"))]
mod databases;
mod durable;
mod extending;
mod folders;
mod footprint;
mod halts;
mod lending;
mod limits;
mod metering;
mod pausing;
mod sandbox;
mod signatures;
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

fn printed(python: &Interpreter, source: &str) -> String {
    python.exec(source).unwrap_or_else(|error| panic!("{error}"));
    python.take_stdout()
}

fn on_one_core<T>(future: impl Future<Output = T> + Send) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(future)
}

/// The last line of an exception's report.
fn failure<T>(outcome: Result<T>) -> String {
    let error = outcome.err().expect("it fails");
    let exception = error.exception().unwrap_or_else(|| panic!("{error:?}"));
    format!("{}: {}", exception.class, exception.message)
}
