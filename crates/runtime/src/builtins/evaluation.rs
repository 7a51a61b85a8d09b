//! `compile`, `exec`, `eval` and `__import__`.

use std::sync::Arc;

use vm_bytecode::{CodeFlags, Constant, Position};
use vm_compiler::Mode;

use crate::compile::{self, Request, Source};
use crate::types::callables::code::{Code, Origin};
use crate::types::callables::function::{Function, current_builtins};
use crate::types::support::frame::{frame_object, script_frame};
use crate::{BytesLike, Dict, Ref, Result, Special, Str, Value, Vm, engine, error, methods, names, raise};

/// Flags that `compile` accepts and that change nothing: `CO_NESTED` and the settled futures.
const IDLE_FLAGS: i64 = 0x10 | 0xFE_0000 | 0x200;
/// `PyCF_ONLY_AST`, and the flags that are accepted along with it.
const ONLY_TREE: i64 = 0x400;
const TREE_FLAGS: i64 = ONLY_TREE | 0x9000;
/// Stands before the code points of a name in a tree that is no identifier.
const ODD_NAME: &str = "_odd_name_";

fn compile(vm: &Vm, source: &Value, function: &str, request: Request) -> Result<Ref<Code>> {
    let indentation =
        |text: &[u8]| text.iter().take_while(|byte| function == "eval" && b" \t".contains(byte)).count();
    if let Some(text) = source.downcast::<Str>() {
        return compile::to_code(
            vm,
            Source::Text(&text.to_utf8(vm)?[indentation(text.as_bytes())..]),
            request,
        );
    }
    let expected =
        if function == "compile" { "string, bytes or AST object" } else { "string, bytes or code object" };
    let bytes = BytesLike::of(vm, source)?
        .ok_or_else(|| error!(vm, TYPE_ERROR, "{function}() arg 1 must be a {expected}"))?
        .to_bytes(vm)?;
    compile::to_code(vm, Source::Bytes(&bytes[indentation(&bytes)..]), request)
}

/// Compiles what `ast._source_to_compile` made of a tree, and puts back the tree's own lines and names.
fn compile_tree(vm: &Vm, written: &Value, request: Request) -> Result<Ref<Code>> {
    let [source, lines] = &vm.collect(written)?[..] else {
        raise!(vm, TYPE_ERROR, "compile() could not read the tree");
    };
    let lines: Vec<i64> = vm.collect(lines)?.iter().map(|it| vm.to_i64(it)).collect::<Result<_>>()?;
    let origin = Origin { filename: request.filename.clone(), source: None, is_hidden: false };
    let code = compile(vm, source, "compile", request)?;
    Code::load(vm, &as_in_tree(&code.bytecode, &lines), &origin)
}

fn odd_name(written: &str) -> Option<String> {
    written.strip_prefix(ODD_NAME)?.split('_').map(|it| char::from_u32(it.parse().ok()?)).collect()
}

fn as_in_tree(code: &vm_bytecode::Code, lines: &[i64]) -> Arc<vm_bytecode::Code> {
    let line = |written: u32| {
        let found = lines.get((written as usize).wrapping_sub(1));
        found.and_then(|&it| u32::try_from(it).ok()).unwrap_or(written)
    };
    let mut code = code.clone();
    code.first_line = line(code.first_line);
    code.positions.iter_mut().for_each(|position| *position = Position::of_line(line(position.line)));
    let names = code.names.iter_mut().chain(code.variables.iter_mut().map(|it| &mut it.name));
    for name in names.chain([&mut code.name, &mut code.qualified_name]).filter(|it| it.contains(ODD_NAME)) {
        let parts = name.split('.').map(|part| odd_name(part).unwrap_or_else(|| part.to_owned()));
        *name = parts.collect::<Vec<_>>().join(".").into();
    }
    for constant in &mut code.constants {
        if let Constant::Code(inner) = constant {
            *inner = as_in_tree(inner, lines);
        }
    }
    code.into()
}

fn inherits_future_annotations(vm: &Vm) -> bool {
    script_frame(vm).is_some_and(|frame| frame.code().bytecode.flags.has(CodeFlags::FUTURE_ANNOTATIONS))
}

fn evaluate(
    vm: &Vm,
    mode: Mode,
    source: &Value,
    globals: Option<&Value>,
    locals: Option<&Value>,
    closure: Option<&Value>,
) -> Result<Value> {
    let function = if mode == Mode::Module { "exec" } else { "eval" };
    let (globals, locals) = match (globals.map(|globals| globals.downcast::<Dict>().ok_or(globals)), locals) {
        (Some(Err(other)), _) if mode == Mode::Module => {
            raise!(vm, TYPE_ERROR, "exec() globals must be a dict, not {}", other.type_name())
        }
        (Some(Err(other)), _) if other.class().has_special(Special::GetItem) => {
            raise!(vm, TYPE_ERROR, "globals must be a real dict; try eval(expr, {{}}, mapping)")
        }
        (Some(Err(_)), _) => raise!(vm, TYPE_ERROR, "globals must be a dict"),
        (_, Some(locals)) if !locals.class().has_special(Special::GetItem) => match mode {
            Mode::Module => {
                raise!(vm, TYPE_ERROR, "locals must be a mapping or None, not {}", locals.type_name())
            }
            _ => raise!(vm, TYPE_ERROR, "locals must be a mapping"),
        },
        (Some(Ok(globals)), locals) => (globals.clone(), locals.unwrap_or(globals.as_value()).clone()),
        (None, locals) => {
            let Some(frame) = frame_object(vm, 0)? else {
                raise!(vm, SYSTEM_ERROR, "globals and locals cannot be NULL")
            };
            (
                frame.function.globals.clone(),
                locals.map_or_else(|| frame.locals(vm), |locals| Ok(locals.clone()))?,
            )
        }
    };
    globals.get_or_insert(vm, names::__builtins__.as_value(), &current_builtins(vm)?)?;
    let code = match source.downcast::<Code>() {
        Some(code) => code.clone(),
        None if closure.is_some() => {
            raise!(vm, TYPE_ERROR, "closure can only be used when source is a code object")
        }
        None => {
            let request = Request {
                future_annotations: inherits_future_annotations(vm),
                ..Request::new(Str::new(vm, "<string>")?, mode)
            };
            compile(vm, source, function, request)?
        }
    };
    let runnable = Function::new(vm, &code, &globals)?;
    match (code.free_count(), closure) {
        (0, Some(_)) => raise!(vm, TYPE_ERROR, "cannot use a closure with this code object"),
        (1.., _) if mode != Mode::Module => {
            raise!(vm, TYPE_ERROR, "code object passed to eval() may not contain free variables")
        }
        (count, _) => runnable.close_over(vm, closure).map_err(|_| {
            error!(vm, TYPE_ERROR, "code object requires a closure of exactly length {count}")
        })?,
    }
    engine::run_in_namespace(vm, &runnable, &locals)
}

struct Evaluation;

#[methods(FUNCTIONS for "builtins")]
impl Evaluation {
    /// Compiles source into a code object for `exec` or `eval`.
    #[signature("(source, filename, mode, flags=0, dont_inherit=False, optimize=-1)")]
    fn compile(
        vm: &Vm,
        source: &Value,
        filename: &Value,
        mode: &str,
        flags: i64,
        dont_inherit: bool,
        optimize: i64,
    ) -> Result<Value> {
        let mode_name = Str::new(vm, mode)?;
        let mode = match mode {
            "exec" => Mode::Module,
            "eval" => Mode::Expression,
            "single" => Mode::Interactive,
            _ => raise!(vm, VALUE_ERROR, "compile() mode must be 'exec', 'eval' or 'single'"),
        };
        let annotations = i64::from(CodeFlags::FUTURE_ANNOTATIONS.0);
        if flags & !(IDLE_FLAGS | TREE_FLAGS | annotations) != 0 {
            raise!(vm, VALUE_ERROR, "compile(): unrecognised flags");
        } else if !(-1..=2).contains(&optimize) {
            raise!(vm, VALUE_ERROR, "compile(): invalid optimize value");
        }
        let filename = match filename.downcast::<Str>() {
            Some(text) => text.clone(),
            None => Str::new(vm, &*crate::io::to_path(vm, filename)?.to_string_lossy())?,
        };
        let is_tree = source.class().lookup(vm, &vm.intern("_fields")?).is_some();
        let through_ast = |function| {
            vm.call_method(&vm.import("ast")?, function, [source, filename.as_value(), mode_name.as_value()])
        };
        if flags & ONLY_TREE != 0 {
            return through_ast("parse");
        }
        let written = is_tree.then(|| through_ast("_source_to_compile")).transpose()?;
        let future_annotations = flags & annotations != 0 || !dont_inherit && inherits_future_annotations(vm);
        let request =
            Request { future_annotations, optimize: optimize.max(0) as u8, ..Request::new(filename, mode) };
        match written {
            Some(written) => compile_tree(vm, &written, request),
            None => compile(vm, source, "compile", request),
        }
        .map(Into::into)
    }

    /// Runs statements, given as source or as a code object.
    #[signature("(source, /, globals=None, locals=None, *, closure=None)")]
    fn exec(
        vm: &Vm,
        source: &Value,
        globals: Option<&Value>,
        locals: Option<&Value>,
        closure: Option<&Value>,
    ) -> Result<()> {
        evaluate(vm, Mode::Module, source, globals, locals, closure).map(drop)
    }

    /// The value of an expression, given as source or as a code object.
    #[signature("(source, /, globals=None, locals=None)")]
    fn eval(vm: &Vm, source: &Value, globals: Option<&Value>, locals: Option<&Value>) -> Result<Value> {
        evaluate(vm, Mode::Expression, source, globals, locals, None)
    }

    /// What an `import` statement calls.
    #[signature("(name, globals=None, locals=None, fromlist=None, level=0)")]
    fn __import__(
        vm: &Vm,
        name: &Ref<Str>,
        globals: Option<&Value>,
        _locals: Option<&Value>,
        wanted: Option<&Value>,
        level: i64,
    ) -> Result<Value> {
        crate::import::statement::import(vm, name.to_utf8(vm)?, globals, wanted, level)
    }
}
