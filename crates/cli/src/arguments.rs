//! What the command line asks for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use vm::View;

pub enum Task {
    Run(Box<Run>),
    Check(Vec<PathBuf>),
    Compile { source: PathBuf, output: PathBuf },
    Show(PathBuf, View),
}

pub enum Script {
    File(PathBuf),
    Command(String),
    Module(String),
    Input,
    /// Only the prompt.
    None,
}

pub struct Run {
    pub script: Script,
    pub args: Vec<OsString>,
    pub then_prompt: bool,
    /// The letters of those of `python`'s flags that were given or are implied.
    pub letters: String,
    pub warning_filters: Vec<String>,
    pub extensions: Vec<String>,
    pub prints_statistics: bool,
    pub timeout: Option<Duration>,
    pub fuel: Option<u64>,
    pub memory: Option<usize>,
    pub sandbox: Option<Sandbox>,
}

/// What a script in the sandbox is granted.
pub struct Sandbox {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub programs: Vec<PathBuf>,
    pub remote: Vec<(String, u16)>,
    pub local: Vec<(String, u16)>,
}

/// Those of `python`'s flags that take no value: the letter, the letters that it implies, and the help.
const LETTERS: [(&str, &str, &str); 9] = [
    ("i", "", "Go on to the prompt after the script"),
    ("B", "", "Neither read nor write __pycache__"),
    ("u", "", "Write standard output at once, without a buffer"),
    ("E", "", "Ignore the PYTHON* environment variables"),
    ("P", "", "Leave the script's folder out of sys.path"),
    ("I", "EPs", "Isolate the script: -E and -P"),
    ("q", "", "Start the prompt without its banner"),
    ("s", "", "Add no folder of the user's to sys.path, which is always so"),
    ("S", "", "Add no site-packages to sys.path, which is always so"),
];

const GRANTS: [&str; 5] = ["allow-read", "allow-write", "allow-run", "allow-connect", "allow-listen"];

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).action(ArgAction::SetTrue)
}

fn file(help: &'static str) -> Arg {
    Arg::new("FILE").help(help).required(true).value_parser(value_parser!(PathBuf))
}

/// An argument that takes all the words after it too, which are the script's.
fn leading(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).value_names([name, "ARGS"]).num_args(1..).value_parser(value_parser!(OsString))
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn paths(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    option(name, value, help).action(ArgAction::Append).value_parser(value_parser!(PathBuf))
}

fn endpoints(name: &'static str, help: &'static str) -> Arg {
    option(name, "HOST:PORT", help).action(ArgAction::Append).value_parser(endpoint)
}

fn endpoint(text: &str) -> Result<(String, u16), &'static str> {
    let parts = text.rsplit_once(':').filter(|(host, _)| !host.is_empty());
    let endpoint = parts.and_then(|(host, port)| Some((host.to_owned(), port.parse().ok()?)));
    endpoint.ok_or("expected a host and a port, such as localhost:8000")
}

fn repeated(letter: char, value: &'static str, help: &'static str) -> Arg {
    Arg::new(value).short(letter).help(help).action(ArgAction::Append)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|it| !it.is_zero()).ok_or("expected a number of seconds above zero, such as 2.5")
}

/// Each unit is 1,024 of the one before.
fn size(text: &str) -> Result<usize, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text).ok();
    size.and_then(|size| size.try_into().ok()).filter(|&size| size > 0).ok_or("expected a size, such as 64MB")
}

fn run_options() -> impl Iterator<Item = Arg> {
    let letters = LETTERS
        .map(|(letter, _, help)| flag(letter, help).short(letter.chars().next()).action(ArgAction::Count));
    letters.into_iter().chain([
        repeated('W', "FILTER", "Filter warnings, by action:message:category:module:line"),
        repeated('X', "OPTION", "Put an option in sys._xoptions"),
        flag("stats", "Print live objects, interned strings and collections to stderr at the end")
            .long("stats"),
        option("timeout", "SECONDS", "Stop the script after this long").value_parser(seconds),
        option("max-memory", "SIZE", "Stop the script if it needs more memory than this, such as 64MB")
            .value_parser(size),
        option("fuel", "N", "Stop the script after about this many calls and turns of loops")
            .value_parser(value_parser!(u64)),
        flag("sandbox", "Give the script no files and no environment, and 256MB of memory").long("sandbox"),
        paths("allow-read", "DIR", "Use the sandbox, and let the script read under this folder"),
        paths("allow-write", "DIR", "Use the sandbox, and let the script read and write under this folder"),
        paths("allow-run", "PROGRAM", "Use the sandbox, and let the script start this program"),
        endpoints("allow-connect", "Use the sandbox, and let the script connect to this port"),
        endpoints("allow-listen", "Use the sandbox, and let the script accept connections at this port"),
    ])
}

fn with_script(command: Command) -> Command {
    let file =
        leading("FILE", "A source file or a compiled one, or - for standard input; the rest is in sys.argv");
    command
        .args(run_options())
        .arg(leading("CODE", "Run this source").short('c').allow_hyphen_values(true))
        .arg(leading("MODULE", "Run this module as __main__").short('m').allow_hyphen_values(true))
        .arg(file.trailing_var_arg(true))
}

fn command() -> Command {
    let run = with_script(Command::new("run").about("Run a program"))
        .mut_arg("FILE", |file| file.required_unless_present_any(["CODE", "MODULE"]));
    let dis =
        Command::new("dis").about("Show a program's bytecode, or another stage of compiling it").args([
            file("A source file or a compiled one"),
            flag("source", "Show each source line above its instructions").short('s').long("source"),
            flag("registers", "Show the register code that is executed").long("registers").group("stage"),
            flag("tokens", "Show the tokens").long("tokens").group("stage"),
            flag("ast", "Show the syntax tree").long("ast").group("stage"),
        ]);
    let output = Arg::new("OUTPUT")
        .short('o')
        .long("output")
        .help("Where to write it [default: FILE with the ending .vmc]");
    let compile = Command::new("compile")
        .about("Write a compiled file")
        .args([file("A source file"), output.value_parser(value_parser!(PathBuf))]);
    with_script(Command::new("vm"))
        .version(concat!(env!("CARGO_PKG_VERSION"), " (Python 3.14)"))
        .about("A small, fast Python 3.14 interpreter. With no arguments it starts the prompt.")
        .args_conflicts_with_subcommands(true)
        .subcommands([
            run,
            Command::new("repl").about("Start the prompt").args(run_options()),
            Command::new("check")
                .about("Check syntax without running anything")
                .arg(file("Source files").num_args(1..)),
            compile,
            dis,
        ])
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}

fn sandbox(matches: &ArgMatches) -> Option<Sandbox> {
    let [readable, writable, programs, remote, local] = GRANTS;
    (matches.get_flag("sandbox") || GRANTS.iter().any(|name| matches.contains_id(name))).then(|| Sandbox {
        readable: all(matches, readable),
        writable: all(matches, writable),
        programs: all(matches, programs),
        remote: all(matches, remote),
        local: all(matches, local),
    })
}

fn run(matches: &ArgMatches) -> Run {
    let given =
        |name| Some((name, matches.try_get_many::<OsString>(name).ok()??.cloned().collect::<Vec<_>>()));
    let (kind, words) = ["CODE", "MODULE", "FILE"].into_iter().find_map(given).unwrap_or_default();
    let mut words = words.into_iter();
    let script = match words.next() {
        None => Script::None,
        Some(code) if kind == "CODE" => Script::Command(code.to_string_lossy().into()),
        Some(module) if kind == "MODULE" => Script::Module(module.to_string_lossy().into()),
        Some(dash) if dash == "-" => Script::Input,
        Some(path) => Script::File(path.into()),
    };
    let given = |(letter, implied, _): (&str, &str, _)| {
        [letter, implied].concat().repeat(matches.get_count(letter).into())
    };
    let letters = LETTERS.map(given).concat();
    Run {
        timeout: matches.get_one("timeout").copied(),
        fuel: matches.get_one("fuel").copied(),
        memory: matches.get_one("max-memory").copied(),
        sandbox: sandbox(matches),
        then_prompt: letters.contains('i') || matches!(script, Script::None),
        script,
        args: words.collect(),
        letters,
        warning_filters: all(matches, "FILTER"),
        extensions: all(matches, "OPTION"),
        prints_statistics: matches.get_flag("stats"),
    }
}

/// Exits with a message if the arguments are wrong, or ask only for help or the version.
pub fn parse() -> Task {
    let matches = command().get_matches();
    let Some((name, matches)) = matches.subcommand() else { return Task::Run(run(&matches).into()) };
    let path = |name| matches.get_one::<PathBuf>(name).cloned();
    match name {
        "check" => Task::Check(all(matches, "FILE")),
        "compile" => {
            let source = path("FILE").unwrap_or_default();
            Task::Compile { output: path("OUTPUT").unwrap_or_else(|| source.with_extension("vmc")), source }
        }
        "dis" => {
            let source = matches.get_flag("source");
            let stages =
                [("tokens", View::Tokens), ("ast", View::Tree), ("registers", View::Registers { source })];
            let chosen = stages.into_iter().find(|(flag, _)| matches.get_flag(flag));
            Task::Show(
                path("FILE").unwrap_or_default(),
                chosen.map_or(View::Bytecode { source }, |(_, view)| view),
            )
        }
        _ => Task::Run(run(matches).into()),
    }
}
