//! `copyright`, `credits` and `license`, which a program started from a command line has.

use crate::{Payload, Result, Str, Trace, Vm, builtin_type, io, methods, names};

builtin_type! {
    /// Text that shows itself at the prompt.
    NOTICE: Notice = "notice", members(METHODS);
}

#[derive(Trace)]
struct Notice(#[untraced] &'static str);

impl Payload for Notice {
    const NAME: &'static str = "notice";
}

#[methods(METHODS for NOTICE)]
impl Notice {
    fn __repr__(&self) -> &'static str {
        self.0
    }

    fn __call__(&self, vm: &Vm) -> Result<()> {
        let stream = vm.sys_attribute(&names::stdout)?.unwrap_or_default();
        io::write_text(vm, &stream, &Str::new(vm, &*format!("{}\n", self.0))?)
    }
}

pub(crate) fn add(vm: &Vm) -> Result<()> {
    let notices = [
        ("copyright", "vm belongs to its authors."),
        (
            "credits",
            "vm is an independent implementation of Python, the language of the Python Software Foundation.",
        ),
        ("license", "The terms for vm are those that came with its source."),
    ];
    notices
        .into_iter()
        .try_for_each(|(name, text)| vm.builtins()?.set_str(vm, name, vm.alloc(&NOTICE, Notice(text))))
}
