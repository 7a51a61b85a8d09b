//! What a getter gives is a copy, and a change to it must not be lost in silence. It is written back where that is
//! possible, and refused where it is not.

use vm_runtime::types::containers::dict::DICT;
use vm_runtime::types::containers::list::LIST;
use vm_runtime::types::containers::set::SET;
use vm_runtime::types::containers::tuple::TUPLE;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{Buf, Builtin, Dict, IntoValue, Ref, Special, Trace, Tuple, Value, Vm, raise};

use super::instance::Instance;
use super::{Call, Callable, Function};
use crate::object::Bridge;
use crate::{IntoScript, Outcome};

/// What changing an instance means.
#[derive(Clone, Default, Trace)]
pub enum Standing {
    #[default]
    Own,
    /// A copy with no way back to its original.
    Frozen,
    Linked(Link),
}

#[derive(Clone, Trace)]
pub struct Link {
    owner: Ref<Instance>,
    reader: Ref<Callable>,
    writer: Ref<Callable>,
    place: Place,
}

#[derive(Clone, Trace)]
enum Place {
    /// Once its tenancy has ended, the copy is an object of its own.
    Attribute { tenancy: Ref<Instance> },
    /// Any other change to the owner may give the key another meaning.
    Item { key: Value, changes: u64 },
}

fn fresh_instance(value: &Value) -> Option<&Ref<Instance>> {
    value.downcast::<Instance>().filter(|it| value.reference_count() == Some(1) && it.view.is_none())
}

/// Ties the result of a getter to the attribute that it came from.
pub(super) fn link_attribute(
    vm: &Vm,
    (reader, writer): (&Ref<Callable>, Option<&Ref<Callable>>),
    owner: &Value,
    result: Value,
) -> Outcome<Value> {
    let (Some(copy), Some(writer), Some(owner)) =
        (fresh_instance(&result), writer, owner.downcast::<Instance>())
    else {
        return protect(vm, reader, result, false);
    };
    let place = Place::Attribute { tenancy: owner.tenancy(vm, &reader.name)? };
    let link = Link { owner: owner.clone(), reader: reader.clone(), writer: writer.clone(), place };
    copy.standing.replace(Standing::Linked(link));
    Ok(result)
}

/// Ties the result of `__getitem__` to the item that it came from.
pub(super) fn link_item(
    vm: &Vm,
    reader: &Ref<Callable>,
    owner: &Value,
    key: &[Value],
    result: Value,
) -> Outcome<Value> {
    let writer = || owner.special(Special::SetItem)?.into_ref::<Callable>().ok();
    let writer = fresh_instance(&result)
        .and_then(|_| writer())
        .filter(|it| it.function.signature.parameters.len() == 2);
    let (Some(copy), Some(writer), Some(owner), [key]) =
        (fresh_instance(&result), writer, owner.downcast::<Instance>(), key)
    else {
        return protect(vm, reader, result, false);
    };
    let place = Place::Item { key: key.clone(), changes: owner.root().changes.get() };
    copy.standing.replace(Standing::Linked(Link {
        owner: owner.clone(),
        reader: reader.clone(),
        writer,
        place,
    }));
    Ok(result)
}

impl Link {
    fn key(&self) -> &[Value] {
        if let Place::Item { key, .. } = &self.place { std::slice::from_ref(key) } else { &[] }
    }
}

/// Brings a copy up to date before it is changed, and has the call write it back afterwards.
#[cold]
pub(super) fn prepare_change(call: &Call, copy: &Ref<Instance>) -> Outcome<()> {
    let (vm, standing, class) = (call.vm(), copy.standing.borrow().clone(), copy.as_value().type_name());
    let Standing::Linked(link) = standing else {
        raise!(vm, TYPE_ERROR, "this {class} is a copy, so the host's own would not change");
    };
    match &link.place {
        Place::Attribute { tenancy } if !tenancy.is_empty() => {
            copy.standing.take();
            return Ok(());
        }
        Place::Item { changes, .. } if *changes != link.owner.root().changes.get() => {
            raise!(
                vm,
                RUNTIME_ERROR,
                "this {class} is a copy of an item whose container has changed; read it again"
            )
        }
        _ => {}
    }
    vm.check_stack("")?;
    Instance::take_value_of(copy, vm, &link.reader.run(vm, link.owner.as_value(), link.key())?)?;
    call.note(|extras| extras.copies.push(copy.clone()));
    Ok(())
}

pub(super) fn write_back(vm: &Vm, copy: &Ref<Instance>) -> Outcome<()> {
    let Standing::Linked(link) = copy.standing.borrow().clone() else { return Ok(()) };
    vm.check_stack("")?;
    let changes = link.owner.root().changes.get();
    let arguments = Vec::from_iter(link.key().iter().chain([copy.as_value()]).cloned());
    link.writer.run(vm, link.owner.as_value(), &arguments)?;
    // Every key still means what it did.
    link.owner.root().changes.set(changes);
    Ok(())
}

/// Freezes the instances in a fresh result and, with `seals`, its lists, dicts and sets too.
#[inline]
pub(super) fn protect(vm: &Vm, source: &Callable, result: Value, seals: bool) -> Outcome<Value> {
    let is_needed = (seals || source.gives_instances) && result.reference_count() == Some(1);
    if is_needed { freeze(vm, result, seals) } else { Ok(result) }
}

pub(super) fn freeze(vm: &Vm, value: Value, seals: bool) -> Outcome<Value> {
    let kind = CONTAINERS.iter().position(|it| value.is_exactly(it.0));
    if value.reference_count() != Some(1) || kind.is_none() && !value.is_exactly(&TUPLE) {
        fresh_instance(&value).inspect(|copy| _ = copy.standing.replace(Standing::Frozen));
        return Ok(value);
    }
    vm.check_stack("")?;
    let items = match value.downcast::<Dict>() {
        Some(dict) => Buf::try_collect(vm, dict.items().map(|pair| pair.into_value(vm)))?,
        None => vm.collect(&value)?,
    };
    // Each item that is fresh too now has just one holder.
    drop(value);
    let items = Tuple::try_collect(vm, items.into_iter().map(|item| freeze(vm, item, seals)))?;
    match kind {
        None => Ok(items.into()),
        Some(kind) if seals => vm.call(&sealed_class(vm, kind)?, [items.as_value()]),
        Some(kind) => vm.call(CONTAINERS[kind].0.as_value(), [items.as_value()]),
    }
}

/// Each with the methods that change it, and the operators whose in-place forms do.
static CONTAINERS: [(&Builtin, &str, &str); 3] = [
    (&LIST, "append extend insert remove pop clear sort reverse __setitem__ __delitem__", "add mul"),
    (&DICT, "clear pop popitem setdefault update __setitem__ __delitem__", "or"),
    (
        &SET,
        "add clear discard pop remove update difference_update intersection_update symmetric_difference_update",
        "or and sub xor",
    ),
];

/// A subclass of a container that refuses every change, but lets `+=` and its kin make a plain one to assign.
fn sealed_class(vm: &Vm, kind: usize) -> Outcome<Value> {
    let (bridge, (base, changers, operators)) = (Bridge::of(vm)?, CONTAINERS[kind]);
    if let Some(class) = bridge.sealed_classes[kind].get() {
        return Ok(class);
    }
    let refuse = Function::raw("refuse(*arguments, **keywords)", |call| {
        let class = call.receiver.type_name();
        raise!(
            call.vm(),
            TYPE_ERROR,
            "this {class} is a copy of a field; assign the field a changed one instead"
        )
    });
    let reduce = Function::raw("__reduce_ex__(protocol)", move |call| {
        (base.to_value(), (call.vm().call(base.as_value(), [call.receiver])?,)).into_value(call.vm())
    });
    let (namespace, refuse) = (Dict::new(vm)?, refuse.into_script(vm)?);
    changers.split(' ').try_for_each(|name| namespace.set_str(vm, name, &refuse))?;
    for name in operators.split(' ') {
        namespace.set_str(vm, &format!("__i{name}__"), vm.attr(base.as_value(), &format!("__{name}__")))?;
    }
    namespace.set_str(vm, "__reduce_ex__", reduce.into_script(vm))?;
    namespace.set_str(vm, "__module__", "host")?;
    namespace.set_str(vm, "__slots__", Tuple::empty())?;
    let (name, bases) = (base.name.into_value(vm)?, (base.to_value(),).into_value(vm)?);
    vm.call(TYPE.as_value(), [&name, &bases, namespace.as_value()])
        .inspect(|it| bridge.sealed_classes[kind].set(it.clone()))
}
