//! Works out which specialised instruction can read or write an attribute, and remembers it.
//!
//! An instruction caches the plan for the last class that it saw. A site that sees several finds
//! the others' plans in a table that the whole interpreter shares.

use std::cell::Cell;
use std::ptr;

use super::lookup::key_of;
use super::table::Table;
use crate::engine::cursor::{Cache, Cursor};
use crate::engine::handlers::call_function::entry_of;
use crate::engine::instruction::CONSUMED;
use crate::engine::instruction::flag::{CONSUMES_B, KEYWORDS, METHOD};
use crate::engine::isa::Opcode;
use crate::engine::objects::{class_of, counted, header_of};
use crate::types::callables::descriptor::{ClassMethod, MemberDescriptor, StaticMethod};
use crate::types::callables::function::Function;
use crate::types::containers::list::LIST;
use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::value::{Attributes, flag};
use crate::{Field, Flags, Kind, Native, Ref, Role, Shortcut, Special, Str, Type, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Call,
    Write,
}

/// An opcode, its `y` and its cache.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Plan(pub Opcode, pub u16, pub Cache);

/// What else a plan depends on, besides a version and a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Instance,
    /// Its plans are only hints, since each `__dict__` has its own keys.
    InstanceWithDict,
    Type,
}

impl Subject {
    /// With the version that its plans go by.
    #[inline(always)]
    fn of(object: &Value) -> (Self, usize) {
        match object.downcast::<Type>() {
            Some(class) => (Self::Type, class.lookups.version()),
            None if has_dict(object) => (Self::InstanceWithDict, class_of(object).lookups.version()),
            None => (Self::Instance, class_of(object).lookups.version()),
        }
    }
}

#[inline(always)]
pub fn has_dict(object: &Value) -> bool {
    header_of(object).is_some_and(|header| header.has(flag::DICT))
}

struct Remembered {
    name: Field,
    occasion: Cell<(Purpose, Subject)>,
    plan: Cell<Plan>,
}

impl Default for Remembered {
    fn default() -> Self {
        let plan = Plan(Opcode::GetAttr, 0, Cache { key: 0, data: ptr::null() });
        Self {
            name: Field::empty(),
            occasion: Cell::new((Purpose::Read, Subject::Instance)),
            plan: Cell::new(plan),
        }
    }
}

/// Filled once a site sees a second class. Each bucket has its newer entry first.
#[derive(Default)]
pub struct PlanCache(Table<[Remembered; 2], 256>);

impl PlanCache {
    pub fn clear(&self) {
        self.0.entries().flatten().for_each(|entry| _ = entry.name.take());
    }

    #[inline(always)]
    fn recall(&self, object: &Value, name: &Ref<Str>, purpose: Purpose) -> Option<Plan> {
        let (subject, version) = Subject::of(object);
        let fits = |it: &&Remembered| {
            it.plan.get().2.key == version
                && it.name.raw() == name.raw()
                && it.occasion.get() == (purpose, subject)
        };
        self.0.get(key_of(version, name))?.iter().find(fits).map(|entry| entry.plan.get())
    }

    fn remember(&self, object: &Value, name: &Ref<Str>, purpose: Purpose, plan: Plan) {
        use Opcode::*;
        let (subject, version) = Subject::of(object);
        let holds_for_others = match subject {
            Subject::Instance => true,
            Subject::InstanceWithDict => {
                matches!(plan.0, GetMethod | GetFromClass | GetFromDict | GetProperty)
            }
            Subject::Type => plan.0 == GetFromType,
        };
        if holds_for_others
            && self.recall(object, name, purpose).is_none_or(|known| (known.0, known.1) != (plan.0, plan.1))
            && let Some([newer, older]) = self.0.place(key_of(version, name))
        {
            older.name.replace(newer.name.replace(Some(name.to_value())));
            older.occasion.set(newer.occasion.replace((purpose, subject)));
            older.plan.set(newer.plan.replace(plan));
        }
    }
}

/// The form of a plan's opcode that suits the instruction's flags, and the instruction after it.
#[inline(always)]
fn fitted(at: Cursor, opcode: Opcode, cache: Cache) -> Opcode {
    match opcode {
        Opcode::GetField if at.has(CONSUMES_B) => Opcode::TakeField,
        Opcode::GetMethod => fused_with_call(at, cache).unwrap_or(opcode),
        _ => opcode,
    }
}

/// The opcode that also makes the call after a method's read, if that has few operands and none is a temporary.
#[inline(always)]
fn fused_with_call(at: Cursor, cache: Cache) -> Option<Opcode> {
    use Opcode::*;
    let (read, call) = (at.instruction(), at.skip(2));
    let is_own_call = call.instruction().general() == Call
        && call.instruction().flags & (METHOD | CONSUMES_B | KEYWORDS) == METHOD | CONSUMES_B
        && call.instruction().b == read.a;
    let len = Some(usize::from(call.instruction().c)).filter(|len| is_own_call && (1..=3).contains(len))?;
    let is_lasting = |operand: &u16| operand & CONSUMED == 0 && ![read.a, read.c].contains(operand);
    if call.list(1) != [read.c | CONSUMED] || !call.list(len)[1..].iter().all(is_lasting) {
        return None;
    }
    let (method, receiver) = (cache.value(), at.b());
    match method.downcast::<Native>() {
        None => {
            may_be_called_directly(&method, len).then(|| [CallMethod1, CallMethod2, CallMethod3][len - 1])
        }
        Some(native) if native.shortcut == Shortcut::Append && len == 2 && receiver.is_exactly(&LIST) => {
            Some(CallAppendMethod)
        }
        // The class then vouches for the receiver.
        Some(native) => native
            .suits(&receiver)
            .then(|| [CallNativeMethod1, CallNativeMethod2, CallNativeMethod3][len - 1]),
    }
}

/// Whether it is a function that takes just that many arguments, or has not yet shown how many it takes.
#[inline(always)]
pub fn may_be_called_directly(method: &Value, len: usize) -> bool {
    counted::<Function>(method)
        .map(entry_of)
        .is_some_and(|it| it.start.is_null() || it.direct_arity as usize == len)
}

/// Has the instruction follow a plan, as the next object is often like the last. Gives the plan's own opcode.
#[inline(always)]
fn adopt(at: Cursor, Plan(opcode, y, cache): Plan) -> Opcode {
    at.rewrite(fitted(at, opcode, cache), y, cache);
    opcode
}

/// Adopts the remembered plan for the instruction's object, if there is one.
#[inline(always)]
pub fn recall(vm: &Vm, at: Cursor, purpose: Purpose) -> Option<Opcode> {
    Some(adopt(at, vm.caches.plans.recall(&at.b(), at.name(), purpose)?))
}

/// Points an instruction that calls a function at the one remembered for its object, if that is of another class.
#[inline(always)]
pub fn switch_function(vm: &Vm, at: Cursor) {
    if let Some(Plan(Opcode::GetMethod, _, cache)) = vm.caches.plans.recall(&at.b(), at.name(), Purpose::Call)
        && cache.value().kind() == Kind::FUNCTION
    {
        at.refill(cache);
    }
}

/// Works out the plan for the instruction's object, and adopts it.
#[inline(never)]
pub fn specialise(vm: &Vm, at: Cursor, purpose: Purpose) -> Opcode {
    let (object, name) = (at.b(), at.name());
    let plan = work_out(vm, &object, &object.class(), name, purpose);
    if at.cache().key != usize::MAX {
        vm.caches.plans.remember(&object, name, purpose, plan);
    }
    adopt(at, plan)
}

/// The opcode is the general one if nothing better applies.
fn work_out(vm: &Vm, object: &Value, class: &Type, name: &Ref<Str>, purpose: Purpose) -> Plan {
    let subject = object
        .downcast::<Type>()
        .filter(|_| purpose != Purpose::Write && class.inherits(Special::GetAttribute, &TYPE));
    // Such as `__name__`, which all the types of one metaclass read alike.
    let descriptor = subject.and_then(|_| class.lookup(vm, name)).filter(Value::is_data_descriptor);
    let subject = subject.filter(|_| descriptor.is_none());
    let specialised = match subject {
        _ if let Some(descriptor) = &descriptor => described(class, descriptor),
        Some(subject) => read_from_type(vm, subject, name, purpose),
        None if purpose == Purpose::Write => write(vm, object, class, name),
        None => read(vm, object, class, name, purpose),
    };
    let general = if purpose == Purpose::Write { Opcode::SetAttr } else { Opcode::GetAttr };
    let (opcode, y, data) = specialised.unwrap_or((general, 0, ptr::null()));
    Plan(opcode, y, Cache { key: subject.map_or(class, |subject| subject).lookups.version(), data })
}

type Specialised = Option<(Opcode, u16, *const ())>;

fn borrowed(value: &Value) -> *const () {
    value.raw().pointer().cast_const().cast()
}

/// The object's attribute block, if all of its class have theirs at one offset.
fn fixed_block(object: &Value) -> Option<Attributes<'_>> {
    header_of(object).filter(|header| ![Kind::STR, Kind::BYTES, Kind::TUPLE].contains(&header.kind))?;
    // SAFETY: it is counted, and the handle keeps it alive.
    unsafe { Attributes::of(object.raw()) }
}

/// `y` is the slot's offset in the object, and the data its number.
fn in_slot(opcode: Opcode, object: &Value, slot: usize) -> Specialised {
    let offset = fixed_block(object)?.slots.as_ptr().wrapping_add(slot).addr() - object.address();
    Some((opcode, offset.try_into().ok()?, ptr::without_provenance(slot)))
}

/// For a field or a `__dict__`, `y` is the position where the name is expected, and the data the name.
fn own(
    vm: &Vm,
    [field, inline, in_dict]: [Opcode; 3],
    object: &Value,
    class: &Type,
    name: &Ref<Str>,
    may_be_field: bool,
) -> Specialised {
    if let Some(dict) = fixed_block(object)?.dict() {
        return Some((in_dict, dict.position_of_name(vm, name)?.try_into().ok()?, borrowed(name.as_value())));
    }
    let slot = class.class.as_ref()?.key_slot(name)?;
    may_be_field
        .then(|| as_field(field, object, class, name, slot))
        .flatten()
        .or_else(|| in_slot(inline, object, slot))
}

/// Notes that the name means just that slot of a plain instance, if it does.
fn as_field(opcode: Opcode, object: &Value, class: &Type, name: &Ref<Str>, slot: usize) -> Specialised {
    let is_plain =
        object.kind() == Kind::PLAIN && class.reads_plainly() && class.inherits(Special::SetAttr, &OBJECT);
    class.lookups.plain_fields.as_array_of_cells().get(slot).filter(|_| is_plain)?.set(name.raw().bits());
    Some((opcode, slot as u16, borrowed(name.as_value())))
}

fn member_slot(descriptor: &Value, class: &Type) -> Option<usize> {
    descriptor
        .downcast::<MemberDescriptor>()
        .filter(|member| class.is_subtype(&member.owner) && member.slot < super::class::INLINE_SLOTS)
        .map(|member| member.slot)
}

fn read(vm: &Vm, object: &Value, class: &Type, name: &Ref<Str>, purpose: Purpose) -> Specialised {
    if !class.reads_plainly() {
        return None;
    }
    let inherited = class.lookup(vm, name);
    if let Some(descriptor) = inherited.as_ref().filter(|inherited| inherited.is_data_descriptor()) {
        if let Some(slot) = member_slot(descriptor, class) {
            let field =
                (purpose == Purpose::Read).then(|| as_field(Opcode::GetField, object, class, name, slot));
            return field.flatten().or_else(|| in_slot(Opcode::GetSlot, object, slot));
        }
        return described(class, descriptor);
    }
    if object.own_attribute(vm, name).is_some()
        || class.class.as_ref().is_some_and(|class| class.key_slot(name).is_some())
    {
        return own(
            vm,
            [Opcode::GetField, Opcode::GetSlot, Opcode::GetFromDict],
            object,
            class,
            name,
            purpose == Purpose::Read,
        );
    }
    let Some(inherited) = inherited else {
        let hook = class.special(Special::GetAttr).filter(|hook| hook.kind() == Kind::FUNCTION)?;
        return Some((Opcode::GetByHook, 0, borrowed(&hook)));
    };
    match unbound(&inherited) {
        _ if inherited.is_plain_method() && purpose == Purpose::Call => {
            Some((Opcode::GetMethod, 0, borrowed(&inherited)))
        }
        Some(value) => Some((Opcode::GetFromClass, 0, value)),
        // An `AttributeError` from a descriptor would have to go on to `__getattr__`.
        None if class.has_special(Special::GetAttr) && !inherited.is_plain_method() => None,
        None => Some((Opcode::GetBound, 0, borrowed(&inherited))),
    }
}

fn described(class: &Type, descriptor: &Value) -> Specialised {
    // A script's descriptor could lose its `__get__`, but that renews every class.
    let is_inlined = descriptor.class().has_special(Special::Get) && !class.has_special(Special::GetAttr);
    is_inlined.then(|| (Opcode::GetProperty, 0, borrowed(descriptor)))
}

/// What a class attribute reads as, if that does not depend on where it is read from.
fn unbound(attribute: &Value) -> Option<*const ()> {
    match attribute.downcast_exact::<StaticMethod>() {
        Some(wrapper) => wrapper.function.get().map(|function| borrowed(&function)),
        None => (!attribute.class().has_special(Special::Get)).then(|| borrowed(attribute)),
    }
}

/// `y` says whether the type itself is passed as the receiver.
fn read_from_type(vm: &Vm, subject: &Type, name: &Ref<Str>, purpose: Purpose) -> Specialised {
    let attribute = subject.lookup(vm, name)?;
    let class_method = match attribute.downcast::<Native>() {
        Some(native) => matches!(native.role, Role::ClassMethod).then(|| attribute.clone()),
        None => attribute.downcast_exact::<ClassMethod>().and_then(|wrapper| wrapper.function.get()),
    };
    match class_method {
        Some(function) => (purpose == Purpose::Call).then(|| (Opcode::GetFromType, 1, borrowed(&function))),
        None if attribute.is_plain_method() => Some((Opcode::GetFromType, 0, borrowed(&attribute))),
        None => unbound(&attribute).map(|value| (Opcode::GetFromType, 0, value)),
    }
}

fn write(vm: &Vm, object: &Value, class: &Type, name: &Ref<Str>) -> Specialised {
    if !class.inherits(Special::SetAttr, &OBJECT) {
        return None;
    }
    match class.lookup(vm, name).filter(Value::is_data_descriptor) {
        Some(descriptor) => in_slot(Opcode::SetMember, object, member_slot(&descriptor, class)?),
        None if class.has(Flags::DICT) => {
            own(vm, [Opcode::SetField, Opcode::SetSlot, Opcode::SetInDict], object, class, name, true)
        }
        None => None,
    }
}
