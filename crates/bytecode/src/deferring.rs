//! Stand-ins for functions, which leave their code encoded until it is first needed. For most that is never.
//!
//! A stand-in has no instructions. Its constants are its docstring, then those that it has in common with the rest of
//! its compilation, so that each is still one object, and last its encoded code. That leaves out
//! the names, first line and docstring, which the stand-in has.

use std::collections::HashMap;

use crate::{Code, CodeFlags, Constant, Defect, Encode, container};

/// For each constant, the one stand-in that has it, or else null.
type Owners<'a> = HashMap<&'a Constant, *const Code>;

impl Constant {
    /// Whether it is a string that is interned, and so is one object wherever it comes from.
    #[inline]
    pub fn is_like_name(&self) -> bool {
        matches!(self, Self::Str(text) if text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_'))
    }
}

/// Visits the constants that make objects of their own, with those in them. `skips` leaves inner code out.
fn each_object<'a>(
    constants: &'a [Constant],
    skips: &mut impl FnMut(&'a Code) -> bool,
    visit: &mut impl FnMut(&'a Constant),
) {
    for constant in constants {
        match constant {
            Constant::Code(inner) if !skips(inner) => each_object(&inner.constants, skips, visit),
            Constant::Code(_) | Constant::None | Constant::Ellipsis | Constant::Bool(_) => {}
            Constant::Int(number) if i32::try_from(*number).is_ok() => {}
            Constant::Tuple(items) | Constant::FrozenSet(items) => {
                visit(constant);
                each_object(items, skips, visit);
            }
            _ if constant.is_like_name() => {}
            _ => visit(constant),
        }
    }
}

impl Code {
    /// A copy with stand-ins for the outermost functions.
    pub fn deferring(&self) -> Self {
        let (mut owners, mut functions) = (Owners::new(), Vec::new());
        let mut is_function = |code| {
            let is_one = Self::can_be_deferred(code);
            functions.extend(is_one.then_some(code));
            is_one
        };
        each_object(&self.constants, &mut is_function, &mut |it| _ = owners.insert(it, std::ptr::null()));
        for function in functions {
            each_object(&function.constants, &mut |_| false, &mut |constant| {
                let owner = owners.entry(constant).or_insert(function);
                if !std::ptr::eq(*owner, function) {
                    *owner = std::ptr::null();
                }
            });
        }
        self.with_stand_ins(&owners)
    }

    fn can_be_deferred(&self) -> bool {
        self.flags.has(CodeFlags::FUNCTION) && !self.ops.is_empty()
    }

    fn with_stand_ins(&self, owners: &Owners) -> Self {
        let mut code = self.clone();
        for constant in &mut code.constants {
            if let Constant::Code(inner) = constant {
                *inner = if inner.can_be_deferred() {
                    inner.stand_in(owners)
                } else {
                    inner.with_stand_ins(owners)
                }
                .into();
            }
        }
        code
    }

    fn stand_in(&self, owners: &Owners) -> Self {
        let mut constants = Vec::from_iter(
            self.constants.first().filter(|_| self.flags.has(CodeFlags::HAS_DOCSTRING)).cloned(),
        );
        let (name, qualified_name, first_line) = <_>::default();
        let mut body = Self { name, qualified_name, first_line, ..self.clone() };
        body.constants[..constants.len()].fill(Constant::None);
        each_object(&self.constants, &mut |_| false, &mut |constant| {
            if owners.get(constant).is_some_and(|owner| owner.is_null()) {
                constants.push(constant.clone());
            }
        });
        constants.push(Constant::Bytes(body.to_bytes().into()));
        let (name, qualified_name) = (self.name.clone(), self.qualified_name.clone());
        Self {
            name,
            qualified_name,
            first_line: self.first_line,
            flags: self.flags,
            constants,
            ..Self::default()
        }
    }

    /// Reads and verifies the code that this stands in for, whose sequences may nest `depth` deep.
    pub fn read_deferred(&self, depth: usize) -> Result<Self, Defect> {
        let mut code = container::read_code(self.deferred_code().unwrap_or_default(), depth)?;
        if let ([place @ Constant::None, ..], [docstring, _, ..]) =
            (&mut code.constants[..], &self.constants[..])
            && self.flags.has(CodeFlags::HAS_DOCSTRING)
        {
            *place = docstring.clone();
        }
        let (name, qualified_name) = (self.name.clone(), self.qualified_name.clone());
        Ok(Self { name, qualified_name, first_line: self.first_line, ..code })
    }

    /// The encoded code that this stands in for, if it is a stand-in. That has yet to be verified.
    #[inline]
    pub fn deferred_code(&self) -> Option<&[u8]> {
        match self.constants.last() {
            Some(Constant::Bytes(encoded)) if self.ops.is_empty() => Some(encoded),
            _ => None,
        }
    }
}
