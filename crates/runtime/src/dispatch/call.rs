//! Calls and returns. Calling script code pushes a frame, and never recurses natively.

use super::cursor::{Cursor, counted};
use super::frame::{Frame, FrameRef, Then};
use super::run::run;
use super::{arithmetic, collection, compare, resume};
use crate::execute::{binding, unpacking};
use crate::lower::instruction::{CONSUMED, Opcode, flag};
use crate::object::Shortcut;
use crate::protocol::{compare::builtin_len, operator::Attempt};
use crate::types::code::Code;
use crate::types::function::Function;
use crate::types::method::Method;
use crate::types::object::{OBJECT, Plain};
use crate::types::range::{RANGE, RANGE_ITERATOR, RangeIterator};
use crate::types::ty::TYPE;
use crate::value::Raw;
use crate::{Args, Dict, Error, Flags, Kind, List, Native, Ref, Result, Special, Tuple, Type, Value, Vm};

#[inline(always)]
fn then_of(at: Cursor) -> Then {
    if at.has(flag::DISCARDS) { Then::Discard } else { Then::Store }
}

/// A call's operands, without the receiver that an attribute read left unbound.
#[inline(always)]
fn arguments<'a>(at: Cursor) -> &'a [u16] {
    match at.list(at.instruction().c.into()) {
        [receiver, rest @ ..] if at.has(flag::METHOD) && at.get(receiver & !CONSUMED) == Raw::UNBOUND => rest,
        all => all,
    }
}

#[inline(always)]
fn code_of(function: &Function) -> &Code {
    // SAFETY: the field always holds a code object, and only script code can replace it.
    unsafe { &*function.code.0.get().pointer().add(1).cast() }
}

/// Whether `function` takes exactly `len` positional arguments, and a frame can be pushed with no checks.
#[inline(always)]
fn simple_entry(vm: &Vm, function: &Function, len: usize) -> Option<()> {
    let entry = code_of(function).lazy.entry.get();
    (entry.arity as usize == len && vm.heap.ticks.get() > 0 && vm.stack.has_room(entry)).then_some(())
}

/// Pushes the frame that `simple_entry` has allowed. The caller fills the parameters. `own` gives the
/// frame its reference to the function.
#[inline(always)]
fn push_checked(vm: &Vm, at: Cursor, function: &Function, then: Then, own: impl FnOnce() -> Value) -> Cursor {
    let entry = code_of(function).lazy.entry.get();
    vm.heap.ticks.update(|ticks| ticks - 1);
    // SAFETY: there is room, the entry is the code's, and the frame gets a reference to both.
    unsafe {
        let code = function.code.0.get();
        (*code.pointer()).count.update(|count| count + 1);
        let frame = vm.stack.push(own().into_raw(), code, entry, &function.globals, then);
        (*at.frame).pc = at.pc;
        (*frame).caller = at.frame;
        Cursor { frame, pc: entry.start }
    }
}

#[inline(always)]
fn push_simple(
    vm: &Vm,
    at: Cursor,
    function: &Function,
    len: usize,
    then: Then,
    own: impl FnOnce() -> Value,
) -> Option<Cursor> {
    simple_entry(vm, function, len).map(|()| push_checked(vm, at, function, then, own))
}

impl Cursor {
    /// Sets where the caller of this new frame goes on.
    #[inline(always)]
    pub(super) fn returning_to(self, resume: Self) -> Self {
        // SAFETY: a cursor's frame is alive.
        unsafe { (*self.frame).resume = resume.pc };
        self
    }

    /// Fills parameters of a new frame, from `first` on.
    #[inline(always)]
    fn fill(self, first: u16, values: impl Iterator<Item = Value>) {
        (first..).zip(values).for_each(|(register, value)| std::mem::forget(self.replace(register, value)));
    }
}

/// A call with a list of `N` and no keywords.
#[inline(always)]
pub fn call<const N: usize>(vm: &Vm, at: Cursor) -> Cursor {
    match at.list(N) {
        [receiver, rest @ ..] if at.has(flag::METHOD) && at.get(receiver & !CONSUMED) == Raw::UNBOUND => {
            call_short(vm, at, rest)
        }
        all => call_short(vm, at, all),
    }
}

/// Inlined, so that the number of operands is a constant.
#[inline(always)]
fn call_short(vm: &Vm, at: Cursor, operands: &[u16]) -> Cursor {
    let callee = at.b();
    if let Some(function) = counted::<Function>(&callee) {
        let Some(entered) = push_simple(vm, at, function, operands.len(), then_of(at), || at.own_b()) else {
            return call_any(vm, at);
        };
        entered.fill(0, operands.iter().map(|&operand| at.own_listed(operand)));
        return entered.returning_to(at.next());
    }
    match (callee.downcast::<Native>(), operands) {
        (Some(native), &[]) => call_native(vm, at, native, []),
        (Some(native), &[only]) if native.shortcut == Shortcut::Len => len(vm, at, native, only),
        (Some(native), &[only]) => call_native(vm, at, native, [only]),
        (Some(native), &[first, second]) if native.shortcut != Shortcut::None => {
            take_shortcut(vm, at, native, [first, second])
        }
        (Some(native), &[first, second]) => call_native(vm, at, native, [first, second]),
        (Some(native), &[first, second, third]) => call_native(vm, at, native, [first, second, third]),
        _ if callee.kind() == Kind::TYPE => call_class(vm, at),
        _ => call_any(vm, at),
    }
}

/// Ends a short call that has run no script code.
#[inline(always)]
fn finish_quickly(vm: &Vm, at: Cursor, operands: &[u16], result: Value) -> Cursor {
    at.consume_listed(operands);
    at.deliver(result);
    at.tidy(vm);
    at.next()
}

#[inline(never)]
fn len(vm: &Vm, at: Cursor, native: &Native, operand: u16) -> Cursor {
    match builtin_len(&at.listed(operand)) {
        Some(len) => finish_quickly(vm, at, &[operand], Value::from_len(len)),
        None => call_native(vm, at, native, [operand]),
    }
}

#[inline(never)]
fn take_shortcut(vm: &Vm, at: Cursor, native: &Native, operands: [u16; 2]) -> Cursor {
    let [first, second] = operands.map(|operand| at.listed(operand));
    let result = match native.shortcut {
        Shortcut::IsInstance => first.simple_instance_check(&second).map(Value::from),
        Shortcut::Append => counted::<List>(&first)
            .and_then(|list| list.push(vm, Value::clone(&second)).ok())
            .map(|()| Value::NONE),
        Shortcut::None | Shortcut::Len => None,
    };
    result.map_or_else(
        || call_native(vm, at, native, operands),
        |result| finish_quickly(vm, at, &operands, result),
    )
}

#[inline(never)]
fn call_native<const N: usize>(vm: &Vm, at: Cursor, native: &Native, operands: [u16; N]) -> Cursor {
    at.slowly(vm, || {
        vm.tick()?;
        let values = operands.map(|operand| at.listed(operand));
        let result = Value::as_slice(values.each_ref().map(|value| &**value), |values| {
            native.call(vm, Args::new(values))
        });
        at.consume_listed(&operands);
        match result {
            Ok(result) => at.deliver(result),
            Err(error) => return take_request(vm, at, error),
        }
        Ok(at.next())
    })
}

#[inline(never)]
fn call_class(vm: &Vm, at: Cursor) -> Cursor {
    let operands = arguments(at);
    let called = if at.b().is(RANGE.as_value()) {
        start_counting(vm, at, operands)
    } else {
        construct_simple(vm, at, operands)
    };
    called.unwrap_or_else(|| call_any(vm, at))
}

/// `for _ in range(...)` makes the iterator at once, without the range.
#[inline(always)]
fn start_counting(vm: &Vm, at: Cursor, operands: &[u16]) -> Option<Cursor> {
    let iterate = at.next().instruction();
    if !(iterate.is(Opcode::GetIter) && iterate.b == at.instruction().a && iterate.has(flag::CONSUMES_B))
        || at.has(flag::DISCARDS)
    {
        return None;
    }
    let bound = |index: usize| at.listed(operands[index]).as_small_int();
    let (start, stop, step) = match operands.len() {
        1 => (0, bound(0)?, 1),
        2 => (bound(0)?, bound(1)?, 1),
        3 => (bound(0)?, bound(1)?, bound(2).filter(|&step| step != 0)?),
        _ => return None,
    };
    let span = ((stop - start) * step.signum()).max(0) as u64;
    let remaining = if step == 1 { span } else { span.div_ceil(step.unsigned_abs()) };
    let iterator = vm
        .alloc(&RANGE_ITERATOR, RangeIterator { next: start.into(), step, remaining: remaining.into() })
        .ok()?;
    at.next().store(vm, iterator.into());
    Some(at.skip(2))
}

/// Calls a function with positional arguments that leave only defaults to fill in, perhaps after a bound receiver.
#[inline(always)]
fn call_positionally(vm: &Vm, at: Cursor, operands: &[u16]) -> Option<Cursor> {
    let callee = at.b();
    let (holder, receiver) = counted::<Method>(&callee)
        .map_or((&*callee, None), |method| (&method.function, Some(&method.receiver)));
    let function = counted::<Function>(holder).filter(|_| !at.has(flag::KEYWORDS))?;
    let (given, arity) =
        (operands.len() + usize::from(receiver.is_some()), code_of(function).lazy.entry.get().arity as usize);
    let defaults = super::cursor::lend(function.defaults.0.get());
    let defaults = counted::<Tuple>(&defaults).map_or(&[][..], |defaults| defaults);
    let needed = defaults.get(defaults.len().checked_sub(arity.checked_sub(given)?)?..)?;
    let entered = push_simple(vm, at, function, arity, then_of(at), || holder.clone())?;
    entered.fill(0, receiver.cloned().into_iter());
    entered.fill(receiver.is_some().into(), operands.iter().map(|&operand| at.own_listed(operand)));
    entered.fill(given as u16, needed.iter().cloned());
    at.consume();
    Some(entered.returning_to(at.after_list()))
}

/// Carries on with what a native handed over, if its "error" was that.
#[cold]
fn take_request(vm: &Vm, at: Cursor, error: Error) -> Result<Cursor> {
    vm.take_request(error)?.start(vm, at, then_of(at), at.after_list())
}

#[inline(never)]
pub fn call_any(vm: &Vm, at: Cursor) -> Cursor {
    call_positionally(vm, at, arguments(at)).unwrap_or_else(|| call_generally(vm, at))
}

#[inline(never)]
fn call_generally(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let operands = arguments(at);
        let started = at.with_listed(operands, |values| {
            let args = match values.split_last() {
                Some((names, values)) if at.has(flag::KEYWORDS) => {
                    Args::with_names(values, names.downcast::<Tuple>().map_or(&[], |it| it))
                }
                _ => Args::new(values),
            };
            start(vm, at, &at.b(), args)
        });
        at.consume_listed(operands);
        at.consume();
        proceed(vm, at, started)
    })
}

#[inline(never)]
pub fn call_unpacked(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let operands = at.list(3);
        let [callee, positional, keywords] = [0, 1, 2].map(|index| at.listed(operands[index]));
        let positional = unpacking::positional_arguments(vm, &callee, &positional)?;
        let started = match keywords.downcast::<Dict>() {
            Some(keywords) => {
                let (values, names) = vm.flatten_arguments(&positional, keywords)?;
                start(vm, at, &callee, Args::with_names(&values, &names))
            }
            None => start(vm, at, &callee, Args::new(&positional)),
        };
        at.consume_listed(operands);
        proceed(vm, at, started)
    })
}

enum Started {
    Entered(Cursor),
    Returned(Value),
}

#[inline(always)]
fn proceed(vm: &Vm, at: Cursor, started: Result<Started>) -> Result<Cursor> {
    match started {
        Ok(Started::Entered(entered)) => return Ok(entered.returning_to(at.after_list())),
        Ok(Started::Returned(result)) => at.deliver(result),
        Err(error) => return take_request(vm, at, error),
    }
    Ok(at.after_list())
}

/// The script's `__init__`, if calling `class` comes down to making a plain instance and running that.
#[inline(always)]
fn plain_initializer(class: &Ref<Type>) -> Option<Ref<Function>> {
    let is_plain =
        class.inherits(Special::New, &OBJECT) && class.layout.is::<Plain>() && !class.has(Flags::ABSTRACT);
    (is_plain && class.as_value().class().inherits(Special::Call, &TYPE))
        .then(|| class.special(Special::Init)?.into_ref().ok())?
}

fn holding(entered: Cursor, instance: Value) -> Cursor {
    // SAFETY: a cursor's frame is alive.
    unsafe { (*entered.frame).held.set(instance) };
    entered
}

/// `None`, with nothing done, unless the class is plain and its `__init__` takes just these arguments.
#[inline(always)]
fn construct_simple(vm: &Vm, at: Cursor, operands: &[u16]) -> Option<Cursor> {
    let callee = at.b();
    let class = callee.downcast::<Type>()?;
    let init = plain_initializer(class)?;
    simple_entry(vm, &init, operands.len() + 1)?;
    let instance = Value::from(vm.alloc_instance(class, Plain).ok()?);
    // Allocating may have asked for a safe point, which the next jump or call will reach.
    let entered = push_checked(vm, at, &init, Then::Initialized, || init.to_value());
    entered.fill(0, std::iter::once(instance.clone()));
    entered.fill(1, operands.iter().map(|&operand| at.own_listed(operand)));
    at.consume();
    Some(holding(entered, instance).returning_to(at.next()))
}

/// Starts any call for the instruction `at`.
fn start(vm: &Vm, at: Cursor, callee: &Value, args: Args) -> Result<Started> {
    vm.check_stack("")?;
    vm.check_running()?;
    if let Some(function) = callee.downcast::<Function>() {
        return enter(vm, at.frame, function, args, then_of(at)).map(Started::Entered);
    } else if let Some(native) = callee.downcast::<Native>() {
        return native.call(vm, args).map(Started::Returned);
    } else if let Some(method) = callee.downcast::<Method>() {
        return args.prepended(&method.receiver, |args| start(vm, at, &method.function, args));
    } else if let Some(class) = callee.downcast::<Type>() {
        if let Some(init) = plain_initializer(class) {
            let instance = Value::from(vm.alloc_instance(class, Plain)?);
            let entered =
                args.prepended(&instance, |args| enter(vm, at.frame, &init, args, Then::Initialized))?;
            return Ok(Started::Entered(holding(entered, instance)));
        } else if callee.is_exactly(&TYPE) {
            return vm.construct(class, args).map(Started::Returned);
        }
    }
    match callee.special(Special::Call).filter(|method| method.kind() == Kind::FUNCTION) {
        Some(method) => args.prepended(callee, |args| start(vm, at, &method, args)),
        None => vm.call_with(callee, args).map(Started::Returned),
    }
}

/// Pushes a frame for any arguments.
pub(super) fn enter(
    vm: &Vm,
    caller: *mut Frame,
    function: &Ref<Function>,
    args: Args,
    then: Then,
) -> Result<Cursor> {
    vm.tick()?;
    vm.check_running()?;
    let code = function.code();
    let entry = code.entry(vm)?;
    vm.make_room(entry)?;
    // SAFETY: there is room, the entry is the code's, and the frame gets a reference to both.
    let entered = unsafe {
        let frame = vm.stack.push(
            function.to_value().into_raw(),
            Value::from(code).into_raw(),
            entry,
            &function.globals,
            then,
        );
        ((*frame).caller, (*frame).pc) = (caller, entry.start);
        Cursor { frame, pc: entry.start }
    };
    if entry.arity as usize == args.values().len() && args.names().is_empty() {
        entered.fill(0, args.values().iter().cloned());
    } else if let Err(error) = binding::bind(vm, entered.frame_ref(), args) {
        leave(vm, entered.frame);
        return Err(error);
    }
    Ok(entered)
}

/// Pushes a frame for a special method that is a script's function. The operands stay where they are.
#[inline(always)]
pub(super) fn enter_method<const N: usize>(
    vm: &Vm,
    at: Cursor,
    method: &Value,
    args: [&Value; N],
    then: Then,
    resume: Cursor,
) -> Result<Cursor> {
    let Some(function) = method.downcast::<Function>() else { unreachable!("callers check the kind") };
    let entered = match push_simple(vm, at, function, N, then, || method.clone()) {
        Some(entered) => {
            entered.fill(0, args.into_iter().cloned());
            entered
        }
        None => Value::as_slice(args, |args| enter(vm, at.frame, function, Args::new(args), then))?,
    };
    Ok(entered.returning_to(resume))
}

/// Tries an operator's first method. `conclude` gets its answer, now or when its frame returns.
#[inline(always)]
pub(super) fn try_operator(
    vm: &Vm,
    at: Cursor,
    attempt: Attempt,
    conclude: impl FnOnce(&Vm, Cursor, Value) -> Result<Cursor>,
) -> Result<Cursor> {
    let (left, right) = (at.b(), at.c());
    let answer = match attempt {
        Some((method, is_reflected)) => {
            let operands: [&Value; 2] = if is_reflected { [&right, &left] } else { [&left, &right] };
            if method.kind() == Kind::FUNCTION {
                return enter_method(vm, at, &method, operands, Then::Conclude, at.next());
            }
            vm.invoke_operator(&method, operands)?
        }
        None => Value::NOT_IMPLEMENTED,
    };
    conclude(vm, at, answer)
}

/// Hands an instruction's whole work to a special method of any kind, and consumes its operands.
#[inline(always)]
pub(super) fn delegate_to_method<const N: usize>(
    vm: &Vm,
    at: Cursor,
    method: &Value,
    args: [&Value; N],
    then: Then,
    resume: Cursor,
) -> Result<Cursor> {
    if method.kind() == Kind::FUNCTION {
        return enter_method(vm, at, method, args, then, resume).inspect(|_| at.consume());
    }
    let result = vm.invoke(method, args)?;
    at.consume();
    if then == Then::Store {
        at.deliver(result);
    }
    Ok(resume)
}

/// What a frame that has ended needs in order to go back.
#[derive(Clone, Copy)]
pub(super) struct Return {
    pub caller: *mut Frame,
    pub resume: *const crate::lower::instruction::Instruction,
    pub then: Then,
}

impl Return {
    #[inline(always)]
    pub fn of(frame: *mut Frame) -> Self {
        // SAFETY: callers pass a live frame.
        unsafe { Self { caller: (*frame).caller, resume: (*frame).resume, then: (*frame).then } }
    }

    /// The calling instruction. There is none if the frame is to exit.
    #[inline(always)]
    pub fn call_site(self) -> Cursor {
        // SAFETY: a caller outlives the call, and saved its position.
        Cursor { frame: self.caller, pc: unsafe { (*self.caller).pc } }
    }

    /// Passes on a result for `Store`, `Discard` or `Exit`.
    #[inline(always)]
    pub fn deliver(self, vm: &Vm, result: Value) -> Cursor {
        if self.then == Then::Exit {
            return Cursor::exit(vm, self.caller, Ok(result));
        }
        let site = self.call_site();
        drop(if self.then == Then::Store { site.replace(site.instruction().a, result) } else { result });
        site.tidy(vm);
        Cursor { frame: self.caller, pc: self.resume }
    }
}

#[inline(always)]
pub fn return_value(vm: &Vm, at: Cursor) -> Cursor {
    // SAFETY: the frame is alive until it is popped.
    let (then, is_watched) = unsafe { ((*at.frame).then, (*at.frame).is_watched) };
    if is_watched || then as u8 > Then::Discard as u8 {
        return return_slowly(vm, at);
    }
    let result = pop_unwatched(vm, at);
    // SAFETY: nothing has been pushed over the frame yet.
    let next = unsafe { Cursor { frame: (*at.frame).caller, pc: (*at.frame).resume } };
    // SAFETY: a caller outlives the call, and saved its position.
    let site = Cursor { pc: unsafe { (*next.frame).pc }, ..next };
    drop(if then == Then::Store { site.replace(site.instruction().a, result) } else { result });
    site.tidy(vm);
    next
}

/// Ends a returning frame that nothing else refers to, and gives its result.
#[inline(always)]
fn pop_unwatched(vm: &Vm, at: Cursor) -> Value {
    let result = at.own_b();
    // SAFETY: the frame owns these. Its temporaries are dead, and it is handling no exception.
    unsafe {
        (0..at.instruction().x as u16).rev().for_each(|variable| at.get(variable).release());
        (*at.frame).function.release_counted();
        (*at.frame).code.release_counted();
    }
    vm.stack.pop(at.frame);
    result
}

#[inline(never)]
fn return_slowly(vm: &Vm, at: Cursor) -> Cursor {
    let back = Return::of(at.frame);
    // SAFETY: the frame is alive until it is left.
    let (held, is_watched) = unsafe { ((*at.frame).held.take(), (*at.frame).is_watched) };
    if !is_watched {
        return conclude(vm, back, held, pop_unwatched(vm, at));
    }
    at.save(vm);
    let result = Value::clone(&at.b());
    if at.frame_ref().is_in_generator() {
        return resume::finish_generator(vm, at.frame, held, result);
    }
    leave(vm, at.frame);
    conclude(vm, back, held, result)
}

/// The frame object that a departing frame's own object will name as its `f_back`, if that lives on.
pub(super) fn back_object(vm: &Vm, frame: FrameRef) -> Option<Value> {
    frame.existing_object().filter(|object| object.as_value().reference_count() != Some(2))?;
    frame.caller()?.object(vm).ok().map(Into::into)
}

/// Ends the topmost frame on the stack.
pub(super) fn leave(vm: &Vm, frame: *mut Frame) {
    // SAFETY: callers pass a live frame, and do not use it again.
    if let Some(departing) = unsafe { FrameRef::new(frame) } {
        // SAFETY: as above.
        unsafe { departing.retire(back_object(vm, departing)) };
        vm.stack.pop(frame);
    }
}

/// Passes on any result of a frame that has gone.
#[inline(always)]
pub(super) fn conclude(vm: &Vm, back: Return, held: Option<Value>, result: Value) -> Cursor {
    if back.then as u8 <= Then::Exit as u8 {
        return back.deliver(vm, result);
    }
    let site = back.call_site();
    site.slowly(vm, || {
        let is = |opcode| site.instruction().is(opcode);
        if let Some(instance) = held {
            vm.check_init_result(&result)?;
            site.deliver(instance);
            Ok(Cursor { frame: back.caller, pc: back.resume })
        } else if site.instruction().opcode <= Opcode::MatMul as u8 {
            arithmetic::conclude(vm, site, result)
        } else if is(Opcode::GetIter) {
            collection::conclude_iterator(vm, site, result)
        } else if is(Opcode::JumpIfTrue) || is(Opcode::Not) {
            compare::conclude_truth(vm, site, &result)
        } else if is(Opcode::In) || is(Opcode::JumpIfIn) {
            compare::decide(vm, site, vm.truth(&result)?)
        } else {
            compare::conclude(vm, site, result)
        }
    })
}

impl Vm {
    /// Calls a script's function from Rust, by entering the loop again.
    pub(crate) fn call_function(&self, function: &Ref<Function>, args: Args) -> Result<Value> {
        run(self, enter(self, self.stack.current.get(), function, args, Then::Exit)?)
    }

    /// Runs the code of a module or a class body, whose names live in `namespace`.
    pub(crate) fn run_in_namespace(&self, function: &Ref<Function>, namespace: &Value) -> Result<Value> {
        self.check_stack("")?;
        let entered = enter(self, self.stack.current.get(), function, Args::new(&[]), Then::Exit)?;
        if !namespace.is(function.globals.as_value()) && !function.code().is_function() {
            // SAFETY: the frame is alive, and the interpreter outlives it.
            unsafe { (*entered.frame).scope = &raw const self.stack.no_scope };
            let object = entered.frame_ref().object(self).inspect_err(|_| leave(self, entered.frame))?;
            object.namespace.set(namespace.clone());
        }
        run(self, entered)
    }
}
