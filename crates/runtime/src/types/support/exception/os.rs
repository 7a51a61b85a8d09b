//! `OSError` and its subclasses. Error numbers are those of Linux, whatever the host.

use std::io::{self, ErrorKind};

use super::Exception;
use super::details::attributes;
use super::hierarchy::{self as classes, BLOCKING_IO_ERROR, OS_ERROR};
use crate::{
    Builtin, Error, Keywords, Ref, Result, Special, Str, StrBuilder, Tuple, Type, Value, Vm, error, methods,
    raise,
};

attributes! {
    ATTRIBUTES for OS_ERROR: "errno" "strerror" "filename" "filename2";
}

fn class_for(errno: i64) -> &'static Builtin {
    match errno {
        1 | 13 => &classes::PERMISSION_ERROR,
        2 => &classes::FILE_NOT_FOUND_ERROR,
        3 => &classes::PROCESS_LOOKUP_ERROR,
        4 => &classes::INTERRUPTED_ERROR,
        10 => &classes::CHILD_PROCESS_ERROR,
        11 | 114 | 115 => &BLOCKING_IO_ERROR,
        17 => &classes::FILE_EXISTS_ERROR,
        20 => &classes::NOT_A_DIRECTORY_ERROR,
        21 => &classes::IS_A_DIRECTORY_ERROR,
        32 | 108 => &classes::BROKEN_PIPE_ERROR,
        103 => &classes::CONNECTION_ABORTED_ERROR,
        104 => &classes::CONNECTION_RESET_ERROR,
        110 => &classes::TIMEOUT_ERROR,
        111 => &classes::CONNECTION_REFUSED_ERROR,
        _ => &OS_ERROR,
    }
}

fn describe(kind: ErrorKind) -> (i32, &'static str) {
    match kind {
        ErrorKind::NotFound => (2, "No such file or directory"),
        ErrorKind::Interrupted => (4, "Interrupted system call"),
        ErrorKind::WouldBlock => (11, "Resource temporarily unavailable"),
        ErrorKind::OutOfMemory => (12, "Cannot allocate memory"),
        ErrorKind::PermissionDenied => (13, "Permission denied"),
        ErrorKind::ResourceBusy => (16, "Device or resource busy"),
        ErrorKind::AlreadyExists => (17, "File exists"),
        ErrorKind::CrossesDevices => (18, "Invalid cross-device link"),
        ErrorKind::NotADirectory => (20, "Not a directory"),
        ErrorKind::IsADirectory => (21, "Is a directory"),
        ErrorKind::InvalidInput => (22, "Invalid argument"),
        ErrorKind::FileTooLarge => (27, "File too large"),
        ErrorKind::StorageFull => (28, "No space left on device"),
        ErrorKind::NotSeekable => (29, "Illegal seek"),
        ErrorKind::ReadOnlyFilesystem => (30, "Read-only file system"),
        ErrorKind::BrokenPipe => (32, "Broken pipe"),
        ErrorKind::InvalidFilename => (36, "File name too long"),
        ErrorKind::DirectoryNotEmpty => (39, "Directory not empty"),
        ErrorKind::Unsupported => (95, "Operation not supported"),
        ErrorKind::ConnectionAborted => (103, "Software caused connection abort"),
        ErrorKind::ConnectionReset => (104, "Connection reset by peer"),
        ErrorKind::TimedOut => (110, "Connection timed out"),
        ErrorKind::ConnectionRefused => (111, "Connection refused"),
        ErrorKind::QuotaExceeded => (122, "Disk quota exceeded"),
        _ => (5, "Input/output error"),
    }
}

impl Vm {
    /// The `OSError` subclass that stands for what the host reported, about `filename` if given.
    #[cold]
    pub fn os_error(&self, cause: &io::Error, filename: Option<&Value>) -> Error {
        if let Some(&reason) = cause.get_ref().and_then(|inner| inner.downcast_ref::<crate::Halt>()) {
            return self.halt(reason);
        }
        let (errno, usual_text) = describe(cause.kind());
        let errno = cause.raw_os_error().filter(|_| cfg!(target_os = "linux")).unwrap_or(errno);
        let own_text = cause.to_string();
        let text = match cause.raw_os_error() {
            Some(_) => own_text.rsplit_once(" (os error").map_or(&*own_text, |(text, _)| text),
            None if cause.get_ref().is_some() => &own_text,
            None => usual_text,
        };
        match filename {
            Some(filename) => self.error_from(&OS_ERROR, (errno, text, filename)),
            None => self.error_from(&OS_ERROR, (errno, text)),
        }
    }
}

/// `__new__` reads the arguments, unless a subclass leaves it alone and has an `__init__` that may differ.
fn waits_for_init(class: &Type) -> bool {
    !class.inherits(Special::Init, &OS_ERROR) && class.inherits(Special::New, &OS_ERROR)
}

fn fill(vm: &Vm, this: &Ref<Exception>, args: &[Value], keywords: Keywords) -> Result<()> {
    this.initialize(vm, args, keywords)?;
    if !(2..=5).contains(&args.len()) {
        return Ok(());
    }
    this.store_details(vm, &["errno", "strerror"], args.iter().map(Some))?;
    let [Some(first), second] = [2, 4].map(|index| args.get(index).filter(|it| !it.is_none())) else {
        return Ok(());
    };
    if this.as_value().is_exactly(&BLOCKING_IO_ERROR) && first.is_number() {
        return OsError::set_characters_written(this, vm, Some(first));
    }
    this.store_details(vm, &["filename", "filename2"], [Some(first), second])?;
    this.store_arguments(vm, &args[..2])
}

impl Value {
    /// Whether it converts to an `int`, a `float` or a `complex` by its own methods.
    pub fn is_number(&self) -> bool {
        let class = self.class();
        [Special::Index, Special::Int, Special::Float].into_iter().any(|special| class.has_special(special))
            || self.downcast::<crate::types::numbers::complex::Complex>().is_some()
    }
}

struct OsError;

#[methods(METHODS for OS_ERROR)]
impl OsError {
    fn __new__(class: &Ref<Type>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<Ref<Exception>> {
        let errno = args
            .first()
            .and_then(Value::as_i64)
            .filter(|_| class.is(&OS_ERROR) && (2..=5).contains(&args.len()));
        let this = Exception::new(vm, errno.map_or(class, |errno| class_for(errno)), Tuple::empty())?;
        if !waits_for_init(class) {
            fill(vm, &this, args, keywords)?;
        }
        Ok(this)
    }

    fn __init__(this: &Ref<Exception>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        if waits_for_init(&this.as_value().class()) { fill(vm, this, args, keywords) } else { Ok(()) }
    }

    fn __str__(this: &Exception, vm: &Vm) -> Result<Ref<Str>> {
        let [errno, description, first, second] =
            ["errno", "strerror", "filename", "filename2"].map(|name| this.detail_named(name));
        if first.is_none() && (errno.is_none() || description.is_none()) {
            return this.__str__(vm);
        }
        let mut text = StrBuilder::new(vm);
        write!(text, "[Errno {}] ", vm.str(&errno.unwrap_or_default())?)?;
        text.push(&vm.str(&description.unwrap_or_default())?)?;
        for (separator, filename) in
            [": ", " -> "].into_iter().zip([first, second].into_iter().map_while(|it| it))
        {
            text.push(separator)?;
            text.push(&vm.repr(&filename)?)?;
        }
        text.finish()
    }

    fn __reduce__(this: &Ref<Exception>, vm: &Vm) -> Result<Value> {
        let mut args = this.arguments();
        if let ([errno, description], Some(first)) = (&args[..], this.detail_named("filename")) {
            let second = this.detail_named("filename2");
            let len = if second.is_some() { 5 } else { 3 };
            let all = [errno.clone(), description.clone(), first, Value::NONE, second.unwrap_or_default()];
            args = Tuple::from_slice(vm, &all[..len])?;
        }
        this.reduction(vm, args, this.state(vm, &[])?)
    }

    #[getter]
    fn characters_written(this: &Exception, vm: &Vm) -> Result<Value> {
        this.detail_named("characters_written")
            .ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "characters_written"))
    }

    #[setter]
    fn set_characters_written(this: &Exception, vm: &Vm, count: Option<&Value>) -> Result<()> {
        let Some(count) = count else {
            Self::characters_written(this, vm)?;
            return this.store_detail(vm, "characters_written", None);
        };
        let number = vm.index(count)?;
        match number.as_i64() {
            Some(count) => this.store_detail(vm, "characters_written", (count != -1).then_some(&number)),
            None => raise!(vm, VALUE_ERROR, "cannot fit '{}' into an index-sized integer", count.type_name()),
        }
    }
}
