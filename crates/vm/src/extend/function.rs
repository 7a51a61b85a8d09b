//! Host functions, as the host describes them.

use std::fmt::Write;

use vm_runtime::{Value, Vm};

use super::closure::{Body, Outline};
use super::hints::{Hints, item_of};
use super::signature::{Kind, Signature};
use super::{Call, Callable, Reply};
use crate::{HostFunction, IntoScript, Outcome};

/// A Rust closure that scripts can call.
///
/// - Its parameters are [`FromScript`](crate::FromScript) types, `&str`, or references to a
///   [`HostClass`](trait@crate::HostClass), after an optional [`&Context`](crate::Context). A wrong argument is a
///   `TypeError`. An `Option` may be left out.
/// - It returns an [`IntoScript`] type. An `Err` is raised in the script: a type with a
///   [class of its own](crate::Context::define_exception) as that, an `io::Error` as an `OSError`, an
///   [`Error`](crate::Error) as the exception that it holds, and anything else as a `RuntimeError`.
/// - Or it returns a future of one, which needs a call such as [`exec_async`](crate::Interpreter::exec_async).
///   The script waits for it as for any call or, if the signature starts with `async`, awaits it.
/// - If it panics, the script is stopped, and then the panic goes on from the host's own call.
///
/// The signature is a name, or all that follows `def` in Python: `/`, `*`, `*rest`, `**named`, defaults and
/// annotations. Types that it leaves out are taken from the closure. Any further lines are the documentation.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// let parse = |text: &str, radix: u32| i64::from_str_radix(text, radix);
/// python.set("parsers", vec![vm::Function::new("parse(text, *, radix=10)\nReads a number.", parse)])?;
/// assert_eq!(python.eval::<i64>("parsers[0]('12') + parsers[0]('ff', radix=16)")?, 267);
/// assert_eq!(python.eval::<String>("parsers[0].__doc__")?, "Reads a number.");
/// # Ok::<(), vm::Error>(())
/// ```
pub struct Function {
    pub(crate) signature: Signature,
    pub(super) role: Role,
    pub(crate) body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Function,
    Method,
    /// A method that answers `NotImplemented` to an operand of the wrong type.
    Operator,
    /// An operator such as `__iadd__`, whose result is its receiver unless it gives another.
    InPlace,
    /// `__iter__`, which may give any iterable.
    Iteration,
    /// `__getitem__`.
    Item,
    /// `__new__`, whose receiver is the class.
    Constructor,
}

impl Function {
    /// See [`Function`] for an example.
    pub fn new<Shape>(signature: &str, closure: impl HostFunction<Shape>) -> Self {
        Self::of(signature, Role::Function, closure.into_body())
    }

    /// A function with no closure, whose calls the host answers between the [steps](crate::Run::step) of a run.
    ///
    /// ```
    /// let python = vm::Interpreter::new()?;
    /// python.add_module(vm::Module::new("shop").value("price", vm::Function::declared("price(item: str) -> int")))?;
    /// let mut run = vm::Run::new(python)?;
    /// run.start("import shop; shop.price('tea')")?;
    /// let vm::Step::Waiting(calls) = run.step::<u32>()? else { unreachable!() };
    /// assert_eq!(calls[0].to_string(), "price('tea')");
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn declared(signature: &str) -> Self {
        let arity = Signature::parse(signature).parameters.len();
        Self::of(signature, Role::Function, Body::new(Outline::untyped(arity), crate::waiting::ask))
    }

    /// A method of the crate's own making, which takes its arguments as they are.
    pub(super) fn raw(signature: &str, run: impl Fn(&Call) -> Outcome<Value> + Send + 'static) -> Self {
        let outline = Outline::untyped(Signature::parse(signature).parameters.len());
        Self::of(signature, Role::Method, Body::new(outline, move |call| run(call).map(Reply::Now)))
    }

    pub(super) fn of(signature: &str, role: Role, body: Body) -> Self {
        let mut signature = Signature::parse(signature);
        if role != Role::Function && signature.parameters.first().is_some_and(|it| it.name == "self") {
            signature.parameters.remove(0);
        }
        signature.fit(&Vec::from_iter(body.outline.parameters.iter().map(|it| it.1)));
        Self { signature, role, body }
    }

    #[inline]
    pub(crate) fn name(&self) -> &str {
        &self.signature.name
    }

    pub(super) fn annotation(&self, index: usize, hints: &mut Hints) -> String {
        let parameter = &self.signature.parameters[index];
        let hint = self.body.outline.parameters[index].0(hints);
        match (&parameter.annotation, parameter.kind) {
            (Some(written), _) => written.clone(),
            (None, Kind::Rest | Kind::Keywords) => item_of(&hint).to_owned(),
            (None, _) => hint,
        }
    }

    pub(super) fn return_annotation(&self, hints: &mut Hints) -> String {
        let hint = (self.body.outline.returns)(hints);
        match (&self.signature.returns, self.role) {
            (Some(written), _) => written.clone(),
            (None, Role::Iteration) => format!("Iterator[{}]", item_of(&hint)),
            (None, Role::InPlace) if hint == "None" => "Self".to_owned(),
            (None, _) => hint,
        }
    }

    /// The parameters as Python writes them, without a receiver.
    pub(super) fn parameter_list(&self, hints: &mut Hints) -> Vec<String> {
        let (parameters, mut list) = (&self.signature.parameters, Vec::new());
        for (index, parameter) in parameters.iter().enumerate() {
            let before = index.checked_sub(1).map_or(Kind::Either, |it| parameters[it].kind);
            let after = parameters.get(index + 1).map_or(Kind::Either, |it| it.kind);
            list.extend((parameter.kind == Kind::Keyword && before < Kind::Rest).then(|| "*".to_owned()));
            let stars = ["", "", "*", "", "**"][parameter.kind as usize];
            let mut text = format!("{stars}{}: {}", spelling(&parameter.name), self.annotation(index, hints));
            if let Some(default) = parameter.default.as_ref().filter(|_| self.signature.shows_default(index))
            {
                _ = write!(text, " = {default}");
            }
            list.push(text);
            list.extend(
                (parameter.kind == Kind::Positional && after > Kind::Positional).then(|| "/".to_owned()),
            );
        }
        list
    }
}

/// A name as Python source can write it.
pub(super) fn spelling(name: &str) -> String {
    let is_soft = ["case", "match", "type"].contains(&name);
    let is_reserved = !is_soft && crate::source::KEYWORDS.split(' ').any(|it| it == name);
    if is_reserved { format!("{name}_") } else { name.to_owned() }
}

impl IntoScript for Function {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        Callable::new(vm, self, None).map(Into::into)
    }

    fn given_as(_: &mut Hints) -> String {
        "Callable[..., Any]".to_owned()
    }
}
