//! An exception's message and notes, the exceptions that led to it, and the members of a group.

use super::page::{Colour, Page};
use super::{hint, shown};
use crate::exceptions::SYNTAX_ERROR;
use crate::{Bytes, Exception, Ref, Str};

const MAX_GROUP_DEPTH: usize = 10;
const MAX_GROUP_WIDTH: usize = 15;

const CAUSE: &str = "\nThe above exception was the direct cause of the following exception:\n";
const CONTEXT: &str = "\nDuring handling of the above exception, another exception occurred:\n";

impl Page<'_> {
    /// Prints `last` after its causes and contexts. Tells whether that drew the bottom of a box,
    /// which then serves for the box around it too.
    pub fn chain(&mut self, last: &Ref<Exception>) -> bool {
        self.seen.insert(last.as_value().id());
        let mut earlier: Vec<(Ref<Exception>, &str)> = Vec::new();
        while let Some(link) = self.predecessor(earlier.last().map_or(last, |(exception, _)| exception)) {
            earlier.push(link);
        }
        let mut closed_box = false;
        for (exception, relation) in earlier.iter().rev() {
            if self.is_full() {
                self.line("... (the report is too long)\n");
                break;
            }
            closed_box |= self.exception(exception);
            self.line(relation);
        }
        self.exception(last) || closed_box
    }

    fn predecessor(&mut self, exception: &Exception) -> Option<(Ref<Exception>, &'static str)> {
        let context = exception.context.get_as::<Exception>().filter(|_| !exception.suppress_context.get());
        [(exception.cause.get_as(), CAUSE), (context, CONTEXT)]
            .into_iter()
            .filter_map(|(other, relation)| Some((other?, relation)))
            .find(|(other, _)| self.seen.insert(other.as_value().id()))
    }

    fn exception(&mut self, exception: &Ref<Exception>) -> bool {
        let (members, entries) = (exception.members(), self.entries(exception));
        let (is_group, outer_depth) = (!members.is_empty(), self.depth);
        if is_group && self.depth > MAX_GROUP_DEPTH {
            self.line(&format!("... (max_group_depth is {MAX_GROUP_DEPTH})"));
            return false;
        }
        self.depth = self.depth.max(is_group.into());
        match (is_group, outer_depth) {
            _ if entries.is_empty() => {}
            (false, _) => self.line("Traceback (most recent call last):"),
            (true, 0) => self.edge("+ ", "Exception Group Traceback (most recent call last):"),
            (true, _) => self.line("Exception Group Traceback (most recent call last):"),
        }
        self.frames(&entries, true);
        self.message(exception);
        self.notes(exception);
        if is_group {
            self.members(&members);
        }
        self.depth = outer_depth;
        is_group
    }

    fn members(&mut self, members: &[crate::Value]) {
        let rule = |title: &str| format!("+---------------- {title} ----------------");
        let mut is_closed = false;
        for (index, member) in members.iter().filter_map(|member| member.downcast()).enumerate() {
            let is_cut = index == MAX_GROUP_WIDTH || self.is_full();
            let title = if is_cut { "...".to_owned() } else { (index + 1).to_string() };
            self.edge(if index == 0 { "+-" } else { "  " }, &rule(&title));
            self.depth += 1;
            is_closed = !is_cut && self.chain(member);
            if is_cut {
                let left = members.len() - index;
                self.line(&format!("and {left} more exception{}", if left == 1 { "" } else { "s" }));
            }
            self.depth -= 1;
            if is_cut {
                break;
            }
        }
        if !is_closed {
            self.edge("  ", "+------------------------------------");
        }
    }

    fn message(&mut self, exception: &Ref<Exception>) {
        let class = self.paint(Colour::CLASS, exception.as_value().class().full_name(self.vm, true));
        if exception.as_value().is_a(&SYNTAX_ERROR) {
            return self.syntax_error(&class, exception);
        }
        let message = shown(self.vm, self.vm.str(exception.as_value()), "exception str()");
        match message + &hint::suffix(self.vm, exception) {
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
