//! `functools.partial` and `functools.Placeholder`.

use vm_runtime::types::callables::method::Method;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::types::support::object::INSTANCE_DICT;
use vm_runtime::{
    Args, Buf, Dict, Field, IntoValue, Keywords, Named, Payload, Ref, Result, Special, Str, StrBuilder,
    Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// A function with some of its arguments given in advance.
    PARTIAL: Partial = "functools.partial", flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS, INSTANCE_DICT);
    /// Keeps a position among the arguments of a partial open for the call.
    PLACEHOLDER: Placeholder = "functools._PlaceholderType", members(PLACEHOLDER_METHODS);
}

#[derive(Trace)]
pub struct Placeholder;

impl Payload for Placeholder {
    const NAME: &'static str = "functools._PlaceholderType";
}

pub fn placeholder(vm: &Vm) -> Result<Ref<Placeholder>> {
    vm.state(|| vm.alloc(&PLACEHOLDER, Placeholder))
}

fn is_placeholder(value: &Value) -> bool {
    value.is_exactly(&PLACEHOLDER)
}

#[methods(PLACEHOLDER_METHODS for PLACEHOLDER)]
impl Placeholder {
    fn __new__(_: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Self>> {
        if !args.is_empty() {
            raise!(vm, TYPE_ERROR, "PlaceholderType takes no arguments");
        }
        placeholder(vm)
    }

    #[name("__repr__")]
    #[name("__reduce__")]
    fn name(&self) -> &'static str {
        "Placeholder"
    }
}

#[derive(Trace)]
pub struct Partial {
    function: Field,
    arguments: Field,
    keywords: Field,
}

impl Payload for Partial {
    const NAME: &'static str = "functools.partial";
}

fn refuse_trailing_placeholder(vm: &Vm, arguments: &[Value]) -> Result<()> {
    if arguments.last().is_some_and(is_placeholder) {
        raise!(vm, TYPE_ERROR, "trailing Placeholders are not allowed");
    }
    Ok(())
}

/// `stored`, with `given` filling its placeholders and then following it.
fn merge(vm: &Vm, stored: &[Value], given: &[Value]) -> Result<Buf<Value>> {
    let (mut merged, mut given) = (Buf::with_capacity(vm, stored.len() + given.len())?, given.iter());
    merged.extend(
        vm,
        stored.iter().map(|it| if is_placeholder(it) { given.next().unwrap_or(it) } else { it }.clone()),
    )?;
    merged.extend(vm, given.cloned()).map(|()| merged)
}

#[methods(METHODS for PARTIAL)]
impl Partial {
    fn __new__(class: &Ref<Type>, vm: &Vm, arguments: &[Value], keywords: Keywords) -> Result<Ref<Self>> {
        let Some((function, given)) = arguments.split_first() else {
            raise!(vm, TYPE_ERROR, "type 'partial' takes at least one argument");
        };
        if !function.is_callable() {
            raise!(vm, TYPE_ERROR, "the first argument must be callable");
        } else if keywords.iter().any(|(_, value)| is_placeholder(value)) {
            raise!(vm, TYPE_ERROR, "Placeholder cannot be passed as a keyword argument");
        }
        refuse_trailing_placeholder(vm, given)?;
        let (mut function, mut stored, named) = (function.clone(), Tuple::empty(), Dict::new(vm)?);
        if let Some(inner) = function.downcast::<Self>().cloned()
            && function.class().inherits(Special::Call, &PARTIAL)
            && function.instance_dict(vm)?.is_none_or(|attributes| attributes.is_empty())
        {
            named.update(vm, &inner.keywords())?;
            (function, stored) = (inner.func(), inner.args());
        }
        keywords.iter().try_for_each(|(name, value)| named.set(vm, name.as_value(), value.clone()))?;
        let arguments = Field::new(Tuple::new(vm, merge(vm, &stored, given)?)?);
        vm.alloc_instance(
            class,
            Self { function: Field::new(function), arguments, keywords: Field::new(named) },
        )
    }

    fn __call__(&self, vm: &Vm, args: Args) -> Result<Value> {
        let (function, stored, given) = (self.func(), self.args(), args.positional().len());
        let open = stored.iter().filter(|it| is_placeholder(it)).count();
        if given < open {
            raise!(
                vm,
                TYPE_ERROR,
                "missing positional arguments in 'partial' call; expected at least {open}, got {given}"
            );
        }
        match (self.keywords.get_as::<Dict>().filter(|named| !named.is_empty()), &stored[..]) {
            (None, [only]) => args.prepended(vm, only, |args| vm.call_with(&function, args)),
            (None, _) => {
                vm.call_with(&function, Named::new(&merge(vm, &stored, args.values())?, args.names()).args())
            }
            (Some(mut named), _) => {
                if !args.names().is_empty() {
                    named = named.copy(vm)?;
                    named.merge(vm, &*args.keywords().to_dict(vm)?)?;
                }
                vm.call_with_dict(&function, &merge(vm, &stored, args.positional())?, &named)
            }
        }
    }

    fn __get__(this: &Value, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Result<Value> {
        if instance.is_none() { Ok(this.clone()) } else { Method::wrap(vm, this, instance) }
    }

    /// What is called.
    #[getter]
    fn func(&self) -> Value {
        self.function.or_none()
    }

    /// The positional arguments that were given in advance.
    #[getter]
    fn args(&self) -> Ref<Tuple> {
        self.arguments.get_as().unwrap_or_else(Tuple::empty)
    }

    /// The keyword arguments that were given in advance.
    #[getter]
    fn keywords(&self) -> Value {
        self.keywords.or_none()
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this.as_value()) else { return Str::new(vm, "...") };
        let (class, mut text) = (this.as_value().class(), StrBuilder::new(vm));
        write!(
            text,
            "{}.{}(",
            vm.str(&vm.attr(class.as_value(), "__module__")?)?,
            class.qualified_name(vm)?
        )?;
        let named = this.keywords.get_as::<Dict>();
        text.push_reprs(vm, [this.func()].into_iter().chain(this.args().iter().cloned()))?;
        for (name, value) in named.iter().flat_map(|named| named.items()) {
            write!(text, ", {}={}", vm.str(&name)?, vm.repr(&value)?)?;
        }
        text.push(")")?;
        text.finish()
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let attributes = this.as_value().instance_dict(vm)?.filter(|attributes| !attributes.is_empty());
        let state = (this.func(), this.args(), this.keywords(), attributes);
        (this.as_value().class(), (this.func(),), state).into_value(vm)
    }

    fn __setstate__(this: &Ref<Self>, vm: &Vm, state: &Value) -> Result<()> {
        let is_dict = |value: &Value| value.is_none() || value.downcast::<Dict>().is_some();
        if let Some([function, arguments, keywords, attributes]) = state.downcast::<Tuple>().map(|it| &it[..])
            && let Some(arguments) = arguments.downcast::<Tuple>()
            && function.is_callable()
            && is_dict(keywords)
            && is_dict(attributes)
        {
            refuse_trailing_placeholder(vm, arguments)?;
            this.arguments.set(Tuple::from_slice(vm, arguments)?);
            this.keywords.set(keywords.downcast::<Dict>().map_or_else(|| Dict::new(vm), |it| it.copy(vm))?);
            this.function.set(function.clone());
            this.as_value()
                .set_instance_dict(attributes.downcast().cloned().map_or_else(|| Dict::new(vm), Ok)?);
            return Ok(());
        }
        raise!(vm, TYPE_ERROR, "invalid partial state")
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }
}
