//! Register code as text.

use vm_bytecode::{Listing, opcode_name};

use super::{Lowered, lower};
use crate::engine::instruction::{CONSUMED, Instruction, Opcode, Register, flag};

/// Variables appear by name, constants by value, and temporaries as `t0`, `t1`, with `!` where consumed.
pub(crate) fn registers(listing: &Listing) -> String {
    let Some(lowered) = lower(listing.code) else { return "(too many registers)\n".to_owned() };
    let printer = Printer { listing, lowered: &lowered };
    let starts: Vec<(usize, Opcode)> =
        lowered.opcodes.iter().enumerate().filter_map(|(at, opcode)| Some((at, (*opcode)?))).collect();
    let jumps = starts.iter().filter(|(_, opcode)| is_jump(*opcode)).map(|&(at, _)| printer.target(at));
    let targets: std::collections::HashSet<usize> =
        jumps.chain(lowered.handler_targets.iter().map(|&at| at as usize)).collect();
    listing.table(starts.iter().map(|&(at, opcode)| {
        (lowered.origins[at] as usize, at, targets.contains(&at), printer.row(at, opcode))
    }))
}

fn is_jump(opcode: Opcode) -> bool {
    opcode.is_among(Opcode::Jump, Opcode::JumpIfGe) || opcode == Opcode::Loop
}

struct Printer<'a> {
    listing: &'a Listing<'a>,
    lowered: &'a Lowered,
}

impl Printer<'_> {
    fn target(&self, at: usize) -> usize {
        at.wrapping_add_signed(self.lowered.words[at].x as isize)
    }

    fn register(&self, register: Register, is_consumed: bool) -> String {
        let (variables, constants) = (&self.listing.code.variables, &self.lowered.resident_constants);
        match usize::from(register).checked_sub(variables.len()) {
            None => variables[usize::from(register)].name.to_string(),
            Some(index) if index < constants.len() => {
                self.listing.constants[constants[index] as usize].clone()
            }
            Some(index) => format!("t{}{}", index - constants.len(), if is_consumed { "!" } else { "" }),
        }
    }

    fn list(&self, at: usize, len: usize) -> Vec<String> {
        let entries =
            self.lowered.words[at..].iter().copied().flat_map(Instruction::to_list).skip(4).take(len);
        entries.map(|entry| self.register(entry & !CONSUMED, entry & CONSUMED != 0)).collect()
    }

    fn row(&self, at: usize, opcode: Opcode) -> String {
        use Opcode::*;
        let (word, origin) =
            (self.lowered.words[at], self.listing.code.ops[self.lowered.origins[at] as usize]);
        let operand = |register, flag| self.register(register, word.has(flag));
        let (a, b, c) = (
            || operand(word.a, flag::CONSUMES_A),
            || operand(word.b, flag::CONSUMES_B),
            || operand(word.c, flag::CONSUMES_C),
        );
        let (listed, meaning) = (|| self.list(at, word.c.into()), self.listing.meaning(origin));
        let (mut outputs, mut inputs) = match opcode {
            Exit | Jump | CopyFreeVars | ReturnGenerator => (vec![], vec![]),
            Clear | MakeCell => (vec![], vec![a()]),
            LoadConst => (vec![a()], vec![self.listing.constants[word.x as usize].clone()]),
            LoadGlobal => (vec![a()], vec![meaning]),
            StoreGlobal => (vec![meaning], vec![b()]),
            GetAttr if word.has(flag::METHOD) => (vec![a(), c()], vec![format!("{}.{meaning}", b())]),
            GetAttr => (vec![a()], vec![format!("{}.{meaning}", b())]),
            SetAttr => (vec![format!("{}.{meaning}", b())], vec![c()]),
            GetSuperMethod => (vec![a(), c()], [self.list(at, 3), vec![meaning]].concat()),
            SetItem => (vec![format!("{}[{}]", b(), c())], vec![a()]),
            Unpack => (listed(), vec![b()]),
            CheckBound | Return | JumpIfTrue => (vec![], vec![b()]),
            StoreCell | Append => (vec![], vec![b(), c()]),
            Copy | Move | LoadCell | Unary | Not | GetIter | Loop | Yield | YieldFrom | GetAwaitable => {
                (vec![a()], vec![b()])
            }
            Generic | BuildString | FormatValue | BuildMap | MapAdd | SetAdd | MakeFunction
            | SetFunctionAttribute | GetSlice | SetSlice | BuildTuple | BuildList | CallUnpacked => {
                (vec![a()], listed())
            }
            Call => (vec![a()], [vec![b()], listed()].concat()),
            _ if is_jump(opcode) => (vec![], vec![b(), c()]),
            _ => (vec![a()], vec![b(), c()]),
        };
        outputs.retain(|_| !word.has(flag::DISCARDS) || matches!(opcode, SetAttr | SetItem));
        let meaning = Some(self.listing.meaning(origin)).filter(|it| {
            !it.is_empty() && matches!(opcode, Generic | SetFunctionAttribute | Unary | Compare)
        });
        inputs.extend(meaning.map(|meaning| format!("({meaning})")));
        let name = if opcode == Generic {
            opcode_name(origin.opcode().1)
        } else {
            opcode_name(&format!("{opcode:?}"))
        };
        let negation = if word.has(flag::NEGATED) && opcode != Not { " (negated)" } else { "" };
        let assignment =
            if outputs.is_empty() { String::new() } else { format!("{} = ", outputs.join(", ")) };
        let target = if is_jump(opcode) { format!(" -> {}", self.target(at)) } else { String::new() };
        format!("{name:<26}{assignment}{}{negation}{target}", inputs.join(", "))
    }
}
