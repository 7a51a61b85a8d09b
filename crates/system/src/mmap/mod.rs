//! `mmap`.

mod stream;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};

use vm_runtime::io::with_spare_descriptor;
use vm_runtime::types::text::memoryview::{ItemFormat, MemoryView};
use vm_runtime::types::text::region::Foreign;
use vm_runtime::{
    Args, Bytes, BytesLike, Field, IntoValue, NativeModule, Payload, Ref, Reservation, Result, Special,
    Trace, Type, Value, Vm, builtin_type, error, exceptions, methods, raise,
};

use crate::call::OrRaise;
use crate::constants;
use crate::descriptor::Descriptor;
use crate::raw::mapping::Mapping;

pub static MODULE: NativeModule = NativeModule {
    name: "mmap",
    doc: "Files that are mapped into memory.",
    functions: &[],
    types: &[&MMAP],
    populate: |vm, namespace| {
        ACCESS_NAMES.iter().zip(0..).try_for_each(|(name, access)| namespace.set_str(vm, name, access))?;
        namespace.set_str(vm, "PAGESIZE", rustix::param::page_size())?;
        namespace.set_str(vm, "ALLOCATIONGRANULARITY", rustix::param::page_size())?;
        namespace.set_str(vm, "error", exceptions::OS_ERROR.to_value())?;
        constants!(vm, namespace, PROT_READ PROT_WRITE PROT_EXEC MAP_SHARED MAP_PRIVATE MAP_ANON MAP_ANONYMOUS
            MAP_DENYWRITE MAP_EXECUTABLE MAP_POPULATE MAP_STACK MAP_NORESERVE MADV_NORMAL MADV_RANDOM MADV_SEQUENTIAL
            MADV_WILLNEED MADV_DONTNEED MADV_FREE MADV_REMOVE MADV_DONTFORK MADV_DOFORK MADV_MERGEABLE
            MADV_UNMERGEABLE MADV_HUGEPAGE MADV_NOHUGEPAGE MADV_DONTDUMP MADV_DODUMP MADV_HWPOISON)
    },
};

const ACCESS_NAMES: [&str; 4] = ["ACCESS_DEFAULT", "ACCESS_READ", "ACCESS_WRITE", "ACCESS_COPY"];
const DEFAULT: i64 = 0;
const READ: i64 = 1;
const WRITE: i64 = 2;
const COPY: i64 = 3;

builtin_type! {
    /// A file, or fresh memory if `fileno` is -1, that can be used both as a bytearray and as a binary file.
    MMAP: Mmap = "mmap.mmap", flags(SUBCLASSABLE, WEAKREF), members(METHODS, stream::METHODS);
}

#[derive(Trace)]
pub struct Mmap {
    /// Empty once closed.
    memory: Field,
    #[untraced]
    file: RefCell<Option<OwnedFd>>,
    /// Memory that no file stands behind counts against the limit.
    reservation: RefCell<Option<Reservation>>,
    position: Cell<usize>,
    offset: i64,
    access: i64,
    tracks_file: bool,
    is_shared: bool,
}

impl Payload for Mmap {
    const NAME: &'static str = "mmap.mmap";
}

/// The access, the flags and the protection that go with what was given of them.
fn settle(vm: &Vm, access: i64, flags: i32, protection: i32) -> Result<(i64, i32, i32)> {
    const BOTH: i32 = libc::PROT_READ | libc::PROT_WRITE;
    Ok(match access {
        DEFAULT if protection & BOTH == BOTH => (DEFAULT, flags, protection),
        DEFAULT => (if protection & libc::PROT_WRITE == 0 { READ } else { WRITE }, flags, protection),
        _ if (flags, protection) != (libc::MAP_SHARED, BOTH) => {
            raise!(vm, VALUE_ERROR, "mmap can't specify both access and flags, prot.")
        }
        READ => (READ, flags, libc::PROT_READ),
        WRITE => (WRITE, flags, BOTH),
        COPY => (COPY, libc::MAP_PRIVATE, BOTH),
        _ => raise!(vm, VALUE_ERROR, "mmap invalid access parameter."),
    })
}

/// How much of a file to map. A length of zero asks for all that follows `offset`.
fn length_within(vm: &Vm, file: impl AsFd, length: i64, offset: i64) -> Result<i64> {
    let found = rustix::fs::fstat(file).or_raise(vm)?;
    let left = found.st_size - offset;
    match length {
        _ if found.st_mode & libc::S_IFMT != libc::S_IFREG => Ok(length),
        0 if found.st_size == 0 => raise!(vm, VALUE_ERROR, "cannot mmap an empty file"),
        0 if left <= 0 => raise!(vm, VALUE_ERROR, "mmap offset is greater than file size"),
        0 => Ok(left),
        _ if length > left => raise!(vm, VALUE_ERROR, "mmap length is greater than file size"),
        _ => Ok(length),
    }
}

/// `len` bytes from `start`, if they lie within `size`.
fn span(start: i64, len: i64, size: usize) -> Option<Range<usize>> {
    let start = usize::try_from(start).ok()?;
    Some(start..start.checked_add(len.try_into().ok()?)?).filter(|span| span.end <= size)
}

impl Mmap {
    /// Ask only once the arguments are converted, since that may close or resize it.
    fn memory(&self, vm: &Vm) -> Result<Ref<Foreign>> {
        self.memory.get_as().ok_or_else(|| error!(vm, VALUE_ERROR, "mmap closed or invalid"))
    }

    fn to_change(&self, vm: &Vm) -> Result<Ref<Foreign>> {
        let memory = self.memory(vm)?;
        if self.access == READ {
            raise!(vm, TYPE_ERROR, "mmap can't modify a readonly memory map.");
        }
        Ok(memory)
    }

    fn is_lent(&self) -> bool {
        self.memory.get().is_some_and(|memory| memory.reference_count() > Some(2))
    }

    /// The place of the item at `key`, unless that is a slice.
    fn place(&self, vm: &Vm, key: &Value) -> Result<Option<usize>> {
        if !key.class().has_special(Special::Index) {
            return Ok(None);
        }
        let (index, len) = (vm.clamped_index(key)?, self.__len__(vm)?);
        let place = span(if index < 0 { index + len as i64 } else { index }, 1, len);
        place.map(|place| Some(place.start)).ok_or_else(|| error!(vm, INDEX_ERROR, "mmap index out of range"))
    }

    /// A view of the bytes that a slice selects.
    fn part(this: &Ref<Self>, vm: &Vm, slice: &Value) -> Result<Value> {
        if slice.type_name().to_string() != "slice" {
            raise!(vm, TYPE_ERROR, "mmap indices must be integers");
        }
        // The bounds may have an `__index__` that closes it, which a view would forbid.
        let bounds =
            vm.collect(&vm.call_method(slice, "indices", [&this.__len__(vm)?.into_value(vm)?])?)?;
        let is_end = |bound: &Value| bound.as_i64() == Some(-1);
        let [start, stop, step] = [0, 1, 2].map(|index| bounds.get(index).cloned().unwrap_or_default());
        let stop = if is_end(&start) {
            start.clone()
        } else if is_end(&stop) {
            Value::NONE
        } else {
            stop
        };
        let slice = vm.call(slice.class().as_value(), [&start, &stop, &step])?;
        vm.get_item(Self::__buffer__(this, vm, 0)?.as_value(), &slice)
    }
}

#[methods(METHODS for MMAP)]
impl Mmap {
    #[signature("(cls, /, fileno, length, flags=1, prot=3, access=0, offset=0, *, trackfd=True)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        fileno: i64,
        mut length: i64,
        flags: i64,
        prot: i64,
        access: i64,
        offset: i64,
        tracks_file: bool,
    ) -> Result<Ref<Self>> {
        if length < 0 || offset < 0 {
            raise!(
                vm,
                OVERFLOW_ERROR,
                "memory mapped {} must be positive",
                if length < 0 { "length" } else { "offset" }
            );
        }
        let (access, mut flags, protection) = settle(vm, access, flags as i32, prot as i32)?;
        let given = (fileno != -1).then(|| Descriptor::numbered(vm, fileno)).transpose()?;
        match &given {
            Some(file) => length = length_within(vm, file, length, offset)?,
            None => flags |= libc::MAP_ANONYMOUS,
        }
        let reservation = RefCell::new(given.is_none().then(|| vm.reserve(length as usize)).transpose()?);
        let keep = |file: &Descriptor| with_spare_descriptor(vm, || file.as_fd().try_clone_to_owned());
        let file = RefCell::new(given.as_ref().filter(|_| tracks_file).map(keep).transpose().or_raise(vm)?);
        let number = given.map_or(-1, |file| file.as_raw_fd());
        let mapping = Mapping::new(number, offset, length as usize, protection, flags).or_raise(vm)?;
        let (memory, is_shared) = (Field::new(Foreign::new(vm, mapping)?), flags & libc::MAP_PRIVATE == 0);
        vm.alloc_instance(
            class,
            Self {
                memory,
                file,
                reservation,
                position: Cell::new(0),
                offset,
                access,
                tracks_file,
                is_shared,
            },
        )
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        let (class, access) = (this.as_value().class(), ACCESS_NAMES[this.access as usize]);
        let (position, offset) = (this.position.get(), this.offset);
        this.__len__(vm).map_or_else(
            |_| format!("<{class} closed=True>"),
            |len| {
                format!(
                    "<{class} closed=False, access={access}, length={len}, pos={position}, offset={offset}>"
                )
            },
        )
    }

    fn __len__(&self, vm: &Vm) -> Result<usize> {
        Ok(self.memory(vm)?.read().len())
    }

    fn __getitem__(this: &Ref<Self>, vm: &Vm, key: &Value) -> Result<Value> {
        match this.place(vm, key)? {
            Some(place) => this.memory(vm)?.read()[place].into_value(vm),
            None => Bytes::from_object(vm, &Self::part(this, vm, key)?).into_value(vm),
        }
    }

    fn __setitem__(this: &Ref<Self>, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        this.to_change(vm)?;
        if !key.class().has_special(Special::Index) {
            let (data, part) = (BytesLike::new(vm, value)?.to_bytes(vm)?, Self::part(this, vm, key)?);
            if vm.len(&part)? != data.len() {
                raise!(vm, INDEX_ERROR, "mmap slice assignment is wrong size");
            }
            let all = vm.call(key.class().as_value(), [&Value::NONE])?;
            return vm.set_item(&part, &all, data.as_value());
        } else if !value.class().has_special(Special::Index) {
            raise!(vm, TYPE_ERROR, "mmap item value must be an int");
        }
        let Ok(byte) = u8::try_from(vm.clamped_index(value)?) else {
            raise!(vm, VALUE_ERROR, "mmap item value must be in range(0, 256)");
        };
        let place = this.place(vm, key)?.unwrap_or_default();
        this.memory(vm)?.write(vm)?[place] = byte;
        Ok(())
    }

    fn __delitem__(&self, vm: &Vm, _key: &Value) -> Result<()> {
        raise!(vm, TYPE_ERROR, "mmap doesn't support item deletion")
    }

    /// Each byte, as a `bytes`.
    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let copy = Bytes::new(vm, &this.memory(vm)?.read())?;
        let view = MemoryView::over(vm, copy.as_value(), copy.as_value(), ItemFormat::BYTE)?;
        vm.iter(&vm.call_method(view.as_value(), "cast", [&"c".into_value(vm)?])?)
    }

    fn __buffer__(this: &Ref<Self>, vm: &Vm, _flags: i64) -> Result<Ref<MemoryView>> {
        MemoryView::over(vm, this.as_value(), this.memory(vm)?.as_value(), ItemFormat::BYTE)
    }

    fn __release_buffer__(this: &Value, vm: &Vm, view: &Value) -> Result<()> {
        MemoryView::give_back(vm, this, view)
    }

    fn __enter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Self>> {
        this.memory(vm).map(|_| this.clone())
    }

    fn __exit__(&self, vm: &Vm, _: Args) -> Result<()> {
        self.close(vm)
    }

    /// Unmaps it. The file that it was made from stays open.
    fn close(&self, vm: &Vm) -> Result<()> {
        if self.is_lent() {
            raise!(vm, BUFFER_ERROR, "cannot close exported pointers exist");
        }
        drop((self.memory.take(), self.file.take(), self.reservation.take()));
        Ok(())
    }

    #[getter]
    fn closed(&self) -> bool {
        self.memory.is_empty()
    }

    /// Copies `count` bytes from `src` to `dest`.
    #[name("move")]
    fn copy_within(&self, vm: &Vm, dest: i64, src: i64, count: i64) -> Result<()> {
        let (memory, len) = (self.to_change(vm)?, self.__len__(vm)?);
        let Some((to, from)) = span(dest, count, len).zip(span(src, count, len)) else {
            raise!(vm, VALUE_ERROR, "source, destination, or count out of range");
        };
        memory.write(vm)?.copy_within(from, to.start);
        vm.charge_bytes(to.len())
    }

    /// The length of the file, which may be more than is mapped.
    fn size(&self, vm: &Vm) -> Result<i64> {
        self.memory(vm)?;
        let found = self.file.borrow().as_ref().map_or(Err(rustix::io::Errno::BADF), rustix::fs::fstat);
        Ok(found.or_raise(vm)?.st_size)
    }

    /// Changes the length, and the file's with it.
    fn resize(&self, vm: &Vm, newsize: i64) -> Result<()> {
        let len = self.__len__(vm)?;
        if self.is_lent() {
            raise!(vm, BUFFER_ERROR, "mmap can't resize with extant buffers exported.");
        } else if !self.tracks_file {
            raise!(vm, VALUE_ERROR, "mmap can't resize with trackfd=False.");
        } else if matches!(self.access, READ | COPY) {
            raise!(vm, TYPE_ERROR, "mmap can't resize a readonly or copy-on-write memory map.");
        }
        let Some(end) = self.offset.checked_add(newsize).filter(|_| newsize > 0) else {
            raise!(vm, VALUE_ERROR, "new size out of range");
        };
        match &*self.file.borrow() {
            Some(file) => rustix::fs::ftruncate(file, end as u64).or_raise(vm)?,
            None if self.is_shared && newsize as usize > len => {
                raise!(vm, VALUE_ERROR, "mmap: can't expand a shared anonymous mapping on Linux")
            }
            None => drop(self.reservation.replace(Some(vm.reserve(newsize as usize)?))),
        }
        self.memory(vm)?.region::<Mapping>(vm)?.resize(newsize as usize).or_raise(vm)
    }

    /// Writes the changes, or those in a part, to the file.
    #[signature("(self, offset=0, size=..., /)")]
    fn flush(&self, vm: &Vm, offset: i64, size: Option<i64>) -> Result<()> {
        let len = self.__len__(vm)?;
        let Some(part) = span(offset, size.unwrap_or((len as i64).saturating_sub(offset)), len) else {
            raise!(vm, VALUE_ERROR, "flush values out of range");
        };
        if matches!(self.access, READ | COPY) {
            return Ok(());
        }
        self.memory(vm)?.region::<Mapping>(vm)?.flush_or_advise(part, None).or_raise(vm)
    }

    /// Tells the system how a part will be used.
    #[signature("(self, option, start=0, length=..., /)")]
    fn madvise(&self, vm: &Vm, option: i64, start: i64, length: Option<i64>) -> Result<()> {
        let (len, length) = (self.__len__(vm)?, length.unwrap_or(i64::MAX - start.max(0)));
        if span(start, 1, len).is_none() {
            raise!(vm, VALUE_ERROR, "madvise start out of bounds");
        } else if length < 0 {
            raise!(vm, VALUE_ERROR, "madvise length invalid");
        }
        let end = start
            .checked_add(length)
            .ok_or_else(|| error!(vm, OVERFLOW_ERROR, "madvise length too large"))?;
        let part = start as usize..len.min(end as usize);
        self.memory(vm)?.region::<Mapping>(vm)?.flush_or_advise(part, Some(option as i32)).or_raise(vm)
    }
}
