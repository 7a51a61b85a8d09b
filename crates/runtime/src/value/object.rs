//! How an object lies in memory: a header, a Rust payload, then any inline data and attributes.

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Attributes, Constant, Raw, Ref, Value};
use crate::heap::{Trace, Tracer};
use crate::types::support::object::OBJECT;
use crate::types::{callables, containers, iterators, numbers, support, text};
use crate::{Builtin, Flags, Result, Type, Vm};

pub(crate) mod flag {
    /// Allocated on its own, not in a pool.
    pub const LARGE: u8 = 1;
    /// An attribute block follows the payload.
    pub const ATTRIBUTES: u8 = 2;
    /// The attributes have moved into a `__dict__`.
    pub const DICT: u8 = 4;
    pub const FINALIZED: u8 = 8;
    /// Has survived a collection.
    pub const OLD: u8 = 16;
    /// Under examination by the collector.
    pub const CANDIDATE: u8 = 32;
    /// The heap has an entry for it, for weak references or for its identity.
    pub const WEAKLY_REFERENCED: u8 = 64;
    pub const INTERNED: u8 = 128;
    /// On anything but a `str`: set aside by `gc.freeze`.
    pub const FROZEN: u8 = INTERNED;
    /// On an exact `dict`: a class's namespace, which no script may get hold of.
    pub const PRIVATE: u8 = FINALIZED;
}

#[repr(C)]
pub(crate) struct Header {
    /// Zero in a free pool slot.
    pub count: Cell<u32>,
    pub kind: Kind,
    pub flags: Cell<u8>,
    /// How many inline attribute slots are usable.
    pub capacity: Cell<u8>,
    /// The lowest slot that can be filled while slot order is still insertion order.
    pub next_slot: Cell<u8>,
    pub class: Cell<Raw>,
}

impl Header {
    #[inline(always)]
    pub const fn new(kind: Kind, flags: u8, class: Raw) -> Self {
        Self {
            count: Cell::new(1),
            kind,
            flags: Cell::new(flags),
            capacity: Cell::new(0),
            next_slot: Cell::new(0),
            class: Cell::new(class),
        }
    }

    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags.get() & flag != 0
    }

    #[inline(always)]
    pub fn set(&self, flag: u8, on: bool) {
        self.flags.set(if on { self.flags.get() | flag } else { self.flags.get() & !flag });
    }

    #[inline(always)]
    pub fn class(&self) -> &Type {
        // SAFETY: an object owns a reference to its type.
        unsafe { self.class.get().payload() }
    }
}

#[repr(C)]
pub(crate) struct Object<T> {
    pub header: Header,
    pub payload: T,
}

/// Names a core payload in the header, so that recognising one takes a single load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Kind(u8);

/// A `Kind` that is known to stand for `T`. A payload cannot claim another's, which would let it be taken for one.
pub struct Tag<T>(Kind, PhantomData<fn(T) -> T>);

macro_rules! kinds {
    ($($name:ident: $payload:ty,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { OTHER, $($name),* }

        impl Kind {
            pub const OTHER: Self = Self(Number::OTHER as u8);
            $(pub const $name: Self = Self(Number::$name as u8);)*
        }

        $(impl Tag<$payload> {
            pub(crate) const $name: Self = Self(Kind::$name, PhantomData);
        })*
    };
}

kinds! {
    PLAIN: support::object::Plain,
    INT: numbers::int::Int,
    FLOAT: numbers::float::Float,
    STR: crate::Str,
    BYTES: crate::Bytes,
    TUPLE: crate::Tuple,
    LIST: crate::List,
    DICT: crate::Dict,
    SET: containers::set::Set,
    SLICE: containers::slice::Slice,
    TYPE: Type,
    FUNCTION: callables::function::Function,
    NATIVE: crate::Native,
    METHOD: callables::method::Method,
    CELL: callables::cell::Cell,
    CODE: callables::code::Code,
    GENERATOR: crate::engine::Generator,
    EXCEPTION: crate::Exception,
    RANGE_ITERATOR: containers::range::RangeIterator,
    SEQUENCE_ITERATOR: iterators::iterator::SequenceIterator,
    DICT_ITERATOR: containers::dict::DictIterator,
    SET_ITERATOR: containers::set::SetIterator,
    ENUMERATE: iterators::enumerate::Enumerate,
    STRING_ITERATOR: text::strings::iterator::StringIterator,
    REVERSE_ITERATOR: iterators::iterator::ReverseIterator,
}

/// What follows from a payload's tag. This one implementation covers every payload, so none can say otherwise.
pub(crate) trait Tagged: Payload {
    const KIND: Kind = Self::TAG.0;
    /// Whether the program's static data has objects with this payload. The others are always counted.
    const MAY_BE_IMMORTAL: bool =
        matches!(Self::KIND, Kind::STR | Kind::BYTES | Kind::TUPLE | Kind::TYPE | Kind::NATIVE);
}

impl<T: Payload> Tagged for T {}

/// The Rust data inside an object.
pub trait Payload: Trace + Sized + 'static {
    /// What a message calls it, as in "must be str, not int".
    const NAME: &'static str;
    #[doc(hidden)]
    const TAG: Tag<Self> = Tag(Kind::OTHER, PhantomData);

    /// Whether the type's `__del__` has anything to do. A built-in answers no to spare the call.
    fn needs_finalizer(&self) -> bool {
        true
    }

    /// How many bytes of inline data follow the payload.
    #[doc(hidden)]
    fn inline_size(&self, _: Private) -> usize {
        0
    }
}

/// Keeps other crates from claiming inline data.
pub struct Private;

/// A payload type's operations, for code that has only a header.
#[derive(Clone, Copy)]
pub struct Layout {
    pub(crate) id: TypeId,
    pub(crate) holds_values: bool,
    /// The offset of the end of the payload.
    pub(crate) size: usize,
    /// The offset of the end of the payload and its inline data.
    pub(crate) end: unsafe fn(Raw) -> usize,
    pub(crate) drop: unsafe fn(Raw),
    pub(crate) trace: unsafe fn(Raw, &mut Tracer),
    pub(crate) unlink: unsafe fn(Raw),
    pub(crate) needs_finalizer: unsafe fn(Raw) -> bool,
}

impl Layout {
    pub const fn of<T: Payload>() -> Self {
        assert!(align_of::<T>() <= 16);
        // SAFETY: these are called only on live objects whose type has this layout.
        unsafe {
            Self {
                id: TypeId::of::<T>(),
                holds_values: T::HOLDS_VALUES,
                size: end_of::<T>(0),
                end: |raw| end_of::<T>(raw.payload::<T>().inline_size(Private)),
                drop: |raw| (&raw mut (*raw.pointer().cast::<Object<T>>()).payload).drop_in_place(),
                trace: |raw, tracer| raw.payload::<T>().trace(tracer),
                unlink: |raw| raw.payload::<T>().unlink(),
                needs_finalizer: |raw| raw.payload::<T>().needs_finalizer(),
            }
        }
    }

    pub fn is<T: Payload>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[inline(always)]
const fn end_of<T>(inline_size: usize) -> usize {
    (size_of::<Object<T>>() + inline_size).next_multiple_of(8)
}

/// An immortal object in the program's static data.
#[repr(transparent)]
pub struct Static<T>(Object<T>);

// SAFETY: an immortal is reached through a tagged pointer, and nothing writes through one: its
// count, flags, cached hash and type slots all stay as they were compiled.
unsafe impl<T> Sync for Static<T> {}

impl<T: Payload> Static<T> {
    pub(crate) const fn new(class: &'static Builtin, payload: T) -> Self {
        const { assert!(T::MAY_BE_IMMORTAL) };
        Self(Object { header: Header::new(T::KIND, flag::INTERNED, class.constant().raw()), payload })
    }

    pub const fn constant(&'static self) -> Constant<T> {
        // SAFETY: this static holds a `T`.
        unsafe { Constant::from_raw(Raw::immortal(self)) }
    }

    pub const fn get(&self) -> &T {
        &self.0.payload
    }
}

impl Vm {
    /// Makes an object of a built-in type.
    #[inline(always)]
    pub fn alloc<T: Payload>(&self, class: &'static Builtin, payload: T) -> Result<Ref<T>> {
        // SAFETY: no inline data is promised.
        unsafe { self.alloc_inline(class, payload, 0) }
    }

    /// Like `alloc`, but the payload is made once there is room for it, and so is written straight into place.
    /// `make` must not run script code.
    #[inline(always)]
    pub fn alloc_with<T: Payload>(
        &self,
        class: &'static Builtin,
        make: impl FnOnce() -> T,
    ) -> Result<Ref<T>> {
        // SAFETY: no inline data is promised.
        unsafe { self.alloc_inline_with(class, 0, make) }
    }

    /// Like `alloc_inline_with`, for a fast path: `None`, with nothing made, unless a pool has the memory.
    ///
    /// # Safety
    /// As for `alloc_inline`. The class's layout must be `T`, and its instances have no attributes.
    #[inline(always)]
    pub(crate) unsafe fn alloc_quickly<T: Payload>(
        &self,
        class: &'static Builtin,
        room: usize,
        make: impl FnOnce() -> T,
    ) -> Option<Ref<T>> {
        let object = self.heap.allocate_quickly(end_of::<T>(room), T::HOLDS_VALUES)?;
        // SAFETY: the allocation fits the object.
        unsafe {
            object.write(Header::new(T::KIND, 0, class.constant().raw()));
            (&raw mut (*object.cast::<Object<T>>().as_ptr()).payload).write(make());
            Some(Ref::from_raw(Raw::counted(object).known_counted()))
        }
    }

    /// Like `alloc_instance` of a script's class that derives from no built-in but `object`, for a fast path.
    #[inline(always)]
    pub(crate) fn alloc_plain(&self, class: &Ref<Type>) -> Option<Value> {
        let capacity = class.class.as_ref().filter(|_| std::ptr::eq(class.builtin, &OBJECT))?.next_capacity();
        let object = self.heap.allocate_quickly(size_of::<Header>() + Attributes::size(capacity), true)?;
        // SAFETY: the payload is empty, and the allocation fits the attribute block.
        unsafe {
            object.write(Header::new(Kind::PLAIN, 0, class.raw().retain()));
            Attributes::initialize(object, size_of::<Header>(), capacity);
            Some(Value::from_raw(Raw::counted(object).known_counted()))
        }
    }

    /// Makes an instance of `class`, which may be a script's subclass. This is what `__new__` calls.
    #[inline]
    pub fn alloc_instance<T: Payload>(&self, class: &Ref<Type>, payload: T) -> Result<Ref<T>> {
        self.alloc_instance_with(class, || payload)
    }

    /// `alloc_instance`, as `alloc_with` is `alloc`.
    #[inline(always)]
    pub(crate) fn alloc_instance_with<T: Payload>(
        &self,
        class: &Ref<Type>,
        make: impl FnOnce() -> T,
    ) -> Result<Ref<T>> {
        // SAFETY: no inline data is promised.
        unsafe { self.alloc_instance_inline(class, 0, make) }
    }

    /// # Safety
    /// The caller must initialise the payload's inline data, at most `room` bytes, before any use.
    #[inline(always)]
    pub(crate) unsafe fn alloc_inline<T: Payload>(
        &self,
        class: &'static Builtin,
        payload: T,
        room: usize,
    ) -> Result<Ref<T>> {
        // SAFETY: the caller's promise.
        unsafe { self.alloc_inline_with(class, room, || payload) }
    }

    /// # Safety
    /// As for `alloc_inline`.
    #[inline(always)]
    pub(crate) unsafe fn alloc_inline_with<T: Payload>(
        &self,
        class: &'static Builtin,
        room: usize,
        make: impl FnOnce() -> T,
    ) -> Result<Ref<T>> {
        if !class.holds::<T>() {
            return Err(class.foreign_layout(self, T::NAME));
        }
        // SAFETY: the class's layout is `T`.
        unsafe { self.place(class.constant().raw(), class.flags.has(Flags::DICT).then_some(0), room, make) }
    }

    /// # Safety
    /// As for `alloc_inline`, with `room` exactly the payload's inline size.
    #[inline(always)]
    pub(crate) unsafe fn alloc_instance_inline<T: Payload>(
        &self,
        class: &Ref<Type>,
        room: usize,
        make: impl FnOnce() -> T,
    ) -> Result<Ref<T>> {
        if !class.layout.is::<T>() {
            return Err(class.foreign_layout(self, T::NAME));
        }
        // SAFETY: the class's layout is `T`.
        unsafe { self.place(class.raw(), class.attribute_capacity(), room, make) }
    }

    /// # Safety
    /// As for `alloc_instance_inline`. `class` must be a live type whose layout is `T`.
    #[inline(always)]
    unsafe fn place<T: Payload>(
        &self,
        class: Raw,
        capacity: Option<u8>,
        room: usize,
        make: impl FnOnce() -> T,
    ) -> Result<Ref<T>> {
        let end = end_of::<T>(room);
        let size = end + capacity.map_or(0, Attributes::size);
        let (object, flags): (NonNull<Header>, _) =
            self.heap.allocate_object(size, T::HOLDS_VALUES || capacity.is_some())?;
        // SAFETY: the allocation fits the object and its attribute block, which are written whole.
        unsafe {
            (&raw mut (*object.cast::<Object<T>>().as_ptr()).payload).write(make());
            object.write(Header::new(T::KIND, flags, class.retain()));
            if let Some(capacity) = capacity {
                Attributes::initialize(object, end, capacity);
            }
            Ok(Ref::from_raw(Raw::counted(object).known_counted()))
        }
    }
}
