//! Why a script did not run to its end.

use std::fmt;
use std::path::PathBuf;

use crate::Halt;

#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The script's file could not be read.
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    /// A compiled file is cut short or altered.
    Damaged {
        path: PathBuf,
        reason: &'static str,
    },
    /// An exception that nothing caught, or a syntax error. `report` is what Python would print.
    Exception {
        class: String,
        report: String,
    },
    /// The script raised `SystemExit`. `message` is its argument, if that was not a status.
    Exit {
        status: i32,
        message: Option<String>,
    },
    Limit(Halt),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable { path, cause } => write!(out, "can't open file '{}': {cause}", path.display()),
            Self::Damaged { path, reason } => write!(out, "can't use '{}': {reason}", path.display()),
            Self::Exception { report, .. } => out.write_str(report.trim_end_matches('\n')),
            Self::Exit { message: Some(message), .. } => out.write_str(message),
            Self::Exit { status, .. } => write!(out, "the script exited with status {status}"),
            Self::Limit(Halt::Fuel) => out.write_str("the script ran out of fuel"),
            Self::Limit(Halt::Deadline) => out.write_str("the script ran out of time"),
        }
    }
}

impl std::error::Error for Error {}
