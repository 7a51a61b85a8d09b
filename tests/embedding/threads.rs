//! A script's threads and interpreters, under limits, in paused runs and in `async` calls.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use vm::{Builder, Context, Halt, Interpreter, Object, Progress};

use crate::{failure, on_one_core, using, with_python};

const PRELUDE: &str = "
import queue, threading, time
def started(target, *args):
    thread = threading.Thread(target=target, args=args)
    thread.start()
    return thread
def spin():
    while True:
        try: sum(range(100))
        except BaseException: pass
";

fn with_threads(builder: Builder, test: impl FnOnce(&mut Interpreter)) {
    using(builder, |python| {
        python.exec(PRELUDE).unwrap();
        test(python);
    });
}

fn limit(python: &mut Interpreter, limits: vm::Limits, source: &str) -> Option<Halt> {
    python.set_limits(&limits);
    let reached = python.exec(source).err().and_then(|error| error.limit());
    python.set_limits(&vm::Limits::default());
    reached
}

fn timed() -> vm::Limits {
    vm::Limits { time: Some(Duration::from_millis(100)), ..vm::Limits::default() }
}

fn fuelled(fuel: u64) -> vm::Limits {
    vm::Limits { fuel: Some(fuel), ..vm::Limits::default() }
}

fn cramped() -> vm::Limits {
    vm::Limits { memory: Some(16 << 20), ..vm::Limits::default() }
}

#[test]
fn a_limit_ends_every_thread_and_leaves_the_interpreter_usable() {
    let script = "
lock, reentrant, ran = threading.Lock(), threading.RLock(), []
def hold():
    try:
        with lock, reentrant: threading.Event().wait()
    finally: ran.append(1)
holder = started(hold)
pool.submit(spin).result()
";
    for (limits, expected) in [(timed(), Halt::Time), (fuelled(200_000), Halt::Fuel)] {
        with_threads(Interpreter::builder(), |python| {
            python.exec("import concurrent.futures as it; pool = it.ThreadPoolExecutor(1)").unwrap();
            assert_eq!(limit(python, limits, script), Some(expected));
            let state =
                "threading.active_count(), holder.is_alive(), lock.locked(), reentrant.locked(), len(ran)";
            assert_eq!(
                python.eval::<(u8, bool, bool, bool, u8)>(state).unwrap(),
                (1, false, false, false, 0)
            );
            assert_eq!(python.eval::<u8>("pool.submit(abs, -3).result()").unwrap(), 3);
        });
    }
}

#[test]
fn every_kind_of_wait_ends_at_a_time_limit_and_at_an_interrupt() {
    let waits = [
        "time.sleep(1000)",
        "lock = threading.Lock(); lock.acquire(); lock.acquire()",
        "queue.SimpleQueue().get()",
        "started(queue.Queue().get).join()",
        "asyncio.run(asyncio.Event().wait())",
        "interpreters.create_queue().get()",
        "interpreters.create().exec('import time; time.sleep(1000)')",
    ];
    with_threads(Interpreter::builder().allow_clock(), |python| {
        python.exec("import asyncio; from concurrent import interpreters").unwrap();
        for wait in waits {
            assert_eq!(limit(python, timed(), wait), Some(Halt::Time), "{wait}");
            let interrupt = python.interrupt();
            let trigger = std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(30));
                interrupt.trigger();
                interrupt
            });
            assert_eq!(python.exec(wait).unwrap_err().limit(), Some(Halt::Interrupted), "{wait}");
            trigger.join().unwrap();
        }
    });
}

#[test]
fn an_event_loop_can_run_again_after_a_limit() {
    with_python(|python| {
        python
            .exec("import asyncio\nloop = asyncio.new_event_loop()\nasync def spin():\n    while True: pass")
            .unwrap();
        assert_eq!(limit(python, fuelled(100_000), "loop.run_until_complete(spin())"), Some(Halt::Fuel));
        assert_eq!(python.eval::<u8>("loop.run_until_complete(asyncio.sleep(0, 7))").unwrap(), 7);
    });
}

#[test]
fn a_wait_that_nothing_could_end_is_an_error() {
    with_threads(Interpreter::builder().fuel_limit(1_000_000), |python| {
        let message = "RuntimeError: this wait would never end, because every thread is waiting";
        assert_eq!(failure(python.exec("go = threading.Event(); started(go.wait).join()")), message);
        #[cfg(target_os = "linux")]
        assert_eq!(limit(python, fuelled(200_000), "import select; select.epoll().poll()"), Some(Halt::Fuel));
        python.exec("go.set(); from concurrent import interpreters").unwrap();
        assert_eq!(limit(python, fuelled(200_000), "interpreters.create_queue().get()"), Some(Halt::Fuel));
    });
}

#[test]
fn stacks_count_against_the_memory_limit() {
    let many = "while True: started(threading.Event().wait)";
    // Few enough that only the depth of their stacks can reach the limit.
    let deep = "
def dive():
    try: list(map(lambda _: dive(), 'a'))
    except RecursionError: threading.Event().wait()
import sys; sys.setrecursionlimit(100_000)
for _ in range(30): started(dive)
";
    for script in [many, deep] {
        with_threads(Interpreter::builder(), |python| {
            assert_eq!(limit(python, cramped(), script), Some(Halt::Memory));
            assert!(python.memory_used() < 4 << 20);
        });
    }
}

#[test]
fn without_a_clock_the_schedule_repeats_and_timeouts_still_come() {
    let script = "
import sys; sys.setswitchinterval(1e-4)
order, stop = [], threading.Event()
def count(name):
    while not stop.is_set():
        if order[-1:] != [name]: order.append(name)
threads = [started(count, name) for name in 'abc']
stop.wait(0.002); stop.set()
for thread in threads: thread.join()
assert not threading.Event().wait(1e6)
";
    let run = || {
        let python = Interpreter::builder().fuel_limit(10_000_000).build().unwrap();
        python.exec(PRELUDE).and_then(|()| python.exec(script)).unwrap();
        (python.fuel_used(), python.eval::<String>("''.join(order)").unwrap())
    };
    let first = run();
    assert!(first.1.len() > 6, "{first:?}");
    assert_eq!(first, run());
}

#[test]
fn threads_last_between_calls_and_move_with_the_interpreter() {
    let python = Interpreter::new().unwrap();
    python.exec(PRELUDE).unwrap();
    python.exec("asked, told = queue.Queue(), queue.Queue()\ndef serve():\n    while True: told.put(asked.get() * 2)\nstarted(serve)").unwrap();
    let elsewhere = std::thread::spawn(move || python.eval::<u8>("asked.put(21) or told.get()").unwrap());
    // Dropping it there stops the thread, which would never end by itself.
    assert_eq!(elsewhere.join().unwrap(), 42);
}

#[test]
fn a_call_does_not_end_while_a_thread_is_inside_a_host_function() {
    with_threads(Interpreter::builder(), |python| {
        let inside = Arc::new(AtomicU32::new(0));
        let count = inside.clone();
        let around = move |python: &Context, function: Object| {
            count.fetch_add(1, Ordering::Relaxed);
            let result = python.call::<bool>(&function, (0.01,));
            count.fetch_sub(1, Ordering::Relaxed);
            result
        };
        python.define("around", around).unwrap();
        python.exec("for _ in range(3): started(around, threading.Event().wait)").unwrap();
        assert_eq!(inside.load(Ordering::Relaxed), 0);
    });
}

#[test]
fn a_paused_run_pauses_in_any_thread_and_the_host_can_feed_it() {
    with_threads(Interpreter::builder(), |python| {
        let script = "
inbox, turn = queue.Queue(), 0
def work():
    global turn
    for turn in range(inbox.get()): pass
    re.search('(a|aa)*b', 'a' * 25)
started(work).join()
";
        python.exec("import re").unwrap();
        python.start(script).unwrap();
        for _ in 0..20 {
            assert_eq!(python.resume::<()>(1000).unwrap(), Progress::Paused);
        }
        python.exec("inbox.put(20_000)").unwrap();
        let mut pauses_inside = 0;
        while python.resume::<()>(1000).unwrap() == Progress::Paused {
            pauses_inside += u32::from(python.eval::<bool>("0 < turn < 19_999").unwrap_or(false));
        }
        assert!(pauses_inside >= 15, "{pauses_inside}");

        python.start("started(spin).join()").unwrap();
        assert_eq!(python.resume::<()>(10_000).unwrap(), Progress::Paused);
        python.cancel();
        assert_eq!(python.eval::<u8>("threading.active_count()").unwrap(), 1);
    });
}

#[test]
fn a_wait_in_an_async_call_lets_the_executor_run() {
    with_threads(Interpreter::builder().allow_clock(), |python| {
        let beats = Arc::new(AtomicU32::new(0));
        let (counted, seen) = (beats.clone(), beats.clone());
        python.define("beats", move || seen.load(Ordering::Relaxed)).unwrap();
        on_one_core(async {
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                    counted.fetch_add(1, Ordering::Relaxed);
                }
            });
            // The other task could not beat this often in the few polls that a blocking sleep would allow it.
            let script = "for _ in range(100):\n    time.sleep(0.05)\n    if beats() > 10 * (_ + 1): break\nelse: 1 / 0";
            python.exec_async(script).await.unwrap();
        });
    });
}

#[test]
fn threads_await_the_hosts_futures_side_by_side() {
    with_threads(Interpreter::builder(), |python| {
        let arrived = Arc::new(AtomicU32::new(0));
        let meet = move || {
            let arrived = arrived.clone();
            async move {
                let place = arrived.fetch_add(1, Ordering::Relaxed);
                while arrived.load(Ordering::Relaxed) < 3 {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                }
                place
            }
        };
        python.define("meet", meet).unwrap();
        python.define("never", std::future::pending::<()>).unwrap();
        python.exec("import asyncio\nasync def main(): return await asyncio.gather(*(asyncio.to_thread(meet) for _ in 'abc'))").unwrap();
        assert_eq!(
            on_one_core(python.eval_async::<Vec<u32>>("sorted(asyncio.run(main()))")).unwrap(),
            [0, 1, 2]
        );
        python.set_limits(&timed());
        assert_eq!(on_one_core(python.exec_async("never()")).unwrap_err().limit(), Some(Halt::Time));
    });
}

#[test]
fn the_sandbox_has_no_signals() {
    with_python(|python| {
        python.exec("import signal").unwrap();
        for call in ["signal(2, signal.SIG_IGN)", "raise_signal(15)", "alarm(1)", "pthread_sigmask(0, [2])"] {
            assert!(failure(python.exec(format!("signal.{call}"))).starts_with("PermissionError"), "{call}");
        }
    });
}

#[test]
fn more_interpreters_share_the_limits_and_grants() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("note"), "shared").unwrap();
    with_threads(Interpreter::builder().allow_read(folder.path()), |python| {
        python.set("note", folder.path().join("note").to_str()).unwrap();
        python.exec("from concurrent import interpreters\nother = interpreters.create()").unwrap();
        python
            .exec("other.prepare_main(note=note); print(1); other.exec('print(open(note).read())')")
            .unwrap();
        assert_eq!(python.take_stdout(), "1\nshared\n");
        python.exec("import math\ndef down(n): return n and math.gcd(n, n) + down(n - 1)").unwrap();
        assert_eq!(python.eval::<u8>("other.call(down, 4)").unwrap(), 10);
        assert!(failure(python.exec("other.exec('open(note, \"w\")')")).contains("PermissionError"));

        assert_eq!(limit(python, timed(), "other.exec('while True: pass')"), Some(Halt::Time));
        // Each of these is far below the limit by itself.
        let work = "for _ in range(100): interpreters.create().exec('for _ in range(100_000): pass')";
        assert_eq!(limit(python, fuelled(2_000_000), work), Some(Halt::Fuel));
        let hoard = "kept = [interpreters.create() for _ in range(8)]\nfor it in kept: it.exec('block = bytes(3 << 20)')";
        assert_eq!(limit(python, cramped(), hoard), Some(Halt::Memory));
        python.exec("del kept, it").unwrap();
        let flood = "channel = interpreters.create_queue()\nfor _ in range(100): channel.put(bytes(1 << 20))";
        assert_eq!(limit(python, cramped(), flood), Some(Halt::Memory));
        assert_eq!(python.eval::<u8>("interpreters.create().call(eval, '6 * 7')").unwrap(), 42);
    });
}

/// `SEEDS` says how many to try.
#[test]
fn threads_that_switch_at_every_chance_keep_shared_things_whole() {
    for seed in 0..std::env::var("SEEDS").map_or(3, |seeds| seeds.parse().unwrap()) {
        let folder = tempfile::tempdir().unwrap();
        let modules = [
            ("slow", "for _ in range(20): pass\nWHOLE = True"),
            ("ping", "import pong\nWHOLE = True"),
            ("pong", "import ping\nWHOLE = True"),
        ];
        for (name, source) in modules {
            std::fs::write(folder.path().join(name).with_extension("py"), source).unwrap();
        }
        using(Interpreter::builder().allow_write(folder.path()).import_from(folder.path()), |python| {
            python.set("path", folder.path().join("lines").to_str()).unwrap();
            python.exec(include_str!("threads_stress.src")).unwrap();
            python.collect_constantly();
            python.switch_constantly(seed);
            assert!(python.eval::<u32>("main()").unwrap_or_else(|error| panic!("seed {seed}: {error}")) > 20);
        });
    }
}
