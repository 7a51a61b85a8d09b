//! Writes what the host has given scripts as a `.pyi` file.

use std::fmt::Write;

use vm_runtime::{Dict, Module, Str, Value, Vm, raise};
use vm_syntax::SortCompactly;

use super::class::Description;
use super::exception::ExceptionClass;
use super::function::{Role, spelling};
use super::property::Accessors;
use super::{Callable, Function, Hints};
use crate::context::main_namespace;
use crate::object::Bridge;
use crate::{Context, Outcome, Result};

/// The names that annotations may use, by their modules.
const IMPORTS: [(&str, &str); 3] = [
    ("collections.abc", "Awaitable Callable Iterable Iterator Mapping Sequence"),
    ("datetime", "date datetime timedelta"),
    ("typing", "Any ClassVar Literal Self overload"),
];
/// The built-in types that a member's name could hide.
const BUILT_IN: [&str; 11] =
    ["bool", "bytes", "dict", "float", "int", "list", "object", "set", "str", "tuple", "type"];

#[derive(Default)]
struct Stub {
    text: String,
    hints: Hints,
    /// The names that the present scope defines, which may hide a type.
    hidden: Vec<String>,
    indent: &'static str,
}

fn is_word(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

impl Stub {
    fn line(&mut self, text: &str) {
        _ = writeln!(self.text, "{}{text}", self.indent);
    }

    /// Qualifies the types in an annotation whose plain names mean something else here.
    fn qualified(&self, annotation: &str) -> String {
        let mut is_quoted = false;
        let qualify = |piece: &str| {
            let word = piece.trim_end_matches(|it| !is_word(it));
            let is_hidden = !is_quoted && self.hidden.iter().any(|it| it == word);
            is_quoted ^= piece.ends_with(['\'', '"']);
            match is_hidden {
                true if BUILT_IN.contains(&word) => format!("builtins.{piece}"),
                true if IMPORTS[1].1.split(' ').any(|it| it == word) => format!("_datetime.{piece}"),
                _ => piece.to_owned(),
            }
        };
        annotation.split_inclusive(|it| !is_word(it)).map(qualify).collect()
    }

    /// Writes a heading and its documentation.
    fn block(&mut self, heading: &str, doc: &str, has_body: bool) {
        self.line(&format!("{heading}:{}", if doc.is_empty() && !has_body { " ..." } else { "" }));
        if !doc.is_empty() {
            let escaped = doc.replace('\\', r"\\").replace('"', "\\\"");
            let close = if doc.contains('\n') { "\n\"\"\"" } else { "\"\"\"" };
            for line in format!("\"\"\"{escaped}{close}").lines() {
                if line.is_empty() { self.text.push('\n') } else { self.line(&format!("    {line}")) }
            }
        }
    }

    fn function(&mut self, name: &str, function: &Function) {
        let mut list = function.parameter_list(&mut self.hints);
        for parameter in &mut list {
            if let Some((name, rest)) = parameter.split_once(": ") {
                *parameter = format!("{name}: {}", self.qualified(rest));
            }
        }
        let mut returns = function.return_annotation(&mut self.hints);
        if function.role == Role::Constructor {
            "None".clone_into(&mut returns);
        } else if function.role == Role::Operator && ["__eq__", "__ne__"].contains(&name) {
            list = vec![format!("other: {}", self.qualified("object")), "/".to_owned()];
        }
        list.splice(..0, (function.role != Role::Function).then(|| "self".to_owned()));
        let (kind, returns) =
            (if function.signature.is_async { "async " } else { "" }, self.qualified(&returns));
        self.block(
            &format!("{kind}def {}({}) -> {returns}", spelling(name), list.join(", ")),
            &function.signature.doc,
            false,
        );
    }

    fn property(&mut self, property: &Accessors) {
        let (name, hints) = (spelling(&property.name), &mut self.hints);
        let taken = property
            .setter
            .as_ref()
            .filter(|it| !it.signature.parameters.is_empty())
            .map(|it| it.annotation(0, hints));
        let given = property.getter.as_ref().map(|it| it.return_annotation(hints));
        match (&property.getter, taken) {
            (Some(getter), taken) if taken != given || !getter.signature.doc.is_empty() => {
                self.line("@property");
                self.function(&name, getter);
                if let Some(taken) = taken {
                    self.line(&format!("@{name}.setter"));
                    self.line(&format!("def {name}(self, value: {}) -> None: ...", self.qualified(&taken)));
                }
            }
            (_, taken) => self.line(&format!("{name}: {}", self.qualified(&taken.unwrap_or_default()))),
        }
    }

    fn class(&mut self, class: &Description) {
        let Description { members, properties, values, .. } = class;
        let values = Vec::from_iter(values.iter().filter(|it| !it.0.starts_with("__")));
        self.text.push('\n');
        let has_body = !(members.is_empty() && properties.is_empty() && values.is_empty());
        self.block(&format!("class {}", class.name), &class.doc, has_body);
        let outer = self.hidden.len();
        self.hidden.extend(
            members
                .iter()
                .map(Function::name)
                .chain(properties.iter().map(|it| &*it.name))
                .map(str::to_owned),
        );
        self.indent = "    ";
        for (name, _, hint) in values {
            let hint = hint(&mut self.hints);
            self.line(&format!("{}: ClassVar[{}]", spelling(name), self.qualified(&hint)));
        }
        properties.iter().for_each(|property| self.property(property));
        let mut ordered = Vec::from_iter(members);
        // Overloads must stand together.
        ordered.sort_compactly_by_key(|member| {
            (member.role != Role::Constructor, members.iter().position(|it| it.name() == member.name()))
        });
        for group in ordered.chunk_by(|first, second| first.name() == second.name()) {
            let is_equality = ["__eq__", "__ne__"].contains(&group[0].name());
            let group = if is_equality { &group[..1] } else { group };
            for member in group {
                if group.len() > 1 || member.role == Role::Function {
                    self.line(if group.len() > 1 { "@overload" } else { "@staticmethod" });
                }
                self.function(
                    if member.role == Role::Constructor { "__init__" } else { member.name() },
                    member,
                );
            }
        }
        self.indent = "";
        self.hidden.truncate(outer);
    }

    fn member(&mut self, vm: &Vm, name: &str, value: &Value) -> Outcome<()> {
        let (bridge, class) = (Bridge::of(vm)?, value.class());
        let known = |class: &Value| {
            bridge
                .classes
                .borrow()
                .iter()
                .find(|it| it.class.is(class))
                .map(|it| (it.id, it.describe, it.name))
        };
        let exception =
            bridge.exceptions.borrow().iter().find(|it| it.class.is(value)).map(|it| it.description.clone());
        if let Some(callable) = value.downcast::<Callable>() {
            self.function(name, &callable.function);
        } else if let Some(ExceptionClass { base, doc, .. }) = exception {
            self.block(&format!("class {name}({base})"), &doc, false);
        } else if let Some((id, describe, own_name)) = known(value) {
            self.hints.mention(id, describe);
            if own_name != name {
                self.line(&format!("{name} = {own_name}"));
            }
        } else if let Some((id, describe, class)) = known(class.as_value()) {
            self.hints.mention(id, describe);
            self.line(&format!("{name}: {class}"));
        } else if !value.is_callable() {
            let annotation = match if class.is_builtin() { class.builtin.name } else { "" } {
                plain @ ("bool" | "bytes" | "float" | "int" | "str") => plain,
                "list" => "list[Any]",
                "dict" => "dict[Any, Any]",
                _ => "Any",
            };
            self.line(&format!("{}: {}", spelling(name), self.qualified(annotation)));
        }
        Ok(())
    }

    fn imports(&self) -> String {
        let words = Vec::from_iter(self.text.split(|it| !is_word(it)));
        let mut imports = String::new();
        for (word, line) in
            [("builtins", "import builtins\n"), ("_datetime", "import datetime as _datetime\n")]
        {
            imports += if words.contains(&word) { line } else { "" };
        }
        for (module, names) in IMPORTS {
            let is_needed = |name: &&str| words.contains(name) && !self.hidden.iter().any(|it| it == name);
            let needed = Vec::from_iter(names.split(' ').filter(is_needed));
            if !needed.is_empty() {
                _ = writeln!(imports, "from {module} import {}", needed.join(", "));
            }
        }
        if imports.is_empty() { imports } else { imports + "\n" }
    }
}

fn write(vm: &Vm, namespace: &Dict) -> Outcome<String> {
    let named =
        namespace.items().filter_map(|(name, value)| Some((name.downcast::<Str>()?.to_string(), value)));
    // Another module is left out, so its name hides nothing.
    let members =
        Vec::from_iter(named.filter(|it| !it.0.starts_with("__") && it.1.downcast::<Module>().is_none()));
    let mut stub = Stub { hidden: members.iter().map(|it| it.0.clone()).collect(), ..Stub::default() };
    members.iter().try_for_each(|(name, value)| stub.member(vm, name, value))?;
    // A class's own annotations may mention more.
    let mut written = 0;
    while let Some(&(_, describe)) = stub.hints.classes.get(written) {
        let class = describe();
        stub.class(&class);
        stub.hidden.push(class.name.to_owned());
        written += 1;
    }
    Ok(stub.imports() + stub.text.trim_start())
}

impl Context {
    /// A `.pyi` file for a module of yours, or for the globals if `module` is `"__main__"`. It is for a type checker, an
    /// editor, or a model that is to write the script.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.define("async count(text, *, word='the')", |text: String, word: String| async move {
    ///     text.matches(&word).count()
    /// })?;
    /// assert_eq!(python.stub("__main__")?, "async def count(text: str, *, word: str = 'the') -> int: ...\n");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn stub(&self, module: &str) -> Result<String> {
        self.enter(|vm| {
            main_namespace(vm)?;
            match vm.import(module)?.downcast::<Module>() {
                Some(module) => write(vm, &*module.dict(vm)?),
                None => raise!(vm, TYPE_ERROR, "'{module}' is not a module"),
            }
        })
    }
}
