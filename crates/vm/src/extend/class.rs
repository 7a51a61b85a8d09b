//! Rust types as Python classes.

use std::any::{Any, TypeId};
use std::cell::{self, RefCell, RefMut};
use std::marker::PhantomData;

use vm_runtime::types::callables::descriptor::PROPERTY;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{
    Dict, IntoValue, Payload, Ref, Reservation, Special, Trace, Tuple, Type, Value, Vm, builtin_type, error,
    raise,
};

use super::function::Role;
use crate::convert::Export;
use crate::object::Bridge;
use crate::{FromScript, Function, HostFunction, HostMethod, IntoScript, Outcome};

/// A Rust type whose values scripts can hold and use. A value moves into the script, and is dropped when
/// the script lets go of it. If the type is `Clone`, a copy can be taken out as from any other object.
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
///             .constructor("(cents)", Money)
///             .getter("cents", |this: &Self| this.0)
///             .setter("cents", |this: &mut Self, cents: i64| this.0 = cents)
///             .method("negate", |this: &mut Self| this.0 = -this.0)
///             .method("__add__", |this: &Self, other: Self| Money(this.0 + other.0))
///             .function("dollars", |count: i64| Money(count * 100))
///     }
/// }
///
/// let python = vm::Interpreter::new()?;
/// python.set("Money", vm::Class::<Money>::new())?;
/// python.exec("total = Money(cents=5) + Money.dollars(2); total.cents += 1; total.negate()")?;
/// assert_eq!(python.get::<Money>("total")?.0, -206);
/// # Ok::<(), vm::Error>(())
/// ```
pub trait HostClass: Sized + Send + 'static {
    const NAME: &'static str;

    /// Adds the members. It is called once for each interpreter that meets the type.
    fn describe(class: Class<Self>) -> Class<Self>;
}

/// The class of a [`HostClass`], which shows it in use. Scripts may derive classes from it.
pub struct Class<T> {
    members: Vec<Function>,
    /// Each has a getter and a setter, or either.
    properties: Vec<(String, [Option<Function>; 2])>,
    of: PhantomData<fn(T)>,
}

impl<T: HostClass> Default for Class<T> {
    fn default() -> Self {
        Self { members: Vec::new(), properties: Vec::new(), of: PhantomData }
    }
}

impl<T: HostClass> Class<T> {
    /// Stands for the class itself, to be given to a script as a global or in a module.
    pub fn new() -> Self {
        Self::default()
    }

    fn with(mut self, member: Function) -> Self {
        self.members.push(member);
        self
    }

    /// What calling the class does. `parameters` is like `"(x, y)"`, or empty. Without one, only the host makes instances.
    pub fn constructor<Shape>(self, parameters: &str, closure: impl HostFunction<Shape>) -> Self {
        self.with(Function::of(&format!("{} {parameters}", T::NAME), Role::Constructor, closure.into_body()))
    }

    /// A method, which may be special, as `__len__` and `__add__` are. An operator whose operand has the
    /// wrong type gives `NotImplemented`.
    pub fn method<Shape>(self, signature: &str, closure: impl HostMethod<T, Shape>) -> Self {
        let mut method = Function::of(signature, Role::Method, closure.into_body());
        if Special::named(method.name().as_bytes()).is_some_and(Special::is_binary_operator) {
            method.role = Role::Operator;
        }
        self.with(method)
    }

    /// A static method.
    pub fn function<Shape>(self, signature: &str, closure: impl HostFunction<Shape>) -> Self {
        self.with(Function::new(signature, closure))
    }

    /// What reading a property does.
    pub fn getter<Shape>(self, name: &str, closure: impl HostMethod<T, Shape>) -> Self {
        self.accessor(0, Function::of(name, Role::Method, closure.into_body()))
    }

    /// What assigning to a property does.
    pub fn setter<Shape>(self, name: &str, closure: impl HostMethod<T, Shape>) -> Self {
        self.accessor(1, Function::of(name, Role::Method, closure.into_body()))
    }

    fn accessor(mut self, position: usize, function: Function) -> Self {
        let known = self.properties.iter().position(|(name, _)| name == function.name());
        let (name, mut accessors) =
            known.map_or_else(|| (function.name().to_owned(), [None, None]), |it| self.properties.remove(it));
        accessors[position] = Some(function);
        self.properties.push((name, accessors));
        self
    }
}

/// This interpreter's one class for `T`.
fn class_of<T: HostClass>(vm: &Vm) -> Outcome<Value> {
    let bridge = Bridge::of(vm)?;
    if let Some((_, class)) = bridge.classes.borrow().iter().find(|(id, _)| *id == TypeId::of::<T>()) {
        return Ok(class.clone());
    }
    let (Class { members, properties, .. }, namespace) = (T::describe(Class::new()), Dict::new(vm)?);
    namespace.set_str(vm, "__module__", "host")?;
    namespace.set_str(vm, "__slots__", Tuple::empty())?;
    for member in members {
        let name = if member.role == Role::Constructor { "__new__" } else { member.name() }.to_owned();
        namespace.set_str(vm, &name, member.into_script(vm)?)?;
    }
    for (name, [getter, setter]) in properties {
        let property = vm.call(PROPERTY.as_value(), [&getter.into_script(vm)?, &setter.into_script(vm)?]);
        namespace.set_str(vm, &name, property)?;
    }
    let bases = (HOST_OBJECT.as_value(),).into_value(vm)?;
    let class = vm.call(TYPE.as_value(), [&T::NAME.into_value(vm)?, &bases, namespace.as_value()])?;
    bridge.classes.borrow_mut().push((TypeId::of::<T>(), class.clone()));
    Ok(class)
}

impl<T: HostClass> IntoScript for Class<T> {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        class_of::<T>(vm)
    }
}

builtin_type! {
    /// The base of the classes of the program that the interpreter is embedded in.
    HOST_OBJECT: Instance = "host_object", flags(SUBCLASSABLE, WEAKREF);
}

#[derive(Trace)]
pub struct Instance(RefCell<Option<Contents>>);

#[derive(Trace)]
struct Contents {
    #[untraced]
    value: Box<dyn Any + Send>,
    _size: Reservation,
}

impl Payload for Instance {
    const NAME: &'static str = "host_object";
}

fn instantiate(vm: &Vm, class: &Value, contents: Option<Contents>) -> Outcome<Value> {
    let Some(class) = class.downcast::<Type>().filter(|class| class.is_subtype(&HOST_OBJECT)) else {
        raise!(vm, TYPE_ERROR, "a host class or a subclass of one is required");
    };
    vm.alloc_instance(class, Instance(RefCell::new(contents))).map(Into::into)
}

/// Moves what a constructor has just made into an instance of `class`, which may be a script's subclass.
pub(super) fn adopt(vm: &Vm, class: &Value, made: Value) -> Outcome<Value> {
    match made.downcast::<Instance>() {
        Some(instance) if made.reference_count() == Some(1) && !made.class().as_value().is(class) => {
            instantiate(vm, class, instance.0.take())
        }
        _ => Ok(made),
    }
}

impl<T: HostClass> IntoScript for T {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        let contents = Contents { _size: vm.reserve(size_of::<T>())?, value: Box::new(self) };
        instantiate(vm, &class_of::<T>(vm)?, Some(contents))
    }
}

impl<T: HostClass + Clone> FromScript for T {
    fn from_script(export: &Export, value: &Value) -> Outcome<Self> {
        borrow::<T>(export, value).map(|it| it.clone())
    }
}

fn cell_of<'v, T: HostClass>(export: &Export, value: &'v Value) -> Outcome<&'v RefCell<Option<Contents>>> {
    let instance: &Ref<Instance> = value.downcast().ok_or_else(|| export.mismatch(T::NAME, value))?;
    Ok(&instance.0)
}

fn in_use<T: HostClass>(export: &Export) -> vm_runtime::Error {
    error!(export.vm, RUNTIME_ERROR, "the {} is in use by another of its methods", T::NAME)
}

pub(super) fn borrow<'v, T: HostClass>(export: &Export, value: &'v Value) -> Outcome<cell::Ref<'v, T>> {
    let contents = cell_of::<T>(export, value)?.try_borrow().map_err(|_| in_use::<T>(export))?;
    cell::Ref::filter_map(contents, |it| it.as_ref()?.value.downcast_ref())
        .map_err(|_| export.mismatch(T::NAME, value))
}

pub(super) fn borrow_mut<'v, T: HostClass>(export: &Export, value: &'v Value) -> Outcome<RefMut<'v, T>> {
    let contents = cell_of::<T>(export, value)?.try_borrow_mut().map_err(|_| in_use::<T>(export))?;
    RefMut::filter_map(contents, |it| it.as_mut()?.value.downcast_mut())
        .map_err(|_| export.mismatch(T::NAME, value))
}
