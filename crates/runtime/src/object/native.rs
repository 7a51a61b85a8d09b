//! Functions, methods and properties written in Rust.

use std::fmt;

use crate::types::callables::native::{
    BUILTIN_FUNCTION, CLASSMETHOD_DESCRIPTOR, GETSET_DESCRIPTOR, METHOD_DESCRIPTOR, SLOT_WRAPPER,
};
use crate::{
    Args, Builtin, Parameters, Payload, Result, Special, Static, Tag, Trace, Type, Value, Vm, raise,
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
/// One claims its own with `#[shortcut(...)]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    None,
    Len,
    IsInstance,
    Append,
}

#[derive(Trace)]
pub struct Native {
    #[untraced]
    pub function: NativeFn,
    #[untraced]
    pub role: Role,
    #[untraced]
    pub owner: Owner,
    pub name: &'static str,
    #[untraced]
    pub parameters: &'static Parameters,
    pub doc: &'static str,
    /// The slot that it fills in its type.
    #[untraced]
    pub(crate) slot: Option<Special>,
    /// That slot, if scripts see it as a slot wrapper.
    #[untraced]
    pub special: Option<Special>,
    #[untraced]
    pub(crate) shortcut: Shortcut,
    /// What `role` means for the first argument, in a form that each call can test at once.
    #[untraced]
    receiver: Receiver,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Receiver {
    None,
    Instance,
    Class,
}

impl Payload for Native {
    const NAME: &'static str = "builtin_function_or_method";
    const TAG: Tag<Self> = Tag::NATIVE;
}

impl Native {
    pub const fn member(
        owner: Owner,
        name: &'static str,
        role: Role,
        function: NativeFn,
        parameters: &'static Parameters,
        doc: &'static str,
        shortcut: Shortcut,
    ) -> Member {
        let slot = Special::named(name.as_bytes());
        let special = if matches!(slot, Some(slot) if slot.is_wrapped()) { slot } else { None };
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
                slot,
                special,
                shortcut,
                receiver: match role {
                    Role::Function => Receiver::None,
                    Role::Method | Role::Property(_) => Receiver::Instance,
                    Role::ClassMethod | Role::Constructor => Receiver::Class,
                },
            },
        )
    }

    pub fn owner_type(&self) -> Option<&'static Builtin> {
        match self.owner {
            Owner::Type(owner) => Some(owner),
            Owner::Module(_) => None,
        }
    }

    /// How many arguments come before those that `parameters` describes.
    pub(super) fn receiver_count(&self) -> usize {
        usize::from(self.receiver != Receiver::None)
    }

    /// Whether the first argument is plainly one that the function can be given.
    #[inline(always)]
    pub(crate) fn suits(&self, receiver: &Value) -> bool {
        match (self.receiver, self.owner) {
            (Receiver::Instance, Owner::Type(owner)) => std::ptr::eq(receiver.builtin_base(), owner),
            (Receiver::Class, Owner::Type(owner)) => receiver.is(owner.as_value()),
            _ => true,
        }
    }

    /// Calls the function once its receiver is known to be of the owner's type.
    #[inline(always)]
    pub(crate) fn call(&self, vm: &Vm, args: Args) -> Result<Value> {
        if let Some(receiver) = args.positional().first()
            && !self.suits(receiver)
            && let Owner::Type(owner) = self.owner
        {
            std::hint::cold_path();
            self.check_receiver(vm, owner, receiver)?;
        }
        (self.function)(vm, self, args)
    }

    #[inline(never)]
    pub(crate) fn check_receiver(&self, vm: &Vm, owner: &'static Builtin, receiver: &Value) -> Result<()> {
        if matches!(self.role, Role::Method) && std::ptr::eq(receiver.builtin_base(), owner) {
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
