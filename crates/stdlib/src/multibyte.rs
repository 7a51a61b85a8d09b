//! `_multibyte`: the characters of the East Asian encodings, from which `codecs` makes its tables.

use encoding_rs::Encoding;
use vm_runtime::{Bytes, NativeModule, Ref, methods};

pub static MODULE: NativeModule = NativeModule {
    name: "_multibyte",
    doc: "The East Asian encodings, as the Encoding Standard has them.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

const LONGEST_CODE: usize = 4;

struct Functions;

#[methods(FUNCTIONS for "_multibyte")]
impl Functions {
    /// The character that some bytes stand for, or None.
    fn character(label: &str, code: &Ref<Bytes>) -> Option<String> {
        let encoding = Encoding::for_label(label.as_bytes()).filter(|_| code.len() <= LONGEST_CODE)?;
        encoding.decode_without_bom_handling_and_without_replacement(code).map(Into::into)
    }
}
