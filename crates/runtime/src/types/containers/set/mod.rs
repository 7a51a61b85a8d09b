//! `set` and `frozenset`.

mod algebra;
mod iterator;
mod probe;
mod table;

pub use iterator::SetIterator;
pub use table::Set;

use crate::types::containers::dict::key_error;
use crate::types::support::generic_alias::GenericAlias;
use crate::{
    Args, Buf, Keywords, Ref, Result, Special, Str, StrBuilder, Type, Value, Vm, builtin_type, comparisons,
    error, format_str, methods,
};

builtin_type! {
    /// A mutable collection of distinct hashable values.
    SET: Set = "set", flags(SUBCLASSABLE, UNHASHABLE, MATCHES_SELF, WEAKREF),
        members(MUTATORS, SET_METHODS, SET_ORDER);
    /// An immutable collection of distinct hashable values.
    FROZENSET: Set = "frozenset", flags(SUBCLASSABLE, MATCHES_SELF, WEAKREF),
        members(FROZEN, FROZENSET_METHODS, FROZENSET_ORDER);
}

comparisons!(Order, algebra::compare; SET_ORDER for SET, FROZENSET_ORDER for FROZENSET);

#[methods(SET_METHODS for SET, FROZENSET_METHODS for FROZENSET)]
impl Set {
    fn __len__(&self) -> usize {
        self.len()
    }

    fn __contains__(&self, vm: &Vm, value: &Value) -> Result<bool> {
        self.contains(vm, value)
    }

    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<SetIterator>> {
        SetIterator::new(vm, this)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let class = this.as_value().class();
        let Some(_guard) = vm.begin_repr(this.as_value()) else { return format_str!(vm, "{class}(...)") };
        if this.is_empty() {
            return format_str!(vm, "{class}()");
        }
        let mut text = StrBuilder::new(vm);
        if class.is(&SET) { text.push("{") } else { write!(text, "{class}({{") }?;
        text.push_reprs(vm, Buf::collect(vm, this.entries().map(|(member, _)| member))?)?;
        text.push(if class.is(&SET) { "}" } else { "})" })?;
        text.finish()
    }

    fn __reduce__(this: &Value, vm: &Vm) -> Result<(Ref<Type>, (Buf<Value>,), Value)> {
        Ok((this.class(), (vm.collect(this)?,), vm.call_method(this, "__getstate__", [])?))
    }

    fn __sizeof__(this: &Ref<Self>) -> usize {
        this.as_value().allocated_size() + this.storage_size()
    }

    fn __or__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::union(this, vm, std::slice::from_ref(other.as_value()))
    }

    fn __ror__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::__or__(other, vm, this)
    }

    fn __and__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        this.common(vm, other.as_value())
    }

    fn __rand__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        other.common(vm, this.as_value())
    }

    fn __sub__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        this.without(vm, other.as_value())
    }

    fn __rsub__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        other.without(vm, this.as_value())
    }

    fn __xor__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::symmetric_difference(this, vm, other.as_value())
    }

    fn __rxor__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::symmetric_difference(other, vm, this.as_value())
    }

    /// A set of the same members.
    fn copy(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Self>> {
        if this.as_value().is_exactly(&FROZENSET) { Ok(this.clone()) } else { this.duplicate(vm) }
    }

    /// A new set of what is in this one or in any of the others.
    fn union(this: &Ref<Self>, vm: &Vm, others: &[Value]) -> Result<Ref<Self>> {
        let result = this.duplicate(vm)?;
        others
            .iter()
            .filter(|other| !other.is(this.as_value()))
            .try_for_each(|other| result.update(vm, other))?;
        Ok(result)
    }

    /// A new set of what is in this one and in all of the others.
    fn intersection(this: &Ref<Self>, vm: &Vm, others: &[Value]) -> Result<Ref<Self>> {
        if others.is_empty() {
            return this.duplicate(vm);
        }
        others.iter().try_fold(this.clone(), |result, other| result.common(vm, other))
    }

    /// A new set of what is in this one and in none of the others.
    fn difference(this: &Ref<Self>, vm: &Vm, others: &[Value]) -> Result<Ref<Self>> {
        let Some((first, rest)) = others.split_first() else { return this.duplicate(vm) };
        let result = this.without(vm, first)?;
        result.difference_update(vm, rest).map(|()| result)
    }

    /// A new set of what is in either this one or the other, but not in both.
    fn symmetric_difference(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        let result = Self::from_iterable(vm, this.plain_class(), other)?;
        result.toggle(vm, this.as_value()).map(|()| result)
    }

    /// Whether no member is also in `other`.
    fn isdisjoint(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<bool> {
        match other.downcast::<Self>() {
            Some(_) if !other.class().is_builtin() => this.answers_all(vm, &vm.iter(other)?, false),
            Some(other) if other.len() > this.len() => other.answers_all(vm, this.as_value(), false),
            _ => this.answers_all(vm, other, false),
        }
    }

    /// Whether every member is also in `other`.
    fn issubset(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<bool> {
        match other.downcast::<Self>() {
            Some(other) => other.issuperset(vm, this.as_value()),
            None => Ok(this.common(vm, other)?.len() == this.len()),
        }
    }

    /// Whether everything in `other` is a member.
    fn issuperset(&self, vm: &Vm, other: &Value) -> Result<bool> {
        let is_larger = other.downcast::<Self>().is_some_and(|other| other.len() > self.len());
        Ok(!is_larger && self.answers_all(vm, other, true)?)
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}

#[methods(MUTATORS for SET)]
impl Set {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    fn __init__(&self, vm: &Vm, iterable: Option<&Value>) -> Result<()> {
        self.empty_out();
        iterable.map_or(Ok(()), |iterable| self.update(vm, iterable))
    }

    fn __ior__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        this.merge(vm, other).map(|()| this.clone())
    }

    fn __iand__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        Self::intersection_update(this, vm, std::slice::from_ref(other.as_value())).map(|()| this.clone())
    }

    fn __isub__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        this.subtract(vm, other.as_value()).map(|()| this.clone())
    }

    fn __ixor__(this: &Ref<Self>, vm: &Vm, other: &Ref<Self>) -> Result<Ref<Self>> {
        this.toggle(vm, other.as_value()).map(|()| this.clone())
    }

    /// Makes a value a member, unless an equal one is.
    #[name("add")]
    fn add_method(&self, vm: &Vm, object: &Value) -> Result<()> {
        self.add(vm, object)
    }

    /// Takes a value out if it is a member.
    fn discard(&self, vm: &Vm, object: &Value) -> Result<()> {
        self.discard_hashed(vm, object, Self::lookup_hash(vm, object)?).map(drop)
    }

    /// Takes a value out, or raises KeyError if it is not a member.
    fn remove(&self, vm: &Vm, object: &Value) -> Result<()> {
        let found = self.discard_hashed(vm, object, Self::lookup_hash(vm, object)?)?;
        if found { Ok(()) } else { Err(key_error(vm, object)) }
    }

    /// Takes out and returns any one member.
    fn pop(&self, vm: &Vm) -> Result<Value> {
        self.take_next().ok_or_else(|| error!(vm, KEY_ERROR, "pop from an empty set"))
    }

    /// Takes out every member.
    fn clear(&self) {
        self.empty_out();
    }

    /// Adds what is in any of the others.
    #[name("update")]
    fn update_method(&self, vm: &Vm, others: &[Value]) -> Result<()> {
        others.iter().try_for_each(|other| self.update(vm, other))
    }

    /// Keeps only what is in all of the others.
    fn intersection_update(this: &Ref<Self>, vm: &Vm, others: &[Value]) -> Result<()> {
        Self::intersection(this, vm, others).map(|common| this.adopt(&common))
    }

    /// Takes out what is in any of the others.
    fn difference_update(&self, vm: &Vm, others: &[Value]) -> Result<()> {
        others.iter().try_for_each(|other| self.subtract(vm, other))
    }

    /// Takes out what is also in `other`, and adds the rest of it.
    fn symmetric_difference_update(&self, vm: &Vm, other: &Value) -> Result<()> {
        self.toggle(vm, other)
    }
}

struct Frozen;

#[methods(FROZEN for FROZENSET)]
impl Frozen {
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: Option<&Value>, keywords: Keywords) -> Result<Value> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        if let Some(same) = iterable.filter(|it| it.is_exactly(&FROZENSET) && class.is(&FROZENSET)) {
            return Ok(same.clone());
        }
        let set = vm.alloc_instance(class, Set::default())?;
        iterable.map_or(Ok(()), |iterable| set.update(vm, iterable))?;
        Ok(set.into())
    }

    fn __hash__(this: &Set, vm: &Vm) -> Result<i64> {
        if this.hash.get() == 0 {
            this.hash.set(this.content_hash(vm)?);
        }
        Ok(this.hash.get())
    }
}
