//! Targets are parsed as expressions, and checked here.

use crate::ast::{ExprId, ExprKind, Literal};
use crate::build::Builder;
use crate::{Result, reject};

pub(crate) const MEANT_COMPARISON: &str = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?";

impl Builder<'_> {
    /// The first part of `target` that cannot be assigned to or deleted.
    fn invalid_part(&self, target: ExprId, may_be_starred: bool) -> Option<ExprId> {
        let mut pending = vec![target];
        while let Some(part) = pending.pop() {
            match &self.tree[part].kind {
                ExprKind::Name(_) | ExprKind::Attribute { .. } | ExprKind::Subscript { .. } => {}
                ExprKind::Tuple(items) | ExprKind::List(items) => pending.extend(items.iter().rev()),
                ExprKind::Starred(inner) if may_be_starred => pending.push(*inner),
                _ => return Some(part),
            }
        }
        None
    }

    pub fn target(&self, target: ExprId) -> Result<ExprId> {
        match self.invalid_part(target, true).map(|part| &self.tree[part]) {
            Some(part) => reject!(part.span, "cannot assign to {}", part.kind.description()),
            None => Ok(target),
        }
    }

    /// Like `target`, where the `=` may have been meant as a comparison.
    pub fn assignment_targets(&self, targets: &[ExprId]) -> Result<()> {
        for &target in targets {
            let Some(part) = self.invalid_part(target, true) else { continue };
            let (node, what) = (&self.tree[part], self.tree[part].kind.description());
            // In `a = 1, b = 2`, the second target starts with what was meant as a value.
            if let ([first, second, ..], ExprKind::Tuple(items)) = (targets, &self.tree[target].kind)
                && (*second, items.first()) == (target, Some(&part))
                && !self.tree[target].parenthesized
                && matches!(self.tree[*first].kind, ExprKind::Name(_))
            {
                reject!(self.tree[*first].span.to(node.span), "{MEANT_COMPARISON}");
            }
            let is_last = part == target
                || self.tree[target].span.end == node.span.end && !self.tree[target].parenthesized;
            let is_operand = match node.kind {
                ExprKind::Yield(_) | ExprKind::YieldFrom(_) if !node.parenthesized => {
                    reject!(node.span, "assignment to yield expression not possible")
                }
                ExprKind::Literal(Literal::None | Literal::Bool(_)) => false,
                ExprKind::Comprehension(_) => !node.parenthesized,
                ExprKind::Compare { .. } | ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_) => {
                    node.parenthesized
                }
                ExprKind::Conditional { .. } | ExprKind::Lambda { .. } => node.parenthesized,
                _ => true,
            };
            let hint = if is_operand && is_last && targets.len() == 1 {
                " here. Maybe you meant '==' instead of '='?"
            } else {
                ""
            };
            reject!(node.span, "cannot assign to {what}{hint}");
        }
        Ok(())
    }

    pub fn deletion_targets(&self, targets: &[ExprId]) -> Result<()> {
        match targets.iter().find_map(|&target| self.invalid_part(target, false)).map(|part| &self.tree[part])
        {
            Some(part) => reject!(part.span, "cannot delete {}", part.kind.description()),
            None => Ok(()),
        }
    }

    /// The target of an augmented or an annotated assignment.
    pub fn single_target(&self, target: ExprId, is_annotated: bool) -> Result<ExprId> {
        let (node, what) = (&self.tree[target], self.tree[target].kind.description());
        match node.kind {
            ExprKind::Name(_) | ExprKind::Attribute { .. } | ExprKind::Subscript { .. } => Ok(target),
            _ if !is_annotated => {
                reject!(node.span, "'{what}' is an illegal expression for augmented assignment")
            }
            ExprKind::Tuple(ref items) | ExprKind::List(ref items) => {
                let is_bare = !node.parenthesized && matches!(node.kind, ExprKind::Tuple(_));
                let place =
                    items.first().filter(|_| is_bare).map_or(node.span, |&first| self.tree[first].span);
                reject!(place, "only single target (not {what}) can be annotated")
            }
            _ => reject!(node.span, "illegal target for annotation"),
        }
    }
}
