//! Objects that are written as a name, or as a recipe for making them again.

use vm_runtime::codecs::Codec;
use vm_runtime::exceptions::UNICODE_ERROR;
use vm_runtime::types::callables::function::FUNCTION;
use vm_runtime::types::containers::set::Set;
use vm_runtime::types::support::reduce::is_plain;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::{
    Buf, Bytes, BytesLike, Dict, Error, IntoValue, Ref, Result, Special, Str, Tuple, Type, Value, names,
};

use super::containers::{Container, Shape};
use super::writer::{Step, Writer, kind};
use crate::pickle::buffer::PickleBuffer;
use crate::pickle::names::{Names, caused, old_name, steps};
use crate::pickle::{op, refuse};

impl Writer<'_> {
    /// Begins a value that `atom` has declined.
    pub fn compound(&mut self, value: &Value) -> Result<()> {
        if self.container(value)? { Ok(()) } else { self.object(value) }
    }

    /// Begins a value that `container` has declined too.
    #[inline(never)]
    pub fn object(&mut self, value: &Value) -> Result<()> {
        if value.downcast::<PickleBuffer>().is_some() {
            return self.buffer(value);
        }
        let recipe = match self.recipe_for_newer_type(value)? {
            Some(recipe) => recipe,
            None if let Some(recipe) = self.overriding_recipe(value)? => recipe,
            None if self.plain_instance(value)? => return Ok(()),
            None => self.reduce(value)?,
        };
        if let Some(name) = recipe.downcast::<Str>() {
            return self.global(value, name);
        }
        self.check(value, &recipe).and_then(|parts| self.follow_recipe(Some(value), parts))
    }

    /// Begins an instance whose class customises nothing, without making its recipe. False for any other.
    fn plain_instance(&mut self, object: &Value) -> Result<bool> {
        let (vm, class) = (self.vm, object.class());
        let is_known = self.plain_classes.iter().flatten().any(|known| known.is(&class));
        if self.protocol < 2
            || self.is_watched()
            || !is_known && !is_plain(vm, &class)?
            || self.reducer_for(class.as_value())?.is_some()
            || [names::__reduce_ex__, names::__getstate__]
                .iter()
                .any(|it| object.own_attribute(vm, it).is_some())
        {
            return Ok(false);
        }
        if !is_known {
            self.plain_classes.rotate_right(1);
            self.plain_classes[0] = Some(class.clone());
        }
        if let Some(state) = object.attributes_as_dict(vm)?.filter(|state| !state.is_empty()) {
            self.later(Step::Opcodes(&[op::BUILD]))?;
            self.later(Step::Part(object.clone(), "state", state.into()))?;
        }
        let making = &[op::EMPTY_TUPLE, op::NEWOBJ];
        if let Some(number) = self.number_of(class.as_value())? {
            self.recall(number)?;
            self.out.bytes(making)?;
            self.remember(object)?;
        } else {
            let class = Step::Part(object.clone(), "class", class.into());
            self.then([class, Step::Opcodes(making), Step::Settle(object.clone())])?;
        }
        Ok(true)
    }

    /// How to make a value whose opcode this protocol lacks.
    fn recipe_for_newer_type(&self, value: &Value) -> Result<Option<Value>> {
        let vm = self.vm;
        let is_binary =
            value.downcast_exact::<Bytes>().is_some() || value.downcast_exact::<ByteArray>().is_some();
        if value.downcast_exact::<Set>().is_some() {
            (value.class(), (vm.collect(value)?,)).into_value(vm)
        } else if !is_binary {
            return Ok(None);
        } else if vm.len(value)? == 0 {
            (value.class(), Tuple::empty()).into_value(vm)
        } else if let Some(data) = value.downcast::<Bytes>() {
            let text = Codec::Latin1.decode(vm, data, "strict")?;
            (vm.attr(&vm.import("_codecs")?, "encode")?, (text, vm.intern("latin1")?)).into_value(vm)
        } else {
            (value.class(), (BytesLike::new(vm, value)?.to_bytes(vm)?,)).into_value(vm)
        }
        .map(Some)
    }

    /// What the pickler's `reducer_override` gives, unless it declines.
    pub fn overriding_recipe(&self, object: &Value) -> Result<Option<Value>> {
        let recipe =
            self.hooks.reducer_override.as_ref().map(|hook| self.vm.call(hook, [object])).transpose()?;
        Ok(recipe.filter(|recipe| !recipe.is_not_implemented()))
    }

    /// The object's name, or its recipe.
    pub fn reduce(&mut self, object: &Value) -> Result<Value> {
        let (vm, class) = (self.vm, object.class());
        let own_name = || vm.get_attr(object, &names::__qualname__);
        if object.is_exactly(&TYPE) || object.is_exactly(&FUNCTION) {
            let singletons = [Value::NONE, Value::ELLIPSIS, Value::NOT_IMPLEMENTED];
            let only = singletons.into_iter().find(|only| only.class().as_value().is(object));
            return only.map_or_else(own_name, |only| (TYPE.to_value(), (only,)).into_value(vm));
        }
        if let Some(reducer) = self.reducer_for(class.as_value())? {
            vm.call(&reducer, [object])
        } else if object.downcast::<Type>().is_some() {
            own_name()
        } else if let Some(method) = vm.try_get_attr(object, &names::__reduce_ex__)? {
            vm.call(&method, [&self.protocol.into_value(vm)?])
        } else if let Some(method) = vm.try_get_attr(object, &names::__reduce__)? {
            vm.call(&method, [])
        } else {
            refuse!(vm, "Can't pickle {} object", kind(vm, object))
        }
    }

    /// The six parts of a recipe, of which the last four may be None.
    pub fn check(&mut self, object: &Value, recipe: &Value) -> Result<[Value; 6]> {
        self.parts_of(recipe).or_else(|error| self.blame(object, error))
    }

    fn blame<T>(&mut self, object: &Value, error: Error) -> Result<T> {
        self.later(Step::Within(object.clone(), "object")).and(Err(error))
    }

    fn parts_of(&self, recipe: &Value) -> Result<[Value; 6]> {
        let vm = self.vm;
        let Some(given) = recipe.downcast::<Tuple>() else {
            refuse!(vm, "__reduce__ must return a string or tuple, not {}", kind(vm, recipe));
        };
        if !(2..=6).contains(&given.len()) {
            refuse!(vm, "tuple returned by __reduce__ must contain 2 through 6 elements");
        }
        let parts: [Value; 6] = std::array::from_fn(|index| given.get(index).cloned().unwrap_or_default());
        let [maker, args, _, items, pairs, setter] = &parts;
        let iterates = |part: &Value| part.is_none() || part.special(Special::Next).is_some();
        let rules = [
            ("first", maker, maker.is_callable(), "callable"),
            ("second", args, args.downcast::<Tuple>().is_some(), "a tuple"),
            ("fourth", items, iterates(items), "an iterator"),
            ("fifth", pairs, iterates(pairs), "an iterator"),
            ("sixth", setter, setter.is_none() || setter.is_callable(), "callable"),
        ];
        if let Some((place, part, _, wanted)) = rules.iter().find(|rule| !rule.2) {
            refuse!(
                vm,
                "{place} item of the tuple returned by __reduce__ must be {wanted}, not {}",
                kind(vm, part)
            );
        }
        Ok(parts)
    }

    /// Without a `subject`, what the recipe makes is not remembered.
    pub fn follow_recipe(
        &mut self,
        subject: Option<&Value>,
        [maker, args, state, items, pairs, setter]: [Value; 6],
    ) -> Result<()> {
        let object = &subject.cloned().unwrap_or_default();
        let part = |role, value| Step::Part(object.clone(), role, value);
        // What comes last is planned first.
        if !state.is_none() && setter.is_none() {
            self.then([part("state", state), Step::Opcodes(&[op::BUILD])])?;
        } else if !state.is_none() {
            let call: &[u8] = if self.protocol < 2 {
                &[op::TUPLE, op::REDUCE, op::POP]
            } else {
                &[op::TUPLE2, op::REDUCE, op::POP]
            };
            self.then([Step::Write(object.clone()), part("state", state), Step::Opcodes(call)])?;
            self.then([
                part("state setter", setter),
                Step::Opcodes(if self.protocol < 2 { &[op::MARK] } else { &[] }),
            ])?;
        }
        for (shape, iterator) in [(Shape::Dict, pairs), (Shape::List, items)] {
            if !iterator.is_none() {
                self.later(Step::Continue(Container::fed_by(object, shape, iterator)))?;
            }
        }
        if subject.is_some() {
            self.later(Step::Settle(object.clone()))?;
        }
        let args = args.into_ref().unwrap_or_else(|_| Tuple::empty());
        self.construct(object, maker, args).or_else(|error| self.blame(object, error))
    }

    fn construct(&mut self, object: &Value, maker: Value, args: Ref<Tuple>) -> Result<()> {
        let vm = self.vm;
        let part = |role, value: &Value| Step::Part(object.clone(), role, value.clone());
        let call = |maker: &Value, args: &Value| {
            [
                part("reconstructor", maker),
                part("reconstructor arguments", args),
                Step::Opcodes(&[op::REDUCE]),
            ]
        };
        let name = if self.protocol >= 2 { vm.try_get_attr(&maker, &names::__name__)? } else { None };
        let is_named =
            |wanted| name.as_ref().and_then(Value::downcast::<Str>).is_some_and(|name| name.text() == wanted);
        if is_named("__newobj__") {
            let Some((class, rest)) = args.split_first() else {
                refuse!(vm, "__newobj__ expected at least 1 argument, got 0");
            };
            if class.downcast::<Type>().is_none() {
                refuse!(vm, "first argument to __newobj__() must be a class, not {}", kind(vm, class));
            }
            let own = vm.try_get_attr(object, &names::__class__)?.unwrap_or_else(|| object.class().into());
            if !own.is(class) && !object.is_none() {
                refuse!(
                    vm,
                    "first argument to __newobj__() must be {}, not {}",
                    vm.repr(&own)?,
                    vm.repr(class)?
                );
            }
            let rest = Tuple::from_slice(vm, rest)?;
            return self.then([
                part("class", class),
                part("__new__ arguments", rest.as_value()),
                Step::Opcodes(&[op::NEWOBJ]),
            ]);
        } else if !is_named("__newobj_ex__") {
            return self.then(call(&maker, args.as_value()));
        }
        let [class, positional, named] = &args[..] else {
            refuse!(vm, "__newobj_ex__ expected 3 arguments, got {}", args.len());
        };
        let (place, wanted, given) =
            match (class.downcast::<Type>(), positional.downcast::<Tuple>(), named.downcast::<Dict>()) {
                (None, ..) => ("first", "class", class),
                (_, None, _) => ("second", "tuple", positional),
                (.., None) => ("third", "dict", named),
                _ if self.protocol >= 4 => {
                    let [positional, named] = [positional, named].map(|it| part("__new__ arguments", it));
                    return self.then([
                        part("class", class),
                        positional,
                        named,
                        Step::Opcodes(&[op::NEWOBJ_EX]),
                    ]);
                }
                (_, Some(positional), Some(named)) => {
                    let leading = [vm.get_attr(class, &names::__new__)?, class.clone()];
                    let all = Buf::collect(vm, leading.into_iter().chain(positional.iter().cloned()))?;
                    let bound =
                        vm.call_with_dict(&vm.attr(&vm.import("functools")?, "partial")?, &all, named)?;
                    return self.then(call(&bound, Tuple::empty().as_value()));
                }
            };
        refuse!(vm, "{place} argument to __newobj_ex__() must be a {wanted}, not {}", kind(vm, given))
    }

    pub fn global(&mut self, object: &Value, name: &Ref<Str>) -> Result<()> {
        let vm = self.vm;
        let module = Names::whichmodule(vm, object, name)?;
        if self.protocol >= 2
            && let Some(code) = vm.try_get_item(
                &vm.attr(&vm.import("copyreg")?, "_extension_registry")?,
                &(&module, name).into_value(vm)?,
            )?
        {
            return match vm.to_i64(&code)? {
                code @ 1..0x100 => self.out.number::<1>(op::EXT1, code as u64),
                code @ 0x100..0x10000 => self.out.number::<2>(op::EXT2, code as u64),
                code @ 0x10000..0x8000_0000 => self.out.number::<4>(op::EXT4, code as u64),
                code => vm_runtime::raise!(vm, RUNTIME_ERROR, "extension code {code} is out of range"),
            };
        }
        self.later(Step::Settle(object.clone()))?;
        if self.protocol >= 4 {
            return self.then([
                Step::Write(module.into()),
                Step::Write(name.to_value()),
                Step::Opcodes(&[op::STACK_GLOBAL]),
            ]);
        }
        // These protocols reach a nested name by calls of `getattr`.
        let mut path = steps(name);
        let outer = Str::new(vm, path.next().unwrap_or(name.text()))?;
        let (opening, closing): (&[u8], &[u8]) = match self.protocol {
            ..2 => (&[op::MARK], &[op::TUPLE, op::REDUCE]),
            _ => (&[], &[op::TUPLE2, op::REDUCE]),
        };
        for step in path.rev() {
            self.then([Step::Write(Str::new(vm, step)?.into()), Step::Opcodes(closing)])?;
        }
        self.later(Step::Name(object.clone(), module, outer))?;
        steps(name)
            .skip(1)
            .try_for_each(|_| self.then([Step::Write(vm.builtin("getattr")?), Step::Opcodes(opening)]))
    }

    pub fn plain_name(&mut self, object: &Value, module: &Ref<Str>, name: &Ref<Str>) -> Result<()> {
        let (vm, protocol) = (self.vm, self.protocol);
        for (role, text) in [("module", module), ("global", name)] {
            let codec = if protocol < 3 { Codec::Ascii } else { Codec::Utf8 };
            let failure = || -> Result<()> {
                refuse!(
                    vm,
                    "can't pickle {role} identifier {} using pickle protocol {protocol}",
                    vm.repr(text.as_value())?
                )
            };
            match codec.encode(vm, text, "strict") {
                Err(error) if error.matches(&UNICODE_ERROR) => {
                    return failure().map_err(|it| caused(vm, it, error));
                }
                encoded if encoded.as_ref().is_ok_and(|it| it.contains(&b'\n')) => return failure(),
                encoded => drop(encoded?),
            }
        }
        let (module, name) = (module.to_utf8(vm)?, name.to_utf8(vm)?);
        let is_old = protocol < 3 && self.pickler.fix_imports.get();
        let (module, name) = if is_old { old_name(object, module, name) } else { (module, name) };
        self.out.line(op::GLOBAL, format!("{module}\n{name}").as_bytes())
    }
}
