//! Each fixed bound in docs/limits.md, at its edge.

use vm::{Interpreter, Limits, Serde};

use crate::{failure, using};

/// With enough native stack that no other bound is met first.
fn with_deep_stack(test: impl FnOnce(&mut Interpreter) + Send + 'static) {
    let limits = Limits { memory: None, native_stack: 250 << 20, ..Limits::default() };
    let run = move || using(Interpreter::builder().limits(limits).allow_clock(), test);
    std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap();
}

const HELPERS: &str = r#"
import sys, time
def run(source): exec(source, {})
def indented(n, line): return "".join(" " * depth + line + "\n" for depth in range(n)) + " " * n + "pass\n"
def nest(n, wrap, inner):
    for _ in range(n): inner = wrap(inner)
    return inner
def descend(n): return n and descend(n - 1)
def constant(value): return descend.__code__.replace(co_consts=(*descend.__code__.co_consts, value))
"#;

/// A statement about `n`, the largest `n` that it takes, and how it refuses the next.
const EDGES: &[(&str, i64, &str)] = &[
    ("run('[' * n + ']' * n)", 200, "SyntaxError: too many nested parentheses"),
    ("run(indented(n, 'if 1:'))", 99, "IndentationError: too many levels of indentation"),
    ("run(indented(n, 'for x in ():'))", 64, "SyntaxError: too many statically nested blocks"),
    ("run('lambda: ' * n + '0')", 499, "SyntaxError: too many"),
    (
        "run(nest(n, lambda inner: 'f\"{' + inner + '}\"', '0'))",
        149,
        "SyntaxError: too many nested f-strings",
    ),
    ("run('1' * n)", 4300, "SyntaxError: Exceeds the limit (4300 digits)"),
    (
        "run('match [0] * %d:\\n case [%s]: pass' % (n, '0, ' * n))",
        31_998,
        "SystemError: '<module>' cannot be run",
    ),
    ("descend(n - 2)", 1000, "RecursionError"),
    ("constant(nest(n, lambda inner: (inner,), 0))", 600, "ValueError"),
    ("int('1' * n)", 4300, "ValueError: Exceeds the limit (4300 digits)"),
    ("str(10 ** n - 1)", 4300, "ValueError: Exceeds the limit (4300 digits)"),
    ("time.mktime((n, 1, 1, 0, 0, 0, 0, 1, 0))", i32::MAX as i64, "OverflowError"),
];

#[test]
fn each_bound_is_reached_and_the_next_step_is_refused() {
    with_deep_stack(|python| {
        python.exec(HELPERS).unwrap();
        let wrong = EDGES.iter().filter_map(|&(statement, edge, refusal)| {
            let outcomes = [edge, edge + 1].map(|n| {
                python.exec(format!("n = {n}\n{statement}")).map_err(|error| failure::<()>(Err(error)))
            });
            let is_right = matches!(&outcomes, [Ok(()), Err(refused)] if refused.starts_with(refusal));
            (!is_right).then(|| format!("{statement}: {outcomes:?}"))
        });
        assert_eq!(Vec::from_iter(wrong), [""; 0]);
    });
}

/// Reaching these takes gigabytes, so only their refusal is tested, which must come before any is taken.
#[test]
fn the_bounds_on_size_are_refused_at_once() {
    with_deep_stack(|python| {
        python.exec(HELPERS).unwrap();
        for too_large in ["'a' * 2**32", "bytes(2**32)", "[0] * 2**32"] {
            assert!(failure(python.exec(too_large)).starts_with("MemoryError"), "{too_large}");
        }
        assert!(failure(python.exec("constant((bytes(1 << 20),) * 256)")).starts_with("ValueError"));
        python.exec("constant((bytes(1 << 20),) * 255)").unwrap();

        let folder = tempfile::tempdir().unwrap();
        std::fs::File::create(folder.path().join("huge.py")).unwrap().set_len((1 << 30) + 1).unwrap();
        let reader = Interpreter::builder().import_from(folder.path()).build().unwrap();
        assert!(failure(reader.exec("import huge")).contains("too large"));
    });
}

#[test]
fn copies_of_finally_blocks_are_bounded() {
    with_deep_stack(|python| {
        let nested = "def nested(n): return ''.join(f'{\" \" * d}try: pass\\n{\" \" * d}finally:\\n' for d in range(n)) + ' ' * n + 'pass'";
        python.exec(nested).unwrap();
        python.exec("exec(nested(12))").unwrap();
        assert!(failure(python.exec("exec(nested(20))")).starts_with("SyntaxError"));
    });
}

#[test]
fn other_nesting_is_bounded_by_the_native_stack() {
    using(Interpreter::builder(), |python| {
        python.exec("x = 1; eval('- ' * 20 + 'x'); eval('x' + ' + x' * 20_000)").unwrap();
        assert!(failure(python.exec("eval('- ' * 100_000 + 'x')")).starts_with("RecursionError"));
    });
}

#[test]
fn a_value_for_serde_nests_128_deep() {
    #[derive(serde::Deserialize)]
    #[serde(transparent)]
    #[allow(dead_code)]
    struct Nest(Vec<Nest>);

    with_deep_stack(|python| {
        python.exec(HELPERS).unwrap();
        let nested =
            |depth: usize| python.eval::<Serde<Nest>>(format!("nest({}, lambda it: [it], [])", depth));
        assert!(nested(128).is_ok());
        assert!(failure(nested(129)).starts_with("RecursionError"));
    });
}

#[test]
fn a_report_has_the_innermost_frames_and_skips_to_its_last_message() {
    with_deep_stack(|python| {
        python.exec("import sys; sys.setrecursionlimit(9999)\ndef even(n): return odd(n - 1) if n else 1 / 0\ndef odd(n): return even(n - 1) if n else 1 / 0").unwrap();
        for (calls, shown) in [(998, 999), (999, 1000), (1000, 1000)] {
            let report = python.exec(format!("even({})", calls - 1)).unwrap_err().to_string();
            assert_eq!(report.matches("  File ").count(), shown);
        }
        for (megabytes, is_cut) in [(7, false), (10, true)] {
            let source = format!(
                "error = None\nfor _ in range({megabytes}): cause, error = error, KeyError('k' * 2**20); error.__cause__ = cause\nraise OSError('last') from error"
            );
            let report = python.exec(source).unwrap_err().to_string();
            assert!(report.contains("the report is too long") == is_cut && report.ends_with("OSError: last"));
        }
    });
}
