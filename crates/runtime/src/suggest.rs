//! "Did you mean ...?"

use vm_syntax::SortCompactly;

use crate::Text;

/// Changing a letter's case costs one; any other edit costs this.
const EDIT_COST: usize = 2;
const MAX_NAME_LEN: usize = 40;

/// The first of the candidates that are closest to `name`, if about a third of it or less must change.
pub fn nearest<'a>(name: Text, candidates: impl IntoIterator<Item = Text<'a>>) -> Option<Text<'a>> {
    let comparable =
        candidates.into_iter().filter(|other| *other != name && other.len().max(name.len()) <= MAX_NAME_LEN);
    let scored = comparable.map(|other| (distance(name.as_bytes(), other.as_bytes()), other));
    let close = scored.filter(|(cost, other)| *cost <= (name.len() + other.len() + 3) * EDIT_COST / 6);
    close.min_by_key(|(cost, _)| *cost).map(|(_, other)| other)
}

/// The few keywords that have most letters in common with `name`, in order, if that is half or more.
pub fn similar_keywords(name: &str) -> impl Iterator<Item = &'static str> {
    const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else \
        except finally for from global if import in is lambda nonlocal not or pass raise return try while \
        with yield";
    let percent =
        |keyword: &str| 200 * shared_len(name.as_bytes(), keyword.as_bytes()) / (name.len() + keyword.len());
    let mut similar: Vec<_> =
        KEYWORDS.split(' ').filter(|it| name.len() <= MAX_NAME_LEN && percent(it) >= 50).collect();
    similar.sort_compactly_by_key(|keyword| std::cmp::Reverse(percent(keyword)));
    similar.into_iter().take(3)
}

/// The length of the longest common subsequence.
fn shared_len(first: &[u8], second: &[u8]) -> usize {
    let mut row = vec![0; second.len() + 1];
    for letter in first {
        let mut diagonal = 0;
        for (index, other) in second.iter().enumerate() {
            let best = if letter == other { diagonal + 1 } else { row[index].max(row[index + 1]) };
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[second.len()]
}

fn distance(from: &[u8], to: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).map(|len| len * EDIT_COST).collect();
    for old in from {
        let mut diagonal = row[0];
        row[0] += EDIT_COST;
        for (index, new) in to.iter().enumerate() {
            let swap = if old.eq_ignore_ascii_case(new) { usize::from(old != new) } else { EDIT_COST };
            let best = (diagonal + swap).min(row[index].min(row[index + 1]) + EDIT_COST);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[to.len()]
}
