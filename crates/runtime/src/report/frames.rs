//! The frames of a traceback, and the source that they point into.

use std::collections::HashMap;
use std::rc::Rc;

use super::carets::{Excerpt, Mark};
use super::page::{Colour, Page};
use crate::types::callables::code::Origin;
use crate::types::support::traceback::Traceback;
use crate::{Exception, Ref, Str, Vm, compile, import, report};

/// Only this many of the innermost frames are printed, unless `sys.tracebacklimit` says otherwise.
const DEFAULT_LIMIT: i64 = 1000;
/// How often a line is printed in a row before its repeats are counted instead.
const MAX_REPEATS: usize = 3;

/// The text that some code was compiled from, or else what its file holds now.
pub fn source_of(vm: &Vm, origin: &Origin) -> Option<Ref<Str>> {
    let name = origin.filename.as_bytes();
    if origin.source.is_some() || name.starts_with(b"<") && name.ends_with(b">") {
        return origin.source.clone();
    }
    let path = crate::io::to_path(vm, origin.filename.as_value()).ok()?;
    // Reading a pipe or a device might never end.
    vm.host().entry_kind(&path).filter(|kind| *kind == crate::host::EntryKind::File)?;
    let text = compile::decode_source(vm, &import::read_file(vm, &path).ok()?, &origin.filename).ok()?;
    Str::new(vm, &*vm_syntax::source::normalize_newlines(text.text().as_str()?)).ok()
}

/// A source, and where its lines start.
struct File {
    text: Ref<Str>,
    starts: Vec<u32>,
}

impl File {
    fn new(text: Ref<Str>) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.as_bytes().len()]);
        Self { starts: std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect(), text }
    }

    fn line(&self, number: u32) -> Option<&str> {
        let &[start, next] = self.starts.get((number as usize).checked_sub(1)?..)?.first_chunk()?;
        let line = self.text.as_bytes().get(start as usize..next as usize - 1)?;
        str::from_utf8(line).ok().map(str::trim_end)
    }
}

/// The sources that a report has needed, by file name and the identity of the text that was kept.
#[derive(Default)]
pub struct Files(HashMap<(String, Option<usize>), Option<Rc<File>>>);

impl Files {
    fn get(&mut self, vm: &Vm, origin: &Origin) -> Option<Rc<File>> {
        let key = (
            report::copy_of(vm, &origin.filename),
            origin.source.as_ref().map(|text| text.as_value().address()),
        );
        self.0.entry(key).or_insert_with(|| source_of(vm, origin).map(File::new).map(Rc::new)).clone()
    }
}

fn is_same_line(first: &Ref<Traceback>, second: &Ref<Traceback>) -> bool {
    let [one, other] = [first, second].map(|entry| &entry.frame.code);
    first.line == second.line
        && one.name.text() == other.name.text()
        && one.origin.filename.text() == other.origin.filename.text()
}

impl Page<'_> {
    /// The entries of an exception's traceback that are to be printed.
    pub fn entries(&self, exception: &Exception) -> Vec<Ref<Traceback>> {
        let limit = report::setting(self.vm, "tracebacklimit").filter(|limit| limit.as_integer().is_some());
        let limit = limit.and_then(|limit| self.vm.clamped_index(&limit).ok()).unwrap_or(DEFAULT_LIMIT);
        let mut entries: Vec<_> = Traceback::chain(exception.traceback(self.vm).get_as())
            .filter(|entry| !entry.frame.code.origin.is_hidden)
            .collect();
        _ = self.vm.charge(entries.len());
        entries.split_off(entries.len().saturating_sub(limit.max(0) as usize))
    }

    pub fn frames(&mut self, entries: &[Ref<Traceback>], with_carets: bool) {
        for run in entries.chunk_by(is_same_line) {
            if self.is_full() {
                return;
            }
            run.iter().take(MAX_REPEATS).for_each(|entry| self.frame(entry, with_carets));
            if let more @ 1.. = run.len().saturating_sub(MAX_REPEATS) {
                let plural = if more == 1 { "" } else { "s" };
                self.line(&format!("  [Previous line repeated {more} more time{plural}]"));
            }
        }
    }

    /// `  File "name", line 1`.
    pub fn place(&self, filename: &str, line: impl std::fmt::Display) -> String {
        let filename = self.paint(Colour::DETAIL, format_args!("\"{filename}\""));
        format!("  File {filename}, line {}", self.paint(Colour::DETAIL, line))
    }

    fn frame(&mut self, entry: &Traceback, with_carets: bool) {
        let code = &entry.frame.code;
        let place = self.place(&report::copy_of(self.vm, &code.origin.filename), entry.line);
        self.line(&format!(
            "{place}, in {}",
            self.paint(Colour::DETAIL, report::copy_of(self.vm, &code.name))
        ));
        let Some(file) = self.files.get(self.vm, &code.origin) else { return };
        let Some(first) = entry.line.try_into().ok().and_then(|line| file.line(line)) else { return };
        let position = code.position(entry.position());
        let lines: Option<Vec<_>> = (position.line..=position.end_line).map(|line| file.line(line)).collect();
        let excerpt = lines.filter(|_| with_carets && entry.line == position.line.into()).and_then(|lines| {
            self.vm.charge(lines.iter().map(|line| line.len()).sum()).ok()?;
            Excerpt::new(lines, position.column as usize, position.end_column as usize)
        });
        match excerpt {
            Some(excerpt) => self.excerpt(&excerpt),
            None if first.is_empty() => {}
            None => self.line(&format!("    {}", first.trim_start())),
        }
    }

    pub fn excerpt(&mut self, excerpt: &Excerpt) {
        let mut next = 0;
        for row in excerpt.telling_rows() {
            match row - next {
                0 => {}
                1 => self.row(excerpt, next),
                skipped => self.line(&format!("    ...<{skipped} lines>...")),
            }
            self.row(excerpt, row);
            next = row + 1;
        }
    }

    fn row(&mut self, excerpt: &Excerpt, row: usize) {
        let (mut code, mut carets) = (String::from("    "), String::from("    "));
        for (mark, text) in excerpt.pieces(row) {
            let under = |symbol: &str| symbol.repeat(super::carets::width(text));
            let (text, under) = match mark {
                Mark::Before => (text.to_owned(), under(" ")),
                Mark::Range => (self.paint(Colour::RANGE, text), self.paint(Colour::RANGE, under("~"))),
                Mark::Focus => (self.paint(Colour::FOCUS, text), self.paint(Colour::FOCUS, under("^"))),
                Mark::After => (text.to_owned(), String::new()),
            };
            code += &text;
            carets += &under;
        }
        self.line(&code);
        if excerpt.has_carets {
            self.line(&carets);
        }
    }
}
