//! `threading.local`.

use vm_runtime::protocol::attribute::no_attribute;
use vm_runtime::protocol::attribute::plain_attribute;
use vm_runtime::protocol::attribute::write_plain_attribute;
use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{
    Dict, Keywords, Payload, Ref, Result, Special, Str, Trace, Tuple, Type, Value, Vm, builtin_type, methods,
    names, raise, sched,
};

builtin_type! {
    /// An object whose attributes are different in each thread.
    LOCAL: Local = "_thread._local", flags(SUBCLASSABLE, WEAKREF), members(METHODS);
}

#[derive(Trace)]
pub struct Local {
    /// Each thread's attributes, by its ident.
    namespaces: Ref<Dict>,
    /// What `__init__` is called with in each thread.
    args: Ref<Tuple>,
    keywords: Ref<Dict>,
}

impl Payload for Local {
    const NAME: &'static str = "_thread._local";
}

fn thread_key(vm: &Vm) -> Value {
    Value::from_len(sched::current_ident(vm) as usize)
}

/// Puts `value` in `store` for as long as the current thread lasts.
pub(super) fn keep(vm: &Vm, store: &Ref<Dict>, value: Value) -> Result<()> {
    sched::locals(vm).enrol(vm, store)?;
    store.set(vm, &thread_key(vm), value)
}

/// The current thread's attributes.
fn namespace(vm: &Vm, this: &Ref<Local>) -> Result<Ref<Dict>> {
    if let Some(found) = this.namespaces.get(vm, &thread_key(vm))?.and_then(|it| it.into_ref().ok()) {
        return Ok(found);
    }
    let (made, class) = (Dict::new(vm)?, this.as_value().class());
    keep(vm, &this.namespaces, made.to_value())?;
    if let Some(init) = class.special(Special::Init).filter(|_| !class.inherits(Special::Init, &OBJECT)) {
        let init = vm.bind(&init, Some(this.as_value()), &class);
        init.and_then(|init| vm.call_with_dict(&init, &this.args, &this.keywords))
            .inspect_err(|_| _ = this.namespaces.remove(vm, &thread_key(vm)))?;
    }
    Ok(made)
}

fn has_descriptor(vm: &Vm, this: &Value, name: &Ref<Str>) -> bool {
    this.class().lookup(vm, name).is_some_and(|found| found.is_data_descriptor())
}

fn write(vm: &Vm, this: &Ref<Local>, name: &Ref<Str>, value: Option<&Value>) -> Result<()> {
    let (namespace, name, this) = (namespace(vm, this)?, vm.intern_str(name)?, this.as_value());
    if name.is(&names::__dict__) {
        raise!(vm, ATTRIBUTE_ERROR, "'{}' object attribute '__dict__' is read-only", this.type_name());
    }
    match value {
        _ if has_descriptor(vm, this, &name) => write_plain_attribute(vm, this, &name, value),
        Some(value) => namespace.set(vm, name.as_value(), value.clone()),
        None => namespace.remove(vm, name.as_value())?.map(drop).ok_or_else(|| no_attribute(vm, this, &name)),
    }
}

#[methods(METHODS for LOCAL)]
impl Local {
    #[signature("(cls, /, *args, **kwargs)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, args: &[Value], kwargs: Keywords) -> Result<Ref<Self>> {
        let (args, keywords) = (Tuple::from_slice(vm, args)?, kwargs.to_dict(vm)?);
        if !(args.is_empty() && keywords.is_empty()) && class.inherits(Special::Init, &OBJECT) {
            raise!(vm, TYPE_ERROR, "Initialization arguments are not supported");
        }
        let namespaces = Dict::new(vm)?;
        keep(vm, &namespaces, Dict::new(vm)?.into())?;
        vm.alloc_instance(class, Self { namespaces, args, keywords })
    }

    fn __getattribute__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        let (namespace, name, this) = (namespace(vm, this)?, vm.intern_str(name)?, this.as_value());
        if name.is(&names::__dict__) {
            return Ok(namespace.into());
        }
        match namespace.get_name(vm, &name).filter(|_| !has_descriptor(vm, this, &name)) {
            Some(own) => Ok(own),
            None => plain_attribute(vm, this, &name)?.ok_or_else(|| no_attribute(vm, this, &name)),
        }
    }

    fn __setattr__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>, value: &Value) -> Result<()> {
        write(vm, this, name, Some(value))
    }

    fn __delattr__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>) -> Result<()> {
        write(vm, this, name, None)
    }
}
