//! Handlers for `in`, as a value and as a jump.

use super::compare::{decide, decide_quickly};
use crate::engine::cursor::Cursor;
use crate::engine::frame::{OnReturn, enter};
use crate::engine::isa::Opcode;
use crate::engine::objects::{counted, sequence_items};
use crate::types::containers::dict::DICT;
use crate::types::containers::sequence;
use crate::types::containers::set::Set;
use crate::types::text::strings::search::find;
use crate::{Dict, Kind, Special, Value, Vm};

/// Searching a string no longer than this need not be paid for.
const SHORT_TEXT: usize = 256;

/// Out of line, since a search in the loop itself would take registers from every other instruction.
#[inline(never)]
pub fn jump_if(vm: &Vm, at: Cursor, has: impl FnOnce(&Vm, &Value, &Value) -> Option<bool>) -> Cursor {
    let Some(holds) = has(vm, &at.c(), &at.b()) else { return search(vm, at) };
    at.release_b(vm);
    at.release_c(vm);
    at.branch(vm, holds)
}

#[inline(always)]
pub fn set_has(vm: &Vm, container: &Value, item: &Value) -> Option<bool> {
    container.downcast_exact::<Set>()?.evidently_has(item, vm.simple_hash(item)?)
}

#[inline(always)]
pub fn dict_has(vm: &Vm, container: &Value, item: &Value) -> Option<bool> {
    let dict = counted::<Dict>(container).filter(|_| container.inherits(Special::Contains, &DICT))?;
    dict.with_evident(item, vm.simple_hash(item)?, |it| it.is_some())
}

#[inline(always)]
pub fn any(vm: &Vm, at: Cursor) -> Cursor {
    if let Some(items) = sequence_items(&at.c())
        && let Some(holds) = sequence::has_by_identity(items, &at.b())
    {
        return decide_quickly(vm, at, holds);
    }
    search(vm, at)
}

/// Answers if that takes little time and no call, and readies a jump for the next such container.
#[inline(never)]
fn search(vm: &Vm, at: Cursor) -> Cursor {
    let (item, container) = (at.b(), at.c());
    let (opcode, holds) = match container.kind() {
        Kind::DICT => (Opcode::JumpIfInDict, dict_has(vm, &container, &item)),
        Kind::SET => (Opcode::JumpIfInSet, set_has(vm, &container, &item)),
        Kind::STR => {
            let texts = container.short_texts(&item).filter(|(whole, _)| whole.len() <= SHORT_TEXT);
            (Opcode::JumpIfIn, texts.map(|(whole, part)| find(whole, part).is_some()))
        }
        _ => (Opcode::JumpIfIn, sequence_items(&container).and_then(|it| sequence::has_plainly(it, &item))),
    };
    if at.instruction().general() == Opcode::JumpIfIn {
        at.becoming(if holds.is_some() { opcode } else { Opcode::JumpIfIn });
    }
    holds.map_or_else(|| search_slowly(vm, at), |holds| decide_quickly(vm, at, holds))
}

#[inline(never)]
fn search_slowly(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (item, container) = (at.b(), at.c());
        if let Some(dict) = container.downcast_exact::<Dict>() {
            return decide(vm, at, dict.contains(vm, &item)?);
        } else if let Some(set) = container.downcast_exact::<Set>().filter(|_| item.kind() != Kind::SET) {
            return decide(vm, at, set.contains(vm, &item)?);
        } else if container.is_exact_list_or_tuple() {
            return decide(vm, at, sequence::find(vm, &container, &item, 0..usize::MAX)?.is_some());
        }
        match container.special(Special::Contains).filter(|method| method.kind() == Kind::FUNCTION) {
            Some(method) => {
                enter::enter_method(vm, at, &method, [&container, &item], OnReturn::Conclude, at.next())
            }
            None => decide(vm, at, vm.contains(&container, &item)?),
        }
    })
}
