//! Finding what to run as `__main__`, for `-m` and `runpy`.

use std::path::Path;

use super::finding::{self, Found};
use super::{loading, path_text, spec};
use crate::exceptions::{MODULE_NOT_FOUND_ERROR, RUNTIME_WARNING};
use crate::types::callables::code::Code;
use crate::{Buf, Dict, IntoValue, Ref, Result, Str, Value, Vm, names, report};

/// A module that can be run.
pub struct Main {
    pub spec: Value,
    pub code: Ref<Code>,
}

impl Main {
    /// Tells the namespace that it will run in where it came from.
    pub fn describe(&self, vm: &Vm, namespace: &Dict) -> Result<()> {
        let facts = [("__file__", "origin"), ("__cached__", "cached"), ("__package__", "parent")];
        facts
            .into_iter()
            .try_for_each(|(key, name)| namespace.set_str(vm, key, vm.attr(&self.spec, name)))?;
        let name = vm.str(&vm.attr(&self.spec, "name")?)?.to_string();
        if let (false, Some(file)) =
            (vm.truth(&vm.attr(&self.spec, "has_location")?)?, finding::nominal_file(vm, &name))
        {
            namespace.set_str(vm, "__file__", file)?;
        }
        namespace.set_str(vm, "__spec__", &self.spec)
    }
}

/// The spec, and the code unless it is a package.
fn examine(vm: &Vm, name: &str, found: &Found) -> Result<(Value, Option<Option<Ref<Code>>>)> {
    let name = vm.intern(name)?;
    let spec = spec::describe(vm, &name, found)?;
    let is_module = vm.attr(&spec, "submodule_search_locations")?.is_none();
    Ok((spec, is_module.then(|| loading::code_of(vm, &name, found)).transpose()?))
}

/// The module, or a package's `__main__`, or else why there is none. What a package itself raises is passed on.
pub fn find_main(vm: &Vm, name: &str) -> Result<Result<Main, String>> {
    if name.starts_with('.') {
        return Ok(Err("Relative module names not supported".to_owned()));
    }
    let path = match name.rsplit_once('.') {
        None => Value::NONE,
        Some((package, _)) => match package_path(vm, package, name)? {
            Ok(path) => path,
            Err(cause) => {
                let advice = name
                    .strip_suffix(".py")
                    .map(|bare| format!(". Try using '{bare}' instead of '{name}' as the module name."));
                let advice = advice.unwrap_or_default();
                return Ok(Err(format!(
                    "Error while finding module specification for '{name}' (ModuleNotFoundError: {cause}){advice}"
                )));
            }
        },
    };
    let Some(found) = finding::find(vm, name, &path, &Value::NONE)? else {
        return Ok(Err(format!("No module named {name}")));
    };
    Ok(match examine(vm, name, &found)? {
        (spec, Some(Some(code))) => Ok(Main { spec, code }),
        (_, Some(None)) => Err(format!("No code object available for {name}")),
        _ if name.rsplit('.').next() == Some("__main__") => {
            Err("Cannot use package as __main__ module".to_owned())
        }
        _ => find_main(vm, &format!("{name}.__main__"))?
            .map_err(|cause| format!("{cause}; '{name}' is a package and cannot be directly executed")),
    })
}

fn package_path(vm: &Vm, package: &str, name: &str) -> Result<Result<Value, String>> {
    let parent = match vm.import(package) {
        Ok(parent) => parent,
        Err(error) => {
            let missing = error
                .exception()
                .and_then(|it| it.detail(&names::name))
                .and_then(|it| it.into_ref::<Str>().ok());
            return match missing.filter(|missing| name.starts_with(&format!("{missing}."))) {
                Some(_) if error.matches(&MODULE_NOT_FOUND_ERROR) => {
                    Ok(Err(vm.str(error.into_exception(vm).as_value())?.to_string()))
                }
                _ => Err(error),
            };
        }
    };
    if let Some(module) = vm.modules()?.get_name(vm, &vm.intern(name)?)
        && vm.try_get_attr(&module, &names::__path__)?.is_none()
    {
        let found = format!("'{name}' found in sys.modules after import of package '{package}'");
        let risk = format!("but prior to execution of '{name}'; this may result in unpredictable behaviour");
        report::warn(vm, &RUNTIME_WARNING, &format!("{found}, {risk}"))?;
    }
    let path = vm.try_get_attr(&parent, &names::__path__)?;
    Ok(path
        .ok_or_else(|| format!("__path__ attribute not found on '{package}' while trying to find '{name}'")))
}

/// The `__main__` of a folder or an archive.
pub fn find_main_in(vm: &Vm, place: &Path) -> Result<Result<Main, String>> {
    let entry = path_text(vm, place)?;
    let path = Buf::collect(vm, [entry.to_value()]).into_value(vm)?;
    let found = finding::on_path(vm, "__main__", &path, &Value::NONE)?;
    Ok(match found.map(|found| examine(vm, "__main__", &found)).transpose()? {
        Some((spec, Some(Some(code)))) => Ok(Main { spec, code }),
        _ => Err(format!("can't find '__main__' module in {}", vm.repr(entry.as_value())?)),
    })
}
