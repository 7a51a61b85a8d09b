//! Binds a call's arguments to a native function's parameters.

use std::fmt;

use crate::{Args, Dict, Error, FromValue, Native, Ref, Result, Role, Special, Str, Value, Vm, error, raise};

impl<'a> Args<'a> {
    pub fn is_empty(self) -> bool {
        self.values().is_empty()
    }

    pub fn keywords(self) -> Keywords<'a> {
        Keywords { args: self, taken: &[] }
    }

    /// The keyword arguments that none of `native`'s named parameters takes.
    pub fn keywords_left_by(self, native: &Native) -> Keywords<'a> {
        Keywords { args: self, taken: native.parameters.keywords }
    }
}

/// What a `**kwargs` parameter receives.
#[derive(Clone, Copy)]
pub struct Keywords<'a> {
    args: Args<'a>,
    taken: &'static [&'static str],
}

impl<'a> Keywords<'a> {
    pub fn iter(self) -> impl Iterator<Item = (&'a Ref<Str>, &'a Value)> {
        let values = &self.args.values()[self.args.positional().len()..];
        let pairs = self
            .args
            .names()
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name.downcast::<Str>()?, value)));
        pairs.filter(move |(name, _)| !self.taken.iter().any(|taken| name.text() == *taken))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.args.plain().is_some() || self.iter().next().is_none()
    }

    pub fn to_dict(self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = Dict::new(vm)?;
        self.iter().try_for_each(|(name, value)| dict.set(vm, name.as_value(), value.clone()))?;
        Ok(dict)
    }
}

/// A native function's parameters, without its receiver.
pub struct Parameters {
    /// The names of those that follow the positional-only ones.
    pub keywords: &'static [&'static str],
    pub positional_only: usize,
    pub positional: usize,
    /// A bit for each parameter.
    pub required: u32,
    pub has_rest: bool,
    pub has_keywords: bool,
    /// The signature as written, if it was.
    pub text: &'static str,
}

impl Parameters {
    /// For a native that looks at its `Args` itself.
    pub const UNDECLARED: Self = Self {
        keywords: &[],
        positional_only: 0,
        positional: 0,
        required: 0,
        has_rest: true,
        has_keywords: true,
        text: "",
    };

    fn len(&self) -> usize {
        self.positional_only + self.keywords.len()
    }

    fn name(&self, index: usize) -> Option<&'static str> {
        self.keywords.get(index.checked_sub(self.positional_only)?).copied()
    }

    #[inline(always)]
    fn least_positional(&self) -> usize {
        (self.required.trailing_ones() as usize).min(self.positional)
    }

    #[inline(always)]
    fn takes_keywords(&self) -> bool {
        self.has_keywords || !self.keywords.is_empty()
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// What the wrappers that `#[methods]` writes are made of.
impl Native {
    #[inline(always)]
    pub fn receiver<'a, T: FromValue<'a>>(&self, vm: &Vm, args: Args<'a>) -> Result<(T, Args<'a>)> {
        if let Some((first, rest)) = args.split_first()
            && let Some(receiver) = T::from_value(vm, first)?
        {
            return Ok((receiver, rest));
        }
        Err(self.bad_receiver(vm, args))
    }

    /// The receiver, if `receivers` is one, and then an argument for each parameter. The required ones are all there.
    ///
    /// There are thousands of wrappers, so each holds only the plain case.
    #[inline(always)]
    pub fn bind<'a, const N: usize>(
        &self,
        vm: &Vm,
        args: Args<'a>,
        receivers: usize,
        known: &Parameters,
    ) -> Result<[Option<&'a Value>; N]> {
        let (least, most) = (receivers + known.least_positional(), receivers + known.positional);
        let is_regular = known.required.count_ones() as usize == known.least_positional();
        if let Some(values) = args.plain()
            && values.len() >= least
            && (values.len() <= most || known.has_rest)
            && is_regular
        {
            return Ok(std::array::from_fn(|index| values.get(index).filter(|_| index < most)));
        }
        std::hint::cold_path();
        if is_regular && !known.takes_keywords() {
            return Err(self.refusal(vm, args));
        }
        let mut bound = [None; N];
        self.bind_generally(vm, args, &mut bound)?;
        Ok(bound)
    }

    /// Why the arguments cannot be bound. If they can be, the receiver is at fault.
    #[cold]
    #[inline(never)]
    pub fn refusal(&self, vm: &Vm, args: Args) -> Error {
        let mut bound = vec![None; self.receiver_count() + self.parameters.len()];
        let is_property = matches!(self.role, Role::Property(_));
        let fault = if is_property { None } else { self.bind_generally(vm, args, &mut bound).err() };
        fault.unwrap_or_else(|| self.bad_receiver(vm, args))
    }

    /// What a setter that needs a value says to `del`.
    #[cold]
    pub fn undeletable(&self, vm: &Vm) -> Error {
        let owner = self.owner_type().map_or("", |owner| owner.name);
        error!(vm, TYPE_ERROR, "cannot delete '{}' attribute of '{owner}' objects", self.name)
    }

    #[inline(always)]
    pub fn convert<'a, T: FromValue<'a>>(&self, vm: &Vm, given: &'a Value, index: usize) -> Result<T> {
        T::from_value(vm, given)?.ok_or_else(|| self.wrong_type(vm, given, index, T::EXPECTED))
    }

    /// What a message calls the function: a constructor goes by its type's name.
    fn title(&self) -> &'static str {
        match (self.special, self.owner_type()) {
            (Some(Special::New | Special::Init), Some(owner)) => owner.short_name(),
            _ => self.name,
        }
    }

    #[inline(never)]
    fn bind_generally<'a>(&self, vm: &Vm, mut args: Args<'a>, bound: &mut [Option<&'a Value>]) -> Result<()> {
        let (receivers, bound) = bound.split_at_mut(self.receiver_count());
        if let [receiver] = receivers {
            let (first, rest) = args.split_first().ok_or_else(|| self.bad_receiver(vm, args))?;
            (*receiver, args) = (Some(first), rest);
        }
        let (parameters, title) = (self.parameters, fmt::from_fn(|out| out.write_str(self.title())));
        if !args.names().is_empty() && !parameters.takes_keywords() {
            match self.special {
                Some(Special::New | Special::Init) => {
                    raise!(vm, TYPE_ERROR, "{title}() takes no keyword arguments")
                }
                Some(_) => raise!(vm, TYPE_ERROR, "wrapper {title}() takes no keyword arguments"),
                None => raise!(vm, TYPE_ERROR, "{self}() takes no keyword arguments"),
            }
        }
        if args.positional().len() > parameters.positional && !parameters.has_rest {
            return Err(self.wrong_count(vm, args));
        }
        bound
            .iter_mut()
            .take(parameters.positional)
            .zip(args.positional())
            .for_each(|(slot, it)| *slot = Some(it));
        for (name, value) in args.keywords().iter() {
            let keyword = parameters.keywords.iter().position(|&keyword| name.text() == keyword);
            match keyword.map(|keyword| parameters.positional_only + keyword) {
                Some(index) if bound[index].is_some() => {
                    raise!(
                        vm,
                        TYPE_ERROR,
                        "argument for {title}() given by name ('{name}') and position ({})",
                        index + 1
                    )
                }
                Some(index) => bound[index] = Some(value),
                None if parameters.has_keywords => {}
                None => raise!(vm, TYPE_ERROR, "{title}() got an unexpected keyword argument '{name}'"),
            }
        }
        let absent =
            (0..bound.len()).find(|&index| parameters.required >> index & 1 != 0 && bound[index].is_none());
        absent.map_or(Ok(()), |index| Err(self.missing(vm, args, index)))
    }

    #[cold]
    fn bad_receiver(&self, vm: &Vm, args: Args) -> Error {
        let (name, owner) = (self.name, self.owner_type().map_or("", |owner| owner.name));
        match (args.positional().first(), self.role) {
            (Some(given), _) => {
                error!(
                    vm,
                    TYPE_ERROR,
                    "descriptor '{name}' for '{owner}' objects doesn't apply to a '{}' object",
                    given.type_name()
                )
            }
            (None, Role::Constructor) => error!(vm, TYPE_ERROR, "{self}(): not enough arguments"),
            (None, Role::Method) if self.special.is_none() => {
                error!(vm, TYPE_ERROR, "unbound method {self}() needs an argument")
            }
            (None, _) => error!(vm, TYPE_ERROR, "descriptor '{name}' of '{owner}' object needs an argument"),
        }
    }

    #[cold]
    fn missing(&self, vm: &Vm, args: Args, index: usize) -> Error {
        let Some(name) = self.parameters.name(index) else { return self.wrong_count(vm, args) };
        error!(vm, TYPE_ERROR, "{}() missing required argument '{name}' (pos {})", self.title(), index + 1)
    }

    #[cold]
    fn wrong_count(&self, vm: &Vm, args: Args) -> Error {
        let (parameters, title, given) = (self.parameters, self.title(), args.positional().len());
        let is_short = given < parameters.least_positional();
        let least =
            parameters.least_positional().min(if is_short { parameters.positional_only } else { usize::MAX });
        let is_exact = least == parameters.positional && !parameters.has_rest;
        let (bound, count) =
            if is_short { ("at least ", least) } else { ("at most ", parameters.positional) };
        let (s, bound_or_nothing) = (plural(count), if is_exact { "" } else { bound });
        let is_constructor = matches!(self.special, Some(Special::New | Special::Init));
        if !parameters.keywords.is_empty() {
            if !is_short && args.values().len() > parameters.len() {
                let most = parameters.len();
                return error!(
                    vm,
                    TYPE_ERROR,
                    "{title}() takes at most {most} argument{} ({} given)",
                    plural(most),
                    args.values().len()
                );
            }
            let bound = if is_exact { "exactly " } else { bound };
            return match count {
                0 => error!(vm, TYPE_ERROR, "{title}() takes no positional arguments"),
                _ => error!(
                    vm,
                    TYPE_ERROR, "{title}() takes {bound}{count} positional argument{s} ({given} given)"
                ),
            };
        }
        match count {
            _ if self.special.is_some() && !is_constructor => {
                error!(vm, TYPE_ERROR, "expected {bound_or_nothing}{count} argument{s}, got {given}")
            }
            0 if !is_constructor => error!(vm, TYPE_ERROR, "{self}() takes no arguments ({given} given)"),
            1 if is_exact && !is_constructor => {
                error!(vm, TYPE_ERROR, "{self}() takes exactly one argument ({given} given)")
            }
            _ => {
                error!(vm, TYPE_ERROR, "{title} expected {bound_or_nothing}{count} argument{s}, got {given}")
            }
        }
    }

    #[cold]
    fn wrong_type(&self, vm: &Vm, given: &Value, index: usize, expected: &str) -> Error {
        let (parameters, title) = (self.parameters, self.title());
        let given = if given.is_none() { "None".to_owned() } else { given.type_name().to_string() };
        if matches!(self.role, Role::Property(_)) {
            let expected = if expected == "str" { "string" } else { expected };
            return error!(vm, TYPE_ERROR, "{title} must be set to a {expected} object");
        }
        let which = if let Some(name) = parameters.name(index) {
            format!(" '{name}'")
        } else if parameters.len() == 1 && parameters.required == 1 {
            String::new()
        } else {
            format!(" {}", index + 1)
        };
        error!(vm, TYPE_ERROR, "{title}() argument{which} must be {expected}, not {given}")
    }
}
