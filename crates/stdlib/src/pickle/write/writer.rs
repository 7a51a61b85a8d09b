//! The walk over an object's parts. What remains to be written waits on a stack of steps.

use vm_runtime::exceptions::RECURSION_ERROR;
use vm_runtime::{Buf, Error, Exception, Ref, Result, Str, Type, Value, Vm, format_str, raise};

use super::Pickler;
use super::containers::Container;
use super::output::Output;
use crate::pickle::op;

/// A level of nesting takes one to three steps. The limit is for a `__reduce__` that makes new objects for ever.
const MAX_STEPS: usize = 200_000;

/// What a pickler's class or attributes add.
#[derive(Default)]
pub struct Hooks {
    pub persistent_id: Option<Value>,
    pub reducer_override: Option<Value>,
    pub dispatch_table: Option<Value>,
    /// An extensible pickler, whose methods write each part and keep the memo.
    pub delegate: Option<Value>,
}

pub enum Step {
    Write(Value),
    /// Writes the second value, which is that part of the first.
    Part(Value, &'static str, Value),
    /// Waits while that part of the value is written, for the note on an error.
    Within(Value, &'static str),
    Opcodes(&'static [u8]),
    /// Writes a module's name, and that of something in it through which the value is reached.
    Name(Value, Ref<Str>, Ref<Str>),
    /// Remembers an object that has just been built.
    Settle(Value),
    Continue(Container),
}

pub struct Writer<'a> {
    pub vm: &'a Vm,
    pub pickler: &'a Pickler,
    pub hooks: Hooks,
    pub protocol: u8,
    pub out: Output<'a>,
    steps: Buf<Step>,
    /// `copyreg.dispatch_table`, once it has been needed.
    reducers: Option<Value>,
    /// The latest classes whose instances were found to be plain.
    pub plain_classes: [Option<Ref<Type>>; 8],
}

/// The name of a value's type, for a message.
pub fn kind(vm: &Vm, value: &Value) -> String {
    value.class().full_name(vm, true)
}

impl<'a> Writer<'a> {
    pub fn new(vm: &'a Vm, pickler: &'a Pickler, hooks: Hooks) -> Self {
        let protocol = pickler.protocol.get();
        let out = Output::new(vm, pickler.write.get());
        Self {
            vm,
            pickler,
            hooks,
            protocol,
            out,
            steps: Buf::new(),
            reducers: None,
            plain_classes: <_>::default(),
        }
    }

    /// Gives the pickle, unless it went to a file.
    pub fn dump(&mut self, object: &Value) -> Result<Buf<u8>> {
        self.out.begin_pickle(self.protocol)?;
        self.complete(|writer| writer.begin(object))?;
        self.out.byte(op::STOP)?;
        self.out.finish()
    }

    /// Takes the steps that `start` leaves.
    pub fn complete(&mut self, start: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        start(self).and_then(|()| self.walk()).map_err(|error| self.explained(error))
    }

    fn walk(&mut self) -> Result<()> {
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Write(value) => self.begin(&value)?,
                Step::Part(owner, role, value) => {
                    self.later(Step::Within(owner, role))?;
                    self.begin(&value)?;
                }
                Step::Within(..) => {}
                Step::Name(object, module, name) => self.plain_name(&object, &module, &name)?,
                Step::Opcodes(opcodes) => self.out.bytes(opcodes)?,
                Step::Settle(object) => self.settle(&object)?,
                Step::Continue(container) if self.hooks.delegate.is_some() => {
                    self.delegate_items(container)?
                }
                Step::Continue(container) => self.fill(container, 0)?,
            }
        }
        Ok(())
    }

    fn settle(&mut self, object: &Value) -> Result<()> {
        match self.number_of(object)? {
            // One of its own arguments led back to it, and that copy is the one to keep.
            Some(number) => self.out.byte(op::POP).and_then(|()| self.recall(number)),
            None => self.remember(object),
        }
    }

    /// Whether script code must see every value, even one that has no parts.
    pub fn is_watched(&self) -> bool {
        self.hooks.persistent_id.is_some() || self.hooks.delegate.is_some()
    }

    /// Adds a step, which is taken before those that already wait.
    #[inline]
    pub fn later(&mut self, step: Step) -> Result<()> {
        if self.steps.len() < MAX_STEPS {
            self.steps.push(self.vm, step)
        } else if self.pickler.fast.get() != 0 {
            self.steps.clear();
            raise!(self.vm, VALUE_ERROR, "fast mode: can't pickle cyclic objects")
        } else {
            raise!(self.vm, RECURSION_ERROR, "maximum recursion depth exceeded while pickling an object")
        }
    }

    /// How many steps wait.
    pub fn waiting(&self) -> usize {
        self.steps.len()
    }

    /// Adds a step that is taken after those which came since `waiting` gave `height`.
    #[inline(never)]
    pub fn later_than(&mut self, height: usize, step: Step) -> Result<()> {
        self.steps.insert(self.vm, height, step)
    }

    /// Adds steps that are to be taken in the order given.
    pub fn then<const N: usize>(&mut self, steps: [Step; N]) -> Result<()> {
        steps.into_iter().rev().try_for_each(|step| self.later(step))
    }

    /// Writes a value, or as much of it as comes before its parts.
    pub fn begin(&mut self, value: &Value) -> Result<()> {
        let vm = self.vm;
        if self.hooks.delegate.is_some() {
            return self.delegate("save", [value]);
        }
        match self.hooks.persistent_id.as_ref().map(|hook| vm.call(hook, [value])).transpose()? {
            Some(key) if key.is_none() => self.begin_itself(value),
            None => self.begin_itself(value),
            Some(key) if self.protocol == 0 => self.textual_key(&key),
            Some(key) => self.later(Step::Opcodes(&[op::BINPERSID])).and_then(|()| self.begin_itself(&key)),
        }
    }

    /// The same, without asking any hook whether something stands for it.
    pub fn begin_itself(&mut self, value: &Value) -> Result<()> {
        if self.atom(value)? { Ok(()) } else { self.compound(value) }
    }

    #[inline(always)]
    pub fn number_of(&self, object: &Value) -> Result<Option<usize>> {
        match &self.hooks.delegate {
            None => Ok(self.pickler.memo.borrow().find(object).ok()),
            Some(owner) => super::extensible::number_of(self.vm, owner, object),
        }
    }

    /// Gives the object that is on top of the reader's stack the next number.
    #[inline]
    pub fn remember(&mut self, object: &Value) -> Result<()> {
        if self.hooks.delegate.is_some() {
            return self.delegate("memoize", [object]);
        } else if self.pickler.fast.get() != 0 {
            return Ok(());
        }
        let number = self.pickler.memo.borrow().len();
        self.pickler.memo.borrow_mut().set(self.vm, object, number)?;
        self.assign(number)
    }

    #[inline]
    pub fn assign(&mut self, number: usize) -> Result<()> {
        match self.protocol {
            4.. => self.out.byte(op::MEMOIZE),
            _ => self.numbered([op::PUT, op::BINPUT, op::LONG_BINPUT], number),
        }
    }

    #[inline]
    pub fn recall(&mut self, number: usize) -> Result<()> {
        if self.protocol > 0 && number < 0x100 {
            return self.out.number::<1>(op::BINGET, number as u64);
        }
        self.numbered([op::GET, op::BINGET, op::LONG_BINGET], number)
    }

    fn numbered(&mut self, [textual, short, long]: [u8; 3], number: usize) -> Result<()> {
        match number {
            _ if self.protocol == 0 => self.out.line(textual, number.to_string().as_bytes()),
            ..0x100 => self.out.number::<1>(short, number as u64),
            0x100..=0xFFFF_FFFF => self.out.number::<4>(long, number as u64),
            _ => crate::pickle::refuse!(self.vm, "memo id too large for LONG_BINGET"),
        }
    }

    /// The function that is registered for a class in place of its `__reduce__`.
    pub fn reducer_for(&mut self, class: &Value) -> Result<Option<Value>> {
        let vm = self.vm;
        let table = match (&self.hooks.dispatch_table, &mut self.reducers) {
            (Some(table), _) => table,
            (_, Some(table)) => table,
            (_, unknown) => unknown.insert(vm.attr(&vm.import("copyreg")?, "dispatch_table")?),
        };
        vm.try_get_item(table, class)
    }

    /// Adds notes that say where in the data an error arose, from the inside out.
    #[cold]
    fn explained(&self, error: Error) -> Error {
        let vm = self.vm;
        let Some(exception) = error.exception().filter(|_| !error.matches(&RECURSION_ERROR)) else {
            return error;
        };
        let note = |step: &Step| -> Result<Option<Ref<Str>>> {
            let (owner, place) = match step {
                Step::Within(owner, role) => (owner, Some(Str::new(vm, *role)?)),
                Step::Continue(container) => (&container.owner, container.place(vm)?),
                _ => return Ok(None),
            };
            place.map(|place| format_str!(vm, "when serializing {} {place}", kind(vm, owner))).transpose()
        };
        let noted = self.steps.iter().rev().try_for_each(|step| {
            vm.charge(1)?;
            note(step)?.map_or(Ok(()), |note| Exception::add_note(exception, vm, &note))
        });
        noted.err().filter(|failure| failure.is(&Error::HALT)).unwrap_or(error)
    }
}
