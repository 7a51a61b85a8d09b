//! The built-in functions for characters and the console.

use crate::types::text::strings::Subject;
use crate::{Ref, Result, Str, Value, Vm, error, io, methods, names, raise};

fn standard_stream(vm: &Vm, name: &Ref<Str>) -> Result<Value> {
    vm.sys_attribute(name)?.ok_or_else(|| error!(vm, RUNTIME_ERROR, "lost sys.{name}"))
}

fn text_or(vm: &Vm, given: Option<&Value>, name: &str, default: u8) -> Result<Ref<Str>> {
    match given.map(|given| given.downcast::<Str>().ok_or(given)) {
        None => Ok(Str::latin1(default)),
        Some(Ok(text)) => vm.str(text.as_value()),
        Some(Err(other)) => {
            raise!(vm, TYPE_ERROR, "{name} must be None or a string, not {}", other.type_name())
        }
    }
}

struct Functions;

#[methods(FUNCTIONS for "builtins")]
impl Functions {
    /// Writes `args` to `file` or `sys.stdout`, with `sep` between them and `end` after.
    #[signature("(*args, sep=None, end=None, file=None, flush=False)")]
    fn print(
        vm: &Vm,
        args: &[Value],
        sep: Option<&Value>,
        end: Option<&Value>,
        file: Option<&Value>,
        flush: bool,
    ) -> Result<()> {
        let file = &file.map_or_else(|| standard_stream(vm, &names::stdout), |file| Ok(file.clone()))?;
        if file.is_none() {
            return Ok(());
        }
        let (sep, end) = (text_or(vm, sep, "sep", b' ')?, text_or(vm, end, "end", b'\n')?);
        for (index, item) in args.iter().enumerate() {
            if index > 0 {
                io::write_text(vm, file, &sep)?;
            }
            io::write_text(vm, file, &vm.str(item)?)?;
        }
        io::write_text(vm, file, &end)?;
        if flush { io::flush(vm, file) } else { Ok(()) }
    }

    /// Shows `prompt`, and returns the next line of `sys.stdin` without its ending.
    fn input(vm: &Vm, prompt: Option<&Value>) -> Result<Value> {
        let [input, output] = [names::stdin, names::stdout].map(|name| match standard_stream(vm, &name)? {
            stream if stream.is_none() => raise!(vm, RUNTIME_ERROR, "lost sys.{}", name.text()),
            stream => Ok(stream),
        });
        let (input, output) = (input?, output?);
        let prompt = prompt.map(|prompt| vm.str(prompt)).transpose()?;
        if crate::sys::read_options(vm, |options| options.edits_lines) && vm.host().is_process() {
            _ = io::flush(vm, &output);
            let shown = Str::new(vm, &*String::from_utf8_lossy(&io::terminal::take_unfinished_line(vm)))?;
            let prompt = prompt.clone().unwrap_or_else(Str::empty);
            let edited =
                vm.call_method(&vm.import("readline")?, "_input", [shown.as_value(), prompt.as_value()])?;
            if !edited.is_none() {
                return Ok(edited);
            }
        }
        if let Some(prompt) = prompt {
            io::write_text(vm, &output, &prompt)?;
        }
        // A stream that cannot be flushed does not stand in the way of reading.
        _ = io::flush(vm, &output);
        let line = vm.call_method(&input, "readline", [])?;
        let Some(subject) = Subject::of(&line) else {
            raise!(vm, TYPE_ERROR, "object.readline() returned non-string")
        };
        match &*subject.borrow() {
            [] => raise!(vm, EOF_ERROR, "EOF when reading a line"),
            [text @ .., b'\n'] | text => subject.make(vm, text),
        }
    }

    /// The character with this code point.
    fn chr(vm: &Vm, code: &Value) -> Result<Ref<Str>> {
        match vm.clamped_index(code)? {
            code @ 0..=0x10FFFF => Str::from_code_point(vm, code as u32),
            _ => raise!(vm, VALUE_ERROR, "chr() arg not in range(0x110000)"),
        }
    }

    /// The code point of a character, or the value of a single byte.
    fn ord(vm: &Vm, character: &Value) -> Result<u32> {
        let Some(subject) = Subject::of(character) else {
            raise!(vm, TYPE_ERROR, "ord() expected string of length 1, but {} found", character.type_name());
        };
        match (subject, &*subject.borrow()) {
            (_, &[byte]) => Ok(byte.into()),
            (Subject::Str(text), _) if let Some(code) = text.only_code_point() => Ok(code),
            _ => raise!(
                vm,
                TYPE_ERROR,
                "ord() expected a character, but string of length {} found",
                subject.len()
            ),
        }
    }

    /// Like `repr`, with escapes for everything beyond ASCII.
    fn ascii(vm: &Vm, object: &Value) -> Result<Ref<Str>> {
        vm.ascii(object)
    }
}
