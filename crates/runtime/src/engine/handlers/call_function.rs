//! The quick ways into a script's function: each argument is written straight to its parameter.
//!
//! Each gives `None`, with nothing done, unless the arguments are plainly right and no limit is near.

use super::operands::Operands;
use crate::engine::Generator;
use crate::engine::cursor::Cursor;
use crate::engine::frame::OnReturn;
use crate::engine::instruction::{CONSUMED, flag};
use crate::engine::isa::Opcode;
use crate::engine::objects::{Lent, counted, header_of, lend};
use crate::engine::program::{Entry, code_of};
use crate::types::callables::function::Function;
use crate::types::callables::method::Method;
use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::value::{Header, Raw};
use crate::{Flags, Ref, Special, Tuple, Type, Value, Vm};

#[inline(always)]
pub fn entry_of(function: &Function) -> Entry {
    code_of(function).lazy.entry.get()
}

/// A call's operands, without the receiver that an attribute read left unbound.
#[inline(always)]
pub fn arguments<'a>(at: Cursor) -> &'a [u16] {
    match at.list(at.instruction().c.into()) {
        [_, rest @ ..] if lacks_receiver(at) => rest,
        all => all,
    }
}

#[inline(always)]
pub fn lacks_receiver(at: Cursor) -> bool {
    at.has(flag::METHOD) && at.get(at.list(1)[0] & !CONSUMED) == Raw::UNBOUND
}

/// The opcode for a call of a function with a list of that length.
pub fn direct_opcode(len: usize) -> Option<Opcode> {
    [Opcode::Call0, Opcode::Call1, Opcode::Call2, Opcode::Call3, Opcode::Call4].get(len).copied()
}

/// Whether a frame can be pushed for just that many arguments. If so, the call has been paid for.
#[inline(always)]
fn admits(vm: &Vm, function: &Function, len: usize) -> bool {
    entry_of(function).direct_arity as usize == len && vm.stack.has_room_for_small_frame() && vm.take_tick()
}

/// Pushes a frame that there is room for. The caller fills the parameters, and gives up a reference to the function.
#[inline(always)]
fn push(vm: &Vm, at: Cursor, function: &Function, on_return: OnReturn) -> Cursor {
    let start = entry_of(function).start;
    // SAFETY: the callers have found room for code that has been lowered.
    unsafe {
        let frame = vm.stack.push(function, on_return);
        (*at.frame).pc = at.pc;
        (*frame).caller = at.frame;
        Cursor { frame, pc: start }
    }
}

/// Like `push`, with a new reference to the function.
#[inline(always)]
pub(super) fn push_shared(vm: &Vm, at: Cursor, function: &Function, on_return: OnReturn) -> Cursor {
    let entered = push(vm, at, function, on_return);
    // SAFETY: a function lies after its header, and is always counted.
    unsafe { &*std::ptr::from_ref(function).cast::<Header>().sub(1) }.count.update(|count| count + 1);
    entered
}

impl Cursor {
    /// Sets where the caller of this new frame goes on.
    #[inline(always)]
    pub(in crate::engine) fn returning_to(self, resume: Self) -> Self {
        // SAFETY: a cursor's frame is alive.
        unsafe { (*self.frame).resume = resume.pc };
        self
    }

    /// Fills parameters of a new frame, from `first` on.
    #[inline(always)]
    pub(in crate::engine) fn fill(self, first: usize, values: impl Iterator<Item = Value>) {
        for (index, value) in values.enumerate() {
            self.put(first + index, value);
        }
    }

    /// Fills a register that is known to hold no counted object.
    #[inline(always)]
    pub(in crate::engine) fn put(self, register: usize, value: Value) {
        // SAFETY: callers name only registers that the frame has.
        unsafe { crate::engine::frame::Frame::registers(self.frame).add(register).write(value.into_raw()) };
    }

    /// Fills parameters of a new frame, from `first` on, with operands of the call.
    #[inline(always)]
    pub(super) fn pass(self, first: usize, call: Self, operands: &[u16]) {
        for (index, &operand) in operands.iter().enumerate() {
            self.put(first + index, call.own_listed(operand));
        }
    }

    /// Makes this new frame one of `__init__`.
    #[inline(always)]
    pub(in crate::engine) fn holding(self, instance: Value) -> Self {
        // SAFETY: a cursor's frame is alive, and a new one holds nothing.
        unsafe { (*self.frame).held.fill(instance) };
        self
    }
}

/// A call with a list of `N` and no keywords.
#[inline(always)]
pub fn call<const N: usize>(vm: &Vm, at: Operands) -> Option<Cursor> {
    // The pairs that lend the callee read no method.
    if N > 0 && at.lent_b.is_none() && lacks_receiver(*at) {
        std::hint::cold_path();
        return call_with(vm, at, &at.list(N)[1..], at.after(N));
    }
    call_with(vm, at, at.list(N), at.after(N))
}

/// Inlined, so that the number of operands is a constant.
#[inline(always)]
fn call_with(vm: &Vm, at: Operands, operands: &[u16], next: Cursor) -> Option<Cursor> {
    let callee = at.b();
    let function = counted::<Function>(&callee)?;
    if !admits(vm, function, operands.len()) {
        return None;
    }
    std::mem::forget(at.own_b());
    let entered = push(vm, *at, function, OnReturn::Deliver);
    entered.pass(0, *at, operands);
    Some(entered.returning_to(next))
}

/// Makes the call that follows the method read `at`, whose other `N - 1` operands are not temporaries.
/// `method` is a function.
#[inline(always)]
pub fn call_fused<const N: usize>(vm: &Vm, at: Operands, method: &Value) -> Option<Cursor> {
    // SAFETY: the caller's plan found a function, which is a counted object.
    let function: &Function = unsafe { &*method.raw().pointer().add(1).cast() };
    if !admits(vm, function, N) {
        return None;
    }
    let (call, receiver) = (at.skip(2), at.own_b());
    let entered = push_shared(vm, call, function, OnReturn::Deliver);
    entered.put(0, receiver);
    for index in 1..N {
        entered.put(index, Value::clone(&lend(at.get(call.list(N)[index]))));
    }
    Some(entered.returning_to(call.next()))
}

/// Calls a bound method with at most four operands.
#[inline(always)]
pub fn call_bound(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let callee = at.b();
    let method = counted::<Method>(&callee)?;
    call_on(vm, at, &method.function, &method.receiver)
}

/// Calls `function` in place of the callee, if it takes just `receiver` and the operands.
#[inline(always)]
pub fn call_on(vm: &Vm, at: Cursor, function: &Value, receiver: &Value) -> Option<Cursor> {
    let (function, operands) = (counted::<Function>(function)?, arguments(at));
    if at.has(flag::KEYWORDS) || !admits(vm, function, operands.len() + 1) {
        return None;
    }
    let entered = push_shared(vm, at, function, OnReturn::Deliver);
    entered.put(0, receiver.clone());
    entered.pass(1, at, operands);
    at.consume();
    Some(entered.returning_to(at.after_list()))
}

/// Enters a special method of the object with this header, for a one-word instruction. The operands stay where they are.
#[inline(always)]
pub fn enter_special<const N: usize>(
    vm: &Vm,
    at: Cursor,
    header: &Header,
    special: Special,
    args: [&Value; N],
    on_return: OnReturn,
) -> Option<Cursor> {
    enter_directly(vm, at, &lend(header.class().lookups.raw_special(special)), args, on_return, at.next())
}

/// Enters `method`, if it is a function. The operands stay where they are.
#[inline(always)]
pub fn enter_directly<const N: usize>(
    vm: &Vm,
    at: Cursor,
    method: &Value,
    args: [&Value; N],
    on_return: OnReturn,
    resume: Cursor,
) -> Option<Cursor> {
    let function = counted::<Function>(method)?;
    if !admits(vm, function, N) {
        return None;
    }
    let entered = push_shared(vm, at, function, on_return);
    entered.fill(0, args.into_iter().cloned());
    Some(entered.returning_to(resume))
}

/// The script's `__init__`, if calling `class` comes down to making a plain instance and running that.
#[inline(always)]
pub fn plain_initializer(class: &Ref<Type>) -> Option<Lent> {
    let init = lend(class.lookups.raw_special(Special::Init));
    let is_plain = counted::<Function>(&init).is_some()
        && class.inherits(Special::New, &OBJECT)
        && std::ptr::eq(class.builtin, &OBJECT)
        && !class.has(Flags::ABSTRACT)
        && header_of(class.as_value())?.class().inherits(Special::Call, &TYPE);
    is_plain.then_some(init)
}

/// Calls a plain class whose `__init__` takes just these arguments, of which there are at most four.
#[inline(always)]
pub fn construct(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (callee, operands) = (at.b(), arguments(at));
    counted::<Type>(&callee)?;
    let class = callee.downcast::<Type>()?;
    let init = plain_initializer(class)?;
    let init = counted::<Function>(&init)?;
    if !admits(vm, init, operands.len() + 1) {
        return None;
    }
    // Allocating may ask for a safe point, which the next jump or call will reach.
    let instance = vm.alloc_plain(class)?;
    let entered = push_shared(vm, at, init, OnReturn::Initialized);
    entered.put(0, instance.clone());
    entered.pass(1, at, operands);
    if at.has(flag::CONSUMES_B) {
        // SAFETY: the temporary owned a reference, and the instance has another.
        unsafe { at.take(at.instruction().b).into_raw().decrement() };
    }
    Some(entered.holding(instance).returning_to(at.after_list()))
}

/// Makes the generator that a call without keywords returns, with no frame on the stack first.
#[inline(always)]
pub fn start_generator(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (callee, operands) = (at.b(), arguments(at));
    let function = counted::<Function>(&callee)?;
    let entry = entry_of(function);
    if entry.generator_start == 0 || entry.arity as usize != operands.len() {
        return None;
    }
    // SAFETY: the frame gets its reference to the function on the next line.
    let (generator, frame) = unsafe { Generator::create(vm, function)? };
    std::mem::forget(at.own_b());
    frame.pass(0, at, operands);
    at.conclude(vm, generator);
    Some(at.paying(vm, at.after_list()))
}

/// A call's keyword names, and its operands without them.
#[inline(always)]
pub(super) fn split_names(at: Cursor, operands: &[u16]) -> (Lent, &[u16]) {
    match operands.split_last() {
        Some((&names, operands)) if at.has(flag::KEYWORDS) => (at.listed(names), operands),
        _ => (lend(Raw::NONE), operands),
    }
}

#[inline(always)]
pub(super) fn items_or_none(tuple: &Value) -> &[Value] {
    counted::<Tuple>(tuple).map_or(&[], |items| items)
}

#[inline(always)]
pub(super) fn release_names(at: Cursor) {
    if at.has(flag::KEYWORDS) {
        let len = usize::from(at.instruction().c);
        at.consume_listed(&at.list(len)[len - 1..]);
    }
}

/// Calls a function whose first parameters the arguments fill in order, named or not, and whose defaults fill the rest.
#[inline(always)]
pub fn call_in_order(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (callee, (names, operands)) = (at.b(), split_names(at, arguments(at)));
    let function = counted::<Function>(&callee)?;
    let (entry, defaults) = (entry_of(function), lend(function.defaults.raw()));
    let (names, defaults, count) =
        (items_or_none(&names), items_or_none(&defaults), usize::from(entry.positional));
    let wanted = count.checked_sub(operands.len())?;
    let defaults = &defaults[defaults.len().checked_sub(wanted)?..];
    if entry.direct_arity as usize != count {
        return None;
    } else if !names.is_empty() {
        let first_named =
            operands.len().checked_sub(names.len()).filter(|&it| it >= entry.positional_only.into())?;
        let parameters = code_of(function).variables.get(first_named..)?;
        names.iter().zip(parameters).all(|(name, parameter)| name.is(parameter.as_value())).then_some(())?;
    }
    if !admits(vm, function, count) {
        return None;
    }
    std::mem::forget(at.own_b());
    let entered = push(vm, at, function, OnReturn::Deliver);
    entered.pass(0, at, operands);
    entered.fill(operands.len(), defaults.iter().cloned());
    release_names(at);
    Some(entered.returning_to(at.after_list()))
}
