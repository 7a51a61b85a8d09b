//! The attributes that particular exception classes add, and the constructors that fill them in.

use super::Exception;
use super::hierarchy::{
    ATTRIBUTE_ERROR, IMPORT_ERROR, KEY_ERROR, NAME_ERROR, STOP_ITERATION, SYNTAX_ERROR, SYSTEM_EXIT,
};
use crate::types::numbers::int::INT;
use crate::{
    Args, Builtin, Dict, Keywords, Member, Native, NativeFn, Owner, Parameters, Ref, Result, Role, Str,
    StrBuilder, Text, Tuple, Value, Vm, methods, names, raise,
};

/// Declares tables of attributes that hold any value and read as `None` while unset.
macro_rules! attributes {
    ($($table:ident for $class:ident: $($name:literal)*;)*) => {$(
        pub static $table: [$crate::Member; [$($name),*].len()] =
            [$($crate::types::support::exception::details::attribute(&$class, $name)),*];
    )*};
}
pub(super) use attributes;

attributes! {
    STOP_ITERATION_ATTRIBUTES for STOP_ITERATION: "value";
    SYSTEM_EXIT_ATTRIBUTES for SYSTEM_EXIT: "code";
    IMPORT_ATTRIBUTES for IMPORT_ERROR: "msg" "name" "path" "name_from";
    ATTRIBUTE_ATTRIBUTES for ATTRIBUTE_ERROR: "name" "obj";
    NAME_ATTRIBUTES for NAME_ERROR: "name";
    SYNTAX_ATTRIBUTES for SYNTAX_ERROR:
        "msg" "filename" "lineno" "offset" "text" "end_lineno" "end_offset" "print_file_and_line" "_metadata";
}

pub(super) const fn attribute(class: &'static Builtin, name: &'static str) -> Member {
    const READ: NativeFn = |vm, native, args| {
        Ok(native.receiver::<&Exception>(vm, args)?.0.detail_named(native.name).unwrap_or_default())
    };
    const WRITE: NativeFn = |vm, native, args| {
        let (exception, value) = native.receiver::<&Exception>(vm, args)?;
        exception.store_detail(vm, native.name, value.values().first()).map(|()| Value::NONE)
    };
    Native::member(
        Owner::Type(class),
        name,
        Role::Property(Some(WRITE)),
        READ,
        &Parameters::UNDECLARED,
        "",
        crate::Shortcut::None,
    )
}

struct StopIteration;

#[methods(STOP_ITERATION_METHODS for STOP_ITERATION)]
impl StopIteration {
    fn __init__(this: &Ref<Exception>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        this.initialize(vm, args, keywords)?;
        match args.first() {
            Some(value) => this.set_detail(vm, &names::value, value.clone()),
            None => this.store_detail(vm, "value", None),
        }
    }
}

struct SystemExit;

#[methods(SYSTEM_EXIT_METHODS for SYSTEM_EXIT)]
impl SystemExit {
    fn __init__(this: &Ref<Exception>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        this.initialize(vm, args, keywords)?;
        match args {
            [] => Ok(()),
            [code] => this.store_detail(vm, "code", Some(code)),
            _ => this.store_detail(vm, "code", Some(this.arguments().as_value())),
        }
    }
}

struct KeyError;

#[methods(KEY_METHODS for KEY_ERROR)]
impl KeyError {
    /// A lone argument is the missing key, so it is shown as code would spell it.
    fn __str__(this: &Exception, vm: &Vm) -> Result<Ref<Str>> {
        if let [key] = &this.arguments()[..] { vm.repr(key) } else { this.__str__(vm) }
    }
}

/// What an `__init__` does whose keywords are the names of its details.
fn initialize_with(vm: &Vm, this: &Exception, class: &Builtin, args: Args, details: &[&str]) -> Result<()> {
    this.store_arguments(vm, args.positional())?;
    this.store_details(vm, details, [])?;
    args.keywords().iter().try_for_each(|(name, value)| match details.iter().find(|it| name.text() == **it) {
        Some(name) => this.store_detail(vm, name, Some(value)),
        None => raise!(vm, TYPE_ERROR, "{}() got an unexpected keyword argument '{name}'", class.name),
    })
}

struct ImportError;

const IMPORT_KEYWORDS: &[&str] = &["name", "path", "name_from"];

#[methods(IMPORT_METHODS for IMPORT_ERROR)]
impl ImportError {
    fn __init__(this: &Exception, vm: &Vm, args: Args) -> Result<()> {
        initialize_with(vm, this, &IMPORT_ERROR, args, IMPORT_KEYWORDS)?;
        this.store_detail(vm, "msg", if let [message] = args.positional() { Some(message) } else { None })
    }

    fn __str__(this: &Exception, vm: &Vm) -> Result<Ref<Str>> {
        let message = this.detail_named("msg").and_then(|message| message.downcast_exact().cloned());
        message.map_or_else(|| this.__str__(vm), Ok)
    }

    fn __reduce__(this: &Ref<Exception>, vm: &Vm) -> Result<Value> {
        this.reduction(vm, this.arguments(), this.state(vm, IMPORT_KEYWORDS)?)
    }
}

struct AttributeError;

#[methods(ATTRIBUTE_METHODS for ATTRIBUTE_ERROR)]
impl AttributeError {
    fn __init__(this: &Exception, vm: &Vm, args: Args) -> Result<()> {
        initialize_with(vm, this, &ATTRIBUTE_ERROR, args, &["name", "obj"])
    }

    /// Leaves out `obj`, which often cannot be pickled.
    fn __getstate__(this: &Ref<Exception>, vm: &Vm) -> Result<Ref<Dict>> {
        let state = this.state(vm, &["name"])?;
        state.set_str(vm, "args", this.arguments()).map(|()| state)
    }

    fn __reduce__(this: &Ref<Exception>, vm: &Vm) -> Result<Value> {
        this.reduction(vm, this.arguments(), Self::__getstate__(this, vm)?)
    }
}

struct NameError;

#[methods(NAME_METHODS for NAME_ERROR)]
impl NameError {
    fn __init__(this: &Exception, vm: &Vm, args: Args) -> Result<()> {
        initialize_with(vm, this, &NAME_ERROR, args, &["name"])
    }
}

struct SyntaxError;

#[methods(SYNTAX_METHODS for SYNTAX_ERROR)]
impl SyntaxError {
    fn __init__(this: &Ref<Exception>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        this.initialize(vm, args, keywords)?;
        args.first().map_or(Ok(()), |message| this.store_detail(vm, "msg", Some(message)))?;
        let [_, location] = args else { return Ok(()) };
        let location = Tuple::from_iterable(vm, location)?;
        match location.len() {
            len @ ..=3 => raise!(vm, TYPE_ERROR, "function takes at least 4 arguments ({len} given)"),
            len @ 8.. => raise!(vm, TYPE_ERROR, "function takes at most 7 arguments ({len} given)"),
            5 => raise!(vm, TYPE_ERROR, "end_offset must be provided when end_lineno is provided"),
            _ => {}
        }
        let names = ["filename", "lineno", "offset", "text", "end_lineno", "end_offset", "_metadata"];
        this.store_details(vm, &names, location.iter().map(Some))
    }

    fn __str__(this: &Exception, vm: &Vm) -> Result<Ref<Str>> {
        let path = this.detail_named("filename").and_then(|path| path.into_ref::<Str>().ok());
        let line = this.detail_named("lineno").filter(|line| line.is_exactly(&INT));
        let message = vm.str(&this.detail_named("msg").unwrap_or_default())?;
        if path.is_none() && line.is_none() {
            return Ok(message);
        }
        let mut text = StrBuilder::new(vm);
        text.push(&message)?;
        text.push(" (")?;
        if let Some(path) = &path {
            let file = path.as_bytes().rsplit(|&byte| std::path::is_separator(byte.into())).next();
            text.push(Text::from_bytes(file.unwrap_or_default()))?;
            text.push(if line.is_some() { ", " } else { "" })?;
        }
        if let Some(line) = line {
            write!(text, "line {}", line.as_i64().unwrap_or(-1))?;
        }
        text.push(")")?;
        text.finish()
    }
}
