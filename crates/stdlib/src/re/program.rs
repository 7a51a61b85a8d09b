//! From a tree to the instructions of the matcher.

use memchr::memmem::Finder;
use vm_runtime::{Result, Text};

use super::class::{ByteSet, Class};
use super::reader::Reader;
use super::sieve::Sieve;
use super::tree::{Anchor, Greed, Node, Repetition, Shape, UNBOUNDED};

/// Registers `2 * n` and `2 * n + 1` hold the span of group `n`. The others follow those.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Byte(u8),
    /// A range of `Program::literals`.
    Literal(u32, u32),
    Class(u32),
    /// A repetition of one class, which needs only one choice point.
    Run(u32, Repetition),
    Anchor(Anchor),
    /// Tries the first place, and on failure the second.
    Fork(u32, u32),
    Jump(u32),
    Open(u32),
    Close(u32),
    /// Clears a loop's two registers: its count, and where its latest optional turn began.
    StartLoop(u32),
    /// Goes on to the next instruction for an optional turn, past it for a required one, or to `exit`.
    Loop {
        registers: u32,
        exit: u32,
        repetition: Repetition,
    },
    BeginTurn(u32),
    CountTurn(u32),
    /// Notes the height of the stack and the position, in two registers.
    Enter(u32),
    /// Forgets the choices made since `Enter`.
    Cut(u32),
    /// Goes back to the position at `Enter`.
    Rewind(u32),
    Back(u32),
    Reference {
        group: u32,
        flags: u32,
    },
    JumpUnlessMatched {
        group: u32,
        target: u32,
    },
    Fail,
    Accept,
}

/// What must come next for a match to be possible from some instruction.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Outlook {
    pub bytes: ByteSet,
    pub allows_end: bool,
}

#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// One for each instruction.
    pub outlooks: Vec<Outlook>,
    pub classes: Vec<Class>,
    pub literals: Vec<u8>,
    /// Counting the whole match.
    pub groups: usize,
    /// The last one holds the group that closed last.
    pub registers: usize,
    /// No match has fewer bytes.
    pub shortest: usize,
    pub is_anchored: bool,
    /// What every match starts with.
    pub prefix: Option<Box<Finder<'static>>>,
    pub sieve: Option<Box<Sieve>>,
}

struct Compiler<'a> {
    program: Program,
    input: &'a Reader<'a>,
}

impl Program {
    pub fn compile(input: &Reader, tree: Node, groups: usize) -> Result<Self> {
        let program = Self {
            groups,
            registers: 2 * groups,
            shortest: tree.width.0 as usize,
            sieve: Sieve::new(&tree),
            ..Self::default()
        };
        let mut compiler = Compiler { program, input };
        compiler.node(tree)?;
        compiler.emit(Op::Accept);
        let mut program = compiler.program;
        program.registers += 1;
        program.look_ahead(input)?;
        let first = program.ops.iter().find(|op| !matches!(op, Op::Open(_)));
        program.is_anchored = matches!(first, Some(Op::Anchor(Anchor::Start)));
        let finder = |prefix: &[u8]| Some(Box::new(Finder::new(prefix).into_owned()));
        program.prefix = match program.ops.iter().find(|op| !matches!(op, Op::Open(_) | Op::Anchor(_))) {
            Some(&Op::Byte(byte)) => finder(&[byte]),
            Some(&Op::Literal(start, end)) => finder(&program.literals[start as usize..end as usize]),
            _ => None,
        };
        Ok(program)
    }

    pub fn size(&self) -> usize {
        let ranges: usize =
            self.classes.iter().map(|class| size_of::<Class>() + size_of_val(&class.ranges[..])).sum();
        self.ops.capacity() * size_of::<Op>()
            + size_of_val(&self.outlooks[..])
            + 2 * self.literals.len()
            + ranges
            + self.sieve.as_deref().map_or(0, size_of_val)
    }

    /// Finds the outlooks, and makes possessive each run that could gain nothing by giving back.
    fn look_ahead(&mut self, input: &Reader) -> Result<()> {
        let members = |class: u32| self.classes[class as usize].first_bytes(input.is_text);
        let only = |bytes| Outlook { bytes, allows_end: false };
        let either = |a: Outlook, b: Outlook| Outlook {
            bytes: a.bytes.union(b.bytes),
            allows_end: a.allows_end || b.allows_end,
        };
        let (mut outlooks, mut changed) = (vec![Outlook::default(); self.ops.len()], true);
        while std::mem::take(&mut changed) {
            input.vm.charge(self.ops.len())?;
            for (index, op) in self.ops.iter().enumerate().rev() {
                let (at, next) = (|target: u32| outlooks[target as usize], index as u32 + 1);
                let outlook = match *op {
                    Op::Byte(byte) => only(ByteSet::default().with(byte)),
                    Op::Literal(start, _) => only(ByteSet::default().with(self.literals[start as usize])),
                    Op::Run(class, Repetition { min: 0, .. }) => either(only(members(class)), at(next)),
                    Op::Class(class) | Op::Run(class, _) => only(members(class)),
                    Op::Fork(first, second) => either(at(first), at(second)),
                    Op::Jump(target) => at(target),
                    Op::Loop { exit: target, .. } | Op::JumpUnlessMatched { target, .. } => {
                        either(at(next), at(target))
                    }
                    Op::Anchor(_)
                    | Op::Open(_)
                    | Op::Close(_)
                    | Op::StartLoop(_)
                    | Op::BeginTurn(_)
                    | Op::CountTurn(_)
                    | Op::Enter(_) => at(next),
                    // What lies beyond a cut must not sway the choices before it.
                    Op::Cut(_)
                    | Op::Rewind(_)
                    | Op::Back(_)
                    | Op::Reference { .. }
                    | Op::Fail
                    | Op::Accept => Outlook { bytes: ByteSet::ALL, allows_end: true },
                };
                changed |= std::mem::replace(&mut outlooks[index], outlook) != outlook;
            }
        }
        for (op, following) in self.ops.iter_mut().zip(&outlooks[1..]) {
            if let Op::Run(class, repetition) = op
                && !members(*class).overlaps(following.bytes)
            {
                repetition.greed = Greed::Possessive;
            }
        }
        self.outlooks = outlooks;
        Ok(())
    }
}

impl Compiler<'_> {
    fn here(&self) -> u32 {
        self.program.ops.len() as u32
    }

    fn emit(&mut self, op: Op) -> u32 {
        self.program.ops.push(op);
        self.here() - 1
    }

    /// Leaves room for an instruction whose targets are not known yet.
    fn hole(&mut self) -> u32 {
        self.emit(Op::Fail)
    }

    fn fill(&mut self, hole: u32, op: Op) {
        self.program.ops[hole as usize] = op;
    }

    fn register_pair(&mut self) -> u32 {
        self.program.registers += 2;
        self.program.registers as u32 - 2
    }

    fn class(&mut self, class: Class) -> u32 {
        self.program.classes.push(class);
        self.program.classes.len() as u32 - 1
    }

    /// Extends the last instruction if that too came from a literal.
    fn literal(&mut self, code: u32, follows_literal: bool) {
        let Program { literals, ops, .. } = &mut self.program;
        let start = match ops.pop_if(|_| follows_literal) {
            Some(Op::Literal(start, _)) => start,
            Some(_) => literals.len() as u32 - 1,
            None => literals.len() as u32,
        };
        match self.input.is_text {
            true => literals.extend(Text::encode(code, &mut [0; 4]).as_bytes()),
            false => literals.push(code as u8),
        }
        ops.push(if let [byte] = literals[start as usize..] {
            Op::Byte(byte)
        } else {
            Op::Literal(start, literals.len() as u32)
        });
    }

    fn node(&mut self, node: Node) -> Result<()> {
        self.input.vm.check_stack(" while compiling a regular expression")?;
        match node.shape {
            Shape::Literal(code) => self.literal(code, false),
            Shape::Class(class) => {
                let class = self.class(class);
                self.emit(Op::Class(class));
            }
            Shape::Anchor(anchor) => _ = self.emit(Op::Anchor(anchor)),
            Shape::Reference { group, flags, .. } => {
                _ = self.emit(Op::Reference { group: group as u32, flags })
            }
            Shape::Sequence(items) => {
                let mut follows_literal = false;
                for item in items {
                    let is_literal = matches!(item.shape, Shape::Literal(_));
                    match item.shape {
                        Shape::Literal(code) => self.literal(code, follows_literal),
                        _ => self.node(item)?,
                    }
                    follows_literal = is_literal;
                }
            }
            Shape::Choice(mut options) => {
                let (last, mut exits) = (options.pop(), Vec::new());
                for option in options {
                    let fork = self.hole();
                    self.node(option)?;
                    exits.push(self.hole());
                    self.fill(fork, Op::Fork(fork + 1, self.here()));
                }
                last.map_or(Ok(()), |last| self.node(last))?;
                exits.into_iter().for_each(|exit| self.fill(exit, Op::Jump(self.here())));
            }
            Shape::Capture(group, body) => {
                self.emit(Op::Open(group as u32));
                self.node(*body)?;
                self.emit(Op::Close(group as u32));
            }
            Shape::Conditional(group, branches) => {
                let ([present, absent], test) = (*branches, self.hole());
                self.node(present)?;
                let exit = self.hole();
                self.fill(test, Op::JumpUnlessMatched { group: group as u32, target: self.here() });
                self.node(absent)?;
                self.fill(exit, Op::Jump(self.here()));
            }
            Shape::Atomic(body) => self.atomic(|compiler| compiler.node(*body)).map(drop)?,
            Shape::Repeat(repetition, body) => self.repeat(repetition, *body)?,
            Shape::Look { is_behind, is_wanted, body } => self.look(is_behind, is_wanted, *body)?,
        }
        Ok(())
    }

    fn atomic(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<u32> {
        let registers = self.register_pair();
        self.emit(Op::Enter(registers));
        body(self)?;
        self.emit(Op::Cut(registers));
        Ok(registers)
    }

    fn look(&mut self, is_behind: bool, is_wanted: bool, body: Node) -> Result<()> {
        let mut fork = None;
        let registers = self.atomic(|compiler| {
            fork = (!is_wanted).then(|| compiler.hole());
            let refuse = |message| Err(compiler.input.error(None, format_args!("{message}")));
            match u32::try_from(body.width.0) {
                _ if !is_behind => {}
                Err(_) => return refuse("looks too much behind"),
                Ok(_) if body.width.0 != body.width.1 => {
                    return refuse("look-behind requires fixed-width pattern");
                }
                Ok(width) => _ = compiler.emit(Op::Back(width)),
            }
            compiler.node(body)
        })?;
        self.emit(if is_wanted { Op::Rewind(registers) } else { Op::Fail });
        fork.into_iter().for_each(|fork| self.fill(fork, Op::Fork(fork + 1, self.here())));
        Ok(())
    }

    fn repeat(&mut self, repetition: Repetition, mut body: Node) -> Result<()> {
        while let Shape::Sequence(items) = &mut body.shape
            && items.len() == 1
        {
            body = items.remove(0);
        }
        let class = match body.shape {
            Shape::Literal(code) => Class::single(code).finish(self.input.vm, 0)?,
            Shape::Class(class) => class,
            _ if repetition.greed == Greed::Possessive => {
                let (repetition, body) =
                    (Repetition { greed: Greed::Greedy, ..repetition }, Shape::Atomic(body.into()));
                return self.atomic(|compiler| compiler.repeat_group(repetition, body.into())).map(drop);
            }
            _ => return self.repeat_group(repetition, body),
        };
        let class = self.class(class);
        self.emit(Op::Run(class, repetition));
        Ok(())
    }

    fn repeat_group(&mut self, repetition: Repetition, body: Node) -> Result<()> {
        let Repetition { min, max, greed } = repetition;
        let fork =
            |again, exit| if greed == Greed::Lazy { Op::Fork(exit, again) } else { Op::Fork(again, exit) };
        // The common quantifiers need no count, unless an empty turn could go on for ever.
        if (min, max) == (0, 1) || min <= 1 && max == UNBOUNDED && body.width.0 > 0 {
            let (entry, top) = ((min == 0).then(|| self.hole()), self.here());
            self.node(body)?;
            if max == UNBOUNDED {
                self.emit(fork(top, self.here() + 1));
            }
            entry.into_iter().for_each(|entry| self.fill(entry, fork(top, self.here())));
            return Ok(());
        }
        let registers = self.register_pair();
        self.emit(Op::StartLoop(registers));
        let top = self.hole();
        self.emit(Op::BeginTurn(registers));
        self.emit(Op::CountTurn(registers));
        self.node(body)?;
        self.emit(Op::Jump(top));
        self.fill(top, Op::Loop { registers, exit: self.here(), repetition });
        Ok(())
    }
}
