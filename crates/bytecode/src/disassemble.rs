//! Stack bytecode as text.

use std::fmt::Write;

use crate::{Code, Op, Operand};

/// `LoadConst` becomes `LOAD_CONST`.
pub fn opcode_name(rust_name: &str) -> String {
    let letters = rust_name
        .char_indices()
        .flat_map(|(at, letter)| [(at > 0 && letter.is_uppercase()).then_some('_'), Some(letter)]);
    letters.flatten().map(|letter| letter.to_ascii_uppercase()).collect()
}

/// One code object, and what it takes to explain it.
pub struct Listing<'a> {
    pub code: &'a Code,
    /// The `repr` of each constant.
    pub constants: &'a [String],
    /// The lines of the source, if each is to be shown above its instructions.
    pub source: &'a [&'a str],
}

impl Listing<'_> {
    /// Offsets count two for each instruction, as `f_lasti` does.
    pub const OFFSET_STEP: usize = 2;

    /// What an instruction's operands stand for.
    pub fn meaning(&self, op: Op) -> String {
        let explain = |operand| match (op, operand) {
            (Op::IsOp { negated }, _) => Some(if negated { "is not" } else { "is" }.to_owned()),
            (Op::ContainsOp { negated }, _) => Some(if negated { "not in" } else { "in" }.to_owned()),
            (Op::InplaceOp { op }, _) => Some(format!("{}=", op.symbol())),
            (Op::UnpackEx { before, after }, _) => {
                Some(format!("{} before the star, {} after", before.0, after.0))
            }
            (Op::MatchSequence { open: true, .. }, Operand::Choice(..)) => Some("or more".to_owned()),
            (_, Operand::ConstIndex(index)) => self.constants.get(index.get()).cloned(),
            (_, Operand::NameIndex(index)) => Some(self.code.names[index.get()].to_string()),
            (_, Operand::VariableIndex(index)) => Some(self.code.variables[index.get()].name.to_string()),
            (_, Operand::Label(label)) => Some(format!("to {}", label.get() * Self::OFFSET_STEP)),
            (_, Operand::Choice(_, name)) => Some(name.to_owned()).filter(|name| !name.is_empty()),
            (_, Operand::Count(_)) => None,
        };
        op.operands().find_map(explain).unwrap_or_default()
    }

    /// Whether a jump or an exception can lead to each instruction.
    pub fn jump_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.code.ops.len()];
        let jumps = self.code.ops.iter().filter_map(|op| op.flow().target);
        jumps
            .chain(self.code.handlers.iter().map(|handler| handler.target))
            .for_each(|label| is_target[label.get()] = true);
        is_target
    }

    /// Lays out rows, each of which gives its stack instruction, its offset, its mark and the rest of its text.
    pub fn table(&self, rows: impl Iterator<Item = (usize, usize, bool, String)>) -> String {
        let (mut text, mut last_line) = (String::new(), None);
        for (index, offset, is_target, rest) in rows {
            let line = self.code.positions[index].line;
            let previous = last_line.replace(line);
            let mut number = String::new();
            if previous != Some(line) {
                text.extend(previous.map(|_| '\n'));
                if let Some(source) = self.source.get((line as usize).wrapping_sub(1)) {
                    _ = writeln!(text, "     # {}", source.trim());
                }
                number = if line == 0 { "--".to_owned() } else { line.to_string() };
            }
            _ = writeln!(
                text,
                "{number:>4} {:>2} {offset:>5} {}",
                if is_target { ">>" } else { "" },
                rest.trim_end()
            );
        }
        text
    }

    /// Line, offset, opcode, argument and meaning for each instruction, then the exception table.
    pub fn text(&self) -> String {
        let rows =
            self.code.ops.iter().zip(self.jump_targets()).enumerate().map(|(index, (&op, is_target))| {
                let argument =
                    op.operands().next().map(|operand| operand.number().to_string()).unwrap_or_default();
                let meaning = Some(self.meaning(op))
                    .filter(|meaning| !meaning.is_empty())
                    .map(|meaning| format!("({meaning})"));
                let row = format!(
                    "{:<26}{argument:>4} {}",
                    opcode_name(op.opcode().1),
                    meaning.unwrap_or_default()
                );
                (index, index * Self::OFFSET_STEP, is_target, row)
            });
        let mut text = self.table(rows);
        text += if self.code.handlers.is_empty() { "" } else { "Exception table:\n" };
        for handler in &self.code.handlers {
            let [start, end, target] =
                [handler.start, handler.end, handler.target].map(|label| label.get() * Self::OFFSET_STEP);
            _ = writeln!(
                text,
                "  {start} to {} -> {target} [depth {}]",
                end - Self::OFFSET_STEP,
                handler.depth
            );
        }
        text
    }
}
