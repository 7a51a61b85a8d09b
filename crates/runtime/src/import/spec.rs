//! `ModuleSpec`, and the steps of an import as `importlib` needs them.

use super::{Found, path_text};
use crate::import::{self, cache};
use crate::protocol::attribute::no_attribute;
use crate::types::support::object::Plain;
use crate::{
    Args, Buf, BytesLike, Dict, IntoValue, NativeModule, Ref, Result, Str, Tuple, Type, Value, Vm,
    builtin_type, format_str, methods,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_import",
    doc: "The interpreter's own way of finding and loading modules.",
    functions: &[&FUNCTIONS],
    types: &[&MODULE_SPEC],
    populate: |vm, namespace| {
        let endings = super::EXTENSIONS.map(|ending| format!(".{ending}").into_value(vm));
        namespace.set_str(vm, "SOURCE_SUFFIXES", Buf::try_collect(vm, endings))
    },
};

builtin_type! {
    /// Says where a module comes from, and how to load it.
    MODULE_SPEC: Plain = "importlib.machinery.ModuleSpec", flags(SUBCLASSABLE, DICT, WEAKREF, UNHASHABLE), members(METHODS);
}

fn fill(
    vm: &Vm,
    spec: &Value,
    name: &Value,
    origin: &Value,
    folders: Value,
    has_location: bool,
) -> Result<()> {
    let attributes = [
        ("name", name),
        ("origin", origin),
        ("submodule_search_locations", &folders),
        ("has_location", &has_location.into()),
        ("loader_state", &Value::NONE),
        ("cached", &Value::NONE),
    ];
    attributes.into_iter().try_for_each(|(name, value)| vm.set_attr(spec, &vm.intern(name)?, value))
}

/// A spec without a loader, which is written in Python and so waits until it is asked for.
pub(super) fn describe(vm: &Vm, name: &Ref<Str>, found: &Found) -> Result<Value> {
    let origin = match found {
        Found::Native(_) => "built-in".into_value(vm),
        Found::Frozen(_) | Found::Supplied { .. } => "frozen".into_value(vm),
        Found::File { path, .. } => path_text(vm, path).into_value(vm),
        Found::Namespace(_) => Ok(Value::NONE),
    };
    let texts = |folders: Vec<_>| {
        Buf::try_collect(vm, folders.into_iter().map(|it| path_text(vm, it).into_value(vm)))
    };
    let (spec, folders) = (vm.alloc(&MODULE_SPEC, Plain)?.into(), found.folders().map(texts).into_value(vm)?);
    fill(vm, &spec, name.as_value(), &origin?, folders, matches!(found, Found::File { .. })).map(|()| spec)
}

struct ModuleSpec;

#[methods(METHODS for MODULE_SPEC)]
impl ModuleSpec {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Plain>> {
        vm.alloc_instance(class, Plain)
    }

    #[signature("(self, /, name, loader, *, origin=None, loader_state=None, is_package=False)")]
    fn __init__(
        this: &Value,
        vm: &Vm,
        name: &Value,
        loader: &Value,
        origin: Option<&Value>,
        state: Option<&Value>,
        is_package: bool,
    ) -> Result<()> {
        let folders = is_package.then(Buf::new).into_value(vm)?;
        fill(vm, this, name, origin.unwrap_or(&Value::NONE), folders, false)?;
        vm.set_attr(this, &vm.intern("loader_state")?, state.unwrap_or(&Value::NONE))?;
        vm.set_attr(this, &vm.intern("loader")?, loader)
    }

    fn __getattr__(this: &Value, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        if name.text() != "loader" {
            return Err(no_attribute(vm, this, name));
        }
        let loader = vm.call_method(&vm.import("importlib.machinery")?, "_usual_loader", [this])?;
        vm.set_attr(this, &vm.intern("loader")?, &loader).map(|()| loader)
    }

    fn __repr__(this: &Value, vm: &Vm) -> Result<Ref<Str>> {
        let shown = |name| vm.repr(&vm.attr(this, name)?);
        let mut text = format_str!(
            vm,
            "{}(name={}, loader={}",
            this.class().name(vm)?,
            shown("name")?,
            shown("loader")?
        )?;
        for name in ["origin", "submodule_search_locations"] {
            if !vm.attr(this, name)?.is_none() {
                text = format_str!(vm, "{text}, {name}={}", shown(name)?)?;
            }
        }
        format_str!(vm, "{text})")
    }

    fn __eq__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        if !other.is_a(&MODULE_SPEC) {
            return Ok(Value::NOT_IMPLEMENTED);
        }
        for name in ["name", "loader", "origin", "submodule_search_locations", "has_location"] {
            if !vm.equal(&vm.attr(this, name)?, &vm.attr(other, name)?)? {
                return Ok(Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }

    #[getter]
    fn __dict__(this: &Value, vm: &Vm) -> Result<Option<Ref<Dict>>> {
        this.instance_dict(vm)
    }

    /// The package that relative imports in the module start from.
    #[getter]
    fn parent(this: &Value, vm: &Vm) -> Result<Ref<Str>> {
        let name = vm.str(&vm.attr(this, "name")?)?;
        match vm.attr(this, "submodule_search_locations")?.is_none() {
            true => Str::new(vm, name.to_utf8(vm)?.rsplit_once('.').map_or("", |(package, _)| package)),
            false => Ok(name),
        }
    }
}

struct Functions;

#[methods(FUNCTIONS for "_import")]
impl Functions {
    /// The spec of the module that an import would find with these folders to look in, or None.
    fn find(vm: &Vm, name: &Ref<Str>, folders: &Value) -> Result<Option<Value>> {
        import::find_module(vm, name.to_utf8(vm)?, folders)?
            .map(|found| describe(vm, name, &found))
            .transpose()
    }

    /// A new instance of a native module, or None for any other.
    fn instantiate(vm: &Vm, name: &str) -> Result<Option<Value>> {
        let native = vm.config.native_modules.iter().find(|module| module.name == name);
        native.map(|native| native.instantiate(vm).into_value(vm)).transpose()
    }

    /// Fills in the namespace of a module that is embedded, or that the host supplies.
    fn run_embedded(vm: &Vm, name: &str, namespace: &Ref<Dict>) -> Result<()> {
        let code = import::prepare(vm, &import::locate(vm, name, Tuple::empty().as_value())?, namespace)?;
        code.map_or(Ok(()), |code| import::run_module(vm, &code, namespace).map(drop))
    }

    /// The code of a module's file, from `__pycache__` if it is there.
    fn compile_file(vm: &Vm, source: BytesLike, path: &Ref<Str>) -> Result<Value> {
        let location = crate::io::to_path(vm, path.as_value())?;
        cache::compile_module(vm, &location, &source.to_bytes(vm)?, path.clone()).into_value(vm)
    }

    /// The module with this absolute name, imported if need be.
    fn load(vm: &Vm, name: &str) -> Result<Value> {
        vm.import(name)
    }
}
