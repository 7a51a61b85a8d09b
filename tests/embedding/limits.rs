//! The limits hold whatever a script does.

use std::time::{Duration, Instant};

use vm::{Builder, Context, Error, Halt, Interpreter, Limits, Object};

use crate::{failure, using};

/// Each limit, and something that reaches it.
fn each_limit() -> [(Builder, &'static str, Halt); 5] {
    let new = Interpreter::builder;
    [
        (new().time_limit(Duration::from_secs(1)), "while True: pass", Halt::Time),
        (new().fuel_limit(50_000), "while True: pass", Halt::Fuel),
        (new().memory_limit(4 << 20), "kept = []\n    while True: kept.append([len(kept)])", Halt::Memory),
        (new().depth_limit(50), "import sys; sys.setrecursionlimit(10**6); reach()", Halt::Depth),
        (new().output_limit(1000), "import sys\n    while True: print('x', file=sys.stderr)", Halt::Output),
    ]
}

#[test]
fn no_limit_can_be_caught_or_outlived_and_the_interpreter_goes_on() {
    let evasions = [
        "try: reach()\nexcept BaseException: print('caught')\nfinally: print('finally')",
        "class Guard:\n    def __enter__(self): pass\n    def __exit__(self, *_): print('exit')\nwith Guard(): reach()",
        "class Last:\n    def __del__(self): print('del')\ndef run():\n    last = Last()\n    reach()\nrun()",
        "class Late:\n    def __del__(self): reach()\ndef run():\n    late = Late()\n    late = None\n    print('after')\nrun()",
        "def steps():\n    try: yield\n    finally: print('closed')\nfor _ in steps(): reach()",
        "ignore(reach); print('after')",
    ];
    for (builder, body, limit) in each_limit() {
        using(builder, |python| {
            python.define("ignore", |python: &Context, it: Object| _ = python.call::<()>(&it, ())).unwrap();
            python.exec(format!("def reach():\n    {body}")).unwrap();
            for evasion in evasions {
                let outcome = python.exec(format!("print('before')\n{evasion}"));
                assert_eq!(outcome.unwrap_err().limit(), Some(limit), "{evasion}");
                assert_eq!(python.eval::<i32>("6 * 7").unwrap(), 42);
                assert_eq!(python.take_stdout(), "before\n", "{limit:?}: {evasion}");
                assert!(python.take_stderr().len() <= 1000);
            }
        });
    }
}

#[test]
fn a_limit_tells_where_the_script_was() {
    using(Interpreter::builder().fuel_limit(1000), |python| {
        let Err(Error::Limit { frames, .. }) = python.exec("def spin():\n    while True: pass\nspin()")
        else {
            panic!()
        };
        assert_eq!(
            Vec::from_iter(frames.iter().map(|it| (it.line, &*it.function))),
            [(3, "<module>"), (2, "spin")]
        );
    });
}

#[test]
fn fuel_is_charged_inside_calls_generators_and_built_ins() {
    using(Interpreter::builder().fuel_limit(200_000), |python| {
        for source in [
            "def f(n): return n and f(n - 1) + f(n - 1)\nf(100)",
            "def g():\n    while True: yield\nfor _ in g(): pass",
            "import itertools; sum(itertools.count())",
            "max(iter(int, 1))",
            "t = u = ()\nfor _ in range(30): t, u = (t, t), (u, u)\nt == u",
            "7 ** 10 ** 7",
            "import re; re.match('(a*)*b', 'a' * 99)",
            "compile('x = 1\\n' * 100_000, '', 'exec')",
            "a = 'a' * 10**6; b = a[1:] + 'a'\nfor _ in range(99): a == b",
            "a = 'a' * 10**6; b = a[1:] + 'a'\nfor _ in range(99): {a: 1}[b]",
            "a = 'a' * 10**6; sorted([a, a[1:] + 'a'] * 50)",
            "a = 'a' * 10**6\nfor _ in range(99): a in a",
        ] {
            assert_eq!(python.exec(source).unwrap_err().limit(), Some(Halt::Fuel), "{source}");
        }
    });
}

/// Each script fills the slots that a search for `absent` passes, which costs it little.
const LONG_SEARCHES: [&str; 2] = [
    "
absent, mask, keys = 1 << 17, (1 << 17) - 1, {}
start, bits = 0, absent
while len(keys) < 25_000:
    keys.update(dict.fromkeys(range(start, start + (10 if start + 9 <= mask else 1))))
    bits >>= 5
    start = (start * 5 + 1 + bits) & mask
table = set(list(keys))",
    "
absent, mask, table = 1 << 17, (1 << 16) - 1, {0: 0}
state = absent * 0x9E3779B97F4A7C15
state = (state ^ state >> 64) % 2**64
while len(table) < 25_000:
    state = (state * 0x5851F42D4C957F2D + 1) % 2**64
    table[state >> 32 & mask] = 0",
];

#[test]
fn keys_chosen_to_lengthen_a_search_make_it_cost_more_fuel() {
    for script in LONG_SEARCHES {
        using(Interpreter::builder().fuel_limit(1_000_000), |python| {
            python.exec(script).unwrap();
            python.exec("for _ in range(1000): absent + 1 in table").unwrap();
            let error = python.exec("for _ in range(1000): absent in table").unwrap_err();
            assert_eq!(error.limit(), Some(Halt::Fuel));
        });
    }
}

#[test]
fn a_set_that_is_stopped_while_it_grows_keeps_its_members() {
    using(Interpreter::builder(), |python| {
        python.exec("members = [n * (2**61 - 1) for n in range(306)]; table = set(members)").unwrap();
        let stops = (1..200).take_while(|step| {
            python.set_limits(&Limits { fuel: Some(step * 100), ..Limits::default() });
            let is_stopped = python.exec("table.add(5)").is_err();
            python.set_limits(&Limits::default());
            assert!(
                python.eval::<bool>("sorted(set(table) - {5}) == members and members[-1] in table").unwrap()
            );
            is_stopped
        });
        assert!(stops.count() > 10);
    });
}

#[test]
fn fuel_use_is_the_same_on_every_run() {
    let source = "words = {str(n) for n in range(300)}\nfor word in words:\n    if word == '7': break\n    [[] for _ in range(50)]";
    let used = || {
        let python = Interpreter::builder().allow_entropy().fuel_limit(1 << 30).build().unwrap();
        python.exec(source).map(|()| python.fuel_used()).unwrap()
    };
    assert!(used() > 300);
    assert_eq!([used(), used(), used()], [used(); 3]);
}

#[test]
#[cfg(feature = "stdlib")]
fn the_first_interpreter_to_use_a_library_module_pays_what_later_ones_do() {
    let source = "import colorsys, graphlib\nlist(graphlib.TopologicalSorter({1: [2]}).static_order())";
    let used = || {
        let python = Interpreter::builder().fuel_limit(1 << 30).build().unwrap();
        python.exec(source).map(|()| python.fuel_used()).unwrap()
    };
    assert_eq!(used(), used());
}

#[test]
#[cfg(feature = "stdlib")]
fn what_an_interpreter_does_to_library_code_stays_in_it() {
    let call = "import colorsys\nfor _ in range(50): result = colorsys.rgb_to_hsv(0.5, 0.25, 0.25)";
    let (traced, plain) = (Interpreter::new().unwrap(), Interpreter::new().unwrap());
    traced.exec("import sys; events = []; sys.setprofile(lambda *event: events.append(1))").unwrap();
    for python in [&traced, &plain, &traced] {
        python.exec(call).unwrap();
        assert_eq!(python.eval::<(f64, f64, f64)>("result").unwrap(), (0.0, 0.5, 0.5));
    }
    traced.exec("colorsys.rgb_to_hsv.__code__ = (lambda *_: 1).__code__").unwrap();
    assert_eq!(plain.eval::<f64>("colorsys.rgb_to_hsv(1.0, 1.0, 1.0)[2]").unwrap(), 1.0);
    assert!(traced.eval::<usize>("len(events)").unwrap() >= 200);
}

#[test]
fn an_interrupt_wakes_a_sleeping_script() {
    using(Interpreter::builder().allow_clock(), |python| {
        let (interrupt, started) = (python.interrupt(), Instant::now());
        python
            .define("ready", move || {
                let interrupt = interrupt.clone();
                std::thread::spawn(move || {
                    (std::thread::sleep(Duration::from_millis(50)), interrupt.trigger())
                });
            })
            .unwrap();
        let outcome = python.exec("import time\nready()\ntry: time.sleep(100)\nexcept BaseException: pass");
        assert_eq!(outcome.unwrap_err().limit(), Some(Halt::Interrupted));
        assert!(started.elapsed() < Duration::from_secs(50));
        python.exec("pass").unwrap();
    });
}

#[test]
fn a_full_heap_can_be_looked_at_and_cleared() {
    for growth in ["[len(x)]", "str(len(x)) * 99", "{len(x): 0}", "7 ** 9999 + len(x)"] {
        using(Interpreter::builder().memory_limit(2 << 20), |python| {
            let outcome = python.exec(format!("x = []\nwhile True: x.append({growth})"));
            assert_eq!(outcome.unwrap_err().limit(), Some(Halt::Memory));
            assert!(python.memory_used() <= 2 << 20 && python.eval::<usize>("len(x)").unwrap() > 100);
            python.exec("del x; bytes(1 << 20)").unwrap();
        });
    }
}

#[test]
fn without_a_memory_limit_an_impossible_allocation_is_a_memory_error() {
    using(Interpreter::builder().limits(Limits { memory: None, ..Limits::default() }), |python| {
        assert_eq!(failure(python.exec("[0] * 10 ** 15")), "MemoryError: ");
    });
}

#[test]
fn dead_cycles_do_not_use_up_the_memory_limit() {
    using(Interpreter::builder().memory_limit(2 << 20), |python| {
        python.exec("for _ in range(50_000):\n    x = [bytes(200)]\n    x.append(x)").unwrap();
    });
}

#[test]
fn the_default_stack_has_room_for_nested_callbacks_and_imports_in_any_build() {
    crate::with_python(|python| {
        python.exec("def nest(n): return n and sorted([n - 1], key=nest)\nnest(15)").unwrap();
        python.exec("import asyncio, dataclasses, unittest.mock").unwrap();
    });
}

#[test]
fn native_recursion_stays_inside_a_small_stack() {
    let source = "
import sys
sys.setrecursionlimit(10**6)
class Deep:
    def __repr__(self): return repr([self])
    def __hash__(self): return hash((self,))
for attempt in (lambda: repr(Deep()), lambda: {Deep()}, lambda: eval('-' * 50000 + 'x')):
    try: attempt()
    except RecursionError: pass
    else: raise AssertionError
";
    let run = move || {
        crate::with_python(|python| {
            python.exec(source).unwrap();
            python.start(source).unwrap();
            assert_eq!(python.resume(u64::MAX).unwrap(), vm::Progress::Finished(()));
        });
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}
