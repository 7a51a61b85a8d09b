//! Sorting for where speed does not matter. The standard sorts add some 7 KB to the program at each place of use, and
//! these share one.

use std::cmp::Ordering;

/// Stable sorts, which every crate above this one uses too.
pub trait SortCompactly<T> {
    fn sort_compactly_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn sort_compactly_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.sort_compactly_by(|left, right| key(left).cmp(&key(right)));
    }
}

impl<T> SortCompactly<T> for [T] {
    fn sort_compactly_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (place, source) in
            swaps(self.len(), &|left, right| compare(&self[left], &self[right])).into_iter().enumerate()
        {
            self.swap(place, source);
        }
    }
}

/// For each place in turn, the place to swap it with. There are none if the items are in order.
#[inline(never)]
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut order = Vec::from_iter(0..len);
    order.sort_by(|&left, &right| compare(left, right));
    for place in 0..len {
        // An item that stood earlier has been swapped away, perhaps several times.
        while order[place] < place {
            order[place] = order[order[place]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::SortCompactly;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for len in 0..200 {
            let mut items = Vec::from_iter((0..len).map(|at| ((at * at + len) % 23, at)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.sort_compactly_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
