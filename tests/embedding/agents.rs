//! Awaitable host functions, cells, and calls that the host answers step by step.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use vm::{Error, Halt, Interpreter, Run, Serde, Step};

use crate::{failure, on_one_core, using, with_python};

#[test]
fn gathered_tools_run_together() {
    with_python(|python| {
        let arrived = Arc::new(AtomicU32::new(0));
        // None of them ends until all have begun.
        let meet = move |n: u32| {
            let arrived = arrived.clone();
            async move {
                arrived.fetch_add(1, Ordering::Relaxed);
                while arrived.load(Ordering::Relaxed) < 500 {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                }
                if n == 7 { Err(Error::raise("KeyError", "seven")) } else { Ok(n) }
            }
        };
        python.define("async meet(n)", meet).unwrap();
        let cell = "import asyncio\nrepr((await asyncio.gather(*map(meet, range(500)), return_exceptions=True))[6:9])";
        assert_eq!(on_one_core(python.run_cell_async::<String>(cell)).unwrap(), "[6, KeyError('seven'), 8]");
        let others = ["asyncio.run(meet(1))", "asyncio.run(asyncio.to_thread(asyncio.run, meet(1)))"];
        others.iter().for_each(|source| assert_eq!(on_one_core(python.eval_async::<u8>(source)).unwrap(), 1));
        assert_eq!(failure(on_one_core(python.exec_async("meet(2).send(None)"))), "StopIteration: 2");
        assert!(failure(python.exec("asyncio.run(meet(1))")).ends_with("not in an async call"));
        python.exec("meet(1)").unwrap();
        assert!(python.take_stderr().contains("coroutine 'meet' was never awaited"));
    });
}

#[test]
fn cancellation_and_limits_reach_the_future() {
    using(Interpreter::builder().allow_clock(), |python| {
        let alive = Arc::new(());
        let (held, seen) = (Arc::downgrade(&alive), Arc::downgrade(&alive));
        let never = move || {
            let held = held.upgrade();
            async move {
                std::future::pending::<()>().await;
                drop(held)
            }
        };
        python.define("async never", never).unwrap();
        python.define("running", move || seen.strong_count() - 1).unwrap();
        let cell = "import asyncio
task = asyncio.create_task(never()); await asyncio.sleep(0); counts = [running()]
task.cancel(); await asyncio.sleep(0); counts.append(running())
try: await asyncio.wait_for(never(), 0.01)
except TimeoutError: counts.append(running())
counts";
        assert_eq!(on_one_core(python.run_cell_async::<Vec<u8>>(cell)).unwrap(), [1, 0, 0]);
        python.set_limits(&vm::Limits { time: Some(Duration::from_millis(200)), ..vm::Limits::default() });
        let stopped = on_one_core(python.run_cell_async::<()>("await asyncio.gather(never(), never())"));
        assert_eq!((stopped.unwrap_err().limit(), Arc::strong_count(&alive)), (Some(Halt::Time), 1));
        python.set_limits(&vm::Limits::default());
        assert_eq!(python.run_cell::<u8>("await asyncio.sleep(0, 3)").unwrap(), 3);
    });
}

#[test]
fn sleeping_does_not_block_the_executor() {
    for sleep in ["time.sleep(0.005)", "await asyncio.sleep(0.005)"] {
        using(Interpreter::builder().allow_clock().time_limit(Duration::from_secs(60)), |python| {
            let beats = Arc::new(AtomicU32::new(0));
            let seen = beats.clone();
            python.define("beats", move || seen.load(Ordering::Relaxed)).unwrap();
            // One sleep lets the executor in once or twice if it blocks, and without end if it does not.
            let cell = format!(
                "import asyncio, time\nwhile True:\n    before = beats()\n    {sleep}\n    if beats() > before + 20: break"
            );
            on_one_core(async {
                tokio::spawn(async move {
                    loop {
                        beats.fetch_add(1, Ordering::Relaxed);
                        tokio::task::yield_now().await;
                    }
                });
                python.run_cell_async::<()>(&cell).await.unwrap();
            });
        });
    }
}

#[test]
fn a_cell_gives_its_last_expression_and_its_tasks_outlast_it() {
    with_python(|python| {
        python.define("async double", |n: i32| async move { n * 2 }).unwrap();
        for (cell, value) in [
            ("x: int = 1; x + 1", Some(2)),
            ("y = x", None),
            ("", None),
            ("if x:\n    5", None),
            ("'doc'\r\nx # one\r\n", Some(1)),
        ] {
            assert_eq!(python.run_cell::<Option<i32>>(cell).unwrap(), value, "{cell}");
        }
        assert_eq!(python.run_cell::<String>("'text'").unwrap(), "text");
        let first = "import asyncio, decimal\ndecimal.getcontext().prec = 3\ntask = asyncio.create_task(double(4)); await asyncio.sleep(0)";
        on_one_core(python.run_cell_async::<()>(first)).unwrap();
        assert_eq!(on_one_core(python.run_cell_async::<i32>("await task")).unwrap(), 8);
        assert_eq!(
            python
                .run_cell::<(u8, u8)>("decimal.getcontext().prec, asyncio.run(asyncio.sleep(0, 1))")
                .unwrap(),
            (3, 1)
        );
        let error = python.run_cell::<()>("await asyncio.sleep(0)\n1 / 0").unwrap_err();
        let places = Vec::from_iter(error.exception().unwrap().frames.iter().map(|it| (&*it.file, it.line)));
        assert_eq!(places, [("<cell-10>", 2)]);
        assert!(matches!(python.run_cell::<()>("1 +"), Err(Error::Syntax(_))));
    });
}

pub fn waiting(run: &mut Run) -> Vec<vm::Call> {
    match run.step::<()>().unwrap() {
        Step::Waiting(calls) => calls,
        Step::Finished(()) => panic!("the cell has ended"),
    }
}

pub fn finished<T: vm::FromScript>(run: &mut Run) -> T {
    match run.step().unwrap() {
        Step::Finished(value) => value,
        Step::Waiting(calls) => panic!("the cell waits for {calls:?}"),
    }
}

#[test]
fn the_host_answers_calls_in_any_order_and_from_any_thread() {
    let python = Interpreter::new().unwrap();
    python.declare("async fetch(url, *, options=None)").unwrap();
    python.declare("confirm(question)").unwrap();
    assert!(failure(python.exec("confirm('now?')")).ends_with("not in a run's step"));
    let mut run = Run::new(python).unwrap();
    let cell = "import asyncio, dataclasses
options = dataclasses.make_dataclass('Options', ['retries'])([1])
tasks = [asyncio.create_task(fetch(url, options=options)) for url in 'abc']
await asyncio.sleep(0); options.retries.clear()
first = await next(asyncio.as_completed(tasks)); tasks[0].cancel()
try: await tasks[2]
except OSError as error: first += type(error).__name__
first + sorted('xy', key=confirm)[0]";
    run.start(cell).unwrap();
    let calls = waiting(&mut run);
    assert_eq!(calls[0].to_string(), "fetch('a', {'retries': [1]})");
    let Serde::<serde_json::Value>(named) = run.keywords(&calls[1]).unwrap();
    assert_eq!(named, serde_json::json!({"url": "b", "options": {"retries": [1]}}));
    assert!(waiting(&mut run).is_empty() && matches!(run.start("1"), Err(Error::Busy)));
    assert!(run.answer(&calls[1], "B").unwrap() && waiting(&mut run).is_empty());
    assert!(!run.answer(&calls[0], "late").unwrap() && !run.answer(&calls[1], "twice").unwrap());
    run.answer(&calls[2], Err::<(), _>(std::io::Error::from(std::io::ErrorKind::TimedOut))).unwrap();
    let finish = move || {
        for rank in [2, 1] {
            let call = waiting(&mut run).remove(0);
            run.answer(&call, rank).unwrap();
        }
        finished::<String>(&mut run)
    };
    assert_eq!(std::thread::spawn(finish).join().unwrap(), "BTimeoutErrory");
}

#[test]
fn a_timeout_comes_while_a_call_goes_unanswered() {
    for builder in [Interpreter::builder(), Interpreter::builder().durable()] {
        let python = builder.allow_clock().build().unwrap();
        python.declare("async ask()").unwrap();
        let mut run = Run::new(python).unwrap();
        let cell = "import asyncio, time\nstart = time.time(); time.sleep(0.01)
try: await asyncio.wait_for(ask(), 0.05)
except TimeoutError: pass
while time.time() < start + 0.07: pass";
        run.start(cell).unwrap();
        while let Step::Waiting(_) = run.step::<()>().unwrap() {
            std::thread::sleep(run.wakes_in().unwrap());
        }
        assert!(run.calls().is_empty());
    }
}
