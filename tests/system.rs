//! Runs each `NAME.src` under `tests/system` through the binary, in a folder of its own, where it owns the process.
//! `NAME.out` holds CPython 3.14's output.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};

fn check(script: &Path) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_vm"));
    command.args(["-B", "--timeout", "120"]).arg(script).current_dir(&folder).stdin(Stdio::null());
    // A signal for the script's process group must not reach the test's.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let output = command.output()?;
    let [printed, complaints] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let expected = fs::read_to_string(script.with_extension("out"))?;
    if output.status.success() && printed == expected {
        return Ok(());
    }
    let difference = printed.lines().zip(expected.lines()).find(|(got, wanted)| got != wanted);
    Err(format!("{}\n(got, expected): {difference:?}\n{printed}\n{complaints}", output.status).into())
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/system");
    let entries = fs::read_dir(root).expect("the folder of scripts is readable").flatten();
    let mut outputs = Vec::from_iter(entries.map(|entry| entry.path()));
    outputs.retain(|path| path.extension().is_some_and(|ending| ending == "out"));
    outputs.sort();
    let trials = outputs.into_iter().map(|output| {
        let name = output.file_stem().unwrap_or_default().display().to_string();
        Trial::test(name, move || check(&output.with_extension("src")))
            .with_ignored_flag(!cfg!(target_os = "linux"))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
