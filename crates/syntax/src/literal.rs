//! The values of number and string tokens.

use crate::ast::Literal;
use crate::lexer::Prefix;
use crate::{Error, Result, Span, reject};

/// Turning decimal digits into an integer takes more than linear time.
pub(crate) const MAX_DECIMAL_DIGITS: usize = 4300;

pub(crate) fn is_printable(character: char) -> bool {
    // Rust's debug form escapes the same categories, and also quotes and combining marks.
    character.is_ascii_graphic()
        || character.escape_debug().len() == 1
        || unicode_ident::is_xid_continue(character)
}

pub(crate) fn number(text: &str, span: Span) -> Result<Literal> {
    if let (Ok(small), false) = (text.parse(), text.starts_with('0')) {
        return Ok(Literal::Int(small));
    }
    let (written, text) = (text, text.replace('_', "").to_ascii_lowercase());
    let float = |text: &str| text.parse().map_err(|_| Error::new(span, "invalid decimal literal"));
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if text.ends_with('j') => return float(&text[..text.len() - 1]).map(Literal::Imaginary),
        _ if text.contains(['.', 'e']) => return float(&text).map(Literal::Float),
        _ if text.starts_with('0') && text.contains(|digit| digit != '0') => {
            let zeros = written.len() - written.trim_start_matches(['0', '_']).len();
            reject!(
                Span { end: span.start + zeros as u32, ..span },
                "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers"
            )
        }
        _ => (10, &*text),
    };
    match i64::from_str_radix(digits, radix.into()) {
        Ok(small) => Ok(Literal::Int(small)),
        Err(_) if radix == 10 && digits.len() > MAX_DECIMAL_DIGITS => reject!(
            span,
            "Exceeds the limit ({MAX_DECIMAL_DIGITS} digits) for integer string conversion: value has {} digits; \
             use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer \
             literals to avoid decimal conversion limits.",
            digits.len()
        ),
        Err(_) => Ok(Literal::BigInt { radix, digits: digits.into() }),
    }
}

/// The part of a string token between its quotes, and how many of those are on each side.
fn unquote(token: &str) -> (&str, usize) {
    let quoted = token.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let quotes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") { 3 } else { 1 };
    (&quoted[quotes..quoted.len() - quotes], quotes)
}

/// Resolves the escapes in a string's text, and an f-string's doubled braces.
pub(crate) fn unescape(
    source: &str,
    prefix: Prefix,
    span: Span,
    warnings: &mut Vec<Error>,
) -> Result<Vec<u8>> {
    let has_fields = prefix.formatted || prefix.template;
    let (text, quotes) = if has_fields { (span.of(source), 0) } else { unquote(span.of(source)) };
    let text_start = span.end as usize - quotes - text.len();
    if prefix.bytes && !text.is_ascii() {
        reject!(span, "bytes can only contain ASCII literal characters");
    }

    let is_special =
        |byte: u8| if byte == b'\\' { !prefix.raw } else { has_fields && matches!(byte, b'{' | b'}') };
    let mut value = Vec::with_capacity(text.len());
    let mut doubt = None;
    let mut at = 0;
    while let Some(plain) = text[at..].bytes().position(is_special) {
        value.extend_from_slice(&text.as_bytes()[at..at + plain]);
        at += plain;
        let rest = &text[at..];
        if !rest.starts_with('\\') {
            value.push(rest.as_bytes()[0]);
            at = text.len().min(at + 2);
            continue;
        }
        let (len, meaning) = escape(rest, prefix.bytes);
        match meaning {
            Escape::Nothing => {}
            Escape::Code(code) => {
                if code > 0xFF && rest.as_bytes()[1].is_ascii_digit() {
                    doubt.get_or_insert((at, &rest[..len], "octal escape"));
                }
                if prefix.bytes { value.push(code as u8) } else { push_code_point(&mut value, code) }
            }
            Escape::Unknown => {
                // Its second character may be the brace that ends an f-string's text.
                let sequence = source[text_start + at..].get(..2);
                doubt = doubt.or(sequence.map(|sequence| (at, sequence, "escape")));
                value.push(b'\\');
            }
            Escape::Malformed(_) if prefix.bytes => {
                reject!(span, "(value error) invalid \\x escape at position {at}")
            }
            Escape::Malformed(reason) => reject!(
                span,
                "(unicode error) 'unicodeescape' codec can't decode bytes in position {at}-{}: {reason}",
                at + len - 1
            ),
        }
        at += len;
    }
    value.extend_from_slice(&text.as_bytes()[at..]);
    warnings.extend(doubt.map(|(at, sequence, kind)| {

let span = Span::new(text_start + at, text_start + at + 2);
        let advice = format!("Did you mean \"\\{sequence}\"? A raw string is also an option.");
        Error::new(span, format!("\"{sequence}\" is an invalid {kind} sequence. Such sequences will not work in the future. {advice}"))
    }));
    Ok(value)
}

enum Escape {
    Nothing,
    Code(u32),
    /// The backslash stands for itself.
    Unknown,
    Malformed(&'static str),
}

/// The length and meaning of the escape that `text` starts with.
fn escape(text: &str, in_bytes: bool) -> (usize, Escape) {
    let digits = |from: usize, most: usize, radix: u32| {
        let len = text[from..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        (from + len, u32::from_str_radix(&text[from..from + len], radix).unwrap_or(0))
    };
    let hexadecimal = |count: usize, truncated| match digits(2, count, 16) {
        (end, _) if end < 2 + count => (end, Escape::Malformed(truncated)),
        (end, 0x11_0000..) => (end, Escape::Malformed("illegal Unicode character")),
        (end, code) => (end, Escape::Code(code)),
    };
    match text.as_bytes().get(1) {
        Some(b'\n') => (2, Escape::Nothing),
        Some(b'0'..=b'7') => {
            let (end, code) = digits(1, 3, 8);
            (end, Escape::Code(code))
        }
        Some(b'x') => hexadecimal(2, "truncated \\xXX escape"),
        Some(b'u') if !in_bytes => hexadecimal(4, "truncated \\uXXXX escape"),
        Some(b'U') if !in_bytes => hexadecimal(8, "truncated \\UXXXXXXXX escape"),
        Some(b'N') if !in_bytes => match text[2..].strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((name, _)) if !name.is_empty() => {
                let found =
                    crate::character_names::character(name).map(|character| Escape::Code(character.into()));
                (name.len() + 4, found.unwrap_or(Escape::Malformed("unknown Unicode character name")))
            }
            _ => (
                if text[2..].starts_with('{') { text.len() } else { 2 },
                Escape::Malformed("malformed \\N character escape"),
            ),
        },
        letter => match b"\\'\"abfnrtv".iter().position(|known| Some(known) == letter) {
            Some(index) => (2, Escape::Code(b"\\'\"\x07\x08\x0C\n\r\t\x0B"[index].into())),
            None => (1, Escape::Unknown),
        },
    }
}

fn push_code_point(value: &mut Vec<u8>, code: u32) {
    match char::from_u32(code) {
        Some(character) => value.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => value.extend([0xED, 0x80 | (code >> 6) as u8 & 0x3F, 0x80 | code as u8 & 0x3F]),
    }
}
