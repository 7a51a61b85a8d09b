//! `ModuleSpec`.

use super::finding::{self, Found};
use super::{MACHINERY, cache, path_text};
use crate::protocol::attribute::no_attribute;
use crate::types::support::object::Plain;
use crate::{
    Args, Buf, Dict, IntoValue, Ref, Result, Str, Type, Value, Vm, builtin_type, format_str, io, methods,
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
    ];
    attributes.into_iter().try_for_each(|(name, value)| vm.set_attr(spec, &vm.intern(name)?, value))
}

/// The spec of what was found. Its loader is written in Python, and so waits until it is asked for.
pub(super) fn describe(vm: &Vm, name: &Ref<Str>, found: &Found) -> Result<Value> {
    let empty_if = |is_package: bool| is_package.then(Buf::<Value>::new).into_value(vm);
    let (origin, folders) = match found {
        Found::Spec(spec) => return Ok(spec.clone()),
        Found::Native(_) => ("built-in".into_value(vm), Ok(Value::NONE)),
        Found::Frozen(frozen) => ("frozen".into_value(vm), empty_if(frozen.is_package)),
        Found::Supplied { is_package, .. } => ("frozen".into_value(vm), empty_if(*is_package)),
        Found::File { path, is_package } => {
            let folder =
                path.parent().filter(|_| *is_package).map(|folder| path_text(vm, folder).into_value(vm));
            (path_text(vm, path).into_value(vm), folder.map(|it| Buf::try_collect(vm, [it])).into_value(vm))
        }
        Found::Namespace(portions) => {
            let mut folders = Buf::from_slice(vm, portions).into_value(vm);
            if finding::frozen(vm, MACHINERY).is_some() {
                folders =
                    vm.call_method(&vm.import(MACHINERY)?, "_NamespacePath", [name.as_value(), &folders?]);
            }
            (Ok(Value::NONE), folders)
        }
    };
    let spec = vm.alloc(&MODULE_SPEC, Plain)?.into();
    fill(vm, &spec, name.as_value(), &origin?, folders?, matches!(found, Found::File { .. }))?;
    if matches!(found, Found::Namespace(_)) {
        vm.set_attr(&spec, &vm.intern("loader")?, &Value::NONE)?;
    }
    Ok(spec)
}

/// The loader of a module whose `__loader__` has not been set.
pub(crate) fn postponed_loader(vm: &Vm, spec: Option<Value>) -> Result<Value> {
    let spec = spec.filter(|spec| spec.is_exactly(&MODULE_SPEC) && finding::frozen(vm, MACHINERY).is_some());
    spec.map_or(Ok(Value::NONE), |spec| vm.attr(&spec, "loader"))
}

fn cached(vm: &Vm, spec: &Value) -> Result<Value> {
    let origin = vm.attr(spec, "origin")?;
    if origin.is_none() || !vm.truth(&vm.attr(spec, "has_location")?)? {
        return Ok(Value::NONE);
    }
    let path = io::to_path(vm, &origin)?;
    match path.extension().and_then(|ending| ending.to_str()) {
        Some("pyc") => Ok(origin),
        Some("py" | "src") => path_text(vm, &cache::cache_path(vm, &path, None)?).into_value(vm),
        _ => Ok(Value::NONE),
    }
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

    fn __getstate__(this: &Value, vm: &Vm) -> Result<Value> {
        crate::types::support::reduce::state(vm, this)
    }

    fn __getattr__(this: &Value, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        if name.text() == "cached" {
            return cached(vm, this);
        } else if name.text() != "loader" {
            return Err(no_attribute(vm, this, name));
        }
        let loader = vm.call_method(&vm.import(MACHINERY)?, "_usual_loader", [this])?;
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
        for name in ["name", "loader", "origin", "submodule_search_locations", "cached", "has_location"] {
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
