//! Runs the instructions whose whole meaning is in `generic`, on their operand lists.

use crate::engine::cursor::Cursor;
use crate::engine::{FrameRef, generic};
use crate::{Result, Value, Vm};

#[inline(always)]
pub fn any(vm: &Vm, at: Cursor) -> Cursor {
    match at.instruction().c {
        1 => few::<1>(vm, at, by_origin),
        2 => few::<2>(vm, at, by_origin),
        _ => many(vm, at, by_origin),
    }
}

#[inline(never)]
fn by_origin(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    generic::execute(vm, frame, &frame.code().bytecode.ops[frame.position()], operands)
}

/// Like `many`, for an instruction that always has `N` operands.
#[inline(never)]
pub fn few<const N: usize>(
    vm: &Vm,
    at: Cursor,
    meaning: impl FnOnce(&Vm, FrameRef, &[Value]) -> Result<Value>,
) -> Cursor {
    at.slowly(vm, || {
        let operands: [_; N] = std::array::from_fn(|index| at.listed(at.list(N)[index]));
        let result = Value::as_slice(operands.each_ref().map(|it| &**it), |values| {
            meaning(vm, at.frame_ref(), values)
        })?;
        at.consume_listed(at.list(N));
        at.deliver(result);
        Ok(at.after(N))
    })
}

#[inline(never)]
pub fn many(vm: &Vm, at: Cursor, meaning: impl FnOnce(&Vm, FrameRef, &[Value]) -> Result<Value>) -> Cursor {
    at.slowly(vm, || {
        let list = at.list(at.instruction().c.into());
        let result = at.with_listed(None, list, |operands| meaning(vm, at.frame_ref(), operands))?;
        at.consume_listed(list);
        at.deliver(result);
        Ok(at.after_list())
    })
}
