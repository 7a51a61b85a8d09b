//! A class's place among its bases: which one lays its instances out, and the C3 order of them all.

use vm_syntax::SortCompactly;

use super::TYPE;
use crate::engine::class::Class;
use crate::{Buf, Flags, Ref, Result, Str, Tuple, Type, Value, Vm, names, raise};

impl Type {
    pub(super) fn slots(&self) -> &[Ref<Str>] {
        self.class.as_ref().map_or(&[], |class| &class.slots)
    }

    /// Whether an instance of one could be taken for an instance of the other.
    pub(crate) fn has_layout_of(&self, other: &Self) -> bool {
        self.layout.same_as(&other.layout)
            && self.has(Flags::DICT) == other.has(Flags::DICT)
            && (self.has(Flags::WEAKREF) == other.has(Flags::WEAKREF)
                || self.is_builtin()
                || other.is_builtin())
            && self.slots().iter().map(Ref::raw).eq(other.slots().iter().map(Ref::raw))
    }
}

/// The ancestor that last added to what an instance stores.
fn layout_owner(class: &Ref<Type>) -> Ref<Type> {
    let adds_nothing = |class: &Ref<Type>, base: &Ref<Type>| {
        class.layout.same_as(&base.layout) && class.slots().len() == base.slots().len()
    };
    let chain = std::iter::successors(Some(class.clone()), |class| {
        class.base().filter(|base| adds_nothing(class, base))
    });
    chain.last().unwrap_or_else(|| class.clone())
}

/// The base whose layout includes all the others'. `bases` is not empty.
pub(super) fn best_base(vm: &Vm, bases: &[Value]) -> Result<Ref<Type>> {
    let mut best: Option<(Ref<Type>, Ref<Type>)> = None;
    for base in bases {
        let Some(base) = base.downcast::<Type>() else { raise!(vm, TYPE_ERROR, "bases must be types") };
        if !base.has(Flags::SUBCLASSABLE) {
            raise!(vm, TYPE_ERROR, "type '{base}' is not an acceptable base type");
        }
        vm.charge(base.ancestry().count() / 4)?;
        let owner = layout_owner(base);
        match &best {
            Some((_, known)) if known.is_subtype(&owner) => {}
            Some((_, known)) if !owner.is_subtype(known) => {
                raise!(vm, TYPE_ERROR, "multiple bases have instance lay-out conflict")
            }
            _ => best = Some((base.clone(), owner)),
        }
    }
    Ok(best.map_or_else(|| crate::types::support::object::OBJECT.constant().handle(), |(base, _)| base))
}

/// C3: repeatedly takes the first head of a base's order that is in no order's tail.
pub(super) fn linearize(vm: &Vm, class: &Ref<Type>) -> Result<Buf<Value>> {
    let bases = class.bases(vm)?;
    vm.charge(bases.len().saturating_mul(bases.len()) / 16)?;
    let mut orders = Buf::new();
    for (index, base) in bases.iter().filter_map(Value::downcast::<Type>).enumerate() {
        if bases[..index].iter().any(|earlier| earlier.is(base.as_value())) {
            raise!(vm, TYPE_ERROR, "duplicate base class {base}");
        } else if base.class.as_ref().is_some_and(|class| class.order().is_none()) {
            raise!(vm, TYPE_ERROR, "Cannot extend an incomplete type '{base}'");
        }
        orders.push(vm, Buf::collect(vm, base.ancestry().map(Value::from))?)?;
    }
    let mut merged = Buf::collect(vm, [class.to_value()])?;
    if let [only] = &orders[..] {
        return merged.extend_from_slice(vm, only).map(|()| merged);
    }
    let mut remaining: Vec<&[Value]> = orders.iter().map(|order| &order[..]).chain([&bases[..]]).collect();
    loop {
        remaining.retain(|order| !order.is_empty());
        let (total, mut free) = (remaining.iter().map(|order| order.len()).sum::<usize>(), None);
        for head in remaining.iter().map(|order| &order[0]) {
            vm.charge(total / 4)?;
            if !remaining.iter().any(|order| order[1..].iter().any(|later| later.is(head))) {
                free = Some(head);
                break;
            }
        }
        let Some(next) = free else { break };
        merged.push(vm, next.clone())?;
        remaining.iter_mut().filter(|order| order[0].is(next)).for_each(|order| *order = &order[1..]);
    }
    if remaining.is_empty() {
        return Ok(merged);
    }
    let mut stuck: Vec<String> = Vec::new();
    for name in remaining.iter().filter_map(|order| order[0].downcast::<Type>()).map(ToString::to_string) {
        stuck.extend((!stuck.contains(&name)).then_some(name));
    }
    raise!(
        vm,
        TYPE_ERROR,
        "Cannot create a consistent method resolution order (MRO) for bases {}",
        stuck.join(", ")
    )
}

/// Works out and installs a class's order, through its metaclass's `mro` if that has its own.
pub(super) fn install(vm: &Vm, class: &Ref<Type>) -> Result<()> {
    let custom = (!class.as_value().is_exactly(&TYPE))
        .then(|| vm.invoke_named(&names::mro, [class.as_value()]))
        .transpose()?
        .flatten();
    let Some(custom) = custom else { return class.set_order(vm, Tuple::new(vm, linearize(vm, class)?)?) };
    let order = vm.collect(&custom)?;
    if order.is_empty() {
        raise!(vm, TYPE_ERROR, "type MRO must not be empty");
    }
    // Every `isinstance` scans the order, and only repeats could make it longer than this.
    if order.len() > crate::engine::class::class_count(vm) + 1000 {
        raise!(vm, TYPE_ERROR, "mro() returned far more entries than there are classes");
    }
    let depth = std::iter::successors(Some(class.clone()), |class| class.base()).count();
    for entry in order.iter() {
        vm.charge(depth)?;
        let Some(entry) = entry.downcast::<Type>() else {
            raise!(vm, TYPE_ERROR, "mro() returned a non-class ('{}')", entry.type_name())
        };
        let (needed, mut own) =
            (layout_owner(entry), std::iter::successors(Some(class.clone()), |class| class.base()));
        if !own.any(|ancestor| ancestor.is(&needed)) {
            raise!(vm, TYPE_ERROR, "mro() returned base with unsuitable layout ('{entry}')");
        }
    }
    class.set_order(vm, Tuple::new(vm, order)?)
}

pub(super) fn replace_bases(vm: &Vm, this: &Ref<Type>, class: &Class, bases: &Value) -> Result<()> {
    let Some(new) = bases.downcast::<Tuple>() else {
        raise!(vm, TYPE_ERROR, "can only assign tuple to {this}.__bases__, not {}", bases.type_name());
    };
    if new.is_empty() {
        raise!(vm, TYPE_ERROR, "can only assign non-empty tuple to {this}.__bases__, not ()");
    }
    for base in new.iter() {
        let Some(base) = base.downcast::<Type>() else {
            raise!(vm, TYPE_ERROR, "{this}.__bases__ must be tuple of classes, not '{}'", base.type_name());
        };
        if base.is_subtype(this) || std::iter::successors(base.base(), |it| it.base()).any(|it| it.is(this)) {
            raise!(vm, TYPE_ERROR, "a __bases__ item causes an inheritance cycle");
        }
    }
    let base = best_base(vm, new)?;
    if let Some(old) = this.base().filter(|old| !old.has_layout_of(&base)) {
        raise!(vm, TYPE_ERROR, "__bases__ assignment: '{base}' object layout differs from '{old}'");
    }
    let mut affected = this.descendants(vm)?;
    affected.insert(vm, 0, this.clone())?;
    // A class's order is longer than that of any of its bases, which must be redone first.
    affected.sort_compactly_by_key(|it| it.class.as_ref().and_then(Class::order).map(|order| order.len()));
    let old = (class.base.replace(Some(base.into())), class.bases.replace(Some(bases.clone())));
    let reorder = || affected.iter().try_for_each(|class| install(vm, class));
    reorder().inspect_err(|_| {
        // A metaclass's `mro` may have set the bases again, and that stands.
        if class.bases.or_none().is(bases) {
            class.base.replace(old.0);
            class.bases.replace(old.1);
        }
        _ = reorder();
    })
}
