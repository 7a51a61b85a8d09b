//! Why a script did not run to its end.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::object::Bridge;
use crate::{Halt, Object, Place};
use vm_runtime::exceptions::{SYNTAX_ERROR, SYSTEM_EXIT};
use vm_runtime::sched::limits;
use vm_runtime::types::support::traceback::Traceback;
use vm_runtime::{Vm, report};

/// What every call into an interpreter gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of the host's own, on its way through a script.
pub(crate) type Source = Arc<dyn std::error::Error + Send + Sync>;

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
    /// A run is in the middle of something, such as one long built-in operation. Resume or cancel it first.
    Busy,
    /// There is no run to resume.
    NothingToResume,
    /// A panic has passed through the interpreter, so it runs nothing more.
    Wrecked,
    /// Two settings contradict each other, or what was asked for needs one that is missing.
    Misconfigured(&'static str),
    /// A saved run cannot be read.
    BadRecord(&'static str),
    /// A restored run did something other than what its record holds, and was stopped before it could act.
    Strayed { recorded: String, found: String },
    /// A run cannot be saved, because a limit or the host has stopped one of its cells.
    Unsavable,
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
    pub(crate) source: Option<Source>,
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
    /// An exception of a built-in class or one of your own, for a host function to raise.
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
        let (frames, ancestry, source) = <_>::default();
        Self::Exception(Box::new(Exception {
            class,
            message,
            frames,
            report,
            object: None,
            ancestry,
            source,
        }))
    }

    /// Wraps an error of your own, for a host function that gives a [`Result`]. The script sees what it would if the
    /// function had given that error itself.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.define("parse", |python: &vm::Context, name: String| {
    ///     python.get::<String>(&name)?.parse::<i32>().map_err(vm::Error::other)
    /// })?;
    /// let error = python.exec("text = 'x'; parse('text')").unwrap_err();
    /// assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        let source = Source::from(error.into());
        let mut wrapped = Self::raise("RuntimeError", &source);
        if let Self::Exception(exception) = &mut wrapped {
            exception.source = Some(source);
        }
        wrapped
    }

    /// The error of a host function that the exception stands for, or was raised from. See [`other`](Self::other) for an
    /// example.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        std::iter::successors(std::error::Error::source(self), |it| it.source())
            .find_map(|it| it.downcast_ref())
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
        let limit = vm.halted()?;
        let strayed = Bridge::existing(vm).and_then(|bridge| bridge.journal.get()?.check().err());
        strayed.or_else(|| Some(Self::Limit { limit, frames: limits::halting_place(vm) }))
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
        let entries = || Traceback::chain(exception.traceback(vm).get_as());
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
            source: crate::extend::source_of(&exception),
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
            Self::Busy => out.write_str("a run is in the middle of something"),
            Self::NothingToResume => out.write_str("there is no run to resume"),
            Self::Wrecked => out.write_str("a panic has passed through the interpreter"),
            Self::Misconfigured(reason) => out.write_str(reason),
            Self::BadRecord(reason) => write!(out, "can't restore the run: {reason}"),
            Self::Strayed { recorded, found } => {
                write!(
                    out,
                    "the run has strayed from its record, which has {recorded} where the run has {found}"
                )
            }
            Self::Unsavable => out.write_str("a run that has been stopped cannot be saved"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.exception()?.source.as_deref().map(|source| source as _)
    }
}
