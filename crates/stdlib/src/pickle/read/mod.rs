//! `Unpickler`, `load` and `loads`.

pub mod extensible;
mod input;
mod literals;
mod machine;
mod objects;

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Args, Field, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type, methods, raise,
};

use super::memo::{Objects, PROXY, Proxy};
use super::{names, reject};
use input::Input;
use machine::Machine;

builtin_type! {
    /// Reads pickles from a binary file. A pickle can run any code, so read only those you trust.
    UNPICKLER: Unpickler = "_pickle.Unpickler", flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS, LOADING);
}

#[derive(Default, Trace)]
pub struct Unpickler {
    file: Field,
    /// An iterator over the buffers that travelled outside the pickle.
    buffers: Field,
    /// How to decode the strings of Python 2.
    encoding: Field,
    errors: Field,
    fix_imports: Cell<bool>,
    /// That of the pickle which is being read.
    protocol: Cell<u8>,
    pub(super) memo: RefCell<Objects>,
    /// Only an extensible unpickler stops between opcodes.
    suspended: RefCell<extensible::Suspended>,
}

impl Payload for Unpickler {
    const NAME: &'static str = "_pickle.Unpickler";
}

type Name<'a> = Option<&'a Ref<Str>>;

impl Unpickler {
    fn configure(
        &self,
        vm: &Vm,
        fix_imports: bool,
        encoding: Name,
        errors: Name,
        buffers: Option<&Value>,
    ) -> Result<()> {
        self.buffers.replace(buffers.map(|buffers| vm.iter(buffers)).transpose()?);
        self.encoding.replace(encoding.map(Ref::to_value));
        self.errors.replace(errors.map(Ref::to_value));
        self.fix_imports.set(fix_imports);
        Ok(())
    }
}

#[methods(LOADING for UNPICKLER)]
impl Unpickler {
    /// Reads the next pickle.
    fn load(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        Machine::new(vm, this, Some(this.as_value()), Input::of_file(vm, file_of(vm, this)?)?).run()
    }
}

fn file_of(vm: &Vm, this: &Ref<Unpickler>) -> Result<Value> {
    let Some(file) = this.file.get() else {
        reject!(vm, "Unpickler.__init__() was not called by {}.__init__()", this.as_value().type_name());
    };
    Ok(file)
}

#[methods(METHODS for UNPICKLER, SHARED for extensible::EXTENSIBLE)]
impl Unpickler {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, file, *, fix_imports=True, encoding=..., errors=..., buffers=None)")]
    fn __init__(
        &self,
        vm: &Vm,
        file: &Value,
        fix_imports: bool,
        encoding: Option<&Ref<Str>>,
        errors: Option<&Ref<Str>>,
        buffers: Option<&Value>,
    ) -> Result<()> {
        if vm.try_attr(file, "read")?.zip(vm.try_attr(file, "readline")?).is_none() {
            raise!(vm, TYPE_ERROR, "file must have 'read' and 'readline' attributes");
        }
        self.file.set(file.clone());
        self.memo.take();
        self.configure(vm, fix_imports, encoding, errors, buffers)
    }

    /// Resolves a name. Override this to restrict what a pickle can reach.
    fn find_class(&self, vm: &Vm, module: &Ref<Str>, name: &Ref<Str>) -> Result<Value> {
        names::resolve(vm, module, name, self.protocol.get(), self.fix_imports.get())
    }

    /// Override this to fetch an object that is stored elsewhere.
    fn persistent_load(&self, vm: &Vm, _key: &Value) -> Result<Value> {
        reject!(
            vm,
            "A load persistent id instruction was encountered, but no persistent_load function was specified."
        )
    }

    #[getter]
    fn memo(this: &Value, vm: &Vm) -> Result<Ref<Proxy>> {
        vm.alloc(&PROXY, Proxy(this.clone()))
    }

    #[setter]
    fn set_memo(&self, vm: &Vm, memo: &Value) -> Result<()> {
        Objects::from_attribute(vm, memo).map(|memo| drop(self.memo.replace(memo)))
    }
}

struct Functions;

#[methods(FUNCTIONS for "_pickle")]
impl Functions {
    /// Reads an object from a binary file.
    #[signature("(file, *, fix_imports=True, encoding=..., errors=..., buffers=None)")]
    fn load(
        vm: &Vm,
        file: &Value,
        fix_imports: bool,
        encoding: Option<&Ref<Str>>,
        errors: Option<&Ref<Str>>,
        buffers: Option<&Value>,
    ) -> Result<Value> {
        let unpickler = Unpickler::default();
        unpickler.__init__(vm, file, fix_imports, encoding, errors, buffers)?;
        Machine::new(vm, &unpickler, None, Input::of_file(vm, file.clone())?).run()
    }

    /// The object that a pickle holds.
    #[signature("(data, /, *, fix_imports=True, encoding=..., errors=..., buffers=None)")]
    fn loads(
        vm: &Vm,
        data: &Value,
        fix_imports: bool,
        encoding: Option<&Ref<Str>>,
        errors: Option<&Ref<Str>>,
        buffers: Option<&Value>,
    ) -> Result<Value> {
        let (unpickler, data) = (Unpickler::default(), input::as_bytes(vm, data.clone())?);
        unpickler.configure(vm, fix_imports, encoding, errors, buffers)?;
        Machine::new(vm, &unpickler, None, Input::of_bytes(vm, data)).run()
    }
}
