//! Handlers for subscripts, displays, unpacking and loops.

use std::hint::cold_path;

use super::arithmetic::finish;
use super::cursor::{Cursor, Lent, counted, exactly, lend};
use super::frame::Then;
use super::{Generator, enter, resume};
use crate::execute::unpacking;
use crate::lower::instruction::{Instruction, Opcode, flag};
use crate::types::adapters::{Lockstep, ZIP};
use crate::types::dict::{DictIterator, Part};
use crate::types::enumerate::{ENUMERATE, Enumerate};
use crate::types::iterator::SequenceIterator;
use crate::types::list::LIST;
use crate::types::range::RangeIterator;
use crate::types::slice::{Bounds, Slice, position};
use crate::types::tuple::TUPLE;
use crate::{Buf, Dict, Kind, List, Result, Special, Str, Text, Tuple, Value, Vm};

/// A list's items, for use before anything else can touch the list.
#[inline(always)]
#[allow(clippy::mut_from_ref)]
fn items_of(list: &List) -> &mut Buf<Value> {
    // SAFETY: built-ins hold no borrow while script code runs.
    unsafe { &mut *list.items.as_ptr() }
}

/// The items of an exact list or tuple, for use before anything else can touch it.
#[inline(always)]
pub(super) fn sequence_items(value: &Value) -> Option<&[Value]> {
    match exactly::<List>(value, &LIST) {
        Some(list) => Some(items_of(list)),
        None => exactly::<Tuple>(value, &TUPLE).map(|tuple| &**tuple),
    }
}

#[inline(always)]
pub fn get_item(vm: &Vm, at: Cursor) -> Cursor {
    if let Some(index) = at.c().as_small_int()
        && let Some(items) = sequence_items(&at.b())
        && let Some(position) = position(index, items.len())
    {
        at.store_consuming_b(vm, items[position].clone());
        return at.next();
    }
    cold_path();
    get_any_item(vm, at)
}

#[inline(never)]
fn get_any_item(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key) = (at.b(), at.c());
    match container.counted_header().map(|header| (header.kind, header.class().special(Special::GetItem))) {
        Some((Kind::PLAIN | Kind::OTHER, Some(method))) => at.slowly(vm, || {
            enter::delegate_to_method(vm, at, &method, [&container, &key], Then::Store, at.next())
        }),
        _ => get_core_item(vm, at),
    }
}

#[inline(never)]
fn get_core_item(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (container, key) = (at.b(), at.c());
        if let Some(dict) = container.downcast_exact::<Dict>() {
            let missing = || vm.error_from(&crate::exceptions::KEY_ERROR, (&*key,));
            return Ok(finish(at, dict.get(vm, &key)?.ok_or_else(missing)?));
        } else if let Some(text) = container.downcast_exact::<Str>().filter(|text| text.is_ascii())
            && let Some(position) = key.as_small_int().and_then(|index| position(index, text.char_count()))
        {
            return Ok(finish(at, Str::latin1(text.as_bytes()[position]).into()));
        }
        match container.special(Special::GetItem) {
            Some(method) => {
                enter::delegate_to_method(vm, at, &method, [&container, &key], Then::Store, at.next())
            }
            None => Ok(finish(at, vm.get_item(&container, &key)?)),
        }
    })
}

#[inline(always)]
pub fn set_item(vm: &Vm, at: Cursor) -> Cursor {
    if let Some(index) = at.c().as_small_int()
        && let Some(items) = exactly::<List>(&at.b(), &LIST).map(items_of)
        && let Some(position) = position(index, items.len())
    {
        let value = at.own(at.instruction().a, at.has(flag::CONSUMES_A));
        at.release(vm, std::mem::replace(&mut items[position], value));
        at.release_b(vm);
        return at.next();
    }
    cold_path();
    set_any_item(vm, at)
}

#[inline(never)]
fn set_any_item(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (container, key, value) = (at.b(), at.c(), lend(at.get(at.instruction().a)));
        if let Some(dict) = container.downcast_exact::<Dict>() {
            dict.set(vm, &key, Value::clone(&value))?;
        } else if let Some(method) = container.special(Special::SetItem) {
            return enter::delegate_to_method(
                vm,
                at,
                &method,
                [&container, &key, &value],
                Then::Discard,
                at.next(),
            );
        } else {
            vm.set_item(&container, &key, &value)?;
        }
        at.consume();
        Ok(at.next())
    })
}

/// Runs a slicing instruction, whose list ends with the container and the slice's three parts.
#[inline(always)]
fn with_slice<const N: usize>(
    vm: &Vm,
    at: Cursor,
    apply: impl FnOnce(&Value, [&Value; 3], &Value) -> Result<Value>,
) -> Cursor {
    at.slowly(vm, || {
        let operands: [Lent; N] = std::array::from_fn(|index| at.listed(at.list(N)[index]));
        let result =
            apply(&operands[N - 4], [&operands[N - 3], &operands[N - 2], &operands[N - 1]], &operands[0])?;
        at.consume_listed(at.list(N));
        at.deliver(result);
        Ok(at.skip(Instruction::words_with_list(N)))
    })
}

fn slice_object(vm: &Vm, [start, stop, step]: [&Value; 3]) -> Result<Value> {
    Slice::new(vm, start.clone(), stop.clone(), step.clone()).map(Into::into)
}

#[inline(never)]
pub fn get_slice(vm: &Vm, at: Cursor) -> Cursor {
    with_slice::<4>(vm, at, |container, parts @ [start, stop, step], _| {
        if let Some(bounds) = Bounds::of_small(start, stop, step) {
            if let Some(list) = exactly::<List>(container, &LIST) {
                return list.get_slice(vm, bounds).map(Into::into);
            } else if let Some(tuple) = container.downcast::<Tuple>().filter(|_| container.is_exactly(&TUPLE))
            {
                return tuple.get_slice(vm, bounds).map(Into::into);
            } else if let Some(text) = container.downcast_exact::<Str>().filter(|text| text.is_ascii())
                && let Some(range) =
                    bounds.select(text.char_count()).contiguous().filter(|it| it.len() < text.char_count())
            {
                return Str::new(vm, Text::from_bytes(&text.as_bytes()[range])).map(Into::into);
            }
        }
        vm.get_item(container, &slice_object(vm, parts)?)
    })
}

#[inline(never)]
pub fn set_slice(vm: &Vm, at: Cursor) -> Cursor {
    with_slice::<5>(vm, at, |container, parts @ [start, stop, step], value| {
        match exactly::<List>(container, &LIST).zip(Bounds::of_small(start, stop, step)) {
            Some((list, bounds)) => list.set_slice(vm, bounds, value)?,
            None => vm.set_item(container, &slice_object(vm, parts)?, value)?,
        }
        Ok(Value::NONE)
    })
}

#[inline(always)]
fn listed_values(at: Cursor) -> impl ExactSizeIterator<Item = Value> {
    at.list(at.instruction().c.into()).iter().map(move |&operand| at.own_listed(operand))
}

#[inline(never)]
pub fn build_tuple(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        at.deliver(Tuple::new(vm, listed_values(at))?.into());
        Ok(at.after_list())
    })
}

#[inline(never)]
pub fn build_list(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        at.deliver(List::of_exactly(vm, listed_values(at))?.into());
        Ok(at.after_list())
    })
}

#[inline(always)]
pub fn append(vm: &Vm, at: Cursor) -> Cursor {
    match counted::<List>(&at.b())
        .map(items_of)
        .filter(|items| items.len() < items.capacity() && !at.has(flag::CONSUMES_B))
    {
        // There is room, so it cannot fail.
        Some(items) => _ = items.push(vm, at.own_c()),
        None => return append_growing(vm, at),
    }
    at.next()
}

#[cold]
#[inline(never)]
fn append_growing(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        if let Some(list) = counted::<List>(&at.b()) {
            items_of(list).push(vm, at.own_c())?;
        }
        at.consume();
        Ok(at.next())
    })
}

/// Stores into the listed destinations. Finalizers are left for later, so `items` stay as they are.
#[inline(always)]
fn scatter(at: Cursor, items: &[Value]) {
    at.list(items.len())
        .iter()
        .zip(items)
        .for_each(|(&register, item)| drop(at.replace(register, item.clone())));
}

#[inline(always)]
pub fn unpack(vm: &Vm, at: Cursor) -> Cursor {
    let source = at.own_b();
    let Some(items) = sequence_items(&source).filter(|items| items.len() == at.instruction().c.into()) else {
        cold_path();
        return unpack_any(vm, at, source);
    };
    scatter(at, items);
    drop(source);
    at.tidy(vm);
    at.after_list()
}

#[inline(never)]
fn unpack_any(vm: &Vm, at: Cursor, source: Value) -> Cursor {
    at.slowly(vm, move || {
        scatter(at, &unpacking::exactly(vm, &source, at.instruction().c.into())?);
        Ok(at.after_list())
    })
}

#[inline(never)]
pub fn get_iterator(vm: &Vm, at: Cursor) -> Cursor {
    match sequence_items(&at.b()).and_then(|_| SequenceIterator::over(vm, &at.b()).ok()) {
        Some(iterator) => {
            at.store_consuming_b(vm, iterator);
            at.next()
        }
        None => get_any_iterator(vm, at),
    }
}

#[inline(never)]
fn get_any_iterator(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let iterable = at.b();
        match iterable.special(Special::Iter) {
            Some(method) if method.kind() == Kind::FUNCTION => {
                enter::enter_method(vm, at, &method, [&iterable], Then::Conclude, at.next())
            }
            _ => Ok(finish(at, vm.iter(&iterable)?)),
        }
    })
}

/// The next item of an iterator over a range, a list or a tuple. `None` leaves it to the general path.
#[inline(always)]
fn quick_item(iterator: &Value) -> Option<Value> {
    if let Some(range) = counted::<RangeIterator>(iterator) {
        return range.advance();
    }
    let (position, items) = quick_source(iterator)?;
    let item = items.get(position.get())?.clone();
    position.update(|position| position + 1);
    Some(item)
}

/// Where an iterator over a list or a tuple stands, and the items, for use before anything else can touch them.
#[inline(always)]
fn quick_source(iterator: &Value) -> Option<(&std::cell::Cell<usize>, &[Value])> {
    let iterator = counted::<SequenceIterator>(iterator)?;
    // SAFETY: a field wraps a word as a value does, and an empty one is not a counted object.
    let sequence: &Value = unsafe { &*iterator.sequence.0.as_ptr().cast() };
    let items: &[Value] = match counted::<List>(sequence) {
        Some(list) => items_of(list),
        None => counted::<Tuple>(sequence)?,
    };
    Some((&iterator.position, items))
}

#[inline(always)]
pub fn next_turn(vm: &Vm, at: Cursor) -> Cursor {
    let Some(item) = quick_item(&at.b()) else {
        cold_path();
        return next_turn_of_any(vm, at);
    };
    at.store(vm, item);
    at.paying(vm, at.target())
}

#[inline(never)]
fn next_turn_of_any(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    if let Some(generator) = counted::<Generator>(&iterator).filter(|it| it.can_be_iterated())
        && let Some(entered) = resume::enter_quickly(vm, at, generator, Then::Store, at.target())
    {
        return entered;
    }
    // `quick_item` has found it exhausted, and nothing else can see it.
    if matches!(iterator.kind(), Kind::RANGE_ITERATOR | Kind::SEQUENCE_ITERATOR)
        && iterator.reference_count() == Some(1)
    {
        at.release(vm, at.take(at.instruction().b));
        return at.next();
    }
    if let Some(item) = iterator.next_quickly() {
        at.store(vm, item);
        return at.paying(vm, at.target());
    } else if let Some(pair) = unpacks_pair(at).then(|| next_pair(&iterator)).flatten() {
        let destinations = at.target().list(2);
        let [first, second] = pair;
        drop((at.replace(destinations[0], first), at.replace(destinations[1], second)));
        return at.paying(vm, at.target().after_list());
    }
    next_turn_slowly(vm, at)
}

#[inline(never)]
fn next_turn_slowly(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    at.slowly(vm, || {
        if let Some(generator) =
            iterator.downcast::<Generator>().filter(|generator| generator.can_be_iterated())
        {
            return resume::enter_generator(vm, at, generator, Value::NONE, Then::Store, at.target());
        } else if iterator.kind() == Kind::PLAIN
            && let Some(method) =
                iterator.special(Special::Next).filter(|method| method.kind() == Kind::FUNCTION)
        {
            return enter::enter_method(vm, at, &method, [&iterator], Then::Store, at.target());
        }
        let Some(item) = vm.next(&iterator)? else { return Ok(end_loop(at)) };
        at.deliver(item);
        Ok(at.target())
    })
}

/// Whether the body of a `Loop` starts by unpacking its item into two.
#[inline(always)]
fn unpacks_pair(at: Cursor) -> bool {
    let unpack = at.target().instruction();
    unpack.is(Opcode::Unpack)
        && unpack.c == 2
        && unpack.b == at.instruction().a
        && unpack.has(flag::CONSUMES_B)
}

/// The next item of `enumerate`, `zip` or `dict.items`, without its tuple. `None` leaves it to the general path.
#[inline(always)]
fn next_pair(iterator: &Value) -> Option<[Value; 2]> {
    if let Some(items) = counted::<DictIterator>(iterator).filter(|items| matches!(items.part, Part::Items)) {
        return items.step_quickly(|key, value| [key.clone(), value.clone()]);
    } else if let Some([first, second]) = exactly::<Lockstep>(iterator, &ZIP).map(Lockstep::iterators) {
        // Nothing may be taken from the first unless the second has an item too.
        quick_source(second).filter(|(position, items)| position.get() < items.len() && !first.is(second))?;
        return Some([quick_item(first)?, quick_item(second)?]);
    }
    let enumerate = exactly::<Enumerate>(iterator, &ENUMERATE)?;
    let count = enumerate.count.get()?;
    let following = Value::small_int(count.as_small_int()? + 1)?;
    let item = quick_item(&enumerate.iterator).or_else(|| enumerate.iterator.next_quickly())?;
    enumerate.count.set(following);
    Some([count, item])
}

/// Goes on after a `Loop` whose iterator is exhausted.
pub(super) fn end_loop(at: Cursor) -> Cursor {
    at.take(at.instruction().b);
    at.next()
}

pub(super) fn conclude_iterator(vm: &Vm, at: Cursor, iterator: Value) -> Result<Cursor> {
    Ok(finish(at, vm.checked_iterator(iterator)?))
}
