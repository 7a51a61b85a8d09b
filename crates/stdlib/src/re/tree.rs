//! The syntax tree of a pattern. Flags have already been applied to it.

use super::class::Class;

pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Anchor {
    Start,
    LineStart,
    End,
    /// The end, or just before a final newline.
    LastLineEnd,
    LineEnd,
    Boundary {
        is_wanted: bool,
        is_unicode: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

#[derive(Clone, Copy, Debug)]
pub struct Repetition {
    pub min: u32,
    pub max: u32,
    pub greed: Greed,
}

/// The least and the greatest number of characters that something matches.
pub type Width = (u64, u64);

pub enum Shape {
    Literal(u32),
    Class(Class),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Capture(usize, Box<Node>),
    Atomic(Box<Node>),
    Repeat(Repetition, Box<Node>),
    Look { is_behind: bool, is_wanted: bool, body: Box<Node> },
    Reference { group: usize, flags: u32, width: Width },
    Conditional(usize, Box<[Node; 2]>),
}

pub struct Node {
    pub shape: Shape,
    pub width: Width,
}

impl From<Shape> for Node {
    fn from(shape: Shape) -> Self {
        let either = |nodes: &[Node]| {
            nodes.iter().fold((u64::MAX, 0), |(min, max), it| (it.width.0.min(min), it.width.1.max(max)))
        };
        let width = match &shape {
            Shape::Literal(_) | Shape::Class(_) => (1, 1),
            Shape::Anchor(_) | Shape::Look { .. } => (0, 0),
            Shape::Sequence(nodes) => nodes.iter().fold((0, 0), |(min, max), it| {
                (it.width.0.saturating_add(min), it.width.1.saturating_add(max))
            }),
            Shape::Choice(nodes) => either(nodes),
            Shape::Conditional(_, nodes) => either(&nodes[..]),
            Shape::Capture(_, body) | Shape::Atomic(body) => body.width,
            Shape::Repeat(Repetition { min, max, .. }, body) => {
                (body.width.0.saturating_mul((*min).into()), body.width.1.saturating_mul((*max).into()))
            }
            Shape::Reference { width, .. } => *width,
        };
        Self { shape, width }
    }
}
