//! Audit hooks. They hear the events that scripts announce; the interpreter announces none of its work.

use std::cell::RefCell;

use crate::exceptions::EXCEPTION;
use crate::{Buf, Payload, Ref, Result, Str, Trace, Tuple, Value, Vm, builtin_type, methods};

builtin_type! {
    LISTENERS: Listeners = "audit_hooks";
}

#[derive(Default, Trace)]
struct Listeners(RefCell<Buf<Value>>);

impl Payload for Listeners {
    const NAME: &'static str = "audit_hooks";
}

#[methods(AUDITING for "sys")]
impl Listeners {
    /// Announces an event to the audit hooks.
    fn audit(vm: &Vm, event: &Ref<Str>, args: &[Value]) -> Result<()> {
        let Some(listeners) = vm.existing_state::<Self>() else { return Ok(()) };
        let (hooks, args) = (Buf::from_slice(vm, &listeners.0.borrow())?, Tuple::from_slice(vm, args)?);
        hooks.iter().try_for_each(|hook| vm.call(hook, [event.as_value(), args.as_value()]).map(drop))
    }

    /// Adds an audit hook, unless one that is there already objects.
    #[signature("(hook)")]
    fn addaudithook(vm: &Vm, hook: &Value) -> Result<()> {
        if let Err(error) = Self::audit(vm, &Str::new(vm, "sys.addaudithook")?, &[]) {
            return if error.matches(&EXCEPTION) { Ok(()) } else { Err(error) };
        }
        vm.state(|| vm.alloc(&LISTENERS, Self::default()))?.0.borrow_mut().push(vm, hook.clone())
    }
}
