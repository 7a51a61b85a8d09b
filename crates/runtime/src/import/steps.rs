//! `_import`: the steps of an import, as `importlib` offers them.

use vm_bytecode::container;

use super::finding::{self, Found, InFolder, SUFFIXES};
use super::spec::{self, MODULE_SPEC};
use super::{Main, cache, loading, path_text, program, statement};
use crate::types::callables::code::Code;
use crate::{
    Buf, Bytes, BytesLike, Dict, IntoValue, NativeModule, Ref, Result, Str, Value, Vm, compile, error, io,
    methods,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_import",
    doc: "The interpreter's own way of finding and loading modules.",
    functions: &[&FUNCTIONS],
    types: &[&MODULE_SPEC],
    populate: |vm, namespace| {
        namespace.set_str(vm, "SUFFIXES", Buf::try_collect(vm, SUFFIXES.map(|it| it.into_value(vm))))
    },
};

fn spec_of(vm: &Vm, name: &str, found: Option<Found>) -> Result<Option<Value>> {
    found.map(|found| spec::describe(vm, &vm.intern(name)?, &found)).transpose()
}

fn embedded(vm: &Vm, name: &str) -> Result<Option<Found>> {
    Ok(finding::built_in(vm, name)?.or_else(|| finding::frozen(vm, name).map(Found::Frozen)))
}

fn required(vm: &Vm, name: &Ref<Str>) -> Result<Found> {
    embedded(vm, name.to_utf8(vm)?)?
        .ok_or_else(|| error!(vm, IMPORT_ERROR, "'{name}' is not a built-in module"))
}

fn runnable(vm: &Vm, found: Result<Main, String>) -> Result<(Value, Ref<Code>)> {
    found.map(|main| (main.spec, main.code)).map_err(|cause| error!(vm, IMPORT_ERROR, "{cause}"))
}

struct Functions;

#[methods(FUNCTIONS for "_import")]
impl Functions {
    /// The module with this absolute name, imported if need be.
    fn load(vm: &Vm, name: &str) -> Result<Value> {
        vm.import(name)
    }

    /// The package that `level` dots stand for in `package`.
    fn ancestor(vm: &Vm, package: &str, level: i64) -> Result<String> {
        statement::ancestor(vm, package, level.max(1) as usize)
    }

    /// The spec of the module that an import would find, or None.
    fn find(vm: &Vm, name: &str, path: &Value, target: &Value) -> Result<Option<Value>> {
        spec_of(vm, name, finding::find(vm, name, path, target)?)
    }

    /// The same among the modules that are native, embedded or the host's.
    fn find_embedded(vm: &Vm, name: &str) -> Result<Option<Value>> {
        spec_of(vm, name, embedded(vm, name)?)
    }

    /// The same in these folders and archives, or in those of `sys.path`.
    fn find_on_path(vm: &Vm, name: &str, path: &Value, target: &Value) -> Result<Option<Value>> {
        spec_of(vm, name, finding::on_path(vm, name, path, target)?)
    }

    /// A module's file in a folder, and the folder of its submodules. Either may be None.
    fn find_in_folder(vm: &Vm, name: &str, folder: &Value, suffixes: &Value) -> Result<Value> {
        let suffixes = vm.collect(suffixes)?;
        let suffixes = suffixes.iter().filter_map(Value::downcast::<Str>).map(|suffix| suffix.to_utf8(vm));
        let found =
            finding::in_folder(vm, &io::to_path(vm, folder)?, name, &suffixes.collect::<Result<Vec<_>>>()?);
        let (file, folder) = match &found {
            InFolder::File { path, is_package } => (Some(&**path), path.parent().filter(|_| *is_package)),
            InFolder::Portion(folder) => (None, Some(&**folder)),
            InFolder::Nothing | InFolder::NoFolder => (None, None),
        };
        (file.map(|it| path_text(vm, it)), folder.map(|it| path_text(vm, it))).into_value(vm)
    }

    /// The spec and the code of a module, or of a package's `__main__`.
    fn find_main(vm: &Vm, name: &str) -> Result<(Value, Ref<Code>)> {
        runnable(vm, program::find_main(vm, name)?)
    }

    /// The spec and the code of the `__main__` in a folder or an archive.
    fn find_main_in(vm: &Vm, place: &Value) -> Result<(Value, Ref<Code>)> {
        runnable(vm, program::find_main_in(vm, &io::to_path(vm, place)?)?)
    }

    /// A new module for a spec, whose code has not run.
    #[signature("(spec)")]
    fn module_from_spec(vm: &Vm, spec: &Value) -> Result<Value> {
        loading::module_from_spec(vm, spec)
    }

    /// Gives a module the attributes that follow from a new spec.
    fn describe(vm: &Vm, module: &Value, spec: &Value) -> Result<()> {
        loading::describe_module(vm, module, spec, true)
    }

    /// Makes a spec's module, puts it in `sys.modules` and runs it.
    fn load_spec(vm: &Vm, spec: &Value) -> Result<()> {
        loading::load_spec(vm, spec)
    }

    /// A new instance of a native module, or None for any other.
    fn instantiate(vm: &Vm, name: &Ref<Str>) -> Result<Option<Value>> {
        let Found::Native(native) = required(vm, name)? else { return Ok(None) };
        Ok(Some(native.instantiate(vm)?.into()))
    }

    /// The code of a module that is embedded or the host's, or None.
    fn embedded_code(vm: &Vm, name: &Ref<Str>) -> Result<Option<Ref<Code>>> {
        loading::code_of(vm, name, &required(vm, name)?)
    }

    /// Fills in the namespace of such a module.
    fn run_embedded(vm: &Vm, name: &Ref<Str>, namespace: &Ref<Dict>) -> Result<()> {
        loading::execute(vm, name, &required(vm, name)?, namespace)
    }

    /// The text of a source file, in the encoding that it declares.
    fn decode(vm: &Vm, source: BytesLike) -> Result<Ref<Str>> {
        compile::decode_source(vm, &source.to_bytes(vm)?, &Str::new(vm, "<unknown>")?)
    }

    /// The text that code was compiled from, if it has kept that.
    fn source_of(code: &Ref<Code>) -> Option<Ref<Str>> {
        code.origin.source.clone()
    }

    /// Where the code of a source file is kept at a level of optimisation, which is empty for none.
    fn cache_path(vm: &Vm, source: &Value, level: &str) -> Result<Ref<Str>> {
        path_text(vm, &cache::cache_path(vm, &io::to_path(vm, source)?, Some(level))?)
    }

    /// The code of a module's file, from `__pycache__` if it is there.
    fn compile_file(vm: &Vm, source: BytesLike, path: &Ref<Str>) -> Result<Ref<Code>> {
        cache::compile_module(vm, &io::to_path(vm, path.as_value())?, &source.to_bytes(vm)?, path.clone())
    }

    /// The contents of the compiled file for some source and its code.
    fn pack(vm: &Vm, source: BytesLike, code: &Code) -> Result<Ref<Bytes>> {
        vm.charge(code.bytecode.ops.len())?;
        Bytes::new(vm, &container::write_cache(&source.to_bytes(vm)?, &code.bytecode))
    }

    /// Whether these are the contents of the compiled file for some source.
    fn is_current(vm: &Vm, source: BytesLike, packed: BytesLike) -> Result<bool> {
        Ok(container::read_cache(Some(&source.to_bytes(vm)?), &packed.to_bytes(vm)?).is_some())
    }

    /// The code in the contents of a compiled file.
    fn unpack(vm: &Vm, packed: BytesLike, path: &Ref<Str>) -> Result<Ref<Code>> {
        cache::read_compiled_module(vm, &packed.to_bytes(vm)?, path.clone())
    }
}
