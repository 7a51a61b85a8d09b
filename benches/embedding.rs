//! Times what a host pays to start an interpreter and to cross into it and out of it, beside mlua's Lua 5.4.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mlua::Lua;
use vm::{Interpreter, Object};

const CALLS: u64 = 1000;

fn starting(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("create, evaluate 1 + 1, drop");
    group.bench_function("vm", |timer| {
        timer.iter(|| Interpreter::new().unwrap().eval::<i64>("1 + 1").unwrap())
    });
    group.bench_function("mlua", |timer| timer.iter(|| Lua::new().load("1 + 1").eval::<i64>().unwrap()));
    group.finish();
}

fn host_to_script(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("host calls script");
    let python = Interpreter::new().unwrap();
    let add: Object = python.eval("lambda a, b: a + b").unwrap();
    group.bench_function("vm", |timer| timer.iter(|| python.call::<i64>(&add, (black_box(1), 2)).unwrap()));

    let lua = Lua::new();
    let add: mlua::Function = lua.load("function(a, b) return a + b end").eval().unwrap();
    group.bench_function("mlua", |timer| timer.iter(|| add.call::<i64>((black_box(1), 2)).unwrap()));
    group.finish();
}

fn script_to_host(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("script calls host 1000 times");
    group.throughput(Throughput::Elements(CALLS));
    let python = Interpreter::new().unwrap();
    python.define("add", |a: i64, b: i64| a + b).unwrap();
    python.exec("def run(n):\n t = 0\n for i in range(n): t = add(t, i)\n return t").unwrap();
    let run: Object = python.get("run").unwrap();
    group.bench_function("vm", |timer| timer.iter(|| python.call::<i64>(&run, (CALLS,)).unwrap()));

    let lua = Lua::new();
    lua.globals().set("add", lua.create_function(|_, (a, b): (i64, i64)| Ok(a + b)).unwrap()).unwrap();
    let source = "function(n) local t = 0 for i = 0, n - 1 do t = add(t, i) end return t end";
    let run: mlua::Function = lua.load(source).eval().unwrap();
    group.bench_function("mlua", |timer| timer.iter(|| run.call::<i64>(CALLS).unwrap()));
    group.finish();
}

/// Each thread does the same job in an interpreter of its own, so two should take no longer than one.
fn threads(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("a job on each thread");
    let jobs = [
        ("computing", "sum(len({str(n): [n] * 3 for n in range(200)}) for _ in range(2000))"),
        ("filling memory", "len({str(n): [n] * 3 for n in range(200_000)})"),
    ];
    for (name, source) in jobs {
        let job = || Interpreter::new().unwrap().eval::<usize>(source).unwrap();
        for count in [1, 2] {
            group.bench_function(format!("{name}, {count}"), |timer| {
                timer.iter(|| std::thread::scope(|scope| (0..count).for_each(|_| drop(scope.spawn(job)))))
            });
        }
    }
    group.finish();
}

criterion_group!(benches, starting, host_to_script, script_to_host, threads);
criterion_main!(benches);
