//! Stacking the layers: `open`, and the standard streams.

use std::path::PathBuf;

use super::buffered::{BUFFERED_RANDOM, BUFFERED_READER, BUFFERED_WRITER, Buffered};
use super::file::{FILE_IO, FileIo};
use super::text::{Settings, TEXT_IO_WRAPPER, TextWrapper};
use super::{DEFAULT_BUFFER_SIZE, require};
use crate::codecs::Codec;
use crate::exceptions::RUNTIME_WARNING;
use crate::host::Stream;
use crate::{Bytes, IntoValue, Result, Special, Str, Text, Value, Vm, methods, names, raise, report};

/// `os.fspath(path)`.
pub fn fspath(vm: &Vm, path: &Value) -> Result<Value> {
    let is_name = |value: &Value| value.downcast::<Str>().is_some() || value.downcast::<Bytes>().is_some();
    let class = path.class();
    if is_name(path) {
        return Ok(path.clone());
    }
    let Some(method) = class.lookup(vm, &names::__fspath__).filter(|method| !method.is_none()) else {
        raise!(vm, TYPE_ERROR, "expected str, bytes or os.PathLike object, not {class}");
    };
    let name = vm.invoke(&method, [path])?;
    if !is_name(&name) {
        raise!(
            vm,
            TYPE_ERROR,
            "expected {class}.__fspath__() to return str or bytes, not {}",
            name.type_name()
        );
    }
    Ok(name)
}

/// A `str`, `bytes` or path-like object as a path for the host.
pub fn to_path(vm: &Vm, path: &Value) -> Result<PathBuf> {
    let bytes = match fspath(vm, path)?.into_ref::<Str>() {
        Ok(text) => Codec::Utf8.encode(vm, &text, "surrogateescape")?,
        Err(bytes) => Bytes::from_object(vm, &bytes)?,
    };
    vm.charge_bytes(bytes.len())?;
    if bytes.contains(&0) {
        raise!(vm, VALUE_ERROR, "embedded null byte");
    }
    #[cfg(unix)]
    return Ok(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&bytes).into());
    #[cfg(not(unix))]
    return Ok(Codec::Utf8.decode(vm, &bytes, "strict")?.to_utf8(vm)?.into());
}

/// A new `sys.stdin`, `sys.stdout` or `sys.stderr`.
pub fn standard_stream(vm: &Vm, stream: Stream) -> Result<Value> {
    let chosen = crate::sys::read_options(vm, |options| options.stream_errors.clone());
    let errors = chosen.as_deref().unwrap_or("strict");
    let (descriptor, name, class, mode, errors) = match stream {
        Stream::Input => (0, "<stdin>", &BUFFERED_READER, "r", errors),
        Stream::Output => (1, "<stdout>", &BUFFERED_WRITER, "w", errors),
        Stream::Error => (2, "<stderr>", &BUFFERED_WRITER, "w", "backslashreplace"),
    };
    let file = vm.alloc(&FILE_IO, FileIo::default())?;
    file.__init__(vm, &Value::from_i32(descriptor), mode, false, None)?;
    file.set_name(&name.into_value(vm)?);
    let settings = Settings {
        line_buffering: stream == Stream::Error || file.isatty(vm)?,
        flushes_always: stream == Stream::Error,
        is_readable: stream == Stream::Input,
        is_writable: stream != Stream::Input,
        has_read1: true,
        ..Settings::default()
    };
    if stream != Stream::Input && !vm.config.buffers_output {
        let settings = Settings { write_through: true, ..settings };
        return TextWrapper::standard(vm, file.into(), errors, settings).map(Into::into);
    }
    let buffered = Buffered::over(vm, class, file.into(), DEFAULT_BUFFER_SIZE)?;
    TextWrapper::standard(vm, buffered.into(), errors, settings).map(Into::into)
}

/// Checks the letters of a mode, and whether the text settings that were given suit it.
fn check_mode(vm: &Vm, mode: &str, text_settings: [(&str, bool); 3]) -> Result<()> {
    let is_valid =
        |(index, letter): (usize, char)| "xrwa+tb".contains(letter) && !mode[..index].contains(letter);
    if !mode.char_indices().all(is_valid) {
        raise!(vm, VALUE_ERROR, "invalid mode: '{mode}'");
    } else if mode.contains('t') && mode.contains('b') {
        raise!(vm, VALUE_ERROR, "can't have text and binary mode at once");
    } else if mode.matches(['x', 'r', 'w', 'a']).count() > 1 {
        raise!(vm, VALUE_ERROR, "must have exactly one of create/read/write/append mode");
    } else if let Some((setting, _)) = text_settings.iter().find(|setting| setting.1 && mode.contains('b')) {
        raise!(vm, VALUE_ERROR, "binary mode doesn't take {setting} argument");
    }
    Ok(())
}

struct Open;

#[methods(OPEN for "builtins")]
impl Open {
    /// Opens a file to read (`r`), overwrite (`w`), create (`x`) or append to (`a`).
    ///
    /// `+` in the mode allows both reading and writing, and `b` gives bytes in place of text.
    #[signature(
        "(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)"
    )]
    fn open(
        vm: &Vm,
        file: &Value,
        mode: &str,
        buffering: i64,
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Option<Text>,
        closefd: bool,
        opener: Option<&Value>,
    ) -> Result<Value> {
        let name = if file.class().has_special(Special::Index) { file.clone() } else { fspath(vm, file)? };
        let given = [
            ("an encoding", encoding.is_some()),
            ("an errors", errors.is_some()),
            ("a newline", newline.is_some()),
        ];
        check_mode(vm, mode, given)?;
        let is_binary = mode.contains('b');
        if is_binary && buffering == 1 {
            let message = "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used";
            report::warn(vm, &RUNTIME_WARNING, message)?;
        } else if !is_binary && buffering == 0 {
            raise!(vm, VALUE_ERROR, "can't have unbuffered text I/O");
        }
        let raw = vm.alloc(&FILE_IO, FileIo::default())?;
        raw.__init__(vm, &name, &mode.replace('t', ""), closefd, opener)?;
        if buffering == 0 {
            return Ok(raw.into());
        }
        let line_buffering = buffering == 1 || buffering < 0 && raw.isatty(vm)?;
        let class = match (mode.contains('+'), mode.contains('r')) {
            (true, _) => require(vm, raw.as_value(), "seekable").map(|()| &BUFFERED_RANDOM)?,
            (false, true) => &BUFFERED_READER,
            (false, false) => &BUFFERED_WRITER,
        };
        let capacity = if buffering > 1 { buffering as usize } else { DEFAULT_BUFFER_SIZE };
        let buffered = Buffered::over(vm, class, raw.into(), capacity)?.into();
        if is_binary {
            return Ok(buffered);
        }
        let wrapper = vm.alloc(&TEXT_IO_WRAPPER, TextWrapper::default())?;
        wrapper.__init__(vm, &buffered, encoding, errors, newline, line_buffering, false)?;
        wrapper.set_mode(&mode.into_value(vm)?);
        Ok(wrapper.into())
    }
}

struct Functions;

#[methods(FUNCTIONS for "io")]
impl Functions {
    /// The classes that are written in Python, which wait until they are asked for.
    fn __getattr__(vm: &Vm, name: &str) -> Result<Value> {
        match name {
            "BufferedRWPair" | "IncrementalNewlineDecoder" | "Reader" | "Writer" => {
                vm.attr(&vm.import("_io")?, name)
            }
            _ => raise!(vm, ATTRIBUTE_ERROR, "module 'io' has no attribute '{name}'"),
        }
    }

    /// Opens a file of code, to read as bytes.
    fn open_code(vm: &Vm, path: &crate::Ref<Str>) -> Result<Value> {
        Open::open(vm, path.as_value(), "rb", -1, None, None, None, true, None)
    }

    /// `encoding`, or the name of the default one in place of None.
    fn text_encoding(vm: &Vm, encoding: &Value, _stacklevel: Option<i64>) -> Result<Value> {
        if encoding.is_none() { "locale".into_value(vm) } else { Ok(encoding.clone()) }
    }
}
