//! Scripts that call async tools as ordinary functions, many at once on tokio.

use std::time::Duration;

use vm::{Error, Interpreter, Module};

async fn population(city: String) -> vm::Result<u32> {
    // It stands for a request to a service.
    tokio::time::sleep(Duration::from_millis(10)).await;
    match &*city {
        "Lima" => Ok(11_000_000),
        "Oslo" => Ok(700_000),
        "Suva" => Ok(93_000),
        _ => Err(Error::raise("KeyError", city)),
    }
}

const AGENT: &str = "
from tools import population

def known(cities):
    for city in cities:
        try:
            population(city)
        except KeyError:
            continue
        yield city

def rank(cities):
    return sorted(known(cities), key=population, reverse=True)
";

async fn rank(cities: &'static [&'static str]) -> vm::Result<Vec<String>> {
    let mut agent = Interpreter::builder().time_limit(Duration::from_secs(30)).build()?;
    agent.add_module(Module::new("tools").function("population(city)", population))?;
    agent.exec(AGENT)?;
    agent.call_async("rank", (cities,)).await
}

fn rankings() -> Vec<vm::Result<Vec<String>>> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_time().build().expect("tokio starts");
    let tasks = Vec::from_iter((0..20).map(|_| runtime.spawn(rank(&["Oslo", "Atlantis", "Lima", "Suva"]))));
    tasks.into_iter().map(|task| runtime.block_on(task).expect("the task does not panic")).collect()
}

fn main() -> vm::Result<()> {
    rankings().into_iter().try_for_each(|ranking| ranking.map(|cities| println!("{}", cities.join(" > "))))
}

#[test]
fn tools_are_awaited_from_a_generator_and_a_sort_key() {
    for ranking in rankings() {
        assert_eq!(ranking.unwrap(), ["Lima", "Oslo", "Suva"]);
    }
}
