//! Parsing all that starts with a parenthesis, and references to groups.

use vm_runtime::{Ref, Result, Str, Value, raise};

use super::class::flag;
use super::parser::Parser;
use super::reader::fail;
use super::tree::{Node, Shape};

/// Compiling and dropping a tree recurse, so its depth is bounded.
const MAX_DEPTH: usize = 500;

fn flag_of(letter: char) -> Option<u32> {
    "iLmsux.a".find(letter).filter(|_| letter != '.').map(|index| flag::IGNORECASE << index)
}

impl Parser<'_> {
    /// `None` for a comment, or for flags that apply to the whole pattern.
    pub fn group(&mut self, start: usize, starts_pattern: bool) -> Result<Option<Shape>> {
        self.input.vm.check_stack(" while compiling a regular expression")?;
        if self.depth == MAX_DEPTH {
            raise!(self.input.vm, RECURSION_ERROR, "maximum recursion depth exceeded");
        } else if !self.input.eat('?') {
            return self.capture(start, None).map(Some);
        }
        let input = &mut self.input;
        let shape = match input.take_token() {
            Some(':') => Shape::Sequence(vec![self.body(start)?]),
            Some('>') => Shape::Atomic(self.body(start)?.into()),
            Some('(') => self.conditional(start)?,
            Some(sign @ ('=' | '!')) => {
                Shape::Look { is_behind: false, is_wanted: sign == '=', body: self.body(start)?.into() }
            }
            Some('<') if matches!(input.peek(), Some('=' | '!')) => self.look_behind(start)?,
            Some('P') if input.eat('<') => {
                let name = input.name_until('>', "group")?;
                self.capture(start, Some(name))?
            }
            Some('P') if input.eat('=') => {
                let name = input.name_until(')', "group")?;
                self.reference(self.named_group(&name)?, self.input.start_of(&name))?
            }
            Some('#') => loop {
                match input.take_token() {
                    Some(')') => return Ok(None),
                    Some(_) => {}
                    None => fail!(input, start, "missing ), unterminated comment"),
                }
            },
            Some(letter) if letter == '-' || flag_of(letter).is_some() => {
                return self.flag_group(start, starts_pattern);
            }
            Some(letter) if !matches!(letter, 'P' | '<') || input.take_token().is_some() => {
                fail!(input, start + 1, "unknown extension {}", input.since(start + 1)?)
            }
            _ => fail!(input, input.at, "unexpected end of pattern"),
        };
        Ok(Some(shape))
    }

    fn enclosed<T>(&mut self, start: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let parsed = parse(self)?;
        self.depth -= 1;
        if !self.input.eat(')') {
            fail!(self.input, start, "missing ), unterminated subpattern");
        }
        Ok(parsed)
    }

    fn body(&mut self, start: usize) -> Result<Node> {
        self.enclosed(start, Self::choice)
    }

    fn capture(&mut self, start: usize, name: Option<Ref<Str>>) -> Result<Shape> {
        let (vm, group) = (self.input.vm, self.widths.len());
        if let Some(name) = name {
            self.input.check_group_name(&name)?;
            if let Some(earlier) = self.names.get(vm, name.as_value())? {
                let (position, name, earlier) =
                    (self.input.start_of(&name), vm.repr(name.as_value())?, vm.repr(&earlier)?);
                fail!(
                    self.input,
                    position,
                    "redefinition of group name {name} as group {group}; was group {earlier}"
                );
            }
            self.names.set(vm, vm.intern_str(&name)?.as_value(), Value::from_len(group))?;
        }
        self.widths.push(None);
        let body = self.body(start)?;
        self.widths[group] = Some(body.width);
        Ok(Shape::Capture(group, body.into()))
    }

    fn look_behind(&mut self, start: usize) -> Result<Shape> {
        let (is_wanted, outer) = (self.input.take() == Some('='), self.lookbehind);
        self.lookbehind = outer.or(Some(self.widths.len()));
        let body = self.body(start)?.into();
        self.lookbehind = outer;
        Ok(Shape::Look { is_behind: true, is_wanted, body })
    }

    fn named_group(&self, name: &Ref<Str>) -> Result<usize> {
        let vm = self.input.vm;
        self.input.check_group_name(name)?;
        match self.names.get(vm, name.as_value())?.and_then(|group| group.as_small_int()) {
            Some(group) => Ok(group as usize),
            None => fail!(
                self.input,
                self.input.start_of(name),
                "unknown group name {}",
                vm.repr(name.as_value())?
            ),
        }
    }

    fn check_use_in_lookbehind(&self, group: usize) -> Result<()> {
        match self.lookbehind {
            Some(_) if self.widths.get(group).is_none_or(Option::is_none) => {
                fail!(self.input, self.input.at, "cannot refer to an open group")
            }
            Some(first) if group >= first => {
                fail!(
                    self.input,
                    self.input.at,
                    "cannot refer to group defined in the same lookbehind subpattern"
                )
            }
            _ => Ok(()),
        }
    }

    pub fn reference(&self, group: usize, position: usize) -> Result<Shape> {
        let Some(width) = self.widths[group] else {
            fail!(self.input, position, "cannot refer to an open group")
        };
        self.check_use_in_lookbehind(group)?;
        Ok(Shape::Reference { group, flags: self.flags, width })
    }

    fn conditional(&mut self, start: usize) -> Result<Shape> {
        let name = self.input.name_until(')', "group")?;
        let group = self.input.group_number(&name)?.map_or_else(|| self.named_group(&name), Ok)?;
        if group == 0 {
            fail!(self.input, self.input.start_of(&name), "bad group number");
        }
        self.conditions.push((group, self.input.start_of(&name)));
        self.check_use_in_lookbehind(group)?;
        self.enclosed(start, |parser| {
            let present = parser.sequence(false)?;
            parser.input.eat('|');
            let absent = parser.sequence(false)?;
            if parser.input.peek() == Some('|') {
                fail!(parser.input, parser.input.at, "conditional backref with more than two branches");
            }
            Ok(Shape::Conditional(group, Box::new([present, absent])))
        })
    }

    /// Takes flag letters and then one of `ends`, which `missing` describes.
    fn flag_letters(&mut self, ends: &str, missing: &str) -> Result<(u32, char)> {
        let (input, mut flags, is_removal) = (&mut self.input, 0, ends == ":");
        loop {
            let (at, letter) = (input.at, input.take_token());
            let must_be_flag = is_removal && flags == 0;
            let Some(flag) = letter.and_then(flag_of) else {
                match letter {
                    Some(end) if ends.contains(end) && !must_be_flag => return Ok((flags, end)),
                    Some(letter) if letter.is_alphabetic() => fail!(input, at, "unknown flag"),
                    _ => fail!(input, at, "missing {}", if must_be_flag { "flag" } else { missing }),
                }
            };
            flags |= flag;
            let problem = match flag {
                _ if is_removal && flag & flag::ALPHABETS != 0 => "cannot turn off flags 'a', 'u' and 'L'",
                flag::LOCALE if input.is_text => "cannot use 'L' flag with a str pattern",
                flag::UNICODE if !input.is_text => "cannot use 'u' flag with a bytes pattern",
                _ if (flags & flag::ALPHABETS).count_ones() > 1 => "flags 'a', 'u' and 'L' are incompatible",
                _ => continue,
            };
            fail!(input, input.at, "bad inline flags: {problem}");
        }
    }

    fn flag_group(&mut self, start: usize, starts_pattern: bool) -> Result<Option<Shape>> {
        self.input.at -= 1;
        let (added, end) = self.flag_letters(")-:", "-, : or )")?;
        if end == ')' {
            if !starts_pattern {
                fail!(self.input, start, "global flags not at the start of the expression");
            }
            self.add_global_flags(added);
            return Ok(None);
        }
        let removed = if end == '-' { self.flag_letters(":", ":")?.0 } else { 0 };
        if added & removed != 0 {
            fail!(self.input, self.input.at - 1, "bad inline flags: flag turned on and off");
        }
        let (outer, replaced) = (self.flags, if added & flag::ALPHABETS == 0 { 0 } else { flag::ALPHABETS });
        self.flags = outer & !removed & !replaced | added;
        let body = self.body(start)?;
        self.flags = outer;
        Ok(Some(Shape::Sequence(vec![body])))
    }
}
