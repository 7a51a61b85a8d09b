//! `_syntax`: the parser, the compiler and the unparser, as `ast` and `symtable` need them.

mod building;
mod reading;

use vm_runtime::compile::{self, Request, Source};
use vm_runtime::{
    Buf, BytesLike, Dict, IntoValue, Mode, NativeModule, Ref, Result, Str, Value, Vm, methods, raise,
};

use self::reading::Reader;

pub static MODULE: NativeModule = NativeModule {
    name: "_syntax",
    doc: "The parser, the compiler and the unparser, as `ast` and `symtable` need them.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// The classes of the operators, in the order of their enums.
const BINARY: [&str; 13] = [
    "Add", "Sub", "Mult", "MatMult", "Div", "FloorDiv", "Mod", "Pow", "LShift", "RShift", "BitAnd", "BitOr",
    "BitXor",
];
const UNARY: [&str; 3] = ["USub", "UAdd", "Invert"];
const ORDER: [&str; 6] = ["Lt", "LtE", "Eq", "NotEq", "Gt", "GtE"];

/// The names of the attributes that say where a node is.
type Place = [Ref<Str>; 4];

fn place_names(vm: &Vm) -> Result<Place> {
    Ok([
        vm.intern("lineno")?,
        vm.intern("col_offset")?,
        vm.intern("end_lineno")?,
        vm.intern("end_col_offset")?,
    ])
}

fn request(vm: &Vm, filename: &Ref<Str>, mode: &str) -> Result<Request> {
    let mode = match mode {
        "exec" => Mode::Module,
        "eval" => Mode::Expression,
        "single" => Mode::Interactive,
        _ => raise!(vm, VALUE_ERROR, "compile() mode must be 'exec', 'eval' or 'single'"),
    };
    Ok(Request::new(filename.clone(), mode))
}

fn with_source<T>(vm: &Vm, source: &Value, work: impl FnOnce(Source) -> Result<T>) -> Result<T> {
    let bytes = BytesLike::of(vm, source)?.map(|data| data.to_bytes(vm)).transpose()?;
    work(match (source.downcast::<Str>(), &bytes) {
        (Some(text), _) => Source::Text(text.to_utf8(vm)?),
        (_, Some(bytes)) => Source::Bytes(bytes),
        _ => raise!(vm, TYPE_ERROR, "compile() arg 1 must be a string, bytes or AST object"),
    })
}

struct Functions;

#[methods(FUNCTIONS for "_syntax")]
impl Functions {
    /// The tree of `source`, made from `classes`.
    fn parse(vm: &Vm, source: &Value, filename: &Ref<Str>, mode: &str, classes: &Dict) -> Result<Value> {
        let request = request(vm, filename, mode)?;
        with_source(vm, source, |source| {
            compile::parse(vm, source, &request, |tree, text| {
                building::build(vm, classes, tree, text, request.mode)
            })
        })
    }

    /// The code of a tree, which is checked first.
    #[expect(clippy::too_many_arguments, reason = "they are those of `compile`")]
    fn compile(
        vm: &Vm,
        tree: &Value,
        filename: &Ref<Str>,
        mode: &str,
        classes: &Dict,
        future_annotations: bool,
        optimize: i64,
        allows_await: bool,
    ) -> Result<Value> {
        let optimize = optimize.try_into().ok();
        let request = Request { future_annotations, optimize, allows_await, ..request(vm, filename, mode)? };
        Reader::new(vm, classes, Some(filename))?.compile(tree, request)
    }

    /// The source of any node, or of a list of statements.
    fn unparse(vm: &Vm, node: &Value, classes: &Dict) -> Result<String> {
        Reader::new(vm, classes, None)?.unparse(node)
    }

    /// For each scope of `source`: its name, its kind, its line, the index of its parent, and its symbols.
    fn scopes(vm: &Vm, source: &Value, filename: &Ref<Str>, mode: &str) -> Result<Buf<Value>> {
        let request = request(vm, filename, mode)?;
        let tables = with_source(vm, source, |source| compile::symbol_tables(vm, source, &request))?;
        let describe = |table: &compile::SymbolTable| {
            let symbols = Dict::new(vm)?;
            table.symbols.iter().try_for_each(|(name, facts)| symbols.set_str(vm, name, facts.join(" ")))?;
            (table.name.as_deref(), table.kind, table.line, table.parent, symbols).into_value(vm)
        };
        Buf::try_collect(vm, tables.iter().map(describe))
    }
}
