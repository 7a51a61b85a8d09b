#[path = "src/character_names/pack.rs"]
mod character_names;

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("character_names.rs"),
        character_names::tables()?,
    )?;
    lalrpop::Configuration::new().use_cargo_dir_conventions().emit_rerun_directives(true).process()
}
