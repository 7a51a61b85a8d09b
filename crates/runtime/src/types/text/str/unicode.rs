//! Character properties, as of Unicode 16.0.
//!
//! The tables of Rust and of `unicode-ident` may be newer, so they are asked only about characters
//! that have a general category in 16.0.

use unicode_general_category::{GeneralCategory, GeneralCategory::*, get_general_category};

/// The ideographs that have a numeric value, although their category is that of a letter.
const NUMERIC_IDEOGRAPHS: &str = "㐅㒃㠪㭍一七万三两九二五亖京亿什仟仨伍佰俩倆億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐\
    拐拾捌柒洞漆玖百皕秭肆萬貮貳贰鈎钩阡陆陌陸零\u{F96B}\u{F973}\u{F978}\u{F9B2}\u{F9D1}\u{F9D3}\u{F9FD}\
    \u{20001}\u{20064}\u{200E2}\u{20121}\u{2092A}\u{20983}\u{2098C}\u{2099C}\u{20AEA}\u{20AFD}\u{20B19}\
    \u{22390}\u{22998}\u{23B1B}\u{2626D}\u{2F890}";

pub fn category(code: u32) -> GeneralCategory {
    char::from_u32(code).map_or(Surrogate, get_general_category)
}

/// The character, unless it is a surrogate or is unassigned.
pub fn assigned(code: u32) -> Option<char> {
    char::from_u32(code).filter(|&character| get_general_category(character) != Unassigned)
}

#[inline(always)]
pub fn is_space(code: u32) -> bool {
    if code < 0x80 {
        return matches!(code, 9..=13 | 0x1C..=0x20);
    }
    matches!(code, 0x85 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000)
}

pub fn is_alphabetic(code: u32) -> bool {
    matches!(
        category(code),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

pub fn is_decimal(code: u32) -> bool {
    category(code) == DecimalNumber
}

/// Decimal digits, and digits that stand alone, such as superscripts.
pub fn is_digit(code: u32) -> bool {
    is_decimal(code)
        || matches!(code,
            0xB2 | 0xB3 | 0xB9 | 0x1369..=0x1371 | 0x19DA | 0x2070 | 0x2074..=0x2079 | 0x2080..=0x2089
            | 0x2460..=0x2468 | 0x2474..=0x247C | 0x2488..=0x2490 | 0x24EA | 0x24F5..=0x24FD | 0x24FF
            | 0x2776..=0x277E | 0x2780..=0x2788 | 0x278A..=0x2792 | 0x10A40..=0x10A43 | 0x10E60..=0x10E68
            | 0x11052..=0x1105A | 0x1F100..=0x1F10A)
}

pub fn is_numeric(code: u32) -> bool {
    match category(code) {
        DecimalNumber | LetterNumber | OtherNumber => true,
        OtherLetter => char::from_u32(code).is_some_and(|character| NUMERIC_IDEOGRAPHS.contains(character)),
        _ => false,
    }
}

pub fn is_alphanumeric(code: u32) -> bool {
    is_alphabetic(code) || is_numeric(code)
}

/// Whether `repr` shows the character as itself.
#[inline]
pub fn is_printable(code: u32) -> bool {
    if code < 0x80 {
        return matches!(code, 0x20..0x7F);
    }
    !matches!(
        category(code),
        Control
            | Format
            | Surrogate
            | PrivateUse
            | Unassigned
            | LineSeparator
            | ParagraphSeparator
            | SpaceSeparator
    )
}

pub fn starts_identifier(code: u32) -> bool {
    assigned(code).is_some_and(|character| character == '_' || unicode_ident::is_xid_start(character))
}

pub fn continues_identifier(code: u32) -> bool {
    assigned(code).is_some_and(unicode_ident::is_xid_continue)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
    Title,
}

#[inline(always)]
pub fn ascii_case(byte: u8) -> Option<Case> {
    byte.is_ascii_alphabetic().then_some(if byte.is_ascii_lowercase() { Case::Lower } else { Case::Upper })
}

pub fn case(code: u32) -> Option<Case> {
    let character = char::from_u32(code)?;
    match get_general_category(character) {
        LowercaseLetter => Some(Case::Lower),
        UppercaseLetter => Some(Case::Upper),
        TitlecaseLetter => Some(Case::Title),
        Unassigned => None,
        _ if character.is_lowercase() => Some(Case::Lower),
        _ => character.is_uppercase().then_some(Case::Upper),
    }
}

/// False for most of the characters that no case mapping changes, which is quicker to tell than to search for.
pub fn may_have_case(code: u32) -> bool {
    matches!(
        category(code),
        LowercaseLetter | UppercaseLetter | TitlecaseLetter | LetterNumber | OtherSymbol | NonspacingMark
    )
}

/// Whether the character is passed over when looking for the letters around a sigma.
pub(super) fn is_case_ignorable(code: u32) -> bool {
    matches!(category(code), NonspacingMark | EnclosingMark | Format | ModifierLetter | ModifierSymbol)
        || matches!(
            code,
            0x27 | 0x2E | 0x3A | 0xB7 | 0x387 | 0x55F | 0x5F4 | 0x2018
                ..=0x2019 | 0x2024 | 0x2027 | 0xFE13 | 0xFE52 | 0xFE55 | 0xFF07 | 0xFF0E | 0xFF1A
        )
}
