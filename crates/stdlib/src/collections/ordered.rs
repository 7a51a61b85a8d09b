//! `collections.OrderedDict`, which keeps its order in the dict that it is.
//!
//! The runtime takes any built-in type with a `dict`'s payload for `dict` itself, so this is an ordinary class
//! whose methods are native.

use std::cell::Cell;

use vm_runtime::types::containers::dict::{
    DICT, DICT_ITEMS, DICT_KEYS, DICT_VALUES, DictView, Part, key_error,
};
use vm_runtime::{
    Buf, Dict, Field, IntoValue, Keywords, Next, Payload, Ref, Result, Special, Str, Trace, Tuple, Value, Vm,
    builtin_type, error, format_str, methods, names, raise,
};

builtin_type! {
    KEYS: DictView = "odict_keys", base(DICT_KEYS), flags(UNHASHABLE), members(KEYS_METHODS);
    VALUES: DictView = "odict_values", base(DICT_VALUES), members(VALUES_METHODS);
    ITEMS: DictView = "odict_items", base(DICT_ITEMS), flags(UNHASHABLE), members(ITEMS_METHODS);
    ITERATOR: Walk = "odict_iterator", members(WALK_METHODS);
    HOME: Home = "_collections._state";
}

/// Holds this interpreter's class.
#[derive(Trace)]
pub struct Home(Value);

impl Payload for Home {
    const NAME: &'static str = "_collections._state";
}

pub fn class(vm: &Vm) -> Result<Value> {
    let doc = "A dict that can be reordered, and whose order counts in comparisons.";
    let home =
        vm.state(|| vm.alloc(&HOME, Home(super::dict_class(vm, "OrderedDict", doc, None, &METHODS)?)))?;
    Ok(home.0.clone())
}

/// Stores an item through the `__setitem__` of a subclass, if it has one.
fn store(vm: &Vm, this: &Ref<Dict>, key: &Value, value: &Value) -> Result<()> {
    match this.as_value().inherits(Special::SetItem, &DICT) {
        true => this.set(vm, key, value.clone()),
        false => vm.set_item(this.as_value(), key, value),
    }
}

fn store_all(vm: &Vm, this: &Ref<Dict>, source: &Value) -> Result<()> {
    let pairs = if let Some(plain) = source.downcast_exact::<Dict>() {
        if this.as_value().inherits(Special::SetItem, &DICT) {
            return this.merge(vm, plain);
        }
        DictView::new(vm, &plain.copy(vm)?, Part::Items)?.into()
    } else if let Some(keys) = vm.try_get_attr(source, &names::keys)? {
        return vm.iterate(&vm.call(&keys, [])?)?.try_for_each(|key| {
            let key = key?;
            store(vm, this, &key, &vm.get_item(source, &key)?)
        });
    } else {
        vm.try_get_attr(source, &names::items)?
            .map_or_else(|| Ok(source.clone()), |items| vm.call(&items, []))?
    };
    vm.iterate(&pairs)?.try_for_each(|pair| {
        let pair = pair?;
        if let Some([key, value]) = pair.downcast_exact::<Tuple>().map(|pair| &pair[..]) {
            return store(vm, this, key, value);
        }
        match &Buf::try_collect(vm, vm.iterate(&pair)?.take(3))?[..] {
            [key, value] => store(vm, this, key, value),
            [] => raise!(vm, VALUE_ERROR, "need more than 0 values to unpack"),
            [_] => raise!(vm, VALUE_ERROR, "need more than 1 value to unpack"),
            _ => raise!(vm, VALUE_ERROR, "too many values to unpack (expected 2)"),
        }
    })
}

fn union(vm: &Vm, this: &Value, left: &Value, right: &Value) -> Result<Value> {
    match vm.call(this.class().as_value(), [left])?.into_ref::<Dict>() {
        Ok(result) => store_all(vm, &result, right).map(|()| result.into()),
        Err(other) => raise!(vm, TYPE_ERROR, "expected a dict, not {}", other.type_name()),
    }
}

struct OrderedDict;

#[methods(METHODS for DICT)]
impl OrderedDict {
    /// Stores the items of a mapping or an iterable of pairs, and then the keyword arguments.
    #[name("__init__")]
    #[name("update")]
    fn update(this: &Ref<Dict>, vm: &Vm, source: Option<&Value>, keywords: Keywords) -> Result<()> {
        source.map_or(Ok(()), |source| store_all(vm, this, source))?;
        keywords.iter().try_for_each(|(name, value)| store(vm, this, name.as_value(), value))
    }

    fn __iter__(this: &Ref<Dict>, vm: &Vm) -> Result<Ref<Walk>> {
        vm.alloc(&ITERATOR, Walk::over(this, Part::Keys, false))
    }

    fn __reversed__(this: &Ref<Dict>, vm: &Vm) -> Result<Ref<Walk>> {
        vm.alloc(&ITERATOR, Walk::over(this, Part::Keys, true))
    }

    /// A live, set-like view of the keys.
    fn keys(this: &Ref<Dict>, vm: &Vm) -> Result<Ref<DictView>> {
        vm.alloc(&KEYS, DictView { dict: this.clone(), part: Part::Keys })
    }

    /// A live view of the values.
    fn values(this: &Ref<Dict>, vm: &Vm) -> Result<Ref<DictView>> {
        vm.alloc(&VALUES, DictView { dict: this.clone(), part: Part::Values })
    }

    /// A live, set-like view of the pairs of key and value.
    fn items(this: &Ref<Dict>, vm: &Vm) -> Result<Ref<DictView>> {
        vm.alloc(&ITEMS, DictView { dict: this.clone(), part: Part::Items })
    }

    /// Makes an existing key the last, or else the first.
    #[signature("(self, /, key, last=True)")]
    fn move_to_end(this: &Dict, vm: &Vm, key: &Value, last: bool) -> Result<()> {
        if this.move_to_end(vm, key, last)? { Ok(()) } else { Err(key_error(vm, key)) }
    }

    /// Takes out and returns the last pair, or else the first.
    #[signature("(self, /, last=True)")]
    fn popitem(this: &Dict, vm: &Vm, last: bool) -> Result<(Value, Value)> {
        if last { this.pop_last() } else { this.pop_first() }
            .ok_or_else(|| error!(vm, KEY_ERROR, "dictionary is empty"))
    }

    /// Takes `key` out and returns its value. If it is absent, gives `default` or raises KeyError.
    #[signature("(self, /, key, default=...)")]
    fn pop(this: &Dict, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        this.remove(vm, key)?.or_else(|| default.cloned()).ok_or_else(|| key_error(vm, key))
    }

    /// The value for `key`, which is first set to `default` if there is none.
    #[signature("(self, /, key, default=None)")]
    fn setdefault(this: &Ref<Dict>, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        let (object, default) = (this.as_value(), default.cloned().unwrap_or_default());
        if [Special::Contains, Special::GetItem, Special::SetItem]
            .iter()
            .all(|&it| object.inherits(it, &DICT))
        {
            this.get_or_insert(vm, key, &default)
        } else if vm.contains(object, key)? {
            vm.get_item(object, key)
        } else {
            vm.set_item(object, key, &default).map(|()| default)
        }
    }

    /// A new instance in which every key from `iterable` has the same value.
    #[classmethod]
    #[signature("(cls, /, iterable, value=None)")]
    fn fromkeys(class: &Value, vm: &Vm, iterable: &Value, value: Option<&Value>) -> Result<Value> {
        let (mapping, value) = (vm.call(class, [])?, value.cloned().unwrap_or_default());
        vm.iterate(iterable)?.try_for_each(|key| vm.set_item(&mapping, &key?, &value)).map(|()| mapping)
    }

    /// One of the same type, with the same items.
    fn copy(this: &Ref<Dict>, vm: &Vm) -> Result<Value> {
        let (object, copy) = (this.as_value(), vm.call(this.as_value().class().as_value(), [])?);
        let is_plain = object.inherits(Special::GetItem, &DICT) && copy.inherits(Special::SetItem, &DICT);
        if let Some(dict) = copy.downcast::<Dict>().filter(|_| is_plain) {
            return dict.merge(vm, this).map(|()| copy.clone());
        }
        let walk = Walk::over(this, Part::Keys, false);
        while let Some((key, _)) = walk.step(vm)? {
            vm.set_item(&copy, &key, &vm.get_item(object, &key)?)?;
        }
        Ok(copy)
    }

    fn __eq__(this: &Ref<Dict>, vm: &Vm, other: &Ref<Dict>) -> Result<bool> {
        let Some(plain) = DICT.special(Special::Eq) else { return Ok(false) };
        if !vm.truth(&vm.invoke(&plain, [this.as_value(), other.as_value()])?)? {
            return Ok(false);
        } else if !class(vm)?.downcast().is_some_and(|class| other.as_value().is_a(class)) {
            return Ok(true);
        }
        let [ours, theirs] = [this, other].map(|dict| Walk::over(dict, Part::Keys, false));
        loop {
            match (ours.step(vm)?, theirs.step(vm)?) {
                (Some((left, _)), Some((right, _))) if left.is(&right) || vm.equal(&left, &right)? => {}
                (left, right) => return Ok(left.is_none() && right.is_none()),
            }
        }
    }

    fn __ne__(this: &Ref<Dict>, vm: &Vm, other: &Ref<Dict>) -> Result<bool> {
        Ok(!Self::__eq__(this, vm, other)?)
    }

    fn __or__(this: &Value, vm: &Vm, other: &Ref<Dict>) -> Result<Value> {
        union(vm, this, this, other.as_value())
    }

    fn __ror__(this: &Value, vm: &Vm, other: &Ref<Dict>) -> Result<Value> {
        union(vm, this, other.as_value(), this)
    }

    fn __ior__(this: &Ref<Dict>, vm: &Vm, other: &Value) -> Result<Ref<Dict>> {
        store_all(vm, this, other).map(|()| this.clone())
    }

    fn __repr__(this: &Value, vm: &Vm) -> Result<Ref<Str>> {
        let name = this.class().name(vm)?;
        if vm.len(this)? == 0 {
            return format_str!(vm, "{name}()");
        }
        let Some(_guard) = vm.begin_repr(this) else { return Str::new(vm, "...") };
        let plain = Dict::new(vm)?;
        plain.update(vm, this)?;
        format_str!(vm, "{name}({})", vm.repr(plain.as_value())?)
    }

    fn __reduce__(this: &Value, vm: &Vm) -> Result<Value> {
        let state = vm.call_method(this, "__getstate__", [])?;
        (this.class(), Tuple::empty(), state, (), vm.iter(&vm.call_method(this, "items", [])?)?)
            .into_value(vm)
    }
}

struct Views;

#[methods(KEYS_METHODS for KEYS, VALUES_METHODS for VALUES, ITEMS_METHODS for ITEMS)]
impl Views {
    fn __iter__(this: &DictView, vm: &Vm) -> Result<Ref<Walk>> {
        vm.alloc(&ITERATOR, Walk::over(&this.dict, this.part, false))
    }

    fn __reversed__(this: &DictView, vm: &Vm) -> Result<Ref<Walk>> {
        vm.alloc(&ITERATOR, Walk::over(&this.dict, this.part, true))
    }
}

/// An iterator that, unlike a dict's, also notices a change of order.
#[derive(Trace)]
pub struct Walk {
    /// Emptied at the end.
    dict: Field,
    generation: u32,
    /// The boundary between the entries that have been passed and the rest.
    position: Cell<usize>,
    remaining: Cell<usize>,
    part: Part,
    is_reversed: bool,
}

impl Payload for Walk {
    const NAME: &'static str = "odict_iterator";
}

impl Walk {
    fn over(dict: &Ref<Dict>, part: Part, is_reversed: bool) -> Self {
        if is_reversed {
            dict.drop_deleted_tail();
        }
        Self {
            dict: Field::new(dict.clone()),
            generation: dict.generation(),
            position: Cell::new(if is_reversed { dict.end_position() } else { 0 }),
            remaining: Cell::new(dict.len()),
            part,
            is_reversed,
        }
    }

    fn step(&self, vm: &Vm) -> Result<Option<(Value, Value)>> {
        let Some(dict) = self.dict.get_as::<Dict>().filter(|_| self.remaining.get() > 0) else {
            self.dict.take();
            return Ok(None);
        };
        if dict.generation() != self.generation {
            self.dict.take();
            raise!(vm, RUNTIME_ERROR, "OrderedDict mutated during iteration");
        }
        let start = self.position.get();
        let found = if self.is_reversed { dict.previous_position(start) } else { dict.next_position(start) };
        let Some(position) = found else { return Ok(None) };
        self.position.set(position + usize::from(!self.is_reversed));
        self.remaining.update(|remaining| remaining - 1);
        let entry = dict.entry_at(position).map(|(key, _, value)| (key, value));
        // The deleted entries before the first live one are skipped at no cost.
        vm.charge(1 + if start == 0 { 0 } else { position.abs_diff(start) / 8 }).map(|()| entry)
    }
}

#[methods(WALK_METHODS for ITERATOR)]
impl Walk {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let Some((key, value)) = self.step(vm)? else { return Ok(Next(None)) };
        Ok(Next(Some(match self.part {
            Part::Keys => key,
            Part::Values => value,
            Part::Items => Tuple::new(vm, [key, value])?.into(),
        })))
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Value, (Buf<Value>,))> {
        let (position, remaining) = (self.position.clone(), self.remaining.clone());
        let twin =
            vm.alloc(&ITERATOR, Self { dict: self.dict.get().into(), position, remaining, ..*self })?;
        Ok((vm.builtin("iter")?, (vm.collect(twin.as_value())?,)))
    }
}
