//! What stands outside the root element.

use vm_runtime::{IntoValue, Value, Vm};

use super::cursor::{Cursor, Fault, Scanned, Snag};
use super::entities::{ENTITY, Entity, Step, find};
use super::handlers::{Handler, string};
use super::tags::Attributes;
use super::words::Kind;
use super::{Parser, Stage};

/// The value of `name="value"`, if that comes next in an XML declaration. Err has the offset of a fault.
fn setting<'a>(cursor: &mut Cursor<'a>, name: &[u8]) -> Result<Option<&'a [u8]>, usize> {
    let mut ahead = *cursor;
    if !ahead.blanks() || ahead.skip_while(|byte| byte.is_ascii_alphabetic()) != name {
        return Ok(None);
    }
    ahead.blanks();
    ahead.expect(b"=").map_err(|_| ahead.at)?;
    ahead.blanks();
    let Ok(quote @ (b'"' | b'\'')) = ahead.peek() else { return Err(ahead.at) };
    ahead.at += 1;
    let start = ahead.at;
    let value = ahead.skip_while(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    ahead.expect(&[quote]).map_err(|_| ahead.at)?;
    *cursor = ahead;
    match name {
        b"encoding" if !value.first().is_some_and(u8::is_ascii_alphabetic) => Err(start),
        b"standalone" if value != b"yes" && value != b"no" => Err(start),
        _ => Ok(Some(value)),
    }
}

impl Parser {
    pub fn xml_declaration(&self, vm: &Vm, mut cursor: Cursor, source: &[u8]) -> Scanned<()> {
        if self.has_read_token.get() {
            return if self.stage.get() == Stage::Epilog {
                Fault::JunkAfterRoot
            } else {
                Fault::MisplacedDeclaration
            }
            .here();
        }
        let mut read = || {
            let version = setting(&mut cursor, b"version")?;
            let is_sound = self.is_external || version.is_some();
            let encoding = if is_sound { setting(&mut cursor, b"encoding")? } else { None };
            let standalone =
                if is_sound && !self.is_external { setting(&mut cursor, b"standalone")? } else { None };
            cursor.blanks();
            let is_complete = if self.is_external { encoding } else { version }.is_some();
            if is_complete && cursor.is_at_end() {
                Ok((version, encoding, standalone))
            } else {
                Err(cursor.at)
            }
        };
        let fault = if self.is_external { Fault::TextDeclaration } else { Fault::XmlDeclaration };
        let (version, encoding, standalone) = read().or_else(|offset| fault.at(offset))?;
        let standalone = standalone.map_or(-1, |answer| i32::from(answer == b"yes"));
        self.declared.is_standalone.update(|was| was || standalone == 1);
        let [version, encoding] =
            [version, encoding].map(|text| text.map(|text| string(vm, text)).into_value(vm));
        Ok(self.report(
            vm,
            Handler::XmlDecl,
            [&version?, &encoding?, &Value::from_i32(standalone)],
            source,
        )?)
    }

    pub fn outside(&self, vm: &Vm, cursor: &mut Cursor, attributes: &mut Attributes) -> Step {
        let (start, stage) = (cursor.at, self.stage.get());
        let is_in_type = matches!(stage, Stage::Subset | Stage::ExternalSubset);
        match *cursor.rest() {
            [b'<', b'?', ..] => self.instruction(vm, cursor)?,
            [b'<', b'!', b'-', ..] => self.comment(vm, cursor)?,
            [b']', ..] if is_in_type => self.closing_bracket(vm, cursor)?,
            _ => match { *cursor }.word()? {
                Kind::Blank => {
                    cursor.blanks();
                    self.pass_on(vm, cursor.since(start))?;
                }
                _ if stage == Stage::Epilog => return Fault::JunkAfterRoot.here(),
                Kind::Parameter if is_in_type => return self.parameter(vm, cursor),
                Kind::Keyword if is_in_type => self.declaration(vm, cursor)?,
                Kind::Keyword if stage == Stage::Prolog => self.doctype(vm, cursor)?,
                Kind::Mark(b'<') if !is_in_type => {
                    self.read_external_subset(vm)?;
                    self.start_tag(vm, cursor, attributes)?;
                }
                _ => return Fault::Syntax.here(),
            },
        }
        Ok(None)
    }

    fn doctype(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        let mut words = self.words(vm, cursor)?;
        words.expect("<!DOCTYPE")?;
        let name = words.name()?;
        let is_external = words.peek().kind == Kind::Name;
        let (system, public) =
            if is_external { self.identifiers(vm, &mut words, true)? } else { Default::default() };
        let has_subset = words.eat("[") || words.expect(">").map(|()| false)?;
        self.point(cursor.at - 1);
        self.stage.set(Stage::Subset);
        if is_external {
            let (base, system, public) = (self.base.or_none(), system.clone(), public.clone());
            self.external_subset
                .set(vm.alloc(&ENTITY, Entity { base, system, public, ..Entity::default() })?);
            self.declared.is_partial.set(true);
            if !self.reads_parameters() {
                self.check_standalone(vm)?;
            }
        }
        let args = [name, system, public, Value::from_i32(has_subset.into())];
        if self.tell_all(vm, Handler::StartDoctypeDecl, &args)?.is_none() {
            words.all.truncate(words.all.len() - usize::from(!has_subset));
            self.pass_on_words(vm, &words)?;
        }
        if has_subset { Ok(()) } else { self.end_doctype(vm) }
    }

    fn closing_bracket(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<()> {
        let start = cursor.at;
        cursor.at += 1;
        if self.sections.get() > 0 {
            cursor.expect(b"]>")?;
            self.sections.update(|count| count - 1);
            return Ok(self.pass_on(vm, cursor.since(start))?);
        } else if self.is_external || self.is_in_entity() {
            return Fault::Syntax.here();
        }
        cursor.blanks();
        match { *cursor }.word() {
            Ok(Kind::Mark(b'>')) => self.pass_on(vm, cursor.since(start))?,
            Err(Snag::Short) if cursor.is_whole && cursor.is_at_end() => {
                return Fault::NoElements.at(cursor.at);
            }
            other => return other.and_then(|_| Fault::Syntax.at(cursor.at)),
        }
        self.point(cursor.at);
        cursor.at += 1;
        self.end_doctype(vm)
    }

    fn end_doctype(&self, vm: &Vm) -> Scanned<()> {
        self.read_external_subset(vm)?;
        self.stage.set(Stage::Typed);
        Ok(self.report(vm, Handler::EndDoctypeDecl, [], b">")?)
    }

    fn reads_parameters(&self) -> bool {
        self.parameter_policy.get() > self.declared.is_standalone.get().into()
    }

    fn check_standalone(&self, vm: &Vm) -> Scanned<()> {
        let answer =
            if self.declared.is_standalone.get() { None } else { self.tell(vm, Handler::NotStandalone, [])? };
        if answer.map_or(Ok(true), |answer| vm.truth(&answer))? {
            Ok(())
        } else {
            Fault::NotStandalone.here()
        }
    }

    fn read_external_subset(&self, vm: &Vm) -> Scanned<()> {
        let subset = self.external_subset.take().and_then(|subset| subset.into_ref::<Entity>().ok());
        match subset.filter(|_| self.reads_parameters() && self.has(Handler::ExternalEntityRef)) {
            Some(subset) => self.read_external_part(vm, &subset).map(drop),
            None => Ok(()),
        }
    }

    /// False if the script chose to read nothing.
    fn read_external_part(&self, vm: &Vm, entity: &Entity) -> Scanned<bool> {
        let (before, was_partial) = (self.declared.read.get(), self.declared.is_partial.replace(true));
        self.fetch(vm, entity, &Value::NONE)?;
        let has_read = self.declared.read.get() > before;
        self.declared.is_partial.set(was_partial || has_read);
        if has_read { self.check_standalone(vm).map(|()| true) } else { Ok(false) }
    }

    /// A reference between declarations.
    fn parameter(&self, vm: &Vm, cursor: &mut Cursor) -> Step {
        let start = cursor.at;
        let (name, source) = (cursor.parameter_reference()?, cursor.since(start));
        self.declared.is_partial.set(true);
        match find(vm, &self.declared.parameters, name)? {
            _ if !self.reads_parameters() => self.check_standalone(vm).and(Ok(self.pass_on(vm, source)?))?,
            Some(entity) if entity.text.is_some() => return Ok(Some(entity)),
            Some(entity) if self.has(Handler::ExternalEntityRef) => {
                if self.read_external_part(vm, &entity)? {
                    return Ok(None);
                }
            }
            Some(_) => self.pass_on(vm, source)?,
            None if self.declared.is_standalone.get() => return Fault::UndefinedEntity.here(),
            None => self.report(
                vm,
                Handler::SkippedEntity,
                [string(vm, name)?.as_value(), &Value::from_i32(1)],
                source,
            )?,
        }
        self.declared.ignores_rest.set(!self.declared.is_standalone.get());
        Ok(None)
    }
}
