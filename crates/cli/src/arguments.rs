//! What the command line asks for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use vm::View;

pub enum Task {
    Run(Box<Run>),
    Check(Vec<PathBuf>),
    Compile {
        source: PathBuf,
        output: PathBuf,
    },
    Show(PathBuf, View),
    /// Print the version of the language, and if asked twice that of the interpreter.
    Version {
        is_full: bool,
    },
}

#[derive(Default)]
pub enum Script {
    File(PathBuf),
    Command(String),
    Module(String),
    Input,
    /// The prompt, or standard input if that is no terminal.
    #[default]
    None,
}

#[derive(Default)]
pub struct Run {
    pub script: Script,
    pub args: Vec<OsString>,
    /// Whether it is `vm repl`, which takes piped input as if it were typed.
    pub is_repl: bool,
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
const LETTERS: [(&str, &str, &str); 16] = [
    ("i", "", "Go on to the prompt after the script"),
    ("O", "", "Leave out assertions; twice, docstrings too"),
    ("B", "", "Neither read nor write __pycache__"),
    ("u", "", "Write standard output at once, without a buffer"),
    ("E", "", "Ignore the PYTHON* environment variables"),
    ("P", "", "Leave the script's folder out of sys.path"),
    ("I", "EPs", "Isolate the script: -E and -P, and ignore VIRTUAL_ENV"),
    ("S", "", "Leave a virtual environment's packages out of sys.path"),
    ("s", "", "Add no folder of the user's to sys.path, which is always so"),
    ("q", "", "Start the prompt without its banner"),
    ("b", "", "Warn when bytes are taken for text; twice, raise an error"),
    ("x", "", "Skip the first line of the script"),
    ("v", "", "Name each module as it is imported"),
    ("R", "", "Ignore PYTHONHASHSEED"),
    ("d", "", "Set sys.flags.debug"),
    ("V", "", "Print the version of Python"),
];

const COMMANDS: [&str; 6] = ["run", "repl", "check", "compile", "dis", "help"];

const GRANTS: [&str; 5] = ["allow-read", "allow-write", "allow-run", "allow-connect", "allow-listen"];

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).action(ArgAction::SetTrue)
}

fn file(help: &'static str) -> Arg {
    Arg::new("FILE").help(help).required(true).value_parser(value_parser!(PathBuf))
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
        repeated(
            'X',
            "OPTION",
            "Put an option in sys._xoptions: dev, int_max_str_digits=N, pycache_prefix=DIR",
        ),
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

/// These are only for the help, since `split` takes the script and its arguments away.
fn with_script(command: Command) -> Command {
    let leading =
        |name: &'static str, help| Arg::new(name).help(help).value_names([name, "ARGS"]).num_args(1..);
    command.args(run_options()).args([
        leading("CODE", "Run this source").short('c'),
        leading("MODULE", "Run this module as __main__").short('m'),
        leading("FILE", "A file, a folder, an archive, or - for standard input; the rest is in sys.argv"),
    ])
}

/// The command line of `python`, which has no commands.
fn plain_command() -> Command {
    with_script(Command::new("vm"))
        .about("A small, fast Python 3.14 interpreter. With no arguments it starts the prompt.")
        .arg(flag("version", "Print the version").long("version"))
}

fn command() -> Command {
    let run = with_script(Command::new("run").about("Run a program"));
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
    plain_command().args_conflicts_with_subcommands(true).subcommands([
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

/// Divides the words after the command: the interpreter's options, the script, and the script's own arguments.
///
/// Whatever follows the script is its own, however much it looks like an option. `-c` and `-m` may end a group of flags.
fn split(words: &[OsString]) -> (Vec<OsString>, Script, &[OsString]) {
    let (mut options, mut rest) = (Vec::new(), words);
    let file = |path: &OsString| if path == "-" { Script::Input } else { Script::File(path.into()) };
    while let [word, after @ ..] = rest {
        let text = word.to_string_lossy();
        rest = after;
        let takes_next = match text.strip_prefix('-') {
            None | Some("") => return (options, file(word), rest),
            Some("-") if let [path, args @ ..] = rest => return (options, file(path), args),
            Some(long) if let Some(name) = long.strip_prefix('-') => {
                run_options().any(|it| it.get_long() == Some(name) && it.get_action().takes_values())
            }
            Some(group) => match group
                .find(['c', 'm', 'W', 'X'])
                .map(|at| (&group[..at], &group[at..=at], &group[at + 1..]))
            {
                Some((flags, letter @ ("c" | "m"), joined)) if !joined.is_empty() || !rest.is_empty() => {
                    options.extend((!flags.is_empty()).then(|| format!("-{flags}").into()));
                    let (operand, args) = match rest {
                        [operand, args @ ..] if joined.is_empty() => (operand.to_string_lossy().into(), args),
                        _ => (joined.to_owned(), rest),
                    };
                    return (
                        options,
                        if letter == "c" { Script::Command(operand) } else { Script::Module(operand) },
                        args,
                    );
                }
                found => found.is_some_and(|(.., joined)| joined.is_empty()),
            },
        };
        options.push(word.clone());
        options.extend(takes_next.then(|| rest.split_off_first().cloned()).flatten());
    }
    (options, Script::None, rest)
}

fn run(matches: &ArgMatches, script: Script, args: &[OsString], is_repl: bool) -> Task {
    let given = |(letter, implied, _): (&str, &str, _)| {
        [letter, implied].concat().repeat(matches.get_count(letter).into())
    };
    let letters = LETTERS.map(given).concat();
    if letters.contains('V') {
        return Task::Version { is_full: letters.contains("VV") };
    }
    Task::Run(Box::new(Run {
        timeout: matches.get_one("timeout").copied(),
        fuel: matches.get_one("fuel").copied(),
        memory: matches.get_one("max-memory").copied(),
        sandbox: sandbox(matches),
        is_repl,
        script,
        args: args.to_vec(),
        letters,
        warning_filters: all(matches, "FILTER"),
        extensions: all(matches, "OPTION"),
        prints_statistics: matches.get_flag("stats"),
    }))
}

/// Exits with a message if the arguments are wrong, or ask only for help or the version.
pub fn parse() -> Task {
    let all_words: Vec<_> = std::env::args_os().collect();
    let (program, words) = all_words.split_at(all_words.len().min(1));
    let called = program.first().and_then(|path| Path::new(path).file_name()?.to_str()).unwrap_or_default();
    let is_python = called.starts_with("python");
    let chosen =
        words.first().and_then(|word| word.to_str()).filter(|word| !is_python && COMMANDS.contains(word));
    if let None | Some("run") = chosen {
        let (head, words) = words.split_at(chosen.iter().len());
        let (options, script, args) = split(words);
        if options.is_empty() && (head.is_empty() || !matches!(script, Script::None)) {
            return Task::Run(Box::new(Run { script, args: args.to_vec(), ..Run::default() }));
        }
        let mut command = if is_python { plain_command() } else { command() };
        let matches = command
            .try_get_matches_from_mut([program, head, &options].concat())
            .unwrap_or_else(|it| it.exit());
        return match matches.subcommand() {
            Some(_) if matches!(script, Script::None) => command
                .error(ErrorKind::MissingRequiredArgument, "`run` needs a FILE, -c CODE or -m MODULE")
                .exit(),
            Some((_, matches)) => run(matches, script, args, false),
            None if matches.get_flag("version") && is_python => Task::Version { is_full: false },
            None if matches.get_flag("version") => std::process::exit(
                crate::output::print(concat!("vm ", env!("CARGO_PKG_VERSION"), " (Python 3.14)\n")).into(),
            ),
            None => run(&matches, script, args, false),
        };
    }
    let matches = command().get_matches();
    let (name, matches) = matches.subcommand().unwrap_or(("", &matches));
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
        _ => run(matches, Script::None, &[], true),
    }
}
