//! From source, as text or as the bytes of a file, to a code object or a `SyntaxError`.

use std::cell::LazyCell;
use std::sync::Arc;

pub use vm_compiler::SymbolTable;
use vm_compiler::source::{Lines, declared_encoding, normalize_newlines};
use vm_compiler::{ErrorKind, Mode, Options};
use vm_syntax::ast::Tree;

use crate::codecs::Codec;
use crate::exceptions::{INDENTATION_ERROR, SYNTAX_ERROR, SYNTAX_WARNING, TAB_ERROR};
use crate::sched;
use crate::sched::limits;
use crate::types::callables::code::{Code, Origin};
use crate::{Error, IntoValue, Ref, Reservation, Result, Str, Tuple, Value, Vm, error, report};

/// An upper bound on what the tokens, the tree and the bytecode take for each byte of ordinary source.
pub const MEMORY_PER_BYTE: usize = 64;

pub enum Source<'a> {
    Text(&'a str),
    Bytes(&'a [u8]),
}

pub struct Request {
    pub filename: Ref<Str>,
    pub mode: Mode,
    pub future_annotations: bool,
    /// 1 leaves out assertions, and 2 docstrings too. `None` is the level that the interpreter runs at.
    pub optimize: Option<u8>,
    /// Whether the top level may use `await`. If it does, running the code gives a coroutine.
    pub allows_await: bool,
    /// Whether the code keeps its source, for tracebacks.
    pub is_file: bool,
}

impl Request {
    pub fn new(filename: Ref<Str>, mode: Mode) -> Self {
        Self {
            filename,
            mode,
            future_annotations: false,
            optimize: None,
            allows_await: false,
            is_file: false,
        }
    }

    pub fn file(filename: Ref<Str>) -> Self {
        Self { is_file: true, ..Self::new(filename, Mode::Module) }
    }
}

/// Lends `work` the source as plain text, having paid for parsing it.
fn with_text<T>(
    vm: &Vm,
    source: Source,
    filename: &Ref<Str>,
    work: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let decoded;
    let text = normalize_newlines(match source {
        Source::Text(text) => text.strip_prefix('\u{FEFF}').unwrap_or(text),
        Source::Bytes(bytes) => {
            decoded = decode_source(vm, bytes, filename)?;
            decoded.to_utf8(vm)?
        }
    });
    let _scratch = vm.reserve(text.len().saturating_mul(MEMORY_PER_BYTE))?;
    vm.charge(text.len())?;
    work(&text)
}

/// Lends `work` the syntax tree, and the text that its positions refer to.
pub fn parse<T>(
    vm: &Vm,
    source: Source,
    request: &Request,
    work: impl FnOnce(&Tree, &str) -> Result<T>,
) -> Result<T> {
    with_text(vm, source, &request.filename, |text| match vm_syntax::parse(text, request.mode) {
        Ok(tree) if tree.warnings.is_empty() => work(&tree, text),
        Ok(tree) => {
            let origin = Origin { filename: request.filename.clone(), source: None, is_hidden: false };
            warn(vm, &tree.warnings, text, &Lines::new(text), &origin).and_then(|()| work(&tree, text))
        }
        Err(error) => Err(syntax_error(vm, &error, text, &Lines::new(text), &request.filename)),
    })
}

pub fn to_code(vm: &Vm, source: Source, request: Request) -> Result<Ref<Code>> {
    parse_and_compile(vm, source, request.mode, request)
}

/// Compiles a notebook's cell: statements that may use `await`, and that give the value of a final expression.
pub fn cell_to_code(vm: &Vm, source: Source, filename: Ref<Str>) -> Result<Ref<Code>> {
    let request = Request { mode: Mode::Expression, allows_await: true, ..Request::file(filename) };
    parse_and_compile(vm, source, Mode::Module, request)
}

fn parse_and_compile(vm: &Vm, source: Source, mode: Mode, request: Request) -> Result<Ref<Code>> {
    let filename = request.filename.clone();
    with_text(vm, source, &filename, |text| match vm_syntax::parse(text, mode) {
        Ok(tree) => tree_to_code(vm, tree, text, request),
        Err(error) => Err(syntax_error(vm, &error, text, &Lines::new(text), &filename)),
    })
}

/// The names of each scope of some source.
pub fn symbol_tables(vm: &Vm, source: Source, request: &Request) -> Result<Vec<SymbolTable>> {
    with_text(vm, source, &request.filename, |text| {
        let (tables, _scratch) =
            run_compiler(vm, request, |options| vm_compiler::symbol_tables(text, options))?;
        tables.map_err(|error| syntax_error(vm, &error, text, &Lines::new(text), &request.filename))
    })
}

/// Lends `work` the compiler's options, within this interpreter's limits.
fn run_compiler<T>(
    vm: &Vm,
    request: &Request,
    work: impl FnOnce(Options) -> T + Send,
) -> Result<(T, Reservation)> {
    let Request { mode, future_annotations, allows_await, .. } = *request;
    let optimize = request.optimize.unwrap_or_else(|| crate::Options::optimization(vm));
    let allowance = limits::Allowance::new(vm);
    let made = sched::with_stack_budget(vm, |stack_budget| {
        let pay = &|bytes| allowance.spend(bytes);
        work(Options {
            mode,
            future_annotations,
            optimize,
            allows_await,
            stack_budget,
            pay,
            ..Options::default()
        })
    });
    Ok((made, allowance.settle(vm)?))
}

/// Compiles a tree that was parsed from `text`, or that was built. The caller has paid for its size.
pub fn tree_to_code(vm: &Vm, tree: Tree, text: &str, request: Request) -> Result<Ref<Code>> {
    let listed = (!tree.places.is_empty()).then(|| tree.lines(text));
    let lines = LazyCell::new(|| listed.unwrap_or_else(|| Lines::new(text)));
    let (compiled, _scratch) =
        run_compiler(vm, &request, |options| vm_compiler::compile_tree(text, tree, options))?;
    let compiled = compiled.map_err(|error| syntax_error(vm, &error, text, &lines, &request.filename))?;
    let source = request.is_file.then(|| Str::new(vm, text)).transpose()?;
    let origin = Origin { filename: request.filename, source, is_hidden: false };
    if !compiled.warnings.is_empty() {
        warn(vm, &compiled.warnings, text, &lines, &origin)?;
    }
    Code::load(vm, &Arc::new(compiled.code), &origin)
}

fn warn(vm: &Vm, warnings: &[vm_compiler::Error], text: &str, lines: &Lines, origin: &Origin) -> Result<()> {
    for warning in warnings {
        let warned = report::warn_at(
            vm,
            &SYNTAX_WARNING,
            &warning.message,
            origin,
            lines.locate(warning.span.start).0,
        );
        warned.map_err(|error| {
            if error.matches(&SYNTAX_WARNING) {
                let message = warning.message.replace(" Such sequences will not work in the future.", "");
                syntax_error(
                    vm,
                    &vm_compiler::Error::new(warning.span, message),
                    text,
                    lines,
                    &origin.filename,
                )
            } else {
                error
            }
        })?;
    }
    Ok(())
}

/// Source is UTF-8, with or without a byte order mark, unless it declares otherwise.
pub(crate) fn decode_source(vm: &Vm, bytes: &[u8], filename: &Ref<Str>) -> Result<Ref<Str>> {
    let refuse =
        |line: usize, message: String| vm.error_from(&SYNTAX_ERROR, (message, (filename, line, 0, ())));
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        return Err(refuse(1, "the file is encoded as UTF-16; save it as UTF-8".to_owned()));
    }
    let unmarked = bytes.strip_prefix(b"\xEF\xBB\xBF");
    let bytes = unmarked.unwrap_or(bytes);
    let Some(name) = declared_encoding(bytes) else {
        return str::from_utf8(bytes).map_or_else(
            |fault| {
                let (valid, rest) = bytes.split_at(fault.valid_up_to());
                let (line, byte) = (valid.split(|&byte| byte == b'\n').count(), rest[0]);
                let place = format!("in file {filename} on line {line}, but no encoding declared");
                Err(refuse(line, format!("Non-UTF-8 code starting with '\\x{byte:02x}' {place}; see https://peps.python.org/pep-0263/ for details")))
            },
            |text| Str::new(vm, text),
        );
    };
    // Editors add their line-ending style to the name.
    let family =
        ["-unix", "-dos", "-mac"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    match Codec::find(family).filter(|codec| codec.extends_ascii()) {
        Some(codec) if unmarked.is_some() && (codec != Codec::Utf8 || family == "utf8") => {
            Err(refuse(1, format!("encoding problem: {name} with BOM")))
        }
        Some(codec) => codec.decode(vm, bytes, "strict").or_else(|error| match error.exception() {
            Some(cause) => Err(refuse(1, vm.str(cause.as_value())?.to_string())),
            None => Err(error),
        }),
        None => Err(refuse(1, format!("unknown encoding: {name}"))),
    }
}

fn syntax_error(
    vm: &Vm,
    error: &vm_compiler::Error,
    source: &str,
    lines: &Lines,
    filename: &Ref<Str>,
) -> Error {
    let class = match error.kind {
        ErrorKind::Syntax => &SYNTAX_ERROR,
        ErrorKind::Indentation => &INDENTATION_ERROR,
        ErrorKind::Tab => &TAB_ERROR,
        ErrorKind::Recursion => return error!(vm, RECURSION_ERROR, "{}", error.message),
    };
    if let Lines::Listed(_) = lines {
        let ((line, column), (end_line, end_column)) =
            (lines.locate(error.span.start), lines.locate(error.span.end));
        let ends = [end_line, end_column + 1].map(|it| it.into_value(vm));
        let place =
            [filename.into_value(vm), line.into_value(vm), (column + 1).into_value(vm), Ok(Value::NONE)];
        return vm
            .error_from(class, (&*error.message, Tuple::try_collect(vm, place.into_iter().chain(ends))));
    }
    // Offsets count characters, from one.
    let locate = |offset: u32| {
        let (line, column) = lines.locate(offset);
        let text = source[(offset - column) as usize..].split_inclusive('\n').next().unwrap_or_default();
        (line, 1 + text.char_indices().take_while(|&(at, _)| at < column as usize).count(), text)
    };
    let ((line, offset, text), (end_line, end_offset, _)) =
        (locate(error.span.start), locate(error.span.end));
    let is_line_end = error.span.of(source) == "\n";
    let (end_line, end_offset) = match error.end_offset {
        Some(none) => (line, none.into()),
        None if is_line_end => (line, offset as i64 + 1),
        None => (end_line, end_offset as i64),
    };
    // A line with a null in it is shown only that far, and without a caret.
    let (text, offset, end_offset) =
        text.split_once('\0').map_or((text, offset, end_offset), |(before, _)| (before, 0, 0));
    let place: [Result<Value>; 6] = [
        filename.into_value(vm),
        line.into_value(vm),
        offset.into_value(vm),
        if error.omits_line_end { text.trim_end_matches('\n') } else { text }.into_value(vm),
        end_line.into_value(vm),
        end_offset.into_value(vm),
    ];
    let raised = vm.error_from(class, (&*error.message, Tuple::try_collect(vm, place)));
    // The printed report tries keywords in place of the names that resemble them.
    if let (Some(exception), Ok(metadata)) = (raised.exception(), (0, 0, source).into_value(vm)) {
        _ = exception.store_detail(vm, "_metadata", Some(&metadata));
    }
    raised
}
