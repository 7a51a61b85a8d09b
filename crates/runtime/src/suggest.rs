//! "Did you mean ...?"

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
