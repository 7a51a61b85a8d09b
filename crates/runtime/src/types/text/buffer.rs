//! The buffer protocol: lending the bytes of one object to another, or to a built-in.
//!
//! All lent memory is that of a `bytes`, a `bytearray` or a `Foreign`. Any other exporter, built-in or not,
//! has a `__buffer__` method that returns a `memoryview` of one.

use std::cell::{self, RefMut};
use std::ops::{Deref, Range};

use super::bytearray::ByteArray;
use super::memoryview::{Layout, MemoryView};
use super::region::Foreign;
use crate::{
    Bytes, Field, FromValue, Native, Payload, Ref, Result, Trace, Value, Vm, builtin_type, methods, names,
    raise, report,
};

/// The request flags that `__buffer__` receives.
pub(crate) mod request {
    pub const SIMPLE: i32 = 0;
    pub const WRITABLE: i32 = 1;
    pub const STRIDES: i32 = 0x10;
    pub const FULL_READ_ONLY: i32 = 0x11C;
}

/// Bytes that may belong to a `bytearray`. Run no script code while holding this.
pub enum Borrowed<'a> {
    Fixed(&'a [u8]),
    Mutable(cell::Ref<'a, [u8]>),
}

impl Deref for Borrowed<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Fixed(bytes) => bytes,
            Self::Mutable(bytes) => bytes,
        }
    }
}

/// A `bytes`, or a `bytearray` that cannot be resized while this lives.
#[derive(Trace)]
pub(crate) struct Memory(Value);

impl Memory {
    #[inline]
    pub fn pin(holder: &Value) -> Self {
        if let Some(array) = holder.downcast::<ByteArray>() {
            array.exports.update(|count| count + 1);
        }
        Self(holder.clone())
    }

    #[inline]
    pub fn read(&self, range: Range<usize>) -> Borrowed<'_> {
        if let Some(bytes) = self.0.downcast::<Bytes>() {
            return Borrowed::Fixed(bytes.get(range).unwrap_or_default());
        }
        let all = match (self.0.downcast::<ByteArray>(), self.0.downcast::<Foreign>()) {
            (Some(array), _) => array.read(),
            (_, Some(foreign)) => foreign.read(),
            _ => return Borrowed::Fixed(&[]),
        };
        Borrowed::Mutable(cell::Ref::map(all, |all| all.get(range).unwrap_or_default()))
    }

    #[inline]
    pub fn write(&self, vm: &Vm, range: Range<usize>) -> Result<RefMut<'_, [u8]>> {
        let all = match (self.0.downcast::<ByteArray>(), self.0.downcast::<Foreign>()) {
            (Some(array), _) => array.write(vm)?,
            (_, Some(foreign)) => foreign.write(vm)?,
            _ => raise!(vm, TYPE_ERROR, "cannot modify read-only memory"),
        };
        Ok(RefMut::map(all, |all| all.get_mut(range).unwrap_or_default()))
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::pin(&self.0)
    }
}

impl Drop for Memory {
    #[inline]
    fn drop(&mut self) {
        if let Some(array) = self.0.downcast::<ByteArray>() {
            array.exports.update(|count| count - 1);
        }
    }
}

/// Lent memory, and who lent it.
#[derive(Clone, Trace)]
pub(crate) struct Export {
    pub memory: Memory,
    pub exporter: Value,
    pub loan: Option<Ref<Loan>>,
}

impl Export {
    /// `None` if `exporter` does not have the buffer protocol.
    pub fn request(vm: &Vm, exporter: &Value, flags: i32) -> Result<Option<(Self, Layout)>> {
        if let Some(view) = exporter.downcast::<MemoryView>() {
            return Ok(Some((view.export(vm)?.clone(), view.layout.clone())));
        }
        let class = exporter.class();
        let Some(method) = class.lookup(vm, &names::__buffer__).filter(|it| !it.is_none()) else {
            return Ok(None);
        };
        let Ok(view) = vm.invoke(&method, [exporter, &Value::from_i32(flags)])?.into_ref::<MemoryView>()
        else {
            raise!(vm, TYPE_ERROR, "__buffer__ returned non-memoryview object");
        };
        let (mut export, layout) = (view.export(vm)?.clone(), view.layout.clone());
        let release = class.lookup(vm, &names::__release_buffer__);
        if let Some(release) = release.filter(|release| release.downcast::<Native>().is_none()) {
            let loan = Loan { release, exporter: exporter.clone(), view: Field::new(view) };
            export.loan = Some(vm.alloc(&LOAN, loan)?);
        }
        export.exporter = exporter.clone();
        Ok(Some((export, layout)))
    }

    /// Like dropping, but a script's `__release_buffer__` runs now, not at the next safe point.
    pub fn release(self, vm: &Vm) {
        let Self { memory, loan, .. } = self;
        drop(memory);
        if let Some(loan) = loan.filter(|loan| loan.as_value().reference_count() == Some(1)) {
            loan.__del__(vm);
        }
    }
}

builtin_type! {
    LOAN: Loan = "_buffer_wrapper", members(LOAN_METHODS);
}

/// Calls a script's `__release_buffer__` once the last user of its buffer is gone.
#[derive(Trace)]
pub(crate) struct Loan {
    release: Value,
    exporter: Value,
    view: Field,
}

impl Payload for Loan {
    const NAME: &'static str = "_buffer_wrapper";

    fn needs_finalizer(&self) -> bool {
        !self.view.is_empty()
    }
}

#[methods(LOAN_METHODS for LOAN)]
impl Loan {
    fn __del__(&self, vm: &Vm) {
        if let Some(view) = self.view.take()
            && let Err(error) = vm.invoke(&self.release, [&self.exporter, &view])
        {
            report::unraisable(vm, error, "in __release_buffer__ of", self.exporter.class().as_value());
        }
    }
}

/// A parameter that takes any contiguous buffer. Its length is fixed for as long as it lives.
#[derive(Trace)]
pub struct BytesLike {
    memory: Memory,
    range: Range<usize>,
    is_writable: bool,
    _loan: Option<Ref<Loan>>,
}

impl BytesLike {
    #[inline]
    pub fn new(vm: &Vm, value: &Value) -> Result<Self> {
        match Self::of(vm, value)? {
            Some(bytes) => Ok(bytes),
            None => raise!(vm, TYPE_ERROR, "a bytes-like object is required, not '{}'", value.type_name()),
        }
    }

    /// `None` if `value` does not have the buffer protocol.
    #[inline]
    pub fn of(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Self::request(vm, value, request::SIMPLE)
    }

    /// Like `of`, but takes a copy of a buffer that is not contiguous.
    pub fn gathered(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Self::request(vm, value, request::FULL_READ_ONLY)
    }

    /// A buffer that `function`, such as `readinto`, is to fill.
    pub fn writable(vm: &Vm, value: &Value, function: &str) -> Result<Self> {
        match Self::request(vm, value, request::WRITABLE) {
            Ok(Some(bytes)) if bytes.is_writable => Ok(bytes),
            Err(error) if !error.matches(&crate::exceptions::BUFFER_ERROR) => Err(error),
            _ => {
                let given = value.type_name();
                raise!(
                    vm,
                    TYPE_ERROR,
                    "{function}() argument must be read-write bytes-like object, not {given}"
                )
            }
        }
    }

    #[inline]
    fn request(vm: &Vm, value: &Value, flags: i32) -> Result<Option<Self>> {
        let whole = |len, is_writable| {
            Ok(Some(Self { memory: Memory::pin(value), range: 0..len, is_writable, _loan: None }))
        };
        if let Some(bytes) = value.downcast_exact::<Bytes>() {
            whole(bytes.len(), false)
        } else if let Some(array) = value.downcast_exact::<ByteArray>() {
            whole(array.len(), true)
        } else {
            Self::exported(vm, value, flags)
        }
    }

    fn exported(vm: &Vm, value: &Value, flags: i32) -> Result<Option<Self>> {
        let Some((Export { memory, loan, .. }, layout)) = Export::request(vm, value, flags)? else {
            return Ok(None);
        };
        match layout.contiguous() {
            Some(range) => Ok(Some(Self { memory, range, is_writable: !layout.is_read_only, _loan: loan })),
            None if flags & request::STRIDES != 0 => Self::of(vm, layout.gather(vm, &memory)?.as_value()),
            None => raise!(vm, BUFFER_ERROR, "memoryview: underlying buffer is not C-contiguous"),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.range.len()
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    #[inline]
    pub fn borrow(&self) -> Borrowed<'_> {
        self.memory.read(self.range.clone())
    }

    /// For a buffer that came from `writable`.
    pub fn borrow_mut(&self, vm: &Vm) -> Result<RefMut<'_, [u8]>> {
        self.memory.write(vm, self.range.clone())
    }

    /// The contents, which are shared if they already are a `bytes`.
    pub fn to_bytes(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        match self.memory.0.downcast_exact::<Bytes>() {
            Some(whole) if whole.len() == self.len() => Ok(whole.clone()),
            _ => Bytes::new(vm, &self.borrow()),
        }
    }

    /// The same contents, copied if they lie in `target`, which is about to be changed.
    #[inline]
    pub fn apart_from(self, vm: &Vm, target: &Ref<ByteArray>) -> Result<Self> {
        if self.memory.0.is(target.as_value()) {
            Self::new(vm, self.to_bytes(vm)?.as_value())
        } else {
            Ok(self)
        }
    }
}

impl FromValue<'_> for BytesLike {
    const EXPECTED: &'static str = "bytes-like object";

    #[inline]
    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Self::new(vm, value).map(Some)
    }
}
