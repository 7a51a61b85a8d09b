//! `_multibyte`: the tables of the East Asian encodings. They start from the Encoding Standard's, and `codecs`
//! changes them into Python's. It also deals with whatever a table stops at.

use std::cell::RefCell;

use encoding_rs::{EUC_JP, Encoding};
use vm_runtime::{
    Buf, Bytes, BytesLike, NativeModule, Payload, Ref, Result, Str, StrBuilder, Text, Trace, Type, Vm,
    builtin_type, methods, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_multibyte",
    doc: "The native part of the East Asian codecs.",
    functions: &[],
    types: &[&TABLE],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// The characters of an encoding's codes, which are numbers of up to three bytes.
    TABLE: Table = "_multibyte.Table", members(METHODS);
}

/// The byte before each code of EUC-JP's second plane.
const SHIFT: u8 = 0x8F;
/// No table has a later character.
const CHARACTERS: usize = 0x30000;
const UNDEFINED: u32 = u32::MAX;

#[derive(Trace)]
struct Table {
    has_second_plane: bool,
    /// By slot, which is the code if that has one or two bytes.
    characters: RefCell<Buf<u32>>,
    /// By character, the slot or 0. Empty until it has been inverted.
    slots: RefCell<Buf<u16>>,
}

impl Payload for Table {
    const NAME: &'static str = "_multibyte.Table";
}

impl Table {
    /// A code of the second plane takes the slot of its last two bytes without the last's high bit, which is free.
    fn slot(&self, code: i64) -> Option<u16> {
        let is_second = self.has_second_plane && code & 0x8080 == 0x8080 && code >> 16 == SHIFT.into();
        let slot = u16::try_from(code).ok().filter(|&slot| self.code(slot) == code);
        if is_second { Some(code as u16 & !0x80) } else { slot }
    }

    fn code(&self, slot: u16) -> i64 {
        let is_second = self.has_second_plane && slot & 0x8080 == 0x8000;
        i64::from(slot) | if is_second { i64::from(SHIFT) << 16 | 0x80 } else { 0 }
    }

    /// The bytes of a slot are the last of these.
    fn spelling(&self, slot: u16) -> ([u8; 8], usize) {
        let code = self.code(slot);
        (code.to_be_bytes(), (code | 1).leading_zeros() as usize / 8)
    }

    fn slot_of(slots: &[u16], character: u32) -> Option<u16> {
        slots.get(character as usize).copied().filter(|&slot| slot != 0 || character == 0)
    }
}

#[methods(METHODS for TABLE)]
impl Table {
    fn __new__(_: &Ref<Type>, vm: &Vm, label: &str) -> Result<Ref<Self>> {
        let Some(encoding) = Encoding::for_label(label.as_bytes()) else {
            raise!(vm, LOOKUP_ERROR, "unknown label")
        };
        vm.charge(1 << 16)?;
        let (mut characters, slots) = (Buf::new(), RefCell::default());
        characters.resize(vm, 1 << 16, UNDEFINED)?;
        let mut table =
            Self { has_second_plane: encoding == EUC_JP, characters: RefCell::new(characters), slots };
        for slot in (0..0x100).chain(0x8100..=0xFFFF) {
            let ((bytes, start), mut room) = (table.spelling(slot), [0; 16]);
            let mut decoder = encoding.new_decoder_without_bom_handling();
            let (outcome, _, len) =
                decoder.decode_to_utf8_without_replacement(&bytes[start..], &mut room, true);
            let mut found = Text::from_bytes(&room[..len]).code_points();
            if let (encoding_rs::DecoderResult::InputEmpty, Some(only), None) =
                (outcome, found.next(), found.next())
            {
                table.characters.get_mut()[usize::from(slot)] = only;
            }
        }
        vm.alloc(&TABLE, table)
    }

    /// Gives characters to the codes from `first` on.
    fn define(&self, vm: &Vm, first: i64, text: Text) -> Result<()> {
        vm.charge_bytes(text.len())?;
        let slots =
            (first..i64::MAX).zip(text.code_points()).filter_map(|(code, it)| self.slot(code).zip(Some(it)));
        slots.for_each(|(slot, character)| self.characters.borrow_mut()[usize::from(slot)] = character);
        Ok(())
    }

    /// Takes the characters from the codes in a range, its end included.
    fn clear(&self, vm: &Vm, first: i64, last: i64) -> Result<()> {
        for code in first..=last {
            vm.charge(1)?;
            self.slot(code).inspect(|&slot| self.characters.borrow_mut()[usize::from(slot)] = UNDEFINED);
        }
        Ok(())
    }

    /// Has each character written as its lowest code.
    fn invert(&self, vm: &Vm) -> Result<()> {
        vm.charge(1 << 14)?;
        let mut slots = Buf::new();
        slots.resize(vm, CHARACTERS, 0)?;
        for (&character, slot) in self.characters.borrow().iter().zip(0..=u16::MAX) {
            let known = slots
                .get_mut(character as usize)
                .filter(|known| **known == 0 || self.code(**known) > self.code(slot));
            known.into_iter().for_each(|known| *known = slot);
        }
        self.slots.replace(slots);
        Ok(())
    }

    /// Has a code point written as another code or, for 0, not at all.
    fn write_as(&self, character: i64, code: i64) {
        if let Some(slot) = self.slots.borrow_mut().get_mut(character as usize) {
            *slot = self.slot(code).unwrap_or(0);
        }
    }

    /// What a code stands for, or None.
    fn character(&self, vm: &Vm, code: i64) -> Option<Result<Ref<Str>>> {
        let character = self.characters.borrow()[usize::from(self.slot(code)?)];
        (character != UNDEFINED).then(|| Str::from_code_point(vm, character))
    }

    /// The code of a code point, or None.
    fn code_of(&self, character: i64) -> Option<i64> {
        Self::slot_of(&self.slots.borrow(), u32::try_from(character).ok()?).map(|slot| self.code(slot))
    }

    /// As much text as the table gives from `start` on, and where that ends.
    fn decode(&self, vm: &Vm, data: BytesLike, start: i64) -> Result<(Ref<Str>, usize)> {
        let (data, characters, mut text) = (data.borrow(), self.characters.borrow(), StrBuilder::new(vm));
        let mut rest = data.get(start as usize..).unwrap_or_default();
        loop {
            let (slot, len) = match *rest {
                [byte, ..] if characters[usize::from(byte)] != UNDEFINED => ([0, byte], 1),
                [SHIFT, row @ 0x80..=0xFF, cell @ 0x80..=0xFF, ..] if self.has_second_plane => {
                    ([row, cell & 0x7F], 3)
                }
                [lead @ 0x80..=0xFF, trail, ..] if !self.has_second_plane || trail >= 0x80 => {
                    ([lead, trail], 2)
                }
                _ => break,
            };
            match characters[usize::from(u16::from_be_bytes(slot))] {
                UNDEFINED => break,
                character => vm.charge(1).and_then(|()| text.push_code_point(character))?,
            }
            rest = &rest[len..];
        }
        Ok((text.finish()?, data.len() - rest.len()))
    }

    /// As many bytes as the table gives from `start` on, and where in the text they end.
    fn encode(&self, vm: &Vm, text: &Ref<Str>, start: i64) -> Result<(Ref<Bytes>, usize)> {
        let (mut at, slots, mut data) =
            ((start as usize).min(text.char_count()), self.slots.borrow(), Buf::new());
        let rest = Text::from_bytes(&text.as_bytes()[text.byte_offset(vm, at)?..]);
        for slot in rest.code_points().map_while(|character| Self::slot_of(&slots, character)) {
            let (bytes, first) = self.spelling(slot);
            vm.charge(1)?;
            bytes[first..].iter().try_for_each(|&byte| data.push(vm, byte))?;
            at += 1;
        }
        Ok((Bytes::new(vm, &data)?, at))
    }
}
