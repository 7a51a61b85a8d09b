//! What is wrong with a piece of source.

use crate::Span;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Which Python exception stands for the error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    Indentation,
    Tab,
    /// The source is valid, but nested too deeply to compile.
    Recursion,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Span,
    /// What CPython gives as `end_offset` where it names no end, which is 0 or -1.
    pub end_offset: Option<i8>,
    /// Whether CPython quotes the line without its ending, as it does for a malformed token.
    pub omits_line_end: bool,
}

impl Error {
    #[cold]
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Syntax,
            message: message.into(),
            span,
            end_offset: None,
            omits_line_end: false,
        }
    }

    /// An error that has a place, but no extent.
    pub(crate) fn open_ended(at: usize, end_offset: i8, message: impl Into<String>) -> Self {
        Self { end_offset: Some(end_offset), ..Self::new(Span::new(at, at), message) }
    }

    #[must_use]
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }
}

/// Returns a syntax error from the enclosing function.
#[macro_export]
macro_rules! reject {
    ($span:expr, $($format:tt)+) => {
        return Err($crate::Error::new($span, format!($($format)+)).into())
    };
}
