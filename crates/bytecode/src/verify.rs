//! Checks bytecode: all of a file as it is read, and any one code object as it is lowered.

use std::fmt;

use crate::{Code, CodeFlags, Constant, Op, Operand};

/// No count, and no depth of stack, may exceed this.
const MAX_COUNT: u32 = 1 << 28;

/// What is wrong with a code object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Defect(pub &'static str);

impl fmt::Display for Defect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Defect> {
    if holds { Ok(()) } else { Err(Defect(otherwise)) }
}

/// Checks a code object and all those among its constants.
pub fn verify(code: &Code) -> Result<(), Defect> {
    verify_one(code)?;
    let mut pending: Vec<&Constant> = code.constants.iter().collect();
    while let Some(constant) = pending.pop() {
        match constant {
            Constant::Code(inner) => {
                if inner.deferred_code().is_some() { verify_stand_in(inner) } else { verify_one(inner) }?;
                pending.extend(&inner.constants);
            }
            Constant::Tuple(items) | Constant::FrozenSet(items) => pending.extend(&**items),
            Constant::Str(text) => require(is_text(text), "a string is not UTF-8")?,
            &Constant::BigInt(radix, ref digits) => {
                let digits = digits.strip_prefix('-').unwrap_or(digits);
                let is_number = matches!(radix, 2 | 8 | 10 | 16)
                    && digits.chars().all(|digit| digit.is_digit(radix.into()));
                require(is_number && !digits.is_empty(), "an integer has bad digits")?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn verify_stand_in(code: &Code) -> Result<(), Defect> {
    let is_bare = [code.positional_only_count, code.positional_count, code.keyword_only_count] == [0; 3]
        && code.variables.is_empty()
        && code.positions.is_empty()
        && code.handlers.is_empty();
    require(is_bare && code.flags.has(CodeFlags::FUNCTION), "some code has no instructions")
}

/// Whether the bytes are UTF-8, apart from encoded surrogates.
pub fn is_text(mut bytes: &[u8]) -> bool {
    while let Err(fault) = str::from_utf8(bytes) {
        let [0xED, 0xA0..=0xBF, 0x80..=0xBF, rest @ ..] = &bytes[fault.valid_up_to()..] else { return false };
        bytes = rest;
    }
    true
}

/// Checks a code object's own instructions, which is all that running it relies on.
pub fn verify_one(code: &Code) -> Result<(), Defect> {
    require(code.stack_size <= MAX_COUNT, "a count is too large")?;
    let has_parameters = code.positional_count.checked_add(code.keyword_only_count).is_some()
        && code.positional_only_count <= code.positional_count
        && code.parameter_count() <= code.variables.len();
    require(has_parameters, "there are more parameters than variables")?;
    require(code.positions.len() == code.ops.len(), "instructions and positions differ in number")?;
    code.ops.iter().try_for_each(|&op| verify_operands(code, op))?;

    let mut covered = 0;
    for handler in &code.handlers {
        let is_inside = handler.end.get() <= code.ops.len() && handler.target.get() < code.ops.len();
        require(
            covered <= handler.start.0 && handler.start.0 < handler.end.0 && is_inside,
            "the exception table is out of order or range",
        )?;
        covered = handler.end.0;
    }
    verify_suspension(code)?;
    verify_stack(code)
}

fn verify_operands(code: &Code, op: Op) -> Result<(), Defect> {
    let least = u32::from(matches!(op, Op::Copy { .. } | Op::Rotate { .. }));
    let is_in_range = op.all_operands(
        #[inline(always)]
        |operand| match operand {
            Operand::ConstIndex(index) => index.get() < code.constants.len(),
            Operand::NameIndex(index) => index.get() < code.names.len(),
            Operand::VariableIndex(index) => index.get() < code.variables.len(),
            Operand::Label(label) => label.get() < code.ops.len(),
            Operand::Count(count) => (least..=MAX_COUNT).contains(&count.0),
            Operand::Choice(..) => true,
        },
    );
    require(is_in_range, "an operand is out of range")
}

/// Code may yield only once its frame has moved into a generator, which happens once, at the start.
fn verify_suspension(code: &Code) -> Result<(), Defect> {
    let kinds = [CodeFlags::GENERATOR, CodeFlags::COROUTINE, CodeFlags::ASYNC_GENERATOR];
    let kinds = kinds.into_iter().filter(|&kind| code.flags.has(kind)).count();
    if kinds == 0 {
        let suspends =
            code.ops.iter().any(|op| matches!(op, Op::ReturnGenerator | Op::YieldValue | Op::YieldFrom));
        return require(!suspends, "code that is no generator yields");
    }
    let start = code.ops.iter().take_while(|op| matches!(op, Op::CopyFreeVars | Op::MakeCell { .. })).count();
    let mut entries = (code.ops.iter().filter_map(|op| op.flow().target))
        .chain(code.handlers.iter().flat_map(|it| [it.start, it.target]));
    let starts_once = matches!(&code.ops[start..], [Op::ReturnGenerator, rest @ ..] if !rest.contains(&Op::ReturnGenerator));
    require(
        kinds == 1 && starts_once && entries.all(|label| label.get() > start),
        "a generator does not start properly",
    )
}

/// Every path must reach an instruction with the same depth of stack, and find its operands there.
fn verify_stack(code: &Code) -> Result<(), Defect> {
    let mut depths = vec![None; code.ops.len()];
    let (mut next, mut pending) = (Some((0, 0)), Vec::new());
    while let Some((index, depth)) = next.take().or_else(|| pending.pop()) {
        let known = depths.get_mut(index).ok_or(Defect("control runs off the end"))?;
        if let Some(known) = known.replace(depth) {
            require(known == depth, "two paths disagree on the stack's depth")?;
            continue;
        }
        let op = code.ops[index];
        let ((pops, pushes), flow) = (op.stack_effect(), op.flow());
        require(depth <= code.stack_size, "the stack overflows")?;
        require(pops <= depth, "the stack underflows")?;
        require(op != Op::ReturnValue || depth == 1, "a return leaves values on the stack")?;
        if let Some(handler) = code.handler_at(index) {
            require(handler.depth <= depth, "a handler keeps more of the stack than there is")?;
            pending.push((handler.target.get(), handler.depth + 1));
        }
        if let Some(target) = flow.target {
            pending.push((target.get(), depth - pops));
        }
        next = flow.falls_through.then_some((index + 1, depth - pops + pushes));
    }
    Ok(())
}
