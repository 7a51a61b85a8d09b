//! `_re`: the regular expression engine behind `re`.
//!
//! A pattern is parsed to a tree, which is compiled to a program for a backtracking matcher.

mod class;
mod found;
mod groups;
mod matcher;
mod parser;
mod pattern;
mod program;
mod reader;
mod sieve;
mod subject;
mod template;
mod tree;

use vm_runtime::{Buf, Error, IntoValue, NativeModule, Ref, Result, Value, Vm, methods, raise};

use self::class::flag;
use self::parser::Parser;
use self::pattern::{PATTERN, Pattern};
use self::program::Program;
use self::reader::Reader;
use self::subject::Subject;

pub static MODULE: NativeModule = NativeModule {
    name: "_re",
    doc: "The regular expression engine.",
    functions: &[&FUNCTIONS],
    types: &[&PATTERN, &found::MATCH],
    populate: |_, _| Ok(()),
};

/// At most this many bytes of tree and program come of one character of a pattern.
const COMPILING_COST: usize = 400;

/// Keeps the number of instructions within 32 bits.
const MAX_PATTERN_LEN: usize = 1 << 28;

struct Functions;

#[methods(FUNCTIONS for "_re")]
impl Functions {
    /// Compiles a pattern, without looking in any cache.
    fn compile(vm: &Vm, source: &Value, flags: i64) -> Result<Ref<Pattern>> {
        let Ok(flags) = i32::try_from(flags) else {
            raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int")
        };
        let text = Subject::new(vm, source)?;
        let (codes, is_text) = (text.codes(vm)?, text.is_text());
        if codes.len() > MAX_PATTERN_LEN {
            return Err(Error::OUT_OF_MEMORY);
        }
        vm.charge(codes.len())?;
        let _scratch = vm.reserve(codes.len() * COMPILING_COST)?;
        let mut parser = Parser::new(Reader { vm, source, codes: &codes, at: 0, is_text }, flags as u32)?;
        let tree = parser.pattern()?;
        let program = Program::compile(&parser.input, tree, parser.widths.len())?;
        for (index, op) in program.ops.iter().enumerate().filter(|_| parser.flags & flag::DEBUG != 0) {
            vm.call(&vm.builtin("print")?, [&format!("{index:3}: {op:?}").into_value(vm)?])?;
        }
        let (Parser { flags, names, .. }, _program_memory) = (parser, vm.reserve(program.size())?);
        vm.alloc(
            &PATTERN,
            Pattern { source: source.clone(), flags, is_text, names, program, _program_memory },
        )
    }

    /// A pattern that matches exactly the given text.
    #[signature("(pattern)")]
    fn escape(vm: &Vm, text: &Value) -> Result<Value> {
        let Ok(subject) = Subject::new(vm, text) else {
            raise!(vm, TYPE_ERROR, "decoding to str: need a bytes-like object, {} found", text.type_name());
        };
        let mut escaped = Buf::new();
        for &byte in subject.bytes().iter() {
            let is_special = b"\\.^$*+?{}[]()|-&~# \t\n\r\x0B\x0C".contains(&byte);
            escaped.extend_from_slice(vm, &[b'\\', byte][usize::from(!is_special)..])?;
        }
        subject.make(vm, &escaped)
    }
}
