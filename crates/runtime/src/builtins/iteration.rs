//! The built-in functions that start, step or consume an iteration.

use std::cmp::Ordering;

use crate::engine::request;
use crate::types::iterators::enumerate::add;
use crate::types::iterators::iterator::CallableIterator;
use crate::types::numbers::complex::Complex;
use crate::types::numbers::float::FLOAT;
use crate::types::numbers::int::{BOOL, INT};
use crate::{CompareOp, List, Ref, Result, Value, Vm, error, methods, raise};

struct Iteration;

#[methods(FUNCTIONS for "builtins")]
impl Iteration {
    /// The number of items in a container.
    #[shortcut(Len)]
    fn len(vm: &Vm, obj: &Value) -> Result<usize> {
        vm.len(obj)
    }

    /// An iterator over an iterable, or over a callable's results until one equals `sentinel`.
    fn iter(vm: &Vm, object: &Value, sentinel: Option<&Value>) -> Result<Value> {
        match sentinel {
            None => vm.iter(object),
            Some(sentinel) if object.is_callable() => CallableIterator::over(vm, object, sentinel),
            Some(_) => raise!(vm, TYPE_ERROR, "iter(v, w): v must be callable"),
        }
    }

    /// An iterator's next item. At its end, gives `default` or raises StopIteration.
    fn next(vm: &Vm, iterator: &Value, default: Option<&Value>) -> Result<Value> {
        if let Some(generator) = iterator
            .downcast()
            .filter(|_| iterator.is_exactly(&crate::types::iterators::generator::GENERATOR))
        {
            return request::resume(vm, generator, Value::NONE, default.cloned());
        }
        match default {
            Some(default) => Ok(vm.next(iterator)?.unwrap_or_else(|| default.clone())),
            None => vm.next_or_raise(iterator),
        }
    }

    /// Whether no item is false.
    fn all(vm: &Vm, iterable: &Value) -> Result<bool> {
        Ok(!has_item(vm, iterable, false)?)
    }

    /// Whether some item is true.
    fn any(vm: &Vm, iterable: &Value) -> Result<bool> {
        has_item(vm, iterable, true)
    }

    /// The first of the greatest items of one iterable, or of several arguments.
    #[signature("(*args, key=None, default=...)")]
    fn max(vm: &Vm, args: &[Value], key: Option<&Value>, default: Option<&Value>) -> Result<Value> {
        extreme(vm, CompareOp::Gt, args, key, default)
    }

    /// The first of the least items of one iterable, or of several arguments.
    #[signature("(*args, key=None, default=...)")]
    fn min(vm: &Vm, args: &[Value], key: Option<&Value>, default: Option<&Value>) -> Result<Value> {
        extreme(vm, CompareOp::Lt, args, key, default)
    }

    /// A new list of the items in order, as `list.sort` would leave it.
    #[signature("(*args, key=None, reverse=False)")]
    fn sorted(vm: &Vm, args: &[Value], key: Option<&Value>, reverse: bool) -> Result<Ref<List>> {
        let [iterable] = args else {
            raise!(vm, TYPE_ERROR, "sorted expected 1 argument, got {}", args.len())
        };
        let list = List::new(vm, vm.collect(iterable)?)?;
        list.sort(vm, key, reverse).map(|()| list)
    }

    /// Adds the items to `start`, which is zero by default. Floats lose almost no precision.
    #[signature("(iterable, /, start=...)")]
    fn sum(vm: &Vm, iterable: &Value, start: Option<&Value>) -> Result<Value> {
        let mut items = vm.iterate(iterable)?;
        let mut total = start.cloned().unwrap_or(Value::from_i32(0));
        match total.class().builtin.name {
            "str" => raise!(vm, TYPE_ERROR, "sum() can't sum strings [use ''.join(seq) instead]"),
            name @ ("bytes" | "bytearray") => {
                raise!(vm, TYPE_ERROR, "sum() can't sum {name} [use b''.join(seq) instead]")
            }
            _ => {}
        }
        // Each stage takes the items that it can, and adds the first one that it cannot in the general way.
        if let Some(mut sum) = total.as_i64().filter(|_| total.is_exactly(&INT)) {
            total = loop {
                let add_small = |item: &Value| {
                    Ok(item.as_small_int().and_then(|it| sum.checked_add(it)).map(|it| sum = it).is_some())
                };
                let Some(item) = items.next_declined(add_small)? else { return vm.int(sum) };
                let addend = item.as_small_int().or_else(|| plain_integer(&item));
                match addend.and_then(|addend| sum.checked_add(addend)) {
                    Some(larger) => sum = larger,
                    None => break add(vm, &vm.int(sum)?, &item)?,
                }
            };
        }
        if let Some(mut sum) = total.as_float().filter(|_| total.is_exactly(&FLOAT)).map(CompensatedSum::new)
        {
            total = loop {
                let add_small = |item: &Value| {
                    Ok(item.raw().is_float().then(|| sum.add(item.raw().float_value())).is_some())
                };
                let Some(item) = items.next_declined(add_small)? else { return vm.float(sum.total()) };
                match item.as_float() {
                    Some(addend) if item.is_exactly(&FLOAT) => sum.add(addend),
                    None if item.is_a(&INT) => sum.add(vm.to_f64(&vm.index(&item)?)?),
                    _ => break add(vm, &vm.float(sum.total())?, &item)?,
                }
            };
        }
        if let Some(start) = total.downcast_exact::<Complex>() {
            let [mut real, mut imag] = [start.real, start.imag].map(CompensatedSum::new);
            total = loop {
                let Some(item) = items.next().transpose()? else {
                    return vm.complex(real.total(), imag.total());
                };
                match (item.downcast_exact::<Complex>(), item.as_float()) {
                    (Some(addend), _) => {
                        real.add(addend.real);
                        imag.add(addend.imag);
                    }
                    (_, Some(addend)) => real.add(addend),
                    _ if item.is_a(&INT) => real.add(vm.to_f64(&vm.index(&item)?)?),
                    _ => break add(vm, &vm.complex(real.total(), imag.total())?, &item)?,
                }
            };
        }
        items.try_fold(total, |total, item| add(vm, &total, &item?))
    }
}

fn plain_integer(value: &Value) -> Option<i64> {
    value.as_i64().filter(|_| value.is_exactly(&INT) || value.is_exactly(&BOOL))
}

/// Neumaier's summation, which gathers what each addition rounds away.
#[derive(Clone, Copy)]
struct CompensatedSum {
    rounded: f64,
    lost: f64,
}

impl CompensatedSum {
    fn new(start: f64) -> Self {
        Self { rounded: start, lost: 0.0 }
    }

    #[inline]
    fn add(&mut self, addend: f64) {
        let (large, small) =
            if self.rounded.abs() >= addend.abs() { (self.rounded, addend) } else { (addend, self.rounded) };
        self.rounded = large + small;
        self.lost += large - self.rounded + small;
    }

    /// Keeps an infinity, and the sign of a zero.
    fn total(self) -> f64 {
        if self.lost != 0.0 && self.lost.is_finite() { self.rounded + self.lost } else { self.rounded }
    }
}

fn has_item(vm: &Vm, iterable: &Value, truth: bool) -> Result<bool> {
    let mut items = vm.iterate(iterable)?;
    while let Some(item) = items.next_declined(|item| Ok(item.as_bool() == Some(!truth)))? {
        if vm.truth(&item)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

#[inline]
fn extreme(
    vm: &Vm,
    beats: CompareOp,
    args: &[Value],
    key: Option<&Value>,
    default: Option<&Value>,
) -> Result<Value> {
    let name = if beats == CompareOp::Gt { "max" } else { "min" };
    let best = match (args, key, default) {
        ([], ..) => raise!(vm, TYPE_ERROR, "{name} expected at least 1 argument, got 0"),
        ([iterable], None, _) => best_item(vm, beats, iterable)?,
        ([iterable], ..) => best_of(vm, beats, vm.iterate(iterable)?, key)?,
        (.., Some(_)) => {
            raise!(vm, TYPE_ERROR, "Cannot specify a default for {name}() with multiple positional arguments")
        }
        ([first, second], None, _) => {
            return Ok(if vm.holds(beats, second, first)? { second } else { first }.clone());
        }
        _ => best_of(vm, beats, args.iter().cloned().map(Ok), key)?,
    };
    best.or_else(|| default.cloned())
        .ok_or_else(|| error!(vm, VALUE_ERROR, "{name}() iterable argument is empty"))
}

#[inline(always)]
fn best_item(vm: &Vm, beats: CompareOp, iterable: &Value) -> Result<Option<Value>> {
    let mut items = vm.iterate(iterable)?;
    let Some(mut best) = items.next().transpose()? else { return Ok(None) };
    let winning = if beats == CompareOp::Gt { Ordering::Greater } else { Ordering::Less };
    loop {
        let weigh = |item: &Value| {
            let order = item.simple_order(&best);
            if order == Some(winning) {
                best = item.clone();
            }
            Ok(order.is_some())
        };
        match items.next_declined(weigh)? {
            Some(item) if vm.holds(beats, &item, &best)? => best = item,
            Some(_) => {}
            None => return Ok(Some(best)),
        }
    }
}

fn best_of(
    vm: &Vm,
    beats: CompareOp,
    items: impl Iterator<Item = Result<Value>>,
    key: Option<&Value>,
) -> Result<Option<Value>> {
    let mut best: Option<(Value, Value)> = None;
    for item in items {
        let item = item?;
        let score = key.map_or_else(|| Ok(item.clone()), |key| vm.call(key, [&item]))?;
        if best.as_ref().map_or(Ok(true), |(_, record)| vm.holds(beats, &score, record))? {
            best = Some((item, score));
        }
    }
    Ok(best.map(|(item, _)| item))
}
