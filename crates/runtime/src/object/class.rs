//! The changeable part of a type that a script made, and keeping what depends on it current.

use std::cell::{Cell, RefCell};

use crate::value::Version;
use crate::{Buf, Dict, Field, Flags, Ref, Result, Special, Str, Trace, Tuple, Type, Value, Vm, Weak};

/// The most `__slots__` that a class and its bases may declare.
pub(crate) const MAX_SLOTS: usize = 200;
/// The most other attribute names that a class keeps inline.
const MAX_SHARED_KEYS: usize = 48;

const EARLY_INSTANCES: u16 = 500;
const SPARE_SLOTS: u8 = 4;

#[derive(Trace)]
pub(crate) struct Class {
    pub name: Field,
    pub qualified_name: Field,
    pub base: Field,
    pub bases: Field,
    /// The method resolution order, as a tuple.
    pub order: Field,
    /// Scripts never get hold of it, so every change passes through `set_class_attribute`.
    pub namespace: Ref<Dict>,
    /// The classes that have this one in their order.
    pub dependents: RefCell<Buf<Weak>>,
    /// The name that each inline slot of an instance stands for: `__slots__` first, then the rest.
    pub keys: RefCell<Buf<Ref<Str>>>,
    pub slot_count: u8,
    /// How many inline slots a new instance gets.
    pub capacity: Cell<u8>,
    /// How many more instances get spare slots, for the attributes that the class has yet to meet.
    pub early_instances: Cell<u16>,
}

fn register(vm: &Vm, list: &RefCell<Buf<Weak>>, class: &Ref<Type>) -> Result<()> {
    let mut list = list.borrow_mut();
    if list.len() == list.capacity() {
        list.retain(Weak::is_alive);
        let len = list.len();
        list.reserve(vm, len)?;
    }
    list.push(vm, Weak::new(vm, class.as_value()))
}

impl Class {
    /// How many slots the next instance gets.
    #[inline(always)]
    pub fn next_capacity(&self) -> u8 {
        let Some(left) = self.early_instances.get().checked_sub(1) else { return self.capacity.get() };
        std::hint::cold_path();
        self.early_instances.set(left);
        self.capacity.get() + SPARE_SLOTS
    }

    /// Makes room in new instances for that many attributes besides the `__slots__`.
    pub fn expect_attributes(&self, count: usize) {
        self.capacity.update(|capacity| capacity.max(self.slot_count + count.min(MAX_SHARED_KEYS) as u8));
    }

    /// The slot for an interned attribute name that is not one of the `__slots__`.
    #[inline]
    pub fn key_slot(&self, name: &Ref<Str>) -> Option<usize> {
        let keys = self.keys.borrow();
        (usize::from(self.slot_count)..keys.len()).find(|&slot| keys[slot].is(name))
    }
}

impl Type {
    /// Makes a class that has no order yet. `slots` lists its bases' `__slots__`, then its own.
    pub(crate) fn new_class(
        vm: &Vm,
        metaclass: &Ref<Self>,
        name: &Ref<Str>,
        base: &Ref<Self>,
        namespace: Ref<Dict>,
        slots: Buf<Ref<Str>>,
        flags: Flags,
    ) -> Result<Ref<Self>> {
        let slot_count = slots.len().min(MAX_SLOTS) as u8;
        let class = Class {
            name: Field::new(name.clone()),
            qualified_name: Field::new(name.clone()),
            base: Field::new(base.clone()),
            bases: Field::empty(),
            order: Field::empty(),
            namespace,
            dependents: RefCell::default(),
            keys: RefCell::new(slots),
            slot_count,
            capacity: Cell::new(slot_count),
            early_instances: Cell::new(if flags.has(Flags::DICT) { EARLY_INSTANCES } else { 0 }),
        };
        let payload = Self {
            version: Cell::new(Version::numbered(vm.next_serial())),
            flags: Cell::new(flags),
            plain_fields: Cell::default(),
            layout: base.layout,
            builtin: base.builtin,
            specials: [const { Field::empty() }; Special::COUNT],
            class: Some(class),
        };
        let class = vm.alloc_instance(metaclass, payload)?;
        register(vm, &vm.classes, &class)?;
        Ok(class)
    }

    /// Sets or clears flags of a class. A built-in type's cannot change.
    pub fn set_flags(&self, flags: Flags, on: bool) {
        if !self.is_builtin() {
            self.flags.update(|old| if on { old.with(flags) } else { old.without(flags) });
        }
    }

    /// Makes every cache forget this class.
    pub(crate) fn renew_version(&self, vm: &Vm) {
        if !self.is_builtin() {
            self.version.set(Version::numbered(vm.next_serial()));
            self.plain_fields.take();
        }
    }

    /// Gives `name` a slot in this class's instances, if there is one left.
    pub(crate) fn add_key(&self, vm: &Vm, name: &Ref<Str>) -> Result<Option<usize>> {
        let Some(class) = &self.class else { return Ok(None) };
        let shared = class.keys.borrow().len() - usize::from(class.slot_count);
        if shared == MAX_SHARED_KEYS {
            return Ok(None);
        }
        // Method caches rely on the name being absent from instances.
        self.renew_version(vm);
        class.keys.borrow_mut().push(vm, name.clone())?;
        class.expect_attributes(shared + 1);
        Ok(Some(usize::from(class.slot_count) + shared))
    }

    fn refresh_special(&self, vm: &Vm, special: Special) {
        self.specials[special as usize].replace(self.search(vm, &special.name()));
    }

    /// The live classes that derive from this one, directly or not, oldest first.
    pub(crate) fn descendants(&self, vm: &Vm) -> Result<Buf<Ref<Self>>> {
        let list = self.class.as_ref().map_or(&vm.classes, |class| &class.dependents).borrow();
        Buf::collect(vm, list.iter().filter_map(|weak| weak.upgrade()?.into_ref().ok()))
    }

    /// Binds or, given `None`, unbinds an interned name in a class. Returns what it was bound to.
    pub(crate) fn set_class_attribute(
        &self,
        vm: &Vm,
        name: &Ref<Str>,
        value: Option<Value>,
    ) -> Result<Option<Value>> {
        let Some(class) = &self.class else { return Ok(None) };
        let descendants = self.descendants(vm)?;
        // The old value stays alive until no cache can name it.
        let old = class.namespace.get_name(vm, name);
        let outcome = match value {
            Some(value) => class.namespace.set(vm, name.as_value(), value),
            None => class.namespace.remove(vm, name.as_value()).map(drop),
        };
        let special = Special::named(name.as_bytes());
        for affected in std::iter::once(self).chain(descendants.iter().map(|it| &**it)) {
            affected.renew_version(vm);
            if let Some(special) = special {
                affected.refresh_special(vm, special);
            }
        }
        // Caches of other classes rely on what is and is not a descriptor.
        if matches!(special, Some(Special::Get | Special::Set | Special::Delete)) {
            renew_all_classes(vm);
        }
        outcome.map(|()| old)
    }
}

/// Makes every cache forget every class.
pub(crate) fn renew_all_classes(vm: &Vm) {
    for class in vm.classes.borrow().iter().filter_map(Weak::upgrade) {
        class.downcast::<Type>().inspect(|class| class.renew_version(vm));
    }
}

impl Ref<Type> {
    /// Installs a method resolution order, a tuple of types, and fills the special slots from it.
    pub(crate) fn set_order(&self, vm: &Vm, order: Ref<Tuple>) -> Result<()> {
        let Some(class) = &self.class else { return Ok(()) };
        let old = class.order.get_as::<Tuple>().unwrap_or_else(Tuple::empty);
        for ancestor in
            order.iter().filter(|it| !it.is(self.as_value()) && !old.iter().any(|known| known.is(it)))
        {
            if let Some(ancestor) = ancestor.downcast::<Type>().and_then(|it| it.class.as_ref()) {
                register(vm, &ancestor.dependents, self)?;
            }
        }
        self.renew_version(vm);
        class.order.set(order.clone());

        // Walking each ancestor's own names costs less than looking every special name up.
        self.specials.iter().for_each(|slot| _ = slot.take());
        for ancestor in order.iter().rev().filter_map(Value::downcast::<Type>) {
            if let Some(class) = &ancestor.class {
                for (name, value) in class.namespace.items() {
                    if let Some(special) =
                        name.downcast::<Str>().and_then(|name| Special::named(name.as_bytes()))
                    {
                        self.specials[special as usize].set(value);
                    }
                }
                continue;
            }
            for member in ancestor.builtin.own_members() {
                if let Some(special) = member.get().special {
                    self.specials[special as usize].set(member.constant().handle());
                }
            }
            if ancestor.has(Flags::UNHASHABLE) {
                self.specials[Special::Hash as usize].set(Value::NONE);
            }
        }
        Ok(())
    }
}
