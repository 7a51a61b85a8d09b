//! `_abc`: the registry and the remembered answers behind `abc.ABCMeta`.

use std::cell::{Cell, RefCell};

use vm_runtime::types::containers::set::FROZENSET;
use vm_runtime::types::support::object::OBJECT;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{
    Buf, Flags, IntoValue, NativeModule, Payload, Ref, Result, Trace, Type, Value, Vm, Weak, builtin_type,
    error, methods, names, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_abc",
    doc: "The native part of `abc`.",
    functions: &[&FUNCTIONS, &METHODS],
    types: &[],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// What an abstract base class knows about other classes.
    KNOWLEDGE: Knowledge = "_abc._abc_data";
    /// How many virtual subclasses have been registered.
    REGISTRATIONS: Registrations = "_abc._registrations";
}

const ATTRIBUTE: &str = "_abc_impl";

#[derive(Trace)]
struct Registrations(Cell<u64>);

impl Payload for Registrations {
    const NAME: &'static str = "_abc._registrations";
}

fn registrations(vm: &Vm) -> Result<Ref<Registrations>> {
    vm.state(|| vm.alloc(&REGISTRATIONS, Registrations(Cell::new(0))))
}

#[derive(Trace)]
struct Answer {
    id: usize,
    class: Weak,
    is_subclass: bool,
    /// A no holds only until the next registration.
    as_of: u64,
}

#[derive(Default, Trace)]
struct Knowledge {
    registry: RefCell<Buf<Weak>>,
    /// Sorted by `id`.
    answers: RefCell<Buf<Answer>>,
}

impl Payload for Knowledge {
    const NAME: &'static str = "_abc._abc_data";
}

impl Knowledge {
    fn of(vm: &Vm, abc: &Ref<Type>) -> Result<Ref<Self>> {
        let found = abc.lookup(vm, &vm.intern(ATTRIBUTE)?).and_then(|it| it.into_ref().ok());
        found.ok_or_else(|| error!(vm, TYPE_ERROR, "{ATTRIBUTE} is set to a wrong type"))
    }

    fn recall(&self, vm: &Vm, class: &Value) -> Result<Option<bool>> {
        let answers = self.answers.borrow();
        let found = answers.binary_search_by_key(&class.address(), |it| it.id).ok().map(|at| &answers[at]);
        Ok(match found.filter(|it| it.class.is_alive()) {
            Some(it) if it.is_subclass || it.as_of == registrations(vm)?.0.get() => Some(it.is_subclass),
            _ => None,
        })
    }

    fn remember(&self, vm: &Vm, class: &Value, is_subclass: bool, as_of: u64) -> Result<()> {
        let (mut answers, id) = (self.answers.borrow_mut(), class.address());
        if answers.len() == answers.capacity() {
            answers.retain(|it| it.class.is_alive());
        }
        let answer = Answer { id, class: Weak::new(vm, class), is_subclass, as_of };
        match answers.binary_search_by_key(&id, |it| it.id) {
            Ok(at) => answers[at] = answer,
            Err(at) => answers.insert(vm, at, answer)?,
        }
        Ok(())
    }

    fn decide(&self, vm: &Vm, abc: &Ref<Type>, class: &Ref<Type>) -> Result<bool> {
        let opinion = vm.call_method(abc.as_value(), "__subclasshook__", [class.as_value()])?;
        if let Some(decided) = opinion.as_bool() {
            return Ok(decided);
        } else if !opinion.is_not_implemented() {
            raise!(vm, ASSERTION_ERROR, "__subclasshook__ must return either False, True, or NotImplemented");
        } else if class.is_subtype(abc) {
            return Ok(true);
        }
        let mut related = Buf::collect(vm, self.registry.borrow().iter().filter_map(Weak::upgrade))?;
        let subclasses = vm.call_method(abc.as_value(), "__subclasses__", [])?;
        if subclasses.downcast::<vm_runtime::List>().is_none() {
            raise!(vm, TYPE_ERROR, "__subclasses__() must return a list");
        }
        related.extend(vm, vm.collect(&subclasses)?)?;
        vm.charge(related.len())?;
        let mut answers = related.iter().map(|other| passed_on(vm, class.as_value(), other));
        answers.find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
    }
}

/// Decides which patterns match instances of `class` and of its subclasses.
fn set_pattern_flag(vm: &Vm, class: &Ref<Type>, flag: Flags) -> Result<()> {
    if class.is_builtin() || class.has(flag) {
        return Ok(());
    }
    vm.check_stack("")?;
    class.set_flags(Flags::SEQUENCE.with(Flags::MAPPING), false);
    class.set_flags(flag, true);
    let subclasses = vm.collect(&vm.call_method(TYPE.as_value(), "__subclasses__", [class.as_value()])?)?;
    subclasses
        .iter()
        .filter_map(Value::downcast)
        .try_for_each(|subclass| set_pattern_flag(vm, subclass, flag))
}

/// `issubclass`, asked on an abstract class's own account. Protocols refuse some questions unless they come from the
/// module `abc`, so a metaclass's own method is called from there.
fn passed_on(vm: &Vm, class: &Value, other: &Value) -> Result<bool> {
    let method = other.class().lookup(vm, &vm.intern("__subclasscheck__")?);
    if method.is_none_or(|method| method.downcast::<vm_runtime::Native>().is_some()) {
        return vm.is_subclass(class, other);
    }
    vm.truth(&vm.call_method(&vm.import("abc")?, "_is_subclass", [class, other])?)
}

struct Methods;

#[methods(METHODS for TYPE)]
impl Methods {
    /// Makes a class a virtual subclass, and returns it.
    #[signature("(cls, /, subclass)")]
    fn register(this: &Ref<Type>, vm: &Vm, subclass: &Value) -> Result<Value> {
        let Some(class) = subclass.downcast::<Type>() else {
            raise!(vm, TYPE_ERROR, "Can only register classes")
        };
        if passed_on(vm, subclass, this.as_value())? {
            return Ok(subclass.clone());
        } else if passed_on(vm, this.as_value(), subclass)? {
            raise!(vm, RUNTIME_ERROR, "Refusing to create an inheritance cycle");
        }
        let knowledge = Knowledge::of(vm, this)?;
        knowledge.registry.borrow_mut().retain(Weak::is_alive);
        knowledge.registry.borrow_mut().push(vm, Weak::new(vm, subclass))?;
        registrations(vm)?.0.update(|count| count + 1);
        if let Some(flag) = [Flags::SEQUENCE, Flags::MAPPING].into_iter().find(|&flag| this.has(flag)) {
            set_pattern_flag(vm, class, flag)?;
        }
        Ok(subclass.clone())
    }

    fn __instancecheck__(this: &Ref<Type>, vm: &Vm, instance: &Value) -> Result<bool> {
        let (knowledge, actual) = (Knowledge::of(vm, this)?, Value::from(instance.class()));
        let check = |class: &Value| match knowledge.recall(vm, class)? {
            Some(known) => Ok(known),
            None => vm.truth(&vm.call_method(this.as_value(), "__subclasscheck__", [class])?),
        };
        let claimed = vm.get_attr(instance, &names::__class__)?;
        Ok(check(&claimed)? || !claimed.is(&actual) && check(&actual)?)
    }

    fn __subclasscheck__(this: &Ref<Type>, vm: &Vm, subclass: &Value) -> Result<bool> {
        let Some(class) = subclass.downcast::<Type>() else {
            raise!(vm, TYPE_ERROR, "issubclass() arg 1 must be a class")
        };
        let knowledge = Knowledge::of(vm, this)?;
        if let Some(known) = knowledge.recall(vm, subclass)? {
            return Ok(known);
        }
        vm.check_stack(" in __subclasscheck__")?;
        let as_of = registrations(vm)?.0.get();
        let is_subclass = knowledge.decide(vm, this, class)?;
        knowledge.remember(vm, subclass, is_subclass, as_of).map(|()| is_subclass)
    }

    /// Forgets the virtual subclasses.
    fn _abc_registry_clear(this: &Ref<Type>, vm: &Vm) -> Result<()> {
        Knowledge::of(vm, this).map(|knowledge| drop(knowledge.registry.take()))
    }

    /// Forgets the answers that have been given.
    fn _abc_caches_clear(this: &Ref<Type>, vm: &Vm) -> Result<()> {
        Knowledge::of(vm, this).map(|knowledge| drop(knowledge.answers.take()))
    }
}

struct Functions;

#[methods(FUNCTIONS for "_abc")]
impl Functions {
    /// Whether an object has all of a protocol's members, found without running any of its code. Only those that are
    /// in `data` may be None.
    fn has_members(vm: &Vm, object: &Value, members: &Value, data: &Value) -> Result<bool> {
        for name in vm.iterate(members)? {
            let name = vm.intern_str(&vm.str(&name?)?)?;
            let own = object
                .downcast::<Type>()
                .map_or_else(|| object.own_attribute(vm, &name), |it| it.lookup(vm, &name));
            match own.or_else(|| object.class().lookup(vm, &name)) {
                Some(found) if !found.is_none() || vm.contains(data, name.as_value())? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// A number that changes whenever a virtual subclass is registered.
    fn get_cache_token(vm: &Vm) -> Result<u64> {
        Ok(registrations(vm)?.0.get())
    }

    /// Sets up a new abstract base class.
    fn prepare(vm: &Vm, class: &Ref<Type>) -> Result<()> {
        Self::find_abstract_methods(vm, class)?;
        vm.set_attr(
            class.as_value(),
            &vm.intern(ATTRIBUTE)?,
            vm.alloc(&KNOWLEDGE, Knowledge::default())?.as_value(),
        )
    }

    /// Sets `__abstractmethods__` from the class's own attributes and what its bases leave undone.
    fn find_abstract_methods(vm: &Vm, class: &Ref<Type>) -> Result<()> {
        let is_abstract =
            |it: &Value| vm.truth(&vm.try_get_attr(it, &names::__isabstractmethod__)?.unwrap_or_default());
        let (namespace, mut found) = (vm.get_attr(class.as_value(), &names::__dict__)?, Buf::new());
        for name in vm.collect(&namespace)? {
            if is_abstract(&vm.get_item(&namespace, &name)?)? {
                found.push(vm, name)?;
            }
        }
        for base in class.bases(vm)?.iter().filter(|base| !base.is(OBJECT.as_value())) {
            let Some(inherited) = vm.try_get_attr(base, &names::__abstractmethods__)? else { continue };
            for name in vm.collect(&inherited)?.iter().filter_map(Value::downcast) {
                if is_abstract(&vm.try_get_attr(class.as_value(), name)?.unwrap_or_default())? {
                    found.push(vm, name.to_value())?;
                }
            }
        }
        let found = vm.call(FROZENSET.as_value(), [&found.into_value(vm)?])?;
        vm.set_attr(class.as_value(), &names::__abstractmethods__, &found)
    }

    /// Makes sequence patterns match instances of a class and its subclasses.
    fn match_as_sequence(vm: &Vm, class: &Ref<Type>) -> Result<()> {
        set_pattern_flag(vm, class, Flags::SEQUENCE)
    }

    /// Makes mapping patterns match instances of a class and its subclasses.
    fn match_as_mapping(vm: &Vm, class: &Ref<Type>) -> Result<()> {
        set_pattern_flag(vm, class, Flags::MAPPING)
    }
}
