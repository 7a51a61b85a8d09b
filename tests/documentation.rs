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
            let run = Folder::with(&[]).run_with_input(&[], &input);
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
