//! What has been written on the terminal's last line, which a line editor must not draw over.

use std::cell::RefCell;

use crate::host::File;
use crate::{Payload, Result, Trace, Vm, builtin_type};

/// More than fits on a few rows of any screen.
const MAX_KEPT: usize = 4096;

builtin_type! {
    LAST_LINE: LastLine = "last_line";
}

#[derive(Default, Trace)]
struct LastLine(#[untraced] RefCell<Vec<u8>>);

impl Payload for LastLine {
    const NAME: &'static str = "last_line";
}

pub(crate) fn watch(vm: &Vm) -> Result<()> {
    vm.state(|| vm.alloc(&LAST_LINE, LastLine::default())).map(drop)
}

/// Hears of what was written to a file, or of a line that was typed, whose end a terminal has echoed.
pub(super) fn note(vm: &Vm, file: &dyn File, data: &[u8]) {
    let Some(last) = vm.existing_state::<LastLine>().filter(|_| matches!(file.system_number(), Some(0..=2)))
    else {
        return;
    };
    let (mut line, end) = (last.0.borrow_mut(), data.iter().rposition(|byte| b"\r\n".contains(byte)));
    let rest = &data[end.map_or(0, |end| end + 1)..];
    if (!rest.is_empty() || !line.is_empty()) && file.is_terminal() {
        if end.is_some() {
            line.clear();
        }
        let room = MAX_KEPT - line.len();
        line.extend(rest.iter().take(room));
    }
}

/// The line that output has left unfinished, which the caller is about to finish.
pub fn take_unfinished_line(vm: &Vm) -> Vec<u8> {
    vm.existing_state::<LastLine>().map(|last| last.0.take()).unwrap_or_default()
}
