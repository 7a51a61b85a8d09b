//! `_weakref`: weak references and proxies.

use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{
    Args, BinaryOp, Buf, CompareOp, Flags, Keywords, NativeModule, Next, Ref, Result, Special, Str, Type,
    UnaryOp, Value, Vm, WeakReference, builtin_type, error, format_str, methods, names, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_weakref",
    doc: "References that do not keep their target alive.",
    functions: &[&FUNCTIONS],
    types: &[&REFERENCE, &PROXY, &CALLABLE_PROXY],
    populate: |vm, namespace| namespace.set_str(vm, "ref", REFERENCE.to_value()),
};

builtin_type! {
    /// Gives its target when called, or None once that has died.
    REFERENCE: WeakReference = "weakref.ReferenceType", flags(SUBCLASSABLE), members(METHODS);
    PROXY: WeakReference = "weakref.ProxyType", flags(UNHASHABLE), members(FORWARDED);
    CALLABLE_PROXY: WeakReference = "weakref.CallableProxyType", flags(UNHASHABLE),
        members(FORWARDED_BY_CALLABLE, CALL);
}

fn refer(
    vm: &Vm,
    class: &Ref<Type>,
    target: &Value,
    callback: Option<&Value>,
    place: Option<usize>,
) -> Result<Value> {
    if !target.class().has(Flags::WEAKREF) {
        raise!(vm, TYPE_ERROR, "cannot create weak reference to '{}' object", target.type_name());
    }
    WeakReference::obtain(vm, class, target, callback.filter(|it| !it.is_none()).cloned(), place)
}

/// What follows the address in a `repr`.
fn describe(vm: &Vm, target: Option<&Value>) -> String {
    target.map_or_else(
        || "dead".to_owned(),
        |target| format!("to '{}' at {:#x}", target.class().full_name(vm, true), vm.id(target)),
    )
}

fn compare(vm: &Vm, op: CompareOp, this: &Ref<WeakReference>, other: &Value) -> Result<Value> {
    let Some(other) = other.downcast::<WeakReference>().filter(|_| other.is_a(&REFERENCE)) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    match (this.target.upgrade(), other.target.upgrade()) {
        (Some(left), Some(right)) => vm.compare(op, &left, &right),
        _ => Ok((this.is(other) == (op == CompareOp::Eq)).into()),
    }
}

struct Reference;

#[methods(METHODS for REFERENCE)]
impl Reference {
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        target: &Value,
        callback: Option<&Value>,
        _rest: Keywords,
    ) -> Result<Value> {
        refer(vm, class, target, callback, class.is(&REFERENCE).then_some(0))
    }

    fn __init__(
        _: &Value,
        vm: &Vm,
        _target: &Value,
        _callback: Option<&Value>,
        keywords: Keywords,
    ) -> Result<()> {
        if !keywords.is_empty() {
            raise!(vm, TYPE_ERROR, "ref() takes no keyword arguments");
        }
        Ok(())
    }

    fn __call__(this: &WeakReference) -> Option<Value> {
        this.target.upgrade()
    }

    #[getter]
    fn __callback__(this: &WeakReference) -> Option<Value> {
        this.callback.get()
    }

    fn __hash__(this: &WeakReference, vm: &Vm) -> Result<i64> {
        let hash = match (this.hash.get(), this.target.upgrade()) {
            (Some(hash), _) => hash,
            (None, Some(target)) => vm.hash(&target)?,
            (None, None) => raise!(vm, TYPE_ERROR, "weak object has gone away"),
        };
        this.hash.set(Some(hash));
        Ok(hash)
    }

    fn __eq__(this: &Ref<WeakReference>, vm: &Vm, other: &Value) -> Result<Value> {
        compare(vm, CompareOp::Eq, this, other)
    }

    fn __ne__(this: &Ref<WeakReference>, vm: &Vm, other: &Value) -> Result<Value> {
        compare(vm, CompareOp::Ne, this, other)
    }

    fn __repr__(this: &Ref<WeakReference>, vm: &Vm) -> Result<Ref<Str>> {
        let target = this.target.upgrade();
        let (address, state) = (vm.id(this.as_value()), describe(vm, target.as_ref()));
        let name = target.and_then(|target| {
            let class = target.class();
            Some(vm.bind(&class.lookup(vm, &names::__name__)?, Some(&target), &class))
        });
        match name.transpose()?.and_then(|name| name.into_ref::<Str>().ok()) {
            Some(name) => format_str!(vm, "<weakref at {address:#x}; {state} ({name})>"),
            None => format_str!(vm, "<weakref at {address:#x}; {state}>"),
        }
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }
}

/// What a proxy stands for. Anything else stands for itself.
fn behind(vm: &Vm, value: &Value) -> Result<Value> {
    match value.downcast::<WeakReference>().filter(|_| !value.is_a(&REFERENCE)) {
        Some(proxy) => proxy
            .target
            .upgrade()
            .ok_or_else(|| error!(vm, REFERENCE_ERROR, "weakly-referenced object no longer exists")),
        None => Ok(value.clone()),
    }
}

struct Proxy;

macro_rules! forwarded {
    (
        binary { $($binary:ident $forward:ident $reflected:ident $in_place:ident)* }
        comparisons { $($comparison:ident $compare:ident)* }
        unary { $($unary:ident $apply:ident)* }
        builtins { $($builtin:ident $method:ident)* }
        $($rest:tt)*
    ) => {
        #[methods(FORWARDED for PROXY, FORWARDED_BY_CALLABLE for CALLABLE_PROXY)]
        impl Proxy {
            $(
                fn $forward(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
                    vm.binary(BinaryOp::$binary, &behind(vm, this)?, &behind(vm, other)?)
                }
                fn $reflected(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
                    Self::$forward(other, vm, this)
                }
                fn $in_place(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
                    vm.in_place(BinaryOp::$binary, &behind(vm, this)?, &behind(vm, other)?)
                }
            )*
            $(fn $compare(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
                vm.compare(CompareOp::$comparison, &behind(vm, this)?, &behind(vm, other)?)
            })*
            $(fn $apply(this: &Value, vm: &Vm) -> Result<Value> {
                vm.unary(UnaryOp::$unary, &behind(vm, this)?)
            })*
            $(fn $method(this: &Value, vm: &Vm) -> Result<Value> {
                vm.call(&vm.builtin(stringify!($builtin))?, [&behind(vm, this)?])
            })*
            $($rest)*
        }
    };
}

forwarded! {
    binary {
        Add __add__ __radd__ __iadd__ Sub __sub__ __rsub__ __isub__ Mul __mul__ __rmul__ __imul__
        MatMul __matmul__ __rmatmul__ __imatmul__ TrueDiv __truediv__ __rtruediv__ __itruediv__
        FloorDiv __floordiv__ __rfloordiv__ __ifloordiv__ Mod __mod__ __rmod__ __imod__
        Pow __pow__ __rpow__ __ipow__ LShift __lshift__ __rlshift__ __ilshift__
        RShift __rshift__ __rrshift__ __irshift__ And __and__ __rand__ __iand__ Or __or__ __ror__ __ior__
        Xor __xor__ __rxor__ __ixor__
    }
    comparisons { Lt __lt__ Le __le__ Eq __eq__ Ne __ne__ Gt __gt__ Ge __ge__ }
    unary { Neg __neg__ Pos __pos__ Invert __invert__ }
    builtins {
        abs __abs__ bool __bool__ bytes __bytes__ float __float__ int __int__ iter __iter__ len __len__
        reversed __reversed__ str __str__
    }

    fn __divmod__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        vm.divmod(&behind(vm, this)?, &behind(vm, other)?)
    }

    fn __rdivmod__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        Self::__divmod__(other, vm, this)
    }

    fn __index__(this: &Value, vm: &Vm) -> Result<Value> {
        vm.index(&behind(vm, this)?)
    }

    fn __getattribute__(this: &Value, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        vm.get_attr(&behind(vm, this)?, name)
    }

    fn __setattr__(this: &Value, vm: &Vm, name: &Ref<Str>, value: &Value) -> Result<()> {
        vm.set_attr(&behind(vm, this)?, name, value)
    }

    fn __delattr__(this: &Value, vm: &Vm, name: &Ref<Str>) -> Result<()> {
        vm.del_attr(&behind(vm, this)?, name)
    }

    fn __getitem__(this: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        vm.get_item(&behind(vm, this)?, key)
    }

    fn __setitem__(this: &Value, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        vm.set_item(&behind(vm, this)?, key, value)
    }

    fn __delitem__(this: &Value, vm: &Vm, key: &Value) -> Result<()> {
        vm.del_item(&behind(vm, this)?, key)
    }

    fn __contains__(this: &Value, vm: &Vm, item: &Value) -> Result<bool> {
        vm.contains(&behind(vm, this)?, item)
    }

    fn __next__(this: &Value, vm: &Vm) -> Result<Next> {
        let target = behind(vm, this)?;
        if !target.class().has_special(Special::Next) {
            raise!(vm, TYPE_ERROR, "Weakref proxy referenced a non-iterator '{}' object", target.type_name());
        }
        vm.next(&target).map(Next)
    }

    fn __repr__(this: &Ref<WeakReference>, vm: &Vm) -> String {
        format!("<weakproxy at {:#x}; {}>", vm.id(this.as_value()), describe(vm, this.target.upgrade().as_ref()))
    }
}

#[methods(CALL for CALLABLE_PROXY)]
impl Proxy {
    fn __call__(this: &Value, vm: &Vm, args: Args) -> Result<Value> {
        vm.call_with(&behind(vm, this)?, args)
    }
}

struct Functions;

#[methods(FUNCTIONS for "_weakref")]
impl Functions {
    /// Something that behaves like `object` without keeping it alive.
    fn proxy(vm: &Vm, object: &Value, callback: Option<&Value>) -> Result<Value> {
        refer(vm, if object.is_callable() { &CALLABLE_PROXY } else { &PROXY }, object, callback, Some(1))
    }

    /// A reference that equals `ref(object)`, to look it up by. It is most often the very one that a table holds.
    fn _key_for(vm: &Vm, object: &Value) -> Result<Value> {
        let is_plain =
            [Special::Eq, Special::Hash].into_iter().all(|special| object.inherits(special, &OBJECT));
        match WeakReference::newest_to(vm, object).filter(|it| is_plain && it.is_exactly(&REFERENCE)) {
            Some(reference) => Ok(reference),
            None => refer(vm, &REFERENCE, object, None, Some(0)),
        }
    }

    /// How many weak references and proxies refer to `object`.
    fn getweakrefcount(vm: &Vm, object: &Value) -> Result<usize> {
        Ok(Self::getweakrefs(vm, object)?.len())
    }

    /// The weak references and proxies that refer to `object`.
    fn getweakrefs(vm: &Vm, object: &Value) -> Result<Buf<Value>> {
        let references = WeakReference::all_to(vm, object);
        vm.charge(references.len())?;
        Buf::collect(vm, references)
    }
}
