//! Declares the six comparison methods from one function.

/// `comparisons!(Unit, function; TABLE for TYPE, ...)`, where `function` takes the interpreter,
/// the operator and both operands, and may give `NotImplemented`.
#[macro_export]
macro_rules! comparisons {
    ($unit:ident, $function:path; $($tables:tt)+) => {
        $crate::comparisons!(@ $unit, $function, [__lt__ Lt __le__ Le __eq__ Eq __ne__ Ne __gt__ Gt __ge__ Ge] $($tables)+);
    };
    (@ $unit:ident, $function:path, [$($name:ident $op:ident)*] $($tables:tt)+) => {
        struct $unit;

        #[$crate::methods($($tables)+)]
        impl $unit {$(
            fn $name(this: &$crate::Value, vm: &$crate::Vm, other: &$crate::Value) -> $crate::Result<$crate::Value> {
                $function(vm, $crate::CompareOp::$op, this, other)
            }
        )*}
    };
}
