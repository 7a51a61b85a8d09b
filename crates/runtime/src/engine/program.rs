//! A code object's register code, made when it first runs.

use std::cell::{Cell, OnceCell};
use std::ptr;

use vm_bytecode::{CodeFlags, Op};

use super::frame::Frame;
use super::fusion;
use super::instruction::{Instruction, Opcode};
use super::lower::lower;
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::value::Raw;
use crate::{Buf, Result, Trace, Vm, raise};

/// Registers are initialised this many at a time.
pub(super) const REGISTER_GROUP: usize = 4;

/// The stack can tell at a glance whether it has room for a frame of no more than this.
pub(super) const MAX_SMALL_FRAME_REGISTERS: usize = 128;

pub(super) struct Program {
    words: Buf<Cell<Instruction>>,
    origins: Buf<u32>,
    pub handler_targets: Buf<u32>,
    /// What a new frame's registers hold: the resident constants, and nothing elsewhere. `Raw::END` follows.
    template: Buf<Raw>,
    pub variable_count: usize,
    pub first_temporary: usize,
}

/// What a call needs to know, kept in the code object itself.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub start: *const Instruction,
    pub template: *const Raw,
    pub frame_size: u32,
    /// How many positional arguments fill all the parameters. `u32::MAX` if it takes more than that.
    pub arity: u32,
    /// `arity`, or `u32::MAX` if the frame is not small, or a call is better made by `Generator::create`.
    pub direct_arity: u32,
    /// For a generator that makes no cells, how many words there are up to and with its `ReturnGenerator`. Otherwise zero.
    pub generator_start: u8,
    /// How many parameters it has, if they are few and none gathers the rest.
    pub plain_parameters: Option<u8>,
    /// How many of them can only be given by position, and how many can be at all.
    pub positional_only: u8,
    pub positional: u8,
}

#[inline(always)]
pub(super) fn code_of(function: &Function) -> &Code {
    // SAFETY: the field always holds a code object, and only script code can replace it.
    unsafe { &*function.code.0.get().pointer().add(1).cast() }
}

pub(crate) struct LazyProgram {
    pub(super) entry: Cell<Entry>,
    program: OnceCell<Program>,
}

impl Default for LazyProgram {
    fn default() -> Self {
        let entry = Entry {
            start: ptr::null(),
            template: ptr::null(),
            frame_size: 0,
            arity: u32::MAX,
            direct_arity: u32::MAX,
            generator_start: 0,
            plain_parameters: None,
            positional_only: 0,
            positional: 0,
        };
        Self { entry: Cell::new(entry), program: OnceCell::new() }
    }
}

impl Trace for LazyProgram {}

impl Program {
    pub fn start(&self) -> *const Instruction {
        self.words.as_ptr().cast()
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
        if self.lazy.program.get().is_none() {
            self.lower(vm)?;
        }
        Ok(self.lazy.entry.get())
    }

    #[cold]
    fn lower(&self, vm: &Vm) -> Result<()> {
        let code = &*self.bytecode;
        let _scratch = vm.reserve(code.ops.len() * 96)?;
        let Some(mut lowered) = lower(code) else {
            raise!(vm, SYSTEM_ERROR, "'{}' needs more than 32767 variables and temporaries", code.name);
        };
        let (variable_count, mut template) = (code.variables.len(), Buf::new());
        let register_count = lowered.register_count.max(1).next_multiple_of(REGISTER_GROUP);
        template.resize(vm, register_count + 1, Raw::UNBOUND)?;
        template[register_count] = Raw::END;
        for (register, &constant) in template[variable_count..].iter_mut().zip(&lowered.resident_constants) {
            *register = self.constants[constant as usize].raw();
        }
        for (index, &opcode) in lowered.opcodes.iter().enumerate().rev() {
            let (Some(opcode), [word, later @ ..]) = (opcode, &mut lowered.words[index..]) else { continue };
            *word = word.refined(opcode);
            if let (Opcode::LoadCell | Opcode::Add | Opcode::Sub | Opcode::Mul, Some(next)) =
                (opcode, later.first())
            {
                word.opcode = fusion::paired(opcode, word, next);
            }
        }
        let program = Program {
            words: Buf::collect(vm, lowered.words.into_iter().map(Cell::new))?,
            origins: Buf::from_slice(vm, &lowered.origins)?,
            handler_targets: Buf::from_slice(vm, &lowered.handler_targets)?,
            template,
            variable_count,
            first_temporary: variable_count + lowered.resident_constants.len(),
        };
        let program = self.lazy.program.get_or_init(|| program);
        let is_simple =
            code.flags.has(CodeFlags::FUNCTION) && code.parameter_count() == code.positional_count as usize;
        let is_plain = code.flags.has(CodeFlags::FUNCTION)
            && code.parameter_count() == (code.positional_count + code.keyword_only_count) as usize
            && code.parameter_count() < 64;
        let arity = if is_simple { code.positional_count } else { u32::MAX };
        let generator_start = match code.ops[..] {
            [Op::ReturnGenerator, ..] => 1,
            [Op::CopyFreeVars, Op::ReturnGenerator, ..] => 2,
            _ => 0,
        };
        self.lazy.entry.set(Entry {
            start: program.start(),
            template: program.template.as_ptr(),
            frame_size: (size_of::<Frame>() + program.register_count() * size_of::<Raw>()) as u32,
            arity,
            direct_arity: if generator_start == 0 && program.register_count() <= MAX_SMALL_FRAME_REGISTERS {
                arity
            } else {
                u32::MAX
            },
            generator_start,
            plain_parameters: is_plain.then_some(code.parameter_count() as u8),
            positional_only: code.positional_only_count as u8,
            positional: code.positional_count as u8,
        });
        Ok(())
    }
}
