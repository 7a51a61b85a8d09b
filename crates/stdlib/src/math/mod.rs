//! `math`.

mod integers;
mod real;
mod sums;

use std::f64::consts;

use vm_runtime::{Dict, NativeModule, Result, Vm};

pub static MODULE: NativeModule = NativeModule {
    name: "math",
    doc: "Mathematical functions of real numbers and integers.",
    functions: &[&integers::FUNCTIONS, &real::UNARY_FUNCTIONS, &real::FUNCTIONS, &sums::FUNCTIONS],
    types: &[],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let constants = [
        ("pi", consts::PI),
        ("e", consts::E),
        ("tau", consts::TAU),
        ("inf", f64::INFINITY),
        ("nan", f64::NAN),
    ];
    constants.into_iter().try_for_each(|(name, value)| namespace.set_str(vm, name, value))
}
