//! `groupby`, `batched` and `pairwise`.

use std::cell::Cell;

use vm_runtime::{
    Field, Keywords, Next, Payload, Ref, Result, Special, Trace, Tuple, Type, Value, Vm, builtin_type,
    methods, raise,
};

use super::pull;

builtin_type! {
    /// Yields a key and an iterator for each run of items with equal keys.
    GROUPBY: GroupBy = "itertools.groupby", flags(SUBCLASSABLE), members(GROUPBY_METHODS, super::GROUPBY_ITER);
    GROUPER: Grouper = "itertools._grouper", members(GROUPER_METHODS, super::GROUPER_ITER);
    /// Yields tuples of `n` items. The last may be shorter, unless `strict` is true.
    BATCHED: Batched = "itertools.batched", flags(SUBCLASSABLE), members(BATCHED_METHODS, super::BATCHED_ITER);
    /// Yields each item together with the one after it.
    PAIRWISE: Pairwise = "itertools.pairwise", flags(SUBCLASSABLE), members(PAIRWISE_METHODS, super::PAIRWISE_ITER);
}

#[derive(Trace)]
pub struct GroupBy {
    source: Value,
    key_function: Option<Value>,
    /// The item that has been read but not yielded, if any, and its key.
    item: Field,
    key: Field,
    group_key: Field,
    /// Only the grouper that has this number is still valid.
    group_number: Cell<u64>,
}

impl Payload for GroupBy {
    const NAME: &'static str = "itertools.groupby";
}

impl GroupBy {
    /// The key of the waiting item, which is read now if there is none.
    fn peek_key(&self, vm: &Vm) -> Result<Option<Value>> {
        if self.key.is_empty()
            && let Some(item) = vm.next(&self.source)?
        {
            self.key.set(
                self.key_function.as_ref().map_or_else(|| Ok(item.clone()), |key| vm.call(key, [&item]))?,
            );
            self.item.set(item);
        }
        Ok(self.key.get())
    }

    fn take_item(&self) -> Option<Value> {
        self.key.take();
        self.item.take()
    }
}

#[methods(GROUPBY_METHODS for GROUPBY)]
impl GroupBy {
    #[signature("(cls, /, iterable, key=None)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: &Value, key: Option<&Value>) -> Result<Ref<Self>> {
        let (source, key_function) = (vm.iter(iterable)?, key.cloned());
        let [item, key, group_key] = Default::default();
        vm.alloc_instance(
            class,
            Self { source, key_function, item, key, group_key, group_number: Cell::new(0) },
        )
    }

    fn __next__(this: &Ref<Self>, vm: &Vm) -> Result<Next<(Value, Ref<Grouper>)>> {
        this.group_number.update(|number| number + 1);
        while let Some(key) = this.peek_key(vm)? {
            if !this.group_key.get().map_or(Ok(false), |previous| vm.equal(&previous, &key))? {
                this.group_key.set(key.clone());
                let grouper =
                    Grouper { parent: this.clone(), key: key.clone(), number: this.group_number.get() };
                return Ok(Next(Some((key, vm.alloc(&GROUPER, grouper)?))));
            }
            this.take_item();
        }
        Ok(Next(None))
    }
}

#[derive(Trace)]
pub struct Grouper {
    parent: Ref<GroupBy>,
    key: Value,
    number: u64,
}

impl Payload for Grouper {
    const NAME: &'static str = "itertools._grouper";
}

#[methods(GROUPER_METHODS for GROUPER)]
impl Grouper {
    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let belongs = self.parent.group_number.get() == self.number
            && self.parent.peek_key(vm)?.map_or(Ok(false), |key| vm.equal(&self.key, &key))?;
        Ok(Next(if belongs { self.parent.take_item() } else { None }))
    }
}

#[derive(Trace)]
pub struct Batched {
    source: Field,
    size: usize,
    is_strict: bool,
}

impl Payload for Batched {
    const NAME: &'static str = "itertools.batched";
}

#[methods(BATCHED_METHODS for BATCHED)]
impl Batched {
    #[signature("(cls, /, iterable, n, *, strict=False)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        iterable: &Value,
        size: i64,
        is_strict: bool,
    ) -> Result<Ref<Self>> {
        let Ok(size @ 1..) = usize::try_from(size) else { raise!(vm, VALUE_ERROR, "n must be at least one") };
        vm.alloc_instance(class, Self { source: Field::new(vm.iter(iterable)?), size, is_strict })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<Ref<Tuple>>> {
        let batch = Tuple::try_collect(
            vm,
            std::iter::from_fn(|| pull(vm, &self.source).transpose()).take(self.size),
        )?;
        if batch.is_empty() {
            return Ok(Next(None));
        } else if self.is_strict && batch.len() < self.size {
            raise!(vm, VALUE_ERROR, "batched(): incomplete batch");
        }
        Ok(Next(Some(batch)))
    }
}

#[derive(Trace)]
pub struct Pairwise {
    source: Field,
    previous: Field,
}

impl Payload for Pairwise {
    const NAME: &'static str = "itertools.pairwise";
}

#[methods(PAIRWISE_METHODS for PAIRWISE)]
impl Pairwise {
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: &Value, keywords: Keywords) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        vm.alloc_instance(class, Self { source: Field::new(vm.iter(iterable)?), previous: Field::empty() })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<(Value, Value)>> {
        if self.previous.is_empty() {
            self.previous.replace(pull(vm, &self.source)?);
        }
        let (first, second) = (self.previous.get(), pull(vm, &self.source)?);
        self.previous.replace(second.clone());
        Ok(Next(first.zip(second)))
    }
}
