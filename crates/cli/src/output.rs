//! What the command itself prints, and the status that each failure exits with.

use std::io::{self, IsTerminal, Write};

use vm::Error;

pub const FAILED: u8 = 1;
/// Bad usage, or a file that cannot be used.
pub const UNUSABLE: u8 = 2;
const LIMIT_REACHED: u8 = 3;
/// The statuses that a shell shows for `SIGINT` and `SIGPIPE`.
const INTERRUPTED: u8 = 130;
const PIPE_CLOSED: u8 = 141;

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_capable =
        stream.is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
    !is_set("NO_COLOR") && (is_capable || is_set("FORCE_COLOR"))
}

/// Writes to standard error. There is nowhere left to report it if that fails.
pub fn complain(text: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Writes to standard output, and gives the exit status.
pub fn print(text: &str) -> u8 {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Ok(()) => 0,
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => PIPE_CLOSED,
        Err(cause) => {
            complain(format_args!("vm: can't write the output: {cause}"));
            FAILED
        }
    }
}

/// Prints what the user should know about `error`, and gives the exit status.
pub fn report(error: &Error) -> u8 {
    let (prefix, status) = match error {
        Error::Exit { status, message: None } => return *status as u8,
        Error::Exception(exception) if exception.class == "BrokenPipeError" => return PIPE_CLOSED,
        Error::Exception(exception) if exception.class == "KeyboardInterrupt" => ("", INTERRUPTED),
        Error::Syntax(_) | Error::Exception(_) | Error::Exit { .. } => ("", FAILED),
        Error::Limit { .. } => ("vm: ", LIMIT_REACHED),
        _ => ("vm: ", UNUSABLE),
    };
    complain(format_args!("{prefix}{error}"));
    status
}

pub fn status(outcome: Result<u8, Error>) -> u8 {
    outcome.unwrap_or_else(|error| report(&error))
}
