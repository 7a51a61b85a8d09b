//! The `vm` command.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, Command, value_parser};
use vm::{Error, Interpreter, Limits, System};

/// Scripts run on a thread of their own, so the stack is this big whatever the system's default.
const STACK_SIZE: usize = 16 << 20;
/// Kept back for the frames between two checks of the budget.
const STACK_MARGIN: usize = 1 << 20;

fn command() -> Command {
    let script = Arg::new("script")
        .value_names(["FILE", "ARGS"])
        .help("A Python source file, and the arguments that it finds in sys.argv")
        .required(true)
        .num_args(1..)
        .trailing_var_arg(true)
        .value_parser(value_parser!(OsString));
    Command::new("vm")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A small, fast Python 3.14 interpreter")
        .subcommand_required(true)
        .subcommand(Command::new("run").about("Runs a Python program").arg(script))
}

/// Prints what the user should know about `error`, and gives the exit status.
fn report(error: &Error) -> u8 {
    let (prefix, status) = match error {
        Error::Exit { status, message: None } => return *status as u8,
        Error::Exception { .. } | Error::Exit { .. } => ("", 1),
        Error::Unreadable { .. } => ("vm: ", 2),
        _ => ("vm: ", 3),
    };
    // There is nowhere left to report a failure to report.
    _ = writeln!(std::io::stderr(), "{prefix}{error}");
    status
}

fn run(script: &Path, args: &[&OsString]) -> u8 {
    let limits = Limits { native_stack: STACK_SIZE - STACK_MARGIN, ..Limits::default() };
    match Interpreter::with_host(System::default(), limits) {
        // The report comes before the output of finalizers, which run when the interpreter is dropped.
        Ok(mut interpreter) => interpreter.run_file(script, args).map_or_else(|error| report(&error), |()| 0),
        Err(error) => report(&error),
    }
}

fn main() -> ExitCode {
    let matches = command().get_matches();
    let words: Vec<&OsString> = matches
        .subcommand_matches("run")
        .and_then(|run| run.get_many("script"))
        .into_iter()
        .flatten()
        .collect();
    let Some((script, args)) = words.split_first() else { return ExitCode::from(2) };
    std::thread::scope(|scope| {
        match std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, || run(Path::new(script), args))
        {
            Ok(runner) => runner.join().map_or(ExitCode::FAILURE, ExitCode::from),
            Err(cause) => {
                _ = writeln!(std::io::stderr(), "vm: can't start: {cause}");
                ExitCode::from(2)
            }
        }
    })
}
