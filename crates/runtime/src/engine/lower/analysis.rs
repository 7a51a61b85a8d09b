//! What lowering needs to know about a whole code object before it starts.

use vm_bytecode::{Code, Op};

/// Constants that live in registers are copied on every call, so only those in loops get many.
const MAX_LOOP_CONSTANTS: usize = 32;
const MAX_OTHER_CONSTANTS: usize = 8;

/// A set of variables. Those beyond its width are never known to be bound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bound(u128);

impl Bound {
    fn bit(variable: usize) -> u128 {
        1u128.checked_shl(variable as u32).unwrap_or(0)
    }

    pub fn contains(self, variable: usize) -> bool {
        self.0 & Self::bit(variable) != 0
    }

    fn after(self, op: Op, code: &Code) -> Self {
        Self(match op {
            Op::LoadFast { variable } | Op::StoreFast { variable } | Op::MakeCell { variable } => {
                self.0 | Self::bit(variable.get())
            }
            Op::DeleteFast { variable } | Op::ClearFast { variable } => self.0 & !Self::bit(variable.get()),
            Op::CopyFreeVars => (0..code.variables.len().min(u128::BITS as usize))
                .filter(|&index| code.variables[index].kind == vm_bytecode::VariableKind::Free)
                .fold(self.0, |bound, index| bound | Self::bit(index)),
            _ => self.0,
        })
    }
}

/// The state on every path that reaches an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival {
    pub depth: u32,
    pub bound: Bound,
    /// Whether a jump or an exception leads here.
    pub is_target: bool,
}

/// Each is `None` for an instruction that nothing reaches. Each pass over the code is paid for.
pub fn arrivals(code: &Code, pay: &dyn Fn(usize) -> bool) -> Option<Vec<Option<Arrival>>> {
    let mut arrivals: Vec<Option<Arrival>> = vec![None; code.ops.len()];
    let parameters = (0..code.parameter_count()).fold(0, |bound, index| bound | Bound::bit(index));
    arrivals[0] = Some(Arrival { depth: 0, bound: Bound(parameters), is_target: false });
    let mut went_back = true;
    while std::mem::take(&mut went_back) {
        pay(code.ops.len() / 8).then_some(())?;
        for (index, &op) in code.ops.iter().enumerate() {
            let Some(here) = arrivals[index] else { continue };
            let mut arrive = |target: usize, depth, bound: Bound, is_target| {
                let old = arrivals[target];
                arrivals[target] = Some(Arrival {
                    depth,
                    bound: Bound(old.map_or(bound.0, |old| old.bound.0 & bound.0)),
                    is_target: is_target || old.is_some_and(|old| old.is_target),
                });
                went_back |=
                    target <= index && old.map(|old| old.bound) != arrivals[target].map(|new| new.bound);
            };
            let ((pops, pushes), flow, bound) = (op.stack_effect(), op.flow(), here.bound.after(op, code));
            if let Some(handler) = code.handler_at(index) {
                arrive(handler.target.get(), handler.depth + 1, Bound(here.bound.0 & bound.0), true);
            }
            if let Some(target) = flow.target {
                arrive(target.get(), here.depth - pops, bound, true);
            }
            if flow.falls_through {
                arrive(index + 1, here.depth - pops + pushes, bound, false);
            }
        }
    }
    Some(arrivals)
}

/// The constants that get a register each.
pub fn resident_constants(code: &Code) -> Vec<u32> {
    let (mut in_loops, mut others) = (Vec::new(), Vec::new());
    let mut loop_start = usize::MAX;
    for (index, &op) in code.ops.iter().enumerate().rev() {
        loop_start = loop_start.min(op.flow().target.map_or(usize::MAX, |target| target.get()));
        if let Op::LoadConst { index: constant }
        | Op::CallFunctionKw { names: constant, .. }
        | Op::CallMethodKw { names: constant, .. } = op
        {
            if loop_start <= index { &mut in_loops } else { &mut others }.push(constant.0);
        }
    }
    let mut chosen = Vec::new();
    for (constants, limit) in [(in_loops, MAX_LOOP_CONSTANTS), (others, MAX_OTHER_CONSTANTS)] {
        for constant in constants.into_iter().rev() {
            if chosen.len() < limit && !chosen.contains(&constant) {
                chosen.push(constant);
            }
        }
    }
    chosen
}
