//! Making a module that has been found, and running its code.

use std::collections::BTreeMap;
use std::sync::{Arc, RwLock};

use vm_bytecode::{Encode, Reader};

use super::finding::Found;
use super::spec::{self, MODULE_SPEC};
use super::{FrozenModule, MACHINERY, cache, path_text, read_file, run_module};
use crate::engine::SharedCode;
use crate::exceptions::{ATTRIBUTE_ERROR, IMPORT_WARNING};
use crate::types::callables::code::{Code, Origin};
use crate::{Dict, Module, Ref, Result, Str, Value, Vm, error, names, raise, report};

/// Puts the module in `sys.modules`, and runs it.
pub(super) fn load(vm: &Vm, name: &Ref<Str>, found: Found) -> Result<()> {
    let module = match &found {
        Found::Spec(spec) => return load_spec(vm, spec),
        Found::Native(native) => native.instantiate(vm)?,
        _ => Module::new(vm, name)?,
    };
    describe_module(vm, module.as_value(), &spec::describe(vm, name, &found)?, false)?;
    vm.modules()?.set(vm, name.as_value(), module.to_value())?;
    execute(vm, name, &found, &module.dict(vm)?)
}

pub(super) fn execute(vm: &Vm, name: &Ref<Str>, found: &Found, namespace: &Ref<Dict>) -> Result<()> {
    if let Found::Supplied { contents, .. } = found {
        contents.downcast::<Dict>().map_or(Ok(()), |members| namespace.merge(vm, members))?;
    }
    let Some(code) = code_of(vm, name, found)? else { return Ok(()) };
    match found {
        Found::File { .. } => supply_loader(vm, &code, namespace)?,
        // The library's code sees the same globals, whether or not a loader object runs it.
        Found::Frozen(_) => namespace.set(vm, names::__loader__.as_value(), Value::NONE)?,
        _ => {}
    }
    run_module(vm, &code, namespace).map(drop)
}

/// A module's code, if it has any.
pub(super) fn code_of(vm: &Vm, name: &Ref<Str>, found: &Found) -> Result<Option<Ref<Code>>> {
    match found {
        Found::Native(_) | Found::Namespace(_) => Ok(None),
        Found::Supplied { contents, .. } => Ok(contents.downcast().cloned()),
        Found::Frozen(frozen) => thaw(vm, frozen).map(Some),
        Found::File { path, .. } => {
            let filename = path_text(vm, path)?;
            let bytes =
                read_file(vm, path).map_err(|cause| vm.os_error(&cause, Some(filename.as_value())))?;
            match path.extension().is_some_and(|ending| ending == "pyc") {
                true => cache::read_compiled_module(vm, &bytes, filename).map(Some),
                false => cache::compile_module(vm, path, &bytes, filename).map(Some),
            }
        }
        Found::Spec(spec) => {
            let Some(method) = vm.try_attr(&vm.attr(spec, "loader")?, "get_code")? else { return Ok(None) };
            Ok(vm.call(&method, [name.as_value()])?.into_ref().ok())
        }
    }
}

fn decode(frozen: &FrozenModule) -> Option<Arc<vm_bytecode::Code>> {
    Arc::read(&mut Reader { rest: &(frozen.unpack)(frozen.packed)?, depth: usize::MAX })
}

fn shared(frozen: &FrozenModule) -> Option<&'static SharedCode> {
    static MODULES: RwLock<BTreeMap<&str, &SharedCode>> = RwLock::new(BTreeMap::new());
    let known = MODULES.read().ok()?.get(frozen.name).copied();
    known.or_else(|| {
        let code = Box::new(SharedCode::new(decode(frozen)?));
        Some(*MODULES.write().ok()?.entry(frozen.name).or_insert_with(|| Box::leak(code)))
    })
}

fn thaw(vm: &Vm, frozen: &FrozenModule) -> Result<Ref<Code>> {
    let filename = crate::format_str!(vm, "<frozen {}>", frozen.name)?;
    // Tracebacks and warnings look past the import system, and past steps that CPython takes without any frame.
    let is_hidden = [
        "importlib",
        MACHINERY,
        "zipimport",
        "_lazy_names",
        "codecs._bridge",
        "readline",
        "readline._editor",
    ]
    .contains(&frozen.name);
    let origin = Origin { filename, source: None, is_hidden };
    let damaged = || error!(vm, IMPORT_ERROR, "the embedded module '{}' is damaged", frozen.name);
    // A script that is the whole process has nobody to share with.
    if vm.host().is_process() {
        Code::load(vm, &decode(frozen).ok_or_else(damaged)?, &origin)
    } else {
        Code::load_shared(vm, shared(frozen).ok_or_else(damaged)?, &origin)
    }
}

/// Sets `__loader__` for code that names it. Other modules go without until it is read as an attribute, since a loader
/// is written in Python, and would slow the start of every program.
pub fn supply_loader(vm: &Vm, code: &Ref<Code>, namespace: &Ref<Dict>) -> Result<()> {
    let mut pending = vec![code];
    while let Some(code) = pending.pop() {
        let hides_it = |encoded| memchr::memmem::find(encoded, b"__loader__").is_some();
        if code.names.iter().any(|name| name.is(&names::__loader__))
            || code.bytecode.deferred_code().is_some_and(hides_it)
        {
            let Some(_) = super::finding::frozen(vm, MACHINERY) else { break };
            let loader = vm.call_method(&vm.import(MACHINERY)?, "_loader_for", [namespace.as_value()])?;
            return namespace.set(vm, names::__loader__.as_value(), loader);
        }
        pending.extend(code.constants.iter().filter_map(Value::downcast::<Code>));
    }
    Ok(())
}

/// Gives a module the attributes that follow from its spec. Unless it `overrides`, those that are set are kept.
pub(super) fn describe_module(vm: &Vm, module: &Value, spec: &Value, overrides: bool) -> Result<()> {
    let set = |name: &Ref<Str>, value: Value| match vm.set_attr(module, name, &value) {
        Err(error) if error.matches(&ATTRIBUTE_ERROR) => Ok(()),
        outcome => outcome,
    };
    let offer = |name: &Ref<Str>, value: Value| {
        let is_wanted =
            !value.is_none() && (overrides || vm.try_get_attr(module, name)?.is_none_or(|it| it.is_none()));
        if is_wanted { set(name, value) } else { Ok(()) }
    };
    let (folders, key) = (vm.attr(spec, "submodule_search_locations")?, vm.intern("loader")?);
    let is_ours = spec.is_exactly(&MODULE_SPEC);
    let loader = if is_ours { spec.own_attribute(vm, &key) } else { Some(vm.get_attr(spec, &key)?) };
    if is_ours && !folders.is_none() && loader.as_ref().is_some_and(Value::is_none) {
        // It is a namespace package, whose loader is made when it is asked for.
        spec.delete_own_attribute(vm, &key)?;
        set(&names::__file__, Value::NONE)?;
    }
    offer(&names::__name__, vm.attr(spec, "name")?)?;
    offer(&names::__loader__, loader.unwrap_or_default())?;
    offer(&names::__package__, vm.attr(spec, "parent")?)?;
    set(&names::__spec__, spec.clone())?;
    offer(&names::__path__, folders)?;
    if vm.truth(&vm.attr(spec, "has_location")?)? {
        offer(&names::__file__, vm.attr(spec, "origin")?)?;
        offer(&vm.intern("__cached__")?, vm.attr(spec, "cached")?)?;
    }
    Ok(())
}

pub(super) fn module_from_spec(vm: &Vm, spec: &Value) -> Result<Value> {
    let loader = vm.attr(spec, "loader")?;
    let mut module = match vm.try_attr(&loader, "create_module")? {
        Some(create) => vm.call(&create, [spec])?,
        None if vm.try_attr(&loader, "exec_module")?.is_none() => Value::NONE,
        None => {
            raise!(vm, IMPORT_ERROR, "loaders that define exec_module() must also define create_module()")
        }
    };
    if module.is_none() {
        module = Module::new(vm, &vm.str(&vm.attr(spec, "name")?)?)?.into();
    }
    describe_module(vm, &module, spec, false).map(|()| module)
}

/// The same as `load`, through a loader object.
pub(super) fn load_spec(vm: &Vm, spec: &Value) -> Result<()> {
    let (name, loader, modules) = (vm.attr(spec, "name")?, vm.attr(spec, "loader")?, vm.modules()?);
    let run = vm.try_attr(&loader, "exec_module")?;
    if loader.is_none() && vm.attr(spec, "submodule_search_locations")?.is_none() {
        raise!(vm, IMPORT_ERROR, "missing loader");
    } else if !loader.is_none() && run.is_none() {
        let message =
            format!("{}.exec_module() not found; falling back to load_module()", loader.type_name());
        report::warn(vm, &IMPORT_WARNING, &message)?;
        return vm.call_method(&loader, "load_module", [&name]).map(drop);
    }
    let module = module_from_spec(vm, spec)?;
    modules.set(vm, &name, module.clone())?;
    run.map_or(Ok(()), |run| vm.call(&run, [&module]).map(drop))
        .inspect_err(|_| _ = modules.remove(vm, &name))
}
