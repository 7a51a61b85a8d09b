//! `vm` in the place of `python`: its flags, its variables, what it can run, and virtual environments.
#![cfg(target_os = "linux")]

mod binary;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use binary::{Folder, Run};

fn with_variables(variables: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = Folder::with(&[]);
    folder.finish(folder.command(args).envs(variables.iter().copied()), "")
}

fn printed(run: Run) -> String {
    assert_eq!((run.status, &*run.err), (0, ""), "{}", run.out);
    run.out
}

/// Runs a program that is in the folder, from there.
fn start(folder: &Folder, program: &str, args: &[&str]) -> Run {
    let mut command = Command::new(folder.path(program));
    command.args(args).env_clear().current_dir(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    folder.finish(&mut command, "")
}

#[test]
fn flags_combine_and_the_rest_belongs_to_the_script() {
    let show = "import sys; f = sys.flags; print(f.optimize, f.isolated, f.no_site, __debug__, sys.argv, sys._xoptions)";
    let run = with_variables(&[], &["-OOI", "-Xa=1", "-W", "ignore", "-Sc", show, "-i", "--timeout"]);
    assert_eq!(printed(run), "2 1 1 False ['-c', '-i', '--timeout'] {'a': '1'}\n");
    assert_eq!(printed(with_variables(&[], &["-V"])), "Python 3.14.0\n");
    assert_eq!(printed(with_variables(&[], &["-c", "\n  if 1:\n    print(1)\n"])), "1\n");
    let folder = Folder::with(&[("job.py", b"rem not Python\nassert 0\ndef f(): 'text'\nprint(f.__doc__)")]);
    assert_eq!(printed(folder.run(&["-xO", "job.py"])), "text\n");
    assert_eq!(printed(folder.run(&["-x", "-OO", "--", "job.py"])), "None\n");
    assert!(with_variables(&[], &["-bb", "-c", "b'a' == 'a'"]).err.ends_with("between bytes and string\n"));
    assert!(with_variables(&[], &["-b", "-c", "str(b'a')"]).err.contains("BytesWarning: str() on a bytes"));
}

#[test]
fn variables_act_unless_they_are_ignored() {
    let optimised = [("PYTHONOPTIMIZE", "1")];
    assert_eq!(printed(with_variables(&optimised, &["-c", "print(__debug__)"])), "False\n");
    assert_eq!(printed(with_variables(&optimised, &["-Ec", "print(__debug__)"])), "True\n");
    let hash = |seed| printed(with_variables(&[("PYTHONHASHSEED", seed)], &["-c", "print(hash('text'))"]));
    assert!(hash("7") == hash("7") && hash("7") != hash("8") && hash("random") != hash("random"));
    assert!(with_variables(&[("PYTHONHASHSEED", "-1")], &["-c", ""]).err.contains("PYTHONHASHSEED must be"));
    assert_eq!(
        printed(with_variables(&[("PYTHONIOENCODING", "ascii:replace")], &["-c", "print('é')"])),
        "?\n"
    );
    assert!(
        with_variables(&[("PYTHON_COLORS", "1"), ("NO_COLOR", "1")], &["-c", "1 / 0"]).err.contains('\x1B')
    );
    let folder = Folder::with(&[("start.py", b"import sys; sys.ps1 = 'in> '; known = 5")]);
    let run = folder.finish(folder.command(&["-i"]).env("PYTHONSTARTUP", "start.py"), "known\n");
    assert_eq!((&*run.out, &*run.err), ("5\n", "in> in> \n"));
}

#[test]
fn piped_input_is_a_script() {
    let run = Folder::with(&[])
        .run_with_input(&[], "6 * 7\nimport sys; print('before', sys.argv)\n1 / 0\nprint('after')\n");
    assert_eq!((run.status, &*run.out), (1, "before ['']\n"));
}

#[test]
fn undecodable_bytes_pass_through() {
    let folder = Folder::with(&[("input", b"\xFF\n")]);
    let mut command = folder.command(&["-c", "import sys; print(input(), sys.argv[1])"]);
    command.arg(OsStr::from_bytes(b"a\xFE")).stdin(std::fs::File::open(folder.path("input")).unwrap());
    assert_eq!(command.output().unwrap().stdout, b"\xFF a\xFE\n");
}

#[test]
fn folders_archives_compiled_modules_and_links_run() {
    let main = b"import helper; print(helper.WORD, __name__)";
    let folder = Folder::with(&[
        ("app/__main__.py", main),
        ("app/helper.py", b"WORD = 'found'"),
        ("run", b"print(1)"),
    ]);
    printed(folder.run(&["-m", "zipapp", "app", "-p", "/usr/bin/env python"]));
    symlink("app/__main__.py", folder.path("linked")).unwrap();
    for program in ["app", "app.pyz", "linked"] {
        assert_eq!(printed(folder.run(&[program])), "found __main__\n");
    }
    printed(folder.run(&["-m", "compileall", "-qb", "app"]));
    std::fs::remove_file(folder.path("app/helper.py")).unwrap();
    assert_eq!(printed(folder.run(&["app/__main__.pyc"])), "found __main__\n");
    let run = folder.run(&["."]);
    assert!(run.status == 1 && run.err.contains("can't find '__main__' module"), "{}", run.err);

    symlink(env!("CARGO_BIN_EXE_vm"), folder.path("python")).unwrap();
    assert_eq!(printed(start(&folder, "python", &["run"])), "1\n");
    assert_eq!(printed(start(&folder, "python", &["--version"])), "Python 3.14.0\n");
}

#[test]
fn modules_have_their_command_lines() {
    let folder = Folder::with(&[(
        "shapes.py",
        b"'Draws things.'\nclass Disc:\n    def area(self, r: int): 'Its size.'\n",
    )]);
    for (words, input, expected) in [
        ("base64", "hi", "aGk=\n"),
        ("base64 -d", "aGk=", "hi"),
        ("quopri", "é", "=C3=A9"),
        ("json.tool --compact --sort-keys", "{\"b\": 1, \"a\": 2}", "{\"a\":2,\"b\":1}\n"),
        ("json", "[1]", "[\n    1\n]\n"),
        ("calendar 2024 2", "", "26 27 28 29\n"),
        ("uuid -u uuid5 -n @dns -N python.org", "", "886313e1-3b8a-5372-9b90-0c9aee199e5d\n"),
        ("random -i 1", "", "1\n"),
        ("mimetypes a.png", "", "type: image/png encoding: None\n"),
        ("timeit -n 3 -r 1 pass", "", "3 loops, best of 1: "),
        ("tokenize -e", "a+1", "PLUS"),
        ("ast -m eval", "a", "body=Name(id='a', ctx=Load()))\n"),
        ("symtable shapes.py", "", "symbol table for class 'Disc'"),
        ("inspect shapes:Disc.area", "", "    def area(self, r: int)"),
        ("pyclbr shapes.py", "", "class Disc [] 2\n  def area 3\n"),
        ("pydoc shapes", "", " |  area(self, r: int)\n     |      Its size.\n"),
        ("pydoc -k draws", "", "shapes - Draws things.\n"),
        ("runpy random -i 1", "", "1\n"),
        ("fileinput", "a\n", "1: <stdin>[1]* a\n"),
        ("pickletools -", "N.", "NONE"),
        ("modulefinder shapes.py", "", "__main__"),
        ("site", "", "sys.path = [\n"),
        ("sysconfig", "", "Python version: \"3.14\"\n"),
        ("gzip shapes.py", "", ""),
        ("gzip -d shapes.py.gz", "", ""),
        ("asyncio", "await asyncio.sleep(0, 6 * 7)\n", "42\n"),
    ] {
        let run = folder.run_with_input(&Vec::from_iter(["-m"].into_iter().chain(words.split(' '))), input);
        assert!(run.status == 0 && run.out.contains(expected), "{words}: {}{}", run.out, run.err);
    }
}

const BUILD_WHEEL: &str = r#"
import zipfile
files = {
    "greet.py": "import sys\ndef main(): print('hello', *sys.argv[1:], sys.prefix.endswith('/env'))\n",
    "greet-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n",
    "greet-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "greet-1.0.dist-info/entry_points.txt": "[console_scripts]\ngreet = greet:main\n",
}
record = "greet-1.0.dist-info/RECORD"
files[record] = "".join(f"{name},,\n" for name in [*files, record])
with zipfile.ZipFile("greet-1.0-py3-none-any.whl", "w") as wheel:
    for name, text in files.items():
        wheel.writestr(name, text)
"#;

/// It needs `python3` with its `venv` module, which is where a pip comes from without a network.
#[test]
fn pip_installs_a_wheel_into_an_environment_and_its_command_runs() {
    let folder = Folder::with(&[]);
    printed(folder.run(&["-c", BUILD_WHEEL]));
    printed(folder.run(&["-m", "venv", "env"]));
    let made = Command::new("python3").args(["-m", "venv"]).arg(folder.path("outer")).status();
    assert!(made.is_ok_and(|status| status.success()), "this test needs `python3 -m venv`");
    let install = ["--python", "env/bin/python", "install", "-q", "--no-index", "greet-1.0-py3-none-any.whl"];
    let run = start(&folder, "outer/bin/pip", &install);
    assert_eq!(run.status, 0, "{}", run.err);
    assert_eq!(printed(start(&folder, "env/bin/greet", &["Ada"])), "hello Ada True\n");

    // A bare `vm` uses the environment that is active, whoever made it.
    let finds = |environment: &str, flags: &[&str], module: &str| {
        let mut command = folder.command(&[flags, &["-c", &format!("import {module}")]].concat());
        folder.finish(command.env("VIRTUAL_ENV", folder.path(environment)), "").status == 0
    };
    assert!(finds("env", &[], "greet") && finds("outer", &[], "pip") && !finds("outer", &[], "greet"));
    assert!(["-S", "-I", "--sandbox"].iter().all(|flag| !finds("env", &[flag], "greet")));
}

#[test]
fn an_environment_carries_out_its_pth_files_and_keeps_the_library_first() {
    let folder = Folder::with(&[("extra/tool.py", b"")]);
    printed(folder.run(&["-m", "venv", "my env"]));
    let packages = "my env/lib/python3.14/site-packages";
    folder.write(
        &format!("{packages}/a.pth"),
        b"# note\r\n../../../../extra\r\nimport sys; sys.marked = 1\r\n",
    );
    folder.write(&format!("{packages}/fnmatch.py"), b"raise SystemExit('a backport')");
    let source =
        "import sys, tool, fnmatch; print(sys.marked, sys.executable.endswith('/my env/bin/python3'))";
    assert_eq!(printed(start(&folder, "my env/bin/python3", &["-c", source])), "1 True\n");
    let script =
        "PATH=/bin; . './my env/bin/activate'; python -c 'import tool'; deactivate; echo $PATH $VIRTUAL_ENV";
    assert_eq!(printed(start(&folder, "/bin/sh", &["-ec", script])), "/bin\n");
}
