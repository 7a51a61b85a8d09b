//! Handlers for slices, which make no `slice` object for the core sequences.

use crate::engine::cursor::Cursor;
use crate::engine::objects::{Lent, exactly, items_of, sequence_items};
use crate::types::containers::list::LIST;
use crate::types::containers::slice::{Bounds, Slice, between};
use crate::{List, Result, Str, Tuple, Value, Vm};

/// Copying no more items than this need not be paid for.
const SHORT: usize = 64;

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
        Ok(at.after(N))
    })
}

fn slice_object(vm: &Vm, [start, stop, step]: [&Value; 3]) -> Result<Value> {
    Slice::new(vm, start.clone(), stop.clone(), step.clone()).map(Into::into)
}

#[inline(never)]
pub fn get_slice(vm: &Vm, at: Cursor) -> Cursor {
    with_slice::<4>(
        vm,
        at,
        #[inline(always)]
        |container, parts @ [start, stop, step], _| {
            if step.is_none() {
                if let Some(items) = exactly::<List>(container, &LIST).and_then(items_of)
                    && let Some(part) = between(start, stop, items.len())
                        .map(|range| &items[range])
                        .filter(|part| part.len() <= SHORT)
                {
                    return List::from_slice(vm, part).map(Into::into);
                } else if let Some(text) =
                    container.exact_str().filter(|text| text.is_ascii()).map(|text| text.as_bytes())
                    && let Some(range) =
                        between(start, stop, text.len()).filter(|range| range.len() < text.len())
                {
                    return Str::ascii(vm, &text[range]).map(Into::into);
                }
            }
            get_any_slice(vm, container, parts)
        },
    )
}

#[inline(never)]
fn get_any_slice(vm: &Vm, container: &Value, parts @ [start, stop, step]: [&Value; 3]) -> Result<Value> {
    match (
        Bounds::of_small(start, stop, step),
        container.downcast_exact::<List>(),
        container.downcast_exact::<Tuple>(),
    ) {
        (Some(bounds), Some(list), _) => list.get_slice(vm, bounds).map(Into::into),
        (Some(bounds), _, Some(tuple)) => tuple.get_slice(vm, bounds).map(Into::into),
        _ if let Some(text) = container.exact_str().filter(|_| step.is_none())
            && let Some(positions) = between(start, stop, text.char_count()) =>
        {
            text.substring(vm, positions).map(Into::into)
        }
        _ => vm.get_item(container, &slice_object(vm, parts)?),
    }
}

#[inline(never)]
pub fn set_slice(vm: &Vm, at: Cursor) -> Cursor {
    with_slice::<5>(
        vm,
        at,
        #[inline(always)]
        |container, parts @ [start, stop, step], value| {
            if let (Some(list), Some(source)) = (exactly::<List>(container, &LIST), sequence_items(value))
                && step.is_none()
                && !container.is(value)
                && source.len() <= SHORT
                && let Some(range) =
                    between(start, stop, list.len()).filter(|range| range.len() == source.len())
            {
                list.items.borrow_mut()[range].clone_from_slice(source);
                return Ok(Value::NONE);
            }
            set_any_slice(vm, container, parts, value).map(|()| Value::NONE)
        },
    )
}

#[inline(never)]
fn set_any_slice(
    vm: &Vm,
    container: &Value,
    parts @ [start, stop, step]: [&Value; 3],
    value: &Value,
) -> Result<()> {
    match exactly::<List>(container, &LIST).zip(Bounds::of_small(start, stop, step)) {
        Some((list, bounds)) => list.set_slice(vm, bounds, value),
        None => vm.set_item(container, &slice_object(vm, parts)?, value),
    }
}
