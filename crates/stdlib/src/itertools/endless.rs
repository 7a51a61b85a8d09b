//! `count`, `cycle` and `repeat`.

use std::cell::{Cell, RefCell};

use vm_runtime::types::iterators::enumerate::add;
use vm_runtime::types::numbers::int::INT;
use vm_runtime::{
    Buf, Field, Keywords, Next, Payload, Ref, Result, Special, Str, StrBuilder, Trace, Type, Value, Vm,
    builtin_type, error, methods, raise,
};

builtin_type! {
    /// Yields `start`, and then each number that lies `step` further on.
    COUNT: Count = "itertools.count", flags(SUBCLASSABLE), members(COUNT_METHODS, super::COUNT_ITER);
    /// Yields the items of an iterable, and then the same ones over and over.
    CYCLE: Cycle = "itertools.cycle", flags(SUBCLASSABLE), members(CYCLE_METHODS, super::CYCLE_ITER);
    /// Yields one object a number of times, or without end.
    REPEAT: Repeat = "itertools.repeat", flags(SUBCLASSABLE), members(REPEAT_METHODS, super::REPEAT_ITER);
}

/// `name(first, second)`, where `second` is optional.
fn show_call(vm: &Vm, this: &Value, first: Value, second: Option<Value>) -> Result<Ref<Str>> {
    let mut text = StrBuilder::new(vm);
    write!(text, "{}(", this.class().name(vm)?)?;
    text.push_reprs(vm, std::iter::once(first).chain(second))?;
    text.push(")")?;
    text.finish()
}

#[derive(Trace)]
pub struct Count {
    next: Field,
    step: Value,
}

impl Payload for Count {
    const NAME: &'static str = "itertools.count";
}

#[methods(COUNT_METHODS for COUNT)]
impl Count {
    #[signature("(cls, /, start=..., step=...)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, start: Option<&Value>, step: Option<&Value>) -> Result<Ref<Self>> {
        let mut start = start.cloned().unwrap_or(Value::from_i32(0));
        let step = step.cloned().unwrap_or(Value::from_i32(1));
        if !start.is_number() || !step.is_number() {
            raise!(vm, TYPE_ERROR, "a number is required");
        } else if start.is_a(&INT) && step.as_i64() == Some(1) {
            start = vm.index(&start)?;
        }
        vm.alloc_instance(class, Self { next: Field::new(start), step })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let following = add(vm, &self.next.or_none(), &self.step)?;
        Ok(Next(self.next.replace(Some(following))))
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let step = (this.step.as_i64() != Some(1)).then(|| this.step.clone());
        show_call(vm, this.as_value(), this.next.or_none(), step)
    }
}

#[derive(Trace)]
pub struct Cycle {
    /// Empty after the first round.
    source: Field,
    saved: RefCell<Buf<Value>>,
    position: Cell<usize>,
}

impl Payload for Cycle {
    const NAME: &'static str = "itertools.cycle";
}

#[methods(CYCLE_METHODS for CYCLE)]
impl Cycle {
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: &Value, keywords: Keywords) -> Result<Ref<Self>> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        let source = Field::new(vm.iter(iterable)?);
        vm.alloc_instance(class, Self { source, saved: RefCell::default(), position: Cell::new(0) })
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        if let Some(source) = self.source.get() {
            if let Some(item) = vm.next(&source)? {
                self.saved.borrow_mut().push(vm, item.clone())?;
                return Ok(Next(Some(item)));
            }
            self.source.take();
        }
        let (saved, position) = (self.saved.borrow(), self.position.get());
        self.position.set(if position + 1 < saved.len() { position + 1 } else { 0 });
        Ok(Next(saved.get(position).cloned()))
    }
}

#[derive(Trace)]
pub struct Repeat {
    item: Value,
    /// `None` for no end.
    remaining: Cell<Option<i64>>,
}

impl Payload for Repeat {
    const NAME: &'static str = "itertools.repeat";
}

#[methods(REPEAT_METHODS for REPEAT)]
impl Repeat {
    #[signature("(cls, /, object, times=...)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, object: &Value, times: Option<i64>) -> Result<Ref<Self>> {
        vm.alloc_instance(
            class,
            Self { item: object.clone(), remaining: Cell::new(times.map(|times| times.max(0))) },
        )
    }

    fn __next__(&self) -> Next<&Value> {
        if self.remaining.get() == Some(0) {
            return Next(None);
        }
        self.remaining.update(|remaining| remaining.map(|times| times - 1));
        Next(Some(&self.item))
    }

    fn __length_hint__(&self, vm: &Vm) -> Result<i64> {
        self.remaining.get().ok_or_else(|| error!(vm, TYPE_ERROR, "len() of unsized object"))
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let times = this.remaining.get().map(|times| vm.int(times)).transpose()?;
        show_call(vm, this.as_value(), this.item.clone(), times)
    }
}
