//! Rust types as Python classes.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{Dict, IntoValue, Special, Trace, Tuple, Value, Vm, raise};

use super::function::Role;
use super::hints::{Hint, Hints};
use super::holding::{self, Holds};
use super::instance::{self, Contents, HOST_OBJECT, Instance, instantiate};
use super::property::{self, Accessors, Get, GetMut};
use super::{Answer, Callable, copies};
use crate::convert::Export;
use crate::object::Bridge;
use crate::{FromScript, Function, HostFunction, HostMethod, IntoScript, Object, Outcome};

/// A Rust type whose values scripts can hold and use. It can be [derived](derive@crate::HostClass).
///
/// A value that is `Send` can move into the script, and is dropped when the script lets go of it. Any value can be
/// [lent](crate::Context::scope). If the type is `Clone`, a copy can be taken out as from any other object.
///
/// ```
/// #[derive(Clone)]
/// struct Money(i64);
///
/// impl vm::HostClass for Money {
///     const NAME: &str = "Money";
///
///     fn describe(class: vm::Class<Self>) -> vm::Class<Self> {
///         class
///             .doc("An amount in cents.")
///             .constructor("(cents)", Money)
///             .field("cents", |this| &this.0, |this| &mut this.0)
///             .getter("dollars", |this: &Self| this.0 / 100)
///             .setter("dollars", |this: &mut Self, count: i64| this.0 = count * 100)
///             .method("negate", |this: &mut Self| this.0 = -this.0)
///             .method("__add__", |this: &Self, other: &Self| Money(this.0 + other.0))
///             .function("of_dollars", |count: i64| Money(count * 100))
///             .value("ZERO", Money(0))
///     }
/// }
///
/// let python = vm::Interpreter::new()?;
/// python.set("Money", vm::Class::<Money>::new())?;
/// python.exec("total = Money(cents=5) + Money.of_dollars(2) + Money.ZERO; total.cents += 1; total.negate()")?;
/// assert_eq!(python.get::<Money>("total")?.0, -206);
/// # Ok::<(), vm::Error>(())
/// ```
pub trait HostClass: Sized + 'static {
    /// The class's name.
    const NAME: &'static str;

    /// Adds the members. It is called for each interpreter that meets the type.
    fn describe(class: Class<Self>) -> Class<Self>;
}

/// The class of a [`HostClass`], which shows it in use. Scripts may derive classes from it.
///
/// Wherever a name or a signature is asked for, any further lines are the documentation. Describing a name twice is a
/// `TypeError`, except that an operator may have one method for each type of operand.
pub struct Class<T>(pub(super) Description, PhantomData<fn(T)>);

#[derive(Default)]
pub struct Description {
    pub(super) name: &'static str,
    pub(super) doc: String,
    pub(super) members: Vec<Function>,
    pub(super) properties: Vec<Accessors>,
    pub(super) values: Vec<(String, Answer, Hint)>,
    holds: Option<Arc<Holds>>,
    repeated: Option<String>,
}

type Show<'a> = dyn FnMut(&Object) + 'a;

pub type Describe = fn() -> Description;

fn describe<T: HostClass>() -> Description {
    Description { name: T::NAME, ..T::describe(Class::new()).0 }
}

pub(super) fn hint<T: HostClass>(hints: &mut Hints) -> String {
    hints.mention(TypeId::of::<T>(), describe::<T>);
    T::NAME.to_owned()
}

impl<T: HostClass> Default for Class<T> {
    fn default() -> Self {
        Self(Description::default(), PhantomData)
    }
}

impl<T: HostClass> Class<T> {
    /// Stands for the class itself, to be given to a script as a global or in a module.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn with(mut self, member: Function) -> Self {
        self.0.members.push(member);
        self
    }

    /// Sets the documentation.
    pub fn doc(mut self, text: &str) -> Self {
        text.clone_into(&mut self.0.doc);
        self
    }

    /// What calling the class does. `parameters` is like `"(x, y)"`, or empty. Without one, only the host makes instances.
    pub fn constructor<Shape>(self, parameters: &str, closure: impl HostFunction<Shape>) -> Self {
        self.with(Function::of(&format!("{} {parameters}", T::NAME), Role::Constructor, closure.into_body()))
    }

    /// A method, which may be special, as `__len__` and `__add__` are. An operator whose operand has the
    /// wrong type gives `NotImplemented`, and `__iter__` may give any iterable.
    pub fn method<Shape>(self, signature: &str, closure: impl HostMethod<T, Shape>) -> Self {
        let mut method = Function::of(signature, Role::Method, closure.into_body());
        let in_place = Special::IAdd as usize..=Special::IXor as usize;
        method.role = match Special::named(method.name().as_bytes()) {
            Some(Special::Iter) => Role::Iteration,
            Some(Special::GetItem) => Role::Item,
            Some(special) if in_place.contains(&(special as usize)) => Role::InPlace,
            Some(special) if special.is_binary_operator() => Role::Operator,
            _ => Role::Method,
        };
        self.with(method)
    }

    /// A static method.
    pub fn function<Shape>(self, signature: &str, closure: impl HostFunction<Shape>) -> Self {
        self.with(Function::new(signature, closure))
    }

    /// A constant of the class.
    pub fn value<V: IntoScript + Send + 'static>(mut self, name: &str, value: V) -> Self {
        self.0.values.push((name.to_owned(), Box::new(|vm| value.into_script(vm)), V::given_as));
        self
    }

    /// What reading a property does. If that gives an instance of a host class, a change to the instance goes back
    /// through the setter, and is a `TypeError` if there is none.
    pub fn getter<Shape>(self, name: &str, closure: impl HostMethod<T, Shape>) -> Self {
        self.accessor(Function::of(name, Role::Method, closure.into_body()), |it| &mut it.getter, false)
    }

    /// What assigning to a property does.
    pub fn setter<Shape>(self, name: &str, closure: impl HostMethod<T, Shape>) -> Self {
        self.accessor(Function::of(name, Role::Method, closure.into_body()), |it| &mut it.setter, false)
    }

    /// A field that scripts can read and assign. One of a host class is changed in place, as in `body.pos.x = 5`. A
    /// list, a dict or a set is read as a copy that refuses changes.
    pub fn field<F>(self, name: &str, get: Get<T, F>, get_mut: GetMut<T, F>) -> Self
    where
        F: IntoScript + FromScript + Clone + Send + 'static,
    {
        let readable =
            self.accessor(property::field_getter(name, get, Some(get_mut)), |it| &mut it.getter, true);
        readable.accessor(property::field_setter(name, get_mut), |it| &mut it.setter, true)
    }

    /// A field that scripts can only read.
    ///
    /// ```
    /// #[derive(vm::HostClass)]
    /// struct Door { is_open: bool }
    /// struct House { number: u32, door: Door }
    ///
    /// impl vm::HostClass for House {
    ///     const NAME: &str = "House";
    ///     fn describe(class: vm::Class<Self>) -> vm::Class<Self> {
    ///         class.read_only("number", |this| &this.number).part("door", |this| &this.door, |this| &mut this.door)
    ///     }
    /// }
    ///
    /// let python = vm::Interpreter::new()?;
    /// python.set("house", House { number: 7, door: Door { is_open: false } })?;
    /// python.exec("house.door.is_open = True")?;
    /// assert!(python.eval::<bool>("house.door.is_open")? && python.exec("house.number = 8").is_err());
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn read_only<F: IntoScript + Clone + 'static>(self, name: &str, get: Get<T, F>) -> Self {
        self.accessor(property::field_getter(name, get, None), |it| &mut it.getter, true)
    }

    /// A field of a host class that need not be `Clone`. Scripts can change it in place, but not assign it. See
    /// [`read_only`](Self::read_only) for an example.
    pub fn part<F: HostClass + Send>(self, name: &str, get: Get<T, F>, get_mut: GetMut<T, F>) -> Self {
        let getter = property::view_getter(name, (TypeId::of::<F>(), describe::<F>), get, Some(get_mut));
        self.accessor(getter, |it| &mut it.getter, true)
    }

    /// Shows the collector the objects that a value holds, so that a cycle through them can be freed.
    ///
    /// An object is at stake only while each clone of its handle is shown. One that is shown wrongly, and freed, is
    /// refused with `ReferenceError`.
    ///
    /// ```
    /// struct Button { listeners: Vec<vm::Object> }
    ///
    /// impl vm::HostClass for Button {
    ///     const NAME: &str = "Button";
    ///     fn describe(class: vm::Class<Self>) -> vm::Class<Self> {
    ///         class
    ///             .method("listen", |this: &mut Self, listener: vm::Object| this.listeners.push(listener))
    ///             .holds(|this, show| this.listeners.iter().for_each(show))
    ///     }
    /// }
    ///
    /// let python = vm::Interpreter::new()?;
    /// python.set("button", Button { listeners: Vec::new() })?;
    /// python.exec("import gc, weakref; button.listen([button]); trace = weakref.ref(button); del button; gc.collect()")?;
    /// assert!(python.eval::<bool>("trace() is None")?);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn holds(mut self, visit: fn(&T, &mut Show)) -> Self {
        let earlier = self.0.holds.take();
        self.0.holds = Some(Arc::new(move |value: &dyn Any, show: &mut Show| {
            earlier.iter().for_each(|earlier| earlier(value, show));
            value.downcast_ref().into_iter().for_each(|value| visit(value, show));
        }));
        self
    }

    fn accessor(
        mut self,
        function: Function,
        slot: fn(&mut Accessors) -> &mut Option<Function>,
        is_field: bool,
    ) -> Self {
        let (name, properties) = (function.name().to_owned(), &mut self.0.properties);
        let place = properties.iter().position(|it| it.name == name).unwrap_or_else(|| {
            properties.push(Accessors { name: name.clone(), is_field, ..Accessors::default() });
            properties.len() - 1
        });
        if slot(&mut properties[place]).replace(function).is_some() {
            self.0.repeated = Some(name);
        }
        self
    }
}

/// A host class that an interpreter has met.
#[derive(Trace)]
pub struct KnownClass {
    pub(super) id: TypeId,
    pub(super) name: &'static str,
    pub(super) class: Value,
    #[untraced]
    pub(super) describe: Describe,
    #[untraced]
    pub(super) holds: Option<Arc<Holds>>,
}

/// This interpreter's one class for a type.
#[inline]
pub(super) fn class_of(vm: &Vm, id: TypeId, describe: Describe) -> Outcome<Value> {
    let known = Bridge::of(vm)?.classes.borrow().iter().find(|it| it.id == id).map(|it| it.class.clone());
    known.map_or_else(|| make_class(vm, id, describe), Ok)
}

pub(super) fn class_for<T: HostClass>(vm: &Vm) -> Outcome<Value> {
    class_of(vm, TypeId::of::<T>(), describe::<T>)
}

#[cold]
fn make_class(vm: &Vm, id: TypeId, describe: Describe) -> Outcome<Value> {
    let Description { name, doc, members, properties, values, holds, repeated } = describe();
    let namespace = Dict::new(vm)?;
    let earlier = |member: &str| vm.intern(member).map(|key| namespace.get_name(vm, &key));
    let refuse = |member: &str| raise!(vm, TYPE_ERROR, "the host class {name} describes '{member}' twice");
    let add = |member: &str, value| {
        if earlier(member)?.is_some() { refuse(member) } else { namespace.set_str(vm, member, value) }
    };
    repeated.map_or(Ok(()), |member| refuse(&member))?;
    // The first of an operator's methods is the first to be tried.
    for member in members.into_iter().rev() {
        let key = if member.role == Role::Constructor { "__new__" } else { member.name() }.to_owned();
        let operand = |it: &Function| match (it.role, &it.body.outline.parameters[..]) {
            (Role::Operator | Role::InPlace, [(hint, _)]) => Some(hint(&mut Hints::default())),
            _ => None,
        };
        let is_other =
            |it: &Function| operand(it).zip(operand(&member)).is_some_and(|(one, other)| one != other);
        let overload =
            earlier(&key)?.and_then(|it| it.into_ref::<Callable>().ok()).filter(|it| is_other(&it.function));
        if overload.is_some() {
            namespace.remove(vm, vm.intern(&*key)?.as_value())?;
        }
        add(&key, Value::from(Callable::new(vm, member, overload)?))?;
    }
    for property in properties {
        add(&property.name.clone(), property.into_descriptor(vm)?)?;
    }
    values.iter().try_for_each(|(key, ..)| add(key, Value::NONE))?;
    namespace.set_str(vm, "__module__", "host")?;
    namespace.set_str(vm, "__doc__", Some(doc).filter(|doc| !doc.is_empty()))?;
    namespace.set_str(vm, "__slots__", Tuple::empty())?;
    let bases = (HOST_OBJECT.as_value(),).into_value(vm)?;
    let class = vm.call(TYPE.as_value(), [&name.into_value(vm)?, &bases, namespace.as_value()])?;
    Bridge::of(vm)?.classes.borrow_mut().push(KnownClass { id, name, class: class.clone(), describe, holds });
    // These may be instances of the class itself.
    for (key, make, _) in values {
        vm.set_attr(&class, &vm.intern(&*key)?, &copies::freeze(vm, make(vm)?, false)?)?;
    }
    Ok(class)
}

impl<T: HostClass> IntoScript for Class<T> {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        class_for::<T>(vm)
    }

    fn given_as(hints: &mut Hints) -> String {
        format!("type[{}]", hint::<T>(hints))
    }
}

impl<T: HostClass + Send> IntoScript for T {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        let (size, class) = (vm.reserve(size_of::<T>())?, class_for::<T>(vm)?);
        let instance = instantiate(vm, &class, Instance::holding(Contents::Owned(Box::new(self))))?;
        instance.size.replace(Some(size));
        holding::enrol(vm, &instance).map(|()| instance.into())
    }

    fn given_as(hints: &mut Hints) -> String {
        hint::<T>(hints)
    }

    fn host_class() -> Option<(TypeId, Describe)> {
        Some((TypeId::of::<T>(), describe::<T>))
    }
}

impl<T: HostClass + Clone> FromScript for T {
    fn from_script(export: &Export, value: &Value) -> Outcome<Self> {
        instance::borrow::<T>(export, value).map(|it| it.clone())
    }

    fn taken_as(hints: &mut Hints) -> String {
        hint::<T>(hints)
    }
}
