//! Between script objects and plain data.

use vm_runtime::exceptions::RUNTIME_ERROR;
use vm_runtime::types::containers::set::{FROZENSET, SET, Set};
use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{
    Args, Buf, Bytes, BytesLike, Dict, Exception, IntoValue, List, Str, Tuple, Value, Vm, codecs, raise,
};
use vm_syntax::SortCompactly;

use super::data::{Data, Group, MAX_DEPTH, Run};
use crate::convert::{Export, structure};
use crate::extend::exception_named;
use crate::{BigInt, Outcome};

/// What the data is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Making the objects again. What cannot be made again is refused.
    Exact,
    /// The host, which gets a dataclass as a dict, and a member of an enum as its name.
    ForHost,
    /// Telling one call from another. Nothing is refused.
    Fingerprint,
}

struct Copier<'a, 'vm>(&'a Export<'vm>, Detail);

impl Copier<'_, '_> {
    fn group(&self, kind: Group, items: impl IntoIterator<Item = Value>, depth: usize) -> Outcome<Data> {
        let mut items =
            items.into_iter().map(|item| self.copy(&item, depth + 1)).collect::<Outcome<Vec<_>>>()?;
        if matches!(kind, Group::Set | Group::FrozenSet) {
            items.sort_compactly_by(Ord::cmp);
        }
        Ok(Data::Group(kind, items))
    }

    fn run(&self, kind: Run, bytes: &[u8]) -> Outcome<Data> {
        self.0.count(bytes.len()).map(|()| Data::Run(kind, bytes.into()))
    }

    /// An object that its class makes again from `parts`.
    fn made(&self, kind: Group, class: &Value, parts: &[Value], depth: usize) -> Outcome<Data> {
        let names = [self.0.vm.attr(class, "__module__")?, self.0.vm.attr(class, "__qualname__")?];
        self.group(kind, names.into_iter().chain(parts.iter().cloned()), depth)
    }

    fn copy(&self, value: &Value, depth: usize) -> Outcome<Data> {
        let (vm, is_exact, class) = (self.0.vm, self.1 == Detail::Exact, Value::from(value.class()));
        if depth >= MAX_DEPTH {
            raise!(vm, RECURSION_ERROR, "a value for the host is nested more than {MAX_DEPTH} deep");
        }
        vm.check_stack(" while converting a value for the host")?;
        self.0.count(size_of::<Data>())?;
        let is_member = !value.class().is_builtin() && structure::is_member(vm, value)?;
        if is_member && is_exact {
            self.made(Group::Made, &class, &[vm.attr(value, "value")?], depth)
        } else if value.is_none() {
            Ok(Data::None)
        } else if let Some(truth) = value.as_bool() {
            Ok(Data::Bool(truth))
        } else if let Some(integer) = value.as_integer() {
            value
                .as_i64()
                .map_or_else(|| self.run(Run::BigInt, &integer.widen().to_le_bytes()), |it| Ok(Data::Int(it)))
        } else if let Some(number) = value.as_float() {
            Ok(Data::Float(number.to_bits()))
        } else if let Some(text) = value.downcast::<Str>() {
            self.run(Run::Text, text.as_bytes())
        } else if is_member {
            self.copy(&vm.attr(value, "name")?, depth + 1)
        } else if let Some(tuple) = value.downcast::<Tuple>() {
            self.group(Group::Tuple, tuple.iter().cloned(), depth)
        } else if value.downcast::<List>().is_some() {
            self.group(Group::List, vm.collect(value)?, depth)
        } else if value.downcast::<Set>().is_some() {
            self.group(
                if value.is_a(&SET) { Group::Set } else { Group::FrozenSet },
                vm.collect(value)?,
                depth,
            )
        } else if let Some(dict) = structure::mapping(vm, value)? {
            self.group(Group::Dict, dict.items().flat_map(<[_; 2]>::from), depth)
        } else if let Some(fields) = structure::dataclass_fields(vm, value)? {
            if is_exact {
                self.made(Group::Fields, &class, &[fields.into()], depth)
            } else {
                self.copy(fields.as_value(), depth)
            }
        } else if let Some(exception) = value.downcast::<Exception>().filter(|_| is_exact) {
            self.made(Group::Made, &class, &exception.arguments(), depth)
        } else if let Some(arguments) = structure::constructor_arguments(vm, value)? {
            self.made(Group::Made, &class, &arguments, depth)
        } else if let Some(bytes) = BytesLike::of(vm, value)? {
            self.0.count(bytes.len()).map(|()| Data::Run(Run::Bytes, bytes.borrow().to_vec()))
        } else if self.1 == Detail::Fingerprint {
            self.run(Run::Opaque, format!("{:.256}", value.type_name()).as_bytes())
        } else if is_exact {
            raise!(vm, TYPE_ERROR, "a durable run can record only plain data, not '{}'", value.type_name())
        } else {
            Err(self.0.mismatch("plain data", value))
        }
    }
}

fn find_class(vm: &Vm, module: &Data, name: &Data) -> Outcome<Value> {
    match (module.as_text().unwrap_or_default(), name.as_text().unwrap_or_default()) {
        ("host", name) => exception_named(vm, name),
        (module, name) => name.split('.').try_fold(vm.import(module)?, |owner, part| vm.attr(&owner, part)),
    }
}

impl Data {
    pub fn of(export: &Export, value: &Value, detail: Detail) -> Outcome<Self> {
        Copier(export, detail).copy(value, 0)
    }

    pub fn to_value(&self, vm: &Vm) -> Outcome<Value> {
        vm.check_stack(" while converting a host value")?;
        vm.charge(1)?;
        let values = |items: &[Self]| Buf::try_collect(vm, items.iter().map(|item| item.to_value(vm)));
        match self {
            Self::None => Ok(Value::NONE),
            Self::Bool(truth) => Ok((*truth).into()),
            Self::Int(number) => vm.int(*number),
            Self::Float(bits) => vm.float(f64::from_bits(*bits)),
            Self::Run(Run::Text, bytes) => {
                codecs::decode(vm, bytes, None, Some("surrogatepass")).map(Into::into)
            }
            Self::Run(Run::Bytes, bytes) => Bytes::new(vm, bytes).map(Into::into),
            Self::Run(Run::BigInt, bytes) => vm.big_int(BigInt::from_le_bytes(bytes)),
            Self::Group(Group::List, items) => values(items).into_value(vm),
            Self::Group(Group::Tuple, items) => Tuple::new(vm, values(items)?).map(Into::into),
            Self::Group(kind @ (Group::Set | Group::FrozenSet), items) => {
                let class = if *kind == Group::Set { &SET } else { &FROZENSET };
                Set::from_iterable(vm, class, &values(items).into_value(vm)?).map(Into::into)
            }
            Self::Group(Group::Dict, items) => {
                let dict = Dict::new(vm)?;
                values(items)?
                    .chunks_exact(2)
                    .try_for_each(|pair| dict.set(vm, &pair[0], pair[1].clone()))?;
                Ok(dict.into())
            }
            Self::Group(Group::Made, items) if let [module, name, arguments @ ..] = &items[..] => {
                vm.call_with(&find_class(vm, module, name)?, Args::new(&values(arguments)?))
            }
            Self::Group(Group::Fields, items) if let [module, name, fields] = &items[..] => {
                let made = vm.call_method(OBJECT.as_value(), "__new__", [&find_class(vm, module, name)?])?;
                for pair in values(fields.items())?.chunks_exact(2) {
                    vm.call_method(OBJECT.as_value(), "__setattr__", [&made, &pair[0], &pair[1]])?;
                }
                Ok(made)
            }
            _ => raise!(vm, TYPE_ERROR, "the record holds a value that cannot be made"),
        }
    }

    /// A call's outcome: whether it succeeded, and its result or its exception.
    pub fn of_outcome(vm: &Vm, outcome: Outcome<Value>) -> Outcome<Self> {
        let copy = |value: &Value| Self::of(&Export::new(vm), value, Detail::Exact);
        let failure = match outcome.and_then(|result| copy(&result)) {
            Ok(result) => return Ok(Self::tuple([Self::Bool(true), result])),
            Err(error) => vm.check_running().map(|()| error.into_exception(vm))?,
        };
        let class = failure.as_value().class();
        let by_message = |_| {
            let message = vm.str(failure.as_value())?.into();
            Copier(&Export::new(vm), Detail::Exact).made(Group::Made, class.as_value(), &[message], 0)
        };
        Ok(Self::tuple([Self::Bool(false), copy(failure.as_value()).or_else(by_message)?]))
    }

    pub fn to_outcome(&self, vm: &Vm) -> Outcome<Value> {
        match self.items() {
            [Self::Bool(true), result] => result.to_value(vm),
            [Self::Bool(false), failure] => Err(failure
                .to_value(vm)?
                .into_ref::<Exception>()
                .map_or_else(|other| vm.error_from(&RUNTIME_ERROR, (other,)), Into::into)),
            _ => raise!(vm, TYPE_ERROR, "the record holds an answer that cannot be made"),
        }
    }
}
