//! The `vm` command.

mod arguments;
mod output;
mod repl;

use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

use vm::host::Host;
use vm::{Error, Interpreter, Limits, Program, System};

use arguments::{Run, Script, Task};
use output::{UNUSABLE, complain, status};

/// Scripts run on a thread of their own, so the stack is this big whatever the system's default.
const STACK_SIZE: usize = 16 << 20;
/// Kept back for the frames between two checks of the budget.
const STACK_MARGIN: usize = 1 << 20;

fn interpreter(host: System) -> Result<Interpreter, Error> {
    let mut interpreter = Interpreter::with_host(
        host,
        Limits { native_stack: STACK_SIZE - STACK_MARGIN, ..Limits::default() },
    )?;
    interpreter.set_coloured(output::wants_colour(&io::stderr()));
    Ok(interpreter)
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
    let mut host = System::default();
    let input = run.then_prompt.then(|| host.share_input());
    let mut interpreter = interpreter(host)?;
    let is_set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    interpreter.set_caches_imports(run.caches_imports && is_set("PYTHONDONTWRITEBYTECODE").is_none());
    for folder in is_set("PYTHONPATH").iter().flat_map(std::env::split_paths) {
        interpreter
            .add_import_folder(&std::path::absolute(Path::new(".").join(&folder)).unwrap_or(folder))?;
    }
    // Without the handler, Ctrl-C still ends the program.
    _ = signal_hook::flag::register(signal_hook::consts::SIGINT, interpreter.interrupt().flag());

    // A failure is reported before finalizers print anything, which they do when the interpreter is dropped.
    let mut status = status(interpreter.run(program, &run.args).map(|()| 0));
    if let Some(input) = input {
        status = repl::run(&mut interpreter, &input, matches!(run.script, Script::None));
    }
    if run.prints_statistics {
        complain(interpreter.statistics().trim_end());
    }
    Ok(status)
}

fn compile(source: &Path, output: &Path) -> Result<u8, Error> {
    let contents = interpreter(System::default())?.compile(source)?;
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
        Task::Show(path, view) => Ok(output::print(&interpreter(System::default())?.show(path, *view)?)),
        Task::Check(paths) => {
            let mut interpreter = interpreter(System::default())?;
            Ok(paths.iter().map(|path| status(interpreter.check(path).map(|()| 0))).max().unwrap_or(0))
        }
    }
}

fn main() -> ExitCode {
    let task = arguments::parse();
    match std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || status(perform(&task))) {
        Ok(runner) => runner.join().map_or(ExitCode::FAILURE, ExitCode::from),
        Err(cause) => {
            complain(format_args!("vm: can't start: {cause}"));
            UNUSABLE.into()
        }
    }
}
