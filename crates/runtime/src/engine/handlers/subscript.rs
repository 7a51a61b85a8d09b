//! Handlers for subscripts.

use super::arithmetic::finish;
use super::call_function;
use super::operands::Operands;
use crate::engine::cursor::Cursor;
use crate::engine::frame::{OnReturn, enter};
use crate::engine::instruction::flag;
use crate::engine::isa::Opcode;
use crate::engine::objects::{Lent, change_items, counted, exactly, header_of, items_of, lend};
use crate::types::containers::dict::DICT;
use crate::types::containers::list::LIST;
use crate::types::containers::slice::position;
use crate::types::containers::tuple::TUPLE;
use crate::value::Raw;
use crate::{Args, Bytes, Dict, Kind, List, Native, Ref, Special, Str, Tuple, Value, Vm};

#[inline(always)]
fn item(items: &[Value], index: &Value) -> Option<Raw> {
    Some(items[position(index.as_small_int()?, items.len())?].raw())
}

#[inline(always)]
pub fn peek_list(_: &Vm, at: Operands) -> Option<Raw> {
    item(items_of(exactly::<List>(&at.b(), &LIST)?)?, &at.c())
}

#[inline(always)]
pub fn peek_tuple(_: &Vm, at: Operands) -> Option<Raw> {
    item(exactly::<Tuple>(&at.b(), &TUPLE)?, &at.c())
}

/// Stores the item that `peek` finds. Its container may be a temporary.
#[inline(always)]
pub fn get_with(vm: &Vm, at: Operands, peek: impl FnOnce(&Vm, Operands) -> Option<Raw>) -> Option<Cursor> {
    at.store_consuming_b(vm, Value::clone(&lend(peek(vm, at)?)));
    Some(at.next())
}

/// A dict whose class has `dict`'s own method.
#[inline(always)]
pub fn plain_dict(container: &Value, special: Special) -> Option<&Dict> {
    counted::<Dict>(container).filter(|_| container.inherits(special, &DICT))
}

/// For a constant key, which is expected at the position `y`, as it is in each of a list of records.
#[inline(always)]
pub fn get_from_record(vm: &Vm, at: Operands) -> Option<Cursor> {
    let value = exactly::<Dict>(&at.b(), &DICT)?.get_at(at.instruction().y.into(), &at.c())?;
    at.store_consuming_b(vm, value);
    Some(at.next())
}

/// Has the instruction expect its key where this dict has it, or else stop expecting it anywhere.
#[inline(never)]
pub fn get_from_other_record(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key) = (at.b(), at.c());
    let position = exactly::<Dict>(&container, &DICT).zip(vm.simple_hash(&key)).and_then(|(dict, hash)| {
        let position = dict.with_evident(&key, hash, |found| u16::try_from(found?.0).ok())??;
        dict.get_at(position.into(), &key).map(|_| position)
    });
    match position {
        Some(position) => {
            at.edit(|word| word.y = position);
            at
        }
        None => at.becoming(Opcode::GetDictItem),
    }
}

#[inline(never)]
pub fn get_from_dict(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key) = (at.b(), at.c());
    if let Some(dict) = plain_dict(&container, Special::GetItem)
        && let Some(hash) = vm.simple_hash(&key)
        && let Some(Some(value)) = dict.with_evident(&key, hash, |found| Some(found?.1.clone()))
    {
        at.release_c(vm);
        at.store_consuming_b(vm, value);
        return at.next();
    }
    search_dict(vm, at)
}

#[inline(never)]
fn search_dict(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key) = (at.b(), at.c());
    let Some(dict) = plain_dict(&container, Special::GetItem) else { return get_any(vm, at) };
    at.slowly(vm, || {
        let value = match dict.get(vm, &key)? {
            Some(value) => value,
            None => Dict::missing(vm, &container, &key)?,
        };
        Ok(finish(at, value))
    })
}

/// The special method of a built-in type's instance, which needs no checks.
#[inline(always)]
fn native_slot<'a>(container: &Value, special: Special) -> Option<&'a Native> {
    let header = header_of(container).filter(|header| !header.class.get().is_counted())?;
    let slot = header.class().lookups.raw_special(special);
    // SAFETY: a built-in type's slots are empty or hold immortal natives.
    (slot != Raw::UNBOUND).then(|| unsafe { slot.payload() })
}

#[inline(always)]
fn call_slot<const N: usize>(vm: &Vm, at: Cursor, special: Special, args: [&Value; N]) -> Option<Cursor> {
    // The core types have better ways.
    let native = native_slot(args[0], special).filter(|_| args[0].kind() == Kind::OTHER)?;
    at.save(vm);
    let result = Value::as_slice(args, |args| (native.function)(vm, native, Args::new(args)));
    at.consume();
    Some(at.after_native(vm, result, at.next()))
}

#[inline(always)]
pub fn get_natively(vm: &Vm, at: Cursor) -> Option<Cursor> {
    call_slot(vm, at, Special::GetItem, [&at.b(), &at.c()])
}

/// An item of ASCII text or of `bytes`, neither of which is counted.
#[inline(always)]
fn peek_string(at: Cursor) -> Option<Value> {
    let (container, index) = (at.b(), at.c().as_small_int()?);
    if let Some(text) = container.exact_str() {
        return text
            .is_ascii()
            .then_some(Str::latin1(text.as_bytes()[position(index, text.as_bytes().len())?]).into());
    }
    let bytes = container.downcast_exact::<Bytes>()?;
    Some(Value::from_i32(bytes[position(index, bytes.len())?].into()))
}

#[inline(always)]
pub fn get_from_string(vm: &Vm, at: Cursor) -> Cursor {
    let Some(item) = peek_string(at) else { return get_any(vm, at) };
    at.store_consuming_b(vm, item);
    at.next()
}

/// The text and the position in it, if the operands are such.
#[inline(always)]
fn place_in_text<'a>(container: &'a Value, key: &Value) -> Option<(&'a Ref<Str>, usize)> {
    let text = container.exact_str()?;
    Some((text, position(key.as_small_int()?, text.char_count())?))
}

/// For text that is not all ASCII.
#[inline(never)]
pub fn get_character(vm: &Vm, at: Cursor) -> Cursor {
    let container = at.b();
    let Some((text, position)) = place_in_text(&container, &at.c()).filter(|(text, _)| !text.is_ascii())
    else {
        return get_any(vm, at);
    };
    match text.indexed_offset(position).and_then(|offset| text.as_bytes().get(offset)) {
        Some(&byte @ ..0x80) => {
            at.store_consuming_b(vm, Str::latin1(byte).into());
            at.next()
        }
        _ => get_other_character(vm, at, text, position),
    }
}

#[inline(never)]
fn get_other_character(vm: &Vm, at: Cursor, text: &Ref<Str>, position: usize) -> Cursor {
    at.slowly(vm, || Ok(finish(at, text.char_at(vm, position)?.into())))
}

#[inline(never)]
pub fn get_any(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key) = (at.b(), at.c());
    if let Some(header) = header_of(&container)
        && let Some(entered) = call_function::enter_special(
            vm,
            at,
            header,
            Special::GetItem,
            [&container, &key],
            OnReturn::Deliver,
        )
    {
        at.consume();
        return entered;
    }
    get_slowly(vm, at)
}

#[inline(never)]
fn get_slowly(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key) = (at.b(), at.c());
    // Each of these comes back here only if it does not apply, so it is run next only if it does.
    if peek_list(vm, at.into()).is_some() {
        return at.becoming(Opcode::GetListItem);
    } else if peek_tuple(vm, at.into()).is_some() {
        return at.becoming(Opcode::GetTupleItem);
    } else if peek_string(at).is_some() {
        return at.becoming(Opcode::GetStringItem);
    } else if place_in_text(&container, &key).is_some() {
        return at.becoming(Opcode::GetCharacter);
    } else if plain_dict(&container, Special::GetItem).is_some() {
        let program = at.frame_ref().code().program();
        let is_constant =
            (program.variables.end..program.temporaries.start).contains(&at.instruction().c.into());
        return at.becoming(if is_constant { Opcode::GetRecordItem } else { Opcode::GetDictItem });
    } else if container.kind() == Kind::OTHER && native_slot(&container, Special::GetItem).is_some() {
        return at.becoming(Opcode::GetNativeItem);
    }
    at.becoming(Opcode::GetItem).slowly(vm, || match container.special(Special::GetItem) {
        Some(method) => enter::delegate_to_method(vm, at, &method, [&container, &key], at.next()),
        None => Ok(finish(at, vm.get_item(&container, &key)?)),
    })
}

#[inline(always)]
fn stored_value(at: Cursor) -> Lent {
    lend(at.get(at.instruction().a))
}

#[inline(always)]
pub fn set_in_list(vm: &Vm, at: Operands) -> Option<Cursor> {
    let (container, index) = (at.b(), at.c().as_small_int()?);
    let old = change_items(
        exactly::<List>(&container, &LIST)?,
        #[inline(always)]
        |items| {
            let position = position(index, items.len())?;
            Some(std::mem::replace(
                &mut items[position],
                at.own(at.instruction().a, at.has(flag::CONSUMES_A)),
            ))
        },
    )?;
    at.release(vm, old);
    at.release_b(vm);
    Some(at.next())
}

#[inline(never)]
pub fn set_in_dict(vm: &Vm, at: Cursor) -> Cursor {
    let container = at.b();
    let Some(dict) = plain_dict(&container, Special::SetItem) else { return set_any(vm, at) };
    at.slowly(vm, || {
        dict.set_inline(vm, &at.c(), Value::clone(&stored_value(at)))?;
        at.consume();
        Ok(at.next())
    })
}

#[inline(always)]
pub fn set_natively(vm: &Vm, at: Cursor) -> Option<Cursor> {
    call_slot(vm, at, Special::SetItem, [&at.b(), &at.c(), &stored_value(at)])
}

#[inline(never)]
pub fn set_any(vm: &Vm, at: Cursor) -> Cursor {
    let (container, key, value) = (at.b(), at.c(), stored_value(at));
    at.becoming(match container.kind() {
        Kind::LIST if container.is_exactly(&LIST) => Opcode::SetListItem,
        Kind::DICT if plain_dict(&container, Special::SetItem).is_some() => Opcode::SetDictItem,
        Kind::OTHER if native_slot(&container, Special::SetItem).is_some() => Opcode::SetNativeItem,
        _ => Opcode::SetItem,
    });
    at.slowly(vm, || {
        if let Some(method) = container.special(Special::SetItem) {
            return enter::delegate_to_method(vm, at, &method, [&container, &key, &value], at.next());
        }
        vm.set_item(&container, &key, &value)?;
        at.consume();
        Ok(at.next())
    })
}
