//! What `python` takes from its command line.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::{Buf, Dict, IntoValue, Named, Payload, Result, Trace, Value, Vm, builtin_type, codecs};

/// What `python` takes from its command line. Scripts see it in `sys`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `sys.executable`: a program that takes `python`'s command line.
    pub executable: OsString,
    /// `sys.orig_argv`.
    pub command_line: Vec<OsString>,
    /// The letters of the flags, each as often as it was given. `P` keeps the script's folder out of `sys.path`.
    pub letters: String,
    /// The values of `-W`, which are filters for warnings.
    pub warning_filters: Vec<String>,
    /// The values of `-X`.
    pub extensions: Vec<String>,
    /// The folder of the virtual environment, which is `sys.prefix`. Its packages can be imported.
    pub environment: Option<PathBuf>,
    /// `sys._base_executable`: the program that `executable` is a link to, or a copy of.
    pub base_executable: OsString,
    /// Seeds the hashes of strings, as `PYTHONHASHSEED` does.
    pub hash_seed: Option<u32>,
    /// The encoding of the standard streams, if not UTF-8.
    pub stream_encoding: Option<String>,
    /// The error handler of standard input and output, if not `strict`.
    pub stream_errors: Option<String>,
    /// Whether standard input is a terminal at which `input` lets the user edit the line.
    pub edits_lines: bool,
}

/// Nothing is installed anywhere, so this is only the language's documented default.
pub(crate) const BASE_PREFIX: &str = "/usr/local";

builtin_type! {
    KEPT: Kept = "sys.options";
}

#[derive(Trace)]
struct Kept(#[untraced] Options);

impl Payload for Kept {
    const NAME: &'static str = "sys.options";
}

pub(crate) fn read<T>(vm: &Vm, look: impl FnOnce(&Options) -> T) -> T {
    match vm.existing_state::<Kept>() {
        Some(kept) => look(&(*kept).0),
        None => look(&Options::default()),
    }
}

impl Options {
    #[doc(hidden)]
    pub fn keep(self, vm: &Vm) -> Result<()> {
        vm.state(|| vm.alloc(&KEPT, Kept(self))).map(drop)
    }

    /// Does what the options ask for before any script runs, once `sys.path` is set.
    #[doc(hidden)]
    pub fn apply(vm: &Vm) -> Result<()> {
        let Some(kept) = vm.existing_state::<Kept>() else { return Ok(()) };
        let options = &kept.0;
        if options.letters.contains('O') {
            vm.builtins()?.set_str(vm, "__debug__", false)?;
        }
        if !options.command_line.is_empty() && !options.letters.contains('S') {
            crate::builtins::notices::add(vm)?;
        }
        if options.edits_lines {
            crate::io::terminal::watch(vm)?;
        }
        if let Some(digits) = options.extension("int_max_str_digits") {
            crate::types::numbers::int::set_max_str_digits(vm, digits.parse().unwrap_or(-1))?;
        }
        if let Some(encoding) = &options.stream_encoding {
            let encoding =
                vm.attr(&vm.call_method(&vm.import("codecs")?, "lookup", [&text(vm, encoding)?])?, "name")?;
            let names = [vm.intern("encoding")?.into(), vm.intern("errors")?.into()];
            for name in ["stdin", "stdout", "stderr"] {
                let stream = vm.attr(&vm.import("sys")?, name)?;
                let values = [encoding.clone(), vm.attr(&stream, "errors")?];
                vm.call_with(&vm.attr(&stream, "reconfigure")?, Named::new(&values, &names).args())?;
            }
        }
        if options.environment.is_some() && !options.letters.contains('S') {
            vm.call_method(&vm.import("site")?, "main", [])?;
        }
        // It reads them as it loads.
        if options.warning_filters.is_empty() { Ok(()) } else { vm.import("warnings").map(drop) }
    }

    /// The value of the last `-X` option with this name, which is empty if it has none.
    pub fn extension(&self, name: &str) -> Option<&str> {
        let parts = self.extensions.iter().rev().map(|it| it.split_once('=').unwrap_or((it, "")));
        parts.into_iter().find(|(given, _)| *given == name).map(|(_, value)| value)
    }

    /// How often a flag was given.
    #[doc(hidden)]
    pub fn count(vm: &Vm, letter: char) -> usize {
        read(vm, |options| options.letters.matches(letter).count())
    }

    /// 1 for `-O`, and 2 for `-OO`.
    pub(crate) fn optimization(vm: &Vm) -> u8 {
        Self::count(vm, 'O').min(2) as u8
    }

    /// Whether there is a command line, and standard input is to be run although no `-` there asks for it.
    #[doc(hidden)]
    pub fn implies_input(vm: &Vm) -> bool {
        read(vm, |it| !it.command_line.is_empty() && it.command_line.iter().all(|word| word != "-"))
    }

    #[doc(hidden)]
    pub fn has_command_line(vm: &Vm) -> bool {
        read(vm, |options| !options.command_line.is_empty())
    }
}

fn text(vm: &Vm, word: impl AsRef<OsStr>) -> Result<Value> {
    codecs::decode(vm, word.as_ref().as_encoded_bytes(), None, Some("surrogateescape")).into_value(vm)
}

fn list(vm: &Vm, words: &[impl AsRef<OsStr>]) -> Result<Value> {
    Buf::try_collect(vm, words.iter().map(|word| text(vm, word))).into_value(vm)
}

pub(super) fn executable(vm: &Vm) -> Result<Value> {
    read(vm, |options| text(vm, &options.executable))
}

pub(super) fn base_executable(vm: &Vm) -> Result<Value> {
    read(vm, |it| text(vm, if it.base_executable.is_empty() { &it.executable } else { &it.base_executable }))
}

pub(super) fn prefix(vm: &Vm) -> Result<Value> {
    read(vm, |options| text(vm, options.environment.as_deref().unwrap_or(BASE_PREFIX.as_ref())))
}

pub(super) fn cache_prefix(vm: &Vm) -> Result<Value> {
    read(vm, |options| options.extension("pycache_prefix").filter(|it| !it.is_empty()).into_value(vm))
}

pub(super) fn command_line(vm: &Vm) -> Result<Value> {
    read(vm, |options| list(vm, &options.command_line))
}

pub(super) fn warning_filters(vm: &Vm) -> Result<Value> {
    read(vm, |options| list(vm, &options.warning_filters))
}

pub(super) fn extensions(vm: &Vm) -> Result<Value> {
    let all = Dict::new(vm)?;
    read(vm, |options| {
        options.extensions.iter().try_for_each(|extension| match extension.split_once('=') {
            Some((name, value)) => all.set_str(vm, name, value),
            None => all.set_str(vm, extension, true),
        })
    })?;
    Ok(all.into())
}
