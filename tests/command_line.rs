//! What `vm run` prints and how it exits, for good files, bad files and files as people save them.

mod binary;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use binary::{Folder, Run};

fn vm(files: &[(&str, &[u8])], args: &[&str]) -> Run {
    Folder::with(files).run(args)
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
fn whatever_can_see_the_end_of_an_object_sees_it_at_exit() {
    let sources = [
        "class Loud:\n    def __del__(self): print('seen')\nsys.kept = [Loud()]",
        "def run():\n    try: yield\n    finally: print('seen')\nkept = run()\nnext(kept)",
        "kept = set()\nsys.watcher = weakref.ref(kept, functools.partial(print, 'seen'))",
        "weakref.finalize(sys, print, 'seen')",
        "class A:\n    def m(self): pass\nkept = A()\nsys.watcher = weakref.WeakMethod(kept.m, functools.partial(print, 'seen'))",
        "kept = open(1, 'w', closefd=False)\nkept.write('seen')",
        "sys.stdout.buffer.write(b'seen')\nsys.stdout = None",
    ];
    for source in sources {
        let run = run(format!("import functools, sys, weakref\n{source}").as_bytes());
        assert_eq!(
            (run.status, run.out.split_whitespace().next(), &*run.err),
            (0, Some("seen"), ""),
            "{source}"
        );
    }
}

#[test]
fn a_multiprocessing_finalizer_without_a_priority_is_not_called_at_exit() {
    let run =
        run(b"from multiprocessing.util import Finalize\nkept = set()\nFinalize(kept, print, ['seen'])");
    assert_eq!((run.status, &*run.out, &*run.err), (0, "", ""));
}

#[test]
fn globals_are_finalized_in_order_at_exit() {
    let source = b"class A:\n    def __del__(self): print('bye', self.n)\na = A(); a.n = 1\nb = A(); b.n = 2\nprint('end')";
    assert_eq!(run(source).out, "end\nbye 1\nbye 2\n");
}

#[test]
fn a_program_can_be_a_file_a_command_a_module_or_standard_input() {
    const SHOW: &str = "import sys; print(__name__, __package__, [word.split('/')[-1] for word in sys.argv])";
    let folder = Folder::with(&[
        ("tool.py", SHOW.as_bytes()),
        ("pack/__init__.py", b""),
        ("pack/__main__.py", SHOW.as_bytes()),
    ]);
    for (args, expected) in [
        (&["tool.py", "-i", "run"][..], "__main__ None ['tool.py', '-i', 'run']\n"),
        (&["-c", SHOW, "-B", "x"], "__main__ None ['-c', '-B', 'x']\n"),
        (&["-m", "tool", "--help"], "__main__  ['tool.py', '--help']\n"),
        (&["-m", "pack"], "__main__ pack ['__main__.py']\n"),
        (&["run", "-", "x"], "__main__ None ['-', 'x']\n"),
    ] {
        let run = folder.run_with_input(args, SHOW);
        assert_eq!((run.status, &*run.out), (0, expected), "{}", run.err);
    }
    let run = folder.run(&["-m", "absent"]);
    assert!(run.status == 1 && run.err.contains("No module named absent"));
}

#[test]
fn check_reports_every_file_and_runs_none() {
    let files: &[(&str, &[u8])] =
        &[("good.src", b"print('ran')"), ("bad.src", b"x = (\n"), ("worse.src", b"return")];
    let run = vm(files, &["check", "good.src"]);
    assert_eq!((run.status, &*run.out, &*run.err), (0, "", ""));
    let run = vm(files, &["check", "bad.src", "good.src", "worse.src"]);
    assert!(
        run.status == 1
            && run.err.contains("'(' was never closed")
            && run.err.contains("'return' outside function")
    );
    assert_eq!(vm(files, &["check", "bad.src", "absent.src"]).status, 2);
}

#[test]
fn help_and_version_are_printed() {
    let help = vm(&[], &["--help"]).out;
    assert!(["run", "repl", "check", "compile", "dis", "-c", "-m"].iter().all(|word| help.contains(word)));
    assert!(vm(&[], &["--version"]).out.starts_with(concat!("vm ", env!("CARGO_PKG_VERSION"))));
}

#[test]
fn pythonpath_comes_after_the_scripts_folder() {
    let folder = Folder::with(&[
        ("app/main.py", b"import a, b"),
        ("app/a.py", b"print('app a')"),
        ("lib/a.py", b"print('lib a')"),
        ("lib/b.py", b"print('lib b')"),
    ]);
    let run = folder.finish(folder.command(&["app/main.py"]).env("PYTHONPATH", "lib"), "");
    assert_eq!(run.out, "app a\nlib b\n");
}

#[test]
fn statistics_count_live_objects_by_type() {
    let source = "import gc\nclass Brick: pass\nwall = [Brick() for _ in range(1234)]\ngc.collect()";
    let run = vm(&[("main.src", source.as_bytes())], &["run", "--stats", "main.src"]);
    let bricks = run.err.lines().find(|line| line.starts_with("Brick")).unwrap();
    assert_eq!(bricks.split_whitespace().nth(1), Some("1234"));
    assert!(run.out.is_empty() && run.err.contains("interned strings: ") && run.err.contains("and 1 full"));
}

#[test]
fn a_scripts_own_excepthook_gets_the_exception() {
    let run = run(b"import sys\nsys.excepthook = lambda *info: print('hooked', info[1])\nraise KeyError(1)");
    assert_eq!((run.status, &*run.out, &*run.err), (1, "hooked 1\n", ""));
}

#[test]
fn tracebacks_suggest_near_names() {
    assert!(
        run(b"pritn(1)").err.ends_with("NameError: name 'pritn' is not defined. Did you mean: 'print'?\n")
    );
}

#[cfg(unix)]
#[test]
fn what_is_printed_to_a_closed_stream_does_not_end_up_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let source = "with open('kept', 'w') as file: print('stray', flush=True); file.write('own')";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#""$0" -c "$1" <&- >&- 2>&-"#, env!("CARGO_BIN_EXE_vm"), source]);
    assert!(shell.current_dir(&folder).status().unwrap().success());
    assert_eq!(std::fs::read_to_string(folder.path().join("kept")).unwrap(), "own");
}

#[test]
fn output_into_a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[]);
    let mut child = folder.command(&["-c", "while True: print('y')"]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(141), ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_raises_keyboard_interrupt_in_a_loop_a_sleep_and_a_read() {
    let folder = Folder::with(&[]);
    for waiting in ["while True: pass", "__import__('time').sleep(60)", "input()"] {
        let source =
            format!("try:\n    print('ready', flush=True)\n    {waiting}\nfinally:\n    print('cleaned up')");
        let mut child = folder.command(&["-c", &source]).stdin(Stdio::piped()).spawn().unwrap();
        let (_held_open, mut lines) =
            (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()).lines());
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(lines.next().unwrap().unwrap(), "cleaned up");
        let output = child.wait_with_output().unwrap();
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&output.status), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).ends_with("KeyboardInterrupt\n"));
    }
}
