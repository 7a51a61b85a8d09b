//! `_dis`, the native side of `dis`.

use vm_bytecode::{Listing, Op, Operand, opcode_name};
use vm_runtime::inspect::{self, ListingStyle};
use vm_runtime::types::callables::code::Code;
use vm_runtime::{Buf, Dict, IntoValue, NativeModule, Ref, Result, Value, Vm, methods};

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
    namespace.set_str(vm, "opmap", numbers)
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
