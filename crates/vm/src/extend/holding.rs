//! Lets the collector see through host values to the objects that they hold.
//!
//! The collector must never trust the host's word. So for the length of a collection, an object whose handles have
//! all been shown really is moved: out of the table of roots, and into the instances that showed them. If the host was
//! wrong, the worst that follows is a handle that finds nothing.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{self, Rc};

use vm_runtime::{Buf, Field, Generation, Ref, Stage, Trace, Tracer, Value, Vm, Weak};

use super::KnownClass;
use super::instance::{Contents, Instance};
use crate::object::Bridge;
use crate::{Object, Outcome};

pub type Holds = dyn Fn(&dyn Any, &mut dyn FnMut(&Object)) + Send + Sync;

/// An object that an instance holds in the place of the table of roots.
pub struct Shown(Rc<Field>);

#[allow(unsafe_code)]
// SAFETY: it is the one lasting owner of its field. The table has only a weak pointer, which it follows between passes.
unsafe impl Trace for Shown {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        Field::trace(&self.0, tracer);
    }

    fn unlink(&self) {
        self.0.take();
    }
}

/// A slot that has been moved out of the table, and its object's new places.
type Move = (usize, Vec<rc::Weak<Field>>);

#[derive(Default, Trace)]
pub struct Holders {
    /// The instances of classes that can show what they hold.
    instances: RefCell<Buf<Weak>>,
    /// In the order of their slots.
    moved: RefCell<Vec<Move>>,
}

impl Holders {
    /// The object of a slot that has been moved, for a finalizer.
    pub fn find(&self, slot: usize) -> Option<Value> {
        let moved = self.moved.borrow();
        let place = moved.binary_search_by_key(&slot, |it| it.0).ok()?;
        moved[place].1.iter().find_map(|it| it.upgrade()?.get())
    }

    /// Takes back the object of a slot, unless it has been freed.
    pub fn reclaim(&self, slot: usize) -> Option<Value> {
        let place = self.moved.borrow().binary_search_by_key(&slot, |it| it.0).ok()?;
        let places = std::mem::take(&mut self.moved.borrow_mut()[place].1);
        places.iter().filter_map(|it| it.upgrade()?.take()).reduce(|first, _| first)
    }
}

fn visit(bridge: &Bridge, instance: &Instance, show: &mut dyn FnMut(&Object)) -> Option<()> {
    let contents = instance.contents.try_borrow().ok()?;
    let Contents::Owned(value) = &*contents else { return None };
    let value: &dyn Any = &**value;
    let holds = bridge.classes.borrow().iter().find(|it| it.id == value.type_id())?.holds.clone()?;
    holds(value, show);
    Some(())
}

/// Has collections ask an instance what it holds, if its class can tell.
pub(super) fn enrol(vm: &Vm, instance: &Ref<Instance>) -> Outcome<()> {
    let bridge = Bridge::of(vm)?;
    let is_holder = |it: &KnownClass| {
        it.holds.is_some() && it.class.downcast().is_some_and(|it| instance.as_value().is_a(it))
    };
    if !bridge.classes.borrow().iter().any(is_holder) {
        return Ok(());
    }
    vm.collector.host_observer.set(Some(observe));
    let mut instances = bridge.holders.instances.borrow_mut();
    if instances.len() == instances.capacity() {
        instances.retain(Weak::is_alive);
        let room = instances.len();
        instances.reserve(vm, room)?;
    }
    instances.push(vm, Weak::new(vm, instance.as_value()))
}

fn observe(vm: &Vm, generation: Generation, stage: Stage) {
    match (Bridge::existing(vm).filter(|_| generation == Generation::All), stage) {
        (Some(bridge), Stage::Start) => move_out(&bridge),
        (Some(bridge), Stage::Stop(_)) => {
            let slots = Vec::from_iter(bridge.holders.moved.borrow().iter().map(|it| it.0));
            slots.into_iter().for_each(|slot| bridge.take_back(slot));
            bridge.holders.moved.take();
        }
        _ => {}
    }
}

fn move_out(bridge: &Bridge) {
    bridge.release_dropped();
    let alive = |it: &Weak| it.upgrade()?.into_ref::<Instance>().ok();
    let instances = Vec::from_iter(bridge.holders.instances.borrow().iter().filter_map(alive));
    let mut seen = Vec::new();
    for instance in &instances {
        instance.shown.take();
        visit(bridge, instance, &mut |object| {
            let handle = std::ptr::from_ref(object).addr();
            seen.extend(
                bridge.slot_and_handles(object).map(|(slot, handles)| (slot, handle, handles, instance)),
            );
        });
    }
    seen.sort_by_key(|it| (it.0, it.1));
    seen.dedup_by_key(|it| (it.0, it.1));
    for showings in seen.chunk_by(|first, second| first.0 == second.0).filter(|it| it.len() == it[0].2) {
        let Some(object) = bridge.give_up(showings[0].0) else { continue };
        let places = showings.iter().map(|(.., instance)| {
            let place = Rc::new(Field::new(object.clone()));
            let pointer = Rc::downgrade(&place);
            instance.shown.borrow_mut().push(Shown(place));
            pointer
        });
        bridge.holders.moved.borrow_mut().push((showings[0].0, places.collect()));
    }
}
