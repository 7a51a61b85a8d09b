//! `compile`, `exec`, `eval` and `__import__`.

use vm_bytecode::CodeFlags;
use vm_compiler::Mode;

use crate::compile::{self, Request, Source};
use crate::types::callables::code::Code;
use crate::types::callables::function::{Function, current_builtins};
use crate::types::support::frame::{frame_object, script_frame};
use crate::{
    BytesLike, Dict, IntoValue, Ref, Result, Special, Str, Value, Vm, engine, error, methods, names, raise,
};

/// Flags that `compile` accepts and that change nothing: `CO_NESTED`, the settled futures, and those for a prompt.
const IDLE_FLAGS: i64 = 0x10 | 0xFE_0000 | 0x200 | 0x4000;
/// `PyCF_ONLY_AST`, and the flags that are accepted along with it.
const ONLY_TREE: i64 = 0x400;
const TREE_FLAGS: i64 = ONLY_TREE | 0x9000;
const TOP_LEVEL_AWAIT: i64 = 0x2000;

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
    #[expect(clippy::too_many_arguments, reason = "they are Python's")]
    #[signature("(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, _feature_version=-1)")]
    fn compile(
        vm: &Vm,
        source: &Value,
        filename: &Value,
        mode: &str,
        flags: i64,
        dont_inherit: bool,
        optimize: i64,
        feature_version: i64,
    ) -> Result<Value> {
        let mode_name = Str::new(vm, mode)?;
        let mode = match mode {
            "exec" => Mode::Module,
            "eval" => Mode::Expression,
            "single" => Mode::Interactive,
            "func_type" if flags & ONLY_TREE != 0 => Mode::Expression,
            "func_type" => raise!(vm, VALUE_ERROR, "compile() mode 'func_type' requires flag PyCF_ONLY_AST"),
            _ => raise!(vm, VALUE_ERROR, "compile() mode must be 'exec', 'eval' or 'single'"),
        };
        let annotations = i64::from(CodeFlags::FUTURE_ANNOTATIONS.0);
        if flags & !(IDLE_FLAGS | TREE_FLAGS | TOP_LEVEL_AWAIT | annotations) != 0 {
            raise!(vm, VALUE_ERROR, "compile(): unrecognised flags");
        } else if !(-1..=2).contains(&optimize) {
            raise!(vm, VALUE_ERROR, "compile(): invalid optimize value");
        }
        let filename = match filename.downcast::<Str>() {
            Some(text) => text.clone(),
            None => Str::new(vm, &*crate::io::to_path(vm, filename)?.to_string_lossy())?,
        };
        let optimize = u8::try_from(optimize).unwrap_or_else(|_| crate::Options::optimization(vm));
        let future_annotations = flags & annotations != 0 || !dont_inherit && inherits_future_annotations(vm);
        let allows_await = flags & TOP_LEVEL_AWAIT != 0;
        let (function, details) = if flags & ONLY_TREE != 0 {
            ("_parse", (flags, optimize, feature_version).into_value(vm)?)
        } else if source.class().lookup(vm, &vm.intern("_fields")?).is_some() {
            ("_compile", (future_annotations, optimize, allows_await).into_value(vm)?)
        } else {
            let optimize = Some(optimize);
            let request =
                Request { future_annotations, optimize, allows_await, ..Request::new(filename, mode) };
            return compile(vm, source, "compile", request).map(Into::into);
        };
        vm.call_method(
            &vm.import("ast")?,
            function,
            [source, filename.as_value(), mode_name.as_value(), &details],
        )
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
