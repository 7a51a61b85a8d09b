//! The cases of a `match`.

use vm_runtime::{Result, Value, raise};
use vm_syntax::ast::{Case, ExprId, ExprKind, Literal, Name, PatternId, PatternKind};
use vm_syntax::{BinaryOp, UnaryOp};

use super::{Node, Reader};

impl Reader<'_> {
    pub(super) fn case(&mut self, object: &Value) -> Result<Case> {
        let node = &self.node(object, "match_case")?;
        let pattern = self.pattern(&self.required(node, "pattern")?, false)?;
        Ok(Case { pattern, guard: self.optional_value(node, "guard")?, body: self.body(node)? })
    }

    fn patterns(&mut self, node: &Node, field: &str) -> Result<Vec<PatternId>> {
        self.each(node, field, |this, item| this.pattern(item, node.kind() == "MatchSequence"))
    }

    fn capture(&mut self, node: &Node, field: &str) -> Result<Option<Name>> {
        let Some(name) = self.optional_name(node, field)? else { return Ok(None) };
        self.require(&self.tree.symbols[name.symbol] != "_", "can't capture name '_' in patterns")?;
        self.check_variable(name).map(Some)
    }

    /// Whether it is a number, and if so whether an imaginary one.
    fn number(&self, id: ExprId, may_be_negated: bool) -> Option<bool> {
        match self.tree[id].kind {
            ExprKind::Literal(Literal::Int(_) | Literal::BigInt { .. } | Literal::Float(_)) => Some(false),
            ExprKind::Literal(Literal::Imaginary(_) | Literal::Complex(..)) => Some(true),
            ExprKind::Unary { op: UnaryOp::Neg, operand } if may_be_negated => self.number(operand, false),
            _ => None,
        }
    }

    fn check_matched_value(&self, id: ExprId) -> Result<()> {
        let is_allowed = match self.tree[id].kind {
            _ if self.number(id, true).is_some() => true,
            ExprKind::Literal(Literal::Str(_) | Literal::Bytes(_)) => true,
            ExprKind::Literal(_) => {
                return self.require(false, "unexpected constant inside of a literal pattern");
            }
            ExprKind::Binary { left, op: BinaryOp::Add | BinaryOp::Sub, right } => {
                (self.number(left, true), self.number(right, false)) == (Some(false), Some(true))
            }
            // The compiler refuses the strings itself.
            ExprKind::Attribute { .. } | ExprKind::FString(_) | ExprKind::TString(_) => true,
            _ => false,
        };
        self.require(is_allowed, "patterns may only match literals and attribute lookups")
    }

    pub(super) fn pattern(&mut self, object: &Value, may_be_starred: bool) -> Result<PatternId> {
        let node = &self.placed(object, "pattern")?;
        let kind = match node.kind() {
            "MatchValue" => {
                let value = self.value(node, "value")?;
                self.check_matched_value(value).map(|()| PatternKind::Value(value))?
            }
            "MatchSingleton" => match self.literal(&self.present(node, "value")?, 0)? {
                Ok(it @ (Literal::None | Literal::Bool(_))) => {
                    let span = self.finish(node);
                    PatternKind::Value(self.tree.add_expression(ExprKind::Literal(it), span))
                }
                _ => raise!(self.vm, VALUE_ERROR, "MatchSingleton can only contain True, False and None"),
            },
            "MatchSequence" => PatternKind::Sequence(self.patterns(node, "patterns")?),
            "MatchStar" => {
                self.require(may_be_starred, "can't use MatchStar here")?;
                PatternKind::Star(self.capture(node, "name")?)
            }
            "MatchAs" => {
                let inner = self.optional(node, "pattern", |this, inner| this.pattern(inner, false))?;
                let name = self.capture(node, "name")?;
                let is_named = name.is_some() || inner.is_none();
                self.require(is_named, "MatchAs must specify a target name if a pattern is given")?;
                PatternKind::As(inner, name)
            }
            "MatchOr" => {
                let options = self.patterns(node, "patterns")?;
                self.require(options.len() > 1, "MatchOr requires at least 2 patterns")?;
                PatternKind::Or(options)
            }
            "MatchMapping" => self.mapping_pattern(node)?,
            "MatchClass" => self.class_pattern(node)?,
            _ => return Err(self.unexpected(node)),
        };
        let span = self.finish(node);
        Ok(self.tree.add_pattern(kind, span))
    }

    fn mapping_pattern(&mut self, node: &Node) -> Result<PatternKind> {
        let (keys, patterns) = (self.values(node, "keys")?, self.patterns(node, "patterns")?);
        self.require(
            keys.len() == patterns.len(),
            "MatchMapping doesn't have the same number of keys as patterns",
        )?;
        let is_singleton =
            |key: ExprId| matches!(self.tree[key].kind, ExprKind::Literal(Literal::None | Literal::Bool(_)));
        keys.iter().filter(|&&key| !is_singleton(key)).try_for_each(|&key| self.check_matched_value(key))?;
        Ok(PatternKind::Mapping {
            entries: keys.into_iter().zip(patterns).collect(),
            rest: self.capture(node, "rest")?,
        })
    }

    fn class_pattern(&mut self, node: &Node) -> Result<PatternKind> {
        let (class, span) = (self.value(node, "cls")?, self.finish(node));
        let positional = self.patterns(node, "patterns")?;
        let names = self.each(node, "kwd_attrs", |this, it| {
            this.identifier(it, span).and_then(|it| this.check_variable(it))
        })?;
        let patterns = self.patterns(node, "kwd_patterns")?;
        let is_even = names.len() == patterns.len();
        self.require(is_even, "MatchClass doesn't have the same number of keyword attributes as patterns")?;
        let mut root = class;
        while let ExprKind::Attribute { object, .. } = self.tree[root].kind {
            root = object;
        }
        let is_dotted = matches!(self.tree[root].kind, ExprKind::Name(_));
        self.require(is_dotted, "MatchClass cls field can only contain Name or Attribute nodes.")?;
        Ok(PatternKind::Class { class, positional, keywords: names.into_iter().zip(patterns).collect() })
    }
}
