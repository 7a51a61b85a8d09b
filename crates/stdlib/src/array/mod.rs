//! `array`: compact sequences of numbers or characters.

mod items;
mod pickling;
mod sequence;

use vm_runtime::exceptions::DEPRECATION_WARNING;
use vm_runtime::types::containers::slice::position;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::types::text::memoryview::MemoryView;
use vm_runtime::{
    Buf, Bytes, BytesLike, ClampedIndex, Dict, Keywords, List, NativeModule, Ref, Result, Special, Str,
    StrBuilder, Type, Value, Vm, builtin_type, methods, raise, report,
};

use self::items::{Array, TYPECODES, format_of};

pub static MODULE: NativeModule = NativeModule {
    name: "array",
    doc: "Compact sequences of numbers or characters.",
    functions: &[&pickling::FUNCTIONS],
    types: &[&ARRAY],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    namespace.set_str(vm, "ArrayType", ARRAY.to_value())?;
    namespace.set_str(vm, "typecodes", TYPECODES)
}

builtin_type! {
    /// A mutable sequence whose items all have the C type that `typecode` names.
    ARRAY: Array = "array.array", flags(SUBCLASSABLE, UNHASHABLE, CONCATENATES, SEQUENCE, WEAKREF),
        members(METHODS, pickling::METHODS, sequence::METHODS, sequence::ORDER);
}

fn only_character(vm: &Vm, value: &Value, subject: &str) -> Result<u32> {
    match value.downcast::<Str>().map(|text| text.only_code_point().ok_or(text.char_count())) {
        Some(Ok(code)) => Ok(code),
        Some(Err(len)) => {
            raise!(vm, TYPE_ERROR, "{subject} must be a unicode character, not a string of length {len}")
        }
        None => raise!(vm, TYPE_ERROR, "{subject} must be a unicode character, not {}", value.type_name()),
    }
}

impl Array {
    fn initialize(&self, vm: &Vm, source: &Value) -> Result<()> {
        let (code, other) = (char::from(self.format.code), source.downcast::<Self>());
        if let Some(text) = source.downcast::<Str>() {
            if !self.is_text() {
                raise!(vm, TYPE_ERROR, "cannot use a str to initialize an array with typecode '{code}'");
            }
            self.fromunicode(vm, text)
        } else if other.is_some_and(|other| other.is_text()) && !self.is_text() {
            raise!(vm, TYPE_ERROR, "cannot use a unicode array to initialize an array with typecode '{code}'")
        } else if other.is_some_and(|other| other.format == self.format) {
            self.extend(vm, source)
        } else if source.downcast::<Bytes>().is_some() || source.downcast::<ByteArray>().is_some() {
            self.frombytes(vm, source)
        } else {
            self.push_all(vm, vm.iterate(source)?)
        }
    }

    fn check_text(&self, vm: &Vm, method: &str) -> Result<()> {
        if !self.is_text() {
            raise!(vm, VALUE_ERROR, "{method}() may only be called on unicode type arrays ('u' or 'w')");
        }
        Ok(())
    }
}

#[methods(METHODS for ARRAY)]
impl Array {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        typecode: &Value,
        initializer: Option<&Value>,
        keywords: Keywords,
    ) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        let format = format_of(vm, only_character(vm, typecode, "array() argument 1")?)?;
        if format.code == b'u' {
            report::warn(
                vm,
                &DEPRECATION_WARNING,
                "The 'u' type code is deprecated and will be removed in Python 3.16",
            )?;
        }
        let array = vm.alloc_instance(class, Self { data: ByteArray::new(vm, &[])?, format })?;
        initializer.map_or(Ok(()), |source| array.initialize(vm, source)).map(|()| array)
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let mut text = StrBuilder::new(vm);
        write!(text, "{}('{}'", this.as_value().class().name(vm)?, this.typecode())?;
        if this.len() > 0 {
            let items: Value = if this.is_text() {
                this.tounicode(vm)?.into()
            } else {
                List::new(vm, this.tolist(vm)?)?.into()
            };
            text.push(", ")?;
            text.push(&vm.repr(&items)?)?;
        }
        text.push(")")?;
        text.finish()
    }

    #[name("__copy__")]
    #[name("__deepcopy__")]
    fn __copy__(&self, vm: &Vm, _memo: Option<&Value>) -> Result<Ref<Self>> {
        self.sibling(vm, ByteArray::new(vm, &self.data.read())?)
    }

    fn __buffer__(this: &Ref<Self>, vm: &Vm, _flags: i64) -> Result<Ref<MemoryView>> {
        MemoryView::over(vm, this.as_value(), this.data.as_value(), this.format)
    }

    fn __release_buffer__(this: &Value, vm: &Vm, view: &Value) -> Result<()> {
        MemoryView::give_back(vm, this, view)
    }

    #[getter]
    fn typecode(&self) -> Ref<Str> {
        Str::latin1(self.format.code)
    }

    #[getter]
    fn itemsize(&self) -> usize {
        self.format.size()
    }

    /// The address of the items, and their number. In the sandbox, the array's `id` stands for the address.
    fn buffer_info(this: &Ref<Self>, vm: &Vm) -> (usize, usize) {
        match this.len() {
            0 => (0, 0),
            len if vm.host().is_process() => (this.data.read().as_ptr().addr(), len),
            len => (vm.id(this.as_value()), len),
        }
    }

    /// Adds one item at the end.
    fn append(&self, vm: &Vm, value: &Value) -> Result<()> {
        self.insert_bits(vm, usize::MAX, self.pack(vm, value)?)
    }

    /// Puts one item before `index`.
    fn insert(&self, vm: &Vm, index: i64, value: &Value) -> Result<()> {
        let bits = self.pack(vm, value)?;
        self.insert_bits(vm, ClampedIndex(index).resolve(self.len()), bits)
    }

    /// Adds the items of an iterable, or of an array of the same type, at the end.
    fn extend(&self, vm: &Vm, items: &Value) -> Result<()> {
        match items.downcast::<Self>() {
            None => self.push_all(vm, vm.iterate(items)?),
            Some(other) if other.format != self.format => {
                raise!(vm, TYPE_ERROR, "can only extend with array of same kind")
            }
            Some(other) if other.data.is(&self.data) => self.push_bytes(vm, &self.tobytes(vm)?),
            Some(other) => self.push_bytes(vm, &other.data.read()),
        }
    }

    /// Removes and returns the item at `index`.
    #[signature("(self, index=-1, /)")]
    fn pop(&self, vm: &Vm, index: i64) -> Result<Option<Value>> {
        let position = match position(index, self.len()) {
            Some(position) => position,
            None if self.len() == 0 => raise!(vm, INDEX_ERROR, "pop from empty array"),
            None => raise!(vm, INDEX_ERROR, "pop index out of range"),
        };
        let item = self.get(vm, position)?;
        self.splice(vm, position..position + 1, &[]).map(|()| item)
    }

    /// Removes the first item that equals `value`.
    fn remove(&self, vm: &Vm, value: &Value) -> Result<()> {
        let Some(position) = self.find(vm, value, 0..usize::MAX)? else {
            raise!(vm, VALUE_ERROR, "array.remove(x): x not in array");
        };
        // Comparing may have shortened the array.
        self.splice(vm, position.min(self.len())..self.len().min(position + 1), &[])
    }

    /// Removes every item.
    fn clear(&self, vm: &Vm) -> Result<()> {
        self.splice(vm, 0..self.len(), &[])
    }

    /// The position of the first item within `[start:stop]` that equals `value`.
    fn index(
        &self,
        vm: &Vm,
        value: &Value,
        start: Option<ClampedIndex>,
        stop: Option<ClampedIndex>,
    ) -> Result<usize> {
        match self.find(vm, value, ClampedIndex::range(start, stop, self.len()))? {
            Some(position) => Ok(position),
            None => raise!(vm, VALUE_ERROR, "array.index(x): x not in array"),
        }
    }

    /// How many items equal `value`.
    fn count(&self, vm: &Vm, value: &Value) -> Result<usize> {
        self.items(vm).map(|item| vm.equal(&item?, value).map(usize::from)).sum()
    }

    /// Reverses the items in place.
    fn reverse(&self, vm: &Vm) -> Result<()> {
        self.byteswap(vm)?;
        self.data.write(vm)?.reverse();
        Ok(())
    }

    /// Reverses the bytes of each item.
    fn byteswap(&self, vm: &Vm) -> Result<()> {
        vm.charge_bytes(self.data.len())?;
        self.data.write(vm)?.chunks_mut(self.format.size()).for_each(<[u8]>::reverse);
        Ok(())
    }

    /// Adds items from their machine representation.
    fn frombytes(&self, vm: &Vm, buffer: &Value) -> Result<()> {
        if buffer.downcast::<Self>().is_some_and(|other| other.format.size() != 1) {
            raise!(vm, TYPE_ERROR, "a bytes-like object is required");
        }
        self.push_bytes(vm, &BytesLike::new(vm, buffer)?.borrow())
    }

    /// The items in their machine representation.
    fn tobytes(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        Bytes::new(vm, &self.data.read())
    }

    /// Adds `count` items from a binary file. If there are fewer, they are added before the EOFError.
    fn fromfile(&self, vm: &Vm, file: &Value, count: i64) -> Result<()> {
        if count < 0 {
            raise!(vm, VALUE_ERROR, "negative count");
        }
        let size = count.checked_mul(self.format.size() as i64).ok_or(vm_runtime::Error::OUT_OF_MEMORY)?;
        let Ok(data) = vm.call_method(file, "read", [&vm.int(size)?])?.into_ref::<Bytes>() else {
            raise!(vm, TYPE_ERROR, "read() didn't return bytes");
        };
        self.push_bytes(vm, &data)?;
        if data.len() as i64 != size {
            raise!(vm, EOF_ERROR, "read() didn't return enough bytes");
        }
        Ok(())
    }

    /// Writes the items to a binary file.
    fn tofile(&self, vm: &Vm, file: &Value) -> Result<()> {
        vm.call_method(file, "write", [self.tobytes(vm)?.as_value()]).map(drop)
    }

    /// Adds the items of a list: all of them, or none if one does not fit.
    fn fromlist(&self, vm: &Vm, list: &Value) -> Result<()> {
        let Some(list) = list.downcast::<List>() else { raise!(vm, TYPE_ERROR, "arg must be list") };
        let (len, added) = (list.len(), Self { data: ByteArray::new(vm, &[])?, format: self.format });
        vm.charge(len)?;
        added.push_all(vm, (0..len).map_while(|position| list.get(position)).map(Ok))?;
        if list.len() != len {
            raise!(vm, RUNTIME_ERROR, "list changed size during iteration");
        }
        self.push_bytes(vm, &added.data.read())
    }

    /// The items as a list.
    fn tolist(&self, vm: &Vm) -> Result<Buf<Value>> {
        Buf::try_collect(vm, self.items(vm))
    }

    /// Adds the characters of `text`.
    fn fromunicode(&self, vm: &Vm, text: &Ref<Str>) -> Result<()> {
        self.check_text(vm, "fromunicode")?;
        self.push_bytes(vm, &Buf::collect(vm, text.text().code_points().flat_map(u32::to_ne_bytes))?)
    }

    /// The characters as a string.
    fn tounicode(&self, vm: &Vm) -> Result<Ref<Str>> {
        self.check_text(vm, "tounicode")?;
        let mut text = StrBuilder::new(vm);
        self.items(vm).try_for_each(|item| text.push(&vm.str(&item?)?))?;
        text.finish()
    }
}
