//! Frame objects, which are made only when something asks to see a frame.

use vm_bytecode::VariableKind;

pub use crate::engine::FrameObject;
use crate::engine::{self, FrameRef, Generator, State};
use crate::sched::housekeeping;
use crate::types::callables::code::Code;
use crate::types::numbers::int::INT;
use crate::{Buf, Dict, Payload, Ref, Result, Str, Trace, Value, Vm, builtin_type, methods, raise};

builtin_type! {
    /// A call that is running, is suspended, or has ended.
    FRAME: FrameObject = "frame", members(METHODS);
    /// A live view of a function frame's variables.
    LOCALS_PROXY: LocalsProxy = "FrameLocalsProxy", flags(UNHASHABLE, MAPPING), members(PROXY_METHODS);
}

/// The innermost frame that scripts can see.
pub(crate) fn script_frame(vm: &Vm) -> Option<FrameRef<'_>> {
    engine::current_frame(vm)?.chain(vm).find(|frame| !frame.code().origin.is_hidden)
}

/// `sys._getframe(depth)`.
pub fn frame_object(vm: &Vm, depth: usize) -> Result<Option<Ref<FrameObject>>> {
    let mut visible = engine::current_frame(vm)
        .into_iter()
        .flat_map(|frame| frame.chain(vm))
        .filter(|frame| !frame.code().origin.is_hidden);
    visible.nth(depth).map(|frame| frame.object(vm)).transpose()
}

/// The globals of the running code.
pub fn current_globals(vm: &Vm) -> Option<Ref<Dict>> {
    script_frame(vm).map(|frame| frame.function().globals.clone())
}

impl FrameObject {
    /// The bound variables that scripts can name.
    fn bound_variables(&self) -> impl Iterator<Item = (&Ref<Str>, Value)> {
        let is_own = |index: usize| {
            self.code.is_function() || self.code.bytecode.variables[index].kind == VariableKind::Local
        };
        let visible = self
            .code
            .variables
            .iter()
            .enumerate()
            .filter(move |&(index, name)| is_own(index) && !name.as_bytes().starts_with(b"."));
        visible.filter_map(|(index, name)| Some((name, self.variable(index)?)))
    }

    fn snapshot(&self, vm: &Vm) -> Result<Ref<Dict>> {
        let dict = Dict::new(vm)?;
        self.bound_variables().try_for_each(|(name, value)| dict.set(vm, name.as_value(), value))?;
        self.namespace
            .get()
            .filter(|_| self.code.is_function())
            .map_or(Ok(()), |added| dict.update(vm, &added))?;
        Ok(dict)
    }

    /// Whether the locals are variables: in a function, or in a comprehension at any level.
    fn has_variables(&self) -> bool {
        self.code.is_function() || self.bound_variables().next().is_some()
    }

    /// What `locals()` returns.
    pub fn locals(&self, vm: &Vm) -> Result<Value> {
        if self.has_variables() {
            return self.snapshot(vm).map(Into::into);
        }
        Ok(self.namespace.get().unwrap_or_else(|| self.function.globals.to_value()))
    }
}

fn exact_truth(vm: &Vm, value: &Value) -> Result<bool> {
    value.as_bool().ok_or_else(|| crate::error!(vm, TYPE_ERROR, "attribute value type must be bool"))
}

#[methods(METHODS for FRAME)]
impl FrameObject {
    #[getter]
    fn f_code(&self) -> &Ref<Code> {
        &self.code
    }

    #[getter]
    fn f_globals(&self) -> &Ref<Dict> {
        &self.function.globals
    }

    #[getter]
    fn f_builtins(&self) -> &Value {
        &self.function.builtins
    }

    #[getter]
    fn f_locals(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if this.has_variables() {
            vm.alloc(&LOCALS_PROXY, LocalsProxy(this.clone())).map(Into::into)
        } else {
            this.locals(vm)
        }
    }

    #[getter]
    pub fn f_lineno(&self) -> u32 {
        self.code.position(self.position()).line
    }

    #[setter]
    fn set_f_lineno(&self, vm: &Vm, line: Option<&Value>) -> Result<()> {
        match line {
            None => raise!(vm, ATTRIBUTE_ERROR, "cannot delete attribute"),
            Some(line) if !line.is_exactly(&INT) => raise!(vm, VALUE_ERROR, "lineno must be an integer"),
            Some(line) => match line.as_i64().filter(|&line| i32::try_from(line).is_ok()) {
                Some(line) => engine::watch::set_line(vm, self, line),
                None => raise!(vm, VALUE_ERROR, "lineno out of range"),
            },
        }
    }

    #[getter]
    fn f_lasti(&self) -> usize {
        2 * self.position()
    }

    #[getter]
    fn f_back(&self, vm: &Vm) -> Result<Option<Value>> {
        self.caller(vm)
    }

    #[getter]
    fn f_trace(&self) -> Value {
        self.hook.function.or_none()
    }

    #[setter]
    fn set_f_trace(&self, value: Option<&Value>) {
        self.hook.function.replace(value.filter(|value| !value.is_none()).cloned());
    }

    #[getter]
    fn f_trace_lines(&self) -> bool {
        !self.hook.skips_lines.get()
    }

    #[setter]
    fn set_f_trace_lines(&self, vm: &Vm, on: &Value) -> Result<()> {
        exact_truth(vm, on).map(|on| self.hook.skips_lines.set(!on))
    }

    #[getter]
    fn f_trace_opcodes(&self) -> bool {
        self.hook.steps()
    }

    #[setter]
    fn set_f_trace_opcodes(&self, vm: &Vm, on: &Value) -> Result<()> {
        self.hook.set_steps(vm, exact_truth(vm, on)?)
    }

    #[getter]
    fn f_generator(&self) -> Option<Ref<Generator>> {
        self.generator()
    }

    /// Drops the variables of a frame that has ended, or of a generator that has not started.
    fn clear(&self, vm: &Vm) -> Result<()> {
        if let Some(generator) = self.f_generator().filter(|it| it.state() == State::Created) {
            housekeeping::finalize(vm, generator.as_value());
        }
        if !self.clear_variables() {
            raise!(
                vm,
                RUNTIME_ERROR,
                "cannot clear {} frame",
                if self.is_suspended() { "a suspended" } else { "an executing" }
            );
        }
        Ok(())
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<String> {
        let file = vm.repr(this.code.origin.filename.as_value())?;
        Ok(format!(
            "<frame at {:#x}, file {file}, line {}, code {}>",
            vm.id(this.as_value()),
            this.f_lineno(),
            this.code.name
        ))
    }
}

#[derive(Trace)]
pub struct LocalsProxy(Ref<FrameObject>);

impl Payload for LocalsProxy {
    const NAME: &'static str = "FrameLocalsProxy";
}

#[methods(PROXY_METHODS for LOCALS_PROXY)]
impl LocalsProxy {
    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        let frame = &self.0;
        if let Some(index) =
            frame.code.variables.iter().position(|name| name.as_value().simple_equality(key) == Some(true))
        {
            return frame.set_variable(vm, index, value.clone());
        }
        if frame.namespace.is_empty() && frame.code.is_function() {
            frame.namespace.set(Dict::new(vm)?);
        }
        vm.set_item(&frame.namespace.get().unwrap_or_else(|| frame.function.globals.to_value()), key, value)
    }

    fn __delitem__(&self, vm: &Vm, key: &Value) -> Result<()> {
        self.pop(vm, key, None).map(drop)
    }

    fn pop(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        if self.0.code.variables.iter().any(|name| name.as_value().simple_equality(key) == Some(true)) {
            raise!(vm, VALUE_ERROR, "cannot remove local variables from FrameLocalsProxy");
        }
        let added =
            self.0.namespace.get_as::<Dict>().map(|added| added.remove(vm, key)).transpose()?.flatten();
        added.or_else(|| default.cloned()).ok_or_else(|| vm.error_from(&crate::exceptions::KEY_ERROR, (key,)))
    }

    fn setdefault(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Value> {
        let default = default.cloned().unwrap_or_default();
        self.get(vm, key, None)?.map_or_else(|| self.__setitem__(vm, key, &default).map(|()| default), Ok)
    }

    fn __or__(&self, vm: &Vm, other: &Value) -> Result<Value> {
        vm.binary(crate::BinaryOp::Or, self.copy(vm)?.as_value(), other)
    }

    fn __ror__(&self, vm: &Vm, other: &Value) -> Result<Value> {
        vm.binary(crate::BinaryOp::Or, other, self.copy(vm)?.as_value())
    }

    fn update(&self, vm: &Vm, source: &Value) -> Result<()> {
        let items = Dict::new(vm)?;
        items.update(vm, source)?;
        items.items().try_for_each(|(key, value)| self.__setitem__(vm, &key, &value))
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        vm.get_item(self.copy(vm)?.as_value(), key)
    }

    fn get(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Option<Value>> {
        Ok(self.copy(vm)?.get(vm, key)?.or_else(|| default.cloned()))
    }

    fn copy(&self, vm: &Vm) -> Result<Ref<Dict>> {
        self.0.snapshot(vm)
    }

    fn keys(&self, vm: &Vm) -> Result<Buf<Value>> {
        Buf::collect(vm, self.copy(vm)?.items().map(|(key, _)| key))
    }

    fn values(&self, vm: &Vm) -> Result<Buf<Value>> {
        Buf::collect(vm, self.copy(vm)?.items().map(|(_, value)| value))
    }

    fn items(&self, vm: &Vm) -> Result<Buf<Value>> {
        Buf::try_collect(vm, self.copy(vm)?.items().map(|pair| crate::IntoValue::into_value(pair, vm)))
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        vm.iter(self.copy(vm)?.as_value())
    }

    fn __reversed__(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(self.copy(vm)?.as_value(), "__reversed__", [])
    }

    fn __contains__(&self, vm: &Vm, key: &Value) -> Result<bool> {
        Ok(self.get(vm, key, None)?.is_some())
    }

    fn __len__(&self, vm: &Vm) -> Result<usize> {
        Ok(self.copy(vm)?.len())
    }

    fn __eq__(&self, vm: &Vm, other: &Value) -> Result<Value> {
        vm.compare(crate::CompareOp::Eq, self.copy(vm)?.as_value(), other)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this.0.as_value()) else { return Str::new(vm, "{...}") };
        vm.repr(this.copy(vm)?.as_value())
    }
}
