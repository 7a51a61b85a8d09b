//! An agent whose generated code calls tools side by side, and then waits for a person. The run is saved, and a second
//! process finishes it.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use vm::{Builder, Function, Interpreter, MemoryFolder, Module, Run, Step};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Tells the second process where the saved run is.
const SAVED: &str = "SAVED_RUN";

#[derive(Debug)]
struct Unknown(String);

impl std::fmt::Display for Unknown {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "nothing is known of {}", self.0)
    }
}

impl Error for Unknown {}

async fn population(city: String) -> Result<u32, Unknown> {
    assert!(std::env::var_os(SAVED).is_none(), "no call is made twice");
    // It stands for a request to a service.
    tokio::time::sleep(Duration::from_millis(100)).await;
    match &*city {
        "Lima" => Ok(11_000_000),
        "Oslo" => Ok(700_000),
        "Suva" => Ok(93_000),
        _ => Err(Unknown(city)),
    }
}

/// What a model might write, given the stub of `tools`.
const PLAN: &str = "
import asyncio, json, tools

sizes = await asyncio.gather(*map(tools.population, cities), return_exceptions=True)
known = {city: size for city, size in zip(cities, sizes) if not isinstance(size, tools.UnknownCity)}
with open('ranking.json', 'w') as file:
    json.dump(sorted(known, key=known.get, reverse=True), file)

'published' if tools.approve(f'Publish a ranking of {len(known)} cities?') else 'withheld'
";

/// Both processes set the interpreter up alike.
fn agent(builder: Builder, files: &MemoryFolder) -> vm::Result<Interpreter> {
    let python = builder.time_limit(Duration::from_secs(30)).mount("/work", files).build()?;
    let tools = Module::new("tools")
        .exception::<Unknown>("UnknownCity(LookupError)")
        .function("async population(city)\nHow many people live in a city.", population)
        .value("approve", Function::declared("approve(question: str) -> bool\nAsks a person."));
    python.add_module(tools).map(|()| python)
}

fn begin(saved: &Path) -> Outcome {
    let python = agent(Interpreter::builder().durable(), &MemoryFolder::new())?;
    println!("{}", python.stub("tools")?);
    let mut run = Run::new(python)?;
    run.set("cities", ["Oslo", "Atlantis", "Lima", "Suva"])?;
    run.start(PLAN)?;
    let executor = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    if let Step::Waiting(calls) = executor.block_on(run.step_async::<String>())? {
        println!("waiting for {}", calls[0]);
    }
    Ok(std::fs::write(saved, run.save()?)?)
}

fn finish(saved: &Path) -> Outcome {
    let files = MemoryFolder::new();
    let mut run = Run::new(agent(Interpreter::builder().restore(std::fs::read(saved)?), &files)?)?;
    for call in run.calls() {
        run.answer(&call, true)?;
    }
    if let Step::Finished::<String>(verdict) = run.step()? {
        println!("{verdict}: {}", String::from_utf8(files.read("ranking.json")?)?);
    }
    Ok(())
}

/// Gives what the second process printed. That is this program again, with `arguments`.
fn in_two_processes(arguments: &[&str]) -> Outcome<Option<String>> {
    if let Some(saved) = std::env::var_os(SAVED) {
        return finish(saved.as_ref()).map(|()| None);
    }
    let saved = tempfile::NamedTempFile::new()?;
    begin(saved.path())?;
    let second = Command::new(std::env::current_exe()?).args(arguments).env(SAVED, saved.path()).output()?;
    Ok(Some(String::from_utf8([second.stdout, second.stderr].concat())?))
}

fn main() -> Outcome {
    in_two_processes(&[]).map(|printed| print!("{}", printed.unwrap_or_default()))
}

#[test]
fn a_second_process_finishes_the_run() {
    if let Some(printed) = in_two_processes(&["--nocapture"]).unwrap() {
        assert!(printed.contains(r#"published: ["Lima", "Oslo", "Suva"]"#), "{printed}");
    }
}
