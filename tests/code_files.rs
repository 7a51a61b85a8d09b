//! Seeing code with `vm dis`, storing it with `vm compile` and `__pycache__`, and refusing it when damaged.

mod binary;

use std::fs;
use std::path::Path;

use binary::Folder;
use vm::{Error, Interpreter, Limits};
use vm_bytecode::{Code, Count, Encode, Label, Op, container, verify};

const IDENTITY: &[u8] = b"a = b'a'\nb = b'a'\nprint(a is b)\n";
const NESTED: &[u8] =
    b"def outer(x):\n    def inner():\n        return x + 1\n    while x < 9:\n        x += 1\n";

fn dis(source: &[u8], options: &[&str]) -> String {
    Folder::with(&[("main.src", source)]).run(&[&["dis", "main.src"], options].concat()).out
}

#[test]
fn dis_lists_line_offset_opcode_argument_and_meaning() {
    let listing = dis(IDENTITY, &[]);
    let opcodes: Vec<&str> =
        listing.split_whitespace().filter(|word| word.starts_with(char::is_uppercase)).collect();
    let expected = "RESUME LOAD_CONST STORE_NAME LOAD_CONST STORE_NAME LOAD_NAME LOAD_NAME LOAD_NAME IS_OP CALL_FUNCTION POP_TOP LOAD_CONST RETURN_VALUE";
    assert_eq!(opcodes.join(" "), expected);
    assert!(listing.lines().any(|line| line.split_whitespace().eq(["3", "10", "LOAD_NAME", "2", "(print)"])));
}

#[test]
fn dis_shows_nested_code_source_lines_and_the_other_stages() {
    let listing = dis(NESTED, &["--source"]);
    assert!(
        listing.contains("Disassembly of outer.<locals>.inner, line 2:")
            && listing.contains("# return x + 1")
    );
    assert!(
        dis(b"def f(n):\n    return n * 2\n", &["--registers"])
            .lines()
            .any(|line| line.ends_with("t0 = n, 2") && line.contains("MUL"))
    );
    assert!(
        dis(IDENTITY, &["--tokens"])
            .lines()
            .nth(2)
            .unwrap()
            .split_whitespace()
            .eq(["1:4", "String", "\"b'a'\""])
    );
    assert!(
        dis(IDENTITY, &["--ast"]).lines().any(|line| line.split_whitespace().eq(["3:6", "Compare", "is"]))
    );
}

#[test]
fn a_compiled_file_runs_without_its_source_and_still_shows_it_in_tracebacks() {
    let folder = Folder::with(&[("main.src", b"import sys\nprint(sys.argv)\n[][0]\n")]);
    assert_eq!(folder.run(&["compile", "main.src", "-o", "out.vmc"]).status, 0);
    assert_eq!(folder.run(&["compile", "main.src", "-o", "main.src"]).status, 2);
    fs::remove_file(folder.path("main.src")).unwrap();
    let run = folder.run(&["run", "out.vmc", "x"]);
    assert_eq!((run.status, &*run.out), (1, "['out.vmc', 'x']\n"));
    assert!(run.err.contains("File \"main.src\", line 3, in <module>\n    [][0]\n"));
}

/// Every release must run these files unchanged. The second is as a release with other opcodes wrote it.
#[test]
fn version_1_files_still_run() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures");
    assert!(
        container::Program::read(&fs::read(fixtures.join("version_1_other_opcodes.vmc")).unwrap())
            .unwrap()
            .code
            .is_none()
    );
    for name in ["version_1.vmc", "version_1_other_opcodes.vmc"] {
        let run = Folder::with(&[]).run(&["run", fixtures.join(name).to_str().unwrap()]);
        assert_eq!(
            (run.status, &*run.out),
            (0, "héllo [0, 1, 4] 1267650600228229401496703205376\n"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_truncated_or_altered_file_is_refused_by_name() {
    let folder = Folder::with(&[("main.src", IDENTITY)]);
    folder.run(&["compile", "main.src"]);
    let whole = folder.read("main.vmc");
    for at in (0..whole.len()).step_by(7) {
        let mut altered = whole.clone();
        altered[at] ^= 0x20;
        for damaged in [&whole[..at], &altered] {
            folder.write("main.vmc", damaged);
            let run = folder.run(&["run", "main.vmc"]);
            assert!(
                run.status == 2 && run.out.is_empty() && run.err.contains("'main.vmc'"),
                "at {at}: {}",
                run.err
            );
        }
    }
}

#[test]
fn imports_are_cached_and_a_bad_cache_is_passed_over() {
    const CACHE: &str = "__pycache__/part.vm-314.pyc";
    let folder = Folder::with(&[("main.src", b"import part"), ("part.py", b"print('one')")]);
    let printed = |args: &[&str]| Some(folder.run(args)).map(|run| run.out + &run.err).unwrap();
    assert_eq!(printed(&["run", "-B", "main.src"]), "one\n");
    assert!(!folder.path("__pycache__").exists());
    assert_eq!(printed(&["main.src"]), "one\n");
    assert_eq!(fs::read_dir(folder.path("__pycache__")).unwrap().count(), 1);

    // Other code under this source's hash shows that the cache is what runs.
    folder.write(CACHE, &container::write_cache(b"print('one')", &compile("print('cached')")));
    assert_eq!(printed(&["main.src"]), "cached\n");
    assert_eq!(printed(&["-B", "main.src"]), "one\n");
    folder.write("part.py", b"print('two')");
    assert_eq!(printed(&["main.src"]), "two\n");
    let whole = folder.read(CACHE);
    folder.write(CACHE, &whole[..whole.len() - 1]);
    assert_eq!(printed(&["main.src"]), "two\n");
    assert_eq!(folder.read(CACHE), whole);
    fs::remove_dir_all(folder.path("__pycache__")).unwrap();
    folder.write("__pycache__", b"a file is in the way");
    assert_eq!(printed(&["main.src"]), "two\n");
}

#[test]
fn cached_functions_behave_as_fresh_ones() {
    const PART: &[u8] = br#"
TEXT = 'two words'
def outer(n, *, scale=2.5):
    'Some help.'
    def inner(): return n * scale, 'two words', (1e300, b'xy')
    return inner
class Holder:
    def shared(self): return (1e300, b'xy'), __loader__ is not None
    def fail(self): return 1 / 0
"#;
    const MAIN: &[u8] = b"
import marshal, part, traceback
product, text, pair = part.outer(2)()
print(product, text is part.TEXT, pair is part.Holder().shared()[0], part.Holder().shared()[1], part.outer.__doc__)
try: part.Holder().fail()
except ZeroDivisionError as error: print(traceback.extract_tb(error.__traceback__)[-1].colno)
code = part.__loader__.get_code('part')
exec(marshal.loads(marshal.dumps(code)), copy := {})
own = part.outer.__code__
print(own.co_name, own.co_qualname, own.co_firstlineno, own.co_consts[0] is part.outer.__doc__)
print(copy['outer'](4)()[0], code == compile(open(part.__file__).read(), part.__file__, 'exec'))
";
    let folder = Folder::with(&[("main.src", MAIN), ("part.py", PART)]);
    for _ in 0..2 {
        let run = folder.run(&["main.src"]);
        assert_eq!(run.out + &run.err, "5.0 True True True Some help.\n27\nouter outer 3 True\n10.0 True\n");
    }
}

fn compile(source: &str) -> Code {
    vm_compiler::compile(source, vm_compiler::Options::default()).unwrap().code
}

#[test]
fn all_the_test_scripts_verify_and_survive_a_round_trip() {
    let areas = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases")).unwrap();
    let files =
        areas.flat_map(|area| fs::read_dir(area.unwrap().path()).unwrap()).map(|file| file.unwrap().path());
    let scripts: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "src")).collect();
    assert!(scripts.len() > 50);
    for path in scripts {
        let encoded = compile(&fs::read_to_string(&path).unwrap()).to_bytes();
        assert_eq!(
            container::read_code(&encoded, 100).map(|code| code.to_bytes()),
            Ok(encoded),
            "{}",
            path.display()
        );
    }
}

#[test]
fn the_verifier_names_each_kind_of_defect() {
    type Damage = fn(&mut Code);
    let cases: [(Damage, &str); 8] = [
        (|code| code.constants.clear(), "an operand is out of range"),
        (|code| code.ops[0] = Op::Jump { to: Label(999) }, "an operand is out of range"),
        (|code| code.ops[0] = Op::Rotate { len: Count(0) }, "an operand is out of range"),
        (|code| code.ops[0] = Op::PopTop, "the stack underflows"),
        (|code| code.stack_size = 0, "the stack overflows"),
        (|code| code.ops[1] = Op::YieldValue, "code that is no generator yields"),
        (|code| code.handlers[0].depth = 5, "a handler keeps more of the stack than there is"),
        (|code| code.positional_count = 1, "there are more parameters than variables"),
    ];
    for (damage, expected) in cases {
        let mut code = compile("try: x = 1\nexcept: pass");
        damage(&mut code);
        assert_eq!(verify(&code).unwrap_err().0, expected);
    }
    let nested = compile(&format!("{}0", "lambda: ".repeat(20))).to_bytes();
    assert!(container::read_code(&nested, 10).is_err() && container::read_code(&nested, 100).is_ok());
}

/// Whatever the verifier lets through may raise or run out of fuel, but must not crash.
#[test]
fn mutated_code_is_refused_or_runs_safely() {
    let program = r#"
class Box:
    def __init__(self, *items, **named): self.items = [item * 2 for item in items]
    def __enter__(self): return self
    def __exit__(self, *info): return True
    def walk(self, limit=3):
        try: yield from (item for item in self.items if item < limit)
        finally: del limit
with Box(1, 2.5, k=f"{2**70!r:>4}") as box:
    first, *rest = *box.walk(), {"a": b"b"}
    match rest:
        case [{"a": x}] | [x, _]: raise KeyError(x)
"#;
    let prepare = format!(
        "import marshal, random\nwhole = marshal.dumps(compile({program:?}, 'box', 'exec'))\nrandom.seed(3)"
    );
    let mutate = "data = bytearray(whole)
for _ in range(random.randint(1, 3)):
    at = random.randrange(len(data))
    data[at] = random.choice([random.randrange(256), data[at] ^ 1, random.randrange(6), random.choice(data)])
try: code = marshal.loads(data)
except (ValueError, EOFError): code = None";
    let mut interpreter = Interpreter::new().unwrap();
    interpreter.exec(&prepare).unwrap();
    let mut accepted = 0;
    for _ in 0..3000 {
        interpreter.set_limits(&Limits { fuel: Some(20_000), memory: Some(32 << 20), ..Limits::default() });
        interpreter.exec(mutate).unwrap();
        if interpreter.eval("code is not None").unwrap() {
            accepted += 1;
            let outcome = interpreter.exec("exec(code, {})");
            assert!(matches!(outcome, Ok(()) | Err(Error::Exception(_) | Error::Limit { .. })));
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}
