//! `_decimal`: decimal floating point, as the General Decimal Arithmetic specification defines it.
//!
//! A `Number` has a binary coefficient and a decimal exponent. Each operation is a method of `Calculation`, which knows
//! nothing of Python's objects, and `operations` makes those into methods of `Decimal` and `Context`.

mod arithmetic;
mod context;
mod convert;
mod fixed_point;
mod natural;
mod number;
mod object;
mod operations;
mod ordering;
mod powers;
mod quick;
mod rounding;
mod signals;
mod text;

use vm_runtime::{Dict, IntoValue, NativeModule, Payload, Ref, Result, Trace, Value, Vm, builtin_type};

use crate::contextvars::Variable;
use context::{CONTEXT, Context, IEEE_CONTEXT_MAX_BITS};
use object::DECIMAL;
use rounding::{MAX_EMAX, MAX_PREC, MIN_ETINY, ROUNDINGS, Rounding, Settings};
use signals::{BY_ZERO, CLAMPED, Classes, INVALID, OVERFLOW, UNDERFLOW};

pub static MODULE: NativeModule = NativeModule {
    name: "_decimal",
    doc: "The implementation of `decimal`.",
    functions: &[&context::FUNCTIONS],
    types: &[&DECIMAL, &CONTEXT],
    populate,
};

builtin_type! {
    SHARED: Shared = "decimal.shared";
}

#[derive(Trace)]
struct Shared {
    current: Ref<Variable>,
    /// `DefaultContext`, `BasicContext` and `ExtendedContext`.
    templates: [Ref<Context>; 3],
    classes: Classes,
    tuple_class: Value,
    rational: Value,
}

impl Payload for Shared {
    const NAME: &'static str = "decimal.shared";
}

#[inline]
fn shared(vm: &Vm) -> Result<Ref<Shared>> {
    vm.existing_state().map_or_else(|| set_up(vm), Ok)
}

#[cold]
fn set_up(vm: &Vm) -> Result<Ref<Shared>> {
    let (classes, numbers) = (Classes::new(vm)?, vm.import("numbers")?);
    vm.call_method(&vm.attr(&numbers, "Number")?, "register", [DECIMAL.as_value()])?;
    let (name, fields) = ("DecimalTuple".into_value(vm)?, "sign digits exponent".into_value(vm)?);
    let tuple_class = vm.call_method(&vm.import("collections")?, "namedtuple", [&name, &fields])?;
    vm.set_attr(&tuple_class, &vm.intern("__module__")?, &"decimal".into_value(vm)?)?;
    let template = |precision, rounding, traps| {
        vm.alloc(
            &CONTEXT,
            Context::new(vm, &classes, Settings { precision, rounding, ..Settings::DEFAULT }, 0, traps)?,
        )
    };
    let errors = INVALID | BY_ZERO | OVERFLOW;
    let templates = [
        template(Settings::DEFAULT.precision, Rounding::HalfEven, errors)?,
        template(9, Rounding::HalfUp, errors | UNDERFLOW | CLAMPED)?,
        template(9, Rounding::HalfEven, 0)?,
    ];
    let (current, rational) = (Variable::named(vm, "current_context")?, vm.attr(&numbers, "Rational")?);
    // Another thread may have got here while the imports ran, and then its classes stand.
    vm.state(|| vm.alloc(&SHARED, Shared { current, templates, classes, tuple_class, rational }))
}

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let shared = shared(vm)?;
    shared.classes.publish(vm, namespace)?;
    namespace.set_str(vm, "DecimalTuple", &shared.tuple_class)?;
    for (name, template) in
        ["DefaultContext", "BasicContext", "ExtendedContext"].into_iter().zip(&shared.templates)
    {
        namespace.set_str(vm, name, template)?;
    }
    for (name, _) in ROUNDINGS {
        namespace.set_str(vm, name, vm.intern(name)?)?;
    }
    for (name, limit) in [
        ("MAX_PREC", MAX_PREC),
        ("MAX_EMAX", MAX_EMAX),
        ("MIN_EMIN", -MAX_EMAX),
        ("MIN_ETINY", MIN_ETINY),
        ("IEEE_CONTEXT_MAX_BITS", IEEE_CONTEXT_MAX_BITS),
    ] {
        namespace.set_str(vm, name, limit)?;
    }
    ["SPEC_VERSION", "__version__"].into_iter().try_for_each(|name| namespace.set_str(vm, name, "1.70"))?;
    ["HAVE_THREADS", "HAVE_CONTEXTVAR"].into_iter().try_for_each(|name| namespace.set_str(vm, name, true))
}
