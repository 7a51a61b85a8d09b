//! The objects that hold the host's values, and borrowing those back.

use std::any::Any;
use std::cell::{self, Cell, RefCell, RefMut};
use std::sync::Arc;

use vm_runtime::{
    Buf, Field, Payload, Ref, Reservation, Str, Trace, Type, Value, Vm, builtin_type, error, raise,
};

use super::copies::{self, Standing};
use super::holding::{self, Shown};
use super::scope::Loan;
use super::{Call, construction};
use crate::convert::Export;
use crate::{HostClass, Outcome};

builtin_type! {
    /// The base of the classes of the program that the interpreter is embedded in.
    HOST_OBJECT: Instance = "host_object", flags(SUBCLASSABLE, WEAKREF), members(construction::METHODS);
}

#[derive(Default)]
pub enum Contents {
    #[default]
    Empty,
    Owned(Box<dyn Any + Send>),
    Lent(Loan<dyn Any>),
}

type Tenancies = RefCell<Buf<(Ref<Str>, Ref<Instance>)>>;

#[derive(Default, Trace)]
pub struct Instance {
    #[untraced]
    pub(super) contents: RefCell<Contents>,
    pub(super) size: RefCell<Option<Reservation>>,
    /// Set if it has no value of its own, but stands for a field of another's.
    pub(super) view: Option<View>,
    pub(super) standing: RefCell<Standing>,
    /// How often it has been borrowed for a change.
    pub(super) changes: Cell<u64>,
    /// The tenancy of each attribute that has been read as an instance.
    tenancies: Tenancies,
    /// What it is to be made from, if its `__init__` does not say.
    pub(super) blueprint: Field,
    pub(super) shown: RefCell<Vec<Shown>>,
}

impl Payload for Instance {
    const NAME: &'static str = "host_object";
}

/// Finds a field in a value.
pub trait Lens: Send + Sync {
    fn get<'a>(&self, whole: &'a dyn Any) -> Option<&'a dyn Any>;
    /// `None` if the field is read-only.
    fn get_mut<'a>(&self, whole: &'a mut dyn Any) -> Option<&'a mut dyn Any>;
}

#[derive(Trace)]
pub struct View {
    pub whole: Ref<Instance>,
    #[untraced]
    pub lens: Arc<dyn Lens>,
    /// Empty until the field is assigned, and from then on holds the old value. So a name for the field keeps its
    /// object as in Python, and `a.pos, b.pos = b.pos, a.pos` swaps.
    pub tenancy: Ref<Instance>,
}

impl View {
    fn is_current(&self) -> bool {
        self.tenancy.is_empty()
    }
}

pub(super) fn instantiate(vm: &Vm, class: &Value, instance: Instance) -> Outcome<Ref<Instance>> {
    let Some(class) = class.downcast::<Type>().filter(|class| class.is_subtype(&HOST_OBJECT)) else {
        raise!(vm, TYPE_ERROR, "a host class or a subclass of one is required");
    };
    vm.alloc_instance(class, instance)
}

impl Instance {
    pub(super) fn holding(contents: Contents) -> Self {
        Self { contents: RefCell::new(contents), ..Self::default() }
    }

    pub(super) fn viewing(view: View) -> Self {
        Self { view: Some(view), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.contents.try_borrow().is_ok_and(|contents| matches!(*contents, Contents::Empty))
    }

    /// The instance that holds the value which this is part of.
    pub(super) fn root(&self) -> &Self {
        let mut reached = self;
        while let Some(view) = &reached.view {
            reached = if view.is_current() { &view.whole } else { &view.tenancy };
        }
        reached
    }

    /// All views of one field keep their own fields' tenancies in the one object that they share.
    fn tenancies(&self) -> &Tenancies {
        &self.view.as_ref().map_or(self, |view| &view.tenancy).tenancies
    }

    /// What stands for an attribute's present value.
    pub(super) fn tenancy(&self, vm: &Vm, name: &Ref<Str>) -> Outcome<Ref<Self>> {
        let mut tenancies = self.tenancies().borrow_mut();
        if let Some((_, found)) = tenancies.iter().find(|it| it.0.is(name)) {
            return Ok(found.clone());
        }
        let made = vm.alloc(&HOST_OBJECT, Self::default())?;
        tenancies.push(vm, (name.clone(), made.clone())).map(|()| made)
    }

    /// Notes that an attribute has been assigned, and hands its old value to whatever still refers to that.
    #[inline]
    pub(super) fn end_tenancy<T: Any + Send>(&self, vm: &Vm, name: &Ref<Str>, old: T) -> Outcome<()> {
        let is_in_use =
            |it: &(Ref<Str>, Ref<Self>)| it.0.is(name) && it.1.as_value().reference_count() > Some(1);
        let place = self.tenancies().borrow().iter().position(is_in_use);
        if let Some((_, ended)) = place.and_then(|place| self.tenancies().borrow_mut().remove(place)) {
            ended.size.replace(Some(vm.reserve(size_of::<T>())?));
            ended.contents.replace(Contents::Owned(Box::new(old)));
        }
        Ok(())
    }

    /// Moves in the value of an instance that nothing else refers to.
    pub(super) fn take_value_of(this: &Ref<Self>, vm: &Vm, other: &Value) -> Outcome<()> {
        let Some(donor) = other.downcast::<Self>().filter(|_| other.reference_count() == Some(1)) else {
            raise!(
                vm,
                TYPE_ERROR,
                "the host gave no fresh {} to take a value from",
                this.as_value().type_name()
            );
        };
        let mut contents = this.contents.try_borrow_mut().map_err(|_| in_use(vm, this))?;
        let old = std::mem::replace(&mut *contents, donor.contents.take());
        drop(contents);
        this.size.swap(&donor.size);
        if matches!(old, Contents::Empty) { holding::enrol(vm, this) } else { Ok(()) }
    }
}

#[cold]
pub(super) fn in_use(vm: &Vm, instance: &Ref<Instance>) -> vm_runtime::Error {
    error!(vm, RUNTIME_ERROR, "the {} is in use by another of its methods", instance.as_value().type_name())
}

#[inline]
fn lend<'v>(vm: &Vm, this: &'v Ref<Instance>) -> Outcome<cell::Ref<'v, dyn Any>> {
    let contents = this.contents.try_borrow().map_err(|_| in_use(vm, this))?;
    cell::Ref::filter_map(contents, |contents| match contents {
        Contents::Owned(value) => Some(&**value as &dyn Any),
        Contents::Lent(loan) => loan.get(vm),
        Contents::Empty => None,
    })
    .or_else(|contents| {
        drop(contents);
        lend_otherwise(vm, this)
    })
}

#[inline(never)]
fn lend_otherwise<'v>(vm: &Vm, this: &'v Ref<Instance>) -> Outcome<cell::Ref<'v, dyn Any>> {
    vm.check_stack("")?;
    match &this.view {
        Some(view) if !view.is_current() => lend(vm, &view.tenancy),
        Some(view) => cell::Ref::filter_map(lend(vm, &view.whole)?, |it| view.lens.get(it))
            .map_err(|_| error!(vm, TYPE_ERROR, "the object that this is part of has changed its type")),
        None => fill(vm, this, false).and_then(|()| lend(vm, this)),
    }
}

fn lend_mut<'v>(call: &Call, this: &'v Ref<Instance>) -> Outcome<RefMut<'v, dyn Any>> {
    let vm = call.vm();
    if !matches!(*this.standing.borrow(), Standing::Own) {
        copies::prepare_change(call, this)?;
    }
    let contents = this.contents.try_borrow_mut().map_err(|_| in_use(vm, this))?;
    this.changes.update(|count| count + 1);
    match RefMut::filter_map(contents, |contents| match contents {
        Contents::Owned(value) => Some(&mut **value as &mut dyn Any),
        Contents::Lent(loan) => loan.get_mut(vm),
        Contents::Empty => None,
    }) {
        Ok(lent) => return Ok(lent),
        Err(contents) => drop(contents),
    }
    vm.check_stack("")?;
    match &this.view {
        Some(view) if !view.is_current() => lend_mut(call, &view.tenancy),
        Some(view) => RefMut::filter_map(lend_mut(call, &view.whole)?, |it| view.lens.get_mut(it))
            .map_err(|_| error!(vm, TYPE_ERROR, "the {} is a read-only field", this.as_value().type_name())),
        None => fill(vm, this, true).and_then(|()| lend_mut(call, this)),
    }
}

/// Gives a value to an instance that could not lend one, or says why it has none.
#[cold]
fn fill(vm: &Vm, this: &Ref<Instance>, is_for_change: bool) -> Outcome<()> {
    if let Ok(Contents::Lent(loan)) = this.contents.try_borrow().as_deref() {
        return Err(loan.refusal(vm, &this.as_value().type_name(), is_for_change));
    }
    construction::construct_late(vm, this)
}

#[inline]
pub(super) fn instance_of<'v, T: HostClass>(export: &Export, value: &'v Value) -> Outcome<&'v Ref<Instance>> {
    value.downcast().ok_or_else(|| export.mismatch(T::NAME, value))
}

#[inline]
pub(super) fn borrow<'v, T: HostClass>(export: &Export, value: &'v Value) -> Outcome<cell::Ref<'v, T>> {
    cell::Ref::filter_map(lend(export.vm, instance_of::<T>(export, value)?)?, <dyn Any>::downcast_ref)
        .map_err(|_| export.mismatch(T::NAME, value))
}

#[inline]
pub(super) fn borrow_mut<'v, T: HostClass>(call: &Call, value: &'v Value) -> Outcome<RefMut<'v, T>> {
    RefMut::filter_map(lend_mut(call, instance_of::<T>(&call.export, value)?)?, <dyn Any>::downcast_mut)
        .map_err(|_| call.export.mismatch(T::NAME, value))
}
