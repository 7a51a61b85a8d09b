//! Setting `f_lineno`. A frame can go to a line whose stack is a bottom part of its own, and drops the rest.

use vm_bytecode::{Code, Op, VariableKind};

use crate::engine::FrameObject;
use crate::engine::cursor::Cursor;
use crate::engine::generic::raising;
use crate::exceptions::RUNTIME_WARNING;
use crate::tracing::{self, Event};
use crate::{Result, Value, Vm, raise, report};

/// What an entry of the stack is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Value,
    Iterator,
    /// The `__exit__` of a `with`.
    Exit,
    /// What `PopExcept` takes, or an exception on its way to a handler.
    Handling,
    Raised,
    /// What a method is called on, which may be nothing.
    Receiver,
}

/// Lines that start with more than this on the stack cannot be jumped from or to.
const MAX_DEPTH: usize = 31;

type Stack = smallvec::SmallVec<[Kind; 16]>;

/// The stack before each instruction that can be reached with one that is not too deep.
fn stacks(code: &Code) -> Vec<Option<Stack>> {
    let (mut stacks, mut pending) = (vec![None; code.ops.len()], vec![(0, Stack::new())]);
    while let Some((index, mut stack)) = pending.pop() {
        let op = code.ops[index];
        let ((pops, pushes), flow) = (op.stack_effect(), op.flow());
        if stacks[index].is_some() || stack.len() > MAX_DEPTH {
            continue;
        }
        stacks[index] = Some(stack.clone());
        if let Some(handler) = code.handler_at(index) {
            let kept = stack[..handler.depth as usize].iter().copied();
            pending.push((handler.target.get(), kept.chain([Kind::Raised]).collect()));
        }
        let rest = stack.len() - pops as usize;
        pending.extend(flow.target.map(|target| (target.get(), Stack::from_slice(&stack[..rest]))));
        match op {
            Op::Copy { .. } => stack.push(stack[rest]),
            Op::Rotate { .. } => stack[rest..].rotate_right(1),
            Op::ForIter { .. } => stack.push(Kind::Value),
            _ => {
                stack.truncate(rest);
                stack.resize(rest + (pushes as usize).min(MAX_DEPTH + 1), Kind::Value);
                let top = match op {
                    Op::GetIter | Op::GetAiter => Some(Kind::Iterator),
                    Op::LoadSpecial { .. } => Some(Kind::Exit),
                    Op::PushExcInfo => Some(Kind::Handling),
                    Op::LoadMethod { .. } | Op::LoadSuperMethod { .. } => Some(Kind::Receiver),
                    _ => None,
                };
                stack.last_mut().zip(top).into_iter().for_each(|(last, top)| *last = top);
            }
        }
        pending.extend(flow.falls_through.then_some((index + 1, stack)));
    }
    stacks
}

/// The instruction that a jump from `from` to `line` lands on, or why there is none.
fn choose_target(code: &Code, from: usize, line: i64) -> Result<usize, String> {
    let first = code.prologue_len() + 1;
    let starts_line = |&index: &usize| {
        let line = code.positions[index].line;
        line != 0 && (index == first || line != code.positions[index - 1].line)
    };
    let starts = || (first..code.ops.len()).filter(starts_line);
    let line_of = |index: usize| i64::from(code.positions[index].line);
    if line < code.first_line.into() {
        return Err(format!("line {line} comes before the current code block"));
    }
    let nearest = starts().map(line_of).filter(|&other| other >= line).min();
    let nearest = nearest.ok_or_else(|| format!("line {line} comes after the current code block"))?;
    let stacks = stacks(code);
    // What a `yield` leaves is always dropped.
    let own = stacks[from].as_ref().ok_or("stack too deep to analyze")?;
    let own = &own[..own.len() - usize::from(code.ops[from] == Op::YieldValue)];
    let candidates = Vec::from_iter(
        starts().filter(|&index| line_of(index) == nearest).filter_map(|it| Some((it, stacks[it].as_ref()?))),
    );
    // A `finally` block has a copy for each way into it. The deepest that fits is the one that the frame is in.
    let fitting = candidates.iter().rev().filter(|(_, stack)| own.starts_with(stack));
    fitting.max_by_key(|(_, stack)| stack.len()).map(|&(index, _)| index).ok_or_else(|| {
        let reason = match candidates.last().map(|(_, stack)| stack.last()) {
            None => "code may be unreachable.",
            Some(Some(Kind::Iterator)) => "can't jump into the body of a for loop",
            Some(Some(Kind::Handling | Kind::Raised)) => {
                "can't jump into an 'except' block as there's no exception"
            }
            Some(_) => "incompatible stacks",
        };
        reason.to_owned()
    })
}

/// Has the frame go on from `line`, once the tool that is being told about it has returned.
pub(crate) fn set_line(vm: &Vm, object: &FrameObject, line: i64) -> Result<()> {
    match object.hook.event.get() {
        Some(Event::Line | Event::Yield | Event::Resume | Event::Jump) => {}
        Some(Event::Start) => {
            raise!(vm, VALUE_ERROR, "can't jump from the 'call' trace event of a new frame")
        }
        None if !tracing::is_in_tool(vm) => {
            raise!(vm, VALUE_ERROR, "f_lineno can only be set in a trace function")
        }
        _ => raise!(vm, VALUE_ERROR, "can only jump from a 'line' trace event"),
    }
    let (code, Some(from)) = (&*object.code.bytecode, object.frame().map(|frame| frame.position())) else {
        return Ok(());
    };
    let _scratch = vm.reserve(code.ops.len() * 4 * size_of::<Stack>())?;
    vm.charge(code.ops.len())?;
    let target = choose_target(code, from, line).or_else(|reason| raise!(vm, VALUE_ERROR, "{reason}"))?;

    let is_unbound = |&index: &usize| {
        let variable = &code.variables[index];
        variable.kind == VariableKind::Local
            && !variable.name.starts_with('.')
            && object.variable(index).is_none()
    };
    let unbound =
        Vec::from_iter((0..code.variables.len()).filter(is_unbound).filter(|_| object.code.is_function()));
    if !unbound.is_empty() {
        let (count, plural) = (unbound.len(), if unbound.len() == 1 { "" } else { "s" });
        report::warn(vm, &RUNTIME_WARNING, &format!("assigning None to {count} unbound local{plural}"))?;
    }
    unbound.into_iter().try_for_each(|index| object.set_variable(vm, index, Value::NONE))?;
    object.progress.jump.set(Some(target as u32));
    Ok(())
}

/// Takes a frame from the `Watch` of the instruction `from` to what follows that of `target`.
pub(super) fn make(vm: &Vm, at: Cursor, object: &FrameObject, from: usize, target: usize) -> Cursor {
    object.progress.jump.take();
    let (frame, stacks) = (at.frame_ref(), stacks(&object.code.bytecode));
    let (Some(own), Some(new), Some(twin)) =
        (&stacks[from], &stacks[target], object.code.lazy.watching.twin.get())
    else {
        return at.next();
    };
    if !own.starts_with(new) {
        return at.next();
    }
    for (&kind, entry) in own.iter().zip(frame.temporaries()).skip(new.len()).rev() {
        if let (Kind::Handling, Some(outer)) = (kind, entry.take()) {
            raising::set_handled(vm, frame, &outer);
        }
    }
    object.progress.has_jumped.set(true);
    let landed = Cursor { pc: twin.code.program().start().wrapping_add(twin.starts[target] as usize), ..at };
    landed.save(vm);
    landed.tidy(vm);
    landed.paying(vm, landed.next())
}
