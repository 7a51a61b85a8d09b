//! `dict`.

mod index;
mod iterator;
mod table;
mod view;

pub use iterator::{DictIterator, Part};
pub use table::Dict;
pub use view::{DICT_ITEMS, DICT_KEYS, DICT_VALUES, DictView};

use super::sequence::equal_items;
use super::set::Set;
use crate::exceptions::{KEY_ERROR, TYPE_ERROR};
use crate::types::iterators::adapters::Lockstep;
use crate::types::support::generic_alias::GenericAlias;
use crate::{
    Args, Error, Keywords, Ref, Result, Special, Str, StrBuilder, Tuple, Type, Value, Vm, builtin_type,
    error, format_str, methods, names, raise,
};

builtin_type! {
    /// A mapping that keeps its keys in insertion order.
    DICT: Dict = "dict", flags(SUBCLASSABLE, UNHASHABLE, MAPPING, MATCHES_SELF), members(METHODS);
}

#[cold]
pub fn key_error(vm: &Vm, key: &Value) -> Error {
    vm.error_from(&KEY_ERROR, (key,))
}

impl Dict {
    /// Stores the items of a mapping, or the pairs that an iterable yields.
    pub fn update(&self, vm: &Vm, source: &Value) -> Result<()> {
        if let Some(dict) =
            source.downcast::<Self>().filter(|_| source.class().inherits(Special::Iter, &DICT))
        {
            return self.merge(vm, dict);
        }
        if let Some(keys) = vm.try_get_attr(source, &names::keys)? {
            let keys = vm.call(&keys, [])?;
            if !keys.is_iterable() {
                let (mapping, keys) = (source.type_name(), keys.type_name());
                raise!(vm, TYPE_ERROR, "{mapping}.keys() must return an iterable, not {keys}");
            }
            return vm
                .collect(&keys)?
                .iter()
                .try_for_each(|key| self.set(vm, key, vm.get_item(source, key)?));
        }
        if let Some([keys, values]) = Lockstep::of_lenient_zip(source) {
            while let Some(key) = vm.next(keys)?
                && let Some(value) = vm.next(values)?
            {
                self.set(vm, &key, value)?;
            }
            return Ok(());
        }
        for (index, pair) in vm.iterate(source)?.enumerate() {
            let pair = as_pair(vm, &pair?, index)?;
            let [key, value] = &pair[..] else {
                let len = pair.len();
                raise!(
                    vm,
                    VALUE_ERROR,
                    "dictionary update sequence element #{index} has length {len}; 2 is required"
                );
            };
            self.set(vm, key, value.clone())?;
        }
        Ok(())
    }

    /// What subscripting gives for a key that is absent.
    #[inline(never)]
    pub(crate) fn missing(vm: &Vm, this: &Value, key: &Value) -> Result<Value> {
        this.special(Special::Missing)
            .map_or_else(|| Err(key_error(vm, key)), |it| vm.invoke(&it, [this, key]))
    }

    fn equals(&self, vm: &Vm, other: &Self) -> Result<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        for (key, hash, value) in self.entries() {
            vm.charge(1)?;
            match other.get_hashed(vm, &key, hash)? {
                Some(theirs) if equal_items(vm, &value, &theirs)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

/// The items of an element of an update sequence.
fn as_pair(vm: &Vm, element: &Value, index: usize) -> Result<Ref<Tuple>> {
    let items = match element.is_iterable() {
        true => Tuple::from_iterable(vm, element),
        false => Err(error!(vm, TYPE_ERROR, "object is not iterable")),
    };
    if let Err(error) = &items
        && let Some(exception) = error.exception().filter(|_| error.matches(&TYPE_ERROR))
    {
        let note =
            format_str!(vm, "Cannot convert dictionary update sequence element #{index} to a sequence")?;
        crate::Exception::add_note(exception, vm, &note)?;
    }
    items
}

#[methods(METHODS for DICT)]
impl Dict {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    fn __init__(&self, vm: &Vm, source: Option<&Value>, keywords: Keywords) -> Result<()> {
        source.map_or(Ok(()), |source| self.update(vm, source))?;
        keywords.iter().try_for_each(|(name, value)| self.set(vm, name.as_value(), value.clone()))
    }

    /// Stores the items of a mapping or an iterable of pairs, and then the keyword arguments.
    #[name("update")]
    fn update_method(&self, vm: &Vm, source: Option<&Value>, keywords: Keywords) -> Result<()> {
        self.__init__(vm, source, keywords)
    }

    fn __len__(&self) -> usize {
        self.len()
    }

    fn __contains__(&self, vm: &Vm, key: &Value) -> Result<bool> {
        self.contains(vm, key)
    }

    fn __getitem__(this: &Ref<Self>, vm: &Vm, key: &Value) -> Result<Value> {
        this.get(vm, key)?.map_or_else(|| Self::missing(vm, this.as_value(), key), Ok)
    }

    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        self.set(vm, key, value.clone())
    }

    fn __delitem__(&self, vm: &Vm, key: &Value) -> Result<()> {
        self.remove(vm, key)?.map(drop).ok_or_else(|| key_error(vm, key))
    }

    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<DictIterator>> {
        DictIterator::new(vm, this, Part::Keys, false)
    }

    fn __reversed__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<DictIterator>> {
        DictIterator::new(vm, this, Part::Keys, true)
    }

    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        self.equals(vm, other)
    }

    fn __ne__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        Ok(!self.equals(vm, other)?)
    }

    fn __or__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::__ior__(&Self::copy_method(this, vm)?, vm, other.as_value())
    }

    fn __ror__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::__or__(other, vm, this)
    }

    fn __ior__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        this.update(vm, other).map(|()| this.clone())
    }

    pub fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this.as_value()) else { return Str::new(vm, "{...}") };
        let mut text = StrBuilder::new(vm);
        text.push("{")?;
        for (index, (key, value)) in this.items().enumerate() {
            text.push(if index == 0 { "" } else { ", " })?;
            text.push(&vm.repr(&key)?)?;
            text.push(": ")?;
            text.push(&vm.repr(&value)?)?;
        }
        text.push("}")?;
        text.finish()
    }

    fn __sizeof__(this: &Ref<Self>) -> usize {
        this.as_value().allocated_size() + this.storage_size()
    }

    /// The value for `key`, or `default` if there is none.
    #[name("get")]
    #[signature("(self, key, default=None, /)")]
    fn get_method(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Option<Value>> {
        Ok(self.get(vm, key)?.or_else(|| default.cloned()))
    }

    /// The value for `key`, which is first set to `default` if there is none.
    #[signature("(self, key, default=None, /)")]
    fn setdefault(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        self.get_or_insert(vm, key, default.unwrap_or(&Value::NONE))
    }

    /// Takes `key` out and returns its value. If it is absent, gives `default` or raises KeyError.
    fn pop(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        let found = if self.is_empty() { None } else { self.remove(vm, key)? };
        found.or_else(|| default.cloned()).ok_or_else(|| key_error(vm, key))
    }

    /// Takes out and returns the newest key and its value.
    fn popitem(&self, vm: &Vm) -> Result<(Value, Value)> {
        self.pop_last().ok_or_else(|| error!(vm, KEY_ERROR, "popitem(): dictionary is empty"))
    }

    /// Takes out every item.
    #[name("clear")]
    fn clear_method(&self) {
        self.clear();
    }

    /// A new dict with the same items.
    #[name("copy")]
    fn copy_method(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Self>> {
        if this.is_empty() || this.as_value().class().inherits(Special::Iter, &DICT) {
            return this.copy(vm);
        }
        Self::__ior__(&Self::new(vm)?, vm, this.as_value())
    }

    /// A live, set-like view of the keys.
    fn keys(this: &Ref<Self>, vm: &Vm) -> Result<Ref<DictView>> {
        DictView::new(vm, this, Part::Keys)
    }

    /// A live view of the values.
    fn values(this: &Ref<Self>, vm: &Vm) -> Result<Ref<DictView>> {
        DictView::new(vm, this, Part::Values)
    }

    /// A live, set-like view of the pairs of key and value.
    #[name("items")]
    fn items_method(this: &Ref<Self>, vm: &Vm) -> Result<Ref<DictView>> {
        DictView::new(vm, this, Part::Items)
    }

    /// A new mapping in which every key from `iterable` has the same value.
    #[classmethod]
    #[signature("(cls, iterable, value=None, /)")]
    fn fromkeys(class: &Value, vm: &Vm, iterable: &Value, value: Option<&Value>) -> Result<Value> {
        let (mapping, value) = (vm.call(class, [])?, value.cloned().unwrap_or_default());
        let dict = mapping.downcast_exact::<Self>();
        let store = |dict: &Self, key: Value, hash: i64| {
            vm.charge(1)?;
            dict.set_hashed(vm, &key, hash, value.clone())
        };
        match (dict, iterable.downcast_exact::<Self>(), iterable.downcast_exact::<Set>()) {
            (Some(dict), Some(keys), _) => {
                keys.entries().try_for_each(|(key, hash, _)| store(dict, key, hash))
            }
            (Some(dict), _, Some(keys)) => keys.entries().try_for_each(|(key, hash)| store(dict, key, hash)),
            (Some(dict), ..) => vm.iterate(iterable)?.try_for_each(|key| dict.set(vm, &key?, value.clone())),
            (None, ..) => vm.iterate(iterable)?.try_for_each(|key| vm.set_item(&mapping, &key?, &value)),
        }?;
        Ok(mapping)
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}
