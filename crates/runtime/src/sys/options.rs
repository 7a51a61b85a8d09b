//! What `python` takes from its command line.

use std::ffi::{OsStr, OsString};

use crate::{Buf, Dict, IntoValue, Payload, Ref, Result, Trace, Value, Vm, builtin_type, codecs};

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
}

builtin_type! {
    KEPT: Kept = "sys.options";
}

#[derive(Trace)]
struct Kept(#[untraced] Options);

impl Payload for Kept {
    const NAME: &'static str = "sys.options";
}

fn read<T>(vm: &Vm, look: impl FnOnce(&Options) -> T) -> T {
    let kept: Option<Ref<Kept>> = vm.existing_state();
    look(kept.as_deref().map_or(&Options::default(), |kept| &kept.0))
}

impl Options {
    #[doc(hidden)]
    pub fn apply(self, vm: &Vm) -> Result<()> {
        let has_filters = !self.warning_filters.is_empty();
        vm.state(|| vm.alloc(&KEPT, Kept(self)))?;
        // It reads them as it loads.
        if has_filters { vm.import("warnings").map(drop) } else { Ok(()) }
    }

    /// How often a flag was given.
    #[doc(hidden)]
    pub fn count(vm: &Vm, letter: char) -> usize {
        read(vm, |options| options.letters.matches(letter).count())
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
