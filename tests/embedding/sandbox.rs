//! A script reaches what it is granted, and nothing else.

use std::fs;

use vm::Interpreter;

use crate::{failure, using, with_python};

#[test]
fn nothing_is_granted_by_default() {
    with_python(|python| {
        python.exec("import os, sys, time").unwrap();
        for attempt in [
            "open('Cargo.toml')",
            "os.listdir()",
            "os.getcwd()",
            "os.urandom(1)",
            "time.time()",
            "time.sleep(1)",
        ] {
            assert!(failure(python.exec(attempt)).starts_with("PermissionError"), "{attempt}");
        }
        assert!(failure(python.exec("open(7)")).starts_with("OSError"));
        assert_eq!(
            python
                .eval::<(usize, usize, String)>("len(os.environ), len(sys.path), sys.stdin.read()")
                .unwrap(),
            (0, 0, String::new())
        );
    });
}

#[cfg(unix)]
#[test]
fn no_path_leads_out_of_a_granted_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let at = |name: &str| scratch.path().join(name);
    for folder in ["read/inner", "write", "write-not"] {
        fs::create_dir_all(at(folder)).unwrap();
    }
    for (name, text) in [("secret", "hidden"), ("read/data", "open"), ("read/tool.py", "ANSWER = 42")] {
        fs::write(at(name), text).unwrap();
    }
    for (target, link) in [
        (at("secret"), "read/absolute"),
        ("../secret".into(), "write/relative"),
        ("..".into(), "write/up"),
        ("../data".into(), "read/inner/near"),
    ] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    using(
        Interpreter::builder().import_from(at("read")).allow_write(at("write")).env("MODE", "test"),
        |python| {
            python.set("root", scratch.path().to_str()).unwrap();
            python.exec("import os, tool; os.chdir(root + '/write')").unwrap();
            for attempt in [
                "open('../secret')",
                "open(root + '/read/inner/../../secret')",
                "open(root + '/read/absolute')",
                "open('relative')",
                "open('relative', 'w')",
                "open('up/secret')",
                "open('up/new', 'w')",
                "open('../write-not/new', 'w')",
                "open('../read/data', 'r+')",
                "os.stat('relative')",
                "os.listdir('..')",
                "os.chdir('up')",
                "os.chmod('relative', 0o777)",
                "os.utime('relative', (0, 0))",
                "os.remove('../read/data')",
                "os.mkdir('../read/new')",
                "os.rename('../read/data', 'mine')",
                "os.link('../read/data', 'mine')",
                "os.symlink('../secret', 'mine')",
            ] {
                assert!(failure(python.exec(attempt)).starts_with("PermissionError"), "{attempt}");
            }
            let source = "os.makedirs('a/b'); open('a/b/new', 'w').write(open('../read/inner/near').read()); os.rename('a/b/new', 'a/../moved')";
            python.exec(source).unwrap();
            assert_eq!(
                python.eval::<String>("f'{tool.ANSWER} {dict(os.environ)}'").unwrap(),
                "42 {'MODE': 'test'}"
            );
            assert!(failure(python.exec("open('absent')")).starts_with("FileNotFoundError"));
            assert!(
                failure(python.exec("[open('moved') for _ in range(1000)]")).contains("Too many open files")
            );
        },
    );
    assert_eq!(
        ["write/moved", "secret"].map(|name| fs::read_to_string(at(name)).unwrap()),
        ["open", "hidden"]
    );
    assert!(!at("read/__pycache__").exists() && std::env::current_dir().unwrap() != at("write"));
}
