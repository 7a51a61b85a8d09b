//! The `vm` command.

mod arguments;
mod output;
mod repl;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use corosensei::stack::DefaultStack;
use vm::{Builder, Error, Interpreter, Limits, Options, Program};

use arguments::{Run, Sandbox, Script, Task};
use output::{UNUSABLE, complain, status};

/// Scripts run on a stack of their own, so it is this big whatever the system's default. A thread would start later.
const STACK_SIZE: usize = 16 << 20;
/// Kept back for the frames between two checks of the budget.
const STACK_MARGIN: usize = 1 << 20;

fn limits() -> Limits {
    Limits { memory: None, native_stack: STACK_SIZE - STACK_MARGIN, ..Limits::default() }
}

fn build(builder: Builder) -> Result<Interpreter, Error> {
    let mut interpreter = builder.inherit_streams().build()?;
    if output::wants_colour(&io::stderr()) {
        interpreter.use_colour()?;
    }
    Ok(interpreter)
}

/// An interpreter that only compiles.
fn compiler() -> Result<Interpreter, Error> {
    build(Interpreter::builder().limits(limits()))
}

/// A variable such as `PYTHONPATH`, unless it is empty or the script is kept from the environment.
fn setting(run: &Run, name: &str) -> Option<OsString> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty() && run.sandbox.is_none() && !run.letters.contains('E'))
}

/// What the script may see of the world.
fn grants(run: &Run) -> Builder {
    let mut builder = Interpreter::builder();
    if let Some(Sandbox { readable, writable, programs, remote, local }) = &run.sandbox {
        builder = readable.iter().fold(builder.allow_clock().allow_entropy(), Builder::allow_read);
        builder = writable.iter().fold(builder, Builder::allow_write);
        builder = programs.iter().fold(builder, Builder::allow_program);
        builder = remote.iter().fold(builder, |builder, (host, port)| builder.allow_connect(host, *port));
        return local.iter().fold(builder, |builder, (host, port)| builder.allow_listen(host, *port));
    }
    let folders = setting(run, "PYTHONPATH");
    // SAFETY: this program only runs scripts, and starts no thread.
    #[allow(unsafe_code)]
    let claim = unsafe { vm::host::ProcessClaim::new() };
    builder =
        folders.iter().flat_map(std::env::split_paths).fold(builder.own_process(claim), Builder::import_from);
    let refuses_cache = run.letters.contains('B') || setting(run, "PYTHONDONTWRITEBYTECODE").is_some();
    if refuses_cache { builder } else { builder.cache_imports() }
}

fn options(run: &Run) -> Options {
    let mut options = Options::default();
    options.letters = run.letters.clone() + setting(run, "PYTHONSAFEPATH").map_or("", |_| "P");
    let filters = setting(run, "PYTHONWARNINGS").unwrap_or_default();
    options
        .warning_filters
        .extend(filters.to_string_lossy().split_terminator(',').map(|it| it.trim().to_owned()));
    options.warning_filters.extend_from_slice(&run.warning_filters);
    options.extensions.clone_from(&run.extensions);
    if run.sandbox.is_none() {
        options.executable = std::env::current_exe().unwrap_or_default().into();
        options.command_line = std::env::args_os().collect();
    }
    options
}

fn run(run: &Run) -> Result<u8, Error> {
    let mut source = Vec::new();
    let program = match &run.script {
        Script::File(path) => Program::File(path),
        Script::Command(code) => Program::Command(code),
        Script::Module(name) => Program::Module(name),
        Script::None => Program::Interactive,
        Script::Input => {
            io::stdin()
                .read_to_end(&mut source)
                .map_err(|cause| Error::Unreadable { path: "<stdin>".into(), cause })?;
            Program::Input(&source)
        }
    };
    let memory = run.memory.or(Limits::default().memory.filter(|_| run.sandbox.is_some()));
    let limits = Limits { time: run.timeout, fuel: run.fuel, memory, ..limits() };
    let mut builder = grants(run).options(options(run)).limits(limits.clone());
    if !run.letters.contains('u') && setting(run, "PYTHONUNBUFFERED").is_none() {
        builder = builder.buffer_output();
    }
    let input = run.then_prompt.then(|| builder.share_input());
    let (mut interpreter, started) = (build(builder)?, Instant::now());
    #[cfg(target_os = "linux")]
    interpreter.receive_signals();
    // Without the handler, Ctrl-C still ends the program.
    #[cfg(not(target_os = "linux"))]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, interpreter.interrupt().keyboard_flag());

    // A failure is reported before finalizers print anything, which they do when the interpreter is closed.
    let mut status = status(interpreter.run(program, &run.args).map(|()| 0));
    if let Some(input) = input {
        status = repl::run(
            &mut interpreter,
            &input,
            matches!(run.script, Script::None) && !run.letters.contains('q'),
        );
    } else {
        // The finalizers have what the script has left.
        let time = limits.time.map(|time| time.saturating_sub(started.elapsed()));
        let fuel = limits.fuel.map(|fuel| fuel.saturating_sub(interpreter.fuel_used()));
        interpreter.set_limits(&Limits { time, fuel, ..limits });
    }
    if run.prints_statistics {
        complain(interpreter.statistics().trim_end());
    }
    interpreter.close().map(|()| status)
}

fn compile(source: &Path, output: &Path) -> Result<u8, Error> {
    let contents = compiler()?.compile(source)?;
    let is_source = |path: &Path| {
        path.extension().is_none_or(|it| it != "vmc")
            && path.canonicalize().ok() == source.canonicalize().ok()
    };
    let written = if is_source(output) {
        Err(io::Error::other("it is the source file"))
    } else {
        output::save(output, &contents, source)
    };
    Ok(written.map_or_else(
        |cause| {
            complain(format_args!("vm: can't write '{}': {cause}", output.display()));
            UNUSABLE
        },
        |()| 0,
    ))
}

fn perform(task: &Task) -> Result<u8, Error> {
    match task {
        Task::Run(request) => run(request),
        Task::Compile { source, output } => compile(source, output),
        Task::Show(path, view) => Ok(output::print(&compiler()?.show(path, *view)?)),
        Task::Check(paths) => {
            let mut interpreter = compiler()?;
            Ok(paths.iter().map(|path| status(interpreter.check(path).map(|()| 0))).max().unwrap_or(0))
        }
    }
}

fn main() -> ExitCode {
    let task = arguments::parse();
    output::survive_size_limit();
    ExitCode::from(match DefaultStack::new(STACK_SIZE) {
        Ok(stack) => corosensei::on_stack(stack, || status(perform(&task))),
        Err(cause) => {
            complain(format_args!("vm: can't start: {cause}"));
            UNUSABLE
        }
    })
}
