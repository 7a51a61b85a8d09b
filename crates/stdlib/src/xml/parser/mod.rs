//! A parser with the interface of Expat. It checks that XML is well formed, and reads only what it is fed.
//!
//! It takes a token at a time. A token has no effect until all of it has come, so one that is cut short is simply
//! read again. No `RefCell` is borrowed while a handler runs, and a handler cannot feed its own parser.

mod content;
mod cursor;
mod declarations;
mod entities;
mod handlers;
mod input;
mod interface;
mod prolog;
mod tags;
mod words;

use std::cell::{Cell, RefCell};

use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{
    Buf, BytesLike, Dict, Error, Exception, Field, IntoValue, Payload, Ref, Result, Str, Trace, Value, Vm,
    builtin_type, raise,
};

use cursor::{Cursor, Fault, Scanned, Snag};
use entities::{Declarations, Step};
use input::Input;
pub use interface::FUNCTIONS;

builtin_type! {
    /// Calls its handlers for what it is fed.
    PARSER: Parser = "pyexpat.xmlparser", members(interface::METHODS);
    /// A document is not well formed. It has a `code`, a `lineno` and an `offset`.
    EXPAT_ERROR: Exception = "xml.parsers.expat.ExpatError", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Prolog,
    /// Between the brackets of the document's type.
    Subset,
    ExternalSubset,
    /// After the type, and before the root.
    Typed,
    Content,
    Epilog,
}

#[derive(Trace)]
pub struct Parser {
    input: Input,
    stage: Cell<Stage>,
    has_read_token: Cell<bool>,
    is_busy: Cell<bool>,
    /// Why it takes no more.
    ending: Cell<Option<Fault>>,
    /// Whether it reads an external entity for another parser.
    is_external: bool,

    handlers: [Field; handlers::NAMES.len()],
    /// Text that is held back, to be reported with what follows.
    pending: RefCell<Buf<u8>>,
    buffers_text: Cell<bool>,
    buffer_size: Cell<usize>,
    ordered_attributes: Cell<bool>,
    specified_attributes: Cell<bool>,
    namespace_prefixes: Cell<bool>,
    /// Whether a namespace has a `{` before it, as ElementTree spells names.
    uses_braces: Cell<bool>,
    intern: Field,
    names: tags::Names,

    open: RefCell<Buf<tags::Open>>,
    separator: Option<Ref<Str>>,
    /// Each prefix's namespace. The default one's key is None.
    scope: Ref<Dict>,
    /// The bindings that open elements have replaced.
    hidden: RefCell<Buf<(Value, Value)>>,

    declared: Ref<Declarations>,
    base: Field,
    /// 0 for never reading parameter entities, 1 unless the document stands alone, and 2 for always.
    parameter_policy: Cell<i64>,
    /// The entity for it, until it has been read.
    external_subset: Field,
    /// How many `INCLUDE` sections are open.
    sections: Cell<usize>,
    /// How many internal entities are being read, and how many elements were open when the last of them began.
    depth: Cell<usize>,
    floor: Cell<usize>,
}

impl Payload for Parser {
    const NAME: &'static str = "pyexpat.xmlparser";
}

impl Parser {
    fn new(separator: Option<Ref<Str>>, scope: Ref<Dict>, declared: Ref<Declarations>) -> Self {
        let (input, has_read_token, is_busy, ending, handlers, pending, buffers_text) = Default::default();
        let (ordered_attributes, specified_attributes, namespace_prefixes, uses_braces) = Default::default();
        let (intern, names, open, hidden, base, parameter_policy) = Default::default();
        let (external_subset, sections, depth, floor, is_external) = Default::default();
        let (stage, buffer_size) = (Cell::new(Stage::Prolog), Cell::new(8192));
        Self {
            input,
            stage,
            has_read_token,
            is_busy,
            ending,
            is_external,
            handlers,
            pending,
            buffers_text,
            buffer_size,
            ordered_attributes,
            specified_attributes,
            namespace_prefixes,
            uses_braces,
            intern,
            names,
            open,
            separator,
            scope,
            hidden,
            declared,
            base,
            parameter_policy,
            external_subset,
            sections,
            depth,
            floor,
        }
    }

    /// Moves the place that handlers and errors see. Within an entity, it stays at the reference.
    #[inline]
    fn point(&self, offset: usize) {
        if !self.is_in_entity() {
            self.input.at.set(offset);
        }
    }

    fn error(&self, vm: &Vm, fault: Fault) -> Result<Error> {
        let (code, place) = (Value::from_i32(fault as i32), self.input.place());
        let message = vm.get_item(&vm.attr(&vm.import("xml.parsers.expat.errors")?, "messages")?, &code)?;
        let (message, line, column) = (vm.str(&message)?, place.line + 1, place.column);
        let error = vm
            .error(&EXPAT_ERROR, format_args!("{message}: line {line}, column {column}"))
            .into_exception(vm);
        for (name, number) in [("code", fault as usize), ("lineno", line), ("offset", column)] {
            vm.set_attr(error.as_value(), &vm.intern(name)?, &number.into_value(vm)?)?;
        }
        Ok(error.into())
    }

    fn feed(&self, vm: &Vm, data: &Value, is_last: bool) -> Result<()> {
        let bytes = match data.downcast::<Str>() {
            Some(text) => text.to_utf8(vm).map(|_| None)?,
            None => {
                Some(data.downcast().cloned().map_or_else(|| BytesLike::new(vm, data)?.to_bytes(vm), Ok)?)
            }
        };
        if let Some(fault) = self.ending.get() {
            return Err(self.error(vm, fault)?);
        } else if self.is_busy.replace(true) {
            raise!(vm, RUNTIME_ERROR, "a handler cannot feed its own parser");
        }
        let text = data.downcast::<Str>().map_or(&[][..], |text| text.as_bytes());
        let outcome = (|| {
            self.input.receive_text(vm, text)?;
            if bytes.is_some() || is_last {
                self.input.receive_bytes(vm, bytes.as_ref().map_or(&[], |bytes| bytes), is_last)?;
            }
            self.read_window(vm, is_last)
        })();
        self.is_busy.set(false);
        self.ending.set(Some(Fault::Finished).filter(|_| is_last || outcome.is_err()));
        match outcome {
            Ok(()) | Err(Snag::Short) => self.flush(vm),
            Err(Snag::Raised(error)) => Err(error),
            Err(Snag::Fault(fault, offset)) => {
                let len = self.input.window().map_or(0, |window| window.len());
                offset.inspect(|&offset| self.point(offset.min(len)));
                self.ending.set(Some(fault));
                Err(self.error(vm, fault)?)
            }
        }
    }

    #[inline]
    fn token(&self, vm: &Vm, cursor: &mut Cursor, attributes: &mut tags::Attributes) -> Step {
        if self.stage.get() == Stage::Content {
            self.content(vm, cursor, attributes)
        } else {
            self.outside(vm, cursor, attributes)
        }
    }

    fn read_window(&self, vm: &Vm, is_last: bool) -> Scanned<()> {
        let Some((window, added)) = self.input.advance(vm, is_last)? else { return Ok(()) };
        self.declared.read.update(|read| read + added);
        let (valid, may_go_on) = input::valid_prefix(&window);
        let has_mark = self.input.place().byte == 0 && window.starts_with("\u{FEFF}".as_bytes());
        let mut cursor =
            self.cursor(&window[..valid], 3 * usize::from(has_mark), is_last && valid == window.len());
        let mut attributes = Buf::new();
        self.input.at.set(cursor.at);
        while !cursor.is_at_end() {
            let start = cursor.at;
            match self.token(vm, &mut cursor, &mut attributes) {
                Ok(None) => {}
                Ok(Some(entity)) => {
                    self.include(vm, entity, &mut |cursor| self.token(vm, cursor, &mut attributes))?
                }
                Err(Snag::Short) => break,
                Err(snag) => return Err(snag),
            }
            vm.charge(2 + (cursor.at - start) / 32)?;
            self.has_read_token.set(true);
            self.input.at.set(cursor.at);
        }
        let is_balanced = self.open.borrow().is_empty() && self.sections.get() == 0;
        match self.stage.get() {
            _ if !may_go_on => Fault::InvalidToken.at(valid),
            _ if !is_last => Ok(()),
            _ if valid < window.len() => Fault::PartialCharacter.here(),
            _ if self.input.at.get() < valid => Fault::UnclosedToken.here(),
            Stage::Epilog => Ok(()),
            _ if !self.is_external => Fault::NoElements.here(),
            _ if is_balanced => Ok(()),
            Stage::Content => Fault::UnbalancedEntity.here(),
            _ => Fault::Syntax.here(),
        }
    }
}
