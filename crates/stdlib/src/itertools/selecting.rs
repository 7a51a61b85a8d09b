//! `islice`, `takewhile`, `dropwhile`, `filterfalse` and `compress`.

use std::cell::Cell;

use vm_runtime::types::iterators::adapters::Filter;
use vm_runtime::{
    Error, Field, Keywords, Next, Payload, Ref, Result, Special, Trace, Type, Value, Vm, builtin_type,
    methods, raise,
};

use super::pull;

builtin_type! {
    /// Yields the items that a slice would select: `islice(iterable, stop)` or with start and step.
    ISLICE: Islice = "itertools.islice", flags(SUBCLASSABLE), members(ISLICE_METHODS, super::ISLICE_ITER);
    /// Yields items until the predicate first refuses one.
    TAKEWHILE: While = "itertools.takewhile", flags(SUBCLASSABLE),
        members(TAKEWHILE_NEW, TAKEWHILE_NEXT, super::TAKEWHILE_ITER);
    /// Yields every item from the first one that the predicate refuses.
    DROPWHILE: While = "itertools.dropwhile", flags(SUBCLASSABLE),
        members(DROPWHILE_NEW, DROPWHILE_NEXT, super::DROPWHILE_ITER);
    /// Yields the items that a function refuses or, if it is None, those that are false.
    FILTERFALSE: Filter = "itertools.filterfalse", flags(SUBCLASSABLE),
        members(FILTERFALSE_METHODS, super::FILTERFALSE_ITER);
    /// Yields the items of `data` whose counterparts in `selectors` are true.
    COMPRESS: Compress = "itertools.compress", flags(SUBCLASSABLE), members(COMPRESS_METHODS, super::COMPRESS_ITER);
}

#[derive(Trace)]
pub struct Islice {
    source: Field,
    /// How many items have been taken from the source.
    taken: Cell<u64>,
    /// The position of the next one to yield.
    wanted: Cell<u64>,
    stop: u64,
    step: u64,
}

impl Payload for Islice {
    const NAME: &'static str = "itertools.islice";
}

/// `default` for `None`, and nothing for what is not a count.
fn slice_part(vm: &Vm, part: Option<&Value>, default: u64) -> Result<Option<u64>> {
    match part.filter(|part| !part.is_none()).map(|part| vm.to_i64(part)) {
        None => Ok(Some(default)),
        Some(Err(error)) if error.is(&Error::HALT) => Err(error),
        Some(number) => Ok(number.ok().and_then(|number| number.try_into().ok())),
    }
}

#[methods(ISLICE_METHODS for ISLICE)]
impl Islice {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        iterable: &Value,
        first: &Value,
        second: Option<&Value>,
        step: Option<&Value>,
        keywords: Keywords,
    ) -> Result<Ref<Self>> {
        const COUNT: &str = "must be None or an integer: 0 <= x <= sys.maxsize.";
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        let (start, stop) = (second.and(Some(first)), second.unwrap_or(first));
        let (start, end) = (slice_part(vm, start, 0)?, slice_part(vm, Some(stop), u64::MAX)?);
        if end.is_none() && stop.as_i64().is_none_or(|stop| stop == -1) {
            raise!(vm, VALUE_ERROR, "Stop argument for islice() {COUNT}");
        }
        let (Some(start), Some(stop)) = (start, end) else {
            raise!(vm, VALUE_ERROR, "Indices for islice() {COUNT}")
        };
        let Some(step @ 1..) = slice_part(vm, step, 1)? else {
            raise!(vm, VALUE_ERROR, "Step for islice() must be a positive integer or None.");
        };
        let source = Field::new(vm.iter(iterable)?);
        vm.alloc_instance(class, Self { source, taken: Cell::new(0), wanted: Cell::new(start), stop, step })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        while self.taken.get() < self.wanted.get().max(self.stop) {
            let Some(item) = pull(vm, &self.source)? else { break };
            if self.taken.replace(self.taken.get() + 1) >= self.wanted.get() {
                self.wanted.update(|wanted| wanted.saturating_add(self.step).min(self.stop));
                return Ok(Next(Some(item)));
            }
        }
        self.source.take();
        Ok(Next(None))
    }
}

#[derive(Trace)]
pub struct While {
    predicate: Value,
    source: Value,
    has_refused: Cell<bool>,
}

impl Payload for While {
    const NAME: &'static str = "itertools.takewhile";
}

impl While {
    /// Whether the predicate has refused this item or an earlier one.
    fn is_past(&self, vm: &Vm, item: &Value) -> Result<bool> {
        if !self.has_refused.get() && !vm.truth(&vm.call(&self.predicate, [item])?)? {
            self.has_refused.set(true);
        }
        Ok(self.has_refused.get())
    }
}

#[methods(TAKEWHILE_NEW for TAKEWHILE, DROPWHILE_NEW for DROPWHILE)]
impl While {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        predicate: &Value,
        iterable: &Value,
        keywords: Keywords,
    ) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        let (predicate, source) = (predicate.clone(), vm.iter(iterable)?);
        vm.alloc_instance(class, Self { predicate, source, has_refused: Cell::new(false) })
    }
}

#[methods(TAKEWHILE_NEXT for TAKEWHILE)]
impl While {
    #[name("__next__")]
    fn next_taken(&self, vm: &Vm) -> Result<Next> {
        match if self.has_refused.get() { None } else { vm.next(&self.source)? } {
            Some(item) if !self.is_past(vm, &item)? => Ok(Next(Some(item))),
            _ => Ok(Next(None)),
        }
    }
}

#[methods(DROPWHILE_NEXT for DROPWHILE)]
impl While {
    #[name("__next__")]
    fn next_kept(&self, vm: &Vm) -> Result<Next> {
        while let Some(item) = vm.next(&self.source)? {
            if self.is_past(vm, &item)? {
                return Ok(Next(Some(item)));
            }
        }
        Ok(Next(None))
    }
}

struct FilterFalse;

#[methods(FILTERFALSE_METHODS for FILTERFALSE)]
impl FilterFalse {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        function: &Value,
        iterable: &Value,
        keywords: Keywords,
    ) -> Result<Ref<Filter>> {
        Filter::__new__(class, vm, function, iterable, keywords)
    }

    fn __next__(this: &Filter, vm: &Vm) -> Result<Next> {
        this.find(vm, false)
    }
}

#[derive(Trace)]
pub struct Compress {
    data: Value,
    selectors: Value,
}

impl Payload for Compress {
    const NAME: &'static str = "itertools.compress";
}

#[methods(COMPRESS_METHODS for COMPRESS)]
impl Compress {
    #[signature("(cls, /, data, selectors)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, data: &Value, selectors: &Value) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { data: vm.iter(data)?, selectors: vm.iter(selectors)? })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        while let Some(item) = vm.next(&self.data)?
            && let Some(selector) = vm.next(&self.selectors)?
        {
            if vm.truth(&selector)? {
                return Ok(Next(Some(item)));
            }
        }
        Ok(Next(None))
    }
}
