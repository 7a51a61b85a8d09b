//! The two kinds of file that hold code: compiled programs, and the import cache.
//!
//! `docs/bytecode.md` gives the layout. Every release must go on reading version 1's header, name and source.

use std::sync::LazyLock;

use xxhash_rust::xxh64::xxh64;

use crate::serialize::write_bytes;
use crate::{Code, Defect, Encode, Op, Reader, verify};

/// Starts with a byte that no source file can, and is damaged by any conversion of line endings.
pub const MAGIC: &[u8; 8] = b"\0vmc\r\n\x1A\n";
pub const CACHE_MAGIC: &[u8; 8] = b"\0vmp\r\n\x1A\n";
const VERSION: u32 = 1;
/// To be raised when code is encoded in a new way.
const ENCODING_REVISION: u64 = 2;

/// Differs between builds that would encode or compile differently.
pub fn fingerprint() -> u64 {
    static FINGERPRINT: LazyLock<u64> = LazyLock::new(|| {
        let table: Vec<u8> = Op::TABLE.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        xxh64(&table, xxh64(env!("CARGO_PKG_VERSION").as_bytes(), ENCODING_REVISION))
    });
    *FINGERPRINT
}

/// The fingerprint of the first release. The encoding has only been added to since, so its code still runs.
const FIRST_FINGERPRINT: u64 = 0xA3D1_79A1_014B_B123;

/// Whether code that was stored without its source can be read.
pub fn can_read_code_of(writer: u64) -> bool {
    writer == FIRST_FINGERPRINT || writer == fingerprint()
}

/// Reads and verifies a code object, whose sequences may nest `depth` deep.
pub fn read_code(bytes: &[u8], depth: usize) -> Result<Code, Defect> {
    let mut reader = Reader { rest: bytes, depth };
    let code = Code::read(&mut reader)
        .filter(|_| reader.rest.is_empty())
        .ok_or(Defect("its code is malformed or nested too deeply"))?;
    verify(&code).map(|()| code)
}

/// A compiled program.
pub struct Program<'a> {
    /// The source file's name, for tracebacks.
    pub name: &'a str,
    pub source: &'a str,
    /// The encoded code. `None` if another release wrote it, so that the source must be compiled again.
    pub code: Option<&'a [u8]>,
}

fn seal(magic: &[u8; 8], body: &[u8]) -> Vec<u8> {
    [magic, &VERSION.to_le_bytes()[..], &xxh64(body, 0).to_le_bytes(), body].concat()
}

/// The body of a file, and whether its code is in this build's form.
fn unseal<'a>(magic: &[u8; 8], file: &'a [u8]) -> Result<(&'a [u8], bool), Defect> {
    let split = || {
        let (version, rest) = file.strip_prefix(magic)?.split_first_chunk()?;
        let (checksum, body) = rest.split_first_chunk()?;
        Some((u32::from_le_bytes(*version), u64::from_le_bytes(*checksum), body, body.split_first_chunk()?))
    };
    match split() {
        None => Err(Defect("it is cut short, or is not a compiled file")),
        Some((version, ..)) if version != VERSION => {
            Err(Defect("it is damaged, or was written by a newer release"))
        }
        Some((_, checksum, body, _)) if checksum != xxh64(body, 0) => {
            Err(Defect("it is cut short or altered, as its checksum shows"))
        }
        Some((.., (writer, rest))) => Ok((rest, u64::from_le_bytes(*writer) == fingerprint())),
    }
}

impl<'a> Program<'a> {
    pub fn write(name: &str, source: &str, code: &Code) -> Vec<u8> {
        let mut body = fingerprint().to_le_bytes().to_vec();
        write_bytes(name.as_bytes(), &mut body);
        write_bytes(source.as_bytes(), &mut body);
        code.write(&mut body);
        seal(MAGIC, &body)
    }

    pub fn read(file: &'a [u8]) -> Result<Self, Defect> {
        let (rest, is_current) = unseal(MAGIC, file)?;
        let mut reader = Reader { rest, depth: 0 };
        let mut text = || {
            reader
                .bytes()
                .and_then(|bytes| str::from_utf8(bytes).ok())
                .ok_or(Defect("its source is malformed"))
        };
        Ok(Self { name: text()?, source: text()?, code: is_current.then_some(reader.rest) })
    }
}

/// The contents of the cache file for a module with this source.
pub fn write_cache(source: &[u8], code: &Code) -> Vec<u8> {
    let mut body = [fingerprint(), xxh64(source, 0)].map(u64::to_le_bytes).concat();
    code.deferring().write(&mut body);
    seal(CACHE_MAGIC, &body)
}

/// The encoded code in a cache file, if that is whole, current, and made from this source if one is given.
pub fn read_cache<'a>(source: Option<&[u8]>, file: &'a [u8]) -> Option<&'a [u8]> {
    let (rest, true) = unseal(CACHE_MAGIC, file).ok()? else { return None };
    let (hash, code) = rest.split_first_chunk()?;
    source.is_none_or(|source| *hash == xxh64(source, 0).to_le_bytes()).then_some(code)
}
