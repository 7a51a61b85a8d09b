//! The smallest pieces of XML, read from text that is known to be UTF-8 and may stop in the middle of one.

use vm_runtime::Error;

/// The numbers that `xml.parsers.expat.errors` has messages for.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Syntax = 2,
    NoElements,
    InvalidToken,
    UnclosedToken,
    PartialCharacter,
    TagMismatch,
    DuplicateAttribute,
    JunkAfterRoot,
    ParameterReference,
    UndefinedEntity,
    RecursiveEntity,
    UnbalancedEntity,
    BadCharacterReference,
    BinaryEntity,
    ExternalEntityInAttribute,
    MisplacedDeclaration,
    IncorrectEncoding = 19,
    UnclosedCdata,
    ExternalEntityHandling,
    NotStandalone,
    AlreadyParsing = 26,
    UnboundPrefix,
    UndeclaringPrefix,
    IncompleteParameter,
    XmlDeclaration,
    TextDeclaration,
    PublicId,
    Finished = 36,
    ReservedXml = 38,
    ReservedXmlns,
    ReservedNamespace,
    Amplification = 43,
}

/// Why reading stopped.
pub enum Snag {
    /// The text ends within the token, which has had no effect yet.
    Short,
    /// With its offset in the text, unless that is the token's own.
    Fault(Fault, Option<usize>),
    Raised(Error),
}

pub type Scanned<T> = Result<T, Snag>;

impl From<Error> for Snag {
    fn from(error: Error) -> Self {
        Self::Raised(error)
    }
}

impl Fault {
    pub fn here<T>(self) -> Scanned<T> {
        Err(Snag::Fault(self, None))
    }

    pub fn at<T>(self, offset: usize) -> Scanned<T> {
        Err(Snag::Fault(self, Some(offset)))
    }
}

pub enum Reference<'a> {
    /// A number, or one of the five entities that every document has.
    Character(char),
    Entity(&'a [u8]),
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

fn can_start_name(code: u32) -> bool {
    matches!(code, 0x3A | 0x41..=0x5A | 0x5F | 0x61..=0x7A | 0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0x2FF)
        || matches!(code, 0x370..=0x37D | 0x37F..=0x1FFF | 0x200C | 0x200D | 0x2070..=0x218F | 0x2C00..=0x2FEF)
        || matches!(code, 0x3001..=0xD7FF | 0xF900..=0xFDCF | 0xFDF0..=0xFEFE | 0xFF00..=0xFFFD | 0x10000..=0xEFFFF)
}

/// The ASCII that a name may hold, but for the colon.
static IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    /// Whether no more text will come.
    pub is_whole: bool,
    /// Whether a colon in a name must stand between a prefix and a local name.
    pub has_namespaces: bool,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.at]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    #[inline]
    pub fn peek(&self) -> Scanned<u8> {
        self.text.get(self.at).copied().ok_or(Snag::Short)
    }

    pub fn invalid<T>(&self) -> Scanned<T> {
        self.peek().and_then(|_| Fault::InvalidToken.at(self.at))
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> Scanned<bool> {
        let is_there = self.peek()? == byte;
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    #[inline]
    pub fn expect(&mut self, bytes: &[u8]) -> Scanned<()> {
        bytes.iter().try_for_each(|&byte| if self.eat(byte)? { Ok(()) } else { self.invalid() })
    }

    #[inline]
    pub fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let len = rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    #[inline]
    pub fn blanks(&mut self) -> bool {
        !self.skip_while(is_blank).is_empty()
    }

    /// What comes before `end`, which is passed too.
    pub fn until(&mut self, end: &[u8]) -> Scanned<&'a [u8]> {
        let rest = self.rest();
        let len = memchr::memmem::find(rest, end).ok_or(Snag::Short)?;
        self.at += len + end.len();
        Ok(&rest[..len])
    }

    fn code_point(&self) -> Option<u32> {
        vm_runtime::Text::from_bytes(self.rest()).code_points().next()
    }

    #[inline]
    pub fn is_at_name(&self) -> bool {
        match self.text.get(self.at) {
            Some(b':') => !self.has_namespaces,
            Some(byte @ ..0x80) => byte.is_ascii_alphabetic() || *byte == b'_',
            _ => self.code_point().is_some_and(can_start_name),
        }
    }

    /// Passes over the characters of a name. With namespaces, it stops at a colon.
    #[inline]
    pub fn name_characters(&mut self) {
        loop {
            self.skip_while(|byte| IN_NAME[usize::from(byte)]);
            let is_part =
                |code| can_start_name(code) || matches!(code, 0xB7 | 0x300..=0x36F | 0x203F | 0x2040);
            self.at += match self.text.get(self.at) {
                Some(b':') if !self.has_namespaces => 1,
                Some(byte @ 0x80..) if self.code_point().is_some_and(is_part) => byte.leading_ones() as usize,
                _ => return,
            };
        }
    }

    /// A name that has no prefix. Something must follow it.
    #[inline]
    pub fn name(&mut self) -> Scanned<&'a [u8]> {
        let start = self.at;
        if !self.is_at_name() {
            return self.invalid();
        }
        self.name_characters();
        self.peek().map(|_| self.since(start))
    }

    #[inline]
    pub fn qualified_name(&mut self) -> Scanned<&'a [u8]> {
        let start = self.at;
        self.name()?;
        if self.eat(b':')? {
            self.name()?;
        }
        Ok(self.since(start))
    }

    /// From its `&` to its `;`. A number that is no character is only reported if it `is_used`.
    pub fn reference(&mut self, is_used: bool) -> Scanned<Reference<'a>> {
        let start = self.at;
        self.at += 1;
        if !self.eat(b'#')? {
            let name = self.name()?;
            self.expect(b";")?;
            return Ok(Reference::Character(match name {
                b"amp" => '&',
                b"lt" => '<',
                b"gt" => '>',
                b"quot" => '"',
                b"apos" => '\'',
                _ => return Ok(Reference::Entity(name)),
            }));
        }
        let radix = if self.eat(b'x')? { 16 } else { 10 };
        let digits = self.skip_while(|byte| char::from(byte).is_digit(radix));
        if digits.is_empty() {
            return self.invalid();
        }
        self.expect(b";")?;
        let code = str::from_utf8(digits).ok().and_then(|digits| u32::from_str_radix(digits, radix).ok());
        match code.and_then(char::from_u32) {
            Some(it @ ('\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)) => {
                Ok(Reference::Character(it))
            }
            _ if is_used => Fault::BadCharacterReference.at(start),
            _ => Ok(Reference::Character(' ')),
        }
    }
}
