//! Gives lines to the instructions that only tidy up, such as the jump over an `else`, or a return that is not written.
//!
//! If one simply kept the line of the instruction above it, a tracer would see that line run on paths that skip it.
//! So it takes the line of what leads to it, and has none if several things do. A return is copied for each instead,
//! because a frame that ends must be on a line.

use vm_bytecode::{Code, Label, Op};
use vm_syntax::Span;

/// The longest run of instructions, up to and with a return, that is copied.
const MAX_COPIED: u8 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Arrivals {
    None,
    One(Option<Span>),
    Many,
}

impl Arrivals {
    fn add(&mut self, span: Option<Span>) {
        *self = if *self == Self::None { Self::One(span) } else { Self::Many };
    }
}

/// `spans` has `None` for each instruction that tidies up. Jumps must already name instructions.
pub fn give_lines(code: &mut Code, spans: &mut Vec<Option<Span>>) {
    let len = code.ops.len();
    shorten_jumps(&mut code.ops, spans);
    let endings = ending_lengths(code, spans);
    let mut arrivals = vec![Arrivals::None; len + 1];
    code.handlers.iter().for_each(|handler| arrivals[handler.target.get()] = Arrivals::Many);
    for index in 0..len {
        match (spans[index], arrivals[index]) {
            (None, Arrivals::None) if index > 0 => continue,
            (None, Arrivals::One(span)) => spans[index] = span,
            _ => {}
        }
        let (span, flow) = (spans[index], code.ops[index].flow());
        if flow.falls_through {
            arrivals[index + 1].add(span);
        }
        let Some(target) = flow.target.map(Label::get) else { continue };
        if target <= index {
            if let Op::Jump { to } = code.ops[index] {
                code.ops[index] = Op::JumpBackward { to };
            }
        } else if endings[target] > 0
            && (arrivals[target] != Arrivals::None || code.ops[target - 1].flow().falls_through)
        {
            let copy = Label(code.ops.len() as u32);
            code.ops[index].target_mut().into_iter().for_each(|to| *to = copy);
            code.ops.extend_from_within(target..target + usize::from(endings[target]));
            spans.resize(code.ops.len(), span);
        } else {
            arrivals[target].add(span);
        }
    }
}

/// Takes each jump past a forward one that only tidies up, which then has fewer things that lead to it.
fn shorten_jumps(ops: &mut [Op], spans: &[Option<Span>]) {
    for index in (0..ops.len()).rev() {
        if let Some(first) = ops[index].flow().target.filter(|first| spans[first.get()].is_none())
            && let Op::Jump { to } = ops[first.get()]
            && to.0 > first.0
        {
            ops[index].target_mut().into_iter().for_each(|target| *target = to);
        }
    }
}

/// For each instruction that starts an ending that can be copied, the length of that. Otherwise zero.
fn ending_lengths(code: &Code, spans: &[Option<Span>]) -> Vec<u8> {
    let mut lengths = vec![0; code.ops.len() + 1];
    for (index, &op) in code.ops.iter().enumerate().rev().filter(|&(index, _)| spans[index].is_none()) {
        let goes_straight_on = op.flow().falls_through && op.flow().target.is_none();
        lengths[index] = match lengths[index + 1] {
            _ if code.handler_at(index).is_some() => 0,
            _ if op == Op::ReturnValue => 1,
            rest @ 1..MAX_COPIED if goes_straight_on => rest + 1,
            _ => 0,
        };
    }
    lengths
}
