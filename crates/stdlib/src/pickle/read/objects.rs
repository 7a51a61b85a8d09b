//! The opcodes that find classes, make instances and give them their state.

use vm_runtime::codecs::Codec;
use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{
    Args, Buf, Dict, IntoValue, Ref, Result, Special, Str, Tuple, Type, Value, Vm, names, raise,
};

use super::machine::Machine;
use crate::pickle::reject;

impl Machine<'_> {
    fn find(&self, module: &Ref<Str>, name: &Ref<Str>) -> Result<Value> {
        match self.owner {
            Some(owner) => self.vm.call_method(owner, "find_class", [module.as_value(), name.as_value()]),
            None => self.unpickler.find_class(self.vm, module, name),
        }
    }

    pub fn global(&mut self) -> Result<Value> {
        let module = Codec::Utf8.decode(self.vm, self.word()?, "strict")?;
        let name = Codec::Utf8.decode(self.vm, self.word()?, "strict")?;
        self.find(&module, &name)
    }

    pub fn global_from_stack(&mut self) -> Result<Value> {
        let [module, name] = self.pop_many()?;
        match (module.downcast_exact(), name.downcast_exact()) {
            (Some(module), Some(name)) => self.find(module, name),
            _ => reject!(self.vm, "STACK_GLOBAL requires str"),
        }
    }

    pub fn extension(&mut self, code: u64) -> Result<Value> {
        let vm = self.vm;
        if code as i32 <= 0 {
            reject!(vm, "EXT specifies code <= 0");
        }
        let registry = vm.attr(&vm.import("copyreg")?, "_inverted_registry")?;
        let Some(key) = vm.try_get_item(&registry, &code.into_value(vm)?)? else {
            raise!(vm, VALUE_ERROR, "unregistered extension code {code}");
        };
        if let Some([module, name]) = key.downcast::<Tuple>().map(|pair| &pair[..])
            && let (Some(module), Some(name)) = (module.downcast(), name.downcast())
        {
            return self.find(module, name);
        }
        raise!(vm, VALUE_ERROR, "_inverted_registry[{code}] isn't a 2-tuple of strings")
    }

    pub fn persistent(&mut self, is_textual: bool) -> Result<Value> {
        let vm = self.vm;
        let key = match is_textual {
            false => self.pop()?,
            true => match self.input.line()? {
                line if line.is_ascii() => Str::ascii(vm, line)?.into(),
                _ => reject!(vm, "persistent IDs in protocol 0 must be ASCII strings"),
            },
        };
        match self.owner {
            Some(owner) => vm.call_method(owner, "persistent_load", [&key]),
            None => self.unpickler.persistent_load(vm, &key),
        }
    }

    pub fn call(&mut self) -> Result<Value> {
        let [maker, args] = self.pop_many()?;
        match args.downcast::<Tuple>() {
            Some(args) => self.vm.call_with(&maker, Args::new(args)),
            None => raise!(self.vm, TYPE_ERROR, "argument list must be a tuple"),
        }
    }

    pub fn new_object(&mut self, has_keywords: bool) -> Result<Value> {
        let (vm, opcode) = (self.vm, if has_keywords { "NEWOBJ_EX" } else { "NEWOBJ" });
        let keywords = has_keywords.then(|| self.pop()).transpose()?;
        let [class, args] = self.pop_many()?;
        let misfit = |role, wanted, given: &Value| -> Result<Value> {
            reject!(vm, "{opcode} {role} argument must be a {wanted}, not {}", given.type_name())
        };
        if class.downcast::<Type>().is_none() {
            return misfit("class", "type", &class);
        }
        let Some(args) = args.downcast::<Tuple>() else { return misfit("args", "tuple", &args) };
        let new = vm.get_attr(&class, &names::__new__)?;
        Value::prepended(vm, &class, args, |all| match &keywords {
            None => vm.call_with(&new, Args::new(all)),
            Some(given) => match given.downcast::<Dict>() {
                Some(keywords) => vm.call_with_dict(&new, all, keywords),
                None => misfit("kwargs", "dict", given),
            },
        })
    }

    /// An instance as Python 2 wrote those of its classic classes.
    pub fn old_instance(&mut self, is_named: bool) -> Result<Value> {
        let vm = self.vm;
        let mut args = self.with_marked(|items| Buf::from_slice(vm, items))?;
        let class = if is_named { Some(self.global()?) } else { args.remove(0) };
        let Some(class) = class else { reject!(vm, "unpickling stack underflow") };
        if args.is_empty()
            && class.downcast::<Type>().is_some()
            && vm.try_attr(&class, "__getinitargs__")?.is_none()
        {
            return vm.call(&vm.get_attr(&class, &names::__new__)?, [&class]);
        }
        vm.call_with(&class, Args::new(&args))
    }

    pub fn build(&mut self) -> Result<()> {
        let (vm, state) = (self.vm, self.pop()?);
        let target = self.top()?;
        if let Some(restore) = vm.try_attr(target, "__setstate__")? {
            return vm.call(&restore, [&state]).map(drop);
        }
        let (attributes, slots) = match state.downcast::<Tuple>().map(|pair| &pair[..]) {
            Some([attributes, slots]) => (attributes, slots),
            _ => (&state, &Value::NONE),
        };
        if !attributes.is_none() {
            let Some(attributes) = attributes.downcast::<Dict>() else {
                reject!(vm, "state is not a dictionary")
            };
            restore_attributes(vm, target, attributes)?;
        }
        if slots.is_none() {
            return Ok(());
        }
        let Some(slots) = slots.downcast::<Dict>() else { reject!(vm, "slot state is not a dictionary") };
        slots.items().try_for_each(|(name, value)| match name.downcast::<Str>() {
            Some(name) => vm.charge(1).and_then(|()| vm.set_attr(target, &vm.intern_str(name)?, &value)),
            None => raise!(vm, TYPE_ERROR, "attribute name must be string, not '{}'", name.type_name()),
        })
    }
}

fn restore_attributes(vm: &Vm, target: &Value, attributes: &Dict) -> Result<()> {
    // Asking for the `__dict__` would move an ordinary instance's attributes out of their quick inline form.
    let is_ordinary =
        target.inherits(Special::GetAttribute, &OBJECT) && target.class().has(vm_runtime::Flags::DICT);
    for (name, value) in attributes.items() {
        vm.charge(1)?;
        let interned = name.downcast_exact::<Str>().map(|name| vm.intern_str(name)).transpose()?;
        match interned {
            Some(name) if is_ordinary && target.set_own_attribute(vm, &name, value.clone())? => {}
            _ => vm.set_item(
                &vm.get_attr(target, &names::__dict__)?,
                &interned.map_or(name, Into::into),
                &value,
            )?,
        }
    }
    Ok(())
}
