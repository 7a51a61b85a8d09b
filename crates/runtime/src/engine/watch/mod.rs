//! Lets tools see code run, at no cost to code that no tool has asked about.
//!
//! Such code is lowered a second time, to a *watched* form in which nothing is fused and a `Watch` comes before each
//! stack instruction. That form belongs to a *twin*, a code object that only frames point to. Every frame is made with
//! room for it.
//!
//! A frame moves to the twin when it meets a `Diverted` word. New calls meet the program's door. Frames that have already
//! started could go on from anywhere, so in their code each word that lies between two stack instructions is diverted.
//! Nothing is undone when the tool stops. The next frame to meet such a word restores the program, and a frame in the
//! twin goes back at its next jump.
//!
//! A frame in the twin always has a frame object. That holds the original code, which holds the twin.

mod jump;
mod moving;
mod reporting;

use std::cell::{Cell, OnceCell};

use vm_bytecode::Op;

use super::isa::Opcode;
use super::lower::Form;
use crate::heap::census;
use crate::sched::thread;
use crate::tracing::Events;
use crate::types::callables::code::Code;
use crate::value::{Header, Raw};
use crate::{Buf, Ref, Result, Vm, Weak};
pub(crate) use jump::set_line;
pub(super) use moving::{Progress, arrive, before_writing};
pub(super) use reporting::{
    go_on_after_throw, pass, raised, resume_delegating, returned_to_loop, start_delegating, stopped, thrown,
};

/// What a code object knows of being watched.
#[derive(Default)]
pub(super) struct Watching {
    /// The events that tools want from this code alone. The twin has a copy.
    local: Cell<Events>,
    is_diverted: Cell<bool>,
    /// How many frames must still meet a diverted word, because a variable of theirs has been written from outside.
    overwritten: Cell<u32>,
    twin: OnceCell<Box<Twin>>,
}

struct Twin {
    code: Ref<Code>,
    /// For each stack instruction, its first word in the twin, and in the plain form.
    starts: Buf<u32>,
    plain_starts: Buf<u32>,
}

impl Watching {
    pub fn twin(&self) -> Option<&Ref<Code>> {
        self.twin.get().map(|twin| &twin.code)
    }
}

/// The events that a `Watch` in this code would have to report.
#[inline(always)]
fn wanted(vm: &Vm, code: &Code) -> Events {
    (vm.tracing.events() | code.lazy.watching.local.get()) & Events::LOCAL
}

fn is_wanted(vm: &Vm, code: &Code) -> bool {
    wanted(vm, code) != Events::NONE && !code.origin.is_hidden
}

/// Whether calls can start the code, as they can once it has been lowered unless it is a twin.
fn has_entry(code: &Code) -> bool {
    !code.lazy.entry.get().start.is_null()
}

fn is_generator(code: &Code) -> bool {
    code.bytecode.ops[..code.bytecode.prologue_len()].contains(&Op::ReturnGenerator)
}

pub(crate) fn local_events(code: &Code) -> Events {
    code.lazy.watching.local.get()
}

pub(crate) fn set_local_events(vm: &Vm, code: &Code, events: Events) -> Result<()> {
    code.lazy.watching.local.set(events);
    code.lazy.watching.twin().inspect(|twin| twin.lazy.watching.local.set(events));
    if has_entry(code) && is_wanted(vm, code) {
        catch_new_frames(vm, code)?;
        catch_running_frames(vm)?;
    }
    Ok(())
}

/// Must follow any change that makes events wanted from all code.
pub(crate) fn watch_everything(vm: &Vm) -> Result<()> {
    // Keeping the list from the start would cost programs that are never traced.
    let known = match vm.tracing.unwatched.replace(Some(Vec::new())) {
        Some(listed) => Buf::collect(vm, listed.iter().filter_map(Weak::upgrade))?,
        None => census::tracked_objects(vm)?,
    };
    let codes = known.iter().filter_map(|object| object.downcast::<Code>());
    codes
        .filter(|code| has_entry(code) && is_wanted(vm, code))
        .try_for_each(|it| catch_new_frames(vm, it))?;
    catch_running_frames(vm)
}

/// Must follow the lowering of code, or the restoring of it.
#[inline]
pub(super) fn adopt(vm: &Vm, code: &Code) -> Result<()> {
    if is_wanted(vm, code) {
        return catch_new_frames(vm, code);
    }
    if let Some(unwatched) = &mut *vm.tracing.unwatched.borrow_mut() {
        if unwatched.len() == unwatched.capacity() {
            unwatched.retain(Weak::is_alive);
            unwatched.reserve(unwatched.len());
        }
        // SAFETY: a code object lies after its header, and is always counted.
        let object = Raw::counted(unsafe { std::ptr::NonNull::from_ref(code).cast::<Header>().sub(1) });
        unwatched.push(Weak::new(vm, &super::objects::lend(object)));
    }
    Ok(())
}

/// A generator's frames move only once they are inside their generators, where any of them may be waiting now.
fn catch_new_frames(vm: &Vm, code: &Code) -> Result<()> {
    if is_generator(code) {
        return divert(vm, code);
    }
    code.lazy.entry.update(|entry| super::program::Entry { start: code.program().door(), ..entry });
    Ok(())
}

fn catch_running_frames(vm: &Vm) -> Result<()> {
    thread::for_each_frame(vm, |_, innermost| {
        let codes = innermost.chain(vm).map(|frame| frame.code());
        codes.filter(|code| has_entry(code) && is_wanted(vm, code)).try_for_each(|code| divert(vm, code))
    })
}

fn divert(vm: &Vm, code: &Code) -> Result<()> {
    if code.lazy.watching.is_diverted.get() {
        return Ok(());
    }
    let (mut boundaries, first) =
        (Vec::new(), if is_generator(code) { code.bytecode.prologue_len() } else { 0 });
    let mut note = |boundary: super::lower::Boundary| {
        boundaries.extend((boundary.index >= first).then_some(boundary.word));
    };
    let mut words = code.lowered(vm, Form::Observed(&mut note))?.words;
    // What is left is made general, since a pair would run on through the word after it.
    for start in Vec::from_iter(super::instruction::starts(&words)) {
        let (word, general) = (words[start], words[start].general());
        (words[start].opcode, words[start].link) = match boundaries.binary_search(&start) {
            Ok(_) => (Opcode::Diverted as u16, general as u8),
            Err(_) => (word.own() as u16, 0),
        };
    }
    code.program().words.iter().zip(words).for_each(|(place, word)| place.set(word));
    code.lazy.watching.is_diverted.set(true);
    if is_generator(code) {
        return Ok(());
    }
    catch_new_frames(vm, code)
}

/// Undoes `divert` and `catch_new_frames`. It must not fail, since the frame that asks has no other way on.
fn restore(vm: &Vm, code: &Code) {
    if code.lazy.watching.is_diverted.take() {
        crate::sched::limits::owe(vm, code.bytecode.ops.len());
        let lowered = super::lower::lower(&code.bytecode, Form::Plain, &|_| true);
        let words = lowered.into_iter().flat_map(|lowered| lowered.words);
        code.program().words.iter().zip(words).for_each(|(place, word)| place.set(word));
    }
    code.lazy.entry.update(|entry| super::program::Entry { start: code.program().start(), ..entry });
}

fn twin_of<'a>(vm: &Vm, code: &'a Code) -> Result<&'a Twin> {
    let watching = &code.lazy.watching;
    if let Some(twin) = watching.twin.get() {
        return Ok(twin);
    }
    let copy = code.twin(vm)?;
    let lowered = code.lowered(vm, Form::Watched { end: code.program().watched_end })?;
    let starts = Buf::from_slice(vm, &lowered.starts)?;
    let plain_starts = Buf::from_slice(vm, &code.lowered(vm, Form::Plain)?.starts)?;
    _ = copy.lazy.program.set(copy.make_program(vm, &lowered)?);
    copy.lazy.watching.local.set(watching.local.get());
    Ok(watching.twin.get_or_init(|| Box::new(Twin { code: copy, starts, plain_starts })))
}
