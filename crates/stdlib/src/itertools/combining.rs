//! `chain`, `zip_longest`, `starmap` and `accumulate`.

use std::cell::Cell;

use vm_runtime::types::iterators::enumerate::add;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Args, Buf, Field, Keywords, Next, Payload, Ref, Result, Special, Trace, Tuple, Type, Value, Vm,
    builtin_type, methods, raise,
};

use super::pull;

builtin_type! {
    /// Yields the items of several iterables, one iterable after another.
    CHAIN: Chain = "itertools.chain", flags(SUBCLASSABLE), members(CHAIN_METHODS, super::CHAIN_ITER);
    /// Like `zip`, but goes on to the end of the longest iterable, with `fillvalue` for the others.
    ZIP_LONGEST: ZipLongest = "itertools.zip_longest", flags(SUBCLASSABLE),
        members(ZIP_LONGEST_METHODS, super::ZIP_LONGEST_ITER);
    /// Yields `function(*item)` for each item.
    STARMAP: Starmap = "itertools.starmap", flags(SUBCLASSABLE), members(STARMAP_METHODS, super::STARMAP_ITER);
    /// Yields running totals, by addition or by another function of two arguments.
    ACCUMULATE: Accumulate = "itertools.accumulate", flags(SUBCLASSABLE),
        members(ACCUMULATE_METHODS, super::ACCUMULATE_ITER);
}

#[derive(Trace)]
pub struct Chain {
    iterables: Field,
    current: Field,
}

impl Payload for Chain {
    const NAME: &'static str = "itertools.chain";
}

#[methods(CHAIN_METHODS for CHAIN)]
impl Chain {
    fn __new__(class: &Ref<Type>, vm: &Vm, iterables: &[Value], keywords: Keywords) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        Self::from_iterable(class, vm, Tuple::from_slice(vm, iterables)?.as_value())
    }

    /// Chains the iterables that one iterable yields, asking for each only when it is needed.
    #[classmethod]
    fn from_iterable(class: &Ref<Type>, vm: &Vm, iterable: &Value) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { iterables: Field::new(vm.iter(iterable)?), current: Field::empty() })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        while !self.iterables.is_empty() {
            if let Some(current) = self.current.get() {
                if let Some(item) = vm.next(&current)? {
                    return Ok(Next(Some(item)));
                }
                self.current.take();
            } else if let Some(iterable) = pull(vm, &self.iterables)? {
                self.current.set(vm.iter(&iterable).inspect_err(|_| drop(self.iterables.take()))?);
            }
        }
        Ok(Next(None))
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}

#[derive(Trace)]
pub struct ZipLongest {
    /// Each is emptied when it ends.
    sources: Buf<Field>,
    /// How many have not ended.
    active: Cell<usize>,
    filler: Value,
}

impl Payload for ZipLongest {
    const NAME: &'static str = "itertools.zip_longest";
}

#[methods(ZIP_LONGEST_METHODS for ZIP_LONGEST)]
impl ZipLongest {
    #[signature("(cls, /, *iterables, fillvalue=None, **unexpected)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        iterables: &[Value],
        filler: Option<&Value>,
        unexpected: Keywords,
    ) -> Result<Ref<Self>> {
        if !unexpected.is_empty() {
            raise!(vm, TYPE_ERROR, "zip_longest() got an unexpected keyword argument");
        }
        let sources =
            Buf::try_collect(vm, iterables.iter().map(|iterable| vm.iter(iterable).map(Field::new)))?;
        let (active, filler) = (Cell::new(sources.len()), filler.cloned().unwrap_or_default());
        vm.alloc_instance(class, Self { sources, active, filler })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<Ref<Tuple>>> {
        if self.active.get() == 0 {
            return Ok(Next(None));
        }
        vm.charge(self.sources.len())?;
        let mut items = Buf::with_capacity(vm, self.sources.len())?;
        for source in self.sources.iter() {
            let was_active = !source.is_empty();
            let item = pull(vm, source).inspect_err(|_| self.active.set(0))?;
            if item.is_none() && was_active && self.active.replace(self.active.get().saturating_sub(1)) <= 1 {
                return Ok(Next(None));
            }
            items.push(vm, item.unwrap_or_else(|| self.filler.clone()))?;
        }
        Ok(Next(Some(Tuple::new(vm, items)?)))
    }
}

#[derive(Trace)]
pub struct Starmap {
    function: Value,
    source: Value,
}

impl Payload for Starmap {
    const NAME: &'static str = "itertools.starmap";
}

#[methods(STARMAP_METHODS for STARMAP)]
impl Starmap {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        function: &Value,
        iterable: &Value,
        keywords: Keywords,
    ) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        vm.alloc_instance(class, Self { function: function.clone(), source: vm.iter(iterable)? })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let Some(item) = vm.next(&self.source)? else { return Ok(Next(None)) };
        Ok(Next(Some(vm.call_with(&self.function, Args::new(&Tuple::from_iterable(vm, &item)?))?)))
    }
}

#[derive(Trace)]
pub struct Accumulate {
    source: Value,
    function: Option<Value>,
    /// Empty once it has been yielded.
    initial: Field,
    total: Field,
}

impl Payload for Accumulate {
    const NAME: &'static str = "itertools.accumulate";
}

#[methods(ACCUMULATE_METHODS for ACCUMULATE)]
impl Accumulate {
    #[signature("(cls, /, iterable, func=None, *, initial=None)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        iterable: &Value,
        function: Option<&Value>,
        initial: Option<&Value>,
    ) -> Result<Ref<Self>> {
        let (function, initial) = (function.cloned(), initial.cloned().into());
        vm.alloc_instance(
            class,
            Self { source: vm.iter(iterable)?, function, initial, total: Field::empty() },
        )
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let item = self.initial.take().map_or_else(|| vm.next(&self.source), |initial| Ok(Some(initial)))?;
        let total = match (self.total.get(), item, &self.function) {
            (_, None, _) => return Ok(Next(None)),
            (None, Some(first), _) => first,
            (Some(total), Some(item), None) => add(vm, &total, &item)?,
            (Some(total), Some(item), Some(function)) => vm.call(function, [&total, &item])?,
        };
        self.total.set(total.clone());
        Ok(Next(Some(total)))
    }
}
