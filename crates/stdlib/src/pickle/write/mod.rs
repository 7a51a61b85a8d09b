//! `Pickler`, `dump` and `dumps`.

mod atoms;
mod containers;
pub mod extensible;
mod objects;
mod output;
mod writer;

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Args, Bytes, Field, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, methods, names, raise,
};

use super::memo::{Numbers, PROXY, Proxy};
use super::{HIGHEST_PROTOCOL, refuse};
use writer::{Hooks, Writer};

builtin_type! {
    /// Writes pickles to a binary file.
    PICKLER: Pickler = "_pickle.Pickler", flags(SUBCLASSABLE, DICT, WEAKREF), members(SHARED, METHODS);
}

#[derive(Default, Trace)]
pub struct Pickler {
    /// The file's `write` method.
    write: Field,
    buffer_callback: Field,
    protocol: Cell<u8>,
    fix_imports: Cell<bool>,
    /// Whether to do without the memo.
    fast: Cell<i64>,
    pub(super) memo: RefCell<Numbers>,
    /// Only an extensible pickler keeps output from one call to the next.
    unsent: RefCell<output::Unsent>,
}

impl Payload for Pickler {
    const NAME: &'static str = "_pickle.Pickler";
}

impl Pickler {
    fn check_ready(&self, vm: &Vm, owner: &Value) -> Result<()> {
        if self.write.is_empty() {
            refuse!(vm, "Pickler.__init__() was not called by {}.__init__()", owner.type_name());
        }
        Ok(())
    }

    fn configure(
        &self,
        vm: &Vm,
        protocol: Option<i64>,
        fix_imports: bool,
        buffer_callback: Option<&Value>,
    ) -> Result<()> {
        let protocol = protocol.filter(|&it| it >= 0).unwrap_or(HIGHEST_PROTOCOL.into());
        if protocol > HIGHEST_PROTOCOL.into() {
            raise!(vm, VALUE_ERROR, "pickle protocol must be <= {HIGHEST_PROTOCOL}");
        } else if buffer_callback.is_some() && protocol < 5 {
            raise!(vm, VALUE_ERROR, "buffer_callback needs protocol >= 5");
        }
        self.protocol.set(protocol as u8);
        self.fix_imports.set(fix_imports);
        self.buffer_callback.replace(buffer_callback.cloned());
        Ok(())
    }
}

#[methods(METHODS for PICKLER)]
impl Pickler {
    #[signature("(self, /, file, protocol=None, fix_imports=True, buffer_callback=None)")]
    fn __init__(
        &self,
        vm: &Vm,
        file: &Value,
        protocol: Option<i64>,
        fix_imports: bool,
        buffer_callback: Option<&Value>,
    ) -> Result<()> {
        self.configure(vm, protocol, fix_imports, buffer_callback)?;
        let Some(write) = vm.try_get_attr(file, &names::write)? else {
            raise!(vm, TYPE_ERROR, "file must have a 'write' attribute");
        };
        self.write.set(write);
        self.clear_memo();
        Ok(())
    }

    /// Writes one pickle.
    fn dump(this: &Ref<Self>, vm: &Vm, object: &Value) -> Result<()> {
        let owner = this.as_value();
        this.check_ready(vm, owner)?;
        let name = vm.intern("persistent_id")?;
        let own = owner.class().lookup(vm, &name).zip(PICKLER.lookup(vm, &name));
        let is_default =
            owner.own_attribute(vm, &name).is_none() && own.is_some_and(|(own, default)| own.is(&default));
        let hooks = Hooks {
            persistent_id: (!is_default).then(|| vm.get_attr(owner, &name)).transpose()?,
            reducer_override: vm.try_attr(owner, "reducer_override")?,
            dispatch_table: vm.try_attr(owner, "dispatch_table")?,
            delegate: None,
        };
        Writer::new(vm, this, hooks).dump(object).map(drop)
    }

    /// Forgets which objects have been written.
    fn clear_memo(&self) {
        self.memo.take();
    }

    #[getter]
    fn memo(this: &Value, vm: &Vm) -> Result<Ref<Proxy>> {
        vm.alloc(&PROXY, Proxy(this.clone()))
    }

    #[setter]
    fn set_memo(&self, vm: &Vm, memo: &Value) -> Result<()> {
        Numbers::from_attribute(vm, memo).map(|memo| drop(self.memo.replace(memo)))
    }
}

#[methods(SHARED for PICKLER, ALSO_SHARED for extensible::EXTENSIBLE)]
impl Pickler {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    /// Override this to return a key for an object that is stored elsewhere.
    fn persistent_id(&self, _object: &Value) {}

    #[getter]
    fn bin(&self) -> u8 {
        (self.protocol.get() > 0).into()
    }

    #[getter]
    fn fast(&self) -> i64 {
        self.fast.get()
    }

    #[setter]
    fn set_fast(&self, fast: i64) {
        self.fast.set(fast);
    }
}

struct Functions;

#[methods(FUNCTIONS for "_pickle")]
impl Functions {
    /// Writes an object to a binary file.
    #[signature("(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)")]
    fn dump(
        vm: &Vm,
        object: &Value,
        file: &Value,
        protocol: Option<i64>,
        fix_imports: bool,
        buffer_callback: Option<&Value>,
    ) -> Result<()> {
        let pickler = Pickler::default();
        pickler.__init__(vm, file, protocol, fix_imports, buffer_callback)?;
        Writer::new(vm, &pickler, Hooks::default()).dump(object).map(drop)
    }

    /// The pickle of an object.
    #[signature("(obj, protocol=None, *, fix_imports=True, buffer_callback=None)")]
    fn dumps(
        vm: &Vm,
        object: &Value,
        protocol: Option<i64>,
        fix_imports: bool,
        buffer_callback: Option<&Value>,
    ) -> Result<Ref<Bytes>> {
        let pickler = Pickler::default();
        pickler.configure(vm, protocol, fix_imports, buffer_callback)?;
        Bytes::new(vm, &Writer::new(vm, &pickler, Hooks::default()).dump(object)?)
    }
}
