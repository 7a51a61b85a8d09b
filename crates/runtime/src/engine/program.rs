//! A code object's register code, made when it first runs.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use vm_bytecode::{CodeFlags, Op};

use super::caches::check;
use super::frame::{Frame, secure_code_of};
use super::instruction::Instruction;
use super::isa::Opcode;
use super::lower::{Form, Lowered, lower};
use super::shared::SharedCode;
use super::watch::{self, Watching};
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::value::Raw;
use crate::{Buf, Error, Ref, Result, Trace, Tracer, Vm, error};

/// Registers are initialised this many at a time.
pub(super) const REGISTER_GROUP: usize = 4;

/// The stack can tell at a glance whether it has room for a frame of no more than this.
pub(super) const MAX_SMALL_FRAME_REGISTERS: usize = 128;

pub(super) struct Program {
    /// The last is the door, through which a call of watched code comes in.
    pub words: Buf<Cell<Instruction>>,
    origins: Buf<u32>,
    pub handler_targets: Buf<u32>,
    /// What a new frame's registers hold: the resident constants, and nothing elsewhere. `Raw::END` follows.
    template: Buf<Raw>,
    pub variables: Range<usize>,
    pub temporaries: Range<usize>,
    /// Where the temporaries of the code's watched form end.
    pub watched_end: usize,
}

/// What a call needs to know, kept in the code object itself.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub start: *const Instruction,
    pub template: *const Raw,
    /// With room for the registers of the code's watched form.
    pub frame_size: u32,
    /// How many positional arguments fill all the parameters. `u32::MAX` if it takes more than that.
    pub arity: u32,
    /// `arity`, or `u32::MAX` if the frame is not small, or a call is better made by `Generator::create`.
    pub direct_arity: u32,
    /// For a generator that makes no cells, how many words there are up to and with its `ReturnGenerator`. Otherwise zero.
    pub generator_start: u8,
    /// How many parameters it has before any `*args` and `**kwargs`, if they are few.
    pub named_parameters: Option<u8>,
    pub has_rest: bool,
    pub has_keywords: bool,
    /// How many of them can only be given by position, and how many can be at all.
    pub positional_only: u8,
    pub positional: u8,
}

/// A function's code. It is never empty, and the function's running frames borrow it.
pub(crate) struct CodeField(Cell<Raw>);

impl CodeField {
    pub fn new(code: Ref<Code>) -> Self {
        Self(Cell::new(crate::Value::from(code).into_raw()))
    }

    #[inline(always)]
    pub(super) fn raw(&self) -> Raw {
        self.0.get()
    }

    #[inline]
    pub fn get(&self) -> Ref<Code> {
        // SAFETY: it keeps a code object alive.
        unsafe { Ref::from_raw(self.raw().retain()) }
    }
}

impl Drop for CodeField {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: it owns one reference.
        unsafe { self.raw().release() }
    }
}

// SAFETY: it owns one reference. A cycle through it also passes through some attribute, which is what gets emptied.
unsafe impl Trace for CodeField {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        super::objects::lend(self.raw()).trace(tracer);
    }
}

impl Function {
    pub(crate) fn replace_code(&self, vm: &Vm, code: Ref<Code>) -> Result<()> {
        // Code that has never been lowered has no frames.
        if code_of(self).lazy.program.get().is_some() {
            secure_code_of(vm, self)?;
        }
        drop(CodeField(Cell::new(self.code.0.replace(crate::Value::from(code).into_raw()))));
        Ok(())
    }
}

#[inline(always)]
pub(super) fn code_of(function: &Function) -> &Code {
    // SAFETY: the field always holds a code object, and only script code can replace it.
    unsafe { &*function.code.raw().pointer().add(1).cast() }
}

pub(crate) struct LazyProgram {
    pub(super) entry: Cell<Entry>,
    pub(super) program: OnceCell<Program>,
    pub(super) watching: Watching,
    shared: Option<&'static SharedCode>,
}

impl LazyProgram {
    pub(crate) fn new(shared: Option<&'static SharedCode>) -> Self {
        let entry = Entry {
            start: ptr::null(),
            template: ptr::null(),
            frame_size: 0,
            arity: u32::MAX,
            direct_arity: u32::MAX,
            generator_start: 0,
            named_parameters: None,
            has_rest: false,
            has_keywords: false,
            positional_only: 0,
            positional: 0,
        };
        Self { entry: Cell::new(entry), program: OnceCell::new(), watching: Watching::default(), shared }
    }
}

// SAFETY: it owns the twin, which frames borrow and so is never unlinked. Its resident constants are borrowed from the
// code object.
unsafe impl Trace for LazyProgram {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        self.watching.twin().inspect(|twin| twin.trace(tracer));
    }
}

impl Program {
    pub fn start(&self) -> *const Instruction {
        self.words.as_ptr().cast()
    }

    pub fn door(&self) -> *const Instruction {
        self.start().wrapping_add(self.words.len() - 1)
    }

    pub fn register_count(&self) -> usize {
        self.template.len() - 1
    }

    /// The index of the stack instruction that `pc`, which points into this program, came from.
    #[inline(always)]
    pub fn origin(&self, pc: *const Instruction) -> usize {
        self.origins[(pc.addr() - self.start().addr()) / size_of::<Instruction>()] as usize
    }
}

impl Code {
    /// Only for code that a frame has been made for.
    #[inline(always)]
    pub(super) fn program(&self) -> &Program {
        // SAFETY: code is lowered before a frame is made for it.
        unsafe { self.lazy.program.get().unwrap_unchecked() }
    }

    #[inline]
    pub(super) fn entry(&self, vm: &Vm) -> Result<Entry> {
        if self.lazy.entry.get().start.is_null() {
            self.lower(vm)?;
        }
        Ok(self.lazy.entry.get())
    }

    /// What it has in common with other interpreters' code. The loop trusts that to be of this very bytecode.
    pub(crate) fn shared(&self) -> Option<&'static SharedCode> {
        self.lazy.shared.filter(|shared| Arc::ptr_eq(shared.bytecode(), &self.bytecode))
    }

    /// Lowers the bytecode, and pays for that.
    pub(super) fn lowered<'a>(&'a self, vm: &Vm, form: Form<'a>) -> Result<Lowered> {
        Ok(self.lowered_with_cost(vm, form)?.0)
    }

    fn shared_lowered(&self, vm: &Vm, shared: &'static SharedCode) -> Result<&'static Lowered> {
        if let Some((lowered, cost)) = shared.lowered.get().map(Box::as_ref) {
            return vm.charge(*cost).map(|()| lowered);
        }
        let made = self.lowered_with_cost(vm, Form::Plain)?;
        Ok(&shared.lowered.get_or_init(|| Box::new(made)).0)
    }

    fn lowered_with_cost<'a>(&'a self, vm: &Vm, form: Form<'a>) -> Result<(Lowered, usize)> {
        let code = &*self.bytecode;
        let _scratch = vm.reserve(code.ops.len() * 96)?;
        let (refusal, cost) = (Cell::new(None), Cell::new(0));
        let lowered = lower(code, form, &|ticks| {
            cost.update(|cost| cost + ticks);
            vm.charge(ticks).map_err(|error| refusal.set(Some(error))).is_ok()
        });
        let lowered = refusal
            .take()
            .map_or(Ok(lowered), Err)?
            .map_err(|defect| error!(vm, SYSTEM_ERROR, "'{}' cannot be run: {defect}", code.name))?;
        assert!(!check::is_on(vm) || lowered.is_well_formed(), "'{}' was lowered wrongly", code.name);
        Ok((lowered, cost.get()))
    }

    pub(super) fn make_program(&self, vm: &Vm, lowered: &Lowered) -> Result<Program> {
        let register_count = lowered.register_count().max(1).next_multiple_of(REGISTER_GROUP);
        let mut template = Buf::new();
        template.resize(vm, register_count + 1, Raw::UNBOUND)?;
        template[register_count] = Raw::END;
        for (register, &constant) in
            template[lowered.variables.end..].iter_mut().zip(&lowered.resident_constants)
        {
            *register = self.constants[constant as usize].raw();
        }
        let (door, len) = (Instruction::new(Opcode::Diverted), lowered.words.len() + 1);
        Ok(Program {
            words: Buf::of_exactly(
                vm,
                (0..len).map(|at| Cell::new(*lowered.words.get(at).unwrap_or(&door))),
            )?,
            origins: Buf::of_exactly(vm, (0..len).map(|at| *lowered.origins.get(at).unwrap_or(&0)))?,
            handler_targets: Buf::from_slice(vm, &lowered.handler_targets)?,
            template,
            variables: lowered.variables.clone(),
            temporaries: lowered.temporaries.clone(),
            watched_end: lowered.watched_end,
        })
    }

    #[cold]
    fn lower(&self, vm: &Vm) -> Result<()> {
        let code = &*self.bytecode;
        // Only `gc` can have shown a script the twin of other code.
        if self.lazy.program.get().is_some() {
            return Err(error!(vm, SYSTEM_ERROR, "this copy of '{}' is the tracer's own", code.name));
        }
        let lowered = match self.shared() {
            Some(shared) => self.shared_lowered(vm, shared)?,
            None => &self.lowered(vm, Form::Plain)?,
        };
        // The quick ways into a function write its parameters to the first registers.
        let is_direct = code.flags.has(CodeFlags::FUNCTION) && !lowered.is_wide;
        let room = lowered.register_count().max(lowered.watched_end).next_multiple_of(REGISTER_GROUP);
        let frame_size = size_of::<Frame>() + room * size_of::<Raw>();
        let frame_size = u32::try_from(frame_size).map_err(|_| Error::OUT_OF_MEMORY)?;
        let program = self.make_program(vm, lowered)?;
        let program = self.lazy.program.get_or_init(|| program);
        let is_simple = is_direct && code.parameter_count() == code.positional_count as usize;
        let named = code.positional_count + code.keyword_only_count;
        let arity = if is_simple { code.positional_count } else { u32::MAX };
        let generator_start = match code.ops[..] {
            _ if !is_direct => 0,
            [Op::ReturnGenerator, ..] => 1,
            [Op::CopyFreeVars, Op::ReturnGenerator, ..] => 2,
            _ => 0,
        };
        self.lazy.entry.set(Entry {
            start: program.start(),
            template: program.template.as_ptr(),
            frame_size,
            arity,
            direct_arity: if generator_start == 0 && room <= MAX_SMALL_FRAME_REGISTERS {
                arity
            } else {
                u32::MAX
            },
            generator_start,
            named_parameters: (is_direct && named < 64).then_some(named as u8),
            has_rest: code.flags.has(CodeFlags::REST),
            has_keywords: code.flags.has(CodeFlags::KEYWORDS),
            positional_only: code.positional_only_count as u8,
            positional: code.positional_count as u8,
        });
        watch::adopt(vm, self)
    }
}
