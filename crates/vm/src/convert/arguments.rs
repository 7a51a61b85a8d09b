//! The arguments of a call from the host.

use smallvec::SmallVec;
use vm_runtime::{Value, Vm, raise};

use super::IntoScript;
use crate::Outcome;

/// The arguments of a call: a tuple of up to eight, or a `Vec` of any number.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// assert_eq!(python.call::<i32>("max", vec![3, 9, 4])?, 9);
/// assert_eq!(python.call::<i32>("int", ("ff", 16))?, 255);
/// # Ok::<(), vm::Error>(())
/// ```
pub trait Arguments {
    #[doc(hidden)]
    fn gather(self, vm: &Vm, gathered: &mut Gathered) -> Outcome<()>;
}

/// One of some [`Arguments`]: a value, or a [`Keyword`].
pub trait Argument {
    #[doc(hidden)]
    fn add_to(self, vm: &Vm, gathered: &mut Gathered) -> Outcome<()>;
}

/// An argument that is given by name. [`keyword`] makes one.
pub struct Keyword<'a, T>(&'a str, T);

/// Gives an argument by name. Those come after the positional ones.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// let sorted: Vec<i32> = python.call("sorted", ([1, 3, 2], vm::keyword("reverse", true)))?;
/// assert_eq!(sorted, [3, 2, 1]);
/// # Ok::<(), vm::Error>(())
/// ```
pub fn keyword<T: IntoScript>(name: &str, value: T) -> Keyword<'_, T> {
    Keyword(name, value)
}

#[derive(Default)]
pub struct Gathered {
    pub(crate) values: SmallVec<[Value; 4]>,
    pub(crate) names: Vec<Value>,
}

impl<T: IntoScript> Argument for T {
    #[inline]
    fn add_to(self, vm: &Vm, gathered: &mut Gathered) -> Outcome<()> {
        if !gathered.names.is_empty() {
            raise!(vm, TYPE_ERROR, "positional argument follows keyword argument");
        }
        self.into_script(vm).map(|value| gathered.values.push(value))
    }
}

impl<T: IntoScript> Argument for Keyword<'_, T> {
    fn add_to(self, vm: &Vm, gathered: &mut Gathered) -> Outcome<()> {
        let name = vm.intern(self.0)?;
        if gathered.names.iter().any(|earlier| earlier.is(name.as_value())) {
            raise!(vm, TYPE_ERROR, "keyword argument repeated: {name}");
        }
        gathered.names.push(name.into());
        self.1.into_script(vm).map(|value| gathered.values.push(value))
    }
}

impl<T: Argument> Arguments for Vec<T> {
    fn gather(self, vm: &Vm, gathered: &mut Gathered) -> Outcome<()> {
        self.into_iter().try_for_each(|argument| argument.add_to(vm, gathered))
    }
}

impl Arguments for () {
    #[inline]
    fn gather(self, _: &Vm, _: &mut Gathered) -> Outcome<()> {
        Ok(())
    }
}

macro_rules! tuples {
    () => {};
    ($first_type:ident $first:ident $($type:ident $item:ident)*) => {
        impl<$first_type: Argument, $($type: Argument),*> Arguments for ($first_type, $($type,)*) {
            #[inline]
            fn gather(self, vm: &Vm, gathered: &mut Gathered) -> Outcome<()> {
                let ($first, $($item,)*) = self;
                $first.add_to(vm, gathered)?;
                ($($item,)*).gather(vm, gathered)
            }
        }
        tuples!($($type $item)*);
    };
}

tuples!(A a B b C c D d E e F f G g H h);
