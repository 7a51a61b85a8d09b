//! `_json`: reading and writing JSON.

mod decode;
mod encode;

use vm_runtime::NativeModule;

pub static MODULE: NativeModule = NativeModule {
    name: "_json",
    doc: "The native parts of json.",
    functions: &[&decode::FUNCTIONS, &encode::FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// How many leading bytes stand for themselves in a string: not a quote or a backslash, not below `lowest`,
/// and, if it `is_ascii_only`, not above `~`.
#[inline(always)]
fn plain_len(bytes: &[u8], lowest: u8, is_ascii_only: bool) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().map(|word| u64::from_le_bytes(*word)).enumerate() {
        // A borrow or a carry can mark a byte wrongly, but only after one that is rightly marked.
        let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let above = if is_ascii_only { word.wrapping_add(ONES) | word } else { 0 };
        let marks = (below(word, lowest) | equal(b'"') | equal(b'\\') | above) & ONES << 7;
        if marks != 0 {
            return index * 8 + marks.trailing_zeros() as usize / 8;
        }
    }
    let is_plain =
        |&&byte: &&u8| byte >= lowest && byte != b'"' && byte != b'\\' && !(is_ascii_only && byte > b'~');
    words.len() * 8 + tail.iter().take_while(is_plain).count()
}
