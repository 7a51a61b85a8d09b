//! The attributes of `sys` that describe the interpreter. Each is made when it is first read.

use vm_syntax::SortCompactly;

use super::options::{self, Options};
use crate::types::containers::set::FROZENSET;
use crate::types::numbers::int;
use crate::types::support::module::native_module_names;
use crate::{
    Args, Buf, Builtin, IntoValue, Ref, Result, Tuple, Type, Value, Vm, methods, raise, struct_sequence,
};

struct_sequence! {
    /// The version of the language.
    version_info = "sys.version_info" [major minor micro releaselevel serial], members(VERSION_NEW);
    /// The limits and precision of `float`.
    float_info = "sys.float_info"
        [max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds], members(FLOAT_NEW);
    /// How `int` is stored, and the limits on converting it to and from text.
    int_info = "sys.int_info"
        [bits_per_digit sizeof_digit default_max_str_digits str_digits_check_threshold], members(INT_NEW);
    /// The constants of hashing.
    hash_info = "sys.hash_info" [width modulus inf nan imag algorithm hash_bits seed_bits cutoff], members(HASH_NEW);
    /// How threads are implemented.
    thread_info = "sys.thread_info" [name lock version], members(THREAD_NEW);
    /// The settings that CPython takes from its command line.
    flags = "sys.flags" [
        debug inspect interactive optimize dont_write_bytecode no_user_site no_site ignore_environment verbose
        bytes_warning quiet hash_randomization isolated dev_mode utf8_mode warn_default_encoding safe_path
        int_max_str_digits
    ], members(FLAGS_NEW, UNLISTED_FLAGS);
}

use {flags::TYPE as FLAGS, float_info::TYPE as FLOAT, hash_info::TYPE as HASH};
use {int_info::TYPE as INT, thread_info::TYPE as THREAD, version_info::TYPE as VERSION};

struct Unique;

#[methods(VERSION_NEW for VERSION, FLOAT_NEW for FLOAT, INT_NEW for INT, HASH_NEW for HASH, FLAGS_NEW for FLAGS, THREAD_NEW for THREAD)]
impl Unique {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot create '{class}' instances")
    }
}

struct UnlistedFlags;

#[methods(UNLISTED_FLAGS for FLAGS)]
impl UnlistedFlags {
    #[getter]
    #[name("context_aware_warnings")]
    #[name("thread_inherit_context")]
    fn off(_this: &Value) -> i64 {
        0
    }
}

macro_rules! record {
    ($vm:ident, $class:ident: $($item:expr),+) => {
        record($vm, &$class, &[$($item.into_value($vm)?),+])
    };
}

fn record(vm: &Vm, class: &'static Builtin, items: &[Value]) -> Result<Value> {
    Tuple::instance(vm, class, items).map(Into::into)
}

const HEX_VERSION: i64 = 0x030E_00F0;

fn version(vm: &Vm) -> Result<Value> {
    record!(vm, VERSION: 3, 14, 0, "final", 0)
}

fn implementation(vm: &Vm) -> Result<Value> {
    let fields = (
        ("name", "vm"),
        ("cache_tag", crate::import::CACHE_TAG),
        ("version", version(vm)?),
        ("hexversion", HEX_VERSION),
    );
    vm.call_method(&vm.import("types")?, "SimpleNamespace", [&fields.into_value(vm)?])
}

fn sorted_names(vm: &Vm, names: impl Iterator<Item = &'static str>) -> Result<Value> {
    let mut names: Vec<_> = names.collect();
    names.sort_compactly_by(Ord::cmp);
    Tuple::new(vm, Buf::try_collect(vm, names.into_iter().map(|name| name.into_value(vm)))?).map(Into::into)
}

fn library_names(vm: &Vm) -> Result<Value> {
    let frozen = vm.config.frozen_modules.iter().map(|module| module.name).filter(|name| !name.contains('.'));
    vm.call(FROZENSET.as_value(), [&sorted_names(vm, native_module_names(vm).chain(frozen))?])
}

fn platform() -> &'static str {
    match std::env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    }
}

fn flags(vm: &Vm) -> Result<Value> {
    let [debug, prompt, optimize, verbose, bytes_warning, quiet] =
        ['d', 'i', 'O', 'v', 'b', 'q'].map(|letter| Options::count(vm, letter));
    let [no_user_site, no_site, no_environment, isolated, safe_path] =
        ['s', 'S', 'E', 'I', 'P'].map(|letter| Options::count(vm, letter).min(1));
    let dev_mode = options::read(vm, |it| it.extension("dev").is_some());
    let digits = options::read(vm, |it| it.extension("int_max_str_digits")?.parse().ok());
    let (no_cache, is_random) = (!vm.caches_imports.get(), options::read(vm, |it| it.hash_seed != Some(0)));
    record!(vm, FLAGS: debug, prompt, prompt, optimize, i32::from(no_cache), no_user_site, no_site, no_environment,
        verbose, bytes_warning, quiet, i32::from(is_random), isolated, dev_mode, 1, 0,
        safe_path > 0, digits.unwrap_or(int::DEFAULT_MAX_STR_DIGITS))
}

/// What a function of `importlib.machinery` gives.
fn standard(vm: &Vm, function: &str) -> Result<Value> {
    vm.call_method(&vm.import("importlib.machinery")?, function, [])
}

type Make = fn(&Vm) -> Result<Value>;

pub(super) static FACTS: &[(&str, Make)] = &[
    ("_xoptions", options::extensions),
    ("abiflags", |vm| "".into_value(vm)),
    ("_framework", |vm| "".into_value(vm)),
    ("api_version", |vm| 1013.into_value(vm)),
    ("base_exec_prefix", |vm| options::BASE_PREFIX.into_value(vm)),
    ("base_prefix", |vm| options::BASE_PREFIX.into_value(vm)),
    ("exec_prefix", options::prefix),
    ("prefix", options::prefix),
    ("platlibdir", |vm| "lib".into_value(vm)),
    ("pycache_prefix", options::cache_prefix),
    ("orig_argv", options::command_line),
    ("thread_info", |vm| record!(vm, THREAD: "green", (), ())),
    ("builtin_module_names", |vm| sorted_names(vm, native_module_names(vm))),
    ("byteorder", |vm| if cfg!(target_endian = "big") { "big" } else { "little" }.into_value(vm)),
    ("dont_write_bytecode", |vm| Ok((!vm.caches_imports.get()).into())),
    ("executable", options::executable),
    ("_base_executable", options::base_executable),
    ("meta_path", |vm| standard(vm, "_standard_finders")),
    ("path_hooks", |vm| standard(vm, "_standard_hooks")),
    ("path_importer_cache", |vm| crate::Dict::new(vm).into_value(vm)),
    ("flags", flags),
    ("float_info", |vm| {
        record!(vm, FLOAT: f64::MAX, f64::MAX_EXP, f64::MAX_10_EXP, f64::MIN_POSITIVE, f64::MIN_EXP,
            f64::MIN_10_EXP, f64::DIGITS, f64::MANTISSA_DIGITS, f64::EPSILON, f64::RADIX, 1)
    }),
    ("float_repr_style", |vm| "short".into_value(vm)),
    ("hash_info", |vm| record!(vm, HASH: 64, i64::MAX >> 2, 314_159, 0, 1_000_003, "foldhash", 64, 64, 0)),
    ("hexversion", |vm| HEX_VERSION.into_value(vm)),
    ("implementation", implementation),
    ("int_info", |vm| record!(vm, INT: 64, 8, int::DEFAULT_MAX_STR_DIGITS, 640)),
    ("monitoring", |vm| crate::tracing::MONITORING.instantiate(vm).map(Into::into)),
    ("platform", |vm| platform().into_value(vm)),
    ("stdlib_module_names", library_names),
    ("version", |vm| concat!("3.14.0 (vm ", env!("CARGO_PKG_VERSION"), ")").into_value(vm)),
    ("version_info", version),
    ("warnoptions", options::warning_filters),
];
