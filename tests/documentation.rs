//! The manual's examples do what it says they do.

mod binary;

use std::fs;
use std::path::Path;

use binary::Folder;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

/// Each `pycon` block is one session: lines after a prompt are typed, and the rest are printed.
#[test]
fn sessions_at_the_prompt_print_what_the_manual_shows() {
    for page in ["docs/object-model.md", "docs/command-line.md", "docs/bytecode.md"] {
        let text = read(page);
        let sessions: Vec<&str> =
            text.split("```pycon\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!sessions.is_empty(), "{page}");
        for session in sessions {
            let (typed, printed): (Vec<&str>, Vec<&str>) =
                session.lines().partition(|line| line.starts_with(">>>") || line.starts_with("..."));
            let input: String =
                typed.iter().flat_map(|line| [line.get(4..).unwrap_or_default(), "\n"]).collect();
            let run = Folder::with(&[]).run_with_input(&["repl"], &input);
            assert_eq!((run.out.lines().collect::<Vec<_>>(), &*run.err), (printed, ""), "{page}:\n{session}");
        }
    }
}

#[test]
fn the_readmes_example_prints_what_it_shows() {
    let run =
        Folder::with(&[("tour.src", read("scripts/examples/tour.src").as_bytes())]).run(&["run", "tour.src"]);
    assert!(
        run.status == 0 && read("README.md").contains(&format!("```text\n{}```", run.out)),
        "{}{}",
        run.out,
        run.err
    );
}

/// The first column of the library page's tables.
fn listed_modules() -> Vec<String> {
    let page = read("docs/library.md");
    page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

/// Each in an interpreter of its own that is granted nothing, so none leans on another or on the host.
#[test]
fn every_listed_module_imports() {
    let page = read("docs/library.md");
    for module in listed_modules() {
        // The page marks those that only a script that owns the process has.
        if page.contains(&format!("| `{module}` \\*")) {
            let run = Folder::with(&[]).run(&["-c", &format!("import {module}")]);
            assert!(run.status == 0 || !cfg!(target_os = "linux"), "{}", run.err);
            continue;
        }
        // An unoptimised build needs more stack for each nested import.
        let limits = vm::Limits { native_stack: 1 << 20, ..vm::Limits::default() };
        let python = vm::Interpreter::builder().limits(limits).build().unwrap();
        python.exec(format!("import {module}")).unwrap_or_else(|error| panic!("{module}: {error}"));
    }
}

#[test]
fn every_public_module_is_listed() {
    let listed = listed_modules();
    let run = Folder::with(&[]).run(&["run", "-c", "import sys; print(*sys.stdlib_module_names)"]);
    assert!(run.out.contains("dataclasses"), "{}", run.err);
    let is_listed = |name: &&str| listed.iter().any(|module| module.split('.').next() == Some(name));
    let is_public = |name: &&str| !name.starts_with('_') || name.ends_with("__");
    let missing: Vec<&str> =
        run.out.split_whitespace().filter(is_public).filter(|name| !is_listed(name)).collect();
    assert!(missing.is_empty(), "docs/library.md lacks {missing:?}");
}
