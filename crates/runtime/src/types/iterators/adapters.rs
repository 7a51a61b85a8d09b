//! `zip`, `map` and `filter`.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::types::numbers::int::BOOL;
use crate::{
    Args, Buf, Error, IntoValue, Keywords, Next, Payload, Ref, Result, Special, Trace, Tuple, Type, Value,
    Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// Yields tuples of one item from each iterable. With `strict`, their lengths must be equal.
    ZIP: Lockstep = "zip", flags(SUBCLASSABLE), members(ZIP_METHODS, ZIP_COMMON);
    /// Yields what a function gives for one item from each iterable.
    MAP: Lockstep = "map", flags(SUBCLASSABLE), members(MAP_METHODS, MAP_COMMON);
    /// Yields the items that a function accepts or, if it is None, those that are true.
    FILTER: Filter = "filter", flags(SUBCLASSABLE), members(FILTER_METHODS);
}

/// The payload of `zip` and `map`.
#[derive(Trace)]
pub struct Lockstep {
    /// `None` in a `zip`.
    function: Option<Value>,
    iterators: Ref<Tuple>,
    is_strict: Cell<bool>,
}

impl Payload for Lockstep {
    const NAME: &'static str = "zip";
}

impl Lockstep {
    fn new(
        vm: &Vm,
        class: &Ref<Type>,
        function: Option<&Value>,
        iterables: &[Value],
        strict: bool,
    ) -> Result<Ref<Self>> {
        let iterators = match iterables {
            [first, second] => Tuple::new(vm, [vm.iter(first)?, vm.iter(second)?])?,
            _ => Tuple::try_collect(vm, iterables.iter().map(|iterable| vm.iter(iterable)))?,
        };
        vm.alloc_instance(
            class,
            Self { function: function.cloned(), iterators, is_strict: Cell::new(strict) },
        )
    }

    pub(crate) fn iterators(&self) -> &[Value] {
        &self.iterators
    }

    /// The iterators of a `zip` that is not strict.
    pub(crate) fn of_lenient_zip(value: &Value) -> Option<&[Value]> {
        let zip = value.downcast::<Self>().filter(|zip| value.is_exactly(&ZIP) && !zip.is_strict.get())?;
        Some(zip.iterators())
    }

    /// Lends one item from each iterator.
    #[inline]
    fn step(&self, vm: &Vm, finish: impl Fn(&[Value]) -> Result<Value>) -> Result<Value> {
        match &self.iterators[..] {
            [only] => return finish(&[vm.next(only)?.ok_or(Error::STOP)?]),
            [first, second] if !self.is_strict.get() => {
                return finish(&[vm.next(first)?.ok_or(Error::STOP)?, vm.next(second)?.ok_or(Error::STOP)?]);
            }
            _ => {}
        }
        let mut items = SmallVec::<[Value; 4]>::new();
        for iterator in self.iterators.iter() {
            match vm.next(iterator)? {
                Some(item) => items.push(item),
                None if self.is_strict.get() => return self.check_ends(vm, items.len()),
                None => return Err(Error::STOP),
            }
        }
        if items.is_empty() { Err(Error::STOP) } else { finish(&items) }
    }

    /// The iterator at `ended` is exhausted; so must all the others be.
    #[cold]
    fn check_ends(&self, vm: &Vm, ended: usize) -> Result<Value> {
        let name = if self.function.is_some() { "map" } else { "zip" };
        let mismatch = |index: usize, how: &str| {
            let earlier = if index == 1 { " " } else { "s 1-" };
            raise!(vm, VALUE_ERROR, "{name}() argument {} is {how} than argument{earlier}{index}", index + 1)
        };
        if ended != 0 {
            return mismatch(ended, "shorter");
        }
        for (index, iterator) in self.iterators.iter().enumerate().skip(1) {
            if vm.next(iterator)?.is_some() {
                return mismatch(index, "longer");
            }
        }
        Err(Error::STOP)
    }
}

#[methods(ZIP_COMMON for ZIP, MAP_COMMON for MAP)]
impl Lockstep {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let class = this.as_value().class();
        let args =
            Tuple::new(vm, Buf::collect(vm, this.function.iter().chain(this.iterators.iter()).cloned())?)?;
        if this.is_strict.get() { (class, args, true).into_value(vm) } else { (class, args).into_value(vm) }
    }

    fn __setstate__(&self, is_strict: bool) {
        self.is_strict.set(is_strict);
    }
}

struct Zip;

#[methods(ZIP_METHODS for ZIP)]
impl Zip {
    #[signature("(cls, /, *iterables, strict=False)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, iterables: &[Value], strict: bool) -> Result<Ref<Lockstep>> {
        Lockstep::new(vm, class, None, iterables, strict)
    }

    fn __next__(this: &Lockstep, vm: &Vm) -> Result<Value> {
        this.step(vm, |items| Tuple::from_slice(vm, items).map(Into::into))
    }
}

struct Map;

#[methods(MAP_METHODS for MAP)]
impl Map {
    #[signature("(cls, /, *args, strict=False)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, args: &[Value], strict: bool) -> Result<Ref<Lockstep>> {
        match args {
            [] | [_] => raise!(vm, TYPE_ERROR, "map() must have at least two arguments."),
            [function, iterables @ ..] => Lockstep::new(vm, class, Some(function), iterables, strict),
        }
    }

    fn __next__(this: &Lockstep, vm: &Vm) -> Result<Value> {
        this.step(vm, |items| vm.call_with(this.function.as_ref().unwrap_or(&Value::NONE), Args::new(items)))
    }
}

#[derive(Trace)]
pub struct Filter {
    predicate: Value,
    iterator: Value,
}

impl Payload for Filter {
    const NAME: &'static str = "filter";
}

impl Filter {
    /// The next item for which the predicate's answer is `wanted`.
    #[inline]
    pub fn find(&self, vm: &Vm, wanted: bool) -> Result<Next> {
        let tests_item = self.predicate.is_none() || self.predicate.is(BOOL.as_value());
        while let Some(item) = vm.next(&self.iterator)? {
            let answer =
                if tests_item { vm.truth(&item) } else { vm.truth(&vm.call(&self.predicate, [&item])?) };
            if answer? == wanted {
                return Ok(Next(Some(item)));
            }
        }
        Ok(Next(None))
    }
}

#[methods(FILTER_METHODS for FILTER)]
impl Filter {
    pub fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        function: &Value,
        iterable: &Value,
        keywords: Keywords,
    ) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        vm.alloc_instance(class, Self { predicate: function.clone(), iterator: vm.iter(iterable)? })
    }

    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        self.find(vm, true)
    }

    fn __reduce__(this: &Ref<Self>) -> (Ref<Type>, (&Value, &Value)) {
        (this.as_value().class(), (&this.predicate, &this.iterator))
    }
}
