//! What a prompt needs from an interpreter.

use std::time::Duration;

use crate::context::{main_namespace, run_source};
use crate::program::pass_to_hook;
use crate::{Error, Interpreter, source};
use vm_runtime::compile::{self, Request, Source};
use vm_runtime::inspect::{self, ListingStyle};
use vm_runtime::types::callables::code::Code;
use vm_runtime::{Mode, Ref, Str, Value, Vm, format_str, import};
use vm_syntax::SortCompactly;

/// `time` repeats an expression until a batch takes this long.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// An expression if it is one, and otherwise statements.
fn compile_either(vm: &Vm, source: &str) -> vm_runtime::Result<Ref<Code>> {
    let compile =
        |mode| compile::to_code(vm, Source::Text(source), Request::new(Str::new(vm, "<string>")?, mode));
    compile(Mode::Expression).or_else(|_| compile(Mode::Module))
}

fn names_in(vm: &Vm, iterable: &Value) -> vm_runtime::Result<Vec<String>> {
    Ok(vm.collect(iterable)?.iter().filter_map(Value::downcast::<Str>).map(ToString::to_string).collect())
}

/// The completions of a key, or of an attribute of more than a dotted name. `None` if the line ends in neither.
fn complete_expression(vm: &Vm, line: &str) -> vm_runtime::Result<Option<(usize, Vec<String>)>> {
    if !line.contains(['\'', '"', '[', '(', '{', '.']) {
        return Ok(None);
    }
    let (text, namespace) = (Str::new(vm, line)?, main_namespace(vm)?);
    let found =
        vm.call_method(&vm.import("_completion")?, "complete", [text.as_value(), namespace.as_value()])?;
    let found = names_in(vm, &found)?;
    Ok(found.split_first().map(|(stem, words)| (line.len().saturating_sub(stem.len()), words.to_vec())))
}

impl Interpreter {
    /// Runs what was typed or pasted at a prompt, printing the value of each expression statement.
    ///
    /// ```
    /// let mut python = vm::Interpreter::new()?;
    /// python.run_interactive("total = 6 * 7\ntotal")?;
    /// assert_eq!(python.take_stdout(), "42\n");
    /// assert_eq!(python.complete("1 + tot"), (4, vec!["total".to_owned()]));
    /// assert!(python.inspect("total")?.contains("immediate"));
    /// assert!(python.disassemble("total + 1")?.contains("LOAD_NAME"));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn run_interactive(&mut self, input: &str) -> Result<(), Error> {
        self.inputs += 1;
        self.enter(|vm| {
            let filename = format_str!(vm, "<input-{}>", self.inputs)?;
            source::statements(input)
                .try_for_each(|statement| {
                    let request = Request { mode: Mode::Interactive, ..Request::file(filename.clone()) };
                    import::run_module(
                        vm,
                        &compile::to_code(vm, Source::Text(&statement), request)?,
                        &main_namespace(vm)?,
                    )
                    .map(drop)
                })
                .or_else(|error| pass_to_hook(vm, error))
        })
    }

    /// `sys.ps1`, or `sys.ps2` for a line that continues others, as text. They are set if they are missing.
    pub fn prompt(&mut self, continues: bool) -> String {
        let prompts = [("ps1", ">>> "), ("ps2", "... ")];
        let shown = self.enter(|vm| {
            let [first, second] = prompts.map(|(name, usual)| {
                vm.sys()?.get_or_insert(vm, vm.intern(name)?.as_value(), Str::new(vm, usual)?.as_value())
            });
            Ok(vm.str(&if continues { second } else { first }?)?.to_string())
        });
        shown.unwrap_or_default()
    }

    /// Whether output has left the terminal in the middle of a line, which the caller is then to finish.
    pub fn take_unfinished_line(&mut self) -> bool {
        !vm_runtime::io::terminal::take_unfinished_line(&self.vm).is_empty()
    }

    /// The bytecode of `source` or, if that names a function or the like, of what it names.
    pub fn disassemble(&mut self, source: &str) -> Result<String, Error> {
        self.enter(|vm| {
            let mut subject = source::is_dotted_name(source)
                .then(|| run_source(vm, source, Mode::Expression).ok())
                .flatten()
                .unwrap_or_default();
            for attribute in ["__func__", "__code__", "gi_code", "cr_code", "ag_code"] {
                subject = vm.try_attr(&subject, attribute)?.unwrap_or(subject);
            }
            inspect::disassemble(
                vm,
                &subject.into_ref().or_else(|_| compile_either(vm, source))?,
                ListingStyle::default(),
            )
        })
    }

    /// How the value of an expression is stored.
    pub fn inspect(&mut self, expression: &str) -> Result<String, Error> {
        self.enter(|vm| inspect::describe_object(vm, &run_source(vm, expression, Mode::Expression)?))
    }

    /// How long one run of `source` takes, and how many runs that was measured over.
    pub fn time(&mut self, source: &str) -> Result<(Duration, u32), Error> {
        self.enter(|vm| {
            compile_either(vm, source)?;
            // A loop in the script's own code keeps the cost of entering the interpreter out of the figure.
            let timer =
                format!("def timer(__runs):\n for __run in __runs:\n  {}", source.replace('\n', "\n  "));
            let (code, locals) = (compile_either(vm, &timer)?, vm_runtime::Dict::new(vm)?);
            vm.call(
                &vm.builtin("exec")?,
                [code.as_value(), main_namespace(vm)?.as_value(), locals.as_value()],
            )?;
            let timer = vm.get_item(locals.as_value(), vm.intern("timer")?.as_value())?;
            let now = || vm.host().monotonic_clock().map_err(|cause| vm.os_error(&cause, None));
            let mut runs = 1;
            loop {
                let (range, start) =
                    (vm.call(&vm.builtin("range")?, [&Value::from_len(runs as usize)])?, now()?);
                vm.call(&timer, [&range])?;
                match now()?.saturating_sub(start) {
                    elapsed if elapsed >= BATCH_TIME || runs > u32::MAX / 10 => {
                        return Ok((elapsed / runs, runs));
                    }
                    _ => runs *= 10,
                }
            }
        })
    }

    /// What the name or the key at the end of `line` could become, and the offset where its last part starts.
    ///
    /// Names are looked up, but nothing is called on the user's behalf except attribute reads.
    pub fn complete(&mut self, line: &str) -> (usize, Vec<String>) {
        if let Ok(Some(found)) = self.enter(|vm| complete_expression(vm, line)) {
            return found;
        }
        let before = line.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || it == '.');
        let (owner, stem) = line[before.len()..].rsplit_once('.').unwrap_or(("", &line[before.len()..]));
        let statement = before.rsplit(['\n', ';']).next().unwrap_or_default();
        let candidates = self.enter(|vm| {
            let attributes = |object: Value| names_in(vm, &vm.call(&vm.builtin("dir")?, [&object])?);
            match statement.split_whitespace().collect::<Vec<_>>()[..] {
                ["import", ..] | ["from"] => import::module_names(vm, owner),
                ["from", module, "import", ..] => {
                    Ok([attributes(vm.import(module)?)?, import::module_names(vm, module)?].concat())
                }
                _ if source::is_dotted_name(owner) => attributes(run_source(vm, owner, Mode::Expression)?),
                _ if line[before.len()..].contains('.') => Ok(Vec::new()),
                _ => {
                    let keywords = source::KEYWORDS.split(' ').map(str::to_owned).collect();
                    Ok([
                        names_in(vm, main_namespace(vm)?.as_value())?,
                        names_in(vm, vm.builtins()?.as_value())?,
                        keywords,
                    ]
                    .concat())
                }
            }
        });
        let mut candidates = candidates.unwrap_or_default();
        candidates.retain(|name| {
            name.starts_with(stem)
                && (!name.starts_with('_') || !stem.is_empty())
                && source::is_dotted_name(name)
        });
        candidates.sort_compactly_by(Ord::cmp);
        candidates.dedup();
        (line.len() - stem.len(), candidates)
    }
}
