//! Line editing on a terminal: history, colours, completion and the indentation keys.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io;
use std::path::PathBuf;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{
    Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext,
    EventHandler, Helper, KeyCode, KeyEvent, Modifiers, Movement, RepeatCount,
};
use vm::Interpreter;
use vm::source::{Highlight, highlights};

use super::indentation::{self, STEP};
use super::{Line, Lines};
use crate::output;

pub struct Terminal<'a, 'vm> {
    editor: Editor<Assistant<'a, 'vm>, FileHistory>,
    history: Option<PathBuf>,
    is_coloured: bool,
}

struct Assistant<'a, 'vm> {
    interpreter: &'a RefCell<&'vm mut Interpreter>,
    /// The earlier lines of the input, on which the colours of this one depend.
    so_far: String,
}

impl<'a, 'vm> Terminal<'a, 'vm> {
    pub fn new(interpreter: &'a RefCell<&'vm mut Interpreter>, is_coloured: bool) -> io::Result<Self> {
        let colours = if is_coloured { ColorMode::Forced } else { ColorMode::Disabled };
        let config = Config::builder()
            .color_mode(colours)
            .completion_type(CompletionType::List)
            .indent_size(STEP.len() as u8)
            .max_history_size(1000);
        let mut editor =
            config.and_then(|config| Editor::with_config(config.build())).map_err(io::Error::other)?;
        editor.set_helper(Some(Assistant { interpreter, so_far: String::new() }));
        for key in [KeyCode::Tab, KeyCode::Backspace] {
            editor.bind_sequence(
                KeyEvent(key, Modifiers::NONE),
                EventHandler::Conditional(Box::new(IndentKey(key))),
            );
        }
        let history = std::env::var_os("VM_HISTORY")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".vm_history")));
        // The prompt works without a history, and the first session has none.
        _ = history.as_ref().map(|path| editor.load_history(path));
        Ok(Self { editor, history, is_coloured })
    }

    /// Shows the line that has just been entered as it was understood, if it is on the row above the cursor.
    fn redraw(&mut self, prompt: &str, typed: &str, settled: &str) {
        let (prompt, columns) = (prompt.rsplit('\n').next().unwrap_or(prompt), self.editor.dimensions());
        if typed.contains('\n')
            || columns.is_none_or(|(columns, _)| prompt.len() + typed.len() >= columns.into())
        {
            return;
        }
        let (prompt, line) = match self.editor.helper().filter(|_| self.is_coloured) {
            Some(assistant) => (assistant.highlight_prompt(prompt, true), assistant.highlight(settled, 0)),
            None => (prompt.into(), settled.into()),
        };
        output::print(&format!("\x1B[A\r\x1B[K{prompt}{line}\n"));
    }
}

impl Lines for Terminal<'_, '_> {
    fn read(&mut self, prompt: &str, so_far: &str) -> io::Result<Line> {
        if let Some(assistant) = self.editor.helper_mut() {
            so_far.clone_into(&mut assistant.so_far);
        }
        // These marks tell other line editors which part of a prompt takes no room.
        let (prompt, offered) = (prompt.replace(['\x01', '\x02'], ""), indentation::offer(so_far));
        match self.editor.readline_with_initial(&prompt, (&offered, "")) {
            Ok(line) => {
                let settled = indentation::settle(so_far, &offered, &line);
                if settled != line {
                    self.redraw(&prompt, &line, &settled);
                }
                Ok(Line::Text(settled))
            }
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                output::print("\n");
                Ok(Line::Undecodable)
            }
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(other) => Err(io::Error::other(other)),
        }
    }

    fn remember(&mut self, input: &str) {
        if let (Ok(true), Some(path)) = (self.editor.add_history_entry(input), &self.history) {
            _ = self.editor.append_history(path);
        }
    }
}

/// In a line's margin, Tab and Backspace move by a whole step.
struct IndentKey(KeyCode);

impl ConditionalEventHandler for IndentKey {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let margin = context.line()[..context.pos()]
            .rsplit('\n')
            .next()
            .filter(|before| before.bytes().all(|byte| byte == b' '))?;
        match self.0 {
            KeyCode::Tab => Some(Cmd::Insert(1, STEP.to_owned())),
            _ => (!margin.is_empty()).then_some(Cmd::Dedent(Movement::WholeLine)),
        }
    }
}

impl Completer for Assistant<'_, '_> {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.interpreter.borrow_mut().complete(&line[..cursor]))
    }
}

impl Highlighter for Assistant<'_, '_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let whole = format!("{}{line}", self.so_far);
        let (mut painted, mut done) = (String::new(), self.so_far.len());
        for (range, highlight) in
            highlights(&whole).into_iter().filter(|(range, _)| range.end > self.so_far.len())
        {
            let style = match highlight {
                Highlight::Keyword => "1;34",
                Highlight::Definition => "1",
                Highlight::Number => "33",
                Highlight::String => "32",
                Highlight::Comment => "31",
            };
            let start = range.start.max(done);
            painted += &format!("{}\x1B[{style}m{}\x1B[0m", &whole[done..start], &whole[start..range.end]);
            done = range.end;
        }
        (painted + &whole[done..]).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        format!("\x1B[1;35m{prompt}\x1B[0m").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Hinter for Assistant<'_, '_> {
    type Hint = String;
}

impl Validator for Assistant<'_, '_> {}

impl Helper for Assistant<'_, '_> {}
