//! Calls every built-in function and method, in the sandbox, with arguments picked from a pool.
//!
//! `CALLS` sets how many calls each one gets, `SEED` picks other calls, and `TRACE` prints each before it is made.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cpu_time::ThreadTime;
use libtest_mimic::{Arguments, Failed, Trial};
use vm::{Interpreter, Limits};

const MEMORY: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Pool {
    /// No call may panic or leak.
    Awkward,
    /// Nor may it take time or memory that the limits do not see.
    Large,
}

fn setting(name: &str, default: u32) -> u32 {
    env::var(name).map_or(default, |text| text.parse().expect("a setting is a number"))
}

fn prepare(pool: Pool) -> Interpreter {
    let mut python = Interpreter::new().unwrap();
    python.exec(include_str!("pool.src")).unwrap();
    if pool == Pool::Large {
        python.exec(include_str!("large.src")).unwrap();
    }
    python.exec(include_str!("calls.src")).unwrap();
    let fuel = if pool == Pool::Large { 200_000 } else { 10_000 };
    python.set_limits(&Limits { fuel: Some(fuel), memory: Some(MEMORY), ..Limits::default() });
    python
}

/// Makes the call that has been planned, and says what was wrong with its cost.
fn measure(python: &Interpreter) -> Option<String> {
    let (start, room) = (ThreadTime::now(), MEMORY.saturating_sub(python.memory_used()));
    let peak = allocation_counter::measure(|| _ = python.call::<()>("attempt", ())).bytes_max as usize;
    let (time, fuel) = (start.elapsed(), python.fuel_used());
    let allowed = Duration::from_micros(100 + (5 * fuel).min(200_000));
    (time > allowed || peak > room + MEMORY / 8).then(|| format!("{time:.0?}, {peak} bytes and {fuel} fuel"))
}

fn check(pool: Pool, owner: &str) -> Result<(), Failed> {
    let (calls, seed, traces) = (setting("CALLS", 25), setting("SEED", 0), setting("TRACE", 0) > 0);
    let (mut python, mut faults, mut made) = (prepare(pool), Vec::new(), 0);
    for member in python.call::<Vec<String>>("member_names", (owner,))? {
        python.call::<()>("choose", (owner, &member, seed))?;
        for _ in 0..calls {
            // Not every class can be subclassed, or made without arguments.
            let Ok(call) = python.call::<String>("plan", ()) else { continue };
            made += 1;
            if traces {
                eprintln!("{owner} {member} {call}");
            }
            let attempt = || match pool {
                // The first try may have paid for a cold cache.
                Pool::Large => measure(&python)
                    .and_then(|_| python.call::<()>("make_arguments", ()).ok())
                    .and_then(|()| measure(&python)),
                Pool::Awkward => {
                    _ = ["attempt", "follow_up"].map(|step| python.call::<()>(step, ()));
                    None
                }
            };
            let fault = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Some("a panic".into()));
            if let Some(fault) = fault {
                faults.push(format!("{owner} {member} {call}: {fault}"));
                python = prepare(pool);
                break;
            }
            _ = (python.take_stdout(), python.take_stderr());
        }
        if python.call::<bool>("is_worn", ()).unwrap_or(true) {
            python = prepare(pool);
        }
    }
    assert!(made > 0 || !owner.contains('.'), "no call could be planned");
    if let leaks @ 1.. = python.count_leaks() {
        faults.push(format!("{leaks} allocations leaked"));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

fn main() {
    let mut trials = Vec::new();
    for (pool, label) in [(Pool::Awkward, "awkward"), (Pool::Large, "large")] {
        for owner in prepare(pool).call::<Vec<String>>("owner_names", ()).unwrap() {
            let trial = Trial::test(format!("{label}/{owner}"), move || check(pool, &owner));
            // Timing is too unsteady on a shared machine to decide whether a change may land.
            trials.push(trial.with_ignored_flag(pool == Pool::Large));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
