//! Shows and runs altered code, in a compiled file whose checksum is right.
//!
//! The input is source, a zero byte, and edits to the encoded code: two bytes of position and one of content each.
#![no_main]

use vm_bytecode::{Encode, container};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (source, edits) = input.split_at(input.iter().position(|&byte| byte == 0).unwrap_or(input.len()));
    let Ok(source) = str::from_utf8(source) else { return };
    let Ok(compiled) = vm_compiler::compile(source, vm_compiler::Options::default()) else { return };
    let mut encoded = compiled.code.to_bytes();
    for &[low, high, byte] in edits.get(1..).unwrap_or_default().as_chunks().0 {
        let position = usize::from(u16::from_le_bytes([low, high])) % encoded.len();
        encoded[position] = byte;
    }
    let Ok(code) = container::read_code(&encoded, 100) else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, container::Program::write("main.src", source, &code)).unwrap();
    vm_fuzz::run_once(|python| {
        python.show(file.path(), vm::View::Bytecode { source: true })?;
        python.show(file.path(), vm::View::Registers { source: true })?;
        python.run(vm::Program::File(file.path()), &[""; 0])
    });
});
