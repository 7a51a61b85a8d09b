//! What a script writes reaches its file, however the script ends.

use std::fs;
use std::process::{Command, Output};

/// Runs `source` in a new folder, and also returns what it left in the file `out`.
fn run(options: &[&str], source: &str) -> (Output, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_vm"));
    let output = command.current_dir(&folder).args(options).args(["-c", source]).output().unwrap();
    (output, fs::read_to_string(folder.path().join("out")).unwrap_or_default())
}

#[test]
fn a_file_that_is_never_closed_is_flushed() {
    for ending in [
        "pass",
        "raise ValueError",
        "import sys; sys.kept = file",
        "import atexit; atexit.register(id, file)",
        "cycle = [file]; cycle.append(cycle); del file, cycle; import gc; gc.collect()",
        "while True: pass",
    ] {
        let source = format!("file = open('out', 'w'); file.write('kept')\n{ending}");
        assert_eq!(run(&["--fuel", "1000000"], &source).1, "kept", "{ending}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_at_exit_is_reported() {
    let (output, _) = run(&[], "file = open('/dev/full', 'w'); file.write('lost')");
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left on device"));
}

#[test]
fn in_the_sandbox_descriptors_name_only_what_the_script_opened() {
    let source =
        "import os\nfor fd in range(3, 64):\n try: os.fstat(fd)\n except OSError: continue\n print(fd)";
    let (output, _) = run(&["--sandbox"], source);
    assert!(output.status.success() && output.stdout.is_empty());
}

#[test]
fn a_finalizer_may_need_the_standard_streams_after_they_are_gone() {
    let (output, _) =
        run(&[], "import sys\nasync def work(): pass\nsys.kept = [work()]\nsys.kept.append(sys.kept)");
    assert!(output.status.success(), "{output:?}");
}
