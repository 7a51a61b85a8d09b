//! What `keys()`, `values()` and `items()` return.

use super::{Dict, DictIterator, Part};
use crate::types::containers::mapping_proxy::MappingProxy;
use crate::types::containers::sequence::equal_items;
use crate::types::containers::set::{SET, Set};
use crate::{
    Buf, CompareOp, Payload, Ref, Result, Str, StrBuilder, Trace, Tuple, Value, Vm, builtin_type,
    comparisons, methods,
};

builtin_type! {
    DICT_KEYS: DictView = "dict_keys", flags(UNHASHABLE), members(KEYS, KEYS_AS_SET, KEYS_ORDER);
    DICT_VALUES: DictView = "dict_values", members(VALUES);
    DICT_ITEMS: DictView = "dict_items", flags(UNHASHABLE), members(ITEMS, ITEMS_AS_SET, ITEMS_ORDER);
}

#[derive(Trace)]
pub struct DictView {
    pub dict: Ref<Dict>,
    pub part: Part,
}

impl Payload for DictView {
    const NAME: &'static str = "dict_view";
}

impl DictView {
    #[inline(always)]
    pub fn new(vm: &Vm, dict: &Ref<Dict>, part: Part) -> Result<Ref<Self>> {
        vm.alloc([&DICT_KEYS, &DICT_VALUES, &DICT_ITEMS][part as usize], Self { dict: dict.clone(), part })
    }
}

impl Dict {
    /// That part of every entry. No script code runs.
    #[inline(always)]
    pub(crate) fn collect(&self, vm: &Vm, part: Part) -> Result<Buf<Value>> {
        vm.charge(self.end_position() / 2)?;
        let table = self.table.borrow();
        let entries = table.entries.iter().filter_map(|entry| Some((entry.key.as_ref()?, &entry.value)));
        match part {
            Part::Keys => Buf::with_first(vm, self.len(), entries.map(|(key, _)| key.clone())),
            Part::Values => Buf::with_first(vm, self.len(), entries.map(|(_, value)| value.clone())),
            Part::Items => {
                let mut pairs = Buf::with_capacity(vm, self.len())?;
                for (key, value) in entries {
                    pairs.push(vm, Tuple::new(vm, [key.clone(), value.clone()])?.into())?;
                }
                Ok(pairs)
            }
        }
    }
}

#[methods(KEYS for DICT_KEYS, VALUES for DICT_VALUES, ITEMS for DICT_ITEMS)]
impl DictView {
    fn __len__(&self) -> usize {
        self.dict.len()
    }

    fn __iter__(&self, vm: &Vm) -> Result<Ref<DictIterator>> {
        DictIterator::new(vm, &self.dict, self.part, false)
    }

    fn __reversed__(&self, vm: &Vm) -> Result<Ref<DictIterator>> {
        DictIterator::new(vm, &self.dict, self.part, true)
    }

    fn __repr__(this: &Value, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this) else { return Str::new(vm, "...") };
        let mut text = StrBuilder::new(vm);
        write!(text, "{}([", this.type_name())?;
        text.push_reprs(vm, vm.collect(this)?)?;
        text.push("])")?;
        text.finish()
    }

    /// A read-only proxy of the dict.
    #[getter]
    fn mapping(&self, vm: &Vm) -> Result<Value> {
        MappingProxy::new(vm, self.dict.to_value())
    }
}

/// The view, if `value` is one of keys or of items.
fn set_like(value: &Value) -> Option<&Ref<DictView>> {
    value.downcast::<DictView>().filter(|view| view.part != Part::Values)
}

/// A new set of what `iterable` yields.
fn to_set(vm: &Vm, iterable: &Value) -> Result<Ref<Set>> {
    let keys = set_like(iterable).filter(|view| view.part == Part::Keys).map(|view| view.dict.as_value());
    Set::from_iterable(vm, &SET, keys.filter(|dict| dict.is_exactly(&super::DICT)).unwrap_or(iterable))
}

/// Whether `container` gives `answer` for each item of `iterable`.
fn all_answer(vm: &Vm, iterable: &Value, container: &Value, answer: bool) -> Result<bool> {
    for item in vm.iterate(iterable)? {
        if vm.contains(container, &item?)? != answer {
            return Ok(false);
        }
    }
    Ok(true)
}

fn compare(vm: &Vm, op: CompareOp, view: &Value, other: &Value) -> Result<Value> {
    if set_like(other).is_none() && other.downcast::<Set>().is_none() {
        return Ok(Value::NOT_IMPLEMENTED);
    }
    let sizes = Some(vm.len(view)?.cmp(&vm.len(other)?));
    let (part, whole) =
        if matches!(op, CompareOp::Gt | CompareOp::Ge) { (other, view) } else { (view, other) };
    let negated = op == CompareOp::Ne;
    let holds = op.holds(sizes) != negated && all_answer(vm, part, whole, true)?;
    Ok((holds != negated).into())
}

comparisons!(Order, compare; KEYS_ORDER for DICT_KEYS, ITEMS_ORDER for DICT_ITEMS);

/// The items that only one of the dicts has. Those that both have need not be hashable.
fn differing_items(vm: &Vm, left: &Dict, right: &Dict) -> Result<Ref<Set>> {
    let (unmatched, result) = (left.copy(vm)?, Set::new(vm, &SET)?);
    let add = |key, value| result.add(vm, Tuple::new(vm, [key, value])?.as_value());
    for (key, hash, value) in right.entries() {
        vm.charge(1)?;
        match unmatched.get_hashed(vm, &key, hash)? {
            Some(mine) if equal_items(vm, &mine, &value)? => drop(unmatched.remove(vm, &key)?),
            _ => add(key, value)?,
        }
    }
    unmatched.items().try_for_each(|(key, value)| add(key, value))?;
    Ok(result)
}

#[methods(KEYS_AS_SET for DICT_KEYS, ITEMS_AS_SET for DICT_ITEMS)]
impl DictView {
    fn __contains__(&self, vm: &Vm, item: &Value) -> Result<bool> {
        if self.part == Part::Keys {
            return self.dict.contains(vm, item);
        }
        let Some([key, value]) = item.downcast::<Tuple>().map(|pair| &pair[..]) else { return Ok(false) };
        self.dict.get(vm, key)?.map_or(Ok(false), |found| equal_items(vm, &found, value))
    }

    fn __sub__(this: &Value, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        let result = to_set(vm, this)?;
        result.subtract(vm, other).map(|()| result)
    }

    fn __rsub__(this: &Value, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        Self::__sub__(other, vm, this)
    }

    fn __or__(this: &Value, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        let result = to_set(vm, this)?;
        result.update(vm, other).map(|()| result)
    }

    fn __ror__(this: &Value, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        Self::__or__(other, vm, this)
    }

    fn __xor__(this: &Value, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        if let [Some(left), Some(right)] =
            [this, other].map(|it| set_like(it).filter(|it| it.part == Part::Items))
        {
            return differing_items(vm, &left.dict, &right.dict);
        }
        let result = to_set(vm, this)?;
        result.toggle(vm, other).map(|()| result)
    }

    fn __rxor__(this: &Value, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        Self::__xor__(other, vm, this)
    }

    #[name("__and__")]
    #[name("__rand__")]
    fn intersection(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Ref<Set>> {
        if let Some(set) =
            other.downcast::<Set>().filter(|set| other.is_exactly(&SET) && this.dict.len() <= set.len())
        {
            return set.common(vm, this.as_value());
        }
        let (larger, smaller) = match set_like(other) {
            Some(view) if view.dict.len() > this.dict.len() => (view, this.as_value()),
            _ => (this, other),
        };
        let result = Set::new(vm, &SET)?;
        for item in vm.iterate(smaller)? {
            let item = item?;
            if larger.__contains__(vm, &item)? {
                result.add(vm, &item)?;
            }
        }
        Ok(result)
    }

    /// Whether nothing in `other` is also in the view.
    fn isdisjoint(this: &Value, vm: &Vm, other: &Value) -> Result<bool> {
        let is_set = set_like(other).is_some() || other.downcast_exact::<Set>().is_some();
        if is_set && vm.len(other)? > vm.len(this)? {
            all_answer(vm, this, other, false)
        } else {
            all_answer(vm, other, this, false)
        }
    }
}
