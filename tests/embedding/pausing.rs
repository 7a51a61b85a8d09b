//! Slices of fuel, and async host functions.

use std::pin::pin;
use std::task::{self, Poll, Waker};

use vm::{Context, Error, Interpreter, Object, Progress};

use crate::{failure, using, with_python};

/// Ways in which a built-in, or the interpreter itself, comes to call the script's `work`.
const CALLERS: [&str; 13] = [
    "work()",
    "sorted([1, 2], key=work)",
    "list(work() for _ in 'a')",
    "def inner(): yield 1; yield work()\ndef outer(): yield 1; yield from inner()\nsum(outer())",
    "','.join(map(str, map(work, 'a')))",
    "import functools; functools.lru_cache(work)()",
    "import functools; functools.reduce(work, 'ab')",
    "import re; re.sub('a', lambda m: str(work()), 'a')",
    "import json; json.dumps(len, default=work)",
    "class Key:\n    __hash__ = work\n{Key()}",
    "class Body: work()",
    "class Late:\n    __del__ = work\nLate()",
    "async def items(): yield work()\ntry: anext(items()).send(None)\nexcept StopIteration: pass",
];

/// The simplest executor there is.
fn block_on<T>(future: impl Future<Output = T> + Send) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) {
            return value;
        }
    }
}

#[test]
fn a_run_pauses_wherever_script_code_is_running() {
    for caller in CALLERS {
        with_python(|python| {
            python.exec("def work(*_):\n    global turn\n    for turn in range(1000): pass\n    return 1\nturn = 0").unwrap();
            python.start(caller).unwrap();
            let mut pauses_inside = 0;
            while python.resume::<()>(100).unwrap() == Progress::Paused {
                pauses_inside += u32::from(python.eval::<bool>("0 < turn < 999").unwrap());
            }
            assert!(pauses_inside >= 8, "{caller}: {pauses_inside}");
        });
    }
}

#[test]
fn an_async_function_is_awaited_wherever_script_code_is_running() {
    for caller in CALLERS {
        with_python(|python| {
            python.define("fetch", || async { 1 }).unwrap();
            python.exec("got = []\ndef work(*_):\n    got.append(fetch())\n    return 1").unwrap();
            block_on(python.exec_async(caller)).unwrap();
            assert_eq!(python.eval::<u8>("got[0]").unwrap(), 1, "{caller}");
        });
    }
}

#[test]
fn a_paused_function_keeps_its_code_when_it_is_given_other_code() {
    with_python(|python| {
        python
            .exec("def count():\n    total = 0\n    for _ in range(1000): total += 1\n    return total")
            .unwrap();
        python.start("total = count()").unwrap();
        assert_eq!(python.resume::<()>(100).unwrap(), Progress::Paused);
        python.exec("count.__code__ = (lambda: -1).__code__; import gc; gc.collect()").unwrap();
        python.exec("filler = [compile(str(n), '', 'eval') for n in range(50)]").unwrap();
        while python.resume::<()>(100).unwrap() == Progress::Paused {}
        assert_eq!(python.eval::<(i64, i64)>("total, count()").unwrap(), (1000, -1));
    });
}

#[test]
fn slices_add_up_to_the_same_fuel_on_any_thread() {
    let total = |slice| {
        let (mut python, mut used) = (Interpreter::new().unwrap(), 0);
        python.start("print(sum(sorted((n * n for n in range(300)), key=lambda n: n % 7)))").unwrap();
        loop {
            let progress =
                std::thread::scope(|scope| scope.spawn(|| python.resume::<()>(slice)).join().unwrap());
            used += python.fuel_used();
            if progress.unwrap() != Progress::Paused {
                return (used, python.take_stdout());
            }
        }
    };
    assert_eq!(total(u64::MAX).1, "8955050\n");
    assert_eq!([total(97), total(1000)], [total(u64::MAX), total(u64::MAX)]);
}

#[test]
fn an_endless_built_in_gives_control_back_and_can_be_cancelled() {
    with_python(|python| {
        python.exec("import re; pattern = re.compile('(a*)*b')").unwrap();
        python.start("try: pattern.match('a' * 99)\nfinally: print('finally')").unwrap();
        for _ in 0..2 {
            assert_eq!(python.resume::<()>(100).unwrap(), Progress::Paused);
            assert!(matches!(python.exec("pass"), Err(Error::Busy)));
        }
        python.cancel();
        python.exec("pass").unwrap();
        assert_eq!(python.take_stdout(), "");
        // The interpreter is dropped in the middle of this one.
        python.start("sorted([[1], [2]], key=lambda _: sum(iter(int, 1)))").unwrap();
        assert_eq!(python.resume::<()>(100).unwrap(), Progress::Paused);
    });
}

#[test]
fn a_failed_run_is_over() {
    with_python(|python| {
        python.start("for _ in range(500): pass\n1 / 0").unwrap();
        assert_eq!(python.resume::<()>(100).unwrap(), Progress::Paused);
        assert_eq!(failure(python.resume::<()>(1000)), "ZeroDivisionError: division by zero");
        assert!(matches!(python.resume::<()>(1), Err(Error::NothingToResume)));
    });
}

#[test]
fn waiting_where_it_is_impossible_is_an_exception() {
    with_python(|python| {
        python.define("fetch", || async {}).unwrap();
        python.define("apply", |python: &Context, it: Object| python.call::<()>(&it, ())).unwrap();
        assert!(failure(python.exec("fetch()")).ends_with("the host is not in an async call"));
        assert!(failure(block_on(python.exec_async("apply(fetch)"))).ends_with("is not async is running"));
    });
}

#[test]
fn dropping_the_future_cancels_the_run() {
    with_python(|python| {
        python.define("never", std::future::pending::<()>).unwrap();
        for source in ["try: never()\nfinally: print('finally')", "while True: pass"] {
            let mut run = Box::pin(python.exec_async(source));
            for _ in 0..3 {
                assert!(run.as_mut().poll(&mut task::Context::from_waker(Waker::noop())).is_pending());
            }
        }
        assert_eq!(
            (block_on(python.eval_async::<i32>("6 * 7")).unwrap(), python.take_stdout()),
            (42, String::new())
        );
    });
}

#[test]
fn an_async_call_is_one_call_for_the_limits() {
    using(Interpreter::builder().fuel_limit(250_000), |python| {
        python.define("fetch", || async {}).unwrap();
        let outcome = block_on(python.exec_async("while True: fetch(); sum(range(1000))"));
        assert_eq!(outcome.unwrap_err().limit(), Some(vm::Halt::Fuel));
    });
}
