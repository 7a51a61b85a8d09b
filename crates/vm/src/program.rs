//! Whole programs: running, checking, compiling and showing them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use vm_bytecode::container;
use vm_runtime::compile::{Request, Source};
use vm_runtime::inspect::ListingStyle;
use vm_runtime::types::code::{Code, Origin};
use vm_runtime::{Buf, List, Ref, Str, Value, Vm};

use crate::interpreter::{add_to_path, main_namespace, text};
use crate::{Error, Interpreter, source};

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
#[derive(Clone, Copy, PartialEq, Eq)]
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

fn source_of(code: &Code) -> &str {
    code.origin.source.as_ref().and_then(|source| source.text().as_str()).unwrap_or_default()
}

impl Interpreter {
    fn absolute(&self, path: &Path) -> PathBuf {
        self.vm.host().current_folder().unwrap_or_default().join(path).components().collect()
    }

    /// The code in a source file, which tracebacks will call `name`, or in a compiled file.
    fn load(&self, path: &Path, name: &Path) -> Result<Ref<Code>, Error> {
        let contents = self
            .vm
            .read_file(path)
            .map_err(|cause| Error::Unreadable { path: self.absolute(path), cause })?;
        if !is_compiled(path, &contents) {
            return self.enter(|vm| vm.compile(Source::Bytes(&contents), Request::file(text(vm, name)?)));
        }
        let damaged =
            |defect: vm_bytecode::Defect| Error::Damaged { path: self.absolute(path), reason: defect.0 };
        let program = container::Program::read(&contents).map_err(damaged)?;
        let loaded = self.enter(|vm| {
            let filename = Str::new(vm, program.name)?;
            let Some(encoded) = program.code else {
                return vm.compile(Source::Text(program.source), Request::file(filename)).map(Ok);
            };
            let origin = Origin { filename, source: Some(Str::new(vm, program.source)?), is_hidden: false };
            vm.read_code(encoded)?
                .map_or_else(|defect| Ok(Err(defect)), |code| Code::load(vm, &code, &origin).map(Ok))
        });
        loaded?.map_err(damaged)
    }

    /// Runs a program as `python` would, with `args` after its name in `sys.argv` and its folder first in `sys.path`.
    pub fn run(&mut self, program: Program, args: &[impl AsRef<OsStr>]) -> Result<(), Error> {
        let (name, folder): (&OsStr, PathBuf) = match program {
            Program::File(path) => {
                (path.as_ref(), self.absolute(path).parent().map(Path::to_owned).unwrap_or_default())
            }
            Program::Module(_) => ("-m".as_ref(), self.absolute("".as_ref())),
            Program::Command(_) => ("-c".as_ref(), PathBuf::new()),
            Program::Input(_) => ("-".as_ref(), PathBuf::new()),
            Program::Interactive => ("".as_ref(), PathBuf::new()),
        };
        let argv = self.enter(|vm| {
            let words = std::iter::once(name).chain(args.iter().map(AsRef::as_ref));
            let argv =
                List::new(vm, Buf::try_collect(vm, words.map(|word| text(vm, word).map(Value::from)))?)?;
            vm.sys()?.set_str(vm, "argv", &argv)?;
            add_to_path(vm, 0, &folder).map(|()| argv)
        })?;
        let compile = |vm: &Vm, source, name| vm.compile(source, Request::file(Str::new(vm, name)?));
        let code = match program {
            Program::Interactive => return Ok(()),
            Program::Command(source) => self.enter(|vm| compile(vm, Source::Text(source), "<string>"))?,
            Program::Input(source) => self.enter(|vm| compile(vm, Source::Bytes(source), "<stdin>"))?,
            Program::File(path) => {
                self.enter(|vm| main_namespace(vm)?.set_str(vm, "__file__", text(vm, self.absolute(path))))?;
                self.load(path, &self.absolute(path))?
            }
            Program::Module(name) => self.enter(|vm| {
                let code = vm.prepare_main(name, &*main_namespace(vm)?)?;
                vm.set_item(argv.as_value(), &Value::from_i32(0), code.origin.filename.as_value())
                    .map(|()| code)
            })?,
        };
        self.enter(move |vm| vm.run_module(&code, &main_namespace(vm)?).map(drop))
    }

    /// Compiles a file without running it.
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
        self.enter(|vm| vm.disassemble(&code, ListingStyle { registers, source, depth: None }))
    }
}
