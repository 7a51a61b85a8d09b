//! The backtracking matcher.
//!
//! Positions are byte offsets. `WIDE` says that the subject is UTF-8 with more than ASCII in it.
//! Every change to a register is logged on the stack, so a failed attempt leaves them all as they were.

use vm_runtime::{Buf, Result, Text, Trace, Vm, same_bytes};

use super::class::{Class, flag, is_word, lower};
use super::program::{Op, Program};
use super::tree::{Anchor, Greed, Repetition, UNBOUNDED};

pub const UNSET: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Search,
    Prefix,
    Whole,
}

#[derive(Clone, Copy, Trace)]
enum Frame {
    Restore {
        register: u32,
        value: usize,
    },
    Reopen {
        group: u32,
        end: usize,
        last_group: usize,
    },
    Resume {
        pc: u32,
        at: usize,
    },
    /// The greedy run before `pc` may end earlier than `at`, down to `floor`.
    Shorten {
        pc: u32,
        at: usize,
        floor: usize,
    },
    /// The lazy run before `pc` may take up to `spare` more characters.
    Lengthen {
        pc: u32,
        at: usize,
        spare: usize,
    },
}

/// What lasts from one match to the next.
#[derive(Default, Trace)]
pub struct Memory {
    pub registers: Buf<usize>,
    stack: Buf<Frame>,
}

pub struct Matcher<'a, const WIDE: bool> {
    pub vm: &'a Vm,
    pub program: &'a Program,
    /// Cut off at the end position.
    pub text: &'a [u8],
    pub memory: &'a mut Memory,
}

impl<const WIDE: bool> Matcher<'_, WIDE> {
    /// Leaves the spans in the registers. With `must_advance`, an empty match at `start` does not count.
    pub fn find(&mut self, start: usize, mode: Mode, must_advance: bool) -> Result<bool> {
        let (program, text) = (self.program, self.text);
        let Some(last) = text.len().checked_sub(program.shortest).filter(|&last| start <= last) else {
            return Ok(false);
        };
        self.memory.stack.clear();
        self.memory.registers.clear();
        self.memory.registers.resize(self.vm, program.registers, UNSET)?;
        let least_end =
            if mode == Mode::Whole { text.len() } else { 0 }.max(start + usize::from(must_advance));
        if mode != Mode::Search || program.is_anchored {
            return self.attempt(start, least_end);
        }
        let (outlook, mut at) = (&program.outlooks[0], start);
        while at <= last {
            let rest = &text[at..];
            let skipped = match (&program.prefix, &program.sieve) {
                (Some(prefix), _) => prefix.find(rest),
                (_, Some(sieve)) if !WIDE => sieve.find(rest),
                _ => rest.iter().position(|&byte| outlook.bytes.has(byte)),
            };
            let skipped = skipped.unwrap_or(rest.len());
            self.vm.charge_bytes(skipped)?;
            at += skipped;
            if self.attempt(at, least_end)? {
                return Ok(true);
            }
            at = self.character_at(at).map_or(usize::MAX, |(_, next)| next);
        }
        Ok(false)
    }

    /// The character at `at`, and where the next one starts.
    #[inline(always)]
    fn character_at(&self, at: usize) -> Option<(u32, usize)> {
        let byte = *self.text.get(at)?;
        if !WIDE || byte < 128 {
            return Some((byte.into(), at + 1));
        }
        Some((Text::from_bytes(&self.text[at..]).code_points().next()?, at + byte.leading_ones() as usize))
    }

    #[inline(always)]
    fn before(&self, at: usize) -> Option<usize> {
        if WIDE {
            self.text[..at].iter().rposition(|byte| !matches!(byte, 0x80..0xC0))
        } else {
            at.checked_sub(1)
        }
    }

    #[inline(always)]
    fn past_member(&self, class: &Class, at: usize) -> Option<usize> {
        self.character_at(at).filter(|&(code, _)| class.has(code)).map(|(_, next)| next)
    }

    /// Passes up to `limit` members of `class`. Gives their number and where they end.
    #[inline(always)]
    fn scan(&self, class: &Class, start: usize, limit: usize) -> Result<(usize, usize)> {
        let (mut count, mut at) = (0, start);
        if WIDE {
            while count < limit
                && let Some(next) = self.past_member(class, at)
            {
                (count, at) = (count + 1, next);
            }
        } else {
            let rest = &self.text[start..];
            let rest = &rest[..rest.len().min(limit)];
            count = rest.iter().position(|&byte| !class.narrow.has(byte)).unwrap_or(rest.len());
            at += count;
        }
        self.vm.charge(count / 16).map(|()| (count, at))
    }

    #[inline(always)]
    fn is_viable(&self, pc: u32, at: usize) -> bool {
        let outlook = &self.program.outlooks[pc as usize];
        self.text.get(at).map_or(outlook.allows_end, |&byte| outlook.bytes.has(byte))
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) -> Result<()> {
        self.memory.stack.push(self.vm, frame)
    }

    #[inline(always)]
    fn register(&self, register: u32) -> usize {
        self.memory.registers[register as usize]
    }

    #[inline(always)]
    fn swap(&mut self, register: u32, value: usize) -> usize {
        std::mem::replace(&mut self.memory.registers[register as usize], value)
    }

    #[inline(always)]
    fn store(&mut self, register: u32, value: usize) -> Result<()> {
        let value = self.swap(register, value);
        self.push(Frame::Restore { register, value })
    }

    /// Where to go on, having arranged for `second` to be tried if that fails.
    #[inline(always)]
    fn fork(&mut self, first: u32, second: u32, at: usize) -> Result<u32> {
        if !self.is_viable(first, at) {
            return Ok(second);
        } else if self.is_viable(second, at) {
            self.push(Frame::Resume { pc: second, at })?;
        }
        Ok(first)
    }

    #[inline]
    fn holds(&self, anchor: Anchor, at: usize) -> bool {
        match anchor {
            Anchor::Start => at == 0,
            Anchor::LineStart => at == 0 || self.text[at - 1] == b'\n',
            Anchor::End => at == self.text.len(),
            Anchor::LastLineEnd => matches!(self.text[at..], [] | [b'\n']),
            Anchor::LineEnd => matches!(self.text[at..], [] | [b'\n', ..]),
            Anchor::Boundary { is_wanted, is_unicode } => {
                let in_word = |at| self.character_at(at).is_some_and(|(code, _)| is_word(code, is_unicode));
                (self.before(at).is_some_and(in_word) != in_word(at)) == is_wanted
            }
        }
    }

    fn span(&self, group: u32) -> Option<(usize, usize)> {
        Some((self.register(2 * group), self.register(2 * group + 1)))
            .filter(|&(start, end)| start <= end && end != UNSET)
    }

    /// Passes a second copy of what `group` matched.
    fn past_copy(&self, group: u32, flags: u32, mut at: usize) -> Option<usize> {
        let (mut from, end) = self.span(group)?;
        if flags & flag::IGNORECASE == 0 {
            return self.text[at..].starts_with(&self.text[from..end]).then_some(at + end - from);
        }
        let is_unicode = flags & flag::UNICODE != 0;
        while from < end {
            let (wanted, found) = (self.character_at(from)?, self.character_at(at)?);
            if lower(wanted.0, is_unicode) != lower(found.0, is_unicode) {
                return None;
            }
            (from, at) = (wanted.1, found.1);
        }
        Some(at)
    }

    /// The first way for a run to end. `pc` is the instruction after it.
    #[inline(always)]
    fn run(
        &mut self,
        class: &Class,
        Repetition { min, max, greed }: Repetition,
        pc: u32,
        start: usize,
    ) -> Result<Option<usize>> {
        let (count, floor) = self.scan(class, start, min as usize)?;
        let spare = if max == UNBOUNDED { usize::MAX } else { (max - min) as usize };
        if count < min as usize {
            return Ok(None);
        } else if greed == Greed::Lazy {
            return self.push(Frame::Lengthen { pc, at: floor, spare }).map(|()| Some(floor));
        }
        let (_, at) = self.scan(class, floor, spare)?;
        if greed == Greed::Greedy && at > floor {
            self.push(Frame::Shorten { pc, at, floor })?;
        }
        Ok(Some(at))
    }

    fn cut(&mut self, height: usize) -> Result<()> {
        let (stack, mut kept) = (&mut self.memory.stack, height);
        self.vm.charge(stack.len().saturating_sub(height) / 8)?;
        for index in height..stack.len() {
            if matches!(stack[index], Frame::Restore { .. } | Frame::Reopen { .. }) {
                stack[kept] = stack[index];
                kept += 1;
            }
        }
        stack.truncate(kept);
        Ok(())
    }

    /// Undoes everything since the latest choice, and gives its next alternative.
    #[inline(always)]
    fn backtrack(&mut self) -> Result<Option<(u32, usize)>> {
        while let Some(frame) = self.memory.stack.pop() {
            match frame {
                Frame::Restore { register, value } => _ = self.swap(register, value),
                Frame::Reopen { group, end, last_group } => {
                    self.swap(2 * group + 1, end);
                    self.swap(self.program.registers as u32 - 1, last_group);
                }
                Frame::Resume { pc, at } => return Ok(Some((pc, at))),
                Frame::Shorten { pc, mut at, floor } => {
                    while at > floor {
                        at = self.before(at).unwrap_or(floor);
                        if self.is_viable(pc, at) {
                            return self.push(Frame::Shorten { pc, at, floor }).map(|()| Some((pc, at)));
                        }
                    }
                }
                Frame::Lengthen { pc, mut at, mut spare } => {
                    let Op::Run(class, _) = self.program.ops[pc as usize - 1] else { continue };
                    while spare > 0
                        && let Some(next) = self.past_member(&self.program.classes[class as usize], at)
                    {
                        (at, spare) = (next, spare - 1);
                        self.vm.charge(usize::from(spare % 16 == 0))?;
                        if self.is_viable(pc, at) {
                            return self.push(Frame::Lengthen { pc, at, spare }).map(|()| Some((pc, at)));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    fn attempt(&mut self, start: usize, least_end: usize) -> Result<bool> {
        let (program, text, mut pc, mut at) = (self.program, self.text, 0, start);
        loop {
            self.vm.charge(1)?;
            let op = &program.ops[pc as usize];
            pc += 1;
            let mut reached = Some(at);
            match *op {
                Op::Byte(byte) => reached = (text.get(at) == Some(&byte)).then_some(at + 1),
                Op::Literal(from, to) => {
                    let literal = &program.literals[from as usize..to as usize];
                    self.vm.charge_bytes(literal.len())?;
                    reached = Some(at + literal.len())
                        .filter(|&end| text.get(at..end).is_some_and(|it| same_bytes(it, literal)));
                }
                Op::Class(class) => reached = self.past_member(&program.classes[class as usize], at),
                Op::Run(class, repetition) => {
                    reached = self.run(&program.classes[class as usize], repetition, pc, at)?
                }
                Op::Anchor(anchor) => reached = reached.filter(|_| self.holds(anchor, at)),
                Op::Fork(first, second) => pc = self.fork(first, second, at)?,
                Op::Jump(target) => pc = target,
                Op::Open(group) => self.store(2 * group, at)?,
                Op::Close(group) => {
                    let last_group = self.swap(program.registers as u32 - 1, group as usize);
                    let end = self.swap(2 * group + 1, at);
                    self.push(Frame::Reopen { group, end, last_group })?;
                }
                Op::StartLoop(registers) => {
                    self.store(registers, 0).and_then(|()| self.store(registers + 1, UNSET))?
                }
                Op::Loop { registers, exit, repetition: Repetition { min, max, greed } } => {
                    pc = match self.register(registers) {
                        count if count < min as usize => pc + 1,
                        count if count >= max as usize || self.register(registers + 1) == at => exit,
                        _ if greed == Greed::Lazy => self.fork(exit, pc, at)?,
                        _ => self.fork(pc, exit, at)?,
                    }
                }
                Op::BeginTurn(registers) => self.store(registers + 1, at)?,
                Op::CountTurn(registers) => self.store(registers, self.register(registers) + 1)?,
                // Nothing backtracks into a body that has been cut, so these need no log.
                Op::Enter(registers) => {
                    _ = (self.swap(registers, self.memory.stack.len()), self.swap(registers + 1, at))
                }
                Op::Cut(registers) => self.cut(self.register(registers))?,
                Op::Rewind(registers) => reached = Some(self.register(registers + 1)),
                Op::Back(count) if WIDE => {
                    self.vm.charge_bytes(at.min(count as usize))?;
                    reached = (0..count).try_fold(at, |at, _| self.before(at));
                }
                Op::Back(count) => reached = at.checked_sub(count as usize),
                Op::Reference { group, flags } => {
                    self.vm.charge_bytes(self.span(group).map_or(0, |(start, end)| end - start))?;
                    reached = self.past_copy(group, flags, at);
                }
                Op::JumpUnlessMatched { group, target } => {
                    pc = if self.span(group).is_some() { pc } else { target }
                }
                Op::Accept if at >= least_end => {
                    self.memory.registers[..2].copy_from_slice(&[start, at]);
                    return Ok(true);
                }
                Op::Accept | Op::Fail => reached = None,
            }
            match reached {
                Some(reached) => at = reached,
                None => match self.backtrack()? {
                    Some(alternative) => (pc, at) = alternative,
                    None => return Ok(false),
                },
            }
        }
    }
}
