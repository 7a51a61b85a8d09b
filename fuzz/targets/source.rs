//! Decodes, compiles and runs the input as a program, and colours it as the prompt does.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(text) = str::from_utf8(input) {
        _ = (vm::source::highlights(text), vm::source::progress(text));
    }
    vm_fuzz::run_once(|python| python.run(vm::Program::Input(input), &[""; 0]));
});
