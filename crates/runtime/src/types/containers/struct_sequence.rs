//! Tuples whose items also have names, such as `sys.version_info`.

use crate::{Ref, Result, Str, StrBuilder, Value, Vm};

/// Declares a module holding such a `TYPE` and the names of its `ITEMS`. Instances are made with
/// `Tuple::instance`. The listed tables must supply `__new__`.
#[macro_export]
macro_rules! struct_sequence {
    ($(
        $(#[doc = $doc:literal])*
        $module:ident = $name:literal [$($item:ident)+] $(, flags($($flag:ident),+))?, members($($table:ident),+);
    )+) => {$(
        mod $module {
            $crate::builtin_type! {
                $(#[doc = $doc])*
                TYPE: $crate::Tuple = $name, base($crate::types::containers::tuple::TUPLE),
                    flags(SEQUENCE, CONCATENATES $($(, $flag)+)?), members(NAMED $(, super::$table)+);
            }

            pub const ITEMS: &[&str] = &[$(stringify!($item)),+];

            #[allow(non_camel_case_types)]
            enum Position { $($item),+ }

            struct Named;

            #[$crate::methods(NAMED for TYPE)]
            impl Named {
                fn __repr__(this: &$crate::Tuple, vm: &$crate::Vm) -> $crate::Result<$crate::Ref<$crate::Str>> {
                    $crate::types::containers::struct_sequence::repr(vm, $name, ITEMS, this)
                }

                #[name("__copy__")]
                #[name("__deepcopy__")]
                fn copy(this: &$crate::Value, _memo: Option<&$crate::Value>) -> $crate::Value {
                    this.clone()
                }
                $(
                    #[getter]
                    fn $item(this: &$crate::Tuple) -> Option<&$crate::Value> {
                        this.get(Position::$item as usize)
                    }
                )+
            }
        }
    )+};
}

pub fn repr(vm: &Vm, title: &str, names: &[&str], items: &[Value]) -> Result<Ref<Str>> {
    let mut out = StrBuilder::new(vm);
    write!(out, "{title}(")?;
    for (index, (name, item)) in names.iter().zip(items).enumerate() {
        write!(out, "{}{name}={}", if index == 0 { "" } else { ", " }, vm.repr(item)?)?;
    }
    out.push(")")?;
    out.finish()
}
