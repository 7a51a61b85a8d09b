//! Handlers for `for` loops.

use super::arithmetic::finish;
use super::operands::Operands;
use crate::engine::Generator;
use crate::engine::cursor::{Cursor, or_else};
use crate::engine::frame::{OnReturn, enter, resume};
use crate::engine::instruction::flag;
use crate::engine::isa::Opcode;
use crate::engine::objects::{counted, exactly, header_of, items_of};
use crate::protocol::call::invoke_slot;
use crate::protocol::iterate::{checked_iterator, next_by_method};
use crate::types::containers::dict::{DictIterator, Part};
use crate::types::containers::list::LIST;
use crate::types::containers::range::RangeIterator;
use crate::types::containers::tuple::TUPLE;
use crate::types::iterators::adapters::{Lockstep, ZIP};
use crate::types::iterators::enumerate::{ENUMERATE, Enumerate};
use crate::types::iterators::generator::GENERATOR;
use crate::types::iterators::iterator::{LIST_ITERATOR, SequenceIterator, TUPLE_ITERATOR};
use crate::types::text::strings::iterator::StringIterator;
use crate::{Field, Kind, List, Result, Special, Tuple, Value, Vm};

/// Starts on a list or a tuple.
#[inline(always)]
pub fn start(vm: &Vm, at: Operands) -> Option<Cursor> {
    let class = match header_of(&at.b())?.class.get() {
        class if class == LIST.raw() => &LIST_ITERATOR,
        class if class == TUPLE.raw() => &TUPLE_ITERATOR,
        _ => return None,
    };
    // SAFETY: both classes have this payload.
    let iterator = unsafe {
        vm.alloc_quickly(
            class,
            0,
            #[inline(always)]
            || SequenceIterator { sequence: Field::new(at.own_b()), position: 0.into() },
        )?
    };
    at.store(vm, iterator.into());
    Some(at.next())
}

#[inline(never)]
pub fn start_on_any(vm: &Vm, at: Cursor) -> Cursor {
    let iterable = at.b();
    if matches!(iterable.kind(), Kind::RANGE_ITERATOR | Kind::SEQUENCE_ITERATOR)
        || iterable.is_exactly(&GENERATOR)
    {
        at.store(vm, at.own_b());
        return at.next();
    }
    at.slowly(vm, || match iterable.special(Special::Iter) {
        Some(method) if let Some(iterator) = invoke_slot(vm, &method, [&iterable]) => {
            Ok(finish(at, iterator?))
        }
        Some(method) if method.kind() == Kind::FUNCTION => {
            enter::enter_method(vm, at, &method, [&iterable], OnReturn::Conclude, at.next())
        }
        _ => Ok(finish(at, vm.iter(&iterable)?)),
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
    let sequence: &Value = unsafe { &*std::ptr::from_ref(&iterator.sequence).cast() };
    let items: &[Value] = match counted::<List>(sequence) {
        Some(list) => items_of(list)?,
        None => counted::<Tuple>(sequence)?,
    };
    Some((&iterator.position, items))
}

#[inline(always)]
fn turn_with(vm: &Vm, at: Cursor, item: Value) -> Cursor {
    at.assign(vm, item);
    at.paying(vm, at.target())
}

/// Ends a loop whose iterator has no need to hear of that, if nothing else can see it.
#[inline(always)]
fn end_quietly(vm: &Vm, at: Cursor) -> Option<Cursor> {
    at.b().reference_count().filter(|&count| count == 1)?;
    at.release(vm, at.take(at.instruction().b));
    Some(at.next())
}

#[inline(always)]
pub fn turn_over_range(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    let Some(range) = counted::<RangeIterator>(&iterator) else { return turn(vm, at) };
    let Some(item) = range.advance() else { return or_else!(end_quietly(vm, at), turn_slowly(vm, at)) };
    at.store(vm, item);
    at.paying(vm, at.target())
}

#[inline(always)]
pub fn turn_over_sequence(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    let Some((position, items)) = quick_source(&iterator) else { return turn(vm, at) };
    let index = position.get();
    let Some(item) = items.get(index) else { return or_else!(end_quietly(vm, at), turn_slowly(vm, at)) };
    position.set(index + 1);
    turn_with(vm, at, item.clone())
}

#[inline(always)]
pub fn turn_over_string(vm: &Vm, at: Cursor) -> Option<Cursor> {
    Some(turn_with(vm, at, counted::<StringIterator>(&at.b())?.advance_quickly()?))
}

#[inline(always)]
pub fn turn_over_generator(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    let Some(generator) = exactly::<Generator>(&iterator, &GENERATOR) else { return turn(vm, at) };
    or_else!(resume::enter_quickly(vm, at, generator, at.target()), turn_slowly(vm, at))
}

/// For a library's iterator.
#[inline(never)]
pub fn turn_natively(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    if iterator.exact_kind() != Some(Kind::OTHER) {
        return turn(vm, at);
    }
    at.save(vm);
    match next_by_method(vm, &iterator) {
        Ok(Some(item)) => turn_with(vm, at, item),
        ended => at.slowly(vm, || ended.map(|_| end_loop(at))),
    }
}

/// For a loop whose body starts by unpacking its item into two.
#[inline(always)]
pub fn turn_over_pairs(vm: &Vm, at: Cursor) -> Cursor {
    let Some([first, second]) = next_pair(&at.b()) else { return turn(vm, at) };
    let (body, destinations) = (at.target(), at.target().list(2));
    drop((at.replace(destinations[0], first), at.replace(destinations[1], second)));
    at.paying(vm, body.next())
}

/// Takes a turn that no fast path has, and readies the instruction for the next one like it.
#[inline(never)]
pub fn turn(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    if let Some(item) = iterator.next_quickly() {
        let is_string = iterator.kind() == Kind::STRING_ITERATOR;
        return turn_with(
            vm,
            at.becoming(if is_string { Opcode::LoopOverString } else { Opcode::Loop }),
            item,
        );
    } else if counted::<DictIterator>(&iterator).is_some_and(DictIterator::has_plainly_ended)
        && let Some(next) = end_quietly(vm, at)
    {
        return next;
    }
    choose_and_turn(vm, at)
}

#[inline(never)]
fn choose_and_turn(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    at.becoming(match iterator.kind() {
        Kind::RANGE_ITERATOR => Opcode::LoopOverRange,
        Kind::SEQUENCE_ITERATOR => Opcode::LoopOverSequence,
        Kind::STRING_ITERATOR => Opcode::LoopOverString,
        Kind::GENERATOR => Opcode::LoopOverGenerator,
        Kind::DICT_ITERATOR | Kind::ENUMERATE if unpacks_pair(at) => Opcode::LoopOverPairs,
        Kind::OTHER if iterator.is_exactly(&ZIP) && unpacks_pair(at) => Opcode::LoopOverPairs,
        Kind::OTHER if iterator.exact_kind().is_some() => Opcode::LoopOverNative,
        _ => Opcode::Loop,
    });
    turn_slowly(vm, at)
}

#[inline(never)]
fn turn_slowly(vm: &Vm, at: Cursor) -> Cursor {
    let iterator = at.b();
    at.slowly(vm, || {
        if let Some(generator) =
            iterator.downcast::<Generator>().filter(|generator| generator.can_be_iterated())
        {
            return resume::enter_generator(vm, at, generator, Value::NONE, at.target());
        } else if iterator.kind() == Kind::PLAIN
            && let Some(method) =
                iterator.special(Special::Next).filter(|method| method.kind() == Kind::FUNCTION)
        {
            return enter::enter_method(vm, at, &method, [&iterator], OnReturn::Deliver, at.target());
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
    unpack.own() == Opcode::UnpackPair && unpack.b == at.instruction().a && unpack.has(flag::CONSUMES_B)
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
pub fn end_loop(at: Cursor) -> Cursor {
    at.take(at.instruction().b);
    at.next()
}

pub fn conclude_iterator(vm: &Vm, at: Cursor, iterator: Value) -> Result<Cursor> {
    Ok(finish(at, checked_iterator(vm, iterator)?))
}
