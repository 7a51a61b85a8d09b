//! Keeps compiled modules in `__pycache__`. Whatever goes wrong with it, the source is simply compiled.

use std::path::{Path, PathBuf};

use vm_bytecode::container::{read_cache, write_cache};

use crate::compile::{self, Request, Source};
use crate::types::callables::code::{Code, Origin};
use crate::{Ref, Result, Str, Vm, import};

/// `dir/name.py` is cached as `dir/__pycache__/name.vm-0.1.0.pyc`, and `name.src` under its whole name.
fn cache_path(source: &Path) -> Option<PathBuf> {
    let mut name =
        if source.extension()? == "py" { source.file_stem()? } else { source.file_name()? }.to_owned();
    name.push(concat!(".vm-", env!("CARGO_PKG_VERSION"), ".pyc"));
    Some(source.parent()?.join("__pycache__").join(name))
}

/// The code of the module whose file is at `path` and holds `source`.
pub(super) fn compile_module(vm: &Vm, path: &Path, source: &[u8], filename: Ref<Str>) -> Result<Ref<Code>> {
    let Some(cache) = cache_path(path).filter(|_| vm.caches_imports.get()) else {
        return compile::to_code(vm, Source::Bytes(source), Request::file(filename));
    };
    let cached = import::read_file(vm, &cache)
        .ok()
        .and_then(|file| import::read_code(vm, read_cache(source, &file)?).ok()?.ok());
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
