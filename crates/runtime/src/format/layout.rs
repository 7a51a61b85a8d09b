//! Padding, signs and digit grouping.

use super::spec::{Align, Spec};
use crate::{Result, StrBuilder, Text, Vm};

/// A number's text, in ASCII.
pub(super) struct Numeral<'a> {
    pub is_negative: bool,
    pub prefix: &'a str,
    pub whole: &'a [u8],
    /// The point, the fraction, the exponent and any suffix; or a word such as `inf`.
    pub rest: &'a [u8],
}

impl Spec {
    /// How much fill goes before and after content of that many characters.
    fn margins(&self, len: usize) -> (usize, usize) {
        let spare = self.width.saturating_sub(len);
        match self.align {
            Align::Left => (0, spare),
            Align::Center => (spare / 2, spare - spare / 2),
            Align::Right | Align::AfterSign => (spare, 0),
        }
    }

    #[inline]
    fn pad(&self, out: &mut StrBuilder, count: usize) -> Result<()> {
        if count == 0 { Ok(()) } else { out.push_repeated(self.fill, count) }
    }

    /// Writes `content`, which is `len` characters long, padded to the width.
    pub fn write_padded(&self, vm: &Vm, out: &mut StrBuilder, content: &[u8], len: usize) -> Result<()> {
        let (before, after) = self.margins(len);
        vm.charge_bytes(content.len())?;
        self.pad(out, before)?;
        out.push(Text::from_bytes(content))?;
        self.pad(out, after)
    }

    /// Writes `text`, cut to the precision and padded to the width.
    pub fn write_text(&self, vm: &Vm, out: &mut StrBuilder, text: &crate::Str) -> Result<()> {
        let len = text.char_count().min(self.precision.unwrap_or(usize::MAX));
        let mut end = text.text().len();
        if len < text.char_count() {
            let mut codes = text.text().code_points();
            codes.by_ref().take(len).for_each(drop);
            end -= codes.rest().len();
        }
        self.write_padded(vm, out, &text.as_bytes()[..end], len)
    }

    pub fn write_numeral(&self, vm: &Vm, out: &mut StrBuilder, numeral: &Numeral) -> Result<()> {
        let sign = match self.sign {
            _ if numeral.is_negative => "-",
            Some(b'+') => "+",
            Some(b' ') => " ",
            _ => "",
        };
        let fraction = match (self.fraction_separator, numeral.rest) {
            (Some(_), [b'.', after @ ..]) => after.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            _ => 0,
        };
        let others = sign.len() + numeral.prefix.len() + numeral.rest.len() + fraction.saturating_sub(1) / 3;
        let separator = self.separator.filter(|_| !numeral.whole.is_empty());
        let group = if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 };
        let mut digits = numeral.whole.len();
        if separator.is_some() && self.align == Align::AfterSign && self.fill == '0'.into() {
            // Padding zeros are grouped like any other digits.
            let room = self.width.saturating_sub(others);
            digits = digits.max(room - room.saturating_sub(1) / (group + 1));
        }
        let len = others + digits + separator.map_or(0, |_| (digits - 1) / group);
        let (before, after) = self.margins(len);
        let inside = if self.align == Align::AfterSign { before } else { 0 };
        drop(vm.reserve(len)?);
        vm.charge_bytes(len)?;

        self.pad(out, before - inside)?;
        out.push(sign)?;
        out.push(numeral.prefix)?;
        self.pad(out, inside)?;
        match separator {
            None => out.push(Text::from_bytes(numeral.whole))?,
            Some(separator) => {
                let padded = std::iter::repeat_n(&b'0', digits - numeral.whole.len()).chain(numeral.whole);
                write_grouped(vm, out, padded, separator, |index| (digits - index).is_multiple_of(group))?;
            }
        }
        let mut rest = numeral.rest;
        if let Some(separator) = self.fraction_separator.filter(|_| fraction > 0) {
            write_grouped(vm, out, rest[..=fraction].iter(), separator, |index| index > 1 && index % 3 == 1)?;
            rest = &rest[fraction + 1..];
        }
        out.push(Text::from_bytes(rest))?;
        self.pad(out, after)
    }
}

fn write_grouped<'a>(
    vm: &Vm,
    out: &mut StrBuilder,
    digits: impl Iterator<Item = &'a u8>,
    separator: u8,
    starts_group: impl Fn(usize) -> bool,
) -> Result<()> {
    for (index, &digit) in digits.enumerate() {
        if index > 0 && starts_group(index) {
            vm.charge(1)?;
            out.push_code_point(separator.into())?;
        }
        out.push_code_point(digit.into())?;
    }
    Ok(())
}
