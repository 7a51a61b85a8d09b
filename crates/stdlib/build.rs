//! Compiles every module under `python/` to bytecode, and lists them for embedding.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use vm_bytecode::{Code, Constant, Encode, Position};
use vm_compiler::{Options, source::Lines};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=python");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let mut rows = String::new();
    freeze(Path::new("python"), "", &out, &mut rows)?;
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
fn deflate(encoded: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut room = vec![0; zlib_rs::compress_bound(encoded.len())];
    let config = zlib_rs::DeflateConfig { window_bits: -15, ..zlib_rs::DeflateConfig::best_compression() };
    let (stream, _) = zlib_rs::compress_slice(&mut room, encoded, config);
    Ok([&u32::try_from(encoded.len())?.to_le_bytes()[..], stream].concat())
}

fn freeze(folder: &Path, package: &str, out: &Path, rows: &mut String) -> Result<(), Box<dyn Error>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_package = stem == "__init__";
        let name =
            if is_package { package.trim_end_matches('.').to_owned() } else { format!("{package}{stem}") };
        if path.is_dir() {
            freeze(&path, &format!("{name}."), out, rows)?;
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
            let target = out.join(format!("{name}.code"));
            fs::write(&target, deflate(&condensed(&compiled.code).deferring().to_bytes())?)?;
            writeln!(
                rows,
                "FrozenModule {{ name: {name:?}, is_package: {is_package}, packed: include_bytes!({target:?}), unpack: inflate }},"
            )?;
        }
    }
    Ok(())
}
