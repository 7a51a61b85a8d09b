//! Handlers for the methods that are not looked for in the object: those of `super`, and of a context manager.

use vm_bytecode::Op;

use super::arithmetic::finish;
use super::call_function::enter_directly;
use crate::engine::caches::check;
use crate::engine::cursor::{Cache, Cursor};
use crate::engine::frame::OnReturn;
use crate::engine::generic::context;
use crate::engine::instruction::flag;
use crate::engine::isa::Opcode;
use crate::engine::objects::{class_of, lend};
use crate::protocol::call::invoke_slot;
use crate::types::callables::sup::SUPER;
use crate::{Kind, Ref, Str, Type, Value, Vm};

/// A method that is called at once, as `__enter__` is, is never bound.
#[inline(never)]
pub fn get_context_method(vm: &Vm, at: Cursor) -> Cursor {
    let (manager, which, call) = (at.b(), usize::from(at.instruction().y), at.next());
    let is_called = call.instruction().general() == Opcode::Call
        && (call.instruction().b, call.instruction().c) == (at.instruction().a, 0)
        && call.has(flag::CONSUMES_B);
    if is_called {
        let method = lend(class_of(&manager).lookups.raw_special(context::special(which)));
        if let Some(entered) = enter_directly(vm, call, &method, [&manager], OnReturn::Deliver, call.next()) {
            at.consume();
            return entered;
        }
        call.save(vm);
        if let Some(result) = invoke_slot(vm, &method, [&manager]) {
            at.consume();
            return call.after_native(vm, result, call.next());
        }
    }
    at.slowly(vm, || Ok(finish(at, context::bind(vm, &manager, which)?)))
}

#[inline(never)]
pub fn get_super_method(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (frame, list) = (at.frame_ref(), at.list(3));
        let [callee, class, instance] = [0, 1, 2].map(|index| at.listed(list[index]));
        let Op::LoadSuperMethod { name, implicit } = frame.code().bytecode.ops[frame.position()] else {
            return Ok(at.skip(2));
        };
        let name = &frame.code().names[name.get()];
        let is_builtin = callee.is(SUPER.as_value());
        let method = is_builtin.then(|| super_method(vm, at, &class, &instance, name)).flatten();
        let (attribute, receiver) = match method {
            Some(method) => (method, Some(Value::clone(&instance))),
            None if implicit && !is_builtin => (vm.get_attr(&vm.call(&callee, [])?, name)?, None),
            None => (vm.get_attr(&vm.call(&callee, [&class, &instance])?, name)?, None),
        };
        at.consume_listed(list);
        at.deliver(attribute);
        drop(match receiver {
            Some(receiver) => at.replace(at.instruction().b, receiver),
            None => at.take(at.instruction().b),
        });
        Ok(at.skip(2))
    })
}

/// The plain method that `super(class, instance).name` binds, if it is one.
fn super_method(vm: &Vm, at: Cursor, class: &Value, instance: &Value, name: &Ref<Str>) -> Option<Value> {
    let (class, actual) = (class.downcast::<Type>()?, instance.class());
    // Versions of classes are small numbers, so two fit in the key.
    let halves = [class, &actual]
        .map(|class| u32::try_from(class.lookups.version()).ok().filter(|_| !class.is_builtin()));
    let key = halves[0]
        .zip(halves[1])
        .map(|(high, low)| (high as usize) << 32 | low as usize)
        .filter(|&key| key != usize::MAX);
    if key == Some(at.cache().key) {
        check::hit(vm, name, || {
            actual.search_after(vm, Some(class), name).is_some_and(|it| it.is(&at.cache().value()))
        });
        return Some(Value::clone(&at.cache().value()));
    }
    let method = actual
        .lookup_after(vm, class, name)
        .filter(|method| method.is_plain_method() && instance.kind() != Kind::TYPE)?;
    key.inspect(|&key| at.refill(Cache { key, data: method.raw().pointer().cast_const().cast() }));
    Some(method)
}
