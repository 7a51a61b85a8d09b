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
use vm_runtime::{Buf, List, Native, Ref, Str, Value, Vm, codecs, import, names, report};

/// What to run as `__main__`.
#[derive(Clone, Copy)]
pub enum Program<'a> {
    /// A source file, a compiled one, or a folder or a ZIP archive that has a `__main__`.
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

/// Whether a file ends with the directory of a ZIP archive, after which only a comment may come.
fn is_archive(contents: &[u8]) -> bool {
    const LONGEST_END: usize = 22 + u16::MAX as usize;
    let end = &contents[contents.len().saturating_sub(LONGEST_END)..];
    end.contains(&0) && end.windows(4).any(|mark| mark == b"PK\x05\x06") && !contents.starts_with(b"\0vm")
}

/// Without the margin that all its lines share, as source on a command line often has.
fn dedent(source: &str) -> String {
    let margin_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut filled = source.lines().filter(|line| !line.trim().is_empty());
    let first = filled.next().map_or("", |line| &line[..margin_of(line)]);
    let shared =
        |line: &str| first.bytes().zip(line.bytes()).take_while(|(left, right)| left == right).count();
    let margin = &first[..filled.map(shared).min().unwrap_or(first.len())];
    source.split_inclusive('\n').map(|line| line.strip_prefix(margin).unwrap_or(line)).collect()
}

fn compile(vm: &Vm, source: Source, name: &str) -> Outcome<Ref<Code>> {
    compile::to_code(vm, source, Request::file(Str::new(vm, name)?))
}

/// The code of a module that is to run as `__main__`. If there is none, the program ends and says why.
fn adopt(vm: &Vm, found: Result<import::Main, String>) -> Outcome<Ref<Code>> {
    let main = found.or_else(|cause| {
        let executable = vm.str(&vm.attr(&vm.import("sys")?, "executable")?)?.to_string();
        let speaker = if executable.is_empty() { "vm" } else { &executable };
        Err(vm.error_from(&SYSTEM_EXIT, (format!("{speaker}: {cause}"),)))
    })?;
    main.describe(vm, &*main_namespace(vm)?).map(|()| main.code)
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
    let (class, traceback) = (exception.as_value().class().into(), exception.traceback(vm).or_none());
    for (name, value) in [
        ("exc", exception.to_value()),
        ("value", exception.to_value()),
        ("type", class),
        ("traceback", traceback),
    ] {
        _ = sys.set_str(vm, &format!("last_{name}"), value);
    }
    let hook = vm.intern("excepthook").ok().and_then(|name| sys.get_name(vm, &name));
    let Some(hook) = hook.filter(|hook| hook.downcast::<Native>().is_none()) else {
        return Err(exception.into());
    };
    let raised = exception.as_value();
    match vm.call(&hook, [raised.class().as_value(), raised, &exception.traceback(vm).or_none()]) {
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
    fn read(&self, path: &Path) -> Result<Buf<u8>, Error> {
        // The host names this file, so it needs no grant.
        let read =
            |vm: &Vm| import::read_whole(vm, files::open(path, Access { read: true, ..Access::default() })?);
        self.enter(|vm| Ok(read(vm)))?.map_err(|cause| Error::Unreadable { path: absolute(path), cause })
    }

    fn load(&self, path: &Path) -> Result<Ref<Code>, Error> {
        self.decode(path, &self.read(path)?)
    }

    /// The code in the contents of a source file, or of a compiled one.
    fn decode(&self, path: &Path, contents: &[u8]) -> Result<Ref<Code>, Error> {
        if contents.starts_with(container::CACHE_MAGIC)
            || path.extension().is_some_and(|ending| ending == "pyc")
        {
            return self.enter(|vm| import::read_compiled_module(vm, contents, text(vm, path)?));
        } else if !is_compiled(path, contents) {
            return self.enter(|vm| {
                let first_line = contents.iter().take_while(|&&byte| byte != b'\n').count();
                let skipped = if Options::count(vm, 'x') > 0 { first_line } else { 0 };
                compile::to_code(vm, Source::Bytes(&contents[skipped..]), Request::file(text(vm, path)?))
            });
        }
        let damaged = |defect: vm_bytecode::Defect| Error::Damaged { path: absolute(path), reason: defect.0 };
        let program = container::Program::read(contents).map_err(damaged)?;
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
        let name: &OsStr = match program {
            Program::File(path) => path.as_ref(),
            Program::Module(_) => "-m".as_ref(),
            Program::Command(_) => "-c".as_ref(),
            Program::Input(_) if self.enter(|vm| Ok(Options::implies_input(vm)))? => "".as_ref(),
            Program::Input(_) => "-".as_ref(),
            Program::Interactive => "".as_ref(),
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
            Ok(argv)
        })?;
        let code = match program {
            Program::Interactive => return self.import_beside("".as_ref()),
            Program::File(path) => self.load_program(&absolute(path))?,
            Program::Command(source) => {
                self.import_beside("".as_ref())?;
                self.enter(|vm| compile(vm, Source::Text(&dedent(source)), "<string>"))?
            }
            Program::Input(source) => {
                self.import_beside("".as_ref())?;
                self.name_program("<stdin>".as_ref())?;
                self.enter(|vm| compile(vm, Source::Bytes(source), "<stdin>"))?
            }
            Program::Module(name) => {
                self.import_beside(&absolute("".as_ref()))?;
                self.enter(|vm| {
                    let code = adopt(vm, import::find_main(vm, name)?)?;
                    let file = main_namespace(vm)?.get_name(vm, &names::__file__).unwrap_or_default();
                    vm.set_item(argv.as_value(), &Value::from_i32(0), &file).map(|()| code)
                })?
            }
        };
        self.enter(move |vm| {
            let namespace = main_namespace(vm)?;
            import::supply_loader(vm, &code, &namespace)?;
            let Err(error) = import::run_module(vm, &code, &namespace) else { return Ok(()) };
            pass_to_hook(vm, error).and_then(|()| Err(vm.error_from(&SYSTEM_EXIT, (1,))))
        })
    }

    /// Puts the program's folder first in `sys.path`, unless `-P` forbids that.
    fn import_beside(&self, folder: &Path) -> Result<(), Error> {
        self.enter(|vm| if Options::count(vm, 'P') == 0 { add_to_path(vm, 0, folder) } else { Ok(()) })
    }

    fn name_program(&self, file: &Path) -> Result<(), Error> {
        self.enter(|vm| {
            let namespace = main_namespace(vm)?;
            namespace
                .set_str(vm, "__file__", text(vm, file))
                .and_then(|()| namespace.set_str(vm, "__cached__", ()))
        })
    }

    fn load_program(&self, path: &Path) -> Result<Ref<Code>, Error> {
        match self.read(path) {
            Ok(contents) if !is_archive(&contents) => {
                // A script that is reached by a link has its modules beside its target.
                let target = path.read_link().and_then(|_| path.canonicalize());
                self.import_beside(target.as_deref().unwrap_or(path).parent().unwrap_or(path))?;
                self.name_program(path)?;
                self.decode(path, &contents)
            }
            Err(error) if !path.is_dir() => Err(error),
            _ => self.enter(|vm| {
                add_to_path(vm, 0, path)?;
                adopt(vm, import::find_main_in(vm, path)?)
            }),
        }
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
        self.load(path).map(drop)
    }

    /// The contents of the compiled file for a program.
    pub fn compile(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let code = self.load(path)?;
        Ok(container::Program::write(&code.origin.filename.to_string(), source_of(&code), &code.bytecode))
    }

    /// One stage of compiling a file, as text.
    pub fn show(&mut self, path: &Path, view: View) -> Result<String, Error> {
        let code = self.load(path)?;
        let (registers, source) = match view {
            View::Tokens => return Ok(source::tokens(source_of(&code))),
            View::Tree => return Ok(source::tree(source_of(&code))),
            View::Bytecode { source } => (false, source),
            View::Registers { source } => (true, source),
        };
        self.enter(|vm| inspect::disassemble(vm, &code, ListingStyle { registers, source, depth: None }))
    }
}
