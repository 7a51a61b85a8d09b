//! Finding the methods of a context manager.

use crate::types::callables::method::Method;
use crate::{Kind, Result, Special, Type, Value, Vm, raise};

/// In the order of the bytecode's `ContextMethod`, whose number `method` is.
const CONTEXT_METHODS: [[Special; 2]; 2] =
    [[Special::Enter, Special::Exit], [Special::AEnter, Special::AExit]];

#[inline(always)]
pub fn special(method: usize) -> Special {
    CONTEXT_METHODS.as_flattened()[method]
}

#[inline(always)]
pub fn bind(vm: &Vm, manager: &Value, method: usize) -> Result<Value> {
    let class = manager.class();
    match class.special(special(method)) {
        Some(found) if found.kind() == Kind::FUNCTION => Method::wrap(vm, &found, manager),
        Some(found) => vm.bind(&found, Some(manager), &class),
        None => not_a_manager(vm, &class, method),
    }
}

#[cold]
fn not_a_manager(vm: &Vm, class: &Type, method: usize) -> Result<Value> {
    let (is_async, name) = (method >= 2, special(method).name().handle());
    let [(this, _), (other, statement)] = {
        let kinds = [("", "with"), ("asynchronous ", "async with")];
        [kinds[usize::from(is_async)], kinds[usize::from(!is_async)]]
    };
    let fits_other =
        CONTEXT_METHODS[usize::from(!is_async)].iter().all(|&special| class.has_special(special));
    let hint = fits_other.then(|| {
        format!(" but it supports the {other}context manager protocol. Did you mean to use '{statement}'?")
    });
    let class = class.full_name(vm, true);
    raise!(
        vm,
        TYPE_ERROR,
        "'{class}' object does not support the {this}context manager protocol (missed {name} method){}",
        hint.unwrap_or_default()
    )
}
