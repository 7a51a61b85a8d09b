//! The conditions that arithmetic reports. A set of them is held as bits.

use std::cell::Cell;

use vm_runtime::exceptions::{ARITHMETIC_ERROR, TYPE_ERROR, ZERO_DIVISION_ERROR};
use vm_runtime::{
    Buf, Builtin, Dict, Error, IntoValue, List, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm,
    builtin_type, error, methods, raise,
};

use super::shared;

// Where several are trapped at once, the first is raised.
pub const INVALID: u16 = 1;
pub const FLOAT: u16 = 1 << 1;
pub const BY_ZERO: u16 = 1 << 2;
pub const OVERFLOW: u16 = 1 << 3;
pub const UNDERFLOW: u16 = 1 << 4;
pub const SUBNORMAL: u16 = 1 << 5;
pub const INEXACT: u16 = 1 << 6;
pub const ROUNDED: u16 = 1 << 7;
pub const CLAMPED: u16 = 1 << 8;
// Kinds of invalid operation, which share its flag and its trap.
pub const SYNTAX: u16 = 1 << 9;
pub const IMPOSSIBLE: u16 = 1 << 10;
pub const UNDEFINED: u16 = 1 << 11;

const SIGNAL_COUNT: usize = 9;
const ALL: u16 = (1 << SIGNAL_COUNT) - 1;
const ROOT: u16 = 1 << 13;

/// A row for each bit: the class's name and description, its bases among these, and its built-in base.
static CLASSES: [(&str, &str, u16, Option<&Builtin>); 14] = [
    ("InvalidOperation", "There is no sensible result.", ROOT, None),
    ("FloatOperation", "A float was mixed in.", ROOT, Some(&TYPE_ERROR)),
    ("DivisionByZero", "The divisor was zero.", ROOT, Some(&ZERO_DIVISION_ERROR)),
    ("Overflow", "The result is too large.", INEXACT | ROUNDED, None),
    ("Underflow", "The result is subnormal and inexact.", INEXACT | ROUNDED | SUBNORMAL, None),
    ("Subnormal", "The result is below the least normal number.", ROOT, None),
    ("Inexact", "Digits other than zero were dropped.", ROOT, None),
    ("Rounded", "Digits were dropped.", ROOT, None),
    ("Clamped", "The exponent was changed to fit.", ROOT, None),
    ("ConversionSyntax", "The text is not a number.", INVALID, None),
    ("DivisionImpossible", "A whole quotient has too many digits.", INVALID, None),
    ("DivisionUndefined", "Zero was divided by zero.", INVALID, Some(&ZERO_DIVISION_ERROR)),
    ("InvalidContext", "The context is unusable.", INVALID, None),
    ("DecimalException", "The base of all signals.", 0, Some(&ARITHMETIC_ERROR)),
];
/// The rows, with each class after its bases, and those in the order that they are inherited.
const BY_DESCENT: [usize; 14] = [13, 0, 1, 2, 6, 7, 5, 8, 3, 4, 9, 10, 11, 12];
const AS_LISTED: [u16; SIGNAL_COUNT] =
    [CLAMPED, INVALID, BY_ZERO, INEXACT, FLOAT, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW];

builtin_type! {
    SIGNALS: Signals = "decimal.SignalDictMixin", flags(SUBCLASSABLE, UNHASHABLE), members(METHODS);
}

/// A context's flags, or its traps.
#[derive(Trace)]
pub struct Signals {
    pub bits: Cell<u16>,
}

impl Payload for Signals {
    const NAME: &'static str = "decimal.SignalDict";
}

/// The flags that these conditions set.
#[inline]
pub fn flags_for(conditions: u16) -> u16 {
    conditions & ALL | u16::from(conditions > ALL)
}

/// The signals' names, as a context's `repr` lists them.
pub fn listed(bits: u16) -> String {
    let set = AS_LISTED.iter().filter(|&bit| bits & bit != 0);
    Vec::from_iter(set.map(|bit| CLASSES[bit.ilog2() as usize].0)).join(", ")
}

/// The classes that each interpreter makes for itself.
#[derive(Trace)]
pub struct Classes {
    exceptions: Buf<Value>,
    pub signal_dict: Ref<Type>,
}

fn define(vm: &Vm, name: &str, doc: &str, bases: &[Value]) -> Result<Value> {
    let namespace = Dict::new(vm)?;
    namespace.set_str(vm, "__module__", "decimal")?;
    namespace.set_str(vm, "__doc__", doc)?;
    let (metaclass, bases) = (bases.last().unwrap_or(&Value::NONE).class(), Tuple::from_slice(vm, bases)?);
    vm.call(metaclass.as_value(), [&name.into_value(vm)?, bases.as_value(), namespace.as_value()])
}

impl Classes {
    pub fn new(vm: &Vm) -> Result<Self> {
        let mut exceptions = Buf::collect(vm, CLASSES.iter().map(|_| Value::NONE))?;
        for row in BY_DESCENT {
            let (name, doc, parents, builtin) = CLASSES[row];
            let parents =
                BY_DESCENT.iter().filter(|&at| parents >> at & 1 == 1).map(|&at| exceptions[at].clone());
            let bases = Buf::collect(vm, parents.chain(builtin.map(|class| class.to_value())))?;
            exceptions[row] = define(vm, name, doc, &bases)?;
        }
        let bases = [SIGNALS.to_value(), vm.attr(&vm.import("collections.abc")?, "MutableMapping")?];
        let signal_dict = define(vm, "SignalDict", "Whether each signal is set.", &bases)?;
        Ok(Self {
            exceptions,
            signal_dict: signal_dict.into_ref().map_err(|_| error!(vm, TYPE_ERROR, "not a class"))?,
        })
    }

    pub fn publish(&self, vm: &Vm, namespace: &Dict) -> Result<()> {
        CLASSES
            .iter()
            .zip(self.exceptions.iter())
            .try_for_each(|(row, class)| namespace.set_str(vm, row.0, class))
    }

    pub fn among(&self, bits: u16) -> impl Iterator<Item = Value> {
        self.exceptions
            .iter()
            .enumerate()
            .filter(move |(at, _)| bits >> at & 1 == 1)
            .map(|(_, class)| class.clone())
    }

    fn bit(&self, vm: &Vm, signal: &Value) -> Result<u16> {
        let Some(at) = self.exceptions[..SIGNAL_COUNT].iter().position(|class| class.is(signal)) else {
            raise!(
                vm,
                KEY_ERROR,
                "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n   \
                 Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"
            );
        };
        Ok(1 << at)
    }

    /// The signals that a mapping says are set, or that are in a list if `takes_list`.
    pub fn bits_of(&self, vm: &Vm, value: &Value, takes_list: bool) -> Result<u16> {
        if let Some(signals) = value.downcast::<Signals>() {
            return Ok(signals.bits.get());
        } else if takes_list && value.downcast::<List>().is_some() {
            return vm.collect(value)?.iter().try_fold(0, |bits, signal| Ok(bits | self.bit(vm, signal)?));
        }
        let Some(dict) = value.downcast::<Dict>() else {
            raise!(vm, TYPE_ERROR, "argument must be a signal dict")
        };
        self.among(ALL).enumerate().try_fold(0, |bits, (at, signal)| match dict.get(vm, &signal)? {
            Some(is_set) if dict.len() == SIGNAL_COUNT => Ok(bits | u16::from(vm.truth(&is_set)?) << at),
            _ => raise!(vm, KEY_ERROR, "invalid signal dict"),
        })
    }
}

/// The exception for conditions of which some are trapped. Its argument lists those.
#[cold]
pub fn trapped(vm: &Vm, conditions: u16, traps: u16) -> Result<Error> {
    let classes = &shared(vm)?.classes;
    let kinds = if traps & INVALID == 0 { 0 } else { conditions & (INVALID | !ALL) };
    let causes = Buf::collect(vm, classes.among(kinds).chain(classes.among(conditions & traps & !INVALID)))?;
    let class = classes.among(flags_for(conditions) & traps).next().unwrap_or_default();
    let exception = vm.call(&class, [&causes.into_value(vm)?])?;
    Ok(exception
        .into_ref::<vm_runtime::Exception>()
        .map_or_else(|_| error!(vm, TYPE_ERROR, "not an exception"), Error::from))
}

#[methods(METHODS for SIGNALS)]
impl Signals {
    fn __getitem__(&self, vm: &Vm, signal: &Value) -> Result<bool> {
        Ok(self.bits.get() & shared(vm)?.classes.bit(vm, signal)? != 0)
    }

    fn __setitem__(&self, vm: &Vm, signal: &Value, is_set: bool) -> Result<()> {
        let bit = shared(vm)?.classes.bit(vm, signal)?;
        self.bits.set(if is_set { self.bits.get() | bit } else { self.bits.get() & !bit });
        Ok(())
    }

    fn __delitem__(&self, vm: &Vm, _signal: &Value) -> Result<()> {
        raise!(vm, VALUE_ERROR, "signal keys cannot be deleted")
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        vm.iter(&Buf::collect(vm, shared(vm)?.classes.among(ALL))?.into_value(vm)?)
    }

    fn __len__(&self) -> usize {
        SIGNAL_COUNT
    }

    fn __repr__(&self) -> String {
        let truth = |at: usize| if self.bits.get() >> at & 1 == 1 { "True" } else { "False" };
        let items = (0..SIGNAL_COUNT).map(|at| format!("<class 'decimal.{}'>:{}", CLASSES[at].0, truth(at)));
        format!("{{{}}}", Vec::from_iter(items).join(", "))
    }

    /// A `dict` with the same items.
    fn copy(&self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = Dict::new(vm)?;
        for (at, signal) in shared(vm)?.classes.among(ALL).enumerate() {
            dict.set(vm, &signal, (self.bits.get() >> at & 1 == 1).into())?;
        }
        Ok(dict)
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Ref<Type>, (Ref<Dict>,))> {
        let dict = self.copy(vm)?;
        Ok((dict.as_value().class(), (dict,)))
    }
}
