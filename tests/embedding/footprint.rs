//! What an interpreter takes from the process's allocator.

use vm::Interpreter;

fn used_once() -> Interpreter {
    let python = Interpreter::new().unwrap();
    assert_eq!(python.eval::<i32>("1 + 1").unwrap(), 2);
    python
}

#[test]
fn an_idle_interpreter_is_small() {
    let mut kept = None;
    let held = allocation_counter::measure(|| kept = Some(used_once())).bytes_current;
    assert!(held < 256 << 10, "{held}");
}

#[test]
fn a_dropped_interpreter_gives_everything_back() {
    let cycle = || used_once().exec("import sys\nclass A: pass\na = A(); a.me = a; print(a)").unwrap();
    cycle();
    assert_eq!(allocation_counter::measure(|| (0..50).for_each(|_| cycle())).bytes_current, 0);
}
