//! Whole programs: running, checking, compiling and showing them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::context::main_namespace;
use crate::host::Access;
use crate::object::Bridge;
use crate::script::source_of;
use crate::{Error, Interpreter, Options, Outcome, files, source};
use vm_bytecode::container;
use vm_runtime::compile::{self, Request, Source};
use vm_runtime::exceptions::SYSTEM_EXIT;
use vm_runtime::inspect::{self, ListingStyle};
use vm_runtime::types::callables::code::{Code, Origin};
use vm_runtime::{Buf, List, Native, Ref, Str, Value, Vm, codecs, import, report};

/// What to run as `__main__`.
#[derive(Clone, Copy)]
pub enum Program<'a> {
    /// A source file or a compiled one.
    File(&'a Path),
    /// Source from the command line, as with `-c`.
    Command(&'a str),
    /// The contents of standard input.
    Input(&'a [u8]),
    /// A module found by name, as with `-m`.
    Module(&'a str),
    /// Nothing, but set up as for a session at the prompt.
    Interactive,
}

/// A stage of the pipeline, to be shown as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Tokens,
    Tree,
    /// With `source`, each source line is shown above its instructions.
    Bytecode {
        source: bool,
    },
    Registers {
        source: bool,
    },
}

fn is_compiled(path: &Path, contents: &[u8]) -> bool {
    contents.starts_with(container::MAGIC) || path.extension().is_some_and(|ending| ending == "vmc")
}

fn text(vm: &Vm, native: impl AsRef<OsStr>) -> Outcome<Ref<Str>> {
    codecs::decode(vm, native.as_ref().as_encoded_bytes(), None, Some("surrogateescape"))
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::env::current_dir().unwrap_or_default().join(path).components().collect()
}

pub(crate) fn add_to_path(vm: &Vm, position: i64, folder: &Path) -> Outcome<()> {
    let folders = vm.sys_attribute(&vm.intern("path")?)?.and_then(|folders| folders.into_ref::<List>().ok());
    folders.map_or(Ok(()), |folders| folders.insert_at(vm, position, text(vm, folder)?.into()))
}

/// Keeps what nothing caught as `sys.last_exc`. Succeeds if the script's own `sys.excepthook` has dealt with it.
pub(crate) fn pass_to_hook(vm: &Vm, error: vm_runtime::Error) -> Outcome<()> {
    let (Some(sys), false) = (vm.check_running().and_then(|()| vm.sys()).ok(), error.matches(&SYSTEM_EXIT))
    else {
        return Err(error);
    };
    let exception = error.into_exception(vm);
    _ = sys.set_str(vm, "last_exc", &exception);
    let hook = vm.intern("excepthook").ok().and_then(|name| sys.get_name(vm, &name));
    let Some(hook) = hook.filter(|hook| hook.downcast::<Native>().is_none()) else {
        return Err(exception.into());
    };
    let raised = exception.as_value();
    match vm.call(&hook, [raised.class().as_value(), raised, &exception.traceback.or_none()]) {
        Ok(_) => Ok(()),
        Err(failure) if failure.matches(&SYSTEM_EXIT) || vm.halted().is_some() => Err(failure),
        Err(failure) => {
            let is_coloured = Bridge::of(vm).is_ok_and(|bridge| bridge.is_coloured.get());
            let failure = report::format_exception(vm, &failure.into_exception(vm), is_coloured);
            _ = report::write_error(
                vm,
                &format!("Error in sys.excepthook:\n{failure}\nOriginal exception was:\n"),
            );
            Err(exception.into())
        }
    }
}

impl Interpreter {
    /// The code in a source file, which tracebacks will call `name`, or in a compiled file.
    fn load(&self, path: &Path, name: &Path) -> Result<Ref<Code>, Error> {
        // The host names this file, so it needs no grant.
        let read =
            |vm: &Vm| import::read_whole(vm, files::open(path, Access { read: true, ..Access::default() })?);
        let contents = self
            .enter(|vm| Ok(read(vm)))?
            .map_err(|cause| Error::Unreadable { path: absolute(path), cause })?;
        if !is_compiled(path, &contents) {
            return self
                .enter(|vm| compile::to_code(vm, Source::Bytes(&contents), Request::file(text(vm, name)?)));
        }
        let damaged = |defect: vm_bytecode::Defect| Error::Damaged { path: absolute(path), reason: defect.0 };
        let program = container::Program::read(&contents).map_err(damaged)?;
        let loaded = self.enter(|vm| {
            let filename = Str::new(vm, program.name)?;
            let Some(encoded) = program.code else {
                return compile::to_code(vm, Source::Text(program.source), Request::file(filename)).map(Ok);
            };
            let origin = Origin { filename, source: Some(Str::new(vm, program.source)?), is_hidden: false };
            import::read_code(vm, encoded)?
                .map_or_else(|defect| Ok(Err(defect)), |code| Code::load(vm, &code, &origin).map(Ok))
        });
        loaded?.map_err(damaged)
    }

    /// Runs a program as `python` would, with `args` after its name in `sys.argv` and its folder first in `sys.path`.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.run(vm::Program::Command("import sys; print(sys.argv)"), &["now"])?;
    /// assert_eq!(python.take_stdout(), "['-c', 'now']\n");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn run(&mut self, program: Program, args: &[impl AsRef<OsStr>]) -> Result<(), Error> {
        // Its steps make up one call, for the limits.
        self.enter(|_| Ok(self.run_in_steps(program, args)))?
    }

    fn run_in_steps(&self, program: Program, args: &[impl AsRef<OsStr>]) -> Result<(), Error> {
        let (name, folder): (&OsStr, PathBuf) = match program {
            Program::File(path) => {
                (path.as_ref(), absolute(path).parent().map(Path::to_owned).unwrap_or_default())
            }
            Program::Module(_) => ("-m".as_ref(), absolute("".as_ref())),
            Program::Command(_) => ("-c".as_ref(), PathBuf::new()),
            Program::Input(_) => ("-".as_ref(), PathBuf::new()),
            Program::Interactive => ("".as_ref(), PathBuf::new()),
        };
        let argv = self.enter(|vm| {
            let words = std::iter::once(name).chain(args.iter().map(AsRef::as_ref));
            let argv =
                List::new(vm, Buf::try_collect(vm, words.map(|word| text(vm, word).map(Value::from)))?)?;
            vm.sys()?.set_str(vm, "argv", &argv)?;
            if !Options::has_command_line(vm) {
                let mut original = vm.collect(argv.as_value())?;
                if let Program::Module(operand) | Program::Command(operand) = program {
                    original.insert(vm, 1, Str::new(vm, operand)?.into())?;
                }
                // In the place of `sys.executable`.
                original.insert(vm, 0, Str::empty().into())?;
                vm.sys()?.set_str(vm, "orig_argv", original)?;
            }
            if Options::count(vm, 'P') == 0 {
                add_to_path(vm, 0, &folder)?;
            }
            Ok(argv)
        })?;
        let compile =
            |vm: &Vm, source, name| compile::to_code(vm, source, Request::file(Str::new(vm, name)?));
        let code = match program {
            Program::Interactive => return Ok(()),
            Program::Command(source) => self.enter(|vm| compile(vm, Source::Text(source), "<string>"))?,
            Program::Input(source) => self.enter(|vm| compile(vm, Source::Bytes(source), "<stdin>"))?,
            Program::File(path) => {
                self.enter(|vm| main_namespace(vm)?.set_str(vm, "__file__", text(vm, absolute(path))))?;
                self.load(path, &absolute(path))?
            }
            Program::Module(name) => self.enter(|vm| {
                let code = import::prepare_main(vm, name, &*main_namespace(vm)?)?;
                vm.set_item(argv.as_value(), &Value::from_i32(0), code.origin.filename.as_value())
                    .map(|()| code)
            })?,
        };
        self.enter(move |vm| {
            let Err(error) = import::run_module(vm, &code, &main_namespace(vm)?) else { return Ok(()) };
            pass_to_hook(vm, error).and_then(|()| Err(vm.error_from(&SYSTEM_EXIT, (1,))))
        })
    }

    /// Compiles a file without running it.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap(); let path = &folder.path().join("one.py");
    /// std::fs::write(path, "print(1)").unwrap();
    /// let mut python = vm::Interpreter::new()?;
    /// python.check(path)?;
    /// assert!(python.show(path, vm::View::Bytecode { source: false })?.contains("CALL_FUNCTION"));
    /// std::fs::write(path.with_extension("vmc"), python.compile(path)?).unwrap();
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn check(&mut self, path: &Path) -> Result<(), Error> {
        self.load(path, path).map(drop)
    }

    /// The contents of the compiled file for a program.
    pub fn compile(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let code = self.load(path, path)?;
        Ok(container::Program::write(&code.origin.filename.to_string(), source_of(&code), &code.bytecode))
    }

    /// One stage of compiling a file, as text.
    pub fn show(&mut self, path: &Path, view: View) -> Result<String, Error> {
        let code = self.load(path, path)?;
        let (registers, source) = match view {
            View::Tokens => return Ok(source::tokens(source_of(&code))),
            View::Tree => return Ok(source::tree(source_of(&code))),
            View::Bytecode { source } => (false, source),
            View::Registers { source } => (true, source),
        };
        self.enter(|vm| inspect::disassemble(vm, &code, ListingStyle { registers, source, depth: None }))
    }
}
