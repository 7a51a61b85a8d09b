//! The base of `pickle._Unpickler`, which joblib extends. It takes one opcode at a time, and shows its stack.

use std::mem::{swap, take};

use vm_runtime::{Buf, Bytes, List, Ref, Result, Trace, Value, Vm, builtin_type, methods};

use super::input::Input;
use super::machine::Machine;
use super::{SHARED, Unpickler, file_of};

builtin_type! {
    /// An unpickler whose every step can be overridden.
    EXTENSIBLE: Unpickler = "_pickle.ExtensibleUnpickler", flags(SUBCLASSABLE, DICT, WEAKREF),
        members(SHARED, METHODS);
}

/// The machine between two steps.
#[derive(Default, Trace)]
pub struct Suspended {
    stack: Option<Ref<List>>,
    marks: Buf<usize>,
    frame: Option<(Ref<Bytes>, usize)>,
}

fn with_machine<R>(
    this: &Ref<Unpickler>,
    vm: &Vm,
    work: impl FnOnce(&mut Machine) -> Result<R>,
) -> Result<R> {
    let (stack, mut input) = (Steps::stack(this, vm)?, Input::of_file(vm, file_of(vm, this)?)?);
    let Suspended { mut marks, frame, .. } = this.suspended.take();
    input.resume(frame.map_or_else(|| Bytes::new(vm, &[]).map(|empty| (empty, 0)), Ok)?);
    // A subclass may have taken off more than it put back.
    while marks.last().is_some_and(|&mark| mark > stack.len()) {
        marks.pop();
    }
    let mut machine = Machine::new(vm, this, Some(this.as_value()), input);
    (machine.stack, machine.marks) = (stack.items.take(), marks);
    let outcome = work(&mut machine);
    swap(&mut machine.stack, &mut stack.items.borrow_mut());
    let marks = take(&mut machine.marks);
    this.suspended.replace(Suspended { stack: Some(stack), marks, frame: Some(machine.input.suspend()) });
    outcome
}

struct Steps;

#[methods(METHODS for EXTENSIBLE)]
impl Steps {
    /// The values that have been read and not yet used.
    #[getter]
    fn stack(this: &Unpickler, vm: &Vm) -> Result<Ref<List>> {
        let stack = this.suspended.borrow().stack.clone().map_or_else(|| List::new(vm, Buf::new()), Ok)?;
        Ok(this.suspended.borrow_mut().stack.insert(stack).clone())
    }

    #[getter]
    fn proto(this: &Unpickler) -> u8 {
        this.protocol.get()
    }

    /// Gets ready for another pickle.
    fn _restart(this: &Unpickler) {
        this.protocol.set(0);
        this.suspended.take();
    }

    /// Reads an opcode.
    fn _opcode(this: &Ref<Unpickler>, vm: &Vm) -> Result<u8> {
        with_machine(this, vm, |machine| machine.input.opcode())
    }

    /// Does what an opcode stands for.
    fn _execute(this: &Ref<Unpickler>, vm: &Vm, opcode: i64) -> Result<()> {
        with_machine(this, vm, |machine| machine.execute(Some(opcode as u8)))
    }

    /// Takes off the value on top.
    fn _pop(this: &Ref<Unpickler>, vm: &Vm) -> Result<Value> {
        with_machine(this, vm, |machine| machine.pop())
    }

    /// Takes off the last mark, and returns what was above it.
    fn pop_mark(this: &Ref<Unpickler>, vm: &Vm) -> Result<Ref<List>> {
        with_machine(this, vm, |machine| machine.with_marked(|items| List::from_slice(vm, items)))
    }

    /// The next bytes of the pickle.
    fn read(this: &Ref<Unpickler>, vm: &Vm, count: i64) -> Result<Ref<Bytes>> {
        with_machine(this, vm, |machine| Bytes::new(vm, machine.input.take(count.max(0) as usize)?))
    }

    /// The next line of the pickle.
    fn readline(this: &Ref<Unpickler>, vm: &Vm) -> Result<Ref<Bytes>> {
        with_machine(this, vm, |machine| {
            let mut line = Buf::from_slice(vm, machine.input.line()?)?;
            line.push(vm, b'\n').and_then(|()| Bytes::new(vm, &line))
        })
    }
}
