//! Assignment and deletion.

use vm_bytecode::{BinaryOp, Constant, Op};
use vm_syntax::ast::{ExprId, ExprKind};
use vm_syntax::{Result, Span, reject};

use super::name::Access;
use super::{Generator, MAX_PENDING, count};

impl Generator<'_> {
    pub(super) fn assignment(&mut self, targets: &[ExprId], value: ExprId) -> Result<()> {
        // `a, b = b, a` needs no tuple.
        if let (&[target], ExprKind::Tuple(values)) = (targets, &self.tree[value].kind)
            && let ExprKind::Tuple(places) = &self.tree[target].kind
            && places.len() == values.len()
            && self.can_gather(places)
            && self.can_gather(values)
        {
            for (index, &value) in values.iter().enumerate() {
                self.expression(value)?;
                if index > 0 {
                    self.rotate(index + 1);
                }
            }
            return places.iter().try_for_each(|&place| self.assign(place));
        }
        self.expression(value)?;
        for (index, &target) in targets.iter().enumerate() {
            if index + 1 < targets.len() {
                self.copy(1);
            }
            self.assign(target)?;
        }
        Ok(())
    }

    /// Stores the value on top.
    pub(super) fn assign(&mut self, target: ExprId) -> Result<()> {
        let span = self.tree[target].span;
        self.guard.check(span)?;
        match &self.tree[target].kind {
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                let mut stars = (0..items.len()).filter(|&index| self.starred(items[index]).is_some());
                let unpack = match (stars.next(), stars.next()) {
                    (None, _) => Op::UnpackSequence { len: count(items.len()) },
                    (Some(star), None) => {
                        Op::UnpackEx { before: count(star), after: count(items.len() - star - 1) }
                    }
                    _ => reject!(span, "multiple starred expressions in assignment"),
                };
                self.at(span).emit(unpack);
                if items.len() > MAX_PENDING {
                    return self.assign_many(items);
                }
                items.iter().try_for_each(|&item| self.assign(self.starred(item).unwrap_or(item)))
            }
            ExprKind::Starred(_) => reject!(span, "starred assignment target must be in a list or tuple"),
            _ => {
                let parts = self.place_parts(target)?;
                self.access_place(target, parts, Access::Store);
                Ok(())
            }
        }
    }

    /// Gathers what has just been unpacked, which lowering does in one step, and stores it an item at a time.
    fn assign_many(&mut self, targets: &[ExprId]) -> Result<()> {
        self.emit(Op::BuildTuple { len: count(targets.len()) });
        for (&target, index) in targets.iter().zip((0..targets.len() as i64).rev()) {
            self.copy(1);
            self.load_const(Constant::Int(index));
            self.emit(Op::BinarySubscr);
            self.assign(self.starred(target).unwrap_or(target))?;
        }
        self.emit(Op::PopTop);
        Ok(())
    }

    pub(super) fn delete(&mut self, target: ExprId) -> Result<()> {
        self.guard.check(self.tree[target].span)?;
        if let ExprKind::Tuple(items) | ExprKind::List(items) = &self.tree[target].kind {
            return items.iter().try_for_each(|&item| self.delete(item));
        }
        let parts = self.place_parts(target)?;
        self.access_place(target, parts, Access::Delete);
        Ok(())
    }

    pub(super) fn augmented_assignment(
        &mut self,
        target: ExprId,
        op: BinaryOp,
        value: ExprId,
        span: Span,
    ) -> Result<()> {
        let parts = self.place_parts(target)?;
        (0..parts).for_each(|_| self.copy(parts));
        self.access_place(target, parts, Access::Load);
        self.apply(Op::InplaceOp { op }, value, span)?;
        if parts > 0 {
            self.rotate(parts + 1);
        }
        self.access_place(target, parts, Access::Store);
        Ok(())
    }

    /// Pushes what locates a name, an attribute or a subscript, and returns how many values that is.
    pub(super) fn place_parts(&mut self, target: ExprId) -> Result<usize> {
        match self.tree[target].kind {
            ExprKind::Attribute { object, .. } => self.expression(object).map(|()| 1),
            ExprKind::Subscript { object, key } => {
                self.expression(object)?;
                Ok(if self.subscript(key)? { 4 } else { 2 })
            }
            _ => Ok(0),
        }
    }

    fn access_place(&mut self, target: ExprId, parts: usize, access: Access) {
        let span = self.tree[target].span;
        self.at(span);
        let choices = match self.tree[target].kind {
            ExprKind::Name(name) => return self.access(name, access),
            ExprKind::Attribute { name, .. } => {
                self.at(self.attribute_span(span, name));
                let name = self.name_index(name.symbol);
                [Op::LoadAttr { name }, Op::StoreAttr { name }, Op::DeleteAttr { name }]
            }
            _ if parts == 2 => [Op::BinarySubscr, Op::StoreSubscr, Op::DeleteSubscr],
            _ if access == Access::Delete => return self.emit_all([Op::BuildSlice, Op::DeleteSubscr]),
            _ => [Op::BinarySlice, Op::StoreSlice, Op::DeleteSubscr],
        };
        self.emit(choices[access as usize]);
    }
}
