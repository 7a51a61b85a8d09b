//! Passing what has been read to the script's handlers.

use vm_runtime::{Args, Buf, IntoValue, Ref, Result, Str, Text, Value, Vm};

use super::Parser;

macro_rules! handlers {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Handler { $($name,)* Default, DefaultExpand }

        /// The attribute for each.
        pub const NAMES: &[&str] = &[$(concat!(stringify!($name), "Handler"),)* "DefaultHandler", "DefaultHandlerExpand"];
    };
}

handlers! {
    StartElement EndElement CharacterData ProcessingInstruction Comment StartCdataSection EndCdataSection
    StartNamespaceDecl EndNamespaceDecl XmlDecl StartDoctypeDecl EndDoctypeDecl ElementDecl AttlistDecl
    EntityDecl UnparsedEntityDecl NotationDecl NotStandalone ExternalEntityRef SkippedEntity
}

pub fn string(vm: &Vm, bytes: &[u8]) -> Result<Ref<Str>> {
    Str::new(vm, Text::from_bytes(bytes))
}

impl Parser {
    #[inline]
    pub fn has(&self, handler: Handler) -> bool {
        !self.handlers[handler as usize].is_empty()
    }

    /// Calls a handler, after any text that came before. None if there is none.
    #[inline]
    pub fn tell<const N: usize>(
        &self,
        vm: &Vm,
        handler: Handler,
        args: [&Value; N],
    ) -> Result<Option<Value>> {
        Value::as_slice(args, |args| self.tell_all(vm, handler, args))
    }

    pub fn tell_all(&self, vm: &Vm, handler: Handler, args: &[Value]) -> Result<Option<Value>> {
        if self.has(handler) {
            self.flush(vm)?;
        }
        self.handlers[handler as usize]
            .get()
            .map(|function| vm.call_with(&function, Args::new(args)))
            .transpose()
    }

    /// The same, but without that handler the source goes to the default one.
    pub fn report<const N: usize>(
        &self,
        vm: &Vm,
        handler: Handler,
        args: [&Value; N],
        source: &[u8],
    ) -> Result<()> {
        self.tell(vm, handler, args)?.map_or_else(|| self.pass_on(vm, source), |_| Ok(()))
    }

    pub fn pass_on(&self, vm: &Vm, source: &[u8]) -> Result<()> {
        match [Handler::DefaultExpand, Handler::Default].into_iter().find(|&handler| self.has(handler)) {
            Some(handler) => self.tell(vm, handler, [string(vm, source)?.as_value()]).map(drop),
            None => Ok(()),
        }
    }

    #[inline]
    pub fn flush(&self, vm: &Vm) -> Result<()> {
        if self.pending.borrow().is_empty() {
            return Ok(());
        }
        let text = string(vm, &self.pending.borrow())?;
        self.pending.borrow_mut().clear();
        let function = self.handlers[Handler::CharacterData as usize].get();
        function.map_or(Ok(()), |function| vm.call(&function, [text.as_value()]).map(drop))
    }

    pub fn characters(&self, vm: &Vm, text: &[u8], source: &[u8]) -> Result<()> {
        let room = if self.buffers_text.get() { self.buffer_size.get() } else { 0 };
        if !self.has(Handler::CharacterData) {
            return self.pass_on(vm, source);
        } else if self.pending.borrow().len() + text.len() > room {
            self.flush(vm)?;
        }
        if text.len() > room {
            return self.tell(vm, Handler::CharacterData, [string(vm, text)?.as_value()]).map(drop);
        }
        self.pending.borrow_mut().extend_from_slice(vm, text)
    }

    /// Text with each of the input's line endings as a line feed. An entity's have been changed already.
    pub fn with_line_feeds(&self, vm: &Vm, text: &[u8]) -> Result<Value> {
        if self.is_in_entity() || !text.contains(&b'\r') {
            return string(vm, text).into_value(vm);
        }
        let kept =
            text.iter().enumerate().filter(|&(at, &byte)| byte != b'\r' || text.get(at + 1) != Some(&b'\n'));
        let changed = Buf::collect(vm, kept.map(|(_, &byte)| if byte == b'\r' { b'\n' } else { byte }))?;
        string(vm, &changed).into_value(vm)
    }
}
