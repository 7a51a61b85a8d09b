//! `_traceback`: the parts of a report, for the `traceback` module to fill with its summaries.

use super::carets::Excerpt;
use super::outline::{Medium, Outline};
use super::page::Page;
use super::{copy_of, hint, syntax};
use crate::{Buf, Error, Exception, IntoValue, NativeModule, Ref, Result, Str, Value, Vm, methods};

pub static MODULE: NativeModule = NativeModule {
    name: "_traceback",
    doc: "The native part of `traceback`.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// Lists the parts of a report on `TracebackException`s.
struct Summaries<'vm> {
    vm: &'vm Vm,
    follows_chains: bool,
    parts: Buf<Value>,
    /// After this, nothing more is done.
    failure: Option<Error>,
}

impl Summaries<'_> {
    fn attempt<T>(&mut self, work: impl FnOnce(&Vm, &mut Buf<Value>) -> Result<T>) -> Option<T> {
        self.failure.is_none().then_some(())?;
        let ready = self.vm.check_stack("").and_then(|()| self.vm.charge(1));
        ready.and_then(|()| work(self.vm, &mut self.parts)).map_err(|error| self.failure = Some(error)).ok()
    }

    fn attribute(&mut self, subject: &Value, name: &str) -> Option<Value> {
        self.attempt(|vm, _| vm.attr(subject, name)).filter(|value| !value.is_none())
    }

    fn holds(&mut self, subject: &Value, name: &str) -> bool {
        self.attempt(|vm, _| vm.truth(&vm.attr(subject, name)?)) == Some(true)
    }
}

impl Medium for Summaries<'_> {
    fn predecessors(&mut self, subject: &Value) -> [Option<Value>; 2] {
        if !self.follows_chains {
            return [None, None];
        }
        let context =
            self.attribute(subject, "__context__").filter(|_| !self.holds(subject, "__suppress_context__"));
        [self.attribute(subject, "__cause__"), context]
    }

    fn members(&mut self, subject: &Value) -> Option<Vec<Value>> {
        let members = self.attribute(subject, "exceptions")?;
        self.attempt(|vm, _| vm.collect(&members).map(|members| members.to_vec()))
    }

    fn has_frames(&mut self, subject: &Value) -> bool {
        self.holds(subject, "stack")
    }

    fn text(&mut self, margin: &str, text: &str) {
        self.attempt(|vm, parts| parts.push(vm, (margin, format!("{text}\n")).into_value(vm)?));
    }

    fn body(&mut self, margin: &str, subject: &Value) {
        self.attempt(|vm, parts| parts.push(vm, (margin, subject).into_value(vm)?));
    }

    fn is_full(&mut self) -> bool {
        self.failure.is_some()
    }
}

struct Functions;

#[methods(FUNCTIONS for "_traceback")]
impl Functions {
    /// The parts of a report in order, each after its margin: text, or a summary that stands for its own lines.
    fn outline(vm: &Vm, summary: &Value, follows_chains: bool, width: i64, depth: i64) -> Result<Buf<Value>> {
        let mut medium = Summaries { vm, follows_chains, parts: Buf::new(), failure: None };
        Outline::new(&mut medium, width.max(0) as usize, depth.max(0) as usize).chain(summary, 0);
        medium.failure.map_or(Ok(medium.parts), Err)
    }

    /// What to add to a message about a missing name.
    fn hint(vm: &Vm, exception: &Ref<Exception>, traceback: &Value) -> String {
        hint::suffix(vm, exception, traceback.downcast().cloned())
    }

    /// For a mistyped keyword, a better message and its two offsets. Otherwise None.
    fn keyword_hint(vm: &Vm, error: &Exception) -> Option<(String, i64, i64)> {
        syntax::keyword_hint(vm, error)
    }

    /// Lines with marks from a byte of the first to one of the last. None if those do not fit.
    fn excerpt(vm: &Vm, lines: &Ref<Str>, start: i64, end: i64, is_coloured: bool) -> Result<Option<String>> {
        let (lines, mut page) = (copy_of(vm, lines), Page::new(vm, is_coloured));
        vm.charge(lines.len())?;
        let [start, end] = [start, end].map(|column| column.clamp(0, u32::MAX.into()) as usize);
        Ok(Excerpt::new(lines.split('\n').collect(), start, end)
            .map(|it| page.excerpt(&it))
            .map(|()| page.finish()))
    }

    /// A line with marks between two offsets of a `SyntaxError`.
    fn underline(vm: &Vm, line: &Ref<Str>, offset: &Value, end_offset: &Value, is_coloured: bool) -> String {
        let mut page = Page::new(vm, is_coloured);
        page.underline(&copy_of(vm, line), offset.as_i64(), end_offset.as_i64());
        page.finish()
    }
}
