//! Between classes or functions and the names that stand for them.

use vm_runtime::exceptions::{
    ATTRIBUTE_ERROR, IMPORT_ERROR, KEY_ERROR, MODULE_NOT_FOUND_ERROR, OS_ERROR, VALUE_ERROR,
};
use vm_runtime::{Buf, Error, Ref, Result, Str, Text, Type, Value, Vm, methods, names, raise};

use super::refuse;

/// Modules by their names in Python 2, which protocols below 3 use, and now. The first for a module is written.
const MODULES: &str = "__builtin__:builtins copy_reg:copyreg Queue:queue repr:reprlib thread:_thread \
    ConfigParser:configparser SocketServer:socketserver _abcoll:collections.abc commands:subprocess \
    urlparse:urllib.parse urllib2:urllib.request robotparser:urllib.robotparser httplib:http.client \
    Cookie:http.cookies cookielib:http.cookiejar BaseHTTPServer:http.server SimpleHTTPServer:http.server \
    CGIHTTPServer:http.server HTMLParser:html.parser htmlentitydefs:html.entities xmlrpclib:xmlrpc.client \
    SimpleXMLRPCServer:xmlrpc.server DocXMLRPCServer:xmlrpc.server anydbm:dbm whichdb:dbm dumbdbm:dbm.dumb";

/// The same, for modules that kept their own names too, so that these are only read.
const MERGED_MODULES: &str = "exceptions:builtins cPickle:pickle StringIO:io cStringIO:io UserDict:collections \
    UserList:collections UserString:collections _elementtree:xml.etree.ElementTree";

type Global = (&'static str, &'static str);

/// Single names in Python 2, and now. The first for a name is written.
const GLOBALS: &[(Global, Global)] = &[
    (("__builtin__", "xrange"), ("builtins", "range")),
    (("__builtin__", "unicode"), ("builtins", "str")),
    (("__builtin__", "basestring"), ("builtins", "str")),
    (("__builtin__", "long"), ("builtins", "int")),
    (("__builtin__", "unichr"), ("builtins", "chr")),
    (("__builtin__", "reduce"), ("functools", "reduce")),
    (("__builtin__", "reduce"), ("_functools", "reduce")),
    (("__builtin__", "intern"), ("sys", "intern")),
    (("itertools", "izip"), ("builtins", "zip")),
    (("itertools", "imap"), ("builtins", "map")),
    (("itertools", "ifilter"), ("builtins", "filter")),
    (("itertools", "ifilterfalse"), ("itertools", "filterfalse")),
    (("itertools", "izip_longest"), ("itertools", "zip_longest")),
    (("UserDict", "IterableUserDict"), ("collections", "UserDict")),
    (("UserList", "UserList"), ("collections", "UserList")),
    (("UserString", "UserString"), ("collections", "UserString")),
    (("exceptions", "Exception"), ("builtins", "Exception")),
    (("exceptions", "StandardError"), ("builtins", "Exception")),
    (("whichdb", "whichdb"), ("dbm", "whichdb")),
    (("urllib2", "HTTPError"), ("urllib.error", "HTTPError")),
    (("urllib2", "URLError"), ("urllib.error", "URLError")),
    (("urllib", "quote"), ("urllib.parse", "quote")),
    (("urllib", "quote_plus"), ("urllib.parse", "quote_plus")),
    (("urllib", "unquote"), ("urllib.parse", "unquote")),
    (("urllib", "unquote_plus"), ("urllib.parse", "unquote_plus")),
    (("urllib", "urlencode"), ("urllib.parse", "urlencode")),
    (("urllib", "urlopen"), ("urllib.request", "urlopen")),
];

/// The built-in exceptions that Python 2 had neither as they are nor as a base.
const NEW_EXCEPTIONS: &str = "BaseExceptionGroup ExceptionGroup EncodingWarning PythonFinalizationError \
    RecursionError ResourceWarning StopAsyncIteration BlockingIOError";

/// Where CPython's pickles look for things that we keep in the public module.
const PRIVATE_MODULES: &str = "_asyncio:asyncio _bisect:bisect _blake2:hashlib _bz2:bz2 \
    _decimal:decimal _heapq:heapq _lzma:lzma _pydatetime:datetime _pydecimal:decimal _statistics:statistics \
    _struct:struct _weakrefset:weakref _zoneinfo:zoneinfo pathlib._local:pathlib";

fn pairs(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(' ').filter_map(|pair| pair.split_once(':'))
}

/// What Python 2 called an object.
pub fn old_name<'a>(object: &Value, module: &'a str, name: &'a str) -> (&'a str, &'a str) {
    if let Some(class) = object.downcast::<Type>().filter(|_| module == "builtins")
        && class.is_subtype(&vm_runtime::exceptions::BASE_EXCEPTION)
        && !NEW_EXCEPTIONS.split(' ').any(|new| new == name)
    {
        let family = [&OS_ERROR, &IMPORT_ERROR].into_iter().find(|base| class.is_subtype(base));
        return ("exceptions", family.map_or(name, |base| base.name));
    }
    let old_module = || pairs(MODULES).find(|pair| pair.1 == module).map_or(module, |pair| pair.0);
    GLOBALS.iter().find(|pair| pair.1 == (module, name)).map_or_else(|| (old_module(), name), |pair| pair.0)
}

fn new_name<'a>(module: &'a str, name: &'a str) -> (&'a str, &'a str) {
    let mut modules = pairs(MODULES).chain(pairs(MERGED_MODULES));
    let new_module = modules.find(|pair| pair.0 == module).map_or(module, |pair| pair.1);
    GLOBALS.iter().find(|pair| pair.0 == (module, name)).map_or((new_module, name), |pair| pair.1)
}

pub fn steps(path: &Str) -> impl DoubleEndedIterator<Item = Text<'_>> {
    path.as_bytes().split(|&byte| byte == b'.').map(Text::from_bytes)
}

fn follow(vm: &Vm, holder: Value, path: &Str) -> Result<Value> {
    steps(path)
        .try_fold(holder, |holder, step| vm.charge(1).and_then(|()| vm.get_attr(&holder, &vm.intern(step)?)))
}

fn import(vm: &Vm, module: &str) -> Result<Value> {
    if module.is_empty() {
        raise!(vm, VALUE_ERROR, "Empty module name");
    }
    vm.import(module)
}

/// What a pickle of that protocol means by a name.
pub fn resolve(
    vm: &Vm,
    module: &Ref<Str>,
    name: &Ref<Str>,
    protocol: u8,
    fix_imports: bool,
) -> Result<Value> {
    let (mut module, mut name) = (module.to_utf8(vm)?, name.clone());
    let spelled = name.clone();
    if let Some(old) = spelled.text().as_str().filter(|_| fix_imports && protocol < 3) {
        let new = new_name(module, old);
        (module, name) = (new.0, vm.intern(new.1)?);
    }
    let holder =
        import(vm, module).or_else(|error| match pairs(PRIVATE_MODULES).find(|pair| pair.0 == module) {
            Some((_, public)) if error.matches(&MODULE_NOT_FOUND_ERROR) => vm.import(public),
            _ => Err(error),
        })?;
    if protocol < 4 || !name.as_bytes().contains(&b'.') {
        return vm.get_attr(&holder, &vm.intern_str(&name)?);
    }
    match follow(vm, holder, &name) {
        Err(error) if error.matches(&ATTRIBUTE_ERROR) => {
            let message =
                format_args!("Can't resolve path {} on module '{module}'", vm.repr(name.as_value())?);
            Err(caused(vm, vm.error(&ATTRIBUTE_ERROR, message), error))
        }
        found => found,
    }
}

/// `error`, as if it were raised while `context` was being handled.
pub fn caused(vm: &Vm, error: Error, context: Error) -> Error {
    let context = context.into_exception(vm);
    let noted =
        error.exception().map(|it| vm.set_attr(it.as_value(), &names::__context__, context.as_value()));
    noted.and_then(Result::err).unwrap_or(error)
}

/// The first module that holds the object under that name.
fn search_modules(vm: &Vm, object: &Value, name: &Str) -> Result<Value> {
    for (candidate, module) in Buf::collect(vm, vm.modules()?.items())? {
        if candidate.downcast::<Str>().is_some_and(|it| it.text() != "__main__" && it.text() != "__mp_main__")
        {
            match follow(vm, module, name) {
                Ok(found) if found.is(object) => return Ok(candidate),
                Err(error) if !error.matches(&ATTRIBUTE_ERROR) => return Err(error),
                _ => {}
            }
        }
    }
    Ok(names::__main__.to_value())
}

pub struct Names;

#[methods(FUNCTIONS for "_pickle")]
impl Names {
    /// The name of the module in which `name` leads to `obj`.
    #[signature("(obj, name)")]
    pub fn whichmodule(vm: &Vm, object: &Value, name: &Ref<Str>) -> Result<Ref<Str>> {
        if steps(name).any(|step| step == "<locals>") {
            refuse!(vm, "Can't pickle local object {}", vm.repr(object)?);
        }
        let declared = vm.try_get_attr(object, &names::__module__)?.filter(|it| !it.is_none());
        let home = match declared.map_or_else(|| search_modules(vm, object, name), Ok)?.into_ref::<Str>() {
            Ok(home) => home,
            Err(other) => raise!(vm, TYPE_ERROR, "module name must be a string, not {}", other.type_name()),
        };
        let failure = |why: std::fmt::Arguments| -> Result<Ref<Str>> {
            refuse!(vm, "Can't pickle {}: {why}", vm.repr(object)?)
        };
        let module = match home.to_utf8(vm).and_then(|home| import(vm, home)) {
            Err(error) if [&IMPORT_ERROR, &VALUE_ERROR, &KEY_ERROR].iter().any(|it| error.matches(it)) => {
                let cause = error.into_exception(vm);
                return failure(format_args!("{}", vm.str(cause.as_value())?))
                    .map_err(|it| caused(vm, it, cause.into()));
            }
            module => module?,
        };
        match follow(vm, module, name) {
            Ok(found) if found.is(object) => Ok(home),
            Ok(_) => failure(format_args!("it's not the same object as {home}.{name}")),
            Err(error) if error.matches(&ATTRIBUTE_ERROR) => {
                failure(format_args!("it's not found as {home}.{name}")).map_err(|it| caused(vm, it, error))
            }
            Err(error) => Err(error),
        }
    }
}
