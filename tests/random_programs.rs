//! Runs random programs in the stress mode, where a stale cache or wrongly lowered code panics.
//!
//! scripts/compare_random_programs.py also compares their output with CPython's.

use vm::Interpreter;

const SEEDS: std::ops::Range<u32> = 0..60;

#[test]
fn random_programs_keep_their_caches_current_and_leak_nothing() {
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts");
    let writer = Interpreter::builder().import_from(scripts).build().unwrap();
    writer.exec("from random_programs import PRELUDE, program").unwrap();
    for seed in SEEDS {
        let source: String = writer.eval(format!("PRELUDE + '\\n' + program({seed})")).unwrap();
        let mut python = Interpreter::builder().fuel_limit(1_000_000).build().unwrap();
        python.collect_constantly();
        // Many end in an exception of their own, and a few do not compile.
        let outcome = python.exec(&*source);
        assert!(
            !outcome.is_err_and(|error| error.exception().is_some_and(|it| it.class == "SystemError")),
            "{seed}"
        );
        assert_eq!(python.count_leaks(), 0, "seed {seed}");
    }
}

/// Turns tracing on and off in the middle of whatever is running, whenever the program prints or the collector runs.
const FLICKER: &str = "
import gc, sys
printed = []
def tracer(frame, event, arg):
    return tracer
def flicker(*_):
    if is_traced:
        sys.settrace(None if sys.gettrace() else tracer)
def print(*values):
    printed.append(' '.join(map(str, values)))
    flicker()
gc.callbacks.append(lambda phase, _: phase == 'start' and flicker())
";

#[test]
fn random_programs_print_the_same_while_tracing_comes_and_goes() {
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts");
    let writer = Interpreter::builder().import_from(scripts).build().unwrap();
    writer.exec("from random_programs import PRELUDE, program").unwrap();
    for seed in SEEDS.step_by(2) {
        let source: String = writer.eval(format!("PRELUDE + '\\n' + program({seed})")).unwrap();
        let [plain, traced] = ["False", "True"].map(|is_traced| {
            let mut python = Interpreter::builder().build().unwrap();
            python.exec(format!("is_traced = {is_traced}{FLICKER}")).unwrap();
            python.collect_constantly();
            let failure =
                python.exec(&*source).err().and_then(|error| Some(error.exception()?.class.clone()));
            let printed: Vec<String> = python.eval("printed").unwrap();
            assert_eq!(python.count_leaks(), 0, "seed {seed}");
            (printed, failure)
        });
        assert_eq!(plain, traced, "seed {seed}");
    }
}
