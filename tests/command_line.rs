//! What `vm run` prints and how it exits, for good files, bad files and files as people save them.

use std::fs;
use std::process::Command;

struct Run {
    status: i32,
    out: String,
    /// With the temporary folder's path taken out.
    err: String,
}

fn vm(files: &[(&str, &[u8])], args: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, contents) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), contents).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_vm")).args(args).current_dir(&root).output().unwrap();
    let prefix = format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
    Run {
        status: output.status.code().expect("vm is never killed by a signal"),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap().replace(&prefix, ""),
    }
}

fn run(source: &[u8]) -> Run {
    vm(&[("main.src", source)], &["run", "main.src"])
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let sources: [&[u8]; 9] = [
        "if True:\n    café = 'é'\nprint(café, '''\n''' == '\\n')\n".as_bytes(),
        "\u{FEFF}if True:\n    café = 'é'\nprint(café, '''\n''' == '\\n')\n".as_bytes(),
        "if True:\r\n    café = 'é'\r\nprint(café, '''\r\n''' == '\\n')\r\n".as_bytes(),
        "if True:\r    café = 'é'\rprint(café, '''\r''' == '\\n')\r".as_bytes(),
        "if True:\n\tcafé = 'é'\nprint(café, True)".as_bytes(),
        "#!/usr/bin/env vm\ncafé = 'é'\nprint(cafe\u{301}, True)\n".as_bytes(),
        b"# -*- coding: latin-1 -*-\ncaf\xE9 = '\xE9'\nprint(caf\xE9, True)\n",
        b"#!/usr/bin/env vm\n# coding=cp1252\nprint('\xE9', '\x80' == '\\N{EURO SIGN}')\n",
        "\u{FEFF}# coding: utf-8\r\nprint('é', \\\r\n  True)  # done".as_bytes(),
    ];
    for source in sources {
        let run = run(source);
        assert_eq!((run.status, &*run.out, &*run.err), (0, "é True\n", ""), "{}", source.escape_ascii());
    }
    assert_eq!(run(b"").status, 0);
}

#[test]
fn files_that_cannot_be_python_get_a_message_that_names_the_cause() {
    let utf16: Vec<u8> = "\u{FEFF}print(1)\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 7] = [
        (&utf16, "encoded as UTF-16"),
        (&utf16[2..], "null bytes"),
        (b"x = 1\nprint('\xE9')\n", "Non-UTF-8 code starting with '\\xe9'"),
        (b"# coding: klingon\n", "unknown encoding: klingon"),
        ("print(“hi”)\n".as_bytes(), "invalid character '“' (U+201C)"),
        ("x =\u{A0}1\n".as_bytes(), "invalid non-printable character U+00A0"),
        (b"if 1:\n\tx = 1\n        y = 2\n", "TabError: inconsistent use of tabs and spaces in indentation"),
    ];
    for (source, cause) in cases {
        let run = run(source);
        assert!(run.status == 1 && run.err.contains(cause), "{cause}: {}", run.err);
    }
}

#[test]
fn an_uncaught_exception_shows_source_and_carets_after_earlier_output() {
    let run = run(b"print('kept')\ndef ratio(a, b):\n    return 1 + a / b\nprint(ratio(1, 0))\n");
    let expected = r#"Traceback (most recent call last):
  File "main.src", line 4, in <module>
    print(ratio(1, 0))
          ~~~~~^^^^^^
  File "main.src", line 3, in ratio
    return 1 + a / b
               ~~^~~
ZeroDivisionError: division by zero
"#;
    assert_eq!((run.status, &*run.out, &*run.err), (1, "kept\n", expected));
}

#[test]
fn a_syntax_error_shows_file_line_caret_and_cause() {
    let run = run(b"print('never')\nif x\n    pass\n");
    let expected = "  File \"main.src\", line 2\n    if x\n        ^\nSyntaxError: expected ':'\n";
    assert_eq!((run.status, &*run.out, &*run.err), (1, "", expected));
}

#[test]
fn unreadable_files_and_bad_usage_exit_with_2() {
    for (args, cause) in [
        (&["run", "absent.src"][..], "can't open file 'absent.src'"),
        (&["run", "folder"], "can't open file 'folder'"),
        (&["run"], "FILE"),
        (&["run", "--no-such-option", "x"], "--no-such-option"),
    ] {
        let run = vm(&[("folder/file", b"")], args);
        assert!(run.status == 2 && run.err.contains(cause), "{args:?}: {}", run.err);
    }
}

#[test]
fn the_script_gets_its_arguments_and_sets_the_status() {
    let run = vm(
        &[("main.py", b"import sys\nprint(sys.argv, __name__)\nsys.exit(7)")],
        &["run", "main.py", "a", "--help"],
    );
    assert_eq!((run.status, &*run.out), (7, "['main.py', 'a', '--help'] __main__\n"));
    let run = self::run(b"raise SystemExit('giving up')");
    assert_eq!((run.status, &*run.err), (1, "giving up\n"));
}

#[test]
fn endless_recursion_and_impossible_allocations_are_exceptions() {
    for (source, class) in [
        ("def f(): f()\nf()", "RecursionError"),
        ("[0] * 2**50", "MemoryError"),
        ("'x' * 2**50", "MemoryError"),
    ] {
        let run = run(source.as_bytes());
        assert!(
            run.status == 1 && run.err.lines().last().unwrap().starts_with(class),
            "{source}: {}",
            run.err
        );
    }
}

#[test]
fn globals_are_finalized_in_order_at_exit() {
    let source = b"class A:\n    def __del__(self): print('bye', self.n)\na = A(); a.n = 1\nb = A(); b.n = 2\nprint('end')";
    assert_eq!(run(source).out, "end\nbye 1\nbye 2\n");
}
