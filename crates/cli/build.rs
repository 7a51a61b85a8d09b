//! Links a release binary so that it is small and starts quickly, as far as the linker allows.

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::Command;

/// Whether an empty program links with this argument.
fn linker_accepts(argument: &str) -> Result<bool, Box<dyn Error>> {
    let source = PathBuf::from(env::var("OUT_DIR")?).join("empty.rs");
    std::fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(&source).arg("-o").arg(source.with_extension("")).args(["--target", &env::var("TARGET")?]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    Ok(rustc.arg(format!("-Clink-arg={argument}")).output()?.status.success())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=link");
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if !env::var("TARGET")?.ends_with("-linux-gnu")
        || env::var("DEBUG")? != "false"
        || env::var("PROFILE")? != "release"
        || is_static
    {
        return Ok(());
    }
    let script =
        |name| env::current_dir().map(|here| format!("-T{}", here.join("link").join(name).display()));
    let arguments = [
        // The tables of built-in types hold 30,000 pointers, and relocating them would take a third of a start.
        // A random address would hide nothing from a script, which can ask for `id(int)`.
        "-no-pie".to_owned(),
        // This spares loading libgcc_s, a tenth of a start.
        "-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive".to_owned(),
        script("start_up.ld")?,
        script("no_unwinding.ld")?,
    ];
    for argument in arguments {
        if linker_accepts(&argument)? {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}
