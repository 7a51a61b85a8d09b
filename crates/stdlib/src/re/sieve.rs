//! Skips to where a match could start, going by its first few characters. For subjects of one byte to a character.

use super::tree::{Node, Repetition, Shape};

/// How many nodes may be visited before the pattern is taken to be too intricate.
const BUDGET: usize = 200;

/// A bit for each of a match's first offsets.
type Offsets = u8;

pub struct Sieve {
    /// Where each byte can be.
    places: [Offsets; 256],
    /// How many offsets every match reaches.
    len: usize,
}

impl Sieve {
    pub fn new(tree: &Node) -> Option<Box<Self>> {
        let len = Some(tree.width.0.min(Offsets::BITS.into()) as usize).filter(|&len| len > 1)?;
        let mut sieve = Box::new(Self { places: [0; 256], len });
        sieve.admit(tree, 1, &mut { BUDGET }).map(|_| sieve)
    }

    /// Lets through whatever `node` can match from one of `starts`, and tells where that can end.
    fn admit(&mut self, node: &Node, starts: Offsets, budget: &mut usize) -> Option<Offsets> {
        if starts == 0 {
            return Some(0);
        }
        *budget = budget.checked_sub(1)?;
        let mut either = |nodes: &[Node]| {
            nodes.iter().try_fold(0, |ends, it| Some(ends | self.admit(it, starts, budget)?))
        };
        match &node.shape {
            Shape::Choice(nodes) => either(nodes),
            Shape::Conditional(_, nodes) => either(&nodes[..]),
            Shape::Literal(code) => {
                self.places.get_mut(*code as usize).into_iter().for_each(|place| *place |= starts);
                Some(starts << 1)
            }
            Shape::Class(class) => {
                (0..=255)
                    .filter(|&byte| class.narrow.has(byte))
                    .for_each(|byte| self.places[usize::from(byte)] |= starts);
                Some(starts << 1)
            }
            Shape::Anchor(_) | Shape::Look { .. } => Some(starts),
            Shape::Sequence(nodes) => {
                nodes.iter().try_fold(starts, |starts, it| self.admit(it, starts, budget))
            }
            Shape::Capture(_, body) | Shape::Atomic(body) => self.admit(body, starts, budget),
            Shape::Repeat(Repetition { min, max, .. }, body) => {
                // Further turns reach no offset that these have not.
                let [min, max] = [*min, *max].map(|count| count.min(Offsets::BITS));
                let (mut reached, mut ends) = (starts, if min == 0 { starts } else { 0 });
                for turn in 1..=max {
                    reached = self.admit(body, reached, budget)?;
                    ends |= if turn >= min { reached } else { 0 };
                }
                Some(ends)
            }
            Shape::Reference { .. } => None,
        }
    }

    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<usize> {
        let (last, mut alive) = (1 << (self.len - 1), 0u32);
        let end = text.iter().position(|&byte| {
            alive = (alive * 2 + 1) & u32::from(self.places[usize::from(byte)]);
            alive & last != 0
        });
        end.map(|end| end + 1 - self.len)
    }
}
