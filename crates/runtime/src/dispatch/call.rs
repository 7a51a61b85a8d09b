//! Calls. Calling script code pushes a frame, and never recurses natively.

use super::Generator;
use super::call_builtin::{self, call_bound, call_native, len, start_counting, take_shortcut};
use super::cursor::{Cursor, counted, lend};
use super::enter::enter;
use super::frame::Then;
use super::leave::leave;
use super::program::Entry;

use crate::execute::unpacking;
use crate::lower::instruction::{CONSUMED, flag};
use crate::object::Shortcut;
use crate::types::code::Code;
use crate::types::function::Function;
use crate::types::method::Method;
use crate::types::object::{OBJECT, Plain};
use crate::types::range::RANGE;
use crate::types::ty::TYPE;
use crate::value::Raw;
use crate::{
    Args, Dict, Error, Flags, Kind, Named, Native, Ref, Result, Role, Special, Tuple, Type, Value, Vm,
};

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
    (entry.arity as usize == len && can_push(vm, entry)).then_some(())
}

#[inline(always)]
fn can_call_directly(vm: &Vm, entry: Entry, len: usize) -> bool {
    entry.direct_arity as usize == len && vm.heap.ticks.get() > 0 && vm.stack.has_room_for_small_frame()
}

/// Makes the call that follows the method read `at`, whose other `N - 1` operands are not temporaries.
/// `method` is a function. `None`, with nothing done, if its frame cannot simply be pushed.
#[inline(always)]
pub(super) fn call_fused<const N: usize>(vm: &Vm, at: Cursor, method: &Value) -> Option<Cursor> {
    // SAFETY: the caller's plan found a function, which is a counted object.
    let function: &Function = unsafe { &*method.raw().pointer().add(1).cast() };
    if !can_call_directly(vm, code_of(function).lazy.entry.get(), N) {
        return None;
    }
    let call = at.skip(2);
    let entered = push_checked(vm, call, function, then_of(call), || method.clone());
    entered.put(0, at.own_b());
    entered.fill(1, call.list(N)[1..].iter().map(|&operand| Value::clone(&lend(at.get(operand)))));
    Some(entered.returning_to(call.next()))
}

#[inline(always)]
fn can_push(vm: &Vm, entry: Entry) -> bool {
    vm.heap.ticks.get() > 0 && vm.stack.has_room(entry)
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
pub(super) fn push_simple(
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
    pub(super) fn fill(self, first: u16, values: impl Iterator<Item = Value>) {
        for (index, value) in values.enumerate() {
            self.put(first + index as u16, value);
        }
    }

    /// Fills a register that is known to be empty.
    #[inline(always)]
    pub(super) fn put(self, register: u16, value: Value) {
        std::mem::forget(self.replace(register, value));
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
        let entry = code_of(function).lazy.entry.get();
        if !can_call_directly(vm, entry, operands.len()) {
            std::hint::cold_path();
            return call_any(vm, at);
        }
        let entered = push_checked(vm, at, function, then_of(at), || at.own_b());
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

#[inline(never)]
fn call_class(vm: &Vm, at: Cursor) -> Cursor {
    let operands = arguments(at);
    let callee = at.b();
    match callee.downcast::<Type>().filter(|_| !callee.raw().is_counted()) {
        Some(class) => {
            let counting = class.is(&RANGE).then(|| start_counting(vm, at, operands)).flatten();
            counting.unwrap_or_else(|| call_builtin::construct(vm, at, class, operands))
        }
        None => construct_simple(vm, at, operands).unwrap_or_else(|| call_any(vm, at)),
    }
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// The most keyword arguments that `call_binding` places.
const MAX_PLACED: usize = 8;

/// Calls a function that has no `*args` or `**kwargs`, with each argument written straight to its parameter.
/// `None`, with nothing done, if the arguments are not plainly right.
#[inline(always)]
fn call_binding(
    vm: &Vm,
    at: Cursor,
    holder: &Value,
    receiver: Option<&Value>,
    operands: &[u16],
    then: Then,
) -> Option<Cursor> {
    let function = counted::<Function>(holder)?;
    let (code, defaults) = (code_of(function), lend(function.defaults.0.get()));
    let (entry, signature) = (code.lazy.entry.get(), &*code.bytecode);
    let (count, positional_count) =
        (usize::from(entry.plain_parameters?), signature.positional_count as usize);
    let (names, operands) = match operands.split_last() {
        Some((&names, operands)) if at.has(flag::KEYWORDS) => (at.listed(names), operands),
        _ => (lend(Raw::NONE), operands),
    };
    let names = counted::<Tuple>(&names).map_or(&[][..], |names| names);
    let (positional, named) = operands.split_at_checked(operands.len().checked_sub(names.len())?)?;
    let given = positional.len() + usize::from(receiver.is_some());
    if given > positional_count || names.len() > MAX_PLACED || !can_push(vm, entry) {
        return None;
    }
    let (mut places, mut unfilled) = ([0; MAX_PLACED], (1u64 << count) - (1 << given));
    for (place, name) in places.iter_mut().zip(names) {
        let mut candidates = given.max(signature.positional_only_count as usize)..count;
        *place = candidates
            .find(|&index| code.variables[index].as_value().is(name) && unfilled >> index & 1 != 0)?
            as u16;
        unfilled ^= 1 << *place;
    }
    let defaults = counted::<Tuple>(&defaults).map_or(&[][..], |defaults| defaults);
    let (first_default, is_positional) =
        (positional_count.saturating_sub(defaults.len()), (1 << positional_count) - 1);
    if unfilled & ((1 << first_default) - 1) != 0 {
        return None;
    }
    let keyword_defaults = lend(function.keyword_defaults.0.get());
    let keyword_default =
        |index: usize| counted::<Dict>(&keyword_defaults)?.get_name(vm, &code.variables[index]);
    let entered = push_checked(vm, at, function, then, || holder.clone());
    for index in set_bits(unfilled & !is_positional) {
        let Some(default) = keyword_default(index) else {
            leave(vm, entered.frame);
            return None;
        };
        entered.put(index as u16, default);
    }
    for index in set_bits(unfilled & is_positional) {
        entered.put(index as u16, defaults[index + defaults.len() - positional_count].clone());
    }
    if let Some(receiver) = receiver {
        entered.put(0, receiver.clone());
    }
    entered.fill(receiver.is_some().into(), positional.iter().map(|&operand| at.own_listed(operand)));
    for (&operand, &place) in named.iter().zip(&places) {
        entered.put(place, at.own_listed(operand));
    }
    if at.has(flag::KEYWORDS) {
        at.consume_listed(&at.list(at.instruction().c.into())[usize::from(at.instruction().c) - 1..]);
    }
    at.consume();
    Some(entered.returning_to(at.after_list()))
}

/// Carries on with what a native handed over, if its "error" was that.
#[cold]
pub(super) fn take_request(vm: &Vm, at: Cursor, error: Error) -> Result<Cursor> {
    vm.take_request(error)?.start(vm, at, then_of(at), at.after_list())
}

#[inline(never)]
pub fn call_any(vm: &Vm, at: Cursor) -> Cursor {
    let (callee, operands) = (at.b(), arguments(at));
    let (holder, receiver) = counted::<Method>(&callee)
        .map_or((&*callee, None), |method| (&method.function, Some(&method.receiver)));
    let called = match (counted::<Function>(holder), holder.downcast::<Native>()) {
        (Some(function), _) => {
            let made =
                receiver.is_none().then(|| start_generator(vm, at, holder, function, operands)).flatten();
            made.or_else(|| call_binding(vm, at, holder, receiver, operands, then_of(at)))
        }
        (_, Some(native)) if !at.has(flag::KEYWORDS) => Some(call_bound(vm, at, native, receiver, operands)),
        _ => call_object(vm, at, operands),
    };
    called.unwrap_or_else(|| call_generally(vm, at))
}

/// Calls a plain class, or an instance whose `__call__` is a function or a native.
#[inline(never)]
fn call_object(vm: &Vm, at: Cursor, operands: &[u16]) -> Option<Cursor> {
    let callee = at.b();
    let Some(class) = callee.downcast::<Type>() else {
        let method = callee.special(Special::Call)?;
        return match method
            .downcast::<Native>()
            .filter(|native| matches!(native.role, Role::Method) && !at.has(flag::KEYWORDS))
        {
            Some(native) => Some(call_bound(vm, at, native, Some(&callee), operands)),
            None => call_binding(vm, at, &method, Some(&callee), operands, then_of(at)),
        };
    };
    // The instance is thrown away if the arguments do not fit, which a `__del__` would notice.
    let init = plain_initializer(class).filter(|_| !class.has_special(Special::Del))?;
    let instance = Value::from(vm.alloc_instance(class, Plain).ok()?);
    call_binding(vm, at, init.as_value(), Some(&instance), operands, Then::Initialized)
        .map(|entered| holding(entered, instance))
}

/// Makes the generator that a call returns, with no frame on the stack first.
#[inline(always)]
fn start_generator(
    vm: &Vm,
    at: Cursor,
    holder: &Value,
    function: &Function,
    operands: &[u16],
) -> Option<Cursor> {
    let entry = code_of(function).lazy.entry.get();
    if entry.generator_start == 0 || entry.arity as usize != operands.len() || at.has(flag::KEYWORDS) {
        return None;
    }
    let generator = Generator::create(vm, holder.downcast()?, entry)?;
    generator.cursor().fill(0, operands.iter().map(|&operand| at.own_listed(operand)));
    at.consume();
    at.deliver(generator.into());
    Some(at.paying(vm, at.after_list()))
}

#[inline(never)]
fn call_generally(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let operands = arguments(at);
        let started = at.with_listed(None, operands, |values| {
            let named = match values.split_last() {
                Some((names, values)) if at.has(flag::KEYWORDS) => {
                    Named::new(values, names.downcast::<Tuple>().map_or(&[], |it| it))
                }
                _ => Named::new(values, &[]),
            };
            start(vm, at, &at.b(), named.args())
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
                start(vm, at, &callee, Named::new(&values, &names).args())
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
