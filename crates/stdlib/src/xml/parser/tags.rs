//! Tags, their attributes, and namespaces.

use std::cell::RefCell;
use std::ops::Range;

use vm_runtime::{Buf, Dict, Field, IntoValue, Ref, Result, Str, Trace, Tuple, Value, Vm, same_bytes};

use super::cursor::{Cursor, Fault, Scanned};
use super::entities::collapsed;
use super::handlers::{Handler, string};
use super::{Parser, Stage};

pub const XML_NAMESPACE: &str = "http://www.w3.org/XML/1998/namespace";
const XMLNS_NAMESPACE: &str = "http://www.w3.org/2000/xmlns/";

/// Where each attribute's name and value are, and whether the value stands for itself.
pub type Attributes = Buf<(Range<usize>, Range<usize>, bool)>;

/// An element whose end has not come.
#[derive(Trace)]
pub struct Open {
    written: Ref<Str>,
    reported: Ref<Str>,
    /// How many bindings had been hidden before its own.
    hidden: usize,
}

/// The latest names, so that each is one object, and is not made again.
#[derive(Trace)]
pub struct Names {
    latest: [Field; 128],
    scratch: RefCell<Buf<u8>>,
}

impl Default for Names {
    fn default() -> Self {
        Self { latest: std::array::from_fn(|_| Field::empty()), scratch: RefCell::default() }
    }
}

/// From after the element's name to after the `>`. True if the element is empty.
#[inline]
fn read_attributes(vm: &Vm, cursor: &mut Cursor, attributes: &mut Attributes) -> Scanned<bool> {
    attributes.clear();
    loop {
        let is_apart = cursor.blanks();
        if cursor.eat(b'>')? {
            return Ok(false);
        } else if cursor.eat(b'/')? {
            return cursor.expect(b">").map(|()| true);
        } else if !is_apart {
            return cursor.invalid();
        }
        let name = cursor.at..cursor.qualified_name().map(|_| cursor.at)?;
        cursor.blanks();
        cursor.expect(b"=")?;
        cursor.blanks();
        let quote @ (b'"' | b'\'') = cursor.peek()? else { return cursor.invalid() };
        cursor.at += 1;
        let (start, mut is_plain) = (cursor.at, true);
        loop {
            cursor.skip_while(|byte| {
                byte > b'<' || byte >= b' ' && byte != quote && byte != b'&' && byte != b'<'
            });
            match cursor.peek()? {
                b'<' => return cursor.invalid(),
                b'&' => _ = cursor.reference(false)?,
                ..b' ' => cursor.at += 1,
                _ => break,
            }
            is_plain = false;
        }
        attributes.push(vm, (name, start..cursor.at, is_plain))?;
        cursor.at += 1;
    }
}

impl Parser {
    #[inline]
    pub fn name(&self, vm: &Vm, bytes: &[u8]) -> Result<Ref<Str>> {
        let hash = bytes
            .iter()
            .rev()
            .take(8)
            .fold(bytes.len(), |hash, &byte| hash.wrapping_mul(31) + usize::from(byte));
        let slot = &self.names.latest[hash % self.names.latest.len()];
        if let Some(name) = slot.get_as::<Str>().filter(|name| same_bytes(name.as_bytes(), bytes)) {
            return Ok(name);
        }
        let mut name = string(vm, bytes)?;
        if let Some(table) = self.intern.get_as::<Dict>() {
            let shared = table.get_or_insert(vm, name.as_value(), name.as_value())?;
            name =
                shared.downcast_exact::<Str>().filter(|it| it.as_bytes() == bytes).cloned().unwrap_or(name);
        }
        slot.set(name.clone());
        Ok(name)
    }

    pub fn start_tag(&self, vm: &Vm, cursor: &mut Cursor, found: &mut Attributes) -> Scanned<()> {
        let start = cursor.at;
        cursor.at += 1;
        let written = cursor.qualified_name()?;
        let is_empty = read_attributes(vm, cursor, found)?;
        let (written, mut attributes) = (self.name(vm, written)?, Dict::new(vm)?);
        let mut has_prefixes = false;
        for (count, (name, value, is_plain)) in (1..).zip(found.iter()) {
            let literal = self.cursor(&cursor.text[..value.end], value.start, true);
            let value =
                if *is_plain { string(vm, literal.rest())? } else { self.attribute_value(vm, literal)? };
            let key = &cursor.text[name.clone()];
            has_prefixes |= cursor.has_namespaces && (key == b"xmlns" || key.contains(&b':'));
            vm.charge(1)?;
            attributes.set(vm, self.name(vm, key)?.as_value(), value.into())?;
            if attributes.len() < count {
                return Fault::DuplicateAttribute.at(name.start);
            }
        }
        if !self.declared.attributes.is_empty() {
            has_prefixes |= self.apply_declared(vm, &written, &attributes)? && cursor.has_namespaces;
        }
        let hidden = self.hidden.borrow().len();
        if has_prefixes {
            attributes = self.bind(vm, &attributes)?;
        }
        let reported =
            if cursor.has_namespaces { self.qualified(vm, &written, true)? } else { written.clone() };
        self.open.borrow_mut().push(vm, Open { written, reported: reported.clone(), hidden })?;
        self.stage.set(Stage::Content);
        let attributes = match self.ordered_attributes.get() {
            true => Buf::collect(vm, attributes.items().flat_map(<[Value; 2]>::from)).into_value(vm)?,
            false => attributes.into(),
        };
        let source = cursor.since(start);
        if self.tell(vm, Handler::StartElement, [reported.as_value(), &attributes])?.is_some() {
            self.point(cursor.at);
        } else if !(is_empty && self.has(Handler::EndElement)) {
            self.pass_on(vm, source)?;
        }
        if is_empty { Ok(self.end_element(vm, None)?) } else { Ok(()) }
    }

    /// Adds defaults, and tidies values that are not CDATA. False if the type says nothing of this element.
    fn apply_declared(&self, vm: &Vm, element: &Ref<Str>, attributes: &Dict) -> Result<bool> {
        let rules = self.declared.attributes.get(vm, element.as_value())?.unwrap_or_default();
        let Some(rules) = rules.downcast::<Dict>() else { return Ok(false) };
        for (name, rule) in rules.items() {
            vm.charge(1)?;
            let Some([is_text, default]) = rule.downcast::<Tuple>().map(|rule| &rule[..]) else { continue };
            let binds = self.separator.is_some()
                && name.downcast::<Str>().is_some_and(|it| bound_prefix(it).is_some());
            match attributes.get(vm, &name)?.map(Value::into_ref::<Str>) {
                Some(Ok(given)) if is_text.is(&Value::FALSE) => {
                    attributes.set(vm, &name, collapsed(vm, given.as_bytes(), false)?)?
                }
                None if !default.is_none() && (binds || !self.specified_attributes.get()) => {
                    attributes.set(vm, &name, default.clone())?
                }
                _ => {}
            }
        }
        Ok(true)
    }

    /// Acts on the attributes that declare namespaces, and gives the others under their full names.
    fn bind(&self, vm: &Vm, attributes: &Dict) -> Scanned<Ref<Dict>> {
        let pairs = || {
            attributes
                .items()
                .filter_map(|(name, value)| name.into_ref::<Str>().ok().zip(value.into_ref::<Str>().ok()))
        };
        for (name, uri) in pairs() {
            bound_prefix(&name).map_or(Ok(()), |prefix| self.bind_prefix(vm, prefix, &uri))?;
        }
        let qualified = Dict::new(vm)?;
        for (count, (name, value)) in (1..).zip(pairs().filter(|pair| bound_prefix(&pair.0).is_none())) {
            qualified.set(vm, self.qualified(vm, &name, false)?.as_value(), value.into())?;
            if qualified.len() < count {
                return Fault::DuplicateAttribute.here();
            }
        }
        Ok(qualified)
    }

    fn bind_prefix(&self, vm: &Vm, prefix: &[u8], uri: &Ref<Str>) -> Scanned<()> {
        // A separator that no URI can hold must not be found in one, or names could be forged.
        let is_separator = |byte: &u8| {
            self.separator.as_ref().is_some_and(|it| it.as_bytes() == [*byte])
                && !byte.is_ascii_alphanumeric()
                && !b"-._~%!$&'()*+,;=:/?#[]@".contains(byte)
        };
        match (prefix, uri.text()) {
            ([_, ..], uri) if uri.is_empty() => return Fault::UndeclaringPrefix.here(),
            (b"xmlns", _) => return Fault::ReservedXmlns.here(),
            (b"xml", uri) if uri != XML_NAMESPACE => return Fault::ReservedXml.here(),
            (b"xml", _) => {}
            (_, uri) if uri == XML_NAMESPACE || uri == XMLNS_NAMESPACE => {
                return Fault::ReservedNamespace.here();
            }
            (_, uri) if uri.as_bytes().iter().any(is_separator) => return Fault::Syntax.here(),
            _ => {}
        }
        let prefix = (!prefix.is_empty()).then(|| self.name(vm, prefix)).into_value(vm)?;
        let uri = Some(uri).filter(|uri| uri.char_count() > 0).into_value(vm)?;
        let earlier = self.scope.get(vm, &prefix)?.unwrap_or_default();
        self.hidden.borrow_mut().push(vm, (prefix.clone(), earlier))?;
        self.scope.set(vm, &prefix, uri.clone())?;
        Ok(self.tell(vm, Handler::StartNamespaceDecl, [&prefix, &uri]).map(drop)?)
    }

    /// A name with its namespace in place of its prefix. Only elements take the default namespace.
    #[inline]
    fn qualified(&self, vm: &Vm, name: &Ref<Str>, is_element: bool) -> Scanned<Ref<Str>> {
        let bytes = name.as_bytes();
        let (prefix, local) = match bytes.iter().position(|&byte| byte == b':') {
            Some(colon) => (Some(self.name(vm, &bytes[..colon])?), &bytes[colon + 1..]),
            None if is_element && !self.scope.is_empty() => (None, bytes),
            None => return Ok(name.clone()),
        };
        let bound = self.scope.get(vm, &prefix.as_ref().into_value(vm)?)?.unwrap_or_default();
        let uri = match (bound.downcast::<Str>(), &prefix) {
            (Some(uri), _) => uri.as_bytes(),
            (None, Some(prefix)) if prefix.text() == "xml" => XML_NAMESPACE.as_bytes(),
            (None, Some(_)) => return Fault::UnboundPrefix.here(),
            (None, None) => return Ok(name.clone()),
        };
        let (separator, mut full) =
            (self.separator.as_ref().map_or(&[][..], |it| it.as_bytes()), self.names.scratch.take());
        let opening: &[u8] = if self.uses_braces.get() { b"{" } else { b"" };
        let shown =
            prefix.as_ref().filter(|_| self.namespace_prefixes.get()).map(|it| [separator, it.as_bytes()]);
        full.clear();
        for part in [opening, uri, separator, local].into_iter().chain(shown.into_iter().flatten()) {
            full.extend_from_slice(vm, part)?;
        }
        vm.charge_bytes(full.len())?;
        let qualified = self.name(vm, &full);
        self.names.scratch.replace(full);
        Ok(qualified?)
    }

    pub fn end_tag(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        let start = cursor.at;
        cursor.at += 2;
        cursor.name()?;
        while cursor.eat(b':')? {
            cursor.name_characters();
        }
        let name = cursor.since(start + 2);
        cursor.blanks();
        cursor.expect(b">")?;
        match self.open.borrow().get(self.floor.get()..) {
            Some([.., open]) if same_bytes(open.written.as_bytes(), name) => {}
            Some([_, ..]) => return Fault::TagMismatch.at(start + 2),
            _ => return Fault::UnbalancedEntity.here(),
        }
        Ok(self.end_element(vm, Some(cursor.since(start)))?)
    }

    fn end_element(&self, vm: &Vm, source: Option<&[u8]>) -> Result<()> {
        let Some(open) = self.open.borrow_mut().pop() else { return Ok(()) };
        if self.open.borrow().is_empty() && !self.is_external {
            self.stage.set(Stage::Epilog);
        }
        if self.tell(vm, Handler::EndElement, [open.reported.as_value()])?.is_none() {
            source.map_or(Ok(()), |source| self.pass_on(vm, source))?;
        }
        while self.hidden.borrow().len() > open.hidden {
            let (prefix, earlier) = self.hidden.borrow_mut().pop().unwrap_or_default();
            self.scope.set(vm, &prefix, earlier)?;
            self.tell(vm, Handler::EndNamespaceDecl, [&prefix])?;
        }
        Ok(())
    }
}

/// The prefix that an attribute declares, which is empty for the default namespace.
fn bound_prefix(name: &Str) -> Option<&[u8]> {
    name.as_bytes()
        .strip_prefix(b"xmlns")
        .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix(b":") })
}
