//! The forms of the `import` statement.

use std::borrow::Cow;

use crate::engine::FrameRef;
use crate::engine::generic::names::{builtin, namespace, store};
use crate::exceptions::MODULE_NOT_FOUND_ERROR;
use crate::{Dict, Module, Native, Ref, Result, Str, Tuple, Value, Vm, error, names, raise};

/// Goes through `__import__`, which a script may have replaced.
pub fn name(vm: &Vm, frame: FrameRef, name: &Ref<Str>, wanted: &Value, level: &Value) -> Result<Value> {
    let Some(import) = builtin(vm, frame, &names::__import__)? else {
        raise!(vm, IMPORT_ERROR, "__import__ not found")
    };
    if let Some(module) = ready_module(vm, &import, name, wanted, level) {
        return Ok(module);
    }
    let locals = if frame.code().is_function() { Value::NONE } else { namespace(frame) };
    vm.call(&import, [name.as_value(), frame.function().globals.as_value(), &locals, wanted, level])
}

/// What our own `__import__` would give, if that is a module which has all that is wanted, as in most functions.
fn ready_module(vm: &Vm, import: &Value, name: &Ref<Str>, wanted: &Value, level: &Value) -> Option<Value> {
    import.downcast::<Native>().filter(|it| it.name == "__import__" && level.as_small_int() == Some(0))?;
    vm.importing.is_idle(vm).then_some(())?;
    let module =
        vm.modules().ok()?.get_name(vm, name).filter(|it| it.downcast_exact::<Module>().is_some())?;
    let is_there = |item: &Value| {
        item.exact_str().is_some_and(|it| module.own_attribute(vm, it).is_some() && it.text() != "*")
    };
    match wanted.downcast_exact::<Tuple>() {
        Some(items) => !items.is_empty() && items.iter().all(is_there),
        None => wanted.is_none() && !name.as_bytes().contains(&b'.'),
    }
    .then_some(module)
}

/// `__import__`.
pub fn import(
    vm: &Vm,
    name: &str,
    globals: Option<&Value>,
    wanted: Option<&Value>,
    level: i64,
) -> Result<Value> {
    // The name is copied several times on its way to being a path.
    let _copies = vm.reserve(name.len().saturating_mul(8))?;
    let prefix = match usize::try_from(level) {
        Err(_) => raise!(vm, VALUE_ERROR, "level must be >= 0"),
        Ok(0) if name.is_empty() => raise!(vm, VALUE_ERROR, "Empty module name"),
        Ok(0) => String::new(),
        Ok(level) => {
            format!("{}{}", enclosing_package(vm, globals, level)?, if name.is_empty() { "" } else { "." })
        }
    };
    let prefixed =
        |name| if prefix.is_empty() { Cow::Borrowed(name) } else { format!("{prefix}{name}").into() };
    let full_name = prefixed(name);
    let module = vm.import(&full_name)?;
    match wanted.map(|wanted| vm.truth(wanted).map(|any| any.then_some(wanted))).transpose()?.flatten() {
        Some(wanted) if vm.try_get_attr(&module, &names::__path__)?.is_some() => {
            import_submodules(vm, &module, &full_name, wanted, true)?
        }
        Some(_) => {}
        None => {
            return name.split_once('.').map_or(Ok(module), |(top, _)| vm.import(&prefixed(top)));
        }
    }
    Ok(module)
}

/// The package that `level` dots stand for.
fn enclosing_package(vm: &Vm, globals: Option<&Value>, level: usize) -> Result<String> {
    let Some(globals) = globals.and_then(Value::downcast::<Dict>) else {
        raise!(vm, TYPE_ERROR, "globals must be a dict")
    };
    let text = |key: &Ref<Str>| globals.get_name(vm, key)?.downcast::<Str>().map(ToString::to_string);
    let package = text(&names::__package__).or_else(|| {
        let is_package = globals.get_name(vm, &names::__path__).is_some();
        text(&names::__name__)
            .and_then(|name| if is_package { Some(name) } else { Some(name.rsplit_once('.')?.0.to_owned()) })
    });
    let Some(package) = package.filter(|package| !package.is_empty()) else {
        raise!(vm, IMPORT_ERROR, "attempted relative import with no known parent package");
    };
    ancestor(vm, &package, level)
}

pub(super) fn ancestor(vm: &Vm, package: &str, level: usize) -> Result<String> {
    (package.rsplitn(level, '.').nth(level - 1))
        .map(str::to_owned)
        .ok_or_else(|| error!(vm, IMPORT_ERROR, "attempted relative import beyond top-level package"))
}

/// Imports those of the wanted names that are not attributes of the package yet, but are its modules.
fn import_submodules(
    vm: &Vm,
    package: &Value,
    package_name: &str,
    wanted: &Value,
    expands_star: bool,
) -> Result<()> {
    for item in Tuple::from_iterable(vm, wanted)?.iter() {
        let Some(item) = item.downcast::<Str>() else {
            raise!(vm, TYPE_ERROR, "Item in ``from list'' must be str, not {}", item.type_name())
        };
        if item.text() == "*" {
            let all = vm.try_get_attr(package, &names::__all__)?.filter(|_| expands_star);
            all.map_or(Ok(()), |all| import_submodules(vm, package, package_name, &all, false))?;
        } else if vm.try_get_attr(package, item)?.is_none() {
            let name = format!("{package_name}.{item}");
            let is_this_one =
                |missing: Value| missing.downcast::<Str>().is_some_and(|missing| missing.text() == &*name);
            match vm.import(&name) {
                Err(error)
                    if error.matches(&MODULE_NOT_FOUND_ERROR)
                        && error
                            .exception()
                            .and_then(|it| it.detail(&names::name))
                            .is_some_and(is_this_one) => {}
                other => drop(other?),
            }
        }
    }
    Ok(())
}

pub fn from(vm: &Vm, module: &Value, name: &Ref<Str>) -> Result<Value> {
    if let Some(value) = vm.try_get_attr(module, name)? {
        return Ok(value);
    }
    let text = |key: &Ref<Str>| {
        vm.try_get_attr(module, key).map(|found| found.and_then(|it| it.into_ref::<Str>().ok()))
    };
    let (module_name, file) = (text(&names::__name__)?, text(&names::__file__)?);
    let owner = module_name.as_ref().map_or_else(|| "<unknown module name>".to_owned(), ToString::to_string);
    // A submodule that is still being imported is not yet an attribute of its package.
    if let Some(submodule) = vm.modules()?.get_name(vm, &crate::format_str!(vm, "{owner}.{name}")?) {
        return Ok(submodule);
    }
    let place = file.as_ref().map_or_else(|| "unknown location".to_owned(), ToString::to_string);
    let error = if vm.importing.contains(&owner) {
        let cause = "most likely due to a circular import";
        error!(
            vm,
            IMPORT_ERROR,
            "cannot import name '{name}' from partially initialized module '{owner}' ({cause}) ({place})"
        )
    } else {
        error!(vm, IMPORT_ERROR, "cannot import name '{name}' from '{owner}' ({place})")
    };
    if let Some(exception) = error.exception() {
        for (detail, value) in
            [("name", module_name.as_ref()), ("path", file.as_ref()), ("name_from", Some(name))]
        {
            exception.store_detail(vm, detail, value.map(Ref::as_value))?;
        }
    }
    Err(error)
}

pub fn star(vm: &Vm, module: &Value, namespace: &Value) -> Result<()> {
    let all = vm.try_get_attr(module, &names::__all__)?;
    let (source, what) = match &all {
        Some(all) => (all.clone(), "Item in {}.__all__"),
        None => (vm.get_attr(module, &names::__dict__)?, "Key in {}.__dict__"),
    };
    for name in vm.collect(&source)? {
        let Some(name) = name.downcast::<Str>() else {
            let what = what.replace("{}", &vm.str(&vm.get_attr(module, &names::__name__)?)?.to_string());
            raise!(vm, TYPE_ERROR, "{what} must be str, not {}", name.type_name());
        };
        if all.is_some() || !name.as_bytes().starts_with(b"_") {
            store(vm, namespace, &vm.intern_str(name)?, vm.get_attr(module, name)?)?;
        }
    }
    Ok(())
}
