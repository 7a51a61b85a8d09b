//! The payload of a type object, built-in or not, and lookup along its ancestors.

use std::cell::Cell;
use std::fmt;

use crate::engine::class::{Class, Lookups};
use crate::report::copy_of;
use crate::types::support::object::OBJECT;
use crate::value::Raw;
use crate::{
    Builtin, Constant, Error, Flags, Kind, Layout, Native, Payload, Ref, Result, Role, Special, Str, Tag,
    Trace, Tuple, Value, Vm, error, names,
};

#[derive(Trace)]
#[repr(C)]
pub struct Type {
    pub(crate) lookups: Lookups,
    pub(crate) flags: Cell<Flags>,
    #[untraced]
    pub layout: Layout,
    /// This type, or the built-in that a class gets its payload from.
    #[untraced]
    pub builtin: &'static Builtin,
    pub(crate) class: Option<Class>,
}

impl Payload for Type {
    const NAME: &'static str = "type";
    const TAG: Tag<Self> = Tag::TYPE;
}

/// Fills the slots that `builtin` defines and that are still empty.
const fn fill_specials(specials: &mut [Option<Constant<Native>>; Special::COUNT], builtin: &'static Builtin) {
    let mut tables = builtin.members;
    while let [table, later_tables @ ..] = tables {
        let mut members = *table;
        while let [member, later_members @ ..] = members {
            if let Some(special) = member.get().slot
                && specials[special as usize].is_none()
            {
                specials[special as usize] = Some(member.constant());
            }
            members = later_members;
        }
        tables = later_tables;
    }
}

impl Type {
    pub(super) const fn of_builtin(builtin: &'static Builtin) -> Self {
        let mut specials = [None; Special::COUNT];
        let mut ancestor = builtin;
        while let Some(base) = ancestor.base {
            fill_specials(&mut specials, ancestor);
            if let Some(mixin) = ancestor.mixin {
                fill_specials(&mut specials, mixin);
            }
            ancestor = base;
        }
        // `object.__new__` cannot make another payload.
        let own_constructor = specials[Special::New as usize];
        fill_specials(&mut specials, ancestor);
        if builtin.base.is_some() {
            specials[Special::New as usize] = own_constructor;
        }
        if builtin.flags.has(Flags::UNHASHABLE) {
            specials[Special::Hash as usize] = None;
        }
        Self {
            lookups: Lookups::of_builtin(builtin, specials),
            flags: Cell::new(builtin.flags),
            layout: builtin.layout(),
            builtin,
            class: None,
        }
    }

    #[inline(always)]
    pub fn is_builtin(&self) -> bool {
        self.class.is_none()
    }

    #[inline(always)]
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.get().has(flags)
    }

    #[inline(always)]
    pub fn special(&self, special: Special) -> Option<Value> {
        self.lookups.special(special)
    }

    #[inline(always)]
    pub fn has_special(&self, special: Special) -> bool {
        self.lookups.raw_special(special) != Raw::UNBOUND
    }

    /// Whether the special method is the one that `builtin` has.
    #[inline(always)]
    pub fn inherits(&self, special: Special, builtin: &Type) -> bool {
        self.lookups.raw_special(special) == builtin.lookups.raw_special(special)
    }

    /// The slots for a new instance. `None` if instances have no attribute block.
    #[inline(always)]
    pub(crate) fn attribute_capacity(&self) -> Option<u8> {
        match &self.class {
            Some(class) => Some(class.next_capacity()),
            None => self.has(Flags::DICT).then_some(0),
        }
    }

    /// `__name__`.
    pub fn name(&self, vm: &Vm) -> Result<Ref<Str>> {
        self.class
            .as_ref()
            .and_then(|class| class.name.get_as())
            .map_or_else(|| vm.intern(self.builtin.short_name()), Ok)
    }

    pub fn qualified_name(&self, vm: &Vm) -> Result<Ref<Str>> {
        self.class.as_ref().and_then(|class| class.qualified_name.get_as()).map_or_else(|| self.name(vm), Ok)
    }

    /// `module.QualifiedName`, without the module if it is `builtins` or, in a message, `__main__`.
    pub fn full_name(&self, vm: &Vm, in_message: bool) -> String {
        let Some(class) = &self.class else { return self.builtin.name.to_owned() };
        let name = class.qualified_name.get_as::<Str>().unwrap_or_else(Str::empty);
        let module = class.entry(vm, &names::__module__).and_then(|it| it.into_ref::<Str>().ok());
        match module
            .filter(|module| module.text() != "builtins" && !(in_message && module.text() == "__main__"))
        {
            Some(module) => format!("{}.{}", copy_of(vm, &module), copy_of(vm, &name)),
            None => copy_of(vm, &name),
        }
    }

    /// The base that instances get their layout from.
    pub fn base(&self) -> Option<Ref<Self>> {
        match &self.class {
            Some(class) => class.base.get_as(),
            None => self.builtin.mixin.or(self.builtin.base).map(|base| base.constant().handle()),
        }
    }

    pub fn bases(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        match &self.class {
            Some(class) => Ok(class.bases.get_as().unwrap_or_else(Tuple::empty)),
            None => Tuple::try_collect(
                vm,
                self.builtin.mixin.iter().chain(&self.builtin.base).map(|it| Ok(it.to_value())),
            ),
        }
    }

    /// The method resolution order, starting with this type.
    pub fn ancestry(&self) -> impl Iterator<Item = Ref<Self>> + use<> {
        let order = self.class.as_ref().and_then(Class::order);
        let builtins = order.is_none().then(|| self.builtin.ancestry().map(|it| it.constant().handle()));
        let classes = (0..).map_while(move |index| order.as_ref()?.get(index)?.downcast().cloned());
        classes.chain(builtins.into_iter().flatten())
    }

    #[inline]
    pub fn is_subtype(&self, other: &Ref<Self>) -> bool {
        let may_derive =
            || self.class.as_ref().map_or(other.is_builtin(), |it| it.may_derive_from(other.as_value()));
        std::ptr::eq(self, &raw const **other) || may_derive() && self.derives_from(other)
    }

    #[inline(never)]
    fn derives_from(&self, other: &Ref<Self>) -> bool {
        if let Some(order) = self.class.as_ref().and_then(Class::order) {
            return order.iter().any(|ancestor| ancestor.is(other.as_value()));
        }
        let is_other = |builtin: Option<&Builtin>| builtin.is_some_and(|it| it.is(other));
        std::iter::successors(Some(self.builtin), |it| it.base)
            .any(|it| is_other(Some(it)) || is_other(it.mixin))
    }

    /// What this type itself binds `name` to.
    pub fn own_attribute(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        if let Some(class) = &self.class {
            return class.entry(vm, name);
        }
        if name.text() == "__hash__" && self.has(Flags::UNHASHABLE) {
            return Some(Value::NONE);
        }
        let member = self.builtin.own_members().find(|member| name.text() == member.get().name);
        member.map(|member| member.constant().to_value())
    }

    /// Sets or clears flags of a class. A built-in type's cannot change.
    pub fn set_flags(&self, flags: Flags, on: bool) {
        if !self.is_builtin() {
            self.flags.update(|old| if on { old.with(flags) } else { old.without(flags) });
        }
    }

    /// `lookup`, without its cache.
    pub(crate) fn search(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        self.search_after(vm, None, name)
    }

    /// The same for `lookup_after`.
    #[inline(never)]
    pub(crate) fn search_after(&self, vm: &Vm, after: Option<&Self>, name: &Ref<Str>) -> Option<Value> {
        let mut searched = 0;
        let mut ancestors = self.ancestry().inspect(|_| searched += 1);
        if let Some(class) = after {
            ancestors.find(|ancestor| std::ptr::eq(&raw const **ancestor, class));
        }
        let found = ancestors.find_map(|it| it.own_attribute(vm, name));
        // The usual few are free, so that fuel does not depend on what a cache happens to hold.
        if searched > 64 {
            crate::sched::limits::owe(vm, searched);
        }
        found
    }

    /// Whether attribute reads on instances follow `object`'s rules.
    #[inline(always)]
    pub(crate) fn reads_plainly(&self) -> bool {
        self.inherits(Special::GetAttribute, &OBJECT)
    }

    #[cold]
    pub(crate) fn foreign_layout(&self, vm: &Vm, payload: &str) -> Error {
        error!(vm, TYPE_ERROR, "{payload}.__new__({self}) is not safe, use {}.__new__()", self.builtin.name)
    }
}

/// The name that error messages use.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(class) = self.class.as_ref().filter(|_| self.has(Flags::SEALED))
            && let Some((_, module)) = class.entries().find(|(key, _)| key.is(names::__module__.as_value()))
            && let Some(module) = module.downcast::<Str>()
        {
            write!(out, "{module}.")?;
        }
        match self.class.as_ref().and_then(|class| class.name.get_as::<Str>()) {
            Some(name) => name.fmt(out),
            None => out.pad(self.builtin.name),
        }
    }
}

impl fmt::Display for Ref<Type> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Type::fmt(self, out)
    }
}

impl Value {
    /// The type's name, for a message.
    pub fn type_name(&self) -> impl fmt::Display + use<> {
        self.class()
    }

    pub fn is_callable(&self) -> bool {
        self.class().has_special(Special::Call)
    }

    /// Whether binding this to an instance only puts the instance before the arguments.
    #[inline]
    pub(crate) fn is_plain_method(&self) -> bool {
        match self.downcast::<Native>() {
            Some(native) => matches!(native.role, Role::Method),
            None => self.kind() == Kind::FUNCTION || self.class().has(Flags::METHOD),
        }
    }

    #[inline]
    pub fn is_data_descriptor(&self) -> bool {
        let class = self.class();
        class.has_special(Special::Set) || class.has_special(Special::Delete)
    }
}
