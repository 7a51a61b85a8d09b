//! The command line's limits and sandbox.

mod binary;

use binary::Folder;

#[test]
fn a_limit_says_which_it_was_and_where_and_exits_3() {
    let script = b"print('before')\ndef grow(items):\n    while True: items.append(str(len(items) % 9) * 50)\ntry: grow([])\nfinally: print('after')";
    let folder = Folder::with(&[("grow.src", script)]);
    for (option, value, limit) in
        [("--timeout", "0.3", "time"), ("--max-memory", "8MB", "memory"), ("--fuel", "9000", "fuel")]
    {
        let run = folder.run(&["run", option, value, "grow.src"]);
        let message = format!("vm: the {limit} limit was reached at \"grow.src\", line 3, in grow\n");
        assert_eq!((run.status, &*run.out, run.err), (3, "before\n", message));
    }
}

#[test]
fn limits_hold_in_sleeps_finalizers_and_exit_functions() {
    for source in [
        "import time; time.sleep(1000)",
        "class A:\n    def __del__(self):\n        while True: pass\na = A()",
        "import atexit; atexit.register(sum, iter(int, 1))",
        "class E(Exception):\n    def __str__(self):\n        while True: pass\nraise E",
    ] {
        let run = Folder::with(&[]).run(&["--timeout", "0.2", "-c", source]);
        assert!(run.status == 3 && run.err.contains("time limit"), "{source}: {}", run.err);
    }
}

#[test]
fn what_was_written_to_a_file_survives_a_limit() {
    let folder = Folder::with(&[]);
    let source = "log = open('log', 'w'); log.write('kept' * 500)\nwhile True: pass";
    assert_eq!(folder.run(&["--fuel", "5000", "-c", source]).status, 3);
    assert_eq!(folder.read("log"), b"kept".repeat(500));
}

#[test]
fn nonsensical_limits_are_bad_usage() {
    for option in ["--timeout=-1", "--timeout=nan", "--max-memory=lots", "--fuel=1.5", "--allow-read=missing"]
    {
        let run = Folder::with(&[]).run(&[option, "-c", "print(1)"]);
        assert!(run.status == 2 && run.out.is_empty() && !run.err.is_empty(), "{option}: {}", run.err);
    }
}

#[test]
fn the_sandbox_grants_only_the_folders_named() {
    let script = b"import os
def attempt(action):
    try: return action()
    except (PermissionError, ImportError) as error: return type(error).__name__
print(attempt(lambda: open('in/data').read()), attempt(lambda: open('out/new', 'w').write('x')))
print(attempt(lambda: open('in/data', 'w')), attempt(lambda: __import__('neighbour')), len(os.environ))";
    let folder =
        Folder::with(&[("main.src", script), ("neighbour.py", b""), ("in/data", b"text"), ("out/old", b"")]);
    let refusals = "PermissionError ModuleNotFoundError 0\n";
    assert_eq!(
        folder.run(&["run", "--sandbox", "main.src"]).out,
        format!("PermissionError PermissionError\n{refusals}")
    );
    let granted = folder.run(&["run", "--sandbox", "--allow-read", "in", "--allow-write", "out", "main.src"]);
    assert_eq!((granted.out, folder.read("out/new")), (format!("text 1\n{refusals}"), b"x".to_vec()));
}
