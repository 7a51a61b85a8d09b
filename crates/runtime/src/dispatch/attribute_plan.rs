//! Works out which specialised instruction can read or write an attribute, and remembers it.
//!
//! An instruction caches the plan for the last class that it saw. A site that sees several finds
//! the others' plans in a table that the whole interpreter shares.

use std::cell::Cell;
use std::ptr;

use super::cursor::Cache;
use crate::lower::instruction::Opcode;
use crate::types::descriptor::{ClassMethod, MemberDescriptor, Property, StaticMethod};
use crate::types::{object::OBJECT, ty::TYPE};
use crate::value::flag;
use crate::{Field, Flags, Kind, Native, Ref, Role, Special, Str, Type, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Read,
    Call,
    Write,
}

/// An opcode, its `y` and its cache.
#[derive(Clone, Copy)]
pub(super) struct Plan(pub Opcode, pub u32, pub Cache);

struct Remembered {
    name: Field,
    purpose: Cell<Purpose>,
    plan: Cell<Plan>,
}

const ENTRIES: usize = 512;

pub(super) struct PlanCache([Remembered; ENTRIES]);

impl PlanCache {
    pub fn new() -> Self {
        const NONE: Plan = Plan(Opcode::GetAttr, 0, Cache { key: 0, data: ptr::null() });
        Self(
            [const {
                Remembered { name: Field::empty(), purpose: Cell::new(Purpose::Read), plan: Cell::new(NONE) }
            }; ENTRIES],
        )
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|entry| _ = entry.name.take());
    }
}

/// The plan for this object. Its opcode is the general one if nothing better applies.
#[inline]
pub(super) fn plan(vm: &Vm, object: &Value, name: &Ref<Str>, purpose: Purpose) -> Plan {
    let class = object.class();
    let key = class.version.get().bits();
    // What a type or a `__dict__` holds does not follow from the object's class.
    if object.header().is_some_and(|header| header.kind == Kind::TYPE || header.has(flag::DICT)) {
        return work_out(vm, object, &class, name, purpose);
    }
    let mixed = (key ^ (name.raw().bits() + purpose as usize) << 12).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let entry = &vm.stack.plans.0[mixed >> (usize::BITS - ENTRIES.ilog2())];
    if entry.plan.get().2.key != key || entry.name.0.get() != name.raw() || entry.purpose.get() != purpose {
        entry.plan.set(work_out(vm, object, &class, name, purpose));
        entry.purpose.set(purpose);
        entry.name.set(name.clone());
    }
    entry.plan.get()
}

#[inline(never)]
fn work_out(vm: &Vm, object: &Value, class: &Type, name: &Ref<Str>, purpose: Purpose) -> Plan {
    let subject = object.downcast::<Type>().filter(|_| purpose != Purpose::Write && object.is_exactly(&TYPE));
    let specialised = match subject {
        Some(subject) => read_from_type(vm, subject, name, purpose),
        None if purpose == Purpose::Write => write(vm, object, class, name),
        None => read(vm, object, class, name, purpose),
    };
    let general = if purpose == Purpose::Write { Opcode::SetAttr } else { Opcode::GetAttr };
    let (opcode, y, data) = specialised.unwrap_or((general, 0, ptr::null()));
    Plan(opcode, y, Cache { key: subject.map_or(class, |subject| subject).version.get().bits(), data })
}

type Specialised = Option<(Opcode, u32, *const ())>;

fn borrowed(value: &Value) -> *const () {
    value.raw().pointer().cast_const().cast()
}

/// `y` is the slot's offset in the object, and the data its number.
fn in_slot(opcode: Opcode, object: &Value, slot: usize) -> Specialised {
    let attributes =
        object.attributes().filter(|it| ![Kind::STR, Kind::BYTES, Kind::TUPLE].contains(&it.header.kind))?;
    let offset = attributes.slots.as_ptr().wrapping_add(slot).addr() - object.id();
    Some((opcode, offset as u32, ptr::without_provenance(slot)))
}

/// `y` is the position where the name is expected in the `__dict__`, and the data the name.
fn own(
    vm: &Vm,
    [inline, in_dict]: [Opcode; 2],
    object: &Value,
    class: &Type,
    name: &Ref<Str>,
) -> Specialised {
    match object.attributes()?.dict() {
        Some(dict) => Some((in_dict, dict.position_of_name(vm, name)? as u32, borrowed(name.as_value()))),
        None => in_slot(inline, object, class.class.as_ref()?.key_slot(name)?),
    }
}

fn member_slot(descriptor: &Value, class: &Type) -> Option<usize> {
    descriptor
        .downcast::<MemberDescriptor>()
        .filter(|member| class.is_subtype(&member.owner))
        .map(|member| member.slot)
}

fn read(vm: &Vm, object: &Value, class: &Type, name: &Ref<Str>, purpose: Purpose) -> Specialised {
    if !class.reads_plainly() {
        return None;
    }
    let inherited = class.lookup(vm, name);
    if let Some(descriptor) = inherited.as_ref().filter(|inherited| inherited.is_data_descriptor()) {
        if let Some(slot) = member_slot(descriptor, class) {
            return in_slot(Opcode::GetSlot, object, slot);
        }
        let is_inlined =
            descriptor.downcast_exact::<Property>().is_some() && !class.has_special(Special::GetAttr);
        return is_inlined.then(|| (Opcode::GetProperty, 0, borrowed(descriptor)));
    }
    if object.own_attribute(vm, name).is_some()
        || class.class.as_ref().is_some_and(|class| class.key_slot(name).is_some())
    {
        return own(vm, [Opcode::GetSlot, Opcode::GetFromDict], object, class, name);
    }
    let inherited = inherited?;
    if inherited.is_plain_method() {
        (purpose == Purpose::Call).then(|| (Opcode::GetMethod, 0, borrowed(&inherited)))
    } else {
        unbound(&inherited).map(|value| (Opcode::GetFromClass, 0, value))
    }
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
    if TYPE.lookup(vm, name).is_some_and(|inherited| inherited.is_data_descriptor()) {
        return None;
    }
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
        None if class.has(Flags::DICT) => own(vm, [Opcode::SetSlot, Opcode::SetInDict], object, class, name),
        None => None,
    }
}
