//! The base of `pickle._Pickler`, which dill and joblib extend. Each method is one of the writer's steps, and the
//! writer calls them back for the parts, so that a subclass can step in anywhere.

use vm_runtime::{
    Bytes, BytesLike, Dict, IntoValue, Named, Ref, Result, Str, Value, Vm, builtin_type, methods, names,
    raise,
};

use super::containers::{Container, Shape};
use super::output::Output;
use super::writer::{Hooks, Writer};
use super::{ALSO_SHARED, Pickler};
use crate::pickle::op;

builtin_type! {
    /// A pickler whose every step can be overridden.
    EXTENSIBLE: Pickler = "_pickle.ExtensiblePickler", flags(SUBCLASSABLE, DICT, WEAKREF),
        members(ALSO_SHARED, METHODS);
}

/// Its memo is a dict, from each object's `id` to its number and itself.
pub fn number_of(vm: &Vm, owner: &Value, object: &Value) -> Result<Option<usize>> {
    let entry = vm.try_get_item(&vm.attr(owner, "memo")?, &vm.id(object).into_value(vm)?)?;
    entry.map(|entry| Ok(vm.to_i64(&vm.get_item(&entry, &Value::from_i32(0))?)? as usize)).transpose()
}

impl Writer<'_> {
    /// Runs script code that may add to the output.
    fn lending_output(&mut self, call: impl FnOnce() -> Result<Value>) -> Result<()> {
        self.pickler.unsent.replace(self.out.suspend()?);
        let outcome = call();
        self.out.resume(self.pickler.unsent.take());
        outcome.map(drop)
    }

    #[inline(never)]
    pub fn delegate<const N: usize>(&mut self, method: &str, args: [&Value; N]) -> Result<()> {
        let (vm, owner) = (self.vm, self.hooks.delegate.clone().unwrap_or_default());
        self.lending_output(|| vm.call_method(&owner, method, args))
    }

    /// Passes an object to the method for its name or its recipe.
    fn delegate_recipe(&mut self, owner: &Value, object: &Value, recipe: &Value) -> Result<()> {
        let vm = self.vm;
        if recipe.downcast::<Str>().is_some() {
            return self.delegate("save_global", [object, recipe]);
        }
        let [maker, args, state, items, pairs, setter] = self.check(object, recipe)?;
        let (values, names) =
            ([maker, args, state, items, pairs, setter, object.clone()], [names::obj.to_value()]);
        self.lending_output(|| {
            vm.call_with(&vm.attr(owner, "save_reduce")?, Named::new(&values, &names).args())
        })
    }
}

/// Takes one step, and all that it leads to.
fn step(this: &Ref<Pickler>, vm: &Vm, start: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
    this.check_ready(vm, this.as_value())?;
    let mut writer = Writer::new(vm, this, Hooks { delegate: Some(this.to_value()), ..Hooks::default() });
    writer.out.resume(this.unsent.take());
    let outcome = writer.complete(start);
    this.unsent.replace(writer.out.suspend()?);
    outcome
}

/// The bytes of an opcode, which go to no file.
fn spelled(this: &Pickler, vm: &Vm, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<Ref<Bytes>> {
    let mut writer = Writer::new(vm, this, Hooks::default());
    writer.out = Output::new(vm, None);
    write(&mut writer)?;
    Bytes::new(vm, &writer.out.finish()?)
}

fn save_items(
    this: &Ref<Pickler>,
    vm: &Vm,
    shape: Shape,
    items: &Value,
    owner: Option<&Value>,
) -> Result<()> {
    let container = Container::fed_by(owner.unwrap_or(items), shape, vm.iter(items)?);
    step(this, vm, |writer| writer.fill(container, 0))
}

struct Steps;

#[methods(METHODS for EXTENSIBLE)]
impl Steps {
    #[signature("(self, /, file, protocol=None, *, fix_imports=True, buffer_callback=None)")]
    fn __init__(
        this: &Ref<Pickler>,
        vm: &Vm,
        file: &Value,
        protocol: Option<i64>,
        fix_imports: bool,
        buffer_callback: Option<&Value>,
    ) -> Result<()> {
        this.__init__(vm, file, protocol, fix_imports, buffer_callback)?;
        vm.set_attr(this.as_value(), &vm.intern("memo")?, Dict::new(vm)?.as_value())
    }

    /// Writes one pickle.
    fn dump(this: &Ref<Pickler>, vm: &Vm, object: &Value) -> Result<()> {
        step(this, vm, |writer| writer.dump(object).map(drop))
    }

    /// Writes any object, by the function that `dispatch` has for its type or else by its recipe.
    #[signature("(self, /, obj, save_persistent_id=True)")]
    fn save(this: &Ref<Pickler>, vm: &Vm, object: &Value, save_persistent_id: bool) -> Result<()> {
        let owner = this.as_value();
        step(this, vm, |writer| {
            writer.out.end_frame_if_full()?;
            let key =
                save_persistent_id.then(|| vm.call_method(owner, "persistent_id", [object])).transpose()?;
            if let Some(key) = key.filter(|key| !key.is_none()) {
                return writer.delegate("save_pers", [&key]);
            } else if let Some(number) = writer.number_of(object)? {
                return writer.recall(number);
            }
            writer.hooks.reducer_override = vm.try_attr(owner, "reducer_override")?;
            if let Some(recipe) = writer.overriding_recipe(object)? {
                return writer.delegate_recipe(owner, object, &recipe);
            }
            let function =
                vm.call_method(&vm.attr(owner, "dispatch")?, "get", [object.class().as_value()])?;
            if !function.is_none() {
                return writer.lending_output(|| vm.call(&function, [owner, object]));
            }
            writer.hooks.dispatch_table = vm.try_attr(owner, "dispatch_table")?;
            let recipe = writer.reduce(object)?;
            writer.delegate_recipe(owner, object, &recipe)
        })
    }

    /// Writes a value of a type that has opcodes of its own.
    fn _save_built_in(this: &Ref<Pickler>, vm: &Vm, object: &Value) -> Result<()> {
        step(this, vm, |writer| writer.begin_itself(object))
    }

    /// Writes a class.
    fn save_type(this: &Ref<Pickler>, vm: &Vm, class: &Value) -> Result<()> {
        step(this, vm, |writer| {
            writer.reduce(class).and_then(|it| writer.delegate_recipe(this.as_value(), class, &it))
        })
    }

    /// Writes the key of an object that is stored elsewhere.
    fn save_pers(this: &Ref<Pickler>, vm: &Vm, key: &Value) -> Result<()> {
        step(this, vm, |writer| match writer.protocol {
            0 => writer.textual_key(key),
            _ => writer.delegate("save", [key, &Value::FALSE]).and_then(|()| writer.out.byte(op::BINPERSID)),
        })
    }

    /// Writes an object as the name by which its module holds it.
    #[signature("(self, /, obj, name=None)")]
    fn save_global(this: &Ref<Pickler>, vm: &Vm, object: &Value, name: Option<&Value>) -> Result<()> {
        let known =
            name.cloned().map_or_else(|| vm.try_get_attr(object, &names::__qualname__), |it| Ok(Some(it)))?;
        match known.map_or_else(|| vm.get_attr(object, &names::__name__), Ok)?.into_ref::<Str>() {
            Ok(name) => step(this, vm, |writer| writer.global(object, &name)),
            Err(other) => raise!(vm, TYPE_ERROR, "name must be a string, not {}", other.type_name()),
        }
    }

    /// Writes a recipe such as `__reduce__` gives.
    #[signature(
        "(self, /, func, args, state=None, listitems=None, dictitems=None, state_setter=None, *, obj=None)"
    )]
    #[allow(clippy::too_many_arguments)]
    fn save_reduce(
        this: &Ref<Pickler>,
        vm: &Vm,
        maker: &Value,
        args: &Value,
        state: Option<&Value>,
        items: Option<&Value>,
        pairs: Option<&Value>,
        setter: Option<&Value>,
        object: Option<&Value>,
    ) -> Result<()> {
        let [items, pairs] = [items, pairs].map(|it| it.map(|it| vm.iter(it)).transpose());
        let parts =
            [Some(maker.clone()), Some(args.clone()), state.cloned(), items?, pairs?, setter.cloned()];
        let recipe = vm_runtime::Tuple::new(vm, parts.map(Option::unwrap_or_default))?;
        step(this, vm, |writer| {
            let parts = writer.check(object.unwrap_or(&Value::NONE), recipe.as_value())?;
            writer.follow_recipe(object, parts)
        })
    }

    #[signature("(self, /, items, obj=None)")]
    fn _batch_appends(this: &Ref<Pickler>, vm: &Vm, items: &Value, owner: Option<&Value>) -> Result<()> {
        save_items(this, vm, Shape::List, items, owner)
    }

    #[signature("(self, /, items, obj=None)")]
    fn _batch_setitems(this: &Ref<Pickler>, vm: &Vm, items: &Value, owner: Option<&Value>) -> Result<()> {
        save_items(this, vm, Shape::Dict, items, owner)
    }

    /// Gives the object that has just been written the next number.
    fn memoize(this: &Ref<Pickler>, vm: &Vm, object: &Value) -> Result<()> {
        if this.fast.get() != 0 {
            return Ok(());
        }
        let memo = vm.attr(this.as_value(), "memo")?;
        let number = vm.len(&memo)?;
        vm.set_item(&memo, &vm.id(object).into_value(vm)?, &(number, object).into_value(vm)?)?;
        step(this, vm, |writer| writer.assign(number))
    }

    /// Forgets which objects have been written.
    fn clear_memo(this: &Value, vm: &Vm) -> Result<Value> {
        vm.call_method(&vm.attr(this, "memo")?, "clear", [])
    }

    /// The opcode that gives an object a number.
    fn put(this: &Pickler, vm: &Vm, number: i64) -> Result<Ref<Bytes>> {
        spelled(this, vm, |writer| writer.assign(number as usize))
    }

    /// The opcode that stands for the object with a number.
    fn get(this: &Pickler, vm: &Vm, number: i64) -> Result<Ref<Bytes>> {
        spelled(this, vm, |writer| writer.recall(number as usize))
    }

    /// Adds opcodes to the pickle.
    fn write(this: &Ref<Pickler>, vm: &Vm, data: BytesLike) -> Result<()> {
        vm.charge_bytes(data.len())?;
        step(this, vm, |writer| writer.out.bytes(&data.borrow()))
    }

    /// Sends the present frame to the file if it is full, or in any case.
    #[signature("(self, /, force=False)")]
    fn commit_frame(this: &Ref<Pickler>, vm: &Vm, force: bool) -> Result<()> {
        step(this, vm, |writer| if force { writer.out.end_frame() } else { writer.out.end_frame_if_full() })
    }

    /// What has `commit_frame`.
    #[getter]
    fn framer(this: &Value) -> Value {
        this.clone()
    }

    #[getter]
    fn proto(this: &Pickler) -> u8 {
        this.protocol.get()
    }
}
