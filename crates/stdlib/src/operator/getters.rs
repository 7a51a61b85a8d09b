//! `attrgetter`, `itemgetter` and `methodcaller`.

use vm_runtime::types::support::object::attribute_name;
use vm_runtime::{
    Args, Buf, Dict, IntoValue, Keywords, Named, Payload, Ref, Result, Str, StrBuilder, Text, Trace, Tuple,
    Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// Fetches the named attribute of its argument, or a tuple of several. Names may be dotted.
    ATTRIBUTE_GETTER: Getter = "operator.attrgetter", members(ATTRIBUTE_METHODS, ATTRIBUTE_SHARED);
    /// Fetches the given item of its argument, or a tuple of several.
    ITEM_GETTER: Getter = "operator.itemgetter", members(ITEM_METHODS, ITEM_SHARED);
    /// Calls the named method of its argument, with the given arguments.
    METHOD_CALLER: Getter = "operator.methodcaller", members(CALLER_METHODS, CALLER_SHARED);
}

#[derive(Trace)]
pub struct Getter {
    /// The constructor's arguments, and the names of the last of them.
    values: Ref<Tuple>,
    names: Ref<Tuple>,
    /// Interned attribute names, in the order that they are followed.
    paths: Buf<Buf<Ref<Str>>>,
}

impl Payload for Getter {
    const NAME: &'static str = "operator.itemgetter";
}

impl Getter {
    fn new(vm: &Vm, class: &Ref<Type>, args: Args, paths: Buf<Buf<Ref<Str>>>) -> Result<Ref<Self>> {
        let (values, names) = (Tuple::from_slice(vm, args.values())?, Tuple::from_slice(vm, args.names())?);
        vm.alloc_instance(class, Self { values, names, paths })
    }

    fn given(&self) -> Named<'_> {
        Named::new(&self.values, &self.names)
    }
}

fn check_keys(vm: &Vm, name: &str, args: Args) -> Result<()> {
    if !args.names().is_empty() {
        raise!(vm, TYPE_ERROR, "{name}() takes no keyword arguments");
    } else if args.is_empty() {
        raise!(vm, TYPE_ERROR, "{name} expected 1 argument, got 0");
    }
    Ok(())
}

#[inline]
fn subject<'a>(vm: &Vm, name: &str, args: Args<'a>) -> Result<&'a Value> {
    match (args.values(), args.names()) {
        ([only], []) => Ok(only),
        (values, []) => raise!(vm, TYPE_ERROR, "{name} expected 1 argument, got {}", values.len()),
        _ => raise!(vm, TYPE_ERROR, "{name}() takes no keyword arguments"),
    }
}

#[inline]
fn one_or_tuple<T>(vm: &Vm, keys: &[T], fetch: impl Fn(&T) -> Result<Value>) -> Result<Value> {
    match keys {
        [only] => fetch(only),
        _ => Tuple::try_collect(vm, keys.iter().map(fetch)).map(Into::into),
    }
}

struct Attributes;

#[methods(ATTRIBUTE_METHODS for ATTRIBUTE_GETTER)]
impl Attributes {
    #[signature("(cls, attr, /, *attrs)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Getter>> {
        check_keys(vm, "attrgetter", args)?;
        let paths = args.values().iter().map(|path| {
            let Some(path) = path.downcast::<Str>() else {
                raise!(vm, TYPE_ERROR, "attribute name must be a string")
            };
            Buf::try_collect(
                vm,
                path.as_bytes().split(|&byte| byte == b'.').map(|it| vm.intern(Text::from_bytes(it))),
            )
        });
        Getter::new(vm, class, args, Buf::try_collect(vm, paths)?)
    }

    #[signature("(self, obj, /)")]
    fn __call__(this: &Getter, vm: &Vm, args: Args) -> Result<Value> {
        let subject = subject(vm, "attrgetter", args)?;
        one_or_tuple(vm, &this.paths, |path| {
            path.iter().try_fold(subject.clone(), |it, name| vm.get_attr(&it, name))
        })
    }
}

struct Items;

#[methods(ITEM_METHODS for ITEM_GETTER)]
impl Items {
    #[signature("(cls, item, /, *items)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Getter>> {
        check_keys(vm, "itemgetter", args)?;
        Getter::new(vm, class, args, Buf::new())
    }

    #[signature("(self, obj, /)")]
    fn __call__(this: &Getter, vm: &Vm, args: Args) -> Result<Value> {
        let subject = subject(vm, "itemgetter", args)?;
        one_or_tuple(vm, &this.values, |key| {
            let index = key.as_small_int().filter(|_| subject.is_exact_list_or_tuple());
            index
                .and_then(|index| subject.sequence_item(index as usize))
                .map_or_else(|| vm.get_item(subject, key), Ok)
        })
    }
}

struct Caller;

#[methods(CALLER_METHODS for METHOD_CALLER)]
impl Caller {
    #[signature("(cls, name, /, *args, **kwargs)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Getter>> {
        match args.positional().first().map(Value::downcast::<Str>) {
            Some(Some(_)) => Getter::new(vm, class, args, Buf::new()),
            Some(None) => raise!(vm, TYPE_ERROR, "method name must be a string"),
            None => raise!(vm, TYPE_ERROR, "methodcaller needs at least one argument, the method name"),
        }
    }

    #[signature("(self, obj, /)")]
    fn __call__(this: &Getter, vm: &Vm, args: Args) -> Result<Value> {
        let given = this.given();
        let Some((name, rest)) = given.args().split_first() else { return Ok(Value::NONE) };
        vm.call_with(&vm.get_attr(subject(vm, "methodcaller", args)?, attribute_name(vm, name)?)?, rest)
    }
}

/// The class, with any keyword arguments bound, because a reduction can only pass positional ones.
fn constructor(vm: &Vm, class: Value, keywords: Keywords) -> Result<Value> {
    if keywords.is_empty() {
        return Ok(class);
    }
    let keywords: Ref<Dict> = keywords.to_dict(vm)?;
    vm.call_with_dict(&vm.attr(&vm.import("_functools")?, "partial")?, &[class], &keywords)
}

#[methods(ATTRIBUTE_SHARED for ATTRIBUTE_GETTER, ITEM_SHARED for ITEM_GETTER, CALLER_SHARED for METHOD_CALLER)]
impl Getter {
    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let mut text = StrBuilder::new(vm);
        write!(text, "{}(", this.as_value().type_name())?;
        if let Some(_guard) = vm.begin_repr(this.as_value()) {
            text.push_reprs(vm, this.given().args().positional().iter().cloned())?;
            for (name, value) in this.given().args().keywords().iter() {
                write!(text, ", {name}={}", vm.repr(value)?)?;
            }
        } else {
            text.push("...")?;
        }
        text.push(")")?;
        text.finish()
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let constructor = constructor(vm, this.as_value().class().into(), this.given().args().keywords())?;
        (constructor, Tuple::from_slice(vm, this.given().args().positional())?).into_value(vm)
    }
}
