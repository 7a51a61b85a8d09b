//! Each `tests/tracebacks/NAME.src` must write to standard error what CPython does, which is in `NAME.err`.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path};
use std::process::Command;

#[test]
fn errors_and_warnings_are_printed_as_cpython_prints_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/tracebacks").canonicalize().unwrap();
    let prefix = format!("{}{MAIN_SEPARATOR}", folder.display());
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "src")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let mut vm = Command::new(env!("CARGO_BIN_EXE_vm"));
        let output = vm.arg("run").arg(&script).env_remove("FORCE_COLOR").output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap().replace(&prefix, "");
        let expected = fs::read_to_string(script.with_extension("err")).unwrap();
        assert_eq!(printed, expected, "{}", script.display());
    }
}
