//! Times lexing, parsing, compiling and running the programs in `workloads/`.
//!
//! Each workload defines `run()`, which checks its own result.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use vm::Interpreter;
use vm_compiler::{Mode, Options};

fn workloads() -> Vec<(String, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("workloads")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .map(|path| (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn front_end(criterion: &mut Criterion) {
    let source = workloads().into_iter().map(|(_, source)| source).collect::<String>().repeat(10);
    let parse = || vm_syntax::parse(black_box(&source), Mode::Module).unwrap();
    let mut group = criterion.benchmark_group("front end");
    group.throughput(Throughput::Bytes(source.len() as u64));
    group.bench_function("lex", |timer| {
        timer.iter(|| vm_syntax::lexer::lex(black_box(&source), &mut <_>::default()))
    });
    group.bench_function("lex and parse", |timer| timer.iter(parse));
    group.bench_function("compile a parsed tree", |timer| {
        timer.iter_batched(
            parse,
            |tree| vm_compiler::compile_tree(&source, tree, Options::default()).unwrap(),
            BatchSize::SmallInput,
        );
    });
    group.finish();
}

fn execution(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("execution");

    for (name, source) in workloads() {
        let interpreter = Interpreter::new().unwrap();
        interpreter.exec(&source).unwrap();
        group.bench_function(name, |timer| timer.iter(|| interpreter.exec("run()").unwrap()));
    }
    group.finish();
}

criterion_group!(benches, front_end, execution);
criterion_main!(benches);
