//! Letter case and character classes. ASCII is dealt with here, and other text by `str::unicode`.

use super::Subject;
use crate::types::text::bytearray::BYTEARRAY;
use crate::types::text::bytes::BYTES;
use crate::types::text::str::casing::{self, Casing};
use crate::types::text::str::{STR, unicode};
use crate::{Result, Value, Vm, methods};

impl Subject<'_> {
    pub(crate) fn recased(self, vm: &Vm, casing: Casing) -> Result<Value> {
        if let Some(text) = self.wide() {
            return casing::apply(vm, text.text(), casing).map(Into::into);
        }
        let data = self.borrow();
        self.build(vm, data.len(), |target| {
            let places = target.iter_mut().zip(data.iter());
            match casing {
                Casing::Upper => places.for_each(|(place, byte)| *place = byte.to_ascii_uppercase()),
                Casing::Swap => {
                    places.for_each(|(place, byte)| *place = byte ^ u8::from(byte.is_ascii_alphabetic()) << 5)
                }
                _ => places.for_each(|(place, byte)| *place = byte.to_ascii_lowercase()),
            }
            if let (Casing::Capitalize, Some(first)) = (casing, target.first_mut()) {
                first.make_ascii_uppercase();
            } else if matches!(casing, Casing::Title) {
                let words = target.split_mut(|byte| !byte.is_ascii_alphabetic());
                words.filter_map(<[u8]>::first_mut).for_each(u8::make_ascii_uppercase);
            }
        })
    }

    /// Whether there are characters, and all are of the class that the two tests describe.
    #[inline(always)]
    pub(crate) fn consists_of(
        self,
        vm: &Vm,
        narrow: impl Fn(&u8) -> bool,
        wide: fn(u32) -> bool,
    ) -> Result<bool> {
        let data = self.scan(vm)?;
        Ok(match self.wide() {
            Some(text) => text.text().code_points().all(wide),
            None => !data.is_empty() && data.iter().all(narrow),
        })
    }

    /// Whether there are cased characters, and `allowed` accepts each, given whether it follows another.
    #[inline(always)]
    fn is_cased_as(self, vm: &Vm, allowed: impl Fn(unicode::Case, bool) -> bool) -> Result<bool> {
        let (mut seen, mut in_word) = (false, false);
        let mut accept = |case: Option<unicode::Case>| {
            let follows = std::mem::replace(&mut in_word, case.is_some());
            seen |= in_word;
            case.is_none_or(|case| allowed(case, follows))
        };
        let data = self.scan(vm)?;
        let all = match self.wide() {
            Some(text) => text.text().code_points().all(|code| accept(unicode::case(code))),
            None => data.iter().all(|&byte| accept(unicode::ascii_case(byte))),
        };
        Ok(all && seen)
    }
}

struct Case;

#[methods(STR_METHODS for STR, BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Case {
    /// A copy in lower case.
    fn lower(this: Subject, vm: &Vm) -> Result<Value> {
        this.recased(vm, Casing::Lower)
    }

    /// A copy in upper case.
    fn upper(this: Subject, vm: &Vm) -> Result<Value> {
        this.recased(vm, Casing::Upper)
    }

    /// A copy with upper and lower case exchanged.
    fn swapcase(this: Subject, vm: &Vm) -> Result<Value> {
        this.recased(vm, Casing::Swap)
    }

    /// A copy that starts with a capital and goes on in lower case.
    fn capitalize(this: Subject, vm: &Vm) -> Result<Value> {
        this.recased(vm, Casing::Capitalize)
    }

    /// A copy with each run of letters capitalized.
    fn title(this: Subject, vm: &Vm) -> Result<Value> {
        this.recased(vm, Casing::Title)
    }

    /// Whether there are cased letters, all in lower case.
    fn islower(this: Subject, vm: &Vm) -> Result<bool> {
        this.is_cased_as(vm, |case, _| case == unicode::Case::Lower)
    }

    /// Whether there are cased letters, all in upper case.
    fn isupper(this: Subject, vm: &Vm) -> Result<bool> {
        this.is_cased_as(vm, |case, _| case == unicode::Case::Upper)
    }

    /// Whether there are cased letters, and each run of them is capitalized.
    fn istitle(this: Subject, vm: &Vm) -> Result<bool> {
        this.is_cased_as(vm, |case, follows| (case == unicode::Case::Lower) == follows)
    }

    /// Whether this is one or more letters.
    fn isalpha(this: Subject, vm: &Vm) -> Result<bool> {
        this.consists_of(vm, u8::is_ascii_alphabetic, unicode::is_alphabetic)
    }

    /// Whether this is one or more letters and numerals.
    fn isalnum(this: Subject, vm: &Vm) -> Result<bool> {
        this.consists_of(vm, u8::is_ascii_alphanumeric, unicode::is_alphanumeric)
    }

    /// Whether this is one or more digits.
    fn isdigit(this: Subject, vm: &Vm) -> Result<bool> {
        this.consists_of(vm, u8::is_ascii_digit, unicode::is_digit)
    }

    /// Whether this is one or more whitespace characters.
    fn isspace(this: Subject, vm: &Vm) -> Result<bool> {
        this.consists_of(vm, |&byte| this.space_test()(byte.into()), unicode::is_space)
    }

    /// Whether nothing here is beyond ASCII.
    fn isascii(this: Subject, vm: &Vm) -> Result<bool> {
        Ok(if this.is_text() { this.wide().is_none() } else { this.scan(vm)?.is_ascii() })
    }
}
