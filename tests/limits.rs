//! Fuel, deadlines, memory and the native stack hold whatever a script does.

mod support;

use std::time::{Duration, Instant};

use vm::{Error, Halt, Interpreter, Limits};

fn run(limits: Limits, source: &str) -> (Result<(), Error>, String) {
    support::on_big_stack(|| {
        let (mut interpreter, output) = support::interpreter(limits);
        let outcome = interpreter.exec(source);
        assert_eq!(interpreter.count_leaks(), 0, "after {source:?}");
        (outcome, output.text())
    })
}

fn with_fuel(fuel: u64) -> Limits {
    Limits { fuel: Some(fuel), ..support::roomy_limits() }
}

#[test]
fn running_out_of_fuel_cannot_be_caught_and_loses_no_output() {
    let source = "print('before')\ntry:\n    while True: pass\nexcept BaseException: print('caught')\nfinally: print('finally')";
    let (outcome, printed) = run(with_fuel(50_000), source);
    assert!(matches!(outcome, Err(Error::Limit(Halt::Fuel))));
    assert_eq!(printed, "before\n");
}

#[test]
fn fuel_is_charged_inside_calls_generators_and_built_ins() {
    for source in [
        "def f(n): return n and f(n - 1) + f(n - 1)\nf(100)",
        "def g():\n    while True: yield\nfor _ in g(): pass",
        "import itertools; sum(itertools.count())",
        "max(iter(int, 1))",
        "t = ()\nfor _ in range(100): t = (t, t)\nhash(t)",
    ] {
        assert!(matches!(run(with_fuel(100_000), source).0, Err(Error::Limit(Halt::Fuel))), "{source}");
    }
}

#[test]
fn the_same_fuel_goes_equally_far_on_every_run() {
    let source = "import itertools\nfor n in itertools.count():\n    if n % 100 == 0: print(n, [[] for _ in range(500)] and '')";
    let printed = run(with_fuel(300_000), source).1;
    assert!(printed.lines().count() > 100);
    assert_eq!(printed, run(with_fuel(300_000), source).1);
}

#[test]
fn a_deadline_stops_an_endless_loop() {
    let limits =
        Limits { deadline: Some(Instant::now() + Duration::from_millis(50)), ..support::roomy_limits() };
    assert!(matches!(run(limits, "while True: pass").0, Err(Error::Limit(Halt::Deadline))));
}

#[test]
fn going_over_the_memory_limit_is_a_memory_error_that_can_be_recovered_from() {
    for growth in [
        "x.append([len(x)])",
        "x.append(str(len(x)) * 99)",
        "x.append({len(x): 0})",
        "x.append(7 ** 9999 + len(x))",
    ] {
        let source = format!(
            "x = []\ntry:\n    while True: {growth}\nexcept MemoryError:\n    del x\n    print('recovered')"
        );
        let (outcome, printed) = run(Limits { memory: 4 << 20, ..support::roomy_limits() }, &source);
        assert!(outcome.is_ok(), "{growth}: {outcome:?}");
        assert_eq!(printed, "recovered\n");
    }
}

#[test]
fn dead_cycles_do_not_use_up_the_memory_limit() {
    let source = "for _ in range(100_000):\n    x = [bytes(200)]\n    x.append(x)";
    assert!(run(Limits { memory: 2 << 20, ..support::roomy_limits() }, source).0.is_ok());
}

#[test]
fn native_recursion_stays_inside_a_small_stack() {
    let source = "
import sys
sys.setrecursionlimit(10**6)
class Deep:
    def __repr__(self): return repr([self])
    def __hash__(self): return hash((self,))
for attempt in (lambda: repr(Deep()), lambda: {Deep()}, lambda: eval('-' * 50000 + 'x')):
    try: attempt()
    except RecursionError: pass
    else: raise AssertionError
";
    let small = std::thread::Builder::new().stack_size(512 << 10);
    small.spawn(|| Interpreter::new().unwrap().exec(source).unwrap()).unwrap().join().unwrap();
}

#[test]
fn an_interpreter_has_no_files_unless_its_host_grants_them() {
    let outcome = Interpreter::new().unwrap().exec("open('Cargo.toml')");
    assert!(matches!(outcome, Err(Error::Exception { class, .. }) if class == "PermissionError"));
}
