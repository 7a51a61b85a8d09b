//! Literals as `repr` spells them.

use std::fmt::Write;

use crate::ast::Literal;
use crate::literal::{MAX_DECIMAL_DIGITS, is_printable};

pub fn spell(literal: &Literal) -> String {
    match literal {
        Literal::None => "None".to_owned(),
        Literal::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Literal::Ellipsis => "...".to_owned(),
        Literal::Int(number) => number.to_string(),
        Literal::BigInt { radix, digits } => match digits.strip_prefix('-') {
            Some(digits) => format!("-{}", decimal(digits, (*radix).into())),
            None => decimal(digits, (*radix).into()),
        },
        Literal::Float(number) => float(*number),
        Literal::Imaginary(number) => format!("{}j", float(*number).trim_end_matches(".0")),
        &Literal::Complex(real, imaginary) => {
            let (real, imaginary) = (float(real), spell(&Literal::Imaginary(imaginary)));
            let sign = if imaginary.starts_with('-') { "" } else { "+" };
            format!("({}{sign}{imaginary})", real.trim_end_matches(".0"))
        }
        Literal::Tuple(items) => format!("({}{})", list(items), if items.len() == 1 { "," } else { "" }),
        Literal::FrozenSet(items) if items.is_empty() => "frozenset()".to_owned(),
        Literal::FrozenSet(items) => format!("frozenset({{{}}})", list(items)),
        Literal::Str(text) => quote("", text, code_points(text)),
        Literal::Bytes(bytes) => quote("b", bytes, bytes.iter().map(|&byte| byte.into())),
    }
}

fn list(items: &[Literal]) -> String {
    items.iter().map(spell).collect::<Vec<_>>().join(", ")
}

/// A number that is too long to convert quickly keeps its radix.
fn decimal(digits: &str, radix: u32) -> String {
    const LIMB: u64 = 1_000_000_000;
    if digits.len() > MAX_DECIMAL_DIGITS {
        let letter = if radix == 2 {
            'b'
        } else if radix == 8 {
            'o'
        } else {
            'x'
        };
        return format!("0{letter}{digits}");
    }
    let mut limbs: Vec<u64> = Vec::new();
    for digit in digits.chars().filter_map(|digit| digit.to_digit(radix)) {
        let carry = limbs.iter_mut().fold(u64::from(digit), |carry, limb| {
            let sum = *limb * u64::from(radix) + carry;
            *limb = sum % LIMB;
            sum / LIMB
        });
        limbs.extend((carry > 0).then_some(carry));
    }
    let padded: String = limbs.iter().rev().map(|limb| format!("{limb:09}")).collect();
    padded.trim_start_matches('0').to_owned()
}

fn float(number: f64) -> String {
    let text = format!("{number:?}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => text.replace("inf", "1e309").replace("NaN", "(1e309-1e309)"),
    }
}

/// Decodes UTF-8 that may hold lone surrogates.
fn code_points(text: &[u8]) -> impl Iterator<Item = u32> {
    text.chunk_by(|_, next| next & 0xC0 == 0x80).map(|bytes| {
        let first = bytes[0] & (0x7F >> bytes[0].leading_ones());
        bytes[1..].iter().fold(first.into(), |code, byte| code << 6 | u32::from(byte & 0x3F))
    })
}

fn quote(prefix: &str, raw: &[u8], codes: impl Iterator<Item = u32>) -> String {
    let quote = if raw.contains(&b'\'') && !raw.contains(&b'"') { '"' } else { '\'' };
    format!("{prefix}{quote}{}{quote}", escape(codes, Some(quote), "", !prefix.is_empty()))
}

/// The inside of a string literal. The characters in `kept` stay as they are, and so does any quote but `quote`.
pub fn escaped(text: &[u8], quote: Option<char>, kept: &str) -> String {
    escape(code_points(text), quote, kept, false)
}

fn escape(codes: impl Iterator<Item = u32>, quote: Option<char>, kept: &str, is_ascii: bool) -> String {
    let mut out = String::new();
    for code in codes {
        _ = match char::from_u32(code) {
            Some(character) if Some(character) == quote => write!(out, "\\{character}"),
            Some(character) if kept.contains(character) => out.write_char(character),
            Some(character @ ('\\' | '\n' | '\r' | '\t')) => write!(out, "{}", character.escape_default()),
            Some(character) if is_printable(character) && (character.is_ascii() || !is_ascii) => {
                out.write_char(character)
            }
            _ if code <= 0xFF => write!(out, "\\x{code:02x}"),
            _ if code <= 0xFFFF => write!(out, "\\u{code:04x}"),
            _ => write!(out, "\\U{code:08x}"),
        };
    }
    out
}

/// In triple quotes, with its lines as they are.
pub fn docstring(text: &[u8]) -> String {
    let mut inside = escaped(text, None, "\n\t");
    let possible = || ["\"\"\"", "'''"].into_iter().filter(|quotes| !inside.contains(quotes));
    let Some(quotes) = possible().min_by_key(|quotes| inside.ends_with(&quotes[..1])) else {
        return quote("", text, code_points(text));
    };
    if inside.ends_with(&quotes[..1]) {
        inside.insert(inside.len() - 1, '\\');
    }
    [quotes, &inside, quotes].concat()
}
