//! Times what a host pays to start an interpreter and to cross into it and out of it, beside mlua's Lua 5.4.

use std::collections::HashMap;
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

#[derive(vm::HostClass)]
struct Body {
    x: f64,
}

#[vm::methods]
impl Body {
    fn push(&mut self, by: f64) {
        self.x += by;
    }
}

impl mlua::UserData for Body {
    fn add_fields<F: mlua::UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("x", |_, this| Ok(this.x));
        fields.add_field_method_set("x", |_, this, x| {
            this.x = x;
            Ok(())
        });
    }

    fn add_methods<M: mlua::UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("push", |_, this, by| {
            this.push(by);
            Ok(())
        });
    }
}

fn host_objects(criterion: &mut Criterion) {
    let (python, lua) = (Interpreter::new().unwrap(), Lua::new());
    python.set("body", Body { x: 1.5 }).unwrap();
    lua.globals().set("body", Body { x: 1.5 }).unwrap();
    for (name, in_python, in_lua) in [
        ("reads a field", "x = it.x", "x = it.x"),
        ("writes a field", "it.x = 2.5", "it.x = 2.5"),
        ("calls a method", "it.push(0.5)", "it:push(0.5)"),
    ] {
        let mut group = criterion.benchmark_group(format!("script {name} 1000 times"));
        group.throughput(Throughput::Elements(CALLS));
        python.exec(format!("def run(n):\n it = body\n for i in range(n): {in_python}")).unwrap();
        let run: Object = python.get("run").unwrap();
        group.bench_function("vm", |timer| timer.iter(|| python.call::<()>(&run, (CALLS,)).unwrap()));
        let source = format!("function(n) local it, x = body, 0 for i = 1, n do {in_lua} end end");
        let run: mlua::Function = lua.load(source).eval().unwrap();
        group.bench_function("mlua", |timer| timer.iter(|| run.call::<()>(CALLS).unwrap()));
        group.finish();
    }

    let (mut group, mut body) =
        (criterion.benchmark_group("host lends an object for one call"), Body { x: 1.5 });
    let read: Object = python.eval("lambda it: it.x").unwrap();
    group.bench_function("vm", |timer| {
        timer.iter(|| python.scope(|scope| python.call::<f64>(&read, (scope.lend(&mut body)?,))).unwrap())
    });
    let read: mlua::Function = lua.load("function(it) return it.x end").eval().unwrap();
    group.bench_function("mlua", |timer| {
        timer.iter(|| lua.scope(|scope| read.call::<f64>(scope.create_userdata_ref_mut(&mut body)?)).unwrap())
    });
    group.finish();
}

/// Each value goes to a script's function, and comes back as a copy.
fn conversions(criterion: &mut Criterion) {
    let (python, lua) = (Interpreter::new().unwrap(), Lua::new());
    let echo: Object = python.eval("lambda it: it").unwrap();
    let lua_echo: mlua::Function = lua.load("function(it) return it end").eval().unwrap();
    macro_rules! round_trip {
        ($name:literal, $type:ty, $value:expr) => {
            let (mut group, value): (_, $type) = (criterion.benchmark_group($name), $value);
            group.bench_function("vm", |timer| {
                timer.iter(|| python.call::<$type>(&echo, (value.clone(),)).unwrap())
            });
            group.bench_function("mlua", |timer| {
                timer.iter(|| lua_echo.call::<$type>(value.clone()).unwrap())
            });
            group.finish();
        };
    }
    round_trip!("round trip of 1000 numbers", Vec<i64>, (0..1000).collect());
    round_trip!("round trip of a map of 100 strings", HashMap<String, String>, {
        (0..100).map(|n| (format!("key {n}"), format!("value {n}"))).collect()
    });
}

fn agents(criterion: &mut Criterion) {
    criterion.bench_function("create, import six modules, drop", |timer| {
        let imports = "import json, re, dataclasses, datetime, typing, asyncio";
        timer.iter(|| Interpreter::new().unwrap().exec(imports).unwrap())
    });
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

criterion_group!(
    benches,
    starting,
    host_to_script,
    script_to_host,
    host_objects,
    conversions,
    agents,
    threads
);
criterion_main!(benches);
