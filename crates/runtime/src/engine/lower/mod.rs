//! Lowers stack bytecode to register code, at a code object's first run.
//!
//! A frame's registers are the code's variables, then its resident constants, then temporaries. Code with more
//! variables than an instruction can name is *wide*: its temporaries come first, and generic instructions reach its
//! variables.

mod analysis;
mod finishing;
mod listing;
mod stack;
mod watching;

use std::collections::HashMap;
use std::ops::Range;

use vm_bytecode::{Code, Count, Defect, Label, Op};

use super::instruction::{CONSUMED, Instruction, LIST_START, Register, flag};
use crate::engine::isa::Opcode;
use analysis::Arrival;
pub(crate) use listing::registers;
use stack::Operand;
pub(super) use watching::{Boundary, Form};

/// Code whose variables and stack come to more than this is wide.
const MAX_NARROW: usize = 30_000;

pub(super) struct Lowered {
    pub words: Vec<Instruction>,
    /// For each word, the stack instruction that it came from.
    pub origins: Vec<u32>,
    /// For each entry of the exception table, the word that its handler starts at.
    pub handler_targets: Vec<u32>,
    /// For each stack instruction, the word that it starts at.
    pub starts: Vec<u32>,
    /// Which constants follow the variables.
    pub resident_constants: Vec<u32>,
    pub variables: Range<usize>,
    pub temporaries: Range<usize>,
    /// Where the temporaries of the code's watched form end.
    pub watched_end: usize,
    pub is_wide: bool,
}

impl Lowered {
    pub fn register_count(&self) -> usize {
        self.variables.end.max(self.temporaries.end)
    }
}

struct Lowering<'a> {
    code: &'a Code,
    form: Form<'a>,
    arrivals: Vec<Option<Arrival>>,
    out: Lowered,
    /// The stack instruction being lowered, and the next that has not been fused into it.
    index: usize,
    next: usize,
    first_temporary: usize,
    stack: Vec<usize>,
    /// How many entries at the bottom of the stack are known to be settled.
    settled: usize,
    /// For each register, how many entries name it.
    uses: Vec<u32>,
    /// The deepest that the stack would be if nothing were fused.
    deepest: usize,
    jumps: Vec<(usize, Label)>,
    /// For each `ForIter`, its `Loop` and the word where its body starts.
    loops: HashMap<usize, (Instruction, usize), foldhash::fast::FixedState>,
}

const USUAL_DEPTH: usize = 16;
const MAX_DEPTH: u32 = 32_000;
const UNPAID: Defect = Defect("it takes too long to lower");
const TOO_DEEP: Defect = Defect("an expression has more than 32,000 values pending at once");

/// The loop trusts the result, so the code is verified here, wherever it came from.
/// `pay` is asked for ticks as the work goes on, and false stops it.
pub(super) fn lower<'a>(
    code: &'a Code,
    form: Form<'a>,
    pay: &dyn Fn(usize) -> bool,
) -> Result<Lowered, Defect> {
    vm_bytecode::verify_one(code)?;
    let is_wide = code.variables.len() + code.stack_size as usize > MAX_NARROW;
    let resident_constants = if is_wide { Vec::new() } else { analysis::resident_constants(code) };
    let first_temporary = if is_wide { 0 } else { code.variables.len() + resident_constants.len() };
    let mut uses = Vec::with_capacity(first_temporary + USUAL_DEPTH);
    uses.resize(first_temporary, 0);
    let mut lowering = Lowering {
        code,
        form,
        arrivals: analysis::arrivals(code, pay).ok_or(UNPAID)?,
        out: Lowered {
            words: Vec::with_capacity(code.ops.len() * 3 / 2),
            origins: Vec::with_capacity(code.ops.len() * 3 / 2),
            handler_targets: Vec::new(),
            starts: vec![0; code.ops.len()],
            resident_constants,
            variables: 0..code.variables.len(),
            temporaries: 0..0,
            watched_end: 0,
            is_wide,
        },
        index: 0,
        next: 0,
        first_temporary,
        stack: Vec::with_capacity(USUAL_DEPTH),
        settled: 0,
        uses,
        deepest: 0,
        jumps: Vec::new(),
        loops: HashMap::default(),
    };
    lowering.run(pay)?;
    let Lowering { mut out, form, jumps, uses, deepest, .. } = lowering;
    for &(word, target) in &jumps {
        out.words[word].x = out.starts[target.get()] as i32 - word as i32;
    }
    out.watched_end = match form {
        Form::Watched { end } => end,
        // Settling the whole stack after a rotation takes two spare temporaries.
        _ => uses.len().max(first_temporary + deepest + 2),
    };
    if uses.len() >= CONSUMED.into() || uses.len() > out.watched_end {
        return Err(TOO_DEEP);
    }
    out.handler_targets = code.handlers.iter().map(|handler| out.starts[handler.target.get()]).collect();
    out.temporaries =
        first_temporary..if is_wide || form.is_watched() { out.watched_end } else { uses.len() };
    if is_wide {
        out.variables = out.watched_end..out.watched_end + code.variables.len();
    }
    if !form.is_watched() {
        out.thread_jumps(jumps.iter().map(|&(word, _)| word));
    }
    out.choose_opcodes();
    Ok(out)
}

fn unary(opcode: Opcode, b: Operand) -> Instruction {
    Instruction { b: b.register, flags: b.flag(flag::CONSUMES_B), ..Instruction::new(opcode) }
}

fn binary(opcode: Opcode, [b, c]: [Operand; 2]) -> Instruction {
    Instruction { c: c.register, ..unary(opcode, b) }.with(c.flag(flag::CONSUMES_C), true)
}

impl Instruction {
    fn with(self, flag: u8, on: bool) -> Self {
        Self { flags: self.flags | if on { flag } else { 0 }, ..self }
    }
}

impl Lowering<'_> {
    fn run(&mut self, pay: &dyn Fn(usize) -> bool) -> Result<(), Defect> {
        let mut falls_in = true;
        while let Some(&op) = self.code.ops.get(self.next) {
            let arrival = self.arrivals[self.next];
            // Some instructions search or move the whole stack.
            match arrival.map_or(0, |it| it.depth) {
                ..256 => {}
                depth if depth > MAX_DEPTH => return Err(TOO_DEEP),
                depth => pay(depth as usize / 64).then_some(()).ok_or(UNPAID)?,
            }
            if falls_in {
                self.note_fall();
            }
            if let Some(Arrival { is_target, depth, .. }) = arrival
                && (is_target || self.form.is_watched())
            {
                if falls_in {
                    self.settle(usize::MAX)
                } else {
                    self.reset(depth as usize)
                }
                self.note_target(self.next);
            }
            (self.index, self.next) = (self.next, self.next + 1);
            self.out.starts[self.index] = self.out.words.len() as u32;
            if let Some(arrival) = arrival {
                self.emit_watch(arrival);
                self.settle(self.code.handler_at(self.index).map_or(0, |handler| handler.depth as usize));
                if !self.unpack_and_gather(op) {
                    let (pops, pushes) = op.stack_effect();
                    if pushes > MAX_DEPTH && pushes > pops {
                        return Err(TOO_DEEP);
                    }
                    self.deepest =
                        self.deepest.max(arrival.depth.max(arrival.depth - pops + pushes) as usize);
                    self.lower(op, arrival);
                }
            }
            falls_in = arrival.is_some() && op.flow().falls_through;
        }
        Ok(())
    }

    fn emit_word(&mut self, word: Instruction) {
        self.out.words.push(word);
        self.out.origins.push(self.index as u32);
    }

    fn emit(&mut self, instruction: Instruction) {
        self.emit_word(instruction);
        self.emit_cache_of(instruction);
    }

    fn emit_cache_of(&mut self, instruction: Instruction) {
        if instruction.roles().width() == 2 {
            self.emit_word(Instruction::EMPTY_CACHE);
        }
    }

    fn emit_listed(&mut self, instruction: Instruction, list: impl IntoIterator<Item = u16>) {
        let (first, mut numbers, mut len) = (self.out.words.len(), [0; 8], 0);
        for number in list {
            let at = (LIST_START + len) % numbers.len();
            if at == 0 {
                self.emit_word(Instruction::of_numbers(std::mem::take(&mut numbers)));
            }
            (numbers[at], len) = (number, len + 1);
        }
        self.emit_word(Instruction::of_numbers(numbers));
        let word = &mut self.out.words[first];
        *word = Instruction { c: len as Register, x: word.x, y: word.y, ..instruction };
        self.emit_cache_of(instruction);
    }

    fn emit_jump(&mut self, instruction: Instruction, to: Label) {
        self.jumps.push((self.out.words.len(), to));
        self.emit(instruction);
    }

    /// The next stack instruction, if it can be fused into the one being lowered.
    fn upcoming(&self) -> Option<Op> {
        self.following().filter(|_| !self.form.is_watched())
    }

    /// The next stack instruction, if only the one being lowered leads to it.
    fn following(&self) -> Option<Op> {
        self.arrivals.get(self.next)?.filter(|arrival| !arrival.is_target).map(|_| self.code.ops[self.next])
    }

    /// The variable that the next instruction stores to, which is then fused.
    fn fuse_store(&mut self) -> Option<Register> {
        let Some(Op::StoreFast { variable }) = self.upcoming() else { return None };
        (!self.out.is_wide && !self.is_on_stack(variable.get())).then(|| {
            self.next += 1;
            variable.0 as Register
        })
    }

    /// Gives an instruction the place for its result: straight into a variable, if that is where it goes.
    fn producing(&mut self, instruction: Instruction) -> Instruction {
        Instruction { a: self.fuse_store().unwrap_or_else(|| self.push_temporary()), ..instruction }
    }

    /// Like `producing`, for an instruction that can also drop its result.
    fn maybe_producing(&mut self, instruction: Instruction) -> Instruction {
        if self.upcoming() != Some(Op::PopTop) {
            return self.producing(instruction);
        }
        self.next += 1;
        instruction.with(flag::DISCARDS, true)
    }

    /// An instruction that suspends the frame, and whose result is what that is resumed with.
    fn suspend(&mut self, opcode: Opcode) {
        let instruction = unary(opcode, self.pop());
        self.next += usize::from(matches!(self.upcoming(), Some(Op::Resume { .. })));
        let instruction = self.maybe_producing(instruction);
        self.emit(Instruction { y: self.form.is_watched().into(), ..instruction });
    }

    fn unary(&mut self, opcode: Opcode) -> Instruction {
        let instruction = unary(opcode, self.pop());
        self.producing(instruction)
    }

    fn binary(&mut self, opcode: Opcode) -> Instruction {
        let instruction = binary(opcode, self.pop_array());
        self.producing(instruction)
    }

    /// An instruction that takes its `pops` inputs as a list.
    fn gather(&mut self, opcode: Opcode, (pops, pushes): (u32, u32)) {
        let operands = self.pop_many(pops as usize);
        let instruction = Instruction::new(opcode);
        let instruction =
            if pushes == 0 { instruction.with(flag::DISCARDS, true) } else { self.producing(instruction) };
        self.emit_listed(instruction, operands.iter().map(|operand| operand.listed()));
    }

    fn push_constant(&mut self, index: u32) {
        if let Some(slot) = self.out.resident_constants.iter().position(|&resident| resident == index) {
            return self.push(self.code.variables.len() + slot);
        }
        let a = self.push_temporary();
        self.emit(Instruction { a, x: index as i32, ..Instruction::new(Opcode::LoadConst) });
    }

    fn check_bound(&mut self, variable: usize, arrival: Arrival) {
        // A debugger can jump past an assignment.
        if !arrival.bound.contains(variable) || self.form.is_watched() {
            self.emit(Instruction { b: variable as Register, ..Instruction::new(Opcode::CheckBound) });
        }
    }

    fn on_variable(&mut self, opcode: Opcode, variable: usize) {
        self.evict(variable);
        self.emit(Instruction { a: variable as Register, ..Instruction::new(opcode) });
    }

    /// A test of two operands: a conditional jump if one follows, and otherwise a value.
    fn test(&mut self, value: Opcode, jump: Opcode, negated: bool, y: u16) {
        let (when, to) = match self.upcoming() {
            Some(Op::PopJumpIfTrue { to }) => (true, to),
            Some(Op::PopJumpIfFalse { to }) => (false, to),
            _ => {
                let instruction = self.binary(value);
                return self.emit(Instruction { y, ..instruction }.with(flag::NEGATED, negated));
            }
        };
        self.next += 1;
        self.settle(self.stack.len() - 2);
        let instruction = Instruction { y, ..binary(jump, self.pop_array()) };
        self.emit_jump(instruction.with(flag::NEGATED, negated == when), to);
    }

    fn call(&mut self, len: u32, is_method: bool, names: Option<u32>) {
        names.inspect(|&names| self.push_constant(names));
        let len = len as usize + usize::from(is_method) + usize::from(names.is_some());
        let operands = self.pop_many(len + 1);
        let call = unary(Opcode::Call, operands[0]);
        let call =
            self.maybe_producing(call.with(flag::METHOD, is_method).with(flag::KEYWORDS, names.is_some()));
        self.emit_listed(call, operands[1..].iter().map(|operand| operand.listed()));
    }

    fn unpack(&mut self, len: u32) {
        let source = self.pop();
        let mut targets: Vec<Register> = (0..len).map_while(|_| self.fuse_store()).collect();
        let fused = targets.len();
        targets.extend((fused..len as usize).map(|_| self.push_temporary()));
        targets[fused..].reverse();
        self.emit_listed(unary(Opcode::Unpack, source), targets);
    }

    /// Lowers an unpacking whose items are at once gathered into a tuple, so that they need no registers.
    fn unpack_and_gather(&mut self, op: Op) -> bool {
        let is_gathered = matches!(op, Op::UnpackSequence { .. } | Op::UnpackEx { .. })
            && self.following() == Some(Op::BuildTuple { len: Count(op.stack_effect().1) });
        if is_gathered {
            self.next += 1;
            let (source, a) = (self.pop(), self.push_temporary());
            self.emit_listed(
                Instruction { a, ..Instruction::new(Opcode::UnpackAndGather) },
                [source.listed()],
            );
        }
        is_gathered
    }

    /// Emits the `Loop` of the `ForIter` at `head`, which every turn of the loop ends with too.
    fn emit_loop(&mut self, head: usize, exit: Label) {
        let (instruction, body) = self.loops[&head];
        let origin = std::mem::replace(&mut self.index, head);
        self.emit(Instruction { x: body as i32 - self.out.words.len() as i32, ..instruction });
        self.index = origin;
        if origin == head || exit.get() != self.next {
            self.note_target(exit.get());
            self.emit_jump(Instruction::new(Opcode::Jump), exit);
        }
    }

    #[allow(clippy::too_many_lines)]
    fn lower(&mut self, op: Op, arrival: Arrival) {
        let new = Instruction::new;
        match op {
            Op::LoadFast { .. }
            | Op::StoreFast { .. }
            | Op::DeleteFast { .. }
            | Op::ClearFast { .. }
            | Op::MakeCell { .. }
            | Op::CopyFreeVars
            | Op::LoadDeref { .. }
            | Op::StoreDeref { .. }
                if self.out.is_wide =>
            {
                self.gather(Opcode::Generic, op.stack_effect());
            }
            Op::Nop | Op::Resume { .. } => {}
            Op::PopTop => {
                if let Operand { register: a, is_consumed: true } = self.pop() {
                    self.emit(Instruction { a, ..new(Opcode::Clear) });
                }
            }
            Op::Copy { depth } => self.push(self.stack[self.stack.len() - depth.get()]),
            Op::Rotate { len } => self.rotate(len.get()),
            Op::LoadConst { index } => self.push_constant(index.0),
            Op::LoadFast { variable } => {
                self.check_bound(variable.get(), arrival);
                self.push(variable.get());
            }
            Op::StoreFast { variable } => {
                self.evict(variable.get());
                let source = self.pop();
                self.transfer(variable.get(), source);
            }
            Op::DeleteFast { variable } => {
                self.check_bound(variable.get(), arrival);
                self.on_variable(Opcode::Clear, variable.get());
            }
            Op::ClearFast { variable } => self.on_variable(Opcode::Clear, variable.get()),
            Op::MakeCell { variable } => self.on_variable(Opcode::MakeCell, variable.get()),
            Op::CopyFreeVars => {
                let is_free =
                    |variable: &vm_bytecode::Variable| variable.kind == vm_bytecode::VariableKind::Free;
                let first = self.code.variables.iter().position(is_free).unwrap_or(0);
                let len =
                    self.code.variables[first..].iter().take_while(|variable| is_free(variable)).count();
                self.emit(Instruction {
                    y: first as Register,
                    c: len as Register,
                    ..new(Opcode::CopyFreeVars)
                });
            }
            Op::LoadDeref { variable } => {
                let load = self.producing(Instruction { b: variable.0 as Register, ..new(Opcode::LoadCell) });
                self.emit(load);
            }
            Op::StoreDeref { variable } => {
                let cell = Operand { register: variable.0 as Register, is_consumed: false };
                let store = binary(Opcode::StoreCell, [cell, self.pop()]);
                self.emit(store);
            }
            Op::LoadName { name } | Op::LoadGlobal { name } => {
                let load = self.producing(Instruction { x: name.0 as i32, ..new(Opcode::LoadGlobal) });
                self.emit(load);
            }
            Op::StoreName { name } | Op::StoreGlobal { name } => {
                let store = Instruction { x: name.0 as i32, ..unary(Opcode::StoreGlobal, self.pop()) };
                self.emit(store);
            }

            Op::LoadAttr { name } => {
                let load = self.unary(Opcode::GetAttr);
                self.emit(Instruction { x: name.0 as i32, ..load });
            }
            Op::LoadMethod { name } => {
                let load = unary(Opcode::GetAttr, self.pop()).with(flag::METHOD, true);
                let (a, c) = (self.push_temporary(), self.push_temporary());
                self.emit(Instruction { a, c, x: name.0 as i32, ..load });
            }
            Op::LoadSpecial { method } => {
                let load = self.unary(Opcode::GetContextMethod);
                self.emit(Instruction { y: method as u16, ..load });
            }
            Op::LoadSuperMethod { .. } => {
                let operands = self.pop_array::<3>().map(Operand::listed);
                let (a, b) = (self.push_temporary(), self.push_temporary());
                self.emit_listed(Instruction { a, b, ..new(Opcode::GetSuperMethod) }, operands);
            }
            Op::StoreAttr { name } => {
                self.rotate(2);
                let store = Instruction { x: name.0 as i32, ..binary(Opcode::SetAttr, self.pop_array()) };
                self.emit(store.with(flag::DISCARDS, true));
            }
            Op::BinarySubscr => {
                let load = self.binary(Opcode::GetItem);
                self.emit(load);
            }
            Op::StoreSubscr => {
                let [value, container, key] = self.pop_array();
                let store = Instruction { a: value.register, ..binary(Opcode::SetItem, [container, key]) };
                self.emit(store.with(flag::CONSUMES_A, value.is_consumed).with(flag::DISCARDS, true));
            }

            Op::UnaryOp { op } => {
                let instruction = self.unary(Opcode::Unary);
                self.emit(Instruction { y: op as u16, ..instruction });
            }
            Op::BinaryOp { op: operator } | Op::InplaceOp { op: operator } => {
                let instruction = Instruction { y: operator as u16, ..self.binary(Opcode::Binary) };
                self.emit(instruction.with(flag::IN_PLACE, matches!(op, Op::InplaceOp { .. })));
            }
            Op::CompareOp { op } => self.test(Opcode::Compare, Opcode::JumpIf, false, op as u16),
            Op::IsOp { negated } => self.test(Opcode::Is, Opcode::JumpIfIs, negated, 0),
            Op::ContainsOp { negated } => self.test(Opcode::In, Opcode::JumpIfIn, negated, 0),
            Op::UnaryNot => {
                let instruction = self.unary(Opcode::Not);
                self.emit(instruction.with(flag::NEGATED, true));
            }
            Op::GetIter | Op::GetAwaitable { .. } => {
                let instruction =
                    self.unary(if op == Op::GetIter { Opcode::GetIter } else { Opcode::GetAwaitable });
                self.emit(instruction);
            }

            Op::BinarySlice => self.gather(Opcode::GetSlice, op.stack_effect()),
            Op::StoreSlice => self.gather(Opcode::SetSlice, op.stack_effect()),
            Op::BuildTuple { .. } => self.gather(Opcode::BuildTuple, op.stack_effect()),
            Op::BuildList { .. } => self.gather(Opcode::BuildList, op.stack_effect()),
            Op::BuildString { .. } => self.gather(Opcode::BuildString, op.stack_effect()),
            Op::FormatValue => self.gather(Opcode::FormatValue, op.stack_effect()),
            Op::BuildMap { .. } => self.gather(Opcode::BuildMap, op.stack_effect()),
            Op::MapAdd => self.gather(Opcode::MapAdd, op.stack_effect()),
            Op::SetAdd => self.gather(Opcode::SetAdd, op.stack_effect()),
            Op::PushExcInfo | Op::PopExcept => self.gather(Opcode::SwapHandled, op.stack_effect()),
            Op::CheckExcMatch => self.gather(Opcode::MatchException, op.stack_effect()),
            Op::ListExtend => self.gather(Opcode::ListExtend, op.stack_effect()),
            Op::RaiseVarargs { .. } => self.gather(Opcode::Raise, op.stack_effect()),
            Op::MakeFunction => self.gather(Opcode::MakeFunction, op.stack_effect()),
            Op::SetFunctionAttribute { .. } => self.gather(Opcode::SetFunctionAttribute, op.stack_effect()),
            Op::ListAppend => {
                let append = binary(Opcode::Append, self.pop_array());
                self.emit(append);
            }
            Op::UnpackSequence { len } => self.unpack(len.0),
            Op::UnpackEx { .. } => {
                // The generic form gives one tuple, with the starred list among its items.
                let (source, a) = (self.pop(), self.push_temporary());
                self.emit_listed(Instruction { a, ..new(Opcode::Generic) }, [source.listed()]);
                self.unpack(op.stack_effect().1);
            }

            Op::Jump { to } | Op::JumpBackward { to } => {
                self.settle(usize::MAX);
                match self.code.ops[to.get()] {
                    Op::ForIter { to: exit }
                        if self.loops.contains_key(&to.get()) && !self.form.is_watched() =>
                    {
                        self.emit_loop(to.get(), exit)
                    }
                    _ if to.get() == self.next => {}
                    _ => self.emit_jump(new(Opcode::Jump), to),
                }
            }
            Op::PopJumpIfTrue { to } | Op::PopJumpIfFalse { to } => {
                self.settle(self.stack.len() - 1);
                let jump = unary(Opcode::JumpIfTrue, self.pop());
                self.emit_jump(jump.with(flag::NEGATED, matches!(op, Op::PopJumpIfFalse { .. })), to);
            }
            Op::ForIter { to } => {
                self.settle(usize::MAX);
                let b = self.stack[self.stack.len() - 1] as Register;
                let instruction = self.producing(Instruction { b, ..new(Opcode::Loop) });
                self.loops.insert(self.index, (instruction, self.out.words.len() + 2));
                self.emit_loop(self.index, to);
            }

            Op::CallFunction { len } => self.call(len.0, false, None),
            Op::CallMethod { len } => self.call(len.0, true, None),
            Op::CallFunctionKw { len, names } => self.call(len.0, false, Some(names.0)),
            Op::CallMethodKw { len, names } => self.call(len.0, true, Some(names.0)),
            Op::CallFunctionEx | Op::CallWithMapping => self.gather(Opcode::CallUnpacked, op.stack_effect()),
            Op::ReturnValue => {
                let result = self.pop();
                // A variable is about to be released anyway, so its reference can be the result's.
                let is_variable = !self.out.is_wide && self.out.variables.contains(&result.register.into());
                self.emit(unary(
                    Opcode::Return,
                    Operand { is_consumed: result.is_consumed || is_variable, ..result },
                ));
            }
            Op::ReturnGenerator => self.emit(new(Opcode::ReturnGenerator).with(flag::DISCARDS, true)),
            Op::YieldValue => self.suspend(Opcode::Yield),
            Op::YieldFrom => {
                // The delegate must be a temporary that nothing else names, because it is kept until it ends.
                self.settle(usize::MAX);
                self.suspend(Opcode::YieldFrom);
            }

            Op::LoadIntrinsic { .. }
            | Op::LoadBuildClass
            | Op::LoadLocals
            | Op::DeleteName { .. }
            | Op::DeleteGlobal { .. }
            | Op::DeleteDeref { .. }
            | Op::LoadFromDictOrGlobal { .. }
            | Op::LoadFromDictOrDeref { .. }
            | Op::SetupAnnotations
            | Op::DeleteAttr { .. }
            | Op::DeleteSubscr
            | Op::BuildSet { .. }
            | Op::BuildSlice
            | Op::SetUpdate
            | Op::DictUpdate
            | Op::DictMerge
            | Op::ListToTuple
            | Op::ConvertValue { .. }
            | Op::FormatWithSpec
            | Op::GetYieldFromIter
            | Op::GetAiter
            | Op::GetAnext
            | Op::EndAsyncFor
            | Op::Reraise
            | Op::Propagate
            | Op::ItemFromEnd { .. }
            | Op::CheckEgMatch
            | Op::PrepReraiseStar
            | Op::ExitArguments
            | Op::ImportName { .. }
            | Op::ImportFrom { .. }
            | Op::ImportStar
            | Op::PrintExpr
            | Op::MatchSequence { .. }
            | Op::MatchKeys
            | Op::CopyDictWithoutKeys
            | Op::MatchClass { .. } => self.gather(Opcode::Generic, op.stack_effect()),
        }
    }
}
