//! What the command itself prints, and the status that each failure exits with.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use vm::host::Host;
use vm::{Error, System};

pub const FAILED: u8 = 1;
/// Bad usage, or a file that cannot be used.
pub const UNUSABLE: u8 = 2;
const LIMIT_REACHED: u8 = 3;
/// The statuses that a shell shows for `SIGINT` and `SIGPIPE`.
const INTERRUPTED: u8 = 130;
const PIPE_CLOSED: u8 = 141;

/// `choice` is the value of `PYTHON_COLORS`, which has the last word.
pub fn wants_colour(stream: &impl IsTerminal, choice: Option<&OsStr>) -> bool {
    if let Some(choice) = choice.filter(|choice| *choice == "0" || *choice == "1") {
        return choice == "1";
    }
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

/// Writes a compiled file, which holds the text of `source`. A link is followed, and a pipe or a device written to.
pub fn save(path: &Path, contents: &[u8], source: &Path) -> io::Result<()> {
    const MAX_LINKS: usize = 40;
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, contents);
    }
    let follow = |link: &std::path::PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let target =
        std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default();
    if target.is_symlink() {
        return Err(io::Error::other("it is a loop of symbolic links"));
    }
    (&System::default() as &dyn Host).replace_derived_file(&target, contents, source)
}

/// Makes a write past the limit on the size of files fail, instead of ending the process.
pub fn survive_size_limit() {
    // Unlike ignoring the signal, catching it does not carry over to other programs.
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, <_>::default()));
}

/// Whether standard output is a pipe or a socket that nothing reads any more.
#[cfg(unix)]
fn has_lost_reader() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let output = io::stdout();
    poll(&mut [PollFd::new(&output, PollFlags::empty())], Some(&Timespec::default())) == Ok(1)
}

#[cfg(not(unix))]
fn has_lost_reader() -> bool {
    true
}

pub fn is_interruption(error: &Error) -> bool {
    error.exception().is_some_and(|exception| exception.class == "KeyboardInterrupt")
}

/// Ends as a program does that Ctrl-C has killed, which is how a shell knows to stop its own script too.
pub fn die_of_interruption() {
    // The first process of a container cannot die of its own signal.
    #[cfg(unix)]
    if std::process::id() != 1 {
        _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}

/// Prints what the user should know about `error`, and gives the exit status.
pub fn report(error: &Error) -> u8 {
    let (prefix, status) = match error {
        Error::Exit { status, message: None } => return *status as u8,
        Error::Exception(exception) if exception.class == "BrokenPipeError" && has_lost_reader() => {
            return PIPE_CLOSED;
        }
        _ if is_interruption(error) => ("", INTERRUPTED),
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
