//! Functions, methods and properties written in Rust.

use std::fmt;

use crate::types::callables::native::{
    BUILTIN_FUNCTION, CLASSMETHOD_DESCRIPTOR, GETSET_DESCRIPTOR, METHOD_DESCRIPTOR, SLOT_WRAPPER,
};
use crate::{
    Args, Builtin, Kind, Parameters, Payload, Result, Special, Static, Trace, Type, Value, Vm, raise,
};

/// Every native has this one form. A method's receiver is its first argument.
pub type NativeFn = fn(&Vm, &Native, Args) -> Result<Value>;

/// A row of a method table. It is itself the Python object.
pub type Member = Static<Native>;

#[derive(Clone, Copy)]
pub enum Role {
    /// A module's function or a static method.
    Function,
    Method,
    ClassMethod,
    /// `__new__`.
    Constructor,
    /// A computed attribute, with its setter. Deleting calls the setter without a value.
    Property(Option<NativeFn>),
}

#[derive(Clone, Copy)]
pub enum Owner {
    Type(&'static Builtin),
    Module(&'static str),
}

/// The few built-ins that are so small and so common that the loop does their simplest cases itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shortcut {
    None,
    Len,
    IsInstance,
    Append,
}

impl Shortcut {
    const fn of(owner: Owner, name: &str) -> Self {
        let owner = match owner {
            Owner::Type(class) => class.name,
            Owner::Module(module) => module,
        };
        match (owner.as_bytes(), name.as_bytes()) {
            (b"builtins", b"len") => Self::Len,
            (b"builtins", b"isinstance") => Self::IsInstance,
            (b"list", b"append") => Self::Append,
            _ => Self::None,
        }
    }
}

pub struct Native {
    pub function: NativeFn,
    pub role: Role,
    pub owner: Owner,
    pub name: &'static str,
    pub parameters: &'static Parameters,
    pub doc: &'static str,
    pub special: Option<Special>,
    pub(crate) shortcut: Shortcut,
    /// What `role` and `owner` mean for the first argument, in a form that each call can test at once.
    receiver_owner: Option<&'static Builtin>,
    takes_class: bool,
}

impl Trace for Native {}

impl Payload for Native {
    const NAME: &'static str = "builtin_function_or_method";
    const KIND: Kind = Kind::NATIVE;
}

impl Native {
    pub const fn member(
        owner: Owner,
        name: &'static str,
        role: Role,
        function: NativeFn,
        parameters: &'static Parameters,
        doc: &'static str,
    ) -> Member {
        let special = Special::named(name.as_bytes());
        let class = match role {
            Role::Function | Role::Constructor => &BUILTIN_FUNCTION,
            Role::Method if special.is_some() => &SLOT_WRAPPER,
            Role::Method => &METHOD_DESCRIPTOR,
            Role::ClassMethod => &CLASSMETHOD_DESCRIPTOR,
            Role::Property(_) => &GETSET_DESCRIPTOR,
        };
        Static::new(
            class,
            Self {
                function,
                role,
                owner,
                name,
                parameters,
                doc,
                special,
                shortcut: Shortcut::of(owner, name),
                receiver_owner: match (role, owner) {
                    (Role::Function, _) | (_, Owner::Module(_)) => None,
                    (_, Owner::Type(owner)) => Some(owner),
                },
                takes_class: matches!(role, Role::ClassMethod | Role::Constructor),
            },
        )
    }

    pub fn owner_type(&self) -> Option<&'static Builtin> {
        match self.owner {
            Owner::Type(owner) => Some(owner),
            Owner::Module(_) => None,
        }
    }

    /// Whether the first argument is plainly one that the function can be given.
    #[inline(always)]
    pub(crate) fn suits(&self, receiver: &Value) -> bool {
        match self.receiver_owner {
            None => true,
            Some(owner) if self.takes_class => receiver.is(owner.as_value()),
            Some(owner) => receiver.with_class(|class| std::ptr::eq(class.builtin, owner)),
        }
    }

    /// Calls the function once its receiver is known to be of the owner's type.
    #[inline(always)]
    pub(crate) fn call(&self, vm: &Vm, args: Args) -> Result<Value> {
        if let (Some(owner), Some(receiver)) = (self.receiver_owner, args.positional().first())
            && !self.suits(receiver)
        {
            std::hint::cold_path();
            self.check_receiver(vm, owner, receiver)?;
        }
        (self.function)(vm, self, args)
    }

    #[inline(never)]
    pub(crate) fn check_receiver(&self, vm: &Vm, owner: &'static Builtin, receiver: &Value) -> Result<()> {
        if matches!(self.role, Role::Method) && std::ptr::eq(receiver.class().builtin, owner) {
            return Ok(());
        }
        let (name, expected, given) = (self.name, owner.name, receiver.type_name());
        match (self.role, receiver.downcast::<Type>()) {
            (Role::ClassMethod | Role::Constructor, Some(class)) if class.is_subtype(owner) => Ok(()),
            (Role::Constructor, Some(class)) => {
                raise!(vm, TYPE_ERROR, "{expected}.__new__({class}): {class} is not a subtype of {expected}")
            }
            (Role::Constructor, None) => {
                raise!(vm, TYPE_ERROR, "{expected}.__new__(X): X is not a type object ({given})")
            }
            (Role::ClassMethod, Some(class)) => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "descriptor '{name}' requires a subtype of '{expected}' but received '{class}'"
                )
            }
            (Role::ClassMethod, None) => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "descriptor '{name}' for type '{expected}' needs a type, not a '{given}' as arg 2"
                )
            }
            _ if receiver.is_a(owner) => Ok(()),
            _ if self.special.is_some() => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "descriptor '{name}' requires a '{expected}' object but received a '{given}'"
                )
            }
            _ => raise!(
                vm,
                TYPE_ERROR,
                "descriptor '{name}' for '{expected}' objects doesn't apply to a '{given}' object"
            ),
        }
    }
}

/// The name with its owner, as in `list.append` or `math.sqrt`.
impl fmt::Display for Native {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.owner {
            Owner::Module("builtins") => out.write_str(self.name),
            Owner::Module(module) => write!(out, "{module}.{}", self.name),
            Owner::Type(owner) => write!(out, "{}.{}", owner.short_name(), self.name),
        }
    }
}
