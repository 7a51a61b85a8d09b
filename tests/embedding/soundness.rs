//! What a host or a script could once do to reach freed memory, or to lose something at exit.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use vm::{Context, Error, Interpreter, Object};

struct Exploding;

impl Write for Exploding {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        std::panic::resume_unwind(Box::new("bang"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn catching_a_panic_that_passed_through_the_script_does_not_let_it_run_on() {
    let python = Interpreter::builder().stdout(Exploding).build().unwrap();
    let shield = |python: &Context, work: Object| {
        catch_unwind(AssertUnwindSafe(|| python.call::<()>(&work, ()))).is_err()
    };
    python.define("shield", shield).unwrap();
    let has_run_on = Arc::new(AtomicBool::new(false));
    let witness = has_run_on.clone();
    python.define("after", move || witness.store(true, Ordering::Relaxed)).unwrap();
    let source =
        "def steps(): yield print('x', flush=True)\ntry: shield(lambda: list(steps()))\nfinally: after()";
    assert!(catch_unwind(AssertUnwindSafe(|| python.exec(source))).is_err());
    assert!(!has_run_on.load(Ordering::Relaxed));
    assert!(matches!(python.exec("1"), Err(Error::Wrecked)));
}

#[test]
fn a_file_is_written_out_at_exit_whatever_holds_it() {
    let holders = [
        "builtins.kept = file",
        "sys.kept = file",
        "class Text(str): pass\npattern = Text('a'); pattern.kept = file; re.compile(pattern); del pattern",
        "class Text(str): pass\nname = Text('a'); name.kept = file; name.code = compile('', name, 'exec'); del name",
        "class Data(bytearray): pass\ndata = Data(b'aa'); data.kept = file, re.finditer(b'a', data); del data",
        "Meta = type('Meta', (type,), {}); Own = Meta('Own', (type,), {'kept': file}); Own.__class__ = Own; del Own",
    ];
    for holder in holders {
        let folder = tempfile::tempdir().unwrap();
        let python = Interpreter::builder().allow_write(folder.path()).build().unwrap();
        python.set("path", folder.path().join("notes").to_str().unwrap()).unwrap();
        python
            .exec(format!(
                "import builtins, re, sys\nfile = open(path, 'w'); file.write('data')\n{holder}\ndel file"
            ))
            .unwrap();
        assert_eq!(python.count_leaks(), 0, "{holder}");
        assert_eq!(std::fs::read_to_string(folder.path().join("notes")).unwrap(), "data", "{holder}");
    }
}

#[test]
fn finalizers_that_leave_new_ones_are_followed_far_but_not_for_ever() {
    for generations in ["100", "float('inf')"] {
        let folder = tempfile::tempdir().unwrap();
        let python = Interpreter::builder().allow_write(folder.path()).build().unwrap();
        python.set("path", folder.path().join("log").to_str().unwrap()).unwrap();
        let heir = "class Heir:\n    def __init__(self, left): self.left, self.me = left, self\n    def __del__(self):\n        log.write('.')\n        if self.left > 1: Heir(self.left - 1)";
        python
            .exec(format!(
                "import builtins; builtins.log = open(path, 'w')\n{heir}\nfirst = Heir({generations})"
            ))
            .unwrap();
        assert_eq!(python.count_leaks(), 0);
        assert!(std::fs::read(folder.path().join("log")).unwrap().len() >= 100);
    }
}

/// CPython gives the stale value here.
#[test]
fn a_dying_class_still_hears_of_changes_to_its_base() {
    crate::with_python(|python| {
        let source = "import gc
class Base: blob = [1] * 100
def make():
    class Sub(Base):
        def size(self): return len(self.blob)
        def __del__(self):
            before = self.size(), self.size()
            Base.blob = 'ab'
            print(before, self.size())
    instance = Sub()
    instance.me = instance
make()
gc.collect()";
        python.exec(source).unwrap();
        assert_eq!(python.take_stdout(), "(100, 100) 2\n");
    });
}
