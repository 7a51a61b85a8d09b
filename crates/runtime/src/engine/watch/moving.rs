//! Moves a frame between the two forms of its code.
//!
//! In the plain form, an operand that is a variable stays in that variable's register until it is used. So a write
//! through `f_locals` would change what an expression has already read. Such a frame moves too, and takes the old value.

use std::cell::{Cell, RefCell};

use vm_bytecode::Op;

use super::{adopt, divert, is_wanted, restore, twin_of};
use crate::engine::cursor::Cursor;
use crate::engine::frame::Frame;
use crate::engine::lower::{Boundary, Form};
use crate::engine::{FrameObject, FrameRef};
use crate::tracing::{self, Event};
use crate::types::callables::code::Code;
use crate::value::Raw;
use crate::{Buf, Field, Result, Trace, Value, Vm};

/// What a frame object knows for this module.
#[derive(Default, Trace)]
pub(in crate::engine) struct Progress {
    /// The stack instruction that a debugger has told the frame to go on from.
    pub jump: Cell<Option<u32>>,
    /// After that, variables may be unbound where the plain form would not check them.
    pub(super) has_jumped: Cell<bool>,
    /// The callee of a call in progress that is not a script's function, and its first argument.
    pub(super) call: (Field, Field),
    /// Variables that pending operands stand for, with the values that those must keep.
    overwritten: RefCell<Buf<(Cell<usize>, Value)>>,
}

/// Where a frame goes on in the twin.
#[derive(Clone)]
struct Landing {
    index: usize,
    /// The register of each entry of the stack, unless that is settled.
    stack: Option<Vec<usize>>,
    /// Whether the frame has come straight from the instruction that it was last seen at.
    follows: bool,
}

/// Several boundaries can share a word, with only instructions that have no words between them. A frame could go on
/// from the last that is a target without harm. Knowing where it was, it need not pass over their lines.
fn landing(vm: &Vm, code: &Code, word: usize, previous: usize) -> Result<Option<Landing>> {
    let ops = &code.bytecode.ops;
    if ops[previous] == Op::ReturnGenerator && previous + 1 == code.bytecode.prologue_len() {
        return Ok(Some(Landing { index: previous + 1, stack: None, follows: true }));
    }
    // A jump may have been fused into a comparison.
    let targets = Vec::from_iter(ops[previous..].iter().take(2).filter_map(|op| op.flow().target));
    let mut best: Option<(u8, Landing)> = None;
    let mut consider = |Boundary { word: here, index, fall }: Boundary| {
        let rank = match fall {
            Some((last, _)) if last == previous => 3,
            None if targets.iter().any(|target| target.get() == index) => 2,
            None => 1,
            Some(_) => 0,
        };
        if here == word && best.as_ref().is_none_or(|&(most, _)| rank > most || rank == 1 && most == 1) {
            let stack = fall.map(|(_, stack)| stack.to_vec());
            best = Some((rank, Landing { index, stack, follows: rank == 3 }));
        }
    };
    code.lowered(vm, Form::Observed(&mut consider))?;
    Ok(best.map(|(_, landing)| landing))
}

/// Runs a `Diverted` word.
#[cold]
#[inline(never)]
pub fn arrive(vm: &Vm, mut at: Cursor) -> Cursor {
    let code = at.frame_ref().code();
    let (watching, is_new) = (&code.lazy.watching, at.pc == code.program().door());
    if is_new {
        at.pc = code.program().start();
        at.save(vm);
    }
    if !is_wanted(vm, code) && watching.overwritten.get() == 0 {
        restore(vm, code);
        // This fails only for code that is wanted.
        _ = adopt(vm, code);
        return at;
    } else if is_new && tracing::is_in_tool(vm) && !watching.is_diverted.get() {
        return at;
    }
    vm.stack.current.set(at.frame);
    move_to_twin(vm, at, is_new).unwrap_or_else(|error| {
        restore(vm, code);
        last_seen(at).raise(vm, error)
    })
}

fn last_seen(at: Cursor) -> Cursor {
    // SAFETY: a frame that meets a diverted word has saved its position: it was called out of when the word was changed,
    // or is a generator's, or has just come in.
    Cursor { pc: unsafe { (*at.frame).pc }, ..at }
}

fn move_to_twin(vm: &Vm, at: Cursor, is_new: bool) -> Result<Cursor> {
    let (frame, object) = (at.frame_ref(), at.frame_ref().object(vm)?);
    let (code, previous) = (&*object.code, frame.position());
    let (plain, twin) = (code.program(), twin_of(vm, code)?);
    let word = (at.pc.addr() - plain.start().addr()) / size_of_val(at.instruction());
    let landing = if is_new { None } else { landing(vm, code, word, previous)? };
    let Landing { mut index, stack, follows } =
        landing.unwrap_or(Landing { index: 0, stack: None, follows: false });

    let overwritten = object.progress.overwritten.take();
    code.lazy.watching.overwritten.update(|count| count - u32::from(!overwritten.is_empty()));
    let value_of = |&register: &usize| match overwritten.iter().find(|(it, _)| it.get() == register) {
        Some((_, old)) => old.clone(),
        None => at.own(register as u16, false),
    };
    let values = stack.map(|stack| Vec::from_iter(stack.iter().map(value_of)));

    let watched = twin.code.program();
    let word_of = |index: usize| watched.start().wrapping_add(twin.starts[index] as usize);
    // SAFETY: the frame has room for the twin's registers, and the new ones are emptied. A frame that is running and
    // is not a generator's is the topmost of the stack. The frame object keeps the twin alive.
    unsafe {
        let registers = Frame::registers(at.frame);
        (plain.register_count()..watched.register_count())
            .for_each(|it| registers.add(it).write(Raw::UNBOUND));
        if !frame.is_in_generator() {
            vm.stack.top.set(registers.add(watched.register_count()).cast());
        }
        ((*at.frame).code, (*at.frame).pc) = (twin.code.as_value().raw(), word_of(previous));
    }
    if let Some(values) = values {
        frame.temporaries().iter().for_each(|temporary| _ = temporary.take());
        at.fill(watched.temporaries.start, values.into_iter());
    }

    // The plain form has run the next instruction as a part of the last, or has no word for it.
    let missed = match code.bytecode.ops[previous..] {
        _ if !follows => None,
        // A debugger that has given the frame a function saw it running all along.
        [Op::YieldFrom, ..] if !object.hook.function.is_empty() => None,
        [Op::YieldValue | Op::YieldFrom, Op::Resume { .. }, ..] => Some(Event::Resume),
        _ => (index > previous + 1).then_some(Event::Instruction),
    };
    if let Some(event) = missed {
        index = index.max(previous + 2);
        let there = Cursor { pc: word_of(previous + 1), ..at };
        there.save(vm);
        if let Err(error) = tracing::report(vm, &object, event, previous + 1, &[]) {
            return Ok(there.raise(vm, error));
        }
    }
    Ok(Cursor { pc: word_of(index), ..at })
}

/// Takes a frame that is at the `Watch` of a jump's target, and that no tool wants, back to the plain form.
pub(super) fn move_back(vm: &Vm, at: Cursor, object: &FrameObject, index: usize) -> Option<Cursor> {
    let (code, watching) = (&*object.code, &object.code.lazy.watching);
    let twin = watching.twin.get().filter(|_| watching.overwritten.get() == 0)?;
    if object.progress.has_jumped.get() {
        return None;
    } else if watching.is_diverted.get() {
        restore(vm, code);
        _ = adopt(vm, code);
    }
    let back = Cursor { pc: code.program().start().wrapping_add(twin.plain_starts[index] as usize), ..at };
    // SAFETY: both forms settle the stack at a target, so the twin's other registers hold nothing.
    unsafe { (*at.frame).code = object.code.as_value().raw() };
    back.save(vm);
    Some(back)
}

/// Must come before a variable of the frame is written from outside.
pub fn before_writing(vm: &Vm, object: &FrameObject, variable: usize) -> Result<()> {
    let is_plain =
        |frame: &FrameRef| frame.code().is(&object.code) && frame.code().program().variables.start == 0;
    let Some((frame, old)) =
        object.frame().filter(is_plain).and_then(|it| Some((it, it.variable(variable)?)))
    else {
        return Ok(());
    };
    let (position, mut is_pending) = (frame.position(), false);
    let mut look = |boundary: Boundary| {
        is_pending |=
            boundary.fall.is_some_and(|(last, stack)| last == position && stack.contains(&variable));
    };
    object.code.lowered(vm, Form::Observed(&mut look))?;
    let mut overwritten = object.progress.overwritten.borrow_mut();
    if is_pending && overwritten.iter().all(|(other, _)| other.get() != variable) {
        divert(vm, &object.code)?;
        overwritten.push(vm, (Cell::new(variable), old))?;
        object.code.lazy.watching.overwritten.update(|count| count + u32::from(overwritten.len() == 1));
    }
    Ok(())
}
