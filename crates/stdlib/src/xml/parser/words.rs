//! The words of a declaration in a document's type, with its parameter entities replaced.

use vm_runtime::{Buf, Ref, Str, Value, Vm};

use super::Parser;
use super::cursor::{Cursor, Fault, Scanned, Snag, is_blank};
use super::entities::{Step, find};
use super::handlers::string;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blank,
    Name,
    /// Made of the characters of names, but not one.
    Token,
    /// `<!ELEMENT`, `#PCDATA` and their like.
    Keyword,
    Literal,
    Parameter,
    Mark(u8),
    /// Where reading stopped. It is reported only if all before it was right.
    Fault(Fault),
}

#[derive(Clone)]
pub struct Word {
    pub kind: Kind,
    pub text: Ref<Str>,
    /// In the text where the declaration began.
    pub offset: usize,
}

impl Cursor<'_> {
    /// Requires one of these bytes or a blank next, without passing it.
    fn expect_before(&self, bytes: &[u8]) -> Scanned<()> {
        match self.rest().first() {
            Some(&byte) if is_blank(byte) || bytes.contains(&byte) => Ok(()),
            None if self.is_whole => Ok(()),
            _ => self.invalid(),
        }
    }

    pub fn word(&mut self) -> Scanned<Kind> {
        if self.blanks() {
            return Ok(Kind::Blank);
        }
        let (start, first, is_name) = (self.at, self.peek()?, self.is_at_name());
        self.at += 1;
        match first {
            b'"' | b'\'' => {
                self.until(&[first]).and_then(|_| self.expect_before(b">%[")).map(|()| Kind::Literal)
            }
            b'<' if self.eat(b'!')? => {
                if !self.eat(b'[')?
                    && (self.name().is_err() || !is_blank(self.peek()?) && self.peek()? != b'%')
                {
                    return self.invalid();
                }
                Ok(Kind::Keyword)
            }
            b'<' if !self.is_at_name() && self.peek()? != b'?' => self.invalid(),
            b'#' => self.name().and_then(|_| self.expect_before(b")>%|")).map(|()| Kind::Keyword),
            b'%' if !is_blank(self.peek()?) => {
                self.name().and_then(|_| self.expect(b";")).map(|()| Kind::Parameter)
            }
            b'%' | b'(' | b')' | b'|' | b',' | b'[' | b']' | b'<' | b'>' => Ok(Kind::Mark(first)),
            b'?' | b'*' | b'+' if start > 0 && !is_blank(self.text[start - 1]) => Ok(Kind::Mark(first)),
            _ => {
                let mut plain = Cursor { at: start, has_namespaces: false, ..*self };
                plain.name_characters();
                self.at = plain.at;
                if self.at == start {
                    return self.invalid();
                }
                self.expect_before(b">),|[%?*+").map(|()| if is_name { Kind::Name } else { Kind::Token })
            }
        }
    }
}

/// A declaration that is being understood.
pub struct Words {
    pub all: Buf<Word>,
    pub taken: usize,
}

impl Parser {
    /// Reads up to a `>` or a `[`, so that nothing is done about a declaration before all of it has come.
    pub fn words(&self, vm: &Vm, cursor: &mut Cursor) -> Scanned<Words> {
        let mut all = Buf::new();
        let read = |cursor: &mut Cursor, all: &mut Buf<Word>, offset| -> Step {
            let start = cursor.at;
            let (kind, text) = (cursor.word()?, cursor.since(start));
            vm.charge(2)?;
            if kind != Kind::Parameter {
                return Ok(all.push(vm, Word { kind, text: string(vm, text)?, offset }).map(|()| None)?);
            } else if !self.is_external {
                return Fault::ParameterReference.at(start);
            }
            let entity = find(vm, &self.declared.parameters, &text[1..text.len() - 1])?;
            self.declared.ignores_rest.update(|ignores| ignores || entity.is_none());
            Ok(entity)
        };
        while !matches!(all.last(), Some(Word { kind: Kind::Mark(b'>' | b'[' | b'<') | Kind::Fault(_), .. }))
        {
            let (start, is_spent) = (cursor.at, cursor.is_at_end());
            let (fault, offset) = match read(cursor, &mut all, start) {
                Ok(None) => continue,
                Ok(Some(entity)) => {
                    self.include(vm, entity, &mut |cursor| read(cursor, &mut all, start))?;
                    continue;
                }
                Err(Snag::Fault(fault, offset)) => (fault, offset.unwrap_or(start)),
                Err(Snag::Short) if cursor.is_whole && (self.is_external || self.is_in_entity()) => {
                    (Fault::IncompleteParameter, start)
                }
                Err(Snag::Short) if cursor.is_whole => {
                    (if is_spent { Fault::NoElements } else { Fault::UnclosedToken }, start)
                }
                Err(snag) => return Err(snag),
            };
            all.push(vm, Word { kind: Kind::Fault(fault), text: Str::empty(), offset })?;
        }
        Ok(Words { all, taken: 0 })
    }
}

impl Words {
    /// The next word that is not blank. The last one never runs out.
    pub fn peek(&self) -> Word {
        let next = self.all.iter().skip(self.taken).find(|word| word.kind != Kind::Blank).or(self.all.last());
        next.cloned().unwrap_or(Word { kind: Kind::Blank, text: Str::empty(), offset: 0 })
    }

    pub fn next(&mut self) -> Word {
        let word = self.peek();
        self.taken +=
            1 + self.all.iter().skip(self.taken).take_while(|word| word.kind == Kind::Blank).count();
        word
    }

    pub fn unexpected<T>(&self) -> Scanned<T> {
        let word = self.peek();
        if let Kind::Fault(fault) = word.kind { fault.at(word.offset) } else { Fault::Syntax.at(word.offset) }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek().text.text() == text && self.next().kind != Kind::Blank
    }

    pub fn expect(&mut self, text: &str) -> Scanned<()> {
        if self.eat(text) { Ok(()) } else { self.unexpected() }
    }

    pub fn take(&mut self, kind: Kind) -> Scanned<Word> {
        if self.peek().kind == kind { Ok(self.next()) } else { self.unexpected() }
    }

    pub fn name(&mut self) -> Scanned<Value> {
        self.take(Kind::Name).map(|word| word.text.into())
    }
}

impl Word {
    /// What is between a literal's quotes.
    pub fn quoted(&self) -> &[u8] {
        let bytes = self.text.as_bytes();
        bytes.get(1..bytes.len().saturating_sub(1)).unwrap_or_default()
    }
}
