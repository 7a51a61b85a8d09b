//! What instructions mean, in safe code. The loop keeps only the fast paths of the commonest.

pub(crate) mod awaiting;
pub(super) mod binding;
pub(super) mod context;
mod matching;
pub(crate) mod names;
pub(crate) mod raising;
pub(crate) mod unpacking;
pub(super) mod variables;

use vm_bytecode::{Conversion, FunctionAttribute, Intrinsic, Op};

use super::FrameRef;
use crate::exceptions::{ASSERTION_ERROR, NOT_IMPLEMENTED_ERROR, STOP_ASYNC_ITERATION};
use crate::types::callables::function::Function;
use crate::types::containers::set::{SET, Set};
use crate::types::containers::slice::Slice;
use crate::types::support::exception::group;
use crate::{
    Buf, Dict, Error, IntoValue, List, Payload, Ref, Result, Special, Str, Tuple, Value, Vm, error, raise,
};

/// An operand whose type the compiler guarantees.
fn expect<'a, T: Payload>(vm: &Vm, operand: &'a Value) -> Result<&'a Ref<T>> {
    operand.downcast().ok_or_else(|| error!(vm, SYSTEM_ERROR, "an instruction expected a {}", T::NAME))
}

/// Runs one of the instructions that lowering leaves generic. `operands` are what it pops, deepest first.
#[inline(always)]
pub(super) fn execute(vm: &Vm, frame: FrameRef, op: &Op, operands: &[Value]) -> Result<Value> {
    // These come first, where they are spared the rest's large native frame.
    match (op, operands) {
        (Op::FormatWithSpec, [value, spec]) => vm.format(value, expect(vm, spec)?).into_value(vm),
        (Op::DeleteSubscr, [container, key]) => vm.del_item(container, key).into_value(vm),
        (Op::GetYieldFromIter, [source]) => awaiting::delegate(vm, source, frame.code().bytecode.flags),
        _ => execute_rest(vm, frame, *op, operands),
    }
}

#[inline(never)]
fn execute_rest(vm: &Vm, frame: FrameRef, op: Op, operands: &[Value]) -> Result<Value> {
    let name = |index: vm_bytecode::NameIndex| &frame.code().names[index.get()];
    match (op, operands) {
        (Op::LoadIntrinsic { which }, []) => intrinsic(vm, which),
        (Op::LoadBuildClass, []) => names::builtin(vm, frame, &crate::names::__build_class__)?
            .ok_or_else(|| error!(vm, NAME_ERROR, "__build_class__ not found")),
        (Op::LoadLocals, []) => Ok(names::namespace(frame)),
        (Op::DeleteName { name: index }, []) => {
            names::delete(vm, &names::namespace(frame), name(index)).into_value(vm)
        }
        (Op::DeleteGlobal { name: index }, []) => {
            names::delete(vm, frame.function().globals.as_value(), name(index)).into_value(vm)
        }
        (Op::DeleteDeref { variable }, []) => {
            names::with_cell(vm, frame, variable.get(), crate::Field::take).map(|_| Value::NONE)
        }
        (Op::LoadFromDictOrGlobal { name: index }, [mapping]) => {
            names::load(vm, frame, Some(mapping), name(index))
        }
        (Op::LoadFromDictOrDeref { variable }, [mapping]) => {
            let found = vm.try_get_item(mapping, frame.code().variables[variable.get()].as_value())?;
            found.map_or_else(|| names::with_cell(vm, frame, variable.get(), crate::Field::get), Ok)
        }
        (Op::SetupAnnotations, []) => {
            let (namespace, key) = (names::namespace(frame), crate::names::__annotations__);
            if vm.try_get_item(&namespace, key.as_value())?.is_none() {
                names::store(vm, &namespace, &key, Dict::new(vm)?.into())?;
            }
            Ok(Value::NONE)
        }

        (Op::DeleteAttr { name: index }, [object]) => vm.del_attr(object, name(index)).into_value(vm),
        (Op::BuildSlice, [start, stop, step]) => {
            Slice::new(vm, start.clone(), stop.clone(), step.clone()).into_value(vm)
        }
        (Op::BuildSet { .. }, items) => {
            let set = Set::new(vm, &SET)?;
            items.iter().try_for_each(|item| set.add(vm, item)).map(|()| set.into())
        }

        (Op::SetUpdate, [set, iterable]) => expect::<Set>(vm, set)?.update(vm, iterable).into_value(vm),

        (Op::DictUpdate, [_, mapping]) if !unpacking::is_mapping(vm, mapping)? => {
            raise!(vm, TYPE_ERROR, "'{}' object is not a mapping", mapping.type_name())
        }
        (Op::DictUpdate, [dict, mapping]) => expect::<Dict>(vm, dict)?.update(vm, mapping).into_value(vm),
        (Op::DictMerge, [callee, dict, mapping]) => {
            unpacking::merge_keywords(vm, callee, expect(vm, dict)?, mapping).into_value(vm)
        }
        (Op::ListToTuple, [list]) => Tuple::new(vm, expect::<List>(vm, list)?.items.take()).into_value(vm),
        (Op::UnpackEx { before, after }, [iterable]) => {
            unpacking::around_star(vm, iterable, before.get(), after.get()).map(Into::into)
        }
        (Op::ConvertValue { conversion: Conversion::Str }, [value]) => vm.str(value).into_value(vm),
        (Op::ConvertValue { conversion: Conversion::Repr }, [value]) => vm.repr(value).into_value(vm),
        (Op::ConvertValue { conversion: Conversion::Ascii }, [value]) => vm.ascii(value).into_value(vm),

        (Op::GetAiter, [iterable]) => awaiting::async_iterator(vm, iterable),
        (Op::GetAnext, [iterator]) => match iterator.special(Special::ANext) {
            Some(method) => vm.invoke(&method, [iterator]),
            None => raise!(
                vm,
                TYPE_ERROR,
                "'async for' requires an iterator with __anext__ method, got {}",
                iterator.type_name()
            ),
        },
        (Op::EndAsyncFor, [_, exception]) if exception.is_a(&STOP_ASYNC_ITERATION) => Ok(Value::NONE),
        (Op::EndAsyncFor, [_, exception]) | (Op::Reraise | Op::Propagate, [exception]) => {
            Err(Error::from(expect::<crate::Exception>(vm, exception)?.clone()))
        }

        (Op::CheckEgMatch, [exception, classes]) => {
            group::split_for_handler(vm, exception, classes).into_value(vm)
        }
        (Op::PrepReraiseStar, [original, raised]) => group::recombine(vm, original, &vm.collect(raised)?),
        (Op::ExitArguments, [exception]) => raising::exc_info(vm, exception.downcast()),

        (Op::ImportName { name: index }, [level, wanted]) => {
            crate::import::statement::name(vm, frame, name(index), wanted, level)
        }
        (Op::ImportFrom { name: index }, [module]) => crate::import::statement::from(vm, module, name(index)),
        (Op::ImportStar, [module]) => {
            crate::import::statement::star(vm, module, &names::namespace(frame)).into_value(vm)
        }
        (Op::PrintExpr, [value]) => vm.call_method(&vm.import("sys")?, "displayhook", [value]),

        (Op::MatchSequence { len, open }, [subject]) => {
            matching::sequence(vm, subject, len.get(), open).into_value(vm)
        }
        (Op::ItemFromEnd { distance }, [subject]) => {
            vm.get_item(subject, &vm.int(vm.len(subject)? as i64 - i64::from(distance.0))?)
        }
        (Op::MatchKeys, [subject, keys]) => {
            matching::values_for_keys(vm, subject, expect::<Tuple>(vm, keys)?).into_value(vm)
        }
        (Op::CopyDictWithoutKeys, [subject, keys]) => {
            matching::without_keys(vm, subject, expect::<Tuple>(vm, keys)?).into_value(vm)
        }
        (Op::MatchClass { positional }, [subject, class, keywords]) => {
            matching::class(vm, subject, class, positional.get(), expect::<Tuple>(vm, keywords)?)
                .into_value(vm)
        }
        _ => variables::access(vm, frame, op, operands),
    }
}

// The commonest of the generic instructions have opcodes of their own, which skip the search above.

pub(super) fn build_string(vm: &Vm, _: FrameRef, parts: &[Value]) -> Result<Value> {
    Str::concatenated(vm, parts.iter().filter_map(|part| Some(&**part.downcast::<Str>()?))).into_value(vm)
}

#[inline(always)]
pub(super) fn format_value(vm: &Vm, _: FrameRef, operands: &[Value]) -> Result<Value> {
    vm.format(&operands[0], &Str::empty()).into_value(vm)
}

#[inline(always)]
pub(super) fn build_map(vm: &Vm, _: FrameRef, items: &[Value]) -> Result<Value> {
    Dict::of_pairs(vm, items).map(Into::into)
}

#[inline(always)]
pub(super) fn map_add(vm: &Vm, _: FrameRef, operands: &[Value]) -> Result<Value> {
    expect::<Dict>(vm, &operands[0])?.set(vm, &operands[1], operands[2].clone()).into_value(vm)
}

#[inline(always)]
pub(super) fn set_add(vm: &Vm, _: FrameRef, operands: &[Value]) -> Result<Value> {
    expect::<Set>(vm, &operands[0])?.add(vm, &operands[1]).into_value(vm)
}

#[inline(always)]
pub(super) fn list_extend(vm: &Vm, _: FrameRef, operands: &[Value]) -> Result<Value> {
    if !operands[1].is_iterable() {
        raise!(vm, TYPE_ERROR, "Value after * must be an iterable, not {}", operands[1].type_name());
    }
    expect::<List>(vm, &operands[0])?.extend(vm, &operands[1]).into_value(vm)
}

#[inline(always)]
pub(super) fn raise(vm: &Vm, _: FrameRef, operands: &[Value]) -> Result<Value> {
    Err(raising::raise(vm, operands.first(), operands.get(1))?)
}

#[inline(always)]
pub(super) fn swap_handled(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    Ok(raising::set_handled(vm, frame, &operands[0]))
}

#[inline(always)]
pub(super) fn match_exception(vm: &Vm, _: FrameRef, operands: &[Value]) -> Result<Value> {
    raising::matches(vm, &operands[0], &operands[1]).into_value(vm)
}

#[inline(always)]
pub(super) fn make_function(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    let outer = frame.function();
    Function::with_builtins(vm, expect(vm, &operands[0])?, &outer.globals, outer.builtins.clone())
        .into_value(vm)
}

#[inline(always)]
pub(super) fn set_function_attribute(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    let function = expect::<Function>(vm, &operands[1])?;
    if let Op::SetFunctionAttribute { which } = frame.code().bytecode.ops[frame.position()] {
        let field = match which {
            FunctionAttribute::Defaults => &function.defaults,
            FunctionAttribute::KeywordDefaults => &function.keyword_defaults,
            FunctionAttribute::Annotate => &function.annotate,
            FunctionAttribute::Closure => &function.closure,
            FunctionAttribute::TypeParams => &function.type_params,
        };
        field.set(operands[0].clone());
    }
    Ok(function.to_value())
}

pub(super) fn unpack_and_gather(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    let mut items = match frame.code().bytecode.ops[frame.position()] {
        Op::UnpackEx { before, after } => {
            Buf::from_slice(vm, &unpacking::around_star(vm, &operands[0], before.get(), after.get())?)?
        }
        op => unpacking::exactly(vm, &operands[0], op.stack_effect().1 as usize)?,
    };
    items.reverse();
    Tuple::new(vm, items).into_value(vm)
}

fn intrinsic(vm: &Vm, which: Intrinsic) -> Result<Value> {
    let (module, name) = match which {
        Intrinsic::AssertionError => return Ok(ASSERTION_ERROR.to_value()),
        Intrinsic::NotImplementedError => return Ok(NOT_IMPLEMENTED_ERROR.to_value()),
        Intrinsic::Template => ("_template", "Template"),
        Intrinsic::Interpolation => ("_template", "Interpolation"),
        Intrinsic::TypeVar => ("_typing", "_make_type_var"),
        Intrinsic::TypeVarTuple => ("_typing", "_make_type_var_tuple"),
        Intrinsic::ParamSpec => ("_typing", "_make_param_spec"),
        Intrinsic::TypeAlias => ("_typing", "_make_type_alias"),
        Intrinsic::Generic => ("_typing", "_make_generic_base"),
    };
    vm.attr(&vm.import(module)?, name)
}
