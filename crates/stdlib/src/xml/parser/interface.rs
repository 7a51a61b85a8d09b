//! A parser's methods and attributes.

use std::cell::Cell;

use vm_runtime::protocol::attribute::{no_attribute, write_plain_attribute};
use vm_runtime::{Bytes, Dict, Ref, Result, Str, Value, Vm, methods, raise};

use super::cursor::Fault;
use super::entities::{Declarations, ENTITY, Entity};
use super::handlers::{Handler, NAMES};
use super::{PARSER, Parser, Stage};

impl Parser {
    fn switches(&self) -> [(&str, &Cell<bool>); 5] {
        [
            ("buffer_text", &self.buffers_text),
            ("ordered_attributes", &self.ordered_attributes),
            ("specified_attributes", &self.specified_attributes),
            ("namespace_prefixes", &self.namespace_prefixes),
            ("_uses_braces", &self.uses_braces),
        ]
    }

    fn switch(&self, name: &Str) -> Option<&Cell<bool>> {
        self.switches().into_iter().find(|switch| name.text() == switch.0).map(|switch| switch.1)
    }

    fn has_begun(&self) -> bool {
        self.input.window().is_some() && self.ending.get().is_none()
    }
}

fn handler_named(name: &Str) -> Option<usize> {
    NAMES.iter().position(|known| name.text() == *known)
}

#[methods(METHODS for PARSER)]
#[allow(non_snake_case)]
impl Parser {
    /// Takes more of the document, as text or as bytes.
    #[signature("(self, data, isfinal=False, /)")]
    fn Parse(&self, vm: &Vm, data: &Value, is_last: bool) -> Result<i32> {
        self.feed(vm, data, is_last).map(|()| 1)
    }

    /// Parses all of a binary file.
    fn ParseFile(&self, vm: &Vm, file: &Value) -> Result<i32> {
        let Some(read) = vm.try_attr(file, "read")? else {
            raise!(vm, TYPE_ERROR, "argument must have 'read' attribute")
        };
        loop {
            let data = vm.call(&read, [&Value::from_len(1 << 16)])?;
            let Some(is_last) = vm_runtime::BytesLike::of(vm, &data)?.map(|data| data.is_empty()) else {
                raise!(vm, TYPE_ERROR, "read() did not return a bytes object (type={})", data.type_name());
            };
            self.feed(vm, &data, is_last)?;
            if is_last {
                return Ok(1);
            }
        }
    }

    /// Sets what relative identifiers are relative to, which is only passed on to handlers.
    fn SetBase(&self, base: &Ref<Str>) {
        self.base.set(base.clone());
    }

    /// What `SetBase` was given.
    fn GetBase(&self) -> Value {
        self.base.or_none()
    }

    /// Within a handler, the input from the present token on, as UTF-8.
    fn GetInputContext(&self, vm: &Vm) -> Option<Result<Ref<Bytes>>> {
        let window = self.input.window().filter(|_| self.is_busy.get())?;
        Some(vm.charge_bytes(window.len()).and_then(|()| Bytes::new(vm, &window[self.input.at.get()..])))
    }

    /// Sets whether parameter entities and the external subset are read. Returns 0 if it is too late.
    fn SetParamEntityParsing(&self, policy: i64) -> i32 {
        (!self.has_begun()).then(|| self.parameter_policy.set(policy)).is_some().into()
    }

    /// Has an external subset asked for even if the document names none.
    #[signature("(self, flag=True, /)")]
    fn UseForeignDTD(&self, vm: &Vm, is_wanted: bool) -> Result<()> {
        if self.has_begun() {
            return Err(self.error(vm, Fault::AlreadyParsing)?);
        }
        let subset = vm.alloc(&ENTITY, Entity { base: self.base.or_none(), ..Entity::default() })?;
        self.external_subset.replace(is_wanted.then(|| subset.into()));
        Ok(())
    }

    /// Sets whether a long unfinished token is left until much more has come.
    fn SetReparseDeferralEnabled(&self, defers: bool) {
        self.input.is_eager.set(!defers);
    }

    /// Whether a long unfinished token is left until much more has come.
    fn GetReparseDeferralEnabled(&self) -> bool {
        !self.input.is_eager.get()
    }

    /// A parser for the entity that `ExternalEntityRefHandler` was told about.
    #[signature("(self, context, encoding=None, /)")]
    fn ExternalEntityParserCreate(
        &self,
        vm: &Vm,
        context: &Value,
        encoding: Option<&Ref<Str>>,
    ) -> Result<Ref<Self>> {
        let inner = Self::new(self.separator.clone(), self.scope.copy(vm)?, self.declared.clone());
        inner.stage.set(if context.is_none() { Stage::ExternalSubset } else { Stage::Content });
        inner.input.imposed.replace(encoding.map(Ref::to_value));
        inner.intern.replace(self.intern.get());
        inner.buffer_size.set(self.buffer_size.get());
        inner.parameter_policy.set(self.parameter_policy.get());
        inner.handlers.iter().zip(&self.handlers).for_each(|(inner, own)| drop(inner.replace(own.get())));
        inner.switches().iter().zip(self.switches()).for_each(|(inner, own)| inner.1.set(own.1.get()));
        vm.alloc(&PARSER, Self { is_external: true, ..inner })
    }

    fn __getattr__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        let handler = handler_named(name).map(|handler| this.handlers[handler].or_none());
        handler
            .or_else(|| Some(this.switch(name)?.get().into()))
            .ok_or_else(|| no_attribute(vm, this.as_value(), name))
    }

    fn __setattr__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>, value: &Value) -> Result<()> {
        let handler = handler_named(name);
        if handler == Some(Handler::CharacterData as usize)
            || name.text() == "buffer_text" && !vm.truth(value)?
        {
            this.flush(vm)?;
        }
        match (handler, this.switch(name)) {
            (Some(handler), _) => {
                drop(this.handlers[handler].replace(Some(value.clone()).filter(|it| !it.is_none())))
            }
            (_, Some(switch)) => switch.set(vm.truth(value)?),
            _ => write_plain_attribute(vm, this.as_value(), &vm.intern_str(name)?, Some(value))?,
        }
        Ok(())
    }

    #[getter]
    fn buffer_size(&self) -> usize {
        self.buffer_size.get()
    }

    #[setter]
    fn set_buffer_size(&self, vm: &Vm, size: &Value) -> Result<()> {
        if size.as_integer().is_none() {
            raise!(vm, TYPE_ERROR, "buffer_size must be an integer");
        }
        match vm.to_i64(size)? {
            ..=0 => raise!(vm, VALUE_ERROR, "buffer_size must be greater than zero"),
            0x8000_0000.. => raise!(vm, VALUE_ERROR, "buffer_size must not be greater than {}", i32::MAX),
            size if size as usize == self.buffer_size.get() => Ok(()),
            size => self.flush(vm).map(|()| self.buffer_size.set(size as usize)),
        }
    }

    #[getter]
    fn buffer_used(&self) -> usize {
        self.pending.borrow().len()
    }

    #[getter]
    fn intern(&self) -> Value {
        self.intern.or_none()
    }

    #[getter]
    fn ErrorCode(&self) -> i32 {
        self.ending.get().filter(|&fault| fault != Fault::Finished).map_or(0, |fault| fault as i32)
    }

    #[getter]
    #[name("CurrentLineNumber")]
    #[name("ErrorLineNumber")]
    fn line(&self) -> usize {
        self.input.place().line + 1
    }

    #[getter]
    #[name("CurrentColumnNumber")]
    #[name("ErrorColumnNumber")]
    fn column(&self) -> usize {
        self.input.place().column
    }

    #[getter]
    #[name("CurrentByteIndex")]
    #[name("ErrorByteIndex")]
    fn byte(&self) -> usize {
        self.input.place().byte
    }
}

fn text_argument(vm: &Vm, name: &str, given: Option<&Value>) -> Result<Option<Ref<Str>>> {
    match given.map(|given| given.clone().into_ref()).transpose() {
        Ok(text) => Ok(text),
        Err(other) => raise!(
            vm,
            TYPE_ERROR,
            "ParserCreate() argument '{name}' must be str or None, not {}",
            other.type_name()
        ),
    }
}

struct Functions;

#[methods(FUNCTIONS for "pyexpat")]
#[allow(non_snake_case)]
impl Functions {
    /// A parser. With a separator, each name is given after the URI of its namespace and that separator.
    #[signature("(encoding=None, namespace_separator=None, intern=...)")]
    fn ParserCreate(
        vm: &Vm,
        encoding: Option<&Value>,
        separator: Option<&Value>,
        intern: Option<&Value>,
    ) -> Result<Ref<Parser>> {
        let (encoding, separator) =
            (text_argument(vm, "encoding", encoding)?, text_argument(vm, "namespace_separator", separator)?);
        if separator.as_ref().is_some_and(|separator| separator.as_bytes().len() > 1) {
            raise!(vm, VALUE_ERROR, "namespace_separator must be at most one character, omitted, or None");
        } else if intern.is_some_and(|table| !table.is_none() && table.downcast::<Dict>().is_none()) {
            raise!(vm, TYPE_ERROR, "intern must be a dictionary");
        }
        let parser = Parser::new(separator, Dict::new(vm)?, Declarations::new(vm)?);
        parser.input.imposed.replace(encoding.map(Into::into));
        parser.intern.set(intern.cloned().map_or_else(|| Dict::new(vm).map(Into::into), Ok)?);
        vm.alloc(&PARSER, parser)
    }
}
