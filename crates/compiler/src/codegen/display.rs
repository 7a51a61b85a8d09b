//! Tuple, list, set and dict displays, and f- and t-strings.

use vm_bytecode::{Constant, Conversion, Count, Intrinsic, Op};
use vm_syntax::ast::{ExprId, ExprKind, Field, StringPart};
use vm_syntax::{Result, Span};

use super::{Generator, MAX_GATHERED, count};
use crate::fold::fold_all;

impl Generator<'_> {
    pub(super) fn starred(&self, item: ExprId) -> Option<ExprId> {
        if let ExprKind::Starred(inner) = self.tree[item].kind { Some(inner) } else { None }
    }

    /// Whether the items can all be pushed and then gathered by one instruction.
    pub(super) fn can_gather(&self, items: &[ExprId]) -> bool {
        items.len() <= MAX_GATHERED && items.iter().all(|&item| self.starred(item).is_none())
    }

    pub(super) fn tuple(&mut self, items: &[ExprId], span: Span) -> Result<()> {
        if self.can_gather(items) {
            self.expressions(items.iter().copied())?;
            self.at(span).emit(Op::BuildTuple { len: count(items.len()) });
        } else {
            self.list(items, span)?;
            self.emit(Op::ListToTuple);
        }
        Ok(())
    }

    pub(super) fn list(&mut self, items: &[ExprId], span: Span) -> Result<()> {
        self.collection(
            items,
            span,
            |len| Op::BuildList { len },
            [Op::ListAppend, Op::ListExtend],
            Constant::Tuple,
        )
    }

    pub(super) fn set(&mut self, items: &[ExprId], span: Span) -> Result<()> {
        self.collection(
            items,
            span,
            |len| Op::BuildSet { len },
            [Op::SetAdd, Op::SetUpdate],
            Constant::FrozenSet,
        )
    }

    fn collection(
        &mut self,
        items: &[ExprId],
        span: Span,
        build: fn(Count) -> Op,
        [add, extend]: [Op; 2],
        freeze: fn(std::sync::Arc<[Constant]>) -> Constant,
    ) -> Result<()> {
        if let Some(constants) =
            fold_all(self.tree, self.guard, items).filter(|constants| constants.len() > 2)
        {
            self.at(span).emit(build(count(0)));
            self.copy(1);
            self.load_const(freeze(constants));
            self.emit(extend);
            return Ok(());
        }
        let gathered =
            items.iter().take(MAX_GATHERED).take_while(|&&item| self.starred(item).is_none()).count();
        self.expressions(items[..gathered].iter().copied())?;
        self.at(span).emit(build(count(gathered)));
        items[gathered..].iter().try_for_each(|&item| {
            self.copy(1);
            match self.starred(item) {
                Some(iterable) => self.apply(extend, iterable, span),
                None => self.apply(add, item, span),
            }
        })
    }

    pub(super) fn dict(&mut self, entries: &[(Option<ExprId>, ExprId)], span: Span) -> Result<()> {
        let gathered = entries.iter().take(MAX_GATHERED / 2).take_while(|(key, _)| key.is_some()).count();
        self.expressions(
            entries[..gathered].iter().flat_map(|&(key, value)| key.into_iter().chain([value])),
        )?;
        self.at(span).emit(Op::BuildMap { len: count(gathered) });
        entries[gathered..].iter().try_for_each(|&(key, value)| {
            self.copy(1);
            self.expressions(key)?;
            self.apply(if key.is_some() { Op::MapAdd } else { Op::DictUpdate }, value, span)
        })
    }

    pub(super) fn formatted_string(&mut self, parts: &[StringPart], span: Span) -> Result<()> {
        for (index, chunk) in parts.chunks(MAX_GATHERED).enumerate() {
            for part in chunk {
                match part {
                    StringPart::Text(text) => self.at(span).load_const(Constant::Str(text[..].into())),
                    StringPart::Field(field) => self.formatted_field(field)?,
                }
            }
            let len = chunk.len() + usize::from(index > 0);
            if len > 1 {
                self.at(span).emit(Op::BuildString { len: count(len) });
            }
        }
        if parts.is_empty() {
            self.at(span).load_const(Constant::str(""));
        }
        Ok(())
    }

    fn formatted_field(&mut self, field: &Field) -> Result<()> {
        self.expression(field.value)?;
        if let Some(letter) = field.conversion {
            let conversion = match letter {
                b's' => Conversion::Str,
                b'r' => Conversion::Repr,
                _ => Conversion::Ascii,
            };
            self.at(field.span).emit(Op::ConvertValue { conversion });
        }
        self.expressions(field.spec)?;
        self.at(field.span).emit(if field.spec.is_some() { Op::FormatWithSpec } else { Op::FormatValue });
        Ok(())
    }

    /// `Template(text, Interpolation(value, expression, conversion, spec), ...)`.
    pub(super) fn template_string(&mut self, parts: &[StringPart], span: Span) -> Result<()> {
        self.at(span)
            .emit_all([Op::LoadIntrinsic { which: Intrinsic::Template }, Op::BuildList { len: count(0) }]);
        for part in parts {
            self.copy(1);
            match part {
                StringPart::Text(text) => self.load_const(Constant::Str(text[..].into())),
                StringPart::Field(field) => {
                    self.emit(Op::LoadIntrinsic { which: Intrinsic::Interpolation });
                    self.expression(field.value)?;
                    let written =
                        Constant::str(&vm_syntax::lexer::without_comments(field.text.of(self.source)));
                    self.at(field.span).load_const(written);
                    self.load_const(
                        field.conversion.map_or(Constant::None, |letter| Constant::Str([letter].into())),
                    );
                    self.expressions(field.spec)?;
                    self.emit(Op::CallFunction { len: count(3 + usize::from(field.spec.is_some())) });
                }
            }
            self.emit(Op::ListAppend);
        }
        self.at(span).load_const(Constant::None);
        self.emit(Op::CallFunctionEx);
        Ok(())
    }
}
