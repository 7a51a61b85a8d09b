//! `operator`.

mod getters;

use vm_runtime::exceptions::OVERFLOW_ERROR;
use vm_runtime::types::containers::sequence::index_sized;
use vm_runtime::{
    Args, BinaryOp, Buf, CompareOp, Dict, IntoValue, NativeModule, Result, UnaryOp, Value, Vm, methods, raise,
};
use vm_syntax::SortCompactly;

pub static MODULE: NativeModule = NativeModule {
    name: "operator",
    doc: "Python's operators as functions.",
    functions: &[&OPERATORS, &SPECIAL, &PLAIN],
    types: &[&getters::ATTRIBUTE_GETTER, &getters::ITEM_GETTER, &getters::METHOD_CALLER],
    populate,
};

/// Where the functions say that they come from, so that they can be pickled.
pub static NATIVE_MODULE: NativeModule = NativeModule {
    name: "_operator",
    doc: MODULE.doc,
    functions: MODULE.functions,
    types: MODULE.types,
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    for function in OPERATORS.iter().chain(&SPECIAL) {
        let alias = format!("__{}__", function.get().name.trim_end_matches('_'));
        namespace.set_str(vm, &alias, function.constant().handle())?;
    }
    let functions = MODULE.functions.iter().copied().flatten().map(|function| function.get().name);
    let mut names: Vec<_> = functions.chain(MODULE.types.iter().map(|class| class.short_name())).collect();
    names.sort_compactly_by(Ord::cmp);
    namespace.set_str(vm, "__all__", Buf::try_collect(vm, names.into_iter().map(|name| name.into_value(vm)))?)
}

struct Functions;

macro_rules! operators {
    ($($apply:ident $family:ident { $($name:ident $op:ident $doc:literal)* })*) => {
        #[methods(OPERATORS for "_operator")]
        impl Functions {$($(
            #[doc = $doc]
            fn $name(vm: &Vm, a: &Value, b: &Value) -> Result<Value> {
                vm.$apply($family::$op, a, b)
            }
        )*)*}
    };
}

operators! {
    compare CompareOp { lt Lt "a < b" le Le "a <= b" eq Eq "a == b" ne Ne "a != b" gt Gt "a > b" ge Ge "a >= b" }
    binary BinaryOp {
        add Add "a + b" sub Sub "a - b" mul Mul "a * b" matmul MatMul "a @ b" truediv TrueDiv "a / b"
        floordiv FloorDiv "a // b" r#mod Mod "a % b" pow Pow "a ** b" lshift LShift "a << b"
        rshift RShift "a >> b" and_ And "a & b" or_ Or "a | b" xor Xor "a ^ b"
    }
    in_place BinaryOp {
        iadd Add "a += b" isub Sub "a -= b" imul Mul "a *= b" imatmul MatMul "a @= b" itruediv TrueDiv "a /= b"
        ifloordiv FloorDiv "a //= b" imod Mod "a %= b" ipow Pow "a **= b" ilshift LShift "a <<= b"
        irshift RShift "a >>= b" iand And "a &= b" ior Or "a |= b" ixor Xor "a ^= b"
    }
}

fn concatenable<'a>(vm: &Vm, value: &'a Value) -> Result<&'a Value> {
    if !value.is_sequence() {
        raise!(vm, TYPE_ERROR, "'{}' object can't be concatenated", value.type_name());
    }
    Ok(value)
}

/// Whether each item of `items` equals `wanted`.
fn matches<'a>(
    vm: &'a Vm,
    items: &Value,
    wanted: &'a Value,
) -> Result<impl Iterator<Item = Result<bool>> + use<'a>> {
    if !items.is_iterable() {
        raise!(vm, TYPE_ERROR, "argument of type '{}' is not iterable", items.type_name());
    }
    Ok(vm.iterate(items)?.map(move |item| vm.equal(&item?, wanted)))
}

/// These too have a second name, between double underscores.
#[methods(SPECIAL for "_operator")]
impl Functions {
    /// -a
    fn neg(vm: &Vm, a: &Value) -> Result<Value> {
        vm.unary(UnaryOp::Neg, a)
    }

    /// +a
    fn pos(vm: &Vm, a: &Value) -> Result<Value> {
        vm.unary(UnaryOp::Pos, a)
    }

    /// ~a
    #[name("inv")]
    #[name("invert")]
    fn invert(vm: &Vm, a: &Value) -> Result<Value> {
        vm.unary(UnaryOp::Invert, a)
    }

    /// abs(a)
    fn abs(vm: &Vm, a: &Value) -> Result<Value> {
        match a.special(vm_runtime::Special::Abs) {
            Some(method) => vm.invoke(&method, [a]),
            None => raise!(vm, TYPE_ERROR, "bad operand type for abs(): '{}'", a.type_name()),
        }
    }

    /// not a
    fn not_(a: bool) -> bool {
        !a
    }

    /// `a` as an exact int.
    fn index(vm: &Vm, a: &Value) -> Result<Value> {
        vm.index(a)
    }

    /// a + b, for sequences.
    fn concat(vm: &Vm, a: &Value, b: &Value) -> Result<Value> {
        vm.binary(BinaryOp::Add, concatenable(vm, a)?, b)
    }

    /// a += b, for sequences.
    fn iconcat(vm: &Vm, a: &Value, b: &Value) -> Result<Value> {
        vm.in_place(BinaryOp::Add, concatenable(vm, a)?, b)
    }

    /// b in a
    fn contains(vm: &Vm, a: &Value, b: &Value) -> Result<bool> {
        vm.contains(a, b)
    }

    /// `a[b]`
    fn getitem(vm: &Vm, a: &Value, b: &Value) -> Result<Value> {
        vm.get_item(a, b)
    }

    /// `a[b] = c`
    fn setitem(vm: &Vm, a: &Value, b: &Value, c: &Value) -> Result<()> {
        vm.set_item(a, b, c)
    }

    /// `del a[b]`
    fn delitem(vm: &Vm, a: &Value, b: &Value) -> Result<()> {
        vm.del_item(a, b)
    }

    /// Calls its first argument with the others.
    fn call(vm: &Vm, args: Args) -> Result<Value> {
        match args.split_first() {
            Some((function, rest)) => vm.call_with(function, rest),
            None => raise!(vm, TYPE_ERROR, "call expected at least 1 argument, got 0"),
        }
    }
}

#[methods(PLAIN for "_operator")]
impl Functions {
    /// bool(a)
    fn truth(a: bool) -> bool {
        a
    }

    /// a is b
    fn is_(a: &Value, b: &Value) -> bool {
        a.is(b)
    }

    /// a is not b
    fn is_not(a: &Value, b: &Value) -> bool {
        !a.is(b)
    }

    /// a is None
    fn is_none(a: &Value) -> bool {
        a.is_none()
    }

    /// a is not None
    fn is_not_none(a: &Value) -> bool {
        !a.is_none()
    }

    /// How many items of `a` equal `b`.
    fn countOf(vm: &Vm, a: &Value, b: &Value) -> Result<usize> {
        matches(vm, a, b)?.map(|found| found.map(usize::from)).sum()
    }

    /// The position of the first item of `a` that equals `b`.
    fn indexOf(vm: &Vm, a: &Value, b: &Value) -> Result<usize> {
        for (index, found) in matches(vm, a, b)?.enumerate() {
            if found? {
                return Ok(index);
            }
        }
        raise!(vm, VALUE_ERROR, "sequence.index(x): x not in sequence")
    }

    /// The length of `obj`, or else its own estimate of it, or else `default`.
    fn length_hint(vm: &Vm, obj: &Value, default: Option<&Value>) -> Result<i64> {
        let default = default.map_or(Ok(0), |default| index_sized(vm, default, &OVERFLOW_ERROR))?;
        Ok(vm.length_hint(obj)?.map_or(default, |len| len as i64))
    }
}
