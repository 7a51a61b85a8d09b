//! When a limit is noticed, what it leaves behind, and what a run may depend on.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use vm::{Halt, Interpreter, Limits};

use crate::{failure, printed, using, with_python};

const PATIENCE: Duration = Duration::from_millis(100);

#[test]
fn a_limit_is_noticed_as_soon_as_a_host_function_returns() {
    using(Interpreter::builder().time_limit(PATIENCE), |python| {
        let interrupt = python.interrupt();
        python.define("dawdle", || std::thread::sleep(PATIENCE)).unwrap();
        python.define("stop", move || interrupt.trigger()).unwrap();
        python.define("launch", || -> bool { unreachable!("the script has gone on") }).unwrap();
        assert_eq!(python.exec("dawdle(); launch()").unwrap_err().limit(), Some(Halt::Time));
        python.set_limits(&Limits::default());
        assert_eq!(python.exec("stop(); launch()").unwrap_err().limit(), Some(Halt::Interrupted));
    });
}

#[test]
fn a_limit_is_noticed_as_soon_as_a_writer_returns() {
    struct Slow(Arc<AtomicU32>);

    impl Write for Slow {
        fn write(&mut self, data: &[u8]) -> io::Result<usize> {
            self.0.fetch_add(1, Ordering::Relaxed);
            std::thread::sleep(PATIENCE);
            Ok(data.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let writes = Arc::<AtomicU32>::default();
    using(Interpreter::builder().time_limit(PATIENCE).stdout(Slow(writes.clone())), |python| {
        assert_eq!(
            python.exec("while True: print(end='.', flush=True)").unwrap_err().limit(),
            Some(Halt::Time)
        );
    });
    assert!(writes.load(Ordering::Relaxed) <= 1);
}

#[test]
fn a_halt_leaves_the_library_as_it_was() {
    with_python(|python| {
        let setup = "import asyncio, contextlib, dataclasses, decimal, gc, io, logging, reprlib, sys, types, warnings
class Spinner:
    def __repr__(self):
        while is_spinning: pass
        return 'done'
class Guarded(Spinner):
    __repr__ = reprlib.recursive_repr()(Spinner.__repr__)
async def idle(): await asyncio.Event().wait()
async def main():
    asyncio.create_task(idle()); await asyncio.sleep(0)
    return repr(Spinner())
def inside(manager):
    with manager: return repr(Spinner())
shown = [[Spinner()], Guarded(), types.SimpleNamespace(a=Spinner()), dataclasses.make_dataclass('Box', 'a')(Spinner())]
logging.basicConfig()
def state():
    print(shown, decimal.getcontext().prec, len(warnings.filters), sys.get_asyncgen_hooks(), asyncio.run(main()))
    warnings.warn(str(len(str(object()))) + str(next(count))); logging.error('logged'); gc.collect()
count, is_spinning = iter(range(100)), False";
        python.exec(setup).unwrap();
        let before = (printed(python, "state()"), python.take_stderr().lines().count());
        for source in [
            "asyncio.run(main())",
            "inside(contextlib.redirect_stdout(io.StringIO()))",
            "inside(contextlib.redirect_stderr(io.StringIO()))",
            "inside(warnings.catch_warnings(record=True, action='ignore'))",
            "inside(decimal.localcontext(prec=2))",
            "logging.error('%r', Spinner())",
            "repr(shown[0])",
            "repr(shown[1])",
            "repr(shown[2])",
            "repr(shown[3])",
        ] {
            python.set_limits(&Limits { fuel: Some(100_000), ..Limits::default() });
            assert_eq!(
                python.exec(format!("is_spinning = True; {source}")).unwrap_err().limit(),
                Some(Halt::Fuel)
            );
            python.set_limits(&Limits::default());
            let after =
                (printed(python, "is_spinning = False; state()"), python.take_stderr().lines().count());
            assert_eq!(after, before, "{source}");
        }
    });
}

#[test]
fn recursion_through_a_built_in_goes_as_deep_as_python_allows() {
    let run = || {
        with_python(|python| {
            let source = "import functools, threading
@functools.cache
def cached(n): return n and cached(n - 1) + 1
def summed(n): return n and sum(summed(n - 1) for _ in 'a') + 1
thread = threading.Thread(target=lambda: print(cached(900), summed(400))); thread.start(); thread.join()
cached.cache_clear(); print(cached(900), summed(400)); cached.cache_clear()";
            assert_eq!(printed(python, source), "900 400\n900 400\n");
            python.start("print(cached(900))").unwrap();
            while python.resume::<()>(50).unwrap() == vm::Progress::Paused {}
            assert_eq!(python.take_stdout(), "900\n");
            assert!(
                failure(python.exec("import sys; sys.setrecursionlimit(10**7); cached(10**6)"))
                    .starts_with("RecursionError")
            );
        });
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_sandboxed_run_depends_on_no_address() {
    let source = "import array, random, threading, weakref
class Thing:
    def __init__(self, n): self.n = n
things = [Thing(n) for n in range(50)]
print([it.n for it in set(things)], {int, str, len, Thing, float('nan')}, random.random(), random.Random().random())
print(things[0], id(int), id(bytes(5000)), hash(things[1].__init__), [].append, (n for n in ''), lambda: 0)
print(weakref.ref(things[2]), threading.Lock(), memoryview(b''), array.array('b', [1]).buffer_info())
assert len({id(it) for it in things}) == 50 and id(things[0]) == id(things[0]) < 1 << 32";
    let runs = ["", "padding = [[bytes(n)] for n in range(999)]"].map(|padding| {
        let python = Interpreter::new().unwrap();
        python.exec(padding).unwrap();
        (printed(&python, source), python)
    });
    assert_eq!(runs[0].0, runs[1].0);
    let addresses =
        runs[0].0.split("0x").skip(1).map(|it| it.find(|it: char| !it.is_ascii_hexdigit()).unwrap());
    assert!(addresses.max().is_some_and(|digits| digits <= 8), "{}", runs[0].0);
}
