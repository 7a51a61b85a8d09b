//! The `vm` command.

mod arguments;
mod output;
mod repl;

use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use corosensei::stack::DefaultStack;
use vm::host::Host;
use vm::{Builder, Error, Interpreter, Limits, Program, System};

use arguments::{Run, Script, Task};
use output::{UNUSABLE, complain, status};

/// Scripts run on a stack of their own, so it is this big whatever the system's default. A thread would start later.
const STACK_SIZE: usize = 16 << 20;
/// Kept back for the frames between two checks of the budget.
const STACK_MARGIN: usize = 1 << 20;

fn limits() -> Limits {
    Limits { memory: None, native_stack: STACK_SIZE - STACK_MARGIN, ..Limits::default() }
}

fn build(builder: Builder) -> Result<Interpreter, Error> {
    let mut interpreter = builder.inherit_streams().buffer_output().build()?;
    if output::wants_colour(&io::stderr()) {
        interpreter.use_colour()?;
    }
    Ok(interpreter)
}

/// An interpreter that only compiles.
fn compiler() -> Result<Interpreter, Error> {
    build(Interpreter::builder().limits(limits()))
}

/// What the script may see of the world.
fn grants(run: &Run) -> Builder {
    let builder = Interpreter::builder();
    if let Some([readable, writable]) = &run.sandbox {
        let builder = readable.iter().fold(builder.allow_clock().allow_entropy(), Builder::allow_read);
        return writable.iter().fold(builder, Builder::allow_write);
    }
    let is_set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let builder = is_set("PYTHONPATH")
        .iter()
        .flat_map(std::env::split_paths)
        .fold(builder.allow_everything(), Builder::import_from);
    if run.caches_imports && is_set("PYTHONDONTWRITEBYTECODE").is_none() {
        builder.cache_imports()
    } else {
        builder
    }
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
    let mut builder = grants(run).limits(limits.clone());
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
        status = repl::run(&mut interpreter, &input, matches!(run.script, Script::None));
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
        System::default().replace_file(output, &contents)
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
    ExitCode::from(match DefaultStack::new(STACK_SIZE) {
        Ok(stack) => corosensei::on_stack(stack, || status(perform(&task))),
        Err(cause) => {
            complain(format_args!("vm: can't start: {cause}"));
            UNUSABLE
        }
    })
}
