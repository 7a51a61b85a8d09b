//! `memoryview`.

mod item;
mod layout;
mod subscript;

use std::cell::{self, Cell, RefCell};

pub use item::{ItemFormat, ItemKind, from_half, to_half};
pub(crate) use layout::Layout;

use super::buffer::{Export, Memory, request};
use super::bytes::hex;
use super::strings::Subject;
use crate::types::support::generic_alias::GenericAlias;
use crate::{
    Bytes, Payload, Ref, Result, Str, Trace, Tuple, Type, Value, Vm, builtin_type, error, format_str,
    methods, raise,
};

builtin_type! {
    /// A window on the memory of another object.
    MEMORYVIEW: MemoryView = "memoryview", flags(SEQUENCE, WEAKREF), members(METHODS, subscript::METHODS);
}

#[derive(Trace)]
pub struct MemoryView {
    /// `None` once released.
    export: RefCell<Option<Export>>,
    #[untraced]
    pub(crate) layout: Layout,
    hash: Cell<Option<i64>>,
}

impl Payload for MemoryView {
    const NAME: &'static str = "memoryview";
}

impl MemoryView {
    fn new(vm: &Vm, export: Export, layout: Layout) -> Result<Ref<Self>> {
        vm.alloc(&MEMORYVIEW, Self { export: RefCell::new(Some(export)), layout, hash: Cell::new(None) })
    }

    /// What a built-in `exporter`'s `__buffer__` returns: a view of all of a `bytes`, `bytearray` or `Foreign`.
    pub fn over(vm: &Vm, exporter: &Value, memory: &Value, format: ItemFormat) -> Result<Ref<Self>> {
        let (len, is_read_only) = match memory.downcast::<super::region::Foreign>() {
            Some(foreign) => (foreign.len(), foreign.is_read_only()),
            None => {
                (Subject::of(memory).map_or(0, |it| it.borrow().len()), memory.downcast::<Bytes>().is_some())
            }
        };
        let layout = Layout::packed(format, [len / format.size()].into(), 0, is_read_only);
        Self::new(vm, Export { memory: Memory::pin(memory), exporter: exporter.clone(), loan: None }, layout)
    }

    /// What a built-in `exporter`'s `__release_buffer__` does.
    pub fn give_back(vm: &Vm, exporter: &Value, view: &Value) -> Result<()> {
        let Some(view) = view.downcast::<Self>() else {
            raise!(vm, TYPE_ERROR, "expected a memoryview object")
        };
        if view.export.borrow().as_ref().is_some_and(|export| !export.exporter.is(exporter)) {
            raise!(vm, VALUE_ERROR, "memoryview's buffer does not point to this object");
        }
        view.release(vm);
        Ok(())
    }

    /// The lent memory, unless it has been released. Run no script code while holding it.
    #[inline]
    pub(crate) fn export(&self, vm: &Vm) -> Result<cell::Ref<'_, Export>> {
        cell::Ref::filter_map(self.export.borrow(), Option::as_ref)
            .map_err(|_| error!(vm, VALUE_ERROR, "operation forbidden on released memoryview object"))
    }

    #[inline]
    fn open(&self, vm: &Vm) -> Result<&Layout> {
        self.export(vm).map(|_| &self.layout)
    }

    fn gather(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        self.layout.gather(vm, &self.export(vm)?.memory)
    }
}

#[methods(METHODS for MEMORYVIEW)]
impl MemoryView {
    #[signature("(cls, /, object)")]
    fn __new__(_: &Ref<Type>, vm: &Vm, object: &Value) -> Result<Ref<Self>> {
        match Export::request(vm, object, request::FULL_READ_ONLY)? {
            Some((export, layout)) => Self::new(vm, export, layout),
            None => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "memoryview: a bytes-like object is required, not '{}'",
                    object.type_name()
                )
            }
        }
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let state = if this.export.borrow().is_none() { "released " } else { "" };
        format_str!(vm, "<{state}memory at {:#x}>", vm.id(this.as_value()))
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        if let Some(hash) = self.hash.get() {
            return Ok(hash);
        } else if !self.open(vm)?.is_read_only {
            raise!(vm, VALUE_ERROR, "cannot hash writable memoryview object");
        } else if !b"bBc".contains(&self.layout.format.code) {
            raise!(vm, VALUE_ERROR, "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
        }
        vm.hash(&self.obj(vm)?)?;
        let hash = self.gather(vm)?.hash(vm);
        self.hash.set(Some(hash));
        Ok(hash)
    }

    #[name("__reduce__")]
    #[name("__reduce_ex__")]
    fn refuse_pickling(&self, vm: &Vm, _protocol: Option<&Value>) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot pickle memoryview objects")
    }

    fn __buffer__(&self, vm: &Vm, flags: i64) -> Result<Ref<Self>> {
        if self.open(vm)?.is_read_only && flags & i64::from(request::WRITABLE) != 0 {
            raise!(vm, BUFFER_ERROR, "memoryview: underlying buffer is not writable");
        }
        Self::new(vm, self.export(vm)?.clone(), self.layout.clone())
    }

    fn __release_buffer__(&self, vm: &Vm, view: &Value) -> Result<()> {
        Self::give_back(vm, &self.obj(vm)?, view)
    }

    fn __enter__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        this.open(vm).map(|_| this.to_value())
    }

    fn __exit__(&self, vm: &Vm, _details: &[Value]) {
        self.release(vm);
    }

    /// Lets go of the memory. Nothing more can be done with this view.
    fn release(&self, vm: &Vm) {
        if let Some(export) = self.export.take() {
            export.release(vm);
        }
    }

    /// A copy of the bytes: by rows, or by columns if `order` is 'F'.
    #[signature("(self, /, order=None)")]
    fn tobytes(&self, vm: &Vm, order: Option<&str>) -> Result<Ref<Bytes>> {
        match order {
            None | Some("C" | "A") => self.gather(vm),
            Some("F") => self.layout.gather_columns(vm, &self.export(vm)?.memory),
            Some(_) => raise!(vm, VALUE_ERROR, "order must be 'C', 'F' or 'A'"),
        }
    }

    /// Two hexadecimal digits for each byte, with `sep` between groups of `bytes_per_sep`.
    #[signature("(self, /, sep=..., bytes_per_sep=1)")]
    fn hex(&self, vm: &Vm, sep: Option<&Value>, bytes_per_sep: i64) -> Result<Ref<Str>> {
        hex::encode(vm, &self.gather(vm)?, hex::Grouping::new(vm, sep, bytes_per_sep)?)
    }

    /// A view of the same memory with items of another type, or with another shape.
    #[signature("(self, /, format, shape=...)")]
    fn cast(&self, vm: &Vm, format: &str, shape: Option<&Value>) -> Result<Ref<Self>> {
        let layout = self.open(vm)?.cast(vm, format, shape)?;
        Self::new(vm, self.export(vm)?.clone(), layout)
    }

    /// A view of the same memory that cannot change it.
    fn toreadonly(&self, vm: &Vm) -> Result<Ref<Self>> {
        let mut layout = self.layout.clone();
        layout.is_read_only = true;
        Self::new(vm, self.export(vm)?.clone(), layout)
    }

    #[getter]
    fn obj(&self, vm: &Vm) -> Result<Value> {
        Ok(self.export(vm)?.exporter.clone())
    }

    #[getter]
    fn nbytes(&self, vm: &Vm) -> Result<usize> {
        Ok(self.open(vm)?.byte_count())
    }

    #[getter]
    fn readonly(&self, vm: &Vm) -> Result<bool> {
        Ok(self.open(vm)?.is_read_only)
    }

    #[getter]
    fn itemsize(&self, vm: &Vm) -> Result<usize> {
        Ok(self.open(vm)?.format.size())
    }

    #[getter]
    fn format(&self, vm: &Vm) -> Result<Ref<Str>> {
        let format = self.open(vm)?.format;
        Ok(Str::latin1(if format.kind == ItemKind::CodePoint { b'w' } else { format.code }))
    }

    #[getter]
    fn ndim(&self, vm: &Vm) -> Result<usize> {
        Ok(self.open(vm)?.shape.len())
    }

    #[getter]
    fn shape(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        Tuple::new(vm, self.open(vm)?.shape.iter().map(|&len| Value::from_len(len)))
    }

    #[getter]
    fn strides(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        Tuple::try_collect(vm, (0..self.ndim(vm)?).map(|dimension| vm.int(self.layout.stride(dimension))))
    }

    #[getter]
    fn suboffsets(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        self.open(vm).map(|_| Tuple::empty())
    }

    #[getter]
    #[name("c_contiguous")]
    #[name("contiguous")]
    fn is_row_contiguous(&self, vm: &Vm) -> Result<bool> {
        Ok(self.open(vm)?.contiguous().is_some())
    }

    #[getter]
    fn f_contiguous(&self, vm: &Vm) -> Result<bool> {
        Ok(self.open(vm)?.is_column_contiguous())
    }
}
