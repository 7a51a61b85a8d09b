//! The four normal forms.

use std::cell::RefCell;
use std::iter::once;

use unicode_normalization::char::{canonical_combining_class, decompose_canonical, decompose_compatible};
use unicode_normalization::{
    IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfd_quick, is_nfkc_quick, is_nfkd_quick,
};
use vm_runtime::types::text::str::unicode;
use vm_runtime::{Buf, Payload, Ref, Result, Str, StrBuilder, Text, Trace, Vm, builtin_type, raise};

builtin_type! {
    VERDICTS: Verdicts = "unicodedata._state";
}

/// The library is slow to say whether a character is stable, so the answers for the first plane are kept.
/// Each form has two bits: whether it has been asked, and the answer.
#[derive(Trace)]
struct Verdicts(RefCell<Buf<u8>>);

impl Payload for Verdicts {
    const NAME: &'static str = "unicodedata._state";
}

/// The library's work on this many bytes needs no accounting of its own.
const SHORT_BYTES: usize = 1024;

#[derive(Clone, Copy)]
enum Form {
    C,
    Kc,
    D,
    Kd,
}

impl Form {
    /// Whether a character stays as it is, and nothing before it can combine or change places with what follows.
    #[inline]
    fn is_stable(self, verdicts: &mut [u8], code: u32) -> bool {
        let shift = 2 * self as u8;
        match verdicts.get_mut(code as usize) {
            Some(known) if *known >> shift & 1 != 0 => *known >> shift & 2 != 0,
            known => {
                let is_stable = self.judge(code);
                known.into_iter().for_each(|known| *known |= (1 + 2 * u8::from(is_stable)) << shift);
                is_stable
            }
        }
    }

    #[cold]
    fn judge(self, code: u32) -> bool {
        let Some(character) = unicode::assigned(code) else { return true };
        let verdict = match self {
            Self::C => is_nfc_quick(once(character)),
            Self::Kc => is_nfkc_quick(once(character)),
            Self::D => is_nfd_quick(once(character)),
            Self::Kd => is_nfkd_quick(once(character)),
        };
        verdict == IsNormalized::Yes && canonical_combining_class(character) == 0
    }

    /// Replaces each character by its parts. False, with nothing done, if those must then be put in order.
    fn decompose(self, verdicts: &mut [u8], text: Text, normal: &mut StrBuilder) -> Result<bool> {
        let (mut room, mut len, mut last, mut is_simple) = ([0; 128], 0, 0, true);
        for character in text.code_points().filter_map(char::from_u32) {
            let emit = |part: char| {
                let class =
                    if self.is_stable(verdicts, part.into()) { 0 } else { canonical_combining_class(part) };
                is_simple &= len + 4 <= room.len() && (class == 0 || class >= last);
                len += if is_simple { part.encode_utf8(&mut room[len..]).len() } else { 0 };
                last = class;
            };
            if matches!(self, Self::D) {
                decompose_canonical(character, emit)
            } else {
                decompose_compatible(character, emit)
            }
            if !is_simple {
                return Ok(false);
            }
        }
        normal.push(Text::from_bytes(&room[..len])).map(|()| true)
    }

    fn apply(self, vm: &Vm, text: Text, normal: &mut StrBuilder) -> Result<()> {
        let is_long = text.as_bytes().len() > SHORT_BYTES;
        let _scratch = is_long.then(|| vm.reserve(most_marks(vm, text)? * 48)).transpose()?;
        let mut codes = text.code_points().peekable();
        while codes.peek().is_some() {
            // The library's tables are newer, so it is shown only what this version has assigned.
            let run = std::iter::from_fn(|| codes.next_if_map(|code| unicode::assigned(code).ok_or(code)));
            let push = |character: char| vm.charge(2).and_then(|()| normal.push_code_point(character.into()));
            match self {
                Self::C => run.nfc().try_for_each(push),
                Self::Kc => run.nfkc().try_for_each(push),
                Self::D => run.nfd().try_for_each(push),
                Self::Kd => run.nfkd().try_for_each(push),
            }?;
            codes.next().map_or(Ok(()), |other| normal.push_code_point(other))?;
        }
        Ok(())
    }
}

/// The library holds a run of combining marks, of any length, to sort it.
fn most_marks(vm: &Vm, text: Text) -> Result<usize> {
    let (mut marks, mut most) = (0, 0);
    for code in text.code_points() {
        vm.charge(1)?;
        let is_mark = code >= 0x300 && matches!(unicode::category(code).abbreviation(), "Mn" | "Mc" | "Lm");
        marks = if is_mark { marks + 1 } else { 0 };
        most = most.max(marks);
    }
    Ok(most)
}

pub fn normalize(vm: &Vm, form: &str, text: &Ref<Str>) -> Result<Ref<Str>> {
    let form = match form {
        "NFC" => Form::C,
        "NFKC" => Form::Kc,
        "NFD" => Form::D,
        "NFKD" => Form::Kd,
        _ => raise!(vm, VALUE_ERROR, "invalid normalization form"),
    };
    if text.is_ascii() {
        return Ok(text.clone());
    }
    let verdicts = vm.state(|| {
        vm.alloc(&VERDICTS, Verdicts(Buf::of_exactly(vm, std::iter::repeat_n(0, 1 << 16))?.into()))
    })?;
    let (verdicts, composes) = (&mut verdicts.0.borrow_mut()[..], matches!(form, Form::C | Form::Kc));
    let (bytes, mut normal, mut codes) = (text.as_bytes(), StrBuilder::new(vm), text.text().code_points());
    let mut copied = 0;
    vm.charge(bytes.len() / 8)?;
    while let Some(code) = codes.next() {
        if code < 0x80 || form.is_stable(verdicts, code) {
            continue;
        }
        // A piece is the characters that are not stable, and the one before them if they may combine with that.
        let mut before = Text::from_bytes(&bytes[copied..bytes.len() - codes.rest().len()]).code_points();
        before.nth_back(0);
        composes.then(|| before.next_back());
        let is_syllable = |code| !composes && matches!(code, 0xAC00..=0xD7A3);
        while codes.clone().next().is_some_and(|code| !form.is_stable(verdicts, code) && !is_syllable(code)) {
            vm.charge(1)?;
            codes.next();
        }
        let (start, end) = (copied + before.rest().len(), bytes.len() - codes.rest().len());
        let piece = Text::from_bytes(&bytes[start..end]);
        vm.charge(4)?;
        normal.push(before.rest())?;
        if composes || !form.decompose(verdicts, piece, &mut normal)? {
            form.apply(vm, piece, &mut normal)?;
        }
        copied = end;
    }
    if copied == 0 {
        return Ok(text.clone());
    }
    normal.push(Text::from_bytes(&bytes[copied..]))?;
    if normal.text().as_bytes() == bytes { Ok(text.clone()) } else { normal.finish() }
}
