//! Automatic indentation.

use vm::source::{Progress, progress};

pub const STEP: &str = "    ";

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn first_word(line: &str) -> &str {
    line.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
}

/// Whether the line is a further clause of a compound statement.
pub fn continues_statement(line: &str) -> bool {
    matches!(first_word(line), "elif" | "else" | "except" | "finally")
}

/// The indentation to offer after these lines.
pub fn offer(so_far: &str) -> String {
    let last =
        so_far.lines().next_back().filter(|_| progress(so_far) != Progress::InString).unwrap_or_default();
    let code = last.split_once(" #").map_or(last, |(code, _)| code).trim_end();
    margin(last).to_owned() + if code.ends_with([':', '(', '[', '{']) { STEP } else { "" }
}

/// The line that the user meant, given what was offered.
///
/// Indentation typed on top of the offer replaces it, and a clause such as `else` left at the offered
/// depth moves out to the statement that it belongs to.
pub fn settle(so_far: &str, offered: &str, line: &str) -> String {
    let Some(typed) = line.strip_prefix(offered).filter(|_| !offered.is_empty()) else {
        return line.to_owned();
    };
    if !continues_statement(typed) || !margin(typed).is_empty() || progress(so_far) != Progress::InBlock {
        return if margin(typed).len() >= offered.len() { typed } else { line }.to_owned();
    }
    let opens: &[&str] = match first_word(typed) {
        "elif" => &["if", "elif"],
        "else" => &["if", "elif", "for", "while", "async", "except"],
        _ => &["try", "except", "else"],
    };
    let mut deepest = offered.len() + 1;
    let enclosing = so_far.lines().rev().filter(|line| !line.trim().is_empty()).filter(|line| {
        let is_further_out = margin(line).len() < deepest;
        deepest = deepest.min(margin(line).len());
        is_further_out
    });
    let opener = enclosing.into_iter().find(|line| opens.contains(&first_word(line)));
    format!("{}{typed}", opener.map_or(offered, margin))
}
