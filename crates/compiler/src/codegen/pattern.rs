//! `match`.
//!
//! A pattern consumes the subject on top. Captures wait in hidden variables until the whole pattern
//! has matched, so a case that fails binds nothing.

use std::collections::HashSet;

use vm_bytecode::{CompareOp, Constant, Label, Op, VariableIndex};
use vm_syntax::ast::{Case, ExprId, ExprKind, Literal, Name, PatternId, PatternKind};
use vm_syntax::{Result, Span, Symbol, reject};

use super::{Generator, count};
use crate::fold::fold;

/// One try at matching a pattern.
struct Attempt {
    /// The stack's depth without the subject.
    depth: u32,
    /// At `failures[n]`, the pattern has failed with `n` values still to drop.
    failures: Vec<Label>,
    captures: Vec<Name>,
    captured: HashSet<Symbol>,
    /// Whether the pattern may be one that cannot fail.
    is_last: bool,
}

/// The one constant that stands for all the numbers that are equal to this.
fn narrowest(constant: Constant) -> Constant {
    match constant {
        Constant::Bool(truth) => Constant::Int(truth.into()),
        Constant::Complex(real, imaginary) if f64::from_bits(imaginary) == 0.0 => {
            narrowest(Constant::Float(real))
        }
        Constant::Float(bits) => match f64::from_bits(bits) {
            whole if whole.fract() == 0.0 && whole.abs() < i64::MAX as f64 => Constant::Int(whole as i64),
            _ => constant,
        },
        other => other,
    }
}

impl Generator<'_> {
    pub(super) fn match_statement(&mut self, subject: ExprId, cases: &[Case]) -> Result<()> {
        let [end] = self.labels();
        self.expression(subject)?;
        for (index, case) in cases.iter().enumerate() {
            let mut attempt = self.attempt(case.pattern, index + 1 == cases.len() || case.guard.is_some())?;
            for &name in &attempt.captures {
                let variable = self.capture_variable(name);
                self.emit(Op::LoadFast { variable });
                self.store(name);
                self.emit(Op::ClearFast { variable });
            }
            if let Some(guard) = case.guard {
                let failure = self.failure(&mut attempt, 0);
                self.jump_if(guard, false, failure)?;
            }
            self.tidying().emit(Op::PopTop);
            self.block(&case.body)?;
            self.tidying().emit(Op::Jump { to: end });
            self.land_failures(&attempt);
        }
        self.emit(Op::PopTop);
        self.bind(end);
        Ok(())
    }

    /// Matches a copy of the subject on top.
    fn attempt(&mut self, pattern: PatternId, is_last: bool) -> Result<Attempt> {
        let mut attempt = Attempt {
            depth: self.unit.out.depth,
            failures: Vec::new(),
            captures: Vec::new(),
            captured: HashSet::new(),
            is_last,
        };
        self.at(self.tree[pattern].span).copy(1);
        self.pattern(pattern, &mut attempt)?;
        Ok(attempt)
    }

    /// Where to go on failure, by a jump that itself pops `popped` values.
    fn failure(&mut self, attempt: &mut Attempt, popped: u32) -> Label {
        let surplus = self.unit.out.depth.saturating_sub(attempt.depth + popped) as usize;
        while attempt.failures.len() <= surplus {
            attempt.failures.push(self.unit.out.label());
        }
        attempt.failures[surplus]
    }

    fn require_top(&mut self, attempt: &mut Attempt) {
        let to = self.failure(attempt, 1);
        self.emit(Op::PopJumpIfFalse { to });
    }

    fn land_failures(&mut self, attempt: &Attempt) {
        for (surplus, &label) in attempt.failures.iter().enumerate().rev() {
            self.bind(label);
            if surplus > 0 {
                self.emit(Op::PopTop);
            }
        }
    }

    fn capture_variable(&mut self, name: Name) -> VariableIndex {
        self.hidden_variable(&format!(".{}", &self.symbols[name.symbol]))
    }

    fn note_capture(&self, name: Name, attempt: &mut Attempt) -> Result<()> {
        if !attempt.captured.insert(name.symbol) {
            reject!(name.span, "multiple assignments to name '{}' in pattern", &self.symbols[name.symbol]);
        }
        attempt.captures.push(name);
        Ok(())
    }

    fn capture(&mut self, name: Option<Name>, attempt: &mut Attempt) -> Result<()> {
        let store = name.map(|name| Op::StoreFast { variable: self.capture_variable(name) });
        self.emit(store.unwrap_or(Op::PopTop));
        name.map_or(Ok(()), |name| self.note_capture(name, attempt))
    }

    /// Matches the values on top, the first pattern against the topmost.
    fn parts(&mut self, parts: impl IntoIterator<Item = PatternId>, attempt: &mut Attempt) -> Result<()> {
        let is_last = std::mem::replace(&mut attempt.is_last, true);
        parts.into_iter().try_for_each(|part| self.pattern(part, attempt))?;
        attempt.is_last = is_last;
        Ok(())
    }

    /// Fails if the value on top is `None`, and otherwise matches its items.
    fn extracted_parts(&mut self, parts: Vec<PatternId>, attempt: &mut Attempt) -> Result<()> {
        let failure = self.failure(attempt, 0);
        self.jump_if_top_is_none(failure);
        self.emit(Op::UnpackSequence { len: count(parts.len()) });
        self.parts(parts, attempt)
    }

    fn pattern(&mut self, id: PatternId, attempt: &mut Attempt) -> Result<()> {
        let span = self.tree[id].span;
        self.guard.check(span)?;
        self.at(span);
        match &self.tree[id].kind {
            &PatternKind::Value(value) => {
                let test = match self.tree[value].kind {
                    ExprKind::FString(_) | ExprKind::TString(_) => {
                        reject!(span, "patterns may only match literals and attribute lookups")
                    }
                    ExprKind::Literal(Literal::None | Literal::Bool(_)) => Op::IsOp { negated: false },
                    _ => Op::CompareOp { op: CompareOp::Eq },
                };
                self.apply(test, value, span)?;
                self.require_top(attempt);
                Ok(())
            }
            PatternKind::As(None, None) if !attempt.is_last => {
                reject!(span, "wildcard makes remaining patterns unreachable")
            }
            PatternKind::As(None, Some(name)) if !attempt.is_last => {
                reject!(
                    span,
                    "name capture '{}' makes remaining patterns unreachable",
                    &self.symbols[name.symbol]
                )
            }
            PatternKind::As(None, name) | PatternKind::Star(name) => self.capture(*name, attempt),
            PatternKind::As(Some(inner), name) => {
                self.copy(1);
                self.pattern(*inner, attempt)?;
                self.capture(*name, attempt)
            }
            PatternKind::Or(options) => self.alternatives(options, span, attempt),
            PatternKind::Sequence(items) => self.sequence_pattern(items, span, attempt),
            PatternKind::Mapping { entries, rest } => self.mapping_pattern(entries, *rest, span, attempt),
            PatternKind::Class { class, positional, keywords } => {
                let mut seen = HashSet::new();
                for (name, pattern) in keywords {
                    if !seen.insert(name.symbol) {
                        reject!(
                            self.tree[*pattern].span,
                            "attribute name repeated in class pattern: {}",
                            &self.symbols[name.symbol]
                        );
                    }
                }
                self.expression(*class)?;
                let names =
                    keywords.iter().map(|(name, _)| Constant::str(&self.symbols[name.symbol])).collect();
                self.at(span).load_const(Constant::Tuple(names));
                self.emit(Op::MatchClass { positional: count(positional.len()) });
                self.extracted_parts(
                    positional.iter().chain(keywords.iter().map(|(_, pattern)| pattern)).copied().collect(),
                    attempt,
                )
            }
        }
    }

    fn alternatives(&mut self, options: &[PatternId], span: Span, outer: &mut Attempt) -> Result<()> {
        let [matched] = self.labels();
        let mut captures: Option<Vec<Name>> = None;
        for (index, &option) in options.iter().enumerate() {
            let attempt = self.attempt(option, outer.is_last && index + 1 == options.len())?;
            let first = captures.get_or_insert_with(|| attempt.captures.clone());

            if first.len() != attempt.captures.len()
                || !first.iter().all(|name| attempt.captured.contains(&name.symbol))
            {
                reject!(span, "alternative patterns bind different names");
            }
            self.emit(Op::Jump { to: matched });
            self.land_failures(&attempt);
        }
        let to = self.failure(outer, 0);
        self.emit(Op::Jump { to });
        self.bind(matched);
        self.emit(Op::PopTop);
        captures.into_iter().flatten().try_for_each(|name| self.note_capture(name, outer))
    }

    fn sequence_pattern(&mut self, items: &[PatternId], span: Span, attempt: &mut Attempt) -> Result<()> {
        let mut stars =
            (0..items.len()).filter(|&index| matches!(self.tree[items[index]].kind, PatternKind::Star(_)));
        let (star, None) = (stars.next(), stars.next()) else {
            reject!(span, "multiple starred names in sequence pattern")
        };
        self.copy(1);
        self.emit(Op::MatchSequence {
            len: count(items.len() - usize::from(star.is_some())),
            open: star.is_some(),
        });
        self.require_top(attempt);
        let is_wildcard = |item: PatternId| {
            matches!(self.tree[item].kind, PatternKind::As(None, None) | PatternKind::Star(None))
        };
        let wanted =
            Vec::from_iter(items.iter().copied().enumerate().filter(|&(_, item)| !is_wildcard(item)));
        match star {
            _ if wanted.is_empty() => return self.capture(None, attempt),
            // The middle is not wanted, so only the ends are fetched.
            Some(star) if matches!(self.tree[items[star]].kind, PatternKind::Star(None)) => {
                for (index, item) in wanted {
                    self.copy(1);
                    if index < star {
                        self.load_const(Constant::Int(index as i64));
                        self.emit(Op::BinarySubscr);
                    } else {
                        self.emit(Op::ItemFromEnd { distance: count(items.len() - index) });
                    }
                    self.parts([item], attempt)?;
                }
                return self.capture(None, attempt);
            }
            Some(star) => {
                self.emit(Op::UnpackEx { before: count(star), after: count(items.len() - star - 1) })
            }
            None => self.emit(Op::UnpackSequence { len: count(items.len()) }),
        }
        self.parts(items.iter().copied(), attempt)
    }

    fn mapping_pattern(
        &mut self,
        entries: &[(ExprId, PatternId)],
        rest: Option<Name>,
        span: Span,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let keys: Vec<ExprId> = entries.iter().map(|&(key, _)| key).collect();
        let mut seen = HashSet::new();
        for &key in &keys {
            if matches!(self.tree[key].kind, ExprKind::FString(_) | ExprKind::TString(_)) {
                reject!(span, "mapping pattern keys may only match literals and attribute lookups");
            } else if fold(self.tree, self.guard, key)
                .is_some_and(|constant| !seen.insert(narrowest(constant)))
            {
                let written = self.spelling(key)?;
                reject!(span, "mapping pattern checks duplicate key ({written})");
            }
        }
        self.tuple(&keys, span)?;
        self.copy(2);
        self.copy(2);
        self.emit(Op::MatchKeys);
        self.extracted_parts(entries.iter().map(|&(_, pattern)| pattern).collect(), attempt)?;
        self.emit(if rest.is_some() { Op::CopyDictWithoutKeys } else { Op::PopTop });
        self.capture(rest, attempt)
    }
}
