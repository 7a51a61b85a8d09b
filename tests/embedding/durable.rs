//! Runs that are saved, and restored.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use vm::{As, BigInt, Builder, Context, Error, Halt, Interpreter, MemoryFolder, Run, Serde, Step};

use crate::agents::{finished, waiting};
use crate::classes::Vector;

/// A run, and how often its closure has been called.
fn agent(builder: Builder) -> vm::Result<(Run, Arc<AtomicU32>)> {
    let (python, calls) = (builder.build()?, Arc::<AtomicU32>::default());
    let counted = calls.clone();
    python.define("charge(cents)", move |cents: u32| cents + counted.fetch_add(1, Ordering::Relaxed))?;
    python.define_exception::<std::num::ParseIntError>("BadNumber(ValueError)")?;
    python.define("parse(text)", |text: &str| text.parse::<i32>())?;
    python.declare("async ask(question)")?;
    Ok((Run::new(python)?, calls))
}

fn everything(folder: &MemoryFolder) -> Builder {
    Interpreter::builder().allow_clock().allow_entropy().env("MODE", "test").mount("/work", folder)
}

const ERRAND: &str = "import asyncio, os, random, time
class Thing: pass
print('started')
log = open('log', 'w'); log.write(open('in').read()); log.flush()
try: parse('x')
except BadNumber as error: reason = str(error)
noise = os.urandom(4), time.time(), os.environ['MODE']
paid = [charge(price), charge(price)]
answers = await asyncio.gather(ask(noise), ask(paid))
log.write(' and more'); log.close()
print('ended')
f'{reason} {paid} {answers[0] == noise} {answers[1]}'";

/// The run of `ERRAND`, saved with one of its two questions answered.
fn saved_errand() -> Vec<u8> {
    let folder = MemoryFolder::new();
    folder.write("in", "some").unwrap();
    let (mut run, _) = agent(everything(&folder).durable()).unwrap();
    run.set("price", 100).unwrap();
    run.start(ERRAND).unwrap();
    let calls = waiting(&mut run);
    let (noise,): (vm::Object,) = run.arguments(&calls[0]).unwrap();
    run.answer(&calls[0], noise).unwrap();
    assert_eq!(run.take_stdout(), "started\n");
    run.save().unwrap()
}

fn finish_errand(saved: &[u8]) {
    let folder = MemoryFolder::new();
    let (mut run, charges) = agent(everything(&folder).restore(saved)).unwrap();
    let calls = waiting(&mut run);
    assert_eq!(Vec::from_iter(calls.iter().map(ToString::to_string)), ["ask([100, 101])"]);
    run.answer(&calls[0], "yes").unwrap();
    assert_eq!(finished::<String>(&mut run), "invalid digit found in string [100, 101] True yes");
    assert_eq!((run.take_stdout(), charges.load(Ordering::Relaxed)), ("ended\n".to_owned(), 0));
    assert_eq!(folder.read("log").unwrap(), b"some and more");
}

#[test]
fn a_restored_run_repeats_no_call_and_no_output() {
    finish_errand(&saved_errand());
}

/// No later release may fail this, so the fixture is never written again.
#[test]
fn a_record_of_version_one_is_restored() {
    finish_errand(include_bytes!("../fixtures/errand.run"));
}

#[test]
fn a_damaged_record_is_refused() {
    let (saved, folder) = (saved_errand(), MemoryFolder::new());
    let refusal = |bytes: &[u8]| everything(&folder).restore(bytes).build().err().unwrap();
    for place in 0..saved.len() {
        let mut altered = saved.clone();
        altered[place] ^= 0x10;
        assert!(matches!(
            [refusal(&altered), refusal(&saved[..place])],
            [Error::BadRecord(_), Error::BadRecord(_)]
        ));
    }
    let later = [&saved[..8], &[2], &saved[9..]].concat();
    assert_eq!(refusal(&later).to_string(), "can't restore the run: a later release has written it");
    assert!(matches!(Interpreter::builder().restore(saved).build(), Err(Error::Misconfigured(_))));
}

#[test]
fn a_run_that_strays_is_stopped_before_it_acts() {
    let with_rate = |builder: Builder, setup: &str| {
        let python = builder.build()?;
        python.define("charge", |cents: u32| assert_eq!(cents, 10))?;
        python.declare("wait()")?;
        python.exec(setup)?;
        Run::new(python)
    };
    let mut run = with_rate(Interpreter::builder().durable(), "rates = [1]").unwrap();
    run.start("for rate in rates:\n    try: charge(rate * 10)\n    except BaseException: pass\nwait()")
        .unwrap();
    waiting(&mut run);
    for (setup, message) in [
        ("rates = [2]", "charge(10) where the run has charge(20)"),
        ("rates = [1, 3]", "wait() where the run has charge(30)"),
        ("rates = []", "charge(10) where the run has wait()"),
        ("rates = [1]; wait = int", "wait() where the run has a wait for the host"),
        ("charge(5)", "a wait for the host where the run has charge(5)"),
    ] {
        let error = with_rate(Interpreter::builder().restore(run.save().unwrap()), setup).err().unwrap();
        assert_eq!(error.to_string(), format!("the run has strayed from its record, which has {message}"));
    }
}

#[test]
fn a_session_of_threads_tasks_and_sets_survives_a_restore_at_every_step() {
    let cells = [
        "import asyncio, random, threading, time\nclass Thing: pass\nthings = {Thing() for _ in range(9)}\nseen = []",
        "1 / 0",
        "def work(name):
    for _ in range(3): sum(range(60_000)); seen.append((name, charge(1))); time.sleep(0.001)
async def talk(thing):
    await asyncio.sleep(random.random() / 500)
    seen.append(await ask(f'{thing} {random.random()} {time.monotonic()} {set(\"abcdef\")} {seen}'))
await asyncio.gather(asyncio.to_thread(work, 'a'), asyncio.to_thread(work, 'b'), *map(talk, things))
await ask(seen)",
    ];
    let builder = || Interpreter::builder().allow_clock().allow_entropy();
    let ((mut run, mut charges), mut charged) = (agent(builder().durable()).unwrap(), 0);
    for cell in cells {
        run.start(cell).unwrap();
        while run.is_started() {
            _ = run.step::<()>();
            run.calls().last().inspect(|call| _ = run.answer(call, call.id).unwrap());
            charged += charges.load(Ordering::Relaxed);
            (run, charges) = agent(builder().restore(run.save().unwrap())).unwrap();
        }
    }
    assert_eq!((run.get::<Vec<()>>("seen").unwrap().len(), charged), (15, 6));
}

#[test]
fn only_a_future_that_had_not_ended_is_started_again() {
    let make = |builder: Builder, is_stuck: bool| {
        let (python, started) = (builder.build().unwrap(), Arc::<AtomicU32>::default());
        let counted = started.clone();
        let fetch = move |n: u32| {
            counted.fetch_add(n, Ordering::Relaxed);
            async move { if is_stuck && n > 1 { std::future::pending().await } else { n } }
        };
        python.define("async fetch", fetch).unwrap();
        python.declare("async ask()").unwrap();
        (Run::new(python).unwrap(), started)
    };
    let (mut run, _) = make(Interpreter::builder().durable(), true);
    let cell = "import asyncio\ndropped = asyncio.create_task(fetch(100))\none = await fetch(1); dropped.cancel()\none + sum(await asyncio.gather(fetch(10), ask()))";
    run.start(cell).unwrap();
    let call = waiting(&mut run).remove(0);
    let (mut run, started) = make(Interpreter::builder().restore(run.save().unwrap()), false);
    run.answer(&call, 5).unwrap();
    assert_eq!((finished::<u32>(&mut run), started.load(Ordering::Relaxed)), (16, 10));
}

#[test]
fn values_of_every_plain_kind_are_recorded() {
    let (mut run, _) = agent(Interpreter::builder().durable()).unwrap();
    let cell = "import dataclasses, datetime, decimal, enum
Colour = enum.Enum('Colour', 'RED')
@dataclasses.dataclass(frozen=True)
class Item: colour: Colour; price: decimal.Decimal
got = await ask(1)";
    run.start(cell).unwrap();
    let (call, item) = (waiting(&mut run).remove(0), serde_json::json!({"colour": "Red", "price": "1.50"}));
    let set = std::collections::BTreeSet::from(["é"]);
    let answer = (
        As("Item", Serde(item)),
        -BigInt::from(2).pow(70),
        UNIX_EPOCH,
        Duration::from_secs(1),
        vm::Bytes(vec![0]),
        set,
        -0.0,
        i64::MIN,
    );
    run.answer(&call, answer).unwrap();
    let (mut run, _) = agent(Interpreter::builder().restore(run.save().unwrap())).unwrap();
    finished::<()>(&mut run);
    run.start("' '.join(map(str, got))").unwrap();
    assert_eq!(
        finished::<String>(&mut run),
        "Item(colour=<Colour.RED: 1>, price=Decimal('1.50')) -1180591620717411303424 1970-01-01 00:00:00+00:00 0:00:01 b'\\x00' {'é'} -0.0 -9223372036854775808"
    );
}

#[test]
fn what_cannot_be_recorded_is_an_error() {
    assert!(matches!(
        Interpreter::builder().durable().allow_connect("localhost", 1).build(),
        Err(Error::Misconfigured(_))
    ));
    assert!(matches!(Run::new(Interpreter::new().unwrap()).unwrap().save(), Err(Error::Misconfigured(_))));
    let python = Interpreter::builder().durable().memory_limit(4 << 20).build().unwrap();
    python.define("origin", Vector::default).unwrap();
    python.define("meddle", |python: &Context| python.exec("x = 1")).unwrap();
    python.define("note", |_: &str| ()).unwrap();
    let mut run = Run::new(python).unwrap();
    for (cell, message) in
        [("origin()", "only plain data, not 'Vector'"), ("meddle()", "which takes the context")]
    {
        run.start(cell).unwrap();
        assert!(crate::failure(run.step::<()>()).ends_with(message));
    }
    run.start("while True: note('x' * 1000)").unwrap();
    assert_eq!(
        run.step::<()>().map(|it| matches!(it, Step::Finished(()))).unwrap_err().limit(),
        Some(Halt::Memory)
    );
    assert!(matches!(run.save(), Err(Error::Unsavable)));
}
