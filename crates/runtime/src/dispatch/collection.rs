//! Handlers for subscripts, displays, unpacking and loops.

use super::arithmetic::finish;
use super::cursor::{Cursor, counted, exactly};
use super::frame::Then;
use super::{Generator, call, resume};
use crate::execute::unpacking;
use crate::lower::instruction::{Opcode, flag};
use crate::types::enumerate::Enumerate;
use crate::types::iterator::SequenceIterator;
use crate::types::list::LIST;
use crate::types::range::RangeIterator;
use crate::types::slice::position;
use crate::types::tuple::TUPLE;
use crate::{Buf, Dict, Kind, List, Result, Special, Str, Tuple, Value, Vm};

/// A list's items, for use before anything else can touch the list.
#[inline(always)]
#[allow(clippy::mut_from_ref)]
fn items_of(list: &List) -> &mut Buf<Value> {
    // SAFETY: built-ins hold no borrow while script code runs.
    unsafe { &mut *list.items.as_ptr() }
}

/// The items of an exact list or tuple, for use before anything else can touch it.
#[inline(always)]
fn sequence_items(value: &Value) -> Option<&[Value]> {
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
    get_any_item(vm, at)
}

#[inline(never)]
fn get_any_item(vm: &Vm, at: Cursor) -> Cursor {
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
                call::delegate_to_method(vm, at, &method, [&container, &key], Then::Store, at.next())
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
    set_any_item(vm, at)
}

#[inline(never)]
fn set_any_item(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (container, key, value) = (at.b(), at.c(), super::cursor::lend(at.get(at.instruction().a)));
        if let Some(dict) = container.downcast_exact::<Dict>() {
            dict.set(vm, &key, Value::clone(&value))?;
        } else if let Some(method) = container.special(Special::SetItem) {
            return call::delegate_to_method(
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
        at.deliver(List::new(vm, Buf::collect(vm, listed_values(at))?)?.into());
        Ok(at.after_list())
    })
}

#[inline(never)]
pub fn append(vm: &Vm, at: Cursor) -> Cursor {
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
    at.slowly(vm, || {
        let iterable = at.b();
        match iterable.special(Special::Iter).filter(|method| method.kind() == Kind::FUNCTION) {
            Some(method) => call::enter_method(vm, at, &method, [&iterable], Then::Conclude, at.next()),
            None => Ok(finish(at, vm.iter(&iterable)?)),
        }
    })
}

/// The next item of an iterator over a range, a list or a tuple. `None` leaves it to the general path.
#[inline(always)]
fn quick_item(iterator: &Value) -> Option<Value> {
    if let Some(range) = counted::<RangeIterator>(iterator) {
        return range.advance();
    }
    let iterator = counted::<SequenceIterator>(iterator)?;
    let item = sequence_items(&super::cursor::lend(iterator.sequence.0.get()))?
        .get(iterator.position.get())?
        .clone();
    iterator.position.update(|position| position + 1);
    Some(item)
}

#[inline(always)]
pub fn next_turn(vm: &Vm, at: Cursor) -> Cursor {
    let Some(item) = quick_item(&at.b()) else { return next_turn_of_any(vm, at) };
    at.store(vm, item);
    at.paying(vm, at.target())
}

#[inline(never)]
fn next_turn_of_any(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let iterator = at.b();
        if let Some(generator) =
            iterator.downcast::<Generator>().filter(|generator| generator.can_be_iterated())
        {
            return resume::enter_generator(vm, at, generator, Value::NONE, Then::Store, at.target());
        } else if let Some(next) = count_off(at, &iterator) {
            return vm.tick().map(|()| next);
        } else if iterator.kind() == Kind::PLAIN
            && let Some(method) =
                iterator.special(Special::Next).filter(|method| method.kind() == Kind::FUNCTION)
        {
            return call::enter_method(vm, at, &method, [&iterator], Then::Store, at.target());
        }
        let Some(item) = vm.next(&iterator)? else { return Ok(end_loop(at)) };
        at.deliver(item);
        Ok(at.target())
    })
}

/// A turn of `for i, x in enumerate(...)`, without the tuple that the body would unpack at once.
#[inline(always)]
fn count_off(at: Cursor, iterator: &Value) -> Option<Cursor> {
    let (enumerate, body) =
        (exactly::<Enumerate>(iterator, &crate::types::enumerate::ENUMERATE)?, at.target());
    let unpack = body.instruction();
    if !(unpack.is(Opcode::Unpack)
        && unpack.c == 2
        && unpack.b == at.instruction().a
        && unpack.has(flag::CONSUMES_B))
    {
        return None;
    }
    let count = enumerate.count.get()?;
    let following = Value::small_int(count.as_small_int()? + 1)?;
    let item = quick_item(&enumerate.iterator)?;
    enumerate.count.set(following);
    scatter(body, &[count, item]);
    Some(body.after_list())
}

/// Goes on after a `Loop` whose iterator is exhausted.
pub(super) fn end_loop(at: Cursor) -> Cursor {
    at.take(at.instruction().b);
    at.next()
}

pub(super) fn conclude_iterator(vm: &Vm, at: Cursor, iterator: Value) -> Result<Cursor> {
    Ok(finish(at, vm.checked_iterator(iterator)?))
}
