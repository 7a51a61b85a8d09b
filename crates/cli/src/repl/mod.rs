//! The prompt: gathers lines into a piece of input, runs it, and goes round again.

mod indentation;
mod terminal;

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use vm::source::{Progress, progress};
use vm::{Error, Input, Interpreter, Object};

use crate::output::{self, complain};

const HELP: &str = "\
:dis EXPR      the bytecode of an expression or a statement, or of the function that it names
:time EXPR     how long it takes to run
:inspect EXPR  the type, bases, reference count, size, hash and storage of its value
:help          this list
help(x) describes an object, and _ is the last value. Ctrl-C stops or cancels, clear empties the screen,
and exit or Ctrl-D leaves.
";

const CLEAR_SCREEN: &str = "\x1B[H\x1B[2J";

enum Line {
    /// It may be several, if they were pasted or recalled.
    Text(String),
    Cancelled,
    Undecodable,
    End,
}

trait Lines {
    /// The next line, given those gathered so far.
    fn read(&mut self, prompt: &str, so_far: &str) -> io::Result<Line>;

    /// Whether a blank line that has just been read is known to be in the middle of a block.
    fn block_goes_on(&self) -> bool {
        false
    }

    fn remember(&mut self, _input: &str) {}
}

struct Piped<'a> {
    input: &'a Input,
    /// Whether prompts go to standard error, as they do under `python -i`.
    prompts: bool,
}

impl Lines for Piped<'_> {
    fn read(&mut self, prompt: &str, _: &str) -> io::Result<Line> {
        if self.prompts {
            _ = io::stderr().write_all(prompt.as_bytes());
        }
        let Ok(line) = String::from_utf8(self.input.read_line()?) else { return Ok(Line::Undecodable) };
        if self.prompts && line.is_empty() {
            complain("");
        }
        let text = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']);
        Ok(if line.is_empty() { Line::End } else { Line::Text(text.to_owned()) })
    }

    fn block_goes_on(&self) -> bool {
        self.input.peek(|waiting| {
            let next = waiting.split(|&byte| byte == b'\n').find(|line| !line.trim_ascii().is_empty());
            next.and_then(|line| str::from_utf8(line).ok())
                .is_some_and(|line| line.starts_with([' ', '\t']) || indentation::continues_statement(line))
        })
    }
}

/// One piece of input, or `None` when there is no more.
fn gather(interpreter: &RefCell<&mut Interpreter>, lines: &mut dyn Lines) -> io::Result<Option<String>> {
    let mut input = String::new();
    loop {
        let prompt = interpreter.borrow_mut().prompt(!input.is_empty());
        let line = match lines.read(&prompt, &input)? {
            Line::Text(line) => line,
            Line::End => return Ok(Some(input).filter(|input| !input.is_empty())),
            dropped => {
                let is_cancelled = matches!(dropped, Line::Cancelled);
                complain(if is_cancelled {
                    "KeyboardInterrupt"
                } else {
                    "vm: that input is not UTF-8, and was dropped"
                });
                return Ok(Some(String::new()));
            }
        };
        input += &line;
        input.push('\n');
        let ends_blank = line.rsplit('\n').next().is_some_and(|last| last.trim().is_empty());
        // Lexing everything again for each indented line would be quadratic.
        let is_inside = input.len() > line.len() + 1
            && !ends_blank
            && input.len() > 4096
            && line.starts_with([' ', '\t']);
        match if is_inside { Progress::InBlock } else { progress(&input) } {
            Progress::Complete => return Ok(Some(input)),
            Progress::InBlock if ends_blank && !lines.block_goes_on() => return Ok(Some(input)),
            _ => {}
        }
    }
}

fn execute(interpreter: &mut Interpreter, input: &str) -> Result<(), Error> {
    let Some(command) = input.trim().strip_prefix(':') else {
        return match input.trim() {
            "" => Ok(()),
            bare @ ("exit" | "quit" | "help")
                if interpreter.eval(format!("{bare:?} not in globals()"))? =>
            {
                interpreter.run_interactive(&format!("{bare}()"))
            }
            "clear" if interpreter.eval("'clear' not in globals()")? => {
                output::print(CLEAR_SCREEN);
                Ok(())
            }
            _ => interpreter.run_interactive(input),
        };
    };
    let text = match command
        .split_once(char::is_whitespace)
        .map_or((command, ""), |(name, rest)| (name, rest.trim()))
    {
        ("help", _) => HELP.to_owned(),
        (name @ ("dis" | "time" | "inspect"), "") => format!("usage: :{name} EXPR\n"),
        ("dis", source) => interpreter.disassemble(source)?,
        ("inspect", expression) => interpreter.inspect(expression)?,
        ("time", source) => {
            let (each, runs) = interpreter.time(source)?;
            format!("{each:.1?} per run, over {runs} run{}\n", if runs == 1 { "" } else { "s" })
        }
        (name, _) => {
            complain(format_args!("unknown command :{name}; :help lists the commands"));
            String::new()
        }
    };
    output::print(&text);
    Ok(())
}

fn converse(interpreter: &RefCell<&mut Interpreter>, lines: &mut dyn Lines) -> io::Result<u8> {
    while let Some(input) = gather(interpreter, lines)? {
        lines.remember(input.trim_end());
        let mut interpreter = interpreter.borrow_mut();
        interpreter.interrupt().cancel();
        #[cfg(target_os = "linux")]
        interpreter.receive_signals();
        let outcome = execute(&mut interpreter, &input);
        if interpreter.take_unfinished_line() {
            output::print("\n");
        }
        match outcome {
            Ok(()) => {}
            Err(error)
                if error.limit().is_some()
                    || error.exception().is_some_and(|it| it.class != "BrokenPipeError") =>
            {
                _ = output::report(&error)
            }
            Err(error) => return Ok(output::report(&error)),
        }
    }
    Ok(0)
}

/// How the prompt begins, and what it looks like.
pub struct Manner {
    pub greets: bool,
    /// Whether there are prompts even if the input is piped.
    pub always_prompts: bool,
    pub is_coloured: bool,
    /// A file to run first, from `PYTHONSTARTUP`.
    pub startup: Option<OsString>,
}

fn start_up(interpreter: &Interpreter, path: &Path) -> Result<(), Error> {
    let source = std::fs::read(path).map_err(|cause| Error::Unreadable { path: path.into(), cause })?;
    let source: Object = interpreter.call("bytes", (source,))?;
    let code: Object = interpreter.call("compile", (source, path.to_string_lossy().into_owned(), "exec"))?;
    interpreter.call("exec", (code, interpreter.eval::<Object>("globals()")?))
}

/// Runs until the input ends or exits, and gives the exit status.
pub fn run(interpreter: &mut Interpreter, input: &Input, manner: &Manner) -> u8 {
    if let Some(Err(error)) = manner.startup.as_ref().map(|path| start_up(interpreter, path.as_ref())) {
        output::report(&error);
    }
    if interpreter.take_unfinished_line() {
        output::print("\n");
    }
    let interpreter = RefCell::new(interpreter);
    let outcome = if io::stdin().is_terminal() {
        if manner.greets {
            complain(concat!(
                "vm ",
                env!("CARGO_PKG_VERSION"),
                ", Python 3.14. Type :help for the commands."
            ));
        }
        terminal::Terminal::new(&interpreter, manner.is_coloured)
            .and_then(|mut terminal| converse(&interpreter, &mut terminal))
    } else {
        converse(&interpreter, &mut Piped { input, prompts: manner.always_prompts })
    };
    outcome.unwrap_or_else(|cause| {
        complain(format_args!("vm: can't read the input: {cause}"));
        output::UNUSABLE
    })
}
