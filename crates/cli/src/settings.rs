//! The interpreter's options, from its flags, its variables and the virtual environment that it is in.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use vm::Options;

use crate::arguments::Run;

/// The variables that stand for a flag. A number gives the flag so many times.
const FLAG_VARIABLES: [(&str, &str); 7] = [
    ("PYTHONDONTWRITEBYTECODE", "B"),
    ("PYTHONINSPECT", "i"),
    ("PYTHONNOUSERSITE", "s"),
    ("PYTHONOPTIMIZE", "O"),
    ("PYTHONSAFEPATH", "P"),
    ("PYTHONUNBUFFERED", "u"),
    ("PYTHONVERBOSE", "v"),
];

/// The variables that stand for an option of `-X`.
const EXTENSION_VARIABLES: [(&str, &str); 3] = [
    ("PYTHONDEVMODE", "dev"),
    ("PYTHONINTMAXSTRDIGITS", "int_max_str_digits"),
    ("PYTHONPYCACHEPREFIX", "pycache_prefix"),
];

/// A variable such as `PYTHONPATH`, unless it is empty or the script is kept from the environment.
pub fn variable(run: &Run, name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty() && run.sandbox.is_none() && !run.letters.contains('E'))
}

fn text(run: &Run, name: &str) -> Option<String> {
    variable(run, name).map(|value| value.to_string_lossy().into())
}

/// Fails with a message if a variable has a value that it cannot have.
pub fn options(run: &Run) -> Result<Options, &'static str> {
    let mut options = Options::default();
    options.letters.clone_from(&run.letters);
    for (name, letter) in FLAG_VARIABLES {
        let times = text(run, name).map_or(0, |value| value.parse::<u8>().unwrap_or(1));
        options.letters +=
            &letter.repeat(usize::from(times).saturating_sub(run.letters.matches(letter).count()));
    }
    let implied = EXTENSION_VARIABLES
        .iter()
        .filter_map(|(name, option)| Some(format!("{option}={}", text(run, name)?)));
    options.extensions = implied.chain(run.extensions.iter().cloned()).collect();
    options.warning_filters = warning_filters(run, options.extension("dev").is_some());
    if let Some(seed) =
        text(run, "PYTHONHASHSEED").filter(|seed| seed != "random" && !run.letters.contains('R'))
    {
        let complaint = "PYTHONHASHSEED must be \"random\" or an integer in range [0; 4294967295]";
        options.hash_seed = Some(seed.parse().map_err(|_| complaint)?);
    }
    let streams = text(run, "PYTHONIOENCODING").unwrap_or_default();
    let (encoding, errors) = streams.split_once(':').unwrap_or((&streams, ""));
    let given = |part: &str| (!part.is_empty()).then(|| part.to_owned());
    options.stream_encoding = given(encoding);
    options.stream_errors =
        given(errors).or_else(|| encoding.is_empty().then(|| "surrogateescape".to_owned()));
    options.edits_lines = std::io::IsTerminal::is_terminal(&std::io::stdin());
    if run.sandbox.is_none() {
        options.command_line = env::args_os().collect();
        locate(run, &mut options);
    }
    Ok(options)
}

/// Later ones take precedence.
fn warning_filters(run: &Run, is_for_development: bool) -> Vec<String> {
    let listed = text(run, "PYTHONWARNINGS").unwrap_or_default();
    let for_bytes = match run.letters.matches('b').count() {
        0 => None,
        1 => Some("default::BytesWarning"),
        _ => Some("error::BytesWarning"),
    };
    let given =
        listed.split_terminator(',').map(str::trim).chain(run.warning_filters.iter().map(String::as_str));
    is_for_development
        .then_some("default")
        .into_iter()
        .chain(given)
        .chain(for_bytes)
        .map(str::to_owned)
        .collect()
}

/// Works out what this program is called, and which environment that puts it in.
fn locate(run: &Run, options: &mut Options) {
    let real = env::current_exe().unwrap_or_default();
    // Under its own name it is in no environment's folder, so an ordinary start looks at no file.
    let called = options.command_line.first().map(Path::new).filter(|path| !path.ends_with("vm"));
    let link = called.and_then(find_program);
    let is_environment = |folder: &PathBuf| folder.join("pyvenv.cfg").is_file();
    let around = link
        .iter()
        .flat_map(|link| link.ancestors().skip(1).take(2))
        .map(Path::to_owned)
        .find(is_environment);
    let activated = || env::var_os("VIRTUAL_ENV").filter(|_| !run.letters.contains('I'));
    options.environment = around.or_else(|| absolute(activated()?.as_ref()).filter(is_environment));
    options.executable = link.unwrap_or_else(|| real.clone()).into();
    options.base_executable = real.into();
}

/// Without `.` and `..`, but with its links as they are.
fn absolute(path: &Path) -> Option<PathBuf> {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).ok()?.components() {
        if part == std::path::Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
    }
    Some(whole)
}

/// The file that a shell would run for this name.
fn find_program(name: &Path) -> Option<PathBuf> {
    if name.components().count() > 1 {
        return absolute(name).filter(|path| path.is_file());
    }
    absolute(
        &env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())?,
    )
}
