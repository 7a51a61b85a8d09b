//! The prompt: gathers lines into a piece of input, runs it, and goes round again.

mod indentation;
mod terminal;

use std::cell::RefCell;
use std::io::{self, IsTerminal};

use vm::source::{Progress, progress};
use vm::{Error, Input, Interpreter};

use crate::output::{self, complain};

const HELP: &str = "\
:dis EXPR      the bytecode of an expression or a statement, or of the function that it names
:time EXPR     how long it takes to run
:inspect EXPR  the type, bases, reference count, size, hash and storage of its value
:help          this list
help(x) describes an object, and _ is the last value. Ctrl-C stops or clears; exit or Ctrl-D leaves.
";

enum Line {
    /// It may be several, if they were pasted or recalled.
    Text(String),
    Cancelled,
    End,
}

trait Lines {
    /// The next line, given those gathered so far.
    fn read(&mut self, so_far: &str) -> io::Result<Line>;

    /// Whether a blank line that has just been read is known to be in the middle of a block.
    fn block_goes_on(&self) -> bool {
        false
    }

    fn remember(&mut self, _input: &str) {}
}

struct Piped<'a>(&'a Input);

impl Lines for Piped<'_> {
    fn read(&mut self, _: &str) -> io::Result<Line> {
        let line = String::from_utf8(self.0.read_line()?).map_err(|_| io::Error::other("it is not UTF-8"))?;
        let text = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']);
        Ok(if line.is_empty() { Line::End } else { Line::Text(text.to_owned()) })
    }

    fn block_goes_on(&self) -> bool {
        self.0.peek(|waiting| {
            let next = waiting.split(|&byte| byte == b'\n').find(|line| !line.trim_ascii().is_empty());
            next.and_then(|line| str::from_utf8(line).ok())
                .is_some_and(|line| line.starts_with([' ', '\t']) || indentation::continues_statement(line))
        })
    }
}

/// One piece of input, or `None` when there is no more.
fn gather(lines: &mut dyn Lines) -> io::Result<Option<String>> {
    let mut input = String::new();
    loop {
        let line = match lines.read(&input)? {
            Line::Text(line) => line,
            Line::End => return Ok(Some(input).filter(|input| !input.is_empty())),
            Line::Cancelled => {
                complain("KeyboardInterrupt");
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
    while let Some(input) = gather(lines)? {
        lines.remember(input.trim_end());
        let mut interpreter = interpreter.borrow_mut();
        interpreter.interrupt().cancel();
        #[cfg(target_os = "linux")]
        interpreter.receive_signals();
        match execute(&mut interpreter, &input) {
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

/// Runs until the input ends or exits, and gives the exit status.
pub fn run(interpreter: &mut Interpreter, input: &Input, greets: bool) -> u8 {
    let interpreter = RefCell::new(interpreter);
    let outcome = if io::stdin().is_terminal() {
        if greets {
            complain(concat!(
                "vm ",
                env!("CARGO_PKG_VERSION"),
                ", Python 3.14. Type :help for the commands."
            ));
        }
        terminal::Terminal::new(&interpreter).and_then(|mut terminal| converse(&interpreter, &mut terminal))
    } else {
        converse(&interpreter, &mut Piped(input))
    };
    outcome.unwrap_or_else(|cause| {
        complain(format_args!("vm: can't read the input: {cause}"));
        output::UNUSABLE
    })
}
