//! Runs every `NAME.src` under `tests/cases` that has a `NAME.out` beside it, holding CPython 3.14's output.
//!
//! Each runs twice, the second time with the collector firing constantly and every cache hit checked, and may leak nothing.
//! A script that counts collections cannot run in that mode, and says `# collector: normal` on its first line.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use vm::{Interpreter, Limits};

const STACK_SIZE: usize = 16 << 20;

fn find_scripts(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).expect("the folder of cases is readable") {
        let path = entry.expect("the folder of cases is readable").path();
        if path.is_dir() {
            find_scripts(&path, found);
        } else if path.extension().is_some_and(|it| it == "out") {
            found.push(path.with_extension("src"));
        }
    }
}

fn check(script: &Path, collects_constantly: bool) -> Result<(), Failed> {
    let expected = fs::read(script.with_extension("out"))?;
    let output = tempfile::NamedTempFile::new()?;
    let limits = Limits { memory: None, native_stack: STACK_SIZE - (1 << 20), ..Limits::default() };
    let builder = Interpreter::builder().limits(limits).allow_everything().buffer_output();
    let mut interpreter = builder.stdout(output.reopen()?).build()?;
    if collects_constantly {
        interpreter.collect_constantly();
    }
    let outcome = interpreter.run(vm::Program::File(script), &[""; 0]);
    let leaks = interpreter.count_leaks();
    outcome.map_err(|error| error.to_string())?;

    let (printed, expected) = (fs::read_to_string(output)?, String::from_utf8_lossy(&expected));
    let (mut got, mut wanted) = (printed.split_inclusive('\n'), expected.split_inclusive('\n'));
    for number in 1.. {
        match (got.next(), wanted.next()) {
            (None, None) => break,
            (got, wanted) if got == wanted => {}
            (got, wanted) => {
                return Err(format!("line {number}:\n     got {got:?}\nexpected {wanted:?}").into());
            }
        }
    }
    if leaks > 0 { Err(format!("{leaks} allocations leaked").into()) } else { Ok(()) }
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/cases")
        .canonicalize()
        .expect("the cases exist");
    let mut scripts = Vec::new();
    find_scripts(&root, &mut scripts);
    scripts.sort();
    let mut trials = Vec::new();
    for script in scripts {
        let name = script.strip_prefix(&root).unwrap_or(&script).with_extension("").display().to_string();
        let is_heavy = fs::read(&script).is_ok_and(|source| source.starts_with(b"# collector: normal"));
        for (suffix, collects_constantly) in [("", false), (" (constant collection)", true)] {
            if !(collects_constantly && is_heavy) {
                let script = script.clone();
                let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
                let run = move || {
                    thread
                        .spawn(move || check(&script, collects_constantly))?
                        .join()
                        .map_err(|_| "it panicked")?
                };
                trials.push(Trial::test(format!("{name}{suffix}"), run));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
