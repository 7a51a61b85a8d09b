//! `type.__new__`: makes a class from a name, bases and a namespace.

use vm_syntax::SortCompactly;

use super::{TYPE, order};
use crate::types::callables::cell::Cell;
use crate::types::callables::descriptor::{CLASSMETHOD, MEMBER_DESCRIPTOR, MemberDescriptor, STATICMETHOD};
use crate::types::callables::function::Function;
use crate::types::support::frame::current_globals;
use crate::types::support::object::{INSTANCE_DICT, INSTANCE_WEAKREF, OBJECT};
use crate::{
    Args, Buf, Dict, Exception, Flags, Named, Payload, Ref, Result, Special, Str, Tuple, Type, Value, Vm,
    error, format_str, names, raise, report,
};

/// The one among `metaclass` and the bases' types that derives from all the rest.
pub(crate) fn most_derived_metaclass(vm: &Vm, metaclass: &Ref<Type>, bases: &[Value]) -> Result<Ref<Type>> {
    bases.iter().map(Value::class).try_fold(metaclass.clone(), |winner, other| match () {
        () if winner.is_subtype(&other) => Ok(winner),
        () if other.is_subtype(&winner) => Ok(other),
        () => raise!(
            vm,
            TYPE_ERROR,
            "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases"
        ),
    })
}

pub(super) fn check_name(vm: &Vm, name: &Ref<Str>) -> Result<()> {
    if name.to_utf8(vm)?.contains('\0') {
        raise!(vm, VALUE_ERROR, "type name must not contain null characters");
    }
    Ok(())
}

fn argument<'a, T: Payload>(vm: &Vm, value: &'a Value, position: u8) -> Result<&'a Ref<T>> {
    value.downcast().ok_or_else(|| {
        error!(
            vm,
            TYPE_ERROR,
            "type.__new__() argument {position} must be {}, not {}",
            T::NAME,
            value.type_name()
        )
    })
}

pub(super) fn create(vm: &Vm, metaclass: &Ref<Type>, args: Args) -> Result<Value> {
    let (name, bases, source) = match args.positional() {
        [name, bases, source] => (
            argument::<Str>(vm, name, 1)?,
            argument::<Tuple>(vm, bases, 2)?,
            argument::<Dict>(vm, source, 3)?,
        ),
        _ if metaclass.is(&TYPE) => raise!(vm, TYPE_ERROR, "type() takes 1 or 3 arguments"),
        given => raise!(vm, TYPE_ERROR, "type.__new__() takes exactly 3 arguments ({} given)", given.len()),
    };
    for base in bases.iter().filter(|base| base.downcast::<Type>().is_none()) {
        if vm.try_get_attr(base, &names::__mro_entries__)?.is_some() {
            raise!(vm, TYPE_ERROR, "type() doesn't support MRO entry resolution; use types.new_class()");
        }
    }
    let winner = most_derived_metaclass(vm, metaclass, bases)?;
    if !winner.is(metaclass) && !winner.inherits(Special::New, &TYPE) {
        return args.prepended(vm, winner.as_value(), |args| {
            vm.call_with(&vm.attr(winner.as_value(), "__new__")?, args)
        });
    }
    check_name(vm, name)?;
    let bases = if bases.is_empty() { Tuple::new(vm, [OBJECT.to_value()])? } else { bases.clone() };
    let base = order::best_base(vm, &bases)?;
    let namespace = Dict::new(vm)?;
    namespace.update(vm, source.as_value())?;

    let layout = Layout::plan(vm, name, &base, &bases, &namespace)?;
    let qualified_name = namespace.remove(vm, names::__qualname__.as_value())?;
    let cells =
        [names::__classcell__, names::__classdictcell__].map(|key| namespace.remove(vm, key.as_value()));
    complete_namespace(vm, &namespace)?;
    check_namespace(vm, name, &namespace)?;
    let class = layout.build(vm, &winner, name, &base, namespace)?;
    let Some(state) = &class.class else { return Ok(class.into()) };
    state.bases.set(bases);
    match qualified_name.map(Value::into_ref::<Str>) {
        Some(Ok(qualified_name)) => state.qualified_name.set(qualified_name),
        Some(Err(other)) => {
            raise!(vm, TYPE_ERROR, "type __qualname__ must be a str, not {}", other.type_name())
        }
        None => {}
    }
    for (index, cell) in cells.into_iter().enumerate() {
        let Some(cell) = cell? else { continue };
        let Some(cell) = cell.downcast::<Cell>() else {
            raise!(
                vm,
                TYPE_ERROR,
                "__classcell__ must be a nonlocal cell, not {}",
                vm.repr(cell.class().as_value())?
            );
        };
        cell.contents.set(if index == 0 { class.to_value() } else { state.view(vm)? });
    }
    order::install(vm, &class)?;

    let assigned = class
        .ancestry()
        .filter_map(|it| it.own_attribute(vm, &names::__static_attributes__)?.into_ref::<Tuple>().ok());
    let assigned: Vec<usize> =
        assigned.flat_map(|names| names.iter().map(Value::address).collect::<Vec<_>>()).collect();
    if class.has(Flags::DICT) {
        state.expect_attributes(
            std::collections::HashSet::<_, foldhash::fast::FixedState>::from_iter(assigned).len(),
        );
    }
    let collection = Flags::SEQUENCE.with(Flags::MAPPING);
    if let Some(model) = class.ancestry().find(|ancestor| ancestor.has(collection)) {
        class.set_flags(if model.has(Flags::SEQUENCE) { Flags::SEQUENCE } else { Flags::MAPPING }, true);
    }
    announce(
        vm,
        &class,
        Buf::collect(vm, state.entries())?,
        Named::new(&args.values()[3..], args.names()).args(),
    )?;
    Ok(class.into())
}

fn check_namespace(vm: &Vm, name: &Ref<Str>, namespace: &Dict) -> Result<()> {
    if let Some(doc) = namespace.get_name(vm, &names::__doc__).and_then(|doc| doc.into_ref::<Str>().ok()) {
        doc.to_utf8(vm)?;
    }
    if namespace.items().any(|(key, _)| key.downcast::<Str>().is_none()) {
        report::warn(
            vm,
            &crate::exceptions::RUNTIME_WARNING,
            &format!("non-string key in the __dict__ of class {name}"),
        )?;
    }
    Ok(())
}

/// Adds what every class has, and wraps the methods that are implicitly static or class methods.
fn complete_namespace(vm: &Vm, namespace: &Dict) -> Result<()> {
    let has = |name: &Ref<Str>| namespace.get_name(vm, name).is_some();
    if let Some(module) = current_globals(vm)
        .filter(|_| !has(&names::__module__))
        .and_then(|it| it.get_name(vm, &names::__name__))
    {
        namespace.set(vm, names::__module__.as_value(), module)?;
    }
    let implicit = [
        (names::__new__, &STATICMETHOD),
        (names::__init_subclass__, &CLASSMETHOD),
        (names::__class_getitem__, &CLASSMETHOD),
    ];
    for (name, wrapper) in implicit {
        if let Some(function) = namespace.get_name(vm, &name).filter(|it| it.downcast::<Function>().is_some())
        {
            namespace.set(vm, name.as_value(), vm.call(wrapper.as_value(), [&function])?)?;
        }
    }
    Ok(())
}

/// Calls `__set_name__` on the class's attributes, then `__init_subclass__` on its parent.
fn announce(vm: &Vm, class: &Ref<Type>, entries: Buf<(Value, Value)>, keywords: Args) -> Result<()> {
    for (name, value) in entries {
        if let Err(error) = vm.invoke_named(&names::__set_name__, [&value, class.as_value(), &name]) {
            if let Some(exception) = error.exception() {
                let note = format_str!(
                    vm,
                    "Error calling __set_name__ on '{}' instance {} in '{class}'",
                    value.type_name(),
                    vm.repr(&name)?
                )?;
                Exception::add_note(exception, vm, &note)?;
            }
            return Err(error);
        }
    }
    if !class.ancestry().any(|ancestor| ancestor.is(class)) {
        raise!(vm, TYPE_ERROR, "the method resolution order of '{class}' does not include it");
    }
    let hook = class.search_after(vm, Some(class), &names::__init_subclass__);
    hook.map_or(Ok(()), |hook| vm.call_with(&vm.bind(&hook, None, class)?, keywords).map(drop))
}

/// What a new class's instances store besides their payload.
struct Layout {
    /// The bases' `__slots__`, then the class's own.
    slots: Buf<Ref<Str>>,
    inherited_slots: usize,
    flags: Flags,
    /// Which of `DICT` and `WEAKREF` no base has.
    added: Flags,
}

impl Layout {
    fn plan(vm: &Vm, name: &Ref<Str>, base: &Ref<Type>, bases: &[Value], namespace: &Dict) -> Result<Self> {
        let slots = Buf::from_slice(vm, base.slots())?;
        let any_base = |flag| bases.iter().filter_map(Value::downcast::<Type>).any(|base| base.has(flag));
        let inherited =
            [Flags::DICT, Flags::WEAKREF, Flags::MATCHES_SELF].into_iter().filter(|&flag| any_base(flag));
        let flags = inherited.fold(Flags::SUBCLASSABLE, Flags::with);
        let mut layout = Self { inherited_slots: slots.len(), slots, flags, added: Flags::NONE };
        // A type's attributes are its namespace.
        let is_metaclass = base.is_subtype(&TYPE);
        let Some(declared) = namespace.get_name(vm, &names::__slots__) else {
            layout.added =
                if is_metaclass { Flags::NONE } else { Flags::DICT.with(Flags::WEAKREF).without(flags) };
            return Ok(layout);
        };
        let declared = if declared.downcast::<Str>().is_some() {
            Buf::collect(vm, [declared])?
        } else {
            vm.collect(&declared)?
        };
        let is_sized_by_value = is_metaclass || matches!(base.builtin.name, "int" | "bytes" | "tuple");
        if is_sized_by_value && !declared.is_empty() {
            raise!(vm, TYPE_ERROR, "nonempty __slots__ not supported for subtype of '{base}'");
        }
        vm.charge(4 * declared.len())?;
        for slot in declared {
            let Some(slot) = slot.downcast::<Str>() else {
                raise!(vm, TYPE_ERROR, "__slots__ items must be strings, not '{}'", slot.type_name())
            };
            layout.declare(vm, name, base, slot, namespace)?;
        }
        layout.slots[layout.inherited_slots..]
            .sort_compactly_by(|left, right| left.text().cmp(&right.text()));
        Ok(layout)
    }

    fn declare(
        &mut self,
        vm: &Vm,
        class: &Ref<Str>,
        base: &Type,
        slot: &Ref<Str>,
        namespace: &Dict,
    ) -> Result<()> {
        if !slot.is_identifier() {
            raise!(vm, TYPE_ERROR, "__slots__ must be identifiers");
        }
        for (name, flag) in [("__dict__", Flags::DICT), ("__weakref__", Flags::WEAKREF)] {
            if slot.text() == name && (base.has(flag) || self.added.has(flag)) {
                raise!(vm, TYPE_ERROR, "{name} slot disallowed: we already got one");
            } else if slot.text() == name {
                self.added = self.added.with(flag);
                return Ok(());
            }
        }
        let (text, class) = (slot.to_utf8(vm)?, class.to_utf8(vm)?.trim_start_matches('_'));
        let is_private = text.starts_with("__") && !text.ends_with("__") && !class.is_empty();
        let slot = if is_private { vm.intern(&format!("_{class}{text}"))? } else { vm.intern_str(slot)? };
        if namespace.get_name(vm, &slot).is_some()
            && !slot.is(&names::__qualname__)
            && !slot.is(&names::__classcell__)
        {
            raise!(vm, VALUE_ERROR, "'{slot}' in __slots__ conflicts with class variable");
        }
        self.slots.push(vm, slot)
    }

    /// Makes the class, and gives its namespace the descriptors for what it stores.
    fn build(
        self,
        vm: &Vm,
        metaclass: &Ref<Type>,
        name: &Ref<Str>,
        base: &Ref<Type>,
        namespace: Ref<Dict>,
    ) -> Result<Ref<Type>> {
        let defaults = [
            (names::__dict__, self.added.has(Flags::DICT), INSTANCE_DICT[0].constant().to_value()),
            (names::__weakref__, self.added.has(Flags::WEAKREF), INSTANCE_WEAKREF[0].constant().to_value()),
            (names::__doc__, true, Value::NONE),
            (names::__hash__, namespace.get_name(vm, &names::__eq__).is_some(), Value::NONE),
        ];
        let class =
            Type::new_class(vm, metaclass, name, base, namespace, self.slots, self.flags.with(self.added))?;
        for (slot, name) in class.slots().iter().enumerate().skip(self.inherited_slots) {
            let descriptor = MemberDescriptor { owner: class.clone(), name: name.clone(), slot };
            class.set_class_attribute(vm, name, Some(vm.alloc(&MEMBER_DESCRIPTOR, descriptor)?.into()))?;
        }
        for (name, applies, value) in defaults {
            if applies && class.own_attribute(vm, &name).is_none() {
                class.set_class_attribute(vm, &name, Some(value))?;
            }
        }
        Ok(class)
    }
}
