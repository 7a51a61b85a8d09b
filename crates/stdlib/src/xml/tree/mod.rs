//! ElementTree's elements, and building, walking and writing trees of them.

pub mod builder;
pub mod element;
mod walk;
pub mod writer;

use vm_runtime::{Result, Value, Vm};

/// Something from the part of ElementTree that is written in Python.
fn from_python(vm: &Vm, module: &str, name: &str) -> Result<Value> {
    vm.attr(&vm.import(&format!("xml.etree.{module}"))?, name)
}
