//! Why a script did not run to its end.

use std::fmt;
use std::path::PathBuf;

use crate::object::Bridge;
use crate::{Halt, Object, Outcome, Place};
use vm_runtime::exceptions::{RUNTIME_ERROR, SYNTAX_ERROR, SYSTEM_EXIT};
use vm_runtime::sched::limits;
use vm_runtime::types::support::traceback::Traceback;
use vm_runtime::{IntoValue, Vm, report};

/// What every call into an interpreter gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Except after `Wrecked`, the interpreter can go on being used.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// assert!(matches!(python.exec("1 +"), Err(vm::Error::Syntax(_))));
/// assert!(matches!(python.exec("1 / 0"), Err(vm::Error::Exception(_))));
/// assert!(matches!(python.exec("bytes(2**30)"), Err(vm::Error::Limit { limit: vm::Halt::Memory, .. })));
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The source that the host gave does not compile. The one frame is the place of the fault.
    Syntax(Box<Exception>),
    /// An exception that nothing caught. A value that does not fit its Rust type is a `TypeError`.
    Exception(Box<Exception>),
    /// The script was stopped. `frames` are where it was, outermost first.
    Limit { limit: Halt, frames: Vec<Place> },
    /// The script raised `SystemExit`. `message` is its argument, if that was not a status.
    Exit { status: i32, message: Option<String> },
    /// A script's file, or a folder or a program to be granted, could not be opened.
    Unreadable { path: PathBuf, cause: std::io::Error },
    /// A compiled file is cut short or altered.
    Damaged { path: PathBuf, reason: &'static str },
    /// An [`Object`] was given to an interpreter other than its own.
    ForeignObject,
    /// A run is paused in the middle of one long built-in operation. Resume or cancel it first.
    Busy,
    /// There is no run to resume.
    NothingToResume,
    /// A panic has passed through the interpreter, so it runs nothing more.
    Wrecked,
}

/// A Python exception, as plain data.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// let error = python.exec("def pick(menu):\n    return menu['tea']\npick({})").unwrap_err();
/// let exception = error.exception().unwrap();
/// assert_eq!((&*exception.class, &*exception.message), ("KeyError", "'tea'"));
/// assert_eq!((&*exception.frames[1].function, exception.frames[1].line), ("pick", 2));
/// assert!(exception.is_a("LookupError") && exception.report.starts_with("Traceback"));
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Debug)]
pub struct Exception {
    pub class: String,
    /// Its `str()`.
    pub message: String,
    /// The traceback, outermost frame first.
    pub frames: Vec<Place>,
    /// What Python would print.
    pub report: String,
    /// The exception itself, if a script raised it.
    pub object: Option<Object>,
    ancestry: Vec<String>,
}

/// How many of a traceback's innermost frames are copied out.
const MAX_FRAMES: usize = 1000;

impl Exception {
    /// Whether its class, or a base of that, has this name.
    pub fn is_a(&self, class: &str) -> bool {
        self.class == class || self.ancestry.iter().any(|name| name == class)
    }
}

impl Error {
    /// An exception of a built-in class, for a host function to raise.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.define("refuse", || Err::<(), _>(vm::Error::raise("ValueError", "not today")))?;
    /// python.exec("try: refuse()\nexcept ValueError as error: reason = str(error)")?;
    /// assert_eq!(python.get::<String>("reason")?, "not today");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn raise(class: &str, message: impl fmt::Display) -> Self {
        let (class, message) = (class.to_owned(), message.to_string());
        let report = format!("{class}: {message}\n");
        let (frames, ancestry) = <_>::default();
        Self::Exception(Box::new(Exception { class, message, frames, report, object: None, ancestry }))
    }

    /// The exception, if this is one or a syntax error.
    pub fn exception(&self) -> Option<&Exception> {
        if let Self::Syntax(exception) | Self::Exception(exception) = self { Some(exception) } else { None }
    }

    /// The limit, if one was reached.
    pub fn limit(&self) -> Option<Halt> {
        if let Self::Limit { limit, .. } = self { Some(*limit) } else { None }
    }

    pub(crate) fn halt(vm: &Vm) -> Option<Self> {
        vm.halted().map(|limit| Self::Limit { limit, frames: limits::halting_place(vm) })
    }

    /// Copies out what the host may want to know. That can run script code, such as `__str__`.
    pub(crate) fn from_script(vm: &Vm, error: vm_runtime::Error) -> Self {
        if let Some(halt) = Self::halt(vm) {
            return halt;
        }
        let exception = error.into_exception(vm);
        let (raised, Ok(bridge)) = (exception.as_value(), Bridge::of(vm)) else {
            return Self::halt(vm).unwrap_or_else(|| Self::raise("MemoryError", ""));
        };
        let text = |value| vm.str(value).map(|text| report::copy_of(vm, &text));
        if bridge.is_about_foreign_object(raised) {
            return Self::ForeignObject;
        } else if raised.is_a(&SYSTEM_EXIT) {
            let code = vm.attr(raised, "code").unwrap_or_default();
            return match code.as_integer() {
                Some(_) => Self::Exit { status: code.as_i64().unwrap_or(-1) as i32, message: None },
                None if code.is_none() => Self::Exit { status: 0, message: None },
                None => Self::Exit { status: 1, message: text(&code).ok() },
            };
        }
        let entries = || Traceback::chain(exception.traceback.get_as());
        let innermost = entries().skip(entries().count().saturating_sub(MAX_FRAMES));
        // A script chooses the names, and how many classes share one.
        let name_of = |class| format!("{class:.1024}");
        let mut details = Box::new(Exception {
            class: name_of(raised.class()),
            message: text(raised).unwrap_or_default(),
            frames: innermost.map(|entry| Place::new(&entry.frame.code, entry.position())).collect(),
            report: report::format_exception(vm, &exception, bridge.is_coloured.get()),
            object: bridge.root(vm, raised).ok(),
            ancestry: raised.class().ancestry().map(name_of).collect(),
        });
        if !raised.is_a(&SYNTAX_ERROR) || !details.frames.is_empty() {
            return Self::Exception(details);
        }
        let [message, file, line] =
            ["msg", "filename", "lineno"].map(|it| exception.detail_named(it).unwrap_or_default());
        let line = line.as_i64().and_then(|line| line.try_into().ok()).unwrap_or(0);
        details.message = text(&message).unwrap_or_default();
        details.frames.push(Place {
            file: text(&file).unwrap_or_default(),
            line,
            function: "<module>".into(),
        });
        Self::Syntax(details)
    }
}

/// The exception that a script sees for the error of a host function.
pub(crate) fn into_script(vm: &Vm, error: Box<dyn std::error::Error + Send + Sync>) -> vm_runtime::Error {
    let made: Outcome<_> = match error.downcast_ref() {
        Some(Error::Limit { limit, .. }) if vm.halted().is_some() => return vm.halt(*limit),
        Some(Error::Exit { message: Some(message), .. }) => {
            return vm.error_from(&SYSTEM_EXIT, (&**message,));
        }
        Some(Error::Exit { status, .. }) => return vm.error_from(&SYSTEM_EXIT, (*status,)),
        Some(Error::Syntax(exception) | Error::Exception(exception)) => {
            let original = exception.object.as_ref().and_then(|it| Bridge::of(vm).ok()?.value(vm, it).ok());
            let anew = || vm.call(&vm.builtin(&exception.class)?, [&(&*exception.message).into_value(vm)?]);
            original.map_or_else(anew, Ok)
        }
        _ => match error.downcast_ref() {
            Some(cause) => return vm.os_error(cause, None),
            None => Ok(<_>::default()),
        },
    };
    match made.map(|made| made.into_ref::<vm_runtime::Exception>()) {
        Ok(Ok(exception)) => exception.into(),
        _ => vm.error_from(&RUNTIME_ERROR, (error.to_string(),)),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Syntax(exception) | Self::Exception(exception) => {
                out.write_str(exception.report.trim_end_matches('\n'))
            }
            Self::Limit { limit, frames } => match frames.last() {
                Some(Place { file, line, function }) => {
                    write!(out, "{limit} at \"{file}\", line {line}, in {function}")
                }
                None => limit.fmt(out),
            },
            Self::Exit { message: Some(message), .. } => out.write_str(message),
            Self::Exit { status, .. } => write!(out, "the script exited with status {status}"),
            Self::Unreadable { path, cause } => write!(out, "can't open file '{}': {cause}", path.display()),
            Self::Damaged { path, reason } => write!(out, "can't use '{}': {reason}", path.display()),
            Self::ForeignObject => out.write_str("the object belongs to another interpreter"),
            Self::Busy => out.write_str("a run is paused inside a built-in operation"),
            Self::NothingToResume => out.write_str("there is no run to resume"),
            Self::Wrecked => out.write_str("a panic has passed through the interpreter"),
        }
    }
}

impl std::error::Error for Error {}
