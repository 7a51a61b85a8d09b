//! Compiles every module under `python/` to bytecode, and lists them for embedding.

mod dictionary;

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use vm_bytecode::{Code, Constant, Encode, Position};
use vm_compiler::{Options, source::Lines};
use zlib_rs::{Deflate, DeflateError, DeflateFlush, Status};

/// A module's name, and whether it is a package.
type Heading = (String, bool);

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=python");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let mut modules = Vec::new();
    freeze(Path::new("python"), "", &mut modules)?;
    let (headings, encoded): (Vec<_>, Vec<_>) = modules.into_iter().unzip();
    let (dictionary, mut rows) = (dictionary::train(&encoded), String::new());
    fs::write(out.join("dictionary"), &dictionary)?;
    for ((name, is_package), encoded) in headings.iter().zip(&encoded) {
        let target = out.join(format!("{name}.code"));
        fs::write(&target, deflate(encoded, &dictionary)?)?;
        writeln!(
            rows,
            "FrozenModule {{ name: {name:?}, is_package: {is_package}, packed: include_bytes!({target:?}), unpack: inflate }},"
        )?;
    }
    Ok(fs::write(out.join("frozen.rs"), format!("&[{rows}]"))?)
}

/// Drops the columns, which are of no use without the source.
fn condensed(code: &Code) -> Code {
    let mut code = code.clone();
    code.positions.iter_mut().for_each(|position| *position = Position::of_line(position.line));
    for constant in &mut code.constants {
        if let Constant::Code(inner) = constant {
            *inner = condensed(inner).into();
        }
    }
    code
}

/// The length, and then a raw deflate stream.
fn deflate(encoded: &[u8], dictionary: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let (mut stream, mut room) =
        (Deflate::new(9, false, 15), vec![0; zlib_rs::compress_bound(encoded.len())]);
    stream.set_dictionary(dictionary).map_err(DeflateError::as_str)?;
    if stream.compress(encoded, &mut room, DeflateFlush::Finish) != Ok(Status::StreamEnd) {
        return Err("a module could not be compressed".into());
    }
    Ok([&u32::try_from(encoded.len())?.to_le_bytes(), &room[..stream.total_out() as usize]].concat())
}

fn freeze(folder: &Path, package: &str, modules: &mut Vec<(Heading, Vec<u8>)>) -> Result<(), Box<dyn Error>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_package = stem == "__init__";
        let name =
            if is_package { package.trim_end_matches('.').to_owned() } else { format!("{package}{stem}") };
        if path.is_dir() {
            freeze(&path, &format!("{name}."), modules)?;
        } else if path.extension().is_some_and(|extension| extension == "py") {
            let source = fs::read_to_string(&path)?.replace("\r\n", "\n");
            let compiled =
                vm_compiler::compile(&source, Options { keep_annotations: false, ..Options::default() })
                    .map_err(|error| {
                        format!(
                            "{}:{}: {}",
                            path.display(),
                            Lines::new(&source).locate(error.span.start).0,
                            error.message
                        )
                    })?;
            modules.push(((name, is_package), condensed(&compiled.code).deferring().to_bytes()));
        }
    }
    Ok(())
}
