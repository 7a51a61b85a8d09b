//! What a document's type has declared, and reading the text of entities within bounds.

use std::cell::Cell;

use vm_runtime::{Buf, Dict, IntoValue, Payload, Ref, Result, Str, Trace, Value, Vm, builtin_type};

use super::Parser;
use super::cursor::{Cursor, Fault, Reference, Scanned, Snag, is_blank};
use super::handlers::{Handler, string};

/// Entities may add this many bytes, or a hundred times the document's own if that is more.
const FREE_EXPANSION: usize = 8 << 20;
/// Each use costs this much too, so that empty entities cannot multiply without limit either.
const USE_BYTES: usize = 16;

builtin_type! {
    ENTITY: Entity = "_xml._entity";
    DECLARATIONS: Declarations = "_xml._declarations";
}

#[derive(Default, Trace)]
pub struct Entity {
    /// None for an external one.
    pub text: Option<Ref<Str>>,
    pub base: Value,
    pub system: Value,
    pub public: Value,
    pub notation: Value,
    pub is_open: Cell<bool>,
}

impl Payload for Entity {
    const NAME: &'static str = "_xml._entity";
}

/// The parsers of a document's external entities share this.
#[derive(Trace)]
pub struct Declarations {
    pub general: Ref<Dict>,
    pub parameters: Ref<Dict>,
    /// By element and then by attribute: whether it is CDATA, and its default.
    pub attributes: Ref<Dict>,
    pub read: Cell<usize>,
    expanded: Cell<usize>,
    pub is_standalone: Cell<bool>,
    /// Whether there may be declarations outside the document itself.
    pub is_partial: Cell<bool>,
    /// Set once something was not read, which might have declared the same names first.
    pub ignores_rest: Cell<bool>,
}

impl Payload for Declarations {
    const NAME: &'static str = "_xml._declarations";
}

impl Declarations {
    pub fn new(vm: &Vm) -> Result<Ref<Self>> {
        let (general, parameters, attributes) = (Dict::new(vm)?, Dict::new(vm)?, Dict::new(vm)?);
        let (read, expanded, is_standalone, is_partial, ignores_rest) = Default::default();
        let made =
            Self { general, parameters, attributes, read, expanded, is_standalone, is_partial, ignores_rest };
        vm.alloc(&DECLARATIONS, made)
    }

    fn open(&self, entity: &Entity) -> Scanned<()> {
        let size = entity.text.as_ref().map_or(0, |text| text.as_bytes().len());
        self.expanded.set(self.expanded.get() + size + USE_BYTES);
        if entity.is_open.replace(true) {
            Fault::RecursiveEntity.here()
        } else if self.expanded.get() > FREE_EXPANSION.max(100 * self.read.get()) {
            Fault::Amplification.here()
        } else {
            Ok(())
        }
    }
}

pub fn find(vm: &Vm, table: &Dict, name: &[u8]) -> Result<Option<Ref<Entity>>> {
    Ok(table.get(vm, string(vm, name)?.as_value())?.and_then(|entity| entity.into_ref().ok()))
}

/// What reading a token gives: an entity whose text is to be read next.
pub type Step = Scanned<Option<Ref<Entity>>>;

impl Parser {
    #[inline]
    pub fn is_in_entity(&self) -> bool {
        self.depth.get() > 0
    }

    pub fn cursor<'a>(&self, text: &'a [u8], at: usize, is_whole: bool) -> Cursor<'a> {
        Cursor { text, at, is_whole, has_namespaces: self.separator.is_some() }
    }

    /// Reads an entity's text a token at a time, and that of the entities within it. Depth costs no recursion.
    pub fn include(
        &self,
        vm: &Vm,
        first: Ref<Entity>,
        read: &mut dyn FnMut(&mut Cursor) -> Step,
    ) -> Scanned<()> {
        let (mut nest, mut next) = (Buf::new(), Some(first));
        loop {
            if let Some(entity) = next.take() {
                self.declared.open(&entity)?;
                nest.push(vm, (entity, 0, self.floor.replace(self.open.borrow().len())))?;
                self.depth.update(|depth| depth + 1);
            }
            let Some((entity, at, floor)) = nest.last_mut() else { return Ok(()) };
            let mut cursor = self.cursor(entity.text.as_ref().map_or(&[], |text| text.as_bytes()), *at, true);
            if !cursor.is_at_end() {
                next = match read(&mut cursor) {
                    Err(Snag::Short) => return Fault::UnclosedToken.here(),
                    outcome => outcome?,
                };
                vm.charge(1 + (cursor.at - *at) / 32)?;
                *at = cursor.at;
            } else if self.floor.replace(*floor) != self.open.borrow().len() {
                return Fault::UnbalancedEntity.here();
            } else {
                entity.is_open.set(false);
                self.depth.update(|depth| depth - 1);
                nest.pop();
            }
        }
    }

    /// Has the script read an external entity.
    pub fn fetch(&self, vm: &Vm, entity: &Entity, context: &Value) -> Scanned<()> {
        self.declared.open(entity)?;
        let answer = self.tell(
            vm,
            Handler::ExternalEntityRef,
            [context, &entity.base, &entity.system, &entity.public],
        );
        entity.is_open.set(false);
        if vm.truth(&answer?.unwrap_or_default())? { Ok(()) } else { Fault::ExternalEntityHandling.here() }
    }

    /// None for a name that something unread may have declared.
    pub fn general_entity(&self, vm: &Vm, name: &[u8]) -> Step {
        match find(vm, &self.declared.general, name)? {
            None if self.declared.is_standalone.get() || !self.declared.is_partial.get() => {
                Fault::UndefinedEntity.here()
            }
            Some(entity) if !entity.notation.is_none() => Fault::BinaryEntity.here(),
            found => Ok(found),
        }
    }

    /// Reads all of a literal, with the entities that it names.
    fn read_literal(
        &self,
        vm: &Vm,
        mut cursor: Cursor,
        read: &mut dyn FnMut(&mut Cursor) -> Step,
    ) -> Scanned<()> {
        while !cursor.is_at_end() {
            vm.charge(1)?;
            match read(&mut cursor) {
                Ok(Some(entity)) => self.include(vm, entity, read)?,
                Err(Snag::Short) => return Fault::InvalidToken.at(cursor.at),
                outcome => drop(outcome?),
            }
        }
        Ok(())
    }

    /// Passes a blank, and the line feed after it if the two are one of the input's line endings.
    fn blank(&self, cursor: &mut Cursor) {
        cursor.at += if cursor.rest().starts_with(b"\r\n") && !self.is_in_entity() { 2 } else { 1 };
    }

    pub fn attribute_value(&self, vm: &Vm, literal: Cursor) -> Scanned<Ref<Str>> {
        let mut value = Buf::new();
        self.read_literal(vm, literal, &mut |cursor| {
            match cursor.peek()? {
                b'<' => return cursor.invalid(),
                b'&' => match cursor.reference(true)? {
                    Reference::Character(it) => {
                        value.extend_from_slice(vm, it.encode_utf8(&mut [0; 4]).as_bytes())?
                    }
                    Reference::Entity(name) => {
                        let entity = self.general_entity(vm, name)?;
                        let is_external = entity.as_ref().is_some_and(|entity| entity.text.is_none());
                        return if is_external {
                            Fault::ExternalEntityInAttribute.at(cursor.at - name.len() - 2)
                        } else {
                            Ok(entity)
                        };
                    }
                },
                ..b' ' => value.push(vm, b' ').map(|()| self.blank(cursor))?,
                _ => value
                    .extend_from_slice(vm, cursor.skip_while(|it| it >= b' ' && it != b'&' && it != b'<'))?,
            }
            Ok(None)
        })?;
        Ok(string(vm, &value)?)
    }

    /// The text that an entity's declaration gives it. General entities in that are left for when it is used.
    pub fn entity_value(&self, vm: &Vm, literal: Cursor) -> Scanned<Ref<Str>> {
        let (mut value, allows_parameters) = (Buf::new(), self.is_external || self.is_in_entity());
        self.read_literal(vm, literal, &mut |cursor| {
            let start = cursor.at;
            match cursor.peek()? {
                b'%' => {
                    let name = cursor.parameter_reference()?;
                    if !allows_parameters {
                        return Fault::ParameterReference.at(start);
                    }
                    return Ok(find(vm, &self.declared.parameters, name)?);
                }
                b'&' => match cursor.reference(true)? {
                    Reference::Character(it) if cursor.text[start + 1] == b'#' => {
                        value.extend_from_slice(vm, it.encode_utf8(&mut [0; 4]).as_bytes())?
                    }
                    _ => value.extend_from_slice(vm, cursor.since(start))?,
                },
                b'\r' if !self.is_in_entity() => value.push(vm, b'\n').map(|()| self.blank(cursor))?,
                _ => {
                    cursor.at += 1;
                    cursor.skip_while(|byte| !b"%&\r".contains(&byte));
                    value.extend_from_slice(vm, cursor.since(start))?;
                }
            }
            Ok(None)
        })?;
        Ok(string(vm, &value)?)
    }
}

impl<'a> Cursor<'a> {
    /// From its `%` to its `;`.
    pub fn parameter_reference(&mut self) -> Scanned<&'a [u8]> {
        self.at += 1;
        let name = self.name()?;
        self.expect(b";").map(|()| name)
    }
}

/// The words of some text, with one space between each two. `is_any_blank` counts more than spaces as gaps.
pub fn collapsed(vm: &Vm, text: &[u8], is_any_blank: bool) -> Result<Value> {
    let words =
        text.split(|&byte| byte == b' ' || is_any_blank && is_blank(byte)).filter(|word| !word.is_empty());
    let joined =
        Buf::collect(vm, words.flat_map(|word| [b' '].into_iter().chain(word.iter().copied())).skip(1))?;
    string(vm, &joined).into_value(vm)
}
