//! Declares comparison methods from one function.

/// `comparisons!(Unit, function; TABLE for TYPE, ...)` declares all six, where `function` takes the
/// interpreter, the operator and both operands, and may give `NotImplemented`.
/// `Unit(Receiver, Operand)` gives the operands' types, and `[...]` after it lists the orderings to
/// declare besides `==` and `!=`.
#[macro_export]
macro_rules! comparisons {
    ($unit:ident, $($rest:tt)+) => {
        $crate::comparisons!($unit(&$crate::Value, &$crate::Value), $($rest)+);
    };
    ($unit:ident $types:tt, $($rest:tt)+) => {
        $crate::comparisons!($unit $types [__lt__ Lt __le__ Le __gt__ Gt __ge__ Ge], $($rest)+);
    };
    ($unit:ident $types:tt [$($orderings:ident)*], $($rest:tt)+) => {
        $crate::comparisons!(@ $unit $types [__eq__ Eq __ne__ Ne $($orderings)*], $($rest)+);
    };
    (@ $unit:ident($receiver:ty, $operand:ty) [$($name:ident $op:ident)*], $function:path; $($tables:tt)+) => {
        struct $unit;

        #[$crate::methods($($tables)+)]
        impl $unit {$(
            fn $name(this: $receiver, vm: &$crate::Vm, value: $operand) -> $crate::Result<$crate::Value> {
                $crate::IntoValue::into_value($function(vm, $crate::CompareOp::$op, this, value), vm)
            }
        )*}
    };
}
