//! The order of a report: each exception after those that led to it, and the members of a group in their boxes.

use std::collections::HashSet;

use crate::Value;

const CAUSE: &str = "\nThe above exception was the direct cause of the following exception:\n";
const CONTEXT: &str = "\nDuring handling of the above exception, another exception occurred:\n";

/// What a report is about, which is exceptions or `traceback`'s summaries of them, and where it goes.
pub trait Medium {
    /// Its cause, and its context unless that is suppressed.
    fn predecessors(&mut self, subject: &Value) -> [Option<Value>; 2];
    /// None unless it is a group.
    fn members(&mut self, subject: &Value) -> Option<Vec<Value>>;
    fn has_frames(&mut self, subject: &Value) -> bool;
    /// Adds whole lines, each after the margin.
    fn text(&mut self, margin: &str, text: &str);
    /// Adds its frames, its message and its notes in the same way.
    fn body(&mut self, margin: &str, subject: &Value);
    fn is_full(&mut self) -> bool;
}

pub struct Outline<'a> {
    medium: &'a mut dyn Medium,
    most_members: usize,
    deepest: usize,
    /// The subjects that have been reached, by identity.
    seen: HashSet<usize>,
}

fn margin(depth: usize, edge: &str) -> String {
    if depth == 0 { String::new() } else { "  ".repeat(depth) + edge }
}

impl<'a> Outline<'a> {
    pub fn new(medium: &'a mut dyn Medium, most_members: usize, deepest: usize) -> Self {
        Self { medium, most_members, deepest, seen: HashSet::new() }
    }

    /// Adds `last` after its causes and contexts, inside `depth` boxes. Tells whether that drew the bottom of a
    /// box, which then serves for the box around it too.
    pub fn chain(&mut self, last: &Value, depth: usize) -> bool {
        self.seen.insert(last.address());
        let mut earlier: Vec<(Value, &str)> = Vec::new();
        while let Some(link) = self.predecessor(earlier.last().map_or(last, |link| &link.0)) {
            earlier.push(link);
        }
        let mut closed_box = false;
        for (subject, relation) in earlier.iter().rev() {
            if self.medium.is_full() {
                self.medium.text(&margin(depth, "| "), "... (the report is too long)\n");
                break;
            }
            closed_box |= self.alone(subject, depth);
            self.medium.text(&margin(depth, "| "), relation);
        }
        self.alone(last, depth) || closed_box
    }

    fn predecessor(&mut self, subject: &Value) -> Option<(Value, &'static str)> {
        let links = self.medium.predecessors(subject).into_iter().zip([CAUSE, CONTEXT]);
        links
            .filter_map(|(other, relation)| Some((other?, relation)))
            .find(|link| self.seen.insert(link.0.address()))
    }

    fn alone(&mut self, subject: &Value, outer_depth: usize) -> bool {
        let members = self.medium.members(subject);
        let depth = outer_depth.max(members.is_some().into());
        if members.is_some() && outer_depth > self.deepest {
            self.medium.text(&margin(depth, "| "), &format!("... (max_group_depth is {})", self.deepest));
            return false;
        } else if self.medium.has_frames(subject) {
            let kind = if members.is_some() { "Exception Group " } else { "" };
            let heading = format!("{kind}Traceback (most recent call last):");
            self.medium.text(&margin(depth, if outer_depth == 0 { "+ " } else { "| " }), &heading);
        }
        self.medium.body(&margin(depth, "| "), subject);
        members.map(|members| self.boxes(&members, depth)).is_some()
    }

    fn boxes(&mut self, members: &[Value], depth: usize) {
        let mut is_closed = false;
        for (index, member) in members.iter().enumerate() {
            let is_cut = index == self.most_members || self.medium.is_full();
            let title = if is_cut { "...".to_owned() } else { (index + 1).to_string() };
            let rule = format!("+---------------- {title} ----------------");
            self.medium.text(&margin(depth, if index == 0 { "+-" } else { "  " }), &rule);
            is_closed = !is_cut && self.chain(member, depth + 1);
            if is_cut {
                let left = members.len() - index;
                let plural = if left == 1 { "" } else { "s" };
                self.medium.text(&margin(depth + 1, "| "), &format!("and {left} more exception{plural}"));
                break;
            }
        }
        if !is_closed {
            self.medium.text(&margin(depth, "  "), "+------------------------------------");
        }
    }
}
