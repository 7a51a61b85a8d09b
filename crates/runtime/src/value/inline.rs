//! The payloads that keep their contents right after themselves: `str` and `bytes`.

use std::cell::Cell;
use std::iter::once;
use std::ops::Deref;

use super::copying::copy_to;
use super::object::Private;
use super::{Constant, Field, Object, Payload, Raw, Ref, Static, Tag, Value, flag};
use crate::heap::Trace;
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{Builtin, Error, Result, Text, Type, Vm};

/// The longest `str` in UTF-8 bytes, the longest `bytes` and the longest `tuple`.
pub(super) const MAX_LEN: usize = u32::MAX as usize;

/// The address just past `payload`.
#[inline(always)]
pub(super) fn after<T, Item>(payload: &T) -> *mut Item {
    std::ptr::from_ref(payload).wrapping_add(1).cast_mut().cast()
}

/// A byte string. The same layout starts a `Str`.
#[repr(C)]
pub struct Bytes {
    /// Zero until computed.
    hash: Cell<i64>,
    len: Cell<u32>,
    /// In a `Str`, the number of code points.
    chars: Cell<u32>,
}

/// A string of code points, in UTF-8 extended to lone surrogates.
#[repr(C)]
pub struct Str {
    /// Offsets of evenly spaced code points, made when long non-ASCII text is first indexed.
    pub(crate) index: Field,
    data: Bytes,
}

/// The two byte-holding payloads, so that one routine builds and grows both.
trait ByteString: Payload {
    fn class() -> &'static Builtin;
    fn wrap(data: Bytes) -> Self;
    fn data(&self) -> &Bytes;
}

impl ByteString for Bytes {
    fn class() -> &'static Builtin {
        &BYTES
    }

    fn wrap(data: Bytes) -> Self {
        data
    }

    fn data(&self) -> &Bytes {
        self
    }
}

impl ByteString for Str {
    fn class() -> &'static Builtin {
        &STR
    }

    fn wrap(data: Bytes) -> Self {
        Self { index: Field::empty(), data }
    }

    fn data(&self) -> &Bytes {
        &self.data
    }
}

/// Makes a string of `len` zero bytes, and lets `fill` write them and tell how many code points they are.
#[inline(always)]
fn build<T: ByteString>(vm: &Vm, len: usize, fill: impl FnOnce(&mut [u8]) -> usize) -> Result<Ref<T>> {
    // SAFETY: the bytes are initialised before they are lent.
    unsafe {
        allocate(vm, None, len, 0, |start| {
            start.write_bytes(0, len);
            fill(std::slice::from_raw_parts_mut(start, len))
        })
    }
}

/// Makes a string of these parts, which are `chars` code points, with `spare` more bytes to grow into.
#[inline(always)]
fn assemble<'a, T: ByteString>(
    vm: &Vm,
    class: Option<&Ref<Type>>,
    parts: impl Iterator<Item = &'a [u8]> + Clone,
    chars: usize,
    spare: usize,
) -> Result<Ref<T>> {
    // SAFETY: the parts fill the string exactly.
    unsafe {
        allocate(
            vm,
            class,
            parts.clone().map(<[u8]>::len).sum(),
            spare,
            #[inline(always)]
            |mut place| {
                for part in parts {
                    copy_to(part, place);
                    place = place.add(part.len());
                }
                chars
            },
        )
    }
}

/// # Safety
/// `fill` must write `len` bytes at the address that it is given. It tells how many code points they are.
#[inline(always)]
unsafe fn allocate<T: ByteString>(
    vm: &Vm,
    class: Option<&Ref<Type>>,
    len: usize,
    spare: usize,
    fill: impl FnOnce(*mut u8) -> usize,
) -> Result<Ref<T>> {
    if len > MAX_LEN {
        return Err(Error::OUT_OF_MEMORY);
    }
    vm.charge_bytes(len)?;
    let payload = T::wrap(Bytes::of_len(len, 0));
    // SAFETY: the new object has room for `len` bytes, which `fill` writes.
    unsafe {
        let object = match class {
            Some(class) => vm.alloc_instance_inline(class, len, || payload)?,
            None => vm.alloc_inline(T::class(), payload, len + spare)?,
        };
        let chars = fill(object.raw().pointer().cast::<Object<T>>().add(1).cast());
        object.data().chars.set(chars as u32);
        Ok(object)
    }
}

/// `left + right`, reusing `left` if it has room and otherwise leaving room for the next time.
///
/// # Safety
/// Nothing may observe `left` again except as the result, and `right` must be another object.
unsafe fn append<T: ByteString>(vm: &Vm, left: &Ref<T>, right: &T) -> Result<Ref<T>> {
    let (old, added) = (left.data(), right.data());
    let (len, chars) = (old.len() + added.len(), old.chars.get() as usize + added.chars.get() as usize);
    // SAFETY: the bytes are written inside the allocation and beyond the old contents.
    unsafe {
        let is_private = left.as_value().counted_header().is_some_and(|header| !header.has(flag::INTERNED));
        if is_private
            && len <= MAX_LEN
            && size_of::<Object<T>>() + len <= crate::heap::allocated_size(left.raw())
        {
            vm.charge_bytes(added.len())?;
            let end = left.raw().pointer().cast::<Object<T>>().add(1).cast::<u8>().add(old.len());
            copy_to(added, end);
            old.len.set(len as u32);
            old.chars.set(chars as u32);
            old.hash.set(0);
            return Ok(left.clone());
        }
    }
    assemble(vm, None, [&**old, added].into_iter(), chars, if len > 64 { len / 4 } else { 0 })
}

impl Value {
    /// `self += right` for two exact `str` or two exact `bytes` values; `None` for anything else.
    ///
    /// # Safety
    /// Nothing may observe `self` again except as the result.
    pub(crate) unsafe fn append_in_place(&self, vm: &Vm, right: &Self) -> Option<Result<Self>> {
        if self.is(right) {
            return None;
        }
        // SAFETY: the caller's promise, and the operands differ.
        unsafe {
            if let (Some(left), Some(right)) = (self.downcast_exact::<Str>(), right.downcast_exact::<Str>()) {
                return Some(append(vm, left, right).map(Into::into));
            }
            Some(
                append(vm, self.downcast_exact::<Bytes>()?, right.downcast_exact::<Bytes>()?).map(Into::into),
            )
        }
    }

    /// The hash that a `str` or `bytes` has stored.
    pub(crate) fn known_hash(&self) -> Option<i64> {
        let data = self
            .downcast::<Str>()
            .map(|text| &text.data)
            .or_else(|| self.downcast::<Bytes>().map(|bytes| &**bytes));
        data.map(|data| data.hash.get()).filter(|&hash| hash != 0)
    }

    #[inline(always)]
    fn cached_hash(&self, vm: &Vm, data: &Bytes) -> i64 {
        match (data.hash.get(), &**data) {
            (0, &[byte]) => vm.hash_byte(byte),
            (0, _) => self.compute_hash(vm, data),
            (known, _) => known,
        }
    }

    #[inline(never)]
    fn compute_hash(&self, vm: &Vm, data: &Bytes) -> i64 {
        let hash = vm.hash_bytes(data);
        // Immortals are shared between interpreters, whose seeds differ.
        if self.raw().is_counted() {
            data.hash.set(hash);
        }
        hash
    }
}

impl Bytes {
    const fn of_len(len: usize, chars: usize) -> Self {
        Self { hash: Cell::new(0), len: Cell::new(len as u32), chars: Cell::new(chars as u32) }
    }

    pub fn new(vm: &Vm, data: &[u8]) -> Result<Ref<Self>> {
        match *data {
            [] => Ok(SHORT_BYTES[256].constant().handle()),
            [byte] => Ok(SHORT_BYTES[usize::from(byte)].constant().handle()),
            _ => assemble(vm, None, once(data), 0, 0),
        }
    }

    /// Allocates `len` zero bytes once, and lets `fill` write them.
    #[inline]
    pub fn build(vm: &Vm, len: usize, fill: impl FnOnce(&mut [u8])) -> Result<Ref<Self>> {
        if len > 1 {
            return build(vm, len, |target| {
                fill(target);
                0
            });
        }
        let mut byte = [0];
        fill(&mut byte[..len]);
        Self::new(vm, &byte[..len])
    }

    /// An instance of `class`, which may be a subclass.
    pub fn instance(vm: &Vm, class: &Ref<Type>, data: &[u8]) -> Result<Ref<Self>> {
        if class.is(&BYTES) {
            return Self::new(vm, data);
        }
        assemble(vm, Some(class), once(data), 0, 0)
    }
}

impl Ref<Bytes> {
    /// Adds `more` at the end, in place if nothing else holds it.
    pub(crate) fn extended(self, vm: &Vm, more: &Self) -> Result<Self> {
        if self.as_value().reference_count() != Some(1) || !self.as_value().is_exactly(&BYTES) {
            return assemble(vm, None, [&self[..], more].into_iter(), 0, 0);
        }
        // SAFETY: this is the only handle to it, so `more` is another object.
        unsafe { append(vm, &self, more) }
    }

    #[inline]
    pub fn hash(&self, vm: &Vm) -> i64 {
        self.as_value().cached_hash(vm, self)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        // SAFETY: a `Bytes` exists only at the end of an object, followed by `len` bytes.
        unsafe { std::slice::from_raw_parts(after(self), self.len.get() as usize) }
    }
}

impl Str {
    #[inline]
    pub fn new<'a>(vm: &Vm, text: impl Into<Text<'a>>) -> Result<Ref<Self>> {
        Self::of_text(vm, text.into())
    }

    #[inline(never)]
    fn of_text(vm: &Vm, text: Text) -> Result<Ref<Self>> {
        Self::counted(vm, text.as_bytes(), text.count_code_points())
    }

    /// For bytes that are known to be ASCII.
    #[inline(never)]
    pub fn ascii(vm: &Vm, bytes: &[u8]) -> Result<Ref<Self>> {
        debug_assert!(bytes.is_ascii());
        Self::counted(vm, bytes, bytes.len())
    }

    /// For bytes that are known to be `chars` code points.
    #[inline(always)]
    pub(crate) fn counted(vm: &Vm, bytes: &[u8], chars: usize) -> Result<Ref<Self>> {
        match (chars <= 1).then(|| Self::cached(bytes)).flatten() {
            Some(cached) => Ok(cached),
            None => assemble(vm, None, once(bytes), chars, 0),
        }
    }

    /// Allocates `len` bytes once, and lets `fill` write whole code points over all of them.
    #[inline]
    pub fn build(vm: &Vm, len: usize, fill: impl FnOnce(&mut [u8])) -> Result<Ref<Self>> {
        if len > 2 {
            return build(vm, len, |target| {
                fill(target);
                Text::from_bytes(target).count_code_points()
            });
        }
        let mut short = [0; 2];
        fill(&mut short[..len]);
        Self::of_text(vm, Text::from_bytes(&short[..len]))
    }

    /// The parts, one after another. Their counts of code points need no counting again.
    #[inline(always)]
    pub(crate) fn concatenated<'a>(
        vm: &Vm,
        parts: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<Ref<Self>> {
        match parts.clone().map(Self::char_count).sum() {
            ..=1 => Self::of_text(
                vm,
                parts.map(Self::text).find(|text| !text.is_empty()).unwrap_or(Text::from_bytes(&[])),
            ),
            chars => assemble(vm, None, parts.map(Self::as_bytes), chars, 0),
        }
    }

    /// `separator.join(items)`, or else the position of an item that is not a string.
    pub(crate) fn joined(vm: &Vm, separator: &Self, items: &[Value]) -> Result<Result<Ref<Self>, usize>> {
        vm.charge(items.len() / 4)?;
        let gaps = items.len().saturating_sub(1);
        let (mut len, mut chars) =
            (separator.data.len().saturating_mul(gaps), separator.char_count().wrapping_mul(gaps));
        for (position, item) in items.iter().enumerate() {
            let Some(text) = item.downcast::<Self>() else { return Ok(Err(position)) };
            (len, chars) = (len.saturating_add(text.data.len()), chars.wrapping_add(text.char_count()));
        }
        // SAFETY: each item has been found to be a string, and they fill the result exactly with the separators.
        let joined = unsafe {
            allocate::<Self>(vm, None, len, 0, |mut place| {
                for (position, item) in items.iter().enumerate() {
                    let gap = if position == 0 { &[] } else { separator.as_bytes() };
                    for part in [gap, item.raw().payload::<Self>().as_bytes()] {
                        copy_to(part, place);
                        place = place.add(part.len());
                    }
                }
                chars
            })?
        };
        Ok(Ok((chars <= 1).then(|| Self::cached(joined.as_bytes())).flatten().unwrap_or(joined)))
    }

    /// The shared object for the empty string or one Latin-1 character.
    #[inline]
    pub(crate) fn cached(bytes: &[u8]) -> Option<Ref<Self>> {
        match *bytes {
            [] => Some(Self::empty()),
            [ascii] => Some(Self::latin1(ascii)),
            [lead @ (0xC2 | 0xC3), trail] => Some(Self::latin1(lead << 6 | trail & 0x3F)),
            _ => None,
        }
    }

    pub fn empty() -> Ref<Self> {
        SHORT_STRS[256].constant().handle()
    }

    #[inline]
    pub fn latin1(code_point: u8) -> Ref<Self> {
        SHORT_STRS[usize::from(code_point)].constant().handle()
    }

    /// An instance of `class`, which may be a subclass.
    pub fn instance(vm: &Vm, class: &Ref<Type>, text: Text) -> Result<Ref<Self>> {
        if class.is(&STR) {
            Self::new(vm, text)
        } else {
            assemble(vm, Some(class), once(text.as_bytes()), text.count_code_points(), 0)
        }
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        &self.data
    }

    #[inline(always)]
    pub fn text(&self) -> Text<'_> {
        Text::from_bytes(&self.data)
    }

    /// What `len()` returns.
    #[inline(always)]
    pub fn char_count(&self) -> usize {
        self.data.chars.get() as usize
    }

    #[inline(always)]
    pub fn is_ascii(&self) -> bool {
        self.data.chars == self.data.len
    }
}

impl Ref<Str> {
    #[inline]
    pub fn hash(&self, vm: &Vm) -> i64 {
        self.as_value().cached_hash(vm, &self.data)
    }
}

/// An immortal `str` or `bytes` of at most `N` bytes.
#[repr(C)]
pub(crate) struct Literal<T, const N: usize>(Static<T>, [u8; N]);

impl<T: Payload, const N: usize> Literal<T, N> {
    #[inline(always)]
    pub const fn constant(&'static self) -> Constant<T> {
        // SAFETY: this static starts with an object that holds a `T`.
        unsafe { Constant::from_raw(Raw::immortal(self)) }
    }
}

impl<const N: usize> Literal<Str, N> {
    pub const fn new(text: &[u8], chars: usize) -> Self {
        let mut bytes = [0; N];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text);
        Self(Static::new(&STR, Str { index: Field::empty(), data: Bytes::of_len(text.len(), chars) }), bytes)
    }
}

/// Builds a static array from an expression of its index.
macro_rules! table {
    ($len:expr, |$index:ident| $item:expr) => {{
        let mut items = [const { std::mem::MaybeUninit::uninit() }; $len];
        let mut $index = 0;
        while $index < $len {
            items[$index].write($item);
            $index += 1;
        }
        // SAFETY: the loop wrote every item.
        unsafe { (&raw const items).cast::<[_; $len]>().read() }
    }};
}

/// Each one-character string at its code point, then the empty one.
static SHORT_STRS: [Literal<Str, 2>; 257] = table!(257, |code| match code {
    ..0x80 => Literal::<Str, 2>::new(&[code as u8], 1),
    0x80..0x100 => Literal::new(&[0xC0 | code as u8 >> 6, code as u8 & 0xBF], 1),
    _ => Literal::new(&[], 0),
});

static SHORT_BYTES: [Literal<Bytes, 1>; 257] =
    table!(257, |byte| Literal(Static::new(&BYTES, Bytes::of_len((byte < 256) as usize, 0)), [byte as u8]));

// SAFETY: its index is a `bytes` that nothing else holds, which can be part of no cycle.
unsafe impl Trace for Str {}
// SAFETY: it holds no object.
unsafe impl Trace for Bytes {}

macro_rules! inline_payload {
    ($type:ty, $name:literal, $kind:ident, $slice:expr) => {
        impl Payload for $type {
            const NAME: &'static str = $name;
            const TAG: Tag<Self> = Tag::$kind;

            fn inline_size(&self, _: Private) -> usize {
                size_of_val($slice(self))
            }
        }
    };
}

inline_payload!(Str, "str", STR, Str::as_bytes);
inline_payload!(Bytes, "bytes", BYTES, Bytes::deref);
pub(super) use inline_payload;
