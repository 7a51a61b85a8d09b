//! Changes to the library's state that a `with` block takes back at its end.
//!
//! A halt runs no `__exit__`. Without this, one inside `redirect_stdout` would cost the host all later output.

use std::cell::RefCell;

use crate::{Buf, Payload, Result, Trace, Value, Vm, builtin_type};

/// Puts something back, given what was saved. No script code can run in it.
pub type Restore = fn(&Vm, &[Value; 3]) -> Result<()>;

builtin_type! {
    CHANGES: Changes = "changes_to_undo";
}

#[derive(Trace)]
struct Change {
    owner: Value,
    #[untraced]
    restore: Restore,
    saved: [Value; 3],
}

#[derive(Default, Trace)]
struct Changes(RefCell<Buf<Change>>);

impl Payload for Changes {
    const NAME: &'static str = "changes_to_undo";
}

/// Has `restore` called if there is a halt before `owner` calls `forget`.
pub fn note(vm: &Vm, owner: &Value, restore: Restore, saved: [Value; 3]) -> Result<()> {
    let changes = vm.state(|| vm.alloc(&CHANGES, Changes::default()))?;
    changes.0.borrow_mut().push(vm, Change { owner: owner.clone(), restore, saved })
}

/// Takes back the latest `note` by `owner`.
pub fn forget(vm: &Vm, owner: &Value) -> Result<()> {
    let Some(changes) = vm.existing_state::<Changes>() else { return Ok(()) };
    let mut changes = changes.0.borrow_mut();
    let place = changes.iter().rposition(|change| change.owner.is(owner));
    let searched = changes.len() - place.unwrap_or(0);
    place.and_then(|place| changes.remove(place));
    drop(changes);
    vm.charge(searched / 8)
}

pub(super) fn restore_all(vm: &Vm) {
    for change in vm.existing_state::<Changes>().map(|it| it.0.take()).unwrap_or_default().iter().rev() {
        _ = (change.restore)(vm, &change.saved);
    }
}
