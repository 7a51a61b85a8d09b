//! The one door to a class's namespace and order, and all that depends on them.
//!
//! Their fields are private to this file. Each change here renews the versions of the classes that it concerns, and
//! runs no script code until it has.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::types::containers::mapping_proxy::MappingProxy;
use crate::types::support::ty::TYPE;
use crate::value::Raw;
use crate::{
    Buf, Builtin, Constant, Dict, Field, Flags, Native, Ref, Result, Special, Str, Trace, Tuple, Type, Value,
    Vm,
};

/// The most `__slots__` that lie in an instance itself. One more inline slot holds a dict of the rest.
pub(crate) const INLINE_SLOTS: usize = 200;
/// The most other attribute names that a class keeps inline.
const MAX_SHARED_KEYS: usize = 48;
const EARLY_INSTANCES: u16 = 500;
const SPARE_SLOTS: u8 = 4;
const PLAIN_FIELDS: usize = 16;
const DESCRIPTOR_METHODS: [Special; 3] = [Special::Get, Special::Set, Special::Delete];

/// What any type, built-in or not, offers to caches.
#[derive(Trace)]
#[repr(C)]
pub(crate) struct Lookups {
    /// Names one state of one type: the address of a built-in, or an odd number that no other class has had.
    version: Cell<*const ()>,
    /// For each of an instance's first slots, the address of its name once a cache has found that
    /// reading and writing the name mean just that slot. Classes that agree can share a cached site.
    pub(super) plain_fields: Cell<[usize; PLAIN_FIELDS]>,
    /// What looking up each special method would find.
    specials: [Field; Special::COUNT],
}

impl Lookups {
    pub const fn of_builtin(
        builtin: &'static Builtin,
        specials: [Option<Constant<Native>>; Special::COUNT],
    ) -> Self {
        Self {
            version: Cell::new(std::ptr::from_ref(builtin).cast()),
            plain_fields: Cell::new([0; PLAIN_FIELDS]),
            specials: Field::of_constants(specials),
        }
    }

    #[inline(always)]
    pub fn version(&self) -> usize {
        self.version.get().addr()
    }

    #[inline(always)]
    pub fn special(&self, special: Special) -> Option<Value> {
        self.specials[special as usize].get()
    }

    /// The special method's word, or `Raw::UNBOUND`.
    #[inline(always)]
    pub fn raw_special(&self, special: Special) -> Raw {
        self.specials[special as usize].raw()
    }
}

fn fresh_version(vm: &Vm) -> *const () {
    std::ptr::without_provenance(vm.heap.next_serial() as usize * 2 + 1)
}

#[inline(always)]
fn mark(class: &Value) -> u64 {
    1 << (class.raw().bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 58)
}

/// Leads to a class until it is destroyed.
///
/// A weak reference would not do. The collector clears those before it runs finalizers, and a finalizer can still
/// use a dying class, whose caches must go on hearing of changes to its bases.
#[derive(Clone, Default, Trace)]
struct Link(Rc<Cell<Option<Raw>>>);

impl Link {
    fn class(&self) -> Option<Ref<Type>> {
        // SAFETY: a class cuts its link as it is destroyed.
        self.0.get().map(|class| unsafe { Ref::from_raw(class.retain()) })
    }
}

/// Classes that are not kept alive.
#[derive(Default, Trace)]
pub(super) struct Family {
    /// Oldest first.
    members: RefCell<Buf<Link>>,
    /// At least those that have anything cached. Only they need new versions, so a base class that counts its
    /// subclasses in an attribute does not make creating them quadratic.
    watchers: RefCell<Vec<Link>>,
}

impl Family {
    fn len(&self) -> usize {
        self.members.borrow().len()
    }

    fn add(&self, vm: &Vm, member: &Link) -> Result<()> {
        let mut links = self.members.borrow_mut();
        if links.len() == links.capacity() {
            links.retain(|link| link.0.get().is_some());
            let len = links.len();
            links.reserve(vm, len)?;
        }
        links.push(vm, member.clone())
    }

    fn remove(&self, member: &Link) {
        self.members.borrow_mut().retain(|link| !Rc::ptr_eq(&link.0, &member.0));
    }

    fn for_each(&self, visit: impl FnMut(Ref<Type>)) {
        self.members.borrow().iter().filter_map(Link::class).for_each(visit);
    }

    fn add_watcher(&self, member: &Link) {
        let mut watchers = self.watchers.borrow_mut();
        // A class comes again whenever some other family has renewed it. Listing each member once bounds that.
        if watchers.len() > 2 * self.len() {
            *watchers = self.members.borrow().to_vec();
        }
        watchers.push(member.clone());
    }

    /// Makes every cache forget these classes, and tells how much work that was.
    fn renew(&self, vm: &Vm) -> usize {
        let mut watchers = self.watchers.borrow_mut();
        let count = watchers.len();
        watchers
            .drain(..)
            .filter_map(|link| link.class())
            .for_each(|class| class.renew_and_stop_watching(vm));
        count
    }

    pub fn clear(&self) {
        self.members.take();
    }
}

/// The changeable part of a type that a script made.
#[derive(Trace)]
pub(crate) struct Class {
    pub name: Field,
    pub qualified_name: Field,
    pub base: Field,
    pub bases: Field,
    /// The `__slots__` of its bases, and then its own.
    pub slots: Buf<Ref<Str>>,
    /// The method resolution order, as a tuple.
    order: Field,
    /// The `mark` of each type in the order, which rules most others out at a glance.
    marks: Cell<u64>,
    /// No script gets hold of it.
    namespace: Ref<Dict>,
    link: Link,
    /// The classes that have this one in their order.
    dependents: Family,
    /// Whether it is among the watchers of every family that it belongs to.
    is_watching: Cell<bool>,
    /// The names that the inline slots after the `__slots__` stand for.
    shared_keys: RefCell<Buf<Ref<Str>>>,
    /// How many inline slots a new instance gets.
    capacity: Cell<u8>,
    /// How many more instances get spare slots, for the attributes that the class has yet to meet.
    early_instances: Cell<u16>,
}

impl Drop for Class {
    fn drop(&mut self) {
        self.link.0.set(None);
    }
}

impl Class {
    /// What its namespace binds `name` to.
    #[inline]
    pub fn entry(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        self.namespace.get_name(vm, name)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        self.namespace.items()
    }

    /// `__dict__`.
    pub fn view(&self, vm: &Vm) -> Result<Value> {
        MappingProxy::new(vm, self.namespace.to_value())
    }

    /// `None` while the class is being made.
    #[inline]
    pub fn order(&self) -> Option<Ref<Tuple>> {
        self.order.get_as()
    }

    /// False only if its order does not list `other`.
    #[inline(always)]
    pub fn may_derive_from(&self, other: &Value) -> bool {
        self.marks.get() & mark(other) != 0
    }

    /// How many inline slots the `__slots__` take.
    #[inline]
    pub fn inline_slot_count(&self) -> u8 {
        self.slots.len().min(INLINE_SLOTS + 1) as u8
    }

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
        self.capacity
            .update(|capacity| capacity.max(self.inline_slot_count() + count.min(MAX_SHARED_KEYS) as u8));
    }

    /// The slot for an interned attribute name that is not one of the `__slots__`.
    #[inline]
    pub fn key_slot(&self, name: &Ref<Str>) -> Option<usize> {
        Some(
            usize::from(self.inline_slot_count())
                + self.shared_keys.borrow().iter().position(|key| key.is(name))?,
        )
    }

    /// The name that `key_slot` gives this slot for.
    pub fn key_of(&self, slot: usize) -> Option<Ref<Str>> {
        self.shared_keys.borrow().get(slot.checked_sub(self.inline_slot_count().into())?).cloned()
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
        let is_shared = namespace.as_value().reference_count() != Some(1);
        let namespace = if is_shared { namespace.copy(vm)? } else { namespace };
        namespace.make_private();
        let link = Link::default();
        let class = Class {
            name: Field::new(name.clone()),
            qualified_name: Field::new(name.clone()),
            base: Field::new(base.clone()),
            bases: Field::empty(),
            slots,
            order: Field::empty(),
            marks: Cell::new(u64::MAX),
            namespace,
            link: link.clone(),
            dependents: Family::default(),
            is_watching: Cell::new(false),
            shared_keys: RefCell::default(),
            capacity: Cell::new(0),
            early_instances: Cell::new(if flags.has(Flags::DICT) { EARLY_INSTANCES } else { 0 }),
        };
        class.expect_attributes(0);
        let lookups = Lookups {
            version: Cell::new(fresh_version(vm)),
            plain_fields: Cell::default(),
            specials: [const { Field::empty() }; Special::COUNT],
        };
        let (flags, layout, builtin) = (Cell::new(flags), base.layout, base.builtin);
        let class =
            vm.alloc_instance(metaclass, Self { lookups, flags, layout, builtin, class: Some(class) })?;
        link.0.set(Some(class.raw()));
        vm.caches.classes.add(vm, &link).map(|()| class)
    }

    /// Makes every cache forget this class.
    fn renew(&self, vm: &Vm) {
        if !self.is_builtin() {
            self.lookups.version.set(fresh_version(vm));
            self.lookups.plain_fields.take();
        }
    }

    fn renew_and_stop_watching(&self, vm: &Vm) {
        self.renew(vm);
        self.class.as_ref().inspect(|class| class.is_watching.set(false));
    }

    /// Must come before anything is cached under the class's version. `lookup` sees to that.
    pub(in crate::engine) fn watch(&self, vm: &Vm) {
        let Some(class) = self.class.as_ref().filter(|class| !class.is_watching.replace(true)) else {
            return;
        };
        vm.caches.classes.add_watcher(&class.link);
        for ancestor in self.ancestry().filter(|ancestor| !std::ptr::eq(&raw const **ancestor, self)) {
            ancestor.class.as_ref().inspect(|ancestor| ancestor.dependents.add_watcher(&class.link));
        }
    }

    /// Gives `name` a slot in this class's instances, if there is one left.
    pub(crate) fn add_key(&self, vm: &Vm, name: &Ref<Str>) -> Result<Option<usize>> {
        let Some(class) = &self.class else { return Ok(None) };
        let shared = class.shared_keys.borrow().len();
        if shared == MAX_SHARED_KEYS {
            return Ok(None);
        }
        // Method caches rely on the name being absent from instances.
        self.renew(vm);
        class.shared_keys.borrow_mut().push(vm, name.clone())?;
        class.expect_attributes(shared + 1);
        Ok(Some(usize::from(class.inline_slot_count()) + shared))
    }

    /// The live classes that derive from this one, directly or not, oldest first. For a built-in, every class.
    pub(crate) fn descendants(&self, vm: &Vm) -> Result<Buf<Ref<Self>>> {
        let family = self.class.as_ref().map_or(&vm.caches.classes, |class| &class.dependents);
        vm.charge(family.len())?;
        let mut found = Buf::with_capacity(vm, family.len())?;
        // There is room, so it cannot fail.
        family.for_each(|class| _ = found.push(vm, class));
        Ok(found)
    }

    /// Binds or, given `None`, unbinds an interned name in a class. Returns what it was bound to.
    ///
    /// A key that is not a string is never asked whether it equals the name, since its `__eq__` would be script code.
    pub(crate) fn set_class_attribute(
        &self,
        vm: &Vm,
        name: &Ref<Str>,
        value: Option<Value>,
    ) -> Result<Option<Value>> {
        let Some(class) = &self.class else { return Ok(None) };
        let special = Special::named(name.as_bytes());
        // Plans for other classes rely on what is a descriptor, and on nothing in a metaclass coming first.
        let concerns_all = class.order().is_some()
            && (special.is_some_and(|it| DESCRIPTOR_METHODS.contains(&it))
                || self.is_subtype(&TYPE)
                    && (special == Some(Special::GetAttribute)
                        || value.as_ref().is_some_and(Value::is_data_descriptor)));
        // Renew the versions before the old value is released. Its finalizer may read this attribute,
        // and a cache that still matched would hand it the object that is being freed.
        let old = class.namespace.replace_name(vm, name, value)?;
        self.renew(vm);
        let mut work = class.dependents.renew(vm);
        if let Some(special) = special {
            let mut refresh = |affected: &Self| {
                let mut ancestors = affected.ancestry().inspect(|_| work += 1);
                let found = ancestors.find_map(|ancestor| ancestor.own_attribute(vm, name));
                affected.lookups.specials[special as usize].replace(found);
                // A plan that was refused because of the old method has looked nothing up, and so is not watching.
                affected.renew(vm);
            };
            refresh(self);
            class.dependents.for_each(|dependent| refresh(&dependent));
        }
        if concerns_all {
            renew_all_classes(vm)?;
        }
        vm.charge(work).map(|()| old)
    }
}

/// Makes every cache forget every class. That is done even if paying for it fails.
pub(crate) fn renew_all_classes(vm: &Vm) -> Result<()> {
    vm.charge(vm.caches.classes.renew(vm))
}

/// How many classes scripts have made, or more.
pub(crate) fn class_count(vm: &Vm) -> usize {
    vm.caches.classes.len()
}

fn descriptor_methods(class: &Type) -> [bool; 3] {
    DESCRIPTOR_METHODS.map(|special| class.has_special(special))
}

/// Assigns `__class__`. False if the two classes lay their instances out differently.
pub(crate) fn assign_class(vm: &Vm, object: &Value, new: &Ref<Type>) -> Result<bool> {
    let old = object.class();
    // Inline attributes are named by the old class, so they move to the `__dict__` first.
    if !old.has_layout_of(new) || object.instance_dict(vm).map(|_| !object.replace_class(new))? {
        return Ok(false);
    }
    object.downcast::<Type>().inspect(|class| class.renew(vm));
    if descriptor_methods(&old) != descriptor_methods(new) {
        renew_all_classes(vm)?;
    }
    Ok(true)
}

impl Ref<Type> {
    /// Installs a method resolution order, a tuple of types, and fills the special slots from it.
    pub(crate) fn set_order(&self, vm: &Vm, order: Ref<Tuple>) -> Result<()> {
        let Some(class) = &self.class else { return Ok(()) };
        let old = class.order().unwrap_or_else(Tuple::empty);
        // The families of the classes that only the first order lists.
        fn only_in<'a>(
            first: &'a [Value],
            second: &'a [Value],
            own: &'a Value,
        ) -> impl Iterator<Item = &'a Family> {
            let others =
                first.iter().filter(move |it| !it.is(own) && !second.iter().any(|known| known.is(it)));
            others.filter_map(|it| Some(&it.downcast::<Type>()?.class.as_ref()?.dependents))
        }
        let classes = order.iter().filter_map(|it| it.downcast::<Type>()?.class.as_ref());
        vm.charge(classes.map(|it| 1 + it.namespace.len() / 4 + old.len() / 8).sum())?;
        vm.charge(only_in(&old, &order, self.as_value()).map(Family::len).sum())?;
        only_in(&order, &old, self.as_value()).try_for_each(|family| family.add(vm, &class.link))?;
        only_in(&old, &order, self.as_value()).for_each(|family| family.remove(&class.link));

        let was_descriptor = descriptor_methods(self);
        self.renew_and_stop_watching(vm);
        class.order.set(order.clone());
        class.marks.set(order.iter().fold(0, |marks, ancestor| marks | mark(ancestor)));
        self.fill_specials(&order);
        if !old.is_empty() && (was_descriptor != descriptor_methods(self) || self.is_subtype(&TYPE)) {
            renew_all_classes(vm)?;
        }
        Ok(())
    }

    /// Walking each ancestor's own names costs less than looking every special name up.
    fn fill_specials(&self, order: &[Value]) {
        let specials = &self.lookups.specials;
        specials.iter().for_each(|slot| _ = slot.take());
        for ancestor in order.iter().rev().filter_map(Value::downcast::<Type>) {
            if let Some(class) = &ancestor.class {
                for (name, value) in class.entries() {
                    if let Some(special) =
                        name.downcast::<Str>().and_then(|name| Special::named(name.as_bytes()))
                    {
                        specials[special as usize].set(value);
                    }
                }
                continue;
            }
            for member in ancestor.builtin.own_members() {
                if let Some(special) = member.get().slot {
                    specials[special as usize].set(member.constant().handle());
                }
            }
            if ancestor.has(Flags::UNHASHABLE) {
                specials[Special::Hash as usize].set(Value::NONE);
            }
        }
    }
}

/// The function of a `classmethod` or a `staticmethod`, which plans borrow as if it were the class's own attribute.
#[derive(Default, Trace)]
pub(crate) struct Wrapped(Field);

impl Wrapped {
    pub fn get(&self) -> Option<Value> {
        self.0.get()
    }

    pub fn set(&self, vm: &Vm, function: Value) -> Result<()> {
        self.0.replace(Some(function)).map_or(Ok(()), |_old| renew_all_classes(vm))
    }
}
