//! `FileIO`: a host's file, without buffering.

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind, SeekFrom};

use super::base::RAW_IO_BASE;
use super::descriptors::{self, Handle};
use super::open::{fspath, to_path};
use super::{DEFAULT_BUFFER_SIZE, Size, flush, unsupported};
use crate::host::{Access, EntryKind, File};
use crate::{
    Args, Buf, Bytes, BytesLike, Error, Field, Payload, Ref, Result, Special, Str, Trace, Type, Value, Vm,
    builtin_type, error, format_str, methods, raise,
};

const BAD_DESCRIPTOR: i32 = 9;

builtin_type! {
    /// An open file, read and written as bytes without buffering.
    FILE_IO: FileIo = "_io.FileIO", base(RAW_IO_BASE), flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
}

#[derive(Default, Trace)]
pub struct FileIo {
    /// `None` once closed.
    file: RefCell<Option<Handle>>,
    access: Cell<Access>,
    closes_descriptor: Cell<bool>,
    name: Field,
}

impl Payload for FileIo {
    const NAME: &'static str = "_io.FileIO";

    fn needs_finalizer(&self) -> bool {
        false
    }
}

fn parse_mode(vm: &Vm, mode: &str) -> Result<Access> {
    if mode.contains(|letter| !"rwxab+".contains(letter)) {
        raise!(vm, VALUE_ERROR, "invalid mode: {mode}");
    } else if mode.matches(['r', 'w', 'x', 'a']).count() != 1 || mode.matches('+').count() > 1 {
        raise!(
            vm,
            VALUE_ERROR,
            "Must have exactly one of create/read/write/append mode and at most one plus"
        );
    }
    let [read, truncate, exclusive, append, both] =
        ['r', 'w', 'x', 'a', '+'].map(|letter| mode.contains(letter));
    Ok(Access {
        read: read || both,
        write: !read || both,
        append,
        create: !read,
        truncate,
        exclusive,
        ..Access::default()
    })
}

/// Asks a script's `opener` for a descriptor, as `os.open` would give one.
fn by_opener(vm: &Vm, opener: &Value, name: &Value, access: Access) -> Result<Handle> {
    let number = vm.call(opener, [name, &Value::from_i32(descriptors::flags_for(access))])?;
    match number.as_i64() {
        Some(number @ 0..) => Handle::adopt(vm, number),
        Some(number) => raise!(vm, VALUE_ERROR, "opener returned {number}"),
        None => raise!(vm, TYPE_ERROR, "expected integer from opener"),
    }
}

fn by_name(vm: &Vm, name: &Value, access: Access) -> Result<Handle> {
    match super::open_file(vm, &to_path(vm, name)?, access)? {
        Ok(file) => Ok(Handle::new(file)),
        Err(cause) => Err(vm.os_error(&cause, Some(&fspath(vm, name)?))),
    }
}

fn closed_error(vm: &Vm) -> Error {
    error!(vm, VALUE_ERROR, "I/O operation on closed file")
}

impl FileIo {
    fn handle(&self, vm: &Vm) -> Result<Handle> {
        self.file.borrow().clone().ok_or_else(|| closed_error(vm))
    }

    fn with<T>(&self, vm: &Vm, operation: impl FnMut(&mut dyn File) -> io::Result<T>) -> Result<T> {
        self.handle(vm)?.with(vm, operation)
    }

    /// One read of at most `size` bytes, which go on the end of `data`. `None` if it must not wait for them.
    pub(super) fn read_onto(&self, vm: &Vm, data: &mut Buf<u8>, size: usize) -> Result<Option<usize>> {
        let (handle, start) = (self.to_read(vm)?, data.len());
        data.resize(vm, start.saturating_add(size), 0)?;
        let count = handle.read(vm, &mut data[start..]);
        data.truncate(start + count.as_ref().map_or(0, |count| count.unwrap_or(0)));
        count
    }

    fn to_read(&self, vm: &Vm) -> Result<Handle> {
        if self.readable(vm)? { self.handle(vm) } else { Err(unsupported(vm, "File not open for reading")) }
    }

    pub(super) fn write_some(&self, vm: &Vm, data: &[u8]) -> Result<Option<usize>> {
        self.check_writable(vm)?;
        self.handle(vm)?.write_some(vm, data)
    }

    fn check_writable(&self, vm: &Vm) -> Result<()> {
        if self.writable(vm)? { Ok(()) } else { Err(unsupported(vm, "File not open for writing")) }
    }

    /// False if it stopped short of the end, so as not to wait.
    pub(super) fn read_rest_onto(&self, vm: &Vm, data: &mut Buf<u8>) -> Result<bool> {
        loop {
            match self.read_onto(vm, data, data.len().clamp(4096, DEFAULT_BUFFER_SIZE))? {
                Some(1..) => {}
                end => return Ok(end.is_some()),
            }
        }
    }
}

#[methods(METHODS for FILE_IO)]
impl FileIo {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, file, mode='r', closefd=True, opener=None)")]
    pub(super) fn __init__(
        &self,
        vm: &Vm,
        file: &Value,
        mode: &str,
        closefd: bool,
        opener: Option<&Value>,
    ) -> Result<()> {
        let access = parse_mode(vm, mode)?;
        if file.as_bool().is_some() {
            crate::report::warn(
                vm,
                &crate::exceptions::RUNTIME_WARNING,
                "bool is used as a file descriptor",
            )?;
        }
        let given = file.class().has_special(Special::Index).then(|| vm.to_i64(file)).transpose()?;
        let mut handle = match (given, opener) {
            (Some(..0), _) => raise!(vm, VALUE_ERROR, "negative file descriptor"),
            (Some(number), _) => Handle::numbered(vm, number)?,
            _ if !closefd => raise!(vm, VALUE_ERROR, "Cannot use closefd=False with file name"),
            (_, Some(opener)) => by_opener(vm, opener, file, access)?,
            (_, None) => by_name(vm, file, access)?,
        };
        let is_folder = handle.with(vm, |file| match file.metadata() {
            Err(cause) if cause.raw_os_error() == Some(BAD_DESCRIPTOR) => Err(cause),
            found => Ok(found.is_ok_and(|it| it.kind == EntryKind::Folder)),
        })?;
        if is_folder {
            return Err(vm.os_error(&ErrorKind::IsADirectory.into(), Some(file)));
        }
        // Only now, since a descriptor that is refused stays the caller's.
        if let Some(number) = given.filter(|_| closefd) {
            handle = Handle::adopt(vm, number)?;
        }
        if access.append {
            // A pipe can be appended to, although it has no end to move to.
            _ = handle.with(vm, |file| file.seek(SeekFrom::End(0)));
        }
        self.file.replace(Some(handle));
        self.access.set(access);
        self.closes_descriptor.set(closefd);
        self.name.set(file.clone());
        Ok(())
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let class = this.as_value().class();
        if this.closed() {
            return format_str!(vm, "<{class} [closed]>");
        }
        let (name, closes) = (vm.repr(&this.name())?, if this.closefd() { "True" } else { "False" });
        format_str!(vm, "<{class} name={name} mode='{}' closefd={closes}>", this.mode())
    }

    fn __getstate__(this: &Value, vm: &Vm) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot pickle '{}' instances", this.class().name(vm)?)
    }

    /// What one attempt to read `size` bytes gives, or everything if that is negative.
    #[signature("(self, size=None, /)")]
    fn read(&self, vm: &Vm, size: Option<Size>) -> Result<Option<Ref<Bytes>>> {
        let mut data = Buf::new();
        let is_ready = match Size::or_all(size) {
            Size::ALL => self.read_rest_onto(vm, &mut data)?,
            size => self.read_onto(vm, &mut data, size)?.is_some(),
        };
        (is_ready || !data.is_empty()).then(|| Bytes::new(vm, &data)).transpose()
    }

    /// Everything up to the end.
    fn readall(&self, vm: &Vm) -> Result<Option<Ref<Bytes>>> {
        self.read(vm, None)
    }

    /// Makes one attempt to fill `buffer`, and returns how many bytes came.
    fn readinto(&self, vm: &Vm, buffer: &Value) -> Result<Option<usize>> {
        self.to_read(vm)?.read_into(vm, &BytesLike::writable(vm, buffer, "readinto")?)
    }

    /// Makes one attempt to write `data`, and returns how many bytes went.
    fn write(&self, vm: &Vm, data: BytesLike) -> Result<Option<usize>> {
        vm.charge(100 + data.len() / 64)?;
        self.check_writable(vm)?;
        self.handle(vm)?.write(vm, &data)
    }

    /// Moves to `offset` from the start, the present position or the end, for `whence` 0, 1 or 2.
    #[signature("(self, offset, whence=0, /)")]
    fn seek(&self, vm: &Vm, offset: i64, whence: i64) -> Result<u64> {
        self.with(vm, |file| match whence {
            0 if offset >= 0 => file.seek(SeekFrom::Start(offset as u64)),
            1 => file.seek(SeekFrom::Current(offset)),
            2 => file.seek(SeekFrom::End(offset)),
            _ => Err(ErrorKind::InvalidInput.into()),
        })
    }

    /// The present position.
    fn tell(&self, vm: &Vm) -> Result<u64> {
        self.seek(vm, 0, 1)
    }

    /// Makes the file `size` bytes long, or ends it at the present position.
    #[signature("(self, size=None, /)")]
    fn truncate(&self, vm: &Vm, size: Option<i64>) -> Result<u64> {
        self.check_writable(vm)?;
        self.with(vm, |file| {
            let len = match size {
                Some(size) => u64::try_from(size).map_err(|_| ErrorKind::InvalidInput)?,
                None => file.seek(SeekFrom::Current(0))?,
            };
            file.set_len(len).map(|()| len)
        })
    }

    /// Closes the file, unless it is closed already.
    fn close(this: &Ref<Self>, vm: &Vm) -> Result<()> {
        let flushed = if this.closed() { Ok(()) } else { flush(vm, this.as_value()) };
        let handle = this.file.take().filter(|_| this.closefd());
        flushed.and(handle.map_or(Ok(()), |handle| handle.close(vm)))
    }

    fn flush(&self, vm: &Vm) -> Result<()> {
        self.handle(vm).map(drop)
    }

    fn readable(&self, vm: &Vm) -> Result<bool> {
        self.handle(vm).map(|_| self.access.get().read)
    }

    fn writable(&self, vm: &Vm) -> Result<bool> {
        self.handle(vm).map(|_| self.access.get().write)
    }

    fn seekable(&self, vm: &Vm) -> Result<bool> {
        self.with(vm, |file| Ok(file.seek(SeekFrom::Current(0)).is_ok()))
    }

    pub(super) fn isatty(&self, vm: &Vm) -> Result<bool> {
        self.with(vm, |file| Ok(file.is_terminal()))
    }

    fn fileno(&self, vm: &Vm) -> Result<usize> {
        self.handle(vm)?.number(vm)
    }

    #[getter]
    pub(super) fn closed(&self) -> bool {
        self.file.borrow().is_none()
    }

    #[getter]
    fn closefd(&self) -> bool {
        self.closes_descriptor.get()
    }

    #[getter]
    fn mode(&self) -> &'static str {
        match self.access.get() {
            Access { exclusive: true, read, .. } => ["xb", "xb+"][usize::from(read)],
            Access { append: true, read, .. } => ["ab", "ab+"][usize::from(read)],
            Access { read: true, write, .. } => ["rb", "rb+"][usize::from(write)],
            _ => "wb",
        }
    }

    #[getter]
    fn name(&self) -> Value {
        self.name.or_none()
    }

    #[setter]
    pub(super) fn set_name(&self, name: &Value) {
        self.name.set(name.clone());
    }
}
