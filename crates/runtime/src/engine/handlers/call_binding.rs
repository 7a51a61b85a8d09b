//! The way into a function whose arguments have to be matched to its parameters.

use std::ptr::NonNull;

use super::call_function::{arguments, entry_of, items_or_none, push_shared, release_names, split_names};
use crate::engine::cursor::Cursor;
use crate::engine::frame::leave::leave;
use crate::engine::frame::{Frame, OnReturn};
use crate::engine::objects::{counted, lend};
use crate::engine::program::code_of;
use crate::types::callables::function::Function;
use crate::{Dict, Tuple, Value, Vm};

/// The most keyword arguments that are placed here.
const MAX_PLACED: usize = 8;
/// The place of one that goes in `**kwargs`.
const GATHERED: u8 = u8::MAX;

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

#[inline(always)]
fn attempt(steps: impl FnOnce() -> Option<()>) -> bool {
    steps().is_some()
}

/// Gives `None`, with nothing done, unless the arguments are plainly right and no limit is near.
#[inline(always)]
pub fn call_binding(
    vm: &Vm,
    at: Cursor,
    holder: &Value,
    receiver: Option<&Value>,
    on_return: OnReturn,
) -> Option<Cursor> {
    let function = counted::<Function>(holder)?;
    let entry = entry_of(function);
    let frame = match entry.has_rest || entry.has_keywords {
        true => push_bound::<true>(vm, at, function, receiver, on_return),
        false => push_bound::<false>(vm, at, function, receiver, on_return),
    };
    Some(Cursor { frame: frame?.as_ptr(), pc: entry.start })
}

/// `GATHERS` tells whether the function has `*args` or `**kwargs`.
#[inline(never)]
fn push_bound<const GATHERS: bool>(
    vm: &Vm,
    at: Cursor,
    function: &Function,
    receiver: Option<&Value>,
    on_return: OnReturn,
) -> Option<NonNull<Frame>> {
    let (code, entry, defaults) = (code_of(function), entry_of(function), lend(function.defaults.raw()));
    let (has_rest, has_keywords) = (GATHERS && entry.has_rest, GATHERS && entry.has_keywords);
    let (count, positional_count) = (usize::from(entry.named_parameters?), usize::from(entry.positional));
    let (names, operands) = split_names(at, arguments(at));
    let (names, defaults, first) =
        (items_or_none(&names), items_or_none(&defaults), receiver.is_some().into());
    let (positional, named) = operands.split_at_checked(operands.len().checked_sub(names.len())?)?;
    let (positional, surplus) =
        positional.split_at(positional.len().min(positional_count.checked_sub(first)?));
    if !surplus.is_empty() && !has_rest || names.len() > MAX_PLACED {
        return None;
    }
    let (given, first_named) = (first + positional.len(), entry.positional_only.into());
    let (mut places, mut unfilled) = ([GATHERED; MAX_PLACED], (1u64 << count) - (1 << given));
    let (mut gathered, mut gathered_len) = ([0u8; MAX_PLACED], 0);
    for (index, name) in names.iter().enumerate() {
        let names_it = |place: &usize| code.variables[*place].as_value().is(name);
        match (given.max(first_named)..count).find(names_it) {
            Some(place) if unfilled >> place & 1 != 0 => {
                (places[index], unfilled) = (place as u8, unfilled ^ 1 << place);
            }
            None if has_keywords
                && name.exact_str()?.is_interned()
                && !(first_named..given).any(|it| names_it(&it)) =>
            {
                gathered[gathered_len] = index as u8;
                gathered_len += 1;
            }
            _ => return None,
        }
    }
    let (first_default, is_positional) =
        (positional_count.saturating_sub(defaults.len()), (1 << positional_count) - 1);
    if unfilled & ((1 << first_default) - 1) != 0 || !vm.stack.has_room(entry) || !vm.take_tick() {
        return None;
    }
    let entered = push_shared(vm, at, function, on_return);
    // What can fail comes before any operand is taken.
    let is_prepared = attempt(
        #[inline(always)]
        || {
            let keyword_defaults = lend(function.keyword_defaults.raw());
            for index in set_bits(unfilled & !is_positional) {
                let (defaults, name) = (counted::<Dict>(&keyword_defaults)?, &code.variables[index]);
                let default = defaults.get_at(index - positional_count, name.as_value());
                entered.put(index, default.or_else(|| defaults.get_name(vm, name))?);
            }
            if has_keywords {
                let keywords = Dict::of_indexed(
                    vm,
                    gathered_len,
                    #[inline(always)]
                    |index| &names[usize::from(gathered[index])],
                    #[inline(always)]
                    |index| Value::clone(&at.listed(named[usize::from(gathered[index])])),
                )
                .ok()?;
                entered.put(count + usize::from(has_rest), keywords.into());
            }
            if has_rest {
                entered.put(
                    count,
                    Tuple::of_indexed(
                        vm,
                        surplus.len(),
                        #[inline(always)]
                        |index| at.own_listed(surplus[index]),
                    )
                    .ok()?
                    .into(),
                );
            }
            Some(())
        },
    );
    if !is_prepared {
        leave(vm, entered.frame);
        return None;
    }
    for index in set_bits(unfilled & is_positional) {
        entered.put(index, defaults[index + defaults.len() - positional_count].clone());
    }
    if let Some(receiver) = receiver {
        entered.put(0, receiver.clone());
    }
    entered.pass(first, at, positional);
    for (&operand, &place) in named.iter().zip(&places) {
        match place {
            GATHERED if GATHERS => at.consume_listed(&[operand]),
            _ => entered.put(place.into(), at.own_listed(operand)),
        }
    }
    release_names(at);
    at.consume();
    NonNull::new(entered.returning_to(at.after_list()).frame)
}
