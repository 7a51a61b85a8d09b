//! `Context`: the settings and the flags under which arithmetic is done, and which one is current.

use std::cell::Cell;

use vm_runtime::{
    Args, Buf, FromValue, IntoValue, Payload, Ref, Result, Str, Trace, Tuple, Type, Value, Vm, builtin_type,
    error, methods, raise,
};

use super::operations::{CONTEXT_OPERATIONS, CONTEXT_SPECIALS};
use super::rounding::{Calculation, MAX_EMAX, MAX_PREC, Rounding, Settings};
use super::shared;
use super::signals::{self, Classes, Signals};
use crate::contextvars::{self, Variable};

pub const IEEE_CONTEXT_MAX_BITS: i64 = 512;

builtin_type! {
    /// A precision, a rounding, a range of exponents, and the signals that have occurred or will raise.
    CONTEXT: Context = "decimal.Context", flags(SUBCLASSABLE), members(METHODS, CONTEXT_OPERATIONS, CONTEXT_SPECIALS);
    /// Makes a context current for the length of a `with` block.
    MANAGER: Manager = "decimal.ContextManager", members(MANAGER_METHODS);
}

#[derive(Trace)]
pub struct Context {
    pub settings: Cell<Settings>,
    pub flags: Ref<Signals>,
    traps: Ref<Signals>,
}

impl Payload for Context {
    const NAME: &'static str = "decimal.Context";
}

/// The context that operators use.
#[inline]
pub fn current(vm: &Vm) -> Result<Ref<Context>> {
    contextvars::kept(vm).map_or_else(|| look_up_current(vm), Ok)
}

#[inline(never)]
fn look_up_current(vm: &Vm) -> Result<Ref<Context>> {
    let shared = shared(vm)?;
    match Variable::lookup_and_keep(&shared.current, vm)?.map(Value::into_ref) {
        Some(Ok(context)) => Ok(context),
        _ => make_current(vm, &shared.templates[0]),
    }
}

/// A template is copied, so that arithmetic does not change it.
#[inline(never)]
fn make_current(vm: &Vm, context: &Ref<Context>) -> Result<Ref<Context>> {
    let (shared, mut context) = (shared(vm)?, context.clone());
    if shared.templates.iter().any(|template| template.is(&context)) {
        context = context.copy(vm)?;
        context.clear_flags();
    }
    Variable::assign(&shared.current, vm, context.as_value()).map(|()| context)
}

/// The context that was given, or else the current one.
pub fn chosen(vm: &Vm, given: Option<&Value>) -> Result<Ref<Context>> {
    let Some(given) = given else { return current(vm) };
    given.downcast().cloned().ok_or_else(|| error!(vm, TYPE_ERROR, "optional argument must be a context"))
}

/// An `int` that fits in a word. `__index__` is not consulted.
pub fn word(vm: &Vm, value: &Value) -> Result<i64> {
    if value.as_integer().is_none() {
        raise!(vm, TYPE_ERROR, "an integer is required");
    }
    value.as_i64().ok_or_else(|| error!(vm, OVERFLOW_ERROR, "Python int too large to convert to C ssize_t"))
}

fn within(vm: &Vm, value: &Value, least: i64, most: i64, complaint: &str) -> Result<i64> {
    Some(word(vm, value)?)
        .filter(|it| (least..=most).contains(it))
        .ok_or_else(|| error!(vm, VALUE_ERROR, "{complaint}"))
}

impl Context {
    pub fn new(vm: &Vm, classes: &Classes, settings: Settings, flags: u16, traps: u16) -> Result<Self> {
        let signals = |bits| vm.alloc_instance(&classes.signal_dict, Signals { bits: Cell::new(bits) });
        Ok(Self { settings: Cell::new(settings), flags: signals(flags)?, traps: signals(traps)? })
    }

    fn duplicate(&self, vm: &Vm) -> Result<Self> {
        Self::new(vm, &shared(vm)?.classes, self.settings.get(), self.flags.bits.get(), self.traps.bits.get())
    }

    /// Sets flags, and raises if any of them is trapped.
    #[inline]
    pub fn report(&self, vm: &Vm, conditions: u16) -> Result<()> {
        let (flags, traps) = (signals::flags_for(conditions), self.traps.bits.get());
        self.flags.bits.set(self.flags.bits.get() | flags);
        if flags & traps == 0 { Ok(()) } else { Err(signals::trapped(vm, conditions, traps)?) }
    }

    #[inline(always)]
    pub fn run<T>(&self, vm: &Vm, operation: impl FnOnce(&Calculation) -> Result<T>) -> Result<T> {
        self.run_rounding(vm, None, operation)
    }

    /// As `run`, with another rounding if one is given.
    #[inline(always)]
    pub fn run_rounding<T>(
        &self,
        vm: &Vm,
        rounding: Option<Rounding>,
        operation: impl FnOnce(&Calculation) -> Result<T>,
    ) -> Result<T> {
        let settings = self.settings.get();
        let calculation =
            Calculation::new(vm, Settings { rounding: rounding.unwrap_or(settings.rounding), ..settings });
        let result = operation(&calculation)?;
        if calculation.signals.get() != 0 {
            self.report(vm, calculation.signals.get())?;
        }
        Ok(result)
    }
}

#[methods(METHODS for CONTEXT)]
impl Context {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, shared(vm)?.templates[0].duplicate(vm)?)
    }

    #[signature(
        "(self, /, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)"
    )]
    fn __init__(
        &self,
        vm: &Vm,
        prec: Option<&Value>,
        rounding: Option<&Value>,
        emin: Option<&Value>,
        emax: Option<&Value>,
        capitals: Option<&Value>,
        clamp: Option<&Value>,
        flags: Option<&Value>,
        traps: Option<&Value>,
    ) -> Result<()> {
        let setters = [
            Self::set_prec,
            Self::set_rounding,
            Self::set_Emin,
            Self::set_Emax,
            Self::set_capitals,
            Self::set_clamp,
        ];
        for (set, given) in setters.iter().zip([prec, rounding, emin, emax, capitals, clamp]) {
            given.map_or(Ok(()), |given| set(self, vm, given))?;
        }
        for (signals, given) in [(&self.traps, traps), (&self.flags, flags)] {
            if let Some(given) = given {
                signals.bits.set(shared(vm)?.classes.bits_of(vm, given, true)?);
            }
        }
        Ok(())
    }

    #[getter]
    fn prec(&self) -> i64 {
        self.settings.get().precision
    }

    #[setter]
    fn set_prec(&self, vm: &Vm, value: &Value) -> Result<()> {
        let precision = within(vm, value, 1, MAX_PREC, "valid range for prec is [1, MAX_PREC]")?;
        self.settings.update(|rest| Settings { precision, ..rest });
        Ok(())
    }

    #[getter]
    fn rounding(&self, vm: &Vm) -> Result<Ref<Str>> {
        vm.intern(self.settings.get().rounding.name())
    }

    #[setter]
    fn set_rounding(&self, vm: &Vm, value: &Value) -> Result<()> {
        let given = Rounding::from_value(vm, value)?;
        self.settings.update(|rest| Settings { rounding: given.unwrap_or(rest.rounding), ..rest });
        Ok(())
    }

    #[getter]
    fn Emin(&self) -> i64 {
        self.settings.get().emin
    }

    #[setter]
    fn set_Emin(&self, vm: &Vm, value: &Value) -> Result<()> {
        let emin = within(vm, value, -MAX_EMAX, 0, "valid range for Emin is [MIN_EMIN, 0]")?;
        self.settings.update(|rest| Settings { emin, ..rest });
        Ok(())
    }

    #[getter]
    fn Emax(&self) -> i64 {
        self.settings.get().emax
    }

    #[setter]
    fn set_Emax(&self, vm: &Vm, value: &Value) -> Result<()> {
        let emax = within(vm, value, 0, MAX_EMAX, "valid range for Emax is [0, MAX_EMAX]")?;
        self.settings.update(|rest| Settings { emax, ..rest });
        Ok(())
    }

    #[getter]
    fn capitals(&self) -> u8 {
        self.settings.get().capitals.into()
    }

    #[setter]
    fn set_capitals(&self, vm: &Vm, value: &Value) -> Result<()> {
        let capitals = within(vm, value, 0, 1, "valid values for capitals are 0 or 1")? == 1;
        self.settings.update(|rest| Settings { capitals, ..rest });
        Ok(())
    }

    #[getter]
    fn clamp(&self) -> u8 {
        self.settings.get().clamp.into()
    }

    #[setter]
    fn set_clamp(&self, vm: &Vm, value: &Value) -> Result<()> {
        let clamp = within(vm, value, 0, 1, "valid values for clamp are 0 or 1")? == 1;
        self.settings.update(|rest| Settings { clamp, ..rest });
        Ok(())
    }

    #[getter]
    fn flags(&self) -> &Ref<Signals> {
        &self.flags
    }

    #[setter]
    fn set_flags(&self, vm: &Vm, value: &Value) -> Result<()> {
        shared(vm)?.classes.bits_of(vm, value, false).map(|bits| self.flags.bits.set(bits))
    }

    #[getter]
    fn traps(&self) -> &Ref<Signals> {
        &self.traps
    }

    #[setter]
    fn set_traps(&self, vm: &Vm, value: &Value) -> Result<()> {
        shared(vm)?.classes.bits_of(vm, value, false).map(|bits| self.traps.bits.set(bits))
    }

    fn __delattr__(&self, vm: &Vm, _name: &Value) -> Result<()> {
        raise!(vm, ATTRIBUTE_ERROR, "context attributes cannot be deleted")
    }

    /// A context with the same settings and flags.
    #[name("copy")]
    #[name("__copy__")]
    fn copy(&self, vm: &Vm) -> Result<Ref<Self>> {
        vm.alloc(&CONTEXT, self.duplicate(vm)?)
    }

    /// Forgets the signals that have occurred.
    fn clear_flags(&self) {
        self.flags.bits.set(0);
    }

    /// Lets no signal raise.
    fn clear_traps(&self) {
        self.traps.bits.set(0);
    }

    /// The least exponent of a subnormal number.
    fn Etiny(&self) -> i64 {
        self.settings.get().etiny()
    }

    /// The greatest exponent of a number that has every digit.
    fn Etop(&self) -> i64 {
        self.settings.get().etop()
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<(Ref<Type>, Ref<Tuple>)> {
        let classes = &shared(vm)?.classes;
        let list = |signals: &Signals| Buf::collect(vm, classes.among(signals.bits.get())).into_value(vm);
        let arguments = [
            vm.int(this.prec()),
            this.rounding(vm).into_value(vm),
            vm.int(this.Emin()),
            vm.int(this.Emax()),
            this.capitals().into_value(vm),
            Self::clamp(this).into_value(vm),
            list(&this.flags),
            list(&this.traps),
        ];
        Ok((this.as_value().class(), Tuple::try_collect(vm, arguments)?))
    }

    fn __repr__(&self) -> String {
        let Settings { precision, emin, emax, rounding, .. } = self.settings.get();
        let (rounding, capitals, clamp) = (rounding.name(), self.capitals(), self.clamp());
        let [flags, traps] = [&self.flags, &self.traps].map(|it| signals::listed(it.bits.get()));
        format!(
            "Context(prec={precision}, rounding={rounding}, Emin={emin}, Emax={emax}, capitals={capitals}, \
             clamp={clamp}, flags=[{flags}], traps=[{traps}])"
        )
    }
}

#[derive(Trace)]
struct Manager {
    inner: Ref<Context>,
    outer: Ref<Context>,
}

impl Payload for Manager {
    const NAME: &'static str = "decimal.ContextManager";
}

#[methods(MANAGER_METHODS for MANAGER)]
impl Manager {
    fn __enter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Context>> {
        Variable::restore_at_halt(&shared(vm)?.current, vm, this.as_value(), this.outer.to_value())?;
        make_current(vm, &this.inner)
    }

    fn __exit__(this: &Ref<Self>, vm: &Vm, _: Args) -> Result<()> {
        vm_runtime::sched::undo::forget(vm, this.as_value())?;
        make_current(vm, &this.outer).map(drop)
    }
}

struct Functions;

#[methods(FUNCTIONS for "decimal")]
impl Functions {
    /// The context that operators use.
    fn getcontext(vm: &Vm) -> Result<Ref<Context>> {
        current(vm)
    }

    /// Makes operators use this context, or a copy if it is one of the module's templates.
    fn setcontext(vm: &Vm, c: &Value) -> Result<()> {
        let Some(context) = c.downcast() else { raise!(vm, TYPE_ERROR, "argument must be a context") };
        make_current(vm, context).map(drop)
    }

    /// For a `with` block: a copy of a context, by default the current one, with some settings changed.
    #[signature(
        "(ctx=None, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)"
    )]
    fn localcontext(
        vm: &Vm,
        ctx: Option<&Value>,
        prec: Option<&Value>,
        rounding: Option<&Value>,
        emin: Option<&Value>,
        emax: Option<&Value>,
        capitals: Option<&Value>,
        clamp: Option<&Value>,
        flags: Option<&Value>,
        traps: Option<&Value>,
    ) -> Result<Ref<Manager>> {
        let inner = chosen(vm, ctx)?.copy(vm)?;
        inner.__init__(vm, prec, rounding, emin, emax, capitals, clamp, flags, traps)?;
        vm.alloc(&MANAGER, Manager { inner, outer: current(vm)? })
    }

    /// The context of one of IEEE 754's interchange formats.
    fn IEEEContext(vm: &Vm, bits: &Value) -> Result<Ref<Context>> {
        let bits = word(vm, bits)?;
        if !(1..=IEEE_CONTEXT_MAX_BITS).contains(&bits) || bits % 32 != 0 {
            raise!(
                vm,
                VALUE_ERROR,
                "argument must be a multiple of 32, with a maximum of {IEEE_CONTEXT_MAX_BITS}"
            );
        }
        let (precision, emax) = (9 * bits / 32 - 2, 3 << (bits / 16 + 3));
        let settings = Settings { precision, emin: 1 - emax, emax, clamp: true, ..Settings::DEFAULT };
        vm.alloc(&CONTEXT, Context::new(vm, &shared(vm)?.classes, settings, 0, 0)?)
    }
}
