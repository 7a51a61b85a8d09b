//! What a frame object holds, and all that it does with a frame that is still alive.
//!
//! The frame is never lent, since whoever borrowed it could run script code that ends it.

use std::cell::{Cell, RefCell};
use std::ptr;

use vm_bytecode::{Op, VariableKind};

use super::generator::Generator;
use super::{Frame, FrameRef};
use crate::engine::watch::{self, Progress};
use crate::tracing::FrameHook;
use crate::types::callables::cell;
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::types::support::frame::FRAME;
use crate::{Buf, Field, Payload, Ref, Result, Trace, Value, Vm};

#[derive(Trace)]
pub struct FrameObject {
    /// Null once the frame has ended.
    pub(super) link: Cell<*mut Frame>,
    pub function: Ref<Function>,
    pub code: Ref<Code>,
    /// For a module or class body, its locals unless they are the globals. For a function, the
    /// names added through `f_locals`.
    pub(crate) namespace: Field,
    pub(crate) hook: FrameHook,
    pub(in crate::engine) progress: Progress,
    /// What the frame had when it ended.
    variables: Buf<Field>,
    position: Cell<usize>,
    back: Field,
    /// Values overwritten through `f_locals`, which an instruction in progress may have on loan.
    displaced: RefCell<Buf<Value>>,
}

impl Payload for FrameObject {
    const NAME: &'static str = "frame";
}

/// Its variables go last first, as a running frame's do.
impl Drop for FrameObject {
    fn drop(&mut self) {
        self.variables.iter().rev().for_each(|variable| drop(variable.take()));
    }
}

impl FrameObject {
    pub(super) fn new(vm: &Vm, frame: FrameRef) -> Result<Ref<Self>> {
        // Made now, because a frame can end where allocation is not possible.
        let variables = Buf::of_exactly(vm, frame.code().variables.iter().map(|_| Field::empty()))?;
        vm.alloc_with(&FRAME, || Self {
            link: Cell::new(frame.pointer()),
            function: frame.function().clone(),
            code: frame.code().clone(),
            namespace: Field::empty(),
            hook: FrameHook::default(),
            progress: Progress::default(),
            variables,
            position: Cell::new(0),
            back: Field::empty(),
            displaced: RefCell::default(),
        })
    }

    pub(in crate::engine) fn frame(&self) -> Option<FrameRef<'_>> {
        // SAFETY: the link is null unless the frame is alive, and nothing here runs script code.
        unsafe { FrameRef::new(self.link.get()) }
    }

    /// Takes over from a frame that is ending.
    pub(super) fn inherit(&self, variables: &[Field], position: usize, back: Option<Value>) {
        self.variables.iter().zip(variables).for_each(|(kept, variable)| _ = kept.replace(variable.take()));
        if !matches!(self.code.bytecode.ops.get(position), Some(Op::Propagate)) {
            self.position.set(position);
        }
        self.back.replace(back);
    }

    /// Where the frame will seem to have ended, if the exception only passes through tidying code after this.
    pub(crate) fn note_raise(&self, position: usize) {
        self.position.set(position);
    }

    /// Runs `access` on the place where a variable's value is, which may be in a cell.
    fn with_variable<R>(&self, index: usize, access: impl FnOnce(&Field) -> R) -> R {
        let variable = &self.frame().map_or(&self.variables[..], FrameRef::variables)[index];
        match variable.get_as::<cell::Cell>() {
            Some(cell) if self.code.bytecode.variables[index].kind != VariableKind::Local => {
                access(&cell.contents)
            }
            _ => access(variable),
        }
    }

    pub(crate) fn variable(&self, index: usize) -> Option<Value> {
        self.with_variable(index, Field::get)
    }

    pub(crate) fn set_variable(&self, vm: &Vm, index: usize, value: Value) -> Result<()> {
        self.displaced.borrow_mut().reserve(vm, 1)?;
        watch::before_writing(vm, self, index)?;
        let old = self.with_variable(index, |place| place.replace(Some(value)));
        self.displaced.borrow_mut().extend(vm, old)
    }

    /// Drops the variables of a frame that has ended. Tells whether it has; one that has not keeps none here.
    pub(crate) fn clear_variables(&self) -> bool {
        self.variables.iter().for_each(|variable| _ = variable.take());
        self.link.get().is_null()
    }

    /// The index of the stack instruction in progress.
    pub fn position(&self) -> usize {
        let live = self.progress.jump.get().map(|target| target as usize);
        let live = live.or_else(|| self.frame().map(FrameRef::position));
        live.filter(|&index| self.code.bytecode.ops[index] != Op::Propagate).unwrap_or(self.position.get())
    }

    /// The nearest caller that scripts can see.
    pub(crate) fn caller(&self, vm: &Vm) -> Result<Option<Value>> {
        let Some(frame) = self.frame() else { return Ok(self.back.get()) };
        let caller = frame.chain(vm).skip(1).find(|it| !it.code().origin.is_hidden);
        caller.map(|caller| caller.object(vm).map(Into::into)).transpose()
    }

    pub(crate) fn generator(&self) -> Option<Ref<Generator>> {
        self.frame()?.generator()
    }

    /// Whether the frame lies in a generator that is waiting to be resumed.
    pub(crate) fn is_suspended(&self) -> bool {
        self.generator().is_some_and(|generator| generator.state() != super::generator::State::Running)
    }

    pub(super) fn cut_link(&self) {
        self.link.set(ptr::null_mut());
    }
}
