//! `_dis`, the native side of `dis`.

use vm_bytecode::{Encode, Listing, Op, Operand, Reader, opcode_name};
use vm_runtime::inspect::{self, ListingStyle};
use vm_runtime::types::callables::code::Code;
use vm_runtime::{Buf, Dict, IntoValue, NativeModule, Ref, Result, Value, Vm, error, methods};

pub static MODULE: NativeModule = NativeModule {
    name: "_dis",
    doc: "Reads the instructions of code objects.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let numbers = Dict::new(vm)?;
    Op::ALL.iter().try_for_each(|&(number, name)| numbers.set_str(vm, &opcode_name(name), number))?;
    namespace.set_str(vm, "opmap", numbers)?;
    let kinds = Dict::new(vm)?;
    for &(number, _) in Op::ALL {
        let kind = match instruction(number, 0).and_then(|op| op.operands().next()) {
            None => continue,
            Some(Operand::ConstIndex(_)) => "constant",
            Some(Operand::NameIndex(_)) => "name",
            Some(Operand::VariableIndex(_)) => "variable",
            Some(Operand::Label(_)) => "label",
            Some(Operand::Count(_) | Operand::Choice(..)) => "number",
        };
        kinds.set(vm, &Value::from_i32(number.into()), kind.into_value(vm)?)?;
    }
    namespace.set_str(vm, "operand_kinds", kinds)
}

/// The instruction with this opcode and first operand.
fn instruction(opcode: u8, operand: u32) -> Option<Op> {
    Op::read(&mut Reader { rest: &[&[opcode], &operand.to_bytes()[..], &[0]].concat(), depth: 0 })
}

/// The object that an operand stands for.
fn resolve(vm: &Vm, code: &Code, op: Op, operand: Operand) -> Result<Value> {
    match (op, operand) {
        (_, Operand::ConstIndex(index)) => Ok(code.constants[index.get()].clone()),
        (_, Operand::NameIndex(index)) => Ok(code.names[index.get()].to_value()),
        (_, Operand::VariableIndex(index)) => Ok(code.variables[index.get()].to_value()),
        (_, Operand::Label(label)) => (label.get() * Listing::OFFSET_STEP).into_value(vm),
        (Op::CompareOp { op }, _) => op.symbol().into_value(vm),
        _ => operand.number().into_value(vm),
    }
}

struct Dis;

#[methods(FUNCTIONS for "_dis")]
impl Dis {
    /// For each instruction: its opcode, its argument with that one's value and meaning, its jump
    /// target, and whether it is a target itself.
    fn instructions(vm: &Vm, code: &Ref<Code>) -> Result<Buf<Value>> {
        code.with_listing(vm, false, |listing| {
            let rows = listing.code.ops.iter().zip(listing.jump_targets()).map(|(&op, is_target)| {
                let operand = op.operands().next();
                let argument = (
                    operand.map(Operand::number),
                    operand.map(|it| resolve(vm, code, op, it)),
                    listing.meaning(op),
                );
                (
                    op.opcode().0,
                    argument,
                    op.flow().target.map(|it| it.get() * Listing::OFFSET_STEP),
                    is_target,
                )
                    .into_value(vm)
            });
            Buf::try_collect(vm, rows)
        })?
    }

    /// How much deeper an instruction leaves the stack: when it jumps, when it does not, or at most.
    #[signature("(opcode, oparg=None, /, *, jump=None)")]
    fn stack_effect(vm: &Vm, opcode: i64, operand: Option<i64>, jump: Option<bool>) -> Result<i64> {
        let operand = u32::try_from(operand.unwrap_or(0)).ok().filter(|&operand| operand < 1 << 28);
        let op =
            u8::try_from(opcode).ok().zip(operand).and_then(|(opcode, operand)| instruction(opcode, operand));
        let op = op.ok_or_else(|| error!(vm, VALUE_ERROR, "invalid opcode or oparg"))?;
        let ((pops, pushes), jumps) = (op.stack_effect(), jump == Some(true) && op.flow().target.is_some());
        Ok(if jumps { 0 } else { i64::from(pushes) } - i64::from(pops))
    }

    /// The listing of a code object, and of those nested in it down to `depth`.
    #[signature("(code, depth=None, /)")]
    fn listing(vm: &Vm, code: &Ref<Code>, depth: Option<i64>) -> Result<String> {
        inspect::disassemble(
            vm,
            code,
            ListingStyle { depth: depth.map(|depth| depth.max(0) as usize), ..ListingStyle::default() },
        )
    }
}
