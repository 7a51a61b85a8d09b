//! An exception's part of a report: its frames, its message and its notes.

use super::outline::Medium;
use super::page::{Colour, Page};
use super::{hint, shown};
use crate::exceptions::SYNTAX_ERROR;
use crate::{Bytes, Exception, Ref, Str, Value};

impl Medium for Page<'_> {
    fn predecessors(&mut self, subject: &Value) -> [Option<Value>; 2] {
        let Some(exception) = subject.downcast::<Exception>() else { return [None, None] };
        let context = exception.context.get_as().filter(|_| !exception.suppress_context.get());
        [exception.cause.get_as::<Exception>(), context].map(|other| other.map(Into::into))
    }

    fn members(&mut self, subject: &Value) -> Option<Vec<Value>> {
        Some(subject.downcast::<Exception>()?.members().to_vec()).filter(|members| !members.is_empty())
    }

    fn has_frames(&mut self, subject: &Value) -> bool {
        subject.downcast::<Exception>().is_some_and(|exception| !self.entries(exception).is_empty())
    }

    fn text(&mut self, margin: &str, text: &str) {
        margin.clone_into(&mut self.margin);
        self.line(text);
    }

    fn body(&mut self, margin: &str, subject: &Value) {
        margin.clone_into(&mut self.margin);
        if let Some(exception) = subject.downcast::<Exception>() {
            self.frames(&self.entries(exception), true);
            self.message(exception);
            self.notes(exception);
        }
    }

    fn is_full(&mut self) -> bool {
        Page::is_full(self)
    }
}

impl Page<'_> {
    fn message(&mut self, exception: &Ref<Exception>) {
        let class = self.paint(Colour::CLASS, exception.as_value().class().full_name(self.vm, true));
        if exception.as_value().is_a(&SYNTAX_ERROR) {
            return self.syntax_error(&class, exception);
        }
        let message = shown(self.vm, self.vm.str(exception.as_value()), "exception str()");
        match message + &hint::suffix(self.vm, exception, exception.traceback(self.vm).get_as()) {
            message if message.is_empty() => self.line(&class),
            message => self.line(&format!("{class}: {}", self.paint(Colour::DETAIL, message))),
        }
    }

    fn notes(&mut self, exception: &Ref<Exception>) {
        let vm = self.vm;
        let notes = match vm.try_attr(exception.as_value(), "__notes__") {
            Ok(Some(notes)) if !notes.is_none() => notes,
            Ok(_) => return,
            Err(error) => {
                let error = shown(vm, vm.repr(error.into_exception(vm).as_value()), "exception repr()");
                return self.line(&format!("Ignored error getting __notes__: {error}"));
            }
        };
        let is_text = notes.downcast::<Str>().is_some() || notes.downcast::<Bytes>().is_some();
        if is_text || !notes.is_sequence() {
            return self.line(&shown(vm, vm.repr(&notes), "__notes__ repr()"));
        }
        for note in vm.collect(&notes).unwrap_or_default() {
            if !self.is_full() {
                self.line(&shown(vm, vm.str(&note), "note str()"));
            }
        }
    }
}
