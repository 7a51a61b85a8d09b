//! From a pattern's text to its tree: sequences, repetitions, escapes and sets.

use vm_runtime::exceptions::FUTURE_WARNING;
use vm_runtime::{Dict, IntoValue, Ref, Result, Value, raise};

use super::class::{Class, flag};
use super::reader::{Reader, fail};
use super::tree::{Anchor, Greed, Node, Repetition, Shape, UNBOUNDED, Width};

pub struct Parser<'a> {
    pub input: Reader<'a>,
    /// Those in force at this point.
    pub flags: u32,
    /// The flags of the whole pattern, as they were asked for.
    pub global_flags: u32,
    /// By group number. `None` while the group is open.
    pub widths: Vec<Option<Width>>,
    pub names: Ref<Dict>,
    pub depth: usize,
    /// Inside a lookbehind, the first group that does not precede it.
    pub lookbehind: Option<usize>,
    /// The group that each conditional asks about, and where it does so.
    pub conditions: Vec<(usize, usize)>,
}

/// One item of a set.
enum Member {
    Character(u32),
    Category(u8),
}

impl<'a> Parser<'a> {
    pub fn new(input: Reader<'a>, global_flags: u32) -> Result<Self> {
        let (names, widths, conditions) = (Dict::new(input.vm)?, vec![None], Vec::new());
        let mut parser =
            Self { input, flags: 0, global_flags: 0, widths, names, depth: 0, lookbehind: None, conditions };
        parser.add_global_flags(global_flags);
        Ok(parser)
    }

    pub fn add_global_flags(&mut self, flags: u32) {
        self.global_flags |= flags;
        let is_unicode = self.input.is_text && self.global_flags & flag::ASCII == 0;
        self.flags = self.global_flags | if is_unicode { flag::UNICODE } else { 0 };
    }

    pub fn pattern(&mut self) -> Result<Node> {
        let (tree, vm) = (self.choice()?, self.input.vm);
        let has = |flags| self.global_flags & flags == flags;
        match self.input.is_text {
            true if has(flag::LOCALE) => raise!(vm, VALUE_ERROR, "cannot use LOCALE flag with a str pattern"),
            true if has(flag::ASCII | flag::UNICODE) => {
                raise!(vm, VALUE_ERROR, "ASCII and UNICODE flags are incompatible")
            }
            false if has(flag::UNICODE) => {
                raise!(vm, VALUE_ERROR, "cannot use UNICODE flag with a bytes pattern")
            }
            false if has(flag::ASCII | flag::LOCALE) => {
                raise!(vm, VALUE_ERROR, "ASCII and LOCALE flags are incompatible")
            }
            _ if self.input.peek().is_some() => fail!(self.input, self.input.at, "unbalanced parenthesis"),
            _ => {}
        }
        match self.conditions.iter().find(|(group, _)| *group >= self.widths.len()) {
            Some(&(group, position)) => fail!(self.input, position, "invalid group reference {group}"),
            None => Ok(tree),
        }
    }

    pub fn choice(&mut self) -> Result<Node> {
        let mut options = vec![self.sequence(self.depth == 0)?];
        while self.input.eat('|') {
            options.push(self.sequence(false)?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Shape::Choice(options).into() })
    }

    pub fn sequence(&mut self, starts_pattern: bool) -> Result<Node> {
        let mut items: Vec<Node> = Vec::new();
        while let Some(next) = self.input.peek().filter(|next| !matches!(next, '|' | ')')) {
            let (start, has) = (self.input.at, |flag| self.flags & flag != 0);
            self.input.at += 1;
            self.input.vm.charge(1)?;
            let shape = match next {
                ' ' | '\t'..='\r' if has(flag::VERBOSE) => continue,
                '#' if has(flag::VERBOSE) => {
                    while self.input.take_token().is_some_and(|taken| taken != '\n') {}
                    continue;
                }
                '^' => Shape::Anchor(if has(flag::MULTILINE) { Anchor::LineStart } else { Anchor::Start }),
                '$' => {
                    Shape::Anchor(if has(flag::MULTILINE) { Anchor::LineEnd } else { Anchor::LastLineEnd })
                }
                '.' => {
                    let mut class = if has(flag::DOTALL) { Class::default() } else { Class::single(10) };
                    class.is_negated = true;
                    Shape::Class(class.finish(self.input.vm, 0)?)
                }
                '[' => self.set(start)?,
                '\\' => self.escape(start)?,
                '(' => match self.group(start, starts_pattern && items.is_empty())? {
                    Some(shape) => shape,
                    None => continue,
                },
                _ => match self.bounds(next)? {
                    Some(bounds) => self.repeat(start, bounds, items.pop())?,
                    None => self.literal(self.input.last())?,
                },
            };
            items.push(shape.into());
        }
        Ok(Shape::Sequence(items).into())
    }

    fn literal(&self, code: u32) -> Result<Shape> {
        let may_have_case = u8::try_from(code).map_or(true, |byte| byte >= 128 || byte.is_ascii_alphabetic());
        if self.flags & flag::IGNORECASE == 0 || !may_have_case {
            return Ok(Shape::Literal(code));
        }
        Class::single(code).finish(self.input.vm, self.flags).map(Shape::Class)
    }

    /// The rest of the quantifier that `first` starts, if it does.
    fn bounds(&mut self, first: char) -> Result<Option<(u32, u32)>> {
        let (start, input) = (self.input.at, &mut self.input);
        match first {
            '*' => return Ok(Some((0, UNBOUNDED))),
            '+' => return Ok(Some((1, UNBOUNDED))),
            '?' => return Ok(Some((0, 1))),
            '{' => {}
            _ => return Ok(None),
        }
        let min = input.digits(10, usize::MAX);
        let max = if input.eat(',') { input.digits(10, usize::MAX) } else { min };
        if input.at == start || !input.eat('}') {
            input.at = start;
            return Ok(None);
        } else if min.max(max) >= Some(UNBOUNDED.into()) {
            raise!(input.vm, OVERFLOW_ERROR, "the repetition number is too large");
        } else if max.is_some() && max < min {
            fail!(input, start, "min repeat greater than max repeat");
        }
        Ok(Some((min.unwrap_or(0) as u32, max.map_or(UNBOUNDED, |max| max as u32))))
    }

    fn repeat(&mut self, start: usize, (min, max): (u32, u32), body: Option<Node>) -> Result<Shape> {
        let body = match body {
            None | Some(Node { shape: Shape::Anchor(_), .. }) => {
                fail!(self.input, start, "nothing to repeat")
            }
            Some(Node { shape: Shape::Repeat(..), .. }) => fail!(self.input, start, "multiple repeat"),
            Some(body) => Box::new(body),
        };
        let suffix =
            [('?', Greed::Lazy), ('+', Greed::Possessive)].into_iter().find(|it| self.input.eat(it.0));
        Ok(Shape::Repeat(Repetition { min, max, greed: suffix.map_or(Greed::Greedy, |it| it.1) }, body))
    }

    fn escape(&mut self, start: usize) -> Result<Shape> {
        if let Some(group) = self.input.group_reference() {
            if group >= self.widths.len() {
                fail!(self.input, start + 1, "invalid group reference {group}");
            }
            return self.reference(group, start);
        }
        let anchor = match self.input.peek() {
            Some('A') => Anchor::Start,
            Some('z' | 'Z') => Anchor::End,
            Some(letter @ ('b' | 'B')) => {
                Anchor::Boundary { is_wanted: letter == 'b', is_unicode: self.flags & flag::UNICODE != 0 }
            }
            _ => {
                return match self.escaped_member()? {
                    Member::Character(code) => self.literal(code),
                    Member::Category(letter) => {
                        let mut class = Class::default();
                        class.categories.push(letter);
                        class.finish(self.input.vm, self.flags).map(Shape::Class)
                    }
                };
            }
        };
        self.input.at += 1;
        Ok(Shape::Anchor(anchor))
    }

    fn escaped_member(&mut self) -> Result<Member> {
        match "dDsSwW".chars().find(|&letter| self.input.eat(letter)) {
            Some(letter) => Ok(Member::Category(letter as u8)),
            None => self.input.character_escape().map(Member::Character),
        }
    }

    /// A member of the set that opened at `start`, and the end of its first token.
    fn member(&mut self, start: usize) -> Result<(Member, usize)> {
        let at = self.input.at;
        match self.input.take() {
            Some('\\') => Ok((self.escaped_member()?, at + 2)),
            Some(_) => Ok((Member::Character(self.input.last()), at + 1)),
            None => fail!(self.input, start, "unterminated character set"),
        }
    }

    fn warn(&self, what: &str, at: usize) -> Result<()> {
        // The level passes over the two functions of `re` that lie between the script and here.
        let (vm, level) = (self.input.vm, Value::from_i32(3));
        let message = format!("Possible {what} at position {at}").into_value(vm)?;
        vm.call_method(&vm.import("warnings")?, "warn", [&message, FUTURE_WARNING.as_value(), &level])
            .map(drop)
    }

    /// Warns of what a later Python may read as an operation on sets.
    fn warn_of_operator(&self, at: usize) -> Result<()> {
        let operation =
            match self.input.codes[at..].first_chunk().map(|pair: &[u32; 2]| pair.map(char::from_u32)) {
                Some([Some('-'), Some('-')]) => "difference",
                Some([Some('&'), Some('&')]) => "intersection",
                Some([Some('~'), Some('~')]) => "symmetric difference",
                Some([Some('|'), Some('|')]) => "union",
                _ => return Ok(()),
            };
        self.warn(&format!("set {operation}"), at)
    }

    fn set(&mut self, start: usize) -> Result<Shape> {
        if self.input.peek() == Some('[') {
            self.warn("nested set", start + 1)?;
        }
        let mut class = Class::default();
        class.is_negated = self.input.eat('^');
        let first = self.input.at;
        while self.input.at == first || !self.input.eat(']') {
            let low_start = self.input.at;
            if low_start > first {
                self.warn_of_operator(low_start)?;
            }
            let (low, low_end) = self.member(start)?;
            let dash = self.input.at;
            if self.input.codes.get(dash + 1) == Some(&u32::from(']')) || !self.input.eat('-') {
                match low {
                    Member::Character(code) => class.ranges.push((code, code)),
                    Member::Category(letter) => class.categories.push(letter),
                }
                continue;
            }
            self.warn_of_operator(dash)?;
            match (low, self.member(start)?) {
                (Member::Character(low), (Member::Character(high), _)) if low <= high => {
                    class.ranges.push((low, high))
                }
                (_, (_, high_end)) => {
                    let (low, high) =
                        (self.input.text(low_start, low_end)?, self.input.text(dash + 1, high_end)?);
                    let position = self.input.at - low.char_count() - 1 - high.char_count();
                    fail!(self.input, position, "bad character range {low}-{high}");
                }
            }
        }
        class.finish(self.input.vm, self.flags).map(Shape::Class)
    }
}
