//! The wrapper that `functools.lru_cache` puts around a function.

use std::cell::{Cell, RefCell};

use vm_runtime::types::callables::method::Method;
use vm_runtime::types::support::object::INSTANCE_DICT;
use vm_runtime::{
    Args, Buf, Dict, IntoValue, Payload, Ref, Result, Special, Str, Trace, Tuple, Type, Value, Vm,
    builtin_type, methods, raise,
};

builtin_type! {
    /// A function that remembers its latest results.
    CACHED: Cached = "functools._lru_cache_wrapper", flags(DICT, WEAKREF), members(METHODS, INSTANCE_DICT);
    ENTRY: Entry = "functools._lru_list_elem";
}

#[derive(Trace)]
pub struct Entry {
    key: Value,
    result: Value,
    /// Its place in `Recency`.
    place: usize,
}

impl Payload for Entry {
    const NAME: &'static str = "functools._lru_list_elem";
}

#[derive(Trace)]
struct Link {
    entry: Ref<Entry>,
    older: usize,
    newer: usize,
}

/// The entries of a bounded cache, in a ring, so that the newest is the one before the oldest.
#[derive(Default, Trace)]
struct Recency {
    links: Buf<Link>,
    oldest: usize,
}

impl Recency {
    fn attach(&mut self, place: usize) {
        let (older, newer) = (self.links[self.oldest].older, self.oldest);
        (self.links[place].older, self.links[place].newer) = (older, newer);
        self.links[older].newer = place;
        self.links[newer].older = place;
    }

    fn touch(&mut self, place: usize) {
        // A key's `__eq__` may have cleared the cache.
        let Some(&Link { older, newer, .. }) = self.links.get(place) else { return };
        if place == self.oldest {
            self.oldest = newer;
        } else {
            self.links[older].newer = newer;
            self.links[newer].older = older;
            self.attach(place);
        }
    }

    /// Returns the new entry, and the one that made room for it.
    fn add(
        &mut self,
        vm: &Vm,
        limit: usize,
        key: Value,
        result: Value,
    ) -> Result<(Ref<Entry>, Option<Ref<Entry>>)> {
        let is_full = self.links.len() >= limit;
        let place = if is_full { self.oldest } else { self.links.len() };
        let entry = vm.alloc(&ENTRY, Entry { key, result, place })?;
        if is_full {
            self.touch(place);
            return Ok((entry.clone(), Some(std::mem::replace(&mut self.links[place].entry, entry))));
        }
        self.links.push(vm, Link { entry: entry.clone(), older: place, newer: place })?;
        self.attach(place);
        Ok((entry, None))
    }
}

#[derive(Trace)]
pub struct Cached {
    function: Value,
    /// Holds results if there is no limit, and otherwise entries.
    known: Ref<Dict>,
    recency: RefCell<Recency>,
    limit: Option<usize>,
    is_typed: bool,
    info_type: Value,
    hits: Cell<usize>,
    misses: Cell<usize>,
}

impl Payload for Cached {
    const NAME: &'static str = "functools._lru_cache_wrapper";
}

impl Cached {
    fn key(&self, vm: &Vm, args: Args) -> Result<Value> {
        let values = args.values();
        if !self.is_typed && args.names().is_empty() {
            return match values {
                [only] if only.as_small_int().is_some() || only.downcast_exact::<Str>().is_some() => {
                    Ok(only.clone())
                }
                _ => Tuple::from_slice(vm, values).map(Into::into),
            };
        }
        // No script has a use for the type of entries, so it can mark where the values end.
        let given = values.iter().chain([ENTRY.as_value()]).chain(args.names()).cloned();
        let typed = if self.is_typed { values } else { &[] };
        let mut parts = given.chain(typed.iter().map(|value| value.class().into()));
        let len = values.len() + 1 + args.names().len() + typed.len();
        Tuple::new(vm, (0..len).map(|_| parts.next().unwrap_or_default())).map(Into::into)
    }
}

#[methods(METHODS for CACHED)]
impl Cached {
    #[signature("(cls, /, user_function, maxsize, typed, cache_info_type)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        function: &Value,
        limit: &Value,
        is_typed: bool,
        info_type: &Value,
    ) -> Result<Ref<Self>> {
        if !function.is_callable() {
            raise!(vm, TYPE_ERROR, "the first argument must be callable");
        } else if !limit.is_none() && !limit.class().has_special(Special::Index) {
            raise!(vm, TYPE_ERROR, "maxsize should be integer or None");
        }
        let limit = if limit.is_none() { None } else { Some(vm.to_i64(limit)?.max(0) as usize) };
        let (function, info_type, known) = (function.clone(), info_type.clone(), Dict::new(vm)?);
        let (recency, hits, misses) = Default::default();
        vm.alloc_instance(class, Self { function, known, recency, limit, is_typed, info_type, hits, misses })
    }

    fn __call__(&self, vm: &Vm, args: Args) -> Result<Value> {
        let miss = || {
            self.misses.update(|count| count + 1);
            vm.call_with(&self.function, args)
        };
        if self.limit == Some(0) {
            return miss();
        }
        let key = self.key(vm, args)?;
        let hash = vm.hash(&key)?;
        if let Some(found) = self.known.get_hashed(vm, &key, hash)? {
            self.hits.update(|count| count + 1);
            let Some(entry) = self.limit.and_then(|_| found.downcast_exact::<Entry>()) else {
                return Ok(found);
            };
            self.recency.borrow_mut().touch(entry.place);
            return Ok(entry.result.clone());
        }
        let result = miss()?;
        match self.limit {
            None => self.known.set_hashed(vm, &key, hash, result.clone())?,
            // The call itself may have stored this key.
            Some(_) if self.known.get_hashed(vm, &key, hash)?.is_some() => {}
            Some(limit) => {
                let (entry, evicted) =
                    self.recency.borrow_mut().add(vm, limit, key.clone(), result.clone())?;
                evicted.map(|evicted| self.known.remove(vm, &evicted.key)).transpose()?;
                self.known.set_hashed(vm, &key, hash, entry.into())?;
            }
        }
        Ok(result)
    }

    fn __get__(this: &Value, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Result<Value> {
        if instance.is_none() { Ok(this.clone()) } else { Method::wrap(vm, this, instance) }
    }

    /// The numbers of hits and misses, the limit, and the present size.
    fn cache_info(&self, vm: &Vm) -> Result<Value> {
        let [hits, misses, size] =
            [self.hits.get(), self.misses.get(), self.known.len()].map(Value::from_len);
        vm.call(&self.info_type, [&hits, &misses, &self.limit.into_value(vm)?, &size])
    }

    /// Forgets every result, and the statistics.
    fn cache_clear(&self) {
        self.known.clear();
        self.recency.take();
        self.hits.take();
        self.misses.take();
    }

    fn __reduce__(this: &Value, vm: &Vm) -> Result<Value> {
        vm.attr(this, "__qualname__")
    }

    #[name("__copy__")]
    #[name("__deepcopy__")]
    fn itself<'a>(this: &'a Value, _memo: Option<&Value>) -> &'a Value {
        this
    }
}
