//! The declarations of elements, attributes, entities and notations.

use vm_runtime::{Buf, Dict, IntoValue, Result, Str, StrBuilder, Tuple, Value, Vm};

use super::Parser;
use super::cursor::{Cursor, Fault, Scanned, Snag};
use super::entities::{ENTITY, Entity, collapsed};
use super::handlers::{Handler, string};
use super::words::{Kind, Word, Words};

/// The kinds of node in a content model, as `xml.parsers.expat.model` numbers them.
#[derive(Clone, Copy)]
enum Model {
    Empty = 1,
    Any,
    Mixed,
    Name,
    Choice,
    Sequence,
}

/// A node, with the `?`, `*` or `+` that comes straight after it.
fn node(vm: &Vm, words: &mut Words, model: Model, name: Value, children: &[Value]) -> Result<Value> {
    let mark =
        words.all.get(words.taken).filter(|_| !matches!(model, Model::Empty | Model::Any)).map(|it| it.kind);
    let quantity = b"?*+".iter().position(|&byte| mark == Some(Kind::Mark(byte))).map_or(0, |at| at + 1);
    words.taken += usize::from(quantity > 0);
    (model as i32, quantity, name, Tuple::from_slice(vm, children)?).into_value(vm)
}

fn content_model(vm: &Vm, words: &mut Words) -> Scanned<Value> {
    for (keyword, model) in [("EMPTY", Model::Empty), ("ANY", Model::Any)] {
        if words.eat(keyword) {
            return Ok(node(vm, words, model, Value::NONE, &[])?);
        }
    }
    words.expect("(")?;
    let mut items = Buf::new();
    if words.eat("#PCDATA") {
        while words.eat("|") {
            items.push(vm, (Model::Name as i32, 0, words.name()?, Tuple::empty()).into_value(vm)?)?;
        }
        let closing = words.take(Kind::Mark(b')'))?;
        return match words.all.get(words.taken).map(|word| word.kind) {
            Some(Kind::Mark(b'?' | b'+')) => Fault::Syntax.at(closing.offset),
            next if next != Some(Kind::Mark(b'*')) && !items.is_empty() => Fault::Syntax.at(closing.offset),
            _ => Ok(node(vm, words, Model::Mixed, Value::NONE, &items)?),
        };
    }
    // The items and the separator of each group around the present one.
    let (mut outer, mut separator) = (Buf::new(), None);
    loop {
        while words.eat("(") {
            outer.push(vm, (std::mem::take(&mut items), separator.take()))?;
        }
        let name = words.name()?;
        items.push(vm, node(vm, words, Model::Name, name, &[])?)?;
        while words.eat(")") {
            let model = if separator == Some(b'|') { Model::Choice } else { Model::Sequence };
            let group = node(vm, words, model, Value::NONE, &items)?;
            let Some(around) = outer.pop() else { return Ok(group) };
            (items, separator) = around;
            items.push(vm, group)?;
        }
        match words.peek().kind {
            Kind::Mark(mark @ (b'|' | b',')) if *separator.get_or_insert(mark) == mark => drop(words.next()),
            _ => return words.unexpected(),
        }
    }
}

fn attribute_type(vm: &Vm, words: &mut Words) -> Scanned<Value> {
    let simple = ["CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"];
    if let Some(name) = simple.into_iter().find(|name| words.eat(name)) {
        return Ok(name.into_value(vm)?);
    }
    let (mut spelled, is_notation) = (StrBuilder::new(vm), words.eat("NOTATION"));
    spelled.push(if is_notation { "NOTATION(" } else { "(" })?;
    words.expect("(")?;
    loop {
        let is_token = words.peek().kind == Kind::Token && !is_notation;
        spelled.push(&words.take(if is_token { Kind::Token } else { Kind::Name })?.text)?;
        if !words.eat("|") {
            words.expect(")")?;
            return Ok(spelled.push(")").and_then(|()| spelled.finish())?.into());
        }
        spelled.push("|")?;
    }
}

/// Moves the offset of a fault within a literal to the text around it.
fn within<T>(literal: &Word, outcome: Scanned<T>) -> Scanned<T> {
    match outcome {
        Err(Snag::Fault(fault, offset)) => fault.at(literal.offset + offset.map_or(0, |offset| offset + 1)),
        other => other,
    }
}

impl Parser {
    pub fn pass_on_words(&self, vm: &Vm, words: &Words) -> Result<()> {
        words.all.iter().try_for_each(|word| self.pass_on(vm, word.text.as_bytes()))
    }

    /// The system and public identifiers.
    pub fn identifiers(&self, vm: &Vm, words: &mut Words, needs_system: bool) -> Scanned<(Value, Value)> {
        let mut public = Value::NONE;
        if !words.eat("SYSTEM") {
            words.expect("PUBLIC")?;
            let literal = words.take(Kind::Literal)?;
            let is_allowed =
                |byte: &u8| byte.is_ascii_alphanumeric() || b" \r\n-'()+,./:=?;!*#@$_%".contains(byte);
            if let Some(offset) = literal.quoted().iter().position(|byte| !is_allowed(byte)) {
                return within(&literal, Fault::PublicId.at(offset));
            }
            public = collapsed(vm, literal.quoted(), true)?;
            if !needs_system && words.peek().kind != Kind::Literal {
                return Ok((Value::NONE, public));
            }
        }
        Ok((string(vm, words.take(Kind::Literal)?.quoted())?.into(), public))
    }

    pub fn declaration(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        let mut words = self.words(vm, cursor)?;
        let is_handled = match words.next().text.as_bytes() {
            b"<!ENTITY" => self.declare_entity(vm, &mut words)?,
            b"<!ATTLIST" => self.declare_attributes(vm, &mut words)?,
            b"<!ELEMENT" => {
                let args = [words.name()?, content_model(vm, &mut words)?];
                words.expect(">")?;
                self.tell_all(vm, Handler::ElementDecl, &args)?.is_some()
            }
            b"<!NOTATION" => {
                let (name, (system, public)) = (words.name()?, self.identifiers(vm, &mut words, false)?);
                words.expect(">")?;
                self.tell(vm, Handler::NotationDecl, [&name, &self.base.or_none(), &system, &public])?
                    .is_some()
            }
            b"<![" if self.is_external => self.conditional_section(cursor, &mut words).map(|()| false)?,
            _ => return Fault::Syntax.here(),
        };
        if is_handled { Ok(()) } else { Ok(self.pass_on_words(vm, &words)?) }
    }

    fn conditional_section(&self, cursor: &mut Cursor, words: &mut Words) -> Scanned<()> {
        let is_included = words.eat("INCLUDE") || words.expect("IGNORE").map(|()| false)?;
        words.expect("[")?;
        let mut ignored = usize::from(!is_included);
        while ignored > 0 {
            ignored = ignored + memchr::memmem::find_iter(cursor.until(b"]]>")?, b"<![").count() - 1;
        }
        self.sections.update(|count| count + usize::from(is_included));
        Ok(())
    }

    fn declare_entity(&self, vm: &Vm, words: &mut Words) -> Scanned<bool> {
        let is_parameter = words.eat("%");
        let (name, mut entity) = (words.name()?, Entity { base: self.base.or_none(), ..Entity::default() });
        if let Ok(literal) = words.take(Kind::Literal) {
            entity.text =
                Some(within(&literal, self.entity_value(vm, self.cursor(literal.quoted(), 0, true)))?);
        } else {
            (entity.system, entity.public) = self.identifiers(vm, words, true)?;
            entity.notation = if !is_parameter && words.eat("NDATA") { words.name()? } else { Value::NONE };
        }
        words.expect(">")?;
        let table = if is_parameter { &self.declared.parameters } else { &self.declared.general };
        let is_predefined =
            |name: &Str| ["amp", "lt", "gt", "quot", "apos"].iter().any(|it| name.text() == *it);
        if self.declared.ignores_rest.get()
            || table.contains(vm, &name)?
            || !is_parameter && name.downcast::<Str>().is_some_and(|name| is_predefined(name))
        {
            return Ok(false);
        }
        let entity = vm.alloc(&ENTITY, entity)?;
        table.set(vm, &name, entity.to_value())?;
        let Entity { text, base, system, public, notation, .. } = &*entity;
        let answer = if !notation.is_none() && self.has(Handler::UnparsedEntityDecl) {
            self.tell(vm, Handler::UnparsedEntityDecl, [&name, base, system, public, notation])
        } else {
            let (kind, text) = (Value::from_i32(is_parameter.into()), text.as_ref().into_value(vm)?);
            self.tell(vm, Handler::EntityDecl, [&name, &kind, &text, base, system, public, notation])
        };
        Ok(answer?.is_some())
    }

    fn declare_attributes(&self, vm: &Vm, words: &mut Words) -> Scanned<bool> {
        let element = words.name()?;
        while !words.eat(">") {
            let (name, kind) = (words.name()?, attribute_type(vm, words)?);
            let is_text = kind.downcast::<Str>().is_some_and(|kind| kind.text() == "CDATA");
            let (mut is_required, mut default) = (words.eat("#REQUIRED"), Value::NONE);
            if !is_required && !words.eat("#IMPLIED") {
                is_required = words.eat("#FIXED");
                let literal = words.take(Kind::Literal)?;
                let value =
                    within(&literal, self.attribute_value(vm, self.cursor(literal.quoted(), 0, true)))?;
                default = if is_text { value.into() } else { collapsed(vm, value.as_bytes(), false)? };
            }
            if !self.declared.ignores_rest.get() {
                let rules =
                    self.declared.attributes.get_or_insert(vm, &element, Dict::new(vm)?.as_value())?;
                vm.call_method(&rules, "setdefault", [&name, &(is_text, &default).into_value(vm)?])?;
                self.tell(
                    vm,
                    Handler::AttlistDecl,
                    [&element, &name, &kind, &default, &Value::from_i32(is_required.into())],
                )?;
            }
        }
        Ok(self.has(Handler::AttlistDecl))
    }
}
