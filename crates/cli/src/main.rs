//! The `vm` command.

mod arguments;
mod output;
mod repl;
mod settings;

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use corosensei::stack::DefaultStack;
use vm::{Builder, Error, Interpreter, Limits, Program};

use arguments::{Run, Sandbox, Script, Task};
use output::{UNUSABLE, complain, status};

/// Scripts run on a stack of their own, so it is this big whatever the system's default. A thread would start later.
const STACK_SIZE: usize = 16 << 20;
/// Kept back for the frames between two checks of the budget.
const STACK_MARGIN: usize = 1 << 20;

fn limits() -> Limits {
    Limits { memory: None, native_stack: STACK_SIZE - STACK_MARGIN, ..Limits::default() }
}

fn build(builder: Builder, is_coloured: bool) -> Result<Interpreter, Error> {
    let mut interpreter = builder.inherit_streams().build()?;
    if is_coloured {
        interpreter.use_colour()?;
    }
    Ok(interpreter)
}

/// An interpreter that only compiles.
fn compiler() -> Result<Interpreter, Error> {
    build(Interpreter::builder().limits(limits()), output::wants_colour(&io::stderr(), None))
}

/// What the script may see of the world.
fn grants(run: &Run, letters: &str) -> Builder {
    let mut builder = Interpreter::builder();
    if let Some(Sandbox { readable, writable, programs, remote, local }) = &run.sandbox {
        builder = readable.iter().fold(builder.allow_clock().allow_entropy(), Builder::allow_read);
        builder = writable.iter().fold(builder, Builder::allow_write);
        builder = programs.iter().fold(builder, Builder::allow_program);
        builder = remote.iter().fold(builder, |builder, (host, port)| builder.allow_connect(host, *port));
        return local.iter().fold(builder, |builder, (host, port)| builder.allow_listen(host, *port));
    }
    let folders = settings::variable(run, "PYTHONPATH");
    // SAFETY: this program only runs scripts, and starts no thread.
    #[allow(unsafe_code)]
    let claim = unsafe { vm::host::ProcessClaim::new() };
    builder =
        folders.iter().flat_map(std::env::split_paths).fold(builder.own_process(claim), Builder::import_from);
    if letters.contains('B') { builder } else { builder.cache_imports() }
}

/// glibc gives freed memory back to the system until it has seen a large block freed. A script that makes and drops a
/// table of some megabytes would spend up to half its time faulting the same pages in again.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

fn run(run: &Run) -> Result<u8, Error> {
    keep_freed_memory();
    let options = match settings::options(run) {
        Ok(options) => options,
        Err(complaint) => {
            complain(format_args!("vm: {complaint}"));
            return Ok(output::FAILED);
        }
    };
    let letters = options.letters.clone();
    let is_alone = matches!(run.script, Script::None);
    // `PYTHONINSPECT` asks for the prompt only where someone can type.
    let then_prompt = run.is_repl
        || run.letters.contains('i')
        || (is_alone || letters.contains('i')) && io::stdin().is_terminal();
    let mut source = Vec::new();
    let program = match &run.script {
        Script::File(path) => Program::File(path),
        Script::Command(code) => Program::Command(code),
        Script::Module(name) => Program::Module(name),
        Script::None if then_prompt => Program::Interactive,
        Script::Input | Script::None => {
            io::stdin()
                .read_to_end(&mut source)
                .map_err(|cause| Error::Unreadable { path: "<stdin>".into(), cause })?;
            Program::Input(&source)
        }
    };
    let memory = run.memory.or(Limits::default().memory.filter(|_| run.sandbox.is_some()));
    let limits = Limits { time: run.timeout, fuel: run.fuel, memory, ..limits() };
    let mut builder = grants(run, &letters).options(options).limits(limits.clone());
    if !letters.contains('u') {
        builder = builder.buffer_output();
    }
    let input = then_prompt.then(|| builder.share_input());
    let colours = settings::variable(run, "PYTHON_COLORS");
    let (mut interpreter, started) =
        (build(builder, output::wants_colour(&io::stderr(), colours.as_deref()))?, Instant::now());
    #[cfg(target_os = "linux")]
    interpreter.receive_signals();
    // Without the handler, Ctrl-C still ends the program.
    #[cfg(not(target_os = "linux"))]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, interpreter.interrupt().keyboard_flag());

    // A failure is reported before finalizers print anything, which they do when the interpreter is closed.
    let outcome = interpreter.run(program, &run.args).map(|()| 0);
    let was_interrupted = !then_prompt && outcome.as_ref().is_err_and(output::is_interruption);
    let mut status = status(outcome);
    if let Some(input) = input {
        let manner = repl::Manner {
            greets: is_alone && !run.letters.contains('q'),
            always_prompts: !run.is_repl,
            is_coloured: output::wants_colour(&io::stdout(), colours.as_deref()),
            startup: settings::variable(run, "PYTHONSTARTUP").filter(|_| is_alone),
        };
        status = repl::run(&mut interpreter, &input, &manner);
    } else {
        // The finalizers have what the script has left.
        let time = limits.time.map(|time| time.saturating_sub(started.elapsed()));
        let fuel = limits.fuel.map(|fuel| fuel.saturating_sub(interpreter.fuel_used()));
        interpreter.set_limits(&Limits { time, fuel, ..limits });
    }
    if run.prints_statistics {
        complain(interpreter.statistics().trim_end());
    }
    interpreter.close_to_exit()?;
    if was_interrupted {
        output::die_of_interruption();
    }
    Ok(status)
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
        Task::Version { is_full: false } => Ok(output::print("Python 3.14.0\n")),
        Task::Version { .. } => {
            Ok(output::print(concat!("Python 3.14.0 (vm ", env!("CARGO_PKG_VERSION"), ")\n")))
        }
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
