//! Keeps compiled modules in `__pycache__`. Whatever goes wrong with it, the source is simply compiled.

use std::path::{Component, Path, PathBuf};

use vm_bytecode::container::{read_cache, write_cache};

use crate::compile::{self, Request, Source};
use crate::types::callables::code::{Code, Origin};
use crate::{Options, Ref, Result, Str, Vm, import, io, raise};

/// `sys.implementation.cache_tag`. A file itself says which release wrote it.
pub(crate) const CACHE_TAG: &str = "vm-314";

/// `dir/name.py` is cached as `dir/__pycache__/name.vm-314.pyc`, and `name.src` under its whole name.
///
/// `level` is that of optimisation, which is empty for none. Without one it is the interpreter's own.
pub(super) fn cache_path(vm: &Vm, source: &Path, level: Option<&str>) -> Result<PathBuf> {
    let keeps_ending = source.extension().is_some_and(|ending| ending == "src");
    let mut name =
        if keeps_ending { source.file_name() } else { source.file_stem() }.unwrap_or_default().to_owned();
    let level = level.unwrap_or_else(|| ["", "1", "2"][usize::from(Options::optimization(vm))]);
    name.push(format!(".{CACHE_TAG}{}{level}.pyc", if level.is_empty() { "" } else { ".opt-" }));
    let (folder, prefix) =
        (source.parent().unwrap_or(source), vm.attr(&vm.import("sys")?, "pycache_prefix")?);
    if prefix.is_none() {
        return Ok(folder.join("__pycache__").join(name));
    }
    let whole = vm.host().current_folder().unwrap_or_default().join(folder);
    let inside = whole.components().filter(|part| matches!(part, Component::Normal(_)));
    Ok(io::to_path(vm, &prefix)?.join(inside.collect::<PathBuf>()).join(name))
}

/// The code in a file of the cache's kind that is used without its source.
pub fn read_compiled_module(vm: &Vm, contents: &[u8], filename: Ref<Str>) -> Result<Ref<Code>> {
    match read_cache(None, contents).map(|encoded| import::read_code(vm, encoded)).transpose()? {
        Some(Ok(bytecode)) => Code::load(vm, &bytecode, &Origin { filename, source: None, is_hidden: false }),
        _ => raise!(
            vm,
            IMPORT_ERROR,
            "bad magic number in '{filename}': it is damaged, or this release of vm did not write it"
        ),
    }
}

/// The code of the module whose file is at `path` and holds `source`.
pub(super) fn compile_module(vm: &Vm, path: &Path, source: &[u8], filename: Ref<Str>) -> Result<Ref<Code>> {
    if !vm.caches_imports.get() {
        return compile::to_code(vm, Source::Bytes(source), Request::file(filename));
    }
    let cache = cache_path(vm, path, None)?;
    let cached = import::read_file(vm, &cache)
        .ok()
        .and_then(|file| import::read_code(vm, read_cache(Some(source), &file)?).ok()?.ok());
    if let Some(bytecode) = cached {
        // A traceback reads the file again, since decoding it now would cost most imports for nothing.
        return Code::load(vm, &bytecode, &Origin { filename, source: None, is_hidden: false });
    }
    let code = compile::to_code(vm, Source::Bytes(source), Request::file(filename))?;
    let refusal = vm.sys_attribute(&vm.intern("dont_write_bytecode")?)?;
    if !refusal.map_or(Ok(false), |refusal| vm.truth(&refusal))? {
        _ = vm.host().replace_derived_file(&cache, &write_cache(source, &code.bytecode), path);
    }
    Ok(code)
}
